//! Writes blocks as bytes, with each jump as short as it can be, and brings all that is known of the code up to date.

use std::ops::Range;

use cranelift_codegen::binemit::Reloc;

use super::decode::{POP_FRAME_POINTER, PUSH_FRAME_POINTER};
use super::frames::{Frame, FrameState, make_room_for_arguments, move_stack_pointer, set_frame_pointer};
use super::instruction::{Instruction, Operand, Plain, extension, opcode};
use super::{Block, Exit, Label, layout};
use crate::routine::{Relocation, Routine};

/// The most that a constant may need, and what a function has.
const ALIGNMENT: usize = 16;
const TRAP: u8 = 0xcc;

/// What is at some offset of the code.
enum Note {
    /// A field that refers to this, and the bytes that follow it in its instruction.
    Reference(Operand, usize),
    Origin(u32),
    /// The return from the call that returned to this offset.
    Returned(u32),
    Frame(FrameState),
}

/// The blocks without their jumps, one after another.
#[derive(Default)]
struct Draft {
    bytes: Vec<u8>,
    notes: Vec<(usize, Note)>,
    frame: Frame,
}

struct Jump {
    condition: Option<u8>,
    to: Label,
    is_long: bool,
}

impl Jump {
    fn length(&self) -> usize {
        if self.is_long { 5 + usize::from(self.condition.is_some()) } else { 2 }
    }
}

/// A block's part of the draft.
struct Piece {
    label: Label,
    bytes: Range<usize>,
    notes: Range<usize>,
    jumps: [Option<Jump>; 2],
}

impl Draft {
    fn note(&mut self, note: Note) {
        self.notes.push((self.bytes.len(), note));
    }

    fn field(&mut self, value: i64, bytes: usize) {
        self.bytes.extend_from_slice(&value.to_le_bytes()[..bytes]);
    }

    fn plain(&mut self, mut plain: Plain) {
        match (plain.opcode, plain.register, i8::try_from(plain.immediate)) {
            (opcode::WITH_IMMEDIATE | opcode::MULTIPLY_IMMEDIATE, _, Ok(_)) => plain.opcode += 2,
            (opcode::UNARY, extension::TEST, Ok(0..)) => {
                plain = Plain { prefix: 0, is_wide: false, opcode: opcode::UNARY_BYTE, ..plain }
            }
            _ => plain.is_wide &= !plain.clears_register(),
        }
        let Plain { prefix, is_wide, opcode, register, operand, immediate } = plain;
        let (base, index) = match operand {
            Operand::Register(base) => (base, None),
            Operand::Memory { base, index, .. } => (base, index),
            _ => (0, None),
        };
        let rex = u8::from(is_wide) << 3 | register >> 3 << 2 | index.map_or(0, |it| it.0 >> 3 << 1) | base >> 3;
        // Without the prefix, bytes 4 to 7 are the second bytes of other registers.
        let (byte_register, byte_operand) = plain.takes_bytes();
        let needs_rex = (byte_register && register >= 4) || (byte_operand && matches!(operand, Operand::Register(4..)));
        self.bytes.extend(matches!(operand, Operand::State(_)).then_some(0x64));
        self.bytes.extend((prefix != 0).then_some(prefix));
        self.bytes.extend((rex != 0 || needs_rex).then_some(0x40 | rex));
        self.bytes.extend((opcode > 0xff).then_some(0x0f));
        self.bytes.push(opcode as u8);

        let (middle, base) = ((register & 7) << 3, base & 7);
        match operand {
            Operand::Register(_) => self.bytes.push(0xc0 | middle | base),
            Operand::Memory { displacement, .. } => {
                let (mode, bytes) = match i8::try_from(displacement) {
                    Ok(0) if base != 5 => (0, 0),
                    Ok(_) => (0x40, 1),
                    Err(_) => (0x80, 4),
                };
                match index.or((base == 4).then_some((4, 0))) {
                    Some((index, scale)) => {
                        self.bytes.extend([mode | middle | 4, scale << 6 | (index & 7) << 3 | base])
                    }
                    None => self.bytes.push(mode | middle | base),
                }
                self.field(displacement.into(), bytes);
            }
            _ => {
                match operand {
                    Operand::State(_) => self.bytes.extend([middle | 4, 0x25]),
                    _ => self.bytes.push(middle | 5),
                }
                self.note(Note::Reference(operand, plain.immediate_bytes()));
                self.field(0, 4);
            }
        }
        self.field(immediate.into(), plain.immediate_bytes());
    }

    /// A call or a tail call.
    fn transfer(&mut self, direct: u8, indirect: u8, target: Operand) {
        let Operand::Symbol(_) = target else {
            return self.plain(Plain { is_wide: false, ..Plain::new(opcode::INDIRECT, indirect, target) });
        };
        self.bytes.push(direct);
        self.note(Note::Reference(target, 0));
        self.field(0, 4);
    }

