//! `pannier pack --opam`: a target and its libraries as an opam package that dune builds.

use std::collections::{BTreeMap, BTreeSet};

use pannier_base::{Diagnostic, Name};

use super::flatten::Flattener;
use super::{needs, package_of};
use crate::actions::Build;
use crate::engine::Failure;
use crate::plan::TargetId;
use crate::workspace::{Namespace, Origin, Subject, Target, Word, bundled};

/// The files of the package, by their paths in it.
pub type Package = BTreeMap<String, Vec<u8>>;

const BUILD: &str = r#"build: [["dune" "build" "-p" name "-j" jobs]]"#;

pub fn package(build: &Build, name: Name) -> Result<Package, Failure> {
    let (plan, wants) = (build.plan(), build.wants(&Subject::Named(vec![name]), Default::default())?);
    let missing = || crate::error(format!("{name} is neither a library nor an executable."));
    let root = build.planned(build.targets(&wants).first().ok_or_else(missing)?)?;
    build.compile(root, false)?;
    let is_exported =
        |&it: &TargetId| plan[it].target.origin != Origin::Bundled && package_of(&plan[it].target).is_none();
    let targets: Vec<_> = plan.closure([root]).into_iter().filter(is_exported).collect();

    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
    let mut writer = Writer { build, flattener: Flattener(build), root, name: &name, files: Package::new() };
    targets.iter().try_for_each(|&target| writer.target(target))?;
    let mut depends = needs(build, &targets).depends;
    let rewriters =
        targets.iter().flat_map(|&it| &plan[it].target.rewriters).filter(|word| !word.text.starts_with('-'));
    depends.extend(rewriters.filter_map(|word| Some(format!("{:?}", word.text.split('.').next()?))));
    let depends: String = depends.iter().map(|formula| format!("  {formula}\n")).collect();
    let version = build.workspace().and_then(|it| it.version).map(|it| format!("version: {:?}\n", it.as_str()));
    let opam = format!(
        "opam-version: \"2.0\"\n{}synopsis: \"{name}\"\ndepends: [\n  \"ocaml\" {{>= \"5.3\"}}\n  \"dune\" {{>= \"3.0\"}}\n{depends}]\n{BUILD}\n",
        version.unwrap_or_default()
    );
    writer.files.insert(format!("{name}.opam"), opam.into_bytes());
    writer
        .files
        .insert("dune-project".to_owned(), b"(lang dune 3.0)\n(executables_implicit_empty_intf false)\n".to_vec());
    Ok(writer.files)
}

struct Writer<'a> {
    build: &'a Build,
    flattener: Flattener<'a>,
    root: TargetId,
    name: &'a str,
    files: Package,
}

