//! Blocks, join points, branches and loops.

use pannier_base::{Span, deep};
use smallvec::SmallVec;

use super::facts::Fact;
use super::{Frame, Simplifier};
use crate::ir::{
    Atom, Atoms, Block, Comparison, End, Head, Label, Loop, Op, Primitive, Repr, Statement, Switch, Var, Vars,
};
use crate::summary::Shape;

/// Where control goes in the output.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Return,
    /// A position in the simplifier's stack of targets.
    Target(usize),
}

/// An open join point or loop head of the output.
pub(super) struct Target {
    label: Label,
    jumps: u32,
    /// For each parameter, its only argument so far, and the representation that all its arguments have.
    arguments: SmallVec<[(Option<Atom>, Repr); 2]>,
}

/// Whether `end` only passes `results` on.
fn forwards(results: &[Var], values: &[Atom]) -> bool {
    results.len() == values.len() && results.iter().zip(values).all(|(&result, &value)| value == result.into())
}

impl Simplifier<'_, '_> {
    /// Copies a block's statements to the open block, and gives the end for it.
    pub(super) fn contents(&mut self, frame: &mut Frame, block: &Block) -> End {
        // `let x = f y in x` is a tail call, although `x` has a name.
        let last = block.statements.iter().rposition(|statement| !statement.op.is_name());
        deep(|| {
            for (index, statement) in block.statements.iter().enumerate() {
                if Some(index) == last
                    && let Some(exit) = self.forwarded(frame, statement, &block.end)
                {
                    return self.leading_to(frame, statement, exit);
                }
                if let Err(end) = self.statement(frame, statement) {
                    return end;
                }
            }
            self.end(frame, &block.end)
        })
    }

    /// Where a call or a join may send its results directly, because the block ends by passing them on.
    fn forwarded(&self, frame: &Frame, last: &Statement, end: &End) -> Option<Exit> {
        let (exit, values) = match end {
            End::Return(values) => (frame.exit, values),
            End::Jump(label, values) => (frame.labels[label], values),
            _ => return None,
        };
        let allowed = match last.op {
            Op::Call(_) => exit != Exit::Return || !self.place.guarded,
            Op::Join(..) => true,
            _ => false,
        };
        (allowed && forwards(&last.results, values)).then_some(exit)
    }

    /// Copies a call or a join, whose results go to `exit`.
    pub(super) fn leading_to(&mut self, frame: &mut Frame, statement: &Statement, exit: Exit) -> End {
        match &statement.op {
            Op::Join(label, body) => {
                frame.labels.insert(*label, exit);
                self.contents(frame, body)
            }
            Op::Call(call) => {
                let results: SmallVec<[Repr; 2]> =
                    statement.results.iter().map(|result| frame.repr(result.repr)).collect();
                let is_hidden =
                    frame.replaced.is_some_and(|it| statement.op.is_forwarding(statement.span, it.definition));
                let span = if is_hidden { Span::default() } else { statement.span };
                self.call(frame, call, &results, exit, span)
            }
            _ => unreachable!("only calls and joins lead anywhere"),
        }
    }

    /// Makes a block of what `write` emits, and forgets what was learnt in it.
    pub(super) fn nested(&mut self, write: impl FnOnce(&mut Self) -> End) -> Block {
        let (start, mark) = (self.out.len(), self.facts.mark());
        let end = write(self);
        self.facts.restore(mark);
        Block { statements: self.out.split_off(start), end }
    }

    fn open_target(&mut self) -> Exit {
        self.targets.push(Target { label: self.supply.label(), jumps: 0, arguments: SmallVec::new() });
        Exit::Target(self.targets.len() - 1)
    }

