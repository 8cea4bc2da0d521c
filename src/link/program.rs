//! Links one program of a plan, unless its objects are those that it was last linked from.

use std::path::PathBuf;

use pannier_syntax::{Diagnostic, Fingerprint, Name};

use super::{Link, Objects};
use crate::engine::Engine;
use crate::{BUNDLE_IDENTITY, COMPILER_IDENTITY};

const RUNTIME: &str = "pannier-runtime.o";

/// Writes the runtime where [`program`] expects it.
pub fn provide_runtime(objects: &Objects) -> Result<(), Diagnostic> {
    objects
        .provide(RUNTIME.into(), Fingerprint::of(&(COMPILER_IDENTITY, BUNDLE_IDENTITY)), || Ok(pannier_runtime::OBJECT))
}

/// Leaves the executable beside the folder of objects.
pub fn program(engine: &Engine, target: usize) -> Result<(), Diagnostic> {
    let (plan, objects) = (engine.plan, engine.objects);
    let name = plan.targets[target].target.name.text;
    let parts = || {
        std::iter::once(&target)
            .chain(plan.targets[target].libraries.iter().rev())
            .map(|&part| plan.targets[part].target)
    };
    if let Some(word) = parts().find_map(|part| part.foreign.crates.first().or(part.foreign.c_sources.first())) {
        return Err(Diagnostic::error(word.span, "Foreign code is unsupported."));
    }
    let flags: Vec<Name> = parts().flat_map(|part| &part.foreign.link_flags).map(|word| word.text).collect();

    let units = engine.order.program(plan, target, |unit| engine.uses(unit));
    let paths: Vec<_> = units.iter().map(|&unit| plan[unit].path).collect();
    let keys: Vec<_> = units.iter().map(|&unit| engine.object_key(unit)).collect();
    let key = Fingerprint::of(&(COMPILER_IDENTITY, BUNDLE_IDENTITY, keys, &flags));

    let executable = Name::from(&format!("../{name}"));
    objects.make(executable, key, |output| {
        engine.observer.linking(name);
        let startup = Name::from(&format!("{name}-startup.o"));
        objects.provide(startup, Fingerprint::of(&(COMPILER_IDENTITY, &paths)), || {
            pannier_codegen::startup(&paths)
                .map_err(|error| crate::error(format!("Cannot make the start-up code: {error}.")))
        })?;
        let names = [startup].into_iter().chain(paths.iter().map(|&path| Objects::name(path))).chain([RUNTIME.into()]);
        let root = engine.files.root();
        let relative = |path: PathBuf| path.strip_prefix(root).map(PathBuf::from).unwrap_or(path);
        let inputs = names.map(|name| relative(objects.path(name))).collect();
        Link { folder: root, inputs, flags: flags.iter().map(|flag| flag.as_str().into()).collect(), output }.run()
    })
}
