//! Walking the OCaml stack, and reading the frame tables that [`crate::layout::FRAME_SECTION`] describes.

use std::cell::{Cell, OnceCell};
use std::ptr;

use crate::callback::{Entry, INNERMOST_ENTRY};
use crate::layout::WORD;
use crate::machine;
use crate::state::{Global, STATE};
use crate::value::Value;

/// An OCaml function's activation, suspended at a call.
#[derive(Clone, Copy)]
pub struct Frame {
    pub pointer: usize,
    pub return_address: usize,
}

/// The OCaml frames beneath the running primitive, innermost first, across callbacks.
pub fn stack() -> impl Iterator<Item = Frame> {
    let mut callee = STATE.exit_frame.get();
    let mut entry: *const Entry = INNERMOST_ENTRY.get();
    std::iter::from_fn(move || {
        while callee != 0 {
            // SAFETY: every OCaml frame and stub starts with its caller's frame pointer and its return address, and each
            // run of them ends at the return to the runtime that `entry` stands for.
            unsafe {
                let [pointer, return_address] = *(callee as *const [usize; 2]);
                if !machine::returns_to_runtime(return_address) {
                    callee = pointer;
                    return Some(Frame { pointer, return_address });
                }
                callee = (*entry).exit_frame;
                entry = (*entry).previous;
            }
        }
        None
    })
}

/// Visits the live values of every frame. Returns the depth of the stack in bytes.
pub fn for_each_root(visit: &mut impl FnMut(&mut Value)) -> usize {
    let index = INDEX.get_or_init(Index::new);
    let mut outermost = STATE.exit_frame.get();
    for frame in stack() {
        // SAFETY: the frame's description lists the words that hold values.
        let word = |depth: usize| unsafe { &mut *((frame.pointer - depth * WORD) as *mut Value) };
        if let Some(mut roots) = index.find(frame.return_address) {
            (0..roots.number()).for_each(|_| visit(word(roots.number())));
        } else if machine::returns_to_surplus(frame.return_address) {
            (0..word(1).0).for_each(|position| visit(word(2 + position)));
        }
        outermost = frame.pointer;
    }
    outermost - STATE.exit_frame.get()
}

static TABLES: Global<Cell<(*const u8, *const u8)>> = Global::new(Cell::new((ptr::null(), ptr::null())));
static INDEX: Global<OnceCell<Index>> = Global::new(OnceCell::new());
static FUNCTIONS: Global<OnceCell<Vec<Function>>> = Global::new(OnceCell::new());

pub fn set_tables(start: *const u8, end: *const u8) {
    TABLES.set((start, end));
}

/// A position in the tables.
#[derive(Clone, Copy)]
struct Reader(*const u8);

impl Reader {
    #[inline]
    fn bytes(&mut self, length: usize) -> &'static [u8] {
        // SAFETY: the compiler wrote the tables in the format that is being read, and they are static.
        let bytes = unsafe { std::slice::from_raw_parts(self.0, length) };
        self.0 = self.0.wrapping_add(length);
        bytes
    }

    #[inline]
    fn number(&mut self) -> usize {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.bytes(1)[0];
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    fn skip_numbers(&mut self, count: usize) {
        for _ in 0..count {
            self.number();
        }
    }

    fn name(&mut self) -> &'static [u8] {
        let length = self.number();
        self.bytes(length)
    }

    fn reference(&mut self) -> *const u8 {
        let base = self.0;
        let bytes = self.bytes(4);
        base.wrapping_offset(i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as isize)
    }
}

#[derive(Clone, Copy)]
struct Function {
    code: usize,
    name: &'static [u8],
    files: Reader,
    sites: Reader,
}

struct Site {
    return_address: usize,
    roots: Reader,
    place: Reader,
}

impl Function {
    /// Visits the call sites, and returns the end of the record.
    fn for_each_site(self, mut visit: impl FnMut(Site)) -> Reader {
        let (mut reader, mut return_address) = (self.sites, self.code);
        for _ in 0..reader.number() {
            return_address += reader.number();
            let roots = reader;
            let root_count = reader.number();
            reader.skip_numbers(root_count);
            let place = reader;
            if reader.number() >= 2 {
                reader.skip_numbers(5);
            }
            visit(Site { return_address, roots, place });
        }
        reader
    }
}

/// Reads all the tables. `read_sites` returns the end of a function's record.
fn for_each_function(mut read_sites: impl FnMut(Function) -> Reader) {
    let (start, end) = TABLES.get();
    let mut reader = Reader(start);
    while reader.0 < end {
        let (code, name, file_count) = (reader.reference() as usize, reader.name(), reader.number());
        let files = reader;
        reader.bytes(4 * file_count);
        reader = read_sites(Function { code, name, files, sites: reader });
    }
}

/// An open-addressed table from each return address that has roots to their list. Both are kept in 32 bits, relative
/// to the start of the tables.
struct Index {
    base: usize,
    entries: Vec<(u32, u32)>,
}

impl Index {
    fn new() -> Self {
        let base = TABLES.get().0 as usize;
        let mut sites = Vec::new();
        for_each_function(|function| {
            function.for_each_site(|site| {
                if { site.roots }.number() != 0 {
                    sites.push((site.return_address.wrapping_sub(base) as u32, (site.roots.0 as usize - base) as u32));
                }
            })
        });
        let mut index = Self { base, entries: vec![(0, 0); (2 * sites.len() + 1).next_power_of_two()] };
        for site in sites {
            let position = index.position(site.0);
            index.entries[position] = site;
        }
        index
    }

    /// Where `key` is, or would go.
    #[inline]
    fn position(&self, key: u32) -> usize {
        let mask = self.entries.len() - 1;
        let mut position = (key as usize).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32 & mask;
        while self.entries[position].0 != key && self.entries[position].0 != 0 {
            position = (position + 1) & mask;
        }
        position
    }

    #[inline]
    fn find(&self, return_address: usize) -> Option<Reader> {
        let (key, roots) = self.entries[self.position(return_address.wrapping_sub(self.base) as u32)];
        (key != 0).then(|| Reader((self.base + roots as usize) as *const u8))
    }
}

/// Where a call or a raise stands in the source.
pub struct Place {
    pub function: &'static [u8],
    pub file: &'static [u8],
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    /// The end, counted from the start of the first line.
    pub end_offset: usize,
    pub end_column: usize,
}

/// Whether the site with this return address is a raise, and its place unless the compiler added it.
pub fn describe(return_address: usize) -> (bool, Option<Place>) {
    let Some((function, mut reader)) = find_site(return_address) else { return (false, None) };
    let file_and_kind = reader.number();
    let place = (file_and_kind / 2).checked_sub(1).map(|file| {
        let mut files = function.files;
        files.bytes(4 * file);
        let file = Reader(files.reference()).name();
        let [line, column, further_lines, end_offset, end_column] = std::array::from_fn(|_| reader.number());
        Place { function: function.name, file, line, column, end_line: line + further_lines, end_offset, end_column }
    });
    (file_and_kind % 2 == 1, place)
}

fn find_site(return_address: usize) -> Option<(Function, Reader)> {
    let functions = FUNCTIONS.get_or_init(|| {
        let mut functions = Vec::new();
        for_each_function(|function| {
            functions.push(function);
            function.for_each_site(drop)
        });
        functions.sort_unstable_by_key(|function| function.code);
        functions
    });
    let function = *functions[..functions.partition_point(|function| function.code < return_address)].last()?;
    let mut found = None;
    function.for_each_site(|site| found = found.or((site.return_address == return_address).then_some(site.place)));
    Some((function, found?))
}
