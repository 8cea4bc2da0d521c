//! Channels, as values that threads share. Each operation holds the channel's lock, which it gives up to run a signal
//! handler, since that may use the same channel.

mod buffer;
mod foreign;

use std::cell::UnsafeCell;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering};

use buffer::{Buffer, CAPACITY, Outcome};
pub use foreign::unlock_for_c;

use super::errors;
use super::integers::int64;
use crate::c_interface::export;
use crate::custom::{self, Operations};
use crate::lock::{Guard, Lock};
use crate::roots::Root;
use crate::value::Value;
use crate::{alloc, fail, os, signals, world};

/// The buffer comes first, where C stubs expect it.
#[repr(C)]
struct Channel {
    buffer: UnsafeCell<Buffer>,
    lock: Lock<()>,
    number: isize,
    is_output: bool,
    /// How many blocks point at it.
    blocks: AtomicUsize,
}

// SAFETY: the buffer owns its memory, and is used under the lock.
unsafe impl Send for Channel {}
// SAFETY: likewise.
unsafe impl Sync for Channel {}

/// The channels that have not been freed, by number. A channel's block points at its entry.
static CHANNELS: Lock<BTreeMap<isize, Arc<Channel>>> = Lock::new(BTreeMap::new());
static NEXT_NUMBER: AtomicIsize = AtomicIsize::new(0);

static OPERATIONS: Operations =
    Operations { finalize: Some(finalise), compare: Some(order), hash: Some(hash), ..Operations::named(c"_chan") };

unsafe extern "C" fn order(a: Value, b: Value) -> c_int {
    hash(a).cmp(&hash(b)) as c_int
}

unsafe extern "C" fn hash(channel: Value) -> isize {
    Channel::of(&channel).number
}

/// The descriptor stays open, and unwritten output waits for the end of the program.
unsafe extern "C" fn finalise(value: Value) {
    let (channel, mut table) = (Channel::of(&value), CHANNELS.lock());
    let is_spent = || !channel.is_output || channel.try_with(|buffer| buffer.unsent().is_empty()) == Some(true);
    if channel.blocks.fetch_sub(1, Ordering::Relaxed) == 1 && is_spent() {
        table.remove(&{ channel.number });
    }
}

impl Channel {
    unsafe fn open(descriptor: c_int, is_output: bool) -> Arc<Self> {
        let buffer = Buffer::new(descriptor, is_output).unwrap_or_else(|| fail::out_of_memory()).into();
        let number = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed);
        let channel = Arc::new(Self { buffer, lock: Lock::new(()), number, is_output, blocks: AtomicUsize::new(0) });
        CHANNELS.lock().insert(number, channel.clone());
        channel
    }

    /// Valid while the block is alive.
    unsafe fn of(value: &Value) -> &Self {
        // SAFETY: the table keeps a channel until its blocks have been finalised.
        unsafe { &*value.custom_data::<*const Self>() }
    }

    /// Counts a block that [`Self::counted_block`] is about to make.
    fn expect_block(&self) {
        self.blocks.fetch_add(1, Ordering::Relaxed);
    }

    unsafe fn counted_block(&self) -> Value {
        custom::new(&OPERATIONS, std::ptr::from_ref(self), CAPACITY)
    }

    unsafe fn new_block(&self) -> Value {
        self.expect_block();
        self.counted_block()
    }

    unsafe fn acquire(&self) -> Guard<'_, ()> {
        self.lock.try_lock().unwrap_or_else(|| world::blocking(|| self.lock.lock()))
    }

    #[inline]
    unsafe fn under<T>(&self, _: Guard<()>, step: impl FnOnce(&mut Buffer) -> T) -> T {
        // SAFETY: the callers pass the guard of this channel's lock.
        step(unsafe { &mut *self.buffer.get() })
    }

    #[inline]
    unsafe fn try_with<T>(&self, step: impl FnOnce(&mut Buffer) -> T) -> Option<T> {
        Some(self.under(self.lock.try_lock()?, step))
    }

    unsafe fn retry<T>(&self, mut step: impl FnMut(&mut Buffer) -> Outcome<T>) -> Outcome<T> {
        loop {
            let outcome = self.under(self.acquire(), &mut step);
            if !matches!(outcome, Err(errors::INTERRUPTED)) {
                return outcome;
            }
            signals::run_handlers();
        }
    }
}

/// Runs `step` under the channel's lock, again after each signal, and raises its error. Blocks may move meanwhile.
#[inline(never)]
pub unsafe fn with<T>(channel: Value, step: impl FnMut(&mut Buffer) -> Outcome<T>) -> T {
    let _alive = Root::new(channel);
    Channel::of(&channel).retry(step).unwrap_or_else(|code| errors::raise(code))
}

