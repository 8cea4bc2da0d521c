//! `module rec`, and the order in which its modules and the members of a recursive pack are initialised.
//!
//! Each safe module first gets a placeholder. The others are evaluated next, each after those that it names, and the
//! safe ones last, each being copied into its placeholder.

use pannier_base::{Diagnostic, Span, deep};
use pannier_typing::tree::{Obstacle, RecursiveModule, Shape};
use rustc_hash::FxHashMap;

use super::Context;
use super::module::{self, Path};
use crate::ir::{Atom, Block, End, Op, Repr, Var};

/// What the order depends on.
pub struct Member {
    pub is_safe: bool,
    /// The indices of the members that its code names, in increasing order.
    pub names: Vec<usize>,
}

/// The indices of the members in the order of their evaluation, or those of a cycle in which none is safe.
pub fn order(members: &[Member]) -> Result<Vec<usize>, Vec<usize>> {
    struct Search<'a> {
        members: &'a [Member],
        placed: Vec<bool>,
        open: Vec<usize>,
        order: Vec<usize>,
    }
    fn place(search: &mut Search<'_>, index: usize) -> Result<(), Vec<usize>> {
        if search.placed[index] {
            return Ok(());
        }
        if let Some(start) = search.open.iter().position(|&open| open == index) {
            return Err(search.open.split_off(start));
        }
        let member = &search.members[index];
        if !member.is_safe {
            search.open.push(index);
            member.names.iter().try_for_each(|&named| deep(|| place(search, named)))?;
            search.open.pop();
        }
        search.placed[index] = true;
        search.order.push(index);
        Ok(())
    }
    let mut search = Search { members, placed: vec![false; members.len()], open: Vec::new(), order: Vec::new() };
    (0..members.len()).try_for_each(|index| place(&mut search, index))?;
    search.order.sort_by_key(|&index| members[index].is_safe);
    Ok(search.order)
}

/// The error for a cycle of these names, with what keeps each from being safe.
pub fn unsafe_cycle<'o>(span: Span, names: &[String], obstacles: impl Iterator<Item = &'o Obstacle>) -> Diagnostic {
    let cycle = format!("{} -> {}", names.join(" -> "), names[0]);
    let obstacles: Vec<&Obstacle> = obstacles.collect();
    let named: Vec<&str> = obstacles.iter().map(|it| it.description.as_str()).collect();
    let error = Diagnostic::error(span, format!("No module of this recursive cycle can be initialised first: {cycle}"));
    obstacles
        .iter()
        .fold(error, |error, it| error.label(it.span, "this has no value until its module has run"))
        .note(format!("What makes the cycle unsafe is {}.", named.join(" and ")))
        .note("One module of a cycle must export only functions, lazy values and classes, for which something can stand in.")
        .note("Make one of those values lazy or a function of (), or move it out of the group.")
}

/// The module that stands in for a safe one. Using it too early raises `Undefined_recursive_module` with `place`.
pub fn placeholder(cx: &mut Context<'_>, shape: &Shape, place: Atom) -> Atom {
    let shape = encode(cx, shape);
    cx.support("Mod", "placeholder", &[place, shape])
}

pub fn patch(cx: &mut Context<'_>, shape: &Shape, placeholder: Atom, module: Atom) {
    let shape = encode(cx, shape);
    cx.support("Mod", "patch", &[shape, placeholder, module]);
}

/// As a `CamlinternalMod.shape`.
fn encode(cx: &mut Context<'_>, shape: &Shape) -> Atom {
    match shape {
        Shape::Function => Atom::Int(0),
        Shape::Lazy => Atom::Int(1),
        Shape::Class => Atom::Int(2),
        Shape::Module(fields) => {
            let fields: Vec<Atom> = fields.iter().map(|field| deep(|| encode(cx, field))).collect();
            let fields = cx.list(&fields);
            cx.ir.block(0, &[fields])
        }
    }
}

pub fn group<'t>(cx: &mut Context<'t>, modules: &'t [RecursiveModule], path: Path<'_>) {
    let stand_ins: Vec<Var> = modules.iter().map(|module| stand_in(cx, module)).collect();
    let indices: FxHashMap<Var, usize> = stand_ins.iter().copied().zip(0..).collect();
    let (mut members, mut bodies) = (Vec::new(), Vec::new());
    for module in modules {
        let body = cx.block(|cx| End::value(module::named(cx, module.variable, &module.module, path)));
        let mut names = Vec::new();
        body.each_operand(&mut |operand| names.extend(operand.as_var().and_then(|var| indices.get(&var))));
        names.sort_unstable();
        names.dedup();
        members.push(Member { is_safe: module.shape.is_ok(), names });
        bodies.push(body);
    }
    let order = order(&members).unwrap_or_else(|cycle| {
        let names: Vec<String> = cycle.iter().map(|&index| cx.name(modules[index].variable).to_string()).collect();
        let obstacles = cycle.iter().filter_map(|&index| modules[index].shape.as_ref().err());
        cx.diagnostics.push(unsafe_cycle(modules[cycle[0]].module.span, &names, obstacles));
        Vec::new()
    });
    for index in order {
        let Block { statements, end: End::Return(result) } = std::mem::take(&mut bodies[index]) else { continue };
        cx.attach(statements);
        let RecursiveModule { variable, shape, .. } = &modules[index];
        match shape {
            Err(_) => cx.ir.push(&[stand_ins[index]], Op::Define(cx.name(*variable), result[0])),
            // Later code names the module itself, whose functions the optimiser knows.
            Ok(shape) => {
                patch(cx, shape, stand_ins[index].into(), result[0]);
                cx.define(*variable, result[0]);
            }
        }
    }
}

/// The variable by which the group names a module. That of a module which is not safe is bound when it is evaluated.
fn stand_in(cx: &mut Context<'_>, module: &RecursiveModule) -> Var {
    let stand_in = cx.ir.var(Repr::Value);
    if let Ok(shape) = &module.shape {
        let place = cx.place(module.module.span);
        let placeholder = placeholder(cx, shape, place);
        cx.ir.push(&[stand_in], Op::Define(cx.name(module.variable), placeholder));
    }
    cx.bind(module.variable, stand_in.into());
    stand_in
}
