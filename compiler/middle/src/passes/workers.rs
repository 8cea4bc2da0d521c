//! Passes floats, boxed integers, tuples and records of floats to and from static functions without their boxes.
//!
//! The body moves to a worker with the unboxed signature. The function becomes a wrapper that callers inline, in this
//! unit and in others. A result is unboxed only if every tail call goes to a worker that returns it the same way, so
//! a chain of tail calls passes through at most one wrapper that has to wait for its worker.

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, FLOATS, Layout, projections, tag_for};
use crate::ir::{
    Atom, Atoms, Block, BlockKind, Call, Callee, End, Function, FunctionKind, Inline, Mutability, Op, Primitive, Repr,
    Statement, Supply, Symbol, Var, Vars, atoms,
};
use crate::knowledge::Knowledge;
use crate::program::Program;
use crate::template::{SMALL, size};

const WHOLE: Layout = Layout::Whole(Repr::Value);
/// Larger blocks, other than tuples and records of floats, are mostly the nodes of trees, which callers would only
/// build again.
const MOST_FIELDS: usize = 3;
/// With more parameters than this, the fields of a tuple would not travel in registers.
const MOST_SPREAD: usize = 4;

pub(super) fn run(program: &mut Program) -> bool {
    let Program { body, supply, symbols, knowledge, .. } = program;
    let uses = body.use_counts(supply.bound());
    let mut called = FxHashSet::default();
    body.each_block(&mut |block| block.calls(&mut |call| _ = called.insert(call.callee.function())));
    let mut drafts = Vec::new();
    body.each_static(&mut |function| {
        let is_inlined = function.inline == Inline::Always
            || (function.inline == Inline::Default && size(&function.body, SMALL / 2, knowledge).is_some());
        let is_only_a_closure = function.name == Function::ANONYMOUS && !called.contains(&Atom::Closure(function.code));
        if matches!(function.kind, FunctionKind::Plain | FunctionKind::Worker) && !is_inlined && !is_only_a_closure {
            drafts.push(Draft::new(function, &uses, knowledge));
        }
    });
    settle_results(&mut drafts);
    let mut plans = FxHashMap::default();
    for Draft { code, parameters, result, .. } in drafts {
        let result = result.filter(|result| !matches!(result, Layout::Whole(_)));
        if result.is_some() || parameters.iter().any(|layout| !matches!(layout, Layout::Whole(_))) {
            plans.insert(code, Plan { worker: symbols.fresh(code.child("unboxed")), parameters, result });
        }
    }
    body.split_statics(&mut |function| {
        let plan = plans.get(&function.code)?;
        let wrapper = wrapper(function, plan, supply);
        into_worker(function, plan, &plans, supply);
        Some(wrapper)
    })
}

/// A function's signature as far as its own body decides it.
struct Draft {
    code: Symbol,
    parameters: Vec<Layout>,
    /// `None` until a return is seen.
    result: Option<Layout>,
    tail_calls: Vec<Atom>,
}

