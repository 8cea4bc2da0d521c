//! Parses a source that is named on a command line, after the commands of `-pp` and `-ppx`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use pannier_base::{Diagnostic, Name, SourcePath};
use pannier_syntax::binary;

use crate::exec::Spawn;
use crate::files::{Files, Held};
use crate::flags::{Commands, Flags};
use crate::stages::{self, Input, Part, Tree};

/// `files` hears of the text that the tree's places refer to.
pub fn parse(
    files: &Files,
    (path, bytes): (Name, &[u8]),
    part: Part,
    flags: &Flags,
    commands: &Commands,
) -> Result<Tree, Diagnostic> {
    let path = SourcePath::from(path.as_str());
    // A source may be a tree that a rewriter has made of another file.
    let original = binary::source_name(bytes).and_then(|name| files.text(name));
    let mut input = Input::of_text(&original.unwrap_or_default()).then(bytes.into());
    let failed = |cause: io::Error| crate::error(format!("Cannot preprocess {path}: {cause}"));
    if let Some(command) = commands.text {
        input = input.then(run(command.text, &[Path::new(&*path)]).map_err(failed)?.into());
    }
    files.hold(path, vec![Held::Bytes(input.text.clone())]);
    for command in &commands.trees {
        let tree = stages::binary_tree(path, input.tree.as_ref().unwrap_or(&input.text), part, flags)?;
        let rewrite = || {
            let folder = tempfile::tempdir()?;
            let [from, to] = ["in", "out"].map(|name| folder.path().join(name));
            fs::write(&from, tree)?;
            io::stderr().write_all(&run(command.text, &[&from, &to])?)?;
            fs::read(to)
        };
        input.tree = Some(rewrite().map_err(failed)?.into());
    }
    stages::parse(path, &input, part, flags)
}

/// Gives what the command prints.
fn run(command: Name, files: &[&Path]) -> io::Result<Vec<u8>> {
    let ended = Spawn::new(Commands::SHELL, ".").with(Commands::arguments(command, files)).capture()?;
    match ended.status.filter(|status| !status.success()) {
        Some(status) => Err(io::Error::other(format!("{command} ended with {status}.\n{}", ended.complaint()))),
        None => io::stderr().write_all(&ended.errors).map(|()| ended.output),
    }
}
