//! Allocation for primitives. Unless it says otherwise, each function may collect, and protects its own arguments.

use crate::heap::profiler;
use crate::layout::{Header, WORD, nursery, string_words, tag};
use crate::roots::{self, Root};
use crate::state::state;
use crate::value::Value;
use crate::{fail, heap};

/// The headers of the empty blocks. Each block starts, and ends, at the next entry.
#[unsafe(export_name = "caml_atoms")]
static ATOMS: [Header; 257] = {
    let mut atoms = [Header(0); 257];
    let mut tag = 0;
    while tag < 256 {
        atoms[tag] = Header::new(0, tag as u8).marked();
        tag += 1;
    }
    atoms
};

/// The block of no fields with this tag. It never collects.
pub fn atom(tag: u8) -> Value {
    Value(ATOMS[tag as usize + 1..].as_ptr() as usize)
}

/// A young block of 1 to [`nursery::MAX_SIZE`] uninitialised fields, unless the collector is to have a turn first.
#[inline]
pub unsafe fn try_young(size: usize, tag: u8) -> Option<Value> {
    young_above(state().floor.get(), size, tag)
}

#[inline]
unsafe fn young_above(floor: usize, size: usize, tag: u8) -> Option<Value> {
    let start = state().young.get() - (size + 1) * WORD;
    (start >= floor).then(|| {
        state().young.set(start);
        let block = Value(start + WORD);
        block.set_header(Header::new(size, tag));
        block
    })
}

/// A block whose fields must all be set with [`Value::set_field_unrecorded`] or as raw data before the next allocation.
/// It is young exactly if `size` is from 1 to [`nursery::MAX_SIZE`].
#[inline]
pub unsafe fn uninitialised(size: usize, tag: u8) -> Value {
    if (1..=nursery::MAX_SIZE).contains(&size) {
        return try_young(size, tag).unwrap_or_else(|| young_after_collecting(size, tag));
    }
    heap::collect_if_due();
    old_uninitialised(size, tag)
}

#[cold]
unsafe fn young_after_collecting(size: usize, tag: u8) -> Value {
    let bytes = (size + 1) * WORD;
    let attempt = || {
        heap::make_room(bytes);
        try_young(size, tag)
    };
    profiler::sampling(size, || std::iter::repeat_with(attempt).flatten().next()).expect("the attempts never end")
}

/// A block of the major heap with its fields unset. It never collects.
pub unsafe fn old_uninitialised(size: usize, tag: u8) -> Value {
    if size == 0 {
        return atom(tag);
    }
    heap::allocate_old(size, tag).unwrap_or_else(|| fail::out_of_memory())
}

/// A block whose fields, if it has a scanned tag, are `()`.
#[inline]
pub unsafe fn block(size: usize, tag: u8) -> Value {
    cleared(uninitialised(size, tag))
}

/// Like [`uninitialised`], but it never collects, and so the block may be old whatever its size.
#[inline]
pub unsafe fn uninitialised_without_collecting(size: usize, tag: u8) -> Value {
    let is_small = (1..=nursery::MAX_SIZE).contains(&size);
    is_small.then(|| try_young(size, tag)).flatten().unwrap_or_else(|| past_the_floor(size, tag))
}

#[inline(never)]
unsafe fn past_the_floor(size: usize, tag: u8) -> Value {
    let young = || profiler::sampling(size, || young_above(state().nursery_start.get(), size, tag));
    (1..=nursery::MAX_SIZE).contains(&size).then(young).flatten().unwrap_or_else(|| old_uninitialised(size, tag))
}

/// Like [`block`], but it never collects, so a whole graph can be built without roots.
#[inline]
pub unsafe fn block_without_collecting(size: usize, tag: u8) -> Value {
    cleared(uninitialised_without_collecting(size, tag))
}

#[inline]
pub unsafe fn cleared(block: Value) -> Value {
    if block.tag() < tag::NO_SCAN {
        block.fill(0..block.size(), Value::UNIT);
    }
    block
}

/// A small block with these fields.
#[inline]
pub unsafe fn block_of<const N: usize>(tag: u8, mut fields: [Value; N]) -> Value {
    const { assert!(0 < N && N <= nursery::MAX_SIZE) };
    let block = try_young(N, tag).unwrap_or_else(|| roots::protect(&mut fields, || uninitialised(N, tag)));
    block.initialise(0, &fields);
    block
}

pub unsafe fn tuple<const N: usize>(fields: [Value; N]) -> Value {
    block_of(0, fields)
}

pub unsafe fn some(value: Value) -> Value {
    tuple([value])
}

pub unsafe fn option(value: Option<Value>) -> Value {
    value.map_or(Value::NONE, |value| some(value))
}

#[inline]
pub unsafe fn float(x: f64) -> Value {
    let block = uninitialised(1, tag::DOUBLE);
    block.set_float_field(0, x);
    block
}

/// A flat array of `length` unspecified floats.
pub unsafe fn float_array(length: usize) -> Value {
    if length == 0 { atom(0) } else { uninitialised(length, tag::DOUBLE_ARRAY) }
}

/// A byte sequence with unspecified contents.
#[inline]
pub unsafe fn bytes(length: usize) -> Value {
    padded(uninitialised(string_words(length), tag::STRING), length)
}

/// Like [`bytes`], but it never collects.
pub unsafe fn bytes_without_collecting(length: usize) -> Value {
    padded(block_without_collecting(string_words(length), tag::STRING), length)
}

#[inline]
unsafe fn padded(block: Value, length: usize) -> Value {
    block.set_field_unrecorded(length / WORD, Value((WORD - 1 - length % WORD) << 56));
    block
}

/// A copy of `text`, which must not lie in the OCaml heap.
pub unsafe fn string(text: impl AsRef<[u8]>) -> Value {
    let text = text.as_ref();
    let block = bytes(text.len());
    block.write_bytes(0, text);
    block
}

/// An array of anything but floats. `element` may allocate.
pub unsafe fn array<T>(
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    mut element: impl FnMut(T) -> Value,
) -> Value {
    let items = items.into_iter();
    let array = Root::new(block(items.len(), 0));
    for (index, item) in items.enumerate() {
        let value = element(item);
        array.get().set_field(index, value);
    }
    array.get()
}
