//! Allocation in the nursery, and polls. One check reserves the memory for a whole run of allocations.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Opcode, Value};
use cranelift_codegen::isa::CallConv;
use pannier_middle::ir::{Number, Op, Primitive, Statement};
use pannier_runtime::layout::nursery::Demand;
use pannier_runtime::layout::{Header, nursery, state, symbol, tag};
use smallvec::{SmallVec, smallvec};

use super::calls;
use super::clif::{C, CallKind, Clif, Values, offset};
use super::frame::Frame;
use crate::liveness;
use crate::referent::{self, Referent};

/// Nursery memory that has been checked for. The collector must not run before it is used up.
#[derive(Default)]
pub struct Reservation {
    /// Absent for one statement that is too large for the nursery.
    start: Option<Value>,
    /// Blocks are cut from the end, so that they lie as if each had been allocated on its own.
    words: usize,
}

/// The blocks that an operation allocates.
fn headers(op: &Op) -> SmallVec<[Header; 2]> {
    match op {
        Op::Primitive(Primitive::Alloc(tag, _), fields) => smallvec![Header::new(fields.len(), *tag)],
        Op::Primitive(Primitive::AllocFloats(_), fields) => smallvec![Header::new(fields.len(), tag::DOUBLE_ARRAY)],
        Op::Primitive(Primitive::Box(Number::Float), _) => smallvec![Header::new(1, tag::DOUBLE)],
        Op::Primitive(Primitive::Box(_), _) => smallvec![Header::new(2, tag::CUSTOM)],
        Op::Closures(closures) => closures
            .iter()
            .map(|closure| Header::new(referent::code_words(closure.arity) + closure.captures.len(), tag::CLOSURE))
            .collect(),
        _ => SmallVec::new(),
    }
}

impl Reservation {
    pub fn is_used_up(&self) -> bool {
        self.words == 0
    }

    /// Reserves for the first statement, which allocates, and for those after it up to the next chance of a collection.
    pub fn for_run(frame: &mut Frame, live: &[u32], statements: &[Statement]) -> Self {
        let interrupts = |op: &Op| liveness::may_collect(op) || matches!(op, Op::Join(..) | Op::Try(_));
        let run = statements.iter().map(|statement| &statement.op).take_while(|op| !interrupts(op));
        let mut demand = Demand::NOTHING;
        for headers in run.filter(|op| liveness::allocates(op)).map(headers) {
            let total = demand.words() + headers.iter().map(|header| header.size() + 1).sum::<usize>();
            let is_large = headers.iter().any(|header| header.size() > nursery::MAX_SIZE);
            if is_large || total > nursery::MAX_RESERVATION || !demand.has_room() {
                break;
            }
            demand = headers.iter().fold(demand, |demand, header| demand.with_block(header.size()));
        }
        if demand == Demand::NOTHING {
            // Allocating large blocks never collects, so a token reservation gives the collector its turn first.
            Self::new(frame, live, demand.with_block(0));
            return Self::default();
        }
        Self::new(frame, live, demand)
    }

    pub fn new(frame: &mut Frame, live: &[u32], demand: Demand) -> Self {
        let (clif, words) = (&mut frame.clif, demand.words());
        let top = clif.ins().get_pinned_reg(I64);
        let start = clif.ins().iadd_imm_s(top, -i64::from(offset(words)));
        clif.ins().set_pinned_reg(start);
        check_limit(frame, live, demand);
        Self { start: Some(frame.clif.ins().get_pinned_reg(I64)), words }
    }

    /// A block whose fields are still to be stored.
    pub fn take(&mut self, frame: &mut Frame, header: Header) -> Value {
        let clif = &mut frame.clif;
        let bits = clif.word(header.0 as i64);
        let Some(start) = self.start else {
            let (stub, arguments) = calls::through_stub(clif, Referent::Foreign(symbol::ALLOCATE_LARGE), &[bits]);
            return clif.call(C, stub, &arguments, &[I64])[0];
        };
        self.words -= header.size() + 1;
        clif.store(bits, start, offset(self.words));
        clif.ins().iadd_imm_s(start, i64::from(offset(self.words + 1)))
    }
}

/// Whether a value is a block that [`Reservation::take`] has cut from the nursery.
pub fn is_new(clif: &mut Clif, value: Value) -> bool {
    let graph = &clif.function().dfg;
    let made_by = |value, opcode| graph.value_def(value).inst().filter(|&it| graph.insts[it].opcode() == opcode);
    made_by(value, Opcode::Iadd).is_some_and(|sum| made_by(graph.inst_args(sum)[0], Opcode::GetPinnedReg).is_some())
}

/// Whether the allocation pointer has not passed the limit, which also means that nothing interrupts the thread.
pub fn is_within_limit(clif: &mut Clif) -> Value {
    let (young, limit) = (clif.ins().get_pinned_reg(I64), clif.state(state::LIMIT));
    clif.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, young, limit)
}

/// Has the runtime serve what is pending, and repeat a reservation.
pub fn enter_runtime(frame: &mut Frame, live: &[u32], demand: Demand) {
    let demand = frame.clif.word(demand.0 as i64);
    frame.safepoint(live, CallKind::PLAIN, |clif| {
        clif.call(CallConv::PreserveAll, Referent::Foreign(symbol::COLLECT), &[demand], &[])
    });
}

/// Does that if the limit has been passed. With no demand, this is a poll.
pub fn check_limit(frame: &mut Frame, live: &[u32], demand: Demand) {
    let is_within = is_within_limit(&mut frame.clif);
    let [usual, rare] = frame.clif.branch(is_within);
    frame.clif.switch_to(usual);
    let direct = frame.edge(live, Values::new());
    frame.clif.switch_to(rare);
    frame.clif.mark_cold();
    enter_runtime(frame, live, demand);
    frame.merge(live, &mut [direct, frame.edge(live, Values::new())]);
}

pub fn allocate(frame: &mut Frame, reservation: &mut Reservation, statement: &Statement) {
    let blocks: Values = headers(&statement.op).into_iter().map(|header| reservation.take(frame, header)).collect();
    frame.define_all(&statement.results, &blocks);
    let fill = |frame: &mut Frame, block, constants: &[referent::Constant], operands: &[_]| {
        for (field, &constant) in constants.iter().enumerate() {
            let value = frame.clif.constant(constant);
            frame.clif.store(value, block, offset(field));
        }
        for (field, &operand) in (constants.len()..).zip(operands) {
            let value = frame.value(operand);
            frame.clif.store(value, block, offset(field));
        }
    };
    match &statement.op {
        Op::Closures(closures) => {
            for (closure, &block) in closures.iter().zip(&blocks) {
                let unscanned = closure.captures.iter().take_while(|capture| !capture.repr().is_value()).count();
                let start: SmallVec<[_; 3]> =
                    referent::closure_start(closure.code, closure.arity, closure.unboxing, unscanned).collect();
                fill(frame, block, &start, &closure.captures);
            }
        }
        Op::Primitive(Primitive::Box(number), operands) => {
            fill(
                frame,
                blocks[0],
                referent::custom_operations(*number).map(referent::Constant::Address).as_slice(),
                operands,
            );
        }
        Op::Primitive(_, operands) => fill(frame, blocks[0], &[], operands),
        _ => {}
    }
    if reservation.start.is_none() {
        for block in blocks {
            frame.clif.call(C, Referent::Foreign(symbol::REMEMBER_ALL), &[block], &[]);
        }
    }
}
