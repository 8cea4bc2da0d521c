//! Writes decisions as IR. A place is loaded when it is first needed, and code with one way to it is written there.

use cranelift_entity::{EntityRef, SecondaryMap};
use pannier_base::deep;
use pannier_typing::tree::PredefinedException;

use super::decide::{Action, Branch, Decision, Decisions, Node};
use super::dispatch::{Dispatch, Probe};
use super::rows::{Binding, Family, Heads, Place, Step};
use super::{Body, Clause, Failure, Meeting, Subject};
use crate::ir::{
    Atom, Block, Call, Comparison, End, Label, Mutability, Number, Op, Primitive, Repr, Role, Switch, Trace,
};
use crate::lower::{Context, flow, naming, suspension};

pub struct Emitter<'a, 't> {
    decisions: &'a Decisions<'t>,
    subject: Subject<'a>,
    clauses: &'a [Clause<'t>],
    failure: Failure,
    /// The value at each place that was loaded in an enclosing block. A mutable field is thus read once on a path.
    loaded: Vec<Option<Atom>>,
    /// The places in `loaded`, in the order of their loading.
    trail: Vec<Place>,
    /// For each target that has several ways to it, its index in `meetings`.
    shared: SecondaryMap<Branch, Option<usize>>,
    meetings: Vec<Meeting>,
}

/// One outcome of a test, which has a label if there are several ways to it.
type Arm = (Node, Option<Label>);

