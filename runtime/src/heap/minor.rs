//! Minor collections: every live young block is copied to the major heap.

use super::major::MajorHeap;
use super::{ephemerons, finalisers, remembered};
use crate::layout::{Header, WORD, tag};
use crate::roots::{self, Scope};
use crate::value::Value;
use crate::{fail, frames};

/// Replaces the header of a block that has been copied. Its first field is then the copy.
const MOVED: Header = Header(0);

/// A block whose copy has only its first field so far, not yet promoted.
pub struct Unscanned {
    original: Value,
    copy: Value,
}

struct Promoter<'a> {
    major: &'a mut MajorHeap,
    unscanned: &'a mut Vec<Unscanned>,
    promoted_words: usize,
}

/// Returns the bytes promoted and the depth of the stack.
pub fn collect(major: &mut MajorHeap, unscanned: &mut Vec<Unscanned>) -> (usize, usize) {
    let mut promoter = Promoter { major, unscanned, promoted_words: 0 };
    let mut visit = |root: &mut Value| {
        if root.is_young() {
            *root = promoter.promote_reachable(*root);
        }
    };
    let stack = frames::for_each_root(&mut visit);
    roots::for_each(Scope::Young, &mut visit);
    finalisers::for_each_young_root(&mut visit);
    remembered::drain(&mut visit);
    ephemerons::update_young_keys();
    finalisers::finalise_young_customs();
    (promoter.promoted_words * WORD, stack)
}

/// The copy of a young block, once promotion is over, unless the block is dead.
pub fn survivor(young: Value) -> Option<Value> {
    let block = young.enclosing_block();
    (block.header() == MOVED).then(|| Value(block.field(0).0 + (young.0 - block.0)))
}

impl Promoter<'_> {
    #[inline(never)]
    fn promote_reachable(&mut self, root: Value) -> Value {
        let root = self.promote(root);
        while let Some(Unscanned { original, copy }) = self.unscanned.pop() {
            let header = copy.header();
            let mut scanned = 1;
            if header.tag() == tag::CLOSURE {
                scanned = original.closure_environment();
                (1..scanned).for_each(|index| copy.set_field_unrecorded(index, original.field(index)));
            } else {
                copy.set_field_unrecorded(0, self.promote_if_young(copy.field(0)));
            }
            for index in scanned..header.size() {
                copy.set_field_unrecorded(index, self.promote_if_young(original.field(index)));
            }
        }
        root
    }

    #[inline(always)]
    fn promote_if_young(&mut self, value: Value) -> Value {
        if value.is_young() { self.promote(value) } else { value }
    }

    #[inline(always)]
    fn promote(&mut self, block: Value) -> Value {
        let header = block.header();
        if header == MOVED {
            block.field(0)
        } else if header.tag() < tag::INFIX {
            self.copy_scanned(block, header)
        } else {
            self.promote_special(block, header)
        }
    }

    #[inline(never)]
    fn promote_special(&mut self, block: Value, header: Header) -> Value {
        match header.tag() {
            tag::INFIX => Value(self.promote(block.enclosing_block()).0 + header.size() * WORD),
            tag::FORWARD => self.copy_scanned(block, header),
            _ => {
                let copy = self.start_copy(block, header);
                (1..header.size()).for_each(|index| copy.set_field_unrecorded(index, block.field(index)));
                copy
            }
        }
    }

    #[inline(always)]
    fn copy_scanned(&mut self, original: Value, header: Header) -> Value {
        let copy = self.start_copy(original, header);
        self.unscanned.push(Unscanned { original, copy });
        copy
    }

    #[inline(always)]
    fn start_copy(&mut self, original: Value, header: Header) -> Value {
        let copy = self.major.allocate_small(header).unwrap_or_else(|| fail::fatal("out of memory"));
        self.promoted_words += header.size() + 1;
        copy.set_field_unrecorded(0, original.field(0));
        original.set_header(MOVED);
        original.set_field_unrecorded(0, copy);
        copy
    }
}
