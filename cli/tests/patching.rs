//! A program that has been patched by any series of edits behaves as one that is linked afresh.

pub mod common;

use std::fmt::Write;
use std::fs;
use std::os::unix::fs::MetadataExt;

use common::{Sandbox, run};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const MODULES: u64 = 8;
const PROGRAM: &str = "_pannier/dev/app";

/// It calls the others through code and through data, keeps values on the stack across a collection, and raises.
fn module(number: u64, random: &mut TestRng) -> String {
    let mut below = |limit: u64| random.next_u64() % limit;
    let mut text = "\n".repeat(below(3) as usize) + "let[@inline never] step0 x = x + 1\n";
    let steps = [1, 2, 3, 5, 8, 60][below(6) as usize];
    for step in 1..=steps {
        let rest = match below(4) {
            0 if number > 0 => format!("List.hd M{}.table 1", below(number)),
            1 if number > 0 => format!("String.length M{}.name", below(number)),
            2 => format!("truncate ({} (float x))", ["sin", "atan", "log1p", "Float.cbrt"][below(4) as usize]),
            _ => format!("List.length (List.init {} Fun.id)", below(50)),
        };
        writeln!(text, "let[@inline never] step{step} x = let y = [x; {rest}] in step{} x + List.nth y 1", step - 1)
            .unwrap();
    }
    let inner = if number > 0 { format!("M{}.deep", below(number)) } else { "(fun f -> f ())".to_owned() };
    writeln!(text, "let name = {:?}\nlet table = [step0; step{steps}]", "n".repeat(below(200) as usize)).unwrap();
    text + &format!("let[@inline never] deep f = let r = ref (step{steps} 3) in let n = {inner} f in !r + n\n")
}

fn main_module(random: &mut TestRng) -> String {
    let mut text = "let () = Printexc.record_backtrace true\n".to_owned();
    for number in (0..MODULES).filter(|_| !random.next_u64().is_multiple_of(3)) {
        writeln!(text, "let () = Printf.printf \"%d\\n\" (M{number}.deep (fun () -> Gc.compact (); 0))").unwrap();
        writeln!(
            text,
            "let () = try ignore (M{number}.deep (fun () -> raise Exit)) with Exit -> Printexc.print_backtrace stdout"
        )
        .unwrap();
    }
    text
}

/// Builds, and gives the program's bytes and what it prints.
fn build(sandbox: &Sandbox) -> (Vec<u8>, String) {
    let built = sandbox.pannier(&["build"]);
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    let ran = run(&mut sandbox.command(sandbox.path(PROGRAM).to_str().unwrap()));
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    (fs::read(sandbox.path(PROGRAM)).unwrap(), ran.stdout)
}

fn workspace(random: &mut TestRng) -> [Sandbox; 2] {
    let pair = [Sandbox::new(), Sandbox::new()];
    write(&pair, "pannier.toml", "[executable.app]\nflags = [\"-w\", \"-a\"]\n");
    write(&pair, "app/main.ml", &main_module(random));
    (0..MODULES).for_each(|number| write(&pair, &format!("app/m{number}.ml"), &module(number, random)));
    pair
}

fn write(pair: &[Sandbox; 2], path: &str, text: &str) {
    pair.iter().for_each(|sandbox| sandbox.write(path, text));
}

#[test]
fn a_patched_program_behaves_as_a_fresh_one() {
    let seeds = std::env::var("SEEDS").map_or(2, |count| count.parse().unwrap());
    let (mut patches, edits) = (0, 15);
    for seed in 0..seeds {
        let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let pair = workspace(random);
        let [patched, fresh] = &pair;
        let mut last = build(patched).0;
        assert!(last == build(fresh).0, "seed {seed}: two clean builds differ");
        for edit in 0..edits {
            match random.next_u64() % (MODULES + 2) {
                number @ ..MODULES => write(&pair, &format!("app/m{number}.ml"), &module(number, random)),
                _ => write(&pair, "app/main.ml", &main_module(random)),
            }
            fs::remove_file(fresh.path(PROGRAM)).unwrap();
            let mut held = fs::File::open(patched.path(PROGRAM)).unwrap();
            let (expected, actual) = (build(fresh), build(patched));
            assert_eq!(actual.1, expected.1, "seed {seed}, edit {edit}");
            patches += usize::from(actual.0 != expected.0);

            let mut kept = Vec::new();
            std::io::copy(&mut held, &mut kept).unwrap();
            assert!(kept == std::mem::replace(&mut last, actual.0), "seed {seed}, edit {edit}: the old file changed");
        }
    }
    assert!(2 * patches > usize::from(seeds) * edits, "only {patches} programs were patched");
}

#[test]
fn a_program_that_was_touched_is_linked_afresh() {
    let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[9; 32]);
    let pair = workspace(random);
    build(&pair[0]);
    let size = pair[0].path(PROGRAM).metadata().unwrap().size();
    pair[0].write(PROGRAM, vec![0; size as usize]);
    write(&pair, "app/m0.ml", &module(0, random));
    assert!(build(&pair[0]) == build(&pair[1]));
}
