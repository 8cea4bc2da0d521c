//! Performs actions, each once, in parallel and on demand. It knows no kind of action.
//!
//! An [`Action`] is a value that names a piece of work. While it is performed it may need others, and so the graph is
//! found as the build goes. An action whose work outlasts a build keeps a [`trace`] of it.

mod schedule;
pub mod trace;

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, OnceLock};

use hashbrown::HashTable;
use pannier_base::{Diagnostic, Span, deep};
use rustc_hash::FxBuildHasher;

use self::schedule::{Cycle, Scheduler, Task};
pub use self::schedule::{STACK_SIZE, Urgency, worker};
use crate::locked;

/// Equal actions are one piece of work. `Context` is what all the actions of a build share.
pub trait Action<Context>: Clone + Eq + Hash + Send + Sync + 'static {
    type Output: Send + Sync;

    fn perform(&self, context: &Context) -> Result<Self::Output, Failure>;

    /// How a cycle or an internal error names it. One that users have no name for is left out of a cycle.
    fn label(&self, _context: &Context) -> Option<Label> {
        None
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub name: String,
    pub span: Span,
}

/// Why an action has no output.
#[derive(Clone, Debug)]
pub enum Failure {
    /// There are none if the cause lies in another action, which has reported it.
    Errors(Vec<Diagnostic>),
    /// It is work for another tool, as is all that needs it.
    Skipped(Diagnostic),
}

impl Failure {
    pub const REPORTED: Self = Self::Errors(Vec::new());

    pub fn into_errors(self) -> Vec<Diagnostic> {
        match self {
            Self::Errors(errors) => errors,
            Self::Skipped(why) => vec![why],
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(vec![error])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self::Errors(errors)
    }
}

/// Leaves the current action with a failure, from code that has no way to return one.
pub fn abandon(failure: Failure) -> ! {
    panic::resume_unwind(Box::new(failure))
}

/// Runs work that shares nothing mutable with other work, and so may be left halfway. `subject` names it if it panics.
pub fn guarded<T>(subject: impl FnOnce() -> String, work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        Err(payload.downcast::<Failure>().map(|failure| *failure).unwrap_or_else(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
            crate::internal_error(&subject(), text.unwrap_or("no message")).into()
        }))
    })
}

struct Node<Context, A: Action<Context>> {
    action: A,
    result: OnceLock<Result<A::Output, Failure>>,
}

/// A node of any kind.
trait AnyNode<Context>: Any + Send + Sync {
    fn perform(&self, context: &Context);
    fn label(&self, context: &Context) -> Option<Label>;
    fn failure(&self) -> Option<&Failure>;
}

impl<Context: 'static, A: Action<Context>> AnyNode<Context> for Node<Context, A> {
    fn perform(&self, context: &Context) {
        let subject = || self.label(context).map_or_else(|| std::any::type_name::<A>().to_owned(), |label| label.name);
        self.result.get_or_init(|| guarded(subject, || deep(|| self.action.perform(context))));
    }

    fn label(&self, context: &Context) -> Option<Label> {
        self.action.label(context)
    }

    fn failure(&self) -> Option<&Failure> {
        self.result.get()?.as_ref().err()
    }
}

/// An action that an engine knows.
#[derive(Clone, Copy)]
pub struct Handle(Task);

pub struct Engine<Context> {
    scheduler: Scheduler,
    nodes: boxcar::Vec<Box<dyn AnyNode<Context>>>,
    /// The nodes, by the hashes of their actions. Threads seldom want the same shard.
    shards: [Shard; 32],
}

#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<(u64, Task)>>);

