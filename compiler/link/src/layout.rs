//! Where each output lies in the file and in memory, and where each object lies in the outputs.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use object::read::elf::Sym;
use object::{LittleEndian as LE, elf};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::module::Module;
use crate::output::{ENTRY, Kind, Output};
use crate::scope::Value;
use crate::shape::{Piece, Shape};
use crate::{Error, declined, headers};

pub const PAGE: u64 = 4096;

/// The room for patches at the end of an output: this much, and an eighth of what generated code has there.
const SPARE: u64 = 4 * PAGE;

#[derive(Serialize, Deserialize)]
pub struct Layout {
    pub regions: Vec<Region>,
}

#[derive(Serialize, Deserialize)]
pub struct Region {
    pub output: Output,
    /// Zero if it is not loaded, and otherwise the same as `offset`.
    pub address: u64,
    pub offset: u64,
    pub size: u64,
    /// The rest is a gap.
    used: u64,
    pub alignment: u64,
}

/// An object's part of a region. What its piece leaves of it is a gap.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Slot {
    pub region: usize,
    pub start: u64,
    pub size: u64,
}

/// A module that has its slots.
pub struct Placed<'a> {
    pub layout: &'a Layout,
    pub module: &'a Module<'a>,
    pub shape: &'a Shape,
    /// One for each piece.
    pub slots: &'a [Slot],
}

impl Layout {
    /// Gives the slots of each shape too. `tables` are the outputs to which no object adds, with their sizes.
    pub fn new(
        shapes: &[Shape],
        tables: impl Iterator<Item = (Output, usize)>,
        may_grow: impl Fn(usize) -> bool,
    ) -> (Self, Vec<Vec<Slot>>) {
        let mut sizes: FxHashMap<Output, u64> = tables.map(|(output, size)| (output, size as u64)).collect();
        for piece in shapes.iter().flat_map(|shape| &shape.pieces) {
            sizes.entry(piece.output).or_insert_with(|| piece.output.lead().len() as u64);
        }
        let region = |(output, used)| Region { output, address: 0, offset: 0, size: 0, used, alignment: 8 };
        let mut layout = Self { regions: sizes.into_iter().map(region).collect() };
        layout.regions.sort_by_key(|region| region.output.rank());

        let (mut growing, mut slots) = (vec![None; layout.regions.len()], Vec::new());
        for (index, shape) in shapes.iter().enumerate() {
            let take = |piece: &Piece| {
                let number = layout.find(piece.output).expect("each output has a region");
                let region = &mut layout.regions[number];
                let start = region.used.next_multiple_of(piece.alignment);
                (region.used, region.alignment) = (start + piece.size, region.alignment.max(piece.alignment));
                if may_grow(index) {
                    *growing[number].get_or_insert(0) += piece.size;
                }
                Slot { region: number, start, size: piece.size }
            };
            slots.push(shape.pieces.iter().map(take).collect());
        }
        for (region, growing) in layout.regions.iter_mut().zip(growing) {
            let spare = growing.filter(|_| region.output.gap(ENTRY).is_some()).map_or(0, |size| SPARE + size / 8);
            region.size = region.used + spare.next_multiple_of(ENTRY);
        }
        layout.assign_addresses();
        (layout, slots)
    }

    /// Each change of protection starts a page.
    fn assign_addresses(&mut self) {
        let protection = |kind| [Kind::Code, Kind::ThreadData, Kind::Data].partition_point(|&first| first <= kind);
        let (mut address, mut end_of_file, mut last) = (headers::SIZE, 0, 0);
        for region in &mut self.regions {
            let kind = region.output.kind;
            if kind.is_loaded() {
                let is_new = std::mem::replace(&mut last, protection(kind)) != last;
                region.address = address.next_multiple_of(if is_new { PAGE } else { region.alignment });
                (region.offset, address) = (region.address, region.address + region.size);
            } else {
                region.offset = u64::next_multiple_of(end_of_file, region.alignment);
            }
            if kind != Kind::Zeros {
                end_of_file = region.offset + region.size;
            }
        }
    }

    pub fn find(&self, output: Output) -> Option<usize> {
        self.regions.iter().position(|region| region.output == output)
    }

    /// The addresses of the regions of these kinds.
    pub fn between(&self, first: Kind, last: Kind) -> Range<u64> {
        let regions = self.regions.iter().filter(|region| (first..=last).contains(&region.output.kind));
        let spans = regions.map(|region| region.address..region.address + region.size);
        spans.reduce(|earlier, later| earlier.start..later.end).unwrap_or_default()
    }

    pub fn span(&self, kind: Kind) -> Range<u64> {
        self.between(kind, kind)
    }

