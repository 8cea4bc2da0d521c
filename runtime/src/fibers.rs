//! Fibers, which run the bodies of effect handlers.
//!
//! A running fiber is a stretch of its thread's own stack, from a [`Base`] to the top. Performing an effect *freezes*
//! those frames: it copies them into the heap, in chunks of a few frames each. Resuming *thaws* only the innermost
//! chunk, on top of a new base, and each later chunk thaws when the one before it returns to the base. So a switch
//! copies only the frames that have run since the last, a suspended fiber takes only the bytes of its frames, and no
//! function checks for room.
//!
//! Frames can move because generated code keeps nothing in a register across a call, and the only addresses of the
//! stack that a frame holds are its caller's frame pointer and those in its handlers.

use std::cell::Cell;
use std::iter::successors;
use std::ops::Range;
use std::ptr;

use crate::frames::Frame;
use crate::heap::{self, remembered};
use crate::layout::{Handler, Header, WORD, closure, nursery, tag};
use crate::state::state;
use crate::value::Value;
use crate::{alloc, callback, fail, machine, roots};

/// The least and the most bytes of frames at which a chunk is cut. The most still leaves it a young block.
const CHUNK_BYTES: Range<usize> = 96..1664;
/// What is left of a fiber is not cut unless it exceeds the next chunk by this much.
const SLACK: usize = 224;
/// Frames are copied in steps of this many bytes, and up to a step too far towards lower addresses.
pub const COPY_STEP: usize = 64;

/// The size of the innermost chunks that a thread makes. A small one is quicker to freeze and thaw, but a return
/// beyond its end costs as much as copying hundreds of bytes. So each such return enlarges the next, and each switch
/// takes a little back.
pub struct ChunkSize(Cell<usize>);

impl Default for ChunkSize {
    fn default() -> Self {
        Self(Cell::new(CHUNK_BYTES.start))
    }
}

impl ChunkSize {
    fn grow(&self) {
        self.0.set((self.0.get() * 9 / 8).min(CHUNK_BYTES.end));
    }

    fn shrunk(&self) -> usize {
        self.0.set(self.0.get() - (self.0.get() - CHUNK_BYTES.start).div_ceil(128));
        self.0.get()
    }
}

/// The frame beneath a running fiber, from its stack pointer up to its frame pointer. It never moves.
#[repr(C)]
pub struct Base {
    /// Catches what the thawed frames do not.
    exceptions: Handler,
    pub parent: *const Base,
    /// The innermost chunk that has not been thawed, or `()`.
    pub frozen: Value,
    /// The closures for a result, an exception and an effect.
    pub cases: Value,
    /// 2, for the two values above, which makes this a counted frame.
    value_count: usize,
}

/// The fields of a continuation.
pub mod continuation {
    /// The innermost chunk, or `()` once it has been resumed.
    pub const FROZEN: usize = 0;
    pub const CASES: usize = 1;
    /// The continuation on whose behalf this one performed the effect, or `()`.
    pub const INNER: usize = 2;
    pub const SIZE: usize = 3;
}

/// A block of the frames tag: a [`Description`], and then a copy of part of the stack. Only the collector changes it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Chunk(pub Value);

/// The addresses here and in the copy are those of the [`Piece`] from which the chunk was made.
#[repr(C)]
pub struct Description {
    /// The chunk that this one returns to, or `()`.
    pub next: Value,
    /// The bytes of frames in this chunk and all later ones.
    depth: usize,
    start: usize,
    innermost: Frame,
    handler: usize,
}

const DESCRIPTION_WORDS: usize = size_of::<Description>() / WORD;
const _: () = assert!(size_of::<Description>() >= COPY_STEP - 16);

impl Chunk {
    fn of(frozen: Value) -> Option<Self> {
        frozen.is_block().then_some(Self(frozen))
    }

    unsafe fn description(&self) -> &Description {
        // SAFETY: a chunk starts with one.
        unsafe { &*self.0.slot(0).cast() }
    }

    /// The addresses from which it was copied.
    unsafe fn origin(self) -> Range<usize> {
        let start = self.description().start;
        start..start + (self.0.size() - DESCRIPTION_WORDS) * WORD
    }

