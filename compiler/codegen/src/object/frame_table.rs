//! The descriptions of call sites, in the format of [`FRAME_SECTION`].

use object::SectionKind;
use object::write::{SectionId, SymbolId};
use pannier_base::SourcePath;
use pannier_runtime::layout::FRAME_SECTION;
use pannier_syntax::LineTable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Output, display_name};
use crate::Error;
use crate::function::{CallSite, MachineCode};
use crate::machine::relocation;

#[derive(Default)]
struct Record {
    bytes: Vec<u8>,
    /// Offsets in the record, and what they refer to.
    references: Vec<(usize, (SectionId, u64))>,
}

impl Record {
    fn number(&mut self, number: u32) {
        let mut rest = number;
        while rest >= 0x80 {
            self.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.bytes.push(rest as u8);
    }

    fn name(&mut self, name: &str) {
        self.number(name.len() as u32);
        self.bytes.extend(name.bytes());
    }

    fn reference(&mut self, location: (SectionId, u64)) {
        self.references.push((self.bytes.len(), location));
        self.bytes.extend([0; 4]);
    }

    /// Adds the site's file to `files` if it is new.
    fn place(&mut self, site: &CallSite, lines: &LineTable, files: &mut Vec<SourcePath>) {
        let place = lines.extent(site.span);
        if site.span.is_none() || place.file.as_str() == "_none_" {
            return self.number(site.is_raise.into());
        }
        let file = files.iter().position(|&file| file == place.file).unwrap_or_else(|| {
            files.push(place.file);
            files.len() - 1
        });
        let file_and_kind = 2 * (1 + file as u32) + u32::from(site.is_raise);
        self.number(file_and_kind);
        for number in
            [place.line, place.column, place.end_line.saturating_sub(place.line), place.end_offset, place.end_column]
        {
            self.number(number.max(0) as u32);
        }
    }
}

pub(super) fn write(output: &mut Output, code: &[MachineCode], lines: &LineTable) -> Result<(), Error> {
    let mut file_names = FxHashMap::default();
    let mut kept = FxHashSet::default();
    for function in code.iter().filter(|function| !function.call_sites.is_empty()) {
        let (sites, files) = sites(function, lines);
        let mut record = Record::default();
        record.reference(output.location(function));
        record.name(&display_name(function));
        record.number(files.len() as u32);
        for file in files {
            record.reference(*file_names.entry(file).or_insert_with(|| define_name(output, file)));
        }
        record.bytes.extend(sites);

        let section = output.section(FRAME_SECTION, SectionKind::ReadOnlyData);
        let start = output.object.append_section_data(section, &record.bytes, 1);
        for (offset, (target, addend)) in record.references {
            let symbol: SymbolId = output.object.section_symbol(target);
            output.relocate(section, start + offset as u64, relocation::RELATIVE_32, symbol, addend as i64)?;
        }
        if kept.insert(section) {
            output.keep_with(output.location(function), section)?;
        }
    }
    Ok(())
}

/// The count and the descriptions of a function's sites, and the files that they name.
fn sites(function: &MachineCode, lines: &LineTable) -> (Vec<u8>, Vec<SourcePath>) {
    let (mut record, mut files, mut last_return) = (Record::default(), Vec::new(), 0);
    record.number(function.call_sites.len() as u32);
    for site in &function.call_sites {
        record.number(site.return_offset - std::mem::replace(&mut last_return, site.return_offset));
        record.number(site.stack);
        record.number(site.roots.len() as u32);
        site.roots.iter().for_each(|&root| record.number(root));
        record.place(site, lines, &mut files);
    }
    (record.bytes, files)
}

fn define_name(output: &mut Output, name: SourcePath) -> (SectionId, u64) {
    let mut record = Record::default();
    record.name(&name);
    let section = output.section(".rodata", SectionKind::ReadOnlyData);
    (section, output.object.append_section_data(section, &record.bytes, 1))
}
