//! Shrink-wrapping: a function makes its frame only on the paths that call or use it.
//!
//! A detour through the collector makes a frame of its own if the usual path has none. Nothing in that frame can be
//! needed after it, since the usual path arrives at the same place.

use gimli::X86_64;
use gimli::write::{CallFrameInstruction, FrameDescriptionEntry};
use pannier_runtime::layout::WORD;

use super::decode::{POP_FRAME_POINTER, PUSH_FRAME_POINTER};
use super::instruction::{
    FLAGS, Instruction, Operand, Plain, R11, RBP, RSP, SAVED_BY_C, STACK, bit, extension, opcode,
};
use super::registers::live_at_starts;
use super::{Block, Exit, Step, predecessors, reachable};

/// How much of a frame there is.
#[derive(Clone, Copy, PartialEq)]
pub enum FrameState {
    Absent,
    /// The caller's frame pointer has been pushed.
    Begun,
    Whole,
}

/// Tells debuggers how to unwind a function.
pub fn describe_frame(function: &mut FrameDescriptionEntry, changes: &[(u32, FrameState)]) {
    use CallFrameInstruction::{Cfa, Offset, Restore};
    for &(offset, state) in changes {
        let rules = match state {
            FrameState::Absent => [Cfa(X86_64::RSP, 8), Restore(X86_64::RBP)],
            FrameState::Begun => [Cfa(X86_64::RSP, 16), Offset(X86_64::RBP, -16)],
            FrameState::Whole => [Cfa(X86_64::RBP, 16), Offset(X86_64::RBP, -16)],
        };
        rules.into_iter().for_each(|rule| function.add_instruction(offset, rule));
    }
}

pub fn set_frame_pointer() -> Plain {
    Plain::new(opcode::LOAD, RBP, Operand::Register(RSP))
}

pub fn move_stack_pointer(extension: u8, bytes: i32) -> Plain {
    Plain { immediate: bytes, ..Plain::new(opcode::WITH_IMMEDIATE, extension, Operand::Register(RSP)) }
}

/// What a prologue takes from the stack.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The room for the arguments of tail calls, beyond that of the function's own. It lies above the return address.
    pub arguments: i32,
    pub bytes: i32,
}

/// Moves the return address down by `bytes`.
pub fn make_room_for_arguments(bytes: i32) -> [Plain; 3] {
    let at_top = |opcode| Plain::new(opcode, R11, Operand::at(RSP, 0));
    [at_top(opcode::LOAD), move_stack_pointer(extension::SUBTRACT, bytes), at_top(opcode::STORE)]
}

/// How Cranelift does that, once it has saved the frame pointer.
fn moving_the_frame(bytes: i32) -> [Instruction; 6] {
    let word = |opcode, offset| Plain::new(opcode, R11, Operand::at(RSP, offset));
    let [load, store] = [bytes, 0].map(|from| [from, from + WORD as i32]);
    [
        move_stack_pointer(extension::SUBTRACT, bytes),
        set_frame_pointer(),
        word(opcode::LOAD, load[0]),
        word(opcode::STORE, store[0]),
        word(opcode::LOAD, load[1]),
        word(opcode::STORE, store[1]),
    ]
    .map(Instruction::from)
}

/// By how much a step lowers the stack pointer.
fn taken(step: Option<&Step>) -> i32 {
    let plain = step.and_then(|step| step.instruction.plain());
    plain.filter(|it| **it == move_stack_pointer(extension::SUBTRACT, it.immediate)).map_or(0, |it| it.immediate)
}

/// Removes the saving of registers, which no caller needs. It also removes the prologue, if that has a known form, and
/// makes each epilogue one step.
pub fn strip(blocks: &mut [Block]) -> Option<Frame> {
    let mut unwritten = SAVED_BY_C;
    blocks[0].steps.retain(|Step { instruction, .. }| {
        unwritten &= !instruction.effects().writes;
        !instruction.plain().is_some_and(|it| it.is(opcode::STORE) && unwritten & bit(it.register) != 0)
    });

    let entry = &mut blocks[0].steps;
    let has_at = |at: usize, wanted: &[Instruction]| {
        entry.iter().skip(at).take(wanted.len()).map(|step| &step.instruction).eq(wanted)
    };
    let moving = moving_the_frame(taken(entry.get(2)));
    let (arguments, rest) = if has_at(2, &moving) { (taken(entry.get(2)), 2 + moving.len()) } else { (0, 2) };
    let bytes = taken(entry.get(rest));
    let resizings = usize::from(bytes != 0);
    if !has_at(0, &[PUSH_FRAME_POINTER]) || has_at(rest + resizings, &[set_frame_pointer().into()]) {
        return None;
    }
    entry.drain(..rest + resizings);
    for Block { steps, .. } in blocks {
        if let Some(last) = steps.iter().position(|step| step.instruction == POP_FRAME_POINTER) {
            steps[last].instruction = Instruction::Leave;
            steps.drain(last - 1 - resizings..last);
        }
    }
    Some(Frame { arguments, bytes })
}

