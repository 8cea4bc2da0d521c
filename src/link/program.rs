//! Links one program of a plan, unless its objects are those that it was last linked from.

use std::path::PathBuf;

use pannier_base::{Diagnostic, Fingerprint, Name, Span};

use super::{Link, foreign};
use crate::engine::{Engine, Objects};
use crate::files::Files;
use crate::workspace::Target;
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
    let parts = std::iter::once(&target).chain(plan.targets[target].libraries.iter().rev());
    let parts: Vec<_> = parts.map(|&part| plan.targets[part].target).collect();
    let foreign = foreign::build(engine.files, objects.path("foreign".into()), engine.profile, name, &parts)?;
    let asked_for = parts.iter().flat_map(|part| &part.foreign.link_flags).map(|word| word.text.as_str());
    let flags: Vec<_> =
        asked_for.chain(foreign.iter().flat_map(|product| &product.link_flags).map(String::as_str)).collect();

    let units = engine.order.program(plan, target, |unit| engine.uses(unit));
    let paths: Vec<_> = units.iter().map(|&unit| plan[unit].path).collect();
    let keys: Vec<_> = units.iter().map(|&unit| engine.object_key(unit)).collect();
    let foreign_keys: Vec<_> = foreign.iter().map(|product| product.key).collect();
    let key = Fingerprint::of(&(
        COMPILER_IDENTITY,
        BUNDLE_IDENTITY,
        keys,
        foreign_keys,
        &flags,
        files_named(engine.files, &flags),
    ));

    let executable = Name::from(&format!("../{name}"));
    objects.make(executable, key, |output| {
        engine.observer.linking(name);
        super::remove_unfinished(output);
        let startup = Name::from(&format!("{name}-startup.o"));
        objects.provide(startup, Fingerprint::of(&(COMPILER_IDENTITY, &paths)), || {
            pannier_codegen::startup(&paths)
                .map_err(|error| crate::error(format!("Cannot make the start-up code: {error}.")))
        })?;
        let names = [startup].into_iter().chain(paths.iter().map(|&path| Objects::name(path))).chain([RUNTIME.into()]);
        let root = engine.files.root();
        let relative = |path: PathBuf| path.strip_prefix(root).map(PathBuf::from).unwrap_or(path);
        let foreign = foreign.iter().map(|product| product.path.clone());
        let inputs = names.map(|name| objects.path(name)).chain(foreign).map(relative).collect();
        let link = Link { folder: root, inputs, flags: flags.iter().map(Into::into).collect(), output };
        link.run().map_err(|error| {
            let span = undefined_external(engine.files, &parts, &error.message).unwrap_or(error.span);
            Diagnostic { span, ..error }
        })
    })
}

/// The hashes of the files that link flags name, directly or as `-lNAME` in a folder given with `-L`. The system's
/// libraries are not followed.
fn files_named(files: &Files, flags: &[&str]) -> Vec<Option<Fingerprint>> {
    let arguments = |option: &'static str| {
        let argument = move |(index, flag): (usize, &&str)| match flag.strip_prefix(option)? {
            "" => flags.get(index + 1).map(|next| next.to_string()),
            joined => Some(joined.to_owned()),
        };
        flags.iter().enumerate().filter_map(argument)
    };
    let mut paths: Vec<_> = flags.iter().filter(|flag| !flag.starts_with('-')).map(|&flag| Name::from(flag)).collect();
    for folder in arguments("-L") {
        paths.extend(arguments("-l").map(|library| Name::from(&format!("{folder}/lib{library}.a"))));
    }
    paths.into_iter().map(|path| files.fingerprint_file(path).ok()).collect()
}

/// Where the sources first spell, in quotes, a symbol that the linker reports as undefined.
fn undefined_external(files: &Files, targets: &[&Target], printed: &str) -> Option<Span> {
    let after =
        ["undefined symbol: ", "undefined reference to `"].iter().find_map(|lead| Some(printed.split_once(lead)?.1))?;
    let quoted = format!("\"{}\"", after.split(['\n', '\'']).next()?.trim());
    targets.iter().flat_map(|target| target.module.sources()).find_map(|source| {
        let start = files.read(source).ok()?.windows(quoted.len()).position(|text| text == quoted.as_bytes())?;
        Some(Span { file: source.path, start: start as u32, end: (start + quoted.len()) as u32 })
    })
}