/// Runs `step`, which must not wait, if the channel is free.
#[inline]
unsafe fn quickly<T>(channel: Value, step: impl FnOnce(&mut Buffer) -> Option<T>) -> Option<T> {
    Channel::of(&channel).try_with(step)?
}

/// Writes `length` bytes. `write_from` passes those from an offset on to the buffer, finding them afresh each time.
unsafe fn write_parts(channel: Value, length: usize, write_from: impl Fn(&mut Buffer, usize) -> Outcome<usize>) {
    let mut done = 0;
    with(channel, |buffer| {
        while done < length {
            done += write_from(buffer, done)?;
            buffer.settle()?;
        }
        buffer.settle()
    })
}

/// Writes bytes that do not lie in the heap.
#[inline]
pub unsafe fn write(channel: Value, bytes: &[u8]) -> Value {
    if quickly(channel, |buffer| buffer.try_write(bytes).then_some(())).is_none() {
        write_parts(channel, bytes.len(), |buffer, done| buffer.write_some(&bytes[done..]));
    }
    Value::UNIT
}

/// Passes up to `limit` bytes to `receive`, after waiting for some if there are none, and counts them.
pub unsafe fn read_some(channel: Value, limit: Value, mut receive: impl FnMut(&[u8])) -> Value {
    Value::usize(with(channel, |buffer| {
        let ready = if limit.as_usize() == 0 { &[] } else { buffer.available()? };
        let count = ready.len().min(limit.as_usize());
        receive(&ready[..count]);
        buffer.consume(count);
        Ok(count)
    }))
}

/// Writes out what every channel holds, as far as the system allows.
pub unsafe fn flush_all() {
    let writers: Vec<_> = CHANNELS.lock().values().filter(|channel| channel.is_output).cloned().collect();
    for writer in writers.iter().rev() {
        // At the end of the program there is nowhere for the exception of a signal handler to go.
        while writer.under(writer.acquire(), |buffer| buffer.flush()) == Err(errors::INTERRUPTED) {
            let _ = signals::try_run_handlers();
        }
    }
}

