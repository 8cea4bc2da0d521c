//! Primitives and C calls whose operands are partly known.

use pannier_base::Span;

use super::Simplifier;
use super::constant::{evaluate, exact_reciprocal};
use super::facts::Fact;
use crate::ir::closed::Contents;
use crate::ir::{
    ArrayKind, Atom, Atoms, BlockKind, Comparison, Effect, FloatOp, Foreign, IntOp, Mutability, Number, Op, Primitive,
    Repr,
};
use crate::summary::Shape;
use crate::{Profile, SummaryKey};

impl Simplifier<'_, '_> {
    /// Gives the primitive's result, or unit, and emits it if it must run. `promised` is what the source says of it.
    pub(super) fn primitive(
        &mut self,
        primitive: Primitive,
        operands: &[Atom],
        promised: Option<Repr>,
        span: Span,
    ) -> Atom {
        let primitive = narrowed(primitive, operands, promised);
        if let (Primitive::ArrayGet(kind) | Primitive::ArraySet(kind), Profile::Release) = (primitive, self.profile) {
            match (kind, self.facts.array_kind(operands[0])) {
                (ArrayKind::Generic, Some(known)) => {
                    let is_read = matches!(primitive, Primitive::ArrayGet(_));
                    let access = if is_read { Primitive::ArrayGet(known) } else { Primitive::ArraySet(known) };
                    return self.array_access(access, operands, promised, span);
                }
                (ArrayKind::Generic, None) | (_, Some(_)) => {}
                (_, None) => self.facts.accessed_as(operands[0], kind),
            }
        }
        if let (Primitive::IntCompare(Comparison::Equal | Comparison::NotEqual), &[remainder, zero @ Atom::Int(0)]) =
            (primitive, operands)
            && let Fact::Computed(Primitive::Int(IntOp::Rem), division) = self.facts.of(remainder)
            && let [dividend, Atom::Int(divisor @ 2..)] = division[..]
            && divisor.count_ones() == 1
        {
            // Whether a power of two divides a number does not depend on its sign.
            let low_bits = self.primitive(Primitive::Int(IntOp::And), &[dividend, Atom::Int(divisor - 1)], None, span);
            return self.primitive(primitive, &[low_bits, zero], promised, span);
        }
        if let (Primitive::Float(FloatOp::Div), &[dividend, Atom::Float(divisor)]) = (primitive, operands)
            && let Some(factor) = exact_reciprocal(f64::from_bits(divisor))
        {
            return self.primitive(Primitive::Float(FloatOp::Mul), &[dividend, Atom::float(factor)], promised, span);
        }
        let known = evaluate(primitive, operands).or_else(|| self.fold(primitive, operands));
        if let Some(result) = known.or_else(|| self.facts.earlier(primitive, operands)) {
            return self.facts.refine(result);
        }
        let op = Op::Primitive(primitive, operands.into());
        let Some(repr) = primitive.signature().result else {
            self.emit(&[], op, span);
            match primitive {
                Primitive::CheckBound => self.facts.remember(primitive, operands, Atom::UNIT),
                _ => self.facts.clobber(),
            }
            return Atom::UNIT;
        };
        let result = self.supply.var(promised.filter(|_| repr == Repr::Value).unwrap_or(repr));
        self.emit(&[result], op, span);
        if matches!(primitive, Primitive::Opaque | Primitive::Atomic(_)) {
            self.facts.clobber();
        }
        self.facts.remember(primitive, operands, result.into());
        let fact = match primitive {
            Primitive::Field(index, Mutability::Immutable) => Fact::Shape(self.field_shape(operands[0], index)),
            Primitive::Alloc(..) | Primitive::AllocFloats(_) | Primitive::Box(_) => {
                Fact::Computed(primitive, operands.into())
            }
            Primitive::Int(IntOp::Rem) => Fact::Computed(primitive, operands.into()),
            _ if primitive.effect() == Effect::Pure => Fact::Computed(primitive, operands.into()),
            _ => Fact::Unknown,
        };
        self.facts.state(result, fact);
        result.into()
    }

