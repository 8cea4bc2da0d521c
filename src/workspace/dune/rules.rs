//! The files of a folder as dune sees them: sources, copies, and what rules make. A rule runs only when one of its
//! targets is needed.

use std::collections::BTreeMap;
use std::rc::Rc;

use pannier_base::{Diagnostic, Name};

use super::action::{Action, inferred_targets};
use super::definitions::Id;
use super::expand::{Scope, Value};
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::tree::Folder;
use super::{Fault, Reader, Result, sets};
use crate::files::{self, Bytes, Source};
use crate::workspace::Word;

/// One way in which a file comes to be.
#[derive(Clone)]
pub enum Producer {
    Rule {
        fields: Rc<Fields>,
        action: Sexp,
        targets: Vec<Name>,
    },
    Copy(Word),
    /// From an `.mll` or `.mly` file.
    Generator(Word),
    Unsupported(Diagnostic),
}

/// The files that a folder's stanzas can make, each with the stanza whose condition decides whether they do.
pub type Products = BTreeMap<Name, Vec<(Rc<Fields>, Producer)>>;

impl Reader<'_> {
    fn products(&self, folder: &Folder) -> Result<Rc<Products>> {
        if let Some(known) = self.products.borrow().get(&folder.path) {
            return Ok(known.clone());
        }
        // Folders that copy from each other see each other's sources.
        self.products.borrow_mut().insert(folder.path, Rc::default());
        let (scope, mut products) = (Scope::new(self, folder), Products::new());
        for stanza in &folder.stanzas {
            for (path, fields, producer) in self.products_of(&scope, stanza)? {
                products.entry(path).or_default().push((fields, producer));
            }
        }
        let products = Rc::new(products);
        self.products.borrow_mut().insert(folder.path, products.clone());
        Ok(products)
    }

    fn products_of(&self, scope: &Scope, stanza: &Sexp) -> Result<Vec<(Name, Rc<Fields>, Producer)>> {
        let Some((name, arguments)) = stanza.form() else { return Ok(Vec::new()) };
        let is_short = arguments.iter().any(|argument| argument.list().is_none());
        let long_form = |schema| Fields::new(stanza.span, if is_short { &[] } else { arguments }, schema).map(Rc::new);
        let here = |file: &str| files::join(&scope.folder.path, file);
        let mut found = Vec::new();
        match name {
            "rule" => return rule_products(scope, stanza, arguments),
            "copy_files" | "copy_files#" => {
                let fields = long_form(stanza::COPY)?;
                let glob = if is_short { &arguments[0] } else { fields.required("files")? };
                let only_sources = matches!(fields.get("only_sources"), Some([]))
                    || fields.one("only_sources")?.map_or(Ok(false), |condition| scope.holds(condition))?;
                let is_copied = |&file: &Name| !only_sources || self.files.fingerprint_file(file).is_ok();
                for source in self.glob(scope, glob, false)?.into_iter().filter(is_copied) {
                    let copy = Producer::Copy(Word { text: source, span: glob.span });
                    found.push((here(source.rsplit('/').next().unwrap_or_default()), fields.clone(), copy));
                }
            }
            "ocamllex" | "ocamlyacc" | "menhir" => {
                let fields = if name == "menhir" { Rc::default() } else { long_form(stanza::GENERATOR)? };
                let listed =
                    arguments.iter().filter_map(Sexp::form).find(|form| form.0 == "modules").map(|form| form.1);
                let (input, outputs) =
                    if name == "ocamllex" { ("mll", &["ml"][..]) } else { ("mly", &["ml", "mli"][..]) };
                for module in scope.set_of(listed.unwrap_or(arguments), &[], &|text| Name::from(&text))? {
                    let producer = match name {
                        "menhir" => Producer::Unsupported(stanza.error("Menhir's grammars are unsupported.")),
                        _ => Producer::Generator(Word { text: here(&format!("{}.{input}", module.text)), ..module }),
                    };
                    found.extend(
                        outputs
                            .iter()
                            .map(|it| (here(&format!("{}.{it}", module.text)), fields.clone(), producer.clone())),
                    );
                }
            }
            _ => {
                let libraries = arguments
                    .iter()
                    .filter_map(Sexp::form)
                    .filter(|form| form.0 == "libraries")
                    .flat_map(|form| form.1);
                for choice in libraries.filter(|it| it.form().is_some_and(|form| form.0 == "select")) {
                    let (target, source, _) = self.select(scope.folder, choice)?;
                    let copy = source.map(|source| Producer::Copy(Word { text: here(&source.text), ..source }));
                    let none = || Producer::Unsupported(choice.error("None of these libraries is available."));
                    found.push((here(&target.text), Rc::default(), copy.unwrap_or_else(none)));
                }
            }
        }
        Ok(found)
    }

    /// The files that match a glob in its last step, with those in the folders below if `deep`.
    pub fn glob(&self, scope: &Scope, written: &Sexp, deep: bool) -> Result<Vec<Name>> {
        let whole = scope.path(written)?;
        let (start, glob) = whole.rsplit_once('/').unwrap_or(("", &whole));
        let (mut folders, mut found) = (vec![Name::from(start)], Vec::new());
        while let Some(folder) = folders.pop() {
            for file in self.listing(folder, &|name| sets::matches(written, glob, name).unwrap_or(true))? {
                found
                    .extend(sets::matches(written, glob, file.rsplit('/').next().unwrap_or_default())?.then_some(file));
            }
            let inner = self.files.list(folder).unwrap_or_default().folders.into_iter().filter(|_| deep);
            let inner = inner.map(|name| files::join(&folder, &name));
            folders.extend(inner.filter(|&path| !self.files.absolute(path).is_symlink()));
        }
        Ok(found)
    }

    /// The paths of the files that a folder has or can make, among those whose names are `wanted`.
    pub fn listing(&self, path: Name, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Name>> {
        let sources = self.files.list(path).unwrap_or_default().files;
        let mut found: Vec<Name> =
            sources.iter().filter(|it| wanted(it)).map(|name| files::join(&path, name)).collect();
        if let Some(folder) = self.folders.get(&path) {
            for &product in self.products(folder)?.keys().filter(|it| wanted(it.rsplit('/').next().unwrap_or_default()))
            {
                found.extend(self.producer(product)?.map(|_| product));
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    pub fn is_generated(&self, path: Name) -> bool {
        !matches!(self.producer(path), Ok(None))
    }

    fn producer(&self, path: Name) -> Result<Option<(&Folder, Producer)>> {
        let Some(folder) = self.folders.get(&files::join(&path, "..")) else { return Ok(None) };
        let is_source = folder.files.iter().any(|file| files::join(&folder.path, file) == path);
        for (fields, producer) in self.products(folder)?.get(&path).into_iter().flatten() {
            let mode = fields.items("mode").first().and_then(|mode| mode.keyword().or(mode.form().map(|form| form.0)));
            let gives_way = fields.has("fallback") || mode == Some("fallback");
            let is_promoted =
                mode.is_some_and(|mode| mode.starts_with("promote")) && (folder.vendored || self.profile != "dev");
            if !(is_source && (gives_way || is_promoted)) && Scope::new(self, folder).is_enabled(fields)? {
                return Ok(Some((folder, producer.clone())));
            }
        }
        Ok(None)
    }

    /// A file as a module's source. That of a copy is its original, and that of a lexer or a parser its description.
    pub fn source(&self, file: Word) -> Result<Source> {
        let same_name = |other: Word| other.text.rsplit('/').next() == file.text.rsplit('/').next();
        match self.producer(file.text)? {
            None => Ok(Source::on_disk(file.text)),
            Some((_, Producer::Generator(input))) => self.guarded(file, || self.source(input)),
            Some((_, Producer::Copy(original))) if same_name(original) => self.guarded(file, || self.source(original)),
            Some(_) => Ok(self.files.hold(file.text, self.bytes(file)?)),
        }
    }

    fn guarded<T>(&self, file: Word, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.making.borrow().contains(&file.text) {
            let cycle: Vec<&str> =
                self.making.borrow().iter().skip_while(|it| **it != file.text).map(Name::as_str).collect();
            let message = format!("These files are made from each other: {} -> {}.", cycle.join(" -> "), file.text);
            return Err(Diagnostic::error(file.span, message).into());
        }
        self.making.borrow_mut().push(file.text);
        let result = work();
        self.making.borrow_mut().pop();
        result
    }

    /// The contents of a file, made if need be. The word's place is where it is asked for.
    pub fn bytes(&self, file: Word) -> Result<Bytes> {
        if let Some(known) = self.made.borrow().get(&file.text) {
            return Ok(known.clone());
        }
        let bytes = self.guarded(file, || self.make(file))?;
        self.made.borrow_mut().insert(file.text, bytes.clone());
        Ok(bytes)
    }

    fn make(&self, file: Word) -> Result<Bytes> {
        match self.producer(file.text)? {
            Some((_, Producer::Unsupported(why))) => Err(Fault::Unsupported(why)),
            Some((_, Producer::Copy(original))) => self.bytes(original),
            Some((_, Producer::Generator(input))) => Ok(generate(input.text, &self.bytes(input)?, file.text)?.into()),
            Some((folder, Producer::Rule { fields, action, targets })) => {
                let mut scope = Scope::new(self, folder);
                let values = targets.iter().map(|&target| Value::Path(target)).collect::<Vec<_>>();
                scope.named.extend([("targets".to_owned(), values.clone()), ("target".to_owned(), values)]);
                self.declare_dependencies(&mut scope, fields.items("deps"))?;
                let action = Action::parse(&mut scope, &action)?;
                let outputs = self.perform(&scope, action, &targets, fields.span)?;
                self.made.borrow_mut().extend(targets.into_iter().zip(outputs));
                Ok(self.made.borrow()[&file.text].clone())
            }
            None => match self.program_at(file.text) {
                Some(program) => self.executable(program),
                None => self.files.read_file(file.text).map_err(|error| {
                    Diagnostic::error(
                        file.span,
                        format!("No rule makes {}, and it cannot be read: {error}.", file.text),
                    )
                    .into()
                }),
            },
        }
    }
}

fn rule_products(scope: &Scope, stanza: &Sexp, arguments: &[Sexp]) -> Result<Vec<(Name, Rc<Fields>, Producer)>> {
    let has_action = arguments.iter().filter_map(Sexp::form).any(|form| form.0 == "action");
    let (fields, action) = match arguments {
        [action] if !has_action => (Fields::new(stanza.span, &[], stanza::RULE)?, action.clone()),
        _ => {
            let fields = Fields::new(stanza.span, arguments, stanza::RULE)?;
            let Some(action) = fields.one("action")?.cloned() else { return Ok(Vec::new()) };
            (fields, action)
        }
    };
    let mut written: Vec<&Sexp> = fields.items("targets").iter().chain(fields.items("target")).collect();
    if written.is_empty() {
        inferred_targets(&action, &mut written);
    }
    // A target that cannot be spelt here is one that no source can ask for by name.
    let mut targets: Vec<Name> = written.into_iter().filter_map(|target| scope.path(target).ok()).collect();
    targets.retain(|target| !target.starts_with('/'));
    let fields = Rc::new(fields.clone());
    let rule = Producer::Rule { fields: fields.clone(), action: action.clone(), targets: targets.clone() };
    Ok(targets.into_iter().map(|target| (target, fields.clone(), rule.clone())).collect())
}

fn generate(input: Name, description: &[u8], output: Name) -> Result<Vec<u8>, Diagnostic> {
    if input.ends_with(".mll") {
        return pannier_generators::lexer_source(input, description);
    }
    let parser = pannier_generators::parser_source(input, description)?;
    Ok(if output.ends_with(".mli") { parser.interface } else { parser.implementation })
}

impl Reader<'_> {
    /// The programs that are named in a rule that makes a file, or in a preprocessing action.
    pub fn generators(&self) -> Vec<Id> {
        let mut found = Vec::new();
        for folder in self.folders.values() {
            let scope = Scope::new(self, folder);
            let makes_files =
                |stanza: &Sexp, arguments| rule_products(&scope, stanza, arguments).is_ok_and(|it| !it.is_empty());
            let mut pending: Vec<&Sexp> = Vec::new();
            for (stanza, (name, arguments)) in folder.stanzas.iter().filter_map(|it| Some((it, it.form()?))) {
                let is_relevant = |field: &&Sexp| match name {
                    "rule" => makes_files(stanza, arguments),
                    _ => field.form().is_some_and(|form| form.0 == "preprocess"),
                };
                pending.extend(arguments.iter().filter(is_relevant));
            }
            while let Some(item) = pending.pop() {
                pending.extend(item.list().unwrap_or_default());
                let public = item.literal().and_then(|name| scope.program(name).ok()?);
                let path = public.or_else(|| scope.path(Some(item).filter(|it| !it.reads_file())?).ok());
                found.extend(path.and_then(|path| self.program_at(path)));
            }
        }
        found
    }
}
