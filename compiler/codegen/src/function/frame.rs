//! Where each variable is at the current point: in a Cranelift value, in a slot of the frame, or both.
//!
//! The collector sees and updates only slots. So a call stores the live roots that have no slot yet and forgets their
//! values, and the next use loads them again. A handler starts from slots alone, for every kind of variable.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, StackSlot, Value};
use pannier_base::Span;
use pannier_middle::ir::{Atom, Naming, Repr, Var};
use pannier_runtime::layout::WORD;
use smallvec::SmallVec;

use super::clif::{CallKind, Clif, Notes, Values, WalkedCall, offset, type_of};
use super::names::Location;
use crate::referent::{Constant, Referent};

/// The registers that a call of C keeps, on the processor that has fewest.
const KEPT_BY_C: usize = 4;

/// A variable's value. An integer is tagged only when a use needs that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Held {
    /// As the variable's representation says.
    Plain(Value),
    /// An integer that fits in 63 bits, without its tag.
    Untagged(Value),
    /// Twice an integer: tagged but for the final 1, which a sum would only take away again.
    Doubled(Value),
    /// Twice an integer, plus 0 or 1: what a shift to the right leaves, as of an array's header.
    Loose(Value),
    /// A boolean, as the result of a comparison.
    Test { value: Value, negated: bool },
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Place {
    held: Option<Held>,
    slot: Option<u32>,
}

/// An unfinished block on its way to a point where paths meet.
pub struct Edge {
    block: Block,
    arguments: Values,
    /// Those of the variables that are live there.
    places: SmallVec<[Place; 6]>,
}

/// The variables that the handler of an enclosing `Try` will find in slots.
struct Protected(SmallVec<[(u32, u32); 6]>);

/// A moment to which the places can be rewound, in order to translate another branch.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Frame<'a> {
    pub clif: Clif<'a>,
    reprs: Vec<Repr>,
    places: Vec<Place>,
    /// Each change of place, with what it replaced.
    trail: Vec<(u32, Place)>,
    protected: Vec<Protected>,
    spill_area: StackSlot,
    slot_count: u32,
    last_untagged: Option<Untagging>,
}

/// Remembered so that the check of an index and the access behind it untag it once.
#[derive(Clone, Copy)]
struct Untagging {
    tagged: Value,
    untagged: Value,
    holds_in: Block,
}

impl<'a> Frame<'a> {
    pub fn new(mut clif: Clif<'a>, variables: usize) -> Self {
        Self {
            spill_area: clif.stack_area(0),
            clif,
            reprs: vec![Repr::Int; variables],
            places: vec![Place::default(); variables],
            trail: Vec::new(),
            protected: Vec::new(),
            slot_count: 0,
            last_untagged: None,
        }
    }