    /// Its frames, innermost first, at their places in the copy.
    unsafe fn frames(self) -> impl Iterator<Item = Frame> {
        let origin = self.origin();
        let shift = (self.0.slot(DESCRIPTION_WORDS) as usize).wrapping_sub(origin.start);
        let in_copy = move |frame: Frame| {
            (frame.pointer < origin.end).then_some(Frame { pointer: frame.pointer.wrapping_add(shift), ..frame })
        };
        // SAFETY: the copy holds the whole of each frame whose pointer lay within the origin.
        successors(in_copy(self.description().innermost), move |frame| {
            in_copy(unsafe { Frame::calling(frame.pointer) })
        })
    }

    pub unsafe fn for_each_slot(self, visit: &mut impl FnMut(*mut Value)) {
        visit(self.0.slot(0));
        self.frames().for_each(|frame| frame.for_each_slot(visit));
    }

    /// The fields of the chunk for a piece.
    fn size_for(piece: &Piece) -> usize {
        DESCRIPTION_WORDS + (piece.end - piece.start) / WORD
    }

    /// Copies a piece of this thread's stack into a new block of that size.
    #[inline(always)]
    unsafe fn fill(self, Piece { start, end, innermost, handler }: Piece, next: Value, depth: usize) {
        // SAFETY: the block has room for both, and what the copy writes too far lies in the description.
        unsafe {
            copy_frames(start, self.0.slot(DESCRIPTION_WORDS) as usize, end - start);
            self.0.slot(0).cast::<Description>().write(Description { next, depth, start, innermost, handler });
        }
    }

    /// Makes the chunk for a piece. It never collects.
    #[inline]
    unsafe fn freeze(piece: Piece, next: Value, depth: usize) -> Value {
        let chunk = alloc::uninitialised_without_collecting(Self::size_for(&piece), tag::FRAMES);
        Self(chunk).fill(piece, next, depth);
        remembered::after_initialising(chunk);
        chunk
    }
}

/// Whole frames of the stack, whose chains of frames and of handlers lead to a base at `end`.
#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    end: usize,
    innermost: Frame,
    handler: usize,
}

impl Piece {
    /// All of the innermost fiber, for the stub through which it has entered the runtime.
    #[inline(always)]
    unsafe fn of_fiber() -> Self {
        let (stub, state) = (state().exit_frame.get(), state());
        // SAFETY: that stub has a frame.
        let innermost = unsafe { Frame::calling(stub) };
        Self {
            start: stub + 2 * WORD,
            end: state.fiber.get() as usize,
            innermost,
            handler: state.handler.get() as usize,
        }
    }

    /// Cuts off about `bytes` of the innermost frames, and makes their chains end as if a base followed them.
    ///
    /// # Safety
    /// The piece is on the stack, and its frames will not run there again.
    unsafe fn split_off(&mut self, bytes: usize) -> Option<Self> {
        let mut callee = Some(self.innermost.pointer).filter(|&pointer| pointer < self.end)?;
        // SAFETY: both chains lead up the piece to its end.
        unsafe {
            let (caller, boundary) = loop {
                let caller = Some(Frame::calling(callee)).filter(|caller| caller.pointer < self.end)?;
                match (caller.pointer - self.start > bytes).then(|| caller.stack_pointer()).flatten() {
                    Some(boundary) => break (caller, boundary),
                    None => callee = caller.pointer,
                }
            };
            *(callee as *mut Frame) =
                Frame { pointer: boundary + size_of::<Base>(), return_address: machine::base_return() };
            let mut inner = Self { end: boundary, ..*self };
            let mut link = &raw mut inner.handler;
            while *link < boundary {
                link = (&raw mut (*(*link as *mut Handler)).previous).cast();
            }
            *self = Self { start: boundary, innermost: caller, handler: link.replace(boundary), ..*self };
            Some(inner)
        }
    }
}

