//! Runs the small programs of `tests/conformance/`, and compares each outcome with the one that ocamlopt gave.
//! `record.py` in that folder describes the format, and records the outcomes.

pub mod common;

use std::fs;
use std::path::Path;

use common::{Sandbox, repository, run};
use libtest_mimic::{Arguments, Failed, Trial};

const EXAMPLE: &str = "Add a case for what it misses, such as:";

fn main() {
    let folder = fs::read_dir(repository().join("tests/conformance")).unwrap();
    let mut chapters: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    chapters.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    chapters.sort();
    let needs_ocaml = Trial::test("tables of ocamllex and ocamlyacc", generated_tables).with_ignored_flag(true);
    let all = chapters.iter().flat_map(|path| trials(path)).chain([needs_ocaml]);
    libtest_mimic::run(&Arguments::from_args(), all.collect()).exit();
}

/// `Lexing` and `Parsing` run what OCaml's own generators write.
fn generated_tables() -> Result<(), Failed> {
    let (sandbox, folder) = (Sandbox::new(), repository().join("tests/conformance/tables"));
    sandbox.copy(&folder, "app");
    sandbox.write("pannier.toml", "[executable.app]\n");
    let script = "cd app && ocamllex -q tokens.mll && ocamlyacc sums.mly && rm tokens.mll sums.mly && pannier run";
    let ended = run(sandbox.command("sh").args(["-c", script]));
    assert_eq!(ended.stdout, fs::read_to_string(folder.join("main.expected"))?, "{}", ended.stderr);
    Ok(())
}

fn trials(chapter: &Path) -> Vec<Trial> {
    let text = format!("\n{}", fs::read_to_string(chapter).unwrap());
    let trial = |case: &str| {
        let (name, rest) = case.split_once('\n').unwrap();
        let (program, expected) = rest.split_once("\n---\n").unwrap();
        let (program, expected) = (format!("{program}\n"), expected.trim_end().to_owned());
        Trial::test(format!("{}/{name}", chapter.file_stem().unwrap().display()), move || check(&program, &expected))
    };
    text.split("\n=== ").skip(1).map(trial).collect()
}

fn check(program: &str, expected: &str) -> Result<(), Failed> {
    let sandbox = Sandbox::new();
    sandbox.write("main.ml", program);
    let ended = sandbox.pannier(&["run", "main.ml"]);
    let mut lines = diagnostics(&ended.stderr);
    let rejected = ended.code == Some(1) && lines.iter().any(|line| line.ends_with(" Error"));
    lines.extend(ended.stdout.lines().map(str::to_owned));
    if !rejected && ended.code != Some(0) {
        lines.push(format!("Exit {}", ended.code.unwrap_or(-1)));
    }
    let outcome = lines.join("\n");
    if outcome.trim_end() == expected {
        return Ok(());
    }
    Err(format!("{program}--- expected\n{expected}\n--- found\n{outcome}\n--- messages\n{}", ended.stderr).into())
}

/// The line and column in `File "main.ml", line 3, characters 4-9:`.
fn place(header: &str) -> Option<(u32, u32)> {
    let number = |text: &str| text.split(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty())?.parse().ok();
    let (_, rest) = header.strip_prefix("File \"")?.split_once("\", line")?;
    Some((number(rest)?, rest.split_once("characters").map_or(Some(0), |(_, columns)| number(columns))?))
}

/// A line for each diagnostic, in the order of the source. An error stands alone.
fn diagnostics(messages: &str) -> Vec<String> {
    let (mut found, mut here, mut previous) = (Vec::new(), (0, 0), "");
    for line in messages.lines() {
        let words: Vec<&str> = line.split([' ', ':']).collect();
        match (place(line), &words[..]) {
            (Some(place), _) => here = place,
            (_, ["Error", ..]) => return vec![format!("{}:{} Error", here.0, here.1)],
            (_, [kind @ ("Warning" | "Alert"), name, ..]) => found.push((here, format!("{kind} {name}"))),
            _ if previous.trim() == EXAMPLE && line.trim() != "_" => {
                found.push((here, format!("Missing {}", line.trim())))
            }
            _ => {}
        }
        previous = line;
    }
    found.sort();
    found.into_iter().map(|((line, column), text)| format!("{line}:{column} {text}")).collect()
}
