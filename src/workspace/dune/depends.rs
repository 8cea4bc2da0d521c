//! What dune's and opam's files say about the packages that a project needs.

use std::collections::{BTreeMap, BTreeSet};

use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_packages::opam::{self, Relation, Value, Version};
use pannier_packages::request::{Pin, Request, Requirement};
use pannier_packages::sources::Source;

use super::project::Project;
use super::sexp::{self, Sexp};
use super::stanza::Fields;
use super::tree::Tree;
use super::{PROJECT_FILE, WORKSPACE_FILE};
use crate::files::{self, Files, Filter};
use crate::workspace::declared::from_folder;
use crate::workspace::{Declared, Definition, Repository};

type Result<T> = std::result::Result<T, Diagnostic>;

/// The folder in which `dune pkg` keeps its own choice of packages.
const DUNE_LOCK: &str = "dune.lock";

/// One of a project's packages.
#[derive(Default)]
struct Own {
    version: Option<Version>,
    opam: opam::File,
    depends: Vec<Requirement>,
    conflicts: Vec<Requirement>,
    optional: Vec<Requirement>,
}

impl Tree {
    pub fn declared(&self, files: &Files) -> Declared {
        let mut declared = Declared::default();
        declared.fault = self.declare(files, SourcePath::default(), &mut declared).err();
        declared
    }

    /// A vendored project's packages are the workspace's own too, and ask for nothing, as under dune.
    fn declare(&self, files: &Files, root: SourcePath, declared: &mut Declared) -> Result<()> {
        add_workspace_file(files, root, declared)?;
        for folder in self.folders.values().filter(|folder| folder.project.root == folder.path) {
            match folder.vendored {
                true => declared.request.own.extend(folder.project.packages.keys().map(|name| name.to_string())),
                false => add_project(files, &folder.project, &mut declared.request)?,
            }
        }
        for file in files.files(root.join(DUNE_LOCK), Filter::new("*.pkg")).unwrap_or_default() {
            let fields = Fields::unchecked(Span::default(), &stanzas(files, root.join(DUNE_LOCK).join(&file))?);
            let name = file.split('.').next().unwrap_or_default().to_owned();
            declared.request.preferred.extend(fields.literal("version").map(|version| (name, version.into())));
        }
        Ok(())
    }
}

pub fn stanzas(files: &Files, path: SourcePath) -> Result<Vec<Sexp>> {
    sexp::parse(path, &files.read(path).map_err(|cause| files::unreadable(path, &cause))?)
}

pub fn opam_file(files: &Files, path: SourcePath) -> Result<opam::File> {
    opam::File::parse(path, &files.read(path).map_err(|cause| files::unreadable(path, &cause))?)
}

/// The opam files of a project, by their packages.
pub fn opam_files(files: &Files, root: SourcePath) -> BTreeMap<String, SourcePath> {
    let each = |folder: SourcePath| {
        let names = files.files(folder, Filter::new("[!.]*.opam")).unwrap_or_default();
        names.into_iter().map(move |name| (folder.join(&name).stem_and_extension().0.to_owned(), folder.join(&name)))
    };
    each(root.join("opam")).chain(each(root)).collect()
}

fn project_at(files: &Files, top: SourcePath) -> Result<Project> {
    if files.is_file(top.join(PROJECT_FILE)) { Project::read(files, top) } else { Ok(Project::implied(top)) }
}

/// The name that the project at the top of a folder gives itself.
pub fn project_name(files: &Files, top: SourcePath) -> Option<String> {
    let stanzas = stanzas(files, top.join(PROJECT_FILE)).ok()?;
    Fields::unchecked(Span::default(), &stanzas).literal("name").map(|name| name.to_string())
}

/// Adds the project at the top of a folder.
pub fn add_folder(files: &Files, top: SourcePath, request: &mut Request) -> Result<()> {
    add_project(files, &project_at(files, top)?, request)
}

fn add_project(files: &Files, project: &Project, request: &mut Request) -> Result<()> {
    let packages = packages(files, project)?;
    add_pins(project, packages.values(), request)?;
    for (name, package) in packages {
        request.depends.extend(package.depends);
        request.conflicts.extend(package.conflicts);
        request.own.insert(name);
    }
    for name in files.files(project.root, Filter::new("*.opam.locked/opam.locked")).unwrap_or_default() {
        for item in opam_file(files, project.root.join(&name))?.items("depends") {
            let (name, filters) = item.unfiltered();
            let version =
                filters.iter().flat_map(|it| if let Value::All(parts) = it { parts } else { std::slice::from_ref(it) });
            let exact = |it: &Value| {
                if let Value::Bound(Relation::Equal, version) = it { version.text().map(Version::from) } else { None }
            };
            request.preferred.extend(name.text().map(str::to_owned).zip(version.into_iter().find_map(exact)));
        }
    }
    Ok(())
}

