//! Gives a copy of a functor the representations that its arguments' types have.

use std::rc::Rc;

use pannier_base::{Name, Span, UnitPath};
use rustc_hash::FxHashMap;

use super::{Frame, Simplifier};
use crate::ir::{
    ArrayKind, Atom, Foreign, Function, FunctionKind, Holding, Op, Primitive, Repr, TypeNote, TypeVar, Var,
};

/// What a module's types hold, by name.
type Given = Rc<[(Name, Holding)]>;

/// What one frame has learnt from the notes of its source.
#[derive(Default)]
pub(super) struct Types {
    /// By the source's variables.
    modules: FxHashMap<Var, Given>,
    /// The arguments of the packs that are being copied: what each is in the output, and its types.
    parameters: Vec<(UnitPath, Atom, Given)>,
    variables: FxHashMap<TypeVar, Holding>,
}

impl Types {
    fn of(&self, module: Atom) -> Option<&Given> {
        self.modules.get(&module.as_var()?)
    }

    /// For a copy of a function at a call with these `arguments` of the source. An instantiator is part of the pack
    /// that this frame copies.
    pub fn passed(&self, arguments: &[Atom], function: &Function) -> Self {
        let pairs = arguments.iter().zip(&function.parameters);
        let modules = pairs.filter_map(|(&from, &to)| Some((to, self.of(from)?.clone()))).collect();
        let parameters = if function.kind == FunctionKind::Instantiator { self.parameters.clone() } else { Vec::new() };
        Self { modules, parameters, variables: FxHashMap::default() }
    }
}

impl Frame {
    /// A variable that no note of the frame binds means nothing in another unit.
    fn holding(&self, variable: TypeVar) -> Holding {
        let unbound = if self.foreign { Holding::Unknown } else { Holding::Same(variable) };
        self.types.variables.get(&variable).copied().unwrap_or(unbound)
    }

    pub(super) fn repr(&self, repr: Repr) -> Repr {
        if let Repr::Of(variable) = repr { self.holding(variable).repr() } else { repr }
    }

    /// What an access becomes, if it is to an array of a parameter's type.
    pub(super) fn array_access(&self, primitive: Primitive) -> Option<Primitive> {
        match primitive {
            Primitive::ArrayGet(ArrayKind::Of(it)) => Some(Primitive::ArrayGet(self.holding(it).array_kind())),
            Primitive::ArraySet(ArrayKind::Of(it)) => Some(Primitive::ArraySet(self.holding(it).array_kind())),
            _ => None,
        }
    }

    /// The comparison of strings in place of a polymorphic one, if these operands of the source are strings.
    pub(super) fn on_text(&self, function: Foreign, operands: &[Atom]) -> Foreign {
        let is_text = |it: &Atom| matches!(it.repr(), Repr::Of(variable) if self.holding(variable) == Holding::Text);
        if !operands.iter().all(is_text) || function.comparison().is_none() {
            return function;
        }
        Foreign { name: function.name.replace("caml_", "caml_string_").as_str().into(), no_alloc: true }
    }

    /// Whether a copy of the enclosing functor could do better at this operation, and so must get to see it.
    pub(super) fn awaits_type(&self, op: &Op) -> bool {
        let is_open = |variable| matches!(self.types.variables.get(&variable), Some(Holding::Same(_)));
        match op {
            Op::Primitive(Primitive::ArrayGet(ArrayKind::Of(it)) | Primitive::ArraySet(ArrayKind::Of(it)), _) => {
                is_open(*it)
            }
            Op::Foreign(function, operands) if let [first, _] = operands[..] => {
                matches!(first.repr(), Repr::Of(it) if is_open(it) && function.comparison().is_some())
            }
            _ => false,
        }
    }
}

impl Simplifier<'_, '_> {
    /// Learns from a note, and keeps it where a later copy may learn more.
    pub(super) fn type_note(&mut self, frame: &mut Frame, note: TypeNote, span: Span) {
        match note {
            TypeNote::Given(module, name, holding) => {
                let Atom::Var(source) = module else { return };
                let holding = if let Holding::Same(variable) = holding { frame.holding(variable) } else { holding };
                let given = frame.types.modules.entry(source).or_default();
                *given = given.iter().copied().chain([(name, holding)]).collect();
                if let (module @ Atom::Var(_), false) = (self.atom(frame, module), self.place.once) {
                    self.emit(&[], Op::Type(TypeNote::Given(module, name, holding)), span);
                }
            }
            TypeNote::Parameter(source, unit) => {
                let (module, given) = (self.atom(frame, source), frame.types.of(source).cloned().unwrap_or_default());
                frame.types.parameters.push((unit, module, given));
                if frame.depth == 0 {
                    self.emit(&[], Op::Type(TypeNote::Parameter(module, unit)), span);
                }
            }
            TypeNote::Taken(source, name, variable) => {
                let (module, given) = (self.atom(frame, source), frame.types.of(source).cloned().unwrap_or_default());
                self.take_type(frame, (module, &given), name, variable, span);
            }
            TypeNote::TakenByMember(.., variable) if frame.depth == 0 => {
                frame.types.variables.insert(variable, Holding::Same(variable));
                self.emit(&[], Op::Type(note), span);
            }
            TypeNote::TakenByMember(unit, name, variable) => {
                let known = frame.types.parameters.iter().rfind(|it| it.0 == unit).cloned();
                let (_, module, given) = known.unwrap_or_else(|| (unit, Atom::UNIT, Given::default()));
                self.take_type(frame, (module, &given), name, variable, span);
            }
        }
    }

    fn take_type(
        &mut self,
        frame: &mut Frame,
        (module, given): (Atom, &Given),
        name: Name,
        variable: TypeVar,
        span: Span,
    ) {
        let known = given.iter().find(|it| it.0 == name).map(|it| it.1);
        let holding = known.or_else(|| {
            module.as_var().filter(|_| !self.place.once)?;
            let open = if frame.depth == 0 { variable } else { TypeVar(self.budget.type_variables.next()?) };
            self.emit(&[], Op::Type(TypeNote::Taken(module, name, open)), span);
            Some(Holding::Same(open))
        });
        frame.types.variables.insert(variable, holding.unwrap_or(Holding::Unknown));
    }
}
