//! Runs tasks on the rayon pool, longest path first.
//!
//! The order is only advice. A task that needs another's result finds it done, runs it on the spot, or waits for the
//! thread that has it, so a build is right even where scanning could not foresee a dependency.

use std::collections::BinaryHeap;
use std::hash::Hash;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::locked;

/// Leaves go last, since nothing waits for them, but each holds a unit's IR. Past this many a thread, they go first.
const BACKLOG: usize = 8;

/// Runs a task that no other thread has taken. It must not unwind.
pub type Perform<'a, Task> = &'a (dyn Fn(Task) + Sync);

pub struct Scheduler<Task> {
    state: Mutex<State<Task>>,
    changed: Condvar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Running { thread: usize },
    Done,
}

struct State<Task> {
    /// Every task that has been added or needed.
    known: FxHashSet<Task>,
    status: FxHashMap<Task, Status>,
    done: usize,
    ready: BinaryHeap<(u64, Task)>,
    /// Tasks that never wait for others, and that none waits for.
    leaves: BinaryHeap<(u64, Task)>,
    unfinished_leaves: FxHashSet<Task>,
    /// The priority of each task that is not ready, and the number of unfinished tasks before it.
    held: FxHashMap<Task, (u64, usize)>,
    followers: FxHashMap<Task, Vec<Task>>,
    threads: Vec<Thread<Task>>,
    sleepers: usize,
}

#[derive(Clone)]
struct Thread<Task> {
    /// The tasks on its stack, each needed by the one before.
    running: Vec<Task>,
    awaited: Option<Task>,
}

/// Tasks each of which needs the next, and the last the first.
#[derive(Debug, PartialEq, Eq)]
pub struct Cycle<Task>(pub Vec<Task>);

impl<Task: Copy + Ord + Hash + Send> Scheduler<Task> {
    /// A scheduler for the current pool.
    pub fn new() -> Self {
        let state = State {
            known: FxHashSet::default(),
            status: FxHashMap::default(),
            done: 0,
            ready: BinaryHeap::new(),
            leaves: BinaryHeap::new(),
            unfinished_leaves: FxHashSet::default(),
            held: FxHashMap::default(),
            followers: FxHashMap::default(),
            threads: vec![Thread { running: Vec::new(), awaited: None }; rayon::current_num_threads()],
            sleepers: 0,
        };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Adds a task, best run after those of `after` that have been added. Adding it again does nothing.
    pub fn add(&self, task: Task, priority: u64, after: impl IntoIterator<Item = Task>) {
        let mut state = locked(&self.state);
        if state.known.contains(&task) {
            return;
        }
        let mut unfinished = 0;
        for earlier in after {
            if state.known.contains(&earlier) && state.status.get(&earlier) != Some(&Status::Done) {
                state.followers.entry(earlier).or_default().push(task);
                unfinished += 1;
            }
        }
        state.known.insert(task);
        match unfinished {
            0 => state.ready.push((priority, task)),
            _ => drop(state.held.insert(task, (priority, unfinished))),
        }
        self.wake(&state);
    }

    /// Adds a task that needs no unfinished task, and that no task will need. Waiting threads run these.
    pub fn add_leaf(&self, task: Task, priority: u64) {
        let mut state = locked(&self.state);
        state.known.insert(task);
        state.unfinished_leaves.insert(task);
        state.leaves.push((priority, task));
        self.wake(&state);
    }

    /// The number of tasks that are done, and the number known so far.
    pub fn progress(&self) -> (usize, usize) {
        let state = locked(&self.state);
        (state.done, state.known.len())
    }

    /// Runs every task, including those that tasks add.
    pub fn run(&self, perform: Perform<Task>) {
        rayon::broadcast(|_| {
            let mut state = locked(&self.state);
            loop {
                state = match state.next() {
                    Some(task) => self.perform(state, task, perform),
                    // Only leaves are left. Back in the pool, this thread can take parts of a large one.
                    None if state.known.len() - state.done == state.unfinished_leaves.len() => return,
                    None => self.sleep(state),
                };
            }
        });
    }

    /// Returns once `task` is done. Call it from a task.
    pub fn need(&self, task: Task, perform: Perform<Task>) -> Result<(), Cycle<Task>> {
        let me = thread();
        let mut state = locked(&self.state);
        loop {
            state = match state.status.get(&task) {
                Some(Status::Done) => return Ok(()),
                None => self.perform(state, task, perform),
                Some(Status::Running { .. }) => {
                    if let Some(cycle) = state.cycle(me, task) {
                        return Err(cycle);
                    }
                    if let Some((_, leaf)) = state.leaves.pop() {
                        self.perform(state, leaf, perform)
                    } else {
                        state.threads[me].awaited = Some(task);
                        let mut state = self.sleep(state);
                        state.threads[me].awaited = None;
                        state
                    }
                }
            };
        }
    }

    fn perform<'a>(&'a self, mut state: Guard<'a, Task>, task: Task, perform: Perform<Task>) -> Guard<'a, Task> {
        let me = thread();
        state.known.insert(task);
        state.status.insert(task, Status::Running { thread: me });
        state.threads[me].running.push(task);
        drop(state);
        perform(task);
        let mut state = locked(&self.state);
        state.threads[me].running.pop();
        state.finish(task);
        self.wake(&state);
        state
    }

    fn sleep<'a>(&self, mut state: Guard<'a, Task>) -> Guard<'a, Task> {
        state.sleepers += 1;
        let mut state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        state
    }

    fn wake(&self, state: &State<Task>) {
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }
}