    pub fn finish(mut self) -> (Notes, StackSlot) {
        self.clif.function().sized_stack_slots[self.spill_area].size = self.slot_count * WORD as u32;
        (self.clif.finish(), self.spill_area)
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    pub fn rewind(&mut self, mark: Mark) {
        for (id, place) in self.trail.drain(mark.0..).rev() {
            self.places[id as usize] = place;
        }
    }

    fn place(&self, id: u32) -> Place {
        self.places[id as usize]
    }

    fn set_place(&mut self, id: u32, place: Place) {
        let old = std::mem::replace(&mut self.places[id as usize], place);
        if old != place {
            self.trail.push((id, old));
        }
    }

    fn is_root(&self, id: u32) -> bool {
        self.reprs[id as usize].is_root()
    }

    pub fn define(&mut self, var: Var, held: Held) {
        self.reprs[var.index()] = var.repr;
        self.set_place(var.id, Place { held: Some(held), slot: None });
    }

    pub fn define_all(&mut self, vars: &[Var], values: &[Value]) {
        vars.iter().zip(values).for_each(|(&var, &value)| self.define(var, Held::Plain(value)));
    }

    fn fetch(&mut self, id: u32, place: Place) -> Held {
        place.held.unwrap_or_else(|| {
            let slot = place.slot.expect("a live variable is somewhere");
            let ty = type_of(self.reprs[id as usize]);
            Held::Plain(self.clif.ins().stack_load(I64, ty, self.spill_area, offset(slot as usize)))
        })
    }

    /// An operand in whatever form it has.
    pub fn held(&mut self, atom: Atom) -> Held {
        Held::Plain(match atom {
            Atom::Var(Var { id, .. }) => {
                let place = self.place(id);
                let held = self.fetch(id, place);
                self.set_place(id, Place { held: Some(held), ..place });
                return held;
            }
            Atom::Slot(symbol) => {
                let address = self.clif.address(Referent::Item(symbol));
                self.clif.load(I64, address, 0)
            }
            Atom::Float(bits) => self.clif.ins().f64const(Ieee64::with_bits(bits)),
            _ => self.clif.constant(Constant::of(atom).expect("every other operand is constant")),
        })
    }

    pub fn plain(&mut self, held: Held) -> Value {
        match held {
            Held::Plain(value) => value,
            Held::Doubled(value) => self.clif.add_constant(value, 1),
            Held::Loose(value) => self.clif.ins().bor_imm_u(value, 1),
            _ => {
                let untagged = self.without_tag(held);
                self.tag(untagged)
            }
        }
    }

    fn without_tag(&mut self, held: Held) -> Value {
        match held {
            Held::Plain(value) | Held::Doubled(value) | Held::Loose(value) => {
                let block = self.clif.current_block();
                match self.last_untagged {
                    Some(last) if last.tagged == value && last.holds_in == block => last.untagged,
                    _ => {
                        let untagged = self.clif.ins().sshr_imm_u(value, 1);
                        self.last_untagged = Some(Untagging { tagged: value, untagged, holds_in: block });
                        untagged
                    }
                }
            }
            Held::Untagged(value) => value,
            Held::Test { value, negated } => {
                let bit = self.clif.ins().uextend(I64, value);
                if negated { self.clif.ins().bxor_imm_u(bit, 1) } else { bit }
            }
        }
    }

    /// Goes on in a block to which only `from` leads.
    pub fn continue_in(&mut self, from: Block, block: Block) {
        self.clif.switch_to(block);
        self.last_untagged.iter_mut().filter(|last| last.holds_in == from).for_each(|last| last.holds_in = block);
    }

    pub fn tag(&mut self, untagged: Value) -> Value {
        let doubled = self.clif.ins().iadd(untagged, untagged);
        self.clif.ins().iadd_imm_s(doubled, 1)
    }

    /// An operand as its representation says.
    pub fn value(&mut self, atom: Atom) -> Value {
        let held = self.held(atom);
        self.plain(held)
    }

    pub fn values(&mut self, atoms: &[Atom]) -> Values {
        atoms.iter().map(|&atom| self.value(atom)).collect()
    }

    /// An integer operand without its tag.
    pub fn untagged(&mut self, atom: Atom) -> Value {
        if let Atom::Int(n) = atom {
            return self.clif.word(n);
        }
        let held = self.held(atom);
        self.without_tag(held)
    }

    /// Twice an integer operand.
    pub fn doubled(&mut self, atom: Atom) -> Value {
        match self.held(atom) {
            Held::Plain(value) => self.clif.add_constant(value, -1),
            Held::Doubled(value) => value,
            Held::Loose(value) => self.clif.ins().band_imm_s(value, -2),
            held => {
                let untagged = self.without_tag(held);
                self.clif.ins().iadd(untagged, untagged)
            }
        }
    }

    /// Whether [`Self::doubled`] costs less than [`Self::value`] for this integer.
    pub fn lacks_tag(&self, atom: Atom) -> bool {
        atom.as_var()
            .is_some_and(|var| !matches!(self.place(var.id).held, None | Some(Held::Plain(_) | Held::Loose(_))))
    }

    /// Whether [`Self::untagged`] costs nothing for this integer.
    pub fn is_untagged(&self, atom: Atom) -> bool {
        match atom {
            Atom::Var(var) => matches!(self.place(var.id).held, Some(Held::Untagged(_) | Held::Test { .. })),
            atom => matches!(atom, Atom::Int(_)),
        }
    }

    /// A value that is not 0 exactly if the operand is true, or, if the flag is set, false.
    pub fn test(&mut self, atom: Atom) -> (Value, bool) {
        match self.held(atom) {
            Held::Plain(value) => (self.clif.ins().icmp_imm_s(IntCC::NotEqual, value, 1), false),
            Held::Untagged(value) | Held::Doubled(value) => (value, false),
            held @ Held::Loose(_) => (self.without_tag(held), false),
            Held::Test { value, negated } => (value, negated),
        }
    }

    /// Of the `live` roots, those that are in Cranelift values, and up to `limit` others that are `wanted`.
    pub fn roots_to_hold(&self, live: &[u32], limit: usize, wanted: impl Fn(u32) -> bool) -> SmallVec<[Var; 8]> {
        let roots = || live.iter().copied().filter(|&id| self.is_root(id));
        let held = roots().filter(|&id| self.place(id).held.is_some());
        let others = roots().filter(|&id| self.place(id).held.is_none() && wanted(id)).take(limit);
        held.chain(others).map(|id| Var { id, repr: self.reprs[id as usize] }).collect()
    }

    pub fn variables(&self, ids: &[u32]) -> SmallVec<[Var; 8]> {
        ids.iter().map(|&id| Var { id, repr: self.reprs[id as usize] }).collect()
    }

    /// Gives a variable another Cranelift value with the same contents. It keeps its slot.
    pub fn hold(&mut self, var: Var, value: Value) {
        self.set_place(var.id, Place { held: Some(Held::Plain(value)), ..self.place(var.id) });
    }

    /// Gives a slot to each of the `live` variables that is `wanted`, and forgets its value. Those and the `others` must
    /// be all that is live, since any other slot counts as free.
    pub fn spill(&mut self, live: &[u32], others: &[u32], wanted: impl Fn(Repr) -> bool) {
        let protected = self.protected.iter().flat_map(|protected| &protected.0).map(|&(_, slot)| slot);
        let mut taken: SmallVec<[u32; 12]> =
            live.iter().chain(others).filter_map(|&id| self.place(id).slot).chain(protected).collect();
        taken.extend(self.clif.names().pins().map(|(slot, _)| slot));
        taken.sort_unstable();
        let mut free = (0..).filter(|slot| taken.binary_search(slot).is_err());
        for &id in live {
            if !wanted(self.reprs[id as usize]) {
                continue;
            }
            let mut place = self.place(id);
            if let (Some(held), None) = (place.held, place.slot) {
                let (value, slot) = (self.plain(held), free.next().unwrap_or_default());
                self.clif.ins().stack_store(I64, value, self.spill_area, offset(slot as usize));
                self.slot_count = self.slot_count.max(slot + 1);
                place.slot = Some(slot);
            }
            self.set_place(id, Place { held: None, ..place });
        }
    }

    /// Shows a value to a debugger. A variable is one of the `live`, and keeps the Cranelift value that it has.
    pub fn name(&mut self, naming: Naming, value: Atom, scope: Span, live: &[u32]) {
        let location = match value {
            Atom::Var(Var { id, .. }) if self.clif.names().has_room() => {
                let before = self.place(id);
                if before.slot.is_none() {
                    self.spill(&[id], live, |_| true);
                    self.set_place(id, Place { held: before.held, ..self.place(id) });
                }
                self.place(id).slot.map_or(Location::Nowhere, Location::Frame)
            }
            _ => Location::of_constant(value),
        };
        let moment = self.clif.origin_count();
        self.clif.names().add(naming, scope, (location, value.repr()), moment);
    }

    /// Emits a call that may collect or raise, after which the `live` variables are still needed.
    pub fn safepoint<R>(&mut self, live: &[u32], kind: CallKind, call: impl FnOnce(&mut Clif) -> R) -> R {
        self.spill(live, &[], Repr::is_root);
        let live = live.iter().filter_map(|&id| Some((id, self.place(id).slot?)));
        let protected = self.protected.iter().flat_map(|protected| &protected.0).copied();
        let mut root_slots: SmallVec<_> =
            live.chain(protected).filter(|&(id, _)| self.is_root(id)).map(|(_, slot)| slot).collect();
        root_slots.sort_unstable();
        root_slots.dedup();
        let is_dead =
            |&(slot, repr): &(u32, Repr)| kind != CallKind::Raise && repr.is_root() && !root_slots.contains(&slot);
        let dead_slots = self.clif.names().pins().filter(is_dead).map(|(slot, _)| slot).collect();
        self.clif.walked(WalkedCall { root_slots, dead_slots, kind }, call)
    }

    /// A safepoint that clobbers registers. Even variables that are not roots wait in slots: a callee-saved register
    /// would be saved in the prologue, which the function's base case would pay for too, and the runtime could not move
    /// the frame of a fiber.
    pub fn full_call<R>(&mut self, live: &[u32], kind: CallKind, call: impl FnOnce(&mut Clif) -> R) -> R {
        self.spill(live, &[], |_| true);
        self.safepoint(live, kind, call)
    }

    /// Puts what a handler needs in slots, and keeps it there, visible to the collector, until [`Self::unprotect`].
    pub fn protect(&mut self, live: &[u32], live_in_body: &[u32]) {
        self.spill(live, live_in_body, |_| true);
        self.protected.push(Protected(live.iter().filter_map(|&id| Some((id, self.place(id).slot?))).collect()));
        // Few registers survive the start of the body, and Cranelift would spill on the paths without a handler too.
        let is_crowded = live_in_body.iter().filter(|&&id| self.place(id).held.is_some()).count() > KEPT_BY_C;
        self.spill(live_in_body, &[], |repr| is_crowded || repr == Repr::Float);
    }

    /// Changes what a handler will find for a variable, if one needs it.
    pub fn overwrite(&mut self, shadow: Atom, contents: Atom) {
        let mut protected = self.protected.iter().flat_map(|protected| &protected.0);
        if let Some(&(_, slot)) = protected.find(|&&(id, _)| shadow.as_var().is_some_and(|var| var.id == id)) {
            let value = self.value(contents);
            self.clif.ins().stack_store(I64, value, self.spill_area, offset(slot as usize));
        }
    }

    pub fn unprotect(&mut self) {
        self.protected.pop();
    }

    /// Leaves the current block unfinished, to be joined with others by [`Self::merge`].
    pub fn edge(&self, live: &[u32], arguments: Values) -> Edge {
        Edge { block: self.clif.current_block(), arguments, places: live.iter().map(|&id| self.place(id)).collect() }
    }

    /// Goes on where one or more edges meet, and gives the values of their arguments there.
    ///
    /// A variable keeps the value and the slot on which all edges agree. With neither, it becomes a parameter.
    pub fn merge(&mut self, live: &[u32], edges: &mut [Edge]) -> Values {
        let mut passed: SmallVec<[usize; 8]> = SmallVec::new();
        for (position, &id) in live.iter().enumerate() {
            let agree = |one: Place, other: Place| Place {
                held: one.held.filter(|_| one.held == other.held),
                slot: one.slot.filter(|_| one.slot == other.slot),
            };
            let common = edges.iter().map(|edge| edge.places[position]).reduce(agree).unwrap_or_default();
            if common == Place::default() {
                passed.push(position);
            }
            self.set_place(id, common);
        }
        if let [only] = edges {
            self.clif.switch_to(only.block);
            return std::mem::take(&mut only.arguments);
        }

        let meeting = self.clif.new_block();
        let argument_count = edges[0].arguments.len();
        for edge in &mut *edges {
            self.clif.switch_to(edge.block);
            for &position in &passed {
                let held = self.fetch(live[position], edge.places[position]);
                edge.arguments.push(self.plain(held));
            }
            self.clif.jump(meeting, &edge.arguments);
        }
        self.clif.switch_to(meeting);
        let mut parameters: Values = edges[0]
            .arguments
            .iter()
            .map(|&value| self.clif.add_parameter(meeting, self.clif.value_type(value)))
            .collect();
        for (position, value) in passed.into_iter().zip(parameters.drain(argument_count..)) {
            self.set_place(live[position], Place { held: Some(Held::Plain(value)), slot: None });
        }
        parameters
    }
}
