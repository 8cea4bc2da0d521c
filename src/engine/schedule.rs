//! Runs tasks on a fixed number of *slots*, the most urgent first.
//!
//! The order is only advice. A task that needs another finds it done, runs it on the spot, or waits for the thread that
//! has it, so a build is right even where no dependency was foreseen. A thread that waits gives its slot to another,
//! which is started if need be.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, mem, panic, thread};

use crate::locked;

/// Tasks recurse over trees as deep as the user's code, and run one another on the spot.
pub const STACK_SIZE: usize = 256 << 20;

/// How many more threads than slots there may be. It bounds the actions in flight on a server.
const SPARE_THREADS: usize = 64;

/// While this many threads wait for tasks, the others take only prompt ones. Else all could come to wait for a task that
/// none is left to run, as when each of a thousand files needs one preprocessor.
const MOST_WAITING: usize = SPARE_THREADS - 8;

/// Past this many leaves a slot, they go first.
const BACKLOG: usize = 8;

/// An index that the caller hands out, counting from 0.
pub type Task = usize;

/// Runs a task that no other thread has taken. It must not unwind.
pub type Perform<'a> = &'a (dyn Fn(Task) + Sync);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// The highest goes first.
    Priority(u64),
    /// The same, for a task that seldom waits for another.
    Prompt(u64),
    /// Little waits for it, so it goes last. But it holds memory until it has run, so few may wait.
    Leaf(u64),
}

/// Tasks each of which needs the next, and the last the first.
#[derive(Debug, PartialEq, Eq)]
pub struct Cycle(pub Vec<Task>);

pub struct Scheduler {
    state: Mutex<State>,
    /// Wakes the thread that starts the others.
    supervisor: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Unasked,
    /// Behind this many unfinished tasks.
    Queued(Urgency, usize),
    Running(usize),
    Done,
}

#[derive(Default)]
struct Entry {
    status: Status,
    followers: Vec<Task>,
    /// The workers that wait for it.
    waiters: Vec<usize>,
}

#[derive(Default)]
struct Worker {
    wake: Arc<Condvar>,
    has_slot: bool,
    /// The tasks on its stack, each needed by the one before.
    running: Vec<Task>,
    awaited: Option<Task>,
}

type Queue = BinaryHeap<(u64, Reverse<Task>)>;

#[derive(Default)]
struct State {
    tasks: Vec<Entry>,
    ready: Queue,
    prompt: Queue,
    leaves: Queue,
    /// The tasks that are queued or running, and the root.
    unfinished: usize,
    done: usize,
    slots: usize,
    free: usize,
    workers: Vec<Worker>,
    most_workers: usize,
    /// Workers that have a slot and no thread yet.
    unstarted: Vec<usize>,
    idle: Vec<usize>,
    /// Workers that can go on with a task once they have a slot.
    resuming: VecDeque<usize>,
}

type Guard<'a> = MutexGuard<'a, State>;

thread_local! {
    static WORKER: Cell<usize> = const { Cell::new(0) };
}

/// The number of the calling thread.
pub fn worker() -> usize {
    WORKER.get()
}

impl Scheduler {
    pub fn new(slots: usize) -> Self {
        let workers = vec![Worker { has_slot: true, ..Worker::default() }];
        let (free, most_workers) = (slots - 1, slots + SPARE_THREADS);
        let state = State { slots, free, workers, most_workers, unfinished: 1, ..State::default() };
        Self { state: Mutex::new(state), supervisor: Condvar::new() }
    }

