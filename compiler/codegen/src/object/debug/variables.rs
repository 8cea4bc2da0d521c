//! The entries for variables and their types.
//!
//! To DWARF a variable is a word or a number. Its type is a `typedef` whose name is the outline of the OCaml type, which
//! `printer.py` reads. The definition of `M.t` is the name of the type behind the `typedef` called `M.t/definition`.

use std::ops::Range;

use gimli::DwAte;
use gimli::write::{AttributeValue, Expression, Location as Listed, LocationList, UnitEntryId};
use pannier_base::Name;
use pannier_middle::ir::{Link, Repr, Role};
use pannier_runtime::layout::WORD;
use rustc_hash::FxHashMap;

use super::Entries;
use crate::function::{Location, MachineCode, NameId, Named};
use crate::machine::FRAME_RECORD_BYTES;
use crate::referent::{self, Constant, Referent};

/// What the debugger reads from a variable. Integers and floats are plain, so that its conditions can use them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Value,
    Integer,
    Float,
}

impl Form {
    fn base_type(self) -> (&'static str, DwAte) {
        match self {
            Self::Value => ("OCaml value", gimli::DW_ATE_unsigned),
            Self::Integer => ("OCaml integer", gimli::DW_ATE_signed),
            Self::Float => ("OCaml float", gimli::DW_ATE_float),
        }
    }
}

#[derive(Default)]
pub struct Types {
    bases: FxHashMap<Form, UnitEntryId>,
    /// By outline, and whether the variable stands for the content of a reference.
    outlines: FxHashMap<(Name, bool, Form), UnitEntryId>,
}

/// How the variable's value is held, rather than the closure that leads to it.
fn repr(named: &Named) -> Repr {
    if let Link::Capture(.., repr) = named.naming.link { repr } else { named.repr }
}

/// The values that a variable takes, the first of which is `first`.
fn values(names: &[Named], first: NameId) -> impl Iterator<Item = &Named> + Clone {
    let count = if names[first as usize].naming.link == Link::Content { usize::MAX } else { 1 };
    names[first as usize..].iter().take(count).filter(move |named| named.first == first)
}

fn form(names: &[Named], first: NameId) -> Form {
    let unboxed = values(names, first).map(repr).find(|repr| !repr.is_value());
    match (unboxed, names[first as usize].naming.outline.as_str()) {
        (Some(Repr::Float), _) | (_, "float") => Form::Float,
        (Some(_), _) | (_, "int") => Form::Integer,
        (None, _) => Form::Value,
    }
}

/// The stretches of a function in which each value of a variable holds.
fn stretches(function: &MachineCode, first: NameId) -> Vec<(Range<u32>, NameId)> {
    let (names, changes) = (&function.variables.names, &function.variables.changes);
    let mut in_force: Vec<Option<NameId>> = Vec::with_capacity(names.len());
    for (id, named) in (0..).zip(names) {
        let inherited = || named.previous.and_then(|previous| in_force[previous as usize]);
        in_force.push(if named.first == first { Some(id) } else { inherited() });
    }
    let ends = changes.iter().skip(1).map(|next| next.0).chain([function.routine.bytes.len() as u32]);
    let mut stretches: Vec<(Range<u32>, NameId)> = Vec::new();
    for (&(start, latest), end) in changes.iter().zip(ends).filter(|(from, end)| from.0 < *end) {
        match (latest.and_then(|latest| in_force[latest as usize]), stretches.last_mut()) {
            (Some(id), Some((last, same))) if (last.end, *same) == (start, id) => last.end = end,
            (Some(id), _) => stretches.push((start..end, id)),
            (None, _) => {}
        }
    }
    stretches
}

