//! Which threads may run OCaml code: at most one in each domain, and none while the collector has stopped the world.
//!
//! A thread *holds* its domain from [`acquire`] to [`release`]. A stop gathers exactly the threads that hold one, and
//! they do the work of the other domains too, so a thread in a blocking call never delays a collection.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar};
use std::time::{Duration, Instant};

use crate::domain::{self, Request};
use crate::lock::{self, Guard, Lock};
use crate::state::state;
use crate::{heap, os, signals};

/// How long a thread may keep a domain for which another is waiting.
const TIME_SLICE: Duration = Duration::from_millis(50);
/// How often a thread looks for the end of a phase before it sleeps. Waking takes about as long.
const SPINS: usize = 2000;

/// The right to run in one domain.
#[derive(Default)]
struct Seat {
    is_taken: bool,
    /// The threads that wait for it, each on its own variable. The first keeps the time.
    line: VecDeque<Arc<Condvar>>,
    /// Whether the first has waited a whole time slice. Until then a thread that is already awake may go before it.
    is_overdue: bool,
}

struct World {
    /// By the domain's index.
    seats: Vec<Seat>,
    /// The threads that hold a domain, and those that will as soon as the stop ends.
    running: usize,
    admitted: usize,
    /// Of the running threads, those that have reached the end of the stop's current phase.
    arrived: usize,
    sleepers: usize,
}

static WORLD: Lock<World> = Lock::new(World { seats: Vec::new(), running: 0, admitted: 0, arrived: 0, sleepers: 0 });

/// These change only under the lock. The phase is even while threads run or gather, and odd while they collect.
static IS_STOPPING: AtomicBool = AtomicBool::new(false);
static PHASE: AtomicUsize = AtomicUsize::new(0);
static PHASE_ENDED: Condvar = Condvar::new();

/// Proof that no thread runs OCaml code, for as long as the stop that made it lasts.
#[derive(Clone, Copy)]
pub struct Stopped {
    /// How many threads take part.
    pub party: usize,
}

impl World {
    fn end_phase(&mut self) {
        self.arrived = 0;
        PHASE.fetch_add(1, Release);
        if self.sleepers > 0 {
            PHASE_ENDED.notify_all();
        }
    }
}

fn wait_for_phase(world: Guard<World>, phase: usize) {
    drop(world);
    for _ in 0..SPINS {
        if PHASE.load(Acquire) >= phase {
            return;
        }
        std::hint::spin_loop();
    }
    let mut world = WORLD.lock();
    world.sleepers += 1;
    while PHASE.load(Acquire) < phase {
        world = lock::wait(&PHASE_ENDED, world);
    }
    world.sleepers -= 1;
}

/// Waits for the domain, and for the end of any stop. It leaves `errno` as it was.
pub unsafe fn acquire() {
    os::keeping_errno(|| {
        let mut world = WORLD.lock();
        let index = state().domain.index;
        if index >= world.seats.len() {
            world.seats.resize_with(index + 1, Seat::default);
        }
        let seat = &world.seats[index];
        if seat.is_taken || seat.is_overdue {
            world = wait_in_line(world);
        }
        take_seat(world);
    });
}

unsafe fn wait_in_line(mut world: Guard<World>) -> Guard<World> {
    let (domain, turn) = (state().domain, Arc::new(Condvar::new()));
    world.seats[domain.index].line.push_back(turn.clone());
    while !world.seats[domain.index].line.front().is_some_and(|first| Arc::ptr_eq(first, &turn)) {
        world = lock::wait(&turn, world);
    }
    let since = Instant::now();
    while world.seats[domain.index].is_taken {
        world = match TIME_SLICE.checked_sub(since.elapsed()) {
            Some(rest) => lock::wait_at_most(&turn, world, rest),
            None => {
                world.seats[domain.index].is_overdue = true;
                domain.request(Request::Yield);
                lock::wait(&turn, world)
            }
        };
    }
    let seat = &mut world.seats[domain.index];
    seat.is_overdue = false;
    domain.take(Request::Yield);
    seat.line.pop_front();
    seat.line.front().inspect(|next| next.notify_one());
    world
}

unsafe fn take_seat(mut world: Guard<World>) {
    let state = state();
    world.seats[state.domain.index].is_taken = true;
    if is_stopping() {
        // The stop counts us as running when it ends, so that a run of stops cannot keep us out for ever.
        world.admitted += 1;
        wait_for_phase(world, (PHASE.load(Acquire) | 1) + 1);
    } else {
        world.running += 1;
        drop(world);
    }
    state.holds_domain.set(true);
    heap::adopt_nursery();
    state.domain.set_holder(Some(state));
    if is_stopping() || state.domain.has_requests() || signals::pending() != 0 {
        state.interrupt();
    }
}

/// Lets other threads have the domain.
pub unsafe fn release() {
    os::keeping_errno(|| drop(leave_seat()));
}

unsafe fn leave_seat() -> Guard<'static, World> {
    let state = state();
    state.domain.set_holder(None);
    heap::surrender_nursery();
    state.holds_domain.set(false);
    let mut world = WORLD.lock();
    world.running -= 1;
    if is_stopping() && world.arrived == world.running {
        world.end_phase();
    }
    let seat = &mut world.seats[state.domain.index];
    seat.is_taken = false;
    seat.line.front().inspect(|first| first.notify_one());
    world
}

/// Runs `work`, which must not touch values, without the domain. Blocks may move meanwhile.
pub unsafe fn blocking<R>(work: impl FnOnce() -> R) -> R {
    release();
    let result = work();
    acquire();
    result
}

/// Gives a turn to each thread that is waiting for the domain.
pub unsafe fn yield_domain() {
    if !WORLD.lock().seats[state().domain.index].line.is_empty() {
        take_seat(wait_in_line(leave_seat()));
    }
}

/// Whether a stop is waiting for this thread.
pub fn is_stopping() -> bool {
    IS_STOPPING.load(SeqCst)
}

/// Stops the world, or joins the stop that has begun. Every thread that takes part runs `together`, and the last to
/// finish that runs `alone`.
pub unsafe fn stop(together: impl FnOnce(Stopped), alone: impl FnOnce(Stopped)) {
    let mut world = WORLD.lock();
    if !IS_STOPPING.swap(true, SeqCst) && world.running > 1 {
        domain::all().filter(|domain| domain.index != state().domain.index).for_each(|domain| domain.interrupt());
    }
    let gathering = PHASE.load(Acquire);
    world.arrived += 1;
    if world.arrived == world.running {
        world.end_phase();
    } else {
        wait_for_phase(world, gathering + 1);
        world = WORLD.lock();
    }
    let stopped = Stopped { party: world.running };
    drop(world);

    together(stopped);
    let mut world = WORLD.lock();
    world.arrived += 1;
    if world.arrived < stopped.party {
        return wait_for_phase(world, gathering + 2);
    }
    drop(world);

    alone(stopped);
    let mut world = WORLD.lock();
    IS_STOPPING.store(false, SeqCst);
    world.running += std::mem::take(&mut world.admitted);
    world.end_phase();
}

/// Runs `fork`, which tells whether this is the child, in a program of one domain. In the child no thread waits.
pub unsafe fn across_fork(fork: impl FnOnce() -> bool) -> bool {
    let mut world = WORLD.lock();
    let is_child = fork();
    if is_child {
        world.seats[0] = Seat { is_taken: true, ..Seat::default() };
        world.sleepers = 0;
        state().domain.take(Request::Yield);
    }
    is_child
}
