//! The descriptions of call sites, in the format of [`FRAME_SECTION`].

use object::write::{SectionId, SymbolId};
use object::{SectionKind, SymbolScope};
use pannier_base::{Name, SourcePath, Span};
use pannier_middle::ir::closed::Unit;
use pannier_middle::ir::{Inlined, Inlinings, Sites, Symbol};
use pannier_runtime::layout::FRAME_SECTION;
use pannier_syntax::LineTable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::Scopes;
use super::{Output, display_name};
use crate::Error;
use crate::function::MachineCode;
use crate::referent::Referent;

/// The file and the definition in which a call stands. With no name of its own, it has that of its function.
type Origin = (SourcePath, Option<Name>);

/// A symbol, and an offset from it.
type Anchor = (SymbolId, u64);

#[derive(Default)]
struct Record {
    bytes: Vec<u8>,
    /// Offsets in the record, and what they refer to.
    references: Vec<(usize, Anchor)>,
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

    fn reference(&mut self, target: Anchor) {
        self.references.push((self.bytes.len(), target));
        self.bytes.extend([0; 4]);
    }

    /// Leaves the other empty.
    fn append(&mut self, other: &mut Self) {
        self.references.extend(other.references.drain(..).map(|(offset, target)| (self.bytes.len() + offset, target)));
        self.bytes.append(&mut other.bytes);
    }
}

struct Writer<'a> {
    output: &'a mut Output,
    inlinings: &'a Inlinings,
    scopes: &'a Scopes,
    lines: &'a LineTable,
    file_names: FxHashMap<SourcePath, Anchor>,
    /// Of the function or table that is being written: the origins so far, what follows them, and the current place.
    origins: Vec<Origin>,
    body: Record,
    frames: Record,
}

pub(super) fn write(
    output: &mut Output,
    unit: &Unit,
    code: &[MachineCode],
    scopes: &Scopes,
    lines: &LineTable,
) -> Result<(), Error> {
    let (file_names, origins, body, frames) = Default::default();
    let mut writer = Writer { output, inlinings: &unit.inlinings, scopes, lines, file_names, origins, body, frames };
    let mut kept = FxHashSet::default();
    for function in code.iter().filter(|function| !function.call_sites.is_empty()) {
        let section = writer.function(function)?;
        if kept.insert(section) {
            writer.output.keep_with(writer.output.location(function), section)?;
        }
    }
    unit.sites.iter().try_for_each(|sites| writer.table(sites))
}

impl Writer<'_> {
    fn function(&mut self, function: &MachineCode) -> Result<SectionId, Error> {
        let mut last_return = 0;
        self.body.number(function.call_sites.len() as u32);
        for site in &function.call_sites {
            self.body.number(site.return_offset - std::mem::replace(&mut last_return, site.return_offset));
            self.body.number(site.stack);
            self.body.number((site.roots.len() + site.dead.len()) as u32);
            site.roots.iter().for_each(|&root| self.body.number(2 * root));
            site.dead.iter().for_each(|&dead| self.body.number(2 * dead + 1));
            self.place(site.span, site.is_raise);
        }
        let mut record = Record::default();
        record.reference(self.output.anchor(Referent::Item(function.symbol)));
        let section = self.output.section(FRAME_SECTION, SectionKind::ReadOnlyData);
        self.finish(record, function.symbol, section).map(|_| section)
    }

    fn table(&mut self, sites: &Sites) -> Result<(), Error> {
        sites.spans.iter().for_each(|&span| self.place(span, false));
        let section = self.output.section(".rodata", SectionKind::ReadOnlyData);
        let (start, size) = self.finish(Record::default(), sites.function, section)?;
        let symbol = self.output.symbol(Referent::Item(Sites::symbol(sites.function)));
        self.output.object.symbol_mut(symbol).scope = SymbolScope::Dynamic;
        self.output.object.set_symbol_data(symbol, section, start, size);
        Ok(())
    }

    fn place(&mut self, innermost: Span, is_raise: bool) {
        let mut span = innermost;
        while !span.is_none() {
            let inlined = self.inlinings.of(span);
            match inlined {
                Some(Inlined { site: Some((table, index)), .. }) => {
                    self.frames.number(0);
                    self.frames.reference(self.output.anchor(Referent::Item(table)));
                    self.frames.number(index);
                }
                _ => self.frame(span),
            }
            span = inlined.map_or_else(Span::default, |inlined| inlined.call);
        }
        self.body.number(2 * self.frames.bytes.len() as u32 + u32::from(is_raise));
        self.body.append(&mut self.frames);
    }

    fn frame(&mut self, span: Span) {
        let place = self.lines.extent(span);
        if place.file.as_str() == "_none_" {
            return;
        }
        let origin = (place.file, self.scopes.name_at(span));
        let index = self.origins.iter().rposition(|&known| known == origin).unwrap_or_else(|| {
            self.origins.push(origin);
            self.origins.len() - 1
        });
        self.frames.number(1 + index as u32);
        for number in
            [place.line, place.column, place.end_line.saturating_sub(place.line), place.end_offset, place.end_column]
        {
            self.frames.number(number.max(0) as u32);
        }
    }

    /// Adds the origins and the body to a record, and that to a section. Gives its start and its size.
    fn finish(&mut self, mut record: Record, function: Symbol, section: SectionId) -> Result<(u64, u64), Error> {
        record.number(self.origins.len() as u32);
        for (file, name) in self.origins.drain(..) {
            record.reference(*self.file_names.entry(file).or_insert_with(|| define_name(self.output, file)));
            record.name(&name.map_or_else(|| display_name(function), |name| name.to_string()));
        }
        record.append(&mut self.body);
        let start = self.output.object.append_section_data(section, &record.bytes, 1);
        let kind = self.output.machine.relocations.relative_32;
        for (offset, (symbol, addend)) in record.references {
            self.output.relocate(section, start + offset as u64, kind, symbol, addend as i64)?;
        }
        Ok((start, record.bytes.len() as u64))
    }
}

fn define_name(output: &mut Output, name: SourcePath) -> Anchor {
    let mut record = Record::default();
    record.name(&name);
    let section = output.section(".rodata", SectionKind::ReadOnlyData);
    (output.object.section_symbol(section), output.object.append_section_data(section, &record.bytes, 1))
}