    /// Runs `root`, and then every task that is left. Call it once.
    pub fn run<T: Send>(&self, perform: Perform, root: impl FnOnce() -> T + Send) -> io::Result<T> {
        let builder = || thread::Builder::new().stack_size(STACK_SIZE);
        thread::scope(|scope| {
            let first = builder().spawn_scoped(scope, || {
                let result = panic::catch_unwind(panic::AssertUnwindSafe(root));
                let mut state = locked(&self.state);
                self.count_finished(&mut state);
                self.work(state, perform);
                result
            })?;
            let mut state = locked(&self.state);
            while state.unfinished > 0 {
                let Some(number) = state.unstarted.pop() else {
                    state = self.supervisor.wait(state).unwrap_or_else(PoisonError::into_inner);
                    continue;
                };
                let work = move || {
                    WORKER.set(number);
                    self.work(locked(&self.state), perform);
                };
                if builder().spawn_scoped(scope, work).is_err() {
                    self.do_without(&mut state);
                }
            }
            drop(state);
            Ok(first.join().flatten().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    }

    /// The system allows no more threads.
    fn do_without(&self, state: &mut State) {
        state.most_workers = 0;
        state.free += 1;
        self.dispatch(state);
    }

    /// Queues a task, best run after those of `after` that are under way. Queuing it again does nothing.
    pub fn add(&self, task: Task, urgency: Urgency, after: &[Task]) {
        let state = &mut *locked(&self.state);
        if state.entry(task).status != Status::Unasked {
            return;
        }
        let mut behind = 0;
        for &earlier in after {
            if let Entry { status: Status::Queued(..) | Status::Running(_), followers, .. } = state.entry(earlier) {
                followers.push(task);
                behind += 1;
            }
        }
        state.unfinished += 1;
        state.queue(task, urgency, behind);
        self.dispatch(state);
    }

    /// Returns once `task` is done, having run it if no other thread has begun.
    pub fn need(&self, task: Task, perform: Perform) -> Result<(), Cycle> {
        self.finish(task, perform, false)
    }

    /// Like `need`, but leaves a queued task to its turn.
    pub fn wait_for(&self, task: Task, perform: Perform) -> Result<(), Cycle> {
        self.finish(task, perform, true)
    }

    /// Runs a task, unless another thread has begun.
    pub fn help(&self, task: Task, perform: Perform) {
        let mut state = locked(&self.state);
        if matches!(state.entry(task).status, Status::Unasked | Status::Queued(..)) {
            drop(self.perform(state, task, perform));
        }
    }

    fn finish(&self, task: Task, perform: Perform, is_patient: bool) -> Result<(), Cycle> {
        let (me, mut state) = (worker(), locked(&self.state));
        loop {
            let has_stand_in = !state.idle.is_empty() || state.workers.len() < state.most_workers;
            match state.entry(task).status {
                Status::Done => return Ok(()),
                Status::Queued(..) if is_patient && has_stand_in => {}
                Status::Unasked | Status::Queued(..) => {
                    state = self.perform(state, task, perform);
                    continue;
                }
                Status::Running(_) => state.cycle(me, task).map_or(Ok(()), Err)?,
            }
            state.tasks[task].waiters.push(me);
            state.workers[me].awaited = Some(task);
            self.release(&mut state);
            state = self.sleep(state);
        }
    }

    pub fn progress(&self) -> (usize, usize) {
        let state = locked(&self.state);
        (state.done, state.done + state.unfinished)
    }

    /// Lends the caller's slot to another thread while it waits for something outside.
    pub fn without_slot<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.release(&mut locked(&self.state));
        let result = panic::catch_unwind(panic::AssertUnwindSafe(wait));
        let mut state = locked(&self.state);
        state.resuming.push_back(worker());
        self.dispatch(&mut state);
        drop(self.sleep(state));
        result.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    fn work<'a>(&'a self, mut state: Guard<'a>, perform: Perform) {
        while state.unfinished > 0 {
            // A task that has begun holds memory, and others may wait for it.
            let next = if state.resuming.is_empty() { state.next() } else { None };
            state = match next {
                Some(task) => self.perform(state, task, perform),
                None => {
                    state.idle.push(worker());
                    self.release(&mut state);
                    self.sleep(state)
                }
            };
        }
    }

    fn perform<'a>(&'a self, mut state: Guard<'a>, task: Task, perform: Perform) -> Guard<'a> {
        let me = worker();
        if mem::replace(&mut state.tasks[task].status, Status::Running(me)) == Status::Unasked {
            state.unfinished += 1;
        }
        state.workers[me].running.push(task);
        drop(state);
        perform(task);
        let mut state = locked(&self.state);
        state.workers[me].running.pop();
        let entry = mem::replace(&mut state.tasks[task], Entry { status: Status::Done, ..Entry::default() });
        for follower in entry.followers {
            if let Status::Queued(urgency, behind) = state.tasks[follower].status {
                state.queue(follower, urgency, behind - 1);
            }
        }
        state.resume(entry.waiters);
        self.count_finished(&mut state);
        state
    }

    fn count_finished(&self, state: &mut State) {
        (state.unfinished, state.done) = (state.unfinished - 1, state.done + 1);
        if state.unfinished > 0 {
            // Waking a thread takes longer than most tasks, so none is woken for the task that the caller takes next.
            let takes_next = state.workers[worker()].running.is_empty() && worker() != 0;
            return self.dispatch_all_but(state, usize::from(takes_next));
        }
        state.workers.iter().for_each(|worker| worker.wake.notify_one());
        self.supervisor.notify_one();
    }

    fn release(&self, state: &mut State) {
        state.workers[worker()].has_slot = false;
        state.free += 1;
        self.dispatch(state);
    }

    /// Gives the free slots to workers that have a use for them.
    fn dispatch(&self, state: &mut State) {
        self.dispatch_all_but(state, 0);
    }

    fn dispatch_all_but(&self, state: &mut State, claimed: usize) {
        let queued = state.prompt.len() + state.leaves.len() + if state.is_crowded() { 0 } else { state.ready.len() };
        let mut unclaimed = queued.saturating_sub(claimed);
        while state.free > 0 {
            let number = match state.resuming.pop_front() {
                Some(number) => number,
                None if unclaimed == 0 => return,
                None if let Some(number) = state.idle.pop() => number,
                None if state.workers.len() >= state.most_workers => match state.stop_being_patient() {
                    true => continue,
                    false => return,
                },
                None => {
                    state.unstarted.push(state.workers.len());
                    state.workers.push(Worker::default());
                    self.supervisor.notify_one();
                    state.workers.len() - 1
                }
            };
            unclaimed = unclaimed.saturating_sub(1);
            state.free -= 1;
            state.workers[number].has_slot = true;
            state.workers[number].wake.notify_one();
        }
    }

    /// Returns once the caller has a slot, or nothing is left to do.
    fn sleep<'a>(&self, state: Guard<'a>) -> Guard<'a> {
        let (me, wake) = (worker(), state.workers[worker()].wake.clone());
        let is_waiting = |state: &mut State| !state.workers[me].has_slot && state.unfinished > 0;
        wake.wait_while(state, is_waiting).unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn entry(&mut self, task: Task) -> &mut Entry {
        if task >= self.tasks.len() {
            self.tasks.resize_with(task + 1, Entry::default);
        }
        &mut self.tasks[task]
    }

    fn queue(&mut self, task: Task, urgency: Urgency, behind: usize) {
        self.tasks[task].status = Status::Queued(urgency, behind);
        match urgency {
            _ if behind > 0 => {}
            Urgency::Priority(priority) => self.ready.push((priority, Reverse(task))),
            Urgency::Prompt(priority) => self.prompt.push((priority, Reverse(task))),
            Urgency::Leaf(priority) => self.leaves.push((priority, Reverse(task))),
        }
    }

    fn is_crowded(&self) -> bool {
        self.workers.iter().filter(|worker| worker.awaited.is_some()).count() >= MOST_WAITING
    }

    fn resume(&mut self, waiters: Vec<usize>) {
        waiters.iter().for_each(|&waiter| self.workers[waiter].awaited = None);
        self.resuming.extend(waiters);
    }

    /// Wakes those that have left a task to a thread which will not come, so that they run it. Says if there were any.
    fn stop_being_patient(&mut self) -> bool {
        let is_left = |task: &Task| matches!(self.tasks[*task].status, Status::Queued(..));
        let Some(task) = self.workers.iter().filter_map(|worker| worker.awaited).find(is_left) else { return false };
        let waiters = mem::take(&mut self.tasks[task].waiters);
        self.resume(waiters);
        true
    }

    /// The queues may hold tasks that have since been run on the spot.
    fn next(&mut self) -> Option<Task> {
        loop {
            let has_backlog = self.leaves.len() > BACKLOG * self.slots;
            let is_prompt = self.is_crowded() || self.prompt.peek() > self.ready.peek();
            let first = if is_prompt { &mut self.prompt } else { &mut self.ready };
            let (_, Reverse(task)) = if has_backlog { None } else { first.pop() }.or_else(|| self.leaves.pop())?;
            if matches!(self.tasks[task].status, Status::Queued(..)) {
                return Some(task);
            }
        }
    }

    /// The cycle that would close if the worker `me` waited for `task`.
    fn cycle(&self, me: usize, mut task: Task) -> Option<Cycle> {
        let mut tasks = Vec::new();
        loop {
            let Status::Running(worker) = self.tasks[task].status else { return None };
            tasks.extend(self.workers[worker].running.iter().skip_while(|running| **running != task));
            if worker == me {
                return Some(Cycle(tasks));
            }
            task = self.workers[worker].awaited?;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn tasks_follow_their_predecessors_and_then_priority() {
        let (scheduler, order) = (Scheduler::new(1), Mutex::new(Vec::new()));
        let add = || {
            scheduler.add(3, Urgency::Leaf(9), &[]);
            scheduler.add(0, Urgency::Priority(1), &[]);
            scheduler.add(1, Urgency::Priority(2), &[]);
            scheduler.add(2, Urgency::Priority(3), &[0]);
        };
        scheduler.run(&|task| locked(&order).push(task), add).unwrap();
        assert_eq!(*locked(&order), [1, 0, 2, 3]);
    }

    /// Each of the tasks 0 to 3 needs the next, in a ring.
    fn go_round(scheduler: &Scheduler, cycles: &Mutex<Vec<Vec<Task>>>, task: Task) {
        if let Err(Cycle(mut tasks)) = scheduler.need((task + 1) % 4, &|task| go_round(scheduler, cycles, task)) {
            tasks.sort_unstable();
            locked(cycles).push(tasks);
        }
    }

    #[test]
    fn an_unforeseen_cycle_is_found_once() {
        let (scheduler, cycles) = (Scheduler::new(3), Mutex::default());
        let add = || (0..4).for_each(|task| scheduler.add(task, Urgency::Priority(0), &[]));
        scheduler.run(&|task| go_round(&scheduler, &cycles, task), add).unwrap();
        assert_eq!(*locked(&cycles), [[0, 1, 2, 3]]);
    }

    /// Task 0 waits for task 1, and all the others, which are more urgent, need task 0.
    fn crowd(scheduler: &Scheduler, urgency: fn(u64) -> Urgency, task: Task) {
        let perform = &|task| crowd(scheduler, urgency, task);
        match task {
            0 => {
                scheduler.add(1, Urgency::Prompt(0), &[]);
                (2..500).for_each(|task| scheduler.add(task, urgency(1), &[]));
                scheduler.wait_for(1, perform).unwrap();
            }
            1 => {}
            _ => scheduler.need(0, perform).unwrap(),
        }
    }

    #[test]
    fn a_task_that_more_wait_for_than_there_are_threads_is_run() {
        for urgency in [Urgency::Priority, Urgency::Prompt] {
            let scheduler = Scheduler::new(2);
            scheduler.run(&|task| crowd(&scheduler, urgency, task), || scheduler.add(0, urgency(0), &[])).unwrap();
            assert_eq!(scheduler.progress(), (501, 501));
        }
    }

    #[test]
    fn more_tasks_wait_outside_than_there_are_slots() {
        let (scheduler, all_waiting, done) = (Scheduler::new(1), Barrier::new(10), Mutex::new(0));
        let wait = |_| {
            scheduler.without_slot(|| all_waiting.wait());
            *locked(&done) += 1;
        };
        scheduler.run(&wait, || (0..10).for_each(|task| scheduler.add(task, Urgency::Priority(0), &[]))).unwrap();
        assert_eq!(*locked(&done), 10);
    }
}
