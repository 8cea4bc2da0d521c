//! A target's modules and their sources.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use serde::{Deserialize, Serialize};

use super::{File, Maker, Word};
use crate::files::Bytes;
use crate::stages::Part;

/// A source file, which need not be on disk.
#[derive(Clone, Debug, Serialize)]
pub struct Source {
    /// The path that diagnostics and `__FILE__` show.
    pub path: SourcePath,
    #[serde(skip)]
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Disk,
    Embedded(&'static [u8]),
    Memory(Bytes),
    Made(Arc<File>),
    /// `Name : TYPE`, which a manifest has at this offset.
    Declaration(u32, Name),
    /// What a preprocessor made of its input: text, or a binary tree whose places are in the input's text.
    Preprocessed {
        input: Arc<Content>,
        output: Arc<Content>,
    },
}

impl Content {
    #[must_use]
    pub fn preprocessed(self, output: Self) -> Self {
        Self::Preprocessed { input: Arc::new(self), output: Arc::new(output) }
    }

    /// What it is at each step of preprocessing, from the last back.
    pub fn steps(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |content| content.input()).map(Self::last)
    }

    fn input(&self) -> Option<&Self> {
        if let Self::Preprocessed { input, .. } = self { Some(input) } else { None }
    }

    /// A declaration as a signature item, in which each word has the offset that it has in the manifest.
    pub fn declaring(start: u32, text: Name) -> Bytes {
        ["module ".as_bytes(), &b" ".repeat((start as usize).saturating_sub("module ".len())), text.as_bytes()]
            .concat()
            .into()
    }

    /// What the compiler is given.
    pub fn last(&self) -> &Self {
        if let Self::Preprocessed { output, .. } = self { output } else { self }
    }
}

impl Source {
    pub fn on_disk(path: SourcePath) -> Self {
        Self { path, content: Content::Disk }
    }

    pub fn in_memory(path: impl Into<SourcePath>, text: impl AsRef<[u8]>) -> Self {
        Self { path: path.into(), content: Content::Memory(text.as_ref().into()) }
    }

    /// The source of a lexer or a parser is its description.
    pub fn of(file: &Arc<File>) -> Self {
        match &file.maker {
            Maker::Source => Self::on_disk(file.path),
            Maker::Generator(description) if file.promotion.is_none() => Self::of(description),
            _ => Self { path: file.path, content: Content::Made(file.clone()) },
        }
    }

    /// The start of the file, for a diagnostic about the whole of it.
    pub fn start(&self) -> Span {
        match self.content {
            Content::Declaration(start, text) => Span::new(self.path, start, start + text.len() as u32),
            _ => Span::start_of(self.path),
        }
    }

    /// If it is a parameter that a manifest declares, the text of that.
    pub fn declaration(&self) -> Option<Name> {
        if let Content::Declaration(_, text) = self.content { Some(text) } else { None }
    }
}

/// A pair of source files, or a folder of modules. A folder's own files are its face and its result signature.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Module {
    pub implementation: Option<Source>,
    pub interface: Option<Source>,
    /// If there are any, the module is a functor.
    pub parameters: Vec<Parameter>,
    pub group: Option<Group>,
    /// Only the other members of its library can name it.
    pub is_private: bool,
    /// Only the targets of its dune project may name it.
    pub is_private_to_project: bool,
    /// It sees the libraries that its siblings hide, and no sibling.
    pub sees_past_siblings: bool,
    /// In place of its target's.
    pub flags: Option<Arc<[Word]>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    pub namespace: Namespace,
    pub recursive: bool,
    /// The programs of one folder share these.
    pub members: Arc<BTreeMap<Name, Module>>,
    /// Only that of a whole target counts.
    pub start: Start,
    /// As under dune, an `.mli` with no `.ml` may declare values that nothing uses, and the folder's own is its face.
    pub lone_interfaces: bool,
    /// As under dune, the member `M` is also called `PREFIX__M`.
    pub prefix: Option<Name>,
}

/// What dune does otherwise than a manifest when it initialises a target's modules.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Start {
    /// `-linkall`: every member of this library runs, or of every library of this program.
    pub links_all: bool,
    /// Members that do not need one another run from the last name to the first.
    pub backwards: bool,
}

/// How a group's members are named from outside, and which of them run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Namespace {
    /// `Lib.M`; only members that are reached run.
    #[default]
    Alias,
    /// `Lib.M`; every member runs.
    Pack,
    /// `M`; only members that are reached run.
    Flat,
}

#[derive(Clone, Debug, Serialize)]
pub enum Parameter {
    Named { name: Name, interface: Source },
    Generative,
}

