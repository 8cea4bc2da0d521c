//! Turns an unknown call into a choice among direct ones, if its target can only be one of a few static functions.
//!
//! The target is followed backwards through jumps, slots, the arguments of workers and the results of static functions,
//! since all that reaches those is in sight.

use std::mem::take;

use pannier_base::Span;
use rustc_hash::FxHashMap;

use crate::ir::{
    Atom, Block, Call, Callee, Comparison, End, FunctionKind, Label, Op, Primitive, Repr, Statement, Supply, Symbol,
    Var, Vars, atoms,
};
use crate::program::Program;

/// With more targets, the tests would cost more than the call.
const MOST_TARGETS: usize = 4;
/// How many places the search for one call's targets may visit.
const MOST_PLACES: usize = 48;

pub(super) fn run(Program { body, supply, .. }: &mut Program) -> bool {
    let mut flow = Flow::default();
    body.each_static(&mut |function| {
        let parameters = function.parameters[..].into();
        flow.workers.extend((function.kind == FunctionKind::Worker).then_some((function.code, parameters)));
        function.body.each_local_block(&mut |block| flow.note_return(function.code, &block.end));
    });
    body.each_block(&mut |block| flow.note(block));

    let mut changed = false;
    body.each_block_mut(&mut |block| {
        for Statement { results, op, span } in &mut block.statements {
            let Op::Call(call) = op else { continue };
            let Some(targets) = flow.targets(call) else { continue };
            let label = supply.label();
            let choice = choose(call, &targets, supply, &mut |call, supply| {
                let values: Vars = results.iter().map(|result| supply.var(result.repr)).collect();
                let statements = vec![Statement::new(&values, Op::Call(call), *span)];
                Block { statements, end: End::Jump(label, atoms(&values)) }
            });
            (*op, changed) = (Op::Join(label, Box::new(choice)), true);
        }
        if let End::TailCall(call, span) = &block.end
            && let Some(targets) = flow.targets(call)
        {
            let mut choice = choose(call, &targets, supply, &mut |call, _| End::TailCall(call, *span).into());
            block.statements.append(&mut choice.statements);
            (block.end, changed) = (take(&mut choice.end), true);
        }
    });
    changed
}

/// Compares the closure with each target but the last. `arm` makes the block for one call.
fn choose(
    call: &Call,
    targets: &[Symbol],
    supply: &mut Supply,
    arm: &mut dyn FnMut(Call, &mut Supply) -> Block,
) -> Block {
    let target = Atom::Closure(targets[0]);
    let direct = arm(Call { callee: Callee::Value(target), ..call.clone() }, supply);
    if targets.len() == 1 {
        return direct;
    }
    let (is_target, same) = (supply.var(Repr::Int), Primitive::IntCompare(Comparison::Equal));
    let test = Statement::primitive(is_target, same, &[call.callee.function(), target], Span::default());
    Block {
        statements: vec![test],
        end: End::branch(is_target.into(), direct, choose(call, &targets[1..], supply, arm)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Operand(Atom),
    /// What the function with this closure returns.
    Result(Atom),
    Unknown,
}

#[derive(Default)]
struct Flow {
    labels: FxHashMap<Label, Vars>,
    workers: FxHashMap<Symbol, Vars>,
    /// For the places that only these reach.
    sources: FxHashMap<Place, Vec<Place>>,
}

fn result_of(call: &Call) -> Place {
    if let Callee::Direct { .. } = call.callee { Place::Result(call.callee.function()) } else { Place::Unknown }
}

impl Flow {
    fn note_return(&mut self, function: Symbol, end: &End) {
        let source = match end {
            End::Return(values) if let [value] = values[..] => Place::Operand(value),
            End::Return(_) => Place::Unknown,
            End::TailCall(call, _) => result_of(call),
            _ => return,
        };
        self.sources.entry(Place::Result(Atom::Closure(function))).or_default().push(source);
    }

    fn pass(sources: &mut FxHashMap<Place, Vec<Place>>, parameters: &[Var], arguments: &[Atom]) {
        for (&parameter, &argument) in parameters.iter().zip(arguments).filter(|(it, _)| it.repr == Repr::Value) {
            sources.entry(Place::Operand(parameter.into())).or_default().push(Place::Operand(argument));
        }
    }

    fn note(&mut self, block: &Block) {
        block.calls(&mut |call| {
            if let Some(parameters) = call.callee.function().symbol().and_then(|code| self.workers.get(&code)) {
                Self::pass(&mut self.sources, parameters, &call.arguments);
            }
        });
        for Statement { results, op, .. } in &block.statements {
            match (op, &results[..]) {
                (Op::Join(label, _), _) => _ = self.labels.insert(*label, results.clone()),
                (Op::Call(call), &[result]) if result.repr == Repr::Value => {
                    self.sources.insert(Place::Operand(result.into()), vec![result_of(call)]);
                }
                (&Op::Store(slot, value), _) => {
                    self.sources.entry(Place::Operand(Atom::Slot(slot))).or_default().push(Place::Operand(value))
                }
                _ => {}
            }
        }
        match &block.end {
            End::Loop(cycle) => self.labels.extend(cycle.heads.iter().map(|it| (it.label, it.parameters.clone()))),
            End::Jump(label, arguments) => Self::pass(&mut self.sources, &self.labels[label], arguments),
            _ => {}
        }
    }

    fn targets(&self, call: &Call) -> Option<Vec<Symbol>> {
        let Callee::Value(closure @ (Atom::Var(_) | Atom::Slot(_))) = call.callee else { return None };
        let (mut places, mut targets, mut next) = (vec![Place::Operand(closure)], Vec::new(), 0);
        while let Some(&place) = places.get(next) {
            next += 1;
            if let Place::Operand(Atom::Closure(code)) = place {
                targets.push(code);
                continue;
            }
            for source in self.sources.get(&place).filter(|sources| places.len() + sources.len() <= MOST_PLACES)? {
                places.extend((!places.contains(source)).then_some(source));
            }
        }
        (1..=MOST_TARGETS).contains(&targets.len()).then_some(targets)
    }
}
