//! Walking the OCaml stack, and reading the frame tables that [`crate::layout::FRAME_SECTION`] describes.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use crate::callback::Entry;
use crate::layout::WORD;
use crate::machine;
use crate::state::State;
use crate::value::Value;

/// An OCaml function's activation, suspended at a call. It is also the first two words of the callee's frame.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Frame {
    pub pointer: usize,
    pub return_address: usize,
}

impl Frame {
    /// The frame that called the one at `pointer`.
    ///
    /// # Safety
    /// `pointer` is the frame pointer of OCaml code or of a stub, or its place in a copy of the frame.
    pub unsafe fn calling(pointer: usize) -> Self {
        // The two words may just have been stored one by one, and then one wide load would stall.
        // SAFETY: every such frame starts with its caller's frame pointer and its return address.
        let [pointer, return_address] =
            [0, 1].map(|index| unsafe { (pointer as *const usize).add(index).read_volatile() });
        Self { pointer, return_address }
    }

    /// Visits the addresses of the frame's live values.
    #[inline]
    pub unsafe fn for_each_slot(self, visit: &mut impl FnMut(*mut Value)) {
        let word = |depth: usize| (self.pointer - depth * WORD) as *mut Value;
        if let Some(mut site) = WITH_ROOTS.find(self.return_address) {
            site.skip_numbers(1);
            for _ in 0..site.number() {
                let root = site.number();
                if root % 2 == 0 { visit(word(root / 2)) } else { forget(word(root / 2)) }
            }
        } else if machine::returns_to_counted_frame(self.return_address) {
            // SAFETY: such a frame starts with the number of the values that follow.
            (0..unsafe { *word(1) }.0).for_each(|position| visit(word(2 + position)));
        }
    }

    /// Where the stack pointer must be when the call returns, if the frame is one of generated code.
    pub unsafe fn stack_pointer(self) -> Option<usize> {
        EVERY_SITE.find(self.return_address).map(|mut site| self.pointer - site.number() * WORD)
    }
}

/// Clears a pointer that only a debugger will read, since what it points at may now move or die.
unsafe fn forget(slot: *mut Value) {
    // SAFETY: the frame's table names the slot, so it has been filled.
    unsafe {
        if !slot.read().is_int() {
            slot.write(Value(0));
        }
    }
}

/// The OCaml frames of a thread that is in the runtime, innermost first, across callbacks and fibers.
pub unsafe fn stack(thread: &State) -> impl Iterator<Item = Frame> + use<> {
    let mut callee = thread.exit_frame.get();
    let mut entry: *const Entry = thread.entry.get();
    std::iter::from_fn(move || {
        while callee != 0 {
            // SAFETY: each run of OCaml frames and stubs ends at the return to the runtime that `entry` stands for.
            unsafe {
                let frame = Frame::calling(callee);
                if !machine::returns_to_runtime(frame.return_address) {
                    callee = frame.pointer;
                    return Some(frame);
                }
                callee = (*entry).exit_frame;
                entry = (*entry).previous;
            }
        }
        None
    })
}

static TABLES: OnceLock<Range<usize>> = OnceLock::new();
// SAFETY: `set_tables` was given the compiler's tables, or there are none.
static WITH_ROOTS: LazyLock<Index> = LazyLock::new(|| unsafe { Index::new(|roots| roots > 0) });
// SAFETY: likewise.
static EVERY_SITE: LazyLock<Index> = LazyLock::new(|| unsafe { Index::new(|_| true) });
static FUNCTIONS: OnceLock<Vec<Function>> = OnceLock::new();

pub unsafe fn set_tables(tables: Range<usize>) {
    TABLES.get_or_init(|| tables);
}

fn tables() -> Range<usize> {
    TABLES.get().cloned().unwrap_or_default()
}

/// A position in the tables.
#[derive(Clone, Copy)]
struct Reader(usize);

impl Reader {
    #[inline]
    unsafe fn bytes(&mut self, length: usize) -> &'static [u8] {
        // SAFETY: the compiler wrote the tables in the format that is being read, and they are static.
        let bytes = unsafe { std::slice::from_raw_parts(self.0 as *const u8, length) };
        self.0 += length;
        bytes
    }

    #[inline]
    unsafe fn number(&mut self) -> usize {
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

    unsafe fn skip_numbers(&mut self, count: usize) {
        for _ in 0..count {
            self.number();
        }
    }

    unsafe fn skip_origins(&mut self, count: usize) {
        for _ in 0..count {
            self.reference();
            self.name();
        }
    }

    unsafe fn name(&mut self) -> &'static [u8] {
        let length = self.number();
        self.bytes(length)
    }

    /// Passes a place. Tells whether it is a raise, and where its frames start.
    unsafe fn place(&mut self) -> (bool, Self) {
        let (length_and_kind, frames) = (self.number(), *self);
        self.0 += length_and_kind / 2;
        (length_and_kind % 2 == 1, frames)
    }

    unsafe fn reference(&mut self) -> usize {
        let base = self.0;
        let bytes = self.bytes(4);
        base.wrapping_add_signed(i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as isize)
    }
}

