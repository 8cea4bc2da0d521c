//! Brings what follows a join point to the jumps, where more is known about the arguments.
//!
//! The code after a join with one jump moves to that jump. If it starts by testing or calling a parameter for which
//! some jump passes a known value, that test or call is copied to every jump: an inlined `find_opt` then allocates no
//! option, and a call of one of several known functions becomes a choice between direct calls.
//!
//! Copies bind the same variables in several places, so the simplifier must run next.

use std::mem::take;

use pannier_base::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Atom, Block, BlockKind, End, Label, Mutability, Op, Primitive, Statement, Supply, Var, Vars, atoms};
use crate::program::Program;

/// Limits on the jumps and arms that a copied test may have.
const MOST_JUMPS: u32 = 16;
const MOST_ARMS: usize = 8;
/// Limits on what moves and on how often in one block, since each move nests a sequence one level deeper.
const LONGEST_MOVE: usize = 50;
const MOST_MOVES: u32 = 20;
/// How many joins may lie between a join and the test of its parameter.
const DEEPEST_TEST: u32 = 8;

pub(super) fn run(program: &mut Program) -> bool {
    let mut census = Census::default();
    census.block(&program.body);
    let uses = program.body.use_counts(program.supply.bound());
    let (joins, supply) = (census.joins, &mut program.supply);
    let mut threader = Threader { joins, uses, supply, pending: FxHashMap::default(), changed: false };
    // The initialiser's own sequence stays flat, so that it can be cut into chunks.
    program.body.blocks_mut(&mut |block| block.each_block_mut(&mut |block| threader.nest(block)));
    program.body.blocks_mut(&mut |block| threader.block(block));
    threader.changed
}

/// How a join point is reached.
#[derive(Default)]
struct Arrivals {
    jumps: u32,
    /// The parameters for which some jump passes a constant or a new block, and a function.
    given_data: Vars,
    given_function: Vars,
    /// Whether a jump leaves a loop or a handler on the way.
    from_loop: bool,
    from_handler: bool,
}

#[derive(Default)]
struct Census {
    joins: FxHashMap<Label, Arrivals>,
    /// Each join's parameters, and how many loops and handlers enclose it.
    places: FxHashMap<Label, (Vars, u32, u32)>,
    blocks: FxHashSet<Var>,
    functions: FxHashSet<Var>,
    loops: u32,
    handlers: u32,
}

impl Census {
    fn block(&mut self, block: &Block) {
        for Statement { results, op, .. } in &block.statements {
            match op {
                Op::Join(label, _) => _ = self.places.insert(*label, (results.clone(), self.loops, self.handlers)),
                Op::Primitive(Primitive::Alloc(_, BlockKind::Immutable), _) => {
                    self.blocks.extend(results.iter().copied())
                }
                Op::Functions(_) => self.functions.extend(results.iter().copied()),
                _ => {}
            }
            let guards = u32::from(matches!(op, Op::Try(_)));
            self.handlers += guards;
            op.blocks(&mut |inner| self.block(inner));
            self.handlers -= guards;
        }
        if let End::Jump(label, arguments) = &block.end {
            self.jump(*label, arguments);
        }
        let repeats = u32::from(matches!(block.end, End::Loop(_)));
        self.loops += repeats;
        block.end.blocks(&mut |inner| self.block(inner));
        self.loops -= repeats;
    }

    fn jump(&mut self, label: Label, arguments: &[Atom]) {
        let Some((parameters, loops, handlers)) = self.places.get(&label) else { return };
        let arrivals = self.joins.entry(label).or_default();
        arrivals.jumps += 1;
        arrivals.from_loop |= self.loops != *loops;
        arrivals.from_handler |= self.handlers != *handlers;
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            match argument {
                Atom::Int(_) | Atom::Data(_) => arrivals.given_data.push(parameter),
                Atom::Closure(_) => arrivals.given_function.push(parameter),
                Atom::Var(var) if self.blocks.contains(var) => arrivals.given_data.push(parameter),
                Atom::Var(var) if self.functions.contains(var) => arrivals.given_function.push(parameter),
                _ => {}
            }
        }
    }
}

/// What replaces the jumps to a join.
struct Continuation {
    parameters: Vars,
    body: Block,
    jumps: u32,
}

struct Threader<'a> {
    joins: FxHashMap<Label, Arrivals>,
    uses: Vec<u32>,
    supply: &'a mut Supply,
    pending: FxHashMap<Label, Continuation>,
    changed: bool,
}