    /// An access whose element travels as a value, although the array may be flat.
    pub(super) fn array_access(
        &mut self,
        access: Primitive,
        operands: &[Atom],
        promised: Option<Repr>,
        span: Span,
    ) -> Atom {
        match access {
            Primitive::ArrayGet(ArrayKind::Float) => {
                let raw = self.primitive(access, operands, None, span);
                self.primitive(Primitive::Box(Number::Float), &[raw], None, span)
            }
            Primitive::ArraySet(ArrayKind::Float) => {
                let raw = self.primitive(Primitive::Unbox(Number::Float), &operands[2..], None, span);
                self.primitive(access, &[operands[0], operands[1], raw], None, span)
            }
            Primitive::ArrayGet(ArrayKind::Of(ty)) => self.primitive(access, operands, Some(Repr::Of(ty)), span),
            _ => self.primitive(access, operands, promised, span),
        }
    }

    fn field_shape(&mut self, block: Atom, index: u32) -> Shape {
        let shape = match (block, self.facts.of(block)) {
            (Atom::Slot(slot), _) => self.knowledge.slot(slot),
            (_, Fact::Shape(shape)) => shape.clone(),
            _ => Shape::Unknown,
        };
        match shape {
            Shape::Block(fields) => fields.get(index as usize).cloned().unwrap_or_default(),
            Shape::Instance(unit) => self.knowledge.imported(unit, SummaryKey::Field(index)),
            _ => Shape::Unknown,
        }
    }

    /// Whether a value is certainly not an immediate.
    pub(super) fn is_block(&self, value: Atom) -> bool {
        matches!(value, Atom::Data(_) | Atom::Closure(_))
            || matches!(
                self.facts.of(value),
                Fact::Function { .. }
                    | Fact::Computed(Primitive::Alloc(_, BlockKind::Immutable | BlockKind::Module), _)
                    | Fact::Computed(Primitive::AllocFloats(_) | Primitive::Box(_), _)
            )
    }

    fn fold(&mut self, primitive: Primitive, operands: &[Atom]) -> Option<Atom> {
        if let Some(contents) = static_contents(primitive, operands) {
            return Some(self.data(contents));
        }
        let &first = operands.first()?;
        match (primitive, operands) {
            // The ordinary call will be direct, which is better.
            (Primitive::HasEntry(_), _) if self.known(first).is_some() => return Some(Atom::bool(false)),
            (Primitive::IsInt, _) if first.repr() == Repr::Int => return Some(Atom::bool(true)),
            (Primitive::IsInt, _) if self.is_block(first) => return Some(Atom::bool(false)),
            (Primitive::IntCompare(test @ (Comparison::Equal | Comparison::NotEqual)), &[block, Atom::Int(_)])
                if self.is_block(block) =>
            {
                return Some(Atom::bool(test == Comparison::NotEqual));
            }
            _ => {}
        }
        match (first, self.facts.of(first)) {
            (Atom::Data(symbol), _) => read_static(primitive, self.knowledge.data(symbol)?),
            (_, Fact::Computed(source, inputs)) => read_computed(primitive, *source, inputs),
            _ => {
                let Primitive::Field(index, Mutability::Immutable) = primitive else { return None };
                if let Shape::Global(field) = self.field_shape(first, index) { Some(field) } else { None }
            }
        }
    }

    pub(super) fn foreign(&mut self, function: Foreign, operands: Atoms, repr: Option<Repr>, span: Span) -> Atom {
        if let (&[a, b], Some(test)) = (&operands[..], function.comparison())
            && let Some(result) = self.compare(test, a, b, span)
        {
            return result;
        }
        let result = repr.map(|repr| self.supply.var(repr));
        self.emit(result.as_slice(), Op::Foreign(function, operands), span);
        self.facts.clobber();
        result.map_or(Atom::UNIT, Atom::Var)
    }

