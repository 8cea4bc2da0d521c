//! Patterns. Checking one collects the variables that it binds, and leaves in force the equations of its GADT
//! constructors.

mod alias;
pub(super) mod constructor;

use std::collections::hash_map::Entry;

use pannier_base::{Diagnostic, Name, Namespace, Span, deep};
use pannier_syntax::ast::{self, LiteralKind, PatternKind as Source};
use pannier_syntax::{Warning, Warnings};
use rustc_hash::FxHashMap;

use super::closing::row_of;
use super::disambiguate::{self, Known};
use super::expected::meet_pattern;
use super::{Context, Reliance, Result, annotation, binding, expression, record, salvage};
use crate::declaration::About;
use crate::env::{Scoped, Site};
use crate::index::Sort;
use crate::modules;
use crate::tree::{Pattern, PatternKind, VarId};
use crate::types::{Kind, Level, Path, Possible, Predefined, Type};
use crate::uses::Usage;

/// A name that a pattern binds.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub name: Name,
    pub variable: VarId,
    pub ty: Type,
    pub span: Span,
    pub role: Role,
    pub warnings: Warnings,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Variable,
    /// `p as x`
    Alias,
    /// `(module M)`, which is written at this place.
    Module(Span),
}

impl Bound {
    /// Brings the name into scope.
    pub fn enter(&self, cx: &mut Context) -> Result<()> {
        if let Role::Module(pattern) = self.role {
            Reliance::Unpack.on(cx, self.ty, pattern);
            return modules::bind_unpacked(cx, self.name, self.span, self.variable, cx.types.instance(self.ty));
        }
        let mut declaration = binding::declaration(self.ty, self.span);
        declaration.about.alerts.extend(cx.inference.alerts.get(&self.variable).into_iter().flatten().cloned());
        cx.bind_value(self.name, self.variable, declaration);
        Ok(())
    }
}

/// Whether a pattern may bring new types into scope.
#[derive(Clone, Copy)]
pub(crate) enum Existentials {
    /// Existential types and equations have this scope.
    Scoped(Level),
    /// The place, as the end of "it cannot be matched in ...".
    Forbidden(&'static str),
}

/// Checks patterns that may not bind a name twice between them.
pub(crate) struct Patterns {
    pub bound: Vec<Bound>,
    /// The names that are given to existential types. They are also put in the current scope at once.
    pub type_names: Vec<(Name, Path)>,
    /// A constructor of a GADT has been met.
    pub refines: bool,
    /// A polymorphic variant has been met.
    pub has_tags: bool,
    existentials: Existentials,
    /// The level of the whole case, at which nothing is generalised.
    case_level: Level,
    /// Each name's variable, which the sides of an or-pattern share, and whether the name is taken here.
    names: FxHashMap<Name, (VarId, bool)>,
    /// The annotated patterns under an `as`, if this place is under one.
    annotations: Option<FxHashMap<Span, Type>>,
}

impl Patterns {
    pub fn new(existentials: Existentials) -> Self {
        Self {
            bound: Vec::new(),
            type_names: Vec::new(),
            refines: false,
            has_tags: false,
            existentials,
            case_level: if let Existentials::Scoped(scope) = existentials { scope } else { Level::INNERMOST },
            names: FxHashMap::default(),
            annotations: None,
        }
    }

    pub fn check(&mut self, cx: &mut Context, source: &ast::Pattern, expected: Type) -> Result<Pattern> {
        match deep(|| cx.with_attributes(&source.attributes, |cx| self.check_form(cx, source, expected))) {
            Err(_) if cx.index.is_tolerant() => Ok(self.salvage(cx, source, expected)),
            checked => checked,
        }
    }

    /// For an index, a pattern with an error matches anything, and still binds its variables.
    #[cold]
    fn salvage(&mut self, cx: &mut Context, source: &ast::Pattern, expected: Type) -> Pattern {
        // A variable that is bound already is refused again.
        salvage::variables(source).for_each(|name| drop(self.bind(cx, name, cx.types.variable(), Role::Variable)));
        Pattern { kind: PatternKind::Any, ty: cx.types.instance(expected), span: source.span }
    }

