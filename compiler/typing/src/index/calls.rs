//! What a call says of the cursor in it: the labels that it still lacks, and the parameter that is being given.

use pannier_base::Span;
use pannier_syntax::ast::{self, ArgLabel};
use serde::{Deserialize, Serialize};

use super::{Declared, Indexer, Question, Sort, is_cursor};
use crate::types::{ArgumentLabel, Arrow, Kind, Printer, Type, Types};

/// Under `-rectypes` a function may return itself.
const MOST_PARAMETERS: usize = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub function: Span,
    /// Of a function that is a name.
    pub declared: Option<Declared>,
    /// Each as it stands before an arrow.
    pub parameters: Vec<String>,
    pub result: String,
    /// The parameter that the cursor's argument is for.
    pub active: Option<usize>,
}

pub(super) struct OpenCall {
    function: Span,
    declared: Option<Declared>,
    ty: Type,
    labels: Vec<ArgLabel>,
    /// The argument that has the cursor.
    current: usize,
    /// It is no more than the start of a label.
    is_unnamed: bool,
}

impl Types<'_> {
    /// The arrows that a type shows, and what is left after them.
    pub fn arrows(&self, mut ty: Type) -> (Vec<Arrow>, Type) {
        let mut arrows = Vec::new();
        while let Kind::Arrow(arrow) = self.head(ty)
            && arrows.len() < MOST_PARAMETERS
        {
            arrows.push(arrow);
            ty = arrow.result;
        }
        (arrows, ty)
    }
}

impl Indexer {
    /// Notes a call, once its function is known to have the type `ty`.
    pub fn call(&mut self, types: &Types, callee: &ast::Expr, ty: Type, arguments: &[ast::Argument], whole: Span) {
        let Some(question) = &self.question else { return };
        let labels = || arguments.iter().map(|it| it.label).collect::<Vec<_>>();
        let is_prefix = !callee.span.ghost && arguments.iter().all(|it| it.value.span.start >= callee.span.end);
        let has_cursor_label = |it: &ast::Argument| it.label.name().is_some_and(is_cursor);
        match *question {
            Question::Names | Question::Types => self.labels_of_call(callee, arguments),
            Question::Call(offset) if is_prefix && callee.span.end < offset && offset <= whole.end => {
                if !matches!(types.head(ty), Kind::Arrow(_)) {
                    return;
                }
                let Some(current) = arguments.iter().position(|it| offset <= it.value.span.end) else { return };
                let is_unnamed = has_cursor_label(&arguments[current]);
                let declared = self.function_named(callee);
                // A call among the arguments is checked later, and then takes this one's place.
                self.call =
                    Some(OpenCall { function: callee.span, declared, ty, labels: labels(), current, is_unnamed });
            }
            Question::Completion(_) if is_prefix => {
                let is_bare = |it: &ast::Argument| {
                    it.label == ArgLabel::None
                        && matches!(&it.value.kind, ast::ExprKind::Name(name) if name.span == it.value.span
                            && name.simple().is_some_and(is_cursor))
                };
                if let Some(it) = arguments.iter().find(|it| has_cursor_label(it) || is_bare(it)) {
                    self.cursor.in_call(ty, labels(), it.label);
                    if has_cursor_label(it) {
                        self.offer(Sort::Label, false, Vec::new());
                    }
                }
            }
            Question::Call(_) | Question::Completion(_) => {}
        }
    }
}

impl OpenCall {
    pub fn finish(self, types: &Types) -> Call {
        let ((arrows, result), mut printer) = (types.arrows(self.ty), Printer::new(types, &[self.ty]));
        let parameters = arrows.iter().map(|it| printer.argument(it.label, it.parameter)).collect();
        Call {
            function: self.function,
            declared: self.declared,
            parameters,
            result: printer.ty(result),
            active: self.active(&arrows),
        }
    }

    fn active(&self, arrows: &[Arrow]) -> Option<usize> {
        let is_given =
            |arrow: &Arrow| arrow.label.name().is_some_and(|it| self.labels.iter().any(|by| by.name() == Some(it)));
        let lacking = |is_wanted: fn(ArgumentLabel) -> bool| {
            arrows.iter().position(|arrow| is_wanted(arrow.label) && !is_given(arrow))
        };
        let required = || lacking(|label| matches!(label, ArgumentLabel::Named(_)));
        match self.labels[self.current].name() {
            Some(_) if self.is_unnamed => required().or_else(|| lacking(ArgumentLabel::is_optional)),
            Some(name) => arrows.iter().position(|arrow| arrow.label.name() == Some(name)),
            None => {
                let earlier = self.labels[..self.current].iter().filter(|&&label| label == ArgLabel::None).count();
                (0..arrows.len()).filter(|&at| arrows[at].label == ArgumentLabel::None).nth(earlier).or_else(required)
            }
        }
    }
}