    /// Polymorphic comparison of operands whose types have become known. No `test` means `compare`.
    fn compare(&mut self, test: Option<Comparison>, a: Atom, b: Atom, span: Span) -> Option<Atom> {
        let is_equality = matches!(test, Some(Comparison::Equal | Comparison::NotEqual));
        let immediates = [a, b].iter().filter(|operand| operand.repr() == Repr::Int).count();
        if immediates == 2 || (immediates == 1 && is_equality) {
            return Some(self.primitive(test.map_or(Primitive::IntOrder, Primitive::IntCompare), &[a, b], None, span));
        }
        let number = self.number(a).filter(|&number| self.number(b) == Some(number))?;
        let raw = [a, b].map(|operand| self.primitive(Primitive::Unbox(number), &[operand], None, span));
        let primitive = match number {
            Number::Float => test.map_or(Primitive::FloatOrder, Primitive::FloatCompare),
            _ => test.map_or(Primitive::WordOrder, Primitive::WordCompare),
        };
        Some(self.primitive(primitive, &raw, None, span))
    }

    fn number(&mut self, value: Atom) -> Option<Number> {
        if let Repr::Boxed(number) = self.knowledge.repr(value) { Some(number) } else { None }
    }
}

/// An array that gives or takes an immediate is not a float array.
fn narrowed(primitive: Primitive, operands: &[Atom], promised: Option<Repr>) -> Primitive {
    match primitive {
        Primitive::ArrayGet(ArrayKind::Generic) if promised == Some(Repr::Int) => Primitive::ArrayGet(ArrayKind::Int),
        Primitive::ArraySet(ArrayKind::Generic) if operands[2].repr() == Repr::Int => {
            Primitive::ArraySet(ArrayKind::Value)
        }
        _ => primitive,
    }
}

fn bits(constant: Atom) -> Option<u64> {
    match constant {
        Atom::Float(bits) => Some(bits),
        Atom::Word(word) => Some(word as u64),
        _ => None,
    }
}

/// The static block that may stand for an allocation.
fn static_contents(primitive: Primitive, operands: &[Atom]) -> Option<Contents> {
    match primitive {
        Primitive::Alloc(tag, BlockKind::Immutable | BlockKind::Module) => {
            operands.iter().all(|field| field.is_constant()).then(|| Contents::Block(tag, operands.to_vec()))
        }
        Primitive::AllocFloats(Mutability::Immutable) => {
            operands.iter().map(|&field| bits(field)).collect::<Option<_>>().map(Contents::Floats)
        }
        Primitive::Box(number) => Some(Contents::Boxed(number, bits(operands[0])?)),
        _ => None,
    }
}

fn read_static(primitive: Primitive, contents: &Contents) -> Option<Atom> {
    match (primitive, contents) {
        (Primitive::Field(index, Mutability::Immutable), Contents::Block(_, fields)) => {
            fields.get(index as usize).copied()
        }
        (Primitive::Tag(_), Contents::Block(tag, _)) => Some(Atom::Int((*tag).into())),
        (Primitive::FloatField(index, _), Contents::Floats(fields)) => {
            fields.get(index as usize).copied().map(Atom::Float)
        }
        (Primitive::BytesLength, Contents::String(bytes)) => Some(Atom::Int(bytes.len() as i64)),
        (Primitive::Unbox(Number::Float), Contents::Boxed(Number::Float, bits)) => Some(Atom::Float(*bits)),
        (Primitive::Unbox(wanted), Contents::Boxed(number, bits)) if wanted == *number => {
            Some(Atom::Word(*bits as i64))
        }
        _ => None,
    }
}

/// The result of a primitive that undoes `source`, which was applied to `inputs`.
fn read_computed(primitive: Primitive, source: Primitive, inputs: &[Atom]) -> Option<Atom> {
    use BlockKind::{Immutable, Module};
    match (primitive, source) {
        (Primitive::Field(index, Mutability::Immutable), Primitive::Alloc(_, Immutable | Module))
        | (Primitive::FloatField(index, _), Primitive::AllocFloats(Mutability::Immutable)) => {
            inputs.get(index as usize).copied()
        }
        (Primitive::Tag(Mutability::Immutable), Primitive::Alloc(tag, Immutable | Module)) => {
            Some(Atom::Int(tag.into()))
        }
        (Primitive::Unbox(wanted), Primitive::Box(number)) if wanted == number => Some(inputs[0]),
        (Primitive::TagInt, Primitive::UntagInt) | (Primitive::FloatToBits, Primitive::BitsToFloat) => Some(inputs[0]),
        _ => None,
    }
}
