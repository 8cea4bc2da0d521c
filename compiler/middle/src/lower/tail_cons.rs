//! `[@tail_mod_cons]`: a call under constructors becomes a tail call.
//!
//! Such a function gets a second entry, its filler, which writes its result into a hole instead of returning it. A
//! constructor around a call of one is allocated first, with a hole, and the filler is called last.

use pannier_base::{Diagnostic, Name, Span, deep};
use pannier_syntax::Warning;
use pannier_typing::tree::{Access, Apply, Expr, ExprKind, Label, RecordLayout, Tag, tag_hash};

use super::call::{Flat, last_call};
use super::expression::{finish, right_to_left, value};
use super::flow::Next;
use super::{Context, data};
use crate::ir::{ArrayKind, Atom, BlockKind, End, Primitive, Repr, Var};

/// A field that is still to be written.
#[derive(Clone, Copy)]
pub struct Hole {
    /// The outermost block, which is the result of the whole call.
    pub root: Var,
    pub block: Var,
    pub index: Index,
}

#[derive(Clone, Copy)]
pub enum Index {
    Known(u32),
    Given(Var),
}

/// The entry of a function that takes a hole's root, block and index before its own arguments.
#[derive(Clone, Copy)]
pub struct Filler {
    pub function: Var,
    pub arity: usize,
}

impl Hole {
    fn operands(self) -> [Atom; 3] {
        let index = match self.index {
            Index::Known(index) => Atom::Int(index.into()),
            Index::Given(index) => index.into(),
        };
        [self.root.into(), self.block.into(), index]
    }

    fn write(self, cx: &mut Context<'_>, content: Atom) {
        let [_, block, index] = self.operands();
        cx.ir.primitive(Primitive::ArraySet(ArrayKind::Value), &[block, index, content]);
    }

    pub fn fill(self, cx: &mut Context<'_>, content: Atom) -> End {
        self.write(cx, content);
        End::value(self.root.into())
    }
}

fn filler(cx: &Context<'_>, apply: &Apply, flat: &Flat<'_>) -> Option<Filler> {
    let ExprKind::Value(Access::Local(variable)) = flat.head.kind else { return None };
    cx.fillers.get(&variable).copied().filter(|it| it.arity == flat.arguments.len() && apply.tail_call != Some(false))
}

/// A call that fills `hole`, if the function has a filler.
pub fn call<'t>(cx: &mut Context<'t>, apply: &Apply, flat: &Flat<'t>, hole: Hole) -> Option<End> {
    let Some(filler) = filler(cx, apply, flat) else {
        let is_local = matches!(flat.head.kind, ExprKind::Value(Access::Local(it)) if !cx.is_item(it));
        if is_local && apply.tail_call.is_none() && matches!(hole.index, Index::Given(_)) {
            let message = "under [@tail_mod_cons] this is no longer a tail call, since its result is stored.\n\
                Give the called function that attribute too, or mark the call with [@tailcall false].";
            cx.warn(Warning::TmcBreaksTailcall, cx.ir.span, message);
        }
        return None;
    };
    cx.has_called_filler = true;
    let arguments = [&hole.operands()[..], &right_to_left(cx, flat.arguments.iter().copied())].concat();
    Some(End::TailCall(last_call(cx, filler.function.into(), &arguments), cx.ir.span))
}

/// Runs `lower`, which writes the entries of the function at `span`, and warns if they call no filler.
pub fn expect_use<'t>(cx: &mut Context<'t>, span: Span, lower: impl FnOnce(&mut Context<'t>)) {
    let outer = std::mem::take(&mut cx.has_called_filler);
    lower(cx);
    if !std::mem::replace(&mut cx.has_called_filler, outer) {
        let message = "[@tail_mod_cons] changes nothing here: no result comes from a function that has it.";
        cx.warn(Warning::UnusedTmcAttribute, span, message);
    }
}

/// An expression that allocates values.
struct Allocation<'t> {
    form: Form,
    /// The record that is copied.
    base: Option<&'t Expr>,
    parts: Vec<Part<'t>>,
}

#[derive(Clone, Copy)]
enum Form {
    /// One block, with this tag.
    Block(u8),
    /// A cell for each part.
    List,
}

