//! How much room an object takes in each output, and where its sections lie in that.

use object::elf;
use object::read::elf::Sym;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::module::{Module, own};
use crate::output::{ENTRY, Output};
use crate::scope::{Scope, Value};
use crate::x86_64::{self, Form};

#[derive(Clone, Copy)]
pub struct Piece {
    pub output: Output,
    pub size: u64,
    pub alignment: u64,
}

pub struct Shape {
    /// One for each of the module's outputs.
    pub pieces: Vec<Piece>,
    /// Of each section that is kept, in its piece.
    pub offsets: Vec<Option<u32>>,
    /// The symbols that code finds through a word in memory, with the place of that word in their table.
    pub addresses: FxHashMap<usize, u64>,
    /// The imported functions that it calls, likewise with the place of their stub.
    pub stubs: FxHashMap<usize, u64>,
    /// The symbols that debuggers and profilers see.
    pub listed: Vec<usize>,
    pub unwind_entries: usize,
}

impl Shape {
    /// The scope need only know which symbols are imported.
    pub fn new(module: &Module, is_kept: &[bool], scope: &Scope) -> Result<Self, Error> {
        let mut shape = Self {
            pieces: module.outputs.iter().map(|&output| Piece { output, size: 0, alignment: 1 }).collect(),
            offsets: vec![None; module.sections.len()],
            addresses: FxHashMap::default(),
            stubs: FxHashMap::default(),
            listed: Vec::new(),
            unwind_entries: 0,
        };
        let (bindings, mut pointers) = (scope.bind(module), 0);
        let is_import = |symbol: usize| {
            let global = symbol.checked_sub(module.first_global);
            global.is_some_and(|global| matches!(bindings[global].value, Value::Import { .. }))
        };
        let number = |table: &mut FxHashMap<usize, u64>, symbol| {
            let next = table.len() as u64;
            table.entry(symbol).or_insert(next);
        };
        for (index, section) in module.sections.iter().enumerate().filter(|&(index, _)| is_kept[index]) {
            let Some(piece) = section.output.map(|output| &mut shape.pieces[usize::from(output)]) else { continue };
            let alignment = if piece.output.is_sequence() { 1 } else { section.alignment.into() };
            let offset = piece.size.next_multiple_of(alignment);
            (piece.size, piece.alignment) = (offset + u64::from(section.size), piece.alignment.max(alignment));
            shape.offsets[index] = Some(offset as u32);
            shape.unwind_entries += usize::from(section.common.is_some());
            for relocation in section.relocations().take_while(|_| piece.output.kind.is_loaded()) {
                match Form::of(relocation.kind)? {
                    Form::Absolute { bytes: 8 } => pointers += 1,
                    Form::ThroughTable => number(&mut shape.addresses, relocation.symbol),
                    Form::Relative { .. } if is_import(relocation.symbol) => {
                        number(&mut shape.addresses, relocation.symbol);
                        number(&mut shape.stubs, relocation.symbol);
                    }
                    _ => {}
                }
            }
        }

        shape.listed = (0..module.symbols().len()).filter(|&symbol| shape.lists(module, symbol)).collect();
        let names = shape.listed.iter().map(|&symbol| module.name(symbol).len() as u64 + 1).sum();
        let addresses = shape.addresses.len() as u64;
        for (piece, size, alignment) in [
            (own::ADDRESSES, 8 * addresses, 8),
            (own::STUBS, x86_64::STUB * shape.stubs.len() as u64, 8),
            (own::RELOCATIONS, ENTRY * (pointers + addresses), 8),
            (own::SYMBOLS, ENTRY * shape.listed.len() as u64, 8),
            (own::NAMES, names, 1),
        ] {
            shape.pieces[piece] = Piece { size, alignment, ..shape.pieces[piece] };
        }
        Ok(shape)
    }

    /// A hidden label is a second name for a function, by which other units link to it.
    fn lists(&self, module: &Module, index: usize) -> bool {
        let symbol = &module.symbols()[index];
        let is_named = match symbol.st_type() {
            elf::STT_SECTION | elf::STT_FILE => false,
            elf::STT_NOTYPE => !symbol.is_local() && symbol.st_visibility() == elf::STV_DEFAULT,
            _ => true,
        };
        is_named
            && module.section_of(index).is_some_and(|section| self.offsets[section].is_some())
            && !module.name(index).starts_with(b".L")
    }
}