    fn instruction(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Plain(plain) => self.plain(plain),
            Instruction::Constant(register, value) => {
                let is_wide = u32::try_from(value).is_err();
                if let (true, Ok(immediate)) = (is_wide, i32::try_from(value)) {
                    let set = Plain::new(opcode::SET_IMMEDIATE, 0, Operand::Register(register));
                    return self.plain(Plain { immediate, ..set });
                }
                let rex = u8::from(is_wide) << 3 | register >> 3;
                self.bytes.extend((rex != 0).then_some(0x40 | rex));
                self.bytes.push(0xb8 | register & 7);
                self.field(value, if is_wide { 8 } else { 4 });
            }
            Instruction::Fixed { bytes, length, .. } => self.bytes.extend_from_slice(&bytes[..length.into()]),
            Instruction::Call { target, .. } => self.transfer(0xe8, extension::CALL, target),
            Instruction::Enter => {
                self.instruction(PUSH_FRAME_POINTER);
                self.note(Note::Frame(FrameState::Begun));
                self.plain(set_frame_pointer());
                self.note(Note::Frame(FrameState::Whole));
                self.resize_stack(extension::SUBTRACT);
            }
            Instruction::Leave => {
                self.resize_stack(extension::ADD);
                self.instruction(POP_FRAME_POINTER);
                self.note(Note::Frame(FrameState::Absent));
            }
        }
    }

    fn resize_stack(&mut self, direction: u8) {
        if self.frame.bytes != 0 {
            self.plain(move_stack_pointer(direction, self.frame.bytes));
        }
    }

    /// `next` is the block that will follow it.
    fn block(&mut self, label: Label, block: &Block, next: Option<Label>) -> Piece {
        let (first_byte, first_note) = (self.bytes.len(), self.notes.len());
        self.note(Note::Frame(if block.has_frame { FrameState::Whole } else { FrameState::Absent }));
        if label == 0 && self.frame.arguments != 0 {
            make_room_for_arguments(self.frame.arguments).into_iter().for_each(|step| self.plain(step));
        }
        for step in &block.steps {
            self.note(Note::Origin(step.origin));
            self.instruction(step.instruction);
            if let Instruction::Call { .. } = step.instruction {
                self.note(Note::Returned(step.origin + 1));
            }
        }
        self.note(Note::Origin(block.origin));
        let jump = |condition: Option<u8>, to| {
            (condition.is_some() || Some(to) != next).then_some(Jump { condition, to, is_long: false })
        };
        // Of two jumps, the first is for the likelier block: the head of the innermost loop, or else the earlier one.
        let rarity = |to: Label| (to > label, to.abs_diff(label));
        let mut jumps = [None, None];
        match block.exit {
            Exit::Jump(to) => jumps[0] = jump(None, to),
            Exit::Branch(condition, [yes, no])
                if Some(yes) == next || (Some(no) != next && rarity(no) < rarity(yes)) =>
            {
                jumps = [jump(Some(condition ^ 1), no), jump(None, yes)]
            }
            Exit::Branch(condition, [yes, no]) => jumps = [jump(Some(condition), yes), jump(None, no)],
            Exit::Table(register, _) => self.transfer(0xe9, extension::JUMP, Operand::Register(register)),
            Exit::TailCall { target, .. } => self.transfer(0xe9, extension::JUMP, target),
            Exit::Return { popped: 0, .. } => self.bytes.push(0xc3),
            Exit::Return { popped, .. } => self.field(i64::from(popped) << 8 | 0xc2, 3),
            Exit::Trap => self.bytes.extend([0x0f, 0x0b]),
        }
        Piece { label, bytes: first_byte..self.bytes.len(), notes: first_note..self.notes.len(), jumps }
    }
}

/// Lengthens jumps until each reaches. Gives where each block starts, and where the last ends.
fn relax(pieces: &mut [Piece], labels: usize) -> (Vec<usize>, usize) {
    let mut starts = vec![0; labels];
    loop {
        let end = pieces.iter().fold(0, |start, piece| {
            starts[piece.label] = start;
            start + piece.bytes.len() + piece.jumps.iter().flatten().map(Jump::length).sum::<usize>()
        });
        let mut is_settled = true;
        for piece in &mut *pieces {
            let mut at = starts[piece.label] + piece.bytes.len();
            for jump in piece.jumps.iter_mut().flatten() {
                at += jump.length();
                if !jump.is_long && i8::try_from(distance(at, starts[jump.to])).is_err() {
                    (jump.is_long, is_settled) = (true, false);
                }
            }
        }
        if is_settled {
            return (starts, end);
        }
    }
}

fn distance(from: usize, to: usize) -> i32 {
    to as i32 - from as i32
}