    /// The pattern of each thread's own variables, and its alignment.
    pub fn thread_data(&self) -> (Range<u64>, u64) {
        let regions = self.regions.iter().filter(|region| region.output.kind.is_thread_local());
        (self.between(Kind::ThreadData, Kind::ThreadZeros), regions.map(|it| it.alignment).max().unwrap_or(1))
    }

    pub fn place<'a>(&'a self, module: &'a Module, shape: &'a Shape, slots: &'a [Slot]) -> Placed<'a> {
        Placed { layout: self, module, shape, slots }
    }

    /// Writes all that belongs to no object.
    pub fn write_tables(&self, tables: &[(Output, Vec<u8>)], file: &File) -> io::Result<()> {
        for (index, region) in self.regions.iter().enumerate() {
            let table = tables.iter().find(|table| table.0 == region.output);
            file.write_all_at(table.map_or(region.output.lead(), |table| &table.1), region.offset)?;
            self.write(self.rest_of(index), Vec::new(), file)?;
        }
        Ok(())
    }

    fn rest_of(&self, region: usize) -> Slot {
        let Region { used, size, .. } = self.regions[region];
        Slot { region, start: used, size: size - used }
    }

    /// Fills a slot with these bytes and a gap.
    pub fn write(&self, slot: Slot, mut bytes: Vec<u8>, file: &File) -> io::Result<()> {
        let region = &self.regions[slot.region];
        if !region.output.kind.has_bytes() {
            return Ok(());
        }
        bytes.extend(region.output.gap(slot.size - bytes.len() as u64).expect("a slot leaves a gap that can be"));
        file.write_all_at(&bytes, region.offset + slot.start)
    }

    /// Gives slots to the pieces of an object that had `old` ones. A piece that has outgrown its slot moves to the end
    /// of its region, with room to grow there.
    pub fn refit(&mut self, pieces: &[Piece], mut old: Vec<Slot>, file: &File) -> Result<Vec<Slot>, Error> {
        let full = || declined("there is no room for the change");
        let mut slots = Vec::new();
        for piece in pieces {
            let number = self.find(piece.output).filter(|_| piece.output.kind != Kind::Unwind).ok_or_else(full)?;
            let leaves_gap =
                |size: u64, used| size.checked_sub(used).and_then(|gap| piece.output.gap(gap.min(ENTRY))).is_some();
            let region = &mut self.regions[number];
            let fits = |slot: &Slot| {
                slot.region == number
                    && (region.address + slot.start).is_multiple_of(piece.alignment)
                    && leaves_gap(slot.size, piece.size)
            };
            if let Some(kept) = old.iter().position(fits) {
                slots.push(old.swap_remove(kept));
                continue;
            }
            let start = (region.address + region.used).next_multiple_of(piece.alignment) - region.address;
            let size =
                if piece.size == 0 { 0 } else { piece.size + (piece.size / 4 + 4 * ENTRY).next_multiple_of(ENTRY) };
            if !leaves_gap(region.size, start + size) || !leaves_gap(size, piece.size) {
                return Err(full());
            }
            region.used = start + size;
            slots.push(Slot { region: number, start, size });
            self.write(self.rest_of(number), Vec::new(), file)?;
        }
        self.vacate(&old, file).map(|()| slots)
    }

    pub fn vacate(&self, slots: &[Slot], file: &File) -> Result<(), Error> {
        for &slot in slots {
            let output = self.regions[slot.region].output;
            if output.gap(slot.size.min(ENTRY)).is_some() {
                self.write(slot, Vec::new(), file)?;
            } else if output.gap(ENTRY).is_none() || output.is_sequence() {
                return Err(declined("the change would leave a hole"));
            }
        }
        Ok(())
    }
}

impl Placed<'_> {
    pub fn piece_address(&self, piece: usize) -> u64 {
        self.layout.regions[self.slots[piece].region].address + self.slots[piece].start
    }

    pub fn section_address(&self, section: usize) -> Option<u64> {
        let piece = self.module.sections[section].output?;
        Some(self.piece_address(piece.into()) + u64::from(self.shape.offsets[section]?))
    }

    /// Of a symbol that the module defines.
    pub fn value(&self, index: usize) -> Value {
        let symbol = &self.module.symbols()[index];
        if index == 0 || symbol.st_shndx(LE) == elf::SHN_ABS {
            return Value::Number(symbol.st_value(LE));
        }
        let section = self.module.section_of(index).and_then(|section| self.section_address(section));
        section.map_or(Value::Nowhere, |start| Value::Address(start + symbol.st_value(LE)))
    }
}
