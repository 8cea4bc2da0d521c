//! Whether a class has a class type, which may hide its concrete private methods and instance variables.

use pannier_base::{Name, Span};

use crate::declaration::{ClassDeclaration, ClassMember, find_member};
use crate::types::{Mismatch, Type, Types};

/// Two types that have to match, and what they are the types of.
pub struct Pair {
    pub given: Type,
    pub wanted: Type,
    of: Part,
}

#[derive(Clone, Copy)]
enum Part {
    Parameter,
    Argument,
    Member(&'static str, Name),
    Myself,
}

impl Pair {
    pub fn explain(&self, types: &Types, mismatch: &Mismatch) -> String {
        let has = match self.of {
            Part::Parameter => "A type parameter is".to_owned(),
            Part::Argument => "A parameter has type".to_owned(),
            Part::Member(kind, name) => format!("The {kind} {name} has type"),
            Part::Myself => "Self has type".to_owned(),
        };
        mismatch.diagnostic(types, Span::default(), &has, "where the class type has").message
    }
}

pub fn includes(types: &Types, given: &ClassDeclaration, wanted: &ClassDeclaration) -> Result<(), String> {
    if given.is_virtual && !wanted.is_virtual {
        return Err("The class is virtual, so its declaration must say so too.".to_owned());
    }
    let pairs = pairs(given, wanted)?;
    let all: Vec<(Type, Type)> = pairs.iter().map(|pair| (pair.given, pair.wanted)).collect();
    types.all_more_general(&all).map_err(|mismatch| culprit(&pairs, &mismatch).explain(types, &mismatch))
}

/// A class type may hide what a class may, but the types that it keeps stay exactly as they are.
pub fn equal(types: &Types, given: &ClassDeclaration, wanted: &ClassDeclaration) -> Result<(), String> {
    includes(types, given, wanted)?;
    let pairs = pairs(given, wanted)?;
    let (left, right): (Vec<Type>, Vec<Type>) = pairs.iter().map(|pair| (pair.given, pair.wanted)).unzip();
    types.equal_renaming(&left, &right).map_err(|mismatch| culprit(&pairs, &mismatch).explain(types, &mismatch))
}

fn culprit<'p>(pairs: &'p [Pair], mismatch: &Mismatch) -> &'p Pair {
    pairs.iter().find(|pair| pair.given == mismatch.found).unwrap_or(&pairs[0])
}

/// Checks all but the types, and gives those.
pub fn pairs(given: &ClassDeclaration, wanted: &ClassDeclaration) -> Result<Vec<Pair>, String> {
    if given.parameters.len() != wanted.parameters.len() {
        return Err("They have different numbers of type parameters.".to_owned());
    }
    if !given.arguments.iter().map(|it| it.0).eq(wanted.arguments.iter().map(|it| it.0)) {
        return Err("Their parameters differ in number or in labels.".to_owned());
    }
    let pair = |of| move |(&given, &wanted): (&Type, &Type)| Pair { given, wanted, of };
    let mut pairs: Vec<Pair> = given.parameters.iter().zip(&wanted.parameters).map(pair(Part::Parameter)).collect();
    pairs.extend(given.arguments.iter().zip(&wanted.arguments).map(|(a, b)| (&a.1, &b.1)).map(pair(Part::Argument)));
    members("method", &given.body.methods, &wanted.body.methods, &mut pairs)?;
    members("instance variable", &given.body.variables, &wanted.body.variables, &mut pairs)?;
    if let Some(method) = given.body.methods.iter().find(|given| {
        !given.private && find_member(&wanted.body.methods, given.name).is_none_or(|wanted| wanted.private)
    }) {
        return Err(format!(
            "The class type must list {} as a public method, since the type of self has it.",
            method.name
        ));
    }
    pairs.push(Pair { given: given.body.self_type, wanted: wanted.body.self_type, of: Part::Myself });
    Ok(pairs)
}

fn members(
    kind: &'static str,
    given: &[ClassMember],
    wanted: &[ClassMember],
    pairs: &mut Vec<Pair>,
) -> Result<(), String> {
    for wanted in wanted {
        let name = wanted.name;
        let given = find_member(given, name).ok_or_else(|| format!("The class has no {kind} {name}."))?;
        if given.is_virtual && !wanted.is_virtual {
            return Err(format!("The class leaves the {kind} {name} virtual, so the class type must say virtual too."));
        }
        if wanted.mutable && !given.mutable {
            return Err(format!("The class type says that the {kind} {name} is mutable, and the class does not."));
        }
        pairs.push(Pair { given: given.ty, wanted: wanted.ty, of: Part::Member(kind, name) });
    }
    match given.iter().find(|given| given.is_virtual && find_member(wanted, given.name).is_none()) {
        Some(hidden) => {
            Err(format!("The class type must list the {kind} {}, since an heir has to define it.", hidden.name))
        }
        None => Ok(()),
    }
}
