//! Which constructor or field a name means. The type at hand decides where it is known, even for a name that is not
//! in scope; otherwise the innermost declaration that fits wins.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Namespace, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::LongName;
use rustc_hash::FxHashMap;

use super::expression::is_inline_record;
use super::{Context, Reliance, Result};
use crate::declaration::{Constructor, Definition, Label, Mapper, TypeDeclaration};
use crate::env::Candidate;
use crate::types::{Copier, MAX_EXPANSIONS, Path, Type, Types};
use crate::uses::Usage;

/// A constructor or a field.
trait Member: Sized {
    const NAMESPACE: Namespace;
    const NOUN: &'static str;
    fn name(&self) -> Name;
    /// The type that it belongs to, and that type's head.
    fn owner(&self) -> (Type, Path);
    /// The members of a type, if it is of the sort that has these.
    fn of(definition: &Definition) -> Option<&[Arc<Self>]>;
}

impl Member for Constructor {
    const NAMESPACE: Namespace = Namespace::Constructor;
    const NOUN: &'static str = "constructor";

    fn name(&self) -> Name {
        self.name
    }

    fn owner(&self) -> (Type, Path) {
        (self.result, self.owner)
    }

    fn of(definition: &Definition) -> Option<&[Arc<Self>]> {
        match definition {
            Definition::Variant(constructors) => Some(constructors),
            Definition::Extensible => Some(&[]),
            _ => None,
        }
    }
}

impl Member for Label {
    const NAMESPACE: Namespace = Namespace::Label;
    const NOUN: &'static str = "field";

    fn name(&self) -> Name {
        self.name
    }

    fn owner(&self) -> (Type, Path) {
        (self.record, self.owner)
    }

    fn of(definition: &Definition) -> Option<&[Arc<Self>]> {
        match definition {
            Definition::Record(labels) => Some(labels),
            _ => None,
        }
    }
}

/// A variant or record type, found behind any abbreviations.
pub(super) struct Known {
    ty: Type,
    pub path: Path,
    pub is_certain: bool,
    declaration: Arc<TypeDeclaration>,
    /// Where each member is in the declaration, once one has been sought there.
    positions: FxHashMap<Name, usize>,
}

impl Known {
    fn new<M: Member>(types: &Types, ty: Type) -> Option<Self> {
        let mut current = ty;
        for _ in 0..MAX_EXPANSIONS {
            let path = types.kind(current).path()?;
            if let Some(declaration) = types.declaration(path).filter(|it| M::of(&it.definition).is_some()) {
                let is_certain = types.is_certain(ty);
                return Some(Self { ty: current, path, is_certain, declaration, positions: FxHashMap::default() });
            }
            current = types.expand_once(current)?;
        }
        None
    }

    pub fn record(types: &Types, ty: Type) -> Option<Self> {
        Self::new::<Label>(types, ty)
    }

    /// The type with unknown arguments.
    pub fn fresh(&self, types: &Types) -> Type {
        types.named(self.path, &Copier::instances(types).types(&self.declaration.parameters))
    }

    fn owns(&self, types: &Types, member: &impl Member) -> bool {
        let (ty, path) = member.owner();
        path == self.path || types.head(ty).path() == types.head(self.ty).path()
    }

    /// Whether the name is to be chosen as if the type were unknown: it is not certain, and would change nothing.
    fn is_superfluous<M: Member>(&self, types: &Types, by_scope: Option<&Candidate<M>>) -> bool {
        !self.is_certain && by_scope.is_some_and(|it| self.owns(types, &*it.item))
    }

