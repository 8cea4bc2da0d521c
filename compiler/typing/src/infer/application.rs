//! Calls. Arguments are first paired with the function's parameters by their labels, and then checked in the order of
//! the parameters.

use pannier_base::{Diagnostic, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, ExprKind as Source};

use super::expected::Expected;
use super::{Context, Reliance, Result, constructor, expression, function, statement};
use crate::tree::{
    Access, Apply, Argument, Binding, Bindings, Expr, ExprKind, Function, FunctionAttributes, FunctionBody, Inline,
    Parameter, Pattern, PatternKind, VarId,
};
use crate::types::{ArgumentLabel, Arrow, Kind, Predefined, Type, Types};

/// An argument as it is written.
type Given<'a> = (ArgumentLabel, &'a ast::Expr);

pub(super) fn given(arguments: &[ast::Argument]) -> Vec<Given<'_>> {
    arguments.iter().map(|it| (ArgumentLabel::from(it.label), &it.value)).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub ty: Type,
    pub span: Span,
    /// It is `%identity`, whose result may well be a function of any type.
    pub is_cast: bool,
}

/// "with the label ~x", or "without a label".
pub(super) fn describe(label: ArgumentLabel) -> String {
    match label {
        ArgumentLabel::None => "without a label".to_owned(),
        ArgumentLabel::Named(name) => format!("with the label ~{name}"),
        ArgumentLabel::Optional(name) => format!("with the label ?{name}"),
    }
}

/// Under `-rectypes` a function may return itself, so a walk along its arrows has to give up somewhere.
fn may_be_endless(types: &Types, arrows: usize) -> bool {
    types.any_cycle.get() && arrows >= 256
}

/// The labels of the parameters that a type shows, and whether it may turn out to have more.
pub(super) fn labels(types: &Types, mut ty: Type) -> (Vec<ArgumentLabel>, bool) {
    let mut labels = Vec::new();
    loop {
        match types.head(ty) {
            Kind::Arrow(arrow) if !may_be_endless(types, labels.len()) => {
                labels.push(arrow.label);
                ty = arrow.result;
            }
            last => return (labels, matches!(last, Kind::Variable(_))),
        }
    }
}

pub(super) fn infer(
    cx: &mut Context,
    callee: &ast::Expr,
    arguments: &[ast::Argument],
    call: &ast::Expr,
) -> Result<Expr> {
    let types = cx.types;
    let mut given = given(arguments);
    // One level further in, so that a result which nothing constrains can be told from one that is merely unknown.
    let infer = |cx: &mut Context, callee: &ast::Expr| {
        cx.inference.callee = callee.span;
        types.deeper(|| expression::infer(cx, callee))
    };
    let mut function = infer(cx, callee)?;
    cx.index.call(types, callee, function.ty, arguments, call.bare_span());
    let mut attributes = &callee.attributes;
    if let Some((callee, operand)) = piped(types, &function, &given) {
        function = infer(cx, callee)?;
        given = vec![(ArgumentLabel::None, operand)];
        attributes = &callee.attributes;
    }
    let callee = Callee { ty: function.ty, span: function.span, is_cast: is_primitive(&function, "%identity") };
    let (arguments, ty) = match given[..] {
        [(ArgumentLabel::None, operand)] if is_primitive(&function, "%ignore") => {
            let (arguments, ty) = self::arguments(cx, callee, given)?;
            let values = arguments.iter().flat_map(|argument| &argument.value);
            values.for_each(|value| statement::ignored(cx, operand, value.ty));
            (arguments, ty)
        }
        _ => self::arguments(cx, callee, given)?,
    };
    let find = |name| attributes.find(name).or_else(|| call.attributes.find(name));
    let inline = find("inlined").map_or(Inline::Default, function::inline_request);
    let tail_call = find("tailcall").map(|attribute| attribute.word().is_none_or(|word| word != "false"));
    let kind = ExprKind::Apply(Box::new(Apply { function, arguments, inline, tail_call }));
    Ok(Expr { kind, ty, span: call.span })
}

