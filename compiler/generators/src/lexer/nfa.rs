//! The nondeterministic automaton of a rule, by Thompson's construction, with tags at the ends of variables.

use std::collections::BTreeSet;

use pannier_base::{Name, deep};
use rustc_hash::FxHashSet;

use super::bindings::{Offset, Variable};
use super::regex::{Form, RegexId, Regexes, Symbols};

pub type NodeId = usize;

pub enum Node {
    Read(Symbols, NodeId),
    /// Where a variable could match in several ways, the earlier branch decides.
    Fork(Vec<NodeId>),
    Tag(usize, NodeId),
    Accept,
}

#[derive(Default)]
pub struct Nfa {
    pub nodes: Vec<Node>,
    /// The clause of each node.
    pub clauses: Vec<usize>,
    /// For each node, the tags that a path to it may have passed.
    pub tags: Vec<BTreeSet<usize>>,
    pub starts: Vec<NodeId>,
    pub accepts: Vec<NodeId>,
    /// Whether each clause has tags.
    pub tagged: Vec<bool>,
}

impl Nfa {
    pub fn add_clause(&mut self, regexes: &Regexes, regex: RegexId, variables: &[Variable]) {
        let accept = self.push(Node::Accept);
        let start = Builder { nfa: self, regexes, variables, enclosing: Vec::new() }.build(regex, accept);
        let mut tagged = false;
        for node in accept..self.nodes.len() {
            if let Node::Tag(tag, next) = self.nodes[node] {
                self.spread(tag, next);
                tagged = true;
            }
        }
        self.starts.push(start);
        self.accepts.push(accept);
        self.tagged.push(tagged);
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.clauses.push(self.starts.len());
        self.tags.push(BTreeSet::new());
        self.nodes.len() - 1
    }

    fn spread(&mut self, tag: usize, from: NodeId) {
        let mut pending = vec![from];
        while let Some(node) = pending.pop() {
            match &self.nodes[node] {
                _ if !self.tags[node].insert(tag) => {}
                Node::Read(_, next) | Node::Tag(_, next) => pending.push(*next),
                Node::Fork(branches) => pending.extend(branches),
                Node::Accept => {}
            }
        }
    }

    /// The nodes that read or accept and that `from` leads to without reading, the preferred first, each with the tags
    /// on the way. Nodes in `seen` have been reached in a better way.
    pub fn closure(&self, from: NodeId, seen: &mut FxHashSet<NodeId>, mut found: impl FnMut(NodeId, Vec<usize>)) {
        let mut pending = vec![(from, Vec::new())];
        while let Some((node, mut tags)) = pending.pop() {
            match &self.nodes[node] {
                _ if !seen.insert(node) => {}
                Node::Read(..) | Node::Accept => found(node, tags),
                Node::Fork(branches) => pending.extend(branches.iter().rev().map(|next| (*next, tags.clone()))),
                Node::Tag(tag, next) => {
                    tags.push(*tag);
                    pending.push((*next, tags));
                }
            }
        }
    }
}

struct Builder<'b> {
    nfa: &'b mut Nfa,
    regexes: &'b Regexes,
    variables: &'b [Variable],
    enclosing: Vec<Name>,
}

impl Builder<'_> {
    /// The node that matches `regex` and goes on to `next`.
    fn build(&mut self, regex: RegexId, next: NodeId) -> NodeId {
        deep(|| match &self.regexes[regex].form {
            Form::One(symbols) => self.nfa.push(Node::Read(*symbols, next)),
            Form::Sequence(parts) => parts.iter().rfold(next, |next, part| self.build(*part, next)),
            Form::Choice(sides) => {
                let branches = sides.iter().map(|side| self.build(*side, next)).collect();
                self.nfa.push(Node::Fork(branches))
            }
            Form::Repeat(inner) => {
                let again = self.nfa.push(Node::Fork(Vec::new()));
                let start = self.build(*inner, again);
                self.nfa.nodes[again] = Node::Fork(vec![start, next]);
                start
            }
            Form::Bind(inner, name) => {
                let outermost = !self.enclosing.contains(&name.name);
                let variable = self.variables.iter().find(|it| outermost && it.name.name == name.name);
                self.enclosing.push(name.name);
                let end = self.tag(variable.and_then(|it| it.end), next);
                let start = self.build(*inner, end);
                self.enclosing.pop();
                self.tag(variable.map(|it| it.start), start)
            }
        })
    }

    fn tag(&mut self, offset: Option<Offset>, next: NodeId) -> NodeId {
        if let Some(Offset::Tagged(tag)) = offset { self.nfa.push(Node::Tag(tag, next)) } else { next }
    }
}