/// Copies a multiple of 16 bytes. Few and wide steps make a loop whose end the processor mostly predicts.
///
/// # Safety
/// Both ranges are valid, with the `COPY_STEP - 16` bytes before them, and they do not overlap.
#[inline(always)]
unsafe fn copy_frames(from: usize, to: usize, bytes: usize) {
    let mut offset = bytes as isize;
    while offset > 0 {
        offset -= COPY_STEP as isize;
        // SAFETY: the caller's promise.
        unsafe {
            ptr::copy_nonoverlapping((from as *const u8).offset(offset), (to as *mut u8).offset(offset), COPY_STEP)
        };
    }
}

unsafe fn depth(frozen: Value) -> usize {
    Chunk::of(frozen).map_or(0, |chunk| chunk.description().depth)
}

/// The return addresses of a chain of chunks, innermost first.
unsafe fn frozen_calls(frozen: Value) -> impl Iterator<Item = usize> {
    let chunks = successors(Chunk::of(frozen), |chunk| Chunk::of(chunk.description().next));
    chunks.flat_map(|chunk| chunk.frames()).map(|frame| frame.return_address)
}

/// If a frame of the stack is a base, the calls of its fiber that are still frozen.
pub unsafe fn frozen_beneath(frame: Frame) -> impl Iterator<Item = usize> {
    let base = machine::returns_to_base(frame.return_address).then(|| (frame.pointer as *const Base).wrapping_sub(1));
    // SAFETY: a frame with that return address is a base.
    frozen_calls(base.map_or(Value::UNIT, |base| unsafe { (*base).frozen }))
}

/// The calls that a continuation would return to, innermost first.
pub unsafe fn suspended_calls(outermost: Value) -> impl Iterator<Item = usize> {
    let inner = |outer: &Value| Some(outer.field(continuation::INNER)).filter(|inner| inner.is_block());
    let nested: Vec<_> = successors(Some(outermost), inner).collect();
    nested.into_iter().rev().flat_map(|fiber| frozen_calls(fiber.field(continuation::FROZEN)))
}

/// What the effect cases of a handler take.
#[repr(C)]
pub struct Performed {
    effect: Value,
    continuation: Value,
}

#[inline(always)]
unsafe fn fill_continuation(continuation: Value, frozen: Value, base: &Base, inner: Value) {
    continuation.set_field_unrecorded(continuation::FROZEN, frozen);
    continuation.set_field_unrecorded(continuation::CASES, base.cases);
    continuation.set_field_unrecorded(continuation::INNER, inner);
}

/// Freezes the innermost fiber into a continuation. The assembly then removes it from the stack.
pub unsafe extern "C" fn capture(effect: Value, inner: Value) -> Performed {
    // SAFETY: a base is on this thread's stack for as long as the record points at it.
    let Some(base) = (unsafe { state().fiber.get().as_ref() }) else { unhandled(effect) };
    let whole = Piece::of_fiber();
    let (bytes, size) = (whole.end - whole.start, Chunk::size_for(&whole));
    let depth = bytes + depth(base.frozen);
    // One reservation serves for both blocks.
    if bytes <= state().chunk_size.shrunk() + SLACK
        && let Some(chunk) = alloc::try_young(size + 1 + continuation::SIZE, tag::FRAMES)
    {
        let continuation = Value(chunk.slot(size + 1) as usize);
        chunk.set_header(Header::new(size, tag::FRAMES));
        continuation.set_header(Header::new(continuation::SIZE, tag::CONTINUATION));
        fill_continuation(continuation, chunk, base, inner);
        Chunk(chunk).fill(whole, base.frozen, depth);
        return Performed { effect, continuation };
    }
    capture_in_chunks(effect, inner)
}

#[cold]
unsafe fn unhandled(effect: Value) -> ! {
    fail::raise_with(callback::named("Effect.Unhandled").expect("the code that performs has registered it"), effect)
}

pub unsafe extern "C" fn already_resumed() -> ! {
    fail::raise(
        callback::named("Effect.Continuation_already_resumed").expect("the code that resumes has registered it"),
    )
}

