//! `pannier.lock`: the packages that were chosen, with all that building them takes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use pannier_base::{Diagnostic, SourcePath, Span};
use serde::{Deserialize, Serialize};

use crate::opam::{File, Instructions, Machine, Need, Release, Version};
use crate::request::{Request, Requirement};
use crate::solve::UNVERSIONED;
use crate::sources::watermarks::Watermarks;
use crate::sources::{Checksum, Folder, Source};
use crate::{Result, error, is_package_name, unreadable};

pub const FILE: &str = "pannier.lock";
const FORMAT: u32 = 1;
const HEADING: &str = "# pannier writes this file. Keep it in version control, and change it with `pannier update`.\n";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    format: u32,
    /// What the workspace asked for when these packages were chosen.
    pub request: BTreeSet<String>,
    /// Servers that keep archives under their checksums.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mirrors: Vec<String>,
    /// By name.
    #[serde(default, rename = "package", skip_serializing_if = "BTreeMap::is_empty")]
    pub packages: BTreeMap<String, Package>,
}

/// The one field that every format, however new, has.
#[derive(Deserialize)]
struct Format {
    format: u32,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Package {
    /// pannier stands in for it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub provided: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub pinned: bool,
    /// Only the workspace's tests need it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub test: bool,
    #[serde(flatten)]
    pub release: Recipe,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub dependencies: BTreeSet<String>,
    /// Those of its optional dependencies that something else brings.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub optional: BTreeSet<String>,
    /// The same release with dune files, for when it has none itself.
    pub port: Option<Recipe>,
}

/// How to make the folder of one release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Recipe {
    pub version: Version,
    /// Its opam file builds it with dune.
    #[serde(default, skip_serializing_if = "is_false")]
    pub dune: bool,
    /// All that it does is to check for something on the system.
    #[serde(default, skip_serializing_if = "is_false")]
    pub check: bool,
    /// The text of its [`Instructions`].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub opam: String,
    pub source: Option<Source>,
    /// Files that are downloaded into the folder, by their names there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extra_sources: BTreeMap<String, Source>,
    /// Those that the repository kept beside the opam file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Contents>,
    /// What `dune subst` would write into its files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub watermarks: Watermarks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Contents {
    Text(String),
    Bytes(Vec<u8>),
}

impl Contents {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }
}

impl Recipe {
    /// One that has nothing to get or to do.
    pub fn empty(version: Version) -> Self {
        let (opam, source, extra_sources, files, watermarks) = Default::default();
        Self { version, dune: false, check: false, opam, source, extra_sources, files, watermarks }
    }

    /// The recipe of a release that comes from `source`. Its sources may not be settled yet.
    pub fn of(release: &Release, source: Option<Source>) -> Result<Self> {
        let (check, empty) = (source.is_none() || release.has_flag("conf"), Self::empty(release.version.clone()));
        let (dune, opam) = (Instructions::is_built_by_dune(&release.file), Instructions::text_of(&release.file, check));
        let mut recipe = Self { dune, check, opam, source, ..empty.clone() };
        if check && recipe.instructions()?.0.items("build").is_empty() {
            return Ok(empty);
        }
        recipe.extra_sources = release.extra_sources()?;
        if let Some(beside) = release.folder.as_ref().map(|folder| folder.join("files")).filter(|it| !it.is_symlink())
            && fs::exists(&beside).map_err(unreadable(&beside))?
        {
            let beside = Folder::new(&beside)?;
            for name in beside.files() {
                let text = String::from_utf8(beside.read(&name)?.0);
                if let Some(promised) = release.checksum_of(&name.to_string_lossy())? {
                    let found = Checksum::of(promised.algorithm, &beside.place(&name)?).map_err(unreadable(&name))?;
                    if found != promised {
                        return Err(error(format!(
                            "Its file {} does not have the checksum {promised}.",
                            name.display()
                        )));
                    }
                }
                let contents = text.map_or_else(|other| Contents::Bytes(other.into_bytes()), Contents::Text);
                recipe.files.insert(name.to_string_lossy().into_owned(), contents);
            }
        }
        Ok(recipe)
    }

    pub fn instructions(&self) -> Result<Instructions> {
        let unreadable = |fault: Diagnostic| error(format!("Its opam fields cannot be read. {}", fault.message));
        File::parse(SourcePath::default(), self.opam.as_bytes()).map(Instructions).map_err(unreadable)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.source.iter().chain(self.extra_sources.values())
    }

    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        self.source.iter_mut().chain(self.extra_sources.values_mut())
    }

    fn validate(&self) -> Result<()> {
        if !self.version.is_valid() {
            return Err(error(format!("{:?} cannot be a version.", self.version.as_str())));
        }
        for source in self.sources() {
            source.validate()?;
            if !source.is_settled() {
                return Err(error("A source lacks its commit or a strong checksum."));
            }
        }
        self.instructions().map(drop)
    }
}

impl Package {
    /// The packages that it is built with.
    pub fn uses(&self) -> impl Iterator<Item = &String> {
        self.dependencies.union(&self.optional)
    }

    pub fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        std::iter::once(&self.release).chain(&self.port)
    }
}

