//! When a call is replaced by a copy of its function: inlining, and the specialisation of functors and of
//! higher-order functions.

use pannier_base::Name;

use super::call::{Known, Site};
use super::facts::Fact;
use super::{Frame, Replaced, Simplifier};
use crate::Profile;
use crate::ir::{
    Atom, Block, Call, Callee, End, Function, FunctionKind, Inline, Op, Primitive, Repr, Statement, Var, atoms,
};
use crate::program::GROWTH_FACTOR;
use crate::summary::{Shape, Template};
use crate::template::{CALL, LARGE, MEDIUM, SMALL, TINY, bit};

/// How much may be inlined into one function in one walk. A function that inlining brings into another gets half as
/// much as that one.
pub(super) const FUEL: u32 = 1_500;
/// How deep inlined calls may nest. It ends the unrolling of recursion that no template shows.
const DEPTH: u32 = 12;

/// A tiny function costs its caller no fuel up to this depth.
const FREE_DEPTH: u32 = 3;

impl Simplifier<'_, '_> {
    /// Takes `size` from the unit's budget and `fuel` from the function's, if both have enough.
    fn spend(&mut self, size: u32, fuel: u32) -> Option<()> {
        (self.budget.growth, self.place.fuel) =
            (self.budget.growth.checked_sub(size)?, self.place.fuel.checked_sub(fuel)?);
        Some(())
    }
    /// Emits a copy of the function in place of a call, if that is worth it.
    pub(super) fn inline(&mut self, known: &Known, arguments: &[Atom], site: Site) -> Option<End> {
        let template = known.code.template.as_deref().filter(|_| known.outer.is_some())?;
        let function = &template.function;
        // A pack is copied with all its members or not at all: a member's own code expects the closures that its
        // siblings' own code makes.
        if function.kind == FunctionKind::Instantiator {
            if site.inline == Inline::Always {
                self.budget.higher_order += template.size;
                self.budget.growth = self.budget.growth.saturating_add(template.size.saturating_mul(GROWTH_FACTOR));
            }
            let is_copied = site.frame.foreign || site.inline == Inline::Always;
            return is_copied.then(|| self.instantiate(known, function, arguments, site));
        }
        let fits = function.results.len() == site.results.len();
        if site.inline == Inline::Never || site.frame.depth >= DEPTH || !fits {
            return None;
        }
        if function.kind == FunctionKind::Functor && self.specialises(template, arguments) {
            self.budget.functors -= template.size;
            self.budget.higher_order += template.size;
            self.budget.growth += template.size * GROWTH_FACTOR;
            return Some(self.instantiate(known, function, arguments, site));
        }
        let is_affordable = template.size <= self.budget.higher_order;
        let given_functions = if is_affordable { self.given_functions(template, arguments) } else { 0 };
        if template.recursive || function.inline == Inline::Never {
            let fixed = given_functions & template.invariant;
            let allowed = self.profile == Profile::Release
                && fixed != 0
                && known.closure.is_none()
                && fixed.count_ones() < arguments.len() as u32;
            allowed.then(|| self.spend(template.size, template.size))??;
            self.budget.higher_order -= template.size;
            return Some(self.copy(known, &with_fixed_parameters(function, fixed), arguments, site));
        }
        if template.size > TINY {
            let worth = template.size <= self.allowance(function, arguments, given_functions != 0, site);
            worth.then(|| self.spend(template.size, template.size))??;
            self.budget.higher_order -= if given_functions == 0 { 0 } else { template.size };
        } else {
            let growth = template.size.saturating_sub(CALL);
            self.spend(growth, if site.frame.depth < FREE_DEPTH { 0 } else { growth })?;
        }
        Some(self.copy(known, function, arguments, site))
    }

    /// The largest body that is worth inlining at this call.
    fn allowance(&self, function: &Function, arguments: &[Atom], given_functions: bool, site: Site) -> u32 {
        let is_known = |&argument: &Atom| {
            argument.is_constant()
                || matches!(self.facts.of(argument), Fact::Computed(Primitive::Alloc(..) | Primitive::Box(_), _))
        };
        match () {
            () if self.profile == Profile::Dev => TINY,
            () if function.inline == Inline::Always || site.inline == Inline::Always => u32::MAX,
            () if given_functions => LARGE,
            () if self.place.once => TINY,
            // It was written for the one call that has just been found.
            () if function.name == Function::ANONYMOUS => 2 * MEDIUM,
            () if arguments.iter().any(is_known) && !has_loop(&function.body) => MEDIUM,
            () => SMALL,
        }
    }

