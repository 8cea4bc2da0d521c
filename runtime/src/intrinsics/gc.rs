//! The primitives of `Gc`.

use crate::heap::finalisers::{self, Moment};
use crate::heap::{self, Tuning};
use crate::layout::{WORD, nursery, tag};
use crate::state::STATE;
use crate::value::Value;
use crate::{alloc, fail, signals, start};

/// What `Gc.get` reports for a nursery that adapts. Setting this size leaves it so.
const NOMINAL_NURSERY_WORDS: usize = 256 << 10;

/// A record whose first fields are the three totals of allocated words, as floats.
fn totals_record(counters: &heap::Counters, rest: &[usize]) -> Value {
    let totals = [counters.minor, counters.promoted, counters.major];
    alloc::array(0..totals.len() + rest.len(), |index| match totals.get(index) {
        Some(bytes) => alloc::float((bytes / WORD) as f64),
        None => Value::usize(rest[index - totals.len()]),
    })
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_counters(_: Value) -> Value {
    totals_record(&heap::counters(), &[])
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_quick_stat(_: Value) -> Value {
    let counters = heap::counters();
    let [heap, live, top_heap] = [counters.heap, counters.live, counters.top_heap].map(|bytes| bytes / WORD);
    let [chunks, free_blocks, largest_free, fragments, compactions, stack_size] = [0; 6];
    let rest = [
        counters.minor_collections,
        counters.major_collections,
        heap,
        chunks,
        live,
        counters.live_blocks,
        heap.saturating_sub(live),
        free_blocks,
        largest_free,
        fragments,
        compactions,
        top_heap,
        stack_size,
        counters.forced_major_collections,
    ];
    totals_record(&counters, &rest)
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_stat(unit: Value) -> Value {
    caml_gc_quick_stat(caml_gc_full_major(unit))
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_minor_words_unboxed(_: Value) -> f64 {
    (heap::counters().minor / WORD) as f64
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_minor_words(unit: Value) -> Value {
    alloc::float(caml_gc_minor_words_unboxed(unit))
}

#[unsafe(no_mangle)]
extern "C" fn caml_get_minor_free(_: Value) -> Value {
    Value::usize((STATE.young.get() - nursery::START) / WORD)
}

/// Gives a `Gc.control`. The fields that mean nothing here hold OCaml's defaults.
#[unsafe(no_mangle)]
extern "C" fn caml_gc_get(_: Value) -> Value {
    let Tuning { fixed_nursery, space_overhead } = heap::tuning();
    let nursery = fixed_nursery.map_or(NOMINAL_NURSERY_WORDS, |bytes| bytes / WORD);
    let stack_limit = start::DEFAULT_STACK_BYTES / WORD;
    alloc::tuple([nursery, 0, space_overhead, 0, 0, stack_limit, 0, 0, 44, 100, 70_000].map(Value::usize))
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_set(control: Value) -> Value {
    let [nursery, space_overhead] = [0, 2].map(|field| control.field(field).as_int().max(1) as usize);
    let fixed_nursery = (nursery != NOMINAL_NURSERY_WORDS).then(|| heap::nursery_bytes(nursery));
    heap::set_tuning(Tuning { fixed_nursery, space_overhead });
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_minor(_: Value) -> Value {
    heap::collect();
    signals::process_pending();
    Value::UNIT
}

/// Marking is not incremental, so a slice is the whole collection if one is due, and otherwise nothing.
#[unsafe(no_mangle)]
extern "C" fn caml_gc_major_slice(_work: Value) -> Value {
    caml_gc_minor(Value::UNIT)
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_major(_: Value) -> Value {
    heap::collect_all();
    signals::process_pending();
    Value::UNIT
}

/// The second collection frees what the finalisers of the first let go.
#[unsafe(no_mangle)]
extern "C" fn caml_gc_full_major(unit: Value) -> Value {
    caml_gc_major(caml_gc_major(unit))
}

#[unsafe(no_mangle)]
extern "C" fn caml_gc_compaction(unit: Value) -> Value {
    caml_gc_full_major(unit)
}

fn watch(function: Value, value: Value, moment: Moment) -> Value {
    // The compiler may copy or drop these boxes, so that they have no moment of death.
    if value.is_int() || [tag::LAZY, tag::FORCING, tag::FORWARD, tag::DOUBLE].contains(&value.tag()) {
        fail::invalid_argument("Gc.finalise");
    }
    finalisers::watch(function, value, moment);
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_final_register(function: Value, value: Value) -> Value {
    watch(function, value, Moment::First)
}

#[unsafe(no_mangle)]
extern "C" fn caml_final_register_called_without_value(function: Value, value: Value) -> Value {
    watch(function, value, Moment::Last)
}

#[unsafe(no_mangle)]
extern "C" fn caml_final_release(_: Value) -> Value {
    finalisers::release();
    Value::UNIT
}
