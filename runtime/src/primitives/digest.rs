//! MD5 (RFC 1321) and BLAKE2b (RFC 7693), for `Digest`.

use std::array;
use std::mem::MaybeUninit;

use super::channels;
use crate::c_interface::{Array, aliases, export};
use crate::custom::{self, Operations};
use crate::value::Value;
use crate::{alloc, fail};

/// A `for` loop that is written out, so that what it looks up by its variable becomes constant.
macro_rules! unrolled {
    ($variable:ident in [$($value:literal),*] $body:block) => {$({
        let $variable: usize = $value;
        $body
    })*};
}

/// Cuts a stream into blocks of `N` bytes. It holds back the last, even if full, since that one is treated apart.
#[derive(Clone, Copy)]
struct Blocks<const N: usize> {
    last: [u8; N],
    used: usize,
    total: u64,
}

impl<const N: usize> Blocks<N> {
    const EMPTY: Self = Self { last: [0; N], used: 0, total: 0 };

    /// `compress` also gets the length of the stream up to the end of its block.
    fn feed(&mut self, mut bytes: &[u8], mut compress: impl FnMut(&[u8; N], u64)) {
        while !bytes.is_empty() {
            if self.used == N {
                compress(&self.last, self.total);
                self.used = 0;
            }
            let (part, rest) = bytes.split_at(bytes.len().min(N - self.used));
            self.last[self.used..][..part.len()].copy_from_slice(part);
            self.used += part.len();
            self.total += part.len() as u64;
            bytes = rest;
        }
    }
}

trait Hasher {
    fn update(&mut self, bytes: &[u8]);
    fn finish(self) -> Vec<u8>;
}

#[derive(Clone, Copy)]
struct Md5 {
    state: [u32; 4],
    blocks: Blocks<64>,
}

/// The first 32 bits of the fraction of `|sin(i + 1)|`.
const SINES: [u32; 64] = [
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501, 0x698098d8,
    0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340,
    0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87,
    0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c,
    0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039,
    0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92,
    0xffeff47d, 0x85845dd1, 0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
    0xeb86d391,
];
const MD5_ROTATIONS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];

/// The same number, whose terms the compiler may no longer regroup with later ones.
#[inline(always)]
fn settled(sum: u32) -> u32 {
    let mut sum = u64::from(sum);
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {} */", inout(reg) sum, options(pure, nomem, nostack, preserves_flags)) };
    sum as u32
}

impl Md5 {
    const NEW: Self = Self { state: [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476], blocks: Blocks::EMPTY };

    fn compress(state: &mut [u32; 4], block: &[u8; 64]) {
        let words = block.as_chunks().0;
        let [mut a, mut b, mut c, mut d] = *state;
        unrolled!(round in [0, 1, 2, 3] {
            let rotations = MD5_ROTATIONS[round];
            for step in round * 16..(round + 1) * 16 {
                // Only `b` is new, so all that can do without it is added first.
                let (with_b, without_b, word) = match round {
                    0 => (d ^ b & (c ^ d), 0, step),
                    1 => (b & d, c & !d, 5 * step + 1),
                    2 => (b ^ (c ^ d), 0, 3 * step + 5),
                    _ => (c ^ (b | !d), 0, 7 * step),
                };
                let terms = [SINES[step], u32::from_le_bytes(words[word % 16]), without_b];
                let sum = settled(terms.into_iter().fold(a, u32::wrapping_add)).wrapping_add(with_b);
                (a, b, c, d) = (d, b.wrapping_add(sum.rotate_left(rotations[step % 4])), b, c);
            }
        });
        *state = array::from_fn(|index| state[index].wrapping_add([a, b, c, d][index]));
    }
}

impl Hasher for Md5 {
    fn update(&mut self, bytes: &[u8]) {
        self.blocks.feed(bytes, |block, _| Self::compress(&mut self.state, block));
    }

    fn finish(mut self) -> Vec<u8> {
        let length = self.blocks.total;
        self.update(&[0x80]);
        self.update(&[0; 64][..(55u64.wrapping_sub(length) % 64) as usize]);
        self.update(&length.wrapping_mul(8).to_le_bytes());
        Self::compress(&mut self.state, &self.blocks.last);
        self.state.map(u32::to_le_bytes).concat()
    }
}

