//! The structural hash: MurmurHash3, in its 32-bit form, over a breadth-first walk of bounded size.
//!
//! Programs see its values, and through them the order of hash tables, so none of the details here is free to change.

use std::mem::MaybeUninit;

use super::compare::forwarded;
use super::integers::Boxed;
use crate::layout::{Header, tag};
use crate::value::Value;

const MAX_NODES: usize = 256;
/// A lazy value can be its own result.
const MAX_FORWARDINGS: usize = 1000;

#[unsafe(export_name = "caml_hash_mix_uint32")]
pub extern "C" fn mix(hash: u32, data: u32) -> u32 {
    let data = data.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
    (hash ^ data).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64)
}

#[unsafe(export_name = "caml_hash_mix_intnat")]
pub extern "C" fn mix_word(hash: u32, word: isize) -> u32 {
    mix(hash, word.folded())
}

#[unsafe(export_name = "caml_hash_mix_int64")]
pub extern "C" fn mix_int64(hash: u32, n: i64) -> u32 {
    mix(mix(hash, n as u32), (n >> 32) as u32)
}

/// Floats that `compare` finds equal hash alike.
#[unsafe(export_name = "caml_hash_mix_double")]
pub extern "C" fn mix_double(hash: u32, x: f64) -> u32 {
    mix_int64(hash, if x.is_nan() { 0x7ff0_0000_0000_0001 } else { (x + 0.0).to_bits() as i64 })
}

#[unsafe(export_name = "caml_hash_mix_float")]
pub extern "C" fn mix_single(hash: u32, x: f32) -> u32 {
    mix(hash, if x.is_nan() { 0x7f80_0001 } else { (x + 0.0).to_bits() })
}

/// Mixes bytes in groups of four, the last of which zeros complete.
pub fn mix_bytes(hash: u32, bytes: &[u8]) -> u32 {
    let (groups, rest) = bytes.as_chunks();
    let hash = groups.iter().fold(hash, |hash, &group| mix(hash, u32::from_le_bytes(group)));
    if rest.is_empty() { hash } else { mix(hash, rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte))) }
}

#[unsafe(export_name = "caml_hash_mix_string")]
unsafe extern "C" fn mix_string(hash: u32, text: Value) -> u32 {
    mix_bytes(hash, text.bytes()) ^ text.string_length() as u32
}

fn finish(mut hash: u32) -> Value {
    hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    Value::usize(((hash ^ hash >> 16) & 0x3fff_ffff) as usize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_string_hash(seed: Value, text: Value) -> Value {
    finish(mix_string(seed.as_int() as u32, text))
}

/// Reads at most `meaningful` leaves, among the first `total` nodes.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_hash(meaningful: Value, total: Value, seed: Value, root: Value) -> Value {
    let (meaningful, seed) = (meaningful.as_int(), seed.as_int() as u32);
    finish(match root {
        _ if meaningful <= 0 => seed,
        _ if root.is_int() => mix_word(seed, root.0 as isize),
        _ if root.tag() == tag::STRING => mix_string(seed, root),
        _ => {
            let total = total.as_usize().min(MAX_NODES);
            mix_flat(seed, root, total.min(meaningful as usize)).unwrap_or_else(|| walk(meaningful, total, seed, root))
        }
    })
}

/// What the walk makes of a block of fewer than `limit` integers, such as a pair of coordinates.
#[inline(always)]
unsafe fn mix_flat(seed: u32, block: Value, limit: usize) -> Option<u32> {
    let is_plain = block.tag() < tag::FORCING && block.size() < limit;
    let start = is_plain.then(|| mix(seed, Header::new(block.size(), block.tag()).0 as u32))?;
    block.fields().iter().try_fold(start, |hash, field| field.is_int().then(|| mix_word(hash, field.0 as isize)))
}

#[inline(never)]
unsafe fn walk(mut meaningful: isize, total: usize, mut hash: u32, root: Value) -> u32 {
    let mut queue = [MaybeUninit::uninit(); MAX_NODES];
    queue[0].write(root);
    let (mut visited, mut queued) = (0, 1);
    while visited < queued && meaningful > 0 {
        // SAFETY: the entries below `queued` have been written.
        let entry: Value = unsafe { queue[visited].assume_init() };
        visited += 1;
        let Some(node) = (if entry.is_int() { Some(entry) } else { resolved(entry) }) else { continue };
        if node.is_int() {
            (hash, meaningful) = (mix_word(hash, node.0 as isize), meaningful - 1);
            continue;
        }
        let leaves;
        (hash, leaves) = mix_node(hash, node, meaningful);
        meaningful -= leaves;
        if node.tag() < tag::OBJECT && node.tag() != tag::CONTINUATION {
            for &field in node.fields()[node.first_scanned()..].iter().take(total.saturating_sub(queued)) {
                queue[queued].write(field);
                queued += 1;
            }
        }
    }
    hash
}

#[inline]
unsafe fn resolved(mut value: Value) -> Option<Value> {
    for _ in 0..=MAX_FORWARDINGS {
        match forwarded(value) {
            Some(result) => value = result,
            None => return Some(value),
        }
    }
    None
}

/// Mixes what a block holds apart from other nodes, and counts the leaves in that.
#[inline]
unsafe fn mix_node(hash: u32, node: Value, meaningful: isize) -> (u32, isize) {
    match node.tag() {
        tag::STRING => (mix_string(hash, node), 1),
        tag::DOUBLE => (mix_double(hash, node.as_float()), 1),
        tag::DOUBLE_ARRAY => {
            let count = node.size().min(meaningful as usize);
            ((0..count).fold(hash, |hash, index| mix_double(hash, node.float_field(index))), count as isize)
        }
        tag::OBJECT => (mix_word(hash, node.field(1).as_int()), 1),
        tag::CUSTOM => node.custom_operations().hash.map_or((hash, 0), |own| (mix(hash, own(node) as u32), 1)),
        tag::ABSTRACT | tag::CONTINUATION => (hash, 0),
        kind => {
            let code = &node.fields()[..node.first_scanned()];
            let hash = mix(hash, Header::new(node.size(), kind).0 as u32);
            (code.iter().fold(hash, |hash, word| mix_word(hash, word.0 as isize)), code.len() as isize)
        }
    }
}
