//! A unit as the passes see it, from lowering until closure conversion.

use std::ops::Range;

use pannier_base::{Name, Span, UnitPath};
use rustc_hash::FxHashMap;

use crate::ir::{Atom, Block, End, Exports, Function, Initialiser, Inlinings, Op, Repr, Statement, Supply, Symbol};
use crate::knowledge::Knowledge;
use crate::passes::Settled;
use crate::{Audience, Options, Summaries};

pub(crate) struct Program<'a> {
    pub options: Options,
    /// The initialiser, with every function nested in it.
    pub body: Block,
    /// After the first simplification, none is a variable.
    pub exports: Exports,
    pub supply: Supply,
    pub symbols: Symbols,
    pub knowledge: Knowledge<'a>,
    pub budget: Budget,
    pub inlinings: Inlinings,
    pub settled: Settled,
}

/// How much more code may be copied in this unit, over all rounds of the simplifier.
pub(crate) struct Budget {
    /// For every copy of a function that is not a functor.
    pub growth: u32,
    pub functors: u32,
    /// For functions that are given functions. Each such copy invites more, so a bound on each caller is not enough.
    pub higher_order: u32,
    /// The numbers that lowering has left for the type variables of copies.
    pub type_variables: Range<u16>,
}

/// Inlining may add this much to any unit, and [`GROWTH_FACTOR`] times its own size.
const GROWTH_BUDGET: u32 = 20_000;
pub(crate) const GROWTH_FACTOR: u32 = 10;
/// Enough for a pack of some hundred members, and about a second of compilation.
const FUNCTOR_BUDGET: u32 = 60_000;
/// Beyond this, the copies of higher-order functions may only double a unit.
const HIGHER_ORDER_BUDGET: u32 = 10_000;

impl<'a> Program<'a> {
    pub fn new(unit: UnitPath, initialiser: Initialiser, options: Options, summaries: &'a dyn Summaries) -> Self {
        let Initialiser { sections, mut exports, mut supply } = initialiser;
        let mut statements = Vec::new();
        for section in sections {
            statements.push(Statement::new(&[], Op::Section(section.name), Span::default()));
            statements.extend(section.statements);
        }
        if let (Exports::Items(items), Audience::Nobody) = (&mut exports, options.audience) {
            items.clear();
        }
        exports.each_mut(|name, value| {
            let defined = supply.var(Repr::Value);
            statements.push(Statement::new(&[defined], Op::Define(name, *value), Span::default()));
            *value = defined.into();
        });
        let growth = GROWTH_BUDGET + supply.bound().saturating_mul(GROWTH_FACTOR);
        let budget = Budget {
            growth,
            functors: FUNCTOR_BUDGET,
            higher_order: HIGHER_ORDER_BUDGET + supply.bound(),
            type_variables: 1 << 15..u16::MAX,
        };
        let (body, knowledge) = (Block { statements, end: End::value(Atom::UNIT) }, Knowledge::new(unit, summaries));
        let (symbols, inlinings, settled) = Default::default();
        Self { options, body, exports, supply, symbols, knowledge, budget, inlinings, settled }
    }
}

impl Exports {
    pub(crate) fn each_mut(&mut self, mut visit: impl FnMut(Name, &mut Atom)) {
        match self {
            Self::Items(items) => items.iter_mut().for_each(|(key, value)| visit(key.name, value)),
            Self::Instance { instantiator, .. } => visit(Name::from("instantiator"), instantiator),
        }
    }
}

impl Block {
    /// Visits the static functions of an initialiser, in order.
    pub(crate) fn each_static(&self, visit: &mut impl FnMut(&Function)) {
        self.each_local_block(&mut |it| {
            it.statements.iter().filter_map(Statement::statics).flatten().for_each(&mut *visit)
        });
    }

    /// Offers each static function to `split`, which may change it and give back a new function to go before it.
    pub(crate) fn split_statics(&mut self, split: &mut impl FnMut(&mut Function) -> Option<Function>) -> bool {
        let mut changed = false;
        self.each_local_block_mut(&mut |block| {
            for mut statement in std::mem::take(&mut block.statements) {
                let span = statement.span;
                for added in statement.statics_mut().into_iter().flatten().filter_map(&mut *split) {
                    block.statements.push(Statement::new(&[], Op::Functions(vec![added]), span));
                    changed = true;
                }
                block.statements.push(statement);
            }
        });
        changed
    }
}

/// Keeps a unit's symbols apart. Each is numbered among those of its own name, so an edit elsewhere leaves it alone.
#[derive(Default)]
pub(crate) struct Symbols {
    taken: FxHashMap<Symbol, u32>,
}

impl Symbols {
    pub fn fresh(&mut self, wanted: Symbol) -> Symbol {
        let count = self.taken.entry(wanted).or_default();
        *count += 1;
        if *count == 1 { wanted } else { wanted.numbered(*count) }
    }
}
