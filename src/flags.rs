//! The compiler's flags, as a manifest or `pannier opt` gives them.

use std::ffi::OsString;

use pannier_base::{Diagnostic, Name};
use pannier_syntax::{Warning, Warnings};
use serde::Serialize;

use crate::workspace::{Word, module_name};

const WITH_ARGUMENT: &[&str] = &["-w", "-warn-error", "-alert", "-open"];
const SWITCHES: &[&str] = &[
    "-nolabels",
    "-labels",
    "-unsafe",
    "-noassert",
    "-strict-sequence",
    "-no-strict-formats",
    "-rectypes",
    "-principal",
    "-nopervasives",
];

/// Flags of ocamlopt that ask for what pannier always does, or that tune its optimiser or its messages.
const IDLE: &[&str] = &[
    "-g",
    "-thread",
    "-noautolink",
    "-nostdlib",
    "-S",
    "-no-g",
    "-O2",
    "-O3",
    "-Oclassic",
    "-unboxed-closures",
    "-unbox-closures",
    "-bin-annot",
    "-bin-annot-occurrences",
    "-annot",
    "-dtypes",
    "-safe-string",
    "-short-paths",
    "-keep-locs",
    "-no-keep-locs",
    "-keep-docs",
    "-no-keep-docs",
    "-no-alias-deps",
    "-alias-deps",
    "-absname",
    "-no-absname",
    "-verbose",
    "-function-sections",
    "-fPIC",
    "-linscan",
    "-opaque",
    "-compact",
    "-nodynlink",
    "-app-funct",
    "-no-unboxed-types",
];
const IDLE_WITH_ARGUMENT: &[&str] = &[
    "-inline",
    "-inline-max-depth",
    "-inline-max-unroll",
    "-inline-toplevel",
    "-rounds",
    "-afl-inst-ratio",
    "-runtime-variant",
    "-color",
    "-error-style",
    "-unbox-closures-factor",
];

#[derive(Clone, Debug, Default, Serialize)]
pub struct Flags {
    pub warnings: Warnings,
    /// Dotted module paths, opened in order after `Stdlib`.
    pub opens: Vec<Name>,
    pub no_labels: bool,
    /// `-rectypes`
    pub recursive_types: bool,
    pub principal: bool,
    /// `-unsafe`
    pub unchecked: bool,
    pub no_assert: bool,
    pub strict_sequence: bool,
    /// `-no-strict-formats`
    pub legacy_formats: bool,
    /// `-nopervasives`
    pub no_stdlib: bool,
}

/// The shell commands that a source goes through before the compiler has it.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    /// `-pp`: it is given a file, and prints another.
    pub text: Option<Word>,
    /// `-ppx`: each is given a file with a binary tree, and one to write.
    pub trees: Vec<Word>,
}

impl Commands {
    pub const SHELL: &str = "/bin/sh";

    /// Moves them out of a list of flags.
    pub fn take(flags: &mut Vec<Word>) -> Result<Self, Diagnostic> {
        let (mut commands, mut words) = (Self::default(), std::mem::take(flags).into_iter());
        while let Some(flag) = words.next() {
            flags.extend((!commands.apply(flag, &mut words)?).then_some(flag));
        }
        Ok(commands)
    }

    /// Applies one flag, taking its argument from `rest`. Says whether it names a command.
    pub fn apply(&mut self, flag: Word, rest: &mut dyn Iterator<Item = Word>) -> Result<bool, Diagnostic> {
        let (name, joined) = flag.text.split_once('=').map_or((&*flag.text, None), |(name, it)| (name, Some(it)));
        if !matches!(name, "-pp" | "-ppx") {
            return Ok(false);
        }
        let command = joined.map(|text| Word { text: text.into(), ..flag }).or_else(|| rest.next());
        let command =
            command.ok_or_else(|| Diagnostic::error(flag.span, format!("The flag {name} needs a command.")))?;
        if name == "-pp" {
            self.text = Some(command)
        } else {
            self.trees.push(command)
        }
        Ok(true)
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_none() && self.trees.is_empty()
    }

