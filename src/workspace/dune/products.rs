//! The files of a folder as dune sees them: its sources, and what its stanzas make.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::aliases::Attachment;
use super::definitions::Id;
use super::expand::Scope;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::tree::{self, Folder, MAX_INCLUDES, Subfolders};
use super::{Reader, Result, memo, sets};
use crate::files::{self, Bytes, Filter};
use crate::workspace::{Archive, Deferred, File, INSTALLED, Maker, PRIVATE, Promotion, Rule, Use, Want, Word};

/// What the stanzas of one folder define.
#[derive(Default)]
pub struct Products {
    /// With those that `dynamic_include` brings.
    pub stanzas: Vec<Sexp>,
    pub definitions: Vec<Id>,
    pub files: BTreeMap<SourcePath, Vec<Product>>,
    /// Each with the stanza whose condition and package decide whether it counts.
    pub aliases: BTreeMap<Name, Vec<(Arc<Fields>, Attachment)>>,
}

/// One way in which a file comes to be.
#[derive(Clone)]
pub struct Product {
    /// Its stanza, which has its condition and its mode.
    pub fields: Arc<Fields>,
    pub producer: Producer,
}

#[derive(Clone)]
pub enum Producer {
    Rule {
        rule: Deferred<Rule>,
        is_folder: bool,
    },
    Copy(Word<SourcePath>),
    /// A `select` in the libraries of a stanza in that folder.
    Selection(SourcePath, Sexp),
    /// From an `.mll` or `.mly` file.
    Generator(Word<SourcePath>),
    Program(Id),
    Archive(Deferred<Archive>),
    NotBuilt(Word),
    Unsupported(Diagnostic),
}

impl Products {
    pub fn add(&mut self, path: SourcePath, fields: &Arc<Fields>, producer: Producer) {
        self.files.entry(path).or_default().push(Product { fields: fields.clone(), producer });
    }

    pub fn attach(&mut self, alias: impl Into<Name>, fields: &Arc<Fields>, attachment: Attachment) {
        self.aliases.entry(alias.into()).or_default().push((fields.clone(), attachment));
    }
}

/// What becomes of a target that is also a source.
enum Mode<'a> {
    Standard,
    Fallback,
    /// With the options of promotion.
    Promote(&'a [Sexp]),
}

impl<'a> Mode<'a> {
    fn of(fields: &'a Fields) -> Result<Self, Diagnostic> {
        let Some(mode) = fields.one("mode")? else {
            let usual = if fields.flag("fallback") == Some(true) { Self::Fallback } else { Self::Standard };
            return Ok(fields.get("promote").map_or(usual, Self::Promote));
        };
        Ok(match mode.form().or(mode.keyword().map(|word| (word, std::slice::from_ref(mode)))) {
            Some(("standard", _)) => Self::Standard,
            Some(("fallback", _)) => Self::Fallback,
            Some(("promote" | "promote-until-clean" | "promote-into" | "promote-until-clean-into", options)) => {
                Self::Promote(options)
            }
            _ => return Err(mode.error("This must be standard, fallback or promote.")),
        })
    }
}

