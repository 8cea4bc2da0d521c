//! Random programs in the closed IR must compute natively what an interpreter says, while the collector runs at almost
//! every allocation. They mix what makes the placement of variables hard: joins, loops, handlers and calls.

mod generate;
mod interpret;

use std::fs;
use std::process::Command;

use pannier_base::SourcePath;
use pannier_codegen::{Options, Platform, Routines};
use pannier_syntax::LineTable;

fn agrees(seed: u64, split_sections: bool) {
    let unit = generate::unit(seed);
    let lines = LineTable::new(SourcePath::from("random.ml"), b"");
    let object = pannier_codegen::emit(
        &unit,
        &lines,
        Options {
            split_sections,
            inline_arity_tests: split_sections,
            peephole: split_sections,
            verify: true,
            ..Options::default()
        },
        &Routines::default(),
    )
    .unwrap();
    let startup = pannier_codegen::startup(&[unit.path], Platform::HOST, pannier_middle::Profile::Dev).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let inputs = [("startup.o", &startup[..]), ("unit.o", &object), ("runtime.o", pannier_runtime::OBJECTS[0].1)];
    inputs.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut link = Command::new("cc");
    link.current_dir(&folder).args(inputs.map(|(name, _)| name)).args(pannier_runtime::LINK_ARGUMENTS);
    assert!(link.status().unwrap().success());

    let mut program = Command::new(folder.path().join("a.out"));
    let output = program.env("PANNIER_NURSERY_WORDS", "1").env("PANNIER_VERIFY_HEAP", "1").output().unwrap();
    assert!(output.status.success(), "seed {seed}: {}, {}", output.status, String::from_utf8_lossy(&output.stderr));
    assert!(output.stdout == interpret::output(&unit), "seed {seed} printed something else");
}

#[test]
fn random_programs_agree_with_the_interpreter() {
    let seeds = std::env::var("PANNIER_TEST_SEEDS").map_or(4, |count| count.parse().unwrap());
    (0..seeds).for_each(|seed| agrees(seed, seed % 2 == 1));
}

#[test]
fn an_object_does_not_depend_on_what_was_compiled_before() {
    let (lines, shared) = (LineTable::new(SourcePath::from("random.ml"), b""), Routines::default());
    for (seed, peephole) in [(1, true), (2, true), (1, false), (1, true)] {
        let (unit, options) = (generate::unit(seed), Options { peephole, ..Options::default() });
        let emit = |routines| pannier_codegen::emit(&unit, &lines, options, routines).unwrap();
        assert!(emit(&shared) == emit(&Routines::default()), "seed {seed}");
    }
}
