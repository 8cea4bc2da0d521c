//! Completion. The editor puts a name that nothing declares at the cursor. Where the checker looks that up, it notes
//! what is in scope and what is expected there. The offers are ranked at the end, when the types are best known.

use std::sync::Arc;

use pannier_base::{Name, Span};
use pannier_syntax::ast::ArgLabel;
use serde::{Deserialize, Serialize};

use super::stubs::may_build;
use super::{Declared, Indexer, Question, Sort, qualifier};
use crate::declaration::{Constructor, Definition, Label};
use crate::types::{Kind, Printer, Type, Types};

pub const LOWERCASE_CURSOR: &str = "x'cursor'";
pub const CAPITALISED_CURSOR: &str = "X'cursor'";

pub(crate) fn is_cursor(name: Name) -> bool {
    name == LOWERCASE_CURSOR || name == CAPITALISED_CURSOR
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Offer {
    pub declared: Declared,
    pub sort: Sort,
    /// What has to stand before the name: a sigil, or the module of a constructor that is out of scope.
    pub lead: String,
    /// Its type, if it has one.
    pub detail: String,
    pub is_function: bool,
}

/// A name that could stand at the cursor.
pub(crate) struct Candidate {
    sort: Sort,
    name: Name,
    place: Span,
    lead: String,
    ty: Option<Type>,
    /// What a constructor takes.
    arguments: Vec<Type>,
}

impl Candidate {
    pub fn new(sort: Sort, name: Name, place: Span, ty: Option<Type>) -> Self {
        Self { sort, name, place, lead: String::new(), ty, arguments: Vec::new() }
    }

    pub fn constructor(it: &Constructor) -> Self {
        Self {
            arguments: it.arguments.clone(),
            ..Self::new(Sort::Constructor, it.name, it.about.span, Some(it.result))
        }
    }

    pub fn field(it: &Arc<Label>) -> Self {
        Self::new(Sort::Field, it.name, it.about.span, Some(it.ty))
    }

    fn after(self, lead: &str) -> Self {
        Self { lead: lead.to_owned(), ..self }
    }
}

/// How well a candidate suits the expected type, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It has that type, or the type itself lists it.
    Exact,
    /// It gives that type once it has its arguments.
    Applied,
    /// It would suit anything, or nothing is expected.
    Unknown,
    /// It is a module, and so may lead to anything.
    Indirect,
    Wrong,
}

/// What the check has found out about the cursor. Some source is checked twice, and the first time counts.
#[derive(Default)]
pub(super) struct Cursor {
    site: Option<Sort>,
    is_qualified: bool,
    /// Nearest first.
    in_scope: Vec<Candidate>,
    /// Of the expression or pattern, or of the record or object that the name is a member of.
    expected: Option<Type>,
    /// The record's other fields.
    taken: Vec<Name>,
    /// The type of the function that the cursor is an argument of, the labels of all its arguments, and its own.
    call: Option<(Type, Vec<ArgLabel>, ArgLabel)>,
}

impl Indexer {
    /// If this is the cursor's name, and is met for the first time, what the offers must start with.
    #[inline]
    pub fn prefix_for(&self, name: Name) -> Option<&str> {
        let Some(Question::Completion(prefix)) = &self.question else { return None };
        (is_cursor(name) && !self.cursor.is_found()).then_some(prefix)
    }

    /// Notes the type that is expected of a name, and tells whether that is the cursor's.
    #[inline]
    pub fn expect(&mut self, name: Name, ty: Type) -> bool {
        let is_cursor = self.prefix_for(name).is_some();
        if is_cursor {
            self.cursor.expected = self.cursor.expected.or(Some(ty));
        }
        is_cursor
    }

    /// Notes the type of a record, if one of the fields that are written is the cursor.
    pub fn expect_fields(&mut self, names: impl Iterator<Item = Name> + Clone, record: Type) {
        if self.is_tolerant() && names.clone().any(|name| self.expect(name, record)) {
            self.cursor.taken = names.collect();
        }
    }

    /// Notes that the cursor stands for a name of this sort.
    pub fn offer(&mut self, site: Sort, is_qualified: bool, in_scope: Vec<Candidate>) {
        (self.cursor.site, self.cursor.is_qualified, self.cursor.in_scope) = (Some(site), is_qualified, in_scope);
    }

    /// Notes a tag or a method, which only a type can list. Tells whether it is the cursor.
    pub fn offer_members(&mut self, site: Sort, name: Name, ty: Type) -> bool {
        let is_cursor = self.expect(name, ty);
        if is_cursor {
            self.offer(site, false, Vec::new());
        }
        is_cursor
    }
}

impl Cursor {
    pub fn is_found(&self) -> bool {
        self.site.is_some()
    }

    pub fn in_call(&mut self, function: Type, given: Vec<ArgLabel>, own: ArgLabel) {
        self.call.get_or_insert((function, given, own));
    }

