//! dune's actions, as recipes.

use std::ffi::{OsStr, OsString};

use pannier_base::SourcePath;

use super::expand::{Scope, Value};
use super::sexp::Sexp;
use super::{Result, script, sets};
use crate::workspace::{Comparison, Program, Recipe, Streams, Want, Word};

/// Adds the files that an action visibly writes, and removes those that it then consumes.
pub fn inferred_targets(scope: &Scope, action: &Sexp, found: &mut Vec<SourcePath>) -> Result<()> {
    let Some((name, arguments)) = action.form().filter(|form| form.0 != "no-infer") else { return Ok(()) };
    match (name, arguments) {
        ("with-stdout-to" | "with-stderr-to" | "with-outputs-to" | "write-file", [file, ..])
        | ("copy" | "copy#" | "copy-and-add-line-directive" | "format-dune-file", [_, file]) => {
            found.extend(Some(scope.path(file)?.text).filter(|path| !path.is_absolute() && !found.contains(path)));
        }
        ("diff?", [_, file]) => {
            let consumed = scope.path(file).ok().map(|path| path.text);
            found.retain(|&path| Some(path) != consumed);
        }
        ("chdir", [folder, inner]) if let Ok(folder) = scope.path(folder) => {
            let inside =
                Scope { base: folder.text, named: scope.named.clone(), ..Scope::new(scope.reader, scope.folder) };
            return inferred_targets(&inside, inner, found);
        }
        _ => {}
    }
    arguments.iter().try_for_each(|inner| inferred_targets(scope, inner, found))
}

fn streams(action: &str) -> Streams {
    match action {
        _ if action.contains("stdout") => Streams::Output,
        _ if action.contains("stderr") => Streams::Errors,
        _ => Streams::Both,
    }
}

pub fn write(file: SourcePath, recipe: Recipe) -> Recipe {
    Recipe::Redirect(Streams::Output, Some(file), Box::new(recipe))
}

/// A copy in which messages name the original.
pub fn copy_with_directive(from: SourcePath, to: SourcePath) -> Recipe {
    let is_c = matches!(from.stem_and_extension().1, "c" | "cpp" | "cc" | "cxx" | "h" | "hpp");
    let directive = format!("#{} 1 \"{from}\"\n", if is_c { "line" } else { "" });
    write(to, Recipe::Sequence(vec![Recipe::Echo(directive.into()), Recipe::Cat(from)]))
}

/// Reads one action, and adds to its scope the inputs that it implies.
pub struct Parser<'s, 'a> {
    pub scope: &'s mut Scope<'a>,
    infers: bool,
    /// The files that it has written so far, which are no inputs.
    written: Vec<SourcePath>,
}

impl<'s, 'a> Parser<'s, 'a> {
    pub fn new(scope: &'s mut Scope<'a>, targets: &[SourcePath]) -> Self {
        Self { scope, infers: true, written: targets.to_vec() }
    }

    fn input(&self, path: Word<SourcePath>) -> Result<SourcePath> {
        let is_own = self.written.iter().any(|&written| path.text.within(written).is_some());
        if self.infers && !is_own { self.scope.depend(path) } else { Ok(path.text) }
    }

    fn output(&mut self, file: &Sexp) -> Result<SourcePath> {
        let path = self.scope.path(file)?.text;
        self.written.push(path);
        Ok(path)
    }

    fn all(&mut self, actions: &[Sexp]) -> Result<Vec<Recipe>> {
        actions.iter().map(|action| self.parse(action)).collect()
    }

    fn inner(&mut self, action: &Sexp) -> Result<Box<Recipe>> {
        self.parse(action).map(Box::new)
    }

