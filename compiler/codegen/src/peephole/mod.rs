//! Improves a function's finished x86-64 code, in ways that Cranelift's IR cannot ask for.
//!
//! [`decode`] reads the bytes back into blocks. [`registers`] removes moves and fuses loads, [`jumps`] shortens paths,
//! [`frames`] makes a frame only where one is needed, [`layout`] orders the blocks, and [`assemble`] writes them with short
//! jumps. A function with an instruction that [`instruction`] does not describe stays as it is.

mod assemble;
mod decode;
mod frames;
mod instruction;
mod jumps;
mod layout;
mod registers;

use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::Function;
use smallvec::{SmallVec, smallvec};

use crate::routine::{Routine, Target};
pub use frames::{FrameState, describe_frame};
use instruction::{Instruction, Operand, Register, Registers};

/// `code` is what `function` has been `compiled` to, and `targets` are its external names, by number.
pub fn improve(code: &mut Routine, function: &Function, compiled: &CompiledCode, targets: &[Target]) {
    let Some(mut blocks) = decode::blocks(code, function, compiled, targets) else { return };
    let frame = frames::strip(&mut blocks);
    jumps::expand_handlers(&mut blocks);
    blocks.iter_mut().for_each(jumps::trust_table_index);
    registers::tidy(&mut blocks);
    registers::propagate_copies(&mut blocks);
    registers::tidy(&mut blocks);
    jumps::shorten(&mut blocks);
    if frame.is_some() {
        frames::place(&mut blocks);
    }
    assemble::write(&blocks, frame, code);
}

/// A position among a function's blocks, which are in the order of their addresses. The entry is first.
type Label = usize;

#[derive(Clone)]
struct Block {
    steps: Vec<Step>,
    exit: Exit,
    /// Where the exit was in the original code.
    origin: u32,
    /// Whether it starts with the function's frame in place.
    has_frame: bool,
}

#[derive(Clone, Copy)]
struct Step {
    instruction: Instruction,
    origin: u32,
}

#[derive(Clone)]
enum Exit {
    Jump(Label),
    /// Takes the first if the condition of this number holds.
    Branch(u8, [Label; 2]),
    /// To the address in the register, which comes from a table of these.
    Table(Register, Vec<Label>),
    Return {
        results: Registers,
        popped: u16,
    },
    TailCall {
        target: Operand,
        arguments: Registers,
    },
    Trap,
}

impl Exit {
    fn successors(&self) -> &[Label] {
        match self {
            Self::Jump(label) => std::slice::from_ref(label),
            Self::Branch(_, labels) => labels,
            Self::Table(_, labels) => labels,
            _ => &[],
        }
    }

    fn successors_mut(&mut self) -> &mut [Label] {
        match self {
            Self::Jump(label) => std::slice::from_mut(label),
            Self::Branch(_, labels) => labels,
            Self::Table(_, labels) => labels,
            _ => &mut [],
        }
    }

    fn reads(&self) -> Registers {
        match *self {
            Self::Branch(..) => instruction::FLAGS,
            Self::Table(register, _) => instruction::bit(register),
            Self::Return { results, .. } => results,
            Self::TailCall { target, arguments } => target.registers() | arguments,
            Self::Jump(_) | Self::Trap => 0,
        }
    }
}

impl Block {
    /// The exception handlers that it installs.
    fn handlers(&self) -> impl Iterator<Item = Label> {
        self.steps.iter().filter_map(|step| match step.instruction.plain()?.operand {
            Operand::Handler(label) => Some(label as Label),
            _ => None,
        })
    }
}

fn reachable(blocks: &[Block]) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; blocks.len()], vec![0]);
    while let Some(label) = pending.pop() {
        if !std::mem::replace(&mut reached[label], true) {
            pending.extend(blocks[label].exit.successors().iter().copied().chain(blocks[label].handlers()));
        }
    }
    reached
}

/// For each block, those that are reachable and lead to it.
fn predecessors(blocks: &[Block]) -> Vec<SmallVec<[Label; 2]>> {
    let mut all = vec![smallvec![]; blocks.len()];
    for (label, _) in reachable(blocks).into_iter().enumerate().filter(|&(_, is_reached)| is_reached) {
        blocks[label].exit.successors().iter().for_each(|&next| all[next].push(label));
    }
    all
}
