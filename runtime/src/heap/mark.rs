//! Marking the major heap. Blocks wait in a short queue after being prefetched, so that cache misses overlap.
//!
//! A slice may run while other domains change the heap. It skips young blocks, and it may read a field just before a
//! store; in both cases the field is in a remembered set, from which the next stop hands the marker its contents.

use std::ops::Range;

use super::nursery::Area;
use super::pages::Bitmap;
use crate::layout::{Header, WORD, tag};
use crate::value::Value;

const QUEUE_CAPACITY: usize = 256;
/// With no more blocks than this in the queue, the first one has probably not arrived yet.
const QUEUE_LOW: usize = 32;
/// The most bytes of one block that are scanned between two looks at the budget.
const LONGEST_SCAN: usize = 8 << 10;
/// Work is counted in bytes scanned, and each block that is looked at counts as this many.
pub const WORK_FOR_A_BLOCK: usize = 16;

pub struct Marker {
    marks: Bitmap,
    /// Blocks that are reachable and may be unmarked.
    reached: Vec<Value>,
    /// The addresses of the fields of marked blocks that have not been scanned.
    unscanned: Vec<Range<usize>>,
    pub live_bytes: usize,
    pub live_blocks: usize,
}

impl Marker {
    pub fn new(marks: Bitmap) -> Self {
        Self { marks, reached: Vec::new(), unscanned: Vec::new(), live_bytes: 0, live_blocks: 0 }
    }

    /// Whether marking has reached an old value. Integers and static blocks always count as reached.
    pub unsafe fn is_marked(&self, value: Value) -> bool {
        value.is_int()
            || if self.marks.covers(value) { self.marks.is_marked(value) } else { value.header().is_marked() }
    }

    /// Adds a reachable value, or the null of an empty field.
    #[inline]
    pub unsafe fn add(&mut self, value: Value) {
        if value.is_block() && value.0 != 0 && !(self.marks.covers(value) && self.marks.is_marked(value)) {
            self.reached.push(value);
        }
    }

    /// How many added values it has not looked at.
    pub fn backlog(&self) -> usize {
        self.reached.len()
    }

    pub unsafe fn finish(&mut self) {
        self.run(&mut { usize::MAX });
    }

    /// Marks until `budget` is spent, and tells whether all that was added is then marked.
    #[inline(never)]
    pub unsafe fn run(&mut self, budget: &mut usize) -> bool {
        let mut queue = [Value::UNIT; QUEUE_CAPACITY];
        // How many blocks have ever entered the queue, and left it.
        let (mut entered, mut left) = (0, 0);
        let (area, mut work) = (Area::get(), 0);
        while work < *budget {
            let is_low = entered - left <= QUEUE_LOW;
            let mut fields = if is_low && let Some(fields) = self.unscanned.pop() {
                fields
            } else if is_low && let Some(block) = self.reached.pop() {
                block.prefetch();
                queue[entered % QUEUE_CAPACITY] = block;
                entered += 1;
                continue;
            } else if entered == left {
                break;
            } else {
                (left, work) = (left + 1, work + WORK_FOR_A_BLOCK);
                let Some(fields) = self.mark(queue[(left - 1) % QUEUE_CAPACITY], area) else { continue };
                fields
            };
            let (start, end) = (fields.start, fields.end.min(fields.start + LONGEST_SCAN));
            while fields.start < end && entered - left < QUEUE_CAPACITY {
                // SAFETY: the range lies within a marked block, which nothing frees or moves until marking ends.
                let value = unsafe { (fields.start as *const Value).read_volatile() };
                if value.is_block() {
                    value.prefetch();
                    queue[entered % QUEUE_CAPACITY] = value;
                    entered += 1;
                }
                fields.start += WORD;
            }
            work += fields.start - start;
            if fields.start < fields.end {
                self.unscanned.push(fields);
            }
        }
        *budget = budget.saturating_sub(work);
        self.reached.extend((left..entered).map(|position| queue[position % QUEUE_CAPACITY]));
        self.reached.is_empty() && self.unscanned.is_empty()
    }

    /// Marks one block, and gives the fields that this leaves to scan.
    #[inline(always)]
    unsafe fn mark(&mut self, block: Value, area: Area) -> Option<Range<usize>> {
        if self.marks.covers(block) {
            self.marks.mark(block).then_some(())?;
        } else if area.holds(block) || block.header().is_marked() {
            return None;
        } else {
            block.change_header(Header::marked);
        }
        let header = block.header();
        self.live_bytes += (header.size() + 1) * WORD;
        self.live_blocks += 1;
        let first = match header.tag() {
            ..tag::CLOSURE => 0,
            tag::NO_SCAN.. => return None,
            tag::FRAMES => {
                self.add_frames(block);
                return None;
            }
            _ => block.first_scanned(),
        };
        Some(block.slot(first) as usize..block.slot(header.size()) as usize)
    }

    #[inline(never)]
    unsafe fn add_frames(&mut self, chunk: Value) {
        chunk.for_each_slot(|slot| self.add(Value(slot as usize).field(0)));
    }
}