    /// The candidate that belongs to this type, or else the member of that name that is out of scope.
    fn choose<M: Member>(
        &mut self,
        cx: &mut Context,
        name: &LongName,
        mut candidates: Vec<Candidate<M>>,
        remarks: &mut Vec<Remark>,
    ) -> Result<Candidate<M>> {
        let types = cx.types;
        if let Some(position) = candidates.iter().position(|it| self.owns(types, &*it.item)) {
            if position > 0 {
                warn_disambiguated(cx, name);
            }
            return Ok(candidates.swap_remove(position));
        }
        let members = M::of(&self.declaration.definition).unwrap_or_default();
        if self.positions.is_empty() {
            self.positions.extend(members.iter().enumerate().map(|(position, it)| (it.name(), position)));
        }
        let Some(&position) = self.positions.get(&name.name).filter(|_| name.prefix.is_none()) else {
            return Err(self.refusal(cx, name, members, candidates.first()));
        };
        if !is_inline_record(types, self.ty) {
            if cx.warnings.is_enabled(Warning::NameOutOfScope) {
                let message = format!(
                    "{name} is not in scope, and is found only through the type {}.",
                    types.paths.show(self.path)
                );
                remarks.push((Warning::NameOutOfScope, name.span, message));
            }
            warn_disambiguated(cx, name);
        }
        Ok(Candidate::from(members[position].clone()))
    }

    #[cold]
    fn refusal<M: Member>(
        &self,
        cx: &mut Context,
        name: &LongName,
        members: &[Arc<M>],
        other: Option<&Candidate<M>>,
    ) -> Diagnostic {
        let types = cx.types;
        if other.is_none() && name.prefix.is_some() {
            return cx.unbound(M::NAMESPACE, name);
        }
        let (noun, ty) = (M::NOUN, types.show(self.ty));
        let message = format!("The type {ty} has no {noun} {name}");
        let error = Diagnostic::error(name.span, message).suggest(&name.name, members.iter().map(|it| it.name()));
        match other {
            Some(other) => {
                error.note(format!("The {noun} {name} belongs to the type {}.", types.paths.show(other.item.owner().1)))
            }
            None if members.is_empty() => Diagnostic { notes: cx.unbound(M::NAMESPACE, name).notes, ..error },
            None => error,
        }
    }
}

/// A warning about one name, which the fields of a record share.
type Remark = (Warning, Span, String);

/// Gives each warning once for a `record`, or else where it arose.
fn report(cx: &mut Context, mut remarks: Vec<Remark>, record: Option<Span>) {
    remarks.sort_by_key(|it| it.0);
    remarks.dedup_by_key(|it| it.0);
    remarks.into_iter().for_each(|(warning, span, message)| cx.warn(warning, record.unwrap_or(span), message));
}

fn warn_disambiguated(cx: &mut Context, name: &LongName) {
    if cx.warnings.is_enabled(Warning::DisambiguatedName) {
        let message = format!("only the type at this place says which {} is meant.", name.name);
        cx.warn(Warning::DisambiguatedName, name.span, message);
    }
}

/// The first candidate, where no type guides the choice.
fn innermost<M: Member>(
    cx: &mut Context,
    name: &LongName,
    mut candidates: Vec<Candidate<M>>,
    remarks: &mut Vec<Remark>,
) -> Result<Candidate<M>> {
    let types = cx.types;
    if candidates.is_empty() {
        return Err(cx.unbound(M::NAMESPACE, name));
    }
    if candidates.len() > 1 && cx.warnings.is_enabled(Warning::AmbiguousName) {
        let mut owners: Vec<Path> = Vec::new();
        for owner in candidates.iter().filter_map(|it| types.head(it.item.owner().0).path()) {
            if !owners.contains(&owner) {
                owners.push(owner);
            }
        }
        if owners.len() > 1 {
            let owners: Vec<String> = owners.into_iter().map(|owner| types.paths.show(owner)).collect();
            let message = format!(
                "{} could be of any of the types {}. The first is taken; an annotation would say which.",
                name.name,
                owners.join(", ")
            );
            remarks.push((Warning::AmbiguousName, name.span, message));
        }
    }
    Ok(candidates.swap_remove(0))
}

pub(super) fn constructor(
    cx: &mut Context,
    name: &LongName,
    expected: Type,
    usage: Usage,
) -> Result<Candidate<Constructor>> {
    if cx.index.expect(name.name, expected) {
        return Err(cx.unbound(Namespace::Constructor, name));
    }
    let (mut candidates, mut remarks) = (cx.constructors(name)?, Vec::new());
    let evident = cx.types.kind(expected).path();
    let is_evident = candidates.first().is_some_and(|first| Some(first.item.owner) == evident);
    let chosen = if is_evident && cx.types.is_certain(expected) {
        candidates.swap_remove(0)
    } else {
        match Known::new::<Constructor>(cx.types, expected)
            .filter(|it| !it.is_superfluous(cx.types, candidates.first()))
        {
            Some(mut known) => {
                if !known.is_certain {
                    Reliance::Constructor.warn(cx, name.span);
                }
                known.choose(cx, name, candidates, &mut remarks)?
            }
            None => innermost(cx, name, candidates, &mut remarks)?,
        }
    };
    report(cx, remarks, None);
    cx.chosen_constructor(&chosen, name.span, usage);
    Ok(chosen)
}

