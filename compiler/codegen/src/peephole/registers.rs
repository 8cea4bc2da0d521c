//! Removes the moves that register allocation leaves, and fuses a load with the instruction that uses it.
//!
//! Cranelift reaches the allocation pointer only through copies, and the thread's record only through loads.

use pannier_runtime::layout::state;

use super::instruction::{
    ALWAYS_LIVE, EQUAL, Instruction, Operand, Plain, Register, Registers, bit, extension, opcode,
};
use super::{Block, Exit, Step, predecessors};
use crate::referent::Referent;

/// How far before a move its source may have been computed, for that to be done in its destination.
const LOOK_BACK: usize = 12;

/// What is live at the start of each block. Nothing comes to a handler in a register but the exception.
pub fn live_at_starts(blocks: &[Block]) -> Vec<Registers> {
    let summarise = |block: &Block| {
        let effects = block.steps.iter().rev().map(|step| step.instruction.effects());
        effects.fold((block.exit.reads(), 0), |(live, written), it| (live & !it.writes | it.reads, written | it.writes))
    };
    let (mut live, written): (Vec<Registers>, Vec<Registers>) = blocks.iter().map(summarise).unzip();
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (label, block) in blocks.iter().enumerate().rev() {
            let now = live[label] | live_after(block, &live) & !written[label];
            is_settled &= std::mem::replace(&mut live[label], now) == now;
        }
    }
    live
}

fn live_after(block: &Block, at_starts: &[Registers]) -> Registers {
    block.exit.successors().iter().fold(0, |live, &next| live | at_starts[next])
}

/// Walks each block backwards, with what is live.
pub fn tidy(blocks: &mut [Block]) {
    let (mut at_starts, mut kept) = (live_at_starts(blocks), Vec::new());
    for (label, block) in blocks.iter_mut().enumerate().rev() {
        let mut live = live_after(block, &at_starts) | block.exit.reads();
        let tests_equality = matches!(block.exit, Exit::Branch(condition, _) if condition & !1 == EQUAL);
        while let Some(mut step) = block.steps.pop() {
            live |= ALWAYS_LIVE;
            let effects = step.instruction.effects();
            let is_redundant =
                |(to, from)| to == from || (live & bit(from) == 0 && coalesce(&mut block.steps, to, from));
            if (!effects.acts && effects.writes & live == 0) || step.instruction.copy().is_some_and(is_redundant) {
                continue;
            }
            let outlives = live & !effects.writes | effects.fixed;
            if let Some(load) = block.steps.last().and_then(|before| before.instruction.plain())
                && outlives & bit(load.register) == 0
                && let Instruction::Plain(user) = &mut step.instruction
                && let Some(both) = fused(load, user, tests_equality && kept.is_empty())
            {
                *user = both;
                block.steps.pop();
                block.steps.push(step);
                continue;
            }
            live = live & !effects.writes | effects.reads;
            kept.push(step);
        }
        block.steps.extend(kept.drain(..).rev());
        at_starts[label] = live;
    }
}

/// Has the last `steps` compute in `to` what they compute in `from`, if nothing among them is in the way.
fn coalesce(steps: &mut [Step], to: Register, from: Register) -> bool {
    let new = |register| if register == from { to } else { register };
    for start in (steps.len().saturating_sub(LOOK_BACK)..steps.len()).rev() {
        let effects = steps[start].instruction.effects();
        let defines = effects.writes & !effects.reads & bit(from) != 0;
        let touched = effects.writes | if defines { 0 } else { effects.reads };
        if effects.fixed & bit(from) != 0 || touched & bit(to) != 0 {
            return false;
        }
        if defines {
            steps[start..].iter_mut().for_each(|step| step.instruction.rename(false, &new));
            return true;
        }
    }
    false
}

