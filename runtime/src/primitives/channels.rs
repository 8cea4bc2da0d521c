//! Buffered channels.
//!
//! A signal may interrupt a system call, and its handler may then use the same channel or collect. So a channel's
//! fields are cells, each step reads them afresh, and strings are rooted across any step that reaches the system.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::{ptr, slice};

use super::errors;
use super::integers::int64;
use crate::custom::{self, Operations};
use crate::roots::Root;
use crate::state::Global;
use crate::value::Value;
use crate::{alloc, fail, signals};

const CAPACITY: usize = 65536;
const CLOSED: c_int = -1;
const FROM_START: c_int = 0;
const FROM_HERE: c_int = 1;
const FROM_END: c_int = 2;

unsafe extern "C" {
    fn read(descriptor: c_int, buffer: *mut u8, length: usize) -> isize;
    fn write(descriptor: c_int, buffer: *const u8, length: usize) -> isize;
    safe fn lseek(descriptor: c_int, offset: i64, origin: c_int) -> i64;
    safe fn isatty(descriptor: c_int) -> c_int;
    pub safe fn close(descriptor: c_int) -> c_int;
    safe fn malloc(size: usize) -> *mut u8;
    fn free(memory: *mut u8);
}

pub struct Channel {
    descriptor: Cell<c_int>,
    /// `CAPACITY` bytes, of which those from `start` to `end` have yet to be read by the program or sent to the system.
    buffer: *mut u8,
    start: Cell<usize>,
    end: Cell<usize>,
    /// The descriptor's offset in its file.
    offset: Cell<i64>,
    is_output: bool,
    is_buffered: Cell<bool>,
    /// A signal handler ran in the middle of an operation, which a collection must not free the channel beneath.
    is_pinned: Cell<bool>,
}

/// The output channels that have not been freed.
static WRITERS: Global<RefCell<Vec<&'static Channel>>> = Global::new(RefCell::new(Vec::new()));

static OPERATIONS: Operations =
    Operations { finalize: Some(finalise), compare: Some(order), hash: Some(hash), ..Operations::named(c"_chan") };

extern "C" fn order(a: Value, b: Value) -> c_int {
    hash(a).cmp(&hash(b)) as c_int
}

extern "C" fn hash(channel: Value) -> isize {
    ptr::from_ref(Channel::of(channel)) as isize
}

/// The descriptor stays open, and unwritten output waits for the end of the program.
extern "C" fn finalise(value: Value) {
    let channel = Channel::of(value);
    if channel.is_pinned.get() || (channel.is_output && channel.is_open() && !channel.pending().is_empty()) {
        return;
    }
    WRITERS.borrow_mut().retain(|&writer| !ptr::eq(writer, channel));
    // SAFETY: `open` allocated both, and the last reference to them has gone.
    unsafe {
        free(channel.buffer);
        drop(Box::from_raw(*value.custom_data::<*mut Channel>()));
    }
}

fn open(descriptor: Value, is_output: bool) -> Value {
    let descriptor = descriptor.as_int() as c_int;
    let buffer = malloc(CAPACITY);
    if buffer.is_null() {
        fail::out_of_memory()
    }
    let channel = Box::into_raw(Box::new(Channel {
        descriptor: Cell::new(descriptor),
        buffer,
        start: Cell::new(0),
        end: Cell::new(0),
        offset: Cell::new(lseek(descriptor, 0, FROM_HERE)),
        is_output,
        is_buffered: Cell::new(true),
        is_pinned: Cell::new(false),
    }));
    let value = custom::new(&OPERATIONS, channel, CAPACITY);
    if is_output {
        WRITERS.borrow_mut().push(Channel::of(value));
    }
    value
}

