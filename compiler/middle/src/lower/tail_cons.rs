//! `[@tail_mod_cons]`: a call under constructors becomes a tail call.
//!
//! Such a function gets a second entry, its filler, which writes its result into a hole instead of returning it. A
//! constructor around a call of one is allocated first, with a hole, and the filler is called last.

use pannier_base::{Diagnostic, deep};
use pannier_typing::tree::{Access, Apply, Expr, ExprKind, RecordLayout, Tag, tag_hash};

use super::call::{Flat, last_call};
use super::expression::{finish, right_to_left, value};
use super::flow::Next;
use super::{Context, data};
use crate::ir::{ArrayKind, Atom, BlockKind, End, Primitive, Var};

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
    let filler = filler(cx, apply, flat)?;
    let arguments = [&hole.operands()[..], &right_to_left(cx, flat.arguments.iter().copied())].concat();
    Some(End::TailCall(last_call(cx, filler.function.into(), &arguments), cx.ir.span))
}

/// An expression that allocates one block of values.
struct Allocation<'t> {
    tag: u8,
    /// The hash of a polymorphic variant, which comes before `parts`.
    hash: Option<Atom>,
    parts: Vec<&'t Expr>,
}

fn allocation(expr: &Expr) -> Option<Allocation<'_>> {
    let (tag, hash, parts) = match &expr.kind {
        ExprKind::Tuple(parts) => (0, None, parts.iter().collect()),
        ExprKind::Construct(used, arguments) => {
            match (data::transparent_argument(used, arguments), used.constructor.tag) {
                (Some(argument), _) => return allocation(argument),
                (None, Tag::Block(tag)) => (tag, None, arguments.iter().collect()),
                _ => return None,
            }
        }
        ExprKind::Variant(name, Some(argument)) => (0, Some(Atom::Int(tag_hash(name).into())), vec![&**argument]),
        ExprKind::Record { fields, base: None } => {
            let RecordLayout::Block(tag) = fields[0].0.layout else { return None };
            (tag, None, fields.iter().filter_map(|(_, given)| given.as_ref()).collect())
        }
        _ => return None,
    };
    Some(Allocation { tag, hash, parts })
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
        _ => allocation(expr).map_or(Claim::None, |block| strongest(&mut block.parts.into_iter())),
    })
}

/// Allocates a block before the part of it that ends in a call with a filler, if `expr` is such a block.
pub fn construct<'t>(cx: &mut Context<'t>, expr: &'t Expr, next: Next) -> Option<End> {
    let outer = match next {
        Next::Build => None,
        Next::Fill(hole) => Some(hole),
        _ => return None,
    };
    let Allocation { tag, hash, parts } = allocation(expr)?;
    let claims: Vec<Claim> = parts.iter().map(|part| claim(cx, part)).collect();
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
    let field = |(index, part): (usize, &&'t Expr)| if index == last { Atom::UNIT } else { value(cx, part) };
    let mut fields: Vec<Atom> = parts.iter().enumerate().rev().map(field).chain(hash).collect();
    fields.reverse();
    let block = cx.ir.primitive(Primitive::Alloc(tag, BlockKind::Mutable), &fields).as_var()?;
    if let Some(outer) = outer {
        outer.write(cx, block.into());
    }
    let index = Index::Known(last as u32 + u32::from(hash.is_some()));
    Some(finish(cx, parts[last], Next::Fill(Hole { root: outer.map_or(block, |outer| outer.root), block, index })))
}