impl Draft {
    fn new(function: &Function, uses: &[u32], knowledge: &mut Knowledge) -> Self {
        let parameters = parameter_layouts(function, uses);
        let unboxed =
            function.parameters.iter().zip(&parameters).filter(|(_, layout)| matches!(layout, Layout::Unboxed(_)));
        // The values that would be allocated only to be returned, with the layout of each.
        let mut fresh: FxHashMap<_, _> = unboxed.map(|(&var, layout)| (Atom::Var(var), layout.clone())).collect();
        let (mut result, mut saves, mut tail_calls) = (None, false, Vec::new());
        let most_fields = if function.returns_tuple { layout::MOST_FIELDS } else { MOST_FIELDS };
        function.body.each_local_block(&mut |block| {
            for Statement { results, op, .. } in &block.statements {
                let layout = match op {
                    Op::Primitive(Primitive::Box(number), _) => Layout::Unboxed(*number),
                    Op::Primitive(Primitive::AllocFloats(Mutability::Immutable), fields)
                        if fields.len() <= layout::MOST_FIELDS && uses[results[0].index()] == 1 =>
                    {
                        Layout::fields(FLOATS, fields.len())
                    }
                    Op::Primitive(Primitive::Alloc(tag, BlockKind::Immutable), fields)
                        if (2..=most_fields).contains(&fields.len()) && uses[results[0].index()] == 1 =>
                    {
                        let number =
                            |field| fresh.get(field).filter(|layout| matches!(layout, Layout::Unboxed(_))).cloned();
                        Layout::Fields(*tag, fields.iter().map(|field| number(field).unwrap_or(WHOLE)).collect())
                    }
                    _ => continue,
                };
                fresh.insert(results[0].into(), layout);
            }
            match &block.end {
                End::TailCall(call, _) => tail_calls.push(call.callee.function()),
                End::Return(values) => {
                    saves |= fresh.contains_key(&values[0]);
                    let layout = fresh.get(&values[0]).cloned().unwrap_or_else(|| match knowledge.repr(values[0]) {
                        Repr::Boxed(number) => Layout::Unboxed(number),
                        _ => WHOLE,
                    });
                    result = Some(result.take().map_or(layout.clone(), |other| meet(&layout, &other)));
                }
                _ => {}
            }
        });
        let is_value = matches!(function.results[..], [repr] if repr.is_value());
        let result = if is_value && (saves || !tail_calls.is_empty()) { result } else { Some(WHOLE) };
        Self { code: function.code, parameters, result, tail_calls }
    }
}

fn meet(a: &Layout, b: &Layout) -> Layout {
    match (a, b) {
        (Layout::Fields(tag, a), Layout::Fields(other, b)) if tag == other && a.len() == b.len() => {
            Layout::Fields(*tag, a.iter().zip(b).map(|(a, b)| meet(a, b)).collect())
        }
        _ if a == b => a.clone(),
        _ => WHOLE,
    }
}

/// A number is passed unboxed if the body computes with it or passes it on directly, and never needs its box.
/// A small block is passed as its fields if the body starts by taking it apart.
fn parameter_layouts(function: &Function, uses: &[u32]) -> Vec<Layout> {
    let has_room = function.parameters.len() <= MOST_SPREAD;
    let fields = |&parameter: &Var| {
        let fields = projections(parameter, &function.body.statements, uses)?;
        // A worker that starts by reading other values is mostly the step of a recursion over a tree.
        let is_tuple = function.kind == FunctionKind::Plain || fields.iter().all(|field| field.repr != Repr::Value);
        (has_room && is_tuple && (fields.len() <= MOST_FIELDS || tag_for(&fields) == FLOATS)).then_some(fields)
    };
    let tuples: Vec<_> = function.parameters.iter().map(fields).collect();
    let mut numbers: FxHashMap<Atom, _> = FxHashMap::default();
    for &parameter in function.parameters.iter().chain(tuples.iter().flatten().flatten()) {
        if let Repr::Boxed(number) = parameter.repr {
            numbers.insert(parameter.into(), number);
        }
    }
    // A specialised functor's types say nothing, but what is unboxed before anything else happens must be a number.
    for statement in &function.body.statements {
        match &statement.op {
            Op::Primitive(Primitive::Unbox(number), operands) => _ = numbers.insert(operands[0], *number),
            Op::Primitive(..) => {}
            _ => break,
        }
    }
    let (mut wanted, mut boxed) = (FxHashSet::default(), FxHashSet::default());
    if !numbers.is_empty() {
        function.body.each_local_block(&mut |block| {
            for Statement { op, .. } in &block.statements {
                let is_raw = matches!(
                    op,
                    Op::Primitive(Primitive::Unbox(_), _) | Op::Call(Call { callee: Callee::Direct { .. }, .. })
                );
                op.operands(&mut |&operand| _ = if is_raw { &mut wanted } else { &mut boxed }.insert(operand));
                if let Op::Functions(_) = op {
                    op.blocks(&mut |body| body.each_operand(&mut |&operand| _ = boxed.insert(operand)));
                }
            }
            match &block.end {
                End::TailCall(Call { callee: Callee::Direct { .. }, arguments, .. }, _) => {
                    wanted.extend(arguments.iter().copied())
                }
                End::Return(_) => {}
                end => end.operands(&mut |&operand| _ = boxed.insert(operand)),
            }
        });
    }
    let layout = |&parameter: &Var| match numbers.get(&parameter.into()) {
        Some(&number) if wanted.contains(&parameter.into()) && !boxed.contains(&parameter.into()) => {
            Layout::Unboxed(number)
        }
        _ => Layout::Whole(parameter.repr),
    };
    let spread = |(parameter, fields): (&Var, &Option<Vec<Var>>)| match fields {
        Some(fields) => Layout::Fields(tag_for(fields), fields.iter().map(layout).collect()),
        None => layout(parameter),
    };
    function.parameters.iter().zip(&tuples).map(spread).collect()
}

