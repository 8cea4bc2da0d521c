//! Writes objects into their slots, with their references filled in.

use std::collections::BTreeMap;
use std::fs::File;

use object::read::elf::Sym;
use object::{LittleEndian as LE, elf};

use crate::layout::{Layout, Placed, Slot};
use crate::module::{Relocation, damaged, own};
use crate::output::Output;
use crate::scope::{Scope, Value};
use crate::x86_64::{self, Form};
use crate::{Error, declined};

struct Emitter<'a> {
    placed: &'a Placed<'a>,
    /// Of each of the module's symbols.
    values: Vec<Value>,
    /// Where the pattern of a thread's variables starts, and what stands for the thread pointer there.
    thread_data: (u64, u64),
    /// What the loader has to do.
    relocations: Vec<u8>,
}

/// The address of each function that can be unwound, and of the record that says how.
type UnwindEntries = Vec<(u64, u64)>;

/// Writes one object over what its slots held.
pub fn replace(placed: &Placed, scope: &Scope, file: &File) -> Result<(), Error> {
    let pieces = pieces(placed, scope, &mut Vec::new())?;
    Ok(pieces.into_iter().zip(placed.slots).try_for_each(|(bytes, &slot)| placed.layout.write(slot, bytes, file))?)
}

/// Writes objects that follow one another in a new layout. Threads take turns at a file, so each region gets one write.
pub fn add(neighbours: &[Placed], layout: &Layout, scope: &Scope, file: &File) -> Result<UnwindEntries, Error> {
    let (mut runs, mut unwind_entries) = (BTreeMap::new(), Vec::new());
    for placed in neighbours {
        let filled = pieces(placed, scope, &mut unwind_entries)?.into_iter().zip(placed.slots);
        for (piece, slot) in filled.filter(|(piece, _)| !piece.is_empty()) {
            let (start, bytes) = runs.entry(slot.region).or_insert((slot.start, Vec::new()));
            bytes.resize((slot.start - *start) as usize, 0);
            bytes.extend(piece);
        }
    }
    for (region, (start, bytes)) in runs {
        layout.write(Slot { region, start, size: bytes.len() as u64 }, bytes, file)?;
    }
    Ok(unwind_entries)
}

/// The bytes for each of an object's slots.
fn pieces(placed: &Placed, scope: &Scope, unwind_entries: &mut UnwindEntries) -> Result<Vec<Vec<u8>>, Error> {
    let Placed { module, shape, layout, .. } = *placed;
    let (bindings, (pattern, alignment)) = (scope.bind(module), layout.thread_data());
    let locals = (0..module.first_global).map(|symbol| placed.value(symbol));
    let mut emitter = Emitter {
        placed,
        values: locals.chain(bindings.iter().map(|binding| binding.value)).collect(),
        thread_data: (pattern.start, pattern.end.next_multiple_of(alignment)),
        relocations: Vec::with_capacity(shape.pieces[own::RELOCATIONS].size as usize),
    };
    let sizes = shape.pieces.iter().map(|piece| if piece.output.kind.has_bytes() { piece.size as usize } else { 0 });
    let mut pieces: Vec<_> = sizes.map(|size| vec![0; size]).collect();

    for (index, section) in module.sections.iter().enumerate().filter(|(_, section)| !section.bytes.is_empty()) {
        let (Some(piece), Some(offset)) = (section.output.map(usize::from), shape.offsets[index]) else { continue };
        let (address, output) = (placed.piece_address(piece) + u64::from(offset), module.outputs[piece]);
        let bytes = &mut pieces[piece][offset as usize..][..section.bytes.len()];
        bytes.copy_from_slice(section.bytes);
        let mut relocations = section.relocations();
        while let Some(relocation) = relocations.next() {
            let form = Form::of(relocation.kind)?;
            if output.kind.is_loaded() {
                emitter.relocate(bytes, address, output, relocation, form)?;
            } else {
                emitter.relocate_for_debugger(bytes, output, relocation, form)?;
            }
            if matches!(form, Form::ThreadVariable | Form::ThreadBase) {
                relocations.next();
            }
        }
        if let Some((common, first)) = section.common.zip(section.relocations().next()) {
            let common = placed.section_address(common as usize).ok_or_else(damaged)?;
            store(bytes, 4, 4, address + 4 - common)?;
            unwind_entries.push((emitter.address(first.symbol)?.wrapping_add_signed(first.addend), address));
        }
    }

    emitter.write_indirections(&mut pieces)?;
    (pieces[own::SYMBOLS], pieces[own::NAMES]) = emitter.symbol_table();
    pieces[own::RELOCATIONS][..emitter.relocations.len()].copy_from_slice(&emitter.relocations);
    Ok(pieces)
}

