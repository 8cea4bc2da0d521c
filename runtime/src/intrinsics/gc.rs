//! The primitives of `Gc`.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::heap::finalisers::{self, Moment};
use crate::heap::statistics::{self, Totals};
use crate::heap::{self, Goal, Tuning, nursery, profiler};
use crate::layout::{WORD, tag};
use crate::roots::Root;
use crate::state::state;
use crate::value::Value;
use crate::{alloc, fail, interrupts, stack};

/// What `Gc.get` reports for a nursery that adapts. Setting this size leaves it so.
const NOMINAL_NURSERY_WORDS: usize = 256 << 10;

/// The fields of `Gc.control` that `Gc.get` only gives back: `verbose` and the three for custom blocks.
static IDLE_FIELDS: [(usize, &AtomicUsize); 4] =
    [(3, &VERBOSE), (8, &CUSTOM_MAJOR_RATIO), (9, &CUSTOM_MINOR_RATIO), (10, &CUSTOM_MINOR_MAX_SIZE)];
static VERBOSE: AtomicUsize = AtomicUsize::new(0);
#[unsafe(export_name = "caml_custom_major_ratio")]
static CUSTOM_MAJOR_RATIO: AtomicUsize = AtomicUsize::new(44);
static CUSTOM_MINOR_RATIO: AtomicUsize = AtomicUsize::new(100);
static CUSTOM_MINOR_MAX_SIZE: AtomicUsize = AtomicUsize::new(70_000);

/// A record whose first fields are the three totals of allocated words, as floats.
unsafe fn totals_record(totals: Totals, rest: &[usize]) -> Value {
    let totals = [totals.minor, totals.promoted, totals.major];
    alloc::array(0..totals.len() + rest.len(), |index| match totals.get(index) {
        Some(bytes) => alloc::float((bytes / WORD) as f64),
        None => Value::usize(rest[index - totals.len()]),
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_counters(_: Value) -> Value {
    totals_record(statistics::of_this_domain(), &[])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_quick_stat(_: Value) -> Value {
    let cycles = statistics::cycles();
    let [heap, live, top_heap] = [statistics::heap_bytes(), cycles.live, cycles.top_heap].map(|bytes| bytes / WORD);
    let [chunks, free_blocks, largest_free, fragments, stack_size] = [0; 5];
    let rest = [
        cycles.minor,
        cycles.major,
        heap,
        chunks,
        live,
        cycles.live_blocks,
        heap.saturating_sub(live),
        free_blocks,
        largest_free,
        fragments,
        cycles.compactions,
        top_heap.max(heap),
        stack_size,
        cycles.forced,
    ];
    totals_record(statistics::of_program(), &rest)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_stat(unit: Value) -> Value {
    caml_gc_quick_stat(caml_gc_full_major(unit))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_minor_words_unboxed(_: Value) -> f64 {
    (statistics::of_this_domain().minor / WORD) as f64
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_minor_words(unit: Value) -> Value {
    alloc::float(caml_gc_minor_words_unboxed(unit))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_get_minor_free(_: Value) -> Value {
    Value::usize((state().young.get() - state().nursery_start.get()) / WORD)
}

/// Gives a `Gc.control`.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_get(_: Value) -> Value {
    let Tuning { fixed_nursery, space_overhead } = heap::tuning();
    let nursery = fixed_nursery.map_or(NOMINAL_NURSERY_WORDS, |bytes| bytes / WORD);
    let mut fields = [nursery, 0, space_overhead, 0, 0, stack::limit() / WORD, 0, 0, 0, 0, 0];
    IDLE_FIELDS.iter().for_each(|&(field, setting)| fields[field] = setting.load(Relaxed));
    alloc::tuple(fields.map(Value::usize))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_set(control: Value) -> Value {
    let [nursery, space_overhead, stack] = [0, 2, 5].map(|field| control.field(field).as_int().max(1) as usize);
    IDLE_FIELDS.iter().for_each(|&(field, setting)| setting.store(control.field(field).as_usize(), Relaxed));
    state().stack.set_limit(stack);
    let fixed_nursery = (nursery != NOMINAL_NURSERY_WORDS).then(|| nursery::size_for(nursery));
    let is_resized = fixed_nursery != heap::tuning().fixed_nursery;
    heap::set_tuning(Tuning { fixed_nursery, space_overhead });
    if is_resized { caml_gc_minor(Value::UNIT) } else { Value::UNIT }
}

/// Runs the finalisers after each collection.
unsafe fn collect(goals: &[Goal]) -> Value {
    for &goal in goals {
        heap::collect(goal);
        interrupts::process();
    }
    statistics::update(|cycles| cycles.forced += usize::from(goals != [Goal::Minor]));
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_minor(_: Value) -> Value {
    collect(&[Goal::Minor])
}

/// Does the marking that allocating this many words would cause, or an eighth of a nursery's worth by default.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_major_slice(words: Value) -> Value {
    let words = usize::try_from(words.as_int()).ok().filter(|&words| words > 0).unwrap_or(NOMINAL_NURSERY_WORDS / 8);
    heap::charge(words.min(1 << 40) * WORD);
    collect(&[Goal::Minor])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_major(_: Value) -> Value {
    collect(&[Goal::Major])
}

/// The second collection frees what the finalisers of the first let go.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_full_major(_: Value) -> Value {
    collect(&[Goal::Major, Goal::Major])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_gc_compaction(_: Value) -> Value {
    collect(&[Goal::Major, Goal::Compact])
}

unsafe fn watch(function: Value, value: Value, moment: Moment) -> Value {
    // The compiler may copy or drop these boxes, so that they have no moment of death.
    if value.is_int() || [tag::LAZY, tag::FORCING, tag::FORWARD, tag::DOUBLE].contains(&value.tag()) {
        fail::invalid_argument("Gc.finalise");
    }
    finalisers::watch(function, value, moment);
    finalisers::hasten();
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_final_register(function: Value, value: Value) -> Value {
    watch(function, value, Moment::First)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_final_register_called_without_value(function: Value, value: Value) -> Value {
    watch(function, value, Moment::Last)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_final_release(_: Value) -> Value {
    finalisers::release();
    Value::UNIT
}

/// Watches a sampled block until its death.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_memprof_watch(function: Value, block: Value) -> Value {
    finalisers::watch(function, block, Moment::Last);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_memprof_profile(_: Value) -> Value {
    alloc::option(profiler::profile())
}

/// It first hands over the samples that are waiting.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_memprof_set_profile(profile: Value, rate: Value, callstack_size: Value) -> Value {
    let (profile, rate) = (Root::new(profile), rate.as_float());
    interrupts::process();
    profiler::set_profile(profile.get().as_option(), rate, callstack_size.as_int().max(0) as usize);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_memprof_suspend(suspends: Value) -> Value {
    Value::bool(profiler::suspend(suspends.as_bool()))
}
