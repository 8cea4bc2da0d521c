//! Marking the major heap. Blocks wait in a short queue after being prefetched, so that cache misses overlap.

use std::ops::Range;

use super::major::MajorHeap;
use super::{ephemerons, finalisers};
use crate::frames;
use crate::layout::tag;
use crate::roots::{self, Scope};
use crate::value::Value;

const QUEUE_CAPACITY: usize = 256;
/// With no more blocks than this in the queue, the first one has probably not arrived yet.
const QUEUE_LOW: usize = 32;

pub struct Marker<'a> {
    heap: &'a mut MajorHeap,
    queue: [Value; QUEUE_CAPACITY],
    /// How many blocks have ever entered the queue, and left it.
    entered: usize,
    left: usize,
    /// Fields that did not fit in the queue.
    unscanned: Vec<Range<*mut Value>>,
}

/// Marks what is live, and settles the ephemerons and finalisers of what is not.
pub fn mark_live(heap: &mut MajorHeap) {
    heap.clear_marks();
    let mut marker = Marker { heap, queue: [Value::UNIT; QUEUE_CAPACITY], entered: 0, left: 0, unscanned: Vec::new() };
    let mut visit = |root: &mut Value| marker.add(*root);
    frames::for_each_root(&mut visit);
    roots::for_each(Scope::All, &mut visit);
    finalisers::for_each_root(&mut visit);
    marker.finish();
    ephemerons::mark_data(&mut marker);
    if finalisers::revive_unreachable(&mut marker) {
        ephemerons::mark_data(&mut marker);
    }
    ephemerons::clear_dead_keys(&marker);
    finalisers::finalise_dead(&marker);
}

impl Marker<'_> {
    pub fn is_marked(&self, value: Value) -> bool {
        self.heap.is_marked(value)
    }

    /// Adds a root. What it reaches is marked by the time that [`Self::finish`] returns.
    pub fn add(&mut self, root: Value) {
        if root.is_block() {
            if self.entered - self.left == QUEUE_CAPACITY {
                self.finish();
            }
            self.queue[self.entered % QUEUE_CAPACITY] = root;
            self.entered += 1;
        }
    }

    #[inline(never)]
    pub fn finish(&mut self) {
        let (mut entered, mut left) = (self.entered, self.left);
        loop {
            let postponed = if entered - left <= QUEUE_LOW { self.unscanned.pop() } else { None };
            let mut fields = match postponed {
                Some(fields) => fields,
                None if entered == left => break,
                None => {
                    left += 1;
                    let Some(fields) = self.mark(self.queue[(left - 1) % QUEUE_CAPACITY]) else { continue };
                    fields
                }
            };
            while fields.start < fields.end {
                // SAFETY: the range lies within a live block.
                let value = unsafe { *fields.start };
                if value.is_block() {
                    if entered - left == QUEUE_CAPACITY {
                        self.unscanned.push(fields);
                        break;
                    }
                    value.prefetch();
                    self.queue[entered % QUEUE_CAPACITY] = value;
                    entered += 1;
                }
                fields.start = fields.start.wrapping_add(1);
            }
        }
        (self.entered, self.left) = (entered, left);
    }

    /// Marks one block, and gives the fields that this leaves to scan.
    #[inline(always)]
    fn mark(&mut self, block: Value) -> Option<Range<*mut Value>> {
        let header = block.header();
        (self.heap.mark(block, header) && header.tag() < tag::NO_SCAN)
            .then(|| block.slot(block.first_scanned())..block.slot(header.size()))
    }
}
