//! Reads what `Marshal` wrote into a graph of integers, strings and blocks, which is all that a syntax tree holds.

use std::ops::Range;

use super::output::{MAGIC, code};

const MAGIC_LARGE: u32 = MAGIC + 1;
const MAGIC_COMPRESSED: u32 = MAGIC - 1;

/// Sharing can describe a tree of any size in a few bytes. Unfolded, a value may have this many words, and so many
/// more for each of its bytes, which keeps every later stage linear in the input.
const FREE_WORDS: u64 = 1 << 24;
const WORDS_PER_BYTE: u64 = 64;

type Result<T> = std::result::Result<T, &'static str>;

/// A `Lexing.position`: its file, and its line, start of line and offset.
type Position<'b> = (&'b [u8], [i32; 3]);

/// Both ends of a `Location.t`, and whether it is a ghost.
type Location<'b> = ([Position<'b>; 2], bool);

const TRUNCATED: &str = "it ends too early";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// Saturated: nothing in a tree needs more.
    Int(i32),
    Object(u32),
}

enum Object {
    Block(u8, Range<u32>),
    String(Range<u32>),
}

/// A value without cycles.
pub(crate) struct Graph<'b> {
    bytes: &'b [u8],
    objects: Vec<Object>,
    fields: Vec<Value>,
    pub root: Value,
}

struct Input<'b> {
    bytes: &'b [u8],
    at: usize,
}

