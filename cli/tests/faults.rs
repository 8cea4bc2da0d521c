//! Whatever happens to a build or to the files that it leaves, the next build gives the clean build's bytes.
//!
//! `FAULT_ROUNDS` sets how many builds are killed and how many caches damaged, and `FAULT_BINARY` names another build of
//! pannier, such as an optimised one.

pub mod common;

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use common::{Sandbox, run};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn binary() -> String {
    env::var("FAULT_BINARY").unwrap_or(env!("CARGO_BIN_EXE_pannier").to_owned())
}

/// A workspace whose cache is inside it. Each version has another layout of the record that the units share.
fn workspace(version: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "[library.lib]\nparameters = [\"P\"]\n[executable.app]\nlibraries = [\"lib\"]");
    sandbox.write("lib/p.mli", "val base : int");
    sandbox.write("lib/b.ml", "let get () = (A.make 2).x + P.base");
    sandbox.write("app/main.ml", "module L = Lib (struct let base = 1 end) let () = print_int (L.B.get ())");
    edit(&sandbox, version);
    sandbox
}

fn edit(sandbox: &Sandbox, version: usize) {
    let fields = ["x : int; y : int", "y : int; x : int"][version];
    sandbox.write("lib/a.ml", format!("type t = {{ {fields} }} let make x = {{ x; y = 0 }}"));
}

fn pannier(sandbox: &Sandbox, arguments: &[&str], cache: &Path) -> Command {
    let mut command = sandbox.command(&binary());
    command.args(arguments).env("PANNIER_CACHE_DIR", cache);
    command
}

fn start(sandbox: &Sandbox, cache: &Path) -> Child {
    pannier(sandbox, &["build"], cache).stderr(Stdio::null()).spawn().unwrap()
}

fn executable(sandbox: &Sandbox) -> Vec<u8> {
    fs::read(sandbox.path("_pannier/dev/app")).unwrap()
}

#[track_caller]
fn build(sandbox: &Sandbox) -> Vec<u8> {
    let ended = run(&mut pannier(sandbox, &["build"], &sandbox.path(".cache")));
    assert_eq!((ended.code, &*ended.stderr), (Some(0), ""));
    executable(sandbox)
}

/// The bytes of each version's clean build, and how long that took.
fn clean(version: usize) -> &'static (Vec<u8>, Duration) {
    static CLEAN: [OnceLock<(Vec<u8>, Duration)>; 2] = [const { OnceLock::new() }; 2];
    CLEAN[version].get_or_init(|| {
        let start = Instant::now();
        (build(&workspace(version)), start.elapsed())
    })
}

fn files_under(folder: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&folder) else { return vec![folder] };
    let mut files: Vec<_> = entries.flat_map(|entry| files_under(entry.unwrap().path())).collect();
    files.sort();
    files
}

#[derive(Clone, Copy, Debug)]
enum Damage {
    Spare,
    Remove,
    Truncate(f64),
    Flip(f64),
}

fn damage() -> impl Strategy<Value = Damage> {
    let place = 0.0..1.0;
    prop_oneof![3 => Just(Damage::Spare), 1 => Just(Damage::Remove), 1 => place.clone().prop_map(Damage::Truncate), 1 => place.prop_map(Damage::Flip)]
}

fn inflict(damage: Damage, file: &Path) {
    let mut bytes = fs::read(file).unwrap();
    let length = bytes.len() as f64;
    match damage {
        Damage::Spare => return,
        Damage::Remove => return fs::remove_file(file).unwrap(),
        Damage::Truncate(place) => bytes.truncate((place * length) as usize),
        Damage::Flip(place) => bytes.iter_mut().skip((place * length) as usize).take(1).for_each(|byte| *byte ^= 0x55),
    }
    fs::write(file, bytes).unwrap();
}

