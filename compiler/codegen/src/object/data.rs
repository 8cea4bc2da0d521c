//! Static blocks, static closures and slots. They are writable, as under ocamlopt, for the sake of `Obj` and
//! `Bytes.unsafe_of_string`.

use object::{SectionKind, SymbolScope};
use pannier_middle::ir::Atom;
use pannier_middle::ir::closed::{Contents, Unit};
use pannier_runtime::layout::{Header, WORD, string_words, tag};

use super::Output;
use crate::referent::{self, Constant, Referent};
use crate::{Error, function};

pub(super) fn write(output: &mut Output, unit: &Unit) -> Result<(), Error> {
    for function in &unit.functions {
        if let Some(arity) = function.static_closure {
            let unboxing = function.second_entry.map(|(_, unboxing)| unboxing);
            let fields = referent::closure_start(function::closure_entry(function), arity, unboxing, 0).collect();
            define(output, Referent::Closure(function.code), function.exported, Some(tag::CLOSURE), fields)?;
        }
    }
    for data in &unit.data {
        let (tag, fields) = block(&data.contents);
        define(output, Referent::Item(data.symbol), data.exported, Some(tag), fields)?;
    }
    for slot in &unit.slots {
        define(output, Referent::Item(slot.symbol), slot.exported, None, vec![constant(slot.initial)])?;
    }
    Ok(())
}

fn constant(atom: Atom) -> Constant {
    Constant::of(atom).expect("static data holds only constants")
}

fn block(contents: &Contents) -> (u8, Vec<Constant>) {
    match contents {
        Contents::Block(tag, fields) => (*tag, fields.iter().copied().map(constant).collect()),
        Contents::Floats(floats) if floats.is_empty() => (0, Vec::new()),
        Contents::Floats(floats) => (tag::DOUBLE_ARRAY, floats.iter().copied().map(Constant::Bits).collect()),
        Contents::Boxed(number, bits) => match referent::custom_operations(*number) {
            Some(operations) => (tag::CUSTOM, vec![Constant::Address(operations), Constant::Bits(*bits)]),
            None => (tag::DOUBLE, vec![Constant::Bits(*bits)]),
        },
        Contents::String(text) => {
            let size = string_words(text.len()) * WORD;
            let mut bytes = text.to_vec();
            bytes.resize(size - 1, 0);
            bytes.push((size - 1 - text.len()) as u8);
            (tag::STRING, bytes.as_chunks().0.iter().map(|&word| Constant::Bits(u64::from_le_bytes(word))).collect())
        }
    }
}

/// Defines `target` at its first field. A slot has no tag, and so no header.
fn define(
    output: &mut Output,
    target: Referent,
    exported: bool,
    tag: Option<u8>,
    fields: Vec<Constant>,
) -> Result<(), Error> {
    let header = tag.map(|tag| Header::new(fields.len(), tag).marked().0 as u64);
    let bits = |field: &Constant| if let Constant::Bits(bits) = field { *bits } else { 0 };
    let bytes: Vec<_> = header.into_iter().chain(fields.iter().map(bits)).flat_map(u64::to_le_bytes).collect();
    let section = output.section(".data", SectionKind::Data);
    let size = (fields.len() * WORD) as u64;
    let start = output.object.append_section_data(section, &bytes, WORD as u64) + bytes.len() as u64 - size;

    let symbol = output.symbol(target);
    output.object.symbol_mut(symbol).scope = if exported { SymbolScope::Dynamic } else { SymbolScope::Compilation };
    output.object.set_symbol_data(symbol, section, start, size);
    for (offset, field) in (start..).step_by(WORD).zip(fields) {
        if let Constant::Address(target) = field {
            let symbol = output.symbol(target);
            output.relocate(section, offset, output.machine.relocations.address, symbol, 0)?;
        }
    }
    Ok(())
}
