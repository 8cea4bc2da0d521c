//! Finalisation: the OCaml functions of `Gc.finalise` and `Gc.finalise_last`, and the C functions of custom blocks.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::mark::Marker;
use super::minor;
use crate::state::Global;
use crate::value::Value;
use crate::{callback, signals};

/// Young custom blocks may hold this much other memory before they cause a minor collection.
const MAX_YOUNG_OUTSIDE_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// When the value is first unreachable. The function gets it, which revives it.
    First,
    /// When it is gone for good.
    Last,
}

struct Watch {
    function: Value,
    value: Value,
    moment: Moment,
}

struct Watches {
    /// Those from `old` on may hold young blocks.
    waiting: Vec<Watch>,
    old: usize,
    /// Functions to call, with their arguments.
    due: VecDeque<[Value; 2]>,
}

static WATCHES: Global<RefCell<Watches>> =
    Global::new(RefCell::new(Watches { waiting: Vec::new(), old: 0, due: VecDeque::new() }));
/// Whether a finaliser is running, and has not called `Gc.finalise_release`.
static RUNNING: Global<Cell<bool>> = Global::new(Cell::new(false));

struct Custom {
    block: Value,
    outside_bytes: usize,
}

/// Custom blocks with a finaliser, and the other memory that they hold: the young ones, those that are old since the
/// last major collection, and those that survived it.
struct Customs {
    young: Vec<Custom>,
    old: Vec<Custom>,
    young_bytes: usize,
    promoted_bytes: usize,
    old_bytes: usize,
}

static CUSTOMS: Global<RefCell<Customs>> = Global::new(RefCell::new(Customs {
    young: Vec::new(),
    old: Vec::new(),
    young_bytes: 0,
    promoted_bytes: 0,
    old_bytes: 0,
}));

pub fn watch(function: Value, value: Value, moment: Moment) {
    WATCHES.borrow_mut().waiting.push(Watch { function, value, moment });
}

/// Calls the finalisers that are due, one at a time. The error is the exception that one raised.
pub fn run_due() -> Result<(), Value> {
    while !RUNNING.get() {
        let Some([function, argument]) = WATCHES.borrow_mut().due.pop_front() else { break };
        RUNNING.set(true);
        let outcome = callback::try_call(function, &[argument]);
        RUNNING.set(false);
        outcome?;
    }
    Ok(())
}

/// Lets other finalisers run before the current one ends.
pub fn release() {
    RUNNING.set(false);
}

/// Only major collections judge watched values, so minor ones keep them.
pub(super) fn for_each_young_root(visit: &mut impl FnMut(&mut Value)) {
    let watches = &mut *WATCHES.borrow_mut();
    for watch in &mut watches.waiting[watches.old..] {
        visit(&mut watch.function);
        visit(&mut watch.value);
    }
    watches.old = watches.waiting.len();
}

pub(super) fn for_each_root(visit: &mut impl FnMut(&mut Value)) {
    let watches = &mut *WATCHES.borrow_mut();
    watches.waiting.iter_mut().map(|watch| &mut watch.function).chain(watches.due.iter_mut().flatten()).for_each(visit);
}

/// Makes the finalisers of unmarked values due, and returns those values.
fn make_due(moment: Moment, marker: &Marker) -> Vec<Value> {
    let watches = &mut *WATCHES.borrow_mut();
    let unreachable = |watch: &mut Watch| watch.moment == moment && !marker.is_marked(watch.value);
    let found: Vec<_> = watches.waiting.extract_if(.., unreachable).collect();
    watches.old = watches.waiting.len();
    let call = |watch: &Watch| [watch.function, if moment == Moment::First { watch.value } else { Value::UNIT }];
    watches.due.extend(found.iter().map(call));
    if !found.is_empty() {
        signals::request_processing();
    }
    found.iter().map(|watch| watch.value).collect()
}

/// Marks the values whose finalisers will get them, and tells whether there are any.
pub(super) fn revive_unreachable(marker: &mut Marker) -> bool {
    let revived = make_due(Moment::First, marker);
    revived.iter().for_each(|&value| marker.add(value));
    marker.finish();
    !revived.is_empty()
}

/// Runs once marking is over.
pub(super) fn finalise_dead(marker: &Marker) {
    make_due(Moment::Last, marker);
    let customs = &mut *CUSTOMS.borrow_mut();
    customs.old.extract_if(.., |custom| !marker.is_marked(custom.block)).for_each(Custom::finalise);
    customs.old_bytes = customs.old.iter().map(|custom| custom.outside_bytes).sum();
    customs.promoted_bytes = 0;
}

impl Custom {
    fn finalise(self) {
        if let Some(finalise) = self.block.custom_operations().finalize {
            finalise(self.block);
        }
    }
}

impl Customs {
    fn add_old(&mut self, custom: Custom) {
        self.promoted_bytes += custom.outside_bytes;
        self.old.push(custom);
    }
}

pub fn watch_custom(block: Value, outside_bytes: usize) {
    let customs = &mut *CUSTOMS.borrow_mut();
    if !block.is_young() {
        return customs.add_old(Custom { block, outside_bytes });
    }
    customs.young.push(Custom { block, outside_bytes });
    customs.young_bytes += outside_bytes;
    if customs.young_bytes > MAX_YOUNG_OUTSIDE_BYTES {
        super::request_collection();
    }
}

/// Runs once promotion is over.
pub(super) fn finalise_young_customs() {
    let customs = &mut *CUSTOMS.borrow_mut();
    customs.young_bytes = 0;
    for custom in std::mem::take(&mut customs.young) {
        match minor::survivor(custom.block) {
            Some(block) => customs.add_old(Custom { block, ..custom }),
            None => custom.finalise(),
        }
    }
}

pub(super) fn promoted_outside_bytes() -> usize {
    CUSTOMS.borrow().promoted_bytes
}

pub(super) fn old_outside_bytes() -> usize {
    CUSTOMS.borrow().old_bytes
}