fn is_primitive(function: &Expr, name: &str) -> bool {
    matches!(&function.kind, ExprKind::Primitive(primitive) if primitive.name == name)
}

/// The function and the argument of `x |> f` or `f @@ x`, which are typed as `f x` is.
fn piped<'a>(types: &Types, operator: &Expr, given: &[Given<'a>]) -> Option<(&'a ast::Expr, &'a ast::Expr)> {
    let [(ArgumentLabel::None, left), (ArgumentLabel::None, right)] = *given else { return None };
    let forwards = is_primitive(operator, "%apply");
    if !(forwards || is_primitive(operator, "%revapply") && is_self_typed(right)) {
        return None;
    }
    let arrow = |ty| match types.kind(ty) {
        Kind::Arrow(arrow) if arrow.label == ArgumentLabel::None => Some(arrow),
        _ => None,
    };
    let first = arrow(operator.ty)?;
    let second = arrow(first.result)?;
    let (function, operand) = if forwards { (first, second) } else { (second, first) };
    let function = arrow(function.parameter)?;
    let is_shared_variable = |a, b| types.is_variable(a) && types.same(a, b);
    let is_general =
        is_shared_variable(function.parameter, operand.parameter) && is_shared_variable(function.result, second.result);
    is_general.then_some(if forwards { (left, right) } else { (right, left) })
}

/// Whether an expression has a type of its own, which what is expected of it cannot influence.
fn is_self_typed(mut expression: &ast::Expr) -> bool {
    loop {
        expression = match &expression.kind {
            Source::Name(_) | Source::Apply(..) | Source::Field(..) | Source::Constraint(..) => return true,
            Source::Send(..) | Source::New(_) => return true,
            Source::LetOpen(_, body) => body,
            Source::Sequence(steps, _) => &steps[steps.len() - 1],
            Source::If { then, otherwise: Some(otherwise), .. } if pannier_base::deep(|| is_self_typed(then)) => {
                otherwise
            }
            _ => return false,
        }
    }
}

