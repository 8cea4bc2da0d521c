//! The folders of a dune workspace, each with its stanzas and what it inherits from those above.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use pannier_base::{Diagnostic, Name};
use pannier_middle::Profile;

use super::sexp::{self, Sexp};
use super::stanza::{self, Fields};
use super::{PROJECT_FILE, WORKSPACE_FILE, sets};
use crate::files::{self, Files};

/// `include` stanzas that go deeper than this include one another.
const MAX_INCLUDES: usize = 32;

/// What a `dune-project` file says.
#[derive(Debug, Default)]
pub struct Project {
    pub root: Name,
    /// The version of dune's language, on which some defaults depend.
    pub language: (u32, u32),
    pub version: Option<Name>,
    /// An executable's entry module has an empty interface unless it has an `.mli`.
    pub hides_main: bool,
    /// `(using oxcaml 0.1)`
    pub has_parameters: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subfolders {
    #[default]
    Separate,
    Unqualified,
    Qualified,
}

#[derive(Clone, Debug, Default)]
pub struct Folder {
    pub path: Name,
    pub project: Rc<Project>,
    pub vendored: bool,
    pub files: Vec<String>,
    pub children: Vec<Name>,
    /// Its own `include_subdirs`, if it has one.
    pub subfolders: Option<Subfolders>,
    /// The settings for this profile from each `env` stanza at or above it, outermost first, with their folders.
    pub environments: Vec<(Name, Rc<Fields>)>,
    /// Those that define targets and rules.
    pub stanzas: Vec<Sexp>,
}

pub struct Tree {
    /// The name by which `env` stanzas know the build's profile.
    pub profile: &'static str,
    pub folders: BTreeMap<Name, Folder>,
    /// What could not be read, and so is missing from the workspace.
    pub skipped: Vec<Diagnostic>,
}

impl Tree {
    pub fn read(files: &Files, root: Name, profile: Profile) -> Result<Self, Diagnostic> {
        let name = if profile == Profile::Dev { "dev" } else { "release" };
        let tree = Self { profile: name, folders: BTreeMap::new(), skipped: Vec::new() };
        let mut walker = Walker { files, tree, environments: Vec::new(), above: Vec::new() };
        walker.workspace_file(root, profile)?;
        walker
            .walk(Folder { path: root, environments: walker.environments.clone(), ..Folder::default() }, Vec::new())?;
        Ok(walker.tree)
    }
}

struct Walker<'a> {
    files: &'a Files,
    tree: Tree,
    /// Those of `dune-workspace`, which reach every project.
    environments: Vec<(Name, Rc<Fields>)>,
    /// The real paths of the enclosing folders, against symbolic links that lead back up.
    above: Vec<PathBuf>,
}

/// What a folder says about those inside it.
#[derive(Default)]
struct Children {
    included: Option<Vec<Sexp>>,
    data_only: Vec<Sexp>,
    vendored: Vec<Sexp>,
    /// From `subdir` stanzas, by path.
    stanzas: Vec<(Name, Sexp)>,
}

