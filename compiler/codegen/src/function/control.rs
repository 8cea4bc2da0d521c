//! The walk over a function's body: statements in order, branches, join points, loops and handlers.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self, BlockArg, BlockCall, ExceptionTableData, ExceptionTableItem, InstBuilder, StackSlot,
};
use pannier_base::{Span, deep};
use pannier_middle::ir::closed::Function;
use pannier_middle::ir::{ArrayKind, Atom, Block, End, Label, Loop, Op, Primitive, Repr, Statement, Switch, Var};
use pannier_runtime::layout::nursery::Demand;
use pannier_runtime::layout::{Handler, state, symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::allocation::{self, Reservation};
use super::clif::{self, Clif, Notes, OCAML, Types, Values, type_of};
use super::frame::{Edge, Frame, Held};
use super::switch::Dispatch;
use super::{arithmetic, calls, memory};
use crate::Options;
use crate::liveness::{self, Disturbance, LiveSet, Liveness};
use crate::machine::Machine;
use crate::polls::Polls;
use crate::referent::Referent;

/// The most roots that a loop takes from their slots before it starts.
const MOST_PRELOADED: usize = 6;

/// The most outer variables that go round a loop as if they were its parameters.
const MOST_CARRIED: usize = 6;

enum Destination {
    Join {
        live: LiveSet,
        edges: Vec<Edge>,
    },
    /// A jump from inside the loop whose first head is `first` goes to `start`. After a collection it goes to `afresh`.
    Head {
        start: ir::Block,
        afresh: Entrance,
        first: Label,
    },
    /// The same head, for a jump from the loop's entry.
    Entrance(Entrance),
}

/// A block that takes a head's arguments, and then the values of some variables from outside the loop.
#[derive(Clone)]
struct Entrance {
    block: ir::Block,
    outer: SmallVec<[Var; 8]>,
}

struct Walk<'a> {
    frame: Frame<'a>,
    options: Options,
    liveness: Liveness,
    results: Types,
    /// The labels in scope, each with the number of `Try`s around it.
    labels: FxHashMap<Label, (Destination, usize)>,
    /// The handler records, by depth, and how many are in use.
    handlers: Vec<StackSlot>,
    try_depth: usize,
}

/// Fills in `output`. Returns the notes on it and the area that holds its slots.
pub fn translate(function: &Function, polls: Polls, options: Options, output: &mut ir::Function) -> (Notes, StackSlot) {
    let parameters: Vec<_> = function.parameters.iter().chain(&function.closure).copied().collect();
    let parameter_types: Types = parameters.iter().map(|parameter| type_of(parameter.repr)).collect();
    let results: Types = function.results.iter().copied().map(type_of).collect();
    output.signature = clif::signature(OCAML, &parameter_types, &results);

    let mut walk = Walk {
        frame: Frame::new(Clif::new(output, Machine::of(options.platform)), function.bound as usize),
        options,
        liveness: Liveness::of(function, polls),
        results,
        labels: FxHashMap::default(),
        handlers: Vec::new(),
        try_depth: 0,
    };
    let entry = walk.frame.clif.new_block();
    walk.frame.clif.set_span(function.span);
    walk.start_with_parameters(entry, &parameters);
    walk.block(&function.body);
    walk.frame.finish()
}

fn ways_out(cycle: &Loop) -> usize {
    let mut count = 0;
    for head in &cycle.heads {
        head.body
            .each_block(&mut |block| count += usize::from(matches!(block.end, End::Return(_) | End::TailCall(..))));
    }
    count
}

impl Entrance {
    fn complete(&self, frame: &mut Frame, arguments: &mut Values) {
        arguments.extend(self.outer.iter().map(|&var| frame.value(var.into())));
    }

    fn enter(&self, frame: &mut Frame, mut arguments: Values) {
        self.complete(frame, &mut arguments);
        frame.clif.jump(self.block, &arguments);
    }

