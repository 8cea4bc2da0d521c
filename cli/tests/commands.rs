//! The commands as users run them: what they print, what they leave and how they fail.

pub mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use common::{Ended, Sandbox, repository, run};

const LIBRARY_AND_PROGRAM: &str = "[library.lib]\n[executable.app]\nlibraries = [\"lib\"]\n";

fn workspace(manifest: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", manifest);
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}

fn adder() -> Sandbox {
    let main = "let () = print_int (Lib.A.add (Array.length Sys.argv) 2 3)";
    workspace(LIBRARY_AND_PROGRAM, &[("lib/a.ml", "let[@inline never] add a b c = a + b + c"), ("app/main.ml", main)])
}

fn example(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&repository().join("workspace-examples").join(name), ".");
    sandbox
}

#[track_caller]
fn output(ended: Ended) -> String {
    assert_eq!(ended.code, Some(0), "{}", ended.stderr);
    ended.stdout
}

#[track_caller]
fn refusal(ended: Ended) -> String {
    assert_eq!(ended.code, Some(1), "{}", ended.stderr);
    ended.stderr
}

#[test]
fn a_call_into_another_library_is_direct() {
    let sandbox = adder();
    sandbox.write("lib/a.mli", "val add : int -> int -> int -> int");
    output(sandbox.pannier(&["build"]));
    let listing = output(run(sandbox.command("objdump").args(["-dr", "_pannier/dev/.build/app-exe.Main.o"])));
    let lines: Vec<_> = listing.lines().collect();
    let is_direct = |pair: &[&str]| pair[0].contains("call") && !pair[0].contains('*') && pair[1].contains("Lib.A$add");
    assert!(lines.windows(2).any(is_direct), "{listing}");
}

#[test]
fn each_template_runs() {
    let sandbox = Sandbox::new();
    for (name, flags) in [("one", &[][..]), ("two-words", &["--lib"]), ("three", &["--pack"])] {
        output(sandbox.pannier(&[&["new", name], flags].concat()));
        let printed = output(run(sandbox.command("pannier").arg("run").current_dir(sandbox.path(name).join("app"))));
        assert!(printed.starts_with("Hello, world!\n"), "{printed}");
    }
    assert!(refusal(sandbox.pannier(&["new", "one"])).contains("not empty"));
}

#[test]
fn run_passes_arguments_and_the_exit_code() {
    let sandbox = Sandbox::new();
    sandbox.write("my-script.ml", "let () = exit (int_of_string Sys.argv.(1))");
    assert_eq!(sandbox.pannier(&["run", "my-script.ml", "--", "7"]).code, Some(7));
    assert_eq!(sandbox.pannier(&["run", "--no-such-flag"]).code, Some(2));
}