impl Emitter<'_> {
    fn unusable(&self, symbol: usize) -> Error {
        let why = if self.values[symbol] == Value::Nowhere { "is not defined" } else { "is named in an unusual way" };
        declined(format!("{} {why}", self.placed.module.name(symbol).escape_ascii()))
    }

    /// An imported function has that of its stub. Code never follows a reference to a weak symbol that is missing.
    fn address(&self, symbol: usize) -> Result<u64, Error> {
        match self.values[symbol] {
            Value::Address(address) | Value::Number(address @ 0) => Ok(address),
            Value::Import { is_function: true, .. } if self.placed.shape.stubs.contains_key(&symbol) => {
                Ok(self.placed.piece_address(own::STUBS) + x86_64::STUB * self.placed.shape.stubs[&symbol])
            }
            _ => Err(self.unusable(symbol)),
        }
    }

    fn word_for(&self, symbol: usize) -> u64 {
        self.placed.piece_address(own::ADDRESSES) + 8 * self.placed.shape.addresses[&symbol]
    }

    fn thread_offset(&self, symbol: usize) -> Result<u64, Error> {
        Ok(self.address(symbol)?.wrapping_sub(self.thread_data.1))
    }

    /// Has the loader put a symbol's address at `place`. Gives what the file holds there.
    fn pointer(&mut self, place: u64, symbol: usize, addend: i64) -> Result<u64, Error> {
        let (kind, import, value) = match self.values[symbol] {
            Value::Address(address) => (elf::R_X86_64_RELATIVE, 0, address.wrapping_add_signed(addend)),
            Value::Import { index, .. } => (elf::R_X86_64_64, index, addend as u64),
            Value::Number(number) => return Ok(number.wrapping_add_signed(addend)),
            Value::Nowhere => return Err(self.unusable(symbol)),
        };
        for word in [place, u64::from(import) << 32 | u64::from(kind), value] {
            self.relocations.extend(word.to_le_bytes());
        }
        Ok(value)
    }

    fn relocate(
        &mut self,
        section: &mut [u8],
        start: u64,
        output: Output,
        Relocation { offset, symbol, addend, .. }: Relocation,
        form: Form,
    ) -> Result<(), Error> {
        let place = start + offset as u64;
        let distance = |target: u64| target.wrapping_add_signed(addend).wrapping_sub(place);
        let (bytes, value) = match form {
            Form::None => return Ok(()),
            Form::Absolute { bytes: 8 } if output.kind.is_writable() => (8, self.pointer(place, symbol, addend)?),
            Form::Absolute { .. } => return Err(self.unusable(symbol)),
            Form::Relative { bytes } => (bytes, distance(self.address(symbol)?)),
            Form::ThroughTable => (4, distance(self.word_for(symbol))),
            Form::ThreadOffset { bytes } => (bytes, self.thread_offset(symbol)?.wrapping_add_signed(addend)),
            Form::ThreadVariable | Form::ThreadBase => {
                let variable = (form == Form::ThreadVariable).then(|| self.thread_offset(symbol)).transpose()?;
                let inlined = x86_64::inline_thread_address(section, offset, variable.map(|offset| offset as i32));
                return inlined.ok_or_else(|| self.unusable(symbol));
            }
        };
        store(section, offset, bytes, value)
    }

    fn relocate_for_debugger(
        &self,
        section: &mut [u8],
        output: Output,
        at: Relocation,
        form: Form,
    ) -> Result<(), Error> {
        let (bytes, origin) = match form {
            Form::None => return Ok(()),
            Form::Absolute { bytes } => (bytes, 0),
            Form::ThreadOffset { bytes } => (bytes, self.thread_data.0),
            _ => return Err(self.unusable(at.symbol)),
        };
        let value = match self.values[at.symbol] {
            Value::Address(value) | Value::Number(value) => value.wrapping_add_signed(at.addend).wrapping_sub(origin),
            // What is left out is at zero, unless that would end a list.
            _ => u64::from(matches!(output.name.as_str(), ".debug_ranges" | ".debug_loc")),
        };
        store(section, at.offset, bytes, value)
    }

    /// The table of addresses, and the stubs that jump through it.
    fn write_indirections(&mut self, pieces: &mut [Vec<u8>]) -> Result<(), Error> {
        let Placed { module, shape, .. } = *self.placed;
        for (&symbol, &number) in &shape.addresses {
            let value = match module.symbols()[symbol].st_type() {
                elf::STT_TLS => self.thread_offset(symbol)?,
                _ => self.pointer(self.word_for(symbol), symbol, 0)?,
            };
            store(&mut pieces[own::ADDRESSES], 8 * number as usize, 8, value)?;
        }
        for (&symbol, &number) in &shape.stubs {
            let stub = x86_64::stub(self.address(symbol)?, self.word_for(symbol));
            pieces[own::STUBS][(x86_64::STUB * number) as usize..][..stub.len()].copy_from_slice(&stub);
        }
        Ok(())
    }

    /// The symbols and their names. All are local, since nothing links to the program.
    fn symbol_table(&self) -> (Vec<u8>, Vec<u8>) {
        let Placed { module, shape, slots, .. } = *self.placed;
        let [mut symbols, mut names] =
            [own::SYMBOLS, own::NAMES].map(|it| Vec::with_capacity(shape.pieces[it].size as usize));
        for &index in &shape.listed {
            let (symbol, section) = (&module.symbols()[index], module.section_of(index).expect("it is defined"));
            let region = slots[usize::from(module.sections[section].output.expect("it is kept"))].region;
            let origin = if symbol.st_type() == elf::STT_TLS { self.thread_data.0 } else { 0 };
            let address = self.placed.section_address(section).expect("it is kept") + symbol.st_value(LE) - origin;
            let name = slots[own::NAMES].start + names.len() as u64;
            let head = name | u64::from(symbol.st_type()) << 32 | (region as u64 + 1) << 48;
            [head, address, symbol.st_size(LE)].iter().for_each(|word| symbols.extend(word.to_le_bytes()));
            names.extend_from_slice(module.name(index));
            names.push(0);
        }
        (symbols, names)
    }
}

fn store(section: &mut [u8], offset: usize, bytes: usize, value: u64) -> Result<(), Error> {
    let field = section.get_mut(offset..).and_then(|rest| rest.get_mut(..bytes)).ok_or_else(damaged)?;
    match i32::try_from(value as i64) {
        _ if bytes == 8 => field.copy_from_slice(&value.to_le_bytes()),
        Ok(short) => field.copy_from_slice(&short.to_le_bytes()),
        Err(_) => return Err(declined("the program is larger than 2 GB")),
    }
    Ok(())
}