/// The steps up to the epilogue. Those after it find the stack the same whether there was a frame or not.
fn body_length(block: &Block) -> usize {
    block.steps.iter().position(|step| step.instruction == Instruction::Leave).unwrap_or(block.steps.len())
}

/// The same instruction for a function without a frame, if it reaches an argument on the stack.
fn without_frame(instruction: Instruction) -> Option<Instruction> {
    let plain = instruction.plain()?;
    let Operand::Memory { base: RBP, index: None, displacement: offset @ 16.. } = plain.operand else { return None };
    Some(Plain { operand: Operand::at(RSP, offset - WORD as i32), ..*plain }.into())
}

fn needs_frame(block: &Block) -> bool {
    block.steps[..body_length(block)].iter().any(|step| {
        let effects = step.instruction.effects();
        matches!(step.instruction, Instruction::Call { .. })
            || ((effects.reads | effects.writes) & STACK != 0 && without_frame(step.instruction).is_none())
    })
}

/// Whether each block starts with a frame, and whether it ends with one, its epilogue apart.
fn plan(blocks: &[Block], needs: &[bool]) -> (Vec<bool>, Vec<bool>) {
    let (mut is_bare_way, mut pending) = (vec![false; blocks.len()], vec![0]);
    while let Some(label) = pending.pop() {
        if !std::mem::replace(&mut is_bare_way[label], true) && !needs[label] {
            pending.extend(blocks[label].exit.successors());
        }
    }
    let (before, live, reached) = (predecessors(blocks), live_at_starts(blocks), reachable(blocks));
    let (mut starts, mut ends) = (vec![false; blocks.len()], vec![false; blocks.len()]);
    let keeps_frame = |&label: &usize| {
        let block = &blocks[label];
        reached[label] && needs[label] && !(block.is_detour() && is_bare_way[block.exit.successors()[0]])
    };
    pending.extend((0..blocks.len()).filter(keeps_frame));
    for handler in blocks.iter().flat_map(Block::handlers) {
        starts[handler] = true;
        pending.extend(before[handler].iter().chain([&handler]));
    }
    // A prologue would spoil flags that are still needed, so it has to come earlier.
    let is_too_late = |label: usize| live[label] & FLAGS != 0;
    pending.extend((0..blocks.len()).filter(|&label| needs[label] && is_too_late(label)));
    while let Some(label) = pending.pop() {
        if std::mem::replace(&mut ends[label], true) {
            continue;
        }
        for &next in blocks[label].exit.successors().iter().chain(is_too_late(label).then_some(&label)) {
            if next != 0 && !std::mem::replace(&mut starts[next], true) {
                pending.extend(before[next].iter().chain([&next]));
            }
        }
    }
    let gains = |label: usize| {
        reached[label] && !ends[label] && matches!(blocks[label].exit, Exit::Return { .. } | Exit::TailCall { .. })
    };
    if !(0..blocks.len()).any(gains) {
        starts[1..].fill(true);
        ends.fill(true);
    }
    (starts, ends)
}

pub fn place(blocks: &mut [Block]) {
    let needs: Vec<_> = blocks.iter().map(needs_frame).collect();
    let (starts, ends) = plan(blocks, &needs);
    for (label, block) in blocks.iter_mut().enumerate() {
        block.has_frame = starts[label];
        if starts[label] {
            continue;
        }
        if ends[label] || needs[label] {
            let origin = if label == 0 { 0 } else { block.steps.first().map_or(block.origin, |step| step.origin) };
            block.steps.insert(0, Step { instruction: Instruction::Enter, origin });
            block
                .steps
                .extend((!ends[label]).then_some(Step { instruction: Instruction::Leave, origin: block.origin }));
        } else {
            let length = body_length(block);
            for Step { instruction, .. } in &mut block.steps[..length] {
                *instruction = without_frame(*instruction).unwrap_or(*instruction);
            }
            block.steps.retain(|step| step.instruction != Instruction::Leave);
        }
    }
}