impl Lock {
    pub fn new(request: BTreeSet<String>, mirrors: Vec<String>, packages: BTreeMap<String, Package>) -> Self {
        Self { format: FORMAT, request, mirrors, packages }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = String::from_utf8_lossy(bytes);
        let damaged = |place: std::ops::Range<usize>, why: &str| {
            let span = Span { start: place.start as u32, end: place.end as u32, ..Span::start_of(FILE.into()) };
            Diagnostic::error(span, format!("{FILE} is damaged. {why}"))
                .note("Restore it from version control, or remove it so that packages are chosen afresh.")
        };
        let malformed = |fault: toml::de::Error| {
            damaged(fault.span().unwrap_or_default(), &format!("As TOML: {}.", fault.message().trim_end()))
        };
        let Format { format } = toml::from_str(&text).map_err(malformed)?;
        if format > FORMAT {
            return Err(error(format!("{FILE} has format {format}, and this pannier reads format {FORMAT}."))
                .note("Use a newer pannier."));
        }
        // A checkout may have changed the line ends, which would otherwise get into the texts of files.
        let lock: Self = toml::from_str(&text.replace("\r\n", "\n")).map_err(malformed)?;
        for (name, package) in &lock.packages {
            let start = text.find(&format!("[package.{name}]")).unwrap_or(0);
            let fault = |why: &str| damaged(start..start, &format!("In the package {name:?}: {why}"));
            if !is_package_name(name) {
                return Err(fault("No package can have that name."));
            }
            if let Some(missing) = package.uses().find(|&it| !lock.packages.contains_key(it)) {
                return Err(fault(&format!("Its dependency {missing} is not listed.")));
            }
            package.recipes().try_for_each(Recipe::validate).map_err(|error| fault(&error.message))?;
        }
        Ok(lock)
    }

    /// The lock for another request, if these packages meet it. So dropping a dependency takes no repository.
    pub fn narrowed(&self, request: &Request, machine: &Machine) -> Option<Self> {
        let is_met = |need: &Need| match self.packages.get(&need.name).map(|package| &package.release.version) {
            Some(version) => version.as_str() == UNVERSIONED || need.constraint.allows(version),
            None => request.own.contains(&need.name),
        };
        let (lines, formulas) =
            (request.lines(), [true, false].map(|it| Requirement::formulas(&request.depends, machine, it)));
        let has_same_terms = lines.symmetric_difference(&self.request).all(|line| Request::is_need(line));
        if !has_same_terms || !formulas.concat().iter().all(|formula| formula.holds(&is_met)) {
            return None;
        }
        let reached = request.reached(machine, |name| Some(self.packages.get(name)?.dependencies.clone()));
        let package = |(name, &test): (&String, &bool)| {
            let mut package = Package { test, ..self.packages[name].clone() };
            package.optional.retain(|name| reached.contains_key(name));
            (name.clone(), package)
        };
        Some(Self::new(lines, self.mirrors.clone(), reached.iter().map(package).collect()))
    }

    pub fn text(&self) -> String {
        HEADING.to_owned() + &toml::to_string_pretty(self).expect("a lock has only tables, lists and strings")
    }

    /// The version of each package, or of each that a build needs without its tests.
    pub fn versions(&self, with_tests: bool) -> BTreeMap<String, Version> {
        let packages = self.packages.iter().filter(|(_, package)| with_tests || !package.test);
        packages.map(|(name, package)| (name.clone(), package.release.version.clone())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> Lock {
        let opam = format!(
            "patches: [\"a.patch\"] substs: \"b\" url {{ src: \"https://example.org/a.tbz\" checksum: \"sha256={}\" }}",
            "0".repeat(64)
        );
        let file = File::parse("opam".into(), opam.as_bytes()).unwrap();
        let release = Release { name: "a".into(), version: "1.0".into(), file, folder: None };
        let mut release = Recipe::of(&release, release.source().unwrap()).unwrap();
        release.files.insert("a.patch".into(), Contents::Text("trailing \nblanks\r\n".into()));
        let package = Package {
            provided: false,
            pinned: false,
            test: true,
            release,
            dependencies: [].into(),
            optional: [].into(),
            port: None,
        };
        Lock::new(["a {>= 1}".to_owned()].into(), Vec::new(), [("a".to_owned(), package)].into())
    }

    #[test]
    fn a_lock_reads_back_with_any_line_ends() {
        let text = example().text();
        insta::assert_snapshot!(text);
        assert_eq!(Lock::parse(text.as_bytes()), Ok(example()));
        assert_eq!(Lock::parse(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()), Ok(example()));
    }

    #[test]
    fn faults_are_named() {
        let fault = |from, to| Lock::parse(example().text().replace(from, to).as_bytes()).unwrap_err().message;
        assert!(fault("format = 1", "format = 2\nnew = 1").starts_with("pannier.lock has format 2"));
        assert!(fault("package.a", "package.\"../a\"").ends_with("No package can have that name."));
        assert!(fault("\"1.0\"", "\"../1\"").ends_with("cannot be a version."));
        assert!(fault("checksums", "mirrors").ends_with("a strong checksum."));
    }
}
