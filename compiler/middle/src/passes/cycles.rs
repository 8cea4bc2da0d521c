//! Makes one loop of static functions that tail-call one another, as the states of a scanner do. What they all pass on
//! unchanged then stays outside the loop, where it is measured once.
//!
//! Each function by which the cycle is entered gets a copy of the others. The copies bind the same variables, so the
//! simplifier must run next.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Atom, Block, Call, Callee, End, Function, FunctionKind, Head, Inline, Loop, Op, Statement, Supply, Symbol, Var,
    atoms,
};
use crate::program::Program;
use crate::template::size;

/// The most that the copies of one group may come to.
const MOST_COPIED: u32 = 800;

pub(super) fn run(Program { body, exports, supply, knowledge, .. }: &mut Program) -> bool {
    let is_candidate = |group: &[Function]| group.len() > 1 && group.iter().all(may_merge);
    if !body.statements.iter().filter_map(Statement::statics).any(is_candidate) {
        return false;
    }
    let (entered, mut exported, mut changed) = (entered(body), FxHashSet::default(), false);
    exports.each_mut(|_, value| exported.extend(value.symbol()));
    for group in body.statements.iter_mut().filter_map(Statement::statics_mut).filter(|group| is_candidate(group)) {
        let total: Option<u32> = group.iter().map(|it| size(&it.body, MOST_COPIED, knowledge)).sum();
        let Some(total) = total.filter(|&total| total <= MOST_COPIED) else { continue };
        let among = |set: &FxHashSet<Symbol>| (0..group.len()).filter(|&at| set.contains(&group[at].code)).collect();
        let entries = [&entered, &exported].map(among).into_iter().find(|it: &Vec<_>| !it.is_empty());
        let entries = entries.into_iter().flatten().take((MOST_COPIED / total.max(1)) as usize);
        let flat: Vec<_> = group.iter().map(|it| without_own_loop(it).unwrap_or_else(|| it.clone())).collect();
        for (entry, body) in entries.filter_map(|entry| Some((entry, merged(&flat, entry, supply)?))) {
            (group[entry].parameters, group[entry].body, changed) = (flat[entry].parameters.clone(), body, true);
        }
    }
    changed
}

fn may_merge(function: &Function) -> bool {
    function.kind == FunctionKind::Plain && function.inline != Inline::Never && !function.is_checked()
}

/// The functions that are called other than by a tail call within their group.
fn entered(body: &Block) -> FxHashSet<Symbol> {
    let mut calls = FxHashMap::<Symbol, usize>::default();
    body.each_block(&mut |block| {
        block.calls(&mut |call| {
            call.callee.function().symbol().into_iter().for_each(|it| *calls.entry(it).or_default() += 1)
        });
    });
    for group in body.statements.iter().filter_map(Statement::statics) {
        let mut discount = |block: &Block| {
            if let Some(callee) = member(group, &block.end) {
                calls.entry(group[callee].code).and_modify(|count| *count -= 1);
            }
        };
        group.iter().for_each(|function| function.body.each_local_block(&mut discount));
    }
    calls.into_iter().filter(|&(_, count)| count > 0).map(|(code, _)| code).collect()
}

/// The position in the group of the function that `end` tail-calls.
fn member(group: &[Function], end: &End) -> Option<usize> {
    let End::TailCall(call, _) = end else { return None };
    let Callee::Direct { code, closure: None, .. } = call.callee else { return None };
    group.iter().position(|function| function.code == code)
}

