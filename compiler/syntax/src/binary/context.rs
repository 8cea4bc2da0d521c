//! Writes `[@@@ocaml.ppx.context { ... }]`, the item in front of a tree from which `Ast_mapper` learns the flags.

use pannier_base::{Name, Span};

use super::write::{Block, Write, Writer};
use crate::ast::*;

pub(super) const CONTEXT: &str = "ocaml.ppx.context";

/// What a compiler tells a rewriter of its own flags. Lists are in the order of the command line.
#[derive(Clone, Debug, Default)]
pub struct PpxContext {
    pub tool_name: String,
    pub include_dirs: Vec<String>,
    pub open_modules: Vec<String>,
    pub for_package: Option<String>,
    pub debug: bool,
    pub recursive_types: bool,
    pub principal: bool,
    /// Each name, with a string as its value.
    pub cookies: Vec<(String, String)>,
}

/// With the tag that a floating attribute has in a structure or in a signature.
pub(super) struct ContextItem<'c>(pub &'c PpxContext, pub u8);

fn ident(name: &str) -> Ident {
    Ident { name: Name::from(name), span: Span::default() }
}

fn node(kind: ExprKind) -> Expr {
    Expr::new(kind, Span::default())
}

fn construct(name: &str, argument: Option<Expr>) -> Expr {
    node(ExprKind::Construct(ident(name).into(), argument.map(Box::new)))
}

fn boolean(value: bool) -> Expr {
    construct(if value { "true" } else { "false" }, None)
}

fn string(text: &str) -> Expr {
    let text = Text { bytes: text.as_bytes().into(), span: Span::default(), delimiter: None };
    node(ExprKind::Constant(Box::new(Literal { kind: LiteralKind::String(text), span: Span::default() })))
}

fn list(elements: impl Iterator<Item = Expr>) -> Expr {
    node(ExprKind::List(elements.collect(), Span::default()))
}

fn pair(first: Expr, second: Expr) -> Expr {
    node(ExprKind::Tuple(vec![first, second]))
}

impl Write for ContextItem<'_> {
    fn write(&self, w: &mut Writer) {
        let context = self.0;
        let last_first = |all: &[String]| list(all.iter().rev().map(|it| string(it)));
        let load_path = std::iter::once("").chain(context.include_dirs.iter().map(String::as_str));
        let package = context.for_package.as_deref().map(string);
        let fields = [
            ("tool_name", string(&context.tool_name)),
            ("include_dirs", last_first(&context.include_dirs)),
            ("hidden_include_dirs", last_first(&[])),
            ("load_path", pair(list(load_path.map(string)), last_first(&[]))),
            ("open_modules", last_first(&context.open_modules)),
            ("for_package", construct(if package.is_some() { "Some" } else { "None" }, package)),
            ("debug", boolean(context.debug)),
            ("use_threads", boolean(false)),
            ("use_vmthreads", boolean(false)),
            ("recursive_types", boolean(context.recursive_types)),
            ("principal", boolean(context.principal)),
            ("transparent_modules", boolean(false)),
            ("unboxed_types", boolean(false)),
            ("unsafe_string", boolean(false)),
            ("cookies", list(context.cookies.iter().map(|(name, value)| pair(string(name), string(value))))),
        ];
        let fields = fields.map(|(label, value)| RecordField { label: ident(label).into(), value }).into();
        let payload = Payload::of_expression(node(ExprKind::Record { fields, base: None }));
        let attribute = Attribute { name: ident(CONTEXT), payload, span: Span::default() };
        w.record(&[&Block(self.1, &[&attribute]), &Span::default()]);
    }
}
