//! The heap verifier. It overwrites dead memory, so that a missed root fails soon, and checks every reachable pointer.

use std::collections::HashSet;
use std::ops::Range;

use super::large;
use super::mark::Marker;
use super::pages::{self, Pages};
use crate::fail;
use crate::layout::{WORD, nursery};
use crate::value::Value;
use crate::world::Stopped;

/// Looks like a pointer, and faults when it is followed. As a header, it has an impossible size.
pub const POISON: Value = Value(0xdead_dead_dead_de00);

/// Checking takes time in proportion to the live blocks, so a check waits for this many bytes of allocation for each.
const BYTES_PER_CHECKED_BLOCK: usize = 2048;

#[derive(Default)]
pub struct Verifier {
    bytes_until_check: usize,
}

impl Verifier {
    pub unsafe fn poison(&self, dead_nursery: Range<usize>) {
        // SAFETY: this is the used part of a nursery, all of which is now dead.
        unsafe { std::slice::from_raw_parts_mut(dead_nursery.start as *mut Value, dead_nursery.len() / WORD) }
            .fill(POISON);
    }

    pub unsafe fn after_minor(&mut self, stopped: Stopped, allocated: usize) {
        self.bytes_until_check = self.bytes_until_check.saturating_sub(allocated);
        if self.bytes_until_check == 0 {
            self.bytes_until_check = check(stopped, |_| true) * BYTES_PER_CHECKED_BLOCK;
        }
    }

    /// Finds the stores that went past the write barrier while the heap was being marked.
    pub unsafe fn after_marking(&self, stopped: Stopped, marker: &Marker) {
        check(stopped, |block| marker.is_marked(block));
    }
}

/// Follows every pointer from the roots while the nurseries are empty. Returns the number of blocks.
unsafe fn check(stopped: Stopped, is_kept: impl Fn(Value) -> bool) -> usize {
    let mut unvisited = Vec::new();
    super::for_each_root(stopped, &mut |root| unvisited.push((*root, None)));

    let roots = unvisited.len();
    let (pages, large) = (pages::lock(), large::all().into_iter().collect());
    let mut visited = HashSet::new();
    while let Some((value, holder)) = unvisited.pop() {
        if value.is_int() || !visited.insert(value) {
            continue;
        }
        let checked = check_block(value, &pages, &large);
        if let Err(fault) = checked.and_then(|()| is_kept(value).then_some(()).ok_or("was not marked")) {
            let holder = holder.map_or("a root".to_owned(), |block: Value| format!("a block of tag {}", block.tag()));
            fail::fatal(&format!("the heap is damaged: {holder} holds {:#x}, which {fault}", value.0));
        }
        value.for_each_slot(|slot| unvisited.push((Value(slot as usize).field(0), Some(value))));
    }
    roots + visited.len()
}

unsafe fn check_block(value: Value, pages: &Pages, large: &HashSet<Value>) -> Result<(), &'static str> {
    if value == POISON {
        return Err("was read from a dead block");
    }
    if !value.0.is_multiple_of(WORD) || value.0 < nursery::MAX_SIZE * WORD || value.0 >> 47 != 0 {
        return Err("is not an address");
    }
    if value.is_young() {
        return Err("is in the nursery after a collection");
    }
    match pages.live().covers(value).then(|| pages.room_at(value)) {
        Some(room) if (1..=room).contains(&value.size()) => Ok(()),
        Some(_) => Err("is not a live block of the major heap"),
        None if value.header().is_marked() || large.contains(&value) => Ok(()),
        None => Err("is neither in the heap nor static"),
    }
}
