//! Unmarshalling. Nothing here collects, so neither the data nor the blocks made so far can move.

use super::{FEW_BLOCKS, code, code_base, foreign, program_identity};
use crate::heap::profiler::Source;
use crate::layout::{Header, WORD, closure, tag};
use crate::state::state;
use crate::value::Value;
use crate::{alloc, custom, fail, intrinsics};

const ILL_FORMED: &str = "input_value: ill-formed message";
const WRONG_LENGTH: &str = "input_value: incorrect length of serialized custom block";

type Outcome<T> = Result<T, &'static str>;

pub fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |n, &byte| n << 8 | usize::from(byte))
}

struct Reader<'a> {
    rest: &'a [u8],
    /// The blocks made so far, in order.
    blocks: Vec<Value>,
    /// The blocks that still lack fields, each with the index of the first that it lacks.
    unfinished: Vec<(Value, usize)>,
}

/// The value of a message's data.
pub unsafe fn value(data: &[u8]) -> Value {
    state().samples.source.set(Source::Marshal);
    let outcome =
        Reader { rest: data, blocks: Vec::with_capacity(FEW_BLOCKS), unfinished: Vec::with_capacity(FEW_BLOCKS) }
            .whole();
    state().samples.source.set(Source::Normal);
    outcome.unwrap_or_else(|complaint| fail::failure(complaint))
}

impl<'a> Reader<'a> {
    unsafe fn whole(mut self) -> Outcome<Value> {
        let root = self.item()?;
        while let Some((block, next)) = self.unfinished.last_mut() {
            let (block, index) = (*block, *next);
            *next += 1;
            if *next == block.size() {
                self.unfinished.pop();
            }
            let field = self.item()?;
            // An object or exception from elsewhere must not pass for one of ours. The predefined ones are negative.
            let is_identity = index == 1 && block.tag() == tag::OBJECT && field.as_int() >= 0;
            block.set_field(index, if is_identity { intrinsics::obj::caml_fresh_oo_id(Value::UNIT) } else { field });
        }
        Ok(root)
    }

