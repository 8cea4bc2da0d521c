//! What generated code and the runtime agree on: blocks, closures, the nursery, handlers, frame tables and symbols.

/// Bytes in a word.
pub const WORD: usize = 8;

/// The low byte of a block's header.
pub mod tag {
    pub const FORCING: u8 = 244;
    pub const CONTINUATION: u8 = 245;
    pub const LAZY: u8 = 246;
    pub const CLOSURE: u8 = 247;
    pub const OBJECT: u8 = 248;
    /// The frames of a suspended fiber. OCaml has infix headers here, and we have none.
    pub const FRAMES: u8 = 249;
    pub const FORWARD: u8 = 250;
    /// The collector does not look inside blocks of this tag or above.
    pub const NO_SCAN: u8 = 251;
    pub const ABSTRACT: u8 = 251;
    pub const STRING: u8 = 252;
    pub const DOUBLE: u8 = 253;
    pub const DOUBLE_ARRAY: u8 = 254;
    pub const CUSTOM: u8 = 255;

    /// Whether a computed lazy value may be replaced by a result with this tag, and not be taken for something else.
    pub const fn can_stand_for_lazy(tag: u8) -> bool {
        !matches!(tag, FORWARD | LAZY | FORCING | DOUBLE)
    }
}

/// The word before a block's first field: 54 bits of size in words, two of colour, eight of tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Header(pub usize);

impl Header {
    pub const SIZE_SHIFT: u32 = 10;
    /// The most fields that a block can have.
    pub const MAX_SIZE: usize = (1 << 54) - 1;
    const MARKED: usize = 3 << 8;

    pub const fn new(size: usize, tag: u8) -> Self {
        Self(size << Self::SIZE_SHIFT | tag as usize)
    }

    /// Blocks outside the heap are marked for good, so the collector neither scans nor writes them.
    pub const fn marked(self) -> Self {
        Self(self.0 | Self::MARKED)
    }

    pub const fn unmarked(self) -> Self {
        Self(self.0 & !Self::MARKED)
    }

    pub const fn with_tag(self, tag: u8) -> Self {
        Self(self.0 & !0xff | tag as usize)
    }

    pub const fn is_marked(self) -> bool {
        self.0 & Self::MARKED != 0
    }

    pub const fn size(self) -> usize {
        self.0 >> Self::SIZE_SHIFT
    }

    pub const fn tag(self) -> u8 {
        self.0 as u8
    }
}

/// The fields of a string of `length` bytes. Zeros pad it, and its last byte is the number of those zeros.
pub const fn string_words(length: usize) -> usize {
    length / WORD + 1
}

/// A closure is its entry for one argument, an info word, its entry for all arguments unless the arity is 1, and then
/// its environment. Entries take the closure after the arguments.
///
/// It may have a *second entry*, which takes and gives numbers without their boxes. Its info word then has a code for
/// their kinds, and the four bytes before its entry for all arguments hold the distance from there to the second.
pub mod closure {
    pub const UNARY_ENTRY: usize = 0;
    pub const INFO: usize = 1;
    pub const FULL_ENTRY: usize = 2;
    /// The offset of the arity, a signed byte that is negative for a function of a tuple.
    pub const ARITY_BYTE: usize = 15;
    /// Also the most arguments that one call of a closure passes.
    pub const MAX_ARITY: usize = 127;

    /// The info word of a closure whose scanned fields start at index `environment`.
    pub const fn info(arity: i8, environment: usize) -> usize {
        (arity as u8 as usize) << 56 | environment << 1 | 1
    }

    /// The offset of the half of the info word that has the arity and the code of a second entry.
    pub const SIGNATURE_BYTES: usize = 12;
    pub const SECOND_ENTRY_DISTANCE: i32 = -4;

    /// The same word, for a closure with a second entry.
    pub const fn with_second_entry(info: usize, code: u16) -> usize {
        info | (code as usize) << 40
    }

    pub const fn arity(info: usize) -> i8 {
        (info >> 56) as i8
    }

    pub const fn environment(info: usize) -> usize {
        info << 24 >> 25
    }

    /// The fields that entries and the info word take.
    pub const fn code_words(arity: i8) -> usize {
        if arity == 1 { 2 } else { 3 }
    }
}

/// Allocation moves the pinned register down through the domain's nursery, as far as [`state::LIMIT`].
pub mod nursery {
    /// The most fields in a young block.
    pub const MAX_SIZE: usize = 256;
    /// The nurseries lie in one area of two to this power bytes, which is aligned to its size.
    pub const AREA_BITS: u32 = 37;
    /// The most words, headers included, that one check may reserve.
    pub const MAX_RESERVATION: usize = 384;

    /// The blocks that one check reserves, from the highest address down. The low bits count their words, and each
    /// higher bit says whether so many words are followed by another block, which `Gc.Memprof` needs to know.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct Demand(pub usize);

    impl Demand {
        /// That of a poll.
        pub const NOTHING: Self = Self(0);
        const COUNT_BITS: usize = 9;
        const BOUNDARIES: usize = usize::BITS as usize - Self::COUNT_BITS;

        pub const fn words(self) -> usize {
            self.0 % (1 << Self::COUNT_BITS)
        }

        /// Whether it could tell another block from the last.
        pub const fn has_room(self) -> bool {
            self.words() < Self::BOUNDARIES
        }

        pub const fn with_block(self, size: usize) -> Self {
            let boundary = if self.0 != 0 && self.has_room() { 1 << (Self::COUNT_BITS + self.words()) } else { 0 };
            Self((self.0 | boundary) + size + 1)
        }

        /// For each block, the words from the top of the reservation down to its header.
        pub fn depths(self) -> impl Iterator<Item = usize> {
            (1..Self::BOUNDARIES)
                .filter(move |words| self.0 >> (Self::COUNT_BITS + words) & 1 != 0)
                .chain([self.words()])
        }
    }
}