type Guard<'a, Task> = MutexGuard<'a, State<Task>>;

fn thread() -> usize {
    rayon::current_thread_index().unwrap_or_default()
}

impl<Task: Copy + Ord + Hash> State<Task> {
    fn next(&mut self) -> Option<Task> {
        if self.leaves.len() <= BACKLOG * self.threads.len() {
            while let Some((_, task)) = self.ready.pop() {
                if !self.status.contains_key(&task) {
                    return Some(task);
                }
            }
        }
        self.leaves.pop().map(|(_, task)| task)
    }

    fn finish(&mut self, task: Task) {
        self.status.insert(task, Status::Done);
        self.done += 1;
        self.unfinished_leaves.remove(&task);
        for follower in self.followers.remove(&task).unwrap_or_default() {
            if let Some((priority, unfinished)) = self.held.get_mut(&follower) {
                *unfinished -= 1;
                if *unfinished == 0 {
                    self.ready.push((*priority, follower));
                }
            }
        }
    }

    /// The cycle that would close if the thread `me` waited for `task`.
    fn cycle(&self, me: usize, mut task: Task) -> Option<Cycle<Task>> {
        let mut tasks = Vec::new();
        loop {
            let &Status::Running { thread } = self.status.get(&task)? else { return None };
            tasks.extend(self.threads[thread].running.iter().skip_while(|running| **running != task));
            if thread == me {
                return Some(Cycle(tasks));
            }
            task = self.threads[thread].awaited?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_threads(count: usize, work: impl FnOnce() + Send) {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work);
    }

    #[test]
    fn tasks_follow_their_predecessors_and_then_priority() {
        on_threads(1, || {
            let (scheduler, order) = (Scheduler::new(), Mutex::new(String::new()));
            scheduler.add_leaf('z', 9);
            scheduler.add('a', 1, []);
            scheduler.add('b', 2, []);
            scheduler.add('c', 3, ['a']);
            scheduler.run(&|task| locked(&order).push(task));
            assert_eq!(*locked(&order), "bacz");
        });
    }

    /// Each of the tasks 0 to 3 needs the next, in a ring.
    fn go_round(scheduler: &Scheduler<u8>, cycles: &Mutex<Vec<Vec<u8>>>, task: u8) {
        if let Err(Cycle(mut tasks)) = scheduler.need((task + 1) % 4, &|task| go_round(scheduler, cycles, task)) {
            tasks.sort_unstable();
            locked(cycles).push(tasks);
        }
    }

    #[test]
    fn an_unforeseen_cycle_is_found_once() {
        on_threads(3, || {
            let (scheduler, cycles) = (Scheduler::new(), Mutex::default());
            (0..4).for_each(|task| scheduler.add(task, 0, []));
            scheduler.run(&|task| go_round(&scheduler, &cycles, task));
            assert_eq!(*locked(&cycles), [[0, 1, 2, 3]]);
        });
    }
}
