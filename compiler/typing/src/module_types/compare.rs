//! Whether one declaration satisfies another. The answer is why not, in a sentence.

use crate::declaration::{Constructor, Definition, Label, RecordLayout, Tag, TypeDeclaration, ValueDeclaration};
use crate::tree::ValueKind;
use crate::types::{Copier, Kind, Level, MAX_EXPANSIONS, Mismatch, Path, Printer, Type, Types, field};

type Verdict = Result<(), String>;

fn require(holds: bool, reason: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(reason()) }
}

fn explain(types: &Types, mismatch: &Mismatch, relation: &str) -> String {
    let (found, expected) = mismatch.parts;
    let mut printer = Printer::new(types, &[found, expected]);
    let first = format!("It has {} where {relation}{} is needed.", printer.ty(found), printer.ty(expected));
    [first].into_iter().chain(mismatch.reason.explain(types, &mut printer)).collect::<Vec<_>>().join("\n")
}

pub fn values(types: &Types, given: &ValueDeclaration, wanted: &ValueDeclaration) -> Verdict {
    types.more_general(given.ty, wanted.ty).map_err(|it| explain(types, &it, ""))?;
    require(wanted.primitive.is_none() || wanted.primitive == given.primitive, || match given.primitive {
        Some(_) => "Both must name the same C functions, with the same attributes.".to_owned(),
        None => "The signature promises an external. Declare it with val.".to_owned(),
    })
}

/// Compares types that stand under two lists of parameters.
struct Under<'u> {
    types: &'u Types<'u>,
    given: &'u [Type],
    wanted: &'u [Type],
}

impl Under<'_> {
    fn equal(&self, given: &[Type], wanted: &[Type]) -> Verdict {
        let outcome = self.types.equal_renaming(&[self.given, given].concat(), &[self.wanted, wanted].concat());
        outcome.map_err(|it| explain(self.types, &it, "exactly "))
    }

    fn labels(&self, given: &[std::sync::Arc<Label>], wanted: &[std::sync::Arc<Label>]) -> Verdict {
        same_names("field", given.iter().map(|it| it.name.as_str()), wanted.iter().map(|it| it.name.as_str()))?;
        for (given, wanted) in given.iter().zip(wanted) {
            let name = given.name;
            require(given.mutable == wanted.mutable, || format!("Only one of the fields {name} is mutable."))?;
            self.equal(&[given.ty], &[wanted.ty]).map_err(|reason| format!("The fields {name} differ.\n{reason}"))?;
        }
        let layouts = given.first().zip(wanted.first()).map(|(a, b)| [a.layout, b.layout]).filter(|it| it[0] != it[1]);
        layouts.map_or(Ok(()), |layouts| match layouts.contains(&RecordLayout::Floats) {
            true => Err("Their representations differ: only one is known to hold nothing but floats.".to_owned()),
            false => Err("Their representations differ: only one is unboxed.".to_owned()),
        })
    }
}

fn same_names<'n>(noun: &str, given: impl Iterator<Item = &'n str>, wanted: impl Iterator<Item = &'n str>) -> Verdict {
    let (given, wanted): (Vec<_>, Vec<_>) = (given.collect(), wanted.collect());
    let Some(at) = (0..given.len().max(wanted.len())).find(|&at| given.get(at) != wanted.get(at)) else {
        return Ok(());
    };
    Err(match (given.get(at), wanted.get(at)) {
        (Some(extra), _) if !wanted.contains(extra) => format!("The {noun} {extra} must be listed in both."),
        (Some(a), Some(b)) if given.contains(b) => format!("The {noun}s {a} and {b} are in another order."),
        (_, missing) => format!("The {noun} {} is promised, but not defined.", missing.unwrap_or(&"")),
    })
}

pub fn constructors(types: &Types, given: &Constructor, wanted: &Constructor) -> Verdict {
    let is_extension = given.tag == Tag::Extension;
    require(given.generalized == wanted.generalized || is_extension, || "Only one has a result type.".to_owned())?;
    require(!given.private || wanted.private, || "The constructor is private, and must stay so.".to_owned())?;
    let (given_result, wanted_result) = ([given.result], [wanted.result]);
    let under = Under { types, given: &given_result, wanted: &wanted_result };
    let records = [given, wanted].map(|it| it.inline_record.as_ref().map(|record| &record.definition));
    match records {
        [Some(Definition::Record(given)), Some(Definition::Record(wanted))] => under.labels(given, wanted)?,
        [None, None] => require(given.arguments.len() == wanted.arguments.len(), || {
            "One takes more arguments than the other.".to_owned()
        })?,
        _ => return Err("Only one has an inline record.".to_owned()),
    }
    let carried = |it: &Constructor| it.carried().into_iter().map(|it| it.0).collect::<Vec<_>>();
    under.equal(&carried(given), &carried(wanted))?;
    require(given.tag == wanted.tag, || "Their representations differ: only one is unboxed.".to_owned())
}

