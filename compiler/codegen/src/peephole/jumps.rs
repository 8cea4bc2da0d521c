//! Shortens the paths between blocks, and those to and from exception handlers.

use std::mem::offset_of;

use pannier_runtime::layout::{Handler, state, symbol};

use super::instruction::{EQUAL, Instruction, Operand, Plain, RAX, RBP, RDI, RSI, RSP, bit, extension, opcode};
use super::{Block, Exit, Step};
use crate::referent::Referent;

/// A block with no more steps than this is copied to where a jump leads to it.
const MOST_COPIED: usize = 4;
/// Chains of empty blocks are shorter than this, unless they are endless loops.
const LONGEST_CHAIN: usize = 8;

fn called(step: &Step) -> Option<&'static str> {
    match step.instruction {
        Instruction::Call { target: Operand::Symbol(Referent::Foreign(name)), .. } => Some(name),
        _ => None,
    }
}

/// Installs handlers in line. A function that has one raises with a jump, unless a backtrace needs its address: a call
/// that never returns would make the processor mispredict each return after it.
pub fn expand_handlers(blocks: &mut Vec<Block>) {
    let mut has_handler = false;
    for block in blocks.iter_mut() {
        while let Some(at) = block.steps.iter().position(|step| called(step) == Some(symbol::PUSH_HANDLER)) {
            let origin = block.steps[at].origin;
            block.steps.splice(at..=at, push_handler().map(|plain| Step { instruction: plain.into(), origin }));
            has_handler = true;
        }
    }
    let untraced = Operand::Symbol(Referent::Foreign(symbol::RAISE_UNTRACED));
    let jump = Exit::TailCall { target: untraced, arguments: bit(RDI) };
    for label in 0..blocks.len() {
        let (next, block) = (blocks.len(), &mut blocks[label]);
        let Some(&raise) = block.steps.last() else { continue };
        let new = |steps, exit| Block { steps, exit, origin: raise.origin, has_frame: true };
        match called(&raise) {
            Some(symbol::RAISE_UNTRACED) => (_, block.exit) = (block.steps.pop(), jump.clone()),
            Some(symbol::RAISE | symbol::RERAISE) if has_handler => {
                let flag = Operand::Symbol(Referent::Foreign(symbol::RECORDS_BACKTRACES));
                let test =
                    Plain { is_wide: false, ..Plain::new(opcode::BYTE_WITH_IMMEDIATE, extension::COMPARE, flag) };
                block.steps.pop();
                block.steps.push(Step { instruction: test.into(), ..raise });
                block.exit = Exit::Branch(EQUAL, [next, next + 1]);
                blocks.extend([new(Vec::new(), jump.clone()), new(vec![raise], Exit::Trap)]);
            }
            _ => {}
        }
    }
}

/// What [`symbol::PUSH_HANDLER`] does.
fn push_handler() -> [Plain; 6] {
    let innermost = Operand::State(state::HANDLER as u32);
    let fill = |offset: usize, value| Plain::new(opcode::STORE, value, Operand::at(RDI, offset as i32));
    [
        Plain::new(opcode::LOAD, RAX, innermost),
        fill(offset_of!(Handler, previous), RAX),
        fill(offset_of!(Handler, frame), RBP),
        fill(offset_of!(Handler, stack), RSP),
        fill(offset_of!(Handler, code), RSI),
        Plain::new(opcode::STORE, RDI, innermost),
    ]
}

/// Cranelift limits a table's index to its size, but a switch never gives it one that is outside.
pub fn trust_table_index(block: &mut Block) {
    let (Exit::Table(..), [before @ .., limit, _, _, _]) = (&block.exit, &mut block.steps[..]) else { return };
    let Instruction::Plain(Plain {
        opcode: opcode::MOVE_IF_BELOW,
        register,
        operand: index @ Operand::Register(_),
        ..
    }) = limit.instruction
    else {
        return;
    };
    limit.instruction = Plain::new(opcode::LOAD, register, index).into();
    // Nor has it any high bits to clear.
    if let [.., Step { instruction: Instruction::Plain(narrowing), .. }, _] = before
        && let (opcode::LOAD, Operand::Register(_)) = (narrowing.opcode, narrowing.operand)
        && index == Operand::Register(narrowing.register)
    {
        narrowing.is_wide = true;
    }
}

/// Skips empty blocks, and replaces a jump to a short block that ends in a choice or a return by a copy of that. So a
/// loop tests at its end.
pub fn shorten(blocks: &mut [Block]) {
    let skip = |&label: &usize| match blocks[label].exit {
        Exit::Jump(next) if blocks[label].steps.is_empty() => Some(next),
        _ => None,
    };
    let ends: Vec<_> = (0..blocks.len())
        .map(|label| std::iter::successors(Some(label), skip).take(LONGEST_CHAIN).last().unwrap_or(label))
        .collect();
    blocks.iter_mut().flat_map(|block| block.exit.successors_mut()).for_each(|next| *next = ends[*next]);

    let calls = |block: &Block| block.steps.iter().any(|step| matches!(step.instruction, Instruction::Call { .. }));
    for label in 0..blocks.len() {
        let Exit::Jump(next) = blocks[label].exit else { continue };
        let target = &blocks[next];
        if next != label + 1
            && target.steps.len() <= MOST_COPIED
            && matches!(target.exit, Exit::Branch(..) | Exit::Return { .. })
            && !calls(target)
            && !blocks[label].is_detour()
        {
            let Block { steps, exit, origin, .. } = target.clone();
            blocks[label].steps.extend(steps);
            (blocks[label].exit, blocks[label].origin) = (exit, origin);
        }
    }
}

impl Block {
    /// Whether it is the rare way through the collector or the write barrier, back to the usual path.
    pub(super) fn is_detour(&self) -> bool {
        let calls = self.steps.iter().filter_map(|step| match step.instruction {
            Instruction::Call { keeps_registers, .. } => Some(keeps_registers),
            _ => None,
        });
        matches!(self.exit, Exit::Jump(_)) && calls.reduce(|one, other| one && other) == Some(true)
    }
}
