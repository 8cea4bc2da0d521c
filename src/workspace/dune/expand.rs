//! `%{...}` variables, and the conditions and ordered sets that are written with them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use pannier_base::{Name, SourcePath};

use super::sexp::{self, Piece, Sexp, Shape};
use super::stanza::Fields;
use super::stubs::Language;
use super::tree::Folder;
use super::{Reader, Result, configuration, project, sets};
use crate::workspace::{File, Want, Word, toolchain};

#[derive(Clone, Debug)]
pub enum Value {
    /// Any bytes.
    Text(OsString),
    /// From the workspace's root. As text, it is relative to the folder in which an action runs.
    Path(SourcePath),
}

pub struct Scope<'a> {
    pub reader: &'a Reader<'a>,
    pub folder: &'a Folder,
    /// Where relative paths start.
    pub base: SourcePath,
    pub named: BTreeMap<String, Vec<Value>>,
    /// What variables and `deps` fields have asked for.
    pub inputs: RefCell<Vec<Want>>,
    /// The program that its action tests.
    pub tested: Option<SourcePath>,
}

fn texts<T: AsRef<OsStr>>(texts: impl IntoIterator<Item = T>) -> Result<Vec<Value>> {
    Ok(texts.into_iter().map(|text| Value::Text(text.as_ref().to_owned())).collect())
}

impl<'a> Scope<'a> {
    pub fn new(reader: &'a Reader<'a>, folder: &'a Folder) -> Self {
        Self { reader, folder, base: folder.path, named: BTreeMap::new(), inputs: RefCell::default(), tested: None }
    }

    pub fn show(&self, value: &Value) -> OsString {
        match value {
            Value::Text(text) => text.clone(),
            Value::Path(path) => path.seen_from(self.base).into(),
        }
    }

    pub fn resolve(&self, value: &Value) -> SourcePath {
        match value {
            Value::Text(text) => self.base.join(&text.to_string_lossy()),
            Value::Path(path) => *path,
        }
    }

    /// A variable that stands alone and unquoted may be several values. Any other text is one.
    pub fn values(&self, text: &Sexp) -> Result<Vec<Value>> {
        let Shape::Text { pieces, quoted } = &text.shape else {
            return Err(text.error("A text is expected here.").into());
        };
        if let ([Piece::Variable(name)], false) = (&pieces[..], quoted) {
            return self.variable(name, text);
        }
        let mut whole = OsString::new();
        for piece in pieces {
            match piece {
                Piece::Literal(literal) => whole.push(OsStr::from_bytes(literal)),
                Piece::Variable(name) => whole.push(self.joined(&self.variable(name, text)?)),
            }
        }
        Ok(vec![Value::Text(whole)])
    }

    fn joined(&self, values: &[Value]) -> OsString {
        values.iter().map(|value| self.show(value)).collect::<Vec<_>>().join(OsStr::new(" "))
    }

    pub fn texts(&self, items: &[Sexp]) -> Result<Vec<OsString>> {
        let values = items.iter().map(|item| self.values(item)).collect::<Result<Vec<_>>>()?;
        Ok(values.iter().flatten().map(|value| self.show(value)).collect())
    }

    pub fn text(&self, text: &Sexp) -> Result<OsString> {
        Ok(self.joined(&self.values(text)?))
    }

    /// A text that is a name, a flag or the like.
    pub fn string(&self, text: &Sexp) -> Result<String> {
        Ok(self.text(text)?.to_string_lossy().into_owned())
    }

    pub fn path(&self, text: &Sexp) -> Result<Word<SourcePath>> {
        match &self.values(text)?[..] {
            [value] => Ok(Word { text: self.resolve(value), span: text.span }),
            _ => Err(text.error("This must stand for exactly one value.").into()),
        }
    }

    pub fn want(&self, input: Want) {
        self.inputs.borrow_mut().push(input);
    }

    /// Records that an action reads a file.
    pub fn depend(&self, path: Word<SourcePath>) -> Result<SourcePath> {
        self.inputs.borrow_mut().extend(self.reader.input(path)?);
        Ok(path.text)
    }

    fn depend_on(&self, file: Arc<File>) -> Result<Vec<Value>> {
        let path = file.path;
        self.want(Want::File(file));
        Ok(vec![Value::Path(path)])
    }

