//! One version of a package, and what its opam file says about building it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{File, Formula, Machine, Relation, Value, Variables, Version};
use crate::Result;
use crate::sources::{Checksum, Source};

#[derive(Clone, Debug)]
pub struct Release {
    pub name: String,
    pub version: Version,
    pub file: File,
    /// Where a repository keeps its opam file, and perhaps a folder `files`.
    pub folder: Option<PathBuf>,
}

impl Release {
    pub fn variables<'a>(&'a self, machine: &'a Machine) -> Variables<'a> {
        Variables::new(machine, &self.name, self.version.as_str())
    }

    pub fn formulas(&self, field: &str, machine: &Machine) -> Vec<Formula> {
        Formula::each(self.file.items(field), &self.variables(machine))
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.file.texts("flags").any(|found| found == flag)
    }

    /// Whether it has sources that another tool than dune builds.
    pub fn may_need_port(&self) -> bool {
        let has_source = self.file.sections.iter().any(|section| section.kind == "url");
        has_source && !self.has_flag("conf") && !Instructions::is_built_by_dune(&self.file)
    }

    /// Makes it depend on what its port does, but for the packages that it mentions itself.
    pub fn adopt_needs_of(&mut self, port: &Self) {
        let own = || ["depends", "depopts"].into_iter().flat_map(|field| self.file.items(field));
        let is_new = |item: &&Value| {
            item.unfiltered().0.text().is_none_or(|name| own().all(|it| it.unfiltered().0.text() != Some(name)))
        };
        let needs = self.file.items("depends").iter().chain(port.file.items("depends").iter().filter(is_new));
        self.file.set("depends", needs.cloned().collect());
    }

    pub fn source(&self) -> Result<Option<Source>> {
        self.file.sections.iter().find(|section| section.kind == "url").map(|it| source(&it.body)).transpose()
    }

    /// What `extra-files` promises for a file that the repository keeps beside the opam file.
    pub fn checksum_of(&self, name: &str) -> Result<Option<Checksum>> {
        let pairs = lists(self.file.items("extra-files"));
        let pair = pairs.iter().map(Value::items).find(|pair| pair.first().and_then(Value::text) == Some(name));
        pair.and_then(|pair| pair.get(1)?.text()).map(str::parse).transpose()
    }

    /// The files that are downloaded into its folder, by their names there.
    pub fn extra_sources(&self) -> Result<BTreeMap<String, Source>> {
        let extra = self.file.sections.iter().filter(|section| section.kind == "extra-source");
        extra
            .filter_map(|section| Some((section.label.clone()?, source(&section.body))))
            .map(|(name, it)| Ok((name, it?)))
            .collect()
    }
}

fn source(section: &File) -> Result<Source> {
    let address = ["src", "archive", "http", "local"].into_iter().find_map(|field| section.text(field));
    let address = address.map(str::to_owned).or_else(|| Some(format!("git+{}", section.text("git")?)));
    let mut source = Source::at(&address.ok_or_else(|| crate::error("A source in its opam file has no src."))?)?;
    if let Source::Archive(archive) = &mut source {
        archive.checksums = section.texts("checksum").map(str::parse).collect::<Result<_>>()?;
        archive.mirrors = section.texts("mirrors").map(str::to_owned).collect();
    }
    Ok(source)
}

/// The fields of an opam file that matter once its package is chosen, with their filters undecided.
#[derive(Clone, Debug, Default)]
pub struct Instructions(pub File);

/// Programs of an OCaml installation. pannier does their work in its own way.
const BUILDERS: &[&str] = &["dune", "jbuilder", "ocaml", "ocamlc", "ocamlopt", "ocamlfind", "ocamlbuild", "opam"];

impl Instructions {
    /// The text of those fields. Unless the package is a check, only what leads up to dune is kept of its build.
    pub fn text_of(file: &File, is_check: bool) -> String {
        let mut build = lists(file.items("build"));
        if !is_check {
            build.truncate(build.iter().position(is_dune_build).unwrap_or(0));
        }
        let program = |command: &Value| command.unfiltered().0.items().first()?.text().map(str::to_owned);
        build.retain(|command| program(command).is_none_or(|program| !BUILDERS.contains(&&*program)));
        let environment = if build.is_empty() { &[] } else { file.items("build-env") };
        let for_linux = |entry: &&Value| !names_other_system(entry.unfiltered().1);
        let fields: [(_, Vec<_>); 5] = [
            ("patches", file.items("patches").iter().collect()),
            ("substs", file.items("substs").iter().collect()),
            ("build-env", environment.iter().collect()),
            ("build", build.iter().filter(for_linux).collect()),
            ("depexts", file.items("depexts").iter().filter(for_linux).collect()),
        ];
        let field = |(name, items): &(&str, Vec<&Value>)| match &items[..] {
            [] => String::new(),
            [item] => format!("{name}: [{item}]\n"),
            _ => format!("{name}: [\n{}]\n", items.iter().map(|item| format!("  {item}\n")).collect::<String>()),
        };
        fields.iter().map(field).collect()
    }

