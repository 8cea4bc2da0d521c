//! The variance and injectivity of type parameters: inferred from a definition, and checked against annotations.

use std::collections::BTreeSet;
use std::sync::Arc;

use pannier_base::{Diagnostic, Span};
use pannier_syntax::ast::{self, TypeParameter};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::declaration::{Constructor, Definition, TypeDeclaration};
use crate::types::{Expansions, Kind, Path, Type, Types, Variance};

/// How each node occurs in some types, each of which stands in a place of a given variance.
struct Occurrences(FxHashMap<Type, Variance>);

impl Occurrences {
    fn new(types: &Types, places: &[(Type, Variance)]) -> Self {
        let mut found: FxHashMap<Type, Variance> = FxHashMap::default();
        let mut pending = places.to_vec();
        while let Some((ty, variance)) = pending.pop() {
            let known = found.entry(types.find(ty)).or_insert(Variance::UNUSED);
            if known.union(variance) == *known {
                continue;
            }
            *known = known.union(variance);
            let variance = *known;
            match types.kind(ty) {
                Kind::Arrow(arrow) => {
                    pending.extend([
                        (arrow.parameter, variance.compose(Variance::CONTRAVARIANT)),
                        (arrow.result, variance),
                    ]);
                }
                Kind::Named(_, arguments) if arguments.is_empty() => {}
                Kind::Named(path, arguments) => {
                    let declaration = types.declaration(path);
                    let inner = |index| declaration.as_ref().and_then(|it| it.variance.get(index).copied());
                    let place =
                        |(index, &argument)| (argument, variance.compose(inner(index).unwrap_or(Variance::UNKNOWN)));
                    pending.extend(arguments.iter().enumerate().map(place));
                }
                kind => {
                    let inner = match kind {
                        Kind::Package(..) => variance.compose(Variance::INVARIANT),
                        Kind::Possible(_) => {
                            Variance { injective: false, surely_positive: false, surely_negative: false, ..variance }
                        }
                        _ => variance,
                    };
                    kind.for_each_child(|child| pending.push((child, inner)));
                }
            }
        }
        Self(found)
    }

    fn of(&self, types: &Types, ty: Type) -> Variance {
        self.0.get(&types.find(ty)).copied().unwrap_or(Variance::UNUSED)
    }

    /// How a type occurs, in any node that equals it.
    fn of_equals(&self, types: &Types, ty: Type) -> Variance {
        let is_type = |node| !matches!(types.kind(node), Kind::Present(_) | Kind::Possible(_) | Kind::Absent);
        let equals = self.0.iter().filter(|it| is_type(*it.0) && types.equal(*it.0, ty));
        equals.fold(self.of(types, ty), |all, it| all.union(*it.1))
    }

    /// Whether the types that these are the occurrences of say what a constrained parameter is.
    fn determine(&self, types: &Types, parameter: Type) -> bool {
        let (mut determined, mut expansions, mut pending) = (true, Expansions::default(), vec![parameter]);
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop().filter(|_| determined) {
            if self.of(types, ty).injective || !seen.insert(types.find(ty)) {
                continue;
            }
            determined = !types.is_variable(ty);
            match expansions.once(types, ty) {
                Some(expansion) => pending.push(expansion),
                None => types.kind(ty).for_each_child(|child| pending.push(child)),
            }
        }
        determined
    }
}

/// The variance that an annotation gives to a parameter of an abstract type.
pub(super) fn declared(parameter: &TypeParameter) -> Variance {
    let (positive, negative) =
        (parameter.variance != ast::Variance::Contravariant, parameter.variance != ast::Variance::Covariant);
    Variance { positive, negative, weak: negative, injective: parameter.injective, ..Variance::UNUSED }
}

/// What can be deduced of the variables in a constrained parameter.
fn certain(parameter: &TypeParameter) -> Variance {
    match parameter.variance {
        ast::Variance::Unspecified => Variance::INVARIANT,
        ast::Variance::Covariant => Variance::COVARIANT,
        ast::Variance::Contravariant => Variance::CONTRAVARIANT,
    }
}

