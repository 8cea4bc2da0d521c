//! The heap verifier. It overwrites dead memory, so that a missed root fails soon, and checks every reachable pointer.

use std::collections::HashSet;

use super::finalisers;
use super::major::MajorHeap;
use crate::layout::{WORD, nursery, tag};
use crate::roots::{self, Scope};
use crate::value::Value;
use crate::{fail, frames};

/// Looks like a pointer, and faults when it is followed. As a header, it has an impossible size.
const POISON: Value = Value(0xdead_dead_dead_de00);

/// Checking takes time in proportion to the live blocks, so a check waits for this many bytes of allocation for each.
const BYTES_PER_CHECKED_BLOCK: usize = 2048;

#[derive(Default)]
pub struct Verifier {
    bytes_until_check: usize,
}

impl Verifier {
    pub fn after_minor(&mut self, major: &MajorHeap, top: usize, used: usize) {
        // SAFETY: this is the used part of the nursery, all of which is now dead.
        unsafe { std::slice::from_raw_parts_mut((top - used) as *mut Value, used / WORD) }.fill(POISON);
        self.bytes_until_check = self.bytes_until_check.saturating_sub(used);
        if self.bytes_until_check == 0 {
            self.bytes_until_check = check(major) * BYTES_PER_CHECKED_BLOCK;
        }
    }

    pub fn after_major(&mut self, major: &MajorHeap) {
        major.poison_free_slots(POISON);
    }
}

/// Follows every pointer from the roots while the nursery is empty. Returns the number of blocks.
fn check(major: &MajorHeap) -> usize {
    let mut unvisited = Vec::new();
    let mut add_root = |root: &mut Value| unvisited.push((*root, None));
    frames::for_each_root(&mut add_root);
    roots::for_each(Scope::All, &mut add_root);
    finalisers::for_each_root(&mut add_root);

    let roots = unvisited.len();
    let large: HashSet<_> = major.large_blocks().iter().copied().collect();
    let mut visited = HashSet::new();
    while let Some((value, holder)) = unvisited.pop() {
        if value.is_int() || !visited.insert(value) {
            continue;
        }
        if let Err(fault) = check_block(value, major, &large) {
            let holder = holder.map_or("a root".to_owned(), |block: Value| format!("a block of tag {}", block.tag()));
            fail::fatal(&format!("the heap is damaged: {holder} holds {:#x}, which {fault}", value.0));
        }
        if value.tag() < tag::NO_SCAN {
            unvisited.extend(value.fields()[value.first_scanned()..].iter().map(|&field| (field, Some(value))));
        }
    }
    roots + visited.len()
}

fn check_block(value: Value, major: &MajorHeap, large: &HashSet<Value>) -> Result<(), &'static str> {
    if value == POISON {
        return Err("was read from a dead block");
    }
    if !value.0.is_multiple_of(WORD) || value.0 < nursery::MAX_SIZE * WORD || value.0 >> 47 != 0 {
        return Err("is not an address");
    }
    if value.is_young() {
        return Err("is in the nursery after a collection");
    }
    match major.room_at(value) {
        Some(room) if (1..=room).contains(&value.size()) => Ok(()),
        Some(_) => Err("is not a live block of the major heap"),
        None if value.header().is_marked() || large.contains(&value) => Ok(()),
        None => Err("is neither in the heap nor static"),
    }
}
