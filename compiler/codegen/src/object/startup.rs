//! The object that starts a program: `main`, and the description that it hands to the runtime.

use object::write::{Object, StandardSection, Symbol};
use object::{BinaryFormat, Endianness, SectionKind, SymbolKind, elf};
use pannier_base::UnitPath;
use pannier_middle::{Profile, ir};
use pannier_runtime::layout::{FRAME_SECTION, WORD, symbol};
use rustc_hash::FxHashMap;

use super::{Output, undefined};
use crate::machine::Machine;
use crate::{Error, Platform};

/// The object that defines `main`, for a program that initialises these units in order. In dev it carries gdb's printer.
pub fn startup(units: &[UnitPath], platform: Platform, profile: Profile) -> Result<Vec<u8>, Error> {
    let machine = Machine::of(platform);
    let mut object = Object::new(BinaryFormat::Elf, machine.architecture, Endianness::Little);
    // The linker defines the bounds of the frame tables only if there are any.
    let bounds =
        ["start", "stop"].map(|bound| Symbol { weak: true, ..undefined(&format!("__{bound}_{FRAME_SECTION}")) });
    let initialisers = units.iter().map(|&unit| undefined(ir::Symbol::initialiser(unit).as_str()));
    let fields: Vec<_> = bounds.into_iter().chain(initialisers).map(|symbol| object.add_symbol(symbol)).collect();

    let (text, data) = (object.section_id(StandardSection::Text), object.section_id(StandardSection::Data));
    let program = object.add_symbol(Symbol { kind: SymbolKind::Data, ..undefined(symbol::PROGRAM) });
    object.add_symbol_data(program, data, &vec![0; (fields.len() + 1) * WORD], WORD as u64);
    // It is weak so that C code may bring its own, which calls `caml_startup`.
    let main = object.add_symbol(Symbol { kind: SymbolKind::Text, weak: true, ..undefined("main") });
    object.add_symbol_data(main, text, machine.main, super::CODE_ALIGNMENT);
    object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Elf(elf::SHT_PROGBITS));
    let runtime = object.add_symbol(undefined(symbol::MAIN));

    let mut output =
        Output { object, machine, symbols: FxHashMap::default(), split_sections: false, shared: FxHashMap::default() };
    let (jump, addend) = machine.main_reference;
    output.relocate(text, jump.offset.into(), jump.kind, runtime, addend)?;
    for (offset, field) in (0..).step_by(WORD).zip(fields) {
        output.relocate(data, offset, machine.relocations.address, field, 0)?;
    }
    if profile == Profile::Dev {
        super::debug::add_printer(&mut output);
    }
    output.object.write().map_err(Error::object)
}