/// What a pinned package's own sources say of it. If none of their packages has its name, it stands for them all.
pub fn definition(files: &Files, top: SourcePath, name: &str) -> Result<Definition> {
    let project = project_at(files, top)?;
    let (mut packages, mut request) = (packages(files, &project)?, Request::default());
    let (chosen, siblings): (Vec<_>, BTreeSet<_>) = match packages.remove(name) {
        Some(package) => (vec![package], packages.keys().cloned().collect()),
        None => (packages.values_mut().map(std::mem::take).collect(), BTreeSet::new()),
    };
    add_pins(&project, chosen.iter(), &mut request)?;
    let only = chosen.first().filter(|_| chosen.len() == 1);
    let mut file = only.map(|it| it.opam.clone()).unwrap_or_default();
    let is_outside =
        |it: &&Requirement| !it.names().iter().all(|&it| packages.contains_key(it) && !siblings.contains(it));
    let all = |part: fn(&Own) -> &Vec<Requirement>| {
        chosen.iter().flat_map(part).filter(is_outside).map(|it| it.formula.clone()).collect()
    };
    file.set("depends", all(|it| &it.depends));
    file.set("conflicts", all(|it| &it.conflicts));
    file.set("depopts", all(|it| &it.optional));
    Ok(Definition { version: only.and_then(|it| it.version.clone()), file, pins: request.pins, siblings })
}

