//! DWARF: each function's name and extent, its lines, and how to unwind its frame.

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FileId, FrameDescriptionEntry, FrameTable, LineProgram, LineString,
    Range, RangeList, RelocateWriter, Relocation, RelocationTarget, Sections,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};
use object::SectionKind;
use pannier_base::SourcePath;
use pannier_syntax::LineTable;
use rustc_hash::FxHashMap;

use super::{Output, display_name};
use crate::Error;
use crate::function::MachineCode;
use crate::machine::Machine;
use crate::peephole;

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };
/// Paths are from the workspace's root, and the debugger resolves them against its own folder.
const DIRECTORY: &[u8] = b".";

/// A section's bytes. Its relocations name functions by their position in the unit.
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

fn start_of(function: usize) -> Address {
    Address::Symbol { symbol: function, addend: 0 }
}

pub(super) fn write(output: &mut Output, code: &[MachineCode], lines: &LineTable) -> Result<(), Error> {
    let mut sections = Sections::new(Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    compilation_unit(code, lines).write(&mut sections).map_err(Error::object)?;
    call_frames(code, output.machine).write_debug_frame(&mut sections.debug_frame).map_err(Error::object)?;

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
            let (target, offset) = match relocation.target {
                RelocationTarget::Symbol(function) => output.location(&code[function]),
                RelocationTarget::Section(id) => (placed[&id], 0),
            };
            let kinds = &output.machine.relocations;
            let r_type = if relocation.size == 8 { kinds.address } else { kinds.address_32 };
            let symbol = output.object.section_symbol(target);
            output.relocate(placed[&id], relocation.offset as u64, r_type, symbol, relocation.addend + offset as i64)
        })
    })
}

/// A path as a line table can hold it: not empty, and without a zero byte.
fn path(file: SourcePath) -> Vec<u8> {
    if file.is_empty() || file.contains('\0') { b"_none_".to_vec() } else { file.as_bytes().to_vec() }
}

fn compilation_unit(code: &[MachineCode], lines: &LineTable) -> DwarfUnit {
    let source = path(lines.position(0).file);
    let mut dwarf = DwarfUnit::new(ENCODING);
    let (directory, file) = (LineString::String(DIRECTORY.to_vec()), LineString::String(source.clone()));
    let mut program = LineProgram::new(ENCODING, LineEncoding::default(), directory, None, file, None);
    let mut files = FxHashMap::default();
    let (unit, mut ranges) = (&mut dwarf.unit, Vec::new());
    let root = unit.root();
    for (index, function) in code.iter().enumerate() {
        let length = function.bytes.len() as u64;
        ranges.push(Range::StartLength { begin: start_of(index), length });
        add_lines(&mut program, &mut files, start_of(index), function, lines);
        let entry = unit.add(root, gimli::DW_TAG_subprogram);
        let entry = unit.get_mut(entry);
        entry.set(gimli::DW_AT_name, AttributeValue::String(display_name(function).into_bytes()));
        entry.set(gimli::DW_AT_external, AttributeValue::FlagPresent);
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(start_of(index)));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(length));
    }
    unit.line_program = program;
    let ranges = unit.ranges.add(RangeList(ranges));
    let root = unit.get_mut(root);
    root.set(gimli::DW_AT_producer, AttributeValue::String(b"pannier".to_vec()));
    root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_OCaml));
    root.set(gimli::DW_AT_name, AttributeValue::String(source));
    root.set(gimli::DW_AT_comp_dir, AttributeValue::String(DIRECTORY.to_vec()));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    root.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    dwarf
}

fn add_lines(
    program: &mut LineProgram,
    files: &mut FxHashMap<SourcePath, FileId>,
    start: Address,
    function: &MachineCode,
    lines: &LineTable,
) {
    let spans =
        [(0, function.span)].into_iter().chain(function.spans.iter().copied()).filter(|(_, span)| !span.is_none());
    let mut rows: Vec<_> =
        spans.map(|(offset, span)| (offset, lines.extent(span))).filter(|(_, it)| it.line > 0).collect();
    if rows.is_empty() {
        return;
    }
    // Debuggers take the second row for the end of the prologue, so it stays even if its line is the first's.
    let mut body = rows.split_off(1);
    body.dedup_by_key(|(_, position)| (position.file, position.line));
    program.begin_sequence(Some(start));
    for (offset, position) in rows.into_iter().chain(body) {
        let directory = program.default_directory();
        let add_file = || program.add_file(LineString::String(path(position.file)), directory, None);
        let file = *files.entry(position.file).or_insert_with(add_file);
        let row = program.row();
        (row.address_offset, row.file, row.line) = (offset.into(), file, position.line as u64);
        program.generate_row();
    }
    program.end_sequence(function.bytes.len() as u64);
}

fn call_frames(code: &[MachineCode], machine: &Machine) -> FrameTable {
    let mut table = FrameTable::default();
    let common = table.add_cie((machine.unwinding_at_entry)(Encoding { version: 1, ..ENCODING }));
    for (index, function) in code.iter().enumerate() {
        let mut entry = FrameDescriptionEntry::new(start_of(index), function.bytes.len() as u32);
        match &function.frame_changes {
            Some(changes) => peephole::describe_frame(&mut entry, changes),
            None => (machine.describe_prologue)(&mut entry),
        }
        table.add_fde(common, entry);
    }
    table
}
