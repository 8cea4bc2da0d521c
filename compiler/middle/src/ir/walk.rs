//! The operands and nested blocks of each construct, so that a pass spells out only the cases that it cares about.

use pannier_base::deep;

use super::{Atom, Block, Call, Callee, End, Function, Op, Statement, Symbol, TypeNote, Var};

/// Defines the shared and the exclusive version of the walks from one text.
macro_rules! walks {
    (
        $operands:ident, $blocks:ident, $statics:ident, $each_block:ident, $each_statement:ident, $each_operand:ident,
        $calls:ident, $iter:ident $(, $mut:tt)?
    ) => {
        impl Call {
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Atom)) {
                if let Callee::Value(closure) | Callee::Unboxed(closure) | Callee::Direct { closure: Some(closure), .. } =
                    &$($mut)? self.callee
                {
                    visit(closure);
                }
                self.arguments.$iter().for_each(visit);
            }
        }

        impl Op {
            /// Visits its own operands, and not those of nested blocks.
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Atom)) {
                match self {
                    Self::Primitive(_, operands) | Self::Foreign(_, operands) => operands.$iter().for_each(visit),
                    Self::Call(call) => call.$operands(visit),
                    Self::Store(_, operand) | Self::Instance(_, operand) | Self::Define(_, operand) => visit(operand),
                    Self::Name(_, operand) => visit(operand),
                    Self::Type(TypeNote::Given(module, ..) | TypeNote::Taken(module, ..) | TypeNote::Parameter(module, _)) => {
                        visit(module)
                    }
                    Self::Closures(closures) => {
                        closures.$iter().flat_map(|closure| closure.captures.$iter()).for_each(visit);
                    }
                    Self::Join(..) | Self::Try(_) | Self::Functions(_) | Self::Type(TypeNote::TakenByMember(..)) => {}
                    Self::String(_) | Self::Item(..) | Self::Instantiator(_) | Self::Section(_) => {}
                }
            }

            /// Visits the blocks directly inside it, the bodies of functions included.
            pub fn $blocks(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Block)) {
                match self {
                    Self::Join(_, body) | Self::Try(body) => deep(|| visit(body)),
                    Self::Functions(functions) => deep(|| functions.$iter().for_each(|f| visit(&$($mut)? f.body))),
                    _ => {}
                }
            }
        }

        impl Statement {
            /// The group of static functions that it defines, if that is what it does.
            pub fn $statics(&$($mut)? self) -> Option<&$($mut)? [Function]> {
                let Op::Functions(group) = &$($mut)? self.op else { return None };
                (self.results.is_empty() && !group.is_empty()).then_some(group)
            }
        }

        impl End {
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Atom)) {
                match self {
                    Self::Return(operands) | Self::Jump(_, operands) => operands.$iter().for_each(visit),
                    Self::TailCall(call, _) => call.$operands(visit),
                    Self::If(operand, _) | Self::Raise(operand, ..) => visit(operand),
                    Self::Switch(switch) => visit(&$($mut)? switch.scrutinee),
                    Self::Loop(_) | Self::Unreachable => {}
                }
            }

            pub fn $blocks(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Block)) {
                match self {
                    Self::If(_, arms) => deep(|| arms.$iter().for_each(visit)),
                    Self::Switch(switch) => deep(|| {
                        switch.cases.$iter().for_each(|(_, case)| visit(case));
                        switch.default.$iter().for_each(visit);
                    }),
                    Self::Loop(cycle) => deep(|| {
                        visit(&$($mut)? cycle.entry);
                        cycle.heads.$iter().for_each(|head| visit(&$($mut)? head.body));
                    }),
                    _ => {}
                }
            }
        }

        impl Block {
            /// Visits the blocks directly inside this one, in order.
            pub fn $blocks(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Block)) {
                self.statements.$iter().for_each(|Statement { op, .. }| op.$blocks(visit));
                self.end.$blocks(visit);
            }

            /// Visits the calls of this block itself, its tail call included.
            pub fn $calls(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Call)) {
                for statement in self.statements.$iter() {
                    if let Op::Call(call) = &$($mut)? statement.op {
                        visit(call);
                    }
                }
                if let End::TailCall(call, _) = &$($mut)? self.end {
                    visit(call);
                }
            }

            /// Visits this block and then every block inside it, at any depth.
            pub fn $each_block(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Block)) {
                visit(self);
                self.$blocks(&mut |block| block.$each_block(visit));
            }

            /// Visits every statement, at any depth.
            pub fn $each_statement(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Statement)) {
                self.$each_block(&mut |block| block.statements.$iter().for_each(&mut *visit));
            }

            /// Visits every operand, at any depth.
            pub fn $each_operand(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Atom)) {
                self.$each_block(&mut |block| {
                    block.statements.$iter().for_each(|Statement { op, .. }| op.$operands(visit));
                    block.end.$operands(visit);
                });
            }
        }
    };
}

walks!(operands, blocks, statics, each_block, each_statement, each_operand, calls, iter);
walks!(
    operands_mut,
    blocks_mut,
    statics_mut,
    each_block_mut,
    each_statement_mut,
    each_operand_mut,
    calls_mut,
    iter_mut,
    mut
);

impl Block {
    /// Visits this block and those inside it that belong to the same function, inner blocks first, so that `visit`
    /// may add blocks without meeting them.
    pub fn each_local_block_mut(&mut self, visit: &mut impl FnMut(&mut Block)) {
        for statement in self.statements.iter_mut().filter(|statement| !matches!(statement.op, Op::Functions(_))) {
            statement.op.blocks_mut(&mut |block| block.each_local_block_mut(visit));
        }
        self.end.blocks_mut(&mut |block| block.each_local_block_mut(visit));
        visit(self);
    }

    /// Visits this block and those inside it that belong to the same function, outer blocks first.
    pub fn each_local_block(&self, visit: &mut impl FnMut(&Block)) {
        visit(self);
        for statement in self.statements.iter().filter(|statement| !matches!(statement.op, Op::Functions(_))) {
            statement.op.blocks(&mut |block| block.each_local_block(visit));
        }
        self.end.blocks(&mut |block| block.each_local_block(visit));
    }

    /// Visits every variable that is bound here, at any depth.
    pub fn each_binder(&self, visit: &mut impl FnMut(Var)) {
        self.each_block(&mut |block| {
            for statement in &block.statements {
                statement.results.iter().copied().for_each(&mut *visit);
                if let Op::Functions(functions) = &statement.op {
                    functions.iter().flat_map(|function| &function.parameters).copied().for_each(&mut *visit);
                }
            }
            if let End::Loop(cycle) = &block.end {
                cycle.heads.iter().flat_map(|head| &head.parameters).copied().for_each(&mut *visit);
            }
        });
    }

    /// Visits every symbol that is used here, at any depth.
    pub fn each_symbol(&self, visit: &mut impl FnMut(Symbol)) {
        self.each_operand(&mut |operand| operand.symbol().into_iter().for_each(&mut *visit));
        self.each_block(&mut |block| {
            block.calls(&mut |call| {
                if let Callee::Direct { code, closure: None, .. } = call.callee {
                    visit(code);
                }
            });
        });
    }

    /// How often each variable below `bound` is an operand.
    pub fn use_counts(&self, bound: u32) -> Vec<u32> {
        let mut counts = vec![0; bound as usize];
        self.each_operand(&mut |operand| {
            if let Atom::Var(var) = operand {
                counts[var.index()] += 1;
            }
        });
        counts
    }
}
