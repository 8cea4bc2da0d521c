//! The major heap's memory.
//!
//! Small blocks lie in pages, each of slots of one size, with mark bits in a bitmap to the side. Nothing sweeps them:
//! allocation bumps a pointer through the runs of slots that the last collection left unmarked. Large blocks come from
//! the system's allocator, and are marked in their headers.

use std::alloc::{self, Layout};
use std::ops::Range;

use crate::layout::{Header, WORD, nursery};
use crate::os;
use crate::value::Value;

const PAGE: usize = 32 << 10;
/// The words of the bitmap that cover a page.
const MARKS_PER_PAGE: usize = PAGE / WORD / 64;
const MAX_ARENA: usize = 1 << 38;

const CLASS_COUNT: usize = 44;
/// The words in a slot of each class, header included: every size up to 16, then steps of an eighth.
const SLOT_WORDS: [usize; CLASS_COUNT] = {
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
const MAX_SMALL: usize = SLOT_WORDS[CLASS_COUNT - 1] - 1;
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Slots {
        class: u8,
    },
    Empty,
    /// Empty, with its memory given back to the system.
    Released,
}

/// Where one class allocates: at `next`, in a run of free slots, in a page whose slots end at `page_end`.
#[derive(Clone, Copy, Default)]
struct Cursor {
    next: usize,
    run_end: usize,
    page_end: usize,
    slot: usize,
}

pub struct MajorHeap {
    cursors: [Cursor; CLASS_COUNT],
    arena: Range<usize>,
    /// A bit for each word of the arena. A block's is that of its header.
    marks: &'static mut [u64],
    pages: Vec<Page>,
    /// The pages that have free slots and that no cursor has reached, by class. The next to use is last.
    partly_free: [Vec<usize>; CLASS_COUNT],
    empty: Vec<usize>,
    large: Vec<Value>,
    large_bytes: usize,
    allocated: usize,
}

fn large_layout(size: usize) -> Option<Layout> {
    Layout::array::<Value>(size.checked_add(1)?).ok()
}

impl MajorHeap {
    pub fn new() -> Option<Self> {
        let space = os::reserve_up_to(MAX_ARENA)?;
        let bitmap = space.len() / WORD / 8;
        let arena = (space.start + bitmap).next_multiple_of(os::HUGE_PAGE)..space.end - os::PAGE;
        // A small program should not pay for zeroing a huge page.
        os::prefer_huge_pages(arena.start + os::HUGE_PAGE..arena.end);
        Some(Self {
            cursors: SLOT_WORDS.map(|words| Cursor { slot: words * WORD, ..Cursor::default() }),
            arena,
            // SAFETY: this part of the mapping is zeroed, lasts for good, and has no other use.
            marks: unsafe { std::slice::from_raw_parts_mut(space.start as *mut u64, bitmap / WORD) },
            pages: Vec::new(),
            partly_free: [const { Vec::new() }; CLASS_COUNT],
            empty: Vec::new(),
            large: Vec::new(),
            large_bytes: 0,
            allocated: 0,
        })
    }

    /// The bytes taken since the last sweep.
    pub fn allocated(&self) -> usize {
        self.allocated
    }

    /// The bytes in use, free slots included.
    pub fn size(&self) -> usize {
        (self.pages.len() - self.empty.len()) * PAGE + self.large_bytes
    }

    pub fn allocate(&mut self, size: usize, tag: u8) -> Option<Value> {
        if size <= MAX_SMALL {
            return self.allocate_small(Header::new(size, tag));
        }
        let layout = large_layout(size)?;
        // SAFETY: the layout is not empty.
        let start = unsafe { alloc::alloc(layout) } as usize;
        if start == 0 {
            return None;
        }
        if layout.size() >= 2 * os::HUGE_PAGE {
            os::prefer_huge_pages(start..start + layout.size());
        }
        let block = Value(start + WORD);
        block.set_header(Header::new(size, tag));
        self.large.push(block);
        self.large_bytes += layout.size();
        self.allocated += layout.size();
        Some(block)
    }