    /// The pattern of a `match`, as the part that matches values and the part that matches exceptions.
    pub fn check_case(
        &mut self,
        cx: &mut Context,
        source: &ast::Pattern,
        expected: Type,
    ) -> Result<[Option<Pattern>; 2]> {
        let types = cx.types;
        deep(|| match &source.kind {
            Source::Exception(inner) => {
                let exn = types.as_declared(types.predefined(Predefined::Exn, &[]));
                Ok([None, Some(self.check(cx, inner, exn)?)])
            }
            Source::Open(path, inner) => cx.scoped(|cx| {
                cx.open(path, false, path.span)?;
                self.check_case(cx, inner, expected)
            }),
            Source::Constraint(inner, written) if has_exception(inner) => {
                let written = annotation::written(cx, written)?;
                meet_pattern(cx, types.instance(written), types.instance(expected), source.span)?;
                self.check_case(cx, inner, written)
            }
            Source::Or(sides) => {
                let check =
                    |this: &mut Self, cx: &mut Context, side: &ast::Pattern| this.check_case(cx, side, expected);
                let mut sides =
                    cx.with_attributes(&source.attributes, |cx| self.alternatives(cx, sides, source.span, check))?;
                Ok([0, 1].map(|part| {
                    let mut sides: Vec<Pattern> = sides.iter_mut().filter_map(|side| side[part].take()).collect();
                    match sides[..] {
                        [] | [_] => sides.pop(),
                        _ => Some(Pattern { ty: sides[0].ty, kind: PatternKind::Or(sides), span: source.span }),
                    }
                }))
            }
            _ => Ok([Some(self.check(cx, source, expected)?), None]),
        })
    }

    fn check_form(&mut self, cx: &mut Context, source: &ast::Pattern, expected: Type) -> Result<Pattern> {
        let (types, span) = (cx.types, source.span);
        let ty = types.instance(expected);
        cx.index.term(span, ty);
        let kind = match &source.kind {
            Source::Any => PatternKind::Any,
            Source::Variable(name) if cx.index.expect(name.name, ty) => {
                return Err(cx.unbound(Namespace::Constructor, &(*name).into()));
            }
            Source::Variant(tag, _) if cx.index.offer_members(Sort::Tag, tag.name, ty) => return Err(cx.follow_on()),
            Source::Variable(name) => PatternKind::Variable(self.bind(cx, name.bound_at(span), ty, Role::Variable)?),
            Source::Alias(inner, name) => self.alias(cx, inner, *name, expected)?,
            Source::Constant(literal) => {
                let (constant, found) = expression::constant(types, literal)?;
                meet_pattern(cx, found, ty, span)?;
                PatternKind::Constant(constant)
            }
            Source::Range(ends)
                if let (&LiteralKind::Char(a), &LiteralKind::Char(b)) = (&ends[0].kind, &ends[1].kind) =>
            {
                meet_pattern(cx, types.predefined(Predefined::Char, &[]), ty, span)?;
                PatternKind::Range(a.min(b), a.max(b))
            }
            Source::Range(..) => return Err(Diagnostic::error(span, "Only characters can be the ends of a range")),
            Source::Tuple(parts) => self.tuple(cx, parts, expected, span)?,
            Source::Construct { constructor, existentials, argument } => {
                self.constructor(cx, constructor, existentials, argument.as_deref(), expected, span)?
            }
            Source::List(elements, end) => return self.list(cx, elements, *end, expected, span),
            Source::Variant(tag, argument) => self.tag(cx, tag.name, argument.as_deref(), expected, span)?,
            Source::Tags(name) => self.tags(cx, name, ty, span)?,
            Source::Record { fields, open } => self.record(cx, fields, *open, expected, span)?,
            Source::Array(elements) => {
                let element = content(cx, Predefined::Array, expected, span)?;
                types.want_kind(ty);
                PatternKind::Array(elements.iter().map(|it| self.check(cx, it, element)).collect::<Result<_>>()?)
            }
            Source::Lazy(inner) => {
                let content = content(cx, Predefined::Lazy, expected, span)?;
                PatternKind::Lazy(Box::new(self.check(cx, inner, content)?))
            }
            Source::Or(sides) => {
                PatternKind::Or(self.alternatives(cx, sides, span, |this, cx, side| this.check(cx, side, expected))?)
            }
            Source::Constraint(inner, written) => return self.annotated(cx, inner, written, ty, span),
            &Source::Unpack(ast::ModuleName { name: Some(name), span }) => {
                PatternKind::Variable(self.bind(cx, ast::Ident { name, span }, ty, Role::Module(source.span))?)
            }
            Source::Unpack(_) => PatternKind::Any,
            Source::Open(path, inner) => {
                return cx.scoped(|cx| cx.open(path, false, path.span).and_then(|()| self.check(cx, inner, expected)));
            }
            Source::Exception(_) => {
                let error = Diagnostic::error(span, "An exception cannot be matched here");
                return Err(error.note("Only a whole case of a match, or a side of its or-pattern, can be one."));
            }
            Source::Effect(..) => {
                let error = Diagnostic::error(span, "An effect cannot be matched here");
                return Err(error.note("Only a whole case of a match or a try can be one."));
            }
            Source::Extension(extension) => return Err(extension.error()),
        };
        match kind {
            _ if source.attributes.is_empty() => {}
            PatternKind::Variable(variable) | PatternKind::Alias(_, variable) => {
                cx.check_attributes(&source.attributes, &[Site::Declaration]);
                cx.inference.alerts.insert(variable, About::of(span, &source.attributes).alerts);
            }
            _ => cx.check_attributes(&source.attributes, &[Site::Plain]),
        }
        // A row that is known through a local equation is needed after the equation has gone.
        let ty = if matches!(kind, PatternKind::Variant(..)) { types.expand(ty) } else { ty };
        Ok(Pattern { kind, ty, span })
    }

