//! Code for the other processor, as far as it can be judged with no emulator and no cross compiler.

pub mod common;

use common::{Sandbox, run};
use object::{Object, ObjectSection, ObjectSymbol};

const AARCH64: &str = "aarch64-unknown-linux-gnu";

/// The instructions that order memory, and the plain stores, each with the bits that tell it.
const INSTRUCTIONS: &[(&str, u32, u32)] = &[
    ("dmb ish", 0xffff_ffff, 0xd503_3bbf),
    ("dmb ishld", 0xffff_ffff, 0xd503_39bf),
    ("dmb ishst", 0xffff_ffff, 0xd503_3abf),
    ("ldar", 0xffff_fc00, 0xc8df_fc00),
    ("stlr", 0xffff_fc00, 0xc89f_fc00),
    ("ldaxr", 0xffff_fc00, 0xc85f_fc00),
    ("stlxr", 0xffe0_fc00, 0xc800_fc00),
    ("str", 0x3ac0_0000, 0x3800_0000),
];

/// Those of a function's instructions, in order. Stores to its own frame are left out.
fn accesses(object: &[u8], function: &str) -> String {
    let file = object::File::parse(object).unwrap();
    assert_eq!(file.architecture(), object::Architecture::Aarch64);
    let symbol = file.symbols().find(|it| it.name() == Ok(function) && it.size() > 0).expect(function);
    let section = file.section_by_index(symbol.section_index().unwrap()).unwrap();
    let code = section.data_range(symbol.address(), symbol.size()).unwrap().unwrap();
    let name = |word: u32| {
        let (name, ..) = INSTRUCTIONS.iter().find(|(_, mask, bits)| word & mask == *bits)?;
        (*name != "str" || word >> 5 & 31 != 31).then_some(*name)
    };
    code.as_chunks().0.iter().filter_map(|&word| name(u32::from_le_bytes(word))).collect::<Vec<_>>().join("; ")
}

#[test]
fn aarch64_code_has_the_barriers_of_the_memory_model() {
    const UPDATE: &str = "dmb ishld; ldaxr; stlxr; dmb ishst";
    let functions = [
        ("read (r : int ref) = !r", ""),
        ("set_int (r : int ref) n = r := n", "dmb ishld; str"),
        ("increment r = incr r", "dmb ishld; str"),
        ("set_constant r = r := None", "dmb ishld; str"),
        ("set_block (r : string ref) s = r := s", "stlr"),
        ("set_int_element (a : int array) i n = a.(i) <- n", "dmb ishld; str"),
        ("set_float_element (a : float array) i x = a.(i) <- x", "dmb ishld; str"),
        ("set_block_element (a : string array) i s = a.(i) <- s", "stlr"),
        ("set_any_element a i x = a.(i) <- x", "stlr; dmb ishld; str"),
        ("set_byte b i c = Bytes.set b i c", "str"),
        ("pair a b = (a, b)", "str; str; str"),
        ("force (x : int Lazy.t) = Lazy.force x", "dmb ishld"),
        ("get (a : int Atomic.t) = Atomic.get a", "dmb ishld; ldar"),
        ("set (a : string Atomic.t) s = Atomic.set a s", UPDATE),
        ("exchange (a : int Atomic.t) n = Atomic.exchange a n", UPDATE),
        ("swap_if (a : int Atomic.t) m n = Atomic.compare_and_set a m n", UPDATE),
        ("add a n = Atomic.fetch_and_add a n", UPDATE),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("m.ml", functions.map(|(source, _)| format!("let {source}\n")).concat());
    let ended = run(sandbox.command("pannier").args(["opt", "-c", "m.ml"]).env("PANNIER_TARGET", AARCH64));
    assert_eq!(ended.code, Some(0), "{}", ended.stderr);
    let object = std::fs::read(sandbox.path("m.o")).unwrap();
    for (source, expected) in functions {
        assert_eq!(accesses(&object, &format!("M.{}", source.split(' ').next().unwrap())), expected, "{source}");
    }
}

#[test]
fn the_configuration_describes_the_target() {
    let sandbox = Sandbox::new();
    for (target, architecture) in [(AARCH64, "arm64\n"), ("x86_64-unknown-linux-gnu", "amd64\n")] {
        let ended =
            run(sandbox.command("pannier").args(["opt", "-config-var", "architecture"]).env("PANNIER_TARGET", target));
        assert_eq!(ended.stdout, architecture);
    }
}

#[test]
fn an_unknown_target_is_refused_with_the_known_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("m.ml", "");
    let by_flag = sandbox.pannier(&["build", "--target", "vax", "m.ml"]);
    let by_variable = run(sandbox.command("pannier").args(["build", "m.ml"]).env("PANNIER_TARGET", "vax"));
    for (ended, code) in [(by_flag, 2), (by_variable, 1)] {
        assert!(ended.code == Some(code) && ended.stderr.contains(AARCH64), "{ended:?}");
    }
}