pub fn md5(bytes: &[u8]) -> Vec<u8> {
    of_bytes(Md5::NEW, bytes)
}

#[derive(Clone, Copy)]
struct Blake2 {
    state: [u64; 8],
    blocks: Blocks<128>,
    length: usize,
}

/// The first 64 bits of the fractions of the square roots of the first eight primes.
const ROOTS: [u64; 8] = [
    0x6a09e667f3bcc908,
    0xbb67ae8584caa73b,
    0x3c6ef372fe94f82b,
    0xa54ff53a5f1d36f1,
    0x510e527fade682d1,
    0x9b05688c2b3e6c1f,
    0x1f83d9abfb41bd6b,
    0x5be0cd19137e2179,
];

/// The order in which each round reads the words of a block, a hexadecimal digit for each.
const SCHEDULE: [u64; 10] = [
    0x0123_4567_89ab_cdef,
    0xea48_9fd6_1c02_b753,
    0xb8c0_52fd_ae36_7194,
    0x7931_dcbe_265a_40f8,
    0x9057_24af_e1bc_683d,
    0x2c6a_0b83_4d75_fe19,
    0xc51f_ed4a_0763_928b,
    0xdb7e_c139_50f4_862a,
    0x6fe9_b308_c2d7_14a5,
    0xa284_7615_fb9e_3cd0,
];

/// The columns, and then the diagonals, of the working matrix.
const QUARTETS: [[usize; 4]; 8] = [
    [0, 4, 8, 12],
    [1, 5, 9, 13],
    [2, 6, 10, 14],
    [3, 7, 11, 15],
    [0, 5, 10, 15],
    [1, 6, 11, 12],
    [2, 7, 8, 13],
    [3, 4, 9, 14],
];

impl Blake2 {
    /// A hasher for a digest of `length` bytes. Of the key, which may be empty, 64 bytes count.
    fn new(length: usize, key: &[u8]) -> Self {
        let (mut state, key) = (ROOTS, &key[..key.len().min(64)]);
        state[0] ^= (0x0101_0000 | key.len() << 8 | length) as u64;
        let mut hasher = Self { state, blocks: Blocks::EMPTY, length };
        if !key.is_empty() {
            hasher.update(key);
            hasher.update(&[0; 128][key.len()..]);
        }
        hasher
    }

    fn compress(state: &mut [u64; 8], block: &[u8; 128], total: u64, is_last: bool) {
        let words = block.as_chunks().0;
        let mut v: [u64; 16] = array::from_fn(|index| if index < 8 { state[index] } else { ROOTS[index - 8] });
        v[12] ^= total;
        if is_last {
            v[14] = !v[14];
        }
        unrolled!(round in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1] {
            let mut schedule = SCHEDULE[round];
            unrolled!(quartet in [0, 1, 2, 3, 4, 5, 6, 7] {
                let [a, b, c, d] = QUARTETS[quartet];
                for (first, second) in [(32, 24), (16, 63)] {
                    schedule = schedule.rotate_left(4);
                    v[a] = v[a].wrapping_add(v[b]).wrapping_add(u64::from_le_bytes(words[schedule as usize & 15]));
                    v[d] = (v[d] ^ v[a]).rotate_right(first);
                    v[c] = v[c].wrapping_add(v[d]);
                    v[b] = (v[b] ^ v[c]).rotate_right(second);
                }
            });
        });
        *state = array::from_fn(|index| state[index] ^ v[index] ^ v[index + 8]);
    }
}

impl Hasher for Blake2 {
    fn update(&mut self, bytes: &[u8]) {
        self.blocks.feed(bytes, |block, total| Self::compress(&mut self.state, block, total, false));
    }

    fn finish(mut self) -> Vec<u8> {
        self.blocks.last[self.blocks.used..].fill(0);
        Self::compress(&mut self.state, &self.blocks.last, self.blocks.total, true);
        self.state.map(u64::to_le_bytes).as_flattened()[..self.length].to_vec()
    }
}

