//! The line table.

use gimli::LineEncoding;
use gimli::write::{Address, FileId, LineProgram, LineString};
use pannier_base::SourcePath;
use pannier_syntax::LineTable;
use rustc_hash::FxHashMap;

use super::{DIRECTORY, ENCODING};
use crate::function::MachineCode;

pub struct Lines<'a> {
    pub table: &'a LineTable,
    pub program: LineProgram,
    files: FxHashMap<SourcePath, FileId>,
}

/// A path as a line table can hold it: not empty, and without a zero byte.
pub fn path(file: SourcePath) -> Vec<u8> {
    if file.is_empty() || file.contains('\0') { b"_none_".to_vec() } else { file.as_bytes().to_vec() }
}

impl<'a> Lines<'a> {
    pub fn new(table: &'a LineTable) -> Self {
        let (directory, source) =
            (LineString::String(DIRECTORY.to_vec()), LineString::String(path(table.position(0).file)));
        let program = LineProgram::new(ENCODING, LineEncoding::default(), directory, None, source, None);
        Self { table, program, files: FxHashMap::default() }
    }

    pub fn file(&mut self, file: SourcePath) -> FileId {
        let directory = self.program.default_directory();
        *self
            .files
            .entry(file)
            .or_insert_with(|| self.program.add_file(LineString::String(path(file)), directory, None))
    }

    pub fn add(&mut self, start: Address, function: &MachineCode) {
        let spans =
            [(0, function.span)].into_iter().chain(function.spans.iter().copied()).filter(|(_, span)| !span.is_none());
        let mut rows: Vec<_> =
            spans.map(|(offset, span)| (offset, self.table.extent(span))).filter(|(_, it)| it.line > 0).collect();
        if rows.is_empty() {
            return;
        }
        // Debuggers take the second row for the end of the prologue, so it stays even if its line is the first's.
        let mut body = rows.split_off(1);
        body.dedup_by_key(|(_, position)| (position.file, position.line));
        self.program.begin_sequence(Some(start));
        for (offset, position) in rows.into_iter().chain(body) {
            let file = self.file(position.file);
            let row = self.program.row();
            (row.address_offset, row.file, row.line) = (offset.into(), file, position.line as u64);
            self.program.generate_row();
        }
        self.program.end_sequence(function.routine.bytes.len() as u64);
    }
}
