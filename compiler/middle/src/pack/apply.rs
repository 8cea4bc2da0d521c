//! The body of a pack, which applies each member's instantiator once for each application of the pack.

use pannier_base::{Diagnostic, Name, Span, UnitPath};
use pannier_typing::tree::{Pack, PackMember};
use rustc_hash::FxHashMap;

use super::{Body, Conversion, members_item};
use crate::ir::{Atom, End, FunctionKind, Op, Repr};
use crate::lower::recursive_module::{self, Member};
use crate::lower::{Context, call, function, module, type_notes};

/// The pack's module: a functor if it has parameters, and else the one instance of a recursive pack.
pub fn apply_members<'t>(cx: &mut Context<'t>, pack: &'t Pack) -> Atom {
    if pack.parameters.is_empty() {
        return instance(cx, pack);
    }
    let functor = (cx.typed.unit.name(), FunctionKind::Functor);
    if cx.typed.unit.parent().is_some() || !cx.origin.packs.is_empty() {
        return function_of(cx, functor, &pack.parameters, |cx, _| End::value(instance(cx, pack)));
    }
    let all: Vec<_> = pack.parameters.iter().copied().chain(pack.family.iter().copied().map(Some)).collect();
    let members = function_of(cx, (members_item().name, FunctionKind::Instantiator), &all, |cx, _| {
        End::value(instance(cx, pack))
    });
    cx.pack_members = Some(members);
    function_of(cx, functor, &pack.parameters, |cx, arguments| {
        let mut arguments = arguments.to_vec();
        for &relative in &pack.family {
            let captures = conversion(cx, relative).captures;
            let block = instantiate(cx, relative, &captures);
            arguments.push(bind(cx, relative, block));
        }
        End::value(call::apply(cx, members, &arguments))
    })
}

/// A function whose arguments stand for these units.
fn function_of<'t>(
    cx: &mut Context<'t>,
    what: (Name, FunctionKind),
    units: &[Option<UnitPath>],
    body: impl FnOnce(&mut Context<'t>, &[Atom]) -> End,
) -> Atom {
    function::made(cx, what, units.len(), |cx, arguments| {
        for (unit, argument) in units.iter().zip(arguments) {
            if let (Some(unit), Atom::Var(argument)) = (unit, argument) {
                cx.instances.bind(*unit, *argument);
            }
        }
        body(cx, arguments)
    })
}

fn instance<'t>(cx: &mut Context<'t>, pack: &'t Pack) -> Atom {
    let conversions: Vec<Conversion> = pack.members.iter().map(|member| conversion(cx, member.unit)).collect();
    cx.casts |= conversions.iter().any(|member| member.casts);
    for &parameter in pack.parameters.iter().flatten() {
        let argument = cx.instances.get(parameter, &mut cx.ir.supply);
        type_notes::pass_to_members(cx, parameter, argument.into());
    }
    let order =
        if pack.recursive { recursive_order(cx, pack, &conversions) } else { (0..pack.members.len()).collect() };
    let placeholders: Vec<Option<Atom>> =
        pack.members.iter().zip(&conversions).map(|(it, of)| placeholder(cx, it, of)).collect();
    for &index in &order {
        let member = &pack.members[index];
        let block = instantiate(cx, member.unit, &conversions[index].captures);
        if let (Some(Ok(shape)), Some(placeholder)) = (&member.shape, placeholders[index]) {
            recursive_module::patch(cx, shape, placeholder, block);
        }
        bind(cx, member.unit, block);
    }
    let members = order.into_iter().map(|index| pack.members[index].unit).collect();
    let (parameters, family) = (pack.parameters.clone(), pack.family.clone());
    cx.pack = Some(Body { parameters, recursive: pack.recursive, family, members });
    module::block(cx, &pack.result, None)
}

fn conversion(cx: &mut Context<'_>, member: UnitPath) -> Conversion {
    Conversion::read(cx.summaries, member).unwrap_or_else(|| {
        let error =
            Diagnostic::error(cx.ir.span, format!("{member} was not compiled as a member of {}.", cx.typed.unit));
        cx.diagnostics.push(error.note("Compile it again for this pack."));
        Conversion::default()
    })
}

fn bind(cx: &mut Context<'_>, member: UnitPath, block: Atom) -> Atom {
    let var = cx.ir.var(Repr::Value);
    cx.ir.push(&[var], Op::Define(member.name(), block));
    cx.instances.bind(member, var);
    var.into()
}

fn instantiate(cx: &mut Context<'_>, member: UnitPath, captures: &[UnitPath]) -> Atom {
    let instantiator = cx.ir.bind(Repr::Value, Op::Instantiator(member));
    let arguments: Vec<Atom> = captures.iter().map(|&unit| cx.instances.get(unit, &mut cx.ir.supply).into()).collect();
    let block = call::apply(cx, instantiator, if arguments.is_empty() { &[Atom::UNIT] } else { &arguments });
    cx.ir.bind(Repr::Value, Op::Instance(member, block))
}

/// Binds a safe member of a recursive pack to its placeholder.
fn placeholder(cx: &mut Context<'_>, member: &PackMember, conversion: &Conversion) -> Option<Atom> {
    let shape = member.shape.as_ref()?.as_ref().ok()?;
    let file = cx.ir.string(conversion.file.as_bytes());
    let place = cx.ir.block(0, &[file, Atom::Int(1), Atom::Int(0)]);
    let placeholder = recursive_module::placeholder(cx, shape, place);
    bind(cx, member.unit, placeholder);
    Some(placeholder)
}

/// The order of `module rec`, unless it has none or is sure to fail.
fn recursive_order(cx: &mut Context<'_>, pack: &Pack, conversions: &[Conversion]) -> Vec<usize> {
    let indices: FxHashMap<UnitPath, usize> = pack.members.iter().map(|member| member.unit).zip(0..).collect();
    let siblings = |units: &[UnitPath]| {
        let mut found: Vec<usize> = units.iter().filter_map(|unit| indices.get(unit).copied()).collect();
        found.sort_unstable();
        found
    };
    let start = |index: usize| Span::start_of(conversions[index].file);
    let described = |index: usize| format!("{} ({})", pack.members[index].unit, conversions[index].file);
    let member = |(member, conversion): (&PackMember, &Conversion)| Member {
        is_safe: matches!(member.shape, Some(Ok(_))),
        names: siblings(&conversion.captures),
    };
    let members: Vec<Member> = pack.members.iter().zip(conversions).map(member).collect();
    let order = recursive_module::order(&members).unwrap_or_else(|cycle| {
        let names: Vec<String> = cycle.iter().map(|&index| described(index)).collect();
        let obstacles = cycle.iter().filter_map(|&index| pack.members[index].shape.as_ref()?.as_ref().err());
        cx.diagnostics.push(recursive_module::unsafe_cycle(start(cycle[0]), &names, obstacles));
        Vec::new()
    });
    let mut initialised = vec![false; members.len()];
    for &index in &order {
        if let Some(callee) = siblings(&conversions[index].early_calls).into_iter().find(|&it| !initialised[it]) {
            cx.diagnostics.push(too_early(start(index), &described(index), &described(callee)));
        }
        initialised[index] = true;
    }
    order
}

fn too_early(span: Span, caller: &str, callee: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{caller} calls a function of {callee} before that member is initialised."))
        .note("The call would raise Undefined_recursive_module: a recursive pack initialises its safe members last, by name.")
        .note("Move the call into a function or a lazy value, so that it runs when the whole pack is ready.")
}