impl Channel {
    pub fn of(value: Value) -> &'static Self {
        value.custom_data::<&Self>()
    }

    fn is_open(&self) -> bool {
        self.descriptor.get() != CLOSED
    }

    fn pending(&self) -> &[u8] {
        // SAFETY: these bytes of the buffer have been written.
        unsafe { slice::from_raw_parts(self.buffer.add(self.start.get()), self.end.get() - self.start.get()) }
    }

    fn empty(&self) {
        self.start.set(0);
        self.end.set(0);
    }

    /// After a system call has failed: returns if it should be tried again, and otherwise raises.
    fn recover(&self, code: c_int) {
        if code != errors::INTERRUPTED {
            errors::raise(code)
        }
        self.run_handlers();
    }

    fn run_handlers(&self) {
        if signals::any_is_due() {
            self.is_pinned.set(true);
            signals::process_pending();
        }
    }

    fn seek(&self, offset: i64, origin: c_int) -> i64 {
        match lseek(self.descriptor.get(), offset, origin) {
            -1 => errors::raise(errors::latest()),
            reached => reached,
        }
    }

    fn position(&self) -> i64 {
        let pending = self.pending().len() as i64;
        self.offset.get() + if self.is_output { pending } else { -pending }
    }

    fn size(&self) -> i64 {
        let here = self.seek(0, FROM_HERE);
        let size = self.seek(0, FROM_END);
        self.seek(here, FROM_START);
        size
    }

    fn move_to(&self, offset: i64) {
        if self.is_output {
            self.flush();
        } else if self.is_open() && (0..=self.end.get() as i64).contains(&self.offset.get().wrapping_sub(offset)) {
            return self.start.set(self.end.get() - (self.offset.get() - offset) as usize);
        }
        self.offset.set(self.seek(offset, FROM_START));
        self.empty();
    }

    fn try_flush(&self) -> Result<(), c_int> {
        while self.is_open() && !self.pending().is_empty() {
            // SAFETY: the slice is valid.
            let written = unsafe { write(self.descriptor.get(), self.pending().as_ptr(), self.pending().len()) };
            self.consume(usize::try_from(written).map_err(|_| errors::latest())?);
            self.offset.set(self.offset.get() + written as i64);
        }
        self.empty();
        Ok(())
    }

    fn flush(&self) {
        self.run_handlers();
        while let Err(code) = self.try_flush() {
            if code == errors::BROKEN_PIPE {
                self.empty();
            }
            self.recover(code);
        }
    }

    /// Buffers `bytes`, if they leave room for more and the channel is an ordinary open one.
    #[inline]
    fn try_buffer(&self, bytes: &[u8]) -> bool {
        let fits = bytes.len() < CAPACITY - self.end.get() && self.is_buffered.get() && self.is_open();
        if fits {
            self.buffer_some(bytes);
        }
        fits
    }

    #[inline]
    fn buffer_some(&self, bytes: &[u8]) -> usize {
        let count = bytes.len().min(CAPACITY - self.end.get());
        // SAFETY: the buffer has room for `count` more bytes.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.buffer.add(self.end.get()), count) };
        self.end.set(self.end.get() + count);
        count
    }

    /// Writes what `source` gives, which is asked again after anything that may have moved it.
    #[inline(never)]
    pub fn write_from<'a>(&self, source: impl Fn() -> &'a [u8]) {
        let mut done = 0;
        while done < source().len() {
            if !self.is_open() {
                errors::raise(errors::BAD_DESCRIPTOR)
            }
            done += self.buffer_some(&source()[done..]);
            if self.end.get() == CAPACITY || !self.is_buffered.get() {
                self.flush();
            }
        }
    }

    /// The input that is ready, after waiting for some if there is none. It is empty at the end of the file.
    #[inline]
    pub fn available(&self) -> &[u8] {
        if self.pending().is_empty() {
            self.read_more();
        }
        self.pending()
    }

    /// Adds to the pending input, which must not fill the buffer. Gives false at the end of the file.
    #[inline(never)]
    fn read_more(&self) -> bool {
        let known = self.pending().len();
        self.run_handlers();
        while self.pending().len() <= known {
            let kept = self.pending().len();
            // SAFETY: the pending bytes move to the start of the buffer, and the rest of it is free.
            let count = unsafe {
                ptr::copy(self.pending().as_ptr(), self.buffer, kept);
                read(self.descriptor.get(), self.buffer.add(kept), CAPACITY - kept)
            };
            self.start.set(0);
            self.end.set(kept + count.max(0) as usize);
            if count >= 0 {
                self.offset.set(self.offset.get() + count as i64);
                return count > 0;
            }
            self.recover(errors::latest());
        }
        true
    }

    pub fn consume(&self, count: usize) {
        self.start.set(self.start.get() + count);
    }

    /// Passes up to `limit` bytes of input to `receive`, in pieces, and counts them.
    pub fn read_up_to(&self, limit: usize, mut receive: impl FnMut(&[u8])) -> usize {
        let mut done = 0;
        while done < limit && !self.available().is_empty() {
            let count = self.pending().len().min(limit - done);
            receive(&self.pending()[..count]);
            self.consume(count);
            done += count;
        }
        done
    }

    #[inline]
    fn read_byte(&self) -> u8 {
        let byte = *self.available().first().unwrap_or_else(|| fail::end_of_file());
        self.consume(1);
        byte
    }
}

