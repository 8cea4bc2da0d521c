//! Reading and writing blocks, arrays, strings, bigarrays and slots.
//!
//! The fences are those that OCaml's memory model needs on a processor that may reorder any two accesses. The book's page
//! on the runtime gives the reason for each.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64};
use cranelift_codegen::ir::{AtomicRmwOp, Block, InstBuilder, Type, Value};
use cranelift_codegen::isa::CallConv;
use pannier_middle::ir::{Access, ArrayKind, Atom, AtomicOp, Mutability, Number, Primitive, Scalar, Symbol};
use pannier_runtime::layout::nursery::{AREA_BITS, Demand};
use pannier_runtime::layout::{Header, bigarray, closure, state, symbol, tag};
use smallvec::smallvec;

use super::allocation::{self, Reservation};
use super::clif::{C, Clif, MEMORY, Values, offset};
use super::frame::{Frame, Held};
use super::{arithmetic, calls};
use crate::machine::Fence;
use crate::referent::{self, Referent};

const HEADER: i32 = -8;

/// A base and a displacement. It may point inside a block, so it must not be kept across a collection.
#[derive(Clone, Copy)]
struct Address(Value, i32);

fn field(frame: &mut Frame, block: Atom, index: usize) -> Address {
    Address(frame.value(block), offset(index))
}

/// The element of `1 << scale` bytes at a tagged index.
fn element(frame: &mut Frame, block: Atom, index: Atom, scale: i64) -> Address {
    let block = frame.value(block);
    indexed(frame, block, index, scale)
}

fn bigarray_element(frame: &mut Frame, operands: &[Atom], step: u8) -> Address {
    let start = frame.value(operands[1]);
    indexed(frame, start, operands[2], step.ilog2().into())
}

fn indexed(frame: &mut Frame, block: Value, index: Atom, scale: i64) -> Address {
    let (index, shift, displacement) = match index {
        Atom::Int(index @ 0..0x100_0000) => return Address(block, (index << scale) as i32),
        index if scale == 0 || frame.is_untagged(index) => (frame.untagged(index), scale, 0),
        index if frame.lacks_tag(index) => (frame.doubled(index), scale - 1, 0),
        index => (frame.value(index), scale - 1, -(1 << (scale - 1))),
    };
    let bytes = if shift == 0 { index } else { frame.clif.ins().ishl_imm_u(index, shift) };
    Address(frame.clif.ins().iadd(block, bytes), displacement)
}

fn array_element(frame: &mut Frame, operands: &[Atom]) -> Address {
    element(frame, operands[0], operands[1], 3)
}

fn size_in_words(clif: &mut Clif, block: Value) -> Value {
    let header = clif.load(I64, block, HEADER);
    clif.ins().ushr_imm_u(header, i64::from(Header::SIZE_SHIFT))
}

