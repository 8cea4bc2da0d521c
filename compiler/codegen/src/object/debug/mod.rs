//! DWARF: each function's name and extent, its lines, its inlined calls, its variables, and how to unwind its frame.

mod blocks;
mod lines;
mod variables;

use std::ops;

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, Expression, FrameDescriptionEntry, FrameTable, Range, RangeList,
    RelocateWriter, Relocation, RelocationTarget, Sections, Unit, UnitEntryId,
};
use gimli::{DwAt, DwTag, Encoding, Format, LittleEndian};
use object::SectionKind;
use pannier_middle::ir::{Symbol, closed};
use pannier_syntax::LineTable;
use rustc_hash::FxHashMap;

use super::scopes::Scopes;
use super::{Output, display_name};
use crate::Error;
use crate::function::MachineCode;
use crate::machine::Machine;
use crate::peephole;
use crate::referent::Referent;
use blocks::{Block, InlinedCall};
use lines::Lines;

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };
/// Paths are from the workspace's root, and the debugger resolves them against its own folder.
const DIRECTORY: &[u8] = b".";

/// A section's bytes. Its relocations name symbols by their position in [`Entries::referents`].
#[derive(Clone)]
struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

/// The functions come first among the referents.
fn start_of(function: usize) -> Address {
    Address::Symbol { symbol: function, addend: 0 }
}

pub(super) fn write(
    output: &mut Output,
    unit: &closed::Unit,
    code: &[MachineCode],
    scopes: &Scopes,
    lines: &LineTable,
) -> Result<(), Error> {
    let mut dwarf = DwarfUnit::new(ENCODING);
    let mut entries = Entries {
        unit: &mut dwarf.unit,
        output,
        scopes,
        lines: Lines::new(lines),
        referents: code.iter().map(|function| Referent::Item(function.symbol)).collect(),
        types: variables::Types::default(),
        inlined: FxHashMap::default(),
    };
    entries.describe_unit(code);
    for (index, function) in code.iter().enumerate() {
        entries.add_function(start_of(index), function, &blocks::of(function, &unit.inlinings));
    }
    entries.add_globals(code);
    entries.define_types(&unit.type_outlines);
    let Entries { lines, referents, .. } = entries;
    dwarf.unit.line_program = lines.program;

    let mut sections = Sections::new(Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    dwarf.write(&mut sections).map_err(Error::object)?;
    call_frames(code, output.machine).write_debug_frame(&mut sections.debug_frame).map_err(Error::object)?;
    place(output, &sections, &referents)
}

fn place(output: &mut Output, sections: &Sections<Section>, referents: &[Referent]) -> Result<(), Error> {
    let mut placed = FxHashMap::default();
    sections.for_each(|id, section| {
        if !section.bytes.slice().is_empty() {
            let placement = output.object.add_section(Vec::new(), id.name().into(), SectionKind::Debug);
            output.object.append_section_data(placement, section.bytes.slice(), 1);
            placed.insert(id, placement);
        }
        Ok(())
    })?;
    sections.for_each(|id, section| {
        section.relocations.iter().try_for_each(|relocation| {
            let (symbol, offset) = match relocation.target {
                RelocationTarget::Symbol(index) => output.anchor(referents[index]),
                RelocationTarget::Section(id) => (output.object.section_symbol(placed[&id]), 0),
            };
            let kinds = &output.machine.relocations;
            let r_type = if relocation.size == 8 { kinds.address } else { kinds.address_32 };
            output.relocate(placed[&id], relocation.offset as u64, r_type, symbol, relocation.addend + offset as i64)
        })
    })
}

/// The tree of entries that describes a unit.
struct Entries<'a> {
    unit: &'a mut Unit,
    output: &'a Output,
    scopes: &'a Scopes,
    lines: Lines<'a>,
    /// What the addresses in the entries refer to.
    referents: Vec<Referent>,
    types: variables::Types,
    /// The entry of each function that has been inlined.
    inlined: FxHashMap<String, UnitEntryId>,
}

