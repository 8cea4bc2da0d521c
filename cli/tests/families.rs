//! A family of packs behaves as the one-file program in which each instance is written out once. Each seed gives packs
//! that apply one another to parameters, static modules and earlier instances.

pub mod common;

use std::collections::BTreeMap;
use std::env;
use std::fmt::Write;

use common::{Sandbox, run};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const BASE: &str = "module type S = sig type t val wrap : int -> t val unwrap : t -> int val next : unit -> int end
let made = ref 0
module A = struct type t = int let wrap n = n let unwrap n = n let next () = 1 end
module B = struct type t = string let wrap = string_of_int let unwrap = int_of_string let next () = 2 end
module Also_a = A
";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Static(&'static str),
    Parameter(usize),
    /// The member `M` of an instance of the pack of this number.
    Instance(usize, Vec<Term>),
}

impl Term {
    fn given(&self, arguments: &[Term]) -> Term {
        match self {
            Self::Static(_) => self.clone(),
            Self::Parameter(index) => arguments[*index].clone(),
            Self::Instance(pack, own) => Self::Instance(*pack, own.iter().map(|it| it.given(arguments)).collect()),
        }
    }

    fn is_static(&self) -> bool {
        match self {
            Self::Instance(_, own) => own.iter().all(Self::is_static),
            other => matches!(other, Self::Static(_)),
        }
    }
}

/// A pack or the program. It calls its instances `N0`, `N1` and so on.
struct Target {
    arity: usize,
    instances: Vec<Term>,
    entries: Vec<String>,
    source: String,
}

fn below(random: &mut TestRng, bound: usize) -> usize {
    random.next_u32() as usize % bound
}

fn target(random: &mut TestRng, packs: &[Target], arity: usize) -> Target {
    let statics =
        [("A", "A"), ("B", "B"), ("Also_a", "A")].map(|(name, it)| (format!("Base.{name}"), Term::Static(it)));
    let parameters = (0..arity).map(|index| (format!("P{index}"), Term::Parameter(index)));
    let mut modules: Vec<_> = statics.into_iter().chain(parameters.clone().cycle().take(5 * arity)).collect();
    let (mut instances, mut entries, mut steps) = (Vec::new(), vec!["base".to_owned()], String::new());
    for name in (0..if packs.is_empty() { 0 } else { 1 + below(random, 4) }).map(|index| format!("N{index}")) {
        let pack = below(random, packs.len());
        let (written, arguments): (Vec<_>, Vec<_>) =
            (0..packs[pack].arity).map(|_| modules[below(random, modules.len())].clone()).unzip();
        entries.push(format!("{name} = l{pack}({})", written.join(")(")));
        write!(steps, " + {name}.M.next ()").unwrap();
        // What an instance has from one of its own has the type that this target knows, if it lists the same.
        for (index, inner) in packs[pack].instances.iter().enumerate() {
            if let Some(own) = instances.iter().position(|it| *it == inner.given(&arguments)) {
                write!(steps, " + N{own}.M.unwrap ({name}.M.give{index} ())").unwrap();
                write!(steps, " + (try {name}.M.fail{index} () with N{own}.M.Own -> 1 | _ -> 2)").unwrap();
            }
        }
        instances.push(Term::Instance(pack, arguments));
        modules.push((format!("{name}.M"), instances.last().unwrap().clone()));
    }
    steps.extend(parameters.map(|(name, _)| format!(" + {name}.(unwrap (wrap (next ())))")));
    let mut source = String::from(
        "type t = Wrapped of int\nexception Own\nlet wrap n = Wrapped n\nlet unwrap (Wrapped n) = n\nlet count = ref 0\n\
         let () = incr Base.made\nlet[@inline never] next () =\n  incr count;\n  let total = ref !count in\n",
    );
    source.extend(
        steps.split(" + ").skip(1).map(|step| format!("  let n = {step} in total := 3 * n + (!total mod 1000);\n")),
    );
    source += "  !total\n";
    for index in 0..instances.len() {
        writeln!(
            source,
            "let give{index} () = N{index}.M.wrap !count\nlet fail{index} () : int = raise N{index}.M.Own"
        )
        .unwrap();
    }
    Target { arity, instances, entries, source }
}

/// Writes instances out: static ones at the top of the program, and the others in the functor that is being written.
#[derive(Default)]
struct Expansion {
    text: [String; 2],
    names: [BTreeMap<Term, String>; 2],
}

impl Expansion {
    fn name(&mut self, packs: &[Target], term: &Term) -> String {
        let level = usize::from(!term.is_static());
        match term {
            Term::Static(name) => format!("Base.{name}"),
            Term::Parameter(index) => format!("Given{index}"),
            _ if self.names[level].contains_key(term) => self.names[level][term].clone(),
            Term::Instance(pack, arguments) => {
                let body = self.body(packs, &packs[*pack], arguments);
                let name = format!("I{level}_{}", self.names[level].len());
                writeln!(self.text[level], "module {name} = struct\n{body}end").unwrap();
                self.names[level].insert(term.clone(), name.clone());
                name
            }
        }
    }