pub(super) fn check_variance(written: &[TypeParameter], found: &[Variance], span: Span) -> Result<()> {
    for ((parameter, found), number) in written.iter().zip(found).zip(1..) {
        let (wanted, actual) = match (parameter.variance, found.positive, found.negative) {
            (ast::Variance::Covariant, true, true) => ("covariant", "invariant"),
            (ast::Variance::Covariant, false, true) => ("covariant", "contravariant"),
            (ast::Variance::Contravariant, true, true) => ("contravariant", "invariant"),
            (ast::Variance::Contravariant, true, false) => ("contravariant", "covariant"),
            _ if parameter.injective && !found.injective => ("injective", "not"),
            _ => continue,
        };
        let name = parameter.name.map_or_else(|| format!("number {number}"), |name| format!("'{name}"));
        return Err(Diagnostic::error(
            span,
            format!("The type parameter {name} is declared {wanted}, but it is {actual}."),
        ));
    }
    Ok(())
}

/// A part of a definition that has parameters of its own: a constructor with a result type, or all the rest.
struct Part {
    parameters: Vec<Type>,
    places: Vec<(Type, Variance)>,
    /// Its parameters have no more variance than is declared.
    rigid: bool,
}

fn place((ty, mutable): (Type, bool)) -> (Type, Variance) {
    (ty, if mutable { Variance::INVARIANT } else { Variance::COVARIANT })
}

impl Part {
    fn of_constructor(types: &Types, constructor: &Constructor) -> Self {
        let parameters = if let Kind::Named(_, arguments) = types.kind(constructor.result) {
            arguments.to_vec()
        } else {
            Vec::new()
        };
        Self { parameters, places: constructor.carried().into_iter().map(place).collect(), rigid: true }
    }

    fn all(types: &Types, declaration: &TypeDeclaration) -> Vec<Self> {
        let mut places: Vec<_> = declaration.manifest.iter().map(|&ty| place((ty, false))).collect();
        let mut parts = Vec::new();
        match &declaration.definition {
            Definition::Record(all) => places.extend(all.iter().map(|it| place((it.ty, it.mutable)))),
            Definition::Variant(all) => {
                places.extend(all.iter().filter(|it| !it.generalized).flat_map(|it| it.carried()).map(place));
                parts.extend(all.iter().filter(|it| it.generalized).map(|it| Self::of_constructor(types, it)));
            }
            _ => {}
        }
        parts.push(Self { parameters: declaration.parameters.clone(), places, rigid: declaration.private });
        parts
    }

    fn variance(&self, types: &Types, written: &[TypeParameter], concrete: bool) -> Vec<Variance> {
        let used = Occurrences::new(types, &self.places);
        let of_parameter = |(&parameter, written): (&Type, &TypeParameter)| {
            let found = used.of(types, parameter);
            let promised = Variance { injective: false, ..declared(written) };
            let found = match types.is_variable(parameter) {
                true if !self.rigid => found,
                false if concrete => found.union(certain(written)),
                true => found.union(promised),
                false => found.union(Variance { injective: used.determine(types, parameter), ..promised }),
            };
            if concrete { Variance { injective: true, weak: found.negative, ..found } } else { found }
        };
        self.parameters.iter().zip(written).map(of_parameter).collect()
    }

    /// Checks the annotations, and that the variables inside constrained parameters vary no more than those do.
    fn check(&self, types: &Types, written: &[TypeParameter], concrete: bool, span: Span) -> Result<()> {
        let used = Occurrences::new(types, &self.places);
        let judge = |&parameter: &Type| match types.is_variable(parameter) {
            true => used.of(types, parameter).union(Variance { injective: concrete, ..Variance::UNUSED }),
            false => Variance { injective: concrete || used.determine(types, parameter), ..Variance::UNUSED },
        };
        let found: Vec<_> = self.parameters.iter().map(judge).collect();
        check_variance(written, &found, span)?;
        let constrained = || self.parameters.iter().zip(written).filter(|it| !types.is_variable(*it.0));
        if constrained().next().is_none() {
            return Ok(());
        }
        let known: Vec<_> = self.parameters.iter().zip(written).map(|(&ty, written)| (ty, certain(written))).collect();
        let known = Occurrences::new(types, &known);
        let mut doubtful = types.variables(&self.parameters);
        doubtful.retain(|&it| !known.of(types, it).guarantees(used.of(types, it)));
        // Such a variable is harmless inside a type that the parameters do give.
        let mut culprit = None;
        types.walk(&self.places.iter().map(|it| it.0).collect::<Vec<_>>(), |ty, _| {
            let is_doubtful = doubtful.iter().any(|&it| types.contains(ty, it))
                && !known.of_equals(types, ty).guarantees(used.of(types, ty));
            culprit = culprit.or(Some(ty).filter(|it| is_doubtful && doubtful.contains(it)));
            is_doubtful
        });
        let Some(culprit) = culprit else { return Ok(()) };
        let name = types.show(culprit);
        Err(match known.of(types, culprit).injective {
            true => {
                Diagnostic::error(span, format!("{name} is used with a variance that the parameters do not give it"))
                    .note("Remove the + or - from the parameter that it is part of.")
            }
            false => Diagnostic::error(span, format!("The parameters of this type do not say what {name} is")).note(
                "They have it only under types that may ignore their arguments. Declare those injective: type !'a t.",
            ),
        })
    }
}