/// What a call does with one parameter.
enum Slot<'a> {
    Passed(Given<'a>),
    /// The function's type was not known to have this parameter.
    Guessed(&'a ast::Expr),
    /// An optional parameter that a later argument erases.
    Defaulted,
    /// The result of the call takes it.
    Skipped,
}

struct Pairing<'a> {
    /// The arguments that have no parameter yet, the first last.
    pending: Vec<Given<'a>>,
    slots: Vec<(Arrow, Slot<'a>)>,
    /// The type of the function, beyond the parameters that have a slot.
    rest: Type,
    /// The call has been reported as not principal.
    is_doubted: bool,
}

/// Checks the arguments of a call of `function`, and gives the type of the call.
pub(super) fn arguments(cx: &mut Context, function: Callee, mut given: Vec<Given>) -> Result<(Vec<Argument>, Type)> {
    let types = cx.types;
    given.reverse();
    let (slots, rest) = (Vec::with_capacity(given.len()), types.keep_certain(function.ty));
    let mut pairing = Pairing { slots, pending: given, rest, is_doubted: false };
    pairing.pair_known(cx, function)?;
    while let Some(given) = pairing.pending.pop() {
        pairing.guess(cx, function, given)?;
    }
    let ty = pairing.result(types);
    let mut arguments = Vec::with_capacity(pairing.slots.len());
    for (arrow, slot) in pairing.slots {
        let optional = arrow.label.is_optional();
        let expected = |ty| Expected::by_source(ty, function.span, "expected because it is an argument of this");
        let value = match slot {
            Slot::Passed((label, value)) if optional && !label.is_optional() => {
                let content = expression::content(types, Predefined::Option, value.span, expected(arrow.parameter))?;
                let value = argument(cx, value, content)?;
                Some(constructor::option(types, value.span, arrow.parameter, Some(value)))
            }
            Slot::Passed((_, value)) => Some(argument(cx, value, expected(arrow.parameter))?),
            Slot::Guessed(value) => Some(expression::check(cx, value, expected(arrow.parameter))?),
            Slot::Defaulted => Some(constructor::option(types, function.span, arrow.parameter, None)),
            Slot::Skipped => None,
        };
        arguments.push(Argument { value, optional });
    }
    Ok((arguments, ty))
}

impl<'a> Pairing<'a> {
    fn add(&mut self, types: &Types, arrow: Arrow, slot: Slot<'a>) {
        types.bring_down(arrow.parameter);
        self.slots.push((arrow, slot));
        self.rest = arrow.result;
    }

    fn result(&self, types: &Types) -> Type {
        let skipped = self.slots.iter().rev().filter(|slot| matches!(slot.1, Slot::Skipped));
        let before =
            |result, (arrow, _): &(Arrow, _)| types.arrow(arrow.label, types.instance(arrow.parameter), result);
        skipped.fold(types.bring_down(self.rest), before)
    }

    /// Notes what is done with the next parameter because its label is known. A call is reported once.
    fn rely(&mut self, cx: &mut Context, reliance: Reliance, span: Span) {
        self.is_doubted = self.is_doubted || reliance.on(cx, self.rest, span);
    }

    fn has_positional(&self) -> bool {
        self.pending.iter().rev().any(|given| given.0 == ArgumentLabel::None)
    }

    /// Pairs arguments with the parameters that the function is known to have.
    fn pair_known(&mut self, cx: &mut Context, function: Callee) -> Result<()> {
        let types = cx.types;
        let mut in_order = types.ignore_labels.get();
        let mut may_omit_labels = self.pending.iter().all(|given| given.0 == ArgumentLabel::None);
        let count = self.pending.len();
        while !self.pending.is_empty()
            && let Kind::Arrow(arrow) = types.head(self.rest)
            && !arrow.guessed
        {
            if !in_order && matches!(arrow.label, ArgumentLabel::Named(_)) && std::mem::take(&mut may_omit_labels) {
                in_order = omits_labels(cx, function, count);
            }
            let slot = if in_order { self.next_in_order(types, arrow)? } else { self.next_by_label(cx, arrow) };
            match slot {
                Slot::Passed((label, value)) if arrow.label.is_optional() && !label.is_optional() => {
                    self.rely(cx, Reliance::WrappedArgument, value.span)
                }
                Slot::Defaulted => self.rely(cx, Reliance::DefaultedParameter, function.span),
                Slot::Skipped => self.rely(cx, Reliance::SkippedParameter, function.span),
                Slot::Passed(_) | Slot::Guessed(_) => {}
            }
            self.add(types, arrow, slot);
        }
        Ok(())
    }

    fn next_by_label(&mut self, cx: &mut Context, arrow: Arrow) -> Slot<'a> {
        match self.pending.iter().rposition(|given| given.0.name() == arrow.label.name()) {
            Some(position) => {
                let given = self.pending.remove(position);
                if position < self.pending.len() {
                    self.rely(cx, Reliance::ArgumentOrder, given.1.span);
                }
                if let (ArgumentLabel::Named(name), ArgumentLabel::Optional(_)) = (arrow.label, given.0) {
                    cx.warn(
                        Warning::NonoptionalLabel,
                        given.1.span,
                        format!("the parameter ~{name} is required, but is passed with a ?."),
                    );
                }
                Slot::Passed(given)
            }
            None if arrow.label.is_optional() && self.has_positional() => Slot::Defaulted,
            None => Slot::Skipped,
        }
    }

    fn next_in_order(&mut self, types: &Types, arrow: Arrow) -> Result<Slot<'a>> {
        let given = self.pending[self.pending.len() - 1];
        let is_for_it = |given: &Given| given.0.name() == arrow.label.name();
        if is_for_it(&given) || !arrow.label.is_optional() && given.0 == ArgumentLabel::None {
            self.pending.pop();
            Ok(Slot::Passed(given))
        } else if arrow.label.is_optional() && !self.pending.iter().any(is_for_it) && self.has_positional() {
            Ok(Slot::Defaulted)
        } else {
            Err(wrong_label(types, self.rest, given))
        }
    }

    /// Gives a parameter to an argument for which the function's type does not certainly have one.
    fn guess(&mut self, cx: &mut Context, function: Callee, (label, value): Given<'a>) -> Result<()> {
        let types = cx.types;
        let rest = types.expand(self.rest);
        let arrow = match types.kind(rest) {
            _ if types.is_erroneous(rest) => Arrow { label, parameter: rest, result: rest, guessed: true },
            Kind::Variable(_) => {
                if types.level_of(rest) > types.level() && !function.is_cast {
                    cx.warn(
                        Warning::IgnoredExtraArgument,
                        value.span,
                        "the call never returns, so nothing receives this argument.",
                    );
                }
                let parameter = function::unknown_parameter(types, label);
                let arrow = Arrow { label, parameter, result: types.variable(), guessed: true };
                Expected::from(types.make(Kind::Arrow(arrow))).meet(types, rest, function.span)?;
                arrow
            }
            Kind::Arrow(arrow) if arrow.label == label => arrow,
            Kind::Arrow(arrow)
                if types.ignore_labels.get() && label == ArgumentLabel::None && !arrow.label.is_optional() =>
            {
                arrow
            }
            _ => return Err(self.refusal(types, function, (label, value))),
        };
        self.add(types, arrow, Slot::Guessed(value));
        Ok(())
    }

    #[cold]
    fn refusal(&self, types: &Types, function: Callee, given: Given) -> Diagnostic {
        let remaining = self.result(types);
        let ty = types.show(function.ty);
        if matches!(types.head(remaining), Kind::Arrow(_)) {
            let (later, is_open) = labels(types, self.rest);
            if types.ignore_labels.get() || !(is_open || later.contains(&given.0)) {
                return wrong_label(types, remaining, given);
            }
            let message = "This call orders its labels differently from an earlier call";
            return Diagnostic::error(function.span, message)
                .note("That is allowed only where its type is known: annotate it.");
        }
        if self.slots.is_empty() {
            let message = format!("This is called, but its type {ty} is not that of a function");
            return Diagnostic::error(function.span, message).label(given.1.span, "this is taken as its argument");
        }
        let span = Span {
            start: function.span.start.min(given.1.span.start),
            end: function.span.end.max(given.1.span.end),
            ..function.span
        };
        let error = Diagnostic::error(span, format!("Too many arguments for a function of type {ty}"))
            .label(given.1.span, "this is the first one too many");
        match types.head(self.rest).path() == Some(Predefined::Unit.path()) {
            true => error.note("A ; may be missing before it."),
            false => error,
        }
    }
}

