//! Random well-typed programs must print the same in both profiles, with a tiny nursery, and under ocamlopt.
//!
//! A program that does not is made as small as possible, and then shown. `SEEDS=100..200` chooses the programs,
//! and `NO_SHRINKING=1` leaves them whole. They first run in a `batch`. `verdicts` tests programs that may be ill-typed.

#[path = "../common/mod.rs"]
pub mod common;

mod batch;
mod code;
mod expressions;
mod generator;
mod mutants;
mod patterns;
mod programs;
mod templates;
mod types;
mod verdicts;

use std::ops::Range;

use batch::Member;
use code::Code;
use common::{Ended, Sandbox, run};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Ocamlopt,
    Dev,
    DevUnderStress,
    Release,
    ReleaseUnderStress,
}

const OURS: [Way; 4] = [Way::Dev, Way::DevUnderStress, Way::Release, Way::ReleaseUnderStress];

/// How many programs run as one.
const BATCH: usize = 50;

struct Bench(Sandbox);

const STRESS: &str = "PANNIER_NURSERY_WORDS=512 PANNIER_VERIFY_HEAP=1";

/// On a few programs, ocamlopt itself gives up or fails an assertion of its own. A program's files are in no folder.
fn is_crash_of_ocamlopt(ended: &Ended) -> bool {
    let is_own_assertion = |line: &str| line.contains("Assertion failed") && line.contains('/');
    ended.stderr.contains(">> Fatal error") || ended.stderr.lines().any(is_own_assertion)
}

impl Bench {
    fn new() -> Self {
        Self(Sandbox::new())
    }
    fn shell(&self, command: &str) -> Ended {
        // PANNIER names another build to test, such as an optimised one.
        run(self.0.command("sh").args(["-c", &command.replace("pannier ", "\"${PANNIER:-pannier}\" ")]))
    }

    fn load(&self, program: &Code) {
        programs::files(program).for_each(|(path, text)| self.0.write(path, text));
        self.0.write("_whole/whole.ml", programs::one_file(program));
    }

    fn run(&self, way: Way) -> Ended {
        self.run_within(60, way)
    }

    fn run_within(&self, limit: usize, way: Way) -> Ended {
        self.shell(&match way {
            Way::Ocamlopt => "cd _whole && ocamlopt -w -a whole.ml -o whole && timeout 20 ./whole".into(),
            Way::Dev => format!("timeout {limit} pannier run"),
            Way::DevUnderStress => format!("{STRESS} timeout {limit} pannier run"),
            Way::Release => format!("timeout {limit} pannier run --release"),
            Way::ReleaseUnderStress => format!("{STRESS} timeout {limit} pannier run --release"),
        })
    }

    /// What is wrong with `ended`, in words that stay the same while a program shrinks.
    fn fault(&self, ended: &Ended, model: &Ended) -> Option<String> {
        let complaint = ended.stderr.lines().find(|line| line.to_lowercase().contains("error")).unwrap_or_default();
        match ended.code {
            Some(0) => (model.code == Some(0) && ended.stdout != model.stdout).then(|| "prints something else".into()),
            code => Some(format!("ends with {code:?} {}", complaint.replace(|c: char| c.is_ascii_digit(), ""))),
        }
    }

    /// A report on the first of `ways` that fails, or that differs from the first of all.
    fn try_seed(&self, seed: u64, ways: &[Way]) -> Option<String> {
        let mut program = programs::generate(seed);
        self.load(&program);
        let model = self.run(ways[0]);
        if ways[0] == Way::Ocamlopt && is_crash_of_ocamlopt(&model) {
            return None;
        }
        let fault_of = |way| self.fault(&self.run(way), &model).map(|fault| (way, fault));
        let (way, fault) = self
            .fault(&model, &model)
            .map(|fault| (ways[0], fault))
            .or_else(|| ways[1..].iter().copied().find_map(fault_of))?;
        eprintln!("seed {seed}: {way:?} {fault}");

        if std::env::var_os("NO_SHRINKING").is_none() {
            code::shrink(&mut program, &mut |smaller| {
                self.load(smaller);
                let ended = self.run(way);
                // Most attempts are ill-typed, and are not worth a second run.
                let may_match = ended.code == Some(0) || self.fault(&ended, &ended).as_ref() == Some(&fault);
                may_match && {
                    let model = self.run(ways[0]);
                    (way == ways[0] || model.code == Some(0)) && self.fault(&ended, &model).as_ref() == Some(&fault)
                }
            });
        }
        self.load(&program);
        let text = programs::one_file(&program).replace(templates::PRELUDE, "(* the prelude *)\n");
        Some(format!(
            "seed {seed}: {way:?} {fault}\n{text}\n{:?}: {:?}\n{way:?}: {:?}\n",
            ways[0],
            self.run(ways[0]),
            self.run(way)
        ))
    }
}

fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return default };
    let (start, end) = range.split_once("..").expect("SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Reports on the members that fail, which it finds by halving the batch.
fn try_batch(members: &[Member], ways: &[Way]) -> Vec<String> {
    let Some(way) = members.first().and_then(|_| batch::failing_way(members)) else { return Vec::new() };
    let mut reports = match members {
        [member] => Vec::from_iter(Bench::new().try_seed(member.seed, ways)),
        _ => members.chunks(members.len().div_ceil(2)).flat_map(|half| try_batch(half, ways)).collect(),
    };
    if reports.is_empty() {
        let seeds = Vec::from_iter(members.iter().map(|member| member.seed));
        reports.push(format!("seeds {seeds:?}: {way:?} fails only as a batch"));
    }
    reports
}

fn agree(ways: &[Way], seeds: Range<u64>) {
    let (mut agreed, mut failed) = (0, 0);
    for start in seeds.clone().step_by(BATCH) {
        let mut members = (start..seeds.end).take(BATCH).map(Member::new).collect();
        if ways[0] == Way::Ocamlopt {
            batch::ask_ocamlopt(&mut members);
        }
        let reports = try_batch(&members, ways);
        reports.iter().for_each(|report| println!("{report}"));
        (agreed, failed) = (agreed + members.len() - reports.len(), failed + reports.len());
        eprintln!("{agreed} programs agree, and {failed} do not");
    }
    assert_eq!(failed, 0, "this many programs failed");
}

#[test]
fn the_profiles_agree() {
    agree(&OURS, seeds(0..2));
}

#[test]
#[ignore = "needs ocamlopt"]
fn ocamlopt_agrees() {
    agree(&[&[Way::Ocamlopt][..], &OURS].concat(), seeds(2..4));
}
