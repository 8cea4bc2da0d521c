//! Fibers, which run the bodies of effect handlers.
//!
//! A running fiber is a stretch of its thread's own stack, from a [`Base`] to the top. Performing an effect *freezes*
//! those frames: it copies them into the heap, in chunks of a few frames each. Resuming *thaws* only the innermost
//! chunk, on top of a new base, and each later chunk thaws when the one before it returns to the base. So a switch
//! costs the same at any depth, a suspended fiber takes only the bytes of its frames, and no function checks for room.
//!
//! Frames can move because generated code keeps nothing in a register across a call, and the only addresses of the
//! stack that a frame holds are its caller's frame pointer and those in its handlers.

use std::iter::successors;
use std::ops::Range;
use std::ptr;

use crate::frames::Frame;
use crate::heap::{self, remembered};
use crate::layout::{Handler, Header, WORD, closure, nursery, tag};
use crate::state::state;
use crate::value::Value;
use crate::{alloc, callback, fail, machine, roots};

/// A chunk ends at the first frame that reaches beyond this many bytes.
const CHUNK_BYTES: usize = 512;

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
mod continuation {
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

/// Its addresses are those of the [`Piece`] from which the chunk was copied.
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

impl Chunk {
    fn of(frozen: Value) -> Option<Self> {
        frozen.is_block().then_some(Self(frozen))
    }

    fn description(&self) -> &Description {
        // SAFETY: a chunk starts with one.
        unsafe { &*self.0.slot(0).cast() }
    }

    /// The addresses from which it was copied.
    fn origin(self) -> Range<usize> {
        let start = self.description().start;
        start..start + (self.0.size() - DESCRIPTION_WORDS) * WORD
    }

