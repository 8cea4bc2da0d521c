//! A workspace behaves as the one-file program that it means. Each seed gives libraries with nested folders,
//! parameters, recursion, interfaces, effects and clashing names, written out in both forms.

pub mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::fmt::Write;

use common::{Sandbox, run};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const MEMBERS: [&str; 4] = ["A", "B", "C", "D"];
/// Every file and every parameter has this signature, so any can be an argument.
const SIGNATURE: &str =
    "type t\nval wrap : int -> t\nval unwrap : t -> int\nval next : unit -> int\nval chase : int -> int\n";
const LITERAL: &str = "struct type t = int let wrap n = n let unwrap n = n let next () = 3 let chase n = n end";

/// What its users know of a module.
#[derive(Clone, Default)]
struct Shape {
    arity: usize,
    /// None for a file or a parameter.
    members: Vec<(&'static str, Shape)>,
}

/// The names of one folder, or one list of parameters.
#[derive(Default)]
struct Level {
    /// Without a shape, a member cannot be used yet, but hides outer modules of its name.
    names: BTreeMap<&'static str, Option<Shape>>,
    /// Those that the member which is being written has used.
    used: BTreeSet<&'static str>,
}

struct Generator {
    random: TestRng,
    files: Vec<(String, String)>,
    manifest: String,
    levels: Vec<Level>,
}

/// A module's shape, and its binding in the one-file form without the keyword.
type Written = (Shape, String);

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn put(&mut self, folder: &str, name: &str, extension: &str, text: &str) {
        self.files.push((format!("{folder}/{}.{extension}", name.to_lowercase()), text.to_owned()));
    }

    /// The path of some file or parameter in scope. The applications that it needs are added to `prelude`.
    fn reference(&mut self, prelude: &mut String, fuel: usize) -> Option<String> {
        let mut visible = BTreeMap::new();
        for (index, level) in self.levels.iter().enumerate() {
            visible.extend(level.names.iter().map(|(&name, shape)| (name, shape.clone().map(|shape| (index, shape)))));
        }
        let mut usable: Vec<_> = visible.into_iter().filter_map(|(name, found)| Some((name, found?))).collect();
        if usable.is_empty() || fuel == 0 {
            return None;
        }
        let (name, (level, mut shape)) = usable.swap_remove(self.below(usable.len()));
        self.levels[level].used.insert(name);
        let mut path = name.to_owned();
        loop {
            if shape.arity > 0 {
                let argument =
                    |_| format!(" ({})", self.reference(prelude, fuel - 1).unwrap_or_else(|| LITERAL.to_owned()));
                let (arguments, instance): (String, _) =
                    ((0..shape.arity).map(argument).collect(), format!("I{}", prelude.len()));
                writeln!(prelude, "module {instance} = {path}{arguments}").unwrap();
                path = instance;
            }
            if shape.members.is_empty() {
                return Some(path);
            }
            let (member, inner) = shape.members.swap_remove(self.below(shape.members.len()));
            (path, shape) = (format!("{path}.{member}"), inner);
        }
    }

    /// The text of a file. In a recursive pack, it calls `peer` once it is initialised.
    fn source(&mut self, label: &str, uses: usize, peer: Option<&str>) -> String {
        let mut text = String::new();
        let used: Vec<String> = (0..uses).filter_map(|_| self.reference(&mut text, 2)).collect();
        let sum: String =
            used.iter().map(|it| format!(" + {it}.(let n = unwrap (wrap (next ())) in n + chase 2)")).collect();
        let chased = peer.or(used.first().map(String::as_str)).map_or(String::new(), |it| format!("{it}."));
        text + &format!(
            "type t = Wrapped of int\nexception Own\nlet wrap n = Wrapped n\nlet unwrap (Wrapped n) = n\n\
             let count = ref (({}{sum}) mod 1000)\nlet next () = incr count; !count\nlet size = !count\n\
             let rec chase n = if n = 0 then next () else 1 + {chased}chase (n - 1)\n\
             let () = print_endline (\"{label} \" ^ string_of_int size ^ \" \" ^ Printexc.to_string Own)\n",
            self.below(100)
        )
    }