impl Entries<'_> {
    fn add_named<const N: usize>(
        &mut self,
        parent: UnitEntryId,
        tag: DwTag,
        name: &str,
        attributes: [(DwAt, AttributeValue); N],
    ) -> UnitEntryId {
        let id = self.unit.add(parent, tag);
        self.set(id, [(gimli::DW_AT_name, AttributeValue::String(name.into()))]);
        self.set(id, attributes);
        id
    }

    fn set<const N: usize>(&mut self, id: UnitEntryId, attributes: [(DwAt, AttributeValue); N]) {
        let entry = self.unit.get_mut(id);
        attributes.into_iter().for_each(|(name, value)| entry.set(name, value));
    }

    fn address(&mut self, target: Referent) -> Address {
        self.referents.push(target);
        Address::Symbol { symbol: self.referents.len() - 1, addend: 0 }
    }

    /// The base that a list of a function's addresses must state, and the function's offset from its base. In one
    /// section the unit's own base serves, which saves a relocation.
    fn base_of(&mut self, function: &MachineCode) -> (Option<Address>, u64) {
        match self.output.split_sections {
            true => (Some(self.address(Referent::Item(function.symbol))), 0),
            false => (None, self.output.location(function).1),
        }
    }

    fn describe_unit(&mut self, code: &[MachineCode]) {
        let (root, source) = (self.unit.root(), lines::path(self.lines.table.position(0).file));
        self.set(
            root,
            [
                (gimli::DW_AT_producer, AttributeValue::String(b"pannier".to_vec())),
                (gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_OCaml)),
                (gimli::DW_AT_name, AttributeValue::String(source)),
                (gimli::DW_AT_comp_dir, AttributeValue::String(DIRECTORY.to_vec())),
            ],
        );
        let length = |function: &MachineCode| function.routine.bytes.len() as u64;
        let (start, extent) = match code.last().filter(|_| !self.output.split_sections) {
            Some(last) => {
                let end = self.output.location(last).1 + length(last);
                (start_of(0), (gimli::DW_AT_high_pc, AttributeValue::Udata(end)))
            }
            None => {
                let range = |(index, function)| Range::StartLength { begin: start_of(index), length: length(function) };
                let ranges = self.unit.ranges.add(RangeList(code.iter().enumerate().map(range).collect()));
                (Address::Constant(0), (gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges)))
            }
        };
        self.set(root, [(gimli::DW_AT_low_pc, AttributeValue::Address(start)), extent]);
    }

    fn add_function(&mut self, start: Address, function: &MachineCode, blocks: &[Block]) {
        self.lines.add(start, function);
        let whole = self.add_named(
            self.unit.root(),
            gimli::DW_TAG_subprogram,
            &display_name(function.symbol),
            [
                (gimli::DW_AT_external, AttributeValue::FlagPresent),
                (gimli::DW_AT_low_pc, AttributeValue::Address(start)),
                (gimli::DW_AT_high_pc, AttributeValue::Udata(function.routine.bytes.len() as u64)),
            ],
        );
        if !function.variables.names.is_empty() {
            let frame = Expression::raw(vec![gimli::DW_OP_call_frame_cfa.0]);
            self.set(whole, [(gimli::DW_AT_frame_base, AttributeValue::Exprloc(frame))]);
        }
        let mut entries = Vec::with_capacity(blocks.len());
        for block in blocks {
            let entry = match block.parent {
                Some(_) if block.ranges.is_empty() => None,
                Some(parent) => Option::map(entries[parent], |parent| self.add_block(parent, function, block)),
                None => Some(whole),
            };
            for (entry, &variable) in
                entry.into_iter().flat_map(|entry| block.variables.iter().map(move |it| (entry, it)))
            {
                self.add_variable(entry, function, variable, block.parent.is_none() || block.call.is_some());
            }
            entries.push(entry);
        }
    }

    fn add_block(&mut self, parent: UnitEntryId, function: &MachineCode, block: &Block) -> UnitEntryId {
        let entry = match block.call {
            Some(call) => self.add_inlined(parent, call),
            None => self.unit.add(parent, gimli::DW_TAG_lexical_block),
        };
        let (base, start) = self.base_of(function);
        let pair = |range: &ops::Range<u32>| Range::OffsetPair {
            begin: start + u64::from(range.start),
            end: start + u64::from(range.end),
        };
        let ranges =
            base.map(|address| Range::BaseAddress { address }).into_iter().chain(block.ranges.iter().map(pair));
        let ranges = self.unit.ranges.add(RangeList(ranges.collect()));
        self.set(entry, [(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges))]);
        entry
    }

    fn add_inlined(&mut self, parent: UnitEntryId, call: InlinedCall) -> UnitEntryId {
        let name = match call.function == Symbol::default() {
            true => self.scopes.name_at(call.inside).map_or_else(|| "(fun)".to_owned(), |name| name.to_string()),
            false => display_name(call.function),
        };
        let origin = self.inlined.get(&name).copied().unwrap_or_else(|| {
            let inline = (gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
            let origin = self.add_named(self.unit.root(), gimli::DW_TAG_subprogram, &name, [inline]);
            *self.inlined.entry(name).or_insert(origin)
        });
        let (entry, place) =
            (self.unit.add(parent, gimli::DW_TAG_inlined_subroutine), self.lines.table.extent(call.span));
        let file = self.lines.file(place.file);
        self.set(
            entry,
            [
                (gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin)),
                (gimli::DW_AT_call_file, AttributeValue::FileIndex(Some(file))),
                (gimli::DW_AT_call_line, AttributeValue::Udata(place.line.max(0) as u64)),
            ],
        );
        entry
    }
}

/// Adds the script that prints OCaml values, which gdb runs when it loads the program.
pub(super) fn add_printer(output: &mut Output) {
    const PYTHON_TEXT: u8 = 4;
    let script = [&[PYTHON_TEXT], &b"pannier.py\n"[..], include_bytes!("printer.py"), &[0]].concat();
    let section = output.object.add_section(Vec::new(), b".debug_gdb_scripts".to_vec(), SectionKind::Debug);
    output.object.append_section_data(section, &script, 1);
}

fn call_frames(code: &[MachineCode], machine: &Machine) -> FrameTable {
    let mut table = FrameTable::default();
    let common = table.add_cie((machine.unwinding_at_entry)(Encoding { version: 1, ..ENCODING }));
    for (index, function) in code.iter().enumerate() {
        let mut entry = FrameDescriptionEntry::new(start_of(index), function.routine.bytes.len() as u32);
        match &function.routine.frame_changes {
            Some(changes) => peephole::describe_frame(&mut entry, changes),
            None => (machine.describe_prologue)(&mut entry),
        }
        table.add_fde(common, entry);
    }
    table
}
