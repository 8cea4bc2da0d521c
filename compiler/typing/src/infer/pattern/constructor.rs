//! Patterns of constructors: their existential types, the equations of GADTs, and list literals.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, LongName, PatternKind as Source};

use super::{Existentials, Patterns, content};
use crate::Result;
use crate::context::Context;
use crate::declaration::{Constructor, Definition, Mapper, TypeDeclaration};
use crate::infer::constructor::{check_arity, list_constructor, predefined};
use crate::infer::expected::{meet_pattern, pattern_refusal};
use crate::infer::{Reliance, annotation, disambiguate, record};
use crate::tree::{Access, ConstructorUse, Pattern, PatternKind};
use crate::types::{Copier, Kind, Level, Path, Predefined, PredefinedException, Type, Types};
use crate::uses::Usage;

/// The types of a constructor's arguments and result, with a new abstract type for each existential.
pub(in crate::infer) fn open(types: &Types, constructor: &Constructor, scope: Level, span: Span) -> (Vec<Type>, Type) {
    let mut copier = Copier::instances(types);
    for &existential in &constructor.existentials {
        let name = match types.kind(existential) {
            Kind::Variable(Some(name)) => format!("${name}"),
            _ => format!("${}", constructor.name),
        };
        copier.bind(existential, types.named(types.locally_abstract(Name::from(&name), scope, span), &[]));
    }
    (copier.types(&constructor.arguments), copier.copy(constructor.result))
}

impl Patterns {
    pub(super) fn constructor(
        &mut self,
        cx: &mut Context,
        name: &LongName,
        type_names: &[ast::Ident],
        argument: Option<&ast::Pattern>,
        ty: Type,
        span: Span,
    ) -> Result<PatternKind> {
        let chosen = disambiguate::constructor(cx, name, ty, Usage::Match)?;
        let (constructor, identity) = (chosen.item, chosen.identity);
        let arity = constructor.arguments.len();
        if let (Existentials::Forbidden(place), [_, ..]) = (self.existentials, &constructor.existentials[..]) {
            let message = format!("The constructor {name} has existential types, so it cannot be matched in {place}");
            return Err(Diagnostic::error(span, message).note("Use a match."));
        }
        let (argument, written) = match argument.map(|it| &it.kind) {
            Some(Source::Constraint(inner, written)) if arity > 1 || !type_names.is_empty() => {
                (Some(&**inner), Some(&**written))
            }
            _ if type_names.is_empty() => (argument, None),
            _ => return Err(Diagnostic::error(span, "A pattern that names existential types needs a type annotation")),
        };
        let given = spread(cx, argument, arity);
        check_arity(&constructor, name, given.len(), span)?;
        if let Some(argument) = given.first().filter(|_| is_informative(&constructor, identity.as_ref()))
            && argument.parts().any(|it| matches!(it.kind, Source::Constant(_) | Source::Range(..)))
        {
            let message = format!("what {name} carries is only for information, and may change. Match it with _.");
            cx.warn(Warning::FragileLiteralPattern, argument.span, message);
        }
        if constructor.inline_record.is_some() && given.iter().any(|argument| is_annotated(argument)) {
            return Err(record::escapes(given[0].span));
        }
        self.refines |= constructor.generalized;
        let equations = cx.types.equation_count();
        let parameters = match written {
            Some(written) => self.annotated_arguments(cx, &constructor, type_names, written, ty, span)?,
            None => self.arguments(cx, &constructor, ty, span)?,
        };
        if cx.types.has_doubtful_equation(equations, ty) {
            Reliance::Equation.warn(cx, span);
        }
        let arguments = given.iter().zip(parameters).map(|(given, parameter)| self.check(cx, given, parameter));
        Ok(PatternKind::Construct(ConstructorUse { constructor, identity }, arguments.collect::<Result<_>>()?))
    }

    fn scope(&self, types: &Types) -> Level {
        match self.existentials {
            Existentials::Scoped(scope) => scope,
            Existentials::Forbidden(_) => types.level(),
        }
    }

    /// The types of the arguments, where the constructor is matched against a value of type `ty`.
    fn arguments(&self, cx: &Context, constructor: &Constructor, ty: Type, span: Span) -> Result<Vec<Type>> {
        let (types, scope) = (cx.types, self.scope(cx.types));
        let arguments = types.deeper(|| {
            let (arguments, result) = open(types, constructor, scope, span);
            self.meet_result(cx, constructor, result, types.instance(ty), span)?;
            // An existential is one type only as long as the matched value has one.
            if let (Existentials::Scoped(_), [_, ..]) = (self.existentials, &constructor.existentials[..]) {
                types.variables(&[result]).into_iter().for_each(|it| types.force_level(it, self.case_level));
            }
            Result::Ok(arguments)
        })?;
        arguments.iter().for_each(|&argument| types.generalize_structure(argument));
        Ok(arguments)
    }

    fn meet_result(&self, cx: &Context, constructor: &Constructor, result: Type, ty: Type, span: Span) -> Result<()> {
        let types = cx.types;
        let (Existentials::Scoped(scope), true) = (self.existentials, constructor.generalized) else {
            return meet_pattern(cx, result, ty, span);
        };
        // Only the type's arguments may be learnt about: an abstract type is not revealed to be the GADT itself.
        if let Kind::Named(path, arguments) = types.kind(result)
            && types.kind(ty).path() != Some(path)
        {
            let unknown: Vec<Type> = arguments.iter().map(|_| types.variable()).collect();
            meet_pattern(cx, types.named(path, &unknown), ty, span)?;
        }
        types.unify_refining(result, ty, scope).map_err(|mismatch| pattern_refusal(types, &mismatch, span))
    }