    pub fn finish(mut self, types: &Types, prefix: &str) -> Option<Vec<Offer>> {
        let site = self.site?;
        let mut in_scope = std::mem::take(&mut self.in_scope);
        let listed = self.expected.filter(|_| site == Sort::Field || !self.is_qualified);
        let mut listed = listed.map(|ty| members(types, site, ty)).unwrap_or_default();
        for member in &mut listed {
            let is_same = |it: &Candidate| (it.sort, it.name, it.place) == (member.sort, member.name, member.place);
            if let Some(position) = in_scope.iter().position(is_same) {
                *member = in_scope.remove(position);
            }
        }
        if site == Sort::Field && !listed.is_empty() {
            in_scope.clear();
        }
        let is_term = matches!(site, Sort::Value | Sort::Constructor);
        let expected = self.expected.filter(|&ty| is_term && !types.is_variable(types.expand(ty)));
        let mut ranked: Vec<_> = listed.into_iter().map(|it| (Fit::Exact, it)).collect();
        ranked.extend(in_scope.into_iter().map(|it| (fit(types, &it, site, expected), it)));
        if site == Sort::Label || prefix.is_empty() {
            ranked.extend(self.labels(types).into_iter().map(|it| (Fit::Applied, it)));
        }
        ranked.retain(|(_, it)| it.name.starts_with(prefix) && !is_cursor(it.name) && !self.taken.contains(&it.name));
        ranked.sort_by_key(|it| it.0);
        Some(ranked.into_iter().map(|(_, it)| offer(types, it)).collect())
    }

    /// Those that the call has not been given. An optional one may be passed with either sigil.
    fn labels(&self, types: &Types) -> Vec<Candidate> {
        let Some((function, given, own)) = &self.call else { return Vec::new() };
        let mut arrows = types.arrows(*function).0;
        arrows.retain(|arrow| arrow.label.is_optional() || !own.is_optional());
        arrows.sort_by_key(|arrow| arrow.label.is_optional());
        let label = |arrow: crate::types::Arrow| {
            let name = arrow.label.name().filter(|&name| given.iter().all(|it| it.name() != Some(name)))?;
            let ty = match types.kind(arrow.parameter) {
                Kind::Named(_, content) if arrow.label.is_optional() && !own.is_optional() => *content.first()?,
                _ => arrow.parameter,
            };
            Some(Candidate::new(Sort::Label, name, Span::default(), Some(ty)).after(if own.is_optional() {
                "?"
            } else {
                "~"
            }))
        };
        arrows.into_iter().filter_map(label).collect()
    }
}

/// The names that a type lists, and that could stand at such a site.
fn members(types: &Types, site: Sort, ty: Type) -> Vec<Candidate> {
    let ty = types.expand(ty);
    let is_term = matches!(site, Sort::Value | Sort::Constructor);
    match types.kind(ty) {
        Kind::Named(path, _) => match types.declaration(path).as_ref().map(|it| &it.definition) {
            Some(Definition::Record(all)) if site == Sort::Field => all.iter().map(Candidate::field).collect(),
            Some(Definition::Variant(all)) if is_term => {
                let named = all.iter().filter(|it| it.name != "::" && may_build(types, it, ty));
                named.map(|it| Candidate::constructor(it).after(&qualifier(types, path))).collect()
            }
            _ => Vec::new(),
        },
        Kind::Variant(row) if is_term || site == Sort::Tag => {
            let tag = |&(name, tag): &(Name, Type)| {
                let argument = match types.kind(tag) {
                    Kind::Present(argument) => argument,
                    Kind::Possible(it) => it.arguments.first().copied(),
                    _ => return None,
                };
                Some(Candidate::new(Sort::Tag, name, Span::default(), argument).after("`"))
            };
            types.whole_row(&row).tags.iter().filter_map(tag).collect()
        }
        Kind::Object(..) if site == Sort::Method => {
            let method = |&(name, ty): &(Name, Type)| Candidate::new(Sort::Method, name, Span::default(), Some(ty));
            types.methods(ty).map(|object| object.methods.iter().map(method).collect()).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn fit(types: &Types, candidate: &Candidate, site: Sort, expected: Option<Type>) -> Fit {
    let is_term = |sort| matches!(sort, Sort::Value | Sort::Constructor);
    if candidate.sort != site && !(is_term(site) && is_term(candidate.sort)) {
        return if candidate.sort == Sort::Module { Fit::Indirect } else { Fit::Wrong };
    }
    let (Some(expected), Some(ty)) = (expected, candidate.ty) else { return Fit::Unknown };
    let unifies = |ty| types.probe(|| types.unify(types.instance(ty), types.instance(expected)).is_ok());
    let results = std::iter::once(ty).chain(types.arrows(ty).0.into_iter().map(|arrow| arrow.result));
    match results.enumerate().find(|&(_, result)| unifies(result)) {
        Some((_, result)) if types.is_variable(result) => Fit::Unknown,
        Some((0, _)) => Fit::Exact,
        Some(_) => Fit::Applied,
        None => Fit::Wrong,
    }
}

fn offer(types: &Types, Candidate { sort, name, place, lead, ty, arguments }: Candidate) -> Offer {
    let mut printer = Printer::new(types, &arguments.iter().copied().chain(ty).collect::<Vec<_>>());
    let taken: Vec<String> = arguments.iter().map(|&ty| printer.atom(ty)).collect();
    let result = ty.map(|ty| printer.ty(ty)).unwrap_or_default();
    let detail = if taken.is_empty() { result } else { format!("{} -> {result}", taken.join(" * ")) };
    let is_function = ty.is_some_and(|ty| matches!(types.kind(ty), Kind::Arrow(_)));
    Offer { declared: Declared::new(sort, name, place), sort, lead, detail, is_function }
}
