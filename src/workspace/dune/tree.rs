//! The folders of a dune workspace, each with its stanzas and what it inherits from those above.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::project::Project;
use super::released::{Released, Share};
use super::sexp::{self, Sexp};
use super::stanza::{self, Fields, is_among};
use super::{PROJECT_FILE, Result, WORKSPACE_FILE, script, sets};
use crate::files::{self, Filter};
use crate::workspace::{Loading, Package};

/// Files that include one another deeper than this do so in a circle.
pub const MAX_INCLUDES: usize = 32;

/// The subfolders that dune enters unless it is told otherwise.
pub const USUAL_FOLDERS: &str = "[!._]*";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subfolders {
    #[default]
    Separate,
    Unqualified,
    Qualified,
}

#[derive(Clone, Debug, Default)]
pub struct Folder {
    pub path: SourcePath,
    pub project: Arc<Project>,
    pub vendored: bool,
    /// The package that it lies in. It is then vendored too.
    pub released: Option<Released>,
    /// Its `files` stanza, which hides the other files.
    pub shown: Option<Vec<Sexp>>,
    /// The subfolders whose dune files are read.
    pub children: Vec<SourcePath>,
    /// Those that hold only data, with the folders of cram tests.
    pub data: Vec<SourcePath>,
    /// Its own `include_subdirs`, if it has one.
    pub subfolders: Option<Subfolders>,
    /// The settings for this profile from each `env` stanza at or above it, outermost first, with their folders.
    pub environments: Vec<(SourcePath, Arc<Fields>)>,
    /// Those that define targets, files and aliases.
    pub stanzas: Vec<Sexp>,
}

impl Folder {
    /// Its stanzas of one kind, with their arguments.
    pub fn each<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (&'a Sexp, &'a [Sexp])> {
        self.stanzas.iter().filter_map(move |it| it.form().filter(|form| form.0 == kind).map(|form| (it, form.1)))
    }
}

pub struct Tree {
    pub profile: Name,
    pub folders: BTreeMap<SourcePath, Folder>,
}

impl Tree {
    /// One with nothing in its root.
    pub fn empty(loading: Loading, root: SourcePath) -> Self {
        let profile = if loading.settings.is_release { "release" } else { "dev" }.into();
        let folder = Folder { path: root, project: Project::implied(root).into(), ..Folder::default() };
        Self { profile, folders: [(root, folder)].into() }
    }

    pub fn add_package(&mut self, loading: Loading, package: Package) -> Result<()> {
        let tree = Self { profile: "release".into(), folders: BTreeMap::new() };
        let mut walker = Walker { loading, tree, environments: Vec::new(), above: Vec::new() };
        let (project, released) = (Project::implied(package.top).into(), Some(Released { package, share: Share::All }));
        walker
            .walk(Folder { path: package.top, project, vendored: true, released, ..Folder::default() }, Vec::new())?;
        self.folders.extend(walker.tree.folders);
        Ok(())
    }

    pub fn read(loading: Loading, root: SourcePath) -> Result<Self> {
        let tree = Self::empty(loading, root);
        let mut walker = Walker { loading, tree, environments: Vec::new(), above: Vec::new() };
        walker.workspace_file(root)?;
        let top = Folder { path: root, environments: walker.environments.clone(), ..Folder::default() };
        walker.walk(top, Vec::new())?;
        Ok(walker.tree)
    }
}

struct Walker<'a> {
    loading: Loading<'a>,
    tree: Tree,
    /// Those of `dune-workspace`, which reach every project.
    environments: Vec<(SourcePath, Arc<Fields>)>,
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
    stanzas: Vec<(SourcePath, Sexp)>,
}