impl Entries<'_> {
    fn named_type(
        &mut self,
        name: &str,
        (base, encoding): (&str, DwAte),
        known: Option<UnitEntryId>,
    ) -> [UnitEntryId; 2] {
        let root = self.unit.root();
        let base = known.unwrap_or_else(|| {
            let attributes = [
                (gimli::DW_AT_encoding, AttributeValue::Encoding(encoding)),
                (gimli::DW_AT_byte_size, AttributeValue::Data1(8)),
            ];
            self.add_named(root, gimli::DW_TAG_base_type, base, attributes)
        });
        [base, self.add_named(root, gimli::DW_TAG_typedef, name, [(gimli::DW_AT_type, AttributeValue::UnitRef(base))])]
    }

    pub fn define_types(&mut self, outlines: &[(Name, String)]) {
        for (name, definition) in outlines {
            self.named_type(&format!("{name}/definition"), (definition, gimli::DW_ATE_unsigned), None);
        }
    }

    fn type_of(&mut self, named: &Named, form: Form) -> UnitEntryId {
        let key @ (outline, is_content, _) = (named.naming.outline, named.naming.link == Link::Content, form);
        if let Some(&known) = self.types.outlines.get(&key) {
            return known;
        }
        let name = if is_content { &format!("{outline} [@content]") } else { outline.as_str() };
        let [base, typedef] = self.named_type(name, form.base_type(), self.types.bases.get(&form).copied());
        self.types.bases.insert(form, base);
        self.types.outlines.insert(key, typedef);
        typedef
    }

    /// Adds the variables that are bound at the top of the unit, except those whose names would be ambiguous.
    pub fn add_globals(&mut self, code: &[MachineCode]) {
        let globals = || {
            let names =
                code.iter().flat_map(|it| (0..).zip(&it.variables.names).map(move |(id, named)| (it, id, named)));
            names.filter(|(.., named)| named.naming.role == Role::Global)
        };
        let mut counts: FxHashMap<Name, u32> = FxHashMap::default();
        globals().for_each(|(.., named)| *counts.entry(named.naming.name).or_default() += 1);
        for (function, id, _) in globals().filter(|(.., named)| counts[&named.naming.name] == 1) {
            self.add_variable(self.unit.root(), function, id, false);
        }
    }

    /// In the block of a whole function, or of an inlined call, a variable is in scope before it has a value.
    pub fn add_variable(&mut self, parent: UnitEntryId, function: &MachineCode, first: NameId, in_function: bool) {
        let variables = &function.variables;
        let (named, form) = (&variables.names[first as usize], form(&variables.names, first));
        let is_late = in_function && Some(named.moment) != variables.entry;
        let location = if is_late || values(&variables.names, first).any(|it| it.location != named.location) {
            let (base, start) = self.base_of(function);
            let mut list = Vec::from_iter(base.map(|address| Listed::BaseAddress { address }));
            for (range, id) in stretches(function, first) {
                let data = self.location(function, &variables.names[id as usize], form);
                list.push(Listed::OffsetPair {
                    begin: start + u64::from(range.start),
                    end: start + u64::from(range.end),
                    data,
                });
            }
            AttributeValue::LocationListRef(self.unit.locations.add(LocationList(list)))
        } else {
            AttributeValue::Exprloc(self.location(function, named, form))
        };
        let is_parameter = in_function && named.naming.role == Role::Parameter;
        let tag = if is_parameter { gimli::DW_TAG_formal_parameter } else { gimli::DW_TAG_variable };
        let ty = AttributeValue::UnitRef(self.type_of(named, form));
        self.add_named(parent, tag, &named.naming.name, [(gimli::DW_AT_type, ty), (gimli::DW_AT_location, location)]);
    }

    fn location(&mut self, function: &MachineCode, named: &Named, form: Form) -> Expression {
        let mut steps =
            Steps { expression: Expression::new(), is_address: !matches!(named.location, Location::Constant(_)) };
        let expression = &mut steps.expression;
        match named.location {
            Location::Nowhere => return steps.expression,
            Location::Constant(Constant::Bits(bits)) => expression.op_consts(bits as i64),
            Location::Constant(Constant::Address(target)) => expression.op_addr(self.address(target)),
            Location::Static(slot) => expression.op_addr(self.address(Referent::Item(slot))),
            Location::Frame(slot) => {
                let depth = (function.variables.first_slot - slot) as usize;
                expression.op_fbreg(-((FRAME_RECORD_BYTES + depth * WORD) as i64));
            }
        }
        if let Link::Capture(arity, index, _) = named.naming.link {
            steps.field(referent::code_words(arity) + index as usize);
        }
        match form {
            Form::Float if repr(named).is_value() => steps.field(0),
            Form::Integer if repr(named).is_value() && named.naming.outline == "int" => steps.untag(),
            // The first field of a boxed integer is its table of operations.
            Form::Integer if repr(named).is_value() => steps.field(1),
            _ => {}
        }
        if !steps.is_address {
            steps.expression.op(gimli::DW_OP_stack_value);
        }
        steps.expression
    }
}

/// An expression that has computed a word, or the address of one.
struct Steps {
    expression: Expression,
    is_address: bool,
}

impl Steps {
    fn load(&mut self) {
        if std::mem::take(&mut self.is_address) {
            self.expression.op_deref();
        }
    }

    fn field(&mut self, index: usize) {
        self.load();
        self.expression.op_plus_uconst((index * WORD) as u64);
        self.is_address = true;
    }

    fn untag(&mut self) {
        self.load();
        self.expression.op_constu(1);
        self.expression.op(gimli::DW_OP_shra);
    }
}
