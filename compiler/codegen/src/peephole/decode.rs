//! Reads machine code back into blocks.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::{AbiParam, ExternalName, Function, InstructionData, Signature};
use cranelift_codegen::isa::CallConv;
use rustc_hash::FxHashMap;

use super::instruction::{
    Instruction, Operand, Plain, RAX, RCX, RDI, RDX, RSI, Register, Registers, STACK, bit, extension, opcode,
};
use super::{Block, Exit, Label, Step};
use crate::routine::{Routine, Target};

const ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, 8, 9];
const RESULTS: [Register; 8] = [RAX, RCX, RDX, RSI, RDI, 8, 9, 10];

pub const PUSH_FRAME_POINTER: Instruction = Instruction::Fixed { bytes: [0x55, 0, 0], length: 1, touches: STACK };
pub const POP_FRAME_POINTER: Instruction = Instruction::Fixed { bytes: [0x5d, 0, 0], length: 1, touches: STACK };

fn registers_of(values: &[AbiParam], order: &[Register]) -> Registers {
    order.iter().zip(values.iter().filter(|value| value.value_type.is_int())).map(|(&it, _)| bit(it)).sum()
}

/// What calls and returns read, which their bytes do not say. Too many registers do no harm.
#[derive(Default)]
struct Conventions {
    /// With whether the callee keeps all registers.
    direct: FxHashMap<Target, (Registers, bool)>,
    indirect: Registers,
    results: Registers,
}

impl Conventions {
    fn of(function: &Function, targets: &[Target]) -> Self {
        let arguments = |signature: &Signature| registers_of(&signature.params, &ARGUMENTS);
        let mut all = Self { results: registers_of(&function.signature.returns, &RESULTS), ..Self::default() };
        for callee in function.dfg.ext_funcs.values() {
            let (ExternalName::User(name), signature) = (&callee.name, &function.dfg.signatures[callee.signature])
            else {
                continue;
            };
            let known = all.direct.entry(targets[name.as_u32() as usize]).or_default();
            *known = (known.0 | arguments(signature), signature.call_conv == CallConv::PreserveAll);
        }
        for instruction in function.layout.blocks().flat_map(|block| function.layout.block_insts(block)) {
            if let InstructionData::CallIndirect { sig_ref, .. } = function.dfg.insts[instruction] {
                all.indirect |= arguments(&function.dfg.signatures[sig_ref]);
            }
        }
        all
    }
}

/// Labels are offsets at first.
enum Decoded {
    Step(Instruction),
    Exit(Exit),
}

struct Reader<'a> {
    code: &'a Routine,
    compiled: &'a CompiledCode,
    conventions: Conventions,
    /// What the fields at these offsets refer to.
    references: FxHashMap<usize, Operand>,
    at: usize,
    /// Where the table starts whose address has just been taken.
    table: Option<usize>,
}

pub fn blocks(code: &Routine, function: &Function, compiled: &CompiledCode, targets: &[Target]) -> Option<Vec<Block>> {
    let symbols = code.relocations.iter().map(|it| (it.offset as usize, Operand::Symbol(it.target)));
    let states = code.state_reads.iter().map(|&(offset, word)| (offset as usize, Operand::State(word as u32)));
    let (conventions, references) = (Conventions::of(function, targets), symbols.chain(states).collect());
    let mut reader = Reader { code, compiled, conventions, references, at: 0, table: None };

    // The code ends at the first exit beyond which nothing leads.
    let (mut all, mut starts, mut furthest) = (Vec::new(), vec![0], 0);
    while reader.at <= furthest {
        let (start, decoded) = (reader.at, reader.next()?);
        let known = starts.len();
        match &decoded {
            Decoded::Step(Instruction::Plain(Plain { operand: Operand::Handler(offset), .. })) => {
                starts.push(*offset as usize)
            }
            Decoded::Step(_) => {}
            Decoded::Exit(exit) => starts.extend(exit.successors()),
        }
        let next = matches!(decoded, Decoded::Step(_)).then_some(reader.at);
        furthest = starts[known..].iter().copied().chain(next).fold(furthest, usize::max);
        if next.is_none() && reader.at <= furthest {
            starts.push(reader.at);
        }
        all.push((start, reader.at, decoded));
    }
    starts.sort_unstable();
    starts.dedup();

    let label = |offset: usize| starts.partition_point(|&start| start < offset);
    let (mut blocks, mut steps) = (Vec::with_capacity(starts.len()), Vec::new());
    for (start, end, decoded) in all {
        let mut origin = start as u32;
        let exit = match decoded {
            Decoded::Exit(mut exit) => {
                exit.successors_mut().iter_mut().for_each(|next| *next = label(*next));
                exit
            }
            Decoded::Step(mut instruction) => {
                match &mut instruction {
                    Instruction::Plain(Plain { operand: Operand::Handler(it), .. }) => *it = label(*it as usize) as u32,
                    Instruction::Call { .. } => origin = end as u32 - 1,
                    _ => {}
                }
                steps.push(Step { instruction, origin });
                if starts.get(blocks.len() + 1) != Some(&end) {
                    continue;
                }
                Exit::Jump(blocks.len() + 1)
            }
        };
        blocks.push(Block { steps: std::mem::take(&mut steps), exit, origin, has_frame: true });
    }
    (blocks.len() == starts.len()).then_some(blocks)
}

