//! The book is true: its examples run, and it lists the commands and manifest keys that exist.

pub mod common;

use std::collections::BTreeSet;
use std::fs;

use common::{Sandbox, repository, run};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

/// A block after a line such as `` `app/main.ml`: `` is that file. In a `console` block, each command must print the
/// lines that follow it.
fn follow(name: &str) {
    follow_in(&Sandbox::new(), name);
}

fn follow_in(sandbox: &Sandbox, name: &str) {
    let (text, mut folder) = (page(name), String::from("."));
    let parts: Vec<&str> = text.split("```").collect();
    let mut commands = 0;
    for pair in parts.chunks_exact(2) {
        let (language, content) = pair[1].split_once('\n').unwrap();
        let file = pair[0].trim_end().lines().last().and_then(|line| line.strip_prefix('`')?.strip_suffix("`:"));
        if let Some(file) = file {
            sandbox.write(&format!("{folder}/{file}"), content);
        }
        for step in format!("\n{content}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(inner) = command.strip_prefix("cd ") {
                folder = format!("{folder}/{inner}");
                continue;
            }
            let ended = run(sandbox.command("sh").args(["-ec", command]).current_dir(sandbox.path(&folder)));
            assert_eq!(
                (ended.code, ended.stdout.trim_end()),
                (Some(0), expected.trim_end()),
                "{command}: {}",
                ended.stderr
            );
            commands += 1;
        }
    }
    assert!(commands > 0, "{name} has no example");
}

#[test]
fn the_tutorial_runs() {
    follow("book/src/tutorial.md");
}

#[test]
fn the_chapter_on_packs_runs() {
    follow("book/src/packs.md");
}

#[test]
fn the_chapter_on_families_runs() {
    let sandbox = Sandbox::new();
    sandbox.copy(&repository().join("workspace-examples/family"), ".");
    follow_in(&sandbox, "book/src/families.md");
}

#[test]
fn the_chapter_on_rules_runs() {
    follow("book/src/rules.md");
}

#[test]
fn the_page_on_the_inspect_library_runs() {
    follow("book/src/inspect.md");
}

#[test]
fn the_page_on_the_ir_runs() {
    follow("book/src/ir.md");
}

#[test]
fn the_readme_runs() {
    follow("README.md");
}

/// The first word of each piece of code in the first column of the tables that have this heading.
fn listed(text: &str, heading: &str) -> BTreeSet<String> {
    let tables = text.split("\n\n").filter(|table| table.starts_with(&format!("| {heading} |")));
    let cells = tables.flat_map(str::lines).filter_map(|row| row.split('|').nth(1));
    let pieces = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    pieces.map(|code| code.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn the_commands_are_those_of_the_help() {
    let help = Sandbox::new().pannier(&["--help"]).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    assert_eq!(listed(&page("book/src/commands.md"), "Command"), names.map(str::to_owned).collect());
}

#[test]
fn the_keys_are_those_of_the_manifest() {
    let keys = pannier::workspace::manifest_keys().map(str::to_owned).collect();
    assert_eq!(listed(&page("book/src/manifest.md"), "Key"), keys);
}
