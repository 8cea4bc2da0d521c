//! The automaton that runs the tables of a generated lexer.
//!
//! A table is a string of little-endian 16-bit integers. A state with a negative base accepts. Any other has its
//! transitions at its base plus the byte, wherever the check table names it as their owner, and a default.

use crate::fail;
use crate::value::Value;

/// The fields of `Lexing.lex_tables`. The five tables of transitions come twice: for states, then for register code.
mod table {
    pub const OF_STATES: usize = 0;
    pub const OF_CODE: usize = 5;
    pub const CODE: usize = 10;
}

/// The fields of `Lexing.lexbuf`.
mod lexbuf {
    pub const BUFFER: usize = 1;
    pub const LENGTH: usize = 2;
    pub const START: usize = 4;
    pub const CURRENT: usize = 5;
    pub const LAST: usize = 6;
    pub const LAST_ACTION: usize = 7;
    pub const AT_END: usize = 8;
    pub const REGISTERS: usize = 9;
}

/// The symbol that follows the 256 bytes.
const END_OF_INPUT: isize = 256;
const UNSET: Value = Value::int(-1);

#[derive(Clone, Copy)]
struct Table(*const i16);

impl Table {
    #[inline]
    unsafe fn at(self, index: isize) -> isize {
        // SAFETY: a generator's tables are indexed only within their bounds, by the crate's contract.
        unsafe { self.0.offset(index).read() }.into()
    }
}

/// The tables of transitions: those of the states, or those of the code.
#[derive(Clone, Copy)]
struct Transitions {
    base: Table,
    backtrack: Table,
    default: Table,
    transition: Table,
    check: Table,
}

impl Transitions {
    unsafe fn of(tables: Value, first: usize) -> Self {
        let [base, backtrack, default, transition, check] =
            std::array::from_fn(|index| Table(tables.field(first + index).0 as *const i16));
        Self { base, backtrack, default, transition, check }
    }

    #[inline]
    unsafe fn follow(self, state: isize, index: isize) -> isize {
        if self.check.at(index) == state { self.transition.at(index) } else { self.default.at(state) }
    }
}

/// Code is pairs of a target and a source register. 255 as a target ends it, and as a source stands for `fresh`.
unsafe fn move_registers(tables: Value, start: isize, buffer: Value, fresh: Value) {
    let registers = buffer.field(lexbuf::REGISTERS);
    let code = tables.field(table::CODE);
    let (moves, _) = code.bytes()[start as usize..].as_chunks();
    for &[target, source] in moves.iter().take_while(|[target, _]| *target != 255) {
        let position = if source == 255 { fresh } else { registers.field(source.into()) };
        registers.set_field_unrecorded(target.into(), position);
    }
}

/// Gives the number of an action, or the complement of the state in which to resume once there is more input.
unsafe fn run<const REGISTERS: bool>(tables: Value, state: Value, buffer: Value) -> Value {
    let set = |field, n| buffer.set_field_unrecorded(field, n);
    let mut position = buffer.field(lexbuf::CURRENT).as_usize();
    let mut state = state.as_int();
    if state >= 0 {
        set(lexbuf::START, Value::usize(position));
        set(lexbuf::LAST, Value::usize(position));
        set(lexbuf::LAST_ACTION, UNSET);
    } else {
        state = !state;
    }
    let text = buffer.field(lexbuf::BUFFER);
    let input = &text.bytes()[..buffer.field(lexbuf::LENGTH).as_usize()];
    let (states, code) = (Transitions::of(tables, table::OF_STATES), Transitions::of(tables, table::OF_CODE));
    let tag_by = |table: Table, state| {
        if REGISTERS {
            move_registers(tables, table.at(state), buffer, UNSET);
        }
    };
    let outcome = 'states: loop {
        let base = states.base.at(state);
        if base < 0 {
            tag_by(code.base, state);
            break !base;
        }
        let action = states.backtrack.at(state);
        // While the state stays the same, as it does through a word, no byte has to wait for the last one's lookup.
        state = loop {
            if action >= 0 {
                tag_by(code.backtrack, state);
                set(lexbuf::LAST, Value::usize(position));
                set(lexbuf::LAST_ACTION, Value::int(action));
            }
            let symbol = match input.get(position) {
                Some(&byte) => byte.into(),
                None if buffer.field(lexbuf::AT_END).as_bool() => END_OF_INPUT,
                None => break 'states !state,
            };
            let next = states.follow(state, base + symbol);
            if next < 0 {
                position = buffer.field(lexbuf::LAST).as_usize();
                set(lexbuf::CURRENT, Value::usize(position));
                match buffer.field(lexbuf::LAST_ACTION) {
                    UNSET => fail::failure("lexing: empty token"),
                    action => break 'states action.as_int(),
                }
            }
            if symbol == END_OF_INPUT {
                // A terminal may have more to give after an end of input has been consumed.
                set(lexbuf::AT_END, Value::FALSE);
            } else {
                position += 1;
            }
            if REGISTERS && let start @ 1.. = code.follow(state, code.base.at(state) + symbol) {
                move_registers(tables, start, buffer, Value::usize(position));
            }
            if next != state {
                break next;
            }
        };
    };
    set(lexbuf::CURRENT, Value::usize(position));
    Value::int(outcome)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_lex_engine(tables: Value, state: Value, buffer: Value) -> Value {
    run::<false>(tables, state, buffer)
}

/// For lexers that bind parts of a token with `as`.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_new_lex_engine(tables: Value, state: Value, buffer: Value) -> Value {
    run::<true>(tables, state, buffer)
}