impl<'a, 't> Emitter<'a, 't> {
    pub fn new(
        decisions: &'a Decisions<'t>,
        subject: Subject<'a>,
        clauses: &'a [Clause<'t>],
        failure: Failure,
    ) -> Self {
        let mut loaded = vec![None; decisions.places.count()];
        match subject {
            Subject::Whole(value) => loaded[Place::SUBJECT.index()] = Some(value),
            Subject::Parts(parts) => {
                for (&part, index) in parts.iter().zip(0..) {
                    let place =
                        decisions.places.existing_child(Place::SUBJECT, Step::Field(index, Mutability::Immutable));
                    place.into_iter().for_each(|place| loaded[place.index()] = Some(part));
                }
            }
        }
        let (trail, shared, meetings) = (Vec::new(), SecondaryMap::new(), Vec::new());
        Self { decisions, subject, clauses, failure, loaded, trail, shared, meetings }
    }

    pub fn all(mut self, cx: &mut Context<'t>, body: Body<'_, 't>) -> End {
        let decisions = self.decisions;
        let outermost = decisions.targets.iter().filter(|(_, it)| !matches!(it.action, Action::Continue(_)));
        let outermost: Vec<Branch> = outermost.map(|(target, _)| target).collect();
        self.sharing(cx, body, &outermost, decisions.root)
    }

    fn block(&mut self, cx: &mut Context<'t>, fill: impl FnOnce(&mut Self, &mut Context<'t>) -> End) -> Block {
        let mark = self.trail.len();
        let block = cx.block(|cx| deep(|| fill(self, cx)));
        self.forget(mark);
        block
    }

    fn forget(&mut self, mark: usize) {
        self.trail.drain(mark..).for_each(|place| self.loaded[place.index()] = None);
    }

    /// Writes `node`, and after it those of the targets that it reaches in several ways.
    fn sharing(&mut self, cx: &mut Context<'t>, body: Body<'_, 't>, targets: &[Branch], node: Node) -> End {
        let destinations = &self.decisions.targets;
        let targets: Vec<Branch> = targets.iter().copied().filter(|&target| destinations[target].uses > 1).collect();
        let (mark, first) = (self.trail.len(), self.meetings.len());
        for &target in &targets {
            let variables = match destinations[target].action {
                Action::Body(clause) => super::variables(self.clauses[clause].pattern),
                _ => destinations[target].variables.clone(),
            };
            self.shared[target] = Some(self.meetings.len());
            self.meetings.push(Meeting::new(cx, variables));
            cx.ir.open();
        }
        let mut end = self.node(cx, body, node);
        for (&target, meeting) in targets.iter().zip(first..) {
            let before = cx.ir.close(end);
            self.forget(mark);
            self.meetings[meeting].arrive(cx, before);
            end = self.act(cx, body, target);
        }
        end
    }

    fn node(&mut self, cx: &mut Context<'t>, body: Body<'_, 't>, node: Node) -> End {
        deep(|| match &self.decisions.nodes[node] {
            Decision::Unreachable => End::Unreachable,
            Decision::Go(target, bindings) => {
                self.bind(cx, bindings);
                self.go(cx, body, *target)
            }
            Decision::Guard { clause, target, bindings, otherwise } => {
                self.bind(cx, bindings);
                let Some(guard) = self.clauses[*clause].guard else { return self.go(cx, body, *target) };
                naming::pattern(cx, self.clauses[*clause].pattern, Role::Local);
                flow::branch(cx, guard, &mut |cx, holds| {
                    let mark = self.trail.len();
                    let end = if holds { self.go(cx, body, *target) } else { self.node(cx, body, *otherwise) };
                    self.forget(mark);
                    end
                })
            }
            Decision::Test { place, family, arms, default } => self.test(cx, body, (*place, *family), arms, *default),
            Decision::Sharing(target, inner) => self.sharing(cx, body, &[*target], *inner),
        })
    }

    fn go(&mut self, cx: &mut Context<'t>, body: Body<'_, 't>, target: Branch) -> End {
        match self.shared[target] {
            Some(meeting) => self.meetings[meeting].jump(cx),
            None => self.act(cx, body, target),
        }
    }

    fn act(&mut self, cx: &mut Context<'t>, body: Body<'_, 't>, target: Branch) -> End {
        match (self.decisions.targets[target].action, self.failure) {
            (Action::Body(clause), _) => body(cx, clause),
            (Action::Continue(node), _) => self.node(cx, body, node),
            (Action::Fail, Failure::At(span)) => cx.raise_at(PredefinedException::MatchFailure, span),
            (Action::Fail, Failure::Reraise(exception)) => {
                End::Raise(exception, Trace::Continue, pannier_base::Span::default())
            }
            (Action::Fail, Failure::Forward(next)) => End::TailCall(Call::new(next, &[Atom::UNIT]), cx.ir.span),
            (Action::Fail, Failure::Impossible) => End::Unreachable,
        }
    }

    fn bind(&mut self, cx: &mut Context<'t>, bindings: &[Binding]) {
        for binding in bindings {
            let value = self.load(cx, binding.place, cx.repr(binding.ty));
            cx.bind(binding.variable, value);
        }
    }

    fn load(&mut self, cx: &mut Context<'t>, place: Place, repr: Repr) -> Atom {
        if let Some(value) = self.loaded[place.index()] {
            return value;
        }
        let value = match (self.decisions.places.parent(place), self.subject) {
            (None, Subject::Whole(value)) => value,
            (None, Subject::Parts(parts)) => cx.ir.block(0, parts),
            (Some((parent, step)), _) => {
                let parent = deep(|| self.load(cx, parent, Repr::Value));
                take_step(cx, parent, step, repr)
            }
        };
        self.loaded[place.index()] = Some(value);
        self.trail.push(place);
        value
    }

    fn test(
        &mut self,
        cx: &mut Context<'t>,
        body: Body<'_, 't>,
        (place, family): (Place, Family),
        arms: &[(Heads<'t>, Node)],
        default: Option<Node>,
    ) -> End {
        let repr = match family {
            Family::Integers | Family::Characters | Family::Constructors { blocks: 0, .. } => Repr::Int,
            _ => Repr::Value,
        };
        let value = self.load(cx, place, repr);
        if family == Family::Lazy {
            match self.decisions.places.existing_child(place, Step::Forced) {
                Some(forced) => self.load(cx, forced, Repr::Value),
                None => suspension::force(cx, value),
            };
        }
        let heads = arms.iter().enumerate().flat_map(|(arm, (heads, _))| heads.iter().map(move |&head| (head, arm)));
        let dispatch = Dispatch::new(family, &heads.collect::<Vec<_>>(), default.map(|_| arms.len()));
        let mut ways = vec![0; arms.len() + 1];
        dispatch.count(&mut ways);
        let nodes = arms.iter().map(|&(_, node)| node).chain(default);
        let arms: Vec<Arm> = nodes.zip(ways).map(|(node, ways)| (node, (ways > 1).then(|| cx.ir.label()))).collect();
        let labelled = arms.iter().filter_map(|&(node, label)| Some((node, label?)));
        labelled.clone().for_each(|_| cx.ir.open());
        let mark = self.trail.len();
        let mut end = self.dispatch(cx, body, value, &dispatch, &arms);
        for (node, label) in labelled {
            let before = cx.ir.close(end);
            self.forget(mark);
            cx.ir.join(label, &[], before);
            end = self.node(cx, body, node);
        }
        end
    }

    fn dispatch(
        &mut self,
        cx: &mut Context<'t>,
        body: Body<'_, 't>,
        value: Atom,
        dispatch: &Dispatch<'t>,
        arms: &[Arm],
    ) -> End {
        let mut side = |this: &mut Self, cx: &mut Context<'t>, side: &Dispatch<'t>| {
            this.block(cx, |this, cx| this.dispatch(cx, body, value, side, arms))
        };
        let (test, sides) = match dispatch {
            Dispatch::Unreachable => return End::Unreachable,
            &Dispatch::Arm(arm) => match arms[arm] {
                (_, Some(label)) => return End::jump(label, &[]),
                (node, None) => return self.node(cx, body, node),
            },
            Dispatch::Switch(probe, cases, default) => {
                let scrutinee = read(cx, value, *probe, Repr::Int);
                let cases = cases.iter().map(|(key, case)| (*key, side(self, cx, case))).collect();
                let default = default.as_deref().map(|default| side(self, cx, default));
                return End::Switch(Box::new(Switch { scrutinee, cases, default }));
            }
            Dispatch::If(probe, sides) => (read(cx, value, *probe, Repr::Int), sides),
            Dispatch::Compare(probe, comparison, key, sides) => {
                let primitive = match key {
                    Atom::Float(_) => Primitive::FloatCompare(*comparison),
                    Atom::Word(_) => Primitive::WordCompare(*comparison),
                    _ => Primitive::IntCompare(*comparison),
                };
                let found = read(cx, value, *probe, Repr::Int);
                (cx.ir.primitive(primitive, &[found, *key]), sides)
            }
            Dispatch::Is(probe, identity, sides) => {
                let operands = [read(cx, value, *probe, Repr::Value), cx.access(identity)];
                (cx.ir.primitive(Primitive::IntCompare(Comparison::Equal), &operands), sides)
            }
        };
        End::branch(test, side(self, cx, &sides[0]), side(self, cx, &sides[1]))
    }
}

fn take_step(cx: &mut Context<'_>, parent: Atom, step: Step, repr: Repr) -> Atom {
    match step {
        Step::Field(index, mutability) => {
            cx.ir.bind(repr, Op::Primitive(Primitive::Field(index, mutability), [parent][..].into()))
        }
        Step::FloatField(index, mutability) => {
            cx.ir.on_values(Primitive::FloatField(index, mutability), Number::Float, &[parent])
        }
        Step::Element(index, kind) => {
            cx.ir.on_values(Primitive::ArrayGet(kind), Number::Float, &[parent, Atom::Int(index.into())])
        }
        Step::Forced => suspension::force(cx, parent),
    }
}

/// Applies a probe. A field is read as `field`.
fn read(cx: &mut Context<'_>, value: Atom, probe: Probe, field: Repr) -> Atom {
    match probe {
        Probe::Itself => value,
        Probe::IsInt => cx.ir.primitive(Primitive::IsInt, &[value]),
        Probe::Tag => cx.ir.primitive(Primitive::Tag(Mutability::Immutable), &[value]),
        Probe::FirstField => take_step(cx, value, Step::Field(0, Mutability::Immutable), field),
        Probe::ArrayLength => cx.ir.primitive(Primitive::ArrayLength, &[value]),
        Probe::StringLength => cx.ir.primitive(Primitive::BytesLength, &[value]),
        Probe::Chunk(access, offset) => {
            cx.ir.primitive(Primitive::BytesGet(access), &[value, Atom::Int(offset as i64)])
        }
        Probe::Unboxed(number) => cx.ir.unboxed(number, value),
    }
}
