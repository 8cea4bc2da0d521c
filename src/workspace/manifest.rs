//! Reads `pannier.toml`, keeping the place of every word for later errors.

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Namespace, Word, module_name};

const TOP_KEYS: &[&str] = &["library", "executable", "test", "rule", "workspace", "dependencies"];
const WORKSPACE_KEYS: &[&str] = &["members", "flags", "version"];
const DEPENDENCY_KEYS: &[&str] = &["version", "overlay", "git", "rev", "url", "path", "blake3"];
const TARGET_KEYS: &[&str] = &[
    "path",
    "libraries",
    "flags",
    "crates",
    "c-sources",
    "link-flags",
    "module",
    "preprocess",
    "preprocess-inputs",
    "menhir",
];
const RULE_KEYS: &[&str] = &["command", "inputs", "outputs", "stdout", "env"];
const MODULE_KEYS: &[&str] = &["parameters", "recursive", "module"];

#[derive(Debug, Default)]
pub struct Manifest {
    pub targets: Vec<TargetEntry>,
    pub rules: Vec<RuleEntry>,
    pub members: Vec<Word>,
    pub flags: Vec<Word>,
    pub version: Option<Word>,
    pub dependencies: Vec<DependencyEntry>,
    pub packages: Vec<PackageEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Library,
    Executable,
    Test,
}

impl Section {
    pub fn key(self) -> &'static str {
        match self {
            Self::Library => "library",
            Self::Executable => "executable",
            Self::Test => "test",
        }
    }

    fn own_keys(self) -> &'static [&'static str] {
        match self {
            Self::Library => &["namespace", "parameters", "recursive"],
            Self::Executable => &["main"],
            Self::Test => &["main", "internals", "data", "env"],
        }
    }
}

#[derive(Debug)]
pub struct TargetEntry {
    pub section: Section,
    pub name: Word,
    pub path: Word,
    pub libraries: Vec<Word>,
    pub flags: Vec<Word>,
    pub main: Option<Word>,
    pub namespace: Namespace,
    pub options: ModuleEntry,
    pub crates: Vec<Word>,
    pub c_sources: Vec<Word>,
    pub link_flags: Vec<Word>,
    /// Rewriters and their arguments.
    pub preprocess: Vec<Word>,
    pub preprocess_inputs: Vec<Word>,
    /// If Menhir makes its parsers, the place that says so and its flags.
    pub menhir: Option<(Span, Vec<Word>)>,
    pub internals: Vec<Word>,
    pub data: Option<Vec<Word>>,
    pub variables: Variables,
}

/// Names of variables, each with a value unless it is passed on as it is.
pub type Variables = Vec<(Name, Option<Name>)>;

#[derive(Debug)]
pub struct RuleEntry {
    pub name: Word,
    /// A program and its arguments.
    pub command: Vec<Word>,
    pub inputs: Vec<Word>,
    pub outputs: Vec<Word>,
    pub stdout: Option<Word>,
    pub variables: Variables,
}

#[derive(Debug, Default)]
pub struct ModuleEntry {
    pub parameters: Vec<Word>,
    /// Where `recursive = true` stands.
    pub recursive: Option<Span>,
    pub modules: Vec<(Word, ModuleEntry)>,
}

impl ModuleEntry {
    /// Whether the members are initialised together, by a generated unit.
    pub fn is_instantiated(&self) -> bool {
        !self.parameters.is_empty() || self.recursive.is_some()
    }
}

/// A dependency that is a folder or a `.pack` file of this machine.
#[derive(Debug)]
pub struct DependencyEntry {
    pub path: Word,
    pub blake3: Option<Word>,
}

/// Any other dependency.
#[derive(Debug)]
pub struct PackageEntry {
    pub name: Word,
    pub version: Option<Word>,
    pub overlay: Option<Word>,
    /// If absent, it comes from the repositories.
    pub source: Option<PackageSource>,
}

#[derive(Clone, Copy, Debug)]
pub enum PackageSource {
    Git { address: Word, rev: Option<Word> },
    Url { address: Word, blake3: Option<Word> },
}

pub fn parse(file: SourcePath, bytes: &[u8]) -> Result<Manifest, Diagnostic> {
    let place = |range: std::ops::Range<usize>| Span::new(file, range.start as u32, range.end as u32);
    let text = str::from_utf8(bytes).map_err(|error| {
        Diagnostic::error(place(error.valid_up_to()..error.valid_up_to()), "A manifest must be UTF-8 text.")
    })?;
    let document = DeValue::Table(
        DeTable::parse(text)
            .map_err(|error| {
                let message = format!("This is not valid TOML: {}.", error.message().trim_end());
                Diagnostic::error(place(error.span().unwrap_or_default()), message)
            })?
            .into_inner(),
    );
    let document = Spanned::new(0..0, document);
    let top =
        Value { key: Word { text: "the manifest".into(), span: place(0..0) }, value: &document }.table(TOP_KEYS)?;

    let mut manifest = Manifest::default();
    for section in [Section::Library, Section::Executable, Section::Test] {
        for entry in top.entries(section.key())? {
            manifest.targets.push(target(section, entry)?);
        }
    }
    manifest.rules = top.entries("rule")?.into_iter().map(rule).collect::<Result<_, _>>()?;
    if let Some(workspace) = top.get("workspace") {
        let table = workspace.table(WORKSPACE_KEYS)?;
        (manifest.members, manifest.flags) = (table.words("members")?, table.words("flags")?);
        manifest.version = table.word("version")?;
    }
    for entry in top.entries("dependencies")? {
        dependency(entry, &mut manifest)?;
    }
    Ok(manifest)
}

