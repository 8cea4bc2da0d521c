//! A mutant must get ocamlopt's verdict, and one that is accepted must run under the heap verifier without a crash.
//!
//! ocamlopt's verdicts are kept by the fingerprint of each program, so that a slice runs without it and a long run asks
//! it only once.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::Path;

use pannier_base::Fingerprint;

use crate::common::{Ended, repository, run};
use crate::generator::Generator;
use crate::mutants::{Mutant, scenes};
use crate::{Bench, STRESS, seeds};

const SLICE: Range<u64> = 0..250;
const RECORD: &str = "cli/tests/generated/verdicts.txt";
/// Linking takes longer than checking, so this many programs run as one.
const BATCH: usize = 80;
/// Starting takes longer still, so this many are checked as one library.
const LIBRARY: usize = 500;

/// Whether ocamlopt accepts each program, or nothing if the program crashes it.
#[derive(Default)]
struct Verdicts(BTreeMap<String, Option<bool>>);

impl Verdicts {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap_or_default();
        let entries = text.lines().filter_map(|line| line.split_once(' '));
        Self(entries.map(|(key, verdict)| (key.to_owned(), verdict.parse().ok())).collect())
    }

    fn write(&self, path: &Path) {
        let word = |verdict: Option<bool>| verdict.map_or("crash".to_owned(), |it| it.to_string());
        let lines = self.0.iter().map(|(key, &verdict)| format!("{key} {}\n", word(verdict)));
        fs::write(path, lines.collect::<String>()).unwrap();
    }

    fn key(mutant: &Mutant) -> String {
        format!("{:012x}", u128::from_be_bytes(Fingerprint::of_bytes(mutant.one_file().as_bytes()).0) >> 80)
    }

    fn ask(&mut self, bench: &Bench, mutant: &Mutant) {
        self.0.entry(Self::key(mutant)).or_insert_with(|| {
            bench.0.write("main.ml", mutant.one_file());
            let ended = run(bench.0.command("ocamlopt").args(["-w", "-a", "-c", "-stop-after", "lambda", "main.ml"]));
            assert!(matches!(ended.code, Some(0 | 2)), "{ended:?}");
            (!ended.stderr.contains("Fatal error")).then_some(ended.code == Some(0))
        });
    }

    fn judge(&self, mutants: Vec<Mutant>) -> Vec<(Mutant, bool)> {
        let verdict = |mutant: &Mutant| *self.0.get(&Self::key(mutant)).expect("run record_verdicts");
        mutants.into_iter().filter_map(|mutant| verdict(&mutant).map(|verdict| (mutant, verdict))).collect()
    }
}

impl Bench {
    /// Writes the mutant's files, and gives what names it on a command line.
    fn load_mutant(&self, mutant: &Mutant) -> &'static str {
        let Some(settings) = &mutant.pack else {
            self.0.write("lone/main.ml", mutant.one_file());
            return "lone";
        };
        let _ = fs::remove_dir_all(self.0.path("pack/lib"));
        self.0
            .write("pack/pannier.toml", format!("[executable.app]\nlibraries = [\"lib\"]\n[library.lib]\n{settings}"));
        for (name, text) in &mutant.files {
            self.0.write(&format!("pack/{}/{name}", if name == "main.ml" { "app" } else { "lib" }), text);
        }
        "pack"
    }

    fn on_mutant(&self, mutant: &Mutant, command: &str) -> Ended {
        let (folder, file) = (self.load_mutant(mutant), if mutant.pack.is_some() { "" } else { "main.ml" });
        self.shell(&format!("cd {folder} && {STRESS} exec timeout 60 pannier {command} -j 1 {file}"))
    }

    /// The errors that pannier finds in each mutant.
    fn check_mutants(&self, mutants: &[&Mutant]) -> Vec<String> {
        let errors = |ended: Ended| {
            assert!(matches!(ended.code, Some(0 | 1)) && !ended.stderr.contains("Internal error"), "{ended:?}");
            if ended.code == Some(0) { String::new() } else { ended.stderr }
        };
        let _ = fs::remove_dir_all(self.0.path("many/all"));
        self.0.write("many/pannier.toml", "[library.all]\nflags = [\"-w\", \"-a\", \"-alert\", \"-all\"]\n");
        for (index, mutant) in mutants.iter().enumerate() {
            let text = if mutant.pack.is_some() { String::new() } else { mutant.one_file() };
            self.0.write(&format!("many/all/m{index}.ml"), text);
        }
        let all = errors(self.shell("cd many && exec timeout 300 pannier check -j 1"));
        let own = |(index, mutant): (usize, &&Mutant)| match mutant.pack {
            Some(_) => errors(self.on_mutant(mutant, "check")),
            None => all.split("File ").filter(|it| it.starts_with(&format!("\"all/m{index}.ml\""))).collect(),
        };
        mutants.iter().enumerate().map(own).collect()
    }

    /// Reports on each of these accepted programs that crashes. An exception is no crash.
    fn run_mutants(&self, mutants: &[&Mutant], command: &str, faults: &mut Vec<String>) {
        let guarded =
            |it: &&Mutant| format!("let () = try let module _ = struct\n{}end in () with _ -> ()\n", it.one_file());
        let together = Mutant { pack: None, files: vec![("main.ml".into(), mutants.iter().map(guarded).collect())] };
        match mutants {
            [] => {}
            [only] => {
                let ended = self.on_mutant(only, command);
                if !(ended.code == Some(0) || ended.code == Some(2) && ended.stderr.contains("Fatal error: exception"))
                {
                    faults.push(format!("`{command}` ends with {:?}\n{}{}", ended.code, only.one_file(), ended.stderr));
                }
            }
            _ if self.on_mutant(&together, command).code == Some(0) => {}
            _ => mutants.chunks(mutants.len().div_ceil(2)).for_each(|half| self.run_mutants(half, command, faults)),
        }
    }
}

