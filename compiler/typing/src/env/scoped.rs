//! Running a part of the check under other settings or names, and going on after it fails.

use pannier_base::{Severity, Span};
use pannier_syntax::Warnings;
use pannier_syntax::ast::Attribute;

use super::Env;
use crate::Result;

/// An [`Env`], or a larger state that holds one.
pub trait Scoped<'a>: Sized {
    fn env(&mut self) -> &mut Env<'a>;

    /// Runs `work` under the warning settings that the attributes ask for, and then restores the present ones.
    fn with_attributes<R>(&mut self, attributes: &[Attribute], work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.env().warnings;
        self.env().apply_attributes(attributes);
        let result = work(self);
        self.env().warnings = outer;
        result
    }

    /// Runs `work` and drops the warnings that it gives, for source that is checked twice.
    fn quietly<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let env = self.env();
        let (outer, count) = (std::mem::replace(&mut env.warnings, Warnings::silent()), env.diagnostics.len());
        let result = work(self);
        let env = self.env();
        env.warnings = outer;
        env.diagnostics.extract_if(count.., |it| it.severity != Severity::Error).for_each(drop);
        result
    }

    /// Runs `work` and then forgets the names that it has bound.
    fn scoped<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let mark = self.env().scope.mark();
        let result = work(self);
        self.env().scope.restore(mark);
        result
    }

    /// Checks the source at `span`. If that fails, it takes back the names and equations that `work` added, and reports
    /// the error unless `work` met something that an earlier error left unknown.
    fn recover<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let types = self.env().types;
        let (mark, equations, doubts) = (self.env().scope.mark(), types.equation_count(), types.doubts());
        let error = match types.within_limits(work(self), span) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        self.env().scope.restore(mark);
        types.take_equations(equations);
        if types.doubts() == doubts {
            self.env().report(error);
        }
        types.doubt();
        None
    }
}

impl<'a> Scoped<'a> for Env<'a> {
    fn env(&mut self) -> &mut Env<'a> {
        self
    }
}
