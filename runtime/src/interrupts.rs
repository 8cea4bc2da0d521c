//! What a thread does when its OCaml code meets the limit, at an allocation or a poll.

use std::sync::atomic::Ordering;

use crate::domain::Request;
use crate::heap::{self, finalisers, profiler};
use crate::layout::WORD;
use crate::layout::nursery::Demand;
use crate::state::state;
use crate::value::Value;
use crate::{fail, signals, world};

/// Collects, yields, and runs signal handlers and finalisers, as far as each is asked for. It may raise.
pub unsafe fn process() {
    if let Err(exception) = try_process() {
        fail::raise(exception)
    }
}

/// The error is the exception of a handler or a finaliser.
pub unsafe fn try_process() -> Result<(), Value> {
    let state = state();
    // Whoever makes a request does so before raising the limit, so none is missed by lowering it first.
    state.limit.store(state.floor.get(), Ordering::SeqCst);
    heap::make_room(0);
    if state.domain.is_asked_to(Request::Yield) {
        world::yield_domain();
    }
    signals::try_run_handlers()?;
    profiler::run_callbacks()?;
    finalisers::run_due()
}

/// The slow path of generated code's allocations and polls.
pub unsafe extern "C" fn collect_and_reserve(demand: Demand) {
    state().young.set(state().young.get() + demand.words() * WORD);
    let outcome = if demand == Demand::NOTHING { try_process() } else { reserve(demand) };
    outcome.unwrap_or_else(|exception| fail::raise(exception))
}

unsafe fn reserve(demand: Demand) -> Result<(), Value> {
    let (state, bytes) = (state(), demand.words() * WORD);
    let fits = || state.young.get() - bytes >= state.floor.get();
    let samples = profiler::Foreseen::draw(demand);
    if !fits() {
        heap::make_room(bytes);
    }
    try_process()?;
    let followers = samples.map(|samples| samples.announce()).transpose()?;
    while !fits() {
        heap::make_room(bytes);
    }
    let top = state.young.replace(state.young.get() - bytes);
    followers.into_iter().for_each(|followers| followers.attach(top));
    Ok(())
}