/// Emits a primitive that touches memory, and gives its result if it has one, which is of type `ty`.
pub fn access(frame: &mut Frame, primitive: Primitive, operands: &[Atom], ty: Type) -> Option<Held> {
    let Address(base, displacement) = match primitive {
        Primitive::Field(index, _) | Primitive::FloatField(index, _) => field(frame, operands[0], index as usize),
        Primitive::Capture(arity, index) => field(frame, operands[0], referent::code_words(arity) + index as usize),
        Primitive::Unbox(Number::Float) => field(frame, operands[0], 0),
        Primitive::Unbox(Number::Int64 | Number::Nativeint) => field(frame, operands[0], 1),
        Primitive::ArrayGet(_) => array_element(frame, operands),
        Primitive::Unbox(Number::Int32) | Primitive::Tag(_) | Primitive::ArrayLength | Primitive::BytesLength => {
            return Some(measure(frame, primitive, operands[0]));
        }
        Primitive::BytesGet(access) => return Some(read_bytes(frame, access, operands)),
        Primitive::BigarrayDimension(axis) => {
            let Address(base, displacement) = field(frame, operands[0], bigarray::DIMENSIONS + usize::from(axis));
            let size = frame.clif.load(I64, base, displacement);
            return Some(Held::Doubled(frame.clif.ins().iadd(size, size)));
        }
        Primitive::BigarrayAddress(step) => {
            let array = frame.value(operands[0]);
            let data = frame.clif.load(I64, array, offset(bigarray::DATA));
            let Address(base, displacement) = indexed(frame, data, operands[1], step.ilog2().into());
            return Some(Held::Plain(frame.clif.add_constant(base, displacement.into())));
        }
        Primitive::BigarrayGet(scalar, step) => {
            let address = bigarray_element(frame, operands, step);
            let element = load(&mut frame.clif, scalar, address);
            return Some(if scalar.is_short() { Held::Untagged(element) } else { Held::Plain(element) });
        }
        Primitive::HasEntry(unboxing) => {
            let wanted = closure::with_second_entry(closure::info(unboxing.arity() as i8, 0), unboxing.code()) >> 32;
            let closure = frame.value(operands[0]);
            let found = frame.clif.load(I32, closure, closure::SIGNATURE_BYTES as i32);
            return Some(Held::Test {
                value: frame.clif.ins().icmp_imm_u(IntCC::Equal, found, wanted as i64),
                negated: false,
            });
        }
        Primitive::Atomic(op) => return Some(atomic(frame, op, operands)),
        Primitive::Alloc(tag, _) => return Some(empty_block(&mut frame.clif, tag)),
        Primitive::AllocFloats(_) => return Some(empty_block(&mut frame.clif, 0)),
        _ => {
            act(frame, primitive, operands);
            return None;
        }
    };
    Some(Held::Plain(frame.clif.load(ty, base, displacement)))
}

fn measure(frame: &mut Frame, primitive: Primitive, block: Atom) -> Held {
    let block = frame.value(block);
    let clif = &mut frame.clif;
    match primitive {
        Primitive::Unbox(_) => Held::Plain(clif.ins().sload32(MEMORY, block, offset(1))),
        Primitive::Tag(mutability) => {
            let tag = clif.ins().uload8(I64, MEMORY, block, HEADER);
            if mutability == Mutability::Mutable {
                // The tag of a lazy value says what its field holds.
                clif.fence(Fence::AfterLoads);
            }
            Held::Untagged(tag)
        }
        Primitive::ArrayLength => {
            let header = clif.load(I64, block, HEADER);
            Held::Loose(clif.ins().ushr_imm_u(header, i64::from(Header::SIZE_SHIFT - 1)))
        }
        _ => {
            let words = size_in_words(clif, block);
            let bytes = clif.ins().ishl_imm_u(words, 3);
            let end = clif.ins().iadd(block, bytes);
            let padding = clif.ins().uload8(I64, MEMORY, end, -1);
            // Both sums are then addresses, and the shift is no instruction.
            let less = clif.ins().bnot(padding);
            Held::Untagged(clif.ins().iadd(less, bytes))
        }
    }
}

fn empty_block(clif: &mut Clif, tag: u8) -> Held {
    let atoms = clif.address(Referent::Foreign(symbol::ATOMS));
    Held::Plain(clif.ins().iadd_imm_s(atoms, i64::from(offset(usize::from(tag) + 1))))
}

fn load(clif: &mut Clif, scalar: Scalar, Address(base, displacement): Address) -> Value {
    match scalar {
        Scalar::I8 => clif.ins().sload8(I64, MEMORY, base, displacement),
        Scalar::U8 => clif.ins().uload8(I64, MEMORY, base, displacement),
        Scalar::I16 => clif.ins().sload16(I64, MEMORY, base, displacement),
        Scalar::U16 => clif.ins().uload16(I64, MEMORY, base, displacement),
        Scalar::I32 => clif.ins().sload32(MEMORY, base, displacement),
        Scalar::I64 => clif.load(I64, base, displacement),
        Scalar::F64 => clif.load(F64, base, displacement),
        Scalar::F32 => {
            let single = clif.load(F32, base, displacement);
            clif.ins().fpromote(F64, single)
        }
    }
}

