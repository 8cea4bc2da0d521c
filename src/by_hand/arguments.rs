//! The command line of `pannier opt`, which is ocamlopt's and so has long flags with one dash.

use std::path::Path;

use pannier_base::{Diagnostic, Name, Span};
use pannier_middle::EnclosingPack;

use super::position::{self, Position};
use super::question::Question;
use crate::flags::{Commands, Flags};
use crate::workspace::{Word, bundled, module_name, toolchain};

const OWN_FLAGS: &[&str] = &[
    "-c",
    "-i",
    "-a",
    "-o",
    "-I",
    "-pack",
    "-pack-recursive",
    "-for-pack",
    "-for-recursive-pack",
    "-parameter",
    "-parameter-of",
    "-parameter-unit",
    "-linkall",
    "-opaque",
    "-impl",
    "-intf",
    "-pp",
    "-ppx",
    "-cc",
    "-cclib",
    "-ccopt",
    "-open",
    "-warn-error",
];

const HELP: &str = "\
Usage: pannier opt [FLAGS] FILES

Compiles .mli, .ml and .c files in the order given, and links unless a flag says otherwise.

  -c                         compile only
  -i                         print the inferred interface
  -a                         make a .cmxa archive
  -pack, -pack-recursive     make one module of compiled members
  -o FILE                    name the output
  -I FOLDER                  look there for compiled files; +compiler-libs shows that library
  -open MODULE               open it in each source
  -pp COMMAND                compile what this prints for each source
  -ppx COMMAND               let this rewrite each source's tree
  -bin-annot                 write the typed index too, as a .cmt or .cmti
  -linkall                   link archive members that nothing names
  -no-alias-deps             let an alias name a unit that is not compiled yet
  -opaque                    let importers ignore this unit's .cmx
  -for-pack PATH             compile a member of a pack, such as Lib or \"A(P)(Q).B(R)\"
  -for-recursive-pack PATH   the same, where the innermost pack is recursive
  -parameter-of PATH         compile an .mli as a parameter of that pack or functor unit
  -parameter-unit            compile an .mli as a parameter of whichever lists it
  -parameter NAME            give the unit or the pack a parameter; \"()\" is a generative one
  -cc COMMAND                use this C compiler in place of cc
  -noautolink                leave out the C libraries that archives name
  -cclib WORDS               pass these to the linker
  -ccopt WORDS               pass these to the C compiler and the linker
  -where                     print the folder that has the C headers
  -config, -config-var NAME  print the configuration, or one entry of it
  -version, -vnum            print the version of OCaml that pannier follows
  -w, -warn-error, -alert, -unsafe, -noassert, -nolabels, -strict-sequence, -principal, -g
                             as for ocamlopt
";

