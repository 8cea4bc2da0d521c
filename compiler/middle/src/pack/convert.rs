//! Closure conversion of one member over the parameters and siblings that its code names.

use std::collections::BTreeMap;

use pannier_base::UnitPath;
use rustc_hash::FxHashSet;

use super::{Conversion, early_calls};
use crate::ir::{Atom, End, Function, FunctionKind, Op, Repr, Statement, Supply, Var};
use crate::lower::{Context, function, module, type_notes};

/// The blocks of the parameters and members in scope.
#[derive(Default)]
pub struct Instances {
    blocks: BTreeMap<UnitPath, Var>,
    /// The variables of the instances that the unit names without binding them.
    captured: FxHashSet<Var>,
}

impl Instances {
    pub fn get(&mut self, unit: UnitPath, supply: &mut Supply) -> Var {
        *self.blocks.entry(unit).or_insert_with(|| {
            let var = supply.var(Repr::Value);
            self.captured.insert(var);
            var
        })
    }

    pub fn bind(&mut self, unit: UnitPath, block: Var) {
        self.blocks.insert(unit, block);
    }

    pub fn is_captured(&self, var: Var) -> bool {
        self.captured.contains(&var)
    }

    fn captures(&self) -> Vec<(UnitPath, Var)> {
        self.blocks.iter().map(|(&unit, &var)| (unit, var)).filter(|&(_, var)| self.is_captured(var)).collect()
    }
}

/// Lowers an instance unit to its instantiator. Its exceptions are named under `path`.
pub fn convert(cx: &mut Context<'_>, path: module::Path<'_>) -> (Atom, Conversion) {
    let (typed, packs) = (cx.typed, cx.origin.packs);
    let mut body = cx.block(|cx| {
        type_notes::take_from_packs(cx);
        End::value(module::block(cx, &typed.module, path))
    });

    let parameters: Vec<UnitPath> = packs.iter().flat_map(|pack| &pack.parameters).flatten().copied().collect();
    let mut captures = cx.instances.captures();
    captures.sort_by_key(|(unit, _)| parameters.iter().position(|it| it == unit).unwrap_or(parameters.len()));
    let early_calls =
        if packs.iter().any(|pack| pack.recursive) { early_calls::find(&body, &captures) } else { Vec::new() };

    // A promise that a capture is a sibling's own instance makes calls of its functions direct.
    let (mut arguments, mut promises) = (Vec::new(), Vec::new());
    for &(unit, block) in &captures {
        let argument = if cx.origin.is_exact(unit) { cx.ir.var(Repr::Value) } else { block };
        if argument != block {
            promises.push(Statement {
                results: [block][..].into(),
                op: Op::Instance(unit, argument.into()),
                span: cx.ir.span,
            });
        }
        arguments.push(argument);
    }
    // An instantiator must be closed, so each application makes its own tables for the unit's immediate objects.
    body.statements.splice(..0, promises.into_iter().chain(cx.hoisted.drain(..)));
    if arguments.is_empty() {
        arguments.push(cx.ir.var(Repr::Value));
    }

    let instantiator =
        Function { kind: FunctionKind::Instantiator, ..function::curried(cx, typed.unit.name(), arguments, body) };
    let captures = captures.into_iter().map(|(unit, _)| unit).collect();
    let (file, body, application) = (typed.module.span.file, cx.pack.take(), cx.application.take());
    (cx.ir.function(instantiator), Conversion { captures, early_calls, casts: cx.casts, file, body, application })
}
