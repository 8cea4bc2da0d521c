//! The simplifier: one walk that copies the program while it tracks what is known of each value.
//!
//! It resolves imports, makes calls direct, folds constants and known blocks, shares repeated reads, turns constants
//! and closed functions into static data, and inlines. It gives every variable a fresh number, so a body is inlined
//! by walking it again in a new [`Frame`]. What becomes unused stays, for `prune` to remove.

mod call;
mod constant;
mod control;
mod facts;
mod function;
mod inline;
mod primitive;
mod settled;
mod types;

use std::sync::Arc;

use pannier_base::{Name, Span, UnitPath};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::closed::Contents;
use crate::ir::{
    Atom, Atoms, Block, End, FunctionKind, Inlinings, Label, Op, Primitive, Repr, Statement, Supply, Symbol, Var,
};
use crate::knowledge::Knowledge;
use crate::program::{Budget, Program, Symbols};
use crate::summary::{Entry, Shape};
use crate::{Profile, SummaryKey};
use control::{Exit, Target};
use facts::{Fact, Facts};
pub(crate) use settled::Settled;
pub(super) use settled::settle;
use types::Types;

pub(super) fn run(program: &mut Program) -> bool {
    (program.settled, program.supply) = Default::default();
    run_where_needed(program)
}

/// Leaves out the functions that are [`Settled`]. They keep their variables, so the numbering goes on.
pub(super) fn run_where_needed(program: &mut Program) -> bool {
    let source = std::mem::take(&mut program.body);
    let before = if program.settled.is_empty() { FxHashMap::default() } else { program.knowledge.own_entries() };
    let section = Name::from("_");
    let mut simplifier = Simplifier {
        profile: program.options.profile,
        place: Place::top(section, Symbol::in_unit(program.knowledge.unit, &section)),
        knowledge: &mut program.knowledge,
        symbols: &mut program.symbols,
        budget: &mut program.budget,
        inlinings: &mut program.inlinings,
        supply: program.supply.clone(),
        facts: Facts::default(),
        out: Vec::new(),
        hoisted: Vec::new(),
        targets: Vec::new(),
        ahead: FxHashSet::default(),
    };
    source.each_static(&mut |function| {
        simplifier.declare(function.code, function);
        simplifier.ahead.insert(function.code);
    });
    let mut frame = Frame::root();
    let stopped = source.statements.into_iter().try_for_each(|statement| {
        let unsettled = simplifier.keep(statement, &mut program.settled, &before);
        unsettled.map_or(Ok(()), |statement| simplifier.statement(&mut frame, &statement))
    });
    let end = stopped.err().unwrap_or_else(|| simplifier.contents(&mut frame, &source.end.into()));
    // An export has no value if the initialiser is certain to raise first.
    program.exports.each_mut(|_, value| *value = simplifier.lookup(&frame, *value).unwrap_or(Atom::UNIT));
    program.body = Block { statements: simplifier.out, end };
    program.supply = simplifier.supply;
    false
}

struct Simplifier<'a, 'k> {
    profile: Profile,
    knowledge: &'a mut Knowledge<'k>,
    symbols: &'a mut Symbols,
    budget: &'a mut Budget,
    inlinings: &'a mut Inlinings,
    supply: Supply,
    facts: Facts,
    /// The statements of every open block, outermost first.
    out: Vec<Statement>,
    /// Static functions that wait until the walk is back in the initialiser.
    hoisted: Vec<Statement>,
    targets: Vec<Target>,
    /// The static functions whose definitions the walk has not reached.
    ahead: FxHashSet<Symbol>,
    place: Place,
}

/// Where in the output the walk is.
struct Place {
    /// The enclosing function or top-level item, under which new symbols are named.
    owner: Symbol,
    section: Name,
    /// Of the enclosing function. `None` in the initialiser.
    kind: Option<FunctionKind>,
    /// Whether this code runs at most once.
    once: bool,
    /// Whether a handler or the initialiser forbids a tail call.
    guarded: bool,
    /// What the function's returns have in common so far.
    result: Option<Shape>,
    /// How much more may be inlined here.
    fuel: u32,
    /// How much there was at the start of the function.
    allotted: u32,
}

