//! `%{...}` variables, and the conditions and ordered sets that are written with them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use pannier_base::Name;

use super::sexp::{self, Kind, Piece, Sexp};
use super::stanza::Fields;
use super::tree::Folder;
use super::{Fault, Reader, Result, sets};
use crate::files;
use crate::workspace::Word;

/// What the compiler that pannier stands in for says of itself.
const CONFIGURATION: &[(&str, &str)] = &[
    ("ocaml_version", "5.3.0"),
    ("version", "5.3.0"),
    ("architecture", "amd64"),
    ("system", "linux"),
    ("model", "default"),
    ("os_type", "Unix"),
    ("arch_sixtyfour", "true"),
    ("word_size", "64"),
    ("int_size", "63"),
    ("flambda", "false"),
    ("ccomp_type", "cc"),
    ("context_name", "default"),
    ("ext_obj", ".o"),
    ("ext_asm", ".s"),
    ("ext_lib", ".a"),
    ("ext_dll", ".so"),
    ("ext_exe", ""),
    ("ext_plugin", ".cmxs"),
    ("null", "/dev/null"),
    ("ocaml", "ocaml"),
    ("cc", "cc"),
    ("make", "make"),
    ("oxcaml_supported", "true"),
    ("flat_float_array", "true"),
    ("ignoring_promoted_rules", "false"),
    ("dune_version", "3.22.0"),
];

#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    /// From the workspace's root. As text, it is relative to the folder in which an action runs.
    Path(Name),
}

pub struct Scope<'a> {
    pub reader: &'a Reader<'a>,
    pub folder: &'a Folder,
    /// Where relative paths start.
    pub base: Name,
    pub named: BTreeMap<String, Vec<Value>>,
    /// The files that variables have asked for.
    pub dependencies: RefCell<Vec<Word>>,
}

impl<'a> Scope<'a> {
    pub fn new(reader: &'a Reader<'a>, folder: &'a Folder) -> Self {
        Self { reader, folder, base: folder.path, named: BTreeMap::new(), dependencies: RefCell::default() }
    }

    pub fn show(&self, value: &Value) -> String {
        match value {
            Value::Text(text) => text.clone(),
            Value::Path(path) => relative(self.base, *path),
        }
    }

    pub fn resolve(&self, value: &Value) -> Name {
        match value {
            Value::Text(text) => files::join(&self.base, text),
            Value::Path(path) => *path,
        }
    }

    /// A variable that stands alone and unquoted may be several values. Any other text is one.
    pub fn values(&self, text: &Sexp) -> Result<Vec<Value>> {
        let Kind::Text { pieces, quoted } = &text.kind else {
            return Err(text.error("A text is expected here.").into());
        };
        if let ([Piece::Variable(name)], false) = (&pieces[..], quoted) {
            return self.variable(name, text);
        }
        let mut whole = String::new();
        for piece in pieces {
            match piece {
                Piece::Literal(literal) => whole += literal,
                Piece::Variable(name) => {
                    whole +=
                        &self.variable(name, text)?.iter().map(|value| self.show(value)).collect::<Vec<_>>().join(" ");
                }
            }
        }
        Ok(vec![Value::Text(whole)])
    }

    pub fn value(&self, text: &Sexp) -> Result<Value> {
        let [value] =
            self.values(text)?.try_into().map_err(|_| text.error("This must stand for exactly one value."))?;
        Ok(value)
    }

    pub fn texts(&self, items: &[Sexp]) -> Result<Vec<String>> {
        let values = items.iter().map(|item| self.values(item)).collect::<Result<Vec<_>>>()?;
        Ok(values.iter().flatten().map(|value| self.show(value)).collect())
    }

    pub fn text(&self, text: &Sexp) -> Result<String> {
        Ok(self.texts(std::slice::from_ref(text))?.join(" "))
    }

    pub fn path(&self, text: &Sexp) -> Result<Name> {
        Ok(self.resolve(&self.value(text)?))
    }

    /// Records that an action reads this file.
    pub fn depend(&self, path: Name, place: &Sexp) -> Name {
        self.dependencies.borrow_mut().push(Word { text: path, span: place.span });
        path
    }

