//! Brings a linked program up to date, by writing only the objects that changed and those that name a symbol that moved.

use std::borrow::Cow;
use std::fs::File;
use std::io;

use pannier_base::Fingerprint;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::layout::{Layout, Slot};
use crate::module::Module;
use crate::scope::{Definitions, Key, Scope, Value};
use crate::shape::Shape;
use crate::{Error, Input, declined, emit, reach, with_entry};

/// What a patch needs to know of a program.
#[derive(Serialize, Deserialize)]
pub struct Map {
    /// Of the inputs that are not generated, which no patch changes.
    basis: Fingerprint,
    layout: Layout,
    members: Vec<Member>,
    /// The imports, and the symbols that the linker defines.
    outside: Definitions,
}

/// An input, as it was last written.
#[derive(Serialize, Deserialize)]
pub struct Member {
    pub name: Key,
    pub identity: Fingerprint,
    pub slots: Vec<Slot>,
    pub definitions: Definitions,
    /// The symbols of others that it names.
    pub needs: Vec<Key>,
}

fn basis(inputs: &[Input]) -> Fingerprint {
    let fixed = inputs.iter().filter(|input| !input.is_generated);
    Fingerprint::of(&fixed.map(|input| (input.name, input.identity)).collect::<Vec<_>>())
}

impl Map {
    pub(crate) fn new(inputs: &[Input], layout: Layout, members: Vec<Member>, outside: Definitions) -> Self {
        Self { basis: basis(inputs), layout, members, outside }
    }

    /// Changes a copy of a [roomy](crate::Fit::Roomy) program into the one that these inputs make. After an error the
    /// copy is of no use, but a new link may succeed.
    pub fn patch(mut self, inputs: &[Input], file: &File) -> Result<Self, Error> {
        let inputs = &with_entry(inputs);
        let mut gone: FxHashMap<Key, Member> = self.members.drain(..).map(|member| (member.name, member)).collect();
        let mut changed = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            let (name, identity) = (Key::of(input.name.as_bytes()), input.identity);
            let known = gone.remove(&name);
            changed.extend(known.as_ref().is_none_or(|known| known.identity != identity).then_some(index));
            let new = || Member { name, identity, slots: Vec::new(), definitions: Vec::new(), needs: Vec::new() };
            self.members.push(Member { identity, ..known.unwrap_or_else(new) });
        }
        if self.basis != basis(inputs) || 2 * changed.len() > inputs.len() {
            return Err(declined("too much has changed"));
        }
        gone.values().try_for_each(|member| self.layout.vacate(&member.slots, file))?;
        let mut moved: FxHashSet<Key> = gone.values().flat_map(|member| &member.definitions).map(|it| it.0).collect();

        let mut scope = Scope::with_capacity(self.members.iter().map(|member| member.definitions.len()).sum());
        self.outside.iter().for_each(|&(key, value)| scope.provide(key, value));
        for (index, member) in
            self.members.iter().enumerate().filter(|(index, _)| changed.binary_search(index).is_err())
        {
            scope.settle(index, &member.definitions);
        }
        let contents = read(inputs, &changed)?;
        let modules = parse(&contents, &scope)?;
        for (&index, (module, shape)) in changed.iter().zip(&modules) {
            let member = &mut self.members[index];
            member.slots = self.layout.refit(&shape.pieces, std::mem::take(&mut member.slots), file)?;
            let placed = self.layout.place(module, shape, &member.slots);
            let definitions = module.definitions().map(|(symbol, key)| (key, placed.value(symbol))).collect();
            if scope.settle(index, &definitions) {
                return Err(declined("a symbol is defined twice"));
            }
            let earlier = std::mem::replace(&mut member.definitions, definitions);
            let has_moved = |&(key, value): &(Key, Value)| scope.get(key).is_none_or(|it| it.value != value);
            moved.extend(earlier.into_iter().filter(has_moved).map(|it| it.0));
            member.needs = module.needs();
        }
        self.write(&changed, &modules, &scope, file)?;

        let names_moved = |index: &usize| self.members[*index].needs.iter().any(|key| moved.contains(key));
        let users: Vec<_> =
            (0..inputs.len()).filter(|it| changed.binary_search(it).is_err()).filter(names_moved).collect();
        self.write(&users, &parse(&read(inputs, &users)?, &scope)?, &scope, file)?;
        Ok(self)
    }

    fn write(&self, indices: &[usize], modules: &[(Module, Shape)], scope: &Scope, file: &File) -> Result<(), Error> {
        indices.par_iter().zip(modules).try_for_each(|(&index, (module, shape))| {
            emit::replace(&self.layout.place(module, shape, &self.members[index].slots), scope, file)
        })
    }
}

fn read<'a>(inputs: &'a [Input], indices: &[usize]) -> io::Result<Vec<Cow<'a, [u8]>>> {
    indices.par_iter().map(|&index| inputs[index].read()).collect()
}

fn parse<'a>(contents: &'a [Cow<[u8]>], scope: &Scope) -> Result<Vec<(Module<'a>, Shape)>, Error> {
    let shaped = |module: Module<'a>| Shape::new(&module, &reach::all_of(&module), scope).map(|shape| (module, shape));
    contents.par_iter().map(|bytes| Module::parse(bytes).and_then(shaped)).collect()
}
