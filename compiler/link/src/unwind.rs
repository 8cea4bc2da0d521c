//! The tables by which native code's stack is unwound, and their index.

use object::LittleEndian as LE;

use crate::Error;
use crate::layout::Layout;
use crate::module::{Module, Section, damaged};
use crate::output::Kind;

/// Replaces an `.eh_frame` section by one section for each record, which is kept if its function is.
pub fn split(module: &mut Module, index: usize) -> Result<(), Error> {
    let whole = std::mem::take(&mut module.sections[index]);
    let word = |at: usize| Some(u32::from_le_bytes(*whole.bytes.get(at..)?.first_chunk()?) as usize);
    if !whole.relocations.is_sorted_by_key(|relocation| relocation.r_offset.get(LE)) {
        return Err(damaged());
    }
    let (mut start, mut rest, mut commons) = (0, whole.relocations, Vec::new());
    while let Some(length) = word(start).filter(|&length| length > 0) {
        let (end, number) = (start + 4 + length, module.sections.len() as u32);
        let relocations;
        (relocations, rest) = rest.split_at(rest.partition_point(|it| it.r_offset.get(LE) < end as u64));
        let bytes = whole.bytes.get(start..end).filter(|_| length >= 4).ok_or_else(damaged)?;
        let mut record = Section { bytes, size: bytes.len() as u32, relocations, origin: start as u32, ..whole };
        match word(start + 4).ok_or_else(damaged)? {
            0 => commons.push((start, number)),
            distance => {
                let common = commons.iter().find(|common| common.0 + distance == start + 4).ok_or_else(damaged)?;
                let function = record.relocations().next().and_then(|first| module.section_of(first.symbol));
                record.common = Some(common.1);
                record.follower = module.sections[function.ok_or_else(damaged)?].follower.replace(number);
            }
        }
        module.sections.push(record);
        start = end;
    }
    Ok(())
}

pub fn index_size(entries: usize) -> usize {
    12 + 8 * entries
}

/// `.eh_frame_hdr`, given the address of each function and of its record.
pub fn index(mut entries: Vec<(u64, u64)>, layout: &Layout) -> Vec<u8> {
    /// Version 1, then the encodings: four bytes from here, four bytes, and four bytes from the index's start.
    const FORMAT: [u8; 4] = [1, 0x1b, 0x03, 0x3b];
    let start = layout.span(Kind::UnwindIndex).start;
    let relative = |address: u64| address.wrapping_sub(start) as u32;
    entries.sort_unstable();
    let head = [u32::from_le_bytes(FORMAT), relative(layout.span(Kind::Unwind).start - 4), entries.len() as u32];
    let table = entries.into_iter().flat_map(|(function, record)| [relative(function), relative(record)]);
    head.into_iter().chain(table).flat_map(u32::to_le_bytes).collect()
}
