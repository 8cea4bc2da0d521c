//! Runs an action in a temporary folder that holds only its declared inputs, so that those decide its outputs.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;

use pannier_base::Name;

use super::action::{Action, Program};
use crate::files::Bytes;

pub fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// Where the executable for an OCaml script is among an action's inputs.
pub fn script_program(script: Name) -> Name {
    Name::from(&format!("{script}.exe"))
}

#[derive(Clone)]
struct Surroundings<'a> {
    root: &'a Path,
    input: Option<Rc<File>>,
    output: Rc<File>,
    errors: Rc<File>,
    variables: Vec<(&'a str, &'a str)>,
    accepted: &'a [i32],
}

/// The contents of the targets, or what went wrong followed by the action's own output.
pub fn run(action: &Action, inputs: &BTreeMap<Name, Bytes>, targets: &[Name]) -> Result<Vec<Vec<u8>>, String> {
    let log = Rc::new(tempfile::tempfile().map_err(|error| error.to_string())?);
    in_sandbox(action, inputs, targets, &log).map_err(|error| {
        let mut output = Vec::new();
        let _ = (&*log).rewind().and_then(|()| (&*log).read_to_end(&mut output));
        format!("{error}\n{}", String::from_utf8_lossy(&output)).trim_end().to_owned()
    })
}

fn in_sandbox(
    action: &Action,
    inputs: &BTreeMap<Name, Bytes>,
    targets: &[Name],
    log: &Rc<File>,
) -> io::Result<Vec<Vec<u8>>> {
    let sandbox = tempfile::tempdir()?;
    // A dependency's paths start with `..`, and have to stay inside too.
    let climb = inputs.keys().chain(targets).map(|path| path.matches("../").count()).max().unwrap_or(0);
    let root = &sandbox.path().join("up/".repeat(climb));
    fs::create_dir_all(root)?;
    for (path, bytes) in inputs {
        create(root, *path)?.write_all(bytes)?;
    }
    targets
        .iter()
        .filter_map(|target| Path::new(target.as_str()).parent())
        .try_for_each(|it| fs::create_dir_all(root.join(it)))?;
    perform(
        action,
        &Surroundings {
            root,
            input: None,
            output: log.clone(),
            errors: log.clone(),
            variables: Vec::new(),
            accepted: &[0],
        },
    )?;
    let read = |target: &Name| {
        fs::read(root.join(target.as_str())).map_err(|_| io::Error::other(format!("It did not make {target}.")))
    };
    targets.iter().map(read).collect()
}

fn create(root: &Path, path: Name) -> io::Result<File> {
    if path.starts_with('/') {
        return Err(io::Error::other(format!("{path} is outside the workspace.")));
    }
    let path = root.join(path.as_str());
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().write(true).create(true).truncate(true).mode(0o755).open(path)
}

fn perform<'a>(action: &'a Action, around: &Surroundings<'a>) -> io::Result<()> {
    let open = |path: &Name| File::open(around.root.join(path.as_str()));
    let mut inner = around.clone();
    match action {
        Action::Run { program, arguments, folder } => spawn(program, arguments, *folder, around),
        Action::Sequence(actions) => actions.iter().try_for_each(|action| perform(action, around)),
        Action::Pipe(actions) => actions.iter().enumerate().try_for_each(|(index, action)| {
            let is_last = index + 1 == actions.len();
            inner.output = if is_last { around.output.clone() } else { Rc::new(tempfile::tempfile()?) };
            perform(action, &inner)?;
            inner.input = Some(inner.output.clone());
            if is_last { Ok(()) } else { (&*inner.output).rewind() }
        }),
        Action::Echo(text) => (&*around.output).write_all(text.as_bytes()),
        Action::Cat(path) => io::copy(&mut open(path)?, &mut &*around.output).map(drop),
        Action::Redirect { output, errors, file, action } => {
            let file = Rc::new(file.map_or_else(tempfile::tempfile, |path| create(around.root, path))?);
            inner.output = if *output { file.clone() } else { inner.output };
            inner.errors = if *errors { file } else { inner.errors };
            perform(action, &inner)
        }
        Action::Input(path, action) => perform(action, &Surroundings { input: Some(Rc::new(open(path)?)), ..inner }),
        Action::SetVariable(name, value, action) => {
            inner.variables.push((name, value));
            perform(action, &inner)
        }
        Action::Accept(accepted, action) => perform(action, &Surroundings { accepted, ..inner }),
    }
}

fn spawn(program: &Program, arguments: &[String], folder: Name, around: &Surroundings) -> io::Result<()> {
    let (name, path) = match program {
        Program::Own(path) => (path.as_str(), around.root.join(path.as_str())),
        Program::Script(path) => (path.as_str(), around.root.join(script_program(*path).as_str())),
        Program::External(name) => (name.as_str(), PathBuf::from(name)),
    };
    let folder = around.root.join(folder.as_str());
    fs::create_dir_all(&folder)?;
    let status = Command::new(path)
        .args(arguments)
        .current_dir(folder)
        .envs(around.variables.iter().copied())
        .stdin(around.input.as_ref().map_or(Ok(Stdio::null()), |file| file.try_clone().map(Stdio::from))?)
        .stdout(around.output.try_clone()?)
        .stderr(around.errors.try_clone()?)
        .status()
        .map_err(|error| io::Error::other(format!("Cannot run {name}: {error}.")))?;
    match status.code() {
        Some(code) if around.accepted.contains(&code) => Ok(()),
        _ => Err(io::Error::other(format!("{name} ended with {status}."))),
    }
}