proptest! {
    #![proptest_config(Config {
        cases: env::var("FAULT_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap()),
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    /// The killed build is of one version and the next may be of the other, while the first's linker still runs.
    #[test]
    fn a_killed_build_leaves_nothing_wrong(moment in 0.0..1.0, is_rebuild: bool, next in 0..2usize) {
        let sandbox = workspace(1);
        if is_rebuild {
            build(&sandbox);
        }
        edit(&sandbox, 0);
        let wait = clean(0).1.mul_f64(moment);
        let mut killed = start(&sandbox, &sandbox.path(".cache"));
        thread::sleep(wait);
        killed.kill().and_then(|()| killed.wait()).unwrap();
        edit(&sandbox, next);
        prop_assert!(build(&sandbox) == clean(next).0);
    }

    #[test]
    fn damaged_files_are_made_again(damages in prop::collection::vec(damage(), 32), next in 0..2usize) {
        let sandbox = workspace(0);
        build(&sandbox);
        let files = [".cache", "_pannier"].into_iter().flat_map(|folder| files_under(sandbox.path(folder)));
        files.zip(damages.iter().cycle()).for_each(|(file, &damage)| inflict(damage, &file));
        edit(&sandbox, next);
        prop_assert!(build(&sandbox) == clean(next).0);
    }
}

#[test]
fn eight_builds_share_a_cache_that_is_being_emptied() {
    let sandboxes: Vec<_> = (0..8).map(|index| workspace(index % 2)).collect();
    let cache = sandboxes[0].path(".cache");
    let builds: Vec<_> = sandboxes.iter().map(|sandbox| start(sandbox, &cache)).collect();
    for ((index, sandbox), mut build) in sandboxes.iter().enumerate().zip(builds) {
        while build.try_wait().unwrap().is_none() {
            assert_eq!(run(&mut pannier(sandbox, &["cache", "trim", "--size", "0"], &cache)).code, Some(0));
            thread::sleep(Duration::from_millis(50));
        }
        assert!(build.wait().unwrap().success() && executable(sandbox) == clean(index % 2).0);
    }
}

/// A limit on the size of files fails writes halfway, as a full disk does.
#[test]
fn a_full_disk_is_an_error_and_keeps_the_last_executable() {
    let sandbox = workspace(0);
    build(&sandbox);
    edit(&sandbox, 1);
    for blocks in ["1", "64"] {
        let script = "trap '' XFSZ; ulimit -f \"$1\"; exec \"$0\" build";
        let mut command = sandbox.command("sh");
        let ended =
            run(command.args(["-c", script, &binary(), blocks]).env("PANNIER_CACHE_DIR", sandbox.path(".cache")));
        assert_eq!(ended.code, Some(1), "{}", ended.stderr);
        assert!(executable(&sandbox) == clean(0).0);
    }
    assert!(build(&sandbox) == clean(1).0);
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let sandbox = workspace(0);
    sandbox.write(".cache", "a file, where a folder is expected");
    assert!(build(&sandbox) == clean(0).0);
    edit(&sandbox, 1);
    assert!(build(&sandbox) == clean(1).0);
}

/// A terminal signals a whole process group, so children must stay in pannier's. The test sends SIGTERM, since one that
/// runs in the background inherits an ignored SIGINT; pannier handles neither.
#[test]
fn an_interrupt_ends_the_build_and_its_linker() {
    let sandbox = workspace(0);
    sandbox.write("tools/slow", "#!/bin/sh\necho $$ >linker.new; mv linker.new linker; exec sleep 60");
    assert_eq!(run(sandbox.command("install").args(["tools/slow", "tools/cc"])).code, Some(0));
    let path = format!("{}:{}", sandbox.path("tools").display(), env::var("PATH").unwrap());
    let mut command = pannier(&sandbox, &["build"], &sandbox.path(".cache"));
    let mut interrupted = command.env("PATH", path).env("PANNIER_LINKER", "bfd").process_group(0).spawn().unwrap();
    while !sandbox.path("linker").exists() && interrupted.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    let linker = fs::read_to_string(sandbox.path("linker")).unwrap();
    run(sandbox.command("bash").args(["-c", "kill -TERM -- \"-$0\"", &interrupted.id().to_string()]));
    assert_eq!(interrupted.wait().unwrap().signal(), Some(15));
    let has_ended =
        || fs::read_to_string(format!("/proc/{}/stat", linker.trim())).map_or(true, |stat| stat.contains(") Z"));
    assert!((0..1000).inspect(|_| thread::sleep(Duration::from_millis(10))).any(|_| has_ended()));
    assert!(build(&sandbox) == clean(0).0);
}