    pub fn parse(&mut self, written: &Sexp) -> Result<Recipe> {
        let (name, arguments) = written.form().ok_or_else(|| written.error("An action is expected here."))?;
        Ok(match (name, arguments) {
            ("run", [program, arguments @ ..]) => self.run(program, arguments)?,
            ("system" | "bash", [command]) => {
                let shell = Word { text: if name == "bash" { "bash" } else { "sh" }.into(), span: written.span };
                let strict = ["-e", "-u", "-o", "pipefail"].into_iter().filter(|_| name == "bash");
                let arguments = strict.chain(["-c"]).map(OsString::from).chain([self.scope.text(command)?]).collect();
                Recipe::Run { program: Program::Installed(self.scope.tool(shell)?), arguments, folder: self.scope.base }
            }
            ("progn", _) => Recipe::Sequence(self.all(arguments)?),
            ("concurrent", _) => Recipe::Concurrent(self.all(arguments)?),
            ("pipe-stdout" | "pipe-stderr" | "pipe-outputs", _) => Recipe::Pipe(streams(name), self.all(arguments)?),
            ("no-infer", [inner]) => {
                let outer = std::mem::replace(&mut self.infers, false);
                self.parse(inner).inspect(|_| self.infers = outer)?
            }
            ("echo", _) => Recipe::Echo(self.scope.texts(arguments)?.join(OsStr::new(" "))),
            ("cat", _) => {
                let mut parts = Vec::new();
                for file in arguments {
                    for value in self.scope.values(file)? {
                        parts
                            .push(Recipe::Cat(self.input(Word { text: self.scope.resolve(&value), span: file.span })?));
                    }
                }
                Recipe::Sequence(parts)
            }
            ("write-file", [file, text]) => write(self.output(file)?, Recipe::Echo(self.scope.text(text)?)),
            ("copy" | "copy#" | "copy-and-add-line-directive" | "format-dune-file", [from, to]) => {
                let (from, to) = (self.input(self.scope.path(from)?)?, self.output(to)?);
                match name {
                    "copy" => Recipe::Copy { from, to },
                    "format-dune-file" => Recipe::Format { from, to },
                    _ => copy_with_directive(from, to),
                }
            }
            ("with-stdout-to" | "with-stderr-to" | "with-outputs-to", [file, inner]) => {
                let file = Some(self.output(file)?).filter(|file| **file != *"/dev/null");
                Recipe::Redirect(streams(name), file, self.inner(inner)?)
            }
            ("ignore-stdout" | "ignore-stderr" | "ignore-outputs", [inner]) => {
                Recipe::Redirect(streams(name), None, self.inner(inner)?)
            }
            ("with-stdin-from", [file, inner]) => {
                Recipe::Input(self.input(self.scope.path(file)?)?, self.inner(inner)?)
            }
            ("setenv", [variable, value, inner]) => {
                Recipe::SetVariable(self.scope.text(variable)?, self.scope.text(value)?, self.inner(inner)?)
            }
            ("chdir", [folder, inner]) => {
                let folder = self.scope.path(folder)?.text;
                let outer = std::mem::replace(&mut self.scope.base, folder);
                Recipe::Sequence(vec![
                    Recipe::MakeFolder(folder),
                    self.parse(inner).inspect(|_| self.scope.base = outer)?,
                ])
            }
            ("with-accepted-exit-codes", [codes, inner]) => {
                let mut accepted = Vec::new();
                for code in 0..256 {
                    accepted.extend(
                        sets::holds(std::slice::from_ref(codes), &code.to_string(), code == 0)?.then_some(code),
                    );
                }
                Recipe::Accept(accepted, self.inner(inner)?)
            }
            ("diff" | "diff?" | "cmp", [expected, actual]) => {
                let (expected, actual) = (self.scope.path(expected)?, self.scope.path(actual)?);
                if name != "diff?" {
                    self.input(actual)?;
                }
                self.compare(expected, actual.text, name)?
            }
            _ => {
                return Err(written
                    .error(format!("The action {name} is unknown, or unsupported in this form."))
                    .into());
            }
        })
    }

