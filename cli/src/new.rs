//! `new`: a workspace from a template.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use pannier::workspace::{MANIFEST, module_name};
use pannier::{error, files};

use crate::{Exit, terminal};

#[derive(Args)]
pub struct New {
    /// The folder to create, after which the target is named
    path: PathBuf,
    /// Start a library, with a program that uses it
    #[arg(long)]
    lib: bool,
    /// Start a functor pack, with a program that applies it twice
    #[arg(long, conflicts_with = "lib")]
    pack: bool,
}

/// Files and their text, in which `{name}` is the target and `{Name}` its module.
type Template = &'static [(&'static str, &'static str)];

const PROGRAM: Template = &[
    (MANIFEST, "[executable.{name}]\npath = \"app\"\n"),
    ("app/main.ml", "let () = print_endline \"Hello, world!\"\n"),
];

const LIBRARY: Template = &[
    (MANIFEST, "[library.{name}]\npath = \"lib\"\n\n[executable.app]\nlibraries = [\"{name}\"]\n"),
    ("lib/salute.mli", "(** A greeting for someone. *)\nval text : string -> string\n"),
    ("lib/salute.ml", "let text name = \"Hello, \" ^ name ^ \"!\"\n"),
    ("app/main.ml", "let () = print_endline ({Name}.Salute.text \"world\")\n"),
];

const PACK: Template = &[
    (
        MANIFEST,
        "[library.{name}]\npath = \"lib\"\nparameters = [\"Tongue\"]\n\n[executable.app]\nlibraries = [\"{name}\"]\n",
    ),
    ("lib/tongue.mli", "(** The word that opens a greeting. *)\nval hello : string\n"),
    ("lib/salute.ml", "let text name = Tongue.hello ^ \", \" ^ name ^ \"!\"\n"),
    (
        "app/main.ml",
        "module In_english = {Name} (struct let hello = \"Hello\" end)\n\
         module In_french = {Name} (struct let hello = \"Bonjour\" end)\n\n\
         let () =\n  print_endline (In_english.Salute.text \"world\");\n  print_endline (In_french.Salute.text \"monde\")\n",
    ),
];

impl New {
    pub fn run(self) -> Exit {
        let shown = self.path.display();
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().replace(['-', '.', ' '], "_");
        let module = module_name(&name).ok_or_else(|| {
            error(format!("A target cannot be named after {shown}."))
                .note("Start with a letter, and use letters, digits, _ and -.")
        })?;
        if self.path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(error(format!("The folder {shown} exists, and is not empty.")).note("Choose another name."));
        }
        let template = if self.pack {
            PACK
        } else if self.lib {
            LIBRARY
        } else {
            PROGRAM
        };
        for (file, text) in template.iter().chain(&[(".gitignore", "_pannier/\n")]) {
            files::replace(
                &self.path.join(file),
                text.replace("{name}", &name).replace("{Name}", &module).as_bytes(),
                None,
            )?;
        }
        terminal::say(&format!("Created {shown}. Run it with `pannier run` in that folder."));
        Ok(ExitCode::SUCCESS)
    }
}