impl Input<'_> {
    fn take(&mut self, length: u64) -> Result<Range<usize>> {
        let length = usize::try_from(length).ok().filter(|length| *length <= self.bytes.len() - self.at);
        let start = self.at;
        self.at += length.ok_or(TRUNCATED)?;
        Ok(start..self.at)
    }

    fn unsigned(&mut self, width: u64) -> Result<u64> {
        Ok(self.bytes[self.take(width)?].iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    fn signed(&mut self, width: u64) -> Result<Code> {
        let spare = 64 - 8 * width;
        let number = (self.unsigned(width)? << spare) as i64 >> spare;
        Ok(Code::Int(number.clamp(i32::MIN.into(), i32::MAX.into()) as i32))
    }

    fn code(&mut self) -> Result<Code> {
        let block = |header: u64| Code::Block(header as u8, header >> 10);
        Ok(match self.unsigned(1)? as u8 {
            byte @ code::SMALL_BLOCK.. => Code::Block(byte & 0xF, (byte >> 4 & 7).into()),
            byte @ code::SMALL_INT.. => Code::Int((byte & 0x3F).into()),
            byte @ code::SMALL_STRING.. => Code::String((byte & 0x1F).into()),
            code::INT8 => self.signed(1)?,
            code::INT16 => self.signed(2)?,
            code::INT32 => self.signed(4)?,
            code::INT64 => self.signed(8)?,
            code::SHARED8 => Code::Shared(self.unsigned(1)?),
            code::SHARED16 => Code::Shared(self.unsigned(2)?),
            code::SHARED32 => Code::Shared(self.unsigned(4)?),
            code::SHARED64 => Code::Shared(self.unsigned(8)?),
            code::BLOCK32 => block(self.unsigned(4)?),
            code::BLOCK64 => block(self.unsigned(8)?),
            code::STRING8 => Code::String(self.unsigned(1)?),
            code::STRING32 => Code::String(self.unsigned(4)?),
            code::STRING64 => Code::String(self.unsigned(8)?),
            _ => return Err("it holds something that is neither an integer, a string nor a block"),
        })
    }

    /// Reads the header of a value, and then passes over its data.
    fn data(&mut self) -> Result<Range<usize>> {
        let (before, width, after) = match self.unsigned(4)? as u32 {
            MAGIC => (0, 4, 12),
            MAGIC_LARGE => (4, 8, 16),
            MAGIC_COMPRESSED => return Err("it is compressed"),
            _ => return Err("it is not what Marshal writes"),
        };
        self.take(before)?;
        let length = self.unsigned(width)?;
        self.take(after)?;
        if length > u32::MAX.into() { Err("it is larger than 4 GiB") } else { self.take(length) }
    }
}

enum Code {
    Int(i32),
    /// Its tag and size.
    Block(u8, u64),
    String(u64),
    /// How many objects ago it was read.
    Shared(u64),
}

/// A block whose fields are being read.
struct Unfinished {
    object: usize,
    missing: Range<u32>,
    words: u64,
}

impl<'b> Graph<'b> {
    /// The value that starts `bytes` and what follows it, or why there is none.
    pub fn decode(bytes: &'b [u8]) -> Result<(Self, &'b [u8])> {
        let data = Input { bytes, at: 0 }.data()?;
        let mut graph =
            Self { bytes: &bytes[data.clone()], objects: Vec::new(), fields: Vec::new(), root: Value::Int(0) };
        if graph.fill()? > FREE_WORDS + WORDS_PER_BYTE * data.len() as u64 {
            return Err("it repeats its parts so often that it is too large to compile");
        }
        Ok((graph, &bytes[data.end..]))
    }

    /// Reads all the objects, and gives the size of the root once unfolded.
    fn fill(&mut self) -> Result<u64> {
        let mut input = Input { bytes: self.bytes, at: 0 };
        // The size of each object, or zero while it is unfinished.
        let mut sizes: Vec<u64> = Vec::new();
        let mut unfinished: Vec<Unfinished> = Vec::new();
        loop {
            let next = self.objects.len();
            let (mut value, mut words) = match input.code()? {
                Code::Int(number) => (Value::Int(number), 1),
                Code::Shared(distance) => {
                    let object = (next as u64).checked_sub(distance).filter(|_| distance > 0);
                    let object = object.ok_or("it shares a part that it does not have")?;
                    match sizes[object as usize] {
                        0 => return Err("it holds itself"),
                        words => (Value::Object(object as u32), words),
                    }
                }
                Code::String(length) => {
                    let Range { start, end } = input.take(length)?;
                    self.objects.push(Object::String(start as u32..end as u32));
                    sizes.push(1 + length / 8);
                    (Value::Object(next as u32), sizes[next])
                }
                Code::Block(_, 0) => return Err("it holds an empty block"),
                // Every field takes a byte at least.
                Code::Block(_, size) if size > (self.bytes.len() - self.fields.len()) as u64 => return Err(TRUNCATED),
                Code::Block(tag, size) => {
                    let missing = self.fields.len() as u32..self.fields.len() as u32 + size as u32;
                    self.fields.resize(missing.end as usize, Value::Int(0));
                    self.objects.push(Object::Block(tag, missing.clone()));
                    sizes.push(0);
                    unfinished.push(Unfinished { object: next, missing, words: 1 });
                    continue;
                }
            };
            loop {
                let Some(block) = unfinished.last_mut() else {
                    self.root = value;
                    return Ok(words);
                };
                self.fields[block.missing.start as usize] = value;
                block.missing.start += 1;
                block.words = block.words.saturating_add(words);
                if !block.missing.is_empty() {
                    break;
                }
                (value, words) = (Value::Object(block.object as u32), block.words);
                sizes[block.object] = words;
                unfinished.pop();
            }
        }
    }

    fn object(&self, value: Value) -> Option<&Object> {
        if let Value::Object(index) = value { self.objects.get(index as usize) } else { None }
    }

    pub fn string(&self, value: Value) -> Option<&'b [u8]> {
        let Object::String(range) = self.object(value)? else { return None };
        Some(&self.bytes[range.start as usize..range.end as usize])
    }

    /// The tag and the fields of a block.
    pub fn block(&self, value: Value) -> Option<(u8, &[Value])> {
        let Object::Block(tag, range) = self.object(value)? else { return None };
        Some((*tag, &self.fields[range.start as usize..range.end as usize]))
    }

    /// Shows the two parts that differ, and the block around the first.
    pub fn first_difference(&self, other: &Graph) -> Option<String> {
        let mut pending = vec![(self.root, other.root, self.root)];
        while let Some((left, right, around)) = pending.pop() {
            let is_same = match (self.block(left), other.block(right)) {
                (Some((tag, lefts)), Some((other_tag, rights))) if (tag, lefts.len()) == (other_tag, rights.len()) => {
                    // Places are compared whole, so that they are shown whole.
                    match (self.location(left), other.location(right)) {
                        (Some(first), Some(second)) => first == second,
                        _ => {
                            pending.extend(lefts.iter().zip(rights).rev().map(|(a, b)| (*a, *b, left)));
                            true
                        }
                    }
                }
                _ if matches!(left, Value::Int(_)) => left == right,
                _ => self.string(left).is_some() && self.string(left) == other.string(right),
            };
            if !is_same {
                let [left, right, around] = [self.show(left, 5), other.show(right, 5), self.show(around, 4)];
                return Some(format!("{left}\nagainst {right}\nin {around}"));
            }
        }
        None
    }

    fn location(&self, value: Value) -> Option<Location<'b>> {
        let position = |value| match *self.block(value)?.1 {
            [file, Value::Int(line), Value::Int(start), Value::Int(offset)] => {
                Some((self.string(file)?, [line, start, offset]))
            }
            _ => None,
        };
        let [start, end, ghost] = *self.block(value)?.1 else { return None };
        Some(([position(start)?, position(end)?], ghost != Value::Int(0)))
    }

    fn show(&self, value: Value, depth: usize) -> String {
        if let Some((ends, ghost)) = self.location(value) {
            let [start, end] = ends.map(|(_, [line, start, offset])| format!("{line}:{}", offset.wrapping_sub(start)));
            return format!("<{start}-{end}{}>", if ghost { " ghost" } else { "" });
        }
        match (value, self.block(value)) {
            (Value::Int(number), _) => number.to_string(),
            (_, None) => format!("\"{}\"", self.string(value).unwrap_or_default().escape_ascii()),
            (_, Some(_)) if depth == 0 => "...".to_owned(),
            (_, Some((tag, fields))) => {
                let fields: Vec<_> = fields.iter().map(|field| self.show(*field, depth - 1)).collect();
                format!("{tag}({})", fields.join(" "))
            }
        }
    }
}