    fn variable(&self, name: &str, place: &Sexp) -> Result<Vec<Value>> {
        let (reader, span) = (self.reader, place.span);
        let file = |relative: &str| Word { text: self.folder.path.join(relative), span };
        let answer = |holds: bool| texts([holds.to_string()]);
        if let Some(values) = self.named.get(name) {
            return Ok(values.clone());
        }
        match name.split_once(':').unwrap_or((name, "")) {
            ("profile", "") => texts([reader.profile_in(self.folder).as_str()]),
            ("project_root", "") => Ok(vec![Value::Path(self.folder.project.root)]),
            ("workspace_root", "") => Ok(vec![Value::Path(self.folder.home().unwrap_or(reader.root))]),
            ("ignoring_promoted_rules", "") => answer(reader.settings.is_release || self.folder.released.is_some()),
            ("dune-warnings", "") => texts(configuration::strict_warnings(project::LANGUAGE)),
            ("inline_tests", "") => {
                let set = self.folder.environments.iter().rev().find_map(|(_, fields)| fields.literal("inline_tests"));
                texts([set.unwrap_or(if reader.profile_in(self.folder) == "release" { "disabled" } else { "enabled" })])
            }
            (compiler @ ("cc" | "cxx"), "") => {
                let flags = self.compiler_flags(if compiler == "cc" { Language::C } else { Language::Cxx }, None)?;
                let compiler = reader.settings.platform.tool("cc");
                texts([&*compiler].into_iter().chain(flags.iter().map(|flag| flag.text.as_str())))
            }
            ("ocaml_where", "") | ("ocaml-config", "standard_library" | "standard_library_default") => {
                self.inputs.borrow_mut().extend(toolchain::files().map(Want::File));
                Ok(vec![Value::Path(toolchain::folder())])
            }
            ("exe", path) => {
                self.want(Want::Runnable(file(path).text));
                Ok(vec![Value::Path(self.depend(file(path))?)])
            }
            ("dep" | "path", path) => Ok(vec![Value::Path(self.depend(file(path))?)]),
            ("bin", tool @ ("ocaml" | "ocamlopt" | "ocamllex" | "ocamlyacc")) => texts([tool]),
            ("bin", path) if path.contains('/') => Ok(vec![Value::Path(self.depend(file(path))?)]),
            ("bin", program) => self.depend_on(self.required_program(Word { text: program.into(), span })?),
            ("lib" | "libexec" | "lib-private" | "libexec-private", rest)
                if let Some((library, path)) = rest.split_once(':') =>
            {
                self.depend_on(reader.file_of_library(self.folder, Word { text: library.into(), span }, path)?)
            }
            (entry @ ("os_version" | "os_distribution" | "os_family"), "") => {
                let release = reader.files.read("/etc/os-release".into()).unwrap_or_default();
                texts([configuration::of_system(entry, &String::from_utf8_lossy(&release))])
            }
            ("read", path) => texts([OsStr::from_bytes(&reader.read(file(path))?)]),
            ("read-lines", path) => texts(self.lines(file(path))?.iter().map(|line| OsStr::from_bytes(line))),
            ("read-strings", path) => texts(self.strings(file(path), place)?),
            ("version", package) if !package.is_empty() => texts([reader
                .version_of(self.folder, Word { text: package.into(), span })?
                .unwrap_or_default()
                .as_str()]),
            ("lib-available", library) => answer(reader.is_available(self.folder, library.into())?),
            ("bin-available", program) => answer(self.program(Word { text: program.into(), span })?.is_some()),
            ("file-available", path) => answer(reader.is_made(file(path).text)? || reader.is_source(file(path).text)?),
            ("env", setting) => self.environment_variable(setting),
            ("ocaml-config", name) | (name, "")
                if let Some(value) = configuration::value(name, reader.settings.platform) =>
            {
                texts(value.split(' '))
            }
            _ => Err(place.error(format!("The variable %{{{name}}} is unknown or unsupported.")).into()),
        }
    }