/// Compares pannier with the verdict on each mutant, and runs the accepted ones in the two profiles by turns.
fn compare(judged: &[(Mutant, bool)]) {
    let (bench, mut faults, mut commands) = (Bench::new(), Vec::new(), ["run", "run --release"].into_iter().cycle());
    for group in judged.chunks(LIBRARY) {
        let (earlier, mut accepted) = (faults.len(), Vec::new());
        let errors = bench.check_mutants(&group.iter().map(|it| &it.0).collect::<Vec<_>>());
        for ((mutant, wanted), errors) in group.iter().zip(errors) {
            match (wanted, errors.is_empty()) {
                (true, true) => accepted.push(mutant),
                (true, false) => faults.push(format!("ocamlopt accepts\n{}{errors}", mutant.one_file())),
                (false, true) => faults.push(format!("ocamlopt refuses\n{}", mutant.one_file())),
                (false, false) => {}
            }
        }
        let (packs, plain): (Vec<_>, Vec<_>) = accepted.into_iter().partition(|it| it.pack.is_some());
        for batch in packs.chunks(1).chain(plain.chunks(BATCH)) {
            bench.run_mutants(batch, commands.next().unwrap(), &mut faults);
        }
        faults[earlier..].iter().for_each(|fault| println!("=== {fault}"));
    }
    let accepted = judged.iter().filter(|it| it.1).count();
    println!("{} programs, {accepted} of them well typed", judged.len());
    assert_eq!(faults.len(), 0, "this many programs failed");
}

/// The mutants of these seeds, without repeats.
fn distinct(seeds: Range<u64>) -> Vec<Mutant> {
    let mut seen = BTreeSet::new();
    seeds.map(Mutant::new).filter(|mutant| seen.insert(Verdicts::key(mutant))).collect()
}

#[test]
fn every_scene_is_well_typed_and_runs() {
    let generator = &mut Generator::new(0).0;
    compare(&scenes().into_iter().map(|scene| (Mutant::of_scene(generator, scene, 0, 0), true)).collect::<Vec<_>>());
}

#[test]
fn mutants_get_their_recorded_verdicts() {
    compare(&Verdicts::read(&repository().join(RECORD)).judge(distinct(SLICE)));
}

#[test]
#[ignore = "needs ocamlopt, and rewrites verdicts.txt"]
fn record_verdicts() {
    let (bench, mut verdicts) = (Bench::new(), Verdicts::default());
    distinct(SLICE).iter().for_each(|mutant| verdicts.ask(&bench, mutant));
    verdicts.write(&repository().join(RECORD));
}

#[test]
#[ignore = "needs ocamlopt"]
fn mutants_get_the_verdicts_of_ocamlopt() {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("verdicts.txt");
    let (bench, mut verdicts) = (Bench::new(), Verdicts::read(&kept));
    let mutants = distinct(seeds(SLICE.end..2 * SLICE.end));
    mutants.iter().for_each(|mutant| verdicts.ask(&bench, mutant));
    verdicts.write(&kept);
    compare(&verdicts.judge(mutants));
}