impl Place {
    fn top(section: Name, owner: Symbol) -> Self {
        Self {
            owner,
            section,
            kind: None,
            once: true,
            guarded: true,
            result: None,
            fuel: inline::FUEL,
            allotted: inline::FUEL,
        }
    }
}

/// One copy of a piece of source: the whole unit, or a body that is being inlined.
struct Frame {
    values: FxHashMap<u32, Atom>,
    labels: FxHashMap<Label, Exit>,
    /// Where the enclosing function of the source returns to, and what it returns.
    exit: Exit,
    results: SmallVec<[Repr; 2]>,
    /// The source's variables below this number are already variables of the output.
    outer: u32,
    replaced: Option<Replaced>,
    /// How many inlined calls enclose this copy.
    depth: u32,
    /// Whether the source comes from another unit.
    foreign: bool,
    types: Types,
}

/// A call that is being inlined.
#[derive(Clone, Copy)]
struct Replaced {
    call: Span,
    function: Symbol,
    definition: Span,
    /// Whether the walk is in a function that the body defines.
    in_closure: bool,
}

impl Frame {
    fn root() -> Self {
        Self {
            values: FxHashMap::default(),
            labels: FxHashMap::default(),
            exit: Exit::Return,
            results: SmallVec::new(),
            outer: 0,
            replaced: None,
            depth: 0,
            foreign: false,
            types: Types::default(),
        }
    }

    fn bind(&mut self, vars: &[Var], values: &[Atom]) {
        self.values.extend(vars.iter().zip(values).map(|(var, &value)| (var.id, value)));
    }
}

impl Simplifier<'_, '_> {
    /// What a span of the source becomes.
    fn span(&mut self, frame: &Frame, span: Span) -> Span {
        match frame.replaced {
            None => span,
            Some(Replaced { call, function, in_closure: true, .. }) => self.inlinings.in_closure(span, function, call),
            Some(Replaced { call, function, .. }) => self.inlinings.in_body(span, function, call),
        }
    }

    /// What a source operand stands for, unless it is a variable that the walk has not reached.
    fn lookup(&mut self, frame: &Frame, operand: Atom) -> Option<Atom> {
        match operand {
            Atom::Var(var) if var.id >= frame.outer => Some(self.facts.refine(*frame.values.get(&var.id)?)),
            Atom::Slot(slot) if self.knowledge.owns(slot) => match self.knowledge.slot(slot) {
                Shape::Global(value) => Some(value),
                _ => Some(operand),
            },
            _ => Some(self.facts.refine(operand)),
        }
    }

    fn atom(&mut self, frame: &Frame, operand: Atom) -> Atom {
        self.lookup(frame, operand).expect("a variable is bound before its uses")
    }

    fn atoms(&mut self, frame: &Frame, operands: &[Atom]) -> Atoms {
        operands.iter().map(|&operand| self.atom(frame, operand)).collect()
    }

    /// Fresh variables for those of the source.
    fn rebind<V: FromIterator<Var>>(&mut self, frame: &mut Frame, vars: &[Var]) -> V {
        let rename = |var: &Var| {
            let fresh = self.supply.var(frame.repr(var.repr));
            frame.values.insert(var.id, fresh.into());
            fresh
        };
        vars.iter().map(rename).collect()
    }

    fn emit(&mut self, results: &[Var], op: Op, span: Span) {
        self.out.push(Statement::new(results, op, span));
    }