/// Leaves a result unboxed only where each function that is tail-called returns the same.
fn settle_results(drafts: &mut [Draft]) {
    let positions: FxHashMap<_, _> =
        drafts.iter().enumerate().map(|(at, draft)| (Atom::Closure(draft.code), at)).collect();
    let result_of = |drafts: &[Draft], callee: &Atom| drafts[*positions.get(callee)?].result.clone();
    for at in 0..drafts.len() {
        if drafts[at].result.is_none() {
            drafts[at].result =
                drafts[at].tail_calls.iter().find_map(|callee| result_of(drafts, callee)).or(Some(WHOLE));
        }
    }
    let mut settled = false;
    while !std::mem::replace(&mut settled, true) {
        for at in 0..drafts.len() {
            let Draft { result, tail_calls, .. } = &drafts[at];
            if *result != Some(WHOLE) && tail_calls.iter().any(|callee| result_of(drafts, callee) != *result) {
                (drafts[at].result, settled) = (Some(WHOLE), false);
            }
        }
    }
}

struct Plan {
    worker: Symbol,
    parameters: Vec<Layout>,
    /// `None` if the result stays as it is.
    result: Option<Layout>,
}

impl Plan {
    /// A call of the worker with the wrapper's arguments, which `code` takes apart.
    fn call(&self, arguments: &[Atom], code: &mut Vec<Statement>, supply: &mut Supply) -> Call {
        let mut pieces = Atoms::new();
        for (layout, &argument) in self.parameters.iter().zip(arguments) {
            layout.take_apart(argument, &mut pieces, code, supply);
        }
        Call::new(Atom::Closure(self.worker), &pieces)
    }
}

fn wrapper(function: &Function, plan: &Plan, supply: &mut Supply) -> Function {
    let parameters: Vec<_> = function.parameters.iter().map(|parameter| supply.var(parameter.repr)).collect();
    let mut statements = Vec::new();
    let call = plan.call(&atoms(&parameters), &mut statements, supply);
    let end = match &plan.result {
        None => End::TailCall(call, function.span),
        Some(layout) => {
            let (result, mut pieces, mut rebuild) = (supply.var(Repr::Value), Vars::new(), Vec::new());
            layout.put_together(result, &mut pieces, &mut rebuild, supply);
            statements.push(Statement::new(&pieces, Op::Call(call), function.span));
            statements.extend(rebuild);
            End::value(result.into())
        }
    };
    let (body, results) = (Block { statements, end }, function.results.clone());
    Function { parameters, body, results, inline: Inline::Always, zero_alloc: false, poll_error: false, ..*function }
}

fn into_worker(function: &mut Function, plan: &Plan, plans: &FxHashMap<Symbol, Plan>, supply: &mut Supply) {
    let (mut pieces, mut rebuild) = (Vars::new(), Vec::new());
    for (layout, &parameter) in plan.parameters.iter().zip(&function.parameters) {
        layout.put_together(parameter, &mut pieces, &mut rebuild, supply);
    }
    function.parameters = pieces.into_vec();
    function.body.statements.splice(..0, rebuild);
    (function.code, function.kind, function.tupled) = (plan.worker, FunctionKind::Worker, false);
    let Some(layout) = &plan.result else { return };
    function.results = layout.reprs().into();
    function.body.each_local_block_mut(&mut |Block { statements, end }| match end {
        End::Return(values) => layout.take_apart(take(values)[0], values, statements, supply),
        End::TailCall(call, _) => {
            let callee = call.callee.function().symbol().and_then(|callee| plans.get(&callee));
            *call = callee.expect("results are settled").call(&call.arguments, statements, supply);
        }
        _ => {}
    });
}
