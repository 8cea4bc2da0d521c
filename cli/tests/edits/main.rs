//! After any sequence of edits, an incremental build gives what a clean one gives.

#[path = "../common/mod.rs"]
pub mod common;
mod libraries;
mod surroundings;
mod units;

use std::fmt::Debug;
use std::fs;

use common::{Sandbox, repository, run};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A workspace with a number of choices. Each is one way in which it can differ, and an edit flips one.
trait Choice: Copy + Debug + PartialEq + 'static {
    const ALL: &[Self];
    /// Whether every edit changes what is observed.
    const SHOWS_EACH: bool;

    /// Changes only the files that differ.
    fn write(sandbox: &Sandbox, chosen: &[Self]);

    /// Builds, and gives all that must not depend on earlier builds.
    fn observe(sandbox: &Sandbox, chosen: &[Self], options: &[&str]) -> Vec<u8>;
}

/// A command that uses the sandbox's own cache.
fn pannier(sandbox: &Sandbox, action: &str, options: &[&str]) -> std::process::Command {
    let mut command = sandbox.command("pannier");
    command.arg(action).args(options).env("PANNIER_CACHE_DIR", sandbox.path(".cache"));
    command
}

/// Gives a file this text, or removes it.
fn update(sandbox: &Sandbox, path: &str, text: Option<String>) {
    match text {
        _ if fs::read_to_string(sandbox.path(path)).ok() == text => {}
        Some(text) => sandbox.write(path, text),
        None => fs::remove_file(sandbox.path(path)).unwrap(),
    }
}

fn check<C: Choice>(edits: &[C], profile: &[&str]) {
    // The clean builds start from a cache that holds the standard library and nothing of this workspace.
    let seed = Sandbox::new();
    seed.copy(&repository().join("workspace-examples/hello"), ".");
    assert_eq!(run(&mut pannier(&seed, "build", profile)).code, Some(0));
    let seeded = || {
        let sandbox = Sandbox::new();
        sandbox.copy(&seed.path(".cache"), ".cache");
        sandbox
    };
    let observe = |sandbox: &Sandbox, chosen: &[C], jobs| {
        C::write(sandbox, chosen);
        C::observe(sandbox, chosen, &[profile, &["-j", jobs]].concat())
    };
    let (edited, mut chosen) = (seeded(), Vec::new());
    let mut before = observe(&edited, &chosen, "2");
    for &edit in edits {
        match chosen.iter().position(|&choice| choice == edit) {
            Some(index) => drop(chosen.remove(index)),
            None => chosen.push(edit),
        }
        let after = observe(&edited, &chosen, "3");
        assert!(after == observe(&seeded(), &chosen, "1"), "the builds differ after {edit:?}, with {chosen:?}");
        assert!(!C::SHOWS_EACH || after != before, "{edit:?} changes nothing, with {chosen:?}");
        before = after;
    }
}

/// Every edit once and a few twice, in any order.
fn edits<C: Choice>() -> impl Strategy<Value = Vec<C>> {
    prop::sample::subsequence(C::ALL, 3).prop_flat_map(|again| Just([C::ALL, &again].concat()).prop_shuffle())
}

proptest! {
    #![proptest_config(Config {
        cases: std::env::var("PROPTEST_CASES").map_or(1, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn dev_builds_do_not_depend_on_history(edits in edits::<units::Edit>()) {
        check(&edits, &[]);
    }

    #[test]
    fn release_builds_do_not_depend_on_history(edits in edits::<units::Edit>()) {
        check(&edits, &["--release"]);
    }

    #[test]
    fn libraries_in_dev_do_not_depend_on_history(edits in edits::<libraries::Edit>()) {
        check(&edits, &[]);
    }

    #[test]
    fn libraries_in_release_do_not_depend_on_history(edits in edits::<libraries::Edit>()) {
        check(&edits, &["--release"]);
    }

    #[test]
    fn rules_foreign_code_and_tests_do_not_depend_on_history(edits in edits::<surroundings::Edit>()) {
        check(&edits, &[]);
    }
}
