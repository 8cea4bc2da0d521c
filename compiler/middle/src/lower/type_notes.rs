//! The notes by which a copy of a functor learns its arguments' types. Only a release build makes copies.

use pannier_base::{Name, UnitPath};
use pannier_typing::tree::{ParameterModule, Type, VarId};

use super::Context;
use super::representation::holding;
use crate::Profile;
use crate::ir::{Atom, Holding, Op, TypeNote, TypeVar};

fn note(cx: &mut Context<'_>, note: TypeNote) {
    if cx.options.profile == Profile::Release && !cx.casts {
        cx.ir.push(&[], Op::Type(note));
    }
}

/// Before `argument` is passed to a functor.
pub fn give(cx: &mut Context<'_>, argument: Atom, types: &[(Name, Type)]) {
    for &(name, ty) in types {
        match holding(cx.typed.kinds.of(ty)) {
            Holding::Unknown => {}
            known => note(cx, TypeNote::Given(argument, name, known)),
        }
    }
}

/// At the start of a functor.
pub fn take(cx: &mut Context<'_>, parameter: VarId, argument: Atom) {
    for (ty, number) in cx.typed.kinds.parameter_types.iter().zip(0..) {
        if ty.parameter == ParameterModule::Local(parameter) {
            note(cx, TypeNote::Taken(argument, ty.name, TypeVar(number)));
        }
    }
}

/// At the start of a pack's functor.
pub fn pass_to_members(cx: &mut Context<'_>, parameter: UnitPath, argument: Atom) {
    note(cx, TypeNote::Parameter(argument, parameter));
}

/// At the start of a member of a pack.
pub fn take_from_packs(cx: &mut Context<'_>) {
    for (ty, number) in cx.typed.kinds.parameter_types.iter().zip(0..) {
        if let ParameterModule::Unit(parameter) = ty.parameter {
            note(cx, TypeNote::TakenByMember(parameter, ty.name, TypeVar(number)));
        }
    }
}
