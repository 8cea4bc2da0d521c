//! Runs a cram test: a file of comments, shell commands and what each printed.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::recipe::{Context, Fault};
use crate::exec::Spawn;
use crate::files;
use crate::workspace::{Comparison, Cram};

/// The variable that says which paths a command's output hides, as `SHOWN=PATH:SHOWN=PATH`. A test may add to it.
const PREFIX_MAP: &str = "BUILD_PATH_PREFIX_MAP";

enum Block<'a> {
    Comment(&'a [u8]),
    /// Its lines as they are written, each with its prompt.
    Command(Vec<&'a [u8]>),
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line))
}

/// Leaves out what the commands printed last time.
fn blocks(text: &[u8]) -> Vec<Block<'_>> {
    let (mut blocks, mut may_continue) = (Vec::new(), false);
    for line in lines(text) {
        let is_continuation = may_continue && (line.starts_with(b"  > ") || line == b"  >");
        match blocks.last_mut() {
            Some(Block::Command(command)) if is_continuation => command.push(line),
            _ if line.starts_with(b"  $ ") => blocks.push(Block::Command(vec![line])),
            _ if line.starts_with(b"  ") => {}
            _ => blocks.push(Block::Comment(line)),
        }
        may_continue = is_continuation || line.starts_with(b"  $ ");
    }
    blocks
}

fn quoted(path: &Path) -> Vec<u8> {
    [b"'", &replace(path.as_os_str().as_bytes(), b"'", b"'\\''")[..], b"'"].concat()
}

fn replace(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut replaced, mut rest) = (Vec::new(), text);
    while let Some(at) = (!old.is_empty()).then(|| rest.windows(old.len()).position(|it| it == old)).flatten() {
        replaced.extend([&rest[..at], new].concat());
        rest = &rest[at + old.len()..];
    }
    [&replaced, rest].concat()
}

/// How a prefix map spells the three bytes that mean something in it.
const ESCAPES: [(&[u8], &[u8]); 3] = [(b"%", b"%#"), (b"=", b"%+"), (b":", b"%.")];

fn map_entry(shown: &str, path: &Path) -> Vec<u8> {
    let path =
        ESCAPES.iter().fold(path.as_os_str().as_bytes().to_vec(), |text, (byte, escape)| replace(&text, byte, escape));
    [shown.as_bytes(), b"=", &path].concat()
}

/// Output without colours, and with the paths of a prefix map hidden. Later entries go first.
fn sanitised(output: &[u8], map: &[u8]) -> Vec<u8> {
    let mut parts = output.split(|&byte| byte == 0x1b);
    let mut text = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        let end = part.starts_with(b"[").then(|| part.iter().position(u8::is_ascii_alphabetic)).flatten();
        text.extend(&part[end.map_or(0, |end| end + 1)..]);
    }
    let plain =
        |part: &[u8]| ESCAPES.iter().rev().fold(part.to_vec(), |text, (byte, escape)| replace(&text, escape, byte));
    map.rsplit(|&byte| byte == b':').fold(text, |text, entry| match entry.iter().position(|&byte| byte == b'=') {
        Some(at) => replace(&text, &plain(&entry[at + 1..]), &plain(&entry[..at])),
        None => text,
    })
}

/// One run of a test's commands, with the files through which they are given to the shell and heard from.
struct Session<'a> {
    blocks: Vec<Block<'a>>,
    scratch: tempfile::TempDir,
}

