//! The modules that a file names and does not define, by the rules of `ocamldep`: a name is free unless a binding in
//! the same file, or a member of a module written and opened there, hides it.

mod core;
mod modules;
mod scope;

use pannier_base::{Name, Span, deep};
use rustc_hash::FxHashSet;
use scope::{Scope, Shape};

use crate::ast::{LongName, ModulePath, ModulePathKind, Signature, Structure};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The module path from its free root, with the file's own aliases expanded. It is never empty.
    pub path: Vec<Name>,
    /// Where this path first has this role.
    pub span: Span,
    pub role: MentionRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MentionRole {
    Use,
    /// `open` or `include`, after which other free names may be its members.
    Open,
    /// The right side of `module A = P`.
    Alias,
}

/// Each path and role once, in the order of the source.
pub fn mentions_of_implementation(structure: &Structure) -> Vec<Mention> {
    let mut scan = Scan::default();
    scan.structure(structure);
    scan.mentions
}

/// Each path and role once, in the order of the source.
pub fn mentions_of_interface(signature: &Signature) -> Vec<Mention> {
    let mut scan = Scan::default();
    scan.signature(signature);
    scan.mentions
}

#[derive(Default)]
struct Scan {
    scope: Scope,
    seen: FxHashSet<(Vec<Name>, MentionRole)>,
    mentions: Vec<Mention>,
}

impl Scan {
    /// Runs `scan`, and then forgets the names that it bound.
    fn scoped<T>(&mut self, scan: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scope.depth();
        let result = deep(|| scan(self));
        self.scope.truncate(depth);
        result
    }

    fn resolve(&mut self, path: &ModulePath) -> Shape {
        match &path.kind {
            ModulePathKind::Root(name) => self.scope.find(*name),
            ModulePathKind::Dot(parent, name) => deep(|| self.resolve(parent)).member(*name),
            ModulePathKind::Apply(functor, argument) => {
                deep(|| self.path(functor, MentionRole::Use));
                deep(|| self.path(argument, MentionRole::Use));
                Shape::Opaque
            }
        }
    }

    fn path(&mut self, path: &ModulePath, role: MentionRole) -> Shape {
        let shape = self.resolve(path);
        if let Shape::Outside(names) = &shape
            && self.seen.insert((names.clone(), role))
        {
            self.mentions.push(Mention { path: names.clone(), span: path.span, role });
        }
        shape
    }

    fn name(&mut self, name: &LongName) {
        if let Some(prefix) = &name.prefix {
            self.path(prefix, MentionRole::Use);
        }
    }

    fn bind(&mut self, name: Option<Name>, shape: Shape) {
        if let Some(name) = name {
            self.scope.bind(name, shape);
        }
    }

    fn open(&mut self, shape: &Shape) {
        if let Shape::Written(members) = shape {
            members.iter().for_each(|(name, shape)| self.scope.bind(*name, shape.clone()));
        }
    }

    fn open_path(&mut self, path: &ModulePath) {
        let shape = self.path(path, MentionRole::Open);
        self.open(&shape);
    }
}
