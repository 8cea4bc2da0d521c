//! Allocating the small blocks of the major heap, in pages of slots of one size.
//!
//! Nothing frees a slot: a domain bumps a pointer through the runs of slots that the last marking left unmarked.

use super::pages::{self, Bitmap, PAGE};
use crate::layout::{Header, WORD, nursery};
use crate::value::Value;

pub const CLASS_COUNT: usize = 44;
/// The words in a slot of each class, header included: every size up to 16, then steps of an eighth.
pub const SLOT_WORDS: [usize; CLASS_COUNT] = {
    let mut words = [2; CLASS_COUNT];
    let mut class = 1;
    while class < CLASS_COUNT {
        let last = words[class - 1];
        words[class] = last + if last < 16 { 1 } else { last / 8 };
        class += 1;
    }
    words
};
/// The most fields in a small block.
pub const MAX_SMALL: usize = SLOT_WORDS[CLASS_COUNT - 1] - 1;
const _: () = assert!(MAX_SMALL >= nursery::MAX_SIZE);

/// The class of a block, by its number of fields.
const CLASS_OF: [u8; MAX_SMALL + 1] = {
    let mut classes = [0; MAX_SMALL + 1];
    let mut size = 1;
    while size <= MAX_SMALL {
        let last = classes[size - 1];
        classes[size] = if size < SLOT_WORDS[last as usize] { last } else { last + 1 };
        size += 1;
    }
    classes
};

/// Where one class allocates: at `next`, in a run of free slots, in a page whose slots end at `page_end`.
#[derive(Clone, Copy)]
struct Cursor {
    next: usize,
    run_end: usize,
    page_end: usize,
    slot: usize,
}

/// A domain's pages. It starts afresh whenever marking ends.
pub struct Allocator {
    cursors: [Cursor; CLASS_COUNT],
    live: Bitmap,
}

impl Default for Allocator {
    fn default() -> Self {
        let cursors = SLOT_WORDS.map(|words| Cursor { next: 0, run_end: 0, page_end: 0, slot: words * WORD });
        Self { cursors, live: pages::lock().live() }
    }
}

impl Allocator {
    #[inline(always)]
    pub unsafe fn allocate(&mut self, header: Header) -> Option<Value> {
        let class = usize::from(CLASS_OF[header.size()]);
        if self.cursors[class].next == self.cursors[class].run_end {
            self.find_run(class)?;
        }
        let cursor = &mut self.cursors[class];
        let block = Value(cursor.next + WORD);
        cursor.next += cursor.slot;
        block.set_header(header);
        Some(block)
    }

    /// Takes back the block that was just allocated with this header.
    pub fn undo(&mut self, header: Header) {
        let cursor = &mut self.cursors[usize::from(CLASS_OF[header.size()])];
        cursor.next -= cursor.slot;
    }

    #[inline(never)]
    unsafe fn find_run(&mut self, class: usize) -> Option<()> {
        let Cursor { mut next, mut page_end, slot, .. } = self.cursors[class];
        loop {
            if next == page_end {
                next = pages::lock().take(class)?;
                page_end = next + PAGE / slot * slot;
            }
            let run_end = self.live.next_marked(next..page_end);
            if run_end > next {
                self.cursors[class] = Cursor { next, run_end, page_end, slot };
                return Some(());
            }
            next += slot;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn reuses_dead_slots_and_spares_live_ones() {
        // SAFETY: no other test has a heap, and the rounds touch only blocks that they have kept.
        unsafe { allocate_in_rounds() }
    }

    unsafe fn allocate_in_rounds() {
        pages::create(false);
        let mut live = Vec::new();
        for round in 0..20 {
            let mut allocator = Allocator::default();
            let allocate = |n: usize| allocator.allocate(Header::new(1 + n * 7 % MAX_SMALL, 0)).unwrap();
            let blocks: Vec<_> = (0..3000).map(allocate).collect();
            blocks.iter().for_each(|block| block.fill(0..block.size(), Value(block.0 | 1)));
            live.extend(blocks.into_iter().skip(round).step_by(50));
            assert_eq!(live.iter().collect::<HashSet<_>>().len(), live.len());
            assert!(live.iter().all(|block| block.fields().iter().all(|field| field.0 == block.0 | 1)));

            let mut pages = pages::lock();
            pages.sweep(usize::MAX);
            assert!(live.iter().all(|&block| pages.marks().mark(block)));
            pages.end_marking(usize::MAX);
        }
        assert!(pages::lock().bytes_in_use() < 2 * 3000 * MAX_SMALL / 2 * WORD);
    }
}