    pub fn is_built_by_dune(file: &File) -> bool {
        lists(file.items("build")).iter().any(is_dune_build)
    }

    pub fn runs_dune_subst(file: &File) -> bool {
        lists(file.items("build")).iter().any(|command| runs_dune(command, "subst"))
    }

    /// The names in `patches` or `substs`.
    pub fn files(&self, field: &str, variables: &Variables) -> Vec<String> {
        variables.kept(self.0.items(field)).filter_map(|name| variables.evaluate(name)).collect()
    }

    /// Each is a program and its arguments.
    pub fn commands(&self, variables: &Variables) -> Vec<Vec<String>> {
        let word = |word| variables.evaluate(word).unwrap_or_default();
        let all = lists(self.0.items("build"));
        let kept = variables.kept(&all).map(|command| variables.kept(command.items()).map(word).collect::<Vec<_>>());
        kept.filter(|words| !words.is_empty()).collect()
    }

    /// The variables that `build-env` sets, in order. `current` gives the value that an update starts from.
    pub fn environment(&self, variables: &Variables, current: impl Fn(&str) -> String) -> Vec<(String, String)> {
        let update = |update: &Value| {
            let (name, symbol, value) = match update {
                Value::Compare(name, Relation::Equal, value) => (name, "=", value),
                Value::Update(name, symbol, value) => (name, *symbol, value),
                _ => return None,
            };
            let (name, value) = (name.text()?, variables.evaluate(value)?);
            let value = match (symbol, current(name)) {
                (_, old) if old.is_empty() || symbol == "=" => value,
                ("=+" | "=:", old) => format!("{old}:{value}"),
                (_, old) => format!("{value}:{old}"),
            };
            Some((name.to_owned(), value))
        };
        self.0.items("build-env").iter().flat_map(Value::items).filter_map(update).collect()
    }

    /// What this machine's own package manager calls the things that it needs.
    pub fn system_packages(&self, variables: &Variables) -> Vec<String> {
        variables.kept(self.0.items("depexts")).flat_map(Value::items).filter_map(Value::text).map(Into::into).collect()
    }
}

/// The items of a list of lists. The brackets around a single one may be left out.
fn lists(items: &[Value]) -> Vec<Value> {
    match items.first().map(|first| first.unfiltered().0) {
        None | Some(Value::List(_)) => items.to_vec(),
        Some(_) => vec![Value::List(items.to_vec())],
    }
}

fn is_dune_build(command: &Value) -> bool {
    runs_dune(command, "build")
}

fn runs_dune(command: &Value, verb: &str) -> bool {
    let words: Vec<_> = command.unfiltered().0.items().iter().filter_map(|word| word.unfiltered().0.text()).collect();
    words.windows(2).any(|pair| matches!(pair[0], "dune" | "jbuilder") && pair[1] == verb)
}

/// Whether filters ask for a system that is not Linux, and so hold on no machine that shares the lock file.
fn names_other_system(filters: &[Value]) -> bool {
    filters.iter().any(|filter| match filter {
        Value::Compare(left, Relation::Equal, right) => left.text() == Some("os") && right.text() != Some("linux"),
        Value::All(parts) | Value::Group(parts) => names_other_system(parts),
        Value::Any(parts) => parts.iter().all(|part| names_other_system(std::slice::from_ref(part))),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(text: &str, is_check: bool) -> String {
        Instructions::text_of(&File::parse("opam".into(), text.as_bytes()).unwrap(), is_check)
    }

    #[test]
    fn only_what_leads_up_to_dune_is_kept() {
        let build = r#"build: [["dune" "subst"] {dev} ["rm" "-r" "vendor"] ["dune" "build" "-p" name] [make "doc"]]"#;
        assert_eq!(kept(build, false), "build: [[\"rm\" \"-r\" \"vendor\"]]\n");
        assert_eq!(kept(r#"build: [["./configure"] [make]]"#, false), "");
    }

    #[test]
    fn a_check_is_kept_whole_but_for_other_systems() {
        let file = r#"build: ["cc" "test.c"] depexts: [["a"] {os-family = "debian"} ["b"] {os = "macos" & x}]"#;
        assert_eq!(kept(file, true), "build: [[\"cc\" \"test.c\"]]\ndepexts: [[\"a\"] {os-family = \"debian\"}]\n");
    }
}