impl<Context: Sync + 'static> Engine<Context> {
    /// An engine that keeps `jobs` threads busy.
    pub fn new(jobs: usize) -> Self {
        Self { scheduler: Scheduler::new(jobs), nodes: boxcar::Vec::new(), shards: Default::default() }
    }

    /// Calls `root`, which asks for actions, and returns when none is left. Only `root` and actions may ask.
    pub fn run<T: Send>(&self, context: &Context, root: impl FnOnce() -> T + Send) -> io::Result<T> {
        self.scheduler.run(&|task| self.nodes[task].perform(context), root)
    }

    pub fn handle<A: Action<Context>>(&self, action: &A) -> Handle {
        let (hash, mut shard) = self.shard(action);
        let add = || (hash, self.nodes.push(Box::new(Node { action: action.clone(), result: OnceLock::new() })));
        let entry = shard.entry(hash, |&(_, task)| self.is_node_of(action, task), |&(hash, _)| hash);
        Handle(entry.or_insert_with(add).get().1)
    }

    fn shard<A: Action<Context>>(&self, action: &A) -> (u64, MutexGuard<'_, HashTable<(u64, Task)>>) {
        let hash = FxBuildHasher.hash_one((TypeId::of::<A>(), action));
        // A table uses the lowest bits and the highest.
        (hash, locked(&self.shards[(hash >> 32) as usize % self.shards.len()].0))
    }

    fn is_node_of<A: Action<Context>>(&self, action: &A, task: Task) -> bool {
        (&*self.nodes[task] as &dyn Any).downcast_ref().is_some_and(|node: &Node<Context, A>| node.action == *action)
    }

    /// Queues an action that will be needed, best performed after those others.
    pub fn schedule<A: Action<Context>>(&self, action: &A, urgency: Urgency, after: impl IntoIterator<Item = Handle>) {
        let after: Vec<Task> = after.into_iter().map(|handle| handle.0).collect();
        self.scheduler.add(self.handle(action).0, urgency, &after);
    }

    pub fn need<A: Action<Context>>(&self, context: &Context, action: &A) -> Result<&A::Output, Failure> {
        self.output::<A>(context, self.handle(action), Scheduler::need)
    }

    /// Like `need`, but leaves a scheduled action to its turn. Nothing that it is behind may need the caller.
    pub fn wait_for<A: Action<Context>>(&self, context: &Context, action: &A) -> Result<&A::Output, Failure> {
        self.output::<A>(context, self.handle(action), Scheduler::wait_for)
    }

    /// Needs several actions, which other threads may help with. All are performed, even if some fail.
    pub fn need_each<A: Action<Context>>(
        &self,
        context: &Context,
        actions: impl IntoIterator<Item = A>,
        priority: u64,
    ) -> Vec<Result<&A::Output, Failure>> {
        let handles: Vec<_> = actions.into_iter().map(|action| self.handle(&action)).collect();
        self.start_all(context, &handles, priority);
        handles.into_iter().map(|handle| self.output::<A>(context, handle, Scheduler::need)).collect()
    }

    /// Queues actions of any kinds, and performs those that no other thread takes first.
    pub fn start_all(&self, context: &Context, handles: &[Handle], priority: u64) {
        for handle in handles.iter().skip(1) {
            self.scheduler.add(handle.0, Urgency::Priority(priority), &[]);
        }
        for handle in handles {
            self.scheduler.help(handle.0, &|task| self.nodes[task].perform(context));
        }
    }

    /// The output of an action that has succeeded by now.
    pub fn finished<A: Action<Context>>(&self, action: &A) -> Option<&A::Output> {
        let (hash, shard) = self.shard(action);
        let &(_, task) = shard.find(hash, |&(_, task)| self.is_node_of(action, task))?;
        self.node::<A>(Handle(task)).result.get()?.as_ref().ok()
    }

    /// Lets another action have the caller's place while it waits for a lock or a server.
    pub fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.scheduler.without_slot(wait)
    }

    /// How many actions are done, and how many are known so far.
    pub fn progress(&self) -> (usize, usize) {
        self.scheduler.progress()
    }

    /// The errors of each action that has failed.
    pub fn errors(&self) -> impl Iterator<Item = &[Diagnostic]> {
        self.nodes.iter().filter_map(|(_, node)| match node.failure()? {
            Failure::Errors(errors) => Some(&errors[..]),
            Failure::Skipped(_) => None,
        })
    }

    fn node<A: Action<Context>>(&self, Handle(task): Handle) -> &Node<Context, A> {
        (&*self.nodes[task] as &dyn Any).downcast_ref().expect("a handle comes from an action of this type")
    }

    fn output<A: Action<Context>>(
        &self,
        context: &Context,
        handle: Handle,
        finish: fn(&Scheduler, Task, schedule::Perform) -> Result<(), Cycle>,
    ) -> Result<&A::Output, Failure> {
        let result = &self.node::<A>(handle).result;
        if result.get().is_none() {
            finish(&self.scheduler, handle.0, &|task| self.nodes[task].perform(context))
                .map_err(|cycle| self.describe(context, &cycle))?;
        }
        match result.get().expect("the action is done") {
            Ok(output) => Ok(output),
            Err(Failure::Errors(_)) => Err(Failure::REPORTED),
            Err(skipped) => Err(skipped.clone()),
        }
    }

    /// A cycle reads the same whichever thread met it.
    fn describe(&self, context: &Context, Cycle(tasks): &Cycle) -> Diagnostic {
        let mut labels: Vec<Label> = tasks.iter().filter_map(|&task| self.nodes[task].label(context)).collect();
        labels.dedup_by(|one, other| one.name == other.name);
        if labels.len() > 1 && labels.first().map(|it| &it.name) == labels.last().map(|it| &it.name) {
            labels.pop();
        }
        let first = (0..labels.len()).min_by_key(|&index| &labels[index]).unwrap_or_default();
        labels.rotate_left(first);
        let names: Vec<&str> = labels.iter().chain(labels.first()).map(|label| &*label.name).collect();
        let place = labels.iter().map(|label| label.span).find(|span| !span.is_none()).unwrap_or_default();
        Diagnostic::error(place, format!("These form a dependency cycle: {}.", names.join(" -> ")))
            .note("Move what they share into a module, a library or a folder of its own.")
    }
}
