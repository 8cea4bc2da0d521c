//! A program whose inputs are all known, so that it can run on a copy of them: here, or on a server.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use object::read::elf::{ElfFile64, ProgramHeader};
use pannier_base::{Fingerprint, SourcePath};

use super::{Ended, Spawn};
use crate::files::{self, Bytes, Contents};
use crate::store::remote::{Execution, Node, Remote};

pub enum Input {
    /// Where it is, and what it holds.
    File(PathBuf, Contents),
    Bytes(Bytes),
    Folder,
    Link(String),
}

impl Input {
    pub fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::File(_, contents) => contents.fingerprint(),
            Self::Bytes(bytes) => Fingerprint::of_bytes(bytes),
            Self::Folder => Fingerprint::ABSENT,
            Self::Link(text) => Fingerprint::of(text),
        }
    }
}

/// The shared libraries that a program loads, each with the name by which it asks for it. The loader is first.
pub type Libraries = Vec<(String, PathBuf)>;

pub struct Job {
    /// If it is confined, it is so to the copy.
    pub spawn: Spawn,
    /// Where it runs, among its inputs.
    pub folder: SourcePath,
    pub inputs: BTreeMap<SourcePath, Input>,
    pub libraries: Libraries,
    /// The files that it may write, and that are then wanted.
    pub outputs: Vec<SourcePath>,
}

impl Job {
    pub fn libraries_of(spawn: &Spawn) -> io::Result<Libraries> {
        let mut libraries = Vec::new();
        if let Some(loader) = loader_of(&fs::read(&spawn.program)?) {
            let list = Spawn { program: loader.clone(), ..spawn.clone() }.with(["--list".as_ref(), &*spawn.program]);
            let library = |line: &str| {
                let (name, rest) = line.trim().split_once(" => ")?;
                Some((name.to_owned(), spawn.folder.join(rest.rsplit_once(" (")?.0)))
            };
            libraries.push(("loader".to_owned(), loader));
            libraries.extend(String::from_utf8_lossy(&list.capture()?.output).lines().filter_map(library));
        }
        Ok(libraries)
    }

    /// Where a path of the workspace is in the copy, which is deep enough for those that start with `..` to stay inside.
    /// A file that is named by its absolute path is not copied.
    fn places(&self) -> impl Fn(SourcePath) -> Option<SourcePath> {
        let climb = self.inputs.keys().map(|path| path.split('/').filter(|&step| step == "..").count()).max();
        let root = SourcePath::from("work/".repeat(climb.unwrap_or(0) + 1));
        move |path| (!path.is_absolute()).then(|| root.join(&path))
    }

    pub fn run_here(&self) -> io::Result<Ended> {
        let (copy, place) = (tempfile::tempdir()?, self.places());
        for (path, input) in
            self.inputs.iter().filter_map(|(&path, input)| Some((copy.path().join(&*place(path)?), input)))
        {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            match input {
                Input::File(from, _) => files::copy(from, &path)?,
                Input::Bytes(bytes) => fs::write(path, bytes)?,
                Input::Folder => fs::create_dir_all(path)?,
                Input::Link(text) => std::os::unix::fs::symlink(text, path)?,
            }
        }
        let folder = copy.path().join(&*place(self.folder).unwrap_or_default());
        let (mut spawn, home) = (Spawn { folder, ..self.spawn.clone() }, copy.path().join("home"));
        fs::create_dir(&home)?;
        for name in ["HOME", "TMPDIR"] {
            spawn.environment.variables.entry(name.into()).or_insert(home.clone().into());
        }
        spawn
            .confinement
            .iter_mut()
            .for_each(|it| (it.scratch, it.writable) = (home.clone(), vec![copy.path().into()]));
        let ended = spawn.capture()?;
        let made = self.outputs.iter().map(|&path| fs::read(copy.path().join(&*place(path)?)).ok());
        Ok(Ended { made: made.collect(), ..ended })
    }

    /// The program starts through its own loader, so the server needs nothing installed. Gives nothing if the server
    /// has failed.
    pub fn run_on(&self, server: &Remote) -> io::Result<Option<Ended>> {
        let (place, mut nodes) = (self.places(), BTreeMap::new());
        let file = |path: &Path, is_executable| fs::read(path).map(|bytes| Node::File { bytes, is_executable });
        for (path, input) in self.inputs.iter().filter_map(|(&path, input)| Some((place(path)?, input))) {
            let node = match input {
                Input::File(from, contents) => file(from, contents.is_executable)?,
                Input::Bytes(bytes) => Node::File { bytes: bytes.to_vec(), is_executable: false },
                Input::Folder => Node::Folder,
                Input::Link(text) => Node::Link(text.clone()),
            };
            nodes.insert(path, node);
        }
        let (folder, programs) = (place(self.folder).unwrap_or_default(), SourcePath::from("programs"));
        let own = programs.join(&self.spawn.program.file_name().unwrap_or_default().to_string_lossy());
        nodes.insert(own, file(&self.spawn.program, true)?);
        let libraries = SourcePath::from("libraries");
        for (name, path) in &self.libraries {
            nodes.insert(libraries.join(SourcePath::from(&**name).file_name()), file(path, true)?);
        }
        let through =
            [libraries.join("loader").seen_from(folder), "--library-path".to_owned(), libraries.seen_from(folder)];
        let start = through.into_iter().filter(|_| !self.libraries.is_empty()).chain([own.seen_from(folder)]);
        let text = |text: &std::ffi::OsString| text.to_string_lossy().into_owned();
        Ok(server.execute(Execution {
            arguments: start.chain(self.spawn.arguments.iter().map(text)).collect(),
            variables: self.spawn.environment.variables.iter().map(|(name, value)| (text(name), text(value))).collect(),
            folder,
            nodes,
            outputs: self.outputs.iter().map(|path| path.seen_from(self.folder)).collect(),
            timeout: self.spawn.timeout,
        }))
    }
}

/// The program that the system starts an executable through, unless that is static.
fn loader_of(executable: &[u8]) -> Option<PathBuf> {
    let file = ElfFile64::<object::Endianness>::parse(executable).ok()?;
    let path =
        file.elf_program_headers().iter().find_map(|header| header.interpreter(file.endian(), executable).ok()?)?;
    Some(str::from_utf8(path).ok()?.into())
}
