//! Aliases: names, in a folder, for some things to build or run.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::definitions::{Id, Sort};
use super::expand::Scope;
use super::products::{Producer, Product};
use super::stanza::{Fields, is_among};
use super::tree::Folder;
use super::{Reader, Result, memo};
use crate::workspace::{Want, Word};

/// Every folder has these.
const STANDARD: &str = "all default check install runtest lint empty";

/// dune's aliases for work that pannier does not do.
const UNSUPPORTED: &str = "fmt opam doc doc-private doc-json doc-new ocaml-index unused-libs pkg-install revdep";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alias {
    pub folder: SourcePath,
    pub name: Name,
    /// It includes the aliases of this name in all folders below, but for vendored ones.
    pub is_recursive: bool,
}

impl Alias {
    /// The alias whose name is the last step of a path.
    pub fn at(path: SourcePath, is_recursive: bool) -> Self {
        Self { folder: path.parent(), name: path.file_name().into(), is_recursive }
    }
}

/// What a stanza adds to an alias.
pub enum Attachment {
    Want(Want),
    Files(Vec<SourcePath>),
    /// Its `deps`.
    Dependencies,
    /// Something that counts if a library or a program does. With nothing, it is that target.
    Of(Id, Option<Want>),
    /// Something that counts if each of these stanzas does, in its folder.
    When(Vec<(SourcePath, Arc<Fields>)>, Want),
}