#[derive(Clone, Copy)]
struct Function {
    code: usize,
    origins: Reader,
    sites: Reader,
}

struct Site {
    return_address: usize,
    /// At the depth of the stack pointer, which the roots follow.
    layout: Reader,
    root_count: usize,
    place: Reader,
}

impl Function {
    /// Visits the call sites, and returns the end of the record.
    unsafe fn for_each_site(self, mut visit: impl FnMut(Site)) -> Reader {
        let (mut reader, mut return_address) = (self.sites, self.code);
        for _ in 0..reader.number() {
            return_address += reader.number();
            let layout = reader;
            reader.skip_numbers(1);
            let root_count = reader.number();
            reader.skip_numbers(root_count);
            let place = reader;
            reader.place();
            visit(Site { return_address, layout, root_count, place });
        }
        reader
    }
}

/// Reads all the tables. `read_sites` returns the end of a function's record.
unsafe fn for_each_function(mut read_sites: impl FnMut(Function) -> Reader) {
    let Range { start, end } = tables();
    let mut reader = Reader(start);
    while reader.0 < end {
        if (reader.0 as *const u32).read_unaligned() == 0 {
            reader.0 += (reader.0 as *const u32).add(1).read_unaligned() as usize;
            continue;
        }
        let (code, origin_count) = (reader.reference(), reader.number());
        let origins = reader;
        reader.skip_origins(origin_count);
        reader = read_sites(Function { code, origins, sites: reader });
    }
}

/// An open-addressed table from return addresses to their frames' layouts. Both are kept in 32 bits, relative to the
/// start of the tables.
struct Index {
    base: usize,
    entries: Vec<(u32, u32)>,
}

impl Index {
    /// Of the sites whose number of roots is `wanted`.
    unsafe fn new(wanted: fn(usize) -> bool) -> Self {
        let base = tables().start;
        let mut sites = Vec::new();
        for_each_function(|function| {
            function.for_each_site(|site| {
                if wanted(site.root_count) {
                    sites.push((site.return_address.wrapping_sub(base) as u32, (site.layout.0 - base) as u32));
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
        let (key, layout) = self.entries[self.position(return_address.wrapping_sub(self.base) as u32)];
        (key != 0).then(|| Reader(self.base + layout as usize))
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
    /// Whether the function has no frame of its own, and the next place is that of its call.
    pub is_inlined: bool,
}

/// Whether the site with this return address is a raise, and its places, innermost first. It has none if the compiler
/// added it.
pub unsafe fn describe(return_address: usize) -> (bool, Vec<Place>) {
    let Some((function, reader)) = find_site(return_address) else { return (false, Vec::new()) };
    let mut places = Vec::new();
    let is_raise = read_place(reader, function.origins, &mut places);
    places.last_mut().into_iter().for_each(|outermost| outermost.is_inlined = false);
    (is_raise, places)
}

/// Tells whether it is a raise.
unsafe fn read_place(mut end: Reader, origins: Reader, places: &mut Vec<Place>) -> bool {
    let (is_raise, mut reader) = end.place();
    while reader.0 < end.0 {
        if let Some(index) = reader.number().checked_sub(1) {
            let mut origin = origins;
            origin.skip_origins(index);
            let (file, function) = (Reader(origin.reference()).name(), origin.name());
            let [line, column, further_lines, end_offset, end_column] = std::array::from_fn(|_| reader.number());
            let end_line = line + further_lines;
            places.push(Place { function, file, line, column, end_line, end_offset, end_column, is_inlined: true });
        } else {
            let mut table = Reader(reader.reference());
            let (origin_count, origins) = (table.number(), table);
            table.skip_origins(origin_count);
            (0..reader.number()).for_each(|_| _ = table.place());
            read_place(table, origins, places);
        }
    }
    is_raise
}

unsafe fn find_site(return_address: usize) -> Option<(Function, Reader)> {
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