    #[inline(always)]
    pub fn allocate_small(&mut self, header: Header) -> Option<Value> {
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

    #[inline(never)]
    fn find_run(&mut self, class: usize) -> Option<()> {
        let Cursor { mut next, mut page_end, slot, .. } = self.cursors[class];
        loop {
            if next == page_end {
                let page = self.partly_free[class].pop().or_else(|| self.take_empty_page(class))?;
                next = self.page_start(page);
                page_end = next + PAGE / slot * slot;
            }
            let run_end = self.next_marked(next, page_end);
            if run_end > next {
                self.allocated += run_end - next;
                self.cursors[class] = Cursor { next, run_end, page_end, slot };
                return Some(());
            }
            next += slot;
        }
    }

    fn take_empty_page(&mut self, class: usize) -> Option<usize> {
        let page = self.empty.pop().unwrap_or(self.pages.len());
        if page == self.pages.len() {
            if self.page_start(page + 1) > self.arena.end {
                return None;
            }
            self.pages.push(Page::Empty);
        }
        self.pages[page] = Page::Slots { class: class as u8 };
        Some(page)
    }

    fn page_start(&self, page: usize) -> usize {
        self.arena.start + page * PAGE
    }

    /// The first marked slot from `start`, or else `end`.
    fn next_marked(&self, start: usize, end: usize) -> usize {
        let mut address = start;
        while address < end {
            let bit = (address - self.arena.start) / WORD;
            let later = self.marks[bit / 64] >> (bit % 64);
            if later != 0 {
                return address + later.trailing_zeros() as usize * WORD;
            }
            address += (64 - bit % 64) * WORD;
        }
        end
    }

    /// The word of the bitmap and the mask for a small block.
    #[inline(always)]
    fn mark_bit(&self, block: Value) -> Option<(usize, u64)> {
        let bit = block.0.wrapping_sub(self.arena.start + WORD) / WORD;
        (bit / 64 < self.pages.len() * MARKS_PER_PAGE).then_some((bit / 64, 1 << (bit % 64)))
    }

    pub fn clear_marks(&mut self) {
        self.marks[..self.pages.len() * MARKS_PER_PAGE].fill(0);
    }

    /// Marks a whole block, and tells whether it was unmarked.
    #[inline(always)]
    pub fn mark(&mut self, block: Value, header: Header) -> bool {
        if let Some((word, mask)) = self.mark_bit(block) {
            let marks = self.marks[word];
            self.marks[word] = marks | mask;
            return marks & mask == 0;
        }
        if !header.is_marked() {
            block.set_header(header.marked());
        }
        !header.is_marked()
    }

    /// Whether marking has reached a value. Integers and static blocks always count as reached.
    pub fn is_marked(&self, value: Value) -> bool {
        value.is_int()
            || self.mark_bit(value).map_or(value.header().is_marked(), |(word, mask)| self.marks[word] & mask != 0)
    }

    /// Makes what is unmarked available again. Returns the live bytes and blocks.
    pub fn sweep(&mut self) -> (usize, usize) {
        self.sweep_large();
        let (mut live, mut live_blocks) = (self.large_bytes, self.large.len());
        self.allocated = 0;
        self.cursors = self.cursors.map(|cursor| Cursor { slot: cursor.slot, ..Cursor::default() });
        self.partly_free.iter_mut().for_each(Vec::clear);
        self.empty.clear();
        for (index, page) in self.pages.iter_mut().enumerate().rev() {
            if let Page::Slots { class } = *page {
                let marks = &self.marks[index * MARKS_PER_PAGE..][..MARKS_PER_PAGE];
                let blocks = marks.iter().map(|word| word.count_ones() as usize).sum::<usize>();
                let bytes = blocks * SLOT_WORDS[usize::from(class)] * WORD;
                live += bytes;
                live_blocks += blocks;
                match bytes {
                    0 => *page = Page::Empty,
                    // The few holes of a nearly full page would cost more to find than they are worth.
                    bytes if bytes < PAGE / 8 * 7 => self.partly_free[usize::from(class)].push(index),
                    _ => {}
                }
            }
            if !matches!(page, Page::Slots { .. }) {
                self.empty.push(index);
            }
        }
        (live, live_blocks)
    }

    fn sweep_large(&mut self) {
        self.large.retain(|block| {
            let header = block.header();
            block.set_header(header.unmarked());
            if let Some(layout) = large_layout(header.size()).filter(|_| !header.is_marked()) {
                self.large_bytes -= layout.size();
                // SAFETY: the block was allocated with this layout, and nothing reaches it.
                unsafe { alloc::dealloc((block.0 - WORD) as *mut u8, layout) };
            }
            header.is_marked()
        });
    }

    /// Gives the system the empty pages that the next `bytes` of allocation will not need.
    pub fn release_beyond(&mut self, bytes: usize) {
        let surplus = &self.empty[..self.empty.len().saturating_sub(bytes.div_ceil(PAGE))];
        let resident: Vec<_> = surplus.iter().copied().filter(|&page| self.pages[page] == Page::Empty).collect();
        for run in
            resident.chunk_by(|higher, lower| *higher == lower + 1).filter(|run| run.len() * PAGE >= os::HUGE_PAGE)
        {
            let pages = run[run.len() - 1]..run[0] + 1;
            // SAFETY: the pages hold no live block.
            unsafe { os::release(self.page_start(pages.start)..self.page_start(pages.end)) };
            self.pages[pages].fill(Page::Released);
        }
    }

    /// For the verifier: the fields that fit at this address of the arena, which is 0 if no slot starts there.
    pub fn room_at(&self, block: Value) -> Option<usize> {
        let offset = self.arena.contains(&block.0).then(|| (block.0 - self.arena.start).wrapping_sub(WORD))?;
        let Some(&Page::Slots { class }) = self.pages.get(offset / PAGE) else { return Some(0) };
        let words = SLOT_WORDS[usize::from(class)];
        Some(if (offset % PAGE).is_multiple_of(words * WORD) { words - 1 } else { 0 })
    }

    pub fn large_blocks(&self) -> &[Value] {
        &self.large
    }

    /// For the verifier: overwrites the first two words of every slot that the last sweep freed.
    pub fn poison_free_slots(&self, poison: Value) {
        for (index, &page) in self.pages.iter().enumerate() {
            let Page::Slots { class } = page else { continue };
            let slot = SLOT_WORDS[usize::from(class)] * WORD;
            for block in (0..PAGE / slot).map(|position| Value(self.page_start(index) + position * slot + WORD)) {
                if self.mark_bit(block).is_some_and(|(word, mask)| self.marks[word] & mask == 0) {
                    block.set_header(Header(poison.0));
                    block.set_field_unrecorded(0, poison);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn reuses_dead_slots_and_spares_live_ones() {
        let mut heap = MajorHeap::new().unwrap();
        let mut live = Vec::new();
        for round in 0..20 {
            let blocks: Vec<_> = (0..3000).map(|n| heap.allocate(1 + n * 7 % (MAX_SMALL + 40), 0).unwrap()).collect();
            blocks.iter().for_each(|block| block.fields_mut().fill(Value(block.0 | 1)));
            live.extend(blocks.into_iter().skip(round).step_by(50));
            assert_eq!(live.iter().collect::<HashSet<_>>().len(), live.len());
            heap.clear_marks();
            assert!(live.iter().all(|&block| heap.mark(block, block.header())));
            assert_eq!(heap.sweep().1, live.len());
            assert!(live.iter().all(|block| block.fields().iter().all(|field| field.0 == block.0 | 1)));
        }
        assert!(heap.pages.len() * PAGE < 2 * 3000 * MAX_SMALL / 2 * WORD);
    }
}
