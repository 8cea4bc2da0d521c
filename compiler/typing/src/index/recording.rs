//! Takes notes while a unit is checked, and makes an index of them once its types can no longer change.

use pannier_base::{Name, Span, UnitPath};
use pannier_syntax::ast::{self, ArgLabel};
use rustc_hash::FxHashSet;

use super::calls::OpenCall;
use super::offers::Cursor;
use super::{Declared, Index, Match, Occurrence, Question, Sort, facts};
use crate::declaration::{Constructor, Definition, TypeDeclaration};
use crate::signature::{Item, ItemKind, is_hidden};
use crate::types::{Level, Path, PathKind, Type, Types};

/// Above every place in the program, with room for more levels.
const AFTERWARDS: Level = Level(u32::MAX / 2);

/// Unless there is a question, it keeps nothing.
#[derive(Default)]
pub(crate) struct Indexer {
    pub(super) question: Option<Question>,
    pub(super) index: Index,
    pub(super) cursor: Cursor,
    pub(super) call: Option<OpenCall>,
    terms: Vec<(Span, Type)>,
    visited: FxHashSet<Span>,
}

impl Indexer {
    pub fn asking(question: Question) -> Self {
        Self { question: Some(question), ..Self::default() }
    }

    #[inline]
    pub fn is_tolerant(&self) -> bool {
        self.question.is_some()
    }

    #[inline]
    pub fn wants_types(&self) -> bool {
        matches!(self.question, Some(Question::Types))
    }

    #[inline]
    fn wants_names(&self) -> bool {
        matches!(self.question, Some(Question::Names | Question::Types | Question::Call(_)))
    }

    /// Whether the items that follow can add nothing.
    pub fn is_answered(&self) -> bool {
        self.cursor.is_found() || self.call.is_some()
    }

    /// Notes that the checking of an expression has begun.
    #[inline]
    pub fn visit(&mut self, span: Span) {
        if self.is_tolerant() {
            self.visited.insert(span);
        }
    }

    pub fn is_visited(&self, span: Span) -> bool {
        self.visited.contains(&span)
    }

    pub fn term(&mut self, span: Span, ty: Type) {
        if self.wants_types() {
            self.terms.push((span, ty));
        }
    }

    pub fn parameter(&mut self, span: Span, ty: Type) {
        if self.wants_types() {
            self.terms.push((span, ty));
            self.index.parameters.push(span.plain());
        }
    }

    fn occurrence(&mut self, span: Span, is_declaration: bool, (sort, name): (Sort, Name), place: Span) {
        if self.wants_names() && !span.is_none() && !is_hidden(name) {
            let declared = Declared::new(sort, name, place);
            self.index.occurrences.push(Occurrence { span, is_declaration, sort, declared, unit: None });
        }
    }

    /// Notes that the name at `span` stands for the declaration at `place`.
    pub fn name(&mut self, span: Span, sort: Sort, name: Name, place: Span) {
        self.occurrence(span, false, (sort, name), place);
    }

    pub fn declaration(&mut self, sort: Sort, name: Name, span: Span) {
        self.occurrence(span, true, (sort, name), span);
    }

    /// Notes an item that is neither a type nor a module.
    pub fn item(&mut self, item: &Item) {
        match &item.kind {
            ItemKind::Extension(constructor) => return self.constructor(constructor),
            ItemKind::Value(value) if self.wants_names() => self.index.items.push(value.about.span.plain()),
            _ => {}
        }
        self.declaration(item.key().namespace.into(), item.name, item.about().span);
    }

    /// Notes a variable of a pattern, which an earlier side of an or-pattern may have declared at `first`.
    pub fn variable(&mut self, name: Name, span: Span, first: Span) {
        self.occurrence(span, true, (Sort::Value, name), first);
    }

    /// Notes that the path at `span` stands for `module`.
    pub fn module(&mut self, types: &Types, span: Span, name: Name, module: Path) {
        if !self.wants_names() || span.is_none() {
            return;
        }
        let place = match types.paths.kind(module) {
            PathKind::Unit(_) => Span::default(),
            _ => types.module(module).map_or_else(Span::default, |it| it.about.span),
        };
        let (sort, unit) = (Sort::Module, unit_of(types, module));
        let declared = Declared::new(sort, name, place);
        self.index.occurrences.push(Occurrence { span, is_declaration: false, sort, declared, unit });
    }

    pub fn module_declaration(&mut self, types: &Types, name: Name, module: Path) {
        if self.wants_names()
            && let Some(span) = types.module(module).map(|it| it.about.span).filter(|span| !span.is_none())
        {
            let (sort, unit) = (Sort::Module, unit_of(types, module));
            let declared = Declared::new(sort, name, span);
            self.index.occurrences.push(Occurrence { span, is_declaration: true, sort, declared, unit });
        }
    }

