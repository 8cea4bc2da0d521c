//! Fills each large block as its fields are computed.
//!
//! Otherwise every field of a long array literal or a large functor body would stay live until the last was ready, and
//! the frame tables of the calls between them would be quadratic.

use std::borrow::Cow;

use pannier_base::Name;
use pannier_middle::ir::closed::Function;
use pannier_middle::ir::{Atom, Block, Foreign, Op, Primitive, Statement};
use pannier_runtime::layout::{nursery, symbol, tag};
use rustc_hash::FxHashMap;

pub fn fill_early(function: &Function) -> Cow<'_, Function> {
    let mut has_large_block = false;
    if function.bound as usize > nursery::MAX_SIZE {
        function.body.each_block(&mut |block| has_large_block |= block.statements.iter().any(|s| large(s).is_some()));
    }
    let mut function = Cow::Borrowed(function);
    if has_large_block {
        function.to_mut().body.each_block_mut(&mut rewrite);
    }
    function
}

/// The tag and the fields, if the statement allocates a large block.
fn large(statement: &Statement) -> Option<(u8, &[Atom])> {
    let (tag, fields) = match &statement.op {
        Op::Primitive(Primitive::Alloc(tag, _), fields) => (*tag, fields),
        Op::Primitive(Primitive::AllocFloats(_), fields) => (tag::DOUBLE_ARRAY, fields),
        _ => return None,
    };
    (fields.len() > nursery::MAX_SIZE && statement.results.len() == 1).then_some((tag, fields))
}

fn rewrite(block: &mut Block) {
    if !block.statements.iter().any(|statement| large(statement).is_some()) {
        return;
    }
    // What goes before each statement, and where each variable of this block has just been bound.
    let mut inserted: Vec<Vec<Statement>> = vec![Vec::new(); block.statements.len()];
    let mut bound_before = FxHashMap::default();
    for (position, statement) in block.statements.iter().enumerate() {
        if let Some((tag, fields)) = large(statement) {
            let ready =
                |field: &Atom| field.as_var().and_then(|var| bound_before.get(&var.id).copied()).unwrap_or(position);
            let allocate = Foreign { name: Name::from(symbol::ALLOCATE), no_alloc: false };
            let op = Op::Foreign(allocate, [Atom::Word(fields.len() as i64), Atom::Word(tag.into())].into());
            let first = fields.iter().map(ready).min().unwrap_or(position);
            inserted[first].push(Statement { results: statement.results.clone(), op, span: statement.span });

            for (index, field) in (0..).zip(fields) {
                let store = match tag {
                    tag::DOUBLE_ARRAY => Primitive::SetFloatField(index),
                    _ => Primitive::SetField { index, immediate: false },
                };
                let op = Op::Primitive(store, [statement.results[0].into(), *field].into());
                inserted[ready(field)].push(Statement { results: Default::default(), op, span: statement.span });
            }
        }
        bound_before.extend(statement.results.iter().map(|result| (result.id, position + 1)));
    }
    let statements =
        std::mem::take(&mut block.statements).into_iter().map(|kept| Some(kept).filter(|s| large(s).is_none()));
    block.statements =
        inserted.into_iter().zip(statements).flat_map(|(before, kept)| before.into_iter().chain(kept)).collect();
}
