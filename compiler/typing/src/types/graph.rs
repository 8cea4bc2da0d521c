//! The arena of type nodes: union-find, the current level, and a trail for undoing changes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use pannier_base::Name;

use super::{ArgumentLabel, Arrow, Kind, Level, Path, Predefined, Type};

#[derive(Clone)]
struct Node {
    kind: Kind,
    /// The node that this one has been merged into, or itself.
    link: Type,
    level: Level,
    /// The scope of the innermost local equation on which the node relies. Its level may not drop below that.
    scope: Level,
}

/// A state of the graph to come back to.
#[must_use]
pub struct Snapshot(usize);

pub struct Graph {
    nodes: RefCell<Vec<Node>>,
    level: Cell<Level>,
    trail: RefCell<Vec<(Type, Node)>>,
    open_snapshots: Cell<u32>,
    no_arguments: Rc<[Type]>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            nodes: RefCell::default(),
            level: Cell::new(Level(1)),
            trail: RefCell::default(),
            open_snapshots: Cell::new(0),
            no_arguments: Rc::new([]),
        }
    }
}

impl Graph {
    /// The level at which nodes are made.
    pub fn level(&self) -> Level {
        self.level.get()
    }

    /// Runs `work` one level further in. What it makes can then be generalised.
    pub fn deeper<R>(&self, work: impl FnOnce() -> R) -> R {
        self.at_level(Level(self.level().0.saturating_add(1).min(Level::INNERMOST.0)), work)
    }

    pub fn at_level<R>(&self, level: Level, work: impl FnOnce() -> R) -> R {
        let outer = self.level.replace(level);
        let result = work();
        self.level.set(outer);
        result
    }

    /// Moves one level in until the enclosing [`Graph::deeper`] ends, and gives the scope for identifiers that are
    /// defined here: older variables cannot come to mention them.
    pub fn open_scope(&self) -> Level {
        self.level.set(Level(self.level().0.saturating_add(1).min(Level::INNERMOST.0)));
        self.level()
    }

    pub fn make_at(&self, level: Level, kind: Kind) -> Type {
        let mut nodes = self.nodes.borrow_mut();
        let ty = Type(nodes.len() as u32);
        nodes.push(Node { kind, link: ty, level, scope: Level::OUTERMOST });
        ty
    }

    /// A node that relies on the same local equations as `original`, which is a representative.
    pub fn make_like(&self, original: Type, level: Level, kind: Kind) -> Type {
        let mut nodes = self.nodes.borrow_mut();
        let (ty, scope) = (Type(nodes.len() as u32), nodes[original.index()].scope);
        nodes.push(Node { kind, link: ty, level, scope });
        ty
    }

    pub fn make(&self, kind: Kind) -> Type {
        self.make_at(self.level(), kind)
    }

    pub fn variable(&self) -> Type {
        self.make(Kind::Variable(None))
    }

    pub fn arrow(&self, label: ArgumentLabel, parameter: Type, result: Type) -> Type {
        self.make(Kind::Arrow(Arrow { label, parameter, result, guessed: false }))
    }

    pub fn tuple(&self, parts: &[Type]) -> Type {
        self.make(Kind::Tuple(parts.into()))
    }

    pub fn named(&self, path: Path, arguments: &[Type]) -> Type {
        self.make(Kind::Named(path, self.list(arguments)))
    }

    pub fn predefined(&self, predefined: Predefined, arguments: &[Type]) -> Type {
        self.named(predefined.path(), arguments)
    }

    /// An object type, from methods in any order.
    pub fn object(&self, mut methods: Vec<(Name, Type)>, rest: Type) -> Type {
        methods.sort_by_key(|method| method.0);
        self.make(Kind::Object(methods.into(), rest))
    }

    /// A polymorphic variant type, from tags in any order.
    pub fn variant(&self, mut tags: Vec<(Name, Type)>, rest: Type, closed: bool) -> Type {
        tags.sort_by_key(|tag| tag.0);
        self.make(Kind::Variant(super::Row { tags: tags.into(), rest, closed }))
    }

    pub fn poly(&self, variables: &[Type], body: Type) -> Type {
        self.make(Kind::Poly(self.list(variables), body))
    }

