//! Function definitions: their symbols, whether they are static, and what callers learn of them.

use std::mem::replace;
use std::sync::Arc;

use pannier_base::{Span, deep};
use smallvec::SmallVec;

use super::control::Exit;
use super::facts::Fact;
use super::{Frame, Place, Replaced, Simplifier, inline};
use crate::Profile;
use crate::ir::{Atom, Atoms, Block, Function, FunctionKind, Op, Repr, Statement, Symbol, Var, Vars, atoms};
use crate::summary::{Code, Entry, Shape, Template};
use crate::template::template;

impl Simplifier<'_, '_> {
    /// Makes a function's arity known before its body has been seen.
    pub(super) fn declare(&mut self, symbol: Symbol, function: &Function) {
        let code = Code { arity: function.arity(), kind: function.kind, result: Shape::Unknown, template: None };
        self.knowledge.learn(symbol, Entry::Code(Arc::new(code)));
    }

    /// Copies a group of functions, which the source binds to `names`, and gives their closures.
    pub(super) fn functions(&mut self, frame: &mut Frame, group: &[Function], names: &[Var], span: Span) -> Atoms {
        let is_static = names.is_empty() || self.may_be_static(frame, group);
        let symbols = self.symbols_for(frame, group);
        let vars: Vars = names.iter().filter(|_| !is_static).map(|_| self.supply.var(Repr::Value)).collect();
        let closures = if is_static { symbols.iter().map(|&code| Atom::Closure(code)).collect() } else { atoms(&vars) };
        frame.bind(names, &closures);
        for (&symbol, function) in symbols.iter().zip(group) {
            self.declare(symbol, function);
            self.ahead.remove(&symbol);
        }
        for (&var, &code) in vars.iter().zip(&symbols) {
            self.facts.state(var, Fact::Function { code, outer: self.supply.bound() });
        }

        let copies: Vec<_> =
            group.iter().zip(symbols).map(|(source, code)| self.function(frame, source, code)).collect();
        let mut functions = Vec::with_capacity(copies.len());
        for ((function, result), &itself) in copies.into_iter().zip(&closures) {
            let template = self.template(&function, itself, &closures);
            let code = Code { arity: function.arity(), kind: function.kind, result, template };
            self.knowledge.learn(function.code, Entry::Code(Arc::new(code)));
            functions.push(function);
        }

        let statement = Statement::new(&vars, Op::Functions(functions), span);
        if self.place.kind.is_none() {
            self.out.append(&mut self.hoisted);
            self.out.push(statement);
        } else if is_static {
            self.hoisted.push(statement);
        } else {
            self.out.push(statement);
        }
        closures
    }

    pub(super) fn template(&mut self, function: &Function, itself: Atom, group: &[Atom]) -> Option<Arc<Template>> {
        let is_ahead = |code| self.ahead.contains(&code);
        (self.profile == Profile::Release).then(|| template(function, itself, group, &is_ahead, self.knowledge))?
    }

    /// In dev a functor's functions always take their closures, so that a change of captures alters no caller.
    fn may_be_static(&mut self, frame: &Frame, group: &[Function]) -> bool {
        let in_functor = matches!(self.place.kind, Some(FunctionKind::Functor | FunctionKind::Instantiator));
        !(in_functor && self.profile == Profile::Dev)
            && group.iter().all(|function| self.is_closed(frame, &function.body))
    }

    /// Whether a block that has not been copied yet needs no variable from outside.
    fn is_closed(&mut self, frame: &Frame, block: &Block) -> bool {
        let mut closed = self.profile == Profile::Dev || !block.statements.iter().any(|it| frame.awaits_type(&it.op));
        let mut check = |&operand: &Atom| {
            closed =
                closed && (operand.as_var().is_none() || !matches!(self.lookup(frame, operand), Some(Atom::Var(_))));
        };
        block.statements.iter().for_each(|statement| statement.op.operands(&mut check));
        block.end.operands(&mut check);
        block.blocks(&mut |inner| closed = closed && self.is_closed(frame, inner));
        closed
    }

    fn symbols_for(&mut self, frame: &Frame, group: &[Function]) -> Vec<Symbol> {
        let is_item = self.place.kind.is_none() && group.iter().any(|function| function.name == self.place.section);
        let symbol = |function: &Function| match () {
            () if frame.depth == 0 && function.code != Symbol::default() => function.code,
            () if is_item => self.symbols.fresh(Symbol::in_unit(self.knowledge.unit, &function.name)),
            () => self.symbols.fresh(self.place.owner.child(&function.name)),
        };
        group.iter().map(symbol).collect()
    }

    /// Copies one function, and tells what it returns.
    fn function(&mut self, frame: &mut Frame, source: &Function, code: Symbol) -> (Function, Shape) {
        let fuel = if frame.depth == 0 || self.place.once { inline::FUEL } else { self.place.allotted / 2 };
        let inside = Place {
            owner: code,
            section: self.place.section,
            kind: Some(source.kind),
            once: false,
            guarded: false,
            result: None,
            fuel,
            allotted: fuel,
        };
        let outside = replace(&mut self.place, inside);
        let exit = replace(&mut frame.exit, Exit::Return);
        let own_results: SmallVec<_> = source.results.iter().map(|&repr| frame.repr(repr)).collect();
        let results = replace(&mut frame.results, own_results.clone());
        let first_local = replace(&mut self.facts.first_local, self.supply.bound());
        let replaced = frame.replaced;
        frame.replaced = replaced.map(|replaced| Replaced { in_closure: true, ..replaced });
        let span = self.span(frame, source.span);
        let parameters = self.rebind(frame, &source.parameters);
        let body = self.nested(|this| {
            this.facts.clobber();
            deep(|| this.contents(frame, &source.body))
        });
        (frame.exit, frame.results, frame.replaced, self.facts.first_local) = (exit, results, replaced, first_local);
        let result = replace(&mut self.place, outside).result.unwrap_or_default();
        (Function { code, parameters, body, span, results: own_results, ..*source }, result)
    }
}
