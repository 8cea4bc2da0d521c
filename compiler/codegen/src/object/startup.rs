//! The object that starts a program: `main`, and the description that it hands to the runtime.

use object::write::{Object, StandardSection, Symbol};
use object::{Architecture, BinaryFormat, Endianness, SectionKind, SymbolKind, elf};
use pannier_base::UnitPath;
use pannier_middle::ir;
use pannier_runtime::layout::{FRAME_SECTION, WORD, symbol};
use rustc_hash::FxHashMap;

use super::{Output, undefined};
use crate::Error;

/// `lea rdx, [rip + program]` and `jmp runtime`, which leave `argc` and `argv` as the first two arguments.
const MAIN: [u8; 12] = [0x48, 0x8d, 0x15, 0, 0, 0, 0, 0xe9, 0, 0, 0, 0];
const PROGRAM_OPERAND: u64 = 3;
const RUNTIME_OPERAND: u64 = 8;

/// The object that defines `main`, for a program that initialises these units in order.
pub fn startup(units: &[UnitPath]) -> Result<Vec<u8>, Error> {
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    // The linker defines the bounds of the frame tables only if there are any.
    let bounds =
        ["start", "stop"].map(|bound| Symbol { weak: true, ..undefined(&format!("__{bound}_{FRAME_SECTION}")) });
    let initialisers = units.iter().map(|&unit| undefined(ir::Symbol::initialiser(unit).as_str()));
    let fields: Vec<_> = bounds.into_iter().chain(initialisers).map(|symbol| object.add_symbol(symbol)).collect();

    let (text, data) = (object.section_id(StandardSection::Text), object.section_id(StandardSection::Data));
    object.append_section_data(data, &vec![0; (fields.len() + 1) * WORD], WORD as u64);
    let main = object.add_symbol(Symbol { kind: SymbolKind::Text, ..undefined("main") });
    object.add_symbol_data(main, text, &MAIN, super::CODE_ALIGNMENT);
    object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Elf(elf::SHT_PROGBITS));
    let (program, runtime) = (object.section_symbol(data), object.add_symbol(undefined(symbol::MAIN)));

    let mut output =
        Output { object, symbols: FxHashMap::default(), split_sections: false, shared: FxHashMap::default() };
    output.relocate(text, PROGRAM_OPERAND, elf::R_X86_64_PC32, program, -4)?;
    output.relocate(text, RUNTIME_OPERAND, elf::R_X86_64_PLT32, runtime, -4)?;
    for (offset, field) in (0..).step_by(WORD).zip(fields) {
        output.relocate(data, offset, elf::R_X86_64_64, field, 0)?;
    }
    output.object.write().map_err(Error::object)
}