    /// What the shell is given to run a command on some files, whose names it does not interpret.
    pub fn arguments(command: Name, files: impl IntoIterator<Item = impl Into<OsString>>) -> Vec<OsString> {
        let start = ["-c", &format!("{command} \"$@\""), "sh"].map(OsString::from);
        start.into_iter().chain(files.into_iter().map(Into::into)).collect()
    }
}

impl Flags {
    pub fn parse(words: &[Word]) -> Result<Self, Diagnostic> {
        let (mut flags, mut words) = (Self::default(), words.iter().copied());
        while let Some(flag) = words.next() {
            if !flags.apply(flag, &mut words)? {
                return Err(match flag.text.as_str() {
                    text if text.contains(' ') => Diagnostic::error(flag.span, format!("Unknown flag {text:?}."))
                        .note("Give each word a string of its own, as in [\"-w\", \"+a\"]."),
                    text => Diagnostic::error(flag.span, format!("Unknown flag {text}."))
                        .suggest(text, [WITH_ARGUMENT, SWITCHES, IDLE].concat())
                        .note(format!("The flags are {}.", [WITH_ARGUMENT, SWITCHES].concat().join(", "))),
                });
            }
        }
        Ok(flags)
    }

    /// Applies one flag, taking its argument from `rest`. Says whether it is a flag of the compiler.
    pub fn apply(&mut self, flag: Word, rest: &mut dyn Iterator<Item = Word>) -> Result<bool, Diagnostic> {
        let name = flag.text.as_str();
        if let Some((name, argument)) = name.split_once('=').filter(|(name, _)| name.starts_with('-')) {
            let mut argument = Some(Word { text: argument.into(), ..flag }).into_iter();
            return Ok(self.apply(Word { text: name.into(), ..flag }, &mut argument)? && argument.next().is_none());
        }
        match name {
            "-nolabels" | "-labels" => self.no_labels = name == "-nolabels",
            "-strict-sequence" | "-no-strict-sequence" => self.strict_sequence = name == "-strict-sequence",
            "-strict-formats" | "-no-strict-formats" => self.legacy_formats = name == "-no-strict-formats",
            "-rectypes" | "-no-rectypes" => self.recursive_types = name == "-rectypes",
            "-principal" | "-no-principal" => self.principal = name == "-principal",
            "-unboxed-types" | "-no-app-funct" => {
                return Err(Diagnostic::error(flag.span, format!("The flag {name} is unsupported.")));
            }
            "-unsafe" => self.unchecked = true,
            "-noassert" => self.no_assert = true,
            "-nopervasives" => self.no_stdlib = true,
            _ if WITH_ARGUMENT.contains(&name) || IDLE_WITH_ARGUMENT.contains(&name) => {
                let argument = rest
                    .next()
                    .ok_or_else(|| Diagnostic::error(flag.span, format!("The flag {name} needs an argument.")))?;
                if !self.apply_argument(name, argument.text) {
                    return Err(Diagnostic::error(
                        argument.span,
                        format!("{:?} is not a valid argument of {name}.", argument.text.as_str()),
                    ));
                }
            }
            _ => return Ok(IDLE.contains(&name)),
        }
        Ok(true)
    }

    /// With both of its warnings off, as in a package or a vendored folder, `-principal` has nothing to report.
    pub fn checks_principality(&self) -> bool {
        let warnings = [Warning::NotPrincipal, Warning::NonPrincipalLabels];
        self.principal && warnings.into_iter().any(|warning| self.warnings.is_enabled(warning))
    }

    fn apply_argument(&mut self, flag: &str, argument: Name) -> bool {
        match flag {
            "-w" => self.warnings.set_warnings(&argument).is_ok(),
            "-warn-error" => self.warnings.set_errors(&argument).is_ok(),
            "-alert" => self.warnings.set_alerts(&argument).is_ok(),
            "-open" => {
                self.opens.push(argument);
                argument.split('.').all(|part| module_name(part).is_some_and(|name| name == part))
            }
            _ => true,
        }
    }
}
