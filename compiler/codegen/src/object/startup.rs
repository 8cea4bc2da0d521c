//! The object that starts a program: `main`, and the description that it hands to the runtime.

use object::write::{Object, StandardSection, Symbol};
use object::{BinaryFormat, Endianness, SectionKind, SymbolKind, elf};
use pannier_base::UnitPath;
use pannier_middle::ir;
use pannier_runtime::layout::{FRAME_SECTION, WORD, symbol};
use rustc_hash::FxHashMap;

use super::{Output, undefined};
use crate::Error;
use crate::machine::{self, relocation};

/// The object that defines `main`, for a program that initialises these units in order.
pub fn startup(units: &[UnitPath]) -> Result<Vec<u8>, Error> {
    let mut object = Object::new(BinaryFormat::Elf, machine::ARCHITECTURE, Endianness::Little);
    // The linker defines the bounds of the frame tables only if there are any.
    let bounds =
        ["start", "stop"].map(|bound| Symbol { weak: true, ..undefined(&format!("__{bound}_{FRAME_SECTION}")) });
    let initialisers = units.iter().map(|&unit| undefined(ir::Symbol::initialiser(unit).as_str()));
    let fields: Vec<_> = bounds.into_iter().chain(initialisers).map(|symbol| object.add_symbol(symbol)).collect();

    let (text, data) = (object.section_id(StandardSection::Text), object.section_id(StandardSection::Data));
    object.append_section_data(data, &vec![0; (fields.len() + 1) * WORD], WORD as u64);
    let main = object.add_symbol(Symbol { kind: SymbolKind::Text, ..undefined("main") });
    object.add_symbol_data(main, text, &machine::MAIN, super::CODE_ALIGNMENT);
    object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Elf(elf::SHT_PROGBITS));
    let (program, runtime) = (object.section_symbol(data), object.add_symbol(undefined(symbol::MAIN)));

    let mut output =
        Output { object, symbols: FxHashMap::default(), split_sections: false, shared: FxHashMap::default() };
    for ((offset, kind, addend), symbol) in machine::MAIN_REFERENCES.into_iter().zip([program, runtime]) {
        output.relocate(text, offset, kind, symbol, addend)?;
    }
    for (offset, field) in (0..).step_by(WORD).zip(fields) {
        output.relocate(data, offset, relocation::ADDRESS, field, 0)?;
    }
    output.object.write().map_err(Error::object)
}