/// Writes out what every channel holds, as far as the system allows.
pub fn flush_all() {
    for writer in WRITERS.borrow().iter().rev() {
        while writer.try_flush() == Err(errors::INTERRUPTED) {}
    }
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_open_descriptor_in(descriptor: Value) -> Value {
    open(descriptor, false)
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_open_descriptor_out(descriptor: Value) -> Value {
    open(descriptor, true)
}

#[unsafe(no_mangle)]
extern "C" fn caml_channel_descriptor(channel: Value) -> Value {
    match Channel::of(channel).descriptor.get() {
        CLOSED => errors::raise(errors::BAD_DESCRIPTOR),
        descriptor => Value::int(descriptor as isize),
    }
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_close_channel(channel: Value) -> Value {
    let channel = Channel::of(channel);
    channel.empty();
    match channel.descriptor.replace(CLOSED) {
        descriptor if descriptor != CLOSED && close(descriptor) != 0 => errors::raise(errors::latest()),
        _ => Value::UNIT,
    }
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_flush(channel: Value) -> Value {
    Channel::of(channel).flush();
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_flush_all(_: Value) -> Value {
    flush_all();
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_output(channel: Value, text: Value, start: Value, length: Value) -> Value {
    let part = |text: Value| &text.bytes()[start.as_usize()..][..length.as_usize()];
    let channel = Channel::of(channel);
    if !channel.try_buffer(part(text)) {
        let text = Root::new(text);
        channel.write_from(|| part(text.get()));
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_output_bytes(channel: Value, bytes: Value, start: Value, length: Value) -> Value {
    caml_ml_output(channel, bytes, start, length)
}

#[inline]
fn output(channel: Value, bytes: &[u8]) -> Value {
    if !Channel::of(channel).try_buffer(bytes) {
        Channel::of(channel).write_from(|| bytes);
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_output_char(channel: Value, byte: Value) -> Value {
    output(channel, &[byte.as_int() as u8])
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_output_int(channel: Value, n: Value) -> Value {
    output(channel, &(n.as_int() as i32).to_be_bytes())
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_input(channel: Value, bytes: Value, start: Value, length: Value) -> Value {
    if length.as_usize() == 0 {
        return length;
    }
    let (channel, bytes) = (Channel::of(channel), Root::new(bytes));
    let count = channel.available().len().min(length.as_usize());
    bytes.get().bytes_mut()[start.as_usize()..][..count].copy_from_slice(&channel.pending()[..count]);
    channel.consume(count);
    Value::usize(count)
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_input_char(channel: Value) -> Value {
    Value::usize(Channel::of(channel).read_byte().into())
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_input_int(channel: Value) -> Value {
    let channel = Channel::of(channel);
    Value::int(i32::from_be_bytes([(); 4].map(|()| channel.read_byte())) as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_input_line(channel: Value) -> Value {
    // The line may lie in the buffer, which must outlast the allocation of its copy.
    let _alive = Root::new(channel);
    let channel = Channel::of(channel);
    // A line stays in the buffer while it fits there, so that an exception loses none of it.
    let mut line = Vec::new();
    loop {
        let ready = channel.pending();
        if let Some(index) = ready.iter().position(|&byte| byte == b'\n') {
            channel.consume(index + 1);
            if line.is_empty() {
                return alloc::string(&ready[..index]);
            }
            line.extend_from_slice(&ready[..index]);
            return alloc::string(line);
        }
        let is_full = ready.len() == CAPACITY;
        if is_full || !channel.read_more() {
            line.extend_from_slice(channel.pending());
            channel.consume(channel.pending().len());
            if !is_full {
                return if line.is_empty() { fail::end_of_file() } else { alloc::string(line) };
            }
        }
    }
}

/// Each operation on offsets exists for `int` and for `int64`.
macro_rules! offsets {
    ($read:expr, $make:expr, seek: $($seek:ident)*, position: $($position:ident)*, size: $size:ident) => {
        $(#[unsafe(no_mangle)]
        extern "C" fn $seek(channel: Value, offset: Value) -> Value {
            Channel::of(channel).move_to($read(offset));
            Value::UNIT
        })*

        $(#[unsafe(no_mangle)]
        extern "C" fn $position(channel: Value) -> Value {
            $make(Channel::of(channel).position())
        })*

        #[unsafe(no_mangle)]
        extern "C" fn $size(channel: Value) -> Value {
            $make(Channel::of(channel).size())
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
extern "C" fn caml_ml_set_buffered(channel: Value, buffered: Value) -> Value {
    Channel::of(channel).is_buffered.set(buffered.as_bool());
    if buffered.as_bool() { Value::UNIT } else { caml_ml_flush(channel) }
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_is_buffered(channel: Value) -> Value {
    Value::bool(Channel::of(channel).is_buffered.get())
}

#[unsafe(no_mangle)]
extern "C" fn caml_sys_isatty(channel: Value) -> Value {
    Value::bool(isatty(Channel::of(channel).descriptor.get()) == 1)
}