    /// Fills in the block, which passes the arguments on to the head.
    fn lead_to(&self, frame: &mut Frame, head: ir::Block, parameters: &[Var]) {
        frame.clif.switch_to(self.block);
        let arguments: Values =
            parameters.iter().map(|it| frame.clif.add_parameter(self.block, type_of(it.repr))).collect();
        for &root in &self.outer {
            let value = frame.clif.add_parameter(self.block, I64);
            frame.hold(root, value);
        }
        frame.clif.jump(head, &arguments);
    }
}

impl Walk<'_> {
    fn start_with_parameters(&mut self, block: ir::Block, parameters: &[Var]) {
        self.frame.clif.switch_to(block);
        for &parameter in parameters {
            let value = self.frame.clif.add_parameter(block, type_of(parameter.repr));
            self.frame.define(parameter, Held::Plain(value));
        }
    }

    /// Translates a block that others follow, which must find the variables where it did.
    fn nested(&mut self, block: &Block) {
        let (mark, names) = (self.frame.mark(), self.frame.clif.names().enter());
        deep(|| self.block(block));
        self.frame.clif.names().leave(names);
        self.frame.rewind(mark);
    }

    fn arm(&mut self, start: ir::Block, block: &Block) {
        self.frame.clif.switch_to(start);
        if matches!(block.end, End::Raise(..) | End::Unreachable) {
            self.frame.clif.mark_cold();
        }
        self.nested(block);
    }

    fn block(&mut self, block: &Block) {
        let mut reservation = Reservation::default();
        for (position, statement) in block.statements.iter().enumerate() {
            if let Op::Name(naming, value) = statement.op {
                let live = value.as_var().map(|_| self.liveness.across(statement)).unwrap_or_default();
                self.frame.name(naming, value, statement.span, &live);
                continue;
            }
            self.frame.clif.set_span(statement.span);
            match &statement.op {
                Op::Join(label, body) => {
                    if !self.join(*label, body, &statement.results) {
                        return;
                    }
                }
                Op::Try(body) => self.try_body(statement, body),
                op if liveness::allocates(op) => {
                    if reservation.is_used_up() {
                        let live = self.liveness.across(statement);
                        reservation = Reservation::for_run(&mut self.frame, &live, &block.statements[position..]);
                    }
                    allocation::allocate(&mut self.frame, &mut reservation, statement);
                }
                _ => self.operation(statement),
            }
        }
        self.frame.clif.set_span(Span::default());
        self.end(&block.end);
    }

    fn operation(&mut self, statement: &Statement) {
        let (frame, results) = (&mut self.frame, &statement.results[..]);
        let types: Types = results.iter().map(|result| type_of(result.repr)).collect();
        let live = if liveness::may_collect(&statement.op) { self.liveness.across(statement) } else { LiveSet::new() };
        let values = match &statement.op {
            Op::Call(call) => calls::call(frame, call, self.options, &live, &types),
            Op::Foreign(foreign, operands) => calls::foreign(frame, *foreign, operands, &live, &types),
            Op::Store(slot, value) => return memory::fill_slot(frame, *slot, *value),
            Op::Primitive(Primitive::ArrayGet(ArrayKind::Generic), operands) => {
                memory::generic_array_get(frame, operands, &live)
            }
            Op::Primitive(primitive, operands) => {
                let held = arithmetic::compute(frame, *primitive, operands)
                    .or_else(|| memory::access(frame, *primitive, operands, types.first().copied().unwrap_or(I64)));
                if let Some(&result) = results.first() {
                    let held = held.unwrap_or_else(|| frame.held(Atom::UNIT));
                    frame.define(result, held);
                }
                return;
            }
            _ => unreachable!("closure conversion leaves no other operation"),
        };
        frame.define_all(results, &values);
    }

    /// Tells whether anything jumps to the label.
    fn join(&mut self, label: Label, body: &Block, parameters: &[Var]) -> bool {
        let destination = Destination::Join { live: self.liveness.at(label), edges: Vec::new() };
        self.labels.insert(label, (destination, self.try_depth));
        self.nested(body);
        match self.labels.remove(&label) {
            Some((Destination::Join { live, mut edges }, _)) if !edges.is_empty() => {
                let values = self.frame.merge(&live, &mut edges);
                self.frame.define_all(parameters, &values);
                true
            }
            _ => false,
        }
    }

    /// Translates the body, and goes on in the handler.
    ///
    /// Cranelift sees one `try_call`, of the stub that installs the handler. A raise may come from anywhere after it,
    /// even from a stack overflow, which is sound because no Cranelift value is live into the handler.
    fn try_body(&mut self, statement: &Statement, body: &Block) {
        self.frame.protect(&self.liveness.across(statement), &self.liveness.before(body));
        let clif = &mut self.frame.clif;
        if self.try_depth == self.handlers.len() {
            self.handlers.push(clif.stack_area(size_of::<Handler>()));
        }
        // The handler's address is asked for by the block of the call, which may not be the function's first.
        let [current, start, handler] = [(); 3].map(|()| clif.new_block());
        clif.jump(current, &[]);
        clif.switch_to(current);
        let record = clif.ins().stack_addr(I64, self.handlers[self.try_depth], 0);
        let arguments = [record, clif.ins().get_exception_handler_address(I64, current, 0)];
        let signature = clif.signature_for(clif.machine.handler_convention, &arguments, &[]);
        let push_handler = clif.callee(Referent::Foreign(symbol::PUSH_HANDLER), signature);
        let graph = &mut clif.function().dfg;
        let normal = BlockCall::new(start, [], &mut graph.value_lists);
        let raised = BlockCall::new(handler, [BlockArg::TryCallExn(0)], &mut graph.value_lists);
        let table = graph.exception_tables.push(ExceptionTableData::new(
            signature,
            normal,
            [ExceptionTableItem::Default(raised)],
        ));
        clif.ins().try_call(push_handler, &arguments, table);

        clif.switch_to(start);
        self.try_depth += 1;
        self.nested(body);
        self.try_depth -= 1;
        self.frame.unprotect();

        self.frame.clif.switch_to(handler);
        let exception = self.frame.clif.add_parameter(handler, I64);
        self.frame.define_all(&statement.results, &[exception]);
    }

    /// Removes the handlers beyond the first `depth`.
    fn leave_handlers(&mut self, depth: usize) {
        if depth < self.try_depth {
            let clif = &mut self.frame.clif;
            let previous = clif.ins().stack_load(I64, I64, self.handlers[depth], offset_of!(Handler, previous) as i32);
            let record = clif.state(state::ADDRESS);
            clif.store(previous, record, state::HANDLER as i32);
        }
    }

    fn end(&mut self, end: &End) {
        match end {
            End::Return(results) => {
                let values = self.frame.values(results);
                self.leave_handlers(0);
                self.frame.clif.ins().return_(&values);
            }
            End::TailCall(call, span) => {
                self.frame.clif.set_span(*span);
                if self.liveness.polls.precede(end) {
                    allocation::check_limit(
                        &mut self.frame,
                        &liveness::with_operands(LiveSet::new(), end),
                        Demand::NOTHING,
                    );
                }
                calls::tail_call(&mut self.frame, call, self.options, &self.results);
            }
            End::Jump(label, arguments) => self.jump(end, *label, arguments),
            End::If(test, arms) => {
                let (condition, negated) = self.frame.test(*test);
                let starts = self.frame.clif.branch(condition);
                self.arm(starts[usize::from(negated)], &arms[0]);
                self.arm(starts[usize::from(!negated)], &arms[1]);
            }
            End::Switch(switch) => self.switch(switch),
            End::Loop(body) => self.whole_loop(body),
            End::Raise(exception, trace, span) => {
                self.frame.clif.replace_span(*span);
                let exception = self.frame.value(*exception);
                calls::raise(&mut self.frame, exception, *trace);
            }
            End::Unreachable => self.frame.clif.unreachable(),
        }
    }

    fn jump(&mut self, end: &End, label: Label, arguments: &[Atom]) {
        let mut values = self.frame.values(arguments);
        if let (Destination::Head { start, afresh, .. }, _) = &self.labels[&label]
            && *start == afresh.block
        {
            afresh.complete(&mut self.frame, &mut values);
        }
        self.leave_handlers(self.labels[&label].1);
        let frame = &mut self.frame;
        match self.labels.get_mut(&label) {
            Some((Destination::Join { live, edges }, _)) => edges.push(frame.edge(live, values)),
            Some((Destination::Entrance(entrance), _)) => entrance.enter(frame, values),
            Some((Destination::Head { start, afresh, first }, _)) if self.liveness.polls.precede(end) => {
                let is_quiet = allocation::is_within_limit(&mut frame.clif);
                frame.clif.usually_jump(is_quiet, *start, &values);
                allocation::enter_runtime(
                    frame,
                    &liveness::with_operands(self.liveness.at(*first), end),
                    Demand::NOTHING,
                );
                let values = frame.values(arguments);
                afresh.enter(frame, values);
            }
            Some((Destination::Head { start, .. }, _)) => frame.clif.jump(*start, &values),
            None => unreachable!("a jump's label is in scope"),
        }
    }

    /// Every head finds the outer variables where they are now, so those that the loop could disturb go to slots first.
    ///
    /// A loop that only its own polls disturb keeps its roots in registers. It gets a block before its head that takes
    /// them, and goes back there after a collection.
    ///
    /// A function that is a loop with several ways out, as an interpreter is, mostly takes no second turn. It passes its
    /// outer variables round with the parameters, so that only the paths with a call put them in slots.
    fn whole_loop(&mut self, body: &Loop) {
        let Some(first) = body.heads.first().map(|head| head.label) else { return self.nested(&body.entry) };
        let (live, disturbance) = (self.liveness.at(first), self.liveness.disturbance(first));
        let is_disturbed = |repr: Repr| match disturbance {
            Disturbance::Nothing => false,
            Disturbance::Collection => repr.is_root(),
            Disturbance::Call => true,
        };
        let carries = disturbance != Disturbance::Nothing
            && self.labels.is_empty()
            && self.try_depth == 0
            && live.len() <= MOST_CARRIED
            && ways_out(body) > 1;
        let mut roots = SmallVec::new();
        if carries {
            roots = self.frame.variables(&live);
        } else {
            self.frame.spill(&live, &self.liveness.before(&body.entry), is_disturbed);
        }
        if disturbance == Disturbance::Nothing && self.liveness.polls.are_in(first) {
            let mut used = FxHashSet::default();
            body.heads[0].body.each_operand(&mut |operand| used.extend(operand.as_var().map(|var| var.id)));
            roots = self.frame.roots_to_hold(&live, MOST_PRELOADED, |id| used.contains(&id));
        }

        let mut heads = SmallVec::<[_; 2]>::new();
        for head in &body.heads {
            let start = self.frame.clif.new_block();
            let block = if carries || roots.is_empty() { start } else { self.frame.clif.new_block() };
            let entrance = Entrance { block, outer: roots.clone() };
            self.labels.insert(head.label, (Destination::Entrance(entrance.clone()), self.try_depth));
            heads.push((head, start, entrance));
        }
        self.nested(&body.entry);
        for (head, start, entrance) in &heads {
            let destination = Destination::Head { start: *start, afresh: entrance.clone(), first };
            self.labels.insert(head.label, (destination, self.try_depth));
        }
        for (head, start, entrance) in heads {
            let mark = self.frame.mark();
            if entrance.block != start {
                entrance.lead_to(&mut self.frame, start, &head.parameters);
            }
            let carried = if carries { &roots[..] } else { &[] };
            self.start_with_parameters(start, &[&head.parameters[..], carried].concat());
            self.nested(&head.body);
            self.frame.rewind(mark);
        }
    }

    fn switch(&mut self, switch: &Switch) {
        let is_tagged = !self.frame.is_untagged(switch.scrutinee);
        let value = if is_tagged { self.frame.value(switch.scrutinee) } else { self.frame.untagged(switch.scrutinee) };
        let clif = &mut self.frame.clif;
        let cases: Vec<_> = switch.cases.iter().map(|(key, _)| (*key, clif.new_block())).collect();
        let default = switch.default.as_ref().map(|_| clif.new_block());
        Dispatch { clif, value, is_tagged, default }.among(&cases);

        let starts = cases.iter().map(|(_, start)| *start).chain(default);
        for (start, body) in starts.zip(switch.cases.iter().map(|(_, body)| body).chain(&switch.default)) {
            self.arm(start, body);
        }
    }
}