/// Checks a constructor that has a result type, or that extends a type.
pub(super) fn check_constructor(
    types: &Types,
    constructor: &Constructor,
    written: &[TypeParameter],
    span: Span,
) -> Result<()> {
    let part = Part::of_constructor(types, constructor);
    for (index, (&parameter, written)) in part.parameters.iter().zip(written).enumerate() {
        let shared =
            || part.parameters.iter().enumerate().any(|(other, &ty)| other != index && types.contains(ty, parameter));
        if written.variance != ast::Variance::Unspecified && (!types.is_variable(parameter) || shared()) {
            let message =
                "A constructor's result type fixes or repeats a parameter, so that parameter cannot have a + or a -";
            return Err(Diagnostic::error(span, message));
        }
    }
    part.check(types, written, true, span)
}

/// A declared type, or the type of a class's objects, with the parameters as they are written.
pub struct Varying<'w> {
    pub path: Path,
    pub written: &'w [TypeParameter],
    pub span: Span,
}

/// Declares a recursive group again with the least variances that fit it, and checks them.
pub fn settle_variance(types: &Types, group: &[Varying]) -> Result<()> {
    let set = |path, declaration: &mut Arc<TypeDeclaration>, variance| {
        Arc::make_mut(declaration).variance = variance;
        types.declare_type(path, declaration.clone());
    };
    let mut defined = Vec::new();
    for member in group.iter().filter(|member| !member.written.is_empty()) {
        let Some(mut declaration) = types.declaration(member.path) else { continue };
        let concrete = !matches!(declaration.definition, Definition::Abstract);
        if declaration.manifest.is_none()
            && matches!(declaration.definition, Definition::Abstract | Definition::Extensible)
        {
            let promised = |it: &TypeParameter| Variance { injective: concrete || it.injective, ..declared(it) };
            set(member.path, &mut declaration, member.written.iter().map(promised).collect());
        } else {
            set(member.path, &mut declaration, vec![Variance::UNUSED; member.written.len()]);
            defined.push((member, Part::all(types, &declaration), declaration, concrete));
        }
    }
    let mut users: FxHashMap<Path, Vec<usize>> = FxHashMap::default();
    for (index, (_, _, declaration, _)) in defined.iter().enumerate().filter(|_| defined.len() > 1) {
        types.walk(&declaration.all_types(), |_, kind| {
            kind.path().into_iter().for_each(|path| users.entry(path).or_default().push(index));
            true
        });
    }
    let mut pending: BTreeSet<usize> = (0..defined.len()).collect();
    while let Some(index) = pending.pop_first() {
        let (member, parts, declaration, concrete) = &mut defined[index];
        let mut variance = declaration.variance.clone();
        for part in parts.iter() {
            let found = part.variance(types, member.written, *concrete);
            variance.iter_mut().zip(found).for_each(|(known, found)| *known = known.union(found));
        }
        if variance != declaration.variance {
            set(member.path, declaration, variance);
            pending.extend(users.get(&member.path).into_iter().flatten().chain([&index]));
        }
    }
    for (Varying { written, span, .. }, parts, declaration, concrete) in &defined {
        parts.last().map_or(Ok(()), |part| part.check(types, written, *concrete, *span))?;
        if let Definition::Variant(all) = &declaration.definition {
            all.iter().filter(|it| it.generalized).try_for_each(|it| check_constructor(types, it, written, *span))?;
        }
    }
    Ok(())
}