/// Why a command line asks for no work.
pub enum Usage {
    /// It asks for this text.
    Print(&'static str),
    Wrong(Diagnostic),
}

impl From<Diagnostic> for Usage {
    fn from(error: Diagnostic) -> Self {
        Self::Wrong(error)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Link,
    Compile,
    PrintInterface,
    Archive,
    Pack {
        recursive: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InputKind {
    Interface,
    Implementation,
    C,
    CompiledInterface,
    Unit,
    Archive,
    /// An object file or a library, for the linker.
    Foreign,
}

#[derive(Clone, Copy)]
pub(super) struct Input {
    pub path: Name,
    pub kind: InputKind,
}

#[derive(Default)]
pub struct Invocation {
    pub(super) mode: Mode,
    pub(super) inputs: Vec<Input>,
    pub(super) output: Option<Name>,
    pub(super) folders: Vec<Name>,
    /// `-I +compiler-libs`
    pub(super) sees_compiler_libs: bool,
    pub(super) question: Option<Question>,
    pub(super) flags: Flags,
    pub(super) commands: Commands,
    pub(super) position: Position,
    /// Of the unit or pack that is being made. Nothing stands for `()`.
    pub(super) parameters: Vec<Option<Name>>,
    /// Whether interfaces are compiled as parameters: of the pack at `position` if there is one.
    pub(super) is_parameter: bool,
    pub(super) opaque: bool,
    pub(super) link_all: bool,
    /// `-no-alias-deps`
    pub(super) aliases_ahead: bool,
    /// `-bin-annot`
    pub(super) saves_index: bool,
    pub(super) link_flags: Vec<Name>,
    /// For `cc`, both when it compiles and when it links.
    pub(super) c_flags: Vec<Name>,
    /// `-cc`
    pub(super) compiler: Option<Name>,
    /// `-noautolink`
    pub(super) ignores_archives_flags: bool,
}

impl Invocation {
    pub fn parse(words: &[String]) -> Result<Self, Usage> {
        let (mut invocation, mut words) = (Self::default(), words.iter().map(|word| <Word>::implied(word)));
        while let Some(word) = words.next() {
            match word.text.as_str() {
                "-help" | "--help" | "-h" => return Err(Usage::Print(HELP)),
                "-version" | "--version" | "-vnum" => return Err(Usage::Print("5.3.0\n")),
                "-where" => return Ok(Self::asking(Question::Where)),
                "-config" => return Ok(Self::asking(Question::Configuration)),
                "-config-var" => {
                    let name = words.next().ok_or_else(|| crate::error("The flag -config-var needs an argument."))?;
                    return Ok(Self::asking(Question::Entry(name.text)));
                }
                flag if flag.starts_with('-') => invocation.flag(word, &mut words)?,
                _ => invocation.inputs.push(Input { path: word.text, kind: kind_of(&word.text)? }),
            }
        }
        invocation.check()?;
        Ok(invocation)
    }

    fn asking(question: Question) -> Self {
        Self { question: Some(question), ..Self::default() }
    }

    fn flag(&mut self, flag: Word, rest: &mut dyn Iterator<Item = Word>) -> Result<(), Diagnostic> {
        let name = flag.text.as_str();
        if let Some((own, argument)) = name.split_once('=').filter(|(own, _)| OWN_FLAGS.contains(own)) {
            return self.flag(Word::implied(own), &mut [Word::implied(argument)].into_iter());
        }
        let mut argument =
            || rest.next().map(|it| it.text).ok_or_else(|| crate::error(format!("The flag {name} needs an argument.")));
        match name {
            "-c" => self.choose(Mode::Compile)?,
            "-i" => self.choose(Mode::PrintInterface)?,
            "-a" => self.choose(Mode::Archive)?,
            "-pack" | "-pack-recursive" => self.choose(Mode::Pack { recursive: name != "-pack" })?,
            "-o" => self.output = Some(argument()?),
            "-I" | "-H" => self.include(argument()?),
            "-impl" => self.inputs.push(Input { path: argument()?, kind: InputKind::Implementation }),
            "-intf" => self.inputs.push(Input { path: argument()?, kind: InputKind::Interface }),
            "-for-pack" | "-for-recursive-pack" => self.position = position::parse(&argument()?, name != "-for-pack")?,
            "-parameter-of" => (self.position, self.is_parameter) = (position::parse(&argument()?, false)?, true),
            "-parameter-unit" => self.is_parameter = true,
            "-parameter" => self.parameters.push(parameter(&argument()?)?),
            "-opaque" => self.opaque = true,
            "-linkall" => self.link_all = true,
            "-no-alias-deps" | "-alias-deps" => self.aliases_ahead = name == "-no-alias-deps",
            "-bin-annot" => self.saves_index = true,
            "-cc" => self.compiler = Some(argument()?),
            "-noautolink" => self.ignores_archives_flags = true,
            "-cclib" => self.link_flags.extend(argument()?.split_whitespace().map(Name::from)),
            "-ccopt" => self.c_flags.extend(argument()?.split_whitespace().map(Name::from)),
            _ if self.commands.apply(flag, rest)? || self.flags.apply(flag, rest)? => {}
            _ => {
                let unknown = Diagnostic::error(Span::default(), format!("Unknown flag {name}."));
                return Err(unknown.suggest(name, OWN_FLAGS).note("`pannier opt -help` lists the flags."));
            }
        }
        Ok(())
    }

    /// The bundled libraries, which `-I +unix` would name, are always visible, apart from `compiler-libs`.
    fn include(&mut self, folder: Name) {
        match folder.strip_prefix('+').or_else(|| toolchain::short_name(Path::new(&*folder))) {
            Some(library) => self.sees_compiler_libs |= library.trim_end_matches('/') == bundled::COMPILER_LIBS,
            None => self.folders.push(folder),
        }
    }

    fn choose(&mut self, mode: Mode) -> Result<(), Diagnostic> {
        self.mode = match (self.mode, mode) {
            (Mode::Link, _) => mode,
            (Mode::Compile, Mode::PrintInterface) | (Mode::PrintInterface, Mode::Compile) => Mode::PrintInterface,
            (Mode::Pack { recursive }, Mode::Pack { recursive: also }) => Mode::Pack { recursive: recursive || also },
            _ if self.mode == mode => mode,
            _ => return Err(crate::error("Give only one of -c, -i, -a and -pack.")),
        };
        Ok(())
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let sources = self
            .inputs
            .iter()
            .filter(|input| matches!(input.kind, InputKind::Interface | InputKind::Implementation | InputKind::C));
        let problem = match self.mode {
            Mode::Archive | Mode::Pack { .. } if self.output.is_none() => {
                "-a and -pack need -o, to name what they make."
            }
            Mode::Archive | Mode::Pack { .. } => return Ok(()),
            _ if self.inputs.is_empty() => "There is no input file.",
            Mode::Compile if self.output.is_some() && sources.count() > 1 => {
                "With -c, -o names the output of one source only."
            }
            _ => return Ok(()),
        };
        Err(crate::error(problem).note("`pannier opt -help` lists the flags."))
    }

    /// The C compiler, with any first arguments.
    pub(super) fn compiler(&self, platform: crate::Platform) -> Vec<&'static str> {
        let command = self.compiler.map(|command| command.as_str()).filter(|command| !command.trim().is_empty());
        command.unwrap_or(Name::from(&platform.tool(crate::link::C_COMPILER)).as_str()).split_whitespace().collect()
    }

    /// The packs around the members of the pack, or the body of the functor unit, called `name`.
    pub(super) fn inside(&self, name: Name, recursive: bool) -> Position {
        let unit = self.position.unit(name);
        let parameters: Vec<_> = self.parameters.iter().map(|it| it.map(|name| unit.child(&name))).collect();
        let own = (recursive || !parameters.is_empty()).then_some(EnclosingPack::new(unit, parameters, recursive));
        Position { pack: Some(unit), packs: self.position.packs.iter().cloned().chain(own).collect() }
    }
}

fn parameter(word: &str) -> Result<Option<Name>, Diagnostic> {
    match module_name(word) {
        Some(name) if name == word => Ok(Some(name)),
        _ if word == "()" => Ok(None),
        _ => Err(crate::error(format!("{word:?} is not a parameter. Give a module's name, or \"()\"."))),
    }
}

fn kind_of(path: &str) -> Result<InputKind, Diagnostic> {
    Ok(match path.rsplit_once('.').map_or("", |(_, extension)| extension) {
        "mli" => InputKind::Interface,
        "ml" | "mll" => InputKind::Implementation,
        "c" => InputKind::C,
        "cmi" => InputKind::CompiledInterface,
        "cmx" => InputKind::Unit,
        "cmxa" => InputKind::Archive,
        "o" | "a" | "so" => InputKind::Foreign,
        _ => {
            let unknown = crate::error(format!("Cannot tell what to do with {path}."));
            return Err(unknown.note("The inputs are .ml, .mli, .mll, .c, .cmi, .cmx, .cmxa, .o, .a and .so files."));
        }
    })
}