    /// `C (type a b) (p : written)`: each name is one of the existentials, or an abstract type that the match reveals.
    fn annotated_arguments(
        &mut self,
        cx: &mut Context,
        constructor: &Constructor,
        names: &[ast::Ident],
        written: &ast::Type,
        ty: Type,
        span: Span,
    ) -> Result<Vec<Type>> {
        let (types, scope) = (cx.types, self.scope(cx.types));
        let (_, annotated, variables) =
            annotation::with_abstract_types(cx, names, |cx| Ok(((), annotation::written(cx, written)?)))?;
        let before = types.paths.ident("_".into(), scope).path();
        let arguments = self.arguments(cx, constructor, ty, span)?;
        let instances: Vec<Type> = arguments.iter().map(|&argument| types.instance(argument)).collect();
        let whole = if let [only] = instances[..] { only } else { types.tuple(&instances) };
        meet_pattern(cx, annotated, whole, written.span)?;
        let mut named: Vec<Path> = Vec::new();
        for (name, variable) in names.iter().zip(variables) {
            let is_new = |path: &Path| *path > before && types.paths.scope(*path) == scope && !named.contains(path);
            let Some(path) = types.kind(variable).path().filter(is_new) else {
                let message = format!(
                    "The name {} is given to {}, which is not an existential type of its own",
                    name.name,
                    types.show(variable)
                );
                return Err(Diagnostic::error(written.span, message));
            };
            named.push(path);
            let alias = types.paths.ident(name.name, scope).path();
            let manifest = Some(types.make_at(Level::GENERIC, Kind::Named(path, types.list(&[]))));
            let declaration =
                TypeDeclaration { manifest, ..TypeDeclaration::opaque(Vec::new(), Definition::Abstract, name.span) };
            types.declare_type(alias, declaration.into());
            annotation::bind_type(cx, name.name, alias);
            self.type_names.push((name.name, alias));
        }
        if (1..constructor.existentials.len()).contains(&names.len()) {
            return Err(Diagnostic::error(
                written.span,
                "This annotation does not name every existential type of the constructor",
            ));
        }
        Ok(arguments)
    }

    pub(super) fn list(
        &mut self,
        cx: &mut Context,
        elements: &[ast::Pattern],
        end: Span,
        ty: Type,
        span: Span,
    ) -> Result<Pattern> {
        let types = cx.types;
        let cons =
            disambiguate::constructor(cx, &list_constructor("::", elements[0].span, span), ty, Usage::Match)?.item;
        if cons.owner != Predefined::List.path() {
            return self.check(cx, &spelled_out(elements, end, span), ty);
        }
        let element = content(cx, Predefined::List, ty, span)?;
        let elements = elements.iter().map(|it| self.check(cx, it, element)).collect::<Result<Vec<_>>>()?;
        let construct = |constructor: Arc<Constructor>, arguments, from: Span| Pattern {
            kind: PatternKind::Construct(ConstructorUse { constructor, identity: None }, arguments),
            ty: types.instance(ty),
            span: from.to(span),
        };
        let mut whole = construct(predefined(types, Predefined::List, "[]"), Vec::new(), end);
        for element in elements.into_iter().rev() {
            let from = element.span;
            whole = construct(cons.clone(), vec![element, whole], from);
        }
        whole.span = span;
        Ok(whole)
    }
}

/// A list literal as applications of whichever `::` and `[]` are meant.
fn spelled_out(elements: &[ast::Pattern], end: Span, span: Span) -> ast::Pattern {
    let construct = |name, from: Span, argument| {
        let constructor = list_constructor(name, from, span);
        ast::Pattern::new(Source::Construct { constructor, existentials: Box::default(), argument }, from.to(span))
    };
    let mut whole = construct("[]", end, None);
    for element in elements.iter().rev() {
        let pair = ast::Pattern::new(Source::Tuple(vec![element.clone(), whole]), element.span.to(span));
        whole = construct("::", element.span, Some(Box::new(pair)));
    }
    whole.span = span;
    whole
}

/// One pattern for each argument that is written. A lone `_` stands for any number.
fn spread<'a>(cx: &mut Context, argument: Option<&'a ast::Pattern>, arity: usize) -> Vec<&'a ast::Pattern> {
    let Some(argument) = argument else { return Vec::new() };
    match &argument.kind {
        Source::Tuple(parts) if arity > 1 => parts.iter().collect(),
        Source::Any => {
            if arity == 0 {
                let message = "this constructor has no argument for the _ to match.";
                cx.warn(Warning::WildcardArgToConstantConstr, argument.span, message);
            }
            vec![argument; arity]
        }
        _ => vec![argument],
    }
}

fn is_annotated(pattern: &ast::Pattern) -> bool {
    pannier_base::deep(|| match &pattern.kind {
        Source::Constraint(..) => true,
        Source::Alias(inner, _) => is_annotated(inner),
        Source::Or(sides) => sides.iter().any(is_annotated),
        _ => false,
    })
}

/// The standard library declares the predefined exceptions again.
fn is_informative(constructor: &Constructor, identity: Option<&Access>) -> bool {
    let is_predefined = || PredefinedException::ALL.iter().any(|it| it.name() == constructor.name.as_str());
    constructor.informative
        || matches!(identity, Some(Access::Item(unit, _)) if unit.as_str() == "Stdlib") && is_predefined()
}
