//! What recursive abbreviations must satisfy for their expansion to end: every cycle passes through an object or a
//! polymorphic variant, and keeps its parameters.

use pannier_base::{Diagnostic, Span, deep};
use rustc_hash::FxHashSet;

use crate::Result;
use crate::types::{Kind, Level, Path, Type, Types};

/// Checks some types, whose recursion can only go through the paths for which `in_group` holds.
pub fn check_abbreviations(types: &Types, declared: &[(Path, Span)], in_group: &dyn Fn(Path) -> bool) -> Result<()> {
    let mut search = CycleSearch { types, in_group, open: Vec::new(), sound: FxHashSet::default() };
    for &(path, span) in declared {
        search.abbreviation(path).map_err(|Cycle| {
            Diagnostic::error(span, format!("The type abbreviation {} is cyclic.", types.paths.show(path)))
                .note("A recursive type needs a variant, a record, an object or a polymorphic variant in its cycle.")
        })?;
    }
    for &(path, span) in declared {
        let Some(declaration) = types.declaration(path).filter(|it| !it.parameters.is_empty()) else { continue };
        let regularity = Regularity { types, in_group, path, parameters: &declaration.parameters };
        if let Some(other) = declaration.manifest.and_then(|body| regularity.exception(body, &mut Vec::new())) {
            let (name, other) = (types.paths.show(path), types.show(other));
            let message =
                format!("This recursive type is not regular: within its own definition, {name} is used as {other}.");
            return Err(Diagnostic::error(span, message).note("Every use must have the parameters of the definition."));
        }
    }
    Ok(())
}

struct Cycle;

struct CycleSearch<'s> {
    types: &'s Types<'s>,
    in_group: &'s dyn Fn(Path) -> bool,
    open: Vec<Path>,
    sound: FxHashSet<Path>,
}

impl CycleSearch<'_> {
    fn abbreviation(&mut self, path: Path) -> std::result::Result<(), Cycle> {
        let path = self.types.canonical(path);
        if self.sound.contains(&path) {
            return Ok(());
        }
        if self.open.contains(&path) {
            return Err(Cycle);
        }
        let Some(body) = self.types.declaration(path).and_then(|it| it.manifest) else { return Ok(()) };
        self.open.push(path);
        let outcome = self.visit(body);
        self.open.pop();
        outcome.map(|()| _ = self.sound.insert(path))
    }

    fn visit(&mut self, ty: Type) -> std::result::Result<(), Cycle> {
        let kind = self.types.kind(ty);
        match kind {
            Kind::Object(..) | Kind::Variant(_) => return Ok(()),
            Kind::Named(path, _) if (self.in_group)(path) => deep(|| self.abbreviation(path))?,
            _ => {}
        }
        if self.types.any_cycle.get() {
            return self.types.expand_once(ty).map_or(Ok(()), |expansion| deep(|| self.visit(expansion)));
        }
        let mut outcome = Ok(());
        kind.for_each_child(|child| {
            if outcome.is_ok() {
                outcome = deep(|| self.visit(child));
            }
        });
        // An abbreviation may put its argument under an object or a variant.
        outcome
            .or_else(|Cycle| self.types.expand_once(ty).map_or(Err(Cycle), |expansion| deep(|| self.visit(expansion))))
    }
}

struct Regularity<'r> {
    types: &'r Types<'r>,
    in_group: &'r dyn Fn(Path) -> bool,
    path: Path,
    parameters: &'r [Type],
}

impl Regularity<'_> {
    /// A use of the type with other arguments than its parameters.
    fn exception(&self, body: Type, expanded: &mut Vec<Path>) -> Option<Type> {
        let types = self.types;
        let mut found = None;
        types.walk(&[body], |ty, kind| {
            match kind {
                Kind::Named(path, arguments) if *path == self.path => {
                    let regular = arguments.iter().zip(self.parameters).all(|(&a, &b)| types.equal(a, b));
                    found = found.or((!regular).then_some(ty));
                }
                Kind::Named(path, _) if (self.in_group)(*path) && !expanded.contains(path) => {
                    expanded.push(*path);
                    found = found.or_else(|| deep(|| self.exception(types.reveal_once(ty)?, expanded)));
                    expanded.pop();
                }
                _ => {}
            }
            found.is_none()
        });
        found
    }
}

/// A group's types were abstract while it was translated, so an application of one is checked against its
/// `constraint`s afterwards.
pub(super) fn check_application(types: &Types, ty: Type, span: Span) -> Result<()> {
    let Kind::Named(path, arguments) = types.kind(ty) else { return Ok(()) };
    let Some(used) = types.declaration(path).filter(|it| it.is_constrained(types)) else { return Ok(()) };
    let tuple = |parts: &[Type]| types.make_at(Level::GENERIC, Kind::Tuple(parts.into()));
    types.more_general(tuple(&used.parameters), tuple(&arguments)).map_err(|_| {
        let wanted = types.make_at(Level::GENERIC, Kind::Named(path, types.list(&used.parameters)));
        let (found, wanted) = (types.show(ty), types.show(wanted));
        Diagnostic::error(span, format!("Constraints are not satisfied: {found} should be an instance of {wanted}."))
    })
}
