//! Which sections the program keeps, and which symbols it needs from outside.

use rayon::prelude::*;

use crate::module::Module;
use crate::output::Kind;
use crate::scope::{Binding, Key, Scope, Value};
use crate::x86_64;

pub struct Reached {
    /// For each section of each module, whether it is kept.
    pub sections: Vec<Vec<bool>>,
    pub undefined: Vec<Key>,
}

pub fn everything(modules: &[Module], scope: &Scope) -> Reached {
    let undefined = modules.par_iter().flat_map_iter(|module| &module.keys).filter(|&&key| scope.get(key).is_none());
    Reached { sections: modules.iter().map(all_of).collect(), undefined: undefined.copied().collect() }
}

pub fn all_of(module: &Module) -> Vec<bool> {
    vec![true; module.sections.len()]
}

/// What the entry point and the constructors name, directly or not. Debugging information is kept, and keeps nothing.
pub fn from_roots(modules: &[Module], scope: &Scope) -> Reached {
    let definition = |binding: Binding| {
        let owner = binding.owner? as usize;
        Some((owner, modules[owner].section_of(binding.symbol as usize)?))
    };
    let bindings: Vec<_> = modules.par_iter().map(|module| scope.bind(module)).collect();
    let for_debugger =
        |module: &Module| module.sections.iter().map(|it| module.kind(it) == Some(Kind::Debug)).collect();
    let mut reached = Reached { sections: modules.iter().map(for_debugger).collect(), undefined: Vec::new() };

    let mut pending = Vec::from_iter(scope.get(Key::of(x86_64::ENTRY.as_bytes())).and_then(definition));
    for (index, module) in modules.iter().enumerate() {
        pending.extend((0..module.sections.len()).filter(|&it| module.sections[it].is_root).map(|it| (index, it)));
    }
    while let Some((index, number)) = pending.pop() {
        if std::mem::replace(&mut reached.sections[index][number], true) {
            continue;
        }
        let module = &modules[index];
        let section = &module.sections[number];
        pending.extend([section.follower, section.common].into_iter().flatten().map(|it| (index, it as usize)));
        for relocation in section.relocations() {
            let target = match relocation.symbol.checked_sub(module.first_global) {
                None => module.section_of(relocation.symbol).map(|section| (index, section)),
                Some(global) => {
                    let binding = bindings[index][global];
                    if binding.owner.is_none() && matches!(binding.value, Value::Nowhere | Value::Number(0)) {
                        reached.undefined.push(module.keys[global]);
                    }
                    definition(binding)
                }
            };
            pending.extend(target.filter(|&(index, number)| !reached.sections[index][number]));
        }
    }
    reached
}