impl Session<'_> {
    fn file(&self, index: usize, kind: &str) -> PathBuf {
        self.scratch.path().join(format!("{index}.{kind}"))
    }

    /// One shell reads all the commands, so that its state lasts.
    fn write_script(&self, context: &Context, test: &Cram) -> Result<PathBuf, Fault> {
        let is_bash = test.shell.file_name() == "bash";
        let mut script = if is_bash { b"set -u -o pipefail\n".to_vec() } else { Vec::new() };
        for (index, &setup) in test.setup.iter().enumerate() {
            // The test does not see its copy.
            fs::write(self.file(index, "setup"), context.read(setup)?)?;
            if !setup.is_absolute() {
                files::remove(&context.place(setup))?;
            }
            script.extend([b". ", &quoted(&self.file(index, "setup"))[..], b"\n"].concat());
        }
        for (index, block) in self.blocks.iter().enumerate() {
            let Block::Command(command) = block else { continue };
            let bare: Vec<_> = command.iter().map(|line| [line.get(4..).unwrap_or_default(), b"\n"].concat()).collect();
            fs::write(self.file(index, "sh"), bare.concat())?;
            let [source, output, status] = ["sh", "out", "status"].map(|kind| quoted(&self.file(index, kind)));
            script.extend([b". ", &source[..], b" > ", &output, b" 2>&1\n"].concat());
            script.extend([format!("printf '%d %s' $? \"${{{PREFIX_MAP}-}}\" > ").as_bytes(), &status, b"\n"].concat());
        }
        let path = self.scratch.path().join("main.sh");
        fs::write(&path, script)?;
        Ok(path)
    }

    /// Gives the test's file as it would be with what the commands have printed now.
    fn run(&self, context: &Context, test: &Cram) -> Result<Vec<u8>, Fault> {
        let (folder, temporary) = (context.place(test.file.parent()), self.scratch.path().join("tmp"));
        fs::create_dir(&temporary)?;
        let (script, mut context) = (self.write_script(context, test)?, context.clone());
        let map = [map_entry("$TESTCASE_ROOT", &folder), map_entry("$TMPDIR", &temporary)].join(&b':');
        context.environment.set(PREFIX_MAP, std::ffi::OsStr::from_bytes(&map));
        context.environment.set("TMPDIR", &temporary);
        context.environment.set("LC_ALL", "C");
        context.wait(Spawn::new(&*test.shell, &folder).with([script]))?;
        Ok(self.transcript(&map))
    }

    fn transcript(&self, first_map: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        let mut add = |indent: &[u8], line: &[u8]| text.extend([indent, line, b"\n"].concat());
        for (index, block) in self.blocks.iter().enumerate() {
            match block {
                Block::Comment(line) => add(b"", line),
                Block::Command(command) => {
                    command.iter().for_each(|line| add(b"", line));
                    let status = fs::read(self.file(index, "status")).ok();
                    let mut parts = status.iter().flat_map(|status| status.splitn(2, |&byte| byte == b' '));
                    let (code, map) = (parts.next(), parts.next().unwrap_or(first_map));
                    let output = sanitised(&fs::read(self.file(index, "out")).unwrap_or_default(), map);
                    lines(&output).for_each(|line| add(b"  ", line));
                    match code {
                        None => add(b"  ", b"***** UNREACHABLE *****"),
                        Some(b"0") => {}
                        Some(code) => add(b"  ", &[b"[", code, b"]"].concat()),
                    }
                }
            }
        }
        text
    }
}

pub fn run(context: &Context, test: &Cram) -> Result<(), Fault> {
    let text = context.read(test.file)?;
    let is_marker = |start: &[u8]| lines(&text).any(|line| line.starts_with(start));
    if test.refuses_conflicts && is_marker(b"<<<<<<<") && is_marker(b">>>>>>>") {
        return Err(Fault::Failed(format!("{} holds the markers of a merge conflict.", test.file)));
    }
    files::remove(&context.place(test.file))?;
    let actual = Session { blocks: blocks(&text), scratch: tempfile::tempdir()? }.run(context, test)?;
    if lines(&text).eq(lines(&actual)) {
        return Ok(());
    }
    // A file that was saved with CRLF is promoted as such.
    let first_end = text.iter().position(|&byte| byte == b'\n');
    let actual = if first_end.is_some_and(|end| text[..end].ends_with(b"\r")) {
        replace(&actual, b"\n", b"\r\n")
    } else {
        actual
    };
    let comparison =
        Comparison { expected: test.file, actual: test.file, is_text: true, is_optional: false, is_promotable: true };
    context.judge(&comparison, &text, actual)
}