fn packages(files: &Files, project: &Project) -> Result<BTreeMap<String, Own>> {
    let (mut packages, mut paths) = (BTreeMap::<String, Own>::new(), opam_files(files, project.root));
    // A file called `opam` is that of the project's one package.
    if paths.is_empty() && project.packages.len() <= 1 && files.is_file(project.root.join("opam")) {
        let name = project.packages.keys().next().map_or("opam", |name| name.as_str());
        paths.insert(name.to_owned(), project.root.join("opam"));
    }
    for (name, path) in paths {
        let opam = opam_file(files, path)?;
        let [depends, conflicts, optional] =
            ["depends", "conflicts", "depopts"].map(|field| requirements(&opam, field));
        packages
            .insert(name, Own { version: opam.text("version").map(Version::from), opam, depends, conflicts, optional });
    }
    for (written, arguments) in project.fields.each("package") {
        let fields = Fields::unchecked(written.span, arguments);
        let name = fields.required("name")?.word()?.text;
        let own = packages.entry(name.to_string()).or_default();
        own.version = project.packages[&name].map(|version| version.as_str().into()).or(own.version.take());
        for (field, all) in
            [("depends", &mut own.depends), ("conflicts", &mut own.conflicts), ("depopts", &mut own.optional)]
        {
            // An opam file that dune writes may be behind.
            all.retain(|_| project.generates_opam_files().is_none() || !fields.has(field));
            all.extend(fields.items(field).iter().map(requirement).collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(packages)
}

/// The items of a field, each with its place.
pub fn requirements(file: &opam::File, name: &str) -> Vec<Requirement> {
    let Some(field) = file.field(name) else { return Vec::new() };
    let spans = field.item_spans.iter().copied().chain([field.span]);
    field
        .value
        .items()
        .iter()
        .zip(spans)
        .map(|(formula, span)| Requirement { formula: formula.clone(), span })
        .collect()
}

fn requirement(written: &Sexp) -> Result<Requirement> {
    let formula = match written.form() {
        Some(("or", parts)) => {
            let parts = parts.iter().map(|part| Ok(requirement(part)?.formula));
            Value::Group(vec![Value::Any(parts.collect::<Result<_>>()?)])
        }
        _ => match written.list() {
            None => Value::String(written.word()?.text.to_string()),
            Some([name]) => Value::String(name.word()?.text.to_string()),
            Some([name, bound]) => {
                Value::Filtered(Value::String(name.word()?.text.to_string()).into(), vec![constraint(bound)?])
            }
            Some(_) => return Err(written.error("This must be NAME or (NAME CONSTRAINT).")),
        },
    };
    Ok(Requirement { formula, span: written.span })
}

fn constraint(written: &Sexp) -> Result<Value> {
    let operand = |written: &Sexp| {
        let text = written.word()?.text;
        let variable = written.keyword().and_then(|word| word.strip_prefix(':'));
        Ok(variable.map_or(Value::String(text.to_string()), |name| Value::Word(name.to_owned())))
    };
    let inner = |written: &Sexp| {
        constraint(written)
            .map(|it| if matches!(it, Value::All(_) | Value::Any(_)) { Value::Group(vec![it]) } else { it })
    };
    let Some((head, arguments)) = written.form() else { return operand(written) };
    let relation = Relation::strip(if head == "<>" { "!=" } else { head }).filter(|(_, rest)| rest.is_empty());
    match (head, relation, arguments) {
        ("and", _, [_, ..]) => arguments.iter().map(inner).collect::<Result<_>>().map(Value::All),
        ("or", _, [_, ..]) => arguments.iter().map(inner).collect::<Result<_>>().map(Value::Any),
        ("not", _, [negated]) => Ok(Value::Not(Value::Group(vec![constraint(negated)?]).into())),
        (_, Some((relation, _)), [bound]) => Ok(Value::Bound(relation, operand(bound)?.into())),
        (_, Some((relation, _)), [left, right]) => {
            Ok(Value::Compare(operand(left)?.into(), relation, operand(right)?.into()))
        }
        _ => Err(written.error("This is not a constraint, such as (>= 1.0) or :with-test.")),
    }
}

fn pin(folder: SourcePath, address: &str, version: Option<&str>, span: Span) -> Result<Pin> {
    let mut source = Source::at(address).map_err(|error| Diagnostic { span, ..error })?;
    match &mut source {
        Source::Git(git) => git.address = from_folder(folder, &git.address),
        Source::Archive(archive) => archive.url = from_folder(folder, &archive.url),
        Source::Folder { .. } => {}
    }
    Ok(Pin { source, version: version.map(Version::from), span })
}

fn add_pin_stanza(folder: SourcePath, fields: &Fields, request: &mut Request) -> Result<()> {
    let address = fields.required("url")?.word()?;
    for (written, arguments) in fields.each("package") {
        let package = Fields::unchecked(written.span, arguments);
        let mut pin = pin(folder, &address.text, package.literal("version"), address.span)?;
        if let (Source::Archive(archive), Some(checksum)) = (&mut pin.source, fields.one("checksum")?) {
            archive.checksums.push(checksum.word()?.text.parse().map_err(|it: Diagnostic| checksum.error(it.message))?);
        }
        request.pin(&package.required("name")?.word()?.text, pin)?;
    }
    Ok(())
}

fn add_pins<'a>(project: &Project, packages: impl Iterator<Item = &'a Own>, request: &mut Request) -> Result<()> {
    for (written, arguments) in project.fields.each("pin") {
        add_pin_stanza(project.root, &Fields::unchecked(written.span, arguments), request)?;
    }
    for field in packages.filter_map(|package| package.opam.field("pin-depends")) {
        let is_one = field.value.items().first().is_some_and(|first| first.text().is_some());
        for pair in if is_one { std::slice::from_ref(&field.value) } else { field.value.items() } {
            let [Value::String(release), Value::String(address)] = pair.items() else {
                return Err(Diagnostic::error(field.span, "Each pin must be [\"NAME.VERSION\" \"ADDRESS\"]."));
            };
            let (name, version) =
                release.split_once('.').map_or((&**release, None), |(name, version)| (name, Some(version)));
            request.pin(name, pin(project.root, address, version, field.span)?)?;
        }
    }
    Ok(())
}

/// Adds the repositories, pins and constraints of the `lock_dir` that the default context uses.
fn add_workspace_file(files: &Files, root: SourcePath, declared: &mut Declared) -> Result<()> {
    let path = root.join(WORKSPACE_FILE);
    let all = Fields::unchecked(Span::default(), &if files.is_file(path) { stanzas(files, path)? } else { Vec::new() });
    let each = |kind| all.each(kind).map(|(written, arguments)| Fields::unchecked(written.span, arguments));
    let named = |kind, name: &Sexp| {
        let found = each(kind).find(|fields| fields.literal("name") == name.literal());
        found.ok_or_else(|| name.error(format!("{WORKSPACE_FILE} has no {kind} of this name.")))
    };
    let Some(lock) = each("lock_dir").find(|it| it.literal("path").is_none_or(|path| path == DUNE_LOCK)) else {
        return Ok(());
    };
    for name in lock.items("repositories") {
        match (named("repository", name), name.literal()) {
            (Ok(fields), _) => {
                declared.repositories.push(Repository::At(fields.required("url")?.word()?.text.to_string()))
            }
            (_, Some(":standard")) => declared.repositories.extend([Repository::Opam, Repository::Overlays]),
            (_, Some("upstream")) => declared.repositories.push(Repository::Opam),
            (_, Some("overlay")) => declared.repositories.push(Repository::Overlays),
            // These hold compilers and tools for dune itself.
            (_, Some("relocatable" | "binary-packages")) => {}
            (Err(error), _) => return Err(error),
        }
    }
    lock.items("pins").iter().try_for_each(|name| add_pin_stanza(root, &named("pin", name)?, &mut declared.request))?;
    declared.request.constraints = lock.items("constraints").iter().map(requirement).collect::<Result<_>>()?;
    declared.request.depends = lock.items("depopts").iter().map(requirement).collect::<Result<_>>()?;
    Ok(())
}
