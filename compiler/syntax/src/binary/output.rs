//! Writes a value as `Marshal` does: each block's header, and then its fields from the first.

pub(super) const MAGIC: u32 = 0x8495_A6BE;

/// The first byte of each encoded value. The `SMALL` ones hold a number in their low bits.
pub(super) mod code {
    pub const INT8: u8 = 0x00;
    pub const INT16: u8 = 0x01;
    pub const INT32: u8 = 0x02;
    pub const INT64: u8 = 0x03;
    pub const SHARED8: u8 = 0x04;
    pub const SHARED16: u8 = 0x05;
    pub const SHARED32: u8 = 0x06;
    pub const BLOCK32: u8 = 0x08;
    pub const STRING8: u8 = 0x09;
    pub const STRING32: u8 = 0x0A;
    pub const BLOCK64: u8 = 0x13;
    pub const SHARED64: u8 = 0x14;
    pub const STRING64: u8 = 0x15;
    pub const SMALL_STRING: u8 = 0x20;
    pub const SMALL_INT: u8 = 0x40;
    pub const SMALL_BLOCK: u8 = 0x80;
}

/// A block or a string that has been written, and that later values may share.
#[derive(Clone, Copy)]
pub struct Written(u32);

#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    objects: u32,
    /// The words that the value takes in memory, on machines of 32 and of 64 bits.
    words: [u32; 2],
}

impl Output {
    fn number(&mut self, code: u8, bytes: &[u8]) {
        self.bytes.push(code);
        self.bytes.extend_from_slice(bytes);
    }

    fn object(&mut self, words: [usize; 2]) -> Written {
        self.words = [0, 1].map(|width| self.words[width].wrapping_add(1 + words[width] as u32));
        self.objects += 1;
        Written(self.objects - 1)
    }

    pub fn int(&mut self, value: i32) {
        match value {
            0..0x40 => self.bytes.push(code::SMALL_INT + value as u8),
            -0x8000..0x8000 => self.number(code::INT16, &(value as i16).to_be_bytes()),
            _ => self.number(code::INT32, &value.to_be_bytes()),
        }
    }

    pub fn string(&mut self, text: &[u8]) -> Written {
        match text.len() {
            length @ 0..0x20 => self.bytes.push(code::SMALL_STRING + length as u8),
            length @ 0x20..0x100 => self.number(code::STRING8, &[length as u8]),
            length => self.number(code::STRING32, &(length as u32).to_be_bytes()),
        }
        self.bytes.extend_from_slice(text);
        self.object([text.len() / 4 + 1, text.len() / 8 + 1])
    }

    /// Starts a block of one field or more.
    pub fn header(&mut self, tag: u8, size: usize) -> Written {
        if tag < 16 && size < 8 {
            self.bytes.push(code::SMALL_BLOCK + tag + (size << 4) as u8);
        } else {
            self.number(code::BLOCK32, &((size as u32) << 10 | u32::from(tag)).to_be_bytes());
        }
        self.object([size; 2])
    }

    pub fn share(&mut self, earlier: Written) {
        match self.objects - earlier.0 {
            distance @ 0..0x100 => self.number(code::SHARED8, &[distance as u8]),
            distance @ 0x100..0x10000 => self.number(code::SHARED16, &(distance as u16).to_be_bytes()),
            distance => self.number(code::SHARED32, &distance.to_be_bytes()),
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let header = [MAGIC, self.bytes.len() as u32, self.objects, self.words[0], self.words[1]];
        [header.map(u32::to_be_bytes).as_flattened(), &self.bytes].concat()
    }
}