fn store(clif: &mut Clif, scalar: Scalar, Address(base, displacement): Address, value: Value) {
    let value = if scalar == Scalar::F32 { clif.ins().fdemote(F32, value) } else { value };
    let ins = clif.ins();
    match scalar {
        Scalar::I8 | Scalar::U8 => ins.istore8(MEMORY, value, base, displacement),
        Scalar::I16 | Scalar::U16 => ins.istore16(MEMORY, value, base, displacement),
        Scalar::I32 => ins.istore32(MEMORY, value, base, displacement),
        Scalar::I64 | Scalar::F32 | Scalar::F64 => ins.store(MEMORY, value, base, displacement),
    };
}

fn read_bytes(frame: &mut Frame, access: Access, operands: &[Atom]) -> Held {
    let address = element(frame, operands[0], operands[1], 0);
    let value = load(&mut frame.clif, access.scalar(), address);
    if matches!(access, Access::Bits8 | Access::Bits16) { Held::Untagged(value) } else { Held::Plain(value) }
}

fn write_bytes(frame: &mut Frame, access: Access, operands: &[Atom]) {
    let address = element(frame, operands[0], operands[1], 0);
    let is_int = matches!(access, Access::Bits8 | Access::Bits16);
    let value = if is_int { frame.untagged(operands[2]) } else { frame.value(operands[2]) };
    store(&mut frame.clif, access.scalar(), address, value);
}

/// Emits a primitive that has no result.
fn act(frame: &mut Frame, primitive: Primitive, operands: &[Atom]) {
    let (address, needs_barrier) = match primitive {
        Primitive::SetField { index, immediate } => (field(frame, operands[0], index as usize), !immediate),
        Primitive::SetFloatField(index) => (field(frame, operands[0], index as usize), false),
        Primitive::ArraySet(ArrayKind::Generic) => return generic_array_set(frame, operands),
        Primitive::ArraySet(kind) => (array_element(frame, operands), kind == ArrayKind::Value),
        Primitive::BytesSet(access) => return write_bytes(frame, access, operands),
        Primitive::BigarraySet(scalar, step) => {
            let (address, value) = (bigarray_element(frame, operands, step), frame.value(operands[3]));
            return store(&mut frame.clif, scalar, address, value);
        }
        Primitive::Shadow(..) => return frame.overwrite(operands[0], operands[1]),
        Primitive::CheckBound => {
            let [index, length] = match frame.held(operands[1]) {
                // A tagged index is odd, so the lowest bit of the length decides nothing.
                Held::Doubled(length) | Held::Loose(length) => [frame.value(operands[0]), length],
                Held::Untagged(length) => [frame.untagged(operands[0]), length],
                _ => arithmetic::comparable(frame, operands),
            };
            let is_inside = frame.clif.ins().icmp(IntCC::UnsignedLessThan, index, length);
            return calls::check(frame, is_inside, symbol::RAISE_BOUNDS);
        }
        _ => unreachable!("{primitive:?} is arithmetic or allocates"),
    };
    let contents = operands[operands.len() - 1];
    let value = frame.value(contents);
    write(&mut frame.clif, address, value, needs_barrier && may_be_in_heap(contents));
}

fn may_be_in_heap(atom: Atom) -> bool {
    atom.repr().is_root() && !atom.is_constant()
}

fn write(clif: &mut Clif, address: Address, value: Value, needs_barrier: bool) {
    if needs_barrier {
        barrier(clif, address, value);
        clif.store_releasing(value, address.0, address.1);
    } else {
        clif.fence(Fence::AfterLoads);
        clif.store(value, address.0, address.1);
    }
}

fn barrier(clif: &mut Clif, Address(base, displacement): Address, value: Value) {
    let (least, done) = (clif.state(state::BARRIER), clif.new_block());
    // A new block never passes the test of the value, but often goes into another, as when a list is built in order.
    let is_ignored = if allocation::is_new(clif, value) {
        let difference = clif.ins().bxor(base, least);
        let area = clif.ins().ushr_imm_u(difference, i64::from(AREA_BITS));
        clif.ins().icmp_imm_s(IntCC::Equal, area, 0)
    } else {
        clif.ins().icmp(IntCC::SignedLessThan, value, least)
    };
    clif.usually_jump(is_ignored, done, &[]);
    let address = clif.ins().iadd_imm_s(base, i64::from(displacement));
    clif.call(CallConv::PreserveAll, Referent::Foreign(symbol::REMEMBER), &[address, value], &[]);
    clif.jump(done, &[]);
    clif.switch_to(done);
}