    /// Copies one statement. Gives the block's end if control cannot reach the next one.
    fn statement(&mut self, frame: &mut Frame, statement: &Statement) -> Result<(), End> {
        let Statement { results, op, span } = statement;
        let span = self.span(frame, *span);
        let value = match op {
            Op::Primitive(primitive, operands) => {
                let operands = self.atoms(frame, operands);
                let promised = results.first().map(|result| frame.repr(result.repr));
                match frame.array_access(*primitive) {
                    Some(access) => self.array_access(access, &operands, promised, span),
                    None => self.primitive(*primitive, &operands, promised, span),
                }
            }
            Op::Foreign(function, operands) => {
                let (function, operands) = (frame.on_text(*function, operands), self.atoms(frame, operands));
                self.foreign(function, operands, results.first().map(|result| frame.repr(result.repr)), span)
            }
            Op::Call(_) | Op::Join(..) => {
                let reprs: SmallVec<[Repr; 2]> = results.iter().map(|result| frame.repr(result.repr)).collect();
                let values = self.joined(&reprs, span, |this, exit| this.leading_to(frame, statement, exit))?;
                frame.bind(results, &values);
                return Ok(());
            }
            Op::Try(body) => return self.guarded(frame, body, results, span),
            Op::Functions(functions) => {
                let closures = self.functions(frame, functions, results, span);
                frame.bind(results, &closures);
                return Ok(());
            }
            Op::String(bytes) => self.data(Contents::String(bytes.clone())),
            Op::Item(unit, key) => self.import(*unit, SummaryKey::Item(*key)),
            Op::Instantiator(unit) => self.import(*unit, SummaryKey::Instantiator),
            Op::Instance(unit, value) => {
                let value = self.atom(frame, *value);
                // A copy of another unit's code is given copies of the instances too, with closures of their own.
                if let (Atom::Var(var), false) = (value, frame.foreign) {
                    self.facts.assume(var, Fact::Shape(Shape::Instance(*unit)));
                    self.emit(&[], Op::Instance(*unit, value), span);
                }
                value
            }
            Op::Define(name, value) => {
                let value = self.atom(frame, *value);
                self.define(*name, value, span)
            }
            Op::Store(slot, value) => {
                let value = self.atom(frame, *value);
                self.store(*slot, value, span)
            }
            Op::Type(note) => {
                self.type_note(frame, *note, span);
                return Ok(());
            }
            Op::Section(name) => {
                self.place = Place::top(*name, Symbol::in_unit(self.knowledge.unit, name));
                self.emit(&[], op.clone(), span);
                Atom::UNIT
            }
            Op::Name(naming, value) => {
                let value = self.atom(frame, *value);
                self.emit(&[], Op::Name(*naming, self.without_box(value)), span);
                return Ok(());
            }
            Op::Closures(_) => unreachable!("closures are converted after the last simplification"),
        };
        frame.bind(results, &[value]);
        Ok(())
    }

    /// The number in a box that this function has just made, so that naming a value never costs its box.
    fn without_box(&self, value: Atom) -> Atom {
        match (value, self.facts.of(value)) {
            (Atom::Var(var), Fact::Computed(Primitive::Box(_), number)) if var.id >= self.facts.first_local => {
                number[0]
            }
            _ => value,
        }
    }

    /// Typing has found the item, so a unit whose summary lacks it has no implementation, and will fail to link.
    fn import(&mut self, unit: UnitPath, key: SummaryKey) -> Atom {
        match (self.knowledge.imported(unit, key), key) {
            (Shape::Global(value), _) => value,
            (_, SummaryKey::Item(item)) => Atom::Slot(Symbol::item_slot(unit, item)),
            _ => Atom::Closure(Symbol::in_unit(unit, "instantiator")),
        }
    }

    fn data(&mut self, contents: Contents) -> Atom {
        let symbol = self.symbols.fresh(self.place.owner.child("data"));
        self.knowledge.learn(symbol, Entry::Data(Arc::new(contents)));
        Atom::Data(symbol)
    }

    /// Gives a binding of a structure a slot if it runs once, and otherwise keeps the mark for a later copy.
    fn define(&mut self, name: Name, value: Atom, span: Span) -> Atom {
        if value.as_var().is_none() {
            return value;
        }
        if !self.place.once {
            self.emit(&[], Op::Define(name, value), span);
            return value;
        }
        let item = if name == self.place.section { self.place.owner } else { self.place.owner.child(&name) };
        let slot = self.symbols.fresh(item.child("slot"));
        self.store(slot, value, span)
    }

    fn store(&mut self, slot: Symbol, value: Atom, span: Span) -> Atom {
        let shape = self.facts.shape(value);
        self.knowledge.learn(slot, Entry::Value(shape));
        let Atom::Var(var) = value else { return value };
        self.emit(&[], Op::Store(slot, value), span);
        self.facts.assume(var, Fact::Equal(Atom::Slot(slot)));
        Atom::Slot(slot)
    }
}
