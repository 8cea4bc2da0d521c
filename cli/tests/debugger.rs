//! gdb on a program with a functor pack.

pub mod common;

use common::{Sandbox, run};

#[test]
#[ignore = "needs gdb"]
fn gdb_breaks_steps_and_unwinds() {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "[library.lib]\nparameters = [\"P\"]\n[executable.app]\nlibraries = [\"lib\"]\n");
    sandbox.write("lib/p.mli", "val name : string");
    let describe = "let[@inline never] describe n =\n  let number = string_of_int n in\n  print_string P.name;\n  print_string number;\n  n + 1\n";
    sandbox.write("lib/b.ml", describe);
    let main = "module L = Lib (struct let name = \"x\" end)\nlet () = Gc.finalise (fun r -> ignore (L.B.describe !r)) (ref 1)\nlet () = Gc.full_major ()\n";
    sandbox.write("app/main.ml", main);
    assert_eq!(sandbox.pannier(&["build"]).code, Some(0));

    let commands = ["break Lib.B.describe", "break lib/b.ml:3", "run", "continue", "next", "bt"];
    let mut gdb = sandbox.command("gdb");
    gdb.arg("-batch").args(commands.iter().flat_map(|command| ["-ex", command])).arg("_pannier/dev/app");
    let printed = run(&mut gdb).stdout;
    let frames = printed.lines().filter(|line| line.starts_with('#')).filter_map(|line| line.split_once(" at "));
    let places: Vec<_> = frames.map(|(_, place)| place).filter(|place| place.contains(".ml:")).collect();
    assert!(printed.contains("Breakpoint 1, Lib.B.describe () at lib/b.ml:2"), "{printed}");
    assert_eq!(places, ["lib/b.ml:4", "app/main.ml:2", "app/main.ml:3"], "{printed}");
}

#[test]
#[ignore = "needs gdb"]
fn gdb_unwinds_through_fibers() {
    let sandbox = Sandbox::new();
    sandbox.write("pannier.toml", "[executable.app]\n");
    let lines = [
        "type _ Effect.t += Ask : int Effect.t",
        "let[@inline never] report n = print_int n; n",
        "let[@inline never] body () = 1 + report (Effect.perform Ask)",
        "let[@inline never] answer k = 1 + Effect.Deep.continue k 7",
        "let () = exit (try body () with effect Ask, k -> answer k land 0)",
    ];
    sandbox.write("app/main.ml", lines.join("\n"));
    assert_eq!(sandbox.pannier(&["build"]).code, Some(0));

    let mut gdb = sandbox.command("gdb");
    gdb.args(["-batch", "-ex", "break app/main.ml:2", "-ex", "run", "-ex", "bt", "_pannier/dev/app"]);
    let printed = run(&mut gdb).stdout;
    let frames = printed.lines().filter(|line| line.starts_with('#'));
    let lines: Vec<_> = frames.filter_map(|line| Some(line.split_once(" at app/main.ml:")?.1)).collect();
    assert_eq!(lines, ["2", "3", "4", "5", "5"], "{printed}");
}