fn dependency(entry: Value, manifest: &mut Manifest) -> Result<(), Diagnostic> {
    let name = entry.key;
    if let Ok(version) = entry.word() {
        manifest.packages.push(PackageEntry { name, version: Some(version), overlay: None, source: None });
        return Ok(());
    }
    entry.entries().map_err(|_| entry.expected("a constraint on its version, or a table,"))?;
    let table = entry.table(DEPENDENCY_KEYS)?;
    let (kind, allowed): (_, &[_]) =
        match ["path", "git", "url", "version"].into_iter().find(|key| table.get(key).is_some()) {
            Some(key @ "path") => (key, &["blake3"]),
            Some(key @ "git") => (key, &["rev", "version", "overlay"]),
            Some(key @ "url") => (key, &["blake3", "version", "overlay"]),
            Some(key) => (key, &["overlay"]),
            None => {
                return Err(Diagnostic::error(
                    name.span,
                    format!("The dependency {} has no version and no place.", name.text),
                )
                .note("Add version = \"*\" for a package, or else one of git, url and path."));
            }
        };
    if let Some(Value { key, .. }) =
        table.0.iter().find(|it| it.key.text != kind && !allowed.contains(&it.key.text.as_str()))
    {
        return Err(Diagnostic::error(key.span, format!("The key {} does not go with {kind}.", key.text)));
    }
    let (rev, blake3) = (table.word("rev")?, table.word("blake3")?);
    let git = table.word("git")?.map(|address| PackageSource::Git { address, rev });
    let source = git.or(table.word("url")?.map(|address| PackageSource::Url { address, blake3 }));
    let (version, overlay) = (table.word("version")?, table.word("overlay")?);
    match table.word("path")? {
        Some(path) => manifest.dependencies.push(DependencyEntry { path, blake3 }),
        None => manifest.packages.push(PackageEntry { name, version, overlay, source }),
    }
    Ok(())
}

fn target(section: Section, entry: Value) -> Result<TargetEntry, Diagnostic> {
    let name = entry.key;
    let table = entry.table(&[TARGET_KEYS, section.own_keys()].concat())?;
    let options = module(&table)?;
    let namespace = if section == Section::Library { namespace(&table, &options)? } else { Namespace::Flat };
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.' | '+' | '\'');
    if name.text.is_empty() || name.text.starts_with(['.', '-']) || !name.text.chars().all(is_plain) {
        return Err(Diagnostic::error(name.span, format!("{:?} cannot be the name of a target.", name.text.as_str()))
            .note("Use letters, digits, _ and -. The key path names the folder."));
    }
    if namespace != Namespace::Flat && module_name(&name.text).is_none() {
        return Err(Diagnostic::error(name.span, format!("The library {} has no valid module name.", name.text))
            .note("Start with a letter, and use letters, digits and _. The key path names the folder."));
    }
    Ok(TargetEntry {
        section,
        name,
        path: table.word("path")?.unwrap_or(name),
        libraries: table.words("libraries")?,
        flags: table.words("flags")?,
        main: table.word("main")?,
        namespace,
        options,
        crates: table.words("crates")?,
        c_sources: table.words("c-sources")?,
        link_flags: table.words("link-flags")?,
        preprocess: table.words("preprocess")?,
        preprocess_inputs: table.words("preprocess-inputs")?,
        menhir: match table.get("menhir").map(|value| (value.key.span, value.value.get_ref().as_bool())) {
            None | Some((_, Some(false))) => None,
            Some((span, Some(true))) => Some((span, Vec::new())),
            Some((span, None)) => Some((span, table.words("menhir")?)),
        },
        internals: table.words("internals")?,
        data: table.get("data").map(|_| table.words("data")).transpose()?,
        variables: table.variables()?,
    })
}

fn rule(entry: Value) -> Result<RuleEntry, Diagnostic> {
    let (name, table) = (entry.key, entry.table(RULE_KEYS)?);
    let command = match table.word("command") {
        Ok(Some(line)) => vec![Word { text: "sh".into(), ..line }, Word::implied("-c"), line],
        _ => table.words("command")?,
    };
    let (outputs, stdout) = (table.words("outputs")?, table.word("stdout")?);
    let lacks = |what| Diagnostic::error(name.span, format!("The rule {} has no {what}.", name.text));
    if command.is_empty() {
        return Err(lacks("command").note("Add command = [\"PROGRAM\", \"ARGUMENT\"], or one string for the shell."));
    }
    if outputs.is_empty() && stdout.is_none() {
        return Err(lacks("output").note("List what it writes under outputs, or name a file under stdout."));
    }
    Ok(RuleEntry { name, command, inputs: table.words("inputs")?, outputs, stdout, variables: table.variables()? })
}

