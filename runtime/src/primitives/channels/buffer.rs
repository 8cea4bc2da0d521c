//! A channel's buffer, and the system calls that fill and empty it.
//!
//! These run under the channel's lock, so they never raise or run a signal handler. They give an error code instead,
//! and can be called again after [`errors::INTERRUPTED`] without losing or repeating anything.

use std::ffi::c_int;
use std::ptr::{self, NonNull};
use std::slice;

use crate::primitives::errors;
use crate::{os, signals, world};

pub const CAPACITY: usize = 65536;
const CLOSED: c_int = -1;
const UNBUFFERED: c_int = 16;
/// Where the empty buffer of a closed channel lies.
const NOWHERE: *mut u8 = NonNull::dangling().as_ptr();
const FROM_START: c_int = 0;
const FROM_HERE: c_int = 1;
const FROM_END: c_int = 2;

pub type Outcome<T> = Result<T, c_int>;

unsafe extern "C" {
    safe fn lseek(descriptor: c_int, offset: i64, origin: c_int) -> i64;
}

/// C's `struct channel`. Stubs move `next` and `filled` too.
///
/// The memory lies from `start` to `end`. Input that the program has yet to read lies from `next` to `filled`, and
/// output that the system has yet to get from `start` to `next`.
#[repr(C)]
pub struct Buffer {
    descriptor: c_int,
    /// The descriptor's offset in its file.
    offset: i64,
    end: *mut u8,
    next: *mut u8,
    filled: *mut u8,
    start: *mut u8,
    flags: c_int,
    is_output: bool,
}

/// Makes a call that may block, and that gives a count or -1.
unsafe fn transfer(call: impl FnOnce() -> isize) -> Outcome<usize> {
    if signals::any_is_due() {
        return Err(errors::INTERRUPTED);
    }
    usize::try_from(world::blocking(call)).map_err(|_| errors::latest())
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.free();
    }
}

impl Buffer {
    /// It fails if memory has run out.
    pub fn new(descriptor: c_int, is_output: bool) -> Option<Self> {
        let (start, offset) = (NonNull::new(os::malloc(CAPACITY))?.as_ptr(), lseek(descriptor, 0, FROM_HERE));
        let end = start.wrapping_add(CAPACITY);
        Some(Self { descriptor, offset, end, next: start, filled: start, start, flags: 0, is_output })
    }

    fn free(&mut self) {
        if self.start != NOWHERE {
            // SAFETY: the memory came from `malloc`, and only these pointers lead to it.
            unsafe { os::free(self.start) };
            [self.start, self.next, self.filled, self.end] = [NOWHERE; 4];
        }
    }

    pub fn descriptor(&self) -> Outcome<c_int> {
        if self.descriptor == CLOSED { Err(errors::BAD_DESCRIPTOR) } else { Ok(self.descriptor) }
    }

    pub unsafe fn close(&mut self) -> Outcome<()> {
        self.free();
        match std::mem::replace(&mut self.descriptor, CLOSED) {
            descriptor if descriptor != CLOSED && world::blocking(|| os::close(descriptor)) != 0 => {
                Err(errors::latest())
            }
            _ => Ok(()),
        }
    }

    pub fn is_buffered(&self) -> bool {
        self.flags & UNBUFFERED == 0
    }

    pub fn set_buffered(&mut self, is_buffered: bool) {
        self.flags = if is_buffered { 0 } else { UNBUFFERED };
    }

    #[inline]
    unsafe fn between(&self, from: *mut u8, to: *mut u8) -> &[u8] {
        // SAFETY: the callers name bytes of the buffer that have been written.
        unsafe { slice::from_raw_parts(from, to as usize - from as usize) }
    }

    /// The input that has yet to be read.
    #[inline]
    pub unsafe fn pending(&self) -> &[u8] {
        self.between(self.next, self.filled)
    }

    pub unsafe fn unsent(&self) -> &[u8] {
        self.between(self.start, self.next)
    }

    #[inline]
    pub unsafe fn consume(&mut self, count: usize) {
        assert!(count <= self.pending().len());
        self.next = self.next.wrapping_add(count);
    }

    fn empty(&mut self) {
        (self.next, self.filled) = (self.start, self.start);
    }

