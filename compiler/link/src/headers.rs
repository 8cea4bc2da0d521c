//! The headers that describe the file: its segments for the loader, and its sections for other tools.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use object::elf;

use crate::layout::{Layout, PAGE, Region};
use crate::output::{ENTRY, Kind};

const FILE_HEADER: u16 = 64;
const SEGMENT_HEADER: u16 = 56;
const SECTION_HEADER: u16 = 64;
const SEGMENTS: u16 = 10;

/// Of those at the start of the file.
pub const SIZE: u64 = (FILE_HEADER + SEGMENTS * SEGMENT_HEADER) as u64;

pub fn write(layout: &Layout, entry: u64, libraries: u32, file: &File) -> io::Result<()> {
    let end = layout.regions.last().map_or(SIZE, |region| region.offset + region.size);
    let (mut names, mut headers) = (b"\0.shstrtab\0".to_vec(), vec![0; SECTION_HEADER.into()]);
    for region in &layout.regions {
        headers.extend(section(layout, region, names.len() as u32, libraries));
        names.extend(region.output.name.bytes().chain([0]));
    }
    headers.extend(packed![1u32, elf::SHT_STRTAB, 0u128, end, names.len() as u64, 0u64, 1u64, 0u64]);
    let (table, count) = ((end + names.len() as u64).next_multiple_of(8), layout.regions.len() as u16 + 2);
    file.write_all_at(&names, end)?;
    file.write_all_at(&headers, table)?;

    let identity =
        packed![u32::from_le_bytes(elf::ELFMAG), elf::ELFCLASS64, elf::ELFDATA2LSB, elf::EV_CURRENT, 0u8, 0u64];
    let places = packed![elf::ET_DYN, elf::EM_X86_64, 1u32, entry, u64::from(FILE_HEADER), table, 0u32];
    let sizes = packed![FILE_HEADER, SEGMENT_HEADER, SEGMENTS, SECTION_HEADER, count, count - 1];
    file.write_all_at(&[identity, places, sizes, segments(layout).concat()].concat(), 0)
}

fn segments(layout: &Layout) -> [Vec<u8>; SEGMENTS as usize] {
    // The memory from `zeros` on has no bytes in the file.
    let partly = |kind: u32, flags: u32, Range { start, end }: Range<u64>, zeros: u64, alignment: u64| {
        packed![kind, elf::PF_R | flags, start, start, start, zeros.saturating_sub(start), end - start, alignment]
    };
    let segment = |kind, flags, span: Range<u64>, alignment| partly(kind, flags, span.clone(), span.end, alignment);
    let (fixed, (pattern, alignment)) = (layout.between(Kind::ThreadData, Kind::Relocated), layout.thread_data());
    let writable = layout.between(Kind::ThreadData, Kind::Zeros);
    [
        segment(elf::PT_PHDR, 0, FILE_HEADER.into()..SIZE, 8),
        segment(elf::PT_INTERP, 0, layout.span(Kind::Interpreter), 1),
        segment(elf::PT_LOAD, 0, 0..layout.between(Kind::Interpreter, Kind::Unwind).end, PAGE),
        segment(elf::PT_LOAD, elf::PF_X, layout.span(Kind::Code), PAGE),
        partly(elf::PT_LOAD, elf::PF_W, writable, layout.span(Kind::Data).end, PAGE),
        partly(elf::PT_TLS, 0, pattern, layout.span(Kind::ThreadData).end, alignment),
        segment(elf::PT_DYNAMIC, elf::PF_W, layout.span(Kind::Dynamic), 8),
        segment(elf::PT_GNU_RELRO, 0, fixed.start..fixed.end.next_multiple_of(PAGE), 1),
        segment(elf::PT_GNU_EH_FRAME, 0, layout.span(Kind::UnwindIndex), 4),
        segment(elf::PT_GNU_STACK, elf::PF_W, 0..0, 16),
    ]
}

fn section(layout: &Layout, region: &Region, name: u32, libraries: u32) -> Vec<u8> {
    let Region { output, address, offset, size, alignment, .. } = *region;
    let number = |kind| layout.regions.iter().position(|it| it.output.kind == kind).map_or(0, |it| it as u32 + 1);
    let (sh_type, link, info, entry): (u32, u32, u32, u64) = match output.kind {
        Kind::Hash => (elf::SHT_GNU_HASH, number(Kind::Imports), 0, 0),
        Kind::Imports => (elf::SHT_DYNSYM, number(Kind::ImportNames), 1, ENTRY),
        Kind::ImportVersions => (elf::SHT_GNU_VERSYM, number(Kind::Imports), 0, 2),
        Kind::NeededVersions => (elf::SHT_GNU_VERNEED, number(Kind::ImportNames), libraries, 0),
        Kind::Relocations => (elf::SHT_RELA, number(Kind::Imports), 0, ENTRY),
        Kind::Dynamic => (elf::SHT_DYNAMIC, number(Kind::ImportNames), 0, 16),
        Kind::Symbols => (elf::SHT_SYMTAB, number(Kind::SymbolNames), (size / ENTRY) as u32, ENTRY),
        Kind::ImportNames | Kind::SymbolNames => (elf::SHT_STRTAB, 0, 0, 0),
        Kind::Constructors => (elf::SHT_INIT_ARRAY, 0, 0, 8),
        Kind::Destructors => (elf::SHT_FINI_ARRAY, 0, 0, 8),
        Kind::ThreadZeros | Kind::Zeros => (elf::SHT_NOBITS, 0, 0, 0),
        _ => (elf::SHT_PROGBITS, 0, 0, 0),
    };
    let flags = [
        (elf::SHF_ALLOC, output.kind.is_loaded()),
        (elf::SHF_WRITE, output.kind.is_writable()),
        (elf::SHF_EXECINSTR, output.kind == Kind::Code),
        (elf::SHF_TLS, output.kind.is_thread_local()),
    ];
    let flags: u64 = flags.into_iter().filter(|flag| flag.1).map(|flag| u64::from(flag.0)).sum();
    packed![name, sh_type, flags, address, offset, size, link, info, alignment, entry]
}