    fn body(&mut self, packs: &[Target], target: &Target, arguments: &[Term]) -> String {
        let mut text = String::new();
        for (index, argument) in arguments.iter().enumerate() {
            let member = if matches!(argument, Term::Instance(..)) { ".M" } else { "" };
            writeln!(text, "module P{index} = {}{member}", self.name(packs, argument)).unwrap();
        }
        for (index, instance) in target.instances.iter().enumerate() {
            writeln!(text, "module N{index} = {}", self.name(packs, &instance.given(arguments))).unwrap();
        }
        text + &format!("module M = struct\n{}end\n", target.source)
    }
}

/// Writes a workspace, and `single/one.ml`.
fn generate(seed: u64) -> Sandbox {
    let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let (sandbox, mut packs, mut expansion) = (Sandbox::new(), Vec::new(), Expansion::default());
    let (mut manifest, mut main) =
        ("[library.base]\n".to_owned(), "let show n = Printf.printf \"%d\\n\" n\n".to_owned());
    for number in 0..3 + below(random, 2) {
        let arity = 1 + below(random, 2);
        let pack = target(random, &packs, arity);
        let parameters: Vec<_> = (0..arity).map(|index| format!("P{index} : Base.S")).collect();
        writeln!(manifest, "[library.l{number}]\nparameters = {parameters:?}\nlibraries = {:?}", pack.entries).unwrap();
        sandbox.write(&format!("l{number}/m.ml"), &pack.source);

        let body = expansion.body(&packs, &pack, &Vec::from_iter((0..arity).map(Term::Parameter)));
        let head: String = (0..arity).map(|index| format!(" (Given{index} : Base.S)")).collect();
        let (relatives, _) = (std::mem::take(&mut expansion.text[1]), std::mem::take(&mut expansion.names[1]));
        writeln!(expansion.text[0], "module L{number}{head} = struct\n{relatives}{body}end").unwrap();
        let applied = format!("L{number}{}", " (Base.B)".repeat(arity));
        writeln!(main, "module X{number} = {applied}\nlet () = show (X{number}.M.next ()); show (M.next ())").unwrap();
        writeln!(main, "let[@inline never] f () = let module Y = {applied} in Y.M.next ()\nlet () = show (f ())")
            .unwrap();
        packs.push(pack);
    }
    let mut program = target(random, &packs, 0);
    program.entries.extend((0..packs.len()).map(|number| format!("l{number}")));
    main += "let () = show !Base.made\n";
    sandbox.write("pannier.toml", format!("{manifest}[executable.app]\nlibraries = {:?}\n", program.entries));
    for (path, text) in [("base/base.ml", BASE), ("app/m.ml", &program.source), ("app/main.ml", &main)] {
        sandbox.write(path, text);
    }
    let body = expansion.body(&packs, &program, &[]);
    sandbox.write("single/one.ml", format!("module Base = struct\n{BASE}end\n{}{body}{main}", expansion.text[0]));
    sandbox
}

/// Compares the workspace of each seed, in both profiles, with what a shell command makes of it.
fn compare(seeds: std::ops::Range<u64>, reference: &str) {
    for seed in seeds {
        let sandbox = generate(seed);
        let expected = run(sandbox.command("sh").args(["-c", reference]));
        let manifest = std::fs::read_to_string(sandbox.path("pannier.toml")).unwrap();
        assert_eq!(expected.code, Some(0), "seed {seed}: {}\n{manifest}", expected.stderr);
        for actual in [&["run"][..], &["run", "--release"]].map(|arguments| sandbox.pannier(arguments)) {
            assert_eq!(actual.stdout, expected.stdout, "seed {seed}: {}\n{manifest}", actual.stderr);
        }
    }
}

/// The variable `SEEDS` asks for more than a few.
fn seeds() -> std::ops::Range<u64> {
    0..env::var("SEEDS").map_or(6, |count| count.parse().unwrap())
}

#[test]
fn a_family_behaves_as_its_expansion() {
    compare(100..106, "cd single && pannier run one.ml");
}

#[test]
#[ignore = "needs ocamlopt 5.3 on the path"]
fn a_family_behaves_as_ocamlopt_runs_its_expansion() {
    compare(seeds(), "cd single && ocamlopt -w -a one.ml -o one && ./one");
}

#[test]
#[ignore = "needs dune and ocamlopt 5.3 on the path"]
fn a_family_behaves_as_dune_runs_its_opam_package() {
    compare(seeds(), "pannier pack --opam app && cd app-opam && dune exec --root . ./bin/main.exe");
}