    /// Moves some of its bytes to the start, and gives their new end.
    unsafe fn move_to_start(&mut self, from: *mut u8, to: *mut u8) -> *mut u8 {
        let count = self.between(from, to).len();
        // SAFETY: both ranges lie in the buffer.
        unsafe { ptr::copy(from, self.start, count) };
        self.start.wrapping_add(count)
    }

    fn seek(&self, offset: i64, origin: c_int) -> Outcome<i64> {
        match lseek(self.descriptor, offset, origin) {
            -1 => Err(errors::latest()),
            reached => Ok(reached),
        }
    }

    pub unsafe fn position(&self) -> i64 {
        if self.is_output {
            self.offset + self.unsent().len() as i64
        } else {
            self.offset - self.pending().len() as i64
        }
    }

    pub fn size(&self) -> Outcome<i64> {
        let here = self.seek(0, FROM_HERE)?;
        let size = self.seek(0, FROM_END)?;
        self.seek(here, FROM_START).map(|_| size)
    }

    pub unsafe fn move_to(&mut self, offset: i64) -> Outcome<()> {
        let back = self.offset.wrapping_sub(offset);
        if self.is_output {
            self.flush()?;
        } else if self.descriptor != CLOSED && (0..=self.filled as i64 - self.start as i64).contains(&back) {
            self.next = self.filled.wrapping_sub(back as usize);
            return Ok(());
        }
        self.offset = self.seek(offset, FROM_START)?;
        self.empty();
        Ok(())
    }

    pub unsafe fn flush(&mut self) -> Outcome<()> {
        while self.next != self.start {
            let outcome = transfer(|| os::write_from(self.descriptor, self.unsent()));
            if outcome == Err(errors::BROKEN_PIPE) {
                self.empty();
            }
            self.next = self.move_to_start(self.start.wrapping_add(outcome?), self.next);
            self.offset += outcome? as i64;
        }
        Ok(())
    }

    #[inline]
    fn room(&self) -> usize {
        self.end as usize - self.next as usize
    }

    /// Buffers as many of `bytes` as there is room for, and counts them.
    #[inline]
    fn append(&mut self, bytes: &[u8]) -> usize {
        let count = bytes.len().min(self.room());
        // SAFETY: there is room for this many, and no caller's bytes lie there.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.next, count) };
        self.next = self.next.wrapping_add(count);
        count
    }

    /// Buffers `bytes`, if they leave room for more and the channel is an ordinary open one.
    #[inline]
    pub fn try_write(&mut self, bytes: &[u8]) -> bool {
        bytes.len() < self.room() && self.is_buffered() && self.append(bytes) == bytes.len()
    }

    /// Buffers some of `bytes`, and counts them. [`Self::settle`] must follow.
    pub fn write_some(&mut self, bytes: &[u8]) -> Outcome<usize> {
        self.descriptor().map(|_| self.append(bytes))
    }

    /// Flushes a buffer that is full, or that is not meant to hold anything.
    pub unsafe fn settle(&mut self) -> Outcome<()> {
        if self.is_output && (self.room() == 0 || !self.is_buffered()) { self.flush() } else { Ok(()) }
    }

    /// The input that is ready, after waiting for some if there is none. It is empty at the end of the file.
    #[inline]
    pub unsafe fn available(&mut self) -> Outcome<&[u8]> {
        if self.pending().is_empty() {
            self.read_more()?;
        }
        Ok(self.pending())
    }

    /// Adds to the pending input, which must not fill the buffer. Gives false at the end of the file.
    #[inline(never)]
    pub unsafe fn read_more(&mut self) -> Outcome<bool> {
        let descriptor = self.descriptor()?;
        (self.filled, self.next) = (self.move_to_start(self.next, self.filled), self.start);
        // SAFETY: the rest of the buffer is ours to write.
        let count =
            transfer(|| unsafe { os::read(descriptor, self.filled, self.end as usize - self.filled as usize) })?;
        self.filled = self.filled.wrapping_add(count);
        self.offset += count as i64;
        Ok(count > 0)
    }

    /// Moves input to `bytes` until they have this length. Gives false if the file ends first.
    pub unsafe fn read_into(&mut self, bytes: &mut Vec<u8>, length: usize) -> Outcome<bool> {
        while bytes.len() < length {
            let ready = self.available()?;
            let count = ready.len().min(length - bytes.len());
            if count == 0 {
                return Ok(false);
            }
            bytes.extend_from_slice(&ready[..count]);
            self.consume(count);
        }
        Ok(true)
    }
}
