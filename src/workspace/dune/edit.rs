//! Adds a dependency to a dune project, or removes one, and leaves the rest of its files as they were written.

use std::ops::Range;

use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_packages::opam::{Relation, Value};
use pannier_packages::request::Requirement;

use super::PROJECT_FILE;
use super::depends::{opam_file, opam_files, requirements};
use super::project::Project;
use super::sexp::Sexp;
use super::stanza::Fields;
use crate::error;
use crate::files::{self, Bytes, Files};
use crate::packages::Place;

type Result<T> = std::result::Result<T, Diagnostic>;

/// One file, and the parts of it that are replaced.
struct Edit {
    path: SourcePath,
    text: Bytes,
    changes: Vec<(Range<usize>, String)>,
}

impl Edit {
    fn new(files: &Files, path: SourcePath) -> Result<Self> {
        Ok(Self { path, text: files.read(path).map_err(|cause| files::unreadable(path, &cause))?, changes: Vec::new() })
    }

    fn replace(&mut self, span: Span, text: String) {
        self.changes.push((span.start as usize..span.end as usize, text));
    }

    /// Where the blanks before a place start.
    fn blanks_before(&self, span: Span) -> usize {
        self.text[..span.start as usize].trim_ascii_end().len()
    }

    /// Adds an item to a list: after its last one and laid out like it, or else before the list's last character.
    fn append(&mut self, list: Span, last: Option<Span>, item: &str) {
        let Some(last) = last else {
            let end = list.end as usize - 1;
            return self.changes.push((end..end, format!(" {item}")));
        };
        let blanks = String::from_utf8_lossy(&self.text[self.blanks_before(last)..last.start as usize]).into_owned();
        let lead = blanks.rsplit_once('\n').map_or(" ".to_owned(), |(_, indent)| format!("\n{indent}"));
        self.changes.push((last.end as usize..last.end as usize, format!("{lead}{item}")));
    }

    fn add_at_end(&mut self, text: &str) {
        let (end, lead) = (self.text.len(), if self.text.ends_with(b"\n") { "\n" } else { "\n\n" });
        self.changes.push((end..end, format!("{lead}{text}\n")));
    }

    /// The blanks before it go too, unless they may end a comment.
    fn remove(&mut self, span: Span) {
        let start = self.blanks_before(span);
        let line = self.text[..start].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let start = if line.contains(&b';') || line.contains(&b'#') { span.start as usize } else { start };
        self.changes.push((start..span.end as usize, String::new()));
    }

    fn finish(mut self) -> Option<(SourcePath, Bytes)> {
        let (mut text, is_changed) = (self.text.to_vec(), !self.changes.is_empty());
        let line_end = if text.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        self.changes.sort_by_key(|(range, _)| range.start);
        for (range, new) in self.changes.into_iter().rev() {
            text.splice(range, new.replace('\n', line_end).into_bytes());
        }
        is_changed.then(|| (self.path, text.into()))
    }
}

pub fn atom(text: &str) -> String {
    match text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_+.~".contains(letter)) {
        true => text.to_owned(),
        false => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace("%{", "\\%{")),
    }
}

/// A dependency in dune's syntax.
fn written(value: &Value) -> String {
    let all = |parts: &[Value]| parts.iter().map(written).collect::<Vec<_>>().join(" ");
    let symbol = |relation: Relation| if relation == Relation::Unequal { "<>" } else { relation.symbol() };
    match value {
        Value::String(text) => atom(text),
        Value::Word(variable) => format!(":{variable}"),
        Value::Filtered(name, filters) => format!("({} {})", written(name), all(filters)),
        Value::Bound(relation, bound) => format!("({} {})", symbol(*relation), written(bound)),
        Value::Compare(left, relation, right) => {
            format!("({} {} {})", symbol(*relation), written(left), written(right))
        }
        Value::All(parts) => format!("(and {})", all(parts)),
        Value::Any(parts) => format!("(or {})", all(parts)),
        Value::Not(inner) => format!("(not {})", written(inner)),
        Value::Group(parts) | Value::List(parts) => all(parts),
        Value::IsDefined(_) | Value::Update(..) => unreachable!("a constraint has neither"),
    }
}

/// A `dune` file's text, with one more library in the stanza that has the name at `target`.
pub fn add_library(text: Bytes, target: Span, library: &str) -> Option<Bytes> {
    let stanzas = super::sexp::parse(target.file, &text).ok()?;
    let mut forms = &stanzas[..];
    let (stanza, items) = loop {
        let form = forms.iter().find(|it| (it.span.start..it.span.end).contains(&target.start))?;
        forms = form.list()?;
        if !names(form, "subdir") {
            break (form, forms);
        }
    };
    let mut edit = Edit { path: target.file, text, changes: Vec::new() };
    match items.iter().find(|item| item.list().is_some() && names(item, "libraries")) {
        Some(field) => edit.append(field.span, field.list()?.last().map(|it| it.span), &atom(library)),
        None => edit.append(stanza.span, items.last().map(|it| it.span), &format!("(libraries {})", atom(library))),
    }
    edit.finish().map(|(_, text)| text)
}

fn names(item: &Sexp, name: &str) -> bool {
    item.list().and_then(<[_]>::first).unwrap_or(item).literal() == Some(name)
}