impl Reader<'_> {
    pub fn alias(&self, alias: Alias) -> Want {
        let name = format!("@{}", alias.folder.join(&alias.name));
        let defer = || self.defer(name, Span::default(), move |reader| reader.read_alias(alias));
        Want::Group(memo(&self.known.aliases, alias, defer))
    }

    /// An alias that a user names at `span`.
    pub fn existing_alias(&self, alias: Alias, span: Span) -> Result<Want> {
        let Alias { folder, name, is_recursive } = alias;
        let error = |message: String| Diagnostic::error(span, message);
        let mut pending =
            vec![self.folders.get(&folder).ok_or_else(|| error(format!("dune reads no folder {folder}.")))?];
        let mut known = Vec::new();
        while let Some(folder) = pending.pop().filter(|_| !is_among(STANDARD, &name) && !known.contains(&name)) {
            known.extend(self.products(folder.path)?.aliases.keys());
            pending.extend(self.below(folder).filter(|_| is_recursive));
        }
        match name {
            _ if is_among(STANDARD, &name) || known.contains(&name) => Ok(self.alias(alias)),
            _ if name.starts_with("doc") && is_among(UNSUPPORTED, &name) => {
                Ok(Want::NotBuilt(Word { text: "documentation".into(), span }))
            }
            _ if is_among(UNSUPPORTED, &name) => Err(error(format!("The alias {name} is unsupported.")).into()),
            _ => {
                let names = known.iter().map(|name| name.as_str()).chain(STANDARD.split(' '));
                Err(error(format!("There is no alias {name} in {}.", folder.seen_from(SourcePath::default())))
                    .suggest(&name, names)
                    .into())
            }
        }
    }

    pub fn below<'f>(&'f self, folder: &'f Folder) -> impl Iterator<Item = &'f Folder> {
        folder.children.iter().map(|child| &self.folders[child]).filter(|child| folder.vendored || !child.vendored)
    }

    /// Whether `-p` leaves a package in.
    pub fn is_chosen(&self, package: Option<Name>) -> bool {
        self.settings.packages.is_empty() || package.is_none_or(|name| self.settings.packages.contains(&name))
    }

    fn counts(&self, folder: SourcePath, fields: &Fields) -> Result<bool> {
        let is_chosen = self.is_chosen(fields.literal("package").map(Name::from));
        Ok(is_chosen && Scope::new(self, &self.folders[&folder]).condition(fields, "enabled_if")?)
    }

    fn read_alias(&self, alias: Alias) -> Result<Vec<Want>> {
        let folder = &self.folders[&alias.folder];
        if alias.is_recursive {
            let below = self.below(folder).map(|child| Alias { folder: child.path, ..alias });
            return Ok(std::iter::once(Alias { is_recursive: false, ..alias })
                .chain(below)
                .map(|it| self.alias(it))
                .collect());
        }
        let (products, mut wants) = (self.products(folder.path)?, Vec::new());
        for (fields, attachment) in products.aliases.get(&alias.name).into_iter().flatten() {
            if !self.counts(folder.path, fields)? {
                continue;
            }
            match attachment {
                Attachment::Want(want) => wants.push(want.clone()),
                Attachment::Files(paths) => {
                    for &text in paths {
                        wants.push(Want::File(self.file(Word { text, span: fields.span })?));
                    }
                }
                Attachment::Dependencies => {
                    let mut scope = Scope::new(self, folder);
                    scope.declare(fields.items("deps"))?;
                    wants.extend(scope.inputs.take());
                }
                &Attachment::Of(id, ref want) => {
                    let is_chosen = self.settings.packages.is_empty() || self.is_chosen(self.package_of(id)?);
                    if is_chosen && self.is_wanted(id)? {
                        wants.push(want.clone().map_or_else(|| self.root_target(id).map(Want::Target), Ok)?);
                        if alias.name == "all" && want.is_none() && self[id].fields.has("promote") {
                            wants.push(Want::File(self.file(self[id].executable())?));
                        }
                    }
                }
                Attachment::When(stanzas, want) => {
                    let counts =
                        stanzas.iter().map(|(at, fields)| self.counts(*at, fields)).collect::<Result<Vec<_>>>()?;
                    wants.extend((!counts.contains(&false)).then(|| want.clone()));
                }
            }
        }
        wants.extend(self.implied_by(alias, folder)?);
        Ok(wants)
    }

    /// What a standard alias holds although no stanza says so.
    fn implied_by(&self, alias: Alias, folder: &Folder) -> Result<Vec<Want>> {
        let (products, mut wants) = (self.products(folder.path)?, Vec::new());
        let everywhere = |name: &str| self.alias(Alias { name: name.into(), is_recursive: true, ..alias });
        match alias.name.as_str() {
            "default" if !products.aliases.contains_key(&alias.name) && folder.project.language < (2, 0) => {
                wants.push(everywhere("install"));
                // dune leaves a private program to be asked for by name. pannier builds those that it can.
                for (id, _) in self.definitions.written().filter(|(_, it)| it.folder.within(folder.path).is_some()) {
                    if self.is_own(id)
                        && self[id].sort == Sort::Executable
                        && self.is_enabled(id)?
                        && self.is_complete(id)?
                    {
                        wants.push(Want::Target(self.root_target(id)?));
                    }
                }
            }
            "default" if !products.aliases.contains_key(&alias.name) => wants.push(everywhere("all")),
            "all" => {
                for &path in products.files.keys() {
                    match self.product(path)? {
                        None
                        | Some(Product {
                            producer: Producer::Program(_) | Producer::Selection(..) | Producer::NotBuilt(_),
                            ..
                        }) => {}
                        Some(Product { fields, .. }) if !self.is_chosen(fields.literal("package").map(Name::from)) => {}
                        Some(Product { producer: Producer::Unsupported(why), .. }) => {
                            wants.push(Want::Unsupported(Box::new(why)))
                        }
                        Some(Product { fields, .. }) => {
                            wants.push(Want::File(self.file(Word { text: path, span: fields.span })?))
                        }
                    }
                }
                let opam_files = folder.project.generates_opam_files().filter(|_| folder.path == folder.project.root);
                wants.extend(opam_files.map(|span| Want::NotBuilt(Word { text: "opam files".into(), span })));
            }
            "install" => wants.extend(self.installed(folder, &|package| self.is_chosen(Some(package)))?),
            _ => {}
        }
        Ok(wants)
    }
}