    fn bind(&mut self, cx: &mut Context, ast::Ident { name, span }: ast::Ident, ty: Type, role: Role) -> Result<VarId> {
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') && name.rfind('#') > Some(0) {
            return Err(Diagnostic::error(span, format!("{name} is not a valid name for a value"))
                .note("Operators with a # after their first character are reserved for preprocessors."));
        }
        let variable = match self.names.entry(name) {
            Entry::Vacant(entry) => entry.insert((cx.written_variable(name, span, ty), true)).0,
            Entry::Occupied(mut entry) => {
                if std::mem::replace(&mut entry.get_mut().1, true) {
                    let error = Diagnostic::error(span, format!("The name {name} is bound twice"));
                    return Err(error.label(cx.variables[entry.get().0].span, "it is first bound here"));
                }
                entry.get().0
            }
        };
        cx.index.term(span, ty);
        if !matches!(role, Role::Module(_)) {
            let first = cx.variables[variable].span;
            cx.index.variable(name, span, first);
        }
        self.bound.push(Bound { name, variable, ty, span, role, warnings: cx.warnings });
        Ok(variable)
    }

    fn alias(
        &mut self,
        cx: &mut Context,
        inner: &ast::Pattern,
        name: ast::Ident,
        expected: Type,
    ) -> Result<PatternKind> {
        let types = cx.types;
        self.annotations.get_or_insert_default();
        let inner = self.check(cx, inner, expected)?;
        let annotations = self.annotations.get_or_insert_default();
        let ty = types.deeper(|| alias::rebuilt_type(types, annotations, &inner))?;
        types.generalize(ty);
        Ok(PatternKind::Alias(Box::new(inner), self.bind(cx, name, ty, Role::Alias)?))
    }

    fn annotated(
        &mut self,
        cx: &mut Context,
        inner: &ast::Pattern,
        written: &ast::Type,
        ty: Type,
        span: Span,
    ) -> Result<Pattern> {
        let written = annotation::written(cx, written)?;
        meet_pattern(cx, cx.types.instance(written), ty, span)?;
        let mut inner = self.check(cx, inner, written)?;
        inner.span = span;
        if let Some(annotations) = &mut self.annotations {
            annotations.insert(span, written);
        }
        Ok(inner)
    }

    fn tuple(&mut self, cx: &mut Context, parts: &[ast::Pattern], expected: Type, span: Span) -> Result<PatternKind> {
        let types = cx.types;
        let components = match types.kind(expected) {
            Kind::Tuple(components) if components.len() == parts.len() => components,
            _ => {
                let components = types.apart(|| {
                    let components: std::rc::Rc<[Type]> = parts.iter().map(|_| types.variable()).collect();
                    meet_pattern(cx, types.make(Kind::Tuple(components.clone())), expected, span).map(|()| components)
                })?;
                components.iter().for_each(|&component| types.generalize_structure(component));
                components
            }
        };
        let parts = parts.iter().zip(components.iter()).map(|(part, &ty)| self.check(cx, part, ty));
        Ok(PatternKind::Tuple(parts.collect::<Result<_>>()?))
    }

