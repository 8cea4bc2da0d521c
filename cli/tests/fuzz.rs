//! Damages real inputs at random, and checks that each of our parsers refuses them without crashing.
//!
//! The damage is seeded. Each target does a short fixed run, or goes on for `FUZZ_SECONDS`.

pub mod common;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use common::{Sandbox, repository, run};
use pannier_base::SourcePath;
use pannier_syntax::ParseOptions;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Text that parsers treat specially.
const FRAGMENTS: &[&str] = &[
    "(",
    ")",
    "(*",
    "*)",
    "\"",
    "'",
    "\\",
    "{",
    "}",
    "{|",
    "[",
    "]",
    "[@",
    "%",
    "%{",
    "%%",
    "$9",
    "$",
    "#",
    "\n# 1 \"",
    "\r",
    "\0",
    ".",
    ":",
    ";",
    "|",
    "_",
    "=",
    " as ",
    "0x",
    "99999999999999999999",
    "\\u{",
    "\\999",
    "\u{e9}",
    "\u{feff}",
];

struct Damage(TestRng);

impl Damage {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound
    }

    fn stretch<'a>(&mut self, bytes: &'a [u8]) -> (usize, &'a [u8]) {
        let start = self.below(bytes.len() + 1);
        let most = 1 << self.below(7);
        (start, &bytes[start..bytes.len().min(start + self.below(most + 1))])
    }

    /// One of the samples, with a few stretches replaced.
    fn of(&mut self, samples: &[Vec<u8>]) -> Vec<u8> {
        let mut bytes = samples[self.below(samples.len())].clone();
        for _ in 0..=self.below(3) {
            let (start, old) = self.stretch(&bytes);
            let (mut length, other) = (old.len(), &samples[self.below(samples.len())]);
            let new = match self.below(12) {
                0..3 => FRAGMENTS[self.below(FRAGMENTS.len())].as_bytes().to_vec(),
                3..6 => self.stretch(other).1.to_vec(),
                6..8 => old.iter().map(|byte| byte ^ 1 << self.below(8)).collect(),
                8 => old.repeat(1 + self.below(40)),
                9 => {
                    length = bytes.len() - start;
                    Vec::new()
                }
                _ => Vec::new(),
            };
            bytes.splice(start..start + length, new);
        }
        bytes
    }
}

/// Runs `check` on damaged samples. An input on which it panics is kept in a file.
fn fuzz(target: &str, samples: &[Vec<u8>], rounds: usize, mut check: impl FnMut(&[u8])) {
    let mut damage = Damage(TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let seconds = env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut round = 0;
    while round < rounds || Instant::now() < end {
        let input = damage.of(samples);
        if panic::catch_unwind(AssertUnwindSafe(|| check(&input))).is_err() {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{target}.crash"));
            fs::write(&kept, input).unwrap();
            panic!("round {round} crashed on {}", kept.display());
        }
        round += 1;
    }
    println!("{target}: {round} inputs");
}

/// The contents of the test cases' files whose names end with `suffix`.
fn samples(suffix: &str) -> Vec<Vec<u8>> {
    let mut pending = vec![repository().join("tests/cases")];
    let mut found = Vec::new();
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) if path.to_string_lossy().ends_with(suffix) => found.push(fs::read(path).unwrap()),
            Err(_) => {}
        }
    }
    found.sort();
    assert!(!found.is_empty(), "no case has a file that ends with {suffix}");
    found
}

#[track_caller]
fn survives(sandbox: &Sandbox, arguments: &[&str]) {
    let ended = run(sandbox.command("timeout").args(["60", "pannier"]).args(arguments));
    let crashed = ["Internal error", "panicked"].iter().any(|sign| ended.stderr.contains(sign));
    assert!(matches!(ended.code, Some(0..=2)) && !crashed, "{ended:?}");
}

/// Damages one file of a folder, and runs a command there.
fn fuzz_file(sandbox: &Sandbox, file: &str, samples: &[Vec<u8>], arguments: &[&str]) {
    fuzz(&file.replace('/', "-"), samples, 25, |input| {
        sandbox.write(file, input);
        survives(sandbox, arguments);
    });
}

#[test]
fn ocaml() {
    let file = SourcePath::from("a.ml");
    fuzz("ocaml", &[samples(".ml"), samples(".mli")].concat(), 1000, |input| {
        if let Ok(parsed) = pannier_syntax::parse_implementation(file, input, ParseOptions::default()) {
            pannier_syntax::mentions_of_implementation(&parsed.tree);
        }
        if let Ok(parsed) = pannier_syntax::parse_interface(file, input, ParseOptions::default()) {
            pannier_syntax::mentions_of_interface(&parsed.tree);
        }
    });
}

