//! Explicitly polymorphic types: those of methods, of polymorphic fields and of annotated bindings.

use pannier_base::deep;
use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::Seen;
use super::{Kind, Path, Type, Types};
use crate::declaration::Mapper;

/// Copies of the nodes that depend on some variables. Every other node stands for itself.
pub struct Detached<'t> {
    types: &'t Types<'t>,
    copies: FxHashMap<Type, Type>,
}

impl Mapper for Detached<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        self.copies.get(&self.types.find(ty)).copied().unwrap_or(ty)
    }

    fn type_path(&mut self, path: Path) -> Path {
        path
    }
}

impl Types<'_> {
    /// The body of a [`Kind::Poly`] with a fresh variable for each that it binds, and those variables. Any other type
    /// is its own body.
    pub fn open_poly(&self, ty: Type) -> (Vec<Type>, Type) {
        match self.kind(self.instance(ty)) {
            Kind::Poly(universals, body) if universals.is_empty() => (Vec::new(), body),
            Kind::Poly(universals, body) => {
                let mut detached = self.detach(&[body], &universals);
                (detached.types(&universals), detached.ty(body))
            }
            _ => (Vec::new(), ty),
        }
    }

    /// Opens a type to check a value against. Until [`Types::release`], a variable that ends a polymorphic variant's
    /// row is rigid, so that a match takes the row as it is.
    pub fn open_poly_to_check(&self, ty: Type) -> (Vec<Type>, Type) {
        let (variables, body) = self.open_poly(ty);
        if !variables.is_empty() {
            self.walk(&[body], |node, _| {
                if let Some(row) = self.row(node).filter(|row| variables.contains(&row.rest))
                    && let Kind::Variable(name) = self.kind(row.rest)
                {
                    self.set_kind(row.rest, Kind::Universal(name));
                }
                true
            });
        }
        (variables, body)
    }

    pub fn release(&self, variables: &[Type]) {
        for &variable in variables {
            if let Kind::Universal(name) = self.kind(variable) {
                self.set_kind(variable, Kind::Variable(name));
            }
        }
    }

    /// Copies as little of the types as gives them fresh variables in place of `variables`.
    pub fn detach(&self, roots: &[Type], variables: &[Type]) -> Detached<'_> {
        let dependent = self.dependents(roots, variables);
        let copies = dependent.iter().map(|&node| (node, self.variable())).collect();
        let mut detached = Detached { types: self, copies };
        for (index, &node) in dependent.iter().enumerate() {
            let kind = match self.kind(node) {
                Kind::Universal(name) if index < variables.len() => Kind::Variable(name),
                kind => kind.map_children(|child| detached.ty(child)),
            };
            self.set_kind(detached.ty(node), kind);
        }
        detached
    }

    /// The variables, then the nodes of the types that depend on one of them.
    fn dependents(&self, roots: &[Type], variables: &[Type]) -> Vec<Type> {
        let mut found: Vec<Type> = variables.iter().map(|&variable| self.find(variable)).collect();
        let mut users: FxHashMap<Type, Vec<Type>> = FxHashMap::default();
        self.walk(roots, |node, kind| {
            // A method's type may lead back to its own binder, through the type of self.
            if matches!(kind, Kind::Poly(bound, _) if bound.iter().any(|&it| found.contains(&self.find(it)))) {
                return false;
            }
            kind.for_each_child(|child| users.entry(self.find(child)).or_default().push(node));
            // The tags of a row change with its variable, and a binder's variables go with the binder.
            let (owner, owned) = match kind {
                Kind::Variant(row) => {
                    let row = self.whole_row(row);
                    (row.rest, row.tags.iter().map(|tag| tag.1).collect())
                }
                Kind::Poly(variables, _) => (node, variables.to_vec()),
                _ => return true,
            };
            users.entry(owner).or_default().extend(owned.into_iter().map(|ty| self.find(ty)));
            true
        });
        let mut known: FxHashSet<Type> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            found.extend(users.remove(&node).into_iter().flatten().filter(|&user| known.insert(user)));
            next += 1;
        }
        found
    }

    /// Whether variables from [`Types::open_poly`], made further in than the current level, have stayed distinct and
    /// free: then what was checked against the body is as polymorphic as was asked.
    pub fn stayed_universal(&self, variables: &[Type]) -> bool {
        let mut distinct = FxHashSet::default();
        variables.iter().all(|&variable| {
            let variable = self.expand(variable);
            self.is_variable(variable) && self.level_of(variable) > self.level() && distinct.insert(variable)
        })
    }

    /// Binds those of the variables that occur in `body`, turning them into universal ones in place, and brings `body`
    /// down to the current level. A polymorphic variant from further in, whose tags name one of them, cannot be
    /// extended from outside the binder, so its row is bound too.
    pub fn quantify(&self, variables: &[Type], body: Type) -> Type {
        let mut variables: Vec<Type> = variables.iter().map(|&variable| self.find(variable)).collect();
        let written = variables.len();
        self.walk(&[body], |node, kind| {
            if let Kind::Variant(_) = kind
                && let Some(rest) = self.open_rest(node)
                && self.is_variable(rest)
                && self.level_of(rest) > self.level()
                && !variables.contains(&rest)
                && self.any(node, &mut |part, _| variables[..written].contains(&part))
            {
                variables.push(rest);
            }
            written > 0
        });
        self.force_level(body, self.level());
        let mut bound = Vec::new();
        for variable in variables {
            if let Kind::Variable(name) | Kind::Universal(name) = self.kind(variable)
                && self.contains(body, variable)
            {
                self.set_kind(variable, Kind::Universal(name));
                bound.push(self.find(variable));
            }
        }
        self.poly(&bound, body)
    }

    /// A universal variable of the type whose binder is not in it.
    pub fn free_universal(&self, ty: Type) -> Option<Type> {
        self.free_universal_under(ty, &mut Vec::new(), &mut Seen::default())
    }

    fn free_universal_under(&self, ty: Type, bound: &mut Vec<Type>, seen: &mut Seen<Type>) -> Option<Type> {
        let ty = self.find(ty);
        let kind = self.kind(ty);
        if let Kind::Universal(_) = kind {
            return (!bound.contains(&ty)).then_some(ty);
        }
        if !seen.enter(ty) {
            return None;
        }
        let outer = bound.len();
        if let Kind::Poly(variables, _) = &kind {
            bound.extend(variables.iter().map(|&variable| self.find(variable)));
        }
        let mut free = None;
        deep(|| kind.for_each_child(|child| free = free.or_else(|| self.free_universal_under(child, bound, seen))));
        bound.truncate(outer);
        free
    }
}