    /// Emits what `write` does, and gives the values that it sends to its exit. A join point is made only if there
    /// are branches. Gives the block's end instead if the exit is never taken.
    pub(super) fn joined(
        &mut self,
        reprs: &[Repr],
        span: Span,
        write: impl FnOnce(&mut Self, Exit) -> End,
    ) -> Result<Atoms, End> {
        let (start, mark, exit) = (self.out.len(), self.facts.mark(), self.open_target());
        let end = write(self, exit);
        let Target { label, jumps, arguments } = self.targets.pop().expect("the target was pushed above");
        match end {
            End::Jump(to, values) if to == label && jumps == 1 => return Ok(values),
            _ if jumps == 0 => return Err(end),
            _ => {}
        }
        let (mut parameters, mut values) = (Vars::new(), Atoms::new());
        let shapes: Vec<_> = arguments.iter().map(|&(only, _)| only.map(|only| self.facts.shape(only))).collect();
        self.facts.merge(mark);
        for ((&declared, (only, common)), shape) in reprs.iter().zip(arguments).zip(shapes) {
            let parameter = self.supply.var(if declared == Repr::Value { common } else { declared });
            parameters.push(parameter);
            values
                .push(only.filter(|only| only.as_var().is_none_or(|var| var.id < label.0)).unwrap_or(parameter.into()));
            if let Some(shape @ (Shape::Closure(_) | Shape::Block(_) | Shape::Instance(_))) = shape {
                self.facts.state(parameter, Fact::Shape(shape));
            }
        }
        let body = Block { statements: self.out.split_off(start), end };
        self.emit(&parameters, Op::Join(label, Box::new(body)), span);
        Ok(values)
    }

    pub(super) fn leave(&mut self, exit: Exit, values: Atoms) -> End {
        let Exit::Target(index) = exit else {
            let shape = if let [value] = values[..] { self.facts.shape(value) } else { Shape::Unknown };
            self.returns(shape);
            return End::Return(values);
        };
        let target = &mut self.targets[index];
        if target.jumps == 0 {
            target.arguments = values.iter().map(|&value| (Some(value), value.repr())).collect();
        }
        for ((only, common), &value) in target.arguments.iter_mut().zip(&values) {
            *only = only.filter(|&only| only == value);
            *common = if *common == value.repr() { *common } else { Repr::Value };
        }
        target.jumps += 1;
        End::Jump(target.label, values)
    }

    /// Notes one way in which the enclosing function returns.
    pub(super) fn returns(&mut self, shape: Shape) {
        let differs = self.place.result.as_ref().is_some_and(|other| *other != shape);
        self.place.result = Some(if differs { Shape::Unknown } else { shape });
    }

    pub(super) fn guarded(
        &mut self,
        frame: &mut Frame,
        body: &Block,
        exception: &[Var],
        span: Span,
    ) -> Result<(), End> {
        let outer = std::mem::replace(&mut self.place.guarded, true);
        let body = self.nested(|this| this.contents(frame, body));
        self.place.guarded = outer;
        if body.statements.is_empty() && matches!(body.end, End::Jump(..) | End::Return(_)) {
            return Err(body.end);
        }
        self.facts.clobber();
        let exception: Vars = self.rebind(frame, exception);
        self.emit(&exception, Op::Try(Box::new(body)), span);
        Ok(())
    }

    fn end(&mut self, frame: &mut Frame, end: &End) -> End {
        match end {
            End::Return(values) => {
                let values = self.atoms(frame, values);
                self.leave(frame.exit, values)
            }
            End::Jump(label, values) => {
                let values = self.atoms(frame, values);
                self.leave(frame.labels[label], values)
            }
            End::TailCall(call, span) => {
                // A function that ends in a tail call is in no backtrace, whether or not it is inlined.
                let is_inlined = frame.replaced.is_some_and(|replaced| !replaced.in_closure);
                self.call(frame, call, &frame.results, frame.exit, if is_inlined { Span::default() } else { *span })
            }
            End::If(test, arms) => {
                let test = self.atom(frame, *test);
                self.branch(frame, test, &arms[0], &arms[1])
            }
            End::Switch(switch) => self.switch(frame, switch),
            End::Loop(cycle) => self.cycle(frame, cycle),
            End::Raise(exception, trace, span) => {
                End::Raise(self.atom(frame, *exception), *trace, self.span(frame, *span))
            }
            End::Unreachable => End::Unreachable,
        }
    }