#[test]
fn lexer_definitions() {
    fuzz("mll", &samples(".mll"), 300, |input| {
        drop(pannier_generators::lexer_source(SourcePath::from("a.mll"), input))
    });
}

#[test]
fn grammars() {
    fuzz("mly", &samples(".mly"), 300, |input| {
        drop(pannier_generators::parser_source(SourcePath::from("a.mly"), input))
    });
}

#[test]
fn manifests() {
    let sandbox = Sandbox::new();
    sandbox.write("app/main.ml", "");
    fuzz_file(&sandbox, "pannier.toml", &samples("pannier.toml"), &["inspect", "graph"]);
}

/// A dune file may run commands and write files, so the damage draws only on these, and leaves no path with a slash.
#[test]
fn dune_files() {
    let stanzas = [
        r#"(library (name lib) (public_name p.lib) (wrapped false) (modules (:standard \ main)) (flags (:standard -w "+a\x2d4")))
           (executable (name main) (modules main) (libraries lib (select a.ml from (unix -> main.ml) (-> main.ml)))) ; end"#,
        r#"(env (_ (flags (:standard -open Stdlib)))) (include_subdirs unqualified) (dirs :standard \ x*) (copy_files *.txt)
           (executables (names main) (enabled_if (>= %{ocaml_version} 5.0)) (preprocess no_preprocessing)) #| a |# #;(b)"#,
        r#"(rule (targets b.ml) (deps (:x main.ml)) (action (with-stdout-to %{targets} (progn (echo "let v = \"%{x}\"\n") (cat %{x})))))
           (subdir sub (library (name s) (private_modules c))) (test (name main))"#,
    ];
    let sandbox = Sandbox::new();
    [("dune-project", "(lang dune 3.0)"), ("main.ml", ""), ("sub/c.ml", "")]
        .iter()
        .for_each(|(path, text)| sandbox.write(path, text));
    fuzz("dune", &stanzas.map(Vec::from), 25, |input| {
        sandbox.write("dune", Vec::from_iter(input.iter().copied().filter(|&byte| byte != b'/')));
        survives(&sandbox, &["check"]);
    });
}

#[test]
fn positions_in_packs() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ml", "let x = 1");
    fuzz("for-pack", &["Lib", "A(P)(Q).B(R)", "A().B"].map(Vec::from), 25, |input| {
        survives(&sandbox, &["opt", "-c", "-for-pack", &String::from_utf8_lossy(input).replace('\0', ""), "a.ml"]);
    });
}

#[test]
fn archives() {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "dependencies.i.path = \"i.pack\"\nexecutable.app.libraries = [\"intervals\"]");
    sandbox.write("app/main.ml", "open Intervals");
    let archive = fs::read(repository().join("cli/tests/intervals-format-1.pack")).unwrap();
    fuzz_file(&sandbox, "i.pack", &[archive], &["check"]);
}

#[test]
fn compiled_files() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ml", "type t = A | B of int let f x = B (x + 1)");
    sandbox.write("b.ml", "let y = A.f 1");
    assert_eq!(sandbox.pannier(&["opt", "-a", "a.ml", "-o", "a.cmxa"]).code, Some(0));
    for file in ["a.cmi", "a.cmx", "a.cmxa"] {
        let sound = fs::read(sandbox.path(file)).unwrap();
        fuzz_file(&sandbox, file, std::slice::from_ref(&sound), &["opt", "a.cmxa", "b.ml"]);
        sandbox.write(file, sound);
    }
}

/// What is read may have any type, so the program only keeps it through a collection.
#[test]
fn marshalled_values() {
    let program = r#"
        let rec ring = (1.5, "text", [| 2.5 |], Not_found) :: ring
        let numbers = Bigarray.(Array2.init int c_layout 2 3 ( + ), Array1.of_array complex32 fortran_layout [| Complex.i |])
        let read () = Marshal.from_string (In_channel.input_all stdin) 0
        let () = match Sys.argv with
          | [| _; "write" |] -> output_value (open_out "sound") (ring, 1l, 2L, 3n, max_int, Array.make 9 'x', numbers)
          | _ -> match read () with
            | value -> Gc.full_major (); ignore (Sys.opaque_identity value)
            | exception (Failure _ | Invalid_argument _ | Out_of_memory) -> Gc.full_major ()"#;
    let sandbox = Sandbox::new();
    sandbox.write("main.ml", program);
    assert_eq!(sandbox.pannier(&["run", "main.ml", "--", "write"]).code, Some(0));
    fuzz("marshal", &[fs::read(sandbox.path("sound")).unwrap()], 200, |input| {
        sandbox.write("damaged", input);
        let ended = run(sandbox.command("sh").args(["-c", "_pannier/dev/main < damaged"]));
        assert_eq!(ended.code, Some(0), "{ended:?}");
    });
}
