//! Explicitly polymorphic types: those of methods, of polymorphic fields and of annotated bindings.

use pannier_syntax::deep;
use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::Seen;
use super::{Kind, Type, Types};

impl Types<'_> {
    /// The body of a [`Kind::Poly`] with a fresh variable for each that it binds, and those variables. Any other type
    /// is its own body.
    pub fn open_poly(&self, ty: Type) -> (Vec<Type>, Type) {
        let Kind::Poly(universals, body) = self.kind(ty) else { return (Vec::new(), ty) };
        if universals.is_empty() {
            return (Vec::new(), body);
        }
        let dependent = self.dependents(body, &universals);
        let copies: FxHashMap<Type, Type> = dependent.iter().map(|&node| (node, self.variable())).collect();
        let copy_of = |ty| copies.get(&self.find(ty)).copied();
        let variables: Vec<Type> = universals.iter().filter_map(|&universal| copy_of(universal)).collect();
        for &node in &dependent {
            let copy = copies[&node];
            let kind = match self.kind(node) {
                Kind::Universal(name) if variables.contains(&copy) => Kind::Variable(name),
                kind => kind.map_children(|child| copy_of(child).unwrap_or(child)),
            };
            self.set_kind(copy, kind);
        }
        (variables, self.instance_below(copy_of(body).unwrap_or(body), &copies))
    }

    /// Instantiates the generic parts that a copy shares with its original.
    fn instance_below(&self, body: Type, copies: &FxHashMap<Type, Type>) -> Type {
        let mut copier = super::Copier::instances(self);
        let mut nodes: Vec<Type> = copies.values().copied().collect();
        nodes.sort();
        for node in nodes {
            self.set_kind(node, self.kind(node).map_children(|child| copier.copy(child)));
        }
        copier.copy(body)
    }

    /// The nodes of `body` that depend on one of the universal variables, those included.
    fn dependents(&self, body: Type, universals: &[Type]) -> Vec<Type> {
        let mut users: FxHashMap<Type, Vec<Type>> = FxHashMap::default();
        self.walk(&[body], |node, kind| {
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
        let mut found: Vec<Type> = universals.iter().map(|&universal| self.find(universal)).collect();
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

    /// Binds those of the variables that occur in `body`, turning them into universal ones in place.
    pub fn quantify(&self, variables: &[Type], body: Type) -> Type {
        let mut bound = Vec::new();
        for &variable in variables {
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
