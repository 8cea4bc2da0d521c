//! The modules of a stanza: which of its folder's files they are, and what preprocessing makes of them.

use std::collections::BTreeMap;

use pannier_base::{Diagnostic, Name};

use super::action::Action;
use super::expand::{Scope, Value};
use super::sexp::Sexp;
use super::stanza::Fields;
use super::tree::{Folder, Subfolders};
use super::{Fault, Reader, Result};
use crate::files::Source;
use crate::workspace::{Group, Module, Word, module_name};

/// The `.ml` and the `.mli` of a module, which a rule may still have to make.
#[derive(Clone, Copy, Default)]
struct Pair([Option<Name>; 2]);

/// Modules by their dotted paths, which have more than one step only in qualified subfolders.
type Available = BTreeMap<Name, Pair>;

impl Scope<'_> {
    /// An ordered set of module names, which may be written in lower case.
    pub fn modules(&self, items: &[Sexp], standard: &[Word]) -> Result<Vec<Word>> {
        self.set_of(items, standard, &|text| module_name(&text).unwrap_or_else(|| Name::from(&text)))
    }
}

impl Reader<'_> {
    fn available(&self, folder: &Folder, mode: Subfolders, prefix: &str, found: &mut Available) -> Result<()> {
        for file in self.listing(folder.path, &|name| name.ends_with(".ml") || name.ends_with(".mli"))? {
            let source = Source::on_disk(file);
            let (stem, extension) = source.stem_and_extension();
            let Some(name) = module_name(stem) else { continue };
            let pair = found.entry(Name::from(&format!("{prefix}{name}"))).or_default();
            if let Some(other) = pair.0[usize::from(extension == "mli")].replace(file) {
                let message = format!("Both {other} and {file} define the module {name}.");
                return Err(Diagnostic::error(source.start(), message).note("Remove or rename one of them.").into());
            }
        }
        let children = folder.children.iter().map(|child| &self.folders[child]);
        for child in children.filter(|child| mode != Subfolders::Separate && child.subfolders.is_none()) {
            match module_name(child.path.rsplit('/').next().unwrap_or_default()) {
                _ if mode == Subfolders::Unqualified => self.available(child, mode, prefix, found)?,
                Some(name) => self.available(child, mode, &format!("{prefix}{name}."), found)?,
                None => {}
            }
        }
        Ok(())
    }

    /// The modules that a stanza's `modules` field chooses.
    pub fn group(&self, folder: &Folder, fields: &Fields) -> Result<Group> {
        let (scope, mut available) = (Scope::new(self, folder), Available::new());
        self.available(folder, folder.subfolders.unwrap_or_default(), "", &mut available)?;
        let outer = |path: &Name| Name::from(path.split('.').next().unwrap_or_default());
        let all: Vec<Word> = available.keys().map(|path| Word { text: outer(path), span: fields.span }).collect();
        let chosen = fields.get("modules").map_or(Ok(all.clone()), |items| scope.modules(items, &all))?;
        if let Some(missing) = chosen.iter().find(|word| all.iter().all(|it| it.text != word.text)) {
            let error = Diagnostic::error(missing.span, format!("There is no module {} in this folder.", missing.text));
            return Err(error.suggest(&missing.text, all.iter().map(|word| word.text)).into());
        }
        let mut modules = Vec::new();
        for (path, pair) in available.iter().filter(|(path, _)| chosen.iter().any(|word| word.text == outer(path))) {
            let name = Name::from(path.rsplit('.').next().unwrap_or_default());
            let source = |file| self.preprocessed(folder, fields, name, Word { text: file, span: fields.span });
            let [implementation, interface] = pair.0.map(|file| file.map(source).transpose());
            modules.push((
                path.as_str(),
                Module { implementation: implementation?, interface: interface?, ..Module::default() },
            ));
        }
        nest(modules)
    }

    fn preprocessed(&self, folder: &Folder, fields: &Fields, module: Name, file: Word) -> Result<Source> {
        let mut scope = Scope::new(self, folder);
        let Some(action) = preprocessor(&scope, fields.one("preprocess")?, module)? else { return self.source(file) };
        self.declare_dependencies(&mut scope, fields.items("preprocessor_deps"))?;
        scope.named.insert("input-file".to_owned(), vec![Value::Path(scope.depend(file.text, action))]);
        scope.base = self.root;
        let output = Name::from(&format!("{}.pp", file.text));
        let inner = Box::new(Action::parse(&mut scope, action)?);
        let redirected = Action::Redirect { output: true, errors: false, file: Some(output), action: inner };
        let bytes = self.perform(&scope, redirected, &[output], action.span)?.swap_remove(0);
        Ok(self.files.hold(file.text, bytes))
    }
}

/// Fails at once for a ppx, before any rule runs on the stanza's behalf.
pub fn require_no_ppx(specification: &Sexp) -> Result<()> {
    match specification.form() {
        Some(("pps" | "staged_pps", _)) => {
            Err(Fault::Unsupported(specification.error("ppx rewriters are unsupported.")))
        }
        _ => specification.list().unwrap_or_default().iter().try_for_each(require_no_ppx),
    }
}

/// The action that a module's sources go through, if any.
fn preprocessor<'a>(scope: &Scope, specification: Option<&'a Sexp>, module: Name) -> Result<Option<&'a Sexp>> {
    let Some(specification) = specification else { return Ok(None) };
    match (specification.keyword(), specification.form()) {
        (Some("no_preprocessing" | "future_syntax"), _) => Ok(None),
        (_, Some(("action", [action]))) => Ok(Some(action)),
        (_, Some(("per_module", cases))) => {
            for (inner, modules) in cases.iter().filter_map(|case| case.list()?.split_first()) {
                if scope.modules(modules, &[])?.iter().any(|word| word.text == module) {
                    return preprocessor(scope, Some(inner), module);
                }
            }
            Ok(None)
        }
        _ => Err(specification.error("This is not a way of preprocessing that dune knows.").into()),
    }
}

/// Makes each common prefix of dotted paths a nested module.
fn nest(modules: Vec<(&str, Module)>) -> Result<Group> {
    let (mut group, mut folders) = (Group::default(), BTreeMap::<&str, Vec<_>>::new());
    for (path, module) in modules {
        match path.split_once('.') {
            Some((folder, rest)) => folders.entry(folder).or_default().push((rest, module)),
            None => drop(group.members.insert(path.into(), module)),
        }
    }
    for (name, members) in folders {
        let module = Module::of_group(Some(name.into()), nest(members)?, Vec::new())?;
        if let Some(file) = group.members.insert(name.into(), module) {
            let message = format!("Both this file and a folder define the module {name}.");
            return Err(Diagnostic::error(file.sources()[0].start(), message).into());
        }
    }
    Ok(group)
}
