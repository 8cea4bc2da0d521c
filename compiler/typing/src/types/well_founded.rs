//! What recursive abbreviations must satisfy for their expansion to end: every cycle passes through an object or a
//! polymorphic variant, and keeps its parameters.

use pannier_base::{Diagnostic, Span, deep};
use rustc_hash::FxHashSet;

use crate::Result;
use crate::types::{Expansions, Kind, Level, Path, Type, Types};

/// Checks some types, whose recursion can only go through the paths for which `in_group` holds.
pub fn check_abbreviations(types: &Types, declared: &[(Path, Span)], in_group: &dyn Fn(Path) -> bool) -> Result<()> {
    // Expanding an application that breaks its constraint may bind variables.
    types.probe(|| {
        declared.iter().try_for_each(|&(path, span)| check_regularity(types, path, span, in_group, true))?;
        let (open, sound, expansions) = Default::default();
        let mut search = CycleSearch { types, in_group, open, sound, expansions };
        for &(path, span) in declared {
            search.expansions = Expansions::default();
            search.abbreviation(path).map_err(|Cycle| {
                Diagnostic::error(
                    span,
                    format!("{} is a cyclic abbreviation: it contains itself", types.paths.show(path)),
                )
                .note("A recursive type needs a variant, a record, an object or a polymorphic variant in its cycle.")
            })?;
        }
        declared.iter().try_for_each(|&(path, span)| check_regularity(types, path, span, in_group, false))
    })
}

/// Checks the uses of a type in its own constraints, or else in its body.
fn check_regularity(
    types: &Types,
    path: Path,
    span: Span,
    in_group: &dyn Fn(Path) -> bool,
    in_constraints: bool,
) -> Result<()> {
    let Some(declaration) = types.declaration(path).filter(|it| !it.parameters.is_empty()) else { return Ok(()) };
    let Some(body) = declaration.manifest else { return Ok(()) };
    let regularity = Regularity { types, in_group, path, parameters: &declaration.parameters };
    let roots = if in_constraints { &declaration.parameters[..] } else { &[body] };
    let Some(other) = regularity.exception(roots, &mut Vec::new()) else { return Ok(()) };
    let message =
        format!("The definition of {} uses it with other arguments, as {}", types.paths.show(path), types.show(other));
    Err(Diagnostic::error(span, message)
        .note("An abbreviation must pass its own parameters on unchanged. A variant or a record need not."))
}

struct Cycle;

/// A declaration, or a part of one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    Path(Path),
    Node(Type),
}

struct CycleSearch<'s> {
    types: &'s Types<'s>,
    in_group: &'s dyn Fn(Path) -> bool,
    open: FxHashSet<Stop>,
    sound: FxHashSet<Stop>,
    expansions: Expansions,
}

type Search = std::result::Result<(), Cycle>;

impl CycleSearch<'_> {
    fn enter(&mut self, stop: Stop, work: impl FnOnce(&mut Self) -> Search) -> Search {
        if self.sound.contains(&stop) {
            return Ok(());
        }
        if !self.open.insert(stop) {
            return Err(Cycle);
        }
        let outcome = deep(|| work(self));
        self.open.remove(&stop);
        outcome.map(|()| _ = self.sound.insert(stop))
    }

    fn abbreviation(&mut self, path: Path) -> Search {
        let path = self.types.canonical(path);
        let Some(body) = self.types.declaration(path).and_then(|it| it.manifest) else { return Ok(()) };
        self.enter(Stop::Path(path), |it| it.visit(body))
    }

    fn visit(&mut self, ty: Type) -> Search {
        let types = self.types;
        self.enter(Stop::Node(types.find(ty)), |it| match types.kind(ty) {
            Kind::Object(..) | Kind::Variant(_) => Ok(()),
            Kind::Arrow(_) | Kind::Tuple(_) | Kind::Package(..) if types.any_cycle.get() => Ok(()),
            Kind::Named(path, arguments) => it.application(ty, path, &arguments),
            kind => {
                let mut outcome = Ok(());
                kind.for_each_child(|child| {
                    outcome = std::mem::replace(&mut outcome, Ok(())).and_then(|()| it.visit(child))
                });
                outcome
            }
        })
    }

    fn application(&mut self, ty: Type, path: Path, arguments: &[Type]) -> Search {
        let (types, is_own) = (self.types, (self.in_group)(path));
        if is_own {
            self.abbreviation(path)?;
        }
        if arguments.is_empty() || types.any_cycle.get() && types.is_contractive(path) {
            return Ok(());
        }
        let outcome = arguments.iter().try_for_each(|&argument| self.visit(argument));
        // An earlier abbreviation may guard its argument, and one with a constraint may take the guard off.
        let depends_on_body = match outcome {
            Ok(()) => path.predefined().is_none() && types.declaration(path).is_some_and(|it| it.is_constrained(types)),
            Err(Cycle) => !is_own || types.any_cycle.get(),
        };
        match depends_on_body.then(|| self.expansions.once(types, ty)).flatten() {
            Some(expansion) => self.visit(expansion),
            None => outcome,
        }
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
    fn exception(&self, roots: &[Type], expanded: &mut Vec<Path>) -> Option<Type> {
        let types = self.types;
        let mut found = None;
        types.walk(roots, |ty, kind| {
            match kind {
                Kind::Named(path, arguments) if *path == self.path => {
                    let regular = arguments.iter().zip(self.parameters).all(|(&a, &b)| {
                        // To compare a variable with a constraint would be to apply the type to it.
                        types.same(a, b) || !types.is_variable(a) && types.equal(a, b)
                    });
                    found = found.or((!regular).then_some(ty));
                }
                Kind::Named(path, _) if (self.in_group)(*path) && !expanded.contains(path) => {
                    expanded.push(*path);
                    found = found.or_else(|| deep(|| self.exception(&[types.reveal_once(ty)?], expanded)));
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
pub fn check_application(types: &Types, ty: Type, span: Span) -> Result<()> {
    let Kind::Named(path, arguments) = types.kind(ty) else { return Ok(()) };
    let Some(used) = types.declaration(path).filter(|it| it.is_constrained(types)) else { return Ok(()) };
    let tuple = |parts: &[Type]| types.make_at(Level::GENERIC, Kind::Tuple(parts.into()));
    types.more_general(tuple(&used.parameters), tuple(&arguments)).map_err(|_| {
        let wanted = types.make_at(Level::GENERIC, Kind::Named(path, types.list(&used.parameters)));
        let (found, wanted) = (types.show(ty), types.show(wanted));
        Diagnostic::error(span, format!("{found} breaks a constraint: it must have the form {wanted}"))
    })
}
