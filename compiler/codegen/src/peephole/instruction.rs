//! The instructions that Cranelift emits for baseline x86-64, and what each reads and writes.

use crate::routine::Target;

/// By its number in the encoding.
pub type Register = u8;
/// A bit for each general register, and one for the flags.
pub type Registers = u32;

pub const RAX: Register = 0;
pub const RCX: Register = 1;
pub const RDX: Register = 2;
pub const RBX: Register = 3;
pub const RSP: Register = 4;
pub const RBP: Register = 5;
pub const RSI: Register = 6;
pub const RDI: Register = 7;
pub const R11: Register = 11;
pub const ALLOCATION_POINTER: Register = 15;
pub const FLAGS: Registers = 1 << 16;

pub const STACK: Registers = bit(RSP) | bit(RBP);
/// Those that C functions keep for their callers, and that OCaml functions need not.
pub const SAVED_BY_C: Registers = bit(RBX) | bit(12) | bit(13) | bit(14);
pub const ALWAYS_LIVE: Registers = STACK | bit(ALLOCATION_POINTER);

pub const fn bit(register: Register) -> Registers {
    1 << register
}

/// Opcodes, with `0F` as a high byte. The first six of a group of eight arithmetic ones differ only in their operands.
pub mod opcode {
    pub const XOR: u16 = 0x33;
    pub const COMPARE_OPERAND: u16 = 0x39;
    pub const COMPARE: u16 = 0x3b;
    pub const MULTIPLY_IMMEDIATE: u16 = 0x69;
    pub const BYTE_WITH_IMMEDIATE: u16 = 0x80;
    pub const WITH_IMMEDIATE: u16 = 0x81;
    pub const TEST: u16 = 0x85;
    pub const STORE: u16 = 0x89;
    pub const LOAD: u16 = 0x8b;
    pub const ADDRESS: u16 = 0x8d;
    pub const SET_IMMEDIATE: u16 = 0xc7;
    pub const UNARY_BYTE: u16 = 0xf6;
    pub const UNARY: u16 = 0xf7;
    pub const INDIRECT: u16 = 0xff;
    pub const MOVE_IF_BELOW: u16 = 0x0f42;
    pub const LOAD_BYTE: u16 = 0x0fb6;
}

/// What stands in the place of the register in some groups of opcodes.
pub mod extension {
    pub const ADD: u8 = 0;
    pub const SUBTRACT: u8 = 5;
    pub const COMPARE: u8 = 7;
    pub const TEST: u8 = 0;
    pub const CALL: u8 = 2;
    pub const JUMP: u8 = 4;
}

/// The condition of a branch. Its opposite differs in the lowest bit.
pub const EQUAL: u8 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Register(Register),
    Memory {
        base: Register,
        /// With the logarithm of its scale.
        index: Option<(Register, u8)>,
        displacement: i32,
    },
    /// The word at this offset in the thread's record.
    State(u32),
    Symbol(Target),
    /// What follows the code, at this offset in the original.
    Constant(u32),
    /// The code of the block of this number.
    Handler(u32),
    /// The table of this block's exit.
    Table,
}

impl Operand {
    pub fn at(base: Register, displacement: i32) -> Self {
        Self::Memory { base, index: None, displacement }
    }

    pub fn registers(self) -> Registers {
        match self {
            Self::Register(register) | Self::Memory { base: register, index: None, .. } => bit(register),
            Self::Memory { base, index: Some((index, _)), .. } => bit(base) | bit(index),
            _ => 0,
        }
    }

