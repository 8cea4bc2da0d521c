//! Edits of all that lies around the OCaml sources. Each changes what the program prints or a test's verdict.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::{env, fs};

use crate::common::{Sandbox, run};
use crate::{Choice, pannier, update};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Command,
    Input,
    GlobbedFile,
    Mode,
    Link,
    Tool,
    ShadowingTool,
    Variable,
    DuneRule,
    Header,
    ShadowingHeader,
    CompilerVariable,
    Crate,
    IncludedByCrate,
    TestData,
    TestVariable,
}

use Edit::*;

const REPORT: &str = r#"printf 'let it = {|'
cat input.txt link.txt parts/*
echo "$WORD" "$1"
if [ -x input.txt ]; then echo executable; fi
printf '|}'
"#;

const STUBS: &str = "#include <caml/mlvalues.h>\n#include \"own.h\"\n#include <near.h>\n#include <far.h>\n\
    value from_c(value unit) { return Val_int(OWN + NEAR + FAR); }\n";

const MAIN: &str = "external from_c : unit -> int = \"from_c\"\n\
    external from_rust : unit -> (int[@untagged]) = \"unused\" \"from_rust\"\n\
    let () = print_string (Made.it ^ Ruled.it); List.iter print_int [ from_c (); from_rust () ]\n";

const MANIFEST: &str = r#"[dependencies]
ruled = { path = "ruled" }
[executable.app]
libraries = ["ruled"]
c-sources = ["stubs.c"]
crates = ["native"]
[test.reads]
data = ["data.txt"]
[test.asks]
data = []
env = ["ANSWER"]
[rule.report]
inputs = ["report.sh", "input.txt", "link.txt", "parts/*"]
env = ["WORD"]
stdout = "app/made.ml"
"#;

impl Choice for Edit {
    const ALL: &[Self] = &[
        Command,
        Input,
        GlobbedFile,
        Mode,
        Link,
        Tool,
        ShadowingTool,
        Variable,
        DuneRule,
        Header,
        ShadowingHeader,
        CompilerVariable,
        Crate,
        IncludedByCrate,
        TestData,
        TestVariable,
    ];
    const SHOWS_EACH: bool = true;

    fn write(sandbox: &Sandbox, chosen: &[Self]) {
        let has = |edit| chosen.contains(&edit);
        let bit = |edit| u8::from(has(edit));
        let script = |text| format!("#!/bin/sh\necho {text}\n");
        let rust = format!("{} + 2 * include!(\"../number.txt\")", bit(Crate));
        let tools = "(run tool) (run other-tool)";
        let rule = format!(
            "(with-stdout-to ruled.ml (progn (echo \"let it = {{|{}\") {tools} (echo \"|}}\")))",
            bit(DuneRule)
        );
        let files = [
            ("pannier.toml", format!("{MANIFEST}command = [\"sh\", \"report.sh\", \"{}\"]\n", bit(Command))),
            ("report.sh", REPORT.into()),
            ("input.txt", bit(Input).to_string()),
            ("0.txt", "zero".into()),
            ("1.txt", "one".into()),
            ("parts/a", "a".into()),
            ("late/tool", script(bit(Tool))),
            ("late/other-tool", script(0)),
            ("ruled/dune-project", "(lang dune 3.0)".into()),
            ("ruled/dune", format!("(library (name ruled))\n(rule {rule})")),
            ("app/main.ml", MAIN.into()),
            ("app/stubs.c", STUBS.into()),
            ("app/own.h", format!("#define OWN {}\n", bit(Header))),
            ("headers/near.h", "#define NEAR 0\n".into()),
            ("headers/0/far.h", "#define FAR 0\n".into()),
            ("headers/1/far.h", "#define FAR 4\n".into()),
            ("native/Cargo.toml", "[package]\nname = \"native\"\nedition = \"2024\"\n".into()),
            (
                "native/src/lib.rs",
                format!("#[unsafe(no_mangle)] pub extern \"C\" fn from_rust() -> isize {{ {rust} }}"),
            ),
            ("native/number.txt", bit(IncludedByCrate).to_string()),
            ("reads/main.ml", "let () = exit (int_of_string (input_line (open_in \"data.txt\")))".into()),
            ("reads/data.txt", bit(TestData).to_string()),
            ("asks/main.ml", "let () = exit (int_of_string (Sys.getenv \"ANSWER\"))".into()),
        ];
        files.into_iter().for_each(|(path, text)| update(sandbox, path, Some(text)));
        update(sandbox, "parts/b", has(GlobbedFile).then(|| "b".into()));
        update(sandbox, "early/other-tool", has(ShadowingTool).then(|| script(1)));
        update(sandbox, "app/near.h", has(ShadowingHeader).then(|| "#define NEAR 2\n".into()));

        let modes =
            [("input.txt", has(Mode)), ("late/tool", true), ("late/other-tool", true), ("early/other-tool", true)];
        for (path, mode) in modes.map(|(path, runs)| (sandbox.path(path), if runs { 0o755 } else { 0o644 })) {
            if fs::metadata(&path).is_ok_and(|found| found.permissions().mode() & 0o777 != mode) {
                fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
            }
        }
        let (link, target) = (sandbox.path("link.txt"), format!("{}.txt", bit(Link)));
        if fs::read_link(&link).ok() != Some(target.clone().into()) {
            let _ = fs::remove_file(&link);
            symlink(target, link).unwrap();
        }
    }

    fn observe(sandbox: &Sandbox, chosen: &[Self], options: &[&str]) -> Vec<u8> {
        let bit = |edit| u8::from(chosen.contains(&edit)).to_string();
        let start = |action, more: &[&str]| {
            let mut command = pannier(sandbox, action, options);
            let usual = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, path)| path).unwrap();
            let path = ["early", "late"].map(|it| sandbox.path(it)).into_iter().chain(env::split_paths(usual));
            let path = env::join_paths(path).unwrap();
            let headers = ["headers", &format!("headers/{}", bit(CompilerVariable))].map(|it| sandbox.path(it));
            command.args(more).env("PATH", path).env("CPATH", env::join_paths(headers).unwrap());
            run(command.env("WORD", bit(Variable)).env("ANSWER", bit(TestVariable)))
        };
        let program = start("run", &[]);
        assert_eq!(program.code, Some(0), "{}", program.stderr);
        let verdicts = ["reads", "asks"].map(|test| start("test", &[test]).code);
        format!("{} {verdicts:?}", program.stdout).into_bytes()
    }
}
