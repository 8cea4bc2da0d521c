//! All that code generation knows of each processor, beyond what Cranelift does.

mod aarch64;
mod x86_64;

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::isa::CallConv;
use gimli::Encoding;
use gimli::write::{CommonInformationEntry, FrameDescriptionEntry};
use object::Architecture;
use pannier_middle::ir::closed::REGISTER_ARGUMENTS;
use pannier_runtime::layout::WORD;

use crate::Platform;

/// The floats of any function that travel in registers.
pub const FLOAT_REGISTER_ARGUMENTS: usize = 8;

/// The saved frame pointer and the return address, which lie at the frame pointer.
pub const FRAME_RECORD_BYTES: usize = 2 * WORD;

/// The bytes of arguments that an OCaml function finds on the stack, and pops.
pub fn popped_bytes(integers: usize, floats: usize) -> usize {
    let on_stack = integers.saturating_sub(REGISTER_ARGUMENTS) + floats.saturating_sub(FLOAT_REGISTER_ARGUMENTS);
    (on_stack * WORD).next_multiple_of(16)
}

pub struct Machine {
    pub architecture: Architecture,
    /// The integer arguments of a C function that travel in registers.
    pub c_register_arguments: usize,
    pub relocations: Relocations,
    /// A float that does not fit in an integer becomes the nearest one, and a NaN 0. Otherwise both become the least.
    pub conversions_saturate: bool,
    /// Whether the processor may change the order of accesses that OCaml needs.
    pub needs_fences: bool,
    /// Rewrites the code that Cranelift has made of one instruction.
    pub amend: fn(code: &mut [u8], Amendment),
    /// That of the stub which installs a handler. With C's, the body of a `try` keeps some values in registers.
    pub handler_convention: CallConv,
    /// Changes the reference at `offset` into one that can also reach a shared library, and gives its kind.
    pub reach_libraries: fn(code: &mut [u8], offset: u32, kind: Reloc) -> Reloc,
    /// Turns the code that takes a far symbol's address, whose operand is at `operand`, into a load of a thread-local
    /// word. Cranelift has no such load without a call. Gives where its relocations start.
    pub load_thread_local: fn(code: &mut [u8], operand: u32) -> u32,
    /// Those relocations, which fill in the word's place.
    pub thread_local_fixups: &'static [Fixup],
    /// `main`: a jump to the runtime, which leaves `argc` and `argv` as the arguments.
    pub main: &'static [u8],
    /// Its reference to the runtime, with the addend.
    pub main_reference: (Fixup, i64),
    /// How to unwind a function at its entry.
    pub unwinding_at_entry: fn(Encoding) -> CommonInformationEntry,
    /// Every function starts by saving and setting the frame pointer, and is unwound through that from then on.
    pub describe_prologue: fn(&mut FrameDescriptionEntry),
}

/// Kinds of ELF relocation.
pub struct Relocations {
    pub none: u32,
    pub address: u32,
    pub address_32: u32,
    pub relative_32: u32,
}

/// The offset in some code, and the kind, of an ELF relocation.
#[derive(Clone, Copy)]
pub struct Fixup {
    pub offset: u32,
    pub kind: u32,
}

/// What an instruction should be, where Cranelift's IR can only ask for more.
#[derive(Clone, Copy, Hash)]
pub enum Amendment {
    /// A lesser fence than the full one, if the processor needs any.
    Fence(Fence),
    /// A conversion that does not saturate, if the processor's does not.
    PlainConversion,
}

/// What a fence keeps in order.
#[derive(Clone, Copy, Hash)]
pub enum Fence {
    /// Earlier loads, before all later accesses.
    AfterLoads,
    /// Earlier stores, before later stores.
    BetweenStores,
}

impl Machine {
    pub fn of(platform: Platform) -> &'static Self {
        match platform {
            Platform::X86_64Linux => &x86_64::MACHINE,
            Platform::Aarch64Linux => &aarch64::MACHINE,
        }
    }
}