fn namespace(table: &Table, options: &ModuleEntry) -> Result<Namespace, Diagnostic> {
    let Some(word) = table.word("namespace")? else {
        return Ok(if options.is_instantiated() { Namespace::Pack } else { Namespace::Alias });
    };
    match word.text.as_str() {
        "pack" => Ok(Namespace::Pack),
        "alias" | "flat" if options.is_instantiated() => {
            Err(Diagnostic::error(word.span, "A library with parameters, or a recursive one, is always a pack.")
                .note("Remove this key, or set it to \"pack\"."))
        }
        "alias" => Ok(Namespace::Alias),
        "flat" => Ok(Namespace::Flat),
        other => Err(Diagnostic::error(word.span, format!("Unknown namespace {other:?}."))
            .suggest(other, ["alias", "pack", "flat"])
            .note("The namespaces are \"alias\", \"pack\" and \"flat\".")),
    }
}

fn module(table: &Table) -> Result<ModuleEntry, Diagnostic> {
    let mut modules = Vec::new();
    for entry in table.entries("module")? {
        modules.push((entry.key, module(&entry.table(MODULE_KEYS)?)?));
    }
    let recursive = match table.get("recursive") {
        Some(value) => {
            value.value.get_ref().as_bool().ok_or_else(|| value.expected("true or false"))?.then_some(value.key.span)
        }
        None => None,
    };
    Ok(ModuleEntry { parameters: table.words("parameters")?, recursive, modules })
}

/// A value and the key that it stands under.
#[derive(Clone, Copy)]
struct Value<'a> {
    key: Word,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    fn place(self, range: std::ops::Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32, ..self.key.span }
    }

    fn expected(self, what: &str) -> Diagnostic {
        let message = format!("Expected {what} for {}, but found: {}.", self.key.text, self.value.get_ref().type_str());
        Diagnostic::error(self.place(self.value.span()), message)
    }

    /// The entries of a table, in the order written.
    fn entries(self) -> Result<Vec<Self>, Diagnostic> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let mut entries: Vec<Self> = table
            .iter()
            .map(|(key, value)| Self {
                key: Word { text: Name::from(key.get_ref()), span: self.place(key.span()) },
                value,
            })
            .collect();
        entries.sort_by_key(|entry| entry.key.span.start);
        Ok(entries)
    }

    fn table(self, known: &[&str]) -> Result<Table<'a>, Diagnostic> {
        let entries = self.entries()?;
        match entries.iter().find(|entry| !known.contains(&entry.key.text.as_str())) {
            None => Ok(Table(entries)),
            Some(Self { key, .. }) => {
                Err(Diagnostic::error(key.span, format!("Unknown key {} in {}.", key.text, self.key.text))
                    .suggest(&key.text, known)
                    .note(format!("The keys here are {}.", known.join(", "))))
            }
        }
    }

    fn word(self) -> Result<Word, Diagnostic> {
        let text = self.value.get_ref().as_str().ok_or_else(|| self.expected("a string"))?;
        Ok(Word { text: text.into(), span: self.place(self.value.span()) })
    }
}

/// A table all of whose keys are known.
struct Table<'a>(Vec<Value<'a>>);

impl<'a> Table<'a> {
    fn get(&self, key: &str) -> Option<Value<'a>> {
        self.0.iter().find(|entry| entry.key.text == key).copied()
    }

    fn entries(&self, key: &str) -> Result<Vec<Value<'a>>, Diagnostic> {
        self.get(key).map_or(Ok(Vec::new()), Value::entries)
    }

    fn word(&self, key: &str) -> Result<Option<Word>, Diagnostic> {
        self.get(key).map(Value::word).transpose()
    }

    fn words(&self, key: &str) -> Result<Vec<Word>, Diagnostic> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        let items = list.value.get_ref().as_array().ok_or_else(|| list.expected("a list of strings"))?;
        items.iter().map(|value| Value { value, ..list }.word()).collect()
    }

    /// The key `env`: a list of names, or a table of values.
    fn variables(&self) -> Result<Variables, Diagnostic> {
        match self.entries("env") {
            Ok(entries) => entries.into_iter().map(|entry| Ok((entry.key.text, Some(entry.word()?.text)))).collect(),
            Err(_) => Ok(self.words("env")?.into_iter().map(|name| (name.text, None)).collect()),
        }
    }
}

/// Every key that a table of a manifest may have.
pub fn keys() -> impl Iterator<Item = &'static str> {
    let sections = [Section::Library, Section::Executable, Section::Test].map(Section::own_keys);
    sections
        .into_iter()
        .chain([WORKSPACE_KEYS, DEPENDENCY_KEYS, TARGET_KEYS, RULE_KEYS, MODULE_KEYS])
        .flatten()
        .copied()
}