fn atomic(frame: &mut Frame, op: AtomicOp, operands: &[Atom]) -> Held {
    let (cell, last) = (frame.value(operands[0]), operands[operands.len() - 1]);
    let new = if op == AtomicOp::FetchAndAdd { frame.doubled(last) } else { frame.value(last) };
    if matches!(op, AtomicOp::Exchange | AtomicOp::CompareAndSet) && may_be_in_heap(last) {
        barrier(&mut frame.clif, Address(cell, 0), new);
    }
    let expected = (op == AtomicOp::CompareAndSet).then(|| frame.value(operands[1]));
    let clif = &mut frame.clif;
    clif.fence(Fence::AfterLoads);
    let before = match (op, expected) {
        (AtomicOp::Load, _) => return Held::Plain(clif.ins().atomic_load(I64, MEMORY, cell)),
        (_, Some(expected)) => clif.ins().atomic_cas(MEMORY, cell, expected, new),
        (AtomicOp::FetchAndAdd, _) => clif.ins().atomic_rmw(I64, MEMORY, AtomicRmwOp::Add, cell, new),
        _ => clif.ins().atomic_rmw(I64, MEMORY, AtomicRmwOp::Xchg, cell, new),
    };
    clif.fence(Fence::BetweenStores);
    match expected {
        Some(expected) => Held::Test { value: clif.ins().icmp(IntCC::Equal, before, expected), negated: false },
        None => Held::Plain(before),
    }
}

/// Branches on whether an array holds unboxed floats.
fn branch_on_floats(frame: &mut Frame, array: Atom) -> [Block; 2] {
    let array = frame.value(array);
    let tag = frame.clif.load(I8, array, HEADER);
    let holds_floats = frame.clif.ins().icmp_imm_u(IntCC::Equal, tag, i64::from(tag::DOUBLE_ARRAY));
    frame.clif.branch(holds_floats)
}

pub fn generic_array_get(frame: &mut Frame, operands: &[Atom], live: &[u32]) -> Values {
    let Address(base, displacement) = array_element(frame, operands);
    let word = frame.clif.load(I64, base, displacement);
    let [floats, values] = branch_on_floats(frame, operands[0]);
    frame.clif.switch_to(values);
    let direct = frame.edge(live, smallvec![word]);

    frame.clif.switch_to(floats);
    frame.clif.mark_cold();
    let boxed = Reservation::new(frame, live, Demand::NOTHING.with_block(1)).take(frame, Header::new(1, tag::DOUBLE));
    frame.clif.mark_cold();
    frame.clif.store(word, boxed, 0);
    frame.merge(live, &mut [direct, frame.edge(live, smallvec![boxed])])
}

fn generic_array_set(frame: &mut Frame, operands: &[Atom]) {
    let (address, value) = (array_element(frame, operands), frame.value(operands[2]));
    if !operands[2].repr().is_root() {
        return write(&mut frame.clif, address, value, false);
    }
    let [floats, values] = branch_on_floats(frame, operands[0]);
    let clif = &mut frame.clif;
    let done = clif.new_block();
    clif.switch_to(values);
    write(clif, address, value, may_be_in_heap(operands[2]));
    clif.jump(done, &[]);

    clif.switch_to(floats);
    clif.mark_cold();
    let float = clif.load(F64, value, 0);
    write(clif, address, float, false);
    clif.jump(done, &[]);
    clif.switch_to(done);
}

pub fn fill_slot(frame: &mut Frame, slot: Symbol, contents: Atom) {
    let value = frame.value(contents);
    let address = frame.clif.address(Referent::Item(slot));
    frame.clif.store(value, address, 0);
    if may_be_in_heap(contents) {
        frame.clif.call(C, Referent::Foreign(symbol::REGISTER_SLOT), &[address], &[]);
    }
}
