//! A package among the folders of a workspace. It is read as `dune build -p` reads it: in the release profile, without
//! the stanzas of the other packages that share its sources, and with nothing of the workspace's own settings.

use pannier_base::{Diagnostic, Name, SourcePath};

use super::Reader;
use super::definitions::{Definition, Id};
use super::project::Project;
use super::sexp::Sexp;
use super::stanza::Fields;
use super::tree::Folder;
use crate::workspace::{Package, Word};

/// What a folder's stanzas are to the package that it lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    /// Those of other packages are left out.
    Own,
    /// Its project has no package of that name, so all count.
    All,
    /// They are vendored, and only the package itself sees them.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Released {
    pub package: Package,
    pub share: Share,
}

impl Released {
    /// Takes in a project that is met on the way down. An archive often leaves out the version, which opam knows.
    pub fn enter(&mut self, project: &mut Project) {
        if let Some(version) = project.packages.get_mut(&self.package.name).filter(|_| self.share != Share::Hidden) {
            version.get_or_insert(self.package.version);
            self.share = Share::Own;
        }
    }
}

impl Folder {
    /// The folder of the package that it lies in.
    pub fn home(&self) -> Option<SourcePath> {
        self.released.map(|released| released.package.top)
    }

    /// Whether it leaves out what belongs to this package.
    pub fn masks(&self, package: Name) -> bool {
        self.released.is_some_and(|it| it.share == Share::Own && it.package.name != package)
    }

    pub fn masks_stanza(&self, stanza: &Sexp) -> bool {
        let Some((kind, arguments)) = stanza.form().filter(|_| self.released.is_some()) else { return false };
        let fields = Fields::unchecked(stanza.span, arguments);
        let public = match kind {
            "library" => fields.literal("public_name"),
            "deprecated_library_name" => fields.literal("old_public_name"),
            // A program that is not installed stays, since a rule may run it.
            "executable" | "executables" if !fields.has("public_name") && !fields.has("public_names") => return false,
            _ => None,
        };
        fields
            .literal("package")
            .or(public.and_then(|name| name.split('.').next()))
            .is_some_and(|it| self.masks(it.into()))
    }

    /// Whether a private library is part of another package of this folder's project, and so is known here by its name.
    pub fn shares_sources(&self, library: &Definition) -> bool {
        let package = library.fields.literal("package").map(Name::from).filter(|_| !library.fields.has("public_name"));
        package.is_some_and(|package| self.masks(package) && self.project.packages.contains_key(&package))
    }

    /// Whether what it defines can be known from another folder.
    fn is_seen_from(&self, from: &Self) -> bool {
        self.released.is_none_or(|it| it.share != Share::Hidden) || self.home() == from.home()
    }
}

impl Reader<'_> {
    pub fn profile_in(&self, folder: &Folder) -> Name {
        if folder.released.is_some() { "release".into() } else { self.profile }
    }

    /// Adds to the error about a missing library which of a package's libraries names it.
    pub fn with_user(&self, error: Diagnostic, from: &Folder, missing: Word) -> Diagnostic {
        let holds = |it: &&Definition| (it.fields.span.start..it.fields.span.end).contains(&missing.span.start);
        let user = self.definitions.in_folder(from.path).iter().map(|&id| &self[id]).find(holds);
        let Some((user, Released { package, .. })) = user.zip(from.released) else { return error };
        let (name, Package { name: package, version, .. }) = (user.public_name.unwrap_or(user.name.text), package);
        error.note(format!("It is needed by {name}, of the package {package} {version}."))
    }

    /// Those of these definitions that a folder means by their name: its own project's, else its own package's, else
    /// the workspace's, else those of other packages.
    pub fn nearest(&self, from: &Folder, mut found: Vec<Id>) -> Vec<Id> {
        let distance = |it: &Definition| {
            let folder = &self.folders[&it.folder];
            (folder.project.root != from.project.root, folder.home() != from.home(), folder.released.is_some())
        };
        found.retain(|&id| self.folder_of(id).is_seen_from(from));
        let least = found.iter().map(|&id| distance(&self[id])).min();
        found.retain(|&id| Some(distance(&self[id])) == least);
        found
    }
}
