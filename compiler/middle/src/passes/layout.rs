//! The forms in which a value can travel to a join point or a function, and the code that converts between them.

use pannier_base::Span;

use crate::ir::{Atom, Atoms, BlockKind, Mutability, Number, Op, Primitive, Repr, Statement, Supply, Var, Vars, atoms};

pub(super) const MOST_FIELDS: usize = 6;
pub(super) const FLOATS: u8 = super::arrays::FLOAT_ARRAY_TAG as u8;

/// How a value travels.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Layout {
    Whole(Repr),
    Unboxed(Number),
    /// As the fields of an immutable block with this tag, which may be that of a record of floats.
    Fields(u8, Vec<Layout>),
}

impl Layout {
    /// A block whose fields travel as they are.
    pub fn fields(tag: u8, count: usize) -> Self {
        Self::Fields(tag, vec![Self::Whole(if tag == FLOATS { Repr::Float } else { Repr::Value }); count])
    }

    pub fn reprs(&self) -> Vec<Repr> {
        match self {
            Self::Whole(repr) => vec![*repr],
            Self::Unboxed(number) => vec![number.unboxed()],
            Self::Fields(_, fields) => fields.iter().flat_map(Self::reprs).collect(),
        }
    }

    fn repr(&self) -> Repr {
        match self {
            Self::Whole(repr) => *repr,
            Self::Unboxed(number) => Repr::Boxed(*number),
            Self::Fields(..) => Repr::Value,
        }
    }

    /// Adds to `pieces` what `value` travels as, and to `code` the statements that compute it.
    pub fn take_apart(&self, value: Atom, pieces: &mut Atoms, code: &mut Vec<Statement>, supply: &mut Supply) {
        match self {
            Self::Whole(_) => pieces.push(value),
            Self::Unboxed(number) => {
                let raw = supply.var(number.unboxed());
                code.push(Statement::primitive(raw, Primitive::Unbox(*number), &[value], Span::default()));
                pieces.push(raw.into());
            }
            Self::Fields(tag, fields) => {
                let read = if *tag == FLOATS { Primitive::FloatField } else { Primitive::Field };
                for (index, layout) in (0..).zip(fields) {
                    let (field, read) = (supply.var(layout.repr()), read(index, Mutability::Immutable));
                    code.push(Statement::primitive(field, read, &[value], Span::default()));
                    layout.take_apart(field.into(), pieces, code, supply);
                }
            }
        }
    }

    /// Adds to `pieces` the variables that receive `whole`, and to `code` the statements that bind it to them.
    pub fn put_together(&self, whole: Var, pieces: &mut Vars, code: &mut Vec<Statement>, supply: &mut Supply) {
        match self {
            Self::Whole(_) => pieces.push(whole),
            Self::Unboxed(number) => {
                let raw = supply.var(number.unboxed());
                pieces.push(raw);
                code.push(Statement::primitive(whole, Primitive::Box(*number), &[raw.into()], Span::default()));
            }
            Self::Fields(tag, layouts) => {
                let fields: Vars = layouts.iter().map(|layout| supply.var(layout.repr())).collect();
                layouts
                    .iter()
                    .zip(&fields)
                    .for_each(|(layout, &field)| layout.put_together(field, pieces, code, supply));
                let alloc = match *tag {
                    FLOATS => Primitive::AllocFloats(Mutability::Immutable),
                    tag => Primitive::Alloc(tag, BlockKind::Immutable),
                };
                code.push(Statement::primitive(whole, alloc, &atoms(&fields), Span::default()));
            }
        }
    }
}

/// The tag with which to rebuild a block from its [`projections`].
pub(super) fn tag_for(fields: &[Var]) -> u8 {
    if fields[0].repr == Repr::Float { FLOATS } else { 0 }
}

/// The variables that hold the first fields of `block`, if `code` starts by reading them and nothing else uses it.
/// Whoever provides the block may then read them instead.
pub(super) fn projections(block: Var, code: &[Statement], uses: &[u32]) -> Option<Vec<Var>> {
    let is_primitive = |statement: &&Statement| matches!(statement.op, Op::Primitive(..));
    let read = |statement: &Statement| match &statement.op {
        Op::Primitive(
            Primitive::Field(index, Mutability::Immutable) | Primitive::FloatField(index, Mutability::Immutable),
            operands,
        ) if operands[0] == block.into() => Some((*index, statement.results[0])),
        _ => None,
    };
    let count = *uses.get(block.index()).filter(|&&count| (2..=MOST_FIELDS).contains(&(count as usize)))?;
    let mut reads: Vec<_> = code.iter().take_while(is_primitive).filter_map(read).collect();
    reads.sort_by_key(|&(index, _)| index);
    reads.iter().map(|&(index, _)| index).eq(0..count).then(|| reads.into_iter().map(|(_, field)| field).collect())
}
