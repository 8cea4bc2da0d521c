//! Minor collections: every live young block is copied to the major heap.

use super::major::MajorHeap;
use super::{ephemerons, finalisers, remembered};
use crate::layout::{Header, WORD, tag};
use crate::roots::{self, Scope};
use crate::value::Value;
use crate::{fail, frames};

/// Replaces the header of a block that has been copied. Its first field is then the copy.
const MOVED: Header = Header(0);

/// A field of a copy that still holds a young block.
pub type Slot = *mut Value;

struct Promoter<'a> {
    major: &'a mut MajorHeap,
    stack: &'a mut Vec<Slot>,
    promoted_words: usize,
}

/// Returns the bytes promoted and the depth of the OCaml stack.
pub fn collect(major: &mut MajorHeap, stack: &mut Vec<Slot>) -> (usize, usize) {
    let mut promoter = Promoter { major, stack, promoted_words: 0 };
    let mut visit = |root: &mut Value| {
        if root.is_young() {
            promoter.promote_reachable(root);
        }
    };
    let depth = frames::for_each_root(&mut visit);
    roots::for_each(Scope::Young, &mut visit);
    finalisers::for_each_young_root(&mut visit);
    remembered::drain(&mut visit);
    ephemerons::update_young_keys();
    finalisers::finalise_young_customs();
    (promoter.promoted_words * WORD, depth)
}

/// The copy of a young block, once promotion is over, unless the block is dead.
pub fn survivor(young: Value) -> Option<Value> {
    (young.header() == MOVED).then(|| young.field(0))
}

impl Promoter<'_> {
    /// Goes depth first, so that the copies lie in the order in which programs tend to read them. That gains more than
    /// overlapping the cache misses of several branches would.
    #[inline(never)]
    fn promote_reachable(&mut self, root: &mut Value) {
        *root = self.promote(*root);
        while let Some(slot) = self.stack.pop() {
            // SAFETY: the slot lies in a copy, which does not move.
            let slot = unsafe { &mut *slot };
            *slot = self.promote(*slot);
        }
    }

    #[inline(always)]
    fn promote(&mut self, block: Value) -> Value {
        let header = block.header();
        if header == MOVED {
            block.field(0)
        } else if header.tag() < tag::CLOSURE {
            self.copy(block, header, 0)
        } else {
            self.promote_special(block, header)
        }
    }

    #[inline(never)]
    fn promote_special(&mut self, block: Value, header: Header) -> Value {
        match header.tag() {
            tag::NO_SCAN.. => self.copy(block, header, header.size()),
            _ => self.copy(block, header, block.first_scanned()),
        }
    }

    /// Copies a block whose fields are values from index `scanned` on.
    #[inline(always)]
    fn copy(&mut self, original: Value, header: Header, scanned: usize) -> Value {
        let copy = self.major.allocate_small(header).unwrap_or_else(|| fail::fatal("out of memory"));
        self.promoted_words += header.size() + 1;
        for index in (0..header.size()).rev() {
            let field = original.field(index);
            copy.set_field_unrecorded(index, field);
            if field.is_young() && index >= scanned {
                field.prefetch();
                self.stack.push(copy.slot(index));
            }
        }
        original.set_header(MOVED);
        original.set_field_unrecorded(0, copy);
        copy
    }
}