fn wrong_label(types: &Types, function: Type, (label, value): Given) -> Diagnostic {
    let message = format!("A function of type {} takes no argument {}", types.show(function), describe(label));
    let known = labels(types, function).0.into_iter().filter_map(ArgumentLabel::name);
    Diagnostic::error(value.span, message).suggest(label.name().unwrap_or_default().as_str(), known)
}

/// Whether `count` arguments without labels are all that the function needs, so that they go to it in order.
fn omits_labels(cx: &mut Context, function: Callee, count: usize) -> bool {
    let (mut required, is_open) = labels(cx.types, function.ty);
    required.retain(|&label| !label.is_optional());
    let is_total = !is_open && required.len() == count;
    if is_total {
        let names: Vec<&str> = required.into_iter().filter_map(ArgumentLabel::name).map(|name| name.as_str()).collect();
        let noun = if names.len() == 1 { "label" } else { "labels" };
        let message = format!("this call leaves out the {noun} {}.", names.join(", "));
        cx.warn(Warning::LabelsOmitted, function.span, message);
    }
    is_total
}

/// Checks a value that is passed or stored. Where a plain function is expected, one that starts with optional
/// parameters will do: they get their defaults.
pub(super) fn argument(cx: &mut Context, source: &ast::Expr, expected: Expected) -> Result<Expr> {
    let types = cx.types;
    expression::note_expected(cx, source, expected);
    let wanted = match types.head(expected.ty) {
        Kind::Arrow(arrow) if arrow.label == ArgumentLabel::None && is_self_typed(source) => arrow,
        _ => return expression::check(cx, source, expected),
    };
    let mut value = types.apart(|| expression::infer(cx, source))?;
    let (mut erased, mut rest) = (Vec::new(), types.keep_certain(value.ty));
    value.ty = types.bring_down(value.ty);
    let mut next = types.head(rest);
    while let Kind::Arrow(arrow @ Arrow { label: ArgumentLabel::Optional(_), .. }) = next
        && !may_be_endless(types, erased.len())
    {
        erased.push(arrow);
        rest = arrow.result;
        next = types.head(rest);
    }
    let has_no_label =
        |ty| matches!(labels(types, ty), (all, false) if all.iter().all(|&it| it == ArgumentLabel::None));
    let erases = !erased.is_empty()
        && match next {
            Kind::Arrow(arrow) if arrow.label == ArgumentLabel::None || types.ignore_labels.get() => {
                has_no_label(arrow.result) || has_no_label(wanted.result)
            }
            Kind::Variable(_) => has_no_label(wanted.result),
            _ => false,
        };
    if !erases {
        return expected.meet(types, value.ty, source.span).map(|()| value);
    }
    if let Some(&doubtful) = [expected.ty, rest].iter().find(|&&ty| !types.is_certain(ty)) {
        Reliance::DefaultedParameter.on(cx, doubtful, source.span);
    }
    let ty = types.instance(rest);
    expected.meet(types, ty, source.span)?;
    Ok(with_defaults(cx, value, &erased, ty))
}