#[test]
fn faults_of_a_workspace_are_located() {
    let program = ("app/main.ml", "");
    let cases: &[(&str, &[(&str, &str)])] = &[
        ("[executable.app]\nlibaries = []", &[program]),
        ("[executable.app]\nlibraries = \"lib\"", &[program]),
        ("[executable.app", &[]),
        ("[library.lib]", &[]),
        ("[executable.app]", &[("app/mian.ml", "")]),
        ("[library.text]\n[executable.app]\nlibraries = [\"txet\"]", &[program, ("text/a.ml", "")]),
        ("[executable.app]\nflags = [\"-nolabel\"]", &[program]),
        ("[library.lib]\nparameters = [\"Key\"]", &[("lib/a.ml", "")]),
        ("[library.lib]\nrecursive = true", &[("lib/a.ml", "")]),
        ("[library.a]\nlibraries = [\"b\"]\n[library.b]\nlibraries = [\"a\"]", &[("a/x.ml", ""), ("b/x.ml", "")]),
        ("[library.lib]", &[("lib/a.ml", "let x = B.x"), ("lib/b.ml", "\nlet x = A.x")]),
        ("[library.lib]\n[executable.app]", &[("lib/a.ml", ""), ("app/main.ml", "open Lib")]),
        (
            "[library.a]\n[dependencies]\nd = { path = \"d\" }",
            &[("a/x.ml", ""), ("d/pannier.toml", "[library.a]"), ("d/a/y.ml", "")],
        ),
    ];
    let messages: Vec<_> =
        cases.iter().map(|(manifest, files)| refusal(workspace(manifest, files).pannier(&["check"]))).collect();
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn every_failing_unit_is_reported_and_the_executable_stays() {
    let sandbox = adder();
    output(sandbox.pannier(&["build"]));
    let before = fs::read(sandbox.path("_pannier/dev/app")).unwrap();
    sandbox.write("lib/z.ml", "let x =");
    sandbox.write("lib/a.ml", b"let (* \xe9 *) add = 1 + true");
    let message = refusal(sandbox.pannier(&["build"]));
    let files: Vec<_> = message.lines().filter_map(|line| line.strip_prefix("File \"")?.split('"').next()).collect();
    assert_eq!(files, ["lib/a.ml", "lib/z.ml"]);
    assert_eq!(fs::read(sandbox.path("_pannier/dev/app")).unwrap(), before);
}

#[test]
fn a_missing_cc_is_named() {
    let sandbox = adder();
    let mut build = sandbox.command(env!("CARGO_BIN_EXE_pannier"));
    let message = refusal(run(build.arg("build").env("PATH", sandbox.path("none")).env("PANNIER_LINKER", "bfd")));
    assert!(message.contains("needs the program cc"), "{message}");
}

#[test]
fn members_join_the_workspace_from_any_folder() {
    let sandbox = workspace(
        "[workspace]\nmembers = [\"parts/*\"]\nflags = [\"-open\", \"StdLabels\"]",
        &[
            ("parts/one/pannier.toml", "[library.one]\npath = \".\""),
            ("parts/one/a.ml", "let items = List.map [ 1; 2 ] ~f:succ"),
            ("parts/two/pannier.toml", "[executable.app]\nlibraries = [\"one\"]"),
            ("parts/two/app/main.ml", "let () = List.iter One.A.items ~f:print_int"),
        ],
    );
    assert_eq!(output(run(sandbox.command("pannier").arg("run").current_dir(sandbox.path("parts/two")))), "23");
}

#[test]
fn warnings_are_replayed_as_events_and_can_be_denied() {
    let sandbox = workspace("[executable.app]", &[("app/main.ml", "let f (Some x) = x")]);
    for _ in 0..2 {
        let lines = output(sandbox.pannier(&["check", "--message-format", "json"]));
        let events: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(events.iter().any(|event| event["code"] == 8 && event["place"]["line"] == 1), "{lines}");
        assert_eq!(events.last().unwrap()["success"], true);
    }
    assert!(refusal(sandbox.pannier(&["check", "--deny-warnings"])).contains("Warning 8 [partial-match]"));
}

#[test]
fn an_unchanged_program_is_not_linked_again() {
    let sandbox = adder();
    let linked = || fs::metadata(sandbox.path("_pannier/dev/app")).unwrap().modified().unwrap();
    output(sandbox.pannier(&["build"]));
    let first = linked();
    sandbox.write("lib/unused.ml", "let x = 1");
    output(sandbox.pannier(&["build", "--timings"]));
    assert_eq!(linked(), first);
    assert!(fs::read_to_string(sandbox.path("_pannier/dev/timings.json")).unwrap().contains("traceEvents"));
}

#[test]
fn damage_to_any_file_that_a_build_left_is_repaired() {
    let sandbox = adder();
    let pannier = |arguments: &[&str]| {
        output(run(sandbox.command("pannier").args(arguments).env("PANNIER_CACHE_DIR", sandbox.path(".cache"))))
    };
    let damage = |folder: &str| {
        let script = format!("find {folder} -type f -exec truncate -s 9 {{}} +");
        output(run(sandbox.command("sh").args(["-c", &script])));
    };
    assert_eq!(pannier(&["run"]), "6");
    damage(".cache _pannier/dev/app _pannier/dev/.build/Lib.A.o");
    assert_eq!(pannier(&["run"]), "6");
    damage("_pannier/dev/.build/state _pannier/dev/.build/traces");
    assert!(!pannier(&["cache", "verify"]).contains("removed: 0"));
    sandbox.write("lib/a.ml", "let add a b c = a * b * c + 1");
    assert_eq!(pannier(&["run"]), "7");
    pannier(&["cache", "trim", "--size", "0"]);
    assert!(pannier(&["cache", "info"]).contains("0 entries"));
}

#[test]
fn a_build_waits_for_the_lock_and_says_so() {
    let sandbox = adder();
    sandbox.write("_pannier/dev/.build/lock", "");
    let lock = fs::File::open(sandbox.path("_pannier/dev/.build/lock")).unwrap();
    lock.lock().unwrap();
    let mut build = sandbox.command("pannier").arg("check").stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(build.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    lock.unlock().unwrap();
    assert!(build.wait().unwrap().success() && line.starts_with("Waiting"), "{line}");
}

#[test]
fn watch_builds_again_after_an_edit() {
    let sandbox = adder();
    let mut watcher = sandbox.command("pannier").args(["check", "--watch"]).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(watcher.stderr.take().unwrap()).lines().map_while(Result::ok);
    let mut results = lines.filter(|line| line.contains("Watching"));
    let first = results.next();
    sandbox.write("new.ml", "let x = y");
    fs::rename(sandbox.path("new.ml"), sandbox.path("lib/new.ml")).unwrap();
    let failed = results.find(|line| line.starts_with("Failed"));
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(first.unwrap().starts_with("Finished") && failed.is_some());
}

#[test]
fn a_pack_of_the_first_format_is_rebuilt_from_its_sources() {
    let sandbox = example("published/consumer");
    sandbox.copy(&repository().join("cli/tests/intervals-format-1.pack"), "intervals.pack");
    let manifest = |pin: &str| {
        format!("dependencies.i = {{ path = \"intervals.pack\"{pin} }}\nexecutable.app.libraries = [\"intervals\"]")
    };
    sandbox.write("pannier.toml", manifest(""));
    assert_eq!(output(sandbox.pannier(&["run"])), "busy from 9 to 12\nbusy from 13 to 17\n");
    sandbox.write("pannier.toml", manifest(", blake3 = \"00\""));
    assert!(refusal(sandbox.pannier(&["run"])).contains("not the file that is pinned"));
}

#[test]
fn inspect_shows_a_functor_pack() {
    let sandbox = example("functor-pack");
    let weight = fs::read_to_string(sandbox.path("paths/weight.mli")).unwrap();
    sandbox.write("paths/weight.mli", weight + "type spare\nval spare : spare\n");
    let views = ["interface", "parameters", "conversion", "graph"]
        .map(|view| output(sandbox.pannier(&["inspect", view, "paths"])));
    insta::assert_snapshot!(views.join("\n"));
}