    fn lines(&self, file: Word<SourcePath>) -> Result<Vec<Vec<u8>>> {
        let bare = |line: &[u8]| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line).to_vec();
        Ok(self.reader.read(file)?.split_inclusive(|&byte| byte == b'\n').map(bare).collect())
    }

    /// The lines of a file, each read as if it stood between quotes.
    fn strings(&self, file: Word<SourcePath>, place: &Sexp) -> Result<Vec<OsString>> {
        let quoted: Vec<_> = self.lines(file)?.iter().map(|line| [b"\"", &line[..], b"\" "].concat()).collect();
        self.texts(&sexp::parse(file.text, &quoted.concat()).map_err(|error| place.error(error.message))?)
    }

    /// The value of `%{env:NAME=DEFAULT}`.
    fn environment_variable(&self, setting: &str) -> Result<Vec<Value>> {
        let (reader, (variable, default)) = (self.reader, setting.split_once('=').unwrap_or((setting, "")));
        // A setting's value sees the settings of the stanzas around its own.
        let set = self.settings()?.into_iter().rev().filter(|(name, _)| name.literal() == Some(variable));
        let unread =
            |(_, value): (_, &Sexp)| reader.unless_pending(format!("{:?}", value.span).into(), || self.values(value));
        let is_shown = self.folder.released.is_none() || crate::packages::VARIABLES.contains(&variable);
        let outer = || is_shown.then(|| reader.files.variable(variable.into())).flatten();
        set.into_iter().find_map(unread).unwrap_or_else(|| texts([outer().unwrap_or(default.into())]))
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
    pub fn variables(&self) -> Result<Vec<(OsString, OsString)>> {
        let value = |value: &Sexp| self.reader.unless_pending(format!("{:?}", value.span).into(), || self.text(value));
        self.settings()?
            .into_iter()
            .map(|(name, it)| Ok((self.text(name)?, value(it).transpose()?.unwrap_or_default())))
            .collect()
    }

    /// Whether the condition in a field holds. A stanza that lacks the field has none.
    pub fn condition(&self, fields: &Fields, name: &str) -> Result<bool> {
        fields.one(name)?.map_or(Ok(true), |condition| self.holds(condition))
    }

    pub fn holds(&self, condition: &Sexp) -> Result<bool> {
        match condition.form() {
            Some(("and", parts)) => parts.iter().try_fold(true, |all, part| Ok(all && self.holds(part)?)),
            Some(("or", parts)) => parts.iter().try_fold(false, |any, part| Ok(any || self.holds(part)?)),
            Some(("not", [part])) => Ok(!self.holds(part)?),
            // dune compares the texts, also those of versions.
            Some((operator @ ("=" | "<>" | "<" | "<=" | ">" | ">="), [left, right])) => {
                let order = self.text(left)?.cmp(&self.text(right)?);
                Ok(operator.contains(['<', '=', '>'][(order as i8 + 1) as usize]))
            }
            _ => self.string(condition)?.parse().map_err(|_| condition.error("This must be true or false.").into()),
        }
    }

    pub fn set_of(&self, items: &[Sexp], standard: &[Word]) -> Result<Vec<Word>> {
        self.set_with(items, standard, &|text| text.into())
    }

    /// An ordered set whose words pass through `normalise`.
    pub fn set_with(&self, items: &[Sexp], standard: &[Word], normalise: &dyn Fn(&str) -> Name) -> Result<Vec<Word>> {
        let words = |item: &Sexp, span| {
            let texts = self.texts(std::slice::from_ref(item))?;
            Ok(texts.iter().map(|text| Word { text: normalise(&text.to_string_lossy()), span }).collect())
        };
        sets::ordered(items, standard, &|item| match item.form() {
            Some((_, [file])) => sets::ordered(&self.included(file)?, standard, &|item| words(item, file.span)),
            _ => words(item, item.span),
        })
    }

    /// The S-expressions in the file that a text names.
    pub fn included(&self, file: &Sexp) -> Result<Vec<Sexp>> {
        let path = self.path(file)?;
        Ok(sexp::parse(path.text, &self.reader.read(path)?)?)
    }

    /// The value of a field that is an ordered set, where `:standard` is what the `env` stanzas make of `initial`.
    pub fn inherited_set(&self, own: Option<&[Sexp]>, setting: &str, initial: &[&str]) -> Result<Vec<Word>> {
        let mut words: Vec<Word> = initial.iter().map(|word| Word::implied(word)).collect();
        for (at, items) in self.folder.environments.iter().filter_map(|(at, fields)| Some((at, fields.get(setting)?))) {
            let outer = Scope::new(self.reader, &self.reader.folders[at]);
            words = outer.set_of(items, &words)?;
            self.inputs.borrow_mut().extend(outer.inputs.take());
        }
        own.map_or(Ok(words.clone()), |items| self.set_of(items, &words))
    }
}