fn package_stanzas(project: &Project) -> impl Iterator<Item = (Fields, &[Sexp])> {
    project.fields.each("package").map(|(stanza, arguments)| (Fields::unchecked(stanza.span, arguments), arguments))
}

/// The new texts of the files that change. `to` names one of the project's packages.
pub fn add(
    files: &Files,
    to: Option<&str>,
    requirement: &Requirement,
    place: Option<&Place>,
) -> Result<Vec<(SourcePath, Bytes)>> {
    let (project, name) = (Project::read(files, SourcePath::default())?, requirement.names()[0]);
    let own: Vec<_> = project.packages.keys().map(|name| name.as_str()).collect();
    let to = match (to, &own[..]) {
        (Some(to), _) if own.contains(&to) => Some(to),
        (None, []) => None,
        (None, &[only]) => Some(only),
        _ => {
            let error = error("It is not clear which of the project's packages needs this.");
            return Err(error.note(format!("Name one with --to. The project has: {}.", own.join(", "))));
        }
    };
    let (mut edit, item) = (Edit::new(files, PROJECT_FILE.into())?, written(&requirement.formula));
    let opam = to
        .and_then(|to| opam_files(files, project.root).remove(to))
        .filter(|_| project.generates_opam_files().is_none());
    match package_stanzas(&project).find(|(fields, _)| fields.literal("name") == to) {
        Some((ref fields, _)) if let Some((list, items)) = fields.each("depends").next() => {
            match items.iter().find(|item| names(item, name)) {
                Some(old) => edit.replace(old.span, item),
                None => edit.append(list.span, items.last().map(|last| last.span), &item),
            }
        }
        _ if opam.is_some() => {}
        Some((fields, all)) => edit.append(fields.span, all.last().map(|last| last.span), &format!("(depends {item})")),
        None => {
            let folder = files.root().file_name().and_then(|name| name.to_str());
            let own =
                to.or(folder.filter(|&it| pannier_packages::is_package_name(it) && it != name)).unwrap_or("workspace");
            let empty = if project.language >= (3, 0) && to.is_none() { "\n (allow_empty)" } else { "" };
            edit.add_at_end(&format!("(package\n (name {own}){empty}\n (depends {item}))"));
        }
    }
    if let Some(place) = place {
        let address = match place {
            Place::Git { address, rev: Some(rev) } => format!("git+{}#{rev}", address.trim_start_matches("git+")),
            Place::Git { address, rev: None } => format!("git+{}", address.trim_start_matches("git+")),
            Place::Path(path) => path.to_string(),
        };
        remove_pins(&project, name, &mut edit);
        edit.add_at_end(&format!("(pin\n (url {})\n (package (name {name})))", atom(&address)));
    }
    let opam = opam.map(|path| add_to_opam_file(files, path, requirement)).transpose()?;
    Ok([edit].into_iter().chain(opam).filter_map(Edit::finish).collect())
}

fn add_to_opam_file(files: &Files, path: SourcePath, requirement: &Requirement) -> Result<Edit> {
    let (file, mut edit, item) = (opam_file(files, path)?, Edit::new(files, path)?, requirement.formula.to_string());
    let old = requirements(&file, "depends").into_iter().find(|old| old.names() == requirement.names());
    match (file.field("depends"), old) {
        (None, _) => edit.add_at_end(&format!("depends: [\n  {item}\n]")),
        (_, Some(old)) => edit.replace(old.span, item),
        (Some(field), None) if matches!(field.value, Value::List(_)) => {
            edit.append(field.span, field.item_spans.last().copied(), &item);
        }
        (Some(field), None) => edit.replace(field.span, format!("[{} {item}]", field.value)),
    }
    Ok(edit)
}

/// Removes the `pin` stanzas that are for this package alone.
fn remove_pins(project: &Project, name: &str, edit: &mut Edit) {
    for (stanza, arguments) in project.fields.each("pin") {
        let fields = Fields::unchecked(stanza.span, arguments);
        if fields.each("package").all(|(it, inner)| Fields::unchecked(it.span, inner).literal("name") == Some(name)) {
            edit.remove(stanza.span);
        }
    }
}

/// Removes a dependency from each of the project's packages.
pub fn remove(files: &Files, name: &str) -> Result<Vec<(SourcePath, Bytes)>> {
    let (project, mut edit) = (Project::read(files, SourcePath::default())?, Edit::new(files, PROJECT_FILE.into())?);
    for (fields, _) in package_stanzas(&project) {
        fields.items("depends").iter().filter(|item| names(item, name)).for_each(|item| edit.remove(item.span));
    }
    remove_pins(&project, name, &mut edit);
    let mut edits = vec![edit];
    for path in opam_files(files, project.root).into_values() {
        let (file, mut edit) = (opam_file(files, path)?, Edit::new(files, path)?);
        for old in requirements(&file, "depends").iter().filter(|old| old.names() == [name]) {
            match file.field("depends").is_some_and(|field| field.span == old.span) {
                true => edit.replace(old.span, "[]".to_owned()),
                false => edit.remove(old.span),
            }
        }
        edits.push(edit);
    }
    let edits: Vec<_> = edits.into_iter().filter_map(Edit::finish).collect();
    if edits.is_empty() { Err(error(format!("There is no dependency {name}."))) } else { Ok(edits) }
}
