//! The variance and injectivity of type parameters: inferred from a definition, and checked against annotations.

use std::collections::BTreeSet;
use std::sync::Arc;

use pannier_base::{Diagnostic, Span};
use pannier_syntax::ast::{self, TypeParameter};
use rustc_hash::FxHashMap;

use super::types::Member;
use crate::Result;
use crate::declaration::{Constructor, Definition, TypeDeclaration};
use crate::types::{Kind, Path, Type, Types, Variance};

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
                        Kind::Possible(_) => Variance { injective: false, invariant: false, ..variance },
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
}

pub fn infer_variance(types: &Types, parameters: &[Type], places: &[(Type, Variance)]) -> Vec<Variance> {
    let occurrences = Occurrences::new(types, places);
    parameters.iter().map(|&parameter| occurrences.of(types, parameter)).collect()
}

/// The variance that an annotation gives to a parameter of an abstract type.
pub(super) fn declared(parameter: &TypeParameter) -> Variance {
    let (positive, negative) =
        (parameter.variance != ast::Variance::Contravariant, parameter.variance != ast::Variance::Covariant);
    Variance { positive, negative, weak: negative, injective: parameter.injective, invariant: false }
}

/// What can be deduced of the variables in a constrained parameter.
fn certain(parameter: &TypeParameter) -> Variance {
    match parameter.variance {
        ast::Variance::Unspecified => Variance::INVARIANT,
        ast::Variance::Covariant => Variance::COVARIANT,
        ast::Variance::Contravariant => Variance::CONTRAVARIANT,
    }
}

pub fn check_variance(written: &[TypeParameter], found: &[Variance], span: Span) -> Result<()> {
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
        let found = infer_variance(types, &self.parameters, &self.places);
        let adjust = |((found, &parameter), written): ((Variance, &Type), &TypeParameter)| {
            let found = Variance { injective: found.injective || concrete, ..found };
            match types.is_variable(parameter) {
                false if concrete => found.union(certain(written)),
                true if !self.rigid => found,
                _ => found.union(Variance { injective: written.injective && self.rigid, ..declared(written) }),
            }
        };
        found.into_iter().zip(&self.parameters).zip(written).map(adjust).collect()
    }

    /// Checks the annotations, and that the variables inside constrained parameters vary no more than those do.
    fn check(&self, types: &Types, written: &[TypeParameter], concrete: bool, span: Span) -> Result<()> {
        let used = Occurrences::new(types, &self.places);
        let judge = |&parameter: &Type| match types.is_variable(parameter) {
            true => used.of(types, parameter).union(Variance { injective: concrete, ..Variance::UNUSED }),
            false => Variance { injective: true, ..Variance::UNUSED },
        };
        let found: Vec<_> = self.parameters.iter().map(judge).collect();
        check_variance(written, &found, span)?;
        let constrained = || self.parameters.iter().zip(written).filter(|it| !types.is_variable(*it.0));
        if constrained().next().is_none() {
            return Ok(());
        }
        let known: Vec<_> = self.parameters.iter().zip(written).map(|(&ty, written)| (ty, certain(written))).collect();
        let (known, inside) = (Occurrences::new(types, &known), types.variables(&self.parameters));
        let mut sound = true;
        types.walk(&self.places.iter().map(|it| it.0).collect::<Vec<_>>(), |ty, _| {
            if inside.contains(&ty) {
                let (used, known) = (used.of(types, ty), known.of(types, ty));
                sound &= (!used.positive || known.positive && known.injective)
                    && (!used.negative || known.negative && known.injective);
            }
            !self.parameters.iter().any(|&parameter| types.equal(parameter, ty))
        });
        if !sound {
            let message =
                "In this definition, a type variable or its variance cannot be deduced from the type parameters.";
            return Err(Diagnostic::error(span, message)
                .note("It may occur only under type constructors that are not injective."));
        }
        Ok(())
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
                "In this GADT definition, the variance of a parameter that a constructor constrains cannot be checked.";
            return Err(Diagnostic::error(span, message));
        }
    }
    part.check(types, written, true, span)
}

/// Finds the least variances that fit a recursive group, and checks them.
pub(super) fn settle(types: &Types, members: &mut [Member]) -> Result<()> {
    let set = |member: &mut Member, variance| {
        Arc::make_mut(&mut member.declaration).variance = variance;
        types.declare_type(member.path(), member.declaration.clone());
    };
    let mut defined = Vec::new();
    for member in members.iter_mut().filter(|member| !member.written.parameters.is_empty()) {
        let (declaration, written) = (&member.declaration, &member.written.parameters);
        let concrete = !matches!(declaration.definition, Definition::Abstract);
        if declaration.manifest.is_none()
            && matches!(declaration.definition, Definition::Abstract | Definition::Extensible)
        {
            set(
                member,
                written.iter().map(|it| Variance { injective: concrete || it.injective, ..declared(it) }).collect(),
            );
        } else {
            let parts = Part::all(types, declaration);
            set(member, vec![Variance::UNUSED; written.len()]);
            defined.push((member, parts, concrete));
        }
    }
    let mut users: FxHashMap<Path, Vec<usize>> = FxHashMap::default();
    for (index, (member, ..)) in defined.iter().enumerate().filter(|_| defined.len() > 1) {
        types.walk(&member.declaration.all_types(), |_, kind| {
            kind.path().into_iter().for_each(|path| users.entry(path).or_default().push(index));
            true
        });
    }
    let mut pending: BTreeSet<usize> = (0..defined.len()).collect();
    while let Some(index) = pending.pop_first() {
        let (member, parts, concrete) = &mut defined[index];
        let mut variance = member.declaration.variance.clone();
        for part in parts.iter() {
            let found = part.variance(types, &member.written.parameters, *concrete);
            variance.iter_mut().zip(found).for_each(|(known, found)| *known = known.union(found));
        }
        if variance != member.declaration.variance {
            set(member, variance);
            pending.extend(users.get(&member.path()).into_iter().flatten().chain([&index]));
        }
    }
    for (member, parts, concrete) in &defined {
        let written = member.written;
        parts.last().map_or(Ok(()), |part| part.check(types, &written.parameters, *concrete, written.span))?;
        if let Definition::Variant(all) = &member.declaration.definition {
            all.iter()
                .filter(|it| it.generalized)
                .try_for_each(|it| check_constructor(types, it, &written.parameters, written.span))?;
        }
    }
    Ok(())
}