    /// Its frames, innermost first, at their places in the copy.
    fn frames(self) -> impl Iterator<Item = Frame> {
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

    pub fn for_each_slot(self, visit: &mut impl FnMut(*mut Value)) {
        visit(self.0.slot(0));
        self.frames().for_each(|frame| frame.for_each_slot(visit));
    }

    /// The fields of the chunk for a piece.
    fn size_for(piece: &Piece) -> usize {
        DESCRIPTION_WORDS + (piece.end - piece.start) / WORD
    }

    /// Copies a piece of this thread's stack into a new block of that size.
    #[inline(always)]
    fn fill(self, Piece { start, end, innermost, handler }: Piece, next: Value, depth: usize) {
        // SAFETY: the block has room for both, and the piece lies between the stack pointer and a base.
        unsafe {
            self.0.slot(0).cast::<Description>().write(Description { next, depth, start, innermost, handler });
            copy_frames(start, self.0.slot(DESCRIPTION_WORDS) as usize, end - start);
        }
    }

    /// Makes the chunk for a piece. It never collects.
    fn freeze(next: Value, piece: Piece) -> Value {
        let chunk = alloc::uninitialised_without_collecting(Self::size_for(&piece), tag::FRAMES);
        Self(chunk).fill(piece, next, piece.end - piece.start + depth(next));
        remembered::after_initialising(chunk);
        chunk
    }
}

/// Whole frames of the stack. If the last two lie beyond its end, it has no frame or no handler.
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
    fn of_fiber() -> Self {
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
}

/// Copies a multiple of 16 bytes, a word at a time: there are few, and wider loads would wait for the recent stores.
///
/// # Safety
/// Both ranges are valid, and they do not overlap.
#[inline(always)]
unsafe fn copy_frames(from: usize, to: usize, bytes: usize) {
    let mut offset = 0;
    while offset < bytes {
        for offset in [offset, offset + WORD] {
            // SAFETY: the caller's promise.
            unsafe { *((to + offset) as *mut usize) = ptr::read_volatile((from + offset) as *const usize) };
        }
        offset += 2 * WORD;
    }
}

fn depth(frozen: Value) -> usize {
    Chunk::of(frozen).map_or(0, |chunk| chunk.description().depth)
}

/// The return addresses of a chain of chunks, innermost first.
fn frozen_calls(frozen: Value) -> impl Iterator<Item = usize> {
    let chunks = successors(Chunk::of(frozen), |chunk| Chunk::of(chunk.description().next));
    chunks.flat_map(Chunk::frames).map(|frame| frame.return_address)
}

/// If a frame of the stack is a base, the calls of its fiber that are still frozen.
pub fn frozen_beneath(frame: Frame) -> impl Iterator<Item = usize> {
    let base = machine::returns_to_base(frame.return_address).then(|| (frame.pointer as *const Base).wrapping_sub(1));
    // SAFETY: a frame with that return address is a base.
    frozen_calls(base.map_or(Value::UNIT, |base| unsafe { (*base).frozen }))
}

/// The calls that a continuation would return to, innermost first.
pub fn suspended_calls(outermost: Value) -> impl Iterator<Item = usize> {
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
fn fill_continuation(continuation: Value, frozen: Value, base: &Base, inner: Value) {
    continuation.set_field_unrecorded(continuation::FROZEN, frozen);
    continuation.set_field_unrecorded(continuation::CASES, base.cases);
    continuation.set_field_unrecorded(continuation::INNER, inner);
}

/// Freezes the innermost fiber into a continuation. The assembly then removes it from the stack.
pub extern "C" fn capture(effect: Value, inner: Value) -> Performed {
    // SAFETY: a base is on this thread's stack for as long as the record points at it.
    let Some(base) = (unsafe { state().fiber.get().as_ref() }) else { unhandled(effect) };
    let whole = Piece::of_fiber();
    let (bytes, size) = (whole.end - whole.start, Chunk::size_for(&whole));
    // Most fibers are shallow. One reservation then serves for both blocks.
    if bytes <= CHUNK_BYTES
        && base.frozen.is_int()
        && let Some(chunk) = alloc::try_young(size + 1 + continuation::SIZE, tag::FRAMES)
    {
        let continuation = Value(chunk.slot(size + 1) as usize);
        chunk.set_header(Header::new(size, tag::FRAMES));
        continuation.set_header(Header::new(continuation::SIZE, tag::CONTINUATION));
        fill_continuation(continuation, chunk, base, inner);
        Chunk(chunk).fill(whole, Value::UNIT, bytes);
        return Performed { effect, continuation };
    }
    capture_in_chunks(effect, inner)
}

#[cold]
fn unhandled(effect: Value) -> ! {
    fail::raise_with(callback::named("Effect.Unhandled").expect("the code that performs has registered it"), effect)
}

#[inline(never)]
extern "C" fn capture_in_chunks(effect: Value, inner: Value) -> Performed {
    let (state, mut piece) = (state(), Piece::of_fiber());
    // No collection may come between the copying of frames and the end of the fiber, so it has its turn first.
    let mut arguments = [effect, inner];
    let room = (2 * Chunk::size_for(&piece) + continuation::SIZE).min(nursery::MAX_RESERVATION) * WORD;
    if state.young.get() - room < state.floor.get() {
        roots::protect(&mut arguments, || heap::make_room(room));
    }
    // SAFETY: the caller has found a base there.
    let base = unsafe { &*state.fiber.get() };
    if piece.end - piece.start + depth(base.frozen) > state.stack.capacity() {
        fail::raise(fail::predefined::stack_overflow())
    }

    let (mut inner_pieces, mut frame) = (Vec::new(), piece.innermost);
    while frame.pointer < piece.end && piece.end - piece.start > CHUNK_BYTES {
        if frame.pointer - piece.start > CHUNK_BYTES
            && let Some(boundary) = frame.stack_pointer().filter(|&boundary| boundary > piece.start)
        {
            inner_pieces.push(Piece { end: boundary, ..piece });
            piece = Piece { start: boundary, innermost: frame, ..piece };
            while piece.handler < boundary {
                // SAFETY: the chain of handlers leads up the stack, to the base's.
                piece.handler = unsafe { (*(piece.handler as *const Handler)).previous } as usize;
            }
        }
        // SAFETY: the frames below a base are those of OCaml code and stubs.
        frame = unsafe { Frame::calling(frame.pointer) };
    }
    let frozen = inner_pieces.into_iter().rfold(Chunk::freeze(base.frozen, piece), Chunk::freeze);
    let continuation = alloc::uninitialised_without_collecting(continuation::SIZE, tag::CONTINUATION);
    fill_continuation(continuation, frozen, base, arguments[1]);
    remembered::after_initialising(continuation);
    Performed { effect: arguments[0], continuation }
}

/// Copies a chunk to the stack just below `base`, links its frames and handlers in, and gives its innermost frame.
///
/// # Safety
/// `base` is the innermost fiber, and the stack pointer is already below the room for the chunk.
pub unsafe extern "C" fn thaw(chunk: Chunk, base: *const Base) -> Frame {
    let origin = chunk.origin();
    let shift = (base as usize).wrapping_sub(origin.end);
    let moved = |address: usize| address.wrapping_add(shift);
    let at_base = Frame { pointer: base as usize + size_of::<Base>(), return_address: machine::base_return() };
    let relocated = |frame: Frame| {
        if frame.pointer < origin.end { Frame { pointer: moved(frame.pointer), ..frame } } else { at_base }
    };
    let relocated_handler = |handler: usize| if handler < origin.end { moved(handler) } else { base as usize };

    let innermost = relocated(chunk.description().innermost);
    let handler = relocated_handler(chunk.description().handler);
    state().handler.set(handler as *const Handler);
    // SAFETY: the caller has made room, and both chains stay within the copy until they reach the base.
    unsafe {
        copy_frames(chunk.0.slot(DESCRIPTION_WORDS) as usize, moved(origin.start), origin.len());
        let mut pointer = innermost.pointer;
        while pointer != at_base.pointer {
            let caller = relocated(Frame::calling(pointer));
            *(pointer as *mut Frame) = caller;
            pointer = caller.pointer;
        }
        let mut handler = handler;
        while handler != base as usize {
            let record = &mut *(handler as *mut Handler);
            handler = relocated_handler(record.previous as usize);
            (record.previous, record.frame, record.stack) = (handler as _, moved(record.frame), moved(record.stack));
        }
    }
    innermost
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