impl Reader<'_> {
    pub fn products(&self, folder: SourcePath) -> Result<Arc<Products>> {
        let work = move |reader: &Reader| reader.read_products(&reader.folders[&folder]);
        let defer = || self.defer(folder.join("dune"), Span::start_of(folder.join("dune")), work);
        memo(&self.known.products, folder, defer).get(self.outputs)
    }

    fn read_products(&self, folder: &Folder) -> Result<Products> {
        let scope = Scope::new(self, folder);
        let mut products =
            Products { definitions: self.definitions.in_folder(folder.path).to_vec(), ..Products::default() };
        let mut pending: Vec<_> = folder.stanzas.iter().rev().map(|stanza| (stanza.clone(), 0)).collect();
        while let Some((stanza, depth)) = pending.pop() {
            match tree::kind_of(&stanza)? {
                ("dynamic_include" | "include", [file]) if depth < MAX_INCLUDES => {
                    pending.extend(scope.included(file)?.into_iter().rev().map(|stanza| (stanza, depth + 1)));
                }
                (name, _) if name == "dynamic_include" || stanza::is_among(stanza::STRUCTURAL, name) => {
                    return Err(stanza.error(format!("The stanza {name} cannot stand here.")).into());
                }
                (name, arguments) => {
                    if depth > 0 {
                        products.definitions.extend(self.definitions.add(folder, &stanza, true)?);
                    }
                    self.add_stanza(&scope, &stanza, (name, arguments), &mut products)?;
                    products.stanzas.push(stanza);
                }
            }
        }
        for id in products.definitions.clone() {
            self.add_definition(id, &mut products)?;
        }
        self.add_selections(folder, &mut products)?;
        self.add_cram_tests(folder, &mut products)?;
        Ok(products)
    }

    /// The target of a `select` may lie in a subfolder that its stanza includes.
    fn add_selections(&self, folder: &Folder, products: &mut Products) -> Result<()> {
        let outward = std::iter::successors(Some(folder), |it| {
            self.folders.get(&it.path.parent()).filter(|_| it.path != self.root)
        });
        let top = outward
            .into_iter()
            .find(|it| it.subfolders.is_some())
            .filter(|it| it.subfolders != Some(Subfolders::Separate));
        let owners = top.map_or(products.definitions.clone(), |top| self.definitions.in_folder(top.path).to_vec());
        for owner in owners.into_iter().filter(|&id| self[id].first.is_none()).map(|id| &self[id]) {
            for choice in owner.fields.items("libraries") {
                if let Some(("select", [target, ..])) = choice.form()
                    && let path = target.word()?.from(owner.folder).text
                    && path.parent() == folder.path
                {
                    products.add(path, &Arc::default(), Producer::Selection(owner.folder, choice.clone()));
                }
            }
        }
        Ok(())
    }

    /// Where a stanza's mode puts a copy of one of its targets.
    pub fn promotion(&self, fields: &Fields, path: SourcePath) -> Result<Option<Promotion>> {
        let Mode::Promote(written) = Mode::of(fields)? else { return Ok(None) };
        if self.is_dependency || crate::packages::home(path).is_some() {
            return Ok(None);
        }
        let (options, scope) =
            (Fields::unchecked(fields.span, written), Scope::new(self, &self.folders[&path.parent()]));
        let is_chosen = options.get("only").map_or(Ok(true), |only| sets::holds(only, path.file_name(), true))?;
        let mode = fields.one("mode")?.and_then(|mode| mode.form().map(|form| form.0).or(mode.keyword()));
        let mode = mode.unwrap_or_default();
        let into = if mode.ends_with("-into") { written.first() } else { options.one("into")? };
        let folder = into.map_or(Ok(path.parent()), |into| scope.path(into).map(|it| it.text))?;
        if folder.within(self.root).is_none() {
            return Err(Diagnostic::error(fields.span, format!("{folder} is outside the workspace.")).into());
        }
        let until_clean = options.has("until-clean") || mode.starts_with("promote-until-clean");
        Ok(is_chosen.then(|| Promotion { to: folder.join(path.file_name()), until_clean }))
    }

    /// What makes a file, unless it is a source.
    pub fn product(&self, path: SourcePath) -> Result<Option<Product>> {
        let Some(folder) = self.folders.get(&path.parent()) else { return Ok(None) };
        let mut found: Option<Product> = None;
        for product in self.products(folder.path)?.files.get(&path).into_iter().flatten() {
            let is_enabled = match product.producer {
                Producer::Program(id) => self.is_enabled(id)?,
                _ => Scope::new(self, folder).condition(&product.fields, "enabled_if")?,
            };
            if !is_enabled {
                continue;
            }
            let clash =
                |other: &str| Diagnostic::error(product.fields.span, format!("This stanza makes {path}, {other}."));
            let uses_promoted = self.settings.is_release || self.is_dependency || folder.released.is_some();
            match Mode::of(&product.fields)? {
                Mode::Promote(options) if !uses_promoted || Fields::unchecked(Span::default(), options).has("only") => {
                }
                _ if !self.is_source(path)? => {}
                Mode::Fallback | Mode::Promote(_) => continue,
                Mode::Standard => {
                    let error = clash("which is also among the sources");
                    return Err(error.note("Remove that file, or add (mode fallback) or (mode promote).").into());
                }
            }
            if let Some(other) = found.replace(product.clone()) {
                return Err(clash("and so does another").label(other.fields.span, "the other").into());
            }
        }
        Ok(found)
    }

    /// The rule whose folder target is this path or holds it.
    fn enclosing_rule(&self, path: SourcePath) -> Result<Option<Deferred<Rule>>> {
        let mut inside = std::iter::successors(Some(path), |it| Some(it.parent()).filter(|_| self.holds(*it)));
        let top = inside.find(|it| self.folders.contains_key(it) || self.folders.contains_key(&it.parent()));
        let Some(top) = top.filter(|top| !self.folders.contains_key(top)) else { return Ok(None) };
        if !self.folders[&top.parent()].project.uses("directory-targets") {
            return Ok(None);
        }
        Ok(match self.product(top)? {
            Some(Product { producer: Producer::Rule { rule, is_folder: true }, .. }) => Some(rule),
            _ => None,
        })
    }

    pub fn made_folder(&self, path: Word<SourcePath>) -> Result<Option<Arc<File>>> {
        Ok(self.enclosing_rule(path.text)?.map(|rule| File::new(path, Maker::Rule(rule))))
    }

    pub fn is_made(&self, path: SourcePath) -> Result<bool> {
        match path.within(self.root.join(INSTALLED)) {
            Some(_) if path.parent() == self.programs_folder() => {
                Ok(self.public_program(Word::implied(path.file_name()))?.is_some())
            }
            Some(_) => Ok(true),
            None => Ok(self.product(path)?.is_some() || self.enclosing_rule(path)?.is_some()),
        }
    }

    pub fn file(&self, path: Word<SourcePath>) -> Result<Arc<File>> {
        let Some(Product { fields, producer }) = self.product(path.text)? else {
            return Ok(File::new(path, self.enclosing_rule(path.text)?.map_or(Maker::Source, Maker::Rule)));
        };
        let original = |other: Word<SourcePath>| {
            let cycle = || Diagnostic::error(other.span, format!("{} is made from itself.", path.text)).into();
            self.unless_pending(path.text.as_str().into(), || self.file(other)).unwrap_or_else(|| Err(cycle()))
        };
        let maker = match producer {
            Producer::Rule { rule, .. } => return Ok(File::new(path, Maker::Rule(rule))),
            Producer::Copy(other) => Maker::Copy { original: original(other)?, is_executable: None },
            Producer::Selection(folder, choice) => {
                let source = self.select(&self.folders[&folder], &choice)?.source;
                let source = source.ok_or_else(|| choice.error("None of these libraries is available."))?;
                Maker::Copy { original: original(source.from(folder))?, is_executable: None }
            }
            Producer::Generator(description) => Maker::Generator(original(description)?),
            Producer::Program(id) => Maker::Program(Use::of(self[id].name, self.root_target(id)?)),
            Producer::Archive(archive) => Maker::Archive(archive),
            Producer::NotBuilt(what) => Maker::NotBuilt(what),
            Producer::Unsupported(why) => return Err(why.into()),
        };
        Ok(Arc::new(File { path: path.text, span: path.span, maker, promotion: self.promotion(&fields, path.text)? }))
    }

    /// What a rule waits for when it names a path.
    pub fn input(&self, path: Word<SourcePath>) -> Result<Option<Want>> {
        let (stem, extension) = path.text.stem_and_extension();
        // A variable that stands for one of these has asked for it already. Reading a device may never end.
        if path.text.starts_with("/dev/") || path.text.split('/').any(|step| step == PRIVATE || step == INSTALLED) {
            return Ok(None);
        }
        // OCaml's own archives are no files here, and stand for their library.
        let is_it = |it: &super::definitions::Definition| it.folder == path.text.parent() && !it.is_program();
        if matches!(extension, "cma" | "cmxa" | "cmxs" | "a")
            && let [library] = self.enabled(self.definitions.called(stem.into()), is_it)?[..]
        {
            return Ok(Some(Want::Target(self.root_target(library)?)));
        }
        Ok(Some(Want::File(self.file(path)?)))
    }

    /// The contents of a file, made if need be.
    pub fn read(&self, path: Word<SourcePath>) -> Result<Bytes> {
        let file = self.file(path)?;
        if !file.is_source() {
            return self.outputs.read(&file);
        }
        let missing = |cause| Diagnostic { span: path.span, ..files::unreadable(path.text, &cause) };
        Ok(self.files.read(path.text).map_err(missing)?)
    }

    /// The files that a folder has or can make, among those whose names pass a filter.
    pub fn listing(&self, folder: SourcePath, filter: Filter) -> Result<Vec<SourcePath>> {
        let (mut found, matches) = (self.sources(folder, filter)?, filter.matcher());
        if self.folders.contains_key(&folder) {
            for &path in self.products(folder)?.files.keys().filter(|path| matches(path.file_name())) {
                let is_file = |product: Product| match product.producer {
                    Producer::Program(id) => path == self[id].executable().text,
                    producer => !matches!(producer, Producer::Rule { is_folder: true, .. } | Producer::NotBuilt(_)),
                };
                found.extend(self.product(path)?.is_some_and(is_file).then_some(path));
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }
}
