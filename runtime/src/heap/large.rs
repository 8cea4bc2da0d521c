//! The large blocks of the major heap. They come from the system's allocator, are marked in their headers, and never
//! move.
//!
//! Dead ones are freed only as fast as the heap grows. If all went at once, the allocator would give their memory back to
//! the system, and the next cycle would fault it in again.

use std::alloc::{self, Layout};

use crate::layout::{Header, WORD};
use crate::lock::Lock;
use crate::os;
use crate::value::Value;

/// Sweeping is measured in bytes freed, and each live block that it passes counts as this many.
const WORK_FOR_A_SURVIVOR: usize = 64;

const KEPT_BYTES: usize = 16 << 20;

struct Large {
    /// Those that the last marking has judged and nothing has swept yet, and the others.
    unswept: Vec<Value>,
    blocks: Vec<Value>,
    bytes: usize,
}

static LARGE: Lock<Large> = Lock::new(Large { unswept: Vec::new(), blocks: Vec::new(), bytes: 0 });

fn layout(size: usize) -> Option<Layout> {
    Layout::array::<Value>(size.checked_add(1)?).ok()
}

/// Has the system's allocator keep what one cycle frees, which the next would otherwise fault in again. The GNU C
/// library keeps up to twice the largest block that it has unmapped.
pub fn prepare() {
    let mut block = Vec::<u8>::new();
    _ = block.try_reserve_exact(KEPT_BYTES / 2);
    std::hint::black_box(block);
}

pub unsafe fn allocate(size: usize, tag: u8) -> Option<Value> {
    let layout = layout(size)?;
    let mut large = LARGE.lock();
    large.sweep(layout.size());
    // SAFETY: the layout is not empty.
    let start = Some(unsafe { alloc::alloc(layout) } as usize).filter(|&start| start != 0)?;
    if layout.size() >= 2 * os::HUGE_PAGE {
        os::prefer_huge_pages(start..start + layout.size());
    }
    let block = Value(start + WORD);
    block.set_header(Header::new(size, tag));
    large.blocks.push(block);
    large.bytes += layout.size();
    Some(block)
}

impl Large {
    unsafe fn sweep(&mut self, bytes: usize) {
        let mut work = 0;
        while work < bytes
            && let Some(block) = self.unswept.pop()
        {
            let header = block.header();
            if header.is_marked() {
                block.change_header(Header::unmarked);
                self.blocks.push(block);
                work += WORK_FOR_A_SURVIVOR;
            } else if let Some(layout) = layout(header.size()) {
                self.bytes -= layout.size();
                work += layout.size();
                // SAFETY: the block was allocated with this layout, and nothing reaches it.
                unsafe { alloc::dealloc((block.0 - WORD) as *mut u8, layout) };
            }
        }
    }
}

/// Sweeps until about this much is freed.
pub unsafe fn sweep(bytes: usize) {
    LARGE.lock().sweep(bytes);
}

/// Undoes a marking.
pub unsafe fn clear_marks() {
    LARGE.lock().blocks.iter().for_each(|block| block.change_header(Header::unmarked));
}

pub fn end_marking() {
    let large = &mut *LARGE.lock();
    large.unswept.append(&mut large.blocks);
}

pub fn bytes_in_use() -> usize {
    LARGE.lock().bytes
}

/// The blocks that are not known to be dead.
pub unsafe fn all() -> Vec<Value> {
    let large = LARGE.lock();
    large.unswept.iter().filter(|block| block.header().is_marked()).chain(&large.blocks).copied().collect()
}