/// The module that a file or folder of this name stands for, if the name can be one.
pub fn module_name(stem: &str) -> Option<Name> {
    let mut letters = stem.chars();
    let first = letters.next().filter(char::is_ascii_alphabetic)?.to_ascii_uppercase();
    let rest = letters.as_str();
    let is_valid = rest.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '\''));
    is_valid.then(|| Name::from(&format!("{first}{rest}")))
}

/// The module of a file that nothing refers to, and that may therefore have any name.
pub fn script_name(stem: &str) -> Name {
    let tidy = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    module_name(stem).or_else(|| module_name(&tidy)).unwrap_or_else(|| Name::from(&format!("M{tidy}")))
}

impl Group {
    pub fn members_mut(&mut self) -> &mut BTreeMap<Name, Module> {
        Arc::make_mut(&mut self.members)
    }

    /// The group with just these members, if any are named.
    #[must_use]
    pub fn only(&self, names: Option<&BTreeSet<Name>>) -> Self {
        let chosen = |name: &Name| Some((*name, self.members.get(name)?.clone()));
        let members = names.map_or(self.members.clone(), |names| Arc::new(names.iter().filter_map(chosen).collect()));
        Self { members, ..*self }
    }

    /// Adds a file to the member that it is named after. A file that is no OCaml source, or whose name is no
    /// module's, is left out.
    pub fn add(&mut self, source: Source) -> Result<(), Diagnostic> {
        let (stem, extension) = source.path.stem_and_extension();
        let Some(name) = module_name(stem).filter(|_| matches!(extension, "ml" | "mli" | "mll" | "mly")) else {
            return Ok(());
        };
        let member = self.members_mut().entry(name).or_default();
        let fill = |slot: &mut Option<Source>| match slot.replace(source.clone()) {
            None => Ok(()),
            Some(other) => {
                let message = format!("Both {} and {} define the module {name}.", other.path, source.path);
                Err(Diagnostic::error(source.start(), message).note("Remove or rename one of them."))
            }
        };
        if extension != "mli" {
            fill(&mut member.implementation)?;
        }
        if matches!(extension, "mli" | "mly") {
            fill(&mut member.interface)?;
        }
        Ok(())
    }
}

impl Module {
    /// The module of a folder. The member called `name`, if any, gives it a face or a result signature.
    pub fn of_group(name: Option<Name>, mut group: Group, parameters: Vec<Parameter>) -> Result<Self, Diagnostic> {
        let name = name.filter(|_| group.namespace != Namespace::Flat);
        let own = name.and_then(|name| group.members_mut().remove(&name)).unwrap_or_default();
        if let (Some(name), true) = (name, own.group.is_some() || !own.parameters.is_empty()) {
            let place = own.sources().first().map(|source| source.start()).unwrap_or_default();
            return Err(Diagnostic::error(place, format!("The pack {name} has a member that is also called {name}."))
                .note("That name is kept for the pack's face and result signature. Rename the member."));
        }
        Ok(Self { parameters, group: Some(group), ..own })
    }

    /// Every source of this module, its parameters and its members, each with the part that it is.
    pub fn parts(&self) -> Vec<(&Source, Part)> {
        let parameters = self.parameters.iter().filter_map(|parameter| match parameter {
            Parameter::Named { interface, .. } => Some(interface),
            Parameter::Generative => None,
        });
        let interfaces = self.interface.iter().chain(parameters).map(|source| (source, Part::Interface));
        let members = self.group.iter().flat_map(|group| group.members.values()).flat_map(Self::parts);
        self.implementation
            .iter()
            .map(|source| (source, Part::Implementation))
            .chain(interfaces)
            .chain(members)
            .collect()
    }

    /// Replaces each of those sources that is a file.
    pub fn map_sources(&mut self, change: &mut dyn FnMut(Source, Part) -> Source) {
        let parameters = self.parameters.iter_mut().filter_map(|parameter| match parameter {
            Parameter::Named { interface, .. } if interface.declaration().is_none() => Some(interface),
            _ => None,
        });
        self.interface.iter_mut().chain(parameters).for_each(|it| *it = change(it.clone(), Part::Interface));
        self.implementation.iter_mut().for_each(|it| *it = change(it.clone(), Part::Implementation));
        let members = self.group.iter_mut().flat_map(|group| group.members_mut().values_mut());
        members.for_each(|member| member.map_sources(change));
    }

    pub fn sources(&self) -> Vec<&Source> {
        self.parts().into_iter().map(|(source, _)| source).collect()
    }
}