/// `let f = value in fun x -> f ?a:None ?b:None x`, of type `ty`.
fn with_defaults(cx: &mut Context, value: Expr, erased: &[Arrow], ty: Type) -> Expr {
    let (types, span) = (cx.types, value.span);
    let names: Vec<String> = erased.iter().filter_map(|it| it.label.name()).map(|name| format!("?{name}")).collect();
    let plural = if names.len() == 1 { "" } else { "s" };
    let message = format!("passed here, this function loses its optional parameter{plural} {}.", names.join(", "));
    cx.warn(Warning::EliminatedOptionalArguments, span, message);
    let (function, operand) = (cx.variable("function".into(), span), cx.variable("argument".into(), span));
    let (parameter, result) = match types.head(ty) {
        Kind::Arrow(arrow) => (arrow.parameter, arrow.result),
        _ => (types.variable(), types.variable()),
    };
    let default =
        |it: &Arrow| Argument { value: Some(constructor::option(types, span, it.parameter, None)), optional: true };
    let mut arguments: Vec<Argument> = erased.iter().map(default).collect();
    arguments.push(Argument { value: Some(local(operand, parameter, span)), optional: false });
    let call = Apply { function: local(function, value.ty, span), arguments, inline: Inline::Default, tail_call: None };
    let pattern = Pattern { kind: PatternKind::Variable(operand), ty: parameter, span };
    let wrapper = Function {
        parameters: vec![Parameter { pattern, default: None, exhaustive: true, span }],
        body: FunctionBody::Expr(Expr { kind: ExprKind::Apply(Box::new(call)), ty: result, span }),
        attributes: FunctionAttributes { implicit: true, ..Default::default() },
    };
    let_in(function, value, Expr { kind: ExprKind::Function(Box::new(wrapper)), ty, span })
}

pub(super) fn local(variable: VarId, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Value(Access::Local(variable)), ty, span }
}

pub(super) fn let_in(variable: VarId, value: Expr, body: Expr) -> Expr {
    let pattern = Pattern { kind: PatternKind::Variable(variable), ty: value.ty, span: value.span };
    let binding = Binding { pattern, span: value.span, value, exhaustive: true };
    let (ty, span) = (body.ty, body.span);
    Expr { kind: ExprKind::Let(Bindings { recursive: false, bindings: vec![binding] }, Box::new(body)), ty, span }
}
