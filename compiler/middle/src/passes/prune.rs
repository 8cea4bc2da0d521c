//! Removes what nothing needs: computations without effects, functions, parameters of join points and loops, and
//! the slots of modules and closures.
//!
//! One walk builds a graph of what needs what, so that a value which only feeds itself round a loop goes too.

use rustc_hash::FxHashMap;

use crate::ir::closed::Contents;
use crate::ir::{
    Atom, Block, Call, Callee, Effect, End, IntOp, Label, Op, Primitive, ShadowOp, Statement, Symbol, TypeNote, Var,
    Vars,
};
use crate::knowledge::Knowledge;
use crate::program::Program;
use crate::summary::Shape;

pub(super) fn run(program: &mut Program) -> bool {
    let root = program.supply.bound();
    let mut graph = Graph {
        knowledge: &mut program.knowledge,
        first_edge: vec![NO_EDGE; root as usize + 1],
        edges: Vec::new(),
        symbols: FxHashMap::default(),
        unread_data: Vec::new(),
        parameters: FxHashMap::default(),
    };
    graph.block(&program.body, root);
    program.exports.each_mut(|_, export| graph.needs(root, *export));
    let live = graph.reached_from(root);
    Liveness { live, symbols: graph.symbols, parameters: graph.parameters }.sweep(&mut program.body);
    false
}

/// A variable's number, or one above those for a symbol.
type Node = u32;
const NO_EDGE: u32 = u32::MAX;

fn is_removable(primitive: Primitive, operands: &[Atom]) -> bool {
    match (primitive, operands) {
        (Primitive::Int(IntOp::Div | IntOp::Rem) | Primitive::Word(..), [_, Atom::Int(right) | Atom::Word(right)])
            if *right != 0 =>
        {
            true
        }
        _ => primitive.effect() != Effect::Acts,
    }
}

struct Graph<'a, 'k> {
    knowledge: &'a mut Knowledge<'k>,
    /// For each node, a linked list in `edges` of the nodes that it needs.
    first_edge: Vec<u32>,
    edges: Vec<(Node, u32)>,
    symbols: FxHashMap<Symbol, Node>,
    /// Symbols that have a node, and whose fields have no edges yet.
    unread_data: Vec<Symbol>,
    parameters: FxHashMap<Label, Vars>,
}

impl Graph<'_, '_> {
    fn symbol(&mut self, symbol: Symbol) -> Node {
        *self.symbols.entry(symbol).or_insert_with(|| {
            self.unread_data.push(symbol);
            self.first_edge.push(NO_EDGE);
            self.first_edge.len() as Node - 1
        })
    }

    fn needs(&mut self, from: Node, operand: Atom) {
        let to = match (operand, operand.symbol()) {
            (Atom::Var(var), _) => var.id,
            (_, Some(symbol)) if self.knowledge.owns(symbol) => self.symbol(symbol),
            _ => return,
        };
        self.edges.push((to, std::mem::replace(&mut self.first_edge[from as usize], self.edges.len() as u32)));
    }

    /// Adds the edges of a block that runs if `user` is needed.
    fn block(&mut self, block: &Block, user: Node) {
        block.statements.iter().for_each(|statement| self.statement(statement, user));
        block.calls(&mut |call| {
            if let Call { callee: Callee::Direct { code, closure: None, .. }, .. } = call {
                self.needs(user, Atom::Closure(*code));
            }
        });
        match &block.end {
            End::Jump(label, arguments) => {
                for (index, &argument) in arguments.iter().enumerate() {
                    self.needs(self.parameters[label][index].id, argument);
                }
            }
            End::Loop(cycle) => {
                self.parameters.extend(cycle.heads.iter().map(|head| (head.label, head.parameters.clone())))
            }
            end => end.operands(&mut |&operand| self.needs(user, operand)),
        }
        block.end.blocks(&mut |inner| self.block(inner, user));
    }