    /// Notes a type with its constructors or fields.
    pub fn type_declaration(&mut self, types: &Types, name: Name, path: Path) {
        let Some(declaration) = self.wants_names().then(|| types.declaration(path)).flatten() else { return };
        self.declaration(Sort::Type, name, declaration.about.span);
        self.parts(&declaration);
        // A definition that repeats another must spell its parts alike.
        if let Some(original) = declaration.manifest.and_then(|ty| types.declaration(types.kind(ty).path()?)) {
            types.link_parts(&original, &declaration);
        }
    }

    fn parts(&mut self, declaration: &TypeDeclaration) {
        match &declaration.definition {
            Definition::Variant(all) => all.iter().for_each(|it| self.constructor(it)),
            Definition::Record(all) => all.iter().for_each(|it| self.declaration(Sort::Field, it.name, it.about.span)),
            _ => {}
        }
    }

    fn constructor(&mut self, constructor: &Constructor) {
        self.declaration(Sort::Constructor, constructor.name, constructor.about.span);
        constructor.inline_record.iter().for_each(|record| self.parts(record));
    }

    /// Notes a pun, if the name at `left` and the phrase at `right` are one.
    pub fn pun(&mut self, left: Span, right: Span) {
        if self.wants_names() && left.start == right.start {
            self.index.puns.push(right.plain());
        }
    }

    /// Notes the labels that a type gives to the parameters of the function that is declared at `function`.
    pub fn labels_of_type(&mut self, function: Span, mut ty: &ast::Type) {
        while self.wants_names() {
            ty = match &ty.kind {
                ast::TypeKind::Poly(_, body) => body,
                ast::TypeKind::Arrow(label, _, result) => {
                    self.label(ty.span, true, *label, function);
                    result
                }
                _ => return,
            };
        }
    }

    /// Notes the labels of the function that a binding defines.
    pub fn labels_of_binding(&mut self, binding: &ast::Binding) {
        let ast::PatternKind::Variable(name) = &binding.pattern.kind else { return };
        if let Some(ast::BindingConstraint::Type(ty) | ast::BindingConstraint::LocallyAbstract(_, ty)) =
            binding.constraint.as_deref()
        {
            self.labels_of_type(name.span, ty);
        }
        let mut value = &binding.value;
        while self.wants_names()
            && let ast::ExprKind::Function(function) = &value.kind
        {
            for parameter in &function.parameters {
                if let ast::Parameter::Value(it) = parameter {
                    self.label(it.span, true, it.label, name.span);
                }
            }
            let ast::FunctionBody::Expr(body) = &function.body else { return };
            value = body;
        }
    }

    /// The declaration of a function that has just been checked, if it is a name.
    pub(super) fn function_named(&self, callee: &ast::Expr) -> Option<Declared> {
        let ast::ExprKind::Name(name) = &callee.kind else { return None };
        self.index.occurrences.last().filter(|it| it.span == name.span).map(|it| it.declared)
    }

    pub(super) fn labels_of_call(&mut self, callee: &ast::Expr, arguments: &[ast::Argument]) {
        let Some(Declared { span: function, .. }) = self.function_named(callee) else { return };
        let mut previous = callee.span;
        for ast::Argument { label, value } in arguments {
            let span = Span { start: previous.end.min(value.span.start), ..value.span };
            self.label(span, false, *label, function);
            previous = value.span;
        }
    }

    fn label(&mut self, span: Span, is_declaration: bool, label: ArgLabel, function: Span) {
        label.name().into_iter().for_each(|name| self.occurrence(span, is_declaration, (Sort::Label, name), function));
    }

    /// Notes that a module expression, which stands at `functor`, is given an argument at `whole`.
    pub fn application(&mut self, types: &Types, module: Option<Path>, functor: Span, whole: Span) {
        if !self.wants_names() {
            return;
        }
        match self.index.applications.iter_mut().rfind(|it| it.1 == functor) {
            Some(partial) => partial.1 = whole,
            None => self.index.applications.extend(module.and_then(|it| unit_of(types, it)).map(|unit| (unit, whole))),
        }
    }

    pub fn cases(&mut self, span: Span, cases: &[ast::Case], missing: Vec<String>) {
        let cases = cases.iter().map(|case| (case.pattern.span.plain(), case.body.span.plain())).collect();
        self.index.matches.push(Match { span: span.plain(), cases, missing });
    }

    /// Gives the index of the unit `viewer`.
    pub fn finish(self, types: &Types, viewer: UnitPath) -> Index {
        let Self { question, mut index, cursor, call, terms, .. } = self;
        types.at_level(AFTERWARDS, || {
            (index.terms, index.types) = facts::of_terms(types, viewer, terms);
            types.paths.viewer.set(Some(viewer));
            index.call = call.map(|call| call.finish(types));
            if let Some(Question::Completion(prefix)) = question {
                index.offers = cursor.finish(types, &prefix);
            }
        });
        index.occurrences.sort_unstable();
        index.occurrences.dedup();
        index
    }
}

fn unit_of(types: &Types, module: Path) -> Option<UnitPath> {
    // An instance that a manifest makes is a unit, and an alias of an application.
    let unit = |path| if let PathKind::Unit(unit) = types.paths.kind(path) { Some(unit) } else { None };
    unit(types.canonical_module(module)).or_else(|| unit(module))
}
