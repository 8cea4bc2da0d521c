//! Edits in one library that others must notice, though their own sources stay the same. The executables must have the
//! same bytes, and the builds the same warnings.

use crate::common::{Sandbox, run};
use crate::{Choice, pannier, units, update};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The program has it through a library that does not change.
    Constant,
    ConstructorOrder,
    /// Another library gets a warning.
    Deprecation,
    ShadowingModule,
    LibraryOrder,
    /// The program starts to use another unit of a dependency.
    Reach,
    InDependency,
    /// A build fails, and the cause is then undone.
    Mistake,
    /// A unit's code starts to name another, which therefore runs.
    Initialiser,
    OwnWarning,
}

use Edit::*;

fn sources(chosen: &[Edit]) -> Vec<(&'static str, Option<String>)> {
    let pick =
        |choice, with: &'static str, without: &'static str| if chosen.contains(&choice) { with } else { without };
    let manifest = format!(
        "[dependencies]\nother = {{ path = 'other' }}\n\
         [library.low]\nnamespace = 'flat'\n[library.beside]\nnamespace = 'flat'\n\
         [library.middle]\nlibraries = [{}, 'tools']\n[executable.app]\nlibraries = ['middle']\n",
        pick(LibraryOrder, "'beside', 'low'", "'low', 'beside'"),
    );
    let base = format!(
        "type colour = {}\nlet limit = {} {}\nlet greet () = {}\n",
        pick(ConstructorOrder, "Green | Red", "Red | Green"),
        pick(Constant, "20", "10"),
        pick(Deprecation, "[@@deprecated \"Soon.\"]", ""),
        pick(Initialiser, "Noisy.greet ()", "()"),
    );
    let user = "let rank = function Base.Red -> Base.limit | Green -> List.length [ Name.text ] + Tools.First.step\n";
    let main = format!(
        "let () = let {} = 0 in Base.greet (); print_int (Middle.User.rank Red + Middle.User.rank Green + {})\n",
        pick(OwnWarning, "unused", "_"),
        pick(Reach, "Tools.Second.step", "0"),
    );
    let fixed = [
        ("low/name.ml", "let text = 'l'"),
        ("low/noisy.ml", "let () = print_char '!'\nlet greet () = print_char '?'"),
        ("beside/name.ml", "let text = 'b'"),
        ("middle/user.ml", user),
        ("other/pannier.toml", "[library.parts]\n[library.tools]\nlibraries = ['parts']\n"),
        ("other/parts/size.ml", pick(InDependency, "let unit = 3", "let unit = 2")),
        ("other/tools/first.ml", "let step = Parts.Size.unit"),
        ("other/tools/second.ml", "let step = First.step + String.length (string_of_int Parts.Size.unit)"),
    ];
    let shadow = chosen.contains(&ShadowingModule).then(|| "let length _ = 50".to_owned());
    let edited = [("pannier.toml", manifest), ("low/base.ml", base), ("app/main.ml", main)];
    let all = edited.into_iter().chain(fixed.map(|(path, text)| (path, text.to_owned())));
    all.map(|(path, text)| (path, Some(text))).chain([("low/list.ml", shadow)]).collect()
}

impl Choice for Edit {
    const ALL: &[Self] = &[
        Constant,
        ConstructorOrder,
        Deprecation,
        ShadowingModule,
        LibraryOrder,
        Reach,
        InDependency,
        Mistake,
        Initialiser,
        OwnWarning,
    ];
    const SHOWS_EACH: bool = false;

    fn write(sandbox: &Sandbox, chosen: &[Self]) {
        if chosen.last() == Some(&Mistake) && sandbox.path("_pannier").exists() {
            sandbox.write("low/base.ml", "type colour = Blue\nlet limit = 0\nlet greet () = ()\n");
            let fails = |profile: &[&str]| run(&mut pannier(sandbox, "build", profile)).code == Some(1);
            assert!(fails(&[]) && fails(&["--release"]));
        }
        sources(chosen).into_iter().for_each(|(path, text)| update(sandbox, path, text));
    }

    fn observe(sandbox: &Sandbox, _: &[Self], options: &[&str]) -> Vec<u8> {
        let (program, warnings) = units::linked_afresh(sandbox, options);
        [program, warnings.into_bytes()].concat()
    }
}