#[derive(Clone, Copy)]
enum Part<'t> {
    Given(&'t Expr),
    /// Of a polymorphic variant.
    Hash(Name),
    /// Of an extension constructor.
    Identity(&'t Access),
    /// A field of the base.
    Kept(&'t Label),
}

impl<'t> Part<'t> {
    fn claim(self, cx: &Context<'_>) -> Claim {
        if let Self::Given(expr) = self { claim(cx, expr) } else { Claim::None }
    }

    fn value(self, cx: &mut Context<'t>, base: Atom) -> Atom {
        match self {
            Self::Given(expr) => value(cx, expr),
            Self::Hash(name) => Atom::Int(tag_hash(&name).into()),
            Self::Identity(access) => cx.access(access),
            Self::Kept(label) => data::field(cx, base, label, Repr::Value),
        }
    }
}

fn allocation(expr: &Expr) -> Option<Allocation<'_>> {
    let (form, first, given) = match &expr.kind {
        ExprKind::Tuple(parts) => (Form::Block(0), None, &parts[..]),
        ExprKind::List(elements) => (Form::List, None, &elements[..]),
        ExprKind::Variant(name, Some(argument)) => {
            (Form::Block(0), Some(Part::Hash(*name)), std::slice::from_ref(&**argument))
        }
        ExprKind::Construct(used, arguments) => {
            let identity = used.identity.as_ref().map(Part::Identity);
            match (data::transparent_argument(used, arguments), used.constructor.tag) {
                (Some(argument), _) => return record(argument, identity).or_else(|| allocation(argument)),
                (None, Tag::Block(tag)) => (Form::Block(tag), None, &arguments[..]),
                (None, Tag::Extension) => (Form::Block(0), identity, &arguments[..]),
                _ => return None,
            }
        }
        _ => return record(expr, None),
    };
    Some(Allocation { form, base: None, parts: first.into_iter().chain(given.iter().map(Part::Given)).collect() })
}

/// A record, which starts with `identity` if an extension constructor carries it inline.
fn record<'t>(expr: &'t Expr, identity: Option<Part<'t>>) -> Option<Allocation<'t>> {
    let ExprKind::Record { fields, base } = &expr.kind else { return None };
    let tag = match fields[0].0.layout {
        RecordLayout::Block(tag) => tag,
        RecordLayout::Extension if identity.is_some() => 0,
        _ => return None,
    };
    let parts = fields.iter().map(|(label, given)| given.as_ref().map_or(Part::Kept(label), Part::Given));
    Some(Allocation {
        form: Form::Block(tag),
        base: base.as_deref(),
        parts: identity.into_iter().chain(parts).collect(),
    })
}

/// How much an expression gains from being evaluated last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    /// It ends in a call that has a filler.
    Call,
    /// That call is marked `[@tailcall]`.
    Marked,
}

fn claim(cx: &Context<'_>, expr: &Expr) -> Claim {
    let strongest = |all: &mut dyn Iterator<Item = &Expr>| all.map(|it| claim(cx, it)).max().unwrap_or(Claim::None);
    deep(|| match &expr.kind {
        ExprKind::Apply(apply) => match Flat::of(apply).and_then(|flat| filler(cx, apply, &flat)) {
            Some(_) if apply.tail_call == Some(true) => Claim::Marked,
            Some(_) => Claim::Call,
            None => Claim::None,
        },
        ExprKind::Let(_, body) | ExprKind::LetItem(_, body) => claim(cx, body),
        ExprKind::Sequence(all) => strongest(&mut all.last().into_iter()),
        ExprKind::If(_, yes, no) => strongest(&mut [yes].into_iter().chain(no).map(|side| &**side)),
        ExprKind::Match(matching) => strongest(&mut matching.cases.iter().map(|case| &case.body)),
        ExprKind::Try(_, handlers) => strongest(&mut handlers.iter().map(|case| &case.body)),
        _ => allocation(expr).and_then(|it| it.parts.iter().map(|part| part.claim(cx)).max()).unwrap_or(Claim::None),
    })
}

/// Allocates a block before the part of it that ends in a call with a filler, if `expr` is such a block.
pub fn construct<'t>(cx: &mut Context<'t>, expr: &'t Expr, next: Next) -> Option<End> {
    let outer = match next {
        Next::Build => None,
        Next::Fill(hole) => Some(hole),
        _ => return None,
    };
    let Allocation { form, base, parts } = allocation(expr)?;
    let claims: Vec<Claim> = parts.iter().map(|part| part.claim(cx)).collect();
    let strongest = claims.iter().copied().max().filter(|&claim| claim != Claim::None)?;
    let last = claims.iter().position(|&claim| claim == strongest)?;
    if claims[last + 1..].contains(&strongest) {
        let error = Diagnostic::error(
            expr.span,
            "[@tail_mod_cons]: several arguments of this constructor end in a call that could become a tail call.",
        );
        let error = error.note("Mark one call with [@tailcall], or the others with [@tailcall false].");
        // Both entries of the function come here.
        cx.diagnostics.extend(Some(error).filter(|error| !cx.diagnostics.contains(error)));
    }
    let Part::Given(delayed) = parts[last] else { return None };
    let base = base.map_or(Atom::UNIT, |base| value(cx, base));
    let field = |(index, part): (usize, &Part<'t>)| if index == last { Atom::UNIT } else { part.value(cx, base) };
    let mut fields: Vec<Atom> = parts.iter().enumerate().rev().map(field).collect();
    fields.reverse();
    let mut allocate = |tag, fields: &[Atom]| cx.ir.primitive(Primitive::Alloc(tag, BlockKind::Mutable), fields);
    let (whole, block, index) = match form {
        Form::Block(tag) => {
            let block = allocate(tag, &fields);
            (block, block, last as u32)
        }
        Form::List => {
            let mut cons = |rest, &head: &Atom| allocate(0, &[head, rest]);
            let cell = fields[last..].iter().rfold(Atom::Int(0), &mut cons);
            (fields[..last].iter().rfold(cell, cons), cell, 0)
        }
    };
    if let Some(outer) = outer {
        outer.write(cx, whole);
    }
    let root = outer.map_or(whole.as_var(), |outer| Some(outer.root))?;
    Some(finish(cx, delayed, Next::Fill(Hole { root, block: block.as_var()?, index: Index::Known(index) })))
}
