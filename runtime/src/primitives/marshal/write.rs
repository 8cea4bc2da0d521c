//! Marshalling. Nothing here allocates in the heap, so a block's address identifies it.

use std::ops::Range;

use super::numbering::Numbering;
use super::{FEW_BLOCKS, LARGE_MAGIC, SMALL_HEADER, SMALL_MAGIC, code, code_base, foreign, program_identity};
use crate::fail;
use crate::layout::{Header, closure, tag};
use crate::primitives::compare::forwarded;
use crate::value::Value;

/// The constructors of `Marshal.extern_flags`.
const NO_SHARING: Value = Value::int(0);
const CLOSURES: Value = Value::int(1);
const COMPATIBLE_WITH_32_BITS: Value = Value::int(2);

/// The most fields in a block on a 32-bit machine.
const MAX_SIZE_32: usize = (1 << 22) - 1;

enum Refusal {
    /// A kind of value that has no external form.
    Unwritable(&'static str),
    /// A kind of value that is too large for a 32-bit machine.
    TooLarge(&'static str),
}

struct Writer {
    flags: Value,
    shares: bool,
    /// Starts with room for the usual header.
    bytes: Vec<u8>,
    /// The blocks written so far, numbered in order.
    numbers: Numbering,
    words_32: usize,
    words_64: usize,
}

/// The header and the data of a value.
pub unsafe fn message(value: Value, flags: Value) -> Vec<u8> {
    let shares = !flags.list().any(|flag| flag == NO_SHARING);
    let mut bytes = Vec::with_capacity(16 * FEW_BLOCKS);
    bytes.resize(SMALL_HEADER, 0);
    let mut writer = Writer { flags, shares, bytes, numbers: Numbering::new(), words_32: 0, words_64: 0 };
    let message = writer.value(value).and_then(|()| writer.message());
    drop(writer);
    message.unwrap_or_else(|refusal| match refusal {
        Refusal::Unwritable(kind) => fail::invalid_argument(["output_value: ", kind].concat()),
        Refusal::TooLarge(kind) => {
            fail::failure(["output_value: ", kind, " cannot be read back on 32-bit platform"].concat())
        }
    })
}

impl Writer {
    unsafe fn has(&self, flag: Value) -> bool {
        self.flags.list().any(|given| given == flag)
    }

    unsafe fn check_32_bits(&self, fits: bool, kind: &'static str) -> Result<(), Refusal> {
        if fits || !self.has(COMPATIBLE_WITH_32_BITS) { Ok(()) } else { Err(Refusal::TooLarge(kind)) }
    }

    unsafe fn message(&mut self) -> Result<Vec<u8>, Refusal> {
        let (length, blocks) = (self.bytes.len() - SMALL_HEADER, self.numbers.count());
        let counts = [length, blocks, self.words_32, self.words_64];
        let is_small = counts.iter().all(|&count| u32::try_from(count).is_ok());
        self.check_32_bits(is_small, "object")?;
        Ok(if is_small {
            let (magic, numbers) = self.bytes[..SMALL_HEADER].split_at_mut(SMALL_MAGIC.len());
            magic.copy_from_slice(&SMALL_MAGIC);
            numbers.copy_from_slice(counts.map(|count| (count as u32).to_be_bytes()).as_flattened());
            std::mem::take(&mut self.bytes)
        } else {
            let counts = [length, blocks, self.words_64].map(usize::to_be_bytes);
            [&LARGE_MAGIC[..], &[0; 4], counts.as_flattened(), &self.bytes[SMALL_HEADER..]].concat()
        })
    }

    /// A code, and the low `width` bytes of a number.
    #[inline(always)]
    fn coded(&mut self, code: u8, width: usize, n: usize) {
        self.bytes.push(code);
        self.bytes.extend_from_slice(&n.to_be_bytes()[8 - width..]);
    }

    /// A count, in the first of 1, 4 and 8 bytes that holds it.
    fn count(&mut self, [code_8, code_32, code_64]: [u8; 3], n: usize) {
        match n {
            0..0x100 => self.coded(code_8, 1, n),
            0x100..0x1_0000_0000 => self.coded(code_32, 4, n),
            _ => self.coded(code_64, 8, n),
        }
    }

    /// Accounts for a block that has this many fields on each kind of machine.
    fn occupy(&mut self, fields_32: usize, fields_64: usize) {
        self.words_32 += 1 + fields_32;
        self.words_64 += 1 + fields_64;
    }

    unsafe fn value(&mut self, root: Value) -> Result<(), Refusal> {
        let (mut block, mut fields, mut unwritten) = (root, 0..0, Vec::new());
        let mut value = root;
        loop {
            while let Some(result) = forwarded(value).filter(|&result| can_stand_for_lazy(result)) {
                value = result;
            }
            let inner = self.item(value)?;
            if !inner.is_empty() {
                unwritten.extend((!fields.is_empty()).then_some((block, fields)));
                (block, fields) = (value, inner);
            } else if fields.is_empty() {
                let Some(outer) = unwritten.pop() else { return Ok(()) };
                (block, fields) = outer;
            }
            value = block.field(fields.start);
            fields.start += 1;
        }
    }

    /// Writes a value apart from its fields, and gives the indices of those.
    unsafe fn item(&mut self, value: Value) -> Result<Range<usize>, Refusal> {
        if value.is_int() {
            self.integer(value.as_int())?;
        } else if value.size() == 0 {
            self.header(value)?;
        } else if !self.refer_back(value) {
            match value.tag() {
                tag::STRING => self.string(value.bytes())?,
                tag::DOUBLE | tag::DOUBLE_ARRAY => self.floats(value)?,
                tag::CUSTOM => self.custom(value)?,
                tag::ABSTRACT => return Err(Refusal::Unwritable("abstract value (Abstract)")),
                tag::CONTINUATION => return Err(Refusal::Unwritable("continuation value")),
                _ => return self.block(value),
            }
        }
        Ok(0..0)
    }

    #[inline(always)]
    unsafe fn integer(&mut self, n: isize) -> Result<(), Refusal> {
        let fits = |bits: u32| matches!(n >> (bits - 1), 0 | -1);
        match n {
            0..0x40 => self.bytes.push(code::SMALL_INT + n as u8),
            _ if fits(8) => self.coded(code::INT_8, 1, n as usize),
            _ if fits(16) => self.coded(code::INT_16, 2, n as usize),
            _ if fits(31) => self.coded(code::INT_32, 4, n as usize),
            _ => self.coded(code::INT_64, 8, n as usize),
        }
        self.check_32_bits(fits(31), "integer")
    }

    /// Writes a reference if the block has been met before, and otherwise numbers it.
    fn refer_back(&mut self, block: Value) -> bool {
        match self.shares.then(|| self.numbers.meet(block)).flatten() {
            Some(distance @ 0x100..0x1_0000) => self.coded(code::SHARED_16, 2, distance),
            Some(distance) => self.count([code::SHARED_8, code::SHARED_32, code::SHARED_64], distance),
            None => return false,
        }
        true
    }

    unsafe fn header(&mut self, block: Value) -> Result<(), Refusal> {
        let (tag, size) = (block.tag(), block.size());
        let header = Header::new(size, tag).marked().0;
        match size {
            0..8 if tag < 16 => self.bytes.push(code::SMALL_BLOCK + tag + 16 * size as u8),
            0..=MAX_SIZE_32 => self.coded(code::BLOCK_32, 4, header),
            _ => self.coded(code::BLOCK_64, 8, header),
        }
        self.check_32_bits(size <= MAX_SIZE_32, "array")
    }

    unsafe fn block(&mut self, block: Value) -> Result<Range<usize>, Refusal> {
        self.header(block)?;
        self.occupy(block.size(), block.size());
        let code = &block.fields()[..block.first_scanned()];
        if block.tag() == tag::CLOSURE {
            if !self.has(CLOSURES) {
                return Err(Refusal::Unwritable("functional value"));
            }
            self.bytes.push(code::CODE);
            self.bytes.extend_from_slice(program_identity());
            self.bytes.extend_from_slice(&(code.len() as u32).to_be_bytes());
            let written = |index: usize| code[index].0.wrapping_sub(code_base(code[closure::INFO].0, index));
            self.bytes.extend((0..code.len()).flat_map(|index| written(index).to_be_bytes()));
        }
        Ok(code.len()..block.size())
    }

    unsafe fn string(&mut self, text: &[u8]) -> Result<(), Refusal> {
        match text.len() {
            length @ 0..0x20 => self.bytes.push(code::SMALL_STRING + length as u8),
            length => self.count([code::STRING_8, code::STRING_32, code::STRING_64], length),
        }
        self.bytes.extend_from_slice(text);
        self.occupy(text.len() / 4 + 1, text.len() / 8 + 1);
        self.check_32_bits(text.len() / 4 < MAX_SIZE_32, "string")
    }

    unsafe fn floats(&mut self, block: Value) -> Result<(), Refusal> {
        match block.tag() {
            tag::DOUBLE => self.bytes.push(code::FLOAT),
            _ => self.count([code::FLOATS_8, code::FLOATS_32, code::FLOATS_64], block.size()),
        }
        let start = self.bytes.len();
        self.bytes.resize(start + size_of_val(block.fields()), 0);
        let places = self.bytes[start..].as_chunks_mut().0.iter_mut();
        places.zip(block.fields()).for_each(|(place, word)| *place = word.0.to_le_bytes());
        self.occupy(2 * block.size(), block.size());
        self.check_32_bits(2 * block.size() <= MAX_SIZE_32, "float array")
    }

    unsafe fn custom(&mut self, block: Value) -> Result<(), Refusal> {
        let operations = block.custom_operations();
        let serialize = operations.serialize.ok_or(Refusal::Unwritable("abstract value (Custom)"))?;
        let is_fixed = operations.fixed_length.is_some();
        self.bytes.push(if is_fixed { code::CUSTOM_FIXED } else { code::CUSTOM_WITH_LENGTH });
        self.bytes.extend_from_slice(operations.identifier().to_bytes_with_nul());
        let sizes_at = self.bytes.len();
        let (mut bytes_32, mut bytes_64) = (0, 0);
        foreign::writing_to(&mut self.bytes, || serialize(block, &mut bytes_32, &mut bytes_64));
        if !is_fixed {
            self.bytes
                .splice(sizes_at..sizes_at, (bytes_32 as u32).to_be_bytes().into_iter().chain(bytes_64.to_be_bytes()));
        }
        self.occupy(1 + bytes_32.div_ceil(4), 1 + bytes_64.div_ceil(8));
        Ok(())
    }
}

/// Whether a computed lazy value may be replaced by this result, without being taken for something else.
unsafe fn can_stand_for_lazy(result: Value) -> bool {
    result.is_int() || tag::can_stand_for_lazy(result.tag())
}
