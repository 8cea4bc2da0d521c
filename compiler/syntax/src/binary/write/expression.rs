//! Writes expressions, functions and bindings.

use pannier_base::{Span, deep};

use super::{By, NOTHING, Write, Writer, implicit, list_constructor, record};
use crate::ast::*;
use crate::binary::tags::{Pconstraint, Pexp, Pfunction, Pparam};

impl Write for Expr {
    fn write(&self, w: &mut Writer) {
        deep(|| w.record(&[&self.kind, &self.span, &self.inner_spans, &self.attributes]));
    }
}

impl Write for ExprKind {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Name(name) => w.block(Pexp::Ident, &[name]),
            Self::Constant(literal) => w.block(Pexp::Constant, &[literal]),
            Self::Let(it, body) => w.block(Pexp::Let, &[&it.recursive, &it.bindings, body]),
            Self::Function(function) => match (&function.parameters[..], &function.result, &function.body) {
                ([Parameter::Type(name, _)], None, FunctionBody::Expr(body)) => w.block(Pexp::Newtype, &[name, body]),
                (_, result, body) => w.block(Pexp::Function, &[&function.parameters, result, body]),
            },
            Self::Apply(function, arguments) => w.block(Pexp::Apply, &[function, arguments]),
            Self::Match(subject, cases) => w.block(Pexp::Match, &[subject, cases]),
            Self::Try(body, cases) => w.block(Pexp::Try, &[body, cases]),
            Self::Tuple(parts) => w.block(Pexp::Tuple, &[parts]),
            Self::Construct(name, argument) => w.block(Pexp::Construct, &[name, argument]),
            Self::List(elements, end) => list(w, elements, *end),
            Self::Variant(tag, argument) => w.block(Pexp::Variant, &[&tag.name, argument]),
            Self::Record { fields, base } => w.block(Pexp::Record, &[fields, base]),
            Self::Field(record, label) => w.block(Pexp::Field, &[record, label]),
            Self::SetField(record, label, value) => w.block(Pexp::SetField, &[record, label, value]),
            Self::Array(elements) => w.block(Pexp::Array, &[elements]),
            Self::If { condition, then, otherwise } => w.block(Pexp::If, &[condition, then, otherwise]),
            Self::Sequence(steps, whole) => sequence(w, steps, *whole),
            Self::While { condition, body } => w.block(Pexp::While, &[condition, body]),
            Self::For(it) => {
                w.block(Pexp::For, &[&it.index, &it.from, &it.to, &(it.direction == Direction::Down), &it.body]);
            }
            Self::Constraint(inner, constraint) => match &**constraint {
                Constraint::Type(ty) => w.block(Pexp::Constraint, &[inner, ty]),
                Constraint::Coerce { from, to } => w.block(Pexp::Coerce, &[inner, from, to]),
            },
            Self::Send(object, method) => w.block(Pexp::Send, &[object, method]),
            Self::New(class) => w.block(Pexp::New, &[class]),
            Self::SetInstanceVariable(name, value) => w.block(Pexp::SetInstanceVariable, &[name, value]),
            Self::Override(changes) => w.block(Pexp::Override, &[changes]),
            Self::LetModule(name, module, body) => w.block(Pexp::LetModule, &[name, module, body]),
            Self::LetException(constructor, body) => w.block(Pexp::LetException, &[constructor, body]),
            Self::LetOpen(open, body) => w.block(Pexp::Open, &[open, body]),
            Self::LetOperator(bindings, body) => {
                let ands = super::each(&bindings[1..], OperatorBinding::write);
                w.block(Pexp::LetOperator, &[&record(&[&bindings[0], &ands, body])]);
            }
            Self::Assert(condition) => w.block(Pexp::Assert, &[condition]),
            Self::Lazy(body) => w.block(Pexp::Lazy, &[body]),
            Self::Object(body) => w.block(Pexp::Object, &[body]),
            Self::Pack(module) => w.block(Pexp::Pack, &[module]),
            Self::Extension(extension) => w.block(Pexp::Extension, &[extension]),
            Self::Unreachable => w.out.int(0),
        }
    }
}

/// `[a; b]` is `a :: b :: []`, where each tail is a ghost that runs to the closing bracket.
fn list(w: &mut Writer, elements: &[Expr], end: Span) {
    let span_of = |elements: &[Expr]| elements.first().map_or(end, |first| first.span.to(end).as_ghost());
    let [first, rest @ ..] = elements else {
        return w.block(Pexp::Construct, &[&list_constructor("[]", end), NOTHING]);
    };
    let tail = implicit(span_of(rest), |w| deep(|| list(w, rest, end)));
    let pair = implicit(span_of(elements), |w| w.block(Pexp::Tuple, &[&vec![first as &dyn Write, &tail]]));
    w.block(Pexp::Construct, &[&list_constructor("::", span_of(elements)), &Some(pair)]);
}

/// `a; b; c` is `a; (b; c)`.
fn sequence(w: &mut Writer, steps: &[Expr], whole: Span) {
    let rest = By(|w| match &steps[1..] {
        [last] => last.write(w),
        rest => {
            let span = Span { start: rest[0].span.start, ..whole };
            implicit(span, |w| deep(|| sequence(w, rest, whole))).write(w);
        }
    });
    w.block(Pexp::Sequence, &[&steps[0], &rest]);
}

impl Write for Argument {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.label, &self.value]);
    }
}

impl Write for Case {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.pattern, &self.guard, &self.body]);
    }
}

impl Write for RecordField {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.label, &self.value]);
    }
}

impl Write for Constraint {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Type(ty) => w.block(Pconstraint::Type, &[ty]),
            Self::Coerce { from, to } => w.block(Pconstraint::Coerce, &[from, to]),
        }
    }
}

impl Write for Parameter {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Value(it) => {
                w.record(&[&it.span, &By(|w| w.block(Pparam::Val, &[&it.label, &it.default, &it.pattern]))])
            }
            Self::Type(name, span) => w.record(&[span, &By(|w| w.block(Pparam::Newtype, &[name]))]),
        }
    }
}

impl Write for FunctionBody {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Expr(body) => w.block(Pfunction::Body, &[body]),
            Self::Cases { cases, span, attributes } => w.block(Pfunction::Cases, &[cases, span, attributes]),
        }
    }
}

impl Write for Binding {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.pattern, &self.value, &self.constraint, &self.attributes, &self.span]);
    }
}

impl Write for BindingConstraint {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Type(ty) => w.block(Pconstraint::Type, &[NOTHING, ty]),
            Self::LocallyAbstract(names, ty) => w.block(Pconstraint::Type, &[names, ty]),
            Self::Coerce { from, to } => w.block(Pconstraint::Coerce, &[from, to]),
        }
    }
}

impl Write for OperatorBinding {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.operator, &self.pattern, &self.value, &self.span]);
    }
}
