//! Typing a real file one character at a time, with a request at each step.

use std::{env, fs};

use crate::client::Editor;
use crate::{MAIN, PROGRAM, common};

const METHODS: [&str; 9] = [
    "completion",
    "signatureHelp",
    "hover",
    "codeAction",
    "semanticTokens/full",
    "definition",
    "documentSymbol",
    "inlayHint",
    "documentHighlight",
];

/// Each request must get a result. The second half is typed first, so that the first is typed in front of other code.
fn type_out(text: &str) {
    let mut editor = Editor::start(PROGRAM);
    let middle = text[..text.floor_char_boundary(text.len() / 2)].rfind("\n\n").unwrap_or_default();
    let (first, second) = text.split_at(middle);
    let steps = [(second, ""), (first, second)].into_iter().flat_map(|(typed, rest)| {
        typed.char_indices().map(move |(at, letter)| format!("{}§{rest}", &typed[..at + letter.len_utf8()]))
    });
    for (text, method) in steps.zip(METHODS.into_iter().cycle()) {
        editor.ask_with(method, MAIN, &text);
    }
}

/// `TYPED` names other files to type, with colons between them.
#[test]
fn every_step_is_answered() {
    let own = ["stdlib/queue.ml", "cli/tests/editor/constructs.ml"].map(|file| common::repository().join(file));
    for file in env::var_os("TYPED").map_or(own.to_vec(), |files| env::split_paths(&files).collect()) {
        type_out(&fs::read_to_string(file).unwrap());
    }
}