    fn bytes(&mut self, count: usize) -> Outcome<&'a [u8]> {
        self.rest.split_off(..count).ok_or(ILL_FORMED)
    }

    fn unsigned(&mut self, width: usize) -> Outcome<usize> {
        self.bytes(width).map(big_endian)
    }

    fn signed(&mut self, width: usize) -> Outcome<Value> {
        let unused = 64 - 8 * width;
        Ok(Value::int((self.unsigned(width)? << unused) as isize >> unused))
    }

    fn numbered(&mut self, block: Value) -> Value {
        self.blocks.push(block);
        block
    }

    /// Reads a value apart from its fields.
    #[inline(always)]
    unsafe fn item(&mut self) -> Outcome<Value> {
        match self.bytes(1)?[0] {
            small @ code::SMALL_BLOCK.. => self.block(Header::new(usize::from(small >> 4 & 7), small & 15)),
            small @ code::SMALL_INT.. => Ok(Value::usize(usize::from(small - code::SMALL_INT))),
            small @ code::SMALL_STRING.. => self.string(usize::from(small - code::SMALL_STRING)),
            code::INT_8 => self.signed(1),
            code::INT_16 => self.signed(2),
            code::INT_32 => self.signed(4),
            code::INT_64 => self.signed(8),
            code::SHARED_8 => self.shared(1),
            code::SHARED_16 => self.shared(2),
            code::SHARED_32 => self.shared(4),
            code::SHARED_64 => self.shared(8),
            code::BLOCK_32 => self.unsigned(4).and_then(|header| self.block(Header(header))),
            code::BLOCK_64 => self.unsigned(8).and_then(|header| self.block(Header(header))),
            code::STRING_8 => self.unsigned(1).and_then(|length| self.string(length)),
            code::STRING_32 => self.unsigned(4).and_then(|length| self.string(length)),
            code::STRING_64 => self.unsigned(8).and_then(|length| self.string(length)),
            code::FLOAT => self.floats(tag::DOUBLE, 1, usize::from_le_bytes),
            code::FLOATS_8 => self.float_array(1, usize::from_le_bytes),
            code::FLOATS_32 => self.float_array(4, usize::from_le_bytes),
            code::FLOATS_64 => self.float_array(8, usize::from_le_bytes),
            code::BIG_ENDIAN_FLOAT => self.floats(tag::DOUBLE, 1, usize::from_be_bytes),
            code::BIG_ENDIAN_FLOATS_8 => self.float_array(1, usize::from_be_bytes),
            code::BIG_ENDIAN_FLOATS_32 => self.float_array(4, usize::from_be_bytes),
            code::BIG_ENDIAN_FLOATS_64 => self.float_array(8, usize::from_be_bytes),
            kind @ (code::CUSTOM_FIXED | code::CUSTOM_WITH_LENGTH) => self.custom(kind),
            _ => Err(ILL_FORMED),
        }
    }

    fn shared(&mut self, width: usize) -> Outcome<Value> {
        let distance = self.unsigned(width)?;
        self.blocks.get(self.blocks.len().wrapping_sub(distance)).copied().ok_or(ILL_FORMED)
    }

    #[inline(always)]
    unsafe fn block(&mut self, header: Header) -> Outcome<Value> {
        let (size, tag) = (header.size(), header.tag());
        if size == 0 {
            return Ok(alloc::atom(tag));
        }
        let code = if tag == tag::CLOSURE { self.code()? } else { &[] };
        // Each field takes at least a byte, which bounds what damaged data can make us allocate.
        if tag >= tag::NO_SCAN
            || tag == tag::FRAMES
            || size.checked_sub(code.len()).is_none_or(|fields| fields > self.rest.len())
        {
            return Err(ILL_FORMED);
        }
        let block = alloc::block_without_collecting(size, tag);
        for (index, &word) in code.iter().enumerate() {
            let base = code.get(closure::INFO).map_or(0, |&info| code_base(usize::from_be_bytes(info), index));
            block.set_field_unrecorded(index, Value(usize::from_be_bytes(word).wrapping_add(base)));
        }
        if code.len() < size {
            self.unfinished.push((block, code.len()));
        }
        Ok(self.numbered(block))
    }

    fn words(&mut self, count: usize) -> Outcome<&'a [[u8; WORD]]> {
        Ok(self.bytes(count.saturating_mul(WORD))?.as_chunks().0)
    }

    fn code(&mut self) -> Outcome<&'a [[u8; WORD]]> {
        if self.bytes(1)? != [code::CODE] || self.bytes(program_identity().len())? != program_identity() {
            return Err("input_value: unknown code module");
        }
        self.unsigned(4).and_then(|count| self.words(count))
    }

    unsafe fn string(&mut self, length: usize) -> Outcome<Value> {
        let text = self.bytes(length)?;
        let block = alloc::bytes_without_collecting(length);
        block.write_bytes(0, text);
        Ok(self.numbered(block))
    }

    unsafe fn float_array(&mut self, width: usize, decode: fn([u8; WORD]) -> usize) -> Outcome<Value> {
        self.unsigned(width).and_then(|count| self.floats(tag::DOUBLE_ARRAY, count, decode))
    }

    unsafe fn floats(&mut self, tag: u8, count: usize, decode: fn([u8; WORD]) -> usize) -> Outcome<Value> {
        let words = self.words(count)?;
        let block = alloc::block_without_collecting(count, tag);
        words.iter().enumerate().for_each(|(index, &word)| block.set_field_unrecorded(index, Value(decode(word))));
        Ok(self.numbered(block))
    }

    unsafe fn custom(&mut self, kind: u8) -> Outcome<Value> {
        let length = self.rest.iter().position(|&byte| byte == 0).ok_or(ILL_FORMED)?;
        let operations = custom::named(&self.bytes(length + 1)?[..length]);
        let (operations, deserialize) = operations
            .and_then(|operations| Some((operations, operations.deserialize?)))
            .ok_or("input_value: unknown custom block identifier")?;
        let size = match (kind, operations.fixed_length) {
            (code::CUSTOM_WITH_LENGTH, _) => big_endian(&self.bytes(12)?[4..]),
            (_, Some(fixed)) => fixed.bytes_64,
            (_, None) => return Err("input_value: expected a fixed-size custom block"),
        };
        if operations.fixed_length.is_some_and(|fixed| fixed.bytes_64 != size) || size > u32::MAX as usize {
            return Err(WRONG_LENGTH);
        }
        let block = alloc::block_without_collecting(1 + size.div_ceil(WORD), tag::CUSTOM);
        let before = self.rest.len();
        if foreign::reading_from(&mut self.rest, || deserialize(block.slot(1).cast())) != size {
            return Err(WRONG_LENGTH);
        }
        Ok(self.numbered(custom::adopt(block, operations, before - self.rest.len())))
    }
}