/// The bits of a REX prefix.
#[derive(Clone, Copy)]
struct Rex(u8);

impl Rex {
    fn is_wide(self) -> bool {
        self.0 & 8 != 0
    }

    /// A register's number, from its low bits and the bit of the prefix at `position`.
    fn extend(self, position: u8, low: u8) -> Register {
        (self.0 >> position & 1) << 3 | low & 7
    }
}

impl Reader<'_> {
    fn signed(&mut self, bytes: usize) -> Option<i64> {
        let field = self.code.bytes.get(self.at..self.at + bytes)?;
        self.at += bytes;
        let sign = field.last().map_or(0, |&last| i64::from(last as i8) >> 7);
        Some(field.iter().rfold(sign, |value, &byte| value << 8 | i64::from(byte)))
    }

    fn byte(&mut self) -> Option<u8> {
        self.signed(1).map(|byte| byte as u8)
    }

    fn target(&mut self, bytes: usize) -> Option<Label> {
        let distance = self.signed(bytes)?;
        self.at.checked_add_signed(distance as isize)
    }

    fn reference(&mut self) -> Option<Operand> {
        let operand = *self.references.get(&self.at)?;
        self.at += 4;
        Some(operand)
    }

    fn convention(&self, target: Operand) -> Option<(Registers, bool)> {
        match target {
            Operand::Symbol(callee) => self.conventions.direct.get(&callee).copied(),
            _ => Some((self.conventions.indirect, false)),
        }
    }

    fn call(&self, target: Operand) -> Option<Decoded> {
        let (arguments, keeps_registers) = self.convention(target)?;
        Some(Decoded::Step(Instruction::Call { target, arguments, keeps_registers }))
    }

    fn tail_call(&self, target: Operand) -> Option<Decoded> {
        Some(Decoded::Exit(Exit::TailCall { target, arguments: self.convention(target)?.0 }))
    }

    fn next(&mut self) -> Option<Decoded> {
        let (mut prefix, mut first) = (0, self.byte()?);
        while matches!(first, 0x64 | 0x66 | 0xf0 | 0xf2 | 0xf3) {
            // The segment is implied by an operand in the thread's record, and the prefix before it is padding.
            prefix = if first == 0x64 { 0 } else { (prefix == 0).then_some(first)? };
            first = self.byte()?;
        }
        let rex = Rex(if first >> 4 == 4 { std::mem::replace(&mut first, self.byte()?) } else { 0 });
        let code = if first == 0x0f { 0x0f00 | u16::from(self.byte()?) } else { first.into() };
        let step = |instruction| Some(Decoded::Step(instruction));
        let exit = |exit| Some(Decoded::Exit(exit));
        let fixed = |bytes, length, touches| step(Instruction::Fixed { bytes, length, touches });
        let (results, low) = (self.conventions.results, code as u8);
        match code {
            0x55 if rex.0 == 0 => step(PUSH_FRAME_POINTER),
            0x5d if rex.0 == 0 => step(POP_FRAME_POINTER),
            0x99 if rex.is_wide() => fixed([rex.0, low, 0], 2, bit(RAX) | bit(RDX)),
            0x0fc8..=0x0fcf => fixed([rex.0 | 0x40, 0x0f, low], 3, bit(rex.extend(0, low))),
            0xb8..=0xbf if prefix == 0 && !self.references.contains_key(&self.at) => {
                let value = if rex.is_wide() { self.signed(8)? } else { self.signed(4)? & 0xffff_ffff };
                step(Instruction::Constant(rex.extend(0, low), value))
            }
            0x70..=0x7f => exit(Exit::Branch(low & 15, [self.target(1)?, self.at])),
            0x0f80..=0x0f8f => exit(Exit::Branch(low & 15, [self.target(4)?, self.at])),
            0xeb => exit(Exit::Jump(self.target(1)?)),
            0xe9 => match self.reference() {
                Some(callee) => self.tail_call(callee),
                None => exit(Exit::Jump(self.target(4)?)),
            },
            0xe8 => self.reference().and_then(|callee| self.call(callee)),
            0xc2 => exit(Exit::Return { results, popped: self.signed(2)? as u16 }),
            0xc3 => exit(Exit::Return { results, popped: 0 }),
            0x0f0b => exit(Exit::Trap),
            _ => {
                let plain = self.plain(prefix, rex, code)?;
                match (plain.opcode, plain.register, plain.operand) {
                    (opcode::INDIRECT, _, Operand::Symbol(_)) => None,
                    (opcode::INDIRECT, extension::JUMP, Operand::Register(to)) if self.table == Some(self.at) => {
                        exit(Exit::Table(to, self.entries()?))
                    }
                    (opcode::INDIRECT, extension::JUMP, target) => self.tail_call(target),
                    (opcode::INDIRECT, extension::CALL, target) => self.call(target),
                    _ => plain.shape().and(step(plain.into())),
                }
            }
        }
    }

    /// A table follows its jump, up to the end of what Cranelift attributes to that.
    fn entries(&mut self) -> Option<Vec<Label>> {
        let (start, ranges) = (self.table.take()?, self.compiled.buffer.get_srclocs_sorted());
        let end = ranges.get(ranges.partition_point(|range| range.end as usize <= start))?.end as usize;
        (start..end).step_by(4).map(|_| start.checked_add_signed(self.signed(4)? as isize)).collect()
    }

    /// Of the several encodings that an operation may have, this gives always the same.
    fn plain(&mut self, prefix: u8, rex: Rex, code: u16) -> Option<Plain> {
        let size = code & 1;
        let (opcode, (register, operand)) = match code {
            ..0x40 if code & 6 == 4 => (opcode::BYTE_WITH_IMMEDIATE | size, (code as u8 >> 3, Operand::Register(RAX))),
            0xa8 | 0xa9 => (opcode::UNARY_BYTE | size, (extension::TEST, Operand::Register(RAX))),
            _ => (code, self.operands(rex, code)?),
        };
        let mut plain = Plain { prefix, is_wide: rex.is_wide(), opcode, register, operand, immediate: 0 };
        plain.immediate = self.signed(plain.immediate_bytes())? as i32;
        match (opcode, &mut plain.operand) {
            (0x6b | 0x83, _) => plain.opcode -= 2,
            (..0x40 | opcode::STORE, Operand::Register(other)) if opcode & 2 == 0 => {
                std::mem::swap(&mut plain.register, other);
                plain.opcode |= 2;
            }
            _ => {}
        }
        let is_relative = matches!(operand, Operand::Constant(_) | Operand::Symbol(_));
        (!is_relative || plain.immediate_bytes() == 0).then_some(plain)
    }

    fn operands(&mut self, rex: Rex, code: u16) -> Option<(Register, Operand)> {
        let byte = self.byte()?;
        let (mode, register, mut base, mut index) = (byte >> 6, rex.extend(2, byte >> 3), rex.extend(0, byte), None);
        if mode == 3 {
            return Some((register, Operand::Register(base)));
        }
        if base & 7 == 4 {
            let scaled = self.byte()?;
            base = rex.extend(0, scaled);
            index = Some((rex.extend(1, scaled >> 3), scaled >> 6)).filter(|&(index, _)| index != 4);
        }
        let operand = match (mode, base & 7) {
            (0, 5) if byte & 7 == 4 => self.reference()?,
            (0, 5) => self.reference().or_else(|| self.in_function(code))?,
            _ => Operand::Memory { base, index, displacement: self.signed([0, 1, 4][usize::from(mode)])? as i32 },
        };
        Some((register, operand))
    }

    /// An operand that lies in the function itself.
    fn in_function(&mut self, code: u16) -> Option<Operand> {
        const LOAD_ENTRY: u8 = 0x63;
        let target = self.target(4)?;
        Some(match code {
            opcode::ADDRESS if self.code.bytes.get(self.at + 1) == Some(&LOAD_ENTRY) => {
                self.table = Some(target);
                Operand::Table
            }
            opcode::ADDRESS => Operand::Handler(target as u32),
            _ => Operand::Constant(target as u32),
        })
    }
}