    fn record(
        &mut self,
        cx: &mut Context,
        fields: &[ast::FieldPattern],
        open: bool,
        ty: Type,
        span: Span,
    ) -> Result<PatternKind> {
        let types = cx.types;
        let known = Known::record(types, ty);
        let record = if known.is_some() { ty } else { types.variable() };
        let names: Vec<&ast::LongName> = fields.iter().map(|field| &field.label).collect();
        disambiguate::note_record(cx, &names, ty);
        fields.iter().for_each(|field| cx.index.pun(field.label.span, field.pattern.span));
        let mut written: Vec<_> = disambiguate::labels(cx, (&names, Some(span)), known, false, Usage::Read)?
            .into_iter()
            .zip(fields)
            .collect();
        written.sort_by_key(|field| field.0.index);
        let mut typed = Vec::with_capacity(written.len());
        for (label, field) in written {
            let content = types.deeper(|| {
                let (content, owner) = types.instance_of_label(&label);
                record::meet_owner(types, &field.label, owner, types.instance(record))
                    .map(|()| types.open_poly(content).1)
            })?;
            types.generalize_structure(content);
            typed.push((label, self.check(cx, &field.pattern, content)?));
        }
        record::reject_repeats(typed.iter().map(|field| &field.0), span)?;
        if !open
            && typed.len() < typed[0].0.count as usize
            && cx.warnings.is_enabled(Warning::MissingRecordFieldPattern)
        {
            let all = record::all_labels(types, &typed[0].0);
            let is_missing = |index| typed.binary_search_by_key(&index, |field| field.0.index).is_err();
            let missing: Vec<_> = all.iter().filter(|label| is_missing(label.index)).map(|label| &**label).collect();
            let message =
                format!("this pattern leaves out {}. End it with `; _` if that is meant.", record::list(&missing));
            cx.warn(Warning::MissingRecordFieldPattern, span, message);
        }
        meet_pattern(cx, types.instance(record), ty, span)?;
        Ok(PatternKind::Record(typed))
    }

    /// Notes that a match names these tags, each with the type of its argument if it has one.
    fn mention(&mut self, cx: &Context, tags: &[(Name, Option<Type>)], ty: Type, span: Span) -> Result<()> {
        let types = cx.types;
        let possible = |argument: Option<Type>| {
            let arguments = types.list(argument.as_slice());
            types.make(Kind::Possible(Possible { constant: argument.is_none(), arguments, matched: true }))
        };
        self.has_tags = true;
        let tags = tags.iter().map(|&(name, argument)| (name, possible(argument))).collect();
        meet_pattern(cx, types.variant(tags, types.variable(), false), ty, span)
    }

    fn tag(
        &mut self,
        cx: &mut Context,
        name: Name,
        argument: Option<&ast::Pattern>,
        ty: Type,
        span: Span,
    ) -> Result<PatternKind> {
        let types = cx.types;
        let content = types.deeper(|| {
            let content = argument.map(|_| types.variable());
            self.mention(cx, &[(name, content)], ty, span).map(|()| content)
        })?;
        content.into_iter().for_each(|it| types.generalize_structure(it));
        let argument = argument.zip(content).map(|(argument, content)| self.check(cx, argument, content).map(Box::new));
        Ok(PatternKind::Variant(name, argument.transpose()?))
    }

    /// `#t`
    fn tags(&mut self, cx: &mut Context, name: &ast::LongName, ty: Type, span: Span) -> Result<PatternKind> {
        let types = cx.types;
        let (path, declaration) = cx.type_named(name)?;
        let arguments: Vec<Type> = declaration.parameters.iter().map(|_| types.variable()).collect();
        let row = row_of(types, types.named(path, &arguments)).filter(|row| types.is_settled(row));
        let present = |&(name, tag): &(Name, Type)| match types.kind(tag) {
            Kind::Present(argument) => Some((name, argument)),
            _ => None,
        };
        let tags: Vec<_> = row.iter().flat_map(|row| row.tags.iter()).filter_map(present).collect();
        self.mention(cx, &tags, ty, span)?;
        let ty = types.expand(ty);
        let any = |ty| Box::new(Pattern { kind: PatternKind::Any, ty, span });
        match tags[..] {
            [] => {
                Err(Diagnostic::error(name.span, format!("The type {name} is not an exact polymorphic variant type")))
            }
            [(name, argument)] => Ok(PatternKind::Variant(name, argument.map(any))),
            _ => {
                let side = |&(name, argument): &(Name, Option<Type>)| Pattern {
                    kind: PatternKind::Variant(name, argument.map(any)),
                    ty,
                    span,
                };
                Ok(PatternKind::Or(tags.iter().map(side).collect()))
            }
        }
    }