/// The words of [`symbol::STATE`] that generated code reads, by their offsets in bytes.
pub mod state {
    /// Points at the innermost [`super::Handler`].
    pub const HANDLER: usize = 0;
    /// The lowest address that an allocation may take. It is the highest of all while the thread is interrupted, so
    /// one comparison with the allocation pointer is also a poll.
    pub const LIMIT: usize = 24;
    /// A store into a block must call [`super::symbol::REMEMBER`] first, unless its value is less than this as a signed
    /// number, or the block is young. It is the start of the nurseries' area, except while the heap is being marked.
    pub const BARRIER: usize = 32;
    /// The record's own address.
    pub const ADDRESS: usize = 40;
}

/// The fields of a bigarray's block that generated code reads.
pub mod bigarray {
    pub const DATA: usize = 1;
    /// The first of the untagged sizes.
    pub const DIMENSIONS: usize = 5;
}

/// The record of a `try`, in its function's frame. Raising pops it and jumps to `code`, with the exception in the
/// register of a C function's result.
#[repr(C)]
pub struct Handler {
    pub previous: *const Handler,
    pub frame: usize,
    pub stack: usize,
    pub code: usize,
}

/// The tables that describe call sites, for the collector and for backtraces.
///
/// The section is a sequence of unaligned records, one a function, and of the gaps that patching leaves.
/// Numbers are unsigned LEB128, and a reference is 32
/// bits, relative to its own address:
///
/// ```text
/// function = reference to the code, origin count, origins, site count, sites
/// table    = origin count, origins, places
/// gap      = 32 zero bits, 32 bits that give the length of the whole gap, any bytes
/// origin   = reference to a file's name, name of a definition in it
/// name     = length, bytes
/// site     = bytes from the last return address (or the entry) to this one, stack, root count, roots, place
/// stack    = words from the frame pointer down to the stack pointer, when the call has just returned
/// root     = 2 * words below the frame pointer + (1 if only a debugger will read it)
/// place    = 2 * bytes of frames + (1 at a raise), frames
/// frame    = 1 + origin index, line, first column, further lines, end offset, end column
///          | 0, reference to a table, index of a place in it
/// ```
///
/// A place has a frame for each call that was inlined there, innermost first. A table lies outside this section, and
/// holds the places of a function that other units inline.
pub const FRAME_SECTION: &str = "caml_frames";

/// The runtime's symbols that generated code names. All follow the C convention unless they say otherwise.
pub mod symbol {
    /// `(argc, argv)`: runs the program and exits.
    pub const MAIN: &str = "caml_run_program";
    /// The [`super::Program`], which the start-up object defines.
    pub const PROGRAM: &str = "caml_program";
    /// The thread-local record of [`super::state`].
    pub const STATE: &str = "caml_state";
    /// `(handler, code)`: fills in a handler record and makes it the innermost.
    pub const PUSH_HANDLER: &str = "caml_push_handler";
    /// `(exception)`: raises, starting a backtrace.
    pub const RAISE: &str = "caml_raise_new";
    /// `(exception)`: raises, continuing the backtrace.
    pub const RERAISE: &str = "caml_raise_again";
    /// `(exception)`: raises, leaving the last backtrace as it is.
    pub const RAISE_UNTRACED: &str = "caml_raise_untraced";
    /// A byte that is 0 while every raise is as good as that.
    pub const RECORDS_BACKTRACES: &str = "caml_records_backtraces";
    /// `()`: raises `Division_by_zero`.
    pub const RAISE_DIVISION: &str = "caml_raise_division";
    /// `()`: raises `Invalid_argument "index out of bounds"`.
    pub const RAISE_BOUNDS: &str = "caml_raise_bounds";
    /// `(demand)`: after a reservation or a poll has passed the limit, serves what is pending and repeats it. Keeps the
    /// other registers.
    pub const COLLECT: &str = "caml_collect_and_reserve";
    /// `(size, tag)`, through [`CALL_C`]: gives a block whose fields are `()`.
    pub const ALLOCATE: &str = "caml_alloc";
    /// `(header)`, through [`CALL_C`]: gives a block of the major heap with its fields unset. It never collects.
    pub const ALLOCATE_LARGE: &str = "caml_allocate_large";
    /// `(block)`: records which fields of such a block, now filled, hold young blocks.
    pub const REMEMBER_ALL: &str = "caml_remember_young_fields";
    /// `(field address, value)`: the write barrier, before the store. Keeps all registers.
    pub const REMEMBER: &str = "caml_remember_field";
    /// `(slot address)`: makes a top-level slot, just filled, a root.
    pub const REGISTER_SLOT: &str = "caml_register_slot";
    /// `(function, arguments)`, all in registers: calls C code that may allocate, raise or call back.
    pub const CALL_C: &str = "caml_call_c";
    /// `(function, words, count)`: the same, where the first words fill the registers and `count` more go on the stack.
    pub const CALL_C_WITH_STACK: &str = "caml_call_c_with_stack";
    /// With a count appended, in OCaml's convention: applies a closure of any arity to that many arguments.
    pub const APPLY: &str = "caml_apply_";
    /// The unary entry of every function of a tuple.
    pub const APPLY_TUPLE: &str = "caml_apply_tuple";
    /// The 256 headers of the empty blocks, by tag.
    pub const ATOMS: &str = "caml_atoms";
}

/// What the start-up object tells the runtime.
#[repr(C)]
pub struct Program {
    pub frames_start: *const u8,
    pub frames_end: *const u8,
    /// The units' initialisers, in order, ending with a null. They take nothing, in OCaml's convention.
    pub initialisers: [usize; 0],
}