    /// An arm in which `subject` is known to be `value`, if that is given.
    fn arm(&mut self, frame: &mut Frame, subject: Atom, value: Option<i64>, body: &Block) -> Block {
        self.nested(|this| {
            if let (Atom::Var(var), Some(value)) = (subject, value) {
                this.facts.assume(var, Fact::Equal(Atom::Int(value)));
            }
            this.contents(frame, body)
        })
    }

    fn branch(&mut self, frame: &mut Frame, test: Atom, yes: &Block, no: &Block) -> End {
        let mut is_boolean = false;
        if let Fact::Computed(primitive, operands) = self.facts.of(test) {
            let first = operands.first().map(|&first| self.facts.refine(first)).unwrap_or(test);
            match (primitive, &operands[..]) {
                (Primitive::Not, _) | (Primitive::IntCompare(Comparison::Equal), [_, Atom::Int(0)]) => {
                    return deep(|| self.branch(frame, first, no, yes));
                }
                (Primitive::IntCompare(Comparison::NotEqual), [_, Atom::Int(0)]) => {
                    return deep(|| self.branch(frame, first, yes, no));
                }
                (Primitive::IntCompare(_) | Primitive::WordCompare(_) | Primitive::FloatCompare(_), _) => {
                    is_boolean = true
                }
                (Primitive::IsInt, _) => is_boolean = true,
                _ => {}
            }
        }
        if test == Atom::Int(0) {
            return self.contents(frame, no);
        }
        if matches!(test, Atom::Int(_)) || self.is_block(test) {
            return self.contents(frame, yes);
        }
        let yes = self.arm(frame, test, is_boolean.then_some(1), yes);
        End::branch(test, yes, self.arm(frame, test, Some(0), no))
    }

    fn switch(&mut self, frame: &mut Frame, switch: &Switch) -> End {
        let scrutinee = self.atom(frame, switch.scrutinee);
        if let Atom::Int(value) = scrutinee {
            let case = switch.cases.binary_search_by_key(&value, |case| case.0).ok().map(|at| &switch.cases[at].1);
            return case.or(switch.default.as_ref()).map_or(End::Unreachable, |case| self.contents(frame, case));
        }
        if let ([(_, only)], None) | ([], Some(only)) = (&switch.cases[..], &switch.default) {
            return self.contents(frame, only);
        }
        let copy = |(value, case): &(i64, Block)| (*value, self.arm(frame, scrutinee, Some(*value), case));
        let cases = switch.cases.iter().map(copy).collect();
        let default = switch.default.as_ref().map(|default| self.arm(frame, scrutinee, None, default));
        End::Switch(Box::new(Switch { scrutinee, cases, default }))
    }

    fn cycle(&mut self, frame: &mut Frame, cycle: &Loop) -> End {
        let first = self.targets.len();
        for head in &cycle.heads {
            frame.labels.insert(head.label, self.open_target());
        }
        let mut entry = self.nested(|this| this.contents(frame, &cycle.entry));
        if self.targets[first..].iter().all(|target| target.jumps == 0) {
            self.targets.truncate(first);
            self.out.extend(entry.statements);
            return entry.end;
        }
        // What comes before the only way in is not part of the loop.
        let entries: u32 = self.targets[first..].iter().map(|target| target.jumps).sum();
        if entries == 1
            && matches!(entry.end, End::Jump(to, _) if self.targets[first..].iter().any(|head| head.label == to))
        {
            self.out.append(&mut entry.statements);
        }
        let once = std::mem::replace(&mut self.place.once, false);
        let mut heads = Vec::new();
        for (index, head) in cycle.heads.iter().enumerate() {
            self.facts.clobber();
            let parameters = self.rebind(frame, &head.parameters);
            let body = self.nested(|this| this.contents(frame, &head.body));
            heads.push(Head { label: self.targets[first + index].label, parameters, body });
        }
        self.place.once = once;
        self.targets.truncate(first);
        End::Loop(Box::new(Loop { entry, heads }))
    }
}
