//! The actions of rules, with their variables expanded: all that decides what running one gives.

use pannier_base::Name;
use serde::Serialize;

use super::expand::{Scope, Value};
use super::sexp::Sexp;
use super::{Fault, Result, sets};
use crate::files;

/// Paths start at the workspace's root.
#[derive(Debug, Serialize)]
pub enum Action {
    Run {
        program: Program,
        arguments: Vec<String>,
        folder: Name,
    },
    Sequence(Vec<Action>),
    Pipe(Vec<Action>),
    Echo(String),
    Cat(Name),
    /// Nothing in place of the file discards the output.
    Redirect {
        output: bool,
        errors: bool,
        file: Option<Name>,
        action: Box<Action>,
    },
    Input(Name, Box<Action>),
    SetVariable(String, String, Box<Action>),
    Accept(Vec<i32>, Box<Action>),
}

#[derive(Debug, Serialize)]
pub enum Program {
    /// A file that the workspace has or builds.
    Own(Name),
    /// An `.ml` file that `ocaml` was to interpret.
    Script(Name),
    /// A command from `PATH`.
    External(String),
}

/// The files that an action visibly writes.
pub fn inferred_targets<'a>(action: &'a Sexp, found: &mut Vec<&'a Sexp>) {
    let Some((name, arguments)) = action.form().filter(|form| form.0 != "no-infer") else { return };
    match (name, arguments) {
        ("with-stdout-to" | "with-stderr-to" | "with-outputs-to" | "write-file", [file, ..])
        | ("copy" | "copy#", [_, file]) => {
            found.push(file);
        }
        _ => {}
    }
    arguments.iter().for_each(|inner| inferred_targets(inner, found));
}

impl Action {
    pub fn parse(scope: &mut Scope, written: &Sexp) -> Result<Self> {
        let (name, arguments) = written.form().ok_or_else(|| written.error("An action is expected here."))?;
        let all = |scope: &mut Scope| arguments.iter().map(|it| Self::parse(scope, it)).collect::<Result<Vec<_>>>();
        let input = |scope: &Scope, file| Ok::<_, Fault>(scope.depend(scope.path(file)?, file));
        let write =
            |file, action| Self::Redirect { output: true, errors: false, file: Some(file), action: Box::new(action) };
        Ok(match (name, arguments) {
            ("run", [program, arguments @ ..]) => Self::run(scope, program, arguments)?,
            ("system" | "bash", [command]) => {
                let program = Program::External(if name == "bash" { "bash" } else { "sh" }.to_owned());
                let strict = ["-e", "-u", "-o", "pipefail"].into_iter().filter(|_| name == "bash");
                let arguments = strict.chain(["-c"]).map(str::to_owned).chain([scope.text(command)?]).collect();
                Self::Run { program, arguments, folder: scope.base }
            }
            ("progn" | "concurrent" | "no-infer", _) => Self::Sequence(all(scope)?),
            ("pipe-stdout", _) => Self::Pipe(all(scope)?),
            ("echo", _) => Self::Echo(scope.texts(arguments)?.join(" ")),
            ("cat", _) => {
                let mut files = Vec::new();
                for file in arguments {
                    files.extend(scope.values(file)?.iter().map(|it| Self::Cat(scope.depend(scope.resolve(it), file))));
                }
                Self::Sequence(files)
            }
            ("write-file", [file, text]) => write(scope.path(file)?, Self::Echo(scope.text(text)?)),
            ("copy" | "copy#", [from, to]) => {
                let from = input(scope, from)?;
                let directive = (name == "copy#").then(|| Self::Echo(format!("# 1 \"{from}\"\n")));
                write(scope.path(to)?, Self::Sequence(directive.into_iter().chain([Self::Cat(from)]).collect()))
            }
            ("with-stdout-to" | "with-stderr-to" | "with-outputs-to", [file, inner]) => {
                let file = Some(scope.path(file)?).filter(|file| file != "/dev/null");
                Self::redirect(name, file, Self::parse(scope, inner)?)
            }
            ("ignore-stdout" | "ignore-stderr" | "ignore-outputs", [inner]) => {
                Self::redirect(name, None, Self::parse(scope, inner)?)
            }
            ("with-stdin-from", [file, inner]) => {
                Self::Input(input(scope, file)?, Box::new(Self::parse(scope, inner)?))
            }
            ("setenv", [variable, value, inner]) => {
                Self::SetVariable(scope.text(variable)?, scope.text(value)?, Box::new(Self::parse(scope, inner)?))
            }
            ("chdir", [folder, inner]) => {
                let (outer, inner_base) = (scope.base, scope.path(folder)?);
                scope.base = inner_base;
                Self::parse(scope, inner).inspect(|_| scope.base = outer)?
            }
            ("with-accepted-exit-codes", [codes, inner]) => {
                let mut accepted = Vec::new();
                for code in 0..256 {
                    accepted.extend(
                        sets::holds(std::slice::from_ref(codes), &code.to_string(), code == 0)?.then_some(code),
                    );
                }
                Self::Accept(accepted, Box::new(Self::parse(scope, inner)?))
            }
            _ => {
                return Err(Fault::Unsupported(
                    written.error(format!("The action {name} is unsupported in this form.")),
                ));
            }
        })
    }

    fn redirect(name: &str, file: Option<Name>, action: Self) -> Self {
        Self::Redirect {
            output: !name.contains("stderr"),
            errors: !name.contains("stdout"),
            file,
            action: Box::new(action),
        }
    }

    fn run(scope: &Scope, written: &Sexp, arguments: &[Sexp]) -> Result<Self> {
        let mut values = scope.values(written)?.into_iter();
        let first = values.next().ok_or_else(|| written.error("This names no program."))?;
        let mut arguments: Vec<String> =
            values.map(|value| scope.show(&value)).chain(scope.texts(arguments)?).collect();
        let program = match &first {
            Value::Text(name) if name == "ocaml" && arguments.first().is_some_and(|script| script.ends_with(".ml")) => {
                Program::Script(files::join(&scope.base, &arguments.remove(0)))
            }
            Value::Text(name) if name.starts_with('/') || !name.contains('/') => match scope.program(name)? {
                Some(path) => Program::Own(path),
                None if super::run::on_path(name).is_some() => Program::External(name.clone()),
                None => {
                    return Err(Fault::Unsupported(written.error(format!("The program {name} is not installed."))));
                }
            },
            path => Program::Own(scope.resolve(path)),
        };
        if let Program::Own(path) | Program::Script(path) = program {
            scope.depend(path, written);
        }
        Ok(Self::Run { program, arguments, folder: scope.base })
    }

    /// Every program that the action runs.
    pub fn programs(&self) -> Vec<&Program> {
        match self {
            Self::Run { program, .. } => vec![program],
            Self::Sequence(actions) | Self::Pipe(actions) => actions.iter().flat_map(Self::programs).collect(),
            Self::Echo(_) | Self::Cat(_) => Vec::new(),
            Self::Redirect { action, .. }
            | Self::Input(_, action)
            | Self::SetVariable(_, _, action)
            | Self::Accept(_, action) => action.programs(),
        }
    }
}
