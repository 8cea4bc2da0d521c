//! A channel's buffer, and the system calls that fill and empty it.
//!
//! These run under the channel's lock, so they never raise or run a signal handler. They give an error code instead,
//! and can be called again after [`errors::INTERRUPTED`] without losing or repeating anything.

use std::ffi::c_int;

use crate::primitives::errors;
use crate::{signals, world};

pub const CAPACITY: usize = 65536;
const CLOSED: c_int = -1;
const FROM_START: c_int = 0;
const FROM_HERE: c_int = 1;
const FROM_END: c_int = 2;

pub type Outcome<T> = Result<T, c_int>;

unsafe extern "C" {
    fn read(descriptor: c_int, buffer: *mut u8, length: usize) -> isize;
    fn write(descriptor: c_int, buffer: *const u8, length: usize) -> isize;
    safe fn lseek(descriptor: c_int, offset: i64, origin: c_int) -> i64;
    pub safe fn close(descriptor: c_int) -> c_int;
}

pub struct Buffer {
    descriptor: c_int,
    /// Those from `start` on have yet to be read by the program or sent to the system. A closed channel has no room.
    bytes: Vec<u8>,
    start: usize,
    /// The descriptor's offset in its file.
    offset: i64,
    is_output: bool,
    pub is_buffered: bool,
}

/// Makes a call that may block, and that gives a count or -1.
fn transfer(call: impl FnOnce() -> isize) -> Outcome<usize> {
    if signals::any_is_due() {
        return Err(errors::INTERRUPTED);
    }
    usize::try_from(world::blocking(call)).map_err(|_| errors::latest())
}

impl Buffer {
    /// It fails if memory has run out.
    pub fn new(descriptor: c_int, is_output: bool) -> Option<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(CAPACITY).ok()?;
        let offset = lseek(descriptor, 0, FROM_HERE);
        Some(Self { descriptor, bytes, start: 0, offset, is_output, is_buffered: true })
    }

    pub fn descriptor(&self) -> Outcome<c_int> {
        if self.descriptor == CLOSED { Err(errors::BAD_DESCRIPTOR) } else { Ok(self.descriptor) }
    }

    pub fn close(&mut self) -> Outcome<()> {
        (self.bytes, self.start) = (Vec::new(), 0);
        match std::mem::replace(&mut self.descriptor, CLOSED) {
            descriptor if descriptor != CLOSED && world::blocking(|| close(descriptor)) != 0 => Err(errors::latest()),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn pending(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.start += count;
    }

    fn empty(&mut self) {
        self.bytes.clear();
        self.start = 0;
    }

    fn seek(&self, offset: i64, origin: c_int) -> Outcome<i64> {
        match lseek(self.descriptor, offset, origin) {
            -1 => Err(errors::latest()),
            reached => Ok(reached),
        }
    }

    pub fn position(&self) -> i64 {
        let pending = self.pending().len() as i64;
        self.offset + if self.is_output { pending } else { -pending }
    }

    pub fn size(&self) -> Outcome<i64> {
        let here = self.seek(0, FROM_HERE)?;
        let size = self.seek(0, FROM_END)?;
        self.seek(here, FROM_START).map(|_| size)
    }

    pub fn move_to(&mut self, offset: i64) -> Outcome<()> {
        let back = self.offset.wrapping_sub(offset);
        if self.is_output {
            self.flush()?;
        } else if self.descriptor != CLOSED && (0..=self.bytes.len() as i64).contains(&back) {
            self.start = self.bytes.len() - back as usize;
            return Ok(());
        }
        self.offset = self.seek(offset, FROM_START)?;
        self.empty();
        Ok(())
    }

    pub fn flush(&mut self) -> Outcome<()> {
        while let pending @ [_, ..] = self.pending() {
            // SAFETY: the slice is valid.
            let outcome = transfer(|| unsafe { write(self.descriptor, pending.as_ptr(), pending.len()) });
            if outcome == Err(errors::BROKEN_PIPE) {
                self.empty();
            }
            self.consume(outcome?);
            self.offset += outcome? as i64;
        }
        self.empty();
        Ok(())
    }

    /// Buffers `bytes`, if they leave room for more and the channel is an ordinary open one.
    #[inline]
    pub fn try_write(&mut self, bytes: &[u8]) -> bool {
        let fits = bytes.len() < self.bytes.capacity() - self.bytes.len() && self.is_buffered;
        if fits {
            self.bytes.extend_from_slice(bytes);
        }
        fits
    }

    /// Buffers as many of `bytes` as there is room for, and counts them. [`Self::settle`] must follow.
    pub fn write_some(&mut self, bytes: &[u8]) -> Outcome<usize> {
        self.descriptor()?;
        let count = bytes.len().min(CAPACITY - self.bytes.len());
        self.bytes.extend_from_slice(&bytes[..count]);
        Ok(count)
    }

    /// Flushes a buffer that is full, or that is not meant to hold anything.
    pub fn settle(&mut self) -> Outcome<()> {
        if self.bytes.len() == CAPACITY || !self.is_buffered { self.flush() } else { Ok(()) }
    }

    /// The input that is ready, after waiting for some if there is none. It is empty at the end of the file.
    #[inline]
    pub fn available(&mut self) -> Outcome<&[u8]> {
        if self.pending().is_empty() {
            self.read_more()?;
        }
        Ok(self.pending())
    }

    /// Adds to the pending input, which must not fill the buffer. Gives false at the end of the file.
    #[inline(never)]
    pub fn read_more(&mut self) -> Outcome<bool> {
        let descriptor = self.descriptor()?;
        self.bytes.drain(..std::mem::take(&mut self.start));
        let room = self.bytes.spare_capacity_mut();
        // SAFETY: the room is ours to write.
        let count = transfer(|| unsafe { read(descriptor, room.as_mut_ptr().cast(), room.len()) })?;
        // SAFETY: the call has written this many bytes.
        unsafe { self.bytes.set_len(self.bytes.len() + count) };
        self.offset += count as i64;
        Ok(count > 0)
    }

    /// Moves input to `bytes` until they have this length. Gives false if the file ends first.
    pub fn read_into(&mut self, bytes: &mut Vec<u8>, length: usize) -> Outcome<bool> {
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
