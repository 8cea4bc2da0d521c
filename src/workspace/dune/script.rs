//! OCaml files that dune would give to the interpreter. pannier compiles them.

use std::ffi::OsString;
use std::fmt::Write;
use std::sync::Arc;

use pannier_base::{Name, SourcePath, Span};

use super::configuration::configuration;
use crate::workspace::bundled::Bundled;
use crate::workspace::{Deferred, File, Maker, Module, Origin, Output, PRIVATE, Recipe, Rule, Source};
use crate::workspace::{Surroundings, Target, Use, Want, Word, script_name};

/// Names the file to which a dune script sends its stanzas.
const DESTINATION: &str = "PANNIER_DUNE_STANZAS";

/// Directives of the interpreter that ask for what a compiled script has anyway.
const IDLE_DIRECTIVES: &[&[u8]] = &[b"#load", b"#directory", b"#require", b"#warnings", b"#use \"topfind\"", b"#!"];

fn module(source: Source) -> Module {
    Module { implementation: Some(source), ..Module::default() }
}

/// The program that does what `ocaml` would with a script.
pub fn program(bundled: &Bundled, path: SourcePath, text: &[u8], beside: Option<(Name, Module)>) -> Arc<File> {
    let blank = |line: &[u8]| match IDLE_DIRECTIVES.iter().any(|directive| line.starts_with(directive)) {
        true => vec![b' '; line.len()],
        false => line.to_vec(),
    };
    let text = text.split(|&byte| byte == b'\n').map(blank).collect::<Vec<_>>().join(&b'\n');
    let main = (script_name(path.stem_and_extension().0), module(Source::in_memory(path, text)));
    let name = crate::out_of_sight(&format!("script-{}", path.confined().replace('/', "-")));
    let target = Target { origin: Origin::Dependency, ..bundled.script(&name, main, beside) };
    let file = Word::implied(&format!("{PRIVATE}/scripts/{}.exe", path.confined()));
    File::new(file, Maker::Program(Use::of(Word::implied(&name), target.defer())))
}

/// Which of the toplevel's arguments is the script. It may have any name, and follows the flags and the libraries.
pub fn position(arguments: &[OsString]) -> Option<usize> {
    const TAKE_A_VALUE: [&str; 10] =
        ["-I", "-H", "-w", "-warn-error", "-alert", "-open", "-ppx", "-init", "-color", "-error-style"];
    let mut words = arguments.iter().map(|argument| argument.to_string_lossy()).enumerate();
    loop {
        let (position, word) = words.next()?;
        if TAKE_A_VALUE.contains(&&*word) {
            words.next();
        } else if !(word.starts_with('-') || word.ends_with(".cma") || word.ends_with(".cmo")) {
            return Some(position);
        }
    }
}

/// The file of stanzas that a dune file in OCaml's syntax writes. Such a script may ask the machine anything, so it
/// runs in every build, unless it is a package's.
pub fn stanzas(bundled: &Bundled, path: SourcePath, text: &[u8], platform: crate::Platform) -> Arc<File> {
    let entries = configuration(platform).iter().fold(String::new(), |mut text, (name, value)| {
        let _ = write!(text, "({name:?}, {value:?}); ");
        text
    });
    let plugin = format!("let entries = [ {entries}] let destination = {DESTINATION:?}\n{}", include_str!("plugin.ml"));
    let plugin = ("Jbuild_plugin".into(), module(Source::in_memory("<dune>/jbuild_plugin.ml", plugin)));
    let program = program(bundled, path, text, Some(plugin));
    let written = SourcePath::from(format!("{PRIVATE}/scripts/{}.stanzas", path.confined()));
    let home = crate::packages::home(path);
    let folder = home.unwrap_or_default();
    let rule = Rule {
        recipe: Recipe::RunInSources { program: program.path, folder: path.parent() },
        inputs: [Want::File(program)].into_iter().chain(home.is_none().then_some(Want::Universe)).collect(),
        outputs: vec![Output::file(written)],
        surroundings: Surroundings { folder, places: vec![(DESTINATION, written)], ..Surroundings::default() },
        ..Rule::default()
    };
    let span = Span::start_of(path);
    File::new(Word { text: written, span }, Maker::Rule(Deferred::ready(path, span, rule)))
}