impl Walker<'_> {
    /// Reads the stanzas of `dune-workspace` that decide how code is compiled. The others configure dune itself.
    fn workspace_file(&mut self, root: Name, profile: Profile) -> Result<(), Diagnostic> {
        let path = files::join(&root, WORKSPACE_FILE);
        let stanzas = if self.files.fingerprint_file(path).is_ok() { self.read(path)? } else { Vec::new() };
        let named = |wanted| stanzas.iter().filter_map(Sexp::form).filter(move |form| form.0 == wanted).map(|it| it.1);
        if let (Profile::Dev, Some([name])) = (profile, named("profile").next()) {
            self.tree.profile = name.word()?.text.as_str();
        }
        for profiles in named("env") {
            self.environments.extend(self.environment(profiles)?.map(|fields| (root, fields)));
        }
        let others = named("context").flatten().filter(|context| context.keyword() != Some("default"));
        self.tree.skipped.extend(others.map(|context| context.error("A context with settings is unsupported.")));
        Ok(())
    }

    /// Reads `folder`, which holds what it inherits, and all below. `given` are stanzas for it or for those below.
    fn walk(&mut self, mut folder: Folder, given: Vec<(Name, Sexp)>) -> Result<(), Diagnostic> {
        let listing = self.files.list(folder.path).unwrap_or_default();
        let absolute = self.files.absolute(folder.path);
        let real = fs::canonicalize(&absolute).unwrap_or(absolute);
        if self.above.contains(&real) {
            return Ok(());
        }
        folder.files = listing.files;
        let has = |name: &str| folder.files.iter().any(|file| file == name);
        let own = if has("dune") { self.read(files::join(&folder.path, "dune"))? } else { Vec::new() };
        if has(PROJECT_FILE) {
            folder.project = Rc::new(self.project(folder.path)?);
            folder.environments.clone_from(&self.environments);
        }
        let (here, below): (Vec<_>, Vec<_>) = given.into_iter().partition(|(path, _)| *path == folder.path);
        let mut children = Children { stanzas: below, ..Children::default() };
        for stanza in own.into_iter().chain(here.into_iter().map(|given| given.1)) {
            self.stanza(&mut folder, &mut children, stanza, 0)?;
        }
        self.above.push(real);
        self.walk_children(&mut folder, listing.folders, &children)?;
        self.above.pop();
        self.tree.folders.insert(folder.path, folder);
        Ok(())
    }

    fn walk_children(
        &mut self,
        folder: &mut Folder,
        mut names: Vec<String>,
        children: &Children,
    ) -> Result<(), Diagnostic> {
        let first_step = |path: &Name| Some(within(folder.path, *path)?.split('/').next()?.to_owned());
        names.extend(children.stanzas.iter().filter_map(|(path, _)| first_step(path)));
        names.sort();
        names.dedup();
        for name in names {
            let is_usual = !name.starts_with(['_', '.']);
            let is_included =
                children.included.as_ref().map_or(Ok(is_usual), |set| sets::holds(set, &name, is_usual))?;
            if !is_included || sets::holds(&children.data_only, &name, false)? {
                continue;
            }
            let path = files::join(&folder.path, &name);
            let vendored = folder.vendored || sets::holds(&children.vendored, &name, false)?;
            let (project, environments) = (folder.project.clone(), folder.environments.clone());
            let given = children.stanzas.iter().filter(|(at, _)| *at == path || within(path, *at).is_some());
            self.walk(Folder { path, project, vendored, environments, ..Folder::default() }, given.cloned().collect())?;
            folder.children.extend(self.tree.folders.contains_key(&path).then_some(path));
        }
        Ok(())
    }

    fn read(&mut self, path: Name) -> Result<Vec<Sexp>, Diagnostic> {
        let bytes = self.files.read_file(path).map_err(|error| files::unreadable(path, &error))?;
        if bytes.starts_with(b"(* -*- tuareg -*- *)") {
            let start = files::Source::on_disk(path).start();
            self.tree.skipped.push(Diagnostic::error(start, "A dune file that is an OCaml script is unsupported."));
            return Ok(Vec::new());
        }
        sexp::parse(path, &bytes)
    }

    fn project(&mut self, root: Name) -> Result<Project, Diagnostic> {
        let path = files::join(&root, PROJECT_FILE);
        let stanzas = self.read(path)?;
        let field = |name: &str, index: usize| {
            stanzas
                .iter()
                .filter_map(Sexp::form)
                .filter(|form| form.0 == name)
                .find_map(|form| form.1.get(index)?.literal())
        };
        let numbers = |(major, minor): (&str, &str)| Some((major.parse().ok()?, minor.parse().ok()?));
        let language = field("lang", 1).and_then(|version| numbers(version.split_once('.')?)).ok_or_else(|| {
            Diagnostic::error(
                files::Source::on_disk(path).start(),
                "This file must start with a line such as (lang dune 3.0).",
            )
        })?;
        let uses_parameters = |(name, arguments): (&str, &[Sexp])| {
            name == "using" && arguments.first().and_then(Sexp::literal) == Some("oxcaml")
        };
        Ok(Project {
            root,
            language,
            version: field("version", 0).map(Name::from),
            hides_main: field("executables_implicit_empty_intf", 0)
                .map_or(language >= (3, 0), |setting| setting == "true"),
            has_parameters: stanzas.iter().filter_map(Sexp::form).any(uses_parameters),
        })
    }

    fn stanza(
        &mut self,
        folder: &mut Folder,
        children: &mut Children,
        stanza: Sexp,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let (name, arguments) =
            stanza.form().ok_or_else(|| stanza.error("A stanza is expected here, as in (library ...)."))?;
        match (name, arguments) {
            ("include", [file]) if depth < MAX_INCLUDES => {
                let path = files::join(&files::join(&file.span.file, ".."), &file.word()?.text);
                let included = self
                    .read(path)
                    .map_err(|error| if error.span.is_none() { file.error(error.message) } else { error })?;
                included.into_iter().try_for_each(|stanza| self.stanza(folder, children, stanza, depth + 1))?;
            }
            ("include", [_]) => return Err(stanza.error("This file includes itself.")),
            ("subdir", [path, stanzas @ ..]) => {
                let path = files::join(&folder.path, &path.word()?.text);
                children.stanzas.extend(stanzas.iter().map(|stanza| (path, stanza.clone())));
            }
            ("dirs", _) => children.included = Some(arguments.to_vec()),
            ("data_only_dirs" | "ignored_subdirs", _) => children.data_only.extend_from_slice(arguments),
            ("vendored_dirs", _) => children.vendored.extend_from_slice(arguments),
            ("include_subdirs", [mode]) => {
                folder.subfolders = Some(match mode.keyword() {
                    Some("no") => Subfolders::Separate,
                    Some("unqualified") => Subfolders::Unqualified,
                    Some("qualified") => Subfolders::Qualified,
                    _ => return Err(mode.error("This must be no, unqualified or qualified.")),
                });
            }
            ("env", _) => folder.environments.extend(self.environment(arguments)?.map(|fields| (folder.path, fields))),
            ("dynamic_include", _) => {
                self.tree.skipped.push(stanza.error("The stanza dynamic_include is unsupported."))
            }
            _ if stanza::IDLE_STANZAS.contains(&name) => {}
            _ if DEFINING.contains(&name) => folder.stanzas.push(stanza),
            _ if STRUCTURAL.contains(&name) => return Err(stanza.error(format!("The stanza {name} is malformed."))),
            _ => {
                let known = [DEFINING, STRUCTURAL, stanza::IDLE_STANZAS].concat();
                return Err(stanza.error(format!("Unknown stanza {name}.")).suggest(name, known));
            }
        }
        Ok(())
    }

    /// The first profile that matches is the one that applies.
    fn environment(&self, profiles: &[Sexp]) -> Result<Option<Rc<Fields>>, Diagnostic> {
        let mut chosen = None;
        for profile in profiles {
            let (name, fields) =
                profile.form().ok_or_else(|| profile.error("A profile's settings are expected here."))?;
            let fields = Fields::new(profile.span, fields, stanza::ENVIRONMENT)?;
            chosen = chosen.or((name == "_" || name == self.tree.profile).then_some(fields));
        }
        Ok(chosen.map(Rc::new))
    }
}

const STRUCTURAL: &[&str] = &["include", "subdir", "dirs", "data_only_dirs", "vendored_dirs", "include_subdirs", "env"];

const DEFINING: &[&str] = &[
    "library",
    "library_parameter",
    "deprecated_library_name",
    "executable",
    "executables",
    "test",
    "tests",
    "rule",
    "ocamllex",
    "ocamlyacc",
    "menhir",
    "copy_files",
    "copy_files#",
];

/// The path from `folder` to something inside it.
pub fn within(folder: Name, path: Name) -> Option<&'static str> {
    if folder.is_empty() { Some(path.as_str()) } else { path.as_str().strip_prefix(folder.as_str())?.strip_prefix('/') }
}