/// The fields of the `record` expression or pattern at a place, or the one that is read or assigned. If `is_whole`, they are to be
/// all the fields of their record.
pub(super) fn labels(
    cx: &mut Context,
    (names, record): (&[&LongName], Option<Span>),
    mut known: Option<Known>,
    is_whole: bool,
    usage: Usage,
) -> Result<Vec<Arc<Label>>> {
    let types = cx.types;
    if let Some(cursor) = names.iter().find(|name| cx.index.prefix_for(name.name).is_some()) {
        return Err(cx.unbound(Namespace::Label, cursor));
    }
    // One qualified field stands for all.
    let prefix = names.iter().find_map(|name| name.prefix.as_ref());
    let (mut fitness, mut remarks) = (FxHashMap::default(), Vec::new());
    let mut labels = Vec::with_capacity(names.len());
    for &name in names {
        let qualified =
            (name.prefix.is_none() && prefix.is_some()).then(|| LongName { prefix: prefix.cloned(), ..*name });
        let name = qualified.as_ref().unwrap_or(name);
        let mut candidates = cx.labels(name)?;
        let mut rate = |it: &Candidate<Label>| {
            *fitness.entry(it.item.owner).or_insert_with(|| Fit::of(types, it.item.owner, names, is_whole))
        };
        let mut is_needed = |known: &Known| {
            known.is_certain || !known.is_superfluous(types, candidates.iter().rev().max_by_key(|it| rate(it)))
        };
        let chosen = match known.as_mut().filter(|known| is_needed(known)) {
            Some(known) => {
                if !known.is_certain && !is_inline_record(types, known.ty) {
                    let (warning, message) = if record.is_some() { Reliance::Fields } else { Reliance::Field }.report();
                    remarks.push((warning, name.span, message));
                }
                known.choose(cx, name, candidates, &mut remarks)?
            }
            None => {
                if candidates.len() > 1 {
                    let best = candidates.iter().map(&mut rate).max();
                    let is_innermost = Some(rate(&candidates[0])) == best;
                    candidates.retain(|it| Some(rate(it)) == best);
                    if !is_innermost {
                        warn_disambiguated(cx, name);
                    }
                }
                innermost(cx, name, candidates, &mut remarks)?
            }
        };
        cx.chosen_label(&chosen, name.span, usage);
        labels.push(chosen.item);
    }
    report(cx, remarks, record);
    Ok(labels)
}

/// Tells the index which record some fields are of, in case one is the cursor. Failing the type, the others say.
pub(super) fn note_record(cx: &mut Context, names: &[&LongName], ty: Type) {
    if !names.iter().any(|name| cx.index.prefix_for(name.name).is_some()) {
        return;
    }
    let is_known = Known::record(cx.types, ty).is_some();
    let of_other = names.iter().filter(|_| !is_known).find_map(|name| Some(cx.labels(name).ok()?.first()?.item.record));
    cx.index.expect_fields(names.iter().map(|name| name.name), of_other.unwrap_or(ty));
}

/// How well a record type suits the fields that are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    LacksSome,
    HasOthers,
    Suits,
}

impl Fit {
    fn of(types: &Types, record: Path, names: &[&LongName], is_whole: bool) -> Self {
        let declaration = types.declaration(record);
        let labels = declaration.as_ref().and_then(|it| Label::of(&it.definition)).unwrap_or_default();
        let mut declared: Vec<Name> = labels.iter().map(|label| label.name).collect();
        declared.sort_unstable();
        if names.iter().any(|name| declared.binary_search(&name.name).is_err()) {
            Fit::LacksSome
        } else if is_whole && names.len() != labels.len() {
            Fit::HasOthers
        } else {
            Fit::Suits
        }
    }
}
