//! `Obj`, and the identities of objects and exceptions. Generated code needs none of the primitives for placeholders,
//! which are here for libraries that bind them.

use std::collections::HashSet;
use std::sync::atomic::{AtomicIsize, Ordering, fence};

use crate::c_interface::export;
use crate::heap::remembered;
use crate::layout::{Header, WORD, closure, tag};
use crate::primitives::compare::forwarded;
use crate::primitives::integers::nativeint;
use crate::value::Value;
use crate::{alloc, fail, roots};

/// What `Obj.tag` gives for things that have no header.
const INT_TAG: isize = 1000;
const UNALIGNED_TAG: isize = 1002;

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_tag(value: Value) -> Value {
    Value::int(match value {
        value if value.is_int() => INT_TAG,
        value if !value.0.is_multiple_of(WORD) => UNALIGNED_TAG,
        block => block.changing_tag().into(),
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_block(tag: Value, size: Value) -> Value {
    let (tag, size) = (tag.as_int() as u8, size.as_usize());
    let too_small = (tag == tag::CLOSURE && size < 2) || (tag == tag::STRING && size == 0);
    if too_small || tag == tag::CUSTOM || tag == tag::FRAMES || size > Header::MAX_SIZE {
        fail::invalid_argument("Obj.new_block");
    }
    let block = alloc::block(size, tag);
    match tag {
        tag::CLOSURE => block.set_field_unrecorded(closure::INFO, Value(closure::info(0, 2))),
        tag::STRING => block.set_field_unrecorded(size - 1, Value(0)),
        _ => {}
    }
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_with_tag(tag: Value, block: Value) -> Value {
    let size = block.size();
    let mut block = [block];
    let copy = roots::protect(&mut block, || alloc::uninitialised(size, tag.as_int() as u8));
    copy.initialise(0, block[0].fields());
    remembered::after_initialising(copy);
    copy
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn caml_obj_dup(value: Value) -> Value {
    if value.is_int() { value } else { caml_obj_with_tag(Value::int(value.tag().into()), value) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_set_tag(block: Value, tag: Value) -> Value {
    block.change_header(|header| header.with_tag(tag.as_int() as u8));
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_obj_is_shared(value: Value) -> Value {
    Value::bool(!value.is_young())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_raw_field(block: Value, index: Value) -> Value {
    nativeint::new(block.field(index.as_usize()).0 as isize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_set_raw_field(block: Value, index: Value, word: Value) -> Value {
    block.set_field_unrecorded(index.as_usize(), word.custom_data());
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_add_offset(value: Value, offset: Value) -> Value {
    Value(value.0.wrapping_add_signed(offset.custom_data::<i32>() as isize))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_obj_reachable_words(root: Value) -> Value {
    let (mut unvisited, mut visited, mut words) = (vec![root], HashSet::new(), 0);
    while let Some(block) = unvisited.pop() {
        if block.is_block() && visited.insert(block) {
            words += block.size() + 1;
            block.for_each_slot(|slot| unvisited.push(Value(slot as usize).field(0)));
        }
    }
    Value::usize(words)
}

static NEXT_IDENTITY: AtomicIsize = AtomicIsize::new(0);

#[unsafe(no_mangle)]
pub(crate) extern "C" fn caml_fresh_oo_id(_: Value) -> Value {
    Value::int(NEXT_IDENTITY.fetch_add(1, Ordering::Relaxed))
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn caml_set_oo_id(object: Value) -> Value {
    object.set_field_unrecorded(1, caml_fresh_oo_id(Value::UNIT));
    object
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_lazy_make_forward(value: Value) -> Value {
    alloc::block_of(tag::FORWARD, [value])
}

/// Gives 0 if the value was waiting to be forced, and 1 otherwise. Of several domains, only one gets 0.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_lazy_update_to_forcing(lazy: Value) -> Value {
    let start = |header: usize| (Header(header).tag() == tag::LAZY).then_some(Header(header).with_tag(tag::FORCING).0);
    Value::bool(lazy.is_int() || lazy.shared_header().fetch_update(Ordering::SeqCst, Ordering::SeqCst, start).is_err())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_lazy_update_to_forward(lazy: Value) -> Value {
    caml_obj_set_tag(lazy, Value::int(tag::FORWARD.into()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_lazy_reset_to_lazy(lazy: Value) -> Value {
    caml_obj_set_tag(lazy, Value::int(tag::LAZY.into()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_alloc_dummy(size: Value) -> Value {
    alloc::block(size.as_usize(), 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_alloc_dummy_float(size: Value) -> Value {
    alloc::float_array(size.as_usize())
}

/// Overwrites a placeholder with the tag and fields of a block of its size.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_update_dummy(placeholder: Value, block: Value) -> Value {
    if block.size() > 0 {
        caml_obj_set_tag(placeholder, Value::int(block.tag().into()));
        let first_value = if block.tag() < tag::NO_SCAN { block.first_scanned() } else { block.size() };
        placeholder.initialise(0, &block.fields()[..first_value]);
        (first_value..block.size()).for_each(|index| placeholder.set_field(index, block.field(index)));
    }
    Value::UNIT
}

/// Looks in the hash table that `CamlinternalOO` makes: tags and methods in turn, with `max_int` where there is none.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_get_public_method(object: Value, tag: Value) -> Value {
    const VACANT: Value = Value::int(isize::MAX >> 1);
    let directory = object.field(0).field(0);
    let (entries, _) = directory.fields().as_chunks();
    let (before, after) = entries.split_at(tag.as_usize() % entries.len());
    let mut probed = after.iter().chain(before).take_while(|[known, _]| *known != VACANT);
    probed.find(|[known, _]| *known == tag).map_or(Value(0), |&[_, method]| method)
}

/// Keeps an atomic operation in order with the plain accesses around it, as generated code does.
fn fenced<T>(operation: impl FnOnce() -> T) -> T {
    fence(Ordering::Acquire);
    let result = operation();
    fence(Ordering::Release);
    result
}

export! {
    fn caml_alloc_dummy_function(size: Value, _arity: Value) -> Value { caml_alloc_dummy(size) }
    fn caml_lazy_read_result(lazy: Value) -> Value { forwarded(lazy).unwrap_or(lazy) }
    fn caml_int_as_pointer(n: Value) -> Value { Value(n.0 - 1) }
    fn caml_obj_compare_and_swap(block: Value, index: Value, expected: Value, value: Value) -> Value {
        Value::bool(block.compare_and_set_field(index.as_usize(), expected, value))
    }

    fn caml_atomic_load(cell: Value) -> Value { Value(fenced(|| cell.shared_field(0).load(Ordering::SeqCst))) }
    fn caml_atomic_cas(cell: Value, expected: Value, value: Value) -> Value {
        Value::bool(fenced(|| cell.compare_and_set_field(0, expected, value)))
    }
    fn caml_atomic_exchange(cell: Value, value: Value) -> Value {
        remembered::before_store(cell.slot(0), value);
        Value(fenced(|| cell.shared_field(0).swap(value.0, Ordering::SeqCst)))
    }
    fn caml_atomic_fetch_add(cell: Value, n: Value) -> Value {
        Value(fenced(|| cell.shared_field(0).fetch_add(n.0 - 1, Ordering::SeqCst)))
    }
    /// The block fills two cache lines, which processors fetch together. Slots of that size start at one.
    fn caml_atomic_make_contended(value: Value) -> Value {
        let cell = alloc::cleared(alloc::old_uninitialised(15, 0));
        cell.set_field(0, value);
        cell
    }
}