    fn variable(&self, name: &str, place: &Sexp) -> Result<Vec<Value>> {
        let text = |text: &str| Ok(vec![Value::Text(text.to_owned())]);
        let file = |relative: &str| files::join(&self.folder.path, relative);
        let read = |path: &str| -> Result<String> {
            let bytes = self.reader.bytes(Word { text: file(path), span: place.span })?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        let setting = |name: &str| CONFIGURATION.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
        if let Some(values) = self.named.get(name) {
            return Ok(values.clone());
        }
        match name.split_once(':').unwrap_or((name, "")) {
            ("profile", "") => text(self.reader.profile),
            ("project_root", "") => Ok(vec![Value::Path(self.folder.project.root)]),
            ("workspace_root", "") => Ok(vec![Value::Path(self.reader.root)]),
            ("dep" | "exe" | "path", path) => Ok(vec![Value::Path(self.depend(file(path), place))]),
            ("bin", program) => Ok(vec![self.program(program)?.map_or(Value::Text(program.into()), Value::Path)]),
            ("read", path) => text(&read(path)?),
            ("read-lines" | "read-strings", path) => {
                Ok(read(path)?.lines().map(|line| Value::Text(line.into())).collect())
            }
            ("version", package) if !package.is_empty() => text(&self.folder.project.version.unwrap_or_default()),
            ("lib-available", library) => text(&self.reader.is_available(self.folder, library.into()).to_string()),
            ("bin-available", program) => {
                text(&(self.program(program)?.is_some() || super::run::on_path(program).is_some()).to_string())
            }
            ("env", setting) => {
                let (variable, default) = setting.split_once('=').unwrap_or((setting, ""));
                let set = self.settings()?.into_iter().rfind(|(name, _)| name.literal() == Some(variable));
                // A value with variables in it could lead back here.
                match set.filter(|(_, value)| value.literal().is_some()) {
                    Some((_, value)) => self.values(value),
                    None => text(self.reader.files.variable(variable.into()).as_deref().unwrap_or(default)),
                }
            }
            ("ocaml-config", name) | (name, "") if let Some(value) = setting(name) => text(value),
            _ => Err(Fault::Unsupported(place.error(format!("The variable %{{{name}}} is unknown or unsupported.")))),
        }
    }

    pub fn is_enabled(&self, fields: &Fields) -> Result<bool> {
        let holds = |field| fields.one(field)?.map_or(Ok(true), |condition| self.holds(condition));
        Ok(holds("enabled_if")? && holds("build_if")?)
    }

    /// The workspace's program that has this name: in the `binaries` of an enclosing `env`, or as its public name.
    pub fn program(&self, name: &str) -> Result<Option<Name>> {
        for (folder, fields) in self.folder.environments.iter().rev() {
            for binary in fields.items("binaries") {
                let (file, alias) = match binary.list() {
                    Some([file, word, alias]) if word.keyword() == Some("as") => (file, alias),
                    _ => (binary, binary),
                };
                let last = alias.literal().and_then(|path| path.rsplit('/').next());
                if last.is_some_and(|last| last.strip_suffix(".exe").unwrap_or(last) == name) {
                    return Ok(Some(files::join(folder, &self.text(file)?)));
                }
            }
        }
        Ok(self.reader.public_program(name))
    }

    /// The names and values in the `env-vars` of the enclosing `env` stanzas, outermost first.
    fn settings(&self) -> Result<Vec<(&'a Sexp, &'a Sexp)>> {
        let pair = |setting: &'a Sexp| match setting.list() {
            Some([name, value]) => Ok((name, value)),
            _ => Err(setting.error("(NAME value) is expected here.").into()),
        };
        self.folder.environments.iter().flat_map(|(_, fields)| fields.items("env-vars")).map(pair).collect()
    }

    /// What actions and tests have in their environment, where a later value replaces an earlier.
    pub fn variables(&self) -> Result<Vec<(String, String)>> {
        self.settings()?.into_iter().map(|(name, value)| Ok((self.text(name)?, self.text(value)?))).collect()
    }

    pub fn holds(&self, condition: &Sexp) -> Result<bool> {
        match condition.form() {
            Some(("and", parts)) => parts.iter().try_fold(true, |all, part| Ok(all && self.holds(part)?)),
            Some(("or", parts)) => parts.iter().try_fold(false, |any, part| Ok(any || self.holds(part)?)),
            Some(("not", [part])) => Ok(!self.holds(part)?),
            // dune compares the texts, also those of versions.
            Some((operator @ ("=" | "<>" | "<" | "<=" | ">" | ">="), [left, right])) => {
                let order = self.text(left)?.cmp(&self.text(right)?);
                Ok(operator.contains(if order.is_lt() {
                    '<'
                } else if order.is_gt() {
                    '>'
                } else {
                    '='
                }))
            }
            _ => self.text(condition)?.parse().map_err(|_| condition.error("This must be true or false.").into()),
        }
    }

    /// An ordered set whose words pass through `normalise`.
    pub fn set_of(&self, items: &[Sexp], standard: &[Word], normalise: &dyn Fn(String) -> Name) -> Result<Vec<Word>> {
        sets::ordered(items, standard, &|item| match item.form() {
            Some((_, [file])) => {
                let path = self.path(file)?;
                let included = sexp::parse(path, &self.reader.bytes(Word { text: path, span: file.span })?)?;
                sets::ordered(&included, standard, &|item| {
                    Ok(vec![Word { text: normalise(self.text(item)?), span: file.span }])
                })
            }
            _ => {
                let texts = self.texts(std::slice::from_ref(item))?;
                Ok(texts.into_iter().map(|text| Word { text: normalise(text), span: item.span }).collect())
            }
        })
    }

    /// The value of a field that is an ordered set, where `:standard` is what the `env` stanzas make of `initial`.
    pub fn inherited_set(&self, own: Option<&[Sexp]>, setting: &str, initial: &[&str]) -> Result<Vec<Word>> {
        let mut words: Vec<Word> = initial.iter().map(|word| Word::implied(word)).collect();
        let inherited = self.folder.environments.iter().filter_map(|(at, fields)| Some((*at, fields.get(setting)?)));
        for (base, items) in inherited.chain(own.map(|items| (self.base, items))) {
            words = Scope { base, ..Scope::new(self.reader, self.folder) }
                .set_of(items, &words, &|text| Name::from(&text))?;
        }
        Ok(words)
    }
}

/// The way from the folder `from` to `to`, both of which start at the root.
pub fn relative(from: Name, to: Name) -> String {
    let steps = |path: Name| path.as_str().split('/').filter(|step| !step.is_empty());
    let shared = steps(from).zip(steps(to)).take_while(|(a, b)| a == b).count();
    let way: Vec<&str> = steps(from).skip(shared).map(|_| "..").chain(steps(to).skip(shared)).collect();
    match (to.starts_with('/'), way.is_empty()) {
        (true, _) => to.to_string(),
        (false, true) => ".".to_owned(),
        (false, false) => way.join("/"),
    }
}