impl Writer<'_> {
    /// What a library is called in dune files.
    fn library_name(&self, id: TargetId) -> String {
        let (plan, target) = (self.build.plan(), &*self.build.plan()[id].target);
        let public =
            self.build.workspace().filter(|_| package_of(target).is_some()).and_then(|it| it.public_name(target));
        match public {
            Some(public) => public.to_string(),
            None if plan.is_instance(id) => self.flattener.instance_name(plan[id].modules[0]),
            None if target.name.text == "threads" => "threads.posix".to_owned(),
            None if target.origin == Origin::Bundled || package_of(target).is_some() => target.name.text.to_string(),
            None => target.name.text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"),
        }
    }

    fn target(&mut self, id: TargetId) -> Result<(), Failure> {
        let (plan, target, own) = (self.build.plan(), &*self.build.plan()[id].target, self.library_name(id));
        let (folder, mut bare) =
            (if target.is_library() { format!("lib/{own}") } else { "bin".to_owned() }, Vec::new());
        for unit in self.flattener.files(id) {
            let module = if plan.is_instance(id) { own.clone() } else { plan[unit].path.name().to_string() };
            let stem = format!("{folder}/{}{}", module[..1].to_ascii_lowercase(), &module[1..]);
            let (implementation, interface) = (self.flattener.implementation(unit)?, self.flattener.interface(unit)?);
            bare.extend((implementation.is_none() && interface.is_some()).then_some(module));
            self.files.extend(implementation.map(|text| (format!("{stem}.ml"), text)));
            self.files.extend(interface.map(|text| (format!("{stem}.mli"), text)));
        }
        let public = if id == self.root { self.name.to_owned() } else { format!("{}.{own}", self.name) };
        let libraries = plan[id].libraries.iter().filter(|&&it| plan[it].target.name.text != bundled::STANDARD);
        let mut seen = BTreeSet::new();
        let mut fields = vec![
            ("name", vec![target.main().map_or(own, |main| main[..1].to_ascii_lowercase() + &main[1..])]),
            ("public_name", vec![public]),
            ("libraries", libraries.map(|&it| self.library_name(it)).filter(|it| seen.insert(it.clone())).collect()),
            ("modules_without_implementation", bare),
            ("flags", flags(target)),
            ("c_library_flags", target.foreign.link_flags.iter().map(|flag| flag.text.to_string()).collect()),
        ];
        match target.group().namespace {
            Namespace::Flat if target.is_library() => fields.push(("wrapped", vec!["false".to_owned()])),
            Namespace::Pack => fields.push(("library_flags", vec!["-linkall".to_owned()])),
            _ => {}
        }
        let mut stanza = format!("({}", if target.is_library() { "library" } else { "executable" });
        for (field, words) in fields.into_iter().filter(|(_, words)| !words.is_empty()) {
            stanza += &match field {
                "c_library_flags" if !target.is_library() => {
                    list("link_flags", words.iter().flat_map(|it| ["-cclib", it]))
                }
                _ => list(field, &words),
            };
        }
        if !target.rewriters.is_empty() {
            stanza +=
                &format!("\n (preprocess {})", list("pps", target.rewriters.iter().map(|it| it.text)).trim_start());
        }
        stanza += &self.foreign(target, &folder)?;
        self.files.insert(format!("{folder}/dune"), (stanza + ")\n").into_bytes());
        Ok(())
    }

    /// Copies a target's C files, with what they include, and gives the field that names them.
    fn foreign(&mut self, target: &Target, folder: &str) -> Result<String, Failure> {
        let unsupported = |span, what| Diagnostic::error(span, format!("An opam package cannot be given {what}."));
        if let Some(Word { span, .. }) = target.foreign.crates.first() {
            return Err(unsupported(*span, "a Rust crate".to_owned()).into());
        }
        let mut names = Vec::new();
        for (path, bytes) in self.build.carried_files(target)? {
            let is_stub = target.foreign.stubs.iter().any(|stub| stub.file.path == path);
            let inner =
                path.within(target.folder).filter(|inner| !is_stub || (inner.ends_with(".c") && !inner.contains('/')));
            let inner = inner
                .ok_or_else(|| unsupported(target.name.span, format!("{path}, which is not beside the sources")))?;
            self.files.insert(format!("{folder}/{inner}"), bytes.to_vec());
            names.extend(is_stub.then_some(path.stem_and_extension().0));
        }
        let names = Some(list("names", &names)).filter(|_| !names.is_empty());
        let field = |names: String| {
            format!("\n (foreign_stubs (language c) {} (extra_deps (source_tree .)))", names.trim_start())
        };
        Ok(names.map(field).unwrap_or_default())
    }
}

/// The target's flags without warnings, and without `-open`, which its sources now say themselves.
fn flags(target: &Target) -> Vec<String> {
    let (mut words, mut kept) = (target.flags.iter().map(|word| word.text.as_str()), Vec::new());
    while let Some(word) = words.next() {
        match word {
            "-open" | "-w" | "-warn-error" | "-alert" => drop(words.next()),
            _ if word.starts_with("-open=") => {}
            _ => kept.push(word),
        }
    }
    kept.into_iter().chain(["-w", "-a"]).map(str::to_owned).collect()
}

fn list(field: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().fold(format!("\n ({field}"), |text, word| format!("{text} {}", atom(word.as_ref()))) + ")"
}

/// A word as a dune file must spell it.
fn atom(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.+/,='".contains(letter));
    if is_plain {
        word.to_owned()
    } else {
        format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace("%{", "\\%{"))
    }
}