/// Frees the locks of threads that a fork has left behind.
///
/// # Safety
/// The process has one thread, which is in no operation on a channel.
pub unsafe fn break_locks() {
    for channel in CHANNELS.lock().values() {
        // SAFETY: the caller's promise.
        unsafe { Lock::break_open(&raw mut (*Arc::as_ptr(channel).cast_mut()).lock) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_open_descriptor_in(descriptor: Value) -> Value {
    Channel::open(descriptor.as_int() as c_int, false).new_block()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_open_descriptor_out(descriptor: Value) -> Value {
    Channel::open(descriptor.as_int() as c_int, true).new_block()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_channel_descriptor(channel: Value) -> Value {
    Value::int(with(channel, |buffer| buffer.descriptor()) as isize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_close_channel(channel: Value) -> Value {
    with(channel, |buffer| buffer.close());
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_flush(channel: Value) -> Value {
    with(channel, |buffer| buffer.flush());
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_flush_all(_: Value) -> Value {
    signals::run_handlers();
    flush_all();
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_output(channel: Value, text: Value, start: Value, length: Value) -> Value {
    let (start, end) = (start.as_usize(), start.as_usize() + length.as_usize());
    if quickly(channel, |buffer| buffer.try_write(&text.bytes()[start..end]).then_some(())).is_none() {
        let text = Root::new(text);
        write_parts(channel, end - start, |buffer, done| buffer.write_some(&text.get().bytes()[start + done..end]));
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_output_bytes(channel: Value, bytes: Value, start: Value, length: Value) -> Value {
    caml_ml_output(channel, bytes, start, length)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_output_char(channel: Value, byte: Value) -> Value {
    write(channel, &[byte.as_int() as u8])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_output_int(channel: Value, n: Value) -> Value {
    write(channel, &(n.as_int() as i32).to_be_bytes())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_input(channel: Value, bytes: Value, start: Value, length: Value) -> Value {
    let bytes = Root::new(bytes);
    read_some(channel, length, |ready| bytes.get().write_bytes(start.as_usize(), ready))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_input_char(channel: Value) -> Value {
    let next = |buffer: &mut Buffer| buffer.pending().first().copied().inspect(|_| buffer.consume(1));
    let after_waiting = |buffer: &mut Buffer| buffer.available().map(drop).map(|()| next(buffer));
    let byte = quickly(channel, next).or_else(|| with(channel, after_waiting));
    Value::usize(byte.unwrap_or_else(|| fail::end_of_file()).into())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_input_int(channel: Value) -> Value {
    let mut bytes = Vec::new();
    with(channel, |buffer| buffer.read_into(&mut bytes, 4));
    let bytes = bytes.try_into().ok();
    Value::int(i32::from_be_bytes(bytes.unwrap_or_else(|| fail::end_of_file())) as isize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_input_line(channel: Value) -> Value {
    // A line stays in the buffer while it fits there, so that an exception loses none of it.
    let mut line = Vec::new();
    let found = with(channel, |buffer| {
        loop {
            let ready = buffer.pending();
            let end = ready.iter().position(|&byte| byte == b'\n');
            let is_full = ready.len() == CAPACITY;
            if end.is_some() || is_full || !buffer.read_more()? {
                let ready = buffer.pending();
                line.extend_from_slice(&ready[..end.unwrap_or(ready.len())]);
                buffer.consume(end.map_or(ready.len(), |end| end + 1));
                if end.is_some() || !is_full {
                    return Ok(end.is_some() || !line.is_empty());
                }
            }
        }
    });
    if found { alloc::string(line) } else { fail::end_of_file() }
}

/// Each operation on offsets exists for `int` and for `int64`.
macro_rules! offsets {
    ($read:expr, $make:expr, seek: $($seek:ident)*, position: $($position:ident)*, size: $size:ident) => {
        $(#[unsafe(no_mangle)]
        unsafe extern "C" fn $seek(channel: Value, offset: Value) -> Value {
            let offset = $read(offset);
            with(channel, |buffer| buffer.move_to(offset));
            Value::UNIT
        })*

        $(#[unsafe(no_mangle)]
        unsafe extern "C" fn $position(channel: Value) -> Value {
            $make(with(channel, |buffer| Ok(buffer.position())))
        })*

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $size(channel: Value) -> Value {
            $make(with(channel, |buffer| buffer.size()))
        }
    };
}

offsets! {
    |offset: Value| offset.as_int() as i64, |offset| Value::int(offset as isize),
    seek: caml_ml_seek_in caml_ml_seek_out,
    position: caml_ml_pos_in caml_ml_pos_out,
    size: caml_ml_channel_size
}

offsets! {
    int64::get, int64::new,
    seek: caml_ml_seek_in_64 caml_ml_seek_out_64,
    position: caml_ml_pos_in_64 caml_ml_pos_out_64,
    size: caml_ml_channel_size_64
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_set_buffered(channel: Value, buffered: Value) -> Value {
    with(channel, |buffer| {
        buffer.set_buffered(buffered.as_bool());
        buffer.settle()
    });
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_is_buffered(channel: Value) -> Value {
    Value::bool(with(channel, |buffer| Ok(buffer.is_buffered())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_isatty(channel: Value) -> Value {
    Value::bool(with(channel, |buffer| Ok(buffer.descriptor().is_ok_and(|descriptor| os::isatty(descriptor) == 1))))
}

/// The length of the next line with its newline. Without one in reach, it is the negated count of the bytes at hand.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_input_scan_line(channel: Value) -> Value {
    Value::int(with(channel, |buffer| {
        loop {
            if let Some(end) = buffer.pending().iter().position(|&byte| byte == b'\n') {
                return Ok(end as isize + 1);
            }
            if buffer.pending().len() == CAPACITY || !buffer.read_more()? {
                return Ok(-(buffer.pending().len() as isize));
            }
        }
    }))
}

/// The open output channels, the latest first.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_out_channels_list(_: Value) -> Value {
    let is_open = |channel: &Channel| channel.try_with(|buffer| buffer.descriptor().is_ok()) != Some(false);
    let mut writers: Vec<_> = CHANNELS.lock().values().cloned().collect();
    writers.retain(|channel| channel.is_output && is_open(channel));
    writers.iter().for_each(|writer| writer.expect_block());
    writers.iter().fold(Value::int(0), |rest, writer| {
        let rest = Root::new(rest);
        alloc::tuple([writer.counted_block(), rest.get()])
    })
}

export! {
    fn caml_terminfo_rows(channel: Value) -> Value {
        let descriptor = with(channel, |buffer| Ok(buffer.descriptor().ok()));
        Value::int(descriptor.and_then(os::terminal_rows).map_or(-1, |rows| rows as isize))
    }
    /// Linux has no text mode.
    fn caml_ml_is_binary_mode(_channel: Value) -> Value { Value::bool(true) }
    fn caml_ml_set_binary_mode(_channel: Value, _is_binary: Value) -> Value { Value::UNIT }
    /// OCaml uses the name only in warnings, which this runtime does not give.
    fn caml_ml_set_channel_name(_channel: Value, _name: Value) -> Value { Value::UNIT }
}