/// Compares the constructors or fields of two types that are known to be equal.
pub fn compare_definitions(types: &Types, given: &TypeDeclaration, wanted: &TypeDeclaration) -> Verdict {
    if matches!(wanted.definition, Definition::Abstract) {
        return Ok(());
    }
    let revealed = given.private && !wanted.private && !matches!(given.definition, Definition::Abstract);
    require(!revealed, || "The type is private, and must stay so.".to_owned())?;
    match (&given.definition, &wanted.definition) {
        (Definition::Extensible, Definition::Extensible) => Ok(()),
        (Definition::Record(a), Definition::Record(b)) => {
            Under { types, given: &given.parameters, wanted: &wanted.parameters }.labels(a, b)
        }
        (Definition::Variant(a), Definition::Variant(b)) => {
            same_names("constructor", a.iter().map(|it| it.name.as_str()), b.iter().map(|it| it.name.as_str()))?;
            a.iter().zip(b).try_for_each(|(a, b)| {
                let b = Constructor { private: wanted.private, ..(**b).clone() };
                constructors(types, a, &b).map_err(|reason| format!("The constructors {} differ.\n{reason}", a.name))
            })
        }
        (Definition::Abstract, _) => {
            Err("The first does not show the constructors or fields of the second.".to_owned())
        }
        _ => Err("Both must be variants, both records, or both extensible.".to_owned()),
    }
}

/// `given` is the declaration of `path`.
pub fn declarations(types: &Types, path: Path, given: &TypeDeclaration, wanted: &TypeDeclaration) -> Verdict {
    require(given.parameters.len() == wanted.parameters.len(), || {
        "One has more parameters than the other.".to_owned()
    })?;
    let under = Under { types, given: &given.parameters, wanted: &wanted.parameters };
    under.equal(&[], &[]).map_err(|reason| format!("The parameters are constrained differently.\n{reason}"))?;
    let itself = types.make_at(Level::GENERIC, Kind::Named(path, types.list(&given.parameters)));
    let is_abstract = matches!(wanted.definition, Definition::Abstract);
    let is_row = wanted.private && is_abstract && wanted.manifest.is_some_and(|it| types.is_private_row(it));
    match wanted.manifest {
        Some(manifest) if is_row => private_row(&under, itself, manifest)?,
        Some(manifest) if wanted.private && is_abstract => {
            let mut steps =
                std::iter::successors(Some(itself), |&ty| types.reveal_once(types.expand(ty))).take(MAX_EXPANSIONS);
            if !steps.any(|ty| under.equal(&[ty], &[manifest]).is_ok()) {
                under.equal(&[itself], &[manifest])?;
            }
        }
        Some(manifest) => {
            under.equal(&[itself], &[manifest]).map_err(|reason| match given.private && given.manifest.is_some() {
                true => "The abbreviation is private, and must stay so.".to_owned(),
                false => reason,
            })?
        }
        None => {}
    }
    compare_definitions(types, given, wanted)?;
    let opaque = is_abstract && wanted.manifest.is_none();
    let immediate = !(opaque && wanted.immediate) || types.value_kind(itself) == ValueKind::Immediate;
    require(immediate, || "Some of its values may be pointers, so it is not [@@immediate].".to_owned())?;
    let open = matches!(wanted.definition, Definition::Extensible) && wanted.manifest.is_none();
    // A private type, like an abstract one, has the variance that it is declared with.
    let is_promised = opaque || wanted.private && (is_abstract || wanted.manifest.is_none());
    let agree = given.variance.iter().zip(&wanted.variance).all(|(a, b)| match is_promised {
        true => {
            a.positive <= b.positive && a.negative <= b.negative && (!(opaque || is_row) || a.injective >= b.injective)
        }
        false => !open || (a.positive, a.negative) == (b.positive, b.negative),
    });
    require(agree, || "A +, - or ! on a parameter promises more than the definition gives.".to_owned())
}

fn private_row(under: &Under, given: Type, wanted: Type) -> Verdict {
    let types = under.types;
    let given = types.expand(given);
    // Where the wanted row mentions itself, it means the type that is given for it.
    let mut copier = Copier::instances_at(types, Level::GENERIC);
    copier.bind(wanted, given);
    under.wanted.iter().zip(under.given).for_each(|(&wanted, &given)| copier.bind(wanted, given));
    let mut pairs: Vec<(Type, Type)> = Vec::new();
    if let (Some(given), Some(wanted)) = (types.methods(given), types.methods(wanted)) {
        for &(name, ty) in wanted.methods.iter() {
            pairs.push((field(&given.methods, name).ok_or_else(|| format!("The first has no method {name}."))?, ty));
        }
    } else if let (Some(given), Some(wanted)) = (types.row(given), types.row(wanted)) {
        require(given.closed || !wanted.closed, || {
            "The definition may have tags beyond those that are promised.".to_owned()
        })?;
        for &(name, _) in given.tags.iter().chain(wanted.tags.iter()) {
            let [a, b] =
                [&given, &wanted].map(|row| field(&row.tags, name).map_or(Kind::Absent, |tag| types.kind(tag)));
            let (a, b) = match (a, b) {
                (Kind::Absent, Kind::Absent | Kind::Possible(_)) => continue,
                (_, Kind::Absent) if !wanted.closed => continue,
                (Kind::Present(a), Kind::Present(b)) => (Vec::from_iter(a), Vec::from_iter(b)),
                (Kind::Present(a), Kind::Possible(b)) if b.constant == a.is_none() => {
                    (Vec::from_iter(a), b.arguments.to_vec())
                }
                (Kind::Possible(a), Kind::Possible(b)) if a.constant == b.constant => {
                    (a.arguments.to_vec(), b.arguments.to_vec())
                }
                _ => return Err(format!("They disagree on the tag `{name}.")),
            };
            require(a.len() == b.len(), || format!("They disagree on the argument of the tag `{name}."))?;
            pairs.extend(a.into_iter().zip(b));
        }
    } else {
        return under.equal(&[given], &[wanted]);
    }
    let (given, wanted): (Vec<_>, Vec<_>) = pairs.into_iter().map(|(a, b)| (a, copier.copy(b))).unzip();
    Under { wanted: under.given, ..*under }.equal(&given, &wanted)
}