    /// The positions at which the function is given a known function that it calls.
    fn given_functions(&mut self, template: &Template, arguments: &[Atom]) -> u64 {
        let called = arguments.iter().enumerate().filter(|&(position, _)| template.called & bit(position) != 0);
        called.filter(|&(_, &argument)| self.known(argument).is_some()).map(|(position, _)| bit(position)).sum()
    }

    /// A functor is specialised where it is applied once, to something known, while the budget lasts.
    fn specialises(&mut self, template: &Template, arguments: &[Atom]) -> bool {
        let mut is_known = |argument| match self.facts.shape(argument) {
            Shape::Global(Atom::Slot(slot)) => self.knowledge.slot(slot) != Shape::Unknown,
            shape => shape != Shape::Unknown,
        };
        self.place.once
            && !template.recursive
            && template.size <= self.budget.functors
            && arguments.iter().any(|&argument| is_known(argument))
    }

    /// Copies a functor. Its arguments get slots, so that its functions can be static.
    fn instantiate(&mut self, known: &Known, function: &Function, arguments: &[Atom], site: Site) -> End {
        let name = Name::from("argument");
        let arguments: Vec<_> =
            arguments.iter().map(|&argument| self.define(name, self.facts.refine(argument), site.span)).collect();
        let owner = self.place.owner;
        if let (FunctionKind::Instantiator, Some(member)) = (function.kind, known.symbol.unit())
            && member.parent().is_some()
        {
            self.place.owner = owner.child(&member.name());
        }
        let end = self.copy(known, function, &arguments, site);
        self.place.owner = owner;
        end
    }

    fn copy(&mut self, known: &Known, function: &Function, arguments: &[Atom], site: Site) -> End {
        let replaced =
            Replaced { call: site.span, function: known.symbol, definition: function.span, in_closure: false };
        let mut frame = Frame {
            exit: site.exit,
            results: site.results.into(),
            outer: known.outer.unwrap_or(0),
            replaced: Some(replaced),
            depth: site.frame.depth + 1,
            foreign: !self.knowledge.owns(known.symbol),
            types: match function.kind {
                FunctionKind::Functor | FunctionKind::Instantiator => site.frame.types.passed(site.sources, function),
                FunctionKind::Plain | FunctionKind::Worker => Default::default(),
            },
            ..Frame::root()
        };
        frame.bind(&function.parameters, arguments);
        self.contents(&mut frame, &function.body)
    }
}

fn has_loop(body: &Block) -> bool {
    let mut found = false;
    body.each_block(&mut |block| found |= matches!(block.end, End::Loop(_)));
    found
}

/// Rewrites the static `f x y` as `let rec f' y = ... in f' y`, where `x` is at one of the `fixed`
/// positions. Inlining that gives a local copy of `f` which knows `x`, and stays out of line if `f` must.
fn with_fixed_parameters(function: &Function, fixed: u64) -> Function {
    fn varying<T: Copy>(all: &[T], fixed: u64) -> Vec<T> {
        all.iter().enumerate().filter(|&(position, _)| fixed & bit(position) == 0).map(|(_, &each)| each).collect()
    }
    // A template's variables are numbered from the bottom, so those at the top are free.
    let spare = |index: usize, repr| Var { id: u32::MAX - index as u32, repr };
    let name = spare(0, Repr::Value);
    let mut inner = Function { parameters: varying(&function.parameters, fixed), tupled: false, ..function.clone() };
    inner.body.each_block_mut(&mut |block| {
        block.calls_mut(&mut |call| {
            if matches!(call.callee, Callee::Direct { code, closure: None, .. } if code == function.code) {
                *call = Call::new(name.into(), &varying(&call.arguments, fixed));
            }
        });
    });
    let rename = |(position, &parameter): (usize, &Var)| {
        if fixed & bit(position) == 0 { spare(position + 1, parameter.repr) } else { parameter }
    };
    let parameters: Vec<_> = function.parameters.iter().enumerate().map(rename).collect();
    let body = Block {
        statements: vec![Statement::new(&[name], Op::Functions(vec![inner]), function.span)],
        end: End::TailCall(Call::new(name.into(), &atoms(&varying(&parameters, fixed))), function.span),
    };
    Function::new(function.name, parameters, body, function.span)
}