fn of_bytes(mut hasher: impl Hasher, bytes: &[u8]) -> Vec<u8> {
    hasher.update(bytes);
    hasher.finish()
}

unsafe fn of_substring(hasher: impl Hasher, text: Value, start: Value, length: Value) -> Value {
    alloc::string(of_bytes(hasher, &text.bytes()[start.as_usize()..][..length.as_usize()]))
}

/// A negative length means all the input.
unsafe fn of_channel(mut hasher: impl Hasher, channel: Value, length: Value) -> Value {
    let mut count = 0;
    channels::with(channel, |buffer| {
        while count < length.as_usize() && !buffer.available()?.is_empty() {
            let part = buffer.pending().len().min(length.as_usize() - count);
            hasher.update(&buffer.pending()[..part]);
            buffer.consume(part);
            count += part;
        }
        Ok(())
    });
    if (count as isize) < length.as_int() {
        fail::end_of_file()
    }
    alloc::string(hasher.finish())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_md5_string(text: Value, start: Value, length: Value) -> Value {
    of_substring(Md5::NEW, text, start, length)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_md5_chan(channel: Value, length: Value) -> Value {
    of_channel(Md5::NEW, channel, length)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_blake2_substring(digest_length: Value, text: Value, start: Value, length: Value) -> Value {
    of_substring(Blake2::new(digest_length.as_usize(), &[]), text, start, length)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_blake2_channel(digest_length: Value, channel: Value, length: Value) -> Value {
    of_channel(Blake2::new(digest_length.as_usize(), &[]), channel, length)
}

/// The room that `struct MD5Context` and `struct BLAKE2_context` have.
const _: () = assert!(size_of::<Md5>() <= 12 * 8 && size_of::<Blake2>() <= 27 * 8);

static BLAKE2_CONTEXT: Operations = Operations::named(c"_blake2");

export! {
    fn caml_MD5Init(context: &mut MaybeUninit<Md5>) { context.write(Md5::NEW); }
    fn caml_MD5Update(context: &mut Md5, bytes: Array<u8>, length: usize) { context.update(bytes.first(length)) }
    fn caml_MD5Final(digest: &mut [u8; 16], context: &Md5) { digest.copy_from_slice(&context.finish()) }
    fn caml_md5_block(digest: &mut [u8; 16], bytes: Array<u8>, length: usize) {
        digest.copy_from_slice(&md5(bytes.first(length)))
    }

    fn caml_BLAKE2Init(context: &mut MaybeUninit<Blake2>, length: usize, key_length: usize, key: Array<u8>) {
        context.write(Blake2::new(length, key.first(key_length)));
    }
    fn caml_BLAKE2Update(context: &mut Blake2, bytes: Array<u8>, length: usize) { context.update(bytes.first(length)) }
    fn caml_BLAKE2Final(context: &Blake2, length: usize, mut digest: Array<u8>) {
        digest.first_mut(length).copy_from_slice(&Blake2 { length, ..*context }.finish())
    }

    fn caml_blake2_string(digest_length: Value, key: Value, text: Value, start: Value, length: Value) -> Value {
        of_substring(Blake2::new(digest_length.as_usize(), key.bytes()), text, start, length)
    }
    fn caml_blake2_create(digest_length: Value, key: Value) -> Value {
        custom::new(&BLAKE2_CONTEXT, Blake2::new(digest_length.as_usize(), key.bytes()), 0)
    }
    fn caml_blake2_update(context: Value, text: Value, start: Value, length: Value) -> Value {
        // SAFETY: the block was made with a hasher, and nothing allocates meanwhile.
        let hasher = unsafe { &mut *context.slot(1).cast::<Blake2>() };
        hasher.update(&text.bytes()[start.as_usize()..][..length.as_usize()]);
        Value::UNIT
    }
    fn caml_blake2_final(context: Value, digest_length: Value) -> Value {
        alloc::string(Blake2 { length: digest_length.as_usize(), ..context.custom_data() }.finish())
    }
}

aliases! {
    caml_md5_bytes = caml_md5_string(text, start, length);
    caml_blake2_bytes = caml_blake2_string(digest_length, key, text, start, length);
}
