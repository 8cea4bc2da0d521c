//! Channels as C stubs use them, through `caml/io.h`. A stub takes the lock itself, in a call of its own.

use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;

use super::buffer::{Buffer, Outcome};
use super::{CHANNELS, Channel};
use crate::c_interface::{Array, export};
use crate::lock::Guard;
use crate::primitives::errors;
use crate::value::Value;
use crate::{fail, signals};

thread_local! {
    /// The channels that this thread's C code has locked.
    static LOCKED: RefCell<Vec<(&'static Channel, Guard<'static, ()>)>> = const { RefCell::new(Vec::new()) };
}

/// Frees the locks of the C code that an exception is about to leave.
pub fn unlock_for_c() {
    let _ = LOCKED.try_with(|locked| locked.borrow_mut().clear());
}

/// Tells whether C code had locked it.
fn unlock(channel: &Channel) -> bool {
    LOCKED.with_borrow_mut(|locked| locked.extract_if(.., |(known, _)| ptr::eq(*known, channel)).count() > 0)
}

/// Runs `step`, again after each signal, and raises its error.
unsafe fn with<T>(channel: &'static Channel, mut step: impl FnMut(&mut Buffer) -> Outcome<T>) -> T {
    loop {
        // SAFETY: the stub has locked the channel, or knows that no other thread uses it.
        match step(unsafe { &mut *channel.buffer.get() }) {
            Ok(result) => return result,
            Err(errors::INTERRUPTED) => {}
            Err(code) => errors::raise(code),
        }
        let was_locked = unlock(channel);
        signals::run_handlers();
        if was_locked {
            caml_channel_lock(channel);
        }
    }
}

unsafe fn write_some(channel: &'static Channel, bytes: &[u8]) -> usize {
    with(channel, |buffer| buffer.settle().and_then(|()| buffer.write_some(bytes)))
}

unsafe fn write_all(channel: &'static Channel, mut bytes: &[u8]) {
    while !bytes.is_empty() {
        bytes = &bytes[write_some(channel, bytes)..];
    }
}

unsafe fn read_some(channel: &'static Channel, room: &mut [u8]) -> usize {
    with(channel, |buffer| {
        let count = if room.is_empty() { 0 } else { buffer.available()?.len().min(room.len()) };
        room[..count].copy_from_slice(&buffer.pending()[..count]);
        buffer.consume(count);
        Ok(count)
    })
}

unsafe fn read_all(channel: &'static Channel, room: &mut [u8]) -> usize {
    let mut done = 0;
    while let count @ 1.. = read_some(channel, &mut room[done..]) {
        done += count;
    }
    done
}

unsafe fn read_exactly<const N: usize>(channel: &'static Channel) -> [u8; N] {
    let mut bytes = [0; N];
    if read_all(channel, &mut bytes) < N { fail::end_of_file() } else { bytes }
}

export! {
    fn caml_channel_lock(channel: &'static Channel) {
        let guard = channel.acquire();
        LOCKED.with_borrow_mut(|locked| locked.push((channel, guard)));
    }
    fn caml_channel_unlock(channel: &Channel) { unlock(channel); }

    fn caml_open_descriptor_in(descriptor: c_int) -> *const Channel { &*Channel::open(descriptor, false) }
    fn caml_open_descriptor_out(descriptor: c_int) -> *const Channel { &*Channel::open(descriptor, true) }
    fn caml_alloc_channel(channel: &Channel) -> Value { channel.new_block() }
    fn caml_close_channel(channel: &'static Channel) {
        unlock(channel);
        with(channel, |buffer| Ok(buffer.close().is_ok()));
        if channel.blocks.load(std::sync::atomic::Ordering::Relaxed) == 0 {
            CHANNELS.lock().remove(&{ channel.number });
        }
    }
    /// The flags are for Windows.
    fn caml_ml_open_descriptor_in_with_flags(descriptor: c_int, _flags: c_int) -> Value {
        Channel::open(descriptor, false).new_block()
    }
    fn caml_ml_open_descriptor_out_with_flags(descriptor: c_int, _flags: c_int) -> Value {
        Channel::open(descriptor, true).new_block()
    }

    fn caml_channel_binary_mode(_: &Channel) -> c_int { 1 }
    fn caml_channel_size(channel: &'static Channel) -> i64 { with(channel, |buffer| buffer.size()) }
    fn caml_pos_in(channel: &'static Channel) -> i64 { with(channel, |buffer| Ok(buffer.position())) }
    fn caml_pos_out(channel: &'static Channel) -> i64 { caml_pos_in(channel) }
    fn caml_seek_in(channel: &'static Channel, offset: i64) { with(channel, |buffer| buffer.move_to(offset)) }
    fn caml_seek_out(channel: &'static Channel, offset: i64) { caml_seek_in(channel, offset) }

    fn caml_flush(channel: &'static Channel) { with(channel, |buffer| buffer.flush()) }
    fn caml_flush_if_unbuffered(channel: &'static Channel) { with(channel, |buffer| buffer.settle()) }
    fn caml_putch(channel: &'static Channel, byte: c_int) { write_all(channel, &[byte as u8]) }
    fn caml_putword(channel: &'static Channel, word: u32) { write_all(channel, &word.to_be_bytes()) }
    fn caml_putblock(channel: &'static Channel, bytes: Array<u8>, length: usize) -> c_int {
        write_some(channel, bytes.first(length)) as c_int
    }
    fn caml_really_putblock(channel: &'static Channel, bytes: Array<u8>, length: usize) {
        write_all(channel, bytes.first(length))
    }
    fn caml_getch(channel: &'static Channel) -> u8 { u8::from_be_bytes(read_exactly(channel)) }
    fn caml_getword(channel: &'static Channel) -> u32 { u32::from_be_bytes(read_exactly(channel)) }
    fn caml_getblock(channel: &'static Channel, mut room: Array<u8>, length: usize) -> c_int {
        read_some(channel, room.first_mut(length)) as c_int
    }
    fn caml_really_getblock(channel: &'static Channel, mut room: Array<u8>, length: usize) -> usize {
        read_all(channel, room.first_mut(length))
    }
}