/// One instruction for a load and the user of its register, which nothing else needs.
fn fused(load: &Plain, user: &Plain, only_for_equality: bool) -> Option<Plain> {
    let (loaded, source) = (load.register, load.operand);
    if matches!(source, Operand::Register(_)) || load.prefix != 0 || user.prefix != 0 {
        return None;
    }
    let is_operand = user.operand == Operand::Register(loaded);
    let with = |operand| {
        let both = Plain { operand, ..*user };
        // The register must not be needed in any other place of the instruction.
        (Instruction::Plain(Plain { operand: Operand::Table, ..both }).effects().reads & bit(loaded) == 0)
            .then_some(both)
    };
    match (load.opcode, source, user.operand) {
        (opcode::ADDRESS, Operand::Symbol(Referent::Item(_)), place) if place == Operand::at(loaded, 0) => with(source),
        (opcode::LOAD, Operand::State(word), Operand::Memory { base, index: None, displacement: offset @ 0.. })
            if word as usize == state::ADDRESS && base == loaded && user.opcode != opcode::ADDRESS =>
        {
            with(Operand::State(offset as u32))
        }
        (opcode::LOAD, ..) if load.is_wide && user.is_wide => match (user.opcode, user.register) {
            (code @ ..0x40, _) if code & 7 == 3 && is_operand => with(source).filter(|_| user.register != loaded),
            (opcode::WITH_IMMEDIATE, extension::COMPARE) | (opcode::UNARY, extension::TEST) if is_operand => {
                with(source)
            }
            (opcode::COMPARE, register) if register == loaded => {
                let Operand::Register(other) = user.operand else { return None };
                Some(Plain::new(opcode::COMPARE_OPERAND, other, source))
            }
            _ => None,
        },
        (opcode::LOAD_BYTE, ..)
            if (user.opcode, user.register) == (opcode::WITH_IMMEDIATE, extension::COMPARE)
                && is_operand
                && only_for_equality =>
        {
            let immediate = i32::from(u8::try_from(user.immediate).ok()? as i8);
            Some(Plain { is_wide: false, opcode: opcode::BYTE_WITH_IMMEDIATE, operand: source, immediate, ..*user })
        }
        (opcode::LOAD_BYTE, ..) if is_operand => match (user.opcode, user.register) {
            (opcode::BYTE_WITH_IMMEDIATE, extension::COMPARE) => with(source),
            (opcode::TEST, register) if register == loaded && only_for_equality => {
                Some(Plain { is_wide: false, ..Plain::new(opcode::BYTE_WITH_IMMEDIATE, extension::COMPARE, source) })
            }
            _ => None,
        },
        _ => None,
    }
}

/// For each register, the one of which it is a copy, or itself.
type Originals = [Register; 16];

/// Reads a register in place of its copy, so that the copy may become dead. No copy is trusted across a call, where
/// the collector may run.
pub fn propagate_copies(blocks: &mut [Block]) {
    let none: Originals = std::array::from_fn(|register| register as Register);
    let (mut before, mut at_ends) = (predecessors(blocks), Vec::<Originals>::with_capacity(blocks.len()));
    blocks.iter().flat_map(Block::handlers).for_each(|handler| before[handler].clear());
    for (block, before) in blocks.iter_mut().zip(before) {
        let agree =
            |a: Originals, b: Originals| std::array::from_fn(|at| if a[at] == b[at] { a[at] } else { none[at] });
        let mut originals =
            before.iter().map(|&it| at_ends.get(it).copied().unwrap_or(none)).reduce(agree).unwrap_or(none);
        for Step { instruction, .. } in &mut block.steps {
            if originals != none {
                instruction.rename(true, &|register| originals[usize::from(register)]);
                if let Some((to, from)) = instruction.copy()
                    && originals[usize::from(to)] == from
                {
                    *instruction = Plain::new(opcode::LOAD, to, Operand::Register(to)).into();
                }
                if instruction.copy().is_some_and(|(to, from)| to == from) {
                    continue;
                }
                let changed =
                    if let Instruction::Call { .. } = instruction { !0 } else { instruction.effects().writes };
                for (original, copy) in originals.iter_mut().zip(0..) {
                    *original = if changed & (bit(*original) | bit(copy)) == 0 { *original } else { copy };
                }
            }
            if let Some((to, from)) = instruction.copy() {
                originals[usize::from(to)] = from;
            }
        }
        at_ends.push(originals);
    }
}