#[inline(never)]
unsafe extern "C" fn capture_in_chunks(effect: Value, inner: Value) -> Performed {
    let (state, mut piece) = (state(), Piece::of_fiber());
    // No collection may come between the copying of frames and the end of the fiber, so it has its turn first.
    let mut arguments = [effect, inner];
    let room = (2 * Chunk::size_for(&piece) + continuation::SIZE).min(nursery::MAX_RESERVATION) * WORD;
    if state.young.get() - room < state.floor.get() {
        roots::protect(&mut arguments, || heap::make_room(room));
    }
    // SAFETY: the caller has found a base there.
    let base = unsafe { &*state.fiber.get() };
    let (end, beneath) = (piece.end, depth(base.frozen));
    if end - piece.start + beneath > state.stack.capacity() {
        fail::raise(fail::predefined::stack_overflow())
    }

    let (mut frozen, mut previous, mut bytes) = (Value::UNIT, None::<Value>, state.chunk_size.0.get());
    loop {
        // SAFETY: the fiber ends when this function returns.
        let inner = (piece.end - piece.start > bytes + SLACK).then(|| unsafe { piece.split_off(bytes) }).flatten();
        let part = inner.unwrap_or(piece);
        let chunk =
            Chunk::freeze(part, if inner.is_some() { Value::UNIT } else { base.frozen }, end - part.start + beneath);
        match previous.replace(chunk) {
            Some(previous) => previous.set_field(0, chunk),
            None => frozen = chunk,
        }
        if inner.is_none() {
            break;
        }
        bytes = (4 * bytes).min(CHUNK_BYTES.end);
    }
    let continuation = alloc::uninitialised_without_collecting(continuation::SIZE, tag::CONTINUATION);
    fill_continuation(continuation, frozen, base, arguments[1]);
    remembered::after_initialising(continuation);
    Performed { effect: arguments[0], continuation }
}

/// Copies a chunk to the stack just below `base`, makes its handlers the innermost, and gives its innermost frame.
///
/// # Safety
/// `base` is the innermost fiber, and the stack pointer is already [`COPY_STEP`] below the room for the chunk.
pub unsafe extern "C" fn thaw(chunk: Chunk, base: usize) -> Frame {
    let (origin, &Description { innermost, handler, .. }) = (chunk.origin(), chunk.description());
    let shift = base.wrapping_sub(origin.end);
    let moved = |address: usize| address.wrapping_add(shift);
    state().handler.set(moved(handler) as *const Handler);
    // SAFETY: the caller has made room, and both chains stay within the copy until they reach the base.
    unsafe {
        copy_frames(chunk.0.slot(DESCRIPTION_WORDS) as usize, moved(origin.start), origin.len());
        let mut pointer = moved(innermost.pointer);
        while shift != 0 && pointer < base {
            let caller = &mut (*(pointer as *mut Frame)).pointer;
            *caller = moved(*caller);
            pointer = *caller;
        }
        let mut handler = moved(handler);
        while shift != 0 && handler < base {
            let record = &mut *(handler as *mut Handler);
            handler = moved(record.previous as usize);
            (record.previous, record.frame, record.stack) = (handler as _, moved(record.frame), moved(record.stack));
        }
    }
    Frame { pointer: moved(innermost.pointer), ..innermost }
}

/// The same, when the chunk before it has returned.
///
/// # Safety
/// As for [`thaw`].
pub unsafe extern "C" fn thaw_next(chunk: Chunk, base: usize) -> Frame {
    state().chunk_size.grow();
    // SAFETY: the caller's promise.
    unsafe { thaw(chunk, base) }
}

/// The four switches, as closures: `start`, `perform`, `resume` and `resume_raising` of `CamlinternalEffect`. They are
/// not `external`s because they must be tail-called.
#[unsafe(no_mangle)]
extern "C" fn caml_fiber_switch(which: Value) -> Value {
    let (code, arity) = machine::fiber_switches()[which.as_usize()];
    let header = Header::new(closure::code_words(arity), tag::CLOSURE).marked();
    let block = Box::leak(Box::new([header.0, machine::curried_entry(), closure::info(arity, header.size()), code]));
    Value(block[1..].as_ptr() as usize)
}