    pub fn list(&self, types: &[Type]) -> Rc<[Type]> {
        if types.is_empty() { self.no_arguments.clone() } else { types.into() }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// Every node so far.
    pub fn all(&self) -> impl Iterator<Item = Type> + use<> {
        (0..self.nodes.borrow().len() as u32).map(Type)
    }

    /// The node that stands for all that have been merged with `ty`.
    pub fn find(&self, ty: Type) -> Type {
        let mut nodes = self.nodes.borrow_mut();
        let mut current = ty;
        loop {
            let parent = nodes[current.0 as usize].link;
            let grandparent = nodes[parent.0 as usize].link;
            if parent == grandparent {
                return parent;
            }
            // A shortened chain could skip a link that is undone later.
            if self.open_snapshots.get() == 0 {
                nodes[current.0 as usize].link = grandparent;
            }
            current = grandparent;
        }
    }

    pub fn same(&self, a: Type, b: Type) -> bool {
        self.find(a) == self.find(b)
    }

    fn read<R>(&self, ty: Type, read: impl FnOnce(&Node) -> R) -> R {
        let ty = self.find(ty);
        read(&self.nodes.borrow()[ty.0 as usize])
    }

    fn change(&self, ty: Type, change: impl FnOnce(&mut Node)) {
        let ty = self.find(ty);
        let node = &mut self.nodes.borrow_mut()[ty.0 as usize];
        if self.open_snapshots.get() > 0 {
            self.trail.borrow_mut().push((ty, node.clone()));
        }
        change(node);
    }

    /// What the node is, with no abbreviation expanded.
    pub fn kind(&self, ty: Type) -> Kind {
        self.read(ty, |node| node.kind.clone())
    }

    pub fn is_variable(&self, ty: Type) -> bool {
        self.read(ty, |node| matches!(node.kind, Kind::Variable(_)))
    }

    pub fn level_of(&self, ty: Type) -> Level {
        self.read(ty, |node| node.level)
    }

    pub fn is_generic(&self, ty: Type) -> bool {
        self.level_of(ty) == Level::GENERIC
    }

    pub fn scope_of(&self, ty: Type) -> Level {
        self.read(ty, |node| node.scope)
    }

    /// Completes a node that has just been made. No snapshot undoes this, since the node may be cached.
    pub fn fill(&self, ty: Type, kind: Kind) {
        self.nodes.borrow_mut()[ty.0 as usize].kind = kind;
    }

    pub fn set_kind(&self, ty: Type, kind: Kind) {
        self.change(ty, |node| node.kind = kind);
    }

    pub fn set_level(&self, ty: Type, level: Level) {
        self.change(ty, |node| node.level = level);
    }

    pub fn set_scope(&self, ty: Type, scope: Level) {
        self.change(ty, |node| node.scope = scope);
    }

    /// Makes `from` another name for `to`, with no check.
    pub fn link(&self, from: Type, to: Type) {
        let to = self.find(to);
        self.change(from, |node| node.link = to);
    }

    /// Starts recording changes. Snapshots end in the reverse order, each by [`Graph::undo`] or [`Graph::keep`].
    pub fn snapshot(&self) -> Snapshot {
        self.open_snapshots.set(self.open_snapshots.get() + 1);
        Snapshot(self.trail.borrow().len())
    }

    pub fn undo(&self, snapshot: Snapshot) {
        let mut nodes = self.nodes.borrow_mut();
        for (ty, node) in self.trail.borrow_mut().drain(snapshot.0..).rev() {
            nodes[ty.0 as usize] = node;
        }
        self.keep(snapshot);
    }

    pub fn keep(&self, _: Snapshot) {
        self.open_snapshots.set(self.open_snapshots.get() - 1);
        if self.open_snapshots.get() == 0 {
            self.trail.borrow_mut().clear();
        }
    }

    /// Runs `work`, and undoes its changes to the graph if it fails.
    pub fn attempt<T, E>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let snapshot = self.snapshot();
        let result = work();
        if result.is_ok() {
            self.keep(snapshot)
        } else {
            self.undo(snapshot)
        }
        result
    }

    /// Runs `work` and undoes its changes to the graph.
    pub fn probe<R>(&self, work: impl FnOnce() -> R) -> R {
        let snapshot = self.snapshot();
        let result = work();
        self.undo(snapshot);
        result
    }
}