    /// Checks the sides of an or-pattern. What one side learns of types does not outlast it.
    fn alternatives<T>(
        &mut self,
        cx: &mut Context,
        sides: &[ast::Pattern],
        span: Span,
        mut check: impl FnMut(&mut Self, &mut Context, &ast::Pattern) -> Result<T>,
    ) -> Result<Vec<T>> {
        let types = cx.types;
        let (start, equations, existentials) = (self.bound.len(), types.equation_count(), self.existentials);
        let (mut checked, mut first) = (Vec::with_capacity(sides.len()), Vec::new());
        let type_names = self.type_names.len();
        for side in sides {
            checked.push(types.deeper(|| {
                if let Existentials::Scoped(scope) = &mut self.existentials {
                    *scope = types.level();
                }
                cx.scoped(|cx| check(self, cx, side))
            })?);
            self.type_names.truncate(type_names);
            types.take_equations(equations);
            let mut bound = self.bound.split_off(start);
            for it in &mut bound {
                self.names.insert(it.name, (it.variable, false));
                it.ty = types.instance(it.ty);
                meet_pattern(cx, it.ty, types.variable(), it.span)?;
            }
            match checked.len() {
                1 => first = bound,
                count => same_variables(
                    cx,
                    &first,
                    bound,
                    if count == sides.len() { span } else { sides[0].span.to(side.span) },
                )?,
            }
        }
        self.names.extend(first.iter().map(|it| (it.name, (it.variable, true))));
        self.bound.append(&mut first);
        self.existentials = existentials;
        Ok(checked)
    }
}

/// The type of the content, where the pattern at `span` matches a `container` of type `ty`.
fn content(cx: &Context, container: Predefined, ty: Type, span: Span) -> Result<Type> {
    let types = cx.types;
    let content = types.deeper(|| {
        let content = types.variable();
        meet_pattern(cx, types.predefined(container, &[content]), ty, span).map(|()| content)
    })?;
    types.generalize_structure(content);
    Ok(content)
}

fn same_variables(cx: &Context, left: &[Bound], mut right: Vec<Bound>, span: Span) -> Result<()> {
    let types = cx.types;
    let one_sided = |it: &Bound| {
        let message = format!("Not every side of this or-pattern binds {}", it.name);
        Diagnostic::error(span, message).label(it.span, "it is bound here")
    };
    right.sort_by_key(|it| it.variable);
    for it in left {
        let other = right.binary_search_by_key(&it.variable, |other| other.variable).map_err(|_| one_sided(it))?;
        types.unify(it.ty, right[other].ty).map_err(|mismatch| {
            let has = format!("The first side of this or-pattern gives {} the type", it.name);
            mismatch.diagnostic(types, span, &has, "but a later side gives it")
        })?;
    }
    if left.len() == right.len() {
        return Ok(());
    }
    right.iter().find(|other| left.iter().all(|it| it.name != other.name)).map_or(Ok(()), |other| Err(one_sided(other)))
}

/// Which forms occur in patterns, as far as that changes how they are checked.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub has_constructors: bool,
    pub has_tags: bool,
}

impl Survey {
    pub fn of<'a>(patterns: impl IntoIterator<Item = &'a ast::Pattern>) -> Self {
        let mut survey = Self::default();
        for part in patterns.into_iter().flat_map(ast::Pattern::parts) {
            survey.has_constructors |= matches!(part.kind, Source::Construct { .. } | Source::List(..));
            survey.has_tags |= matches!(part.kind, Source::Variant(..) | Source::Tags(_));
        }
        survey
    }
}

/// Whether a case matches an exception.
fn has_exception(source: &ast::Pattern) -> bool {
    deep(|| match &source.kind {
        Source::Exception(_) => true,
        Source::Constraint(inner, _) | Source::Open(_, inner) => has_exception(inner),
        Source::Or(sides) => sides.iter().any(has_exception),
        _ => false,
    })
}