/// Gives back its tail calls to a function that `loops` has made a loop, so that the cycle has no loop inside it.
fn without_own_loop(function: &Function) -> Option<Function> {
    let (End::Loop(cycle), []) = (&function.body.end, &function.body.statements[..]) else { return None };
    let ([head], End::Jump(label, initial), []) = (&cycle.heads[..], &cycle.entry.end, &cycle.entry.statements[..])
    else {
        return None;
    };
    // For each parameter of the function, that of the loop which starts with it.
    let inner = |&it: &Var| initial.iter().position(|&first| first == it.into());
    let positions: Vec<_> = function.parameters.iter().map(inner).collect();
    let mut is_simple = *label == head.label && positions.iter().flatten().count() == initial.len();
    head.body.each_operand(&mut |operand| is_simple &= !initial.contains(operand));
    is_simple.then(|| {
        let pairs = || function.parameters.iter().zip(&positions);
        let parameters = pairs().map(|(&own, position)| position.map_or(own, |at| head.parameters[at])).collect();
        let callee = Callee::Direct { code: function.code, arity: function.arity(), closure: None };
        let mut body = head.body.clone();
        body.each_local_block_mut(&mut |block| match &block.end {
            End::Jump(to, values) if to == label => {
                let arguments = pairs().map(|(&own, position)| position.map_or(own.into(), |at| values[at])).collect();
                block.end = End::TailCall(Call { callee, arguments, ..Call::new(Atom::UNIT, &[]) }, function.span);
            }
            _ => {}
        });
        Function { parameters, body, results: function.results.clone(), ..*function }
    })
}

/// The body for one function of the group, if its tail calls lead to a cycle.
fn merged(group: &[Function], entry: usize, supply: &mut Supply) -> Option<Block> {
    let (mut members, mut next, mut returns_to_entry) = (vec![entry], 0, false);
    let mut is_fixed = vec![true; group[entry].parameters.len()];
    while let Some(caller) = members.get(next).map(|&at| &group[at]) {
        next += 1;
        caller.body.each_local_block(&mut |block| {
            let (Some(callee), End::TailCall(call, _)) = (member(group, &block.end), &block.end) else { return };
            members.extend((!members.contains(&callee)).then_some(callee));
            returns_to_entry |= callee == entry && next > 1;
            for (at, is_fixed) in is_fixed.iter_mut().enumerate() {
                let own = caller.parameters.get(at).map(|&own| Atom::Var(own));
                *is_fixed &= own.is_some() && call.arguments.get(at) == own.as_ref();
            }
        });
    }
    if !returns_to_entry || members.iter().any(|&at| group[at].results != group[entry].results) {
        return None;
    }
    let labels: Vec<_> = group.iter().map(|_| supply.label()).collect();
    let varying = |all: &[Atom]| {
        let kept = all.iter().enumerate().filter(|&(at, _)| is_fixed.get(at) != Some(&true));
        kept.map(|(_, &it)| it).collect()
    };
    let outer = &group[entry].parameters;
    let head = |&at: &usize| {
        let (Function { parameters, .. }, mut body) = (&group[at], group[at].body.clone());
        let rename = |(position, own): (usize, &Var)| match is_fixed.get(position) {
            Some(true) => outer[position],
            _ => supply.var(own.repr),
        };
        let renamed: Vec<_> = parameters.iter().enumerate().map(rename).collect();
        body.each_operand_mut(&mut |operand| {
            *operand =
                parameters.iter().position(|&it| *operand == it.into()).map_or(*operand, |at| renamed[at].into());
        });
        body.each_local_block_mut(&mut |block| {
            if let (Some(callee), End::TailCall(call, _)) = (member(group, &block.end), &block.end) {
                block.end = End::Jump(labels[callee], varying(&call.arguments));
            }
        });
        forget_symbols(&mut body);
        let parameters = renamed.into_iter().filter(|var| !outer.contains(var)).collect();
        Head { label: labels[at], parameters, body }
    };
    let heads = members.iter().map(head).collect();
    Some(End::Loop(Box::new(Loop { entry: End::Jump(labels[entry], varying(&atoms(outer))).into(), heads })).into())
}

/// Has the simplifier give new symbols to the local functions of a copy.
fn forget_symbols(body: &mut Block) {
    body.each_statement_mut(&mut |statement| {
        if let Op::Functions(functions) = &mut statement.op {
            functions.iter_mut().for_each(|function| function.code = Symbol::default());
        }
    });
}