    /// Opens a level for some of these parameters, and gives their number and their part of a binding.
    fn parameters(&mut self, folder: &str, names: &[&'static str], table: &mut String) -> (usize, String) {
        let chosen = &names[..self.below(names.len() + 1)];
        chosen.iter().for_each(|name| self.put(folder, name, "mli", SIGNATURE));
        if !chosen.is_empty() {
            writeln!(table, "parameters = {chosen:?}").unwrap();
        }
        self.levels.push(Level {
            names: chosen.iter().map(|&name| (name, Some(Shape::default()))).collect(),
            ..Level::default()
        });
        (chosen.len(), chosen.iter().map(|name| format!(" ({name} : sig\n{SIGNATURE}end)")).collect())
    }

    fn file(&mut self, folder: &str, table: &str, name: &str) -> Written {
        let mut options = String::new();
        let candidates: &[_] = if self.one_in(3) { &["R"] } else { &[] };
        let (arity, mut head) = self.parameters(folder, candidates, &mut options);
        if arity > 0 {
            write!(self.manifest, "[{table}]\n{options}").unwrap();
        }
        let uses = self.below(3);
        let text = self.source(&format!("{folder}/{name}"), uses, None);
        self.levels.pop();
        self.put(folder, name, "ml", &text);
        if self.one_in(2) {
            self.put(folder, name, "mli", SIGNATURE);
            write!(head, " : sig\n{SIGNATURE}end").unwrap();
        }
        (Shape { arity, members: Vec::new() }, format!("{name}{head} = struct\n{text}end\n"))
    }

    fn folder(&mut self, folder: &str, table: &str, name: &str, depth: usize) -> Written {
        let recursive = self.one_in(5);
        let mut options = if recursive { "recursive = true\n" } else { "" }.to_owned();
        let (arity, head) = self.parameters(folder, &["P", "Q"], &mut options);
        if depth == 0 {
            let libraries: Vec<_> = self.levels[0].names.keys().map(|library| library.to_lowercase()).collect();
            writeln!(options, "namespace = \"pack\"\nlibraries = {libraries:?}").unwrap();
        }
        write!(self.manifest, "[{table}]\n{options}").unwrap();
        let mut names: Vec<&str> = MEMBERS.into_iter().filter(|&member| member != name).collect();
        (0..names.len()).for_each(|index| names.swap(index, self.below(index + 1)));
        names.truncate(1 + self.below(3));
        self.levels.push(Level { names: names.iter().map(|&name| (name, None)).collect(), ..Level::default() });
        let (members, body) =
            if recursive { self.recursive_members(folder, names) } else { self.members(folder, table, &names, depth) };
        self.levels.truncate(self.levels.len() - 2);
        (Shape { arity, members }, format!("{name}{head} = struct\n{body}end\n"))
    }

    /// Each member may use those before it in `names`. They initialise by name, each after those that it uses.
    fn members(
        &mut self,
        folder: &str,
        table: &str,
        names: &[&'static str],
        depth: usize,
    ) -> (Vec<(&'static str, Shape)>, String) {
        fn place(name: &str, waiting: &mut BTreeMap<&str, (BTreeSet<&str>, String)>, body: &mut String) {
            let Some((used, binding)) = waiting.remove(name) else { return };
            used.iter().for_each(|name| place(name, waiting, body));
            write!(body, "module {binding}").unwrap();
        }
        let (mut members, mut waiting, mut body) = (Vec::new(), BTreeMap::new(), String::new());
        for &name in names {
            let table = format!("{table}.module.{name}");
            let (shape, binding) = if depth < 2 && self.one_in(3) {
                self.folder(&format!("{folder}/{}", name.to_lowercase()), &table, name, depth + 1)
            } else {
                self.file(folder, &table, name)
            };
            let level = self.levels.last_mut().unwrap();
            waiting.insert(name, (std::mem::take(&mut level.used), binding));
            level.names.insert(name, Some(shape.clone()));
            members.push((name, shape));
        }
        MEMBERS.iter().for_each(|name| place(name, &mut waiting, &mut body));
        (members, body)
    }

    /// The members call each other in a ring. At most one is not safe.
    fn recursive_members(&mut self, folder: &str, names: Vec<&'static str>) -> (Vec<(&'static str, Shape)>, String) {
        let (unsafe_one, mut bindings) = (self.below(4), BTreeMap::new());
        for (index, &name) in names.iter().enumerate() {
            let signature =
                format!("{SIGNATURE}{}", if index == unsafe_one && names.len() > 1 { "val size : int\n" } else { "" });
            let text = self.source(&format!("{folder}/{name}"), 1, Some(names[(index + 1) % names.len()]));
            self.put(folder, name, "ml", &text);
            self.put(folder, name, "mli", &signature);
            bindings.insert(name, format!("{name} : sig\n{signature}end = struct\n{text}end\n"));
        }
        let body = format!("module rec {}", bindings.into_values().collect::<Vec<_>>().join("and "));
        (names.into_iter().map(|name| (name, Shape::default())).collect(), body)
    }
}

/// Writes a workspace, and `single/one.ml`.
fn generate(seed: u64) -> Sandbox {
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let mut generator =
        Generator { random, files: Vec::new(), manifest: String::new(), levels: vec![Level::default()] };
    let mut one_file = String::new();
    for library in ["Base", "Top"] {
        let folder = library.to_lowercase();
        let (shape, binding) = generator.folder(&folder, &format!("library.{folder}"), library, 0);
        generator.levels[0].names.insert(library, Some(shape));
        write!(one_file, "module {binding}").unwrap();
    }
    let main = generator.source("main", 4, None);
    let sandbox = Sandbox::new();
    generator.files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.write("pannier.toml", generator.manifest + "[executable.app]\nlibraries = [\"base\", \"top\"]\n");
    sandbox.write("app/main.ml", &main);
    sandbox.write("single/one.ml", format!("{one_file}module Main = struct\n{main}end\n"));
    sandbox
}

/// Compares the workspace of each seed, in one profile or the other, with what a shell command makes of `one.ml`.
fn compare(seeds: std::ops::Range<u64>, reference: &str) {
    for seed in seeds {
        let sandbox = generate(seed);
        let expected = run(sandbox.command("sh").args(["-c", &format!("cd single && {reference}")]));
        let program = std::fs::read_to_string(sandbox.path("single/one.ml")).unwrap();
        assert_eq!(expected.code, Some(0), "seed {seed}: {}\n{program}", expected.stderr);
        let actual = sandbox.pannier(if seed % 2 == 0 { &["run"] } else { &["run", "--release"] });
        assert_eq!(actual.stdout, expected.stdout.replace("One.", ""), "seed {seed}: {}\n{program}", actual.stderr);
    }
}

#[test]
fn a_workspace_behaves_as_its_expansion() {
    compare(0..24, "pannier run one.ml");
}

/// The variable `SEEDS` asks for more than a few.
#[test]
#[ignore = "needs ocamlopt 5.3 on the path"]
fn a_workspace_behaves_as_ocamlopt_runs_its_expansion() {
    let seeds = env::var("SEEDS").map_or(8, |count| count.parse().unwrap());
    compare(0..seeds, "ocamlopt -w -a one.ml -o one && ./one");
}
