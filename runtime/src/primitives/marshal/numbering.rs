//! The numbers of the blocks that a message holds, by their addresses.
//!
//! Blocks that are written together mostly lie together. So a table finds only a small *region* of memory, in which each
//! block has a place of its own. That keeps the table small enough for the cache.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::FEW_BLOCKS;
use crate::layout::WORD;
use crate::value::Value;

/// No two blocks that have fields start within this many bytes.
const LEAST_BLOCK: usize = 2 * WORD;
const PLACES_IN_A_REGION: usize = 16;

#[derive(Default)]
struct RegionHasher(u64);

impl Hasher for RegionHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    fn write_usize(&mut self, word: usize) {
        self.0 = (self.0 ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub struct Numbering {
    /// Each region's index in `places`.
    regions: HashMap<usize, usize, BuildHasherDefault<RegionHasher>>,
    /// The region that was last asked for, and its index.
    last: Option<(usize, usize)>,
    /// Numbers start at 1, so an empty place holds 0.
    places: Vec<[usize; PLACES_IN_A_REGION]>,
    count: usize,
}

impl Numbering {
    pub fn new() -> Self {
        let regions = HashMap::with_capacity_and_hasher(FEW_BLOCKS, Default::default());
        Self { regions, last: None, places: Vec::new(), count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// How many blocks ago this one was numbered, the last being 1. If it is new, it gets the next number.
    #[inline]
    pub fn meet(&mut self, block: Value) -> Option<usize> {
        let place = block.0 / LEAST_BLOCK;
        let index = self.index_of(place / PLACES_IN_A_REGION);
        let number = &mut self.places[index][place % PLACES_IN_A_REGION];
        if *number > 0 {
            return Some(self.count + 1 - *number);
        }
        self.count += 1;
        *number = self.count;
        None
    }

    #[inline]
    fn index_of(&mut self, region: usize) -> usize {
        if let Some((_, index)) = self.last.filter(|&(last, _)| last == region) {
            return index;
        }
        let index = *self.regions.entry(region).or_insert_with(|| {
            self.places.push([0; PLACES_IN_A_REGION]);
            self.places.len() - 1
        });
        self.last = Some((region, index));
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_closest_blocks_apart() {
        let blocks = Vec::from_iter((0..1000).map(|n| Value(0x1008 + n * 37 % 1000 * LEAST_BLOCK)));
        let mut numbering = Numbering::new();
        assert!(blocks.iter().all(|&block| numbering.meet(block).is_none()));
        assert!(blocks.iter().rev().zip(1..).all(|(&block, distance)| numbering.meet(block) == Some(distance)));
        assert_eq!(numbering.count(), blocks.len());
    }
}
