//! The descriptions of call sites, in the format of [`FRAME_SECTION`].

use object::SectionKind;
use object::write::{SectionId, SymbolId};
use pannier_base::{Name, SourcePath};
use pannier_runtime::layout::FRAME_SECTION;
use pannier_syntax::LineTable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::Scopes;
use super::{Output, display_name};
use crate::Error;
use crate::function::{CallSite, MachineCode};

/// The file and the definition in which a call stands. With no name of its own, it has that of its function.
type Origin = (SourcePath, Option<Name>);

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

    /// Adds the site's origin to `origins` if it is new.
    fn place(&mut self, site: &CallSite, scopes: &Scopes, lines: &LineTable, origins: &mut Vec<Origin>) {
        let place = lines.extent(site.span);
        if site.span.is_none() || place.file.as_str() == "_none_" {
            return self.number(site.is_raise.into());
        }
        let origin = (place.file, scopes.name_at(site.span));
        let index = origins.iter().rposition(|&known| known == origin).unwrap_or_else(|| {
            origins.push(origin);
            origins.len() - 1
        });
        let origin_and_kind = 2 * (1 + index as u32) + u32::from(site.is_raise);
        self.number(origin_and_kind);
        for number in
            [place.line, place.column, place.end_line.saturating_sub(place.line), place.end_offset, place.end_column]
        {
            self.number(number.max(0) as u32);
        }
    }
}

pub(super) fn write(
    output: &mut Output,
    code: &[MachineCode],
    scopes: &Scopes,
    lines: &LineTable,
) -> Result<(), Error> {
    let mut file_names = FxHashMap::default();
    let mut kept = FxHashSet::default();
    for function in code.iter().filter(|function| !function.call_sites.is_empty()) {
        let (sites, origins) = sites(function, scopes, lines);
        let mut record = Record::default();
        record.reference(output.location(function));
        record.number(origins.len() as u32);
        for (file, name) in origins {
            record.reference(*file_names.entry(file).or_insert_with(|| define_name(output, file)));
            record.name(&name.map_or_else(|| display_name(function), |name| name.to_string()));
        }
        record.bytes.extend(sites);

        let section = output.section(FRAME_SECTION, SectionKind::ReadOnlyData);
        let start = output.object.append_section_data(section, &record.bytes, 1);
        for (offset, (target, addend)) in record.references {
            let symbol: SymbolId = output.object.section_symbol(target);
            output.relocate(
                section,
                start + offset as u64,
                output.machine.relocations.relative_32,
                symbol,
                addend as i64,
            )?;
        }
        if kept.insert(section) {
            output.keep_with(output.location(function), section)?;
        }
    }
    Ok(())
}

/// The count and the descriptions of a function's sites, and the origins that they name.
fn sites(function: &MachineCode, scopes: &Scopes, lines: &LineTable) -> (Vec<u8>, Vec<Origin>) {
    let (mut record, mut origins, mut last_return) = (Record::default(), Vec::new(), 0);
    record.number(function.call_sites.len() as u32);
    for site in &function.call_sites {
        record.number(site.return_offset - std::mem::replace(&mut last_return, site.return_offset));
        record.number(site.stack);
        record.number(site.roots.len() as u32);
        site.roots.iter().for_each(|&root| record.number(root));
        record.place(site, scopes, lines, &mut origins);
    }
    (record.bytes, origins)
}

fn define_name(output: &mut Output, name: SourcePath) -> (SectionId, u64) {
    let mut record = Record::default();
    record.name(&name);
    let section = output.section(".rodata", SectionKind::ReadOnlyData);
    (section, output.object.append_section_data(section, &record.bytes, 1))
}
