//! What the simplifier knows of the variables that it has made, and which computations it may reuse.

use rustc_hash::FxHashMap;

use crate::ir::{ArrayKind, Atom, Atoms, BlockKind, Effect, Mutability, Primitive, Symbol, Var};
use crate::summary::Shape;

#[derive(Clone, Debug, Default)]
pub(super) enum Fact {
    #[default]
    Unknown,
    /// It has the value of this atom, which is not a variable.
    Equal(Atom),
    /// It is the result of this primitive.
    Computed(Primitive, Atoms),
    Shape(Shape),
    /// It is a local function, whose free variables are numbered below `outer` and are in scope wherever it is.
    Function {
        code: Symbol,
        outer: u32,
    },
}

type Computation = (Primitive, [Atom; 2]);

/// A stretch of code with no call or write in it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Epoch(u32);

enum Undo {
    Fact(Var, Fact),
    Computation(Computation, Option<(Atom, Epoch)>),
    Array(Atom),
}

/// A point to come back to when a branch ends.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    log: usize,
    epoch: Epoch,
    latest: Epoch,
}

#[derive(Default)]
pub(super) struct Facts {
    facts: Vec<Fact>,
    available: FxHashMap<Computation, (Atom, Epoch)>,
    /// The arrays that have been accessed on the way here by code that knew their kind.
    arrays: FxHashMap<Atom, ArrayKind>,
    log: Vec<Undo>,
    epoch: Epoch,
    latest: Epoch,
    /// Variables below this belong to an enclosing function, and reusing one would capture it.
    pub first_local: u32,
}

/// Modules nested deeper are not described, since sharing could make the description exponential.
const SHAPE_DEPTH: u32 = 6;

fn computation(primitive: Primitive, operands: &[Atom]) -> Option<Computation> {
    let shareable = match primitive {
        Primitive::Tag(Mutability::Mutable) | Primitive::Alloc(..) | Primitive::AllocFloats(_) => false,
        Primitive::Box(_) | Primitive::Shadow(..) | Primitive::Select => false,
        Primitive::CheckBound | Primitive::Int(_) | Primitive::Word(..) => true,
        _ => primitive.effect() != Effect::Acts,
    };
    // An address decides its bigarray.
    let operands = if let Primitive::BigarrayGet(..) = primitive { &operands[1..] } else { operands };
    shareable.then(|| (primitive, [operands[0], operands.get(1).copied().unwrap_or(Atom::UNIT)]))
}

impl Facts {
    pub fn of(&self, atom: Atom) -> &Fact {
        atom.as_var().and_then(|var| self.facts.get(var.index())).unwrap_or(&Fact::Unknown)
    }

    pub fn refine(&self, atom: Atom) -> Atom {
        if let Fact::Equal(value) = self.of(atom) { *value } else { atom }
    }

    /// States what holds wherever the variable is in scope. Gives the fact that it replaces.
    pub fn state(&mut self, var: Var, fact: Fact) -> Fact {
        if self.facts.len() <= var.index() {
            self.facts.resize(var.index() + 1, Fact::Unknown);
        }
        std::mem::replace(&mut self.facts[var.index()], fact)
    }

    /// States what holds until the current branch ends.
    pub fn assume(&mut self, var: Var, fact: Fact) {
        let before = self.state(var, fact);
        self.log.push(Undo::Fact(var, before));
    }

    /// The result of the same computation on the way here. One from before a call is not reused, because keeping it
    /// costs more than repeating it, unless it is a length or is known to be a constant.
    pub fn earlier(&self, primitive: Primitive, operands: &[Atom]) -> Option<Atom> {
        let &(result, epoch) = self.available.get(&computation(primitive, operands)?)?;
        let result = self.refine(result);
        let lasting = match primitive {
            Primitive::ArrayLength | Primitive::BytesLength => true,
            Primitive::Field(..) | Primitive::FloatField(..) => false,
            _ => result.is_constant() && primitive.effect() != Effect::Reads,
        };
        let local = result.as_var().is_none_or(|var| var.id >= self.first_local);
        (local && (lasting || epoch == self.epoch)).then_some(result)
    }

    pub fn remember(&mut self, primitive: Primitive, operands: &[Atom], result: Atom) {
        if let Some(computation) = computation(primitive, operands) {
            let before = self.available.insert(computation, (result, self.epoch));
            self.log.push(Undo::Computation(computation, before));
        }
    }

    pub fn array_kind(&self, array: Atom) -> Option<ArrayKind> {
        self.arrays.get(&array).copied()
    }

    /// Code that casts may read an array of any values as one of integers, so that only shows that it is not flat.
    pub fn accessed_as(&mut self, array: Atom, kind: ArrayKind) {
        self.arrays.insert(array, if kind == ArrayKind::Int { ArrayKind::Value } else { kind });
        self.log.push(Undo::Array(array));
    }

    /// Notes that memory may have changed.
    pub fn clobber(&mut self) {
        self.latest.0 += 1;
        self.epoch = self.latest;
    }

    pub fn mark(&self) -> Mark {
        Mark { log: self.log.len(), epoch: self.epoch, latest: self.latest }
    }

    /// Goes back to `mark`, to start another branch from there.
    pub fn restore(&mut self, mark: Mark) {
        for undo in self.log.drain(mark.log..).rev() {
            match undo {
                Undo::Fact(var, fact) => self.facts[var.index()] = fact,
                Undo::Computation(computation, Some(before)) => _ = self.available.insert(computation, before),
                Undo::Array(array) => _ = self.arrays.remove(&array),
                Undo::Computation(computation, None) => _ = self.available.remove(&computation),
            }
        }
        self.epoch = mark.epoch;
    }

    /// Goes to where the branches that began at `mark` meet.
    pub fn merge(&mut self, mark: Mark) {
        self.restore(mark);
        if self.latest != mark.latest {
            self.clobber();
        }
    }

    /// What is known of a value, in terms that hold outside the scope of any variable.
    pub fn shape(&self, atom: Atom) -> Shape {
        self.shape_within(atom, SHAPE_DEPTH)
    }

    fn shape_within(&self, atom: Atom, depth: u32) -> Shape {
        let atom = self.refine(atom);
        match self.of(atom) {
            _ if atom.as_var().is_none() => Shape::Global(atom),
            Fact::Computed(Primitive::Alloc(0, BlockKind::Module), fields) if depth > 0 => {
                Shape::Block(fields.iter().map(|&field| self.shape_within(field, depth - 1)).collect())
            }
            Fact::Shape(shape) => shape.clone(),
            Fact::Function { code, .. } => Shape::Closure(*code),
            _ => Shape::Unknown,
        }
    }
}