impl Walker<'_> {
    /// Reads the stanzas of `dune-workspace` that decide how code is compiled. The others configure dune itself.
    fn workspace_file(&mut self, root: SourcePath) -> Result<()> {
        let path = root.join(WORKSPACE_FILE);
        let stanzas = if self.loading.files.is_file(path) { self.read(path)? } else { Vec::new() };
        let mut layers = vec![Fields::unchecked(Default::default(), &stanzas)];
        for (index, (written, context)) in layers[0].clone().each("context").enumerate() {
            match context.first().map(|it| (it.keyword(), it.form())) {
                Some((Some("default"), _)) if index == 0 => {}
                Some((_, Some(("default", fields)))) if index == 0 => {
                    layers.push(Fields::new(written.span, fields, stanza::CONTEXT)?);
                    layers[1].require_supported()?;
                }
                _ => return Err(written.error("pannier builds in one context, the default one.").into()),
            }
        }
        if let Some(name) =
            layers.iter().rev().find_map(|it| it.literal("profile")).filter(|_| !self.loading.settings.is_release)
        {
            self.tree.profile = name.into();
        }
        for (_, profiles) in layers.iter().flat_map(|layer| layer.each("env")) {
            self.environments.extend(self.environment(profiles)?.map(|fields| (root, fields)));
        }
        Ok(())
    }

    /// Reads `folder`, which holds what it inherits, and all below. `given` are stanzas for it or for those below.
    fn walk(&mut self, mut folder: Folder, given: Vec<(SourcePath, Sexp)>) -> Result<()> {
        let (files, path) = (self.loading.files, folder.path);
        let whole = files.absolute(path);
        // Resolving a path asks about each of its steps, and packages have thousands of folders.
        let plain = self.above.last().filter(|_| !whole.is_symlink()).map(|parent| parent.join(path.file_name()));
        let real = plain.unwrap_or_else(|| fs::canonicalize(&whole).unwrap_or(whole));
        if self.above.contains(&real) {
            return Ok(());
        }
        let present = files.files(path, Filter::new("dune/dune-file/dune-project")).unwrap_or_default();
        let has = |name: &&str| present.iter().any(|file| file == name);
        if has(&PROJECT_FILE) {
            let mut project = Project::read(files, path)?;
            folder.released.iter_mut().for_each(|released| released.enter(&mut project));
            folder.project = Arc::new(project);
            folder.environments.clone_from(&self.environments);
        }
        let name =
            folder.project.accepts_other_file_name().then_some("dune-file").filter(has).or(Some("dune").filter(has));
        let own = name.map_or(Ok(Vec::new()), |name| self.read(path.join(name)))?;
        let (here, below): (Vec<_>, Vec<_>) = given.into_iter().partition(|(at, _)| *at == path);
        let mut children = Children { stanzas: below, ..Children::default() };
        for stanza in own.into_iter().chain(here.into_iter().map(|given| given.1)) {
            self.stanza(&mut folder, &mut children, stanza, &[])?;
        }
        self.above.push(real);
        self.walk_children(&mut folder, &children)?;
        self.above.pop();
        self.tree.folders.insert(path, folder);
        Ok(())
    }

    fn walk_children(&mut self, folder: &mut Folder, children: &Children) -> Result<()> {
        let filter = if children.included.is_some() { Filter::all() } else { Filter::new(USUAL_FOLDERS) };
        let on_disk = self.loading.files.folders(folder.path, filter).unwrap_or_default();
        let mut all: BTreeMap<String, Vec<_>> = on_disk.into_iter().map(|name| (name, Vec::new())).collect();
        for given in &children.stanzas {
            let rest = given.0.within(folder.path).unwrap_or_default();
            all.entry(rest.split('/').next().unwrap_or_default().to_owned()).or_default().push(given.clone());
        }
        for (name, given) in all {
            let (path, is_usual) = (folder.path.join(&name), !name.starts_with(['_', '.']));
            if !children.included.as_ref().map_or(Ok(true), |set| sets::holds(set, &name, is_usual))? {
                continue;
            }
            if sets::holds(&children.data_only, &name, false)? || (name.ends_with(".t") && folder.project.has_cram()) {
                folder.data.push(path);
                continue;
            }
            let is_marked = sets::holds(&children.vendored, &name, false)?;
            let hidden = |it: Released| if is_marked { Released { share: Share::Hidden, ..it } } else { it };
            let (vendored, released) = (folder.vendored || is_marked, folder.released.map(hidden));
            let (project, environments) = (folder.project.clone(), folder.environments.clone());
            self.walk(Folder { path, project, vendored, released, environments, ..Folder::default() }, given)?;
            folder.children.extend(self.tree.folders.contains_key(&path).then_some(path));
        }
        Ok(())
    }

    fn read(&self, path: SourcePath) -> Result<Vec<Sexp>> {
        let bytes = self.loading.files.read(path).map_err(|error| files::unreadable(path, &error))?;
        if !bytes.starts_with(b"(* -*- tuareg -*- *)") {
            return Ok(sexp::parse(path, &bytes)?);
        }
        let written = script::stanzas(self.loading.bundled, path, &bytes, self.loading.settings.platform);
        Ok(sexp::parse(written.path, &self.loading.outputs.read(&written)?)?)
    }

    /// `includers` are the included files that the stanza stands in, outermost first.
    fn stanza(
        &mut self,
        folder: &mut Folder,
        children: &mut Children,
        stanza: Sexp,
        includers: &[SourcePath],
    ) -> Result<()> {
        if folder.masks_stanza(&stanza) {
            return Ok(());
        }
        let (name, arguments) = kind_of(&stanza)?;
        match (name, arguments) {
            ("include", [file]) => {
                let path = includers.last().map_or(folder.path, |last| last.parent()).join(&file.word()?.text);
                if includers.len() == MAX_INCLUDES {
                    return Err(stanza.error("This file includes itself.").into());
                }
                self.loading.files.read(path).map_err(|cause| file.error(files::unreadable(path, &cause).message))?;
                for included in self.read(path)? {
                    self.stanza(folder, children, included, &[includers, &[path]].concat())?;
                }
            }
            ("subdir", [written, stanzas @ ..]) => match folder.path.join(&written.word()?.text) {
                path if path == folder.path => {
                    stanzas.iter().try_for_each(|stanza| self.stanza(folder, children, stanza.clone(), includers))?;
                }
                path if path.within(folder.path).is_none() => {
                    return Err(written.error("This is not inside the folder of its dune file.").into());
                }
                path => children.stanzas.extend(stanzas.iter().map(|stanza| (path, stanza.clone()))),
            },
            ("dirs", _) => children.included = Some(arguments.to_vec()),
            ("files", _) => folder.shown = Some(arguments.to_vec()),
            ("data_only_dirs" | "ignored_subdirs", _) => children.data_only.extend_from_slice(arguments),
            ("vendored_dirs", _) => children.vendored.extend_from_slice(arguments),
            ("include_subdirs", [mode]) => {
                folder.subfolders = Some(match mode.keyword() {
                    Some("no") => Subfolders::Separate,
                    Some("unqualified") => Subfolders::Unqualified,
                    Some("qualified") => Subfolders::Qualified,
                    _ => return Err(mode.error("This must be no, unqualified or qualified.").into()),
                });
            }
            ("env", _) => folder.environments.extend(self.environment(arguments)?.map(|fields| (folder.path, fields))),
            ("jbuild_version", _) => {}
            _ if is_among(stanza::STRUCTURAL, name) => {
                return Err(stanza.error(format!("The stanza {name} is malformed.")).into());
            }
            _ => folder.stanzas.extend(super::ctypes::expand(stanza)?),
        }
        Ok(())
    }

    /// The first profile that matches is the one that applies.
    fn environment(&self, profiles: &[Sexp]) -> Result<Option<Arc<Fields>>, Diagnostic> {
        let mut chosen = None;
        for profile in profiles {
            let (name, fields) =
                profile.form().ok_or_else(|| profile.error("A profile's settings are expected here."))?;
            let fields = Fields::new(profile.span, fields, stanza::ENVIRONMENT)?;
            chosen = chosen.or((name == "_" || self.tree.profile == name).then_some(fields));
        }
        Ok(chosen.map(Arc::new))
    }
}

/// The kind and the arguments of a stanza that dune knows.
pub fn kind_of(stanza: &Sexp) -> Result<(&str, &[Sexp]), Diagnostic> {
    let (name, arguments) =
        stanza.form().ok_or_else(|| stanza.error("A stanza is expected here, as in (library ...)."))?;
    let known = [stanza::DEFINING, stanza::STRUCTURAL, stanza::FOR_OTHER_TOOLS];
    if known.iter().any(|names| is_among(names, name)) {
        return Ok((name, arguments));
    }
    Err(stanza
        .error(format!("Unknown stanza {name}."))
        .suggest(name, known.into_iter().flat_map(str::split_whitespace)))
}

/// The subfolders that a `dune` file says are vendored or only data, so far as it names them plainly.
pub fn foreign_folders(file: SourcePath, text: &[u8]) -> crate::files::Filter {
    let stanzas = super::sexp::parse(file, text).unwrap_or_default();
    let lists = stanzas.iter().filter_map(Sexp::form).filter(|it| matches!(it.0, "vendored_dirs" | "data_only_dirs"));
    crate::files::Filter::new(&lists.flat_map(|it| it.1).filter_map(Sexp::literal).collect::<Vec<_>>().join("/"))
}
