//! Where inlined code came from, so that a backtrace can show the calls that are no longer made.
//!
//! A span's `copy` numbers an [`Inlined`] of its unit. Code from this unit keeps its own place. Code from another has
//! none, since an edit of a comment there must not change this unit: it takes the place of the call, and names a *site*
//! in a table that the other unit's object holds.

use pannier_base::Span;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inlined {
    /// The call that was replaced, which may be in inlined code too. No place if the code is in a function that was
    /// copied whole, and has a frame of its own.
    pub call: Span,
    /// The function that it called, if that had a symbol yet.
    pub function: Symbol,
    /// For code from another unit, a table of [`Sites`] and an index in it.
    pub site: Option<(Symbol, u32)>,
}

/// The calls and raises in a function that other units may copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sites {
    pub function: Symbol,
    pub spans: Vec<Span>,
}

impl Sites {
    pub fn symbol(function: Symbol) -> Symbol {
        function.child("(sites)")
    }

    /// Adds a site, and gives what stands for its span in the body that others copy. That is still no place.
    pub(crate) fn add(&mut self, span: Span) -> Span {
        self.spans.push(span);
        Span { start: self.spans.len() as u32, ..Span::default() }
    }

    fn index_of(span: Span) -> Option<u32> {
        span.start.checked_sub(1).filter(|_| span.is_none())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inlinings {
    all: Vec<Inlined>,
    #[serde(skip)]
    numbers: FxHashMap<Inlined, u16>,
}

impl Inlinings {
    pub fn of(&self, span: Span) -> Option<Inlined> {
        Some(self.all[usize::from(span.copy.checked_sub(1)?)])
    }

    /// A unit that runs out of numbers loses frames, and nothing else.
    fn mark(&mut self, span: Span, inlined: Inlined) -> Span {
        let copy = *self.numbers.entry(inlined).or_insert_with(|| {
            u16::try_from(self.all.len() + 1).inspect(|_| self.all.push(inlined)).unwrap_or_default()
        });
        Span { copy, ..span }
    }

    /// What a span of `function` becomes when its body replaces `call`.
    pub(crate) fn in_body(&mut self, span: Span, function: Symbol, call: Span) -> Span {
        if let Some(index) = Sites::index_of(span).filter(|_| !call.is_none()) {
            return self.mark(call, Inlined { call, function, site: Some((Sites::symbol(function), index)) });
        }
        let inlined = match self.of(span) {
            _ if span.is_none() => return call,
            _ if call.is_none() => return span,
            None => Inlined { call, function, site: None },
            Some(inner) if inner.call.is_none() => Inlined { call, function, ..inner },
            Some(inner) => Inlined { call: self.in_body(inner.call, function, call), ..inner },
        };
        self.mark(span, inlined)
    }

    /// The same for a span in a function that is defined inside that body.
    pub(crate) fn in_closure(&mut self, span: Span, function: Symbol, call: Span) -> Span {
        let place = call.uncopied();
        match Sites::index_of(span).filter(|_| !call.is_none()) {
            Some(index) => {
                let site = Some((Sites::symbol(function), index));
                self.mark(place, Inlined { call: Span::default(), function, site })
            }
            None if span.is_none() => place,
            None => span,
        }
    }
}
