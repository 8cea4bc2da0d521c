//! Compares our trees with those of OCaml's parser: their places, attributes and documentation too.
//!
//! `recorded.bin` holds what `dump.ml` gave for the files of `tests/sources`. The ignored test runs `dump.ml` itself,
//! and so needs `ocamlopt` 5.3 with its compiler-libs:
//!
//! ```sh
//! PANNIER_SOURCES=FOLDER:FOLDER cargo test -p pannier-syntax --test reference -- --ignored --nocapture
//! PANNIER_RECORD=1 cargo test -p pannier-syntax --test reference -- --ignored   # after a change to tests/sources
//! ```

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pannier_base::{Diagnostic, Severity, SourcePath};
use pannier_syntax::binary::{self, first_difference};
use pannier_syntax::{ParseOptions, Warnings, parse_implementation, parse_interface};

const OWN_SOURCES: &str = "tests/sources";
const RECORDED: &str = "tests/reference/recorded.bin";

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

fn sources(folders: &OsStr) -> Vec<String> {
    let mut files = Vec::new();
    env::split_paths(folders).for_each(|folder| find_sources(&folder, &mut files));
    files.sort();
    files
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

/// Our tree, and the warnings.
fn parsed(file: SourcePath, source: &[u8]) -> Result<(Vec<u8>, Vec<Diagnostic>), Diagnostic> {
    let mut options = ParseOptions { warnings: Warnings::silent(), ..ParseOptions::default() };
    options.warnings.set_warnings("+50").unwrap();
    if file.ends_with(".mli") {
        parse_interface(file, source, options)
            .map(|it| (binary::encode_interface(&it.tree, &it.lines, None), it.warnings))
    } else {
        parse_implementation(file, source, options)
            .map(|it| (binary::encode_implementation(&it.tree, &it.lines, None), it.warnings))
    }
}

/// A tree after we have read and written it.
fn read_back(file: SourcePath, source: &[u8], tree: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let options = ParseOptions::default();
    if file.ends_with(".mli") {
        binary::read_interface(file, source, tree, options)
            .map(|it| binary::encode_interface(&it.tree, &it.lines, None))
    } else {
        binary::read_implementation(file, source, tree, options)
            .map(|it| binary::encode_implementation(&it.tree, &it.lines, None))
    }
}

fn difference(file: &str, theirs: &[u8], their_warnings: &[u32]) -> Option<String> {
    let source = fs::read(file).unwrap();
    let (written, warnings) = match parsed(file.into(), &source) {
        Ok(_) if theirs.is_empty() => return Some(format!("only OCaml refuses it, at byte {}", their_warnings[0])),
        Ok(ours) => ours,
        Err(_) if theirs.is_empty() => return None,
        Err(error) => return Some(format!("only we refuse it, at byte {}: {}", error.span.start, error.message)),
    };
    let misplaced = warnings.iter().filter(|it| matches!(it.severity, Severity::Warning { number: 50, .. }));
    let misplaced: Vec<u32> = misplaced.map(|it| it.span.start).collect();
    first_difference(&written, theirs)
        .or_else(|| match read_back(file.into(), &source, theirs) {
            Ok(again) => first_difference(&again, theirs).map(|it| format!("after reading it:\n{it}")),
            Err(error) => Some(error.message),
        })
        .or_else(|| {
            (misplaced != their_warnings).then(|| format!("warning 50 at {misplaced:?}, not {their_warnings:?}"))
        })
}

fn compare(files: &[String], mut dumped: impl BufRead) {
    let (mut refused, mut different) = (0, 0);
    for file in files {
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
    println!("{} files, of which OCaml refuses {refused}; {different} differ", files.len());
    assert!(different == 0 && !files.is_empty());
}

#[test]
fn trees_equal_the_recorded_ones() {
    compare(&sources(OWN_SOURCES.as_ref()), BufReader::new(File::open(RECORDED).unwrap()));
}

#[test]
#[ignore = "needs OCaml"]
fn trees_equal_the_reference() {
    let files = sources(&env::var_os("PANNIER_SOURCES").unwrap_or_else(|| OWN_SOURCES.into()));
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reference");
    fs::create_dir_all(&scratch).unwrap();
    fs::write(scratch.join("files"), files.join("\n")).unwrap();
    let mut dumper = Command::new(build_dumper(&scratch))
        .stdin(File::open(scratch.join("files")).unwrap())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut dumped = BufReader::new(dumper.stdout.take().unwrap());
    match env::var_os("PANNIER_RECORD") {
        Some(_) => drop(io::copy(&mut dumped, &mut File::create(RECORDED).unwrap()).unwrap()),
        None => compare(&files, dumped),
    }
    assert!(dumper.wait().unwrap().success());
}