    fn statement(&mut self, Statement { results, op, .. }: &Statement, user: Node) {
        match op {
            Op::Primitive(primitive, operands) if is_removable(*primitive, operands) => {
                operands.iter().for_each(|&operand| self.needs(results[0].id, operand));
            }
            Op::Functions(functions) => {
                for (index, function) in functions.iter().enumerate() {
                    let itself = results.get(index).map_or_else(|| self.symbol(function.code), |name| name.id);
                    pannier_base::deep(|| self.block(&function.body, itself));
                    if function.is_checked() && results.is_empty() {
                        // It is checked even if every call of it has been inlined.
                        self.needs(user, Atom::Closure(function.code));
                    }
                }
            }
            Op::Store(slot, value) => {
                let node = self.symbol(*slot);
                self.needs(node, *value);
                // Other values keep their slots, since a finaliser or a weak pointer could tell that they had died.
                if self.knowledge.slot(*slot) == Shape::Unknown {
                    self.needs(user, Atom::Slot(*slot));
                }
            }
            Op::Define(..) | Op::Instance(..) | Op::Type(TypeNote::Given(..)) => {}
            Op::Primitive(Primitive::Shadow(ShadowOp::Set, _), operands) if let Atom::Var(shadow) = operands[0] => {
                self.needs(shadow.id, operands[1])
            }
            _ => {
                if let Op::Join(label, _) = op {
                    self.parameters.insert(*label, results.clone());
                }
                op.operands(&mut |&operand| self.needs(user, operand));
                op.blocks(&mut |inner| self.block(inner, user));
            }
        }
    }

    fn reached_from(&mut self, root: Node) -> Vec<bool> {
        while let Some(symbol) = self.unread_data.pop() {
            if let Some(Contents::Block(_, fields)) = self.knowledge.data(symbol) {
                fields.clone().into_iter().for_each(|field| self.needs(self.symbols[&symbol], field));
            }
        }
        let mut live = vec![false; self.first_edge.len()];
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let mut edge = if std::mem::replace(&mut live[node as usize], true) {
                NO_EDGE
            } else {
                self.first_edge[node as usize]
            };
            while let Some(&(to, next)) = self.edges.get(edge as usize) {
                pending.push(to);
                edge = next;
            }
        }
        live
    }
}

struct Liveness {
    live: Vec<bool>,
    symbols: FxHashMap<Symbol, Node>,
    parameters: FxHashMap<Label, Vars>,
}

impl Liveness {
    fn var(&self, var: Var) -> bool {
        self.live[var.index()]
    }

    fn symbol(&self, symbol: Symbol) -> bool {
        self.live[self.symbols[&symbol] as usize]
    }

    fn keeps(&self, Statement { results, op, .. }: &mut Statement) -> bool {
        match op {
            Op::Primitive(Primitive::Shadow(ShadowOp::Set, _), operands) => {
                operands[0].as_var().is_some_and(|it| self.var(it))
            }
            Op::Primitive(primitive, operands) => !is_removable(*primitive, operands) || self.var(results[0]),
            Op::Store(slot, _) => self.symbol(*slot),
            Op::Define(_, value) | Op::Instance(_, value) | Op::Type(TypeNote::Given(value, ..)) => {
                value.as_var().is_some_and(|var| self.var(var))
            }
            Op::Functions(functions) => {
                let mut names = results.iter();
                functions
                    .retain(|function| names.next().map_or_else(|| self.symbol(function.code), |&name| self.var(name)));
                results.retain(|name| self.var(*name));
                !functions.is_empty()
            }
            Op::Join(..) => {
                results.retain(|parameter| self.var(*parameter));
                true
            }
            _ => true,
        }
    }

    fn sweep(&self, body: &mut Block) {
        body.each_block_mut(&mut |block| {
            block.statements.retain_mut(|statement| self.keeps(statement));
            match &mut block.end {
                End::Jump(label, arguments) => {
                    let mut parameters = self.parameters[label].iter();
                    arguments.retain(|_| parameters.next().is_some_and(|&parameter| self.var(parameter)));
                }
                End::Loop(cycle) => {
                    cycle.heads.iter_mut().for_each(|head| head.parameters.retain(|each| self.var(*each)))
                }
                _ => {}
            }
        });
    }
}
