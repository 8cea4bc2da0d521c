//! The generator behind `Random`: L64X128 from Steele and Vigna, "LXM: better splittable pseudorandom number
//! generators (and almost as fast)" (OOPSLA 2021).

use std::ffi::c_uint;
use std::time::SystemTime;

use super::integers::int64;
use crate::alloc;
use crate::layout::bigarray;
use crate::value::Value;

const MULTIPLIER: usize = 0xd134_2543_de82_ef95;
const MIXER: usize = 0xdaba_0b6e_b093_22e3;

unsafe extern "C" {
    fn getrandom(buffer: &mut [u8; 12], length: usize, flags: c_uint) -> isize;
}

/// The state is a bigarray of four words: a linear congruential generator's increment and value, and a xoroshiro128.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_lxm_next_unboxed(state: Value) -> i64 {
    let state = state.field(bigarray::DATA);
    let [increment, linear, x, y] = [0, 1, 2, 3].map(|index| state.field(index).0);
    let y = y ^ x;
    let next =
        [linear.wrapping_mul(MULTIPLIER).wrapping_add(increment), x.rotate_left(24) ^ y ^ y << 16, y.rotate_left(37)];
    (1..).zip(next).for_each(|(index, word)| state.set_field_unrecorded(index, Value(word)));

    let fold = |z: usize| z ^ z >> 32;
    fold(fold(fold(linear.wrapping_add(x)).wrapping_mul(MIXER)).wrapping_mul(MIXER)) as i64
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_lxm_next(state: Value) -> Value {
    int64::new(caml_lxm_next_unboxed(state))
}

/// Some integers that differ from run to run. The time and the process suffice where the system has no entropy.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_random_seed(_: Value) -> Value {
    let mut entropy = [0; 12];
    // SAFETY: that is the length of the buffer.
    unsafe { getrandom(&mut entropy, 12, 0) };
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as usize;
    let seeds: Vec<usize> = entropy.map(usize::from).into_iter().chain([time, std::process::id() as usize]).collect();
    alloc::array(seeds, Value::usize)
}
