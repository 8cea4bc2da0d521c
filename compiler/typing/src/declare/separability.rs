//! Whether an `[@@unboxed]` type is separable: its values are all floats, or none is. An array chooses its layout from
//! one element, so every type must be. This follows Colin, Lepigre and Scherer, "Unboxing mutually recursive type
//! definitions in OCaml" (JFLA 2019).

use pannier_base::deep;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declaration::{Definition, RecordLayout, Tag, TypeDeclaration};
use crate::types::{Kind, Path, Type, Types};

/// What a type constructor asks of an argument, for its application to be separable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Demand {
    Nothing,
    Separable,
    /// Every part of it is separable.
    Throughout,
}

/// An existential variable of the type at `path` that decides whether a value is a float.
pub(super) fn offending_existential(types: &Types, path: Path) -> Option<Type> {
    let declaration = types.declaration(path)?;
    let mut solver = Solver { types, assumed: FxHashMap::default(), visited: FxHashSet::default(), changed: false };
    loop {
        let (_, existential) = solver.of_definition(&declaration);
        if !std::mem::take(&mut solver.changed) {
            return existential;
        }
        solver.visited.clear();
    }
}

/// Finds the least demands that fit recursive types, in rounds.
struct Solver<'t> {
    types: &'t Types<'t>,
    assumed: FxHashMap<Path, Vec<Demand>>,
    visited: FxHashSet<Path>,
    changed: bool,
}

impl Solver<'_> {
    fn of_path(&mut self, path: Path, arity: usize) -> Vec<Demand> {
        let known = self.assumed.entry(path).or_insert_with(|| vec![Demand::Nothing; arity]).clone();
        let declaration = self.types.declaration(path).filter(|_| path.predefined().is_none());
        let Some(declaration) = declaration.filter(|_| self.visited.insert(path)) else { return known };
        let found = deep(|| self.of_definition(&declaration)).0;
        let found: Vec<Demand> = found.into_iter().zip(&known).map(|(new, &old)| new.max(old)).collect();
        self.changed |= found != known;
        self.assumed.insert(path, found.clone());
        found
    }

    /// The demand on each parameter, and a variable on which there is one that no parameter can meet.
    fn of_definition(&mut self, declaration: &TypeDeclaration) -> (Vec<Demand>, Option<Type>) {
        let types = self.types;
        let uniform = |demand| (vec![demand; declaration.parameters.len()], None);
        let (head, content) = match (&declaration.definition, declaration.manifest) {
            (Definition::Variant(all), _)
                if let [only] = &all[..]
                    && only.tag == Tag::Unboxed =>
            {
                (Some(only.result), only.carried()[0].0)
            }
            (Definition::Record(all), _) if all[0].layout == RecordLayout::Unboxed => (None, all[0].ty),
            (Definition::Abstract, Some(manifest)) => (None, manifest),
            (Definition::Abstract, None) if !declaration.immediate => return uniform(Demand::Throughout),
            _ => return uniform(Demand::Nothing),
        };
        let parameters = match head.map(|it| types.kind(it)) {
            Some(Kind::Named(_, arguments)) => arguments.to_vec(),
            _ => declaration.parameters.clone(),
        };
        let mut demands = self.of_variables(content);
        let take = |&parameter: &Type| {
            let inside = types.variables(&[parameter]).into_iter().filter_map(|variable| demands.remove(&variable));
            match inside.max() {
                Some(_) if !types.is_variable(parameter) => Demand::Throughout,
                demand => demand.unwrap_or(Demand::Nothing),
            }
        };
        (parameters.iter().map(take).collect(), demands.into_keys().min())
    }

    /// What must hold of the variables of a type for it to be separable.
    fn of_variables(&mut self, root: Type) -> FxHashMap<Type, Demand> {
        let types = self.types;
        let (mut demands, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let mut pending = vec![(root, Demand::Separable)];
        while let Some((ty, demand)) = pending.pop() {
            if demand == Demand::Nothing || !seen.insert((types.find(ty), demand)) {
                continue;
            }
            match types.kind(ty) {
                Kind::Variable(_) => {
                    _ = demands.entry(types.find(ty)).and_modify(|it| *it = demand.max(*it)).or_insert(demand)
                }
                kind if demand == Demand::Throughout => kind.for_each_child(|child| pending.push((child, demand))),
                Kind::Named(path, arguments) => {
                    pending.extend(arguments.iter().copied().zip(self.of_path(path, arguments.len())))
                }
                Kind::Poly(_, body) => pending.push((body, demand)),
                _ => {}
            }
        }
        demands
    }
}