/// Replaces `code`. `frame` is what `Enter` makes, unless the code has its original prologue.
pub fn write(blocks: &[Block], frame: Option<Frame>, code: &mut Routine) {
    let mut draft = Draft { frame: frame.unwrap_or_default(), ..Draft::default() };
    let order = layout::order(blocks);
    let piece = |(at, &label): (usize, &Label)| draft.block(label, &blocks[label], order.get(at + 1).copied());
    let mut pieces: Vec<_> = order.iter().enumerate().map(piece).collect();
    let (starts, end) = relax(&mut pieces, blocks.len());

    let mut bytes = Vec::with_capacity(end);
    for piece in &pieces {
        bytes.extend_from_slice(&draft.bytes[piece.bytes.clone()]);
        for jump in piece.jumps.iter().flatten() {
            let distance = distance(bytes.len() + jump.length(), starts[jump.to]).to_le_bytes();
            match (jump.is_long, jump.condition) {
                (false, condition) => bytes.push(condition.map_or(0xeb, |condition| 0x70 | condition)),
                (true, None) => bytes.push(0xe9),
                (true, Some(condition)) => bytes.extend([0x0f, 0x80 | condition]),
            }
            bytes.extend_from_slice(&distance[..if jump.is_long { 4 } else { 1 }]);
        }
    }

    let (old, mut frames) = (std::mem::take(&mut code.bytes), vec![(0, FrameState::Absent)]);
    let (mut origins, mut returns) = (Vec::new(), Vec::new());
    code.relocations.clear();
    code.state_reads.clear();
    for piece in &pieces {
        for (in_draft, note) in &draft.notes[piece.notes.clone()] {
            let at = starts[piece.label] + in_draft - piece.bytes.start;
            let offset = at as u32;
            match *note {
                Note::Origin(origin) => origins.push((offset, origin)),
                Note::Returned(origin) => returns.push((origin, offset)),
                Note::Frame(state) => frames.push((offset, state)),
                Note::Reference(Operand::State(word), _) => code.state_reads.push((offset, word as usize)),
                Note::Reference(Operand::Symbol(target), rest) => {
                    // Cranelift has this kind for addresses too, which may be those of a shared library's functions.
                    code.relocations.push(Relocation {
                        offset,
                        kind: Reloc::X86CallPCRel4,
                        target,
                        addend: -4 - rest as i64,
                    })
                }
                Note::Reference(operand, rest) => {
                    let target = match operand {
                        Operand::Handler(label) => starts[label as usize],
                        Operand::Constant(from) => append_constant(&mut bytes, &old[from as usize..], from),
                        _ => append_table(&mut bytes, blocks[piece.label].exit.successors(), &starts),
                    };
                    bytes[at..at + 4].copy_from_slice(&distance(at + 4 + rest, target).to_le_bytes());
                }
            }
        }
    }
    frames.dedup_by_key(|&mut (_, state)| state);
    code.frame_changes = frame.map(|_| frames.split_off(1));
    code.bytes = bytes;
    code.origins = moved(&code.origins, &origins);
    returns.sort_unstable();
    code.calls.retain_mut(|(return_offset, _)| {
        let found = returns.binary_search_by_key(return_offset, |&(origin, _)| origin);
        found.map(|at| *return_offset = returns[at].1).is_ok()
    });
    code.calls.sort_unstable();
}

/// Copies the constant that starts `data`, and gives its offset. It is as aligned as it was at `from`.
fn append_constant(bytes: &mut Vec<u8>, data: &[u8], from: u32) -> usize {
    let size = 1 << from.trailing_zeros().min(ALIGNMENT.ilog2());
    let start = bytes.len().next_multiple_of(size);
    bytes.resize(start, TRAP);
    bytes.extend(data.iter().take(size));
    start
}

fn append_table(bytes: &mut Vec<u8>, targets: &[Label], starts: &[usize]) -> usize {
    let start = bytes.len().next_multiple_of(size_of::<i32>());
    bytes.resize(start, TRAP);
    bytes.extend(targets.iter().flat_map(|&target| distance(start, starts[target]).to_le_bytes()));
    start
}

/// The same as `stretches`, which says what holds from each offset on, for code whose parts have these `origins`.
fn moved<T: Copy + PartialEq>(stretches: &[(u32, T)], origins: &[(u32, u32)]) -> Vec<(u32, T)> {
    let mut all: Vec<(u32, T)> = Vec::new();
    for &(offset, origin) in origins {
        let Some(&(_, what)) = stretches[..stretches.partition_point(|it| it.0 <= origin)].last() else { continue };
        all.pop_if(|last| last.0 == offset);
        if all.last().is_none_or(|last| last.1 != what) {
            all.push((offset, what));
        }
    }
    all
}