    pub fn compare(&self, expected: Word<SourcePath>, actual: SourcePath, action: &str) -> Result<Recipe> {
        let reader = self.scope.reader;
        let is_made = reader.is_made(expected.text)? || self.written.contains(&expected.text);
        if is_made || reader.is_source(expected.text)? {
            self.input(expected)?;
        }
        let is_own = !reader.is_dependency
            && self.scope.folder.released.is_none()
            && expected.text.within(reader.root).is_some();
        let (is_text, is_optional, is_promotable) = (action != "cmp", action == "diff?", is_own && !is_made);
        Ok(Recipe::Compare(Comparison { expected: expected.text, actual, is_text, is_optional, is_promotable }))
    }

    fn run(&self, written: &Sexp, arguments: &[Sexp]) -> Result<Recipe> {
        let (scope, folder, span) = (&*self.scope, self.scope.base, written.span);
        let mut values = scope.values(written)?.into_iter();
        let first = values.next().ok_or_else(|| written.error("This names no program."))?;
        let mut arguments: Vec<_> = values.map(|value| scope.show(&value)).chain(scope.texts(arguments)?).collect();
        let name = if let Value::Text(text) = &first { text.to_str().filter(|it| !it.contains('/')) } else { None };
        let file = match name {
            Some("ocamllex" | "ocamlyacc") => return self.generate(written, &arguments),
            Some(compiler @ ("ocamlopt" | "ocamlc")) if compiler == "ocamlopt" || is_question(&arguments) => {
                arguments.insert(0, "opt".into());
                return Ok(Recipe::Run { program: Program::Pannier, arguments, folder });
            }
            Some("ocaml") => {
                let position = script::position(&arguments);
                let position = position.ok_or_else(|| written.error("pannier runs ocaml only on a script."))?;
                let path = folder.join(&arguments.drain(..=position).next_back().unwrap_or_default().to_string_lossy());
                script::program(&scope.reader.bundled, path, &scope.reader.read(Word { text: path, span })?, None)
            }
            Some(name)
                if !scope.reader.is_made(folder.join(name))? || scope.program(Word::implied(name))?.is_some() =>
            {
                scope.required_program(Word { text: name.into(), span })?
            }
            _ => {
                let program = Program::at(self.input(Word { text: scope.resolve(&first), span })?);
                return Ok(Recipe::Run { program, arguments, folder });
            }
        };
        let program = Program::at(file.path);
        scope.want(Want::File(file));
        Ok(Recipe::Run { program, arguments, folder })
    }

    /// A command line of `ocamllex` or `ocamlyacc`, which pannier's own generators serve.
    fn generate(&self, written: &Sexp, arguments: &[OsString]) -> Result<Recipe> {
        let (mut words, mut from, mut named) = (arguments.iter().map(|it| it.to_string_lossy()), None, None);
        while let Some(word) = words.next() {
            match &*word {
                "-q" | "-ml" | "--strict" => {}
                "-o" | "-b" => named = words.next().map(|path| self.scope.base.join(&path)),
                flag if flag.starts_with('-') => {
                    return Err(written.error(format!("The flag {flag} is unsupported.")).into());
                }
                path => from = Some(self.scope.base.join(path)),
            }
        }
        let from = from.ok_or_else(|| written.error("This command names no input."))?;
        let stem = |path: SourcePath| path.parent().join(path.stem_and_extension().0);
        let outputs = match from.stem_and_extension().1 {
            "mly" => ["ml", "mli"].map(|it| format!("{}.{it}", named.unwrap_or(stem(from))).into()).to_vec(),
            _ => vec![named.unwrap_or(format!("{}.ml", stem(from)).into())],
        };
        Ok(Recipe::Sequence(outputs.into_iter().map(|to| Recipe::Generate { from, to }).collect()))
    }
}

/// Whether a compiler's arguments only ask about it, so that either compiler gives the same answer.
fn is_question(arguments: &[OsString]) -> bool {
    arguments
        .first()
        .is_some_and(|it| ["-config", "-config-var", "-version", "-vnum", "-where"].iter().any(|flag| it == flag))
}
