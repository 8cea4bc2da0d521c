//! The target that a manifest's table, or a lone source, stands for.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::Loading;
use crate::files;
use crate::workspace::discover::Discovery;
use crate::workspace::manifest::{Section, TargetEntry};
use crate::workspace::{Foreign, Module, Origin, Source, Stub, Target, TargetKind, Trial, Use, Word};
use crate::workspace::{module_name, script_name};

/// An executable made of one file and the `.mli` beside it, that sees every bundled library.
pub fn lone_file(loading: Loading, path: SourcePath) -> Result<Target, Diagnostic> {
    if !loading.files.is_file(path) {
        loading.files.contents(path).map_err(|cause| files::unreadable(path, &cause))?;
    }
    let ((stem, extension), source) = (path.stem_and_extension(), Source::on_disk(path));
    let beside = Source::on_disk(format!("{path}i").into());
    let (implementation, interface) = match extension {
        "mli" => (None, Some(source)),
        "mly" => (Some(source.clone()), Some(source)),
        _ => (Some(source), loading.files.is_file(beside.path).then_some(beside)),
    };
    let main = (script_name(stem), Module { implementation, interface, ..Module::default() });
    Ok(Target { folder: path.parent(), ..loading.bundled.script(stem, main, []) })
}

pub fn target(
    discovery: &mut Discovery,
    base: SourcePath,
    flags: &[Word],
    entry: &TargetEntry,
    origin: Origin,
) -> Result<Target, Diagnostic> {
    let folder = base.join(&entry.path.text);
    let (module, listed) = (discovery.target(entry, folder)?, discovery.listed);
    let kind = match entry.section {
        Section::Library => TargetKind::Library,
        Section::Executable => TargetKind::Executable { main: main(entry, folder, &module)? },
        Section::Test => {
            let trial = Trial {
                expected: folder.join(&format!("{}.expected", entry.name.text)),
                data: entry.data.as_ref().map(|data| data.iter().map(|word| listed.file(word.from(folder))).collect()),
                variables: entry.variables.iter().map(|(name, value)| (*name, value.map(|it| (&*it).into()))).collect(),
            };
            TargetKind::Test { main: main(entry, folder, &module)?, internals: entry.internals.clone(), trial }
        }
    };
    let headers = listed.made_under(folder).filter(|path| matches!(path.stem_and_extension().1, "h" | "inc" | "def"));
    let made: Arc<[_]> = headers.map(|path| listed.file(Word::implied(&path))).collect();
    let stub = |word: &Word| {
        let file = word.from(folder);
        Arc::new(Stub { file: listed.file(file), made: made.clone(), ..Stub::of_target(file, folder, &[]) })
    };
    let foreign = Foreign {
        crates: entry.crates.iter().map(|word| word.from(base)).collect(),
        stubs: entry.c_sources.iter().map(stub).collect(),
        link_flags: entry.link_flags.clone(),
        ..Foreign::default()
    };
    let libraries =
        entry.libraries.iter().chain(&entry.internals).copied().map(Use::parse).collect::<Result<_, _>>()?;
    let (flags, rewriters) = ([flags, &entry.flags].concat(), entry.preprocess.clone());
    Ok(Target { kind, folder, libraries, flags, module, foreign, rewriters, ..Target::empty(entry.name, origin) })
}

/// The module of a program's entry file.
fn main(entry: &TargetEntry, folder: SourcePath, module: &Module) -> Result<Name, Diagnostic> {
    let file = entry.main.unwrap_or(Word { text: "main.ml".into(), span: entry.name.span });
    let (path, members) = (folder.join(&file.text), module.group.as_ref().map(|group| &group.members));
    let source_of =
        |member: &Module| member.implementation.as_ref().filter(|_| member.group.is_none()).map(|it| it.path);
    // `main.mll` and `main.mly` stand for `main.ml`.
    let is_entry = |source: SourcePath| matches!(source.strip_prefix(path.as_str()), Some("" | "l" | "y"));
    let holds_entry = |name: &Name| members.and_then(|it| source_of(it.get(name)?)).is_some_and(is_entry);
    module_name(path.stem_and_extension().0).filter(holds_entry).ok_or_else(|| {
        let candidates = members.iter().flat_map(|it| it.values()).filter_map(source_of).map(SourcePath::file_name);
        let message = format!("The {} {} has no entry file {path}.", entry.section.key(), entry.name.text);
        Diagnostic::error(file.span, message)
            .suggest(&file.text, candidates)
            .note("Create it, or name another .ml file of that folder with the key main.")
    })
}
