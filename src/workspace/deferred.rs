//! Parts of a description that are worked out only when they are needed, since some depend on what a rule makes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::{Declared, File, Package};
use crate::engine::{Failure, Label};
use crate::files::Bytes;

/// What a description may ask of the build that it is part of.
pub trait Outputs: Sync {
    /// Has a deferred value worked out, as an action.
    fn evaluate(&self, thunk: &Thunk) -> Result<(), Failure>;
    fn read(&self, file: &Arc<File>) -> Result<Bytes, Failure>;
    /// Every file under a folder that a rule makes.
    fn list(&self, folder: &Arc<File>) -> Result<Vec<SourcePath>, Failure>;
    /// Those of a workspace's packages that have sources, or nothing if this build does without its packages.
    fn packages(&self, declared: Declared) -> Result<Option<Vec<Package>>, Failure>;
    /// Hears of an error about a library, a program or a package that is not there, and adds what would bring it.
    fn lacks(&self, name: Name, error: Diagnostic) -> Diagnostic;
}

type Work<T> = dyn Fn(&dyn Outputs) -> Result<T, Failure> + Send + Sync;

/// Its copies are equal to one another and to nothing else. Once known, its value outlasts the build.
pub struct Deferred<T>(Arc<Cell<T>>);

struct Cell<T> {
    label: Label,
    value: OnceLock<Arc<T>>,
    work: Box<Work<T>>,
}

impl<T: Send + Sync + 'static> Deferred<T> {
    pub fn new(
        name: impl ToString,
        span: Span,
        work: impl Fn(&dyn Outputs) -> Result<T, Failure> + Send + Sync + 'static,
    ) -> Self {
        let label = Label { name: name.to_string(), span };
        Self(Arc::new(Cell { label, value: OnceLock::new(), work: Box::new(work) }))
    }

    pub fn ready(name: impl ToString, span: Span, value: T) -> Self {
        let deferred = Self::new(name, span, |_| unreachable!("the value is known"));
        deferred.0.value.get_or_init(|| Arc::new(value));
        deferred
    }

    pub fn label(&self) -> &Label {
        &self.0.label
    }

    pub fn known(&self) -> Option<&Arc<T>> {
        self.0.value.get()
    }

    pub fn get(&self, outputs: &dyn Outputs) -> Result<Arc<T>, Failure> {
        if self.known().is_none() {
            outputs.evaluate(&Thunk(self.0.clone()))?;
        }
        self.known().cloned().ok_or(Failure::REPORTED)
    }
}

impl<T> Clone for Deferred<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Deferred<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Deferred<T> {}

impl<T> Hash for Deferred<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl<T> fmt::Debug for Deferred<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.label.name)
    }
}

/// A deferred value of any type.
#[derive(Clone)]
pub struct Thunk(Arc<dyn AnyCell>);

trait AnyCell: Send + Sync {
    fn force(&self, outputs: &dyn Outputs) -> Result<(), Failure>;
    fn label(&self) -> &Label;
}

impl<T: Send + Sync> AnyCell for Cell<T> {
    fn force(&self, outputs: &dyn Outputs) -> Result<(), Failure> {
        (self.work)(outputs).map(|value| drop(self.value.set(Arc::new(value))))
    }

    fn label(&self) -> &Label {
        &self.label
    }
}

impl Thunk {
    pub fn force(&self, outputs: &dyn Outputs) -> Result<(), Failure> {
        self.0.force(outputs)
    }

    pub fn label(&self) -> &Label {
        self.0.label()
    }
}

impl PartialEq for Thunk {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Thunk {}

impl Hash for Thunk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).addr().hash(state);
    }
}
