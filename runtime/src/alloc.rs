//! Allocation for primitives. Unless it says otherwise, each function may collect, and protects its own arguments.

use crate::layout::{Header, WORD, nursery, string_words, tag};
use crate::roots::{self, Root};
use crate::state::STATE;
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

/// A young block of 1 to [`nursery::MAX_SIZE`] uninitialised fields, if there is room without collecting.
#[inline]
pub fn try_young(size: usize, tag: u8) -> Option<Value> {
    let start = STATE.young.get() - (size + 1) * WORD;
    (start >= nursery::START).then(|| {
        STATE.young.set(start);
        let block = Value(start + WORD);
        block.set_header(Header::new(size, tag));
        block
    })
}

/// A block whose fields must all be set with [`Value::set_field_unrecorded`] or as raw data before the next allocation.
/// It is young exactly if `size` is from 1 to [`nursery::MAX_SIZE`].
#[inline]
pub fn uninitialised(size: usize, tag: u8) -> Value {
    if (1..=nursery::MAX_SIZE).contains(&size) {
        loop {
            match try_young(size, tag) {
                Some(block) => return block,
                None => heap::make_room(),
            }
        }
    }
    heap::collect_if_due();
    old_uninitialised(size, tag)
}

/// A block of the major heap, where nothing moves, with its fields unset. It never collects.
pub fn old_uninitialised(size: usize, tag: u8) -> Value {
    if size == 0 {
        return atom(tag);
    }
    heap::allocate_old(size, tag).unwrap_or_else(|| fail::out_of_memory())
}

/// A block whose fields, if it has a scanned tag, are `()`.
#[inline]
pub fn block(size: usize, tag: u8) -> Value {
    cleared(uninitialised(size, tag))
}

/// Like [`block`], but it never collects, so a whole graph can be built without roots.
pub fn block_without_collecting(size: usize, tag: u8) -> Value {
    let young = if (1..=nursery::MAX_SIZE).contains(&size) { try_young(size, tag) } else { None };
    cleared(young.unwrap_or_else(|| old_uninitialised(size, tag)))
}

#[inline]
pub fn cleared(block: Value) -> Value {
    if block.tag() < tag::NO_SCAN {
        block.fields_mut().fill(Value::UNIT);
    }
    block
}

/// A small block with these fields.
#[inline]
pub fn block_of<const N: usize>(tag: u8, mut fields: [Value; N]) -> Value {
    const { assert!(0 < N && N <= nursery::MAX_SIZE) };
    let block = try_young(N, tag).unwrap_or_else(|| roots::protect(&mut fields, || uninitialised(N, tag)));
    block.fields_mut().copy_from_slice(&fields);
    block
}

pub fn tuple<const N: usize>(fields: [Value; N]) -> Value {
    block_of(0, fields)
}

pub fn some(value: Value) -> Value {
    tuple([value])
}

pub fn option(value: Option<Value>) -> Value {
    value.map_or(Value::NONE, some)
}

#[inline]
pub fn float(x: f64) -> Value {
    let block = uninitialised(1, tag::DOUBLE);
    block.set_float_field(0, x);
    block
}

/// A flat array of `length` unspecified floats.
pub fn float_array(length: usize) -> Value {
    if length == 0 { atom(0) } else { uninitialised(length, tag::DOUBLE_ARRAY) }
}

/// A byte sequence with unspecified contents.
#[inline]
pub fn bytes(length: usize) -> Value {
    padded(uninitialised(string_words(length), tag::STRING), length)
}

/// Like [`bytes`], but it never collects.
pub fn bytes_without_collecting(length: usize) -> Value {
    padded(block_without_collecting(string_words(length), tag::STRING), length)
}

#[inline]
fn padded(block: Value, length: usize) -> Value {
    block.set_field_unrecorded(length / WORD, Value((WORD - 1 - length % WORD) << 56));
    block
}

/// A copy of `text`, which must not lie in the OCaml heap.
pub fn string(text: impl AsRef<[u8]>) -> Value {
    let text = text.as_ref();
    let block = bytes(text.len());
    block.bytes_mut().copy_from_slice(text);
    block
}

/// An array of anything but floats. `element` may allocate.
pub fn array<T>(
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