    pub fn rename(&mut self, new: &impl Fn(Register) -> Register) {
        match self {
            Self::Register(register) | Self::Memory { base: register, index: None, .. } => *register = new(*register),
            Self::Memory { base, index: Some((index, _)), .. } => (*base, *index) = (new(*base), new(*index)),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Instruction {
    Plain(Plain),
    Constant(Register, i64),
    /// One whose registers are not up for choice.
    Fixed {
        bytes: [u8; 3],
        length: u8,
        touches: Registers,
    },
    /// A symbol as the target is the function itself. The step's origin is just before the original return address.
    Call {
        target: Operand,
        arguments: Registers,
        keeps_registers: bool,
    },
    /// Makes the function's frame.
    Enter,
    Leave,
}

/// An instruction with a ModRM byte. Between two registers, the destination is `register` if the opcodes offer that.
#[derive(Clone, Copy, PartialEq)]
pub struct Plain {
    /// `66`, `F0`, `F2`, `F3` or 0.
    pub prefix: u8,
    pub is_wide: bool,
    pub opcode: u16,
    pub register: Register,
    pub operand: Operand,
    pub immediate: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It is no general register, but an extension of the opcode or a float register.
    Other,
    Read,
    Write,
    Modify,
}

pub struct Shape {
    pub register: Role,
    pub operand: Role,
    /// Beyond those two.
    pub reads: Registers,
    pub writes: Registers,
}

impl Plain {
    /// On 64 bits.
    pub fn new(opcode: u16, register: Register, operand: Operand) -> Self {
        Self { prefix: 0, is_wide: true, opcode, register, operand, immediate: 0 }
    }

    /// Whether it is that operation, on 64 bits.
    pub fn is(&self, opcode: u16) -> bool {
        (self.prefix, self.is_wide, self.opcode) == (0, true, opcode)
    }

    pub fn clears_register(&self) -> bool {
        (self.prefix, self.opcode) == (0, opcode::XOR) && self.operand == Operand::Register(self.register)
    }

    pub fn shape(&self) -> Option<Shape> {
        use Role::{Modify, Other, Read, Write};
        let (wide_result, carry) = (bit(RAX) | bit(RDX) | FLAGS, |kind| if matches!(kind, 2 | 3) { FLAGS } else { 0 });
        let changed = |kind| if kind == extension::COMPARE { Read } else { Modify };
        let (register, operand, reads, writes) = match (self.opcode, self.register) {
            _ if self.clears_register() => (Write, Write, 0, FLAGS),
            (code @ ..0x40, _) if code & 7 < 2 => (Read, changed(code as u8 >> 3), carry(code as u8 >> 3), FLAGS),
            (code @ ..0x40, _) if code & 7 < 4 => (changed(code as u8 >> 3), Read, carry(code as u8 >> 3), FLAGS),
            (0x80 | 0x81, kind) => (Other, changed(kind), carry(kind), FLAGS),
            (0x63 | 0x8a | 0x8b | 0x8d | 0x0fb6 | 0x0fb7 | 0x0fbe | 0x0fbf, _) => (Write, Read, 0, 0),
            (0x69, _) => (Write, Read, 0, FLAGS),
            (0x84 | 0x85, _) => (Read, Read, 0, FLAGS),
            (0x87 | 0x0fc1, _) => (Modify, Modify, 0, FLAGS),
            (0x88 | 0x89, _) => (Read, Write, 0, 0),
            (0xc0 | 0xc1 | 0xd0 | 0xd1, 0 | 1 | 4 | 5 | 7) | (0xf6 | 0xf7, 3) => (Other, Modify, 0, FLAGS),
            (0xd2 | 0xd3, 0 | 1 | 4 | 5 | 7) => (Other, Modify, bit(RCX), FLAGS),
            (0xc6 | 0xc7, 0) => (Other, Write, 0, 0),
            (0xf6 | 0xf7, 0) => (Other, Read, 0, FLAGS),
            (0xf6 | 0xf7, 2) => (Other, Modify, 0, 0),
            (0xf7, 4 | 5) => (Other, Read, bit(RAX), wide_result),
            (0xf7, 6 | 7) => (Other, Read, bit(RAX) | bit(RDX), wide_result),
            (0x0f40..=0x0f4f, _) => (Modify, Read, FLAGS, 0),
            // Cranelift never relies on the rest of a register that holds a byte.
            (0x0f90..=0x0f9f, _) => (Other, Write, FLAGS, 0),
            (0x0faf, _) => (Modify, Read, 0, FLAGS),
            (0x0fb1, _) => (Read, Modify, bit(RAX), bit(RAX) | FLAGS),
            (0x0f2a | 0x0f6e, _) => (Other, Read, 0, 0),
            (0x0f2c, _) => (Write, Other, 0, 0),
            (0x0f7e, _) if self.prefix == 0x66 => (Other, Write, 0, 0),
            (0x0f2e, _) => (Other, Other, 0, FLAGS),
            (
                0x0f10
                | 0x0f11
                | 0x0f28
                | 0x0f29
                | 0x0f51
                | 0x0f54..=0x0f5a
                | 0x0f5c..=0x0f5f
                | 0x0f6f
                | 0x0f7f
                | 0x0fef,
                _,
            ) => (Other, Other, 0, 0),
            _ => return None,
        };
        Some(Shape { register, operand, reads, writes })
    }

    fn known_shape(&self) -> Shape {
        self.shape().expect("decoding admits only known instructions")
    }

    pub fn immediate_bytes(&self) -> usize {
        match (self.opcode, self.register) {
            (0x6b | 0x80 | 0x83 | 0xc0 | 0xc1 | 0xc6, _) | (0xf6, 0) => 1,
            (0x69 | 0x81 | 0xc7, _) | (0xf7, 0) if self.prefix == 0x66 && !self.is_wide => 2,
            (0x69 | 0x81 | 0xc7, _) | (0xf7, 0) => 4,
            _ => 0,
        }
    }

    /// Whether the register, and whether the operand, is a single byte.
    pub fn takes_bytes(&self) -> (bool, bool) {
        match self.opcode {
            code @ ..0x40 => (code & 1 == 0, code & 1 == 0),
            0x84 | 0x88 | 0x8a => (true, true),
            0x80 | 0xc0 | 0xc6 | 0xd0 | 0xd2 | 0xf6 | 0x0f90..=0x0f9f | 0x0fb6 | 0x0fbe => (false, true),
            _ => (false, false),
        }
    }
}

/// What an instruction does to the registers.
#[derive(Default)]
pub struct Effects {
    pub reads: Registers,
    pub writes: Registers,
    /// Those of both for which it could not take another.
    pub fixed: Registers,
    /// Whether it does more than write those.
    pub acts: bool,
}

impl Instruction {
    pub fn plain(&self) -> Option<&Plain> {
        if let Self::Plain(plain) = self { Some(plain) } else { None }
    }

    /// The destination and the source, if it copies a whole register.
    pub fn copy(&self) -> Option<(Register, Register)> {
        let plain = self.plain().filter(|plain| plain.is(opcode::LOAD))?;
        let Operand::Register(source) = plain.operand else { return None };
        ((bit(plain.register) | bit(source)) & STACK == 0).then_some((plain.register, source))
    }

    pub fn effects(&self) -> Effects {
        const ALL: Registers = !0;
        match *self {
            Self::Plain(plain) => {
                let Shape { register, operand, reads, writes } = plain.known_shape();
                let mut effects = Effects { reads, writes, fixed: reads | writes, acts: false };
                let mut note = |role, registers| {
                    effects.reads |= if matches!(role, Role::Read | Role::Modify) { registers } else { 0 };
                    effects.writes |= if matches!(role, Role::Write | Role::Modify) { registers } else { 0 };
                };
                let in_register = matches!(plain.operand, Operand::Register(_));
                note(register, bit(plain.register));
                note(if in_register { operand } else { Role::Read }, plain.operand.registers());
                effects.acts = effects.writes == 0 || (!in_register && matches!(operand, Role::Write | Role::Modify));
                effects
            }
            Self::Constant(register, _) => Effects { writes: bit(register), ..Effects::default() },
            Self::Fixed { touches, .. } => Effects { reads: touches, writes: touches, fixed: touches, acts: true },
            Self::Call { target, arguments, keeps_registers } => {
                let writes = if keeps_registers { FLAGS } else { !(SAVED_BY_C | ALWAYS_LIVE) };
                Effects { reads: target.registers() | arguments, writes, fixed: ALL, acts: true }
            }
            Self::Enter | Self::Leave => Effects { reads: STACK, writes: STACK | FLAGS, fixed: STACK, acts: true },
        }
    }

    /// Replaces the registers that it names: all of them, or those that it only reads.
    pub fn rename(&mut self, only_read: bool, new: &impl Fn(Register) -> Register) {
        let is_meant = |role| role == Role::Read || (!only_read && role != Role::Other);
        match self {
            Self::Plain(plain) => {
                let shape = plain.known_shape();
                if is_meant(shape.register) {
                    plain.register = new(plain.register);
                }
                if is_meant(shape.operand) || !matches!(plain.operand, Operand::Register(_)) {
                    plain.operand.rename(new);
                }
            }
            Self::Constant(register, _) if !only_read => *register = new(*register),
            Self::Call { target, .. } => target.rename(new),
            _ => {}
        }
    }
}

impl From<Plain> for Instruction {
    fn from(plain: Plain) -> Self {
        Self::Plain(plain)
    }
}
