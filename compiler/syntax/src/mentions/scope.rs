//! The module names that a file binds itself, and what is known about each without reading another file.

use std::rc::Rc;

use pannier_base::Name;
use rustc_hash::FxHashMap;

/// What a module expression or type shows of itself.
#[derive(Clone, Default)]
pub(super) enum Shape {
    #[default]
    Opaque,
    /// Another name for this path from a free root.
    Outside(Vec<Name>),
    /// A structure or signature with these submodules.
    Written(Rc<FxHashMap<Name, Shape>>),
}

impl Shape {
    pub fn member(self, name: Name) -> Shape {
        match self {
            Self::Opaque => Self::Opaque,
            Self::Outside(mut path) => {
                path.push(name);
                Self::Outside(path)
            }
            Self::Written(members) => members.get(&name).cloned().unwrap_or_default(),
        }
    }
}

#[derive(Default)]
pub(super) struct Scope {
    bound: FxHashMap<Name, Vec<Shape>>,
    /// Every binding in force, oldest first.
    order: Vec<Name>,
}

impl Scope {
    pub fn find(&self, name: Name) -> Shape {
        self.bound.get(&name).and_then(|shapes| shapes.last().cloned()).unwrap_or_else(|| Shape::Outside(vec![name]))
    }

    pub fn bind(&mut self, name: Name, shape: Shape) {
        self.bound.entry(name).or_default().push(shape);
        self.order.push(name);
    }

    pub fn depth(&self) -> usize {
        self.order.len()
    }

    /// Forgets the bindings made since the scope had this depth.
    pub fn truncate(&mut self, depth: usize) {
        for name in self.order.drain(depth..) {
            self.bound.get_mut(&name).and_then(Vec::pop);
        }
    }
}