impl Threader<'_> {
    /// Moves each join in front of the test of its parameter, where the next join starts with that test and nothing
    /// later needs the parameter.
    fn nest(&self, block: &mut Block) {
        let is_join = |statement: &Statement| matches!(statement.op, Op::Join(..));
        if !block.statements.windows(2).any(|pair| pair.iter().all(is_join)) {
            return;
        }
        let mut reversed: Vec<Statement> = Vec::new();
        while let Some(statement) = block.statements.pop() {
            match reversed.last_mut().and_then(|next| self.test_within(next, &statement)) {
                Some(test) => test.statements.insert(0, statement),
                None => reversed.push(statement),
            }
        }
        block.statements.extend(reversed.into_iter().rev());
    }

    fn test_within<'b>(&self, next: &'b mut Statement, join: &Statement) -> Option<&'b mut Block> {
        let (Op::Join(label, _), Op::Join(_, body)) = (&join.op, &mut next.op) else { return None };
        let given_data = &self.joins.get(label)?.given_data;
        let test = first_block(body, DEEPEST_TEST);
        self.tested(test.statements.iter().rev(), &test.end).filter(|tested| given_data.contains(tested))?;
        let mut later: u32 = join.results.iter().map(|parameter| self.uses[parameter.index()]).sum();
        test.each_operand(&mut |operand| {
            later -= u32::from(operand.as_var().is_some_and(|it| join.results.contains(&it)))
        });
        (later == 0).then_some(test)
    }

    /// Works from the end, so that what follows a join is at hand when the join is met.
    fn block(&mut self, block: &mut Block) {
        let mut reversed = Vec::new();
        let mut moves = 0;
        self.splice(block);
        while let Some(statement) = block.statements.pop() {
            let Statement { results, op: Op::Join(label, body), span } = statement else {
                reversed.push(statement);
                continue;
            };
            let Some(plan) = self.plan(label, &reversed, &block.end).filter(|_| moves < MOST_MOVES) else {
                reversed.push(Statement { results, op: Op::Join(label, body), span });
                continue;
            };
            (moves, self.changed) = (moves + 1, true);
            let rest = Block { statements: reversed.drain(..).rev().collect(), end: take(&mut block.end) };
            let (continuation, whole) = match plan {
                Plan::Move => (rest, *body),
                Plan::CopyTest => self.split_test(&results, *body, rest),
                Plan::CopyCall => self.split_call(&results, *body, rest),
            };
            let jumps = self.joins[&label].jumps;
            self.pending.insert(label, Continuation { parameters: results, body: continuation, jumps });
            block.statements.extend(whole.statements);
            block.end = whole.end;
            self.splice(block);
        }
        block.statements.extend(reversed.into_iter().rev());
        block.blocks_mut(&mut |inner| self.block(inner));
    }

    /// Replaces a block's final jump by its continuation.
    fn splice(&mut self, block: &mut Block) {
        while let End::Jump(label, arguments) = &block.end
            && let Some(continuation) = self.pending.get_mut(label)
        {
            continuation.jumps -= 1;
            let body = if continuation.jumps == 0 { take(&mut continuation.body) } else { continuation.body.clone() };
            let fresh = self.supply.label();
            let binding = Op::Join(fresh, Box::new(End::jump(fresh, arguments).into()));
            block.statements.push(Statement::new(&continuation.parameters, binding, Span::default()));
            block.statements.extend(body.statements);
            block.end = body.end;
        }
    }

    fn plan(&self, label: Label, reversed: &[Statement], end: &End) -> Option<Plan> {
        let arrivals = self.joins.get(&label).filter(|arrivals| arrivals.jumps <= MOST_JUMPS)?;
        let callee = match (reversed.last().map(|first| &first.op), end) {
            (Some(Op::Call(call)), _) | (None, End::TailCall(call, _)) => call.callee.function().as_var(),
            _ => None,
        };
        let is_plain = !arrivals.from_handler && !arrivals.from_loop;
        if arrivals.jumps == 1 && is_plain {
            (reversed.len() <= LONGEST_MOVE).then_some(Plan::Move)
        } else if is_plain && callee.is_some_and(|callee| arrivals.given_function.contains(&callee)) {
            Some(Plan::CopyCall)
        } else {
            self.tested(reversed.iter(), end)
                .filter(|tested| arrivals.given_data.contains(tested))
                .map(|_| Plan::CopyTest)
        }
    }

    /// The variable on which a block branches, if it does nothing else first.
    fn tested<'b>(&self, reversed: impl Iterator<Item = &'b Statement>, end: &End) -> Option<Var> {
        let mut tested = match end {
            End::If(test, _) => test.as_var()?,
            End::Switch(switch) if switch.cases.len() <= MOST_ARMS => switch.scrutinee.as_var()?,
            _ => return None,
        };
        for Statement { results, op, .. } in reversed {
            let Op::Primitive(primitive, operands) = op else { return None };
            let is_test = matches!(
                (primitive, &operands[..]),
                (Primitive::IsInt | Primitive::Tag(Mutability::Immutable), _)
                    | (Primitive::IntCompare(_), [_, Atom::Int(_)])
            );
            if !is_test || results[..] != [tested] || self.uses[tested.index()] != 1 {
                return None;
            }
            tested = operands[0].as_var()?;
        }
        Some(tested)
    }

    /// Makes a join point of `after`, around `body`. Gives the jump to it.
    fn share(&mut self, parameters: &[Var], body: &mut Block, mut after: Block) -> Block {
        let label = self.supply.label();
        after.statements.insert(0, Statement::new(parameters, Op::Join(label, Box::new(take(body))), Span::default()));
        *body = after;
        End::Jump(label, atoms(parameters)).into()
    }

    /// Gives the test with jumps for arms, and `body` within the join points that the arms have become.
    fn split_test(&mut self, parameters: &[Var], mut body: Block, mut test: Block) -> (Block, Block) {
        test.end.blocks_mut(&mut |arm| *arm = self.share(parameters, &mut body, take(arm)));
        (test, body)
    }

    fn split_call(&mut self, parameters: &[Var], mut body: Block, mut rest: Block) -> (Block, Block) {
        if rest.statements.is_empty() {
            return (rest, body);
        }
        let after = rest.statements.split_off(1);
        let after = Block { statements: after, end: take(&mut rest.end) };
        rest.end = self.share(&[parameters, &rest.statements[0].results].concat(), &mut body, after).end;
        (rest, body)
    }
}

/// The block that runs first, inside at most `depth` leading joins.
fn first_block(block: &mut Block, depth: u32) -> &mut Block {
    if depth == 0 || !matches!(block.statements.first(), Some(Statement { op: Op::Join(..), .. })) {
        return block;
    }
    let Op::Join(_, inner) = &mut block.statements[0].op else { unreachable!("it was matched above") };
    first_block(inner, depth - 1)
}

enum Plan {
    Move,
    CopyTest,
    CopyCall,
}
