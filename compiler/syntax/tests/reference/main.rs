//! Compares our trees with those of OCaml's parser: their places, attributes and documentation too.
//!
//! It needs `ocamlopt` 5.3 with its compiler-libs. `PANNIER_SOURCES` lists the folders to search for `.ml` and `.mli`
//! files, as `PATH` does. Without it, the files are this crate's own tests.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pannier_base::{Diagnostic, Severity, SourcePath};
use pannier_syntax::binary::{self, first_difference};
use pannier_syntax::{ParseOptions, Warnings, parse_implementation, parse_interface};

fn find_sources(path: &Path, found: &mut Vec<String>) {
    if path.is_symlink() {
        return;
    }
    match fs::read_dir(path) {
        Ok(entries) => entries.for_each(|entry| find_sources(&entry.unwrap().path(), found)),
        Err(_) => {
            found.extend(path.to_str().filter(|it| it.ends_with(".ml") || it.ends_with(".mli")).map(String::from))
        }
    }
}

fn build_dumper(folder: &Path) -> PathBuf {
    fs::write(folder.join("dump.ml"), include_str!("dump.ml")).unwrap();
    let library = Command::new("ocamlopt").arg("-where").output().expect("ocamlopt is on the PATH").stdout;
    let status = Command::new("ocamlopt")
        .args(["-I", "+compiler-libs", "ocamlcommon.cmxa", "dump.ml", "-o", "dump"])
        .env("LIBRARY_PATH", Path::new(String::from_utf8_lossy(&library).trim()).join(".."))
        .current_dir(folder)
        .status();
    assert!(status.unwrap().success());
    folder.join("dump")
}

/// Our tree, the same after it has been read and written again, and the warnings.
fn ours(file: SourcePath, source: &[u8]) -> Result<([Vec<u8>; 2], Vec<Diagnostic>), Diagnostic> {
    let mut options = ParseOptions { warnings: Warnings::silent(), ..ParseOptions::default() };
    options.warnings.set_warnings("+50").unwrap();
    if file.ends_with(".mli") {
        let parsed = parse_interface(file, source, options)?;
        let written = binary::encode_interface(&parsed.tree, &parsed.lines, None);
        let read = binary::read_interface(file, source, &written, options)?;
        Ok(([written, binary::encode_interface(&read.tree, &read.lines, None)], parsed.warnings))
    } else {
        let parsed = parse_implementation(file, source, options)?;
        let written = binary::encode_implementation(&parsed.tree, &parsed.lines, None);
        let read = binary::read_implementation(file, source, &written, options)?;
        Ok(([written, binary::encode_implementation(&read.tree, &read.lines, None)], parsed.warnings))
    }
}

fn difference(file: &str, theirs: &[u8], their_warnings: &[u32]) -> Option<String> {
    let ([written, again], warnings) = match ours(file.into(), &fs::read(file).unwrap()) {
        Ok(_) if theirs.is_empty() => return Some(format!("only OCaml refuses it, at byte {}", their_warnings[0])),
        Ok(ours) => ours,
        Err(_) if theirs.is_empty() => return None,
        Err(error) => return Some(format!("only we refuse it, at byte {}: {}", error.span.start, error.message)),
    };
    let misplaced = warnings.iter().filter(|it| matches!(it.severity, Severity::Warning { number: 50, .. }));
    let misplaced: Vec<u32> = misplaced.map(|it| it.span.start).collect();
    first_difference(&written, theirs)
        .or_else(|| first_difference(&again, &written).map(|it| format!("after reading it back:\n{it}")))
        .or_else(|| {
            (misplaced != their_warnings).then(|| format!("warning 50 at {misplaced:?}, not {their_warnings:?}"))
        })
}

#[test]
#[ignore = "needs OCaml"]
fn trees_equal_the_reference() {
    let folders = std::env::var_os("PANNIER_SOURCES").unwrap_or_else(|| "tests".into());
    let mut files = Vec::new();
    std::env::split_paths(&folders).for_each(|folder| find_sources(&folder, &mut files));
    files.sort();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reference");
    fs::create_dir_all(&scratch).unwrap();
    fs::write(scratch.join("files"), files.join("\n")).unwrap();
    let mut dumper = Command::new(build_dumper(&scratch))
        .stdin(File::open(scratch.join("files")).unwrap())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut dumped = BufReader::new(dumper.stdout.take().unwrap());
    let (mut refused, mut different) = (0, 0);
    for file in &files {
        let mut line = String::new();
        dumped.read_line(&mut line).unwrap();
        let numbers: Vec<u32> = line.split_whitespace().map(|number| number.parse().unwrap()).collect();
        let mut theirs = vec![0; numbers[0] as usize];
        dumped.read_exact(&mut theirs).unwrap();
        refused += usize::from(theirs.is_empty());
        if let Some(difference) = difference(file, &theirs, &numbers[1..]) {
            println!("{file}: {difference}\n");
            different += 1;
        }
    }
    assert!(dumper.wait().unwrap().success());
    println!("{} files, of which OCaml refuses {refused}; {different} differ", files.len());
    assert!(different == 0 && !files.is_empty());
}
