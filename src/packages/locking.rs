//! Brings the lock file into line with what the workspace declares, and changes as little of it as it can.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io};

use pannier_base::{Diagnostic, SourcePath};
use pannier_packages::lock::{self, Lock, Package, Recipe};
use pannier_packages::opam::{Formula, Instructions, Release, Version};
use pannier_packages::provided;
use pannier_packages::repository::Index;
use pannier_packages::request::Pin;
use pannier_packages::solve::{self, Chosen, Pinned, Problem, UNVERSIONED};
use pannier_packages::sources::watermarks::{self, Watermarks};
use pannier_packages::sources::{Git, Source};

use super::{Fetcher, Result, each, within};
use crate::error;
use crate::files::{self, Files};
use crate::workspace::{Declared, Definition, dune};

/// The packages whose locked versions and commits are let go.
pub enum Renewed {
    These(BTreeSet<String>),
    All,
}

impl Renewed {
    pub const NONE: Self = Self::These(BTreeSet::new());

    fn has(&self, name: &str) -> bool {
        if let Self::These(names) = self { names.contains(name) } else { true }
    }
}

/// The packages that an earlier lock holds on to.
type Kept<'a> = BTreeMap<&'a str, &'a Package>;

impl Fetcher<'_> {
    pub(super) fn read_lock(&self) -> Result<Option<Lock>> {
        match fs::read(self.files.root().join(lock::FILE)) {
            Ok(bytes) => Lock::parse(&bytes).map(Some),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(files::unreadable(lock::FILE.into(), &cause)),
        }
    }

    /// The lock for what is declared: the one on disk, or a new one in its place.
    pub(super) fn lock(&self, declared: &Declared) -> Result<Lock> {
        declared.require_sound()?;
        let (old, lines) = (self.read_lock()?, declared.request.lines());
        match old {
            Some(lock) if lock.request == lines => Ok(lock),
            _ if self.policy.is_locked => Err(out_of_date(old.as_ref(), &lines)),
            _ => {
                let new = self.choose(declared, old.as_ref(), &Renewed::NONE)?;
                self.write_lock(old.as_ref(), &new).map(|()| new)
            }
        }
    }

    /// Replaces the lock file if it differs, and says how.
    pub(super) fn write_lock(&self, old: Option<&Lock>, new: &Lock) -> Result<()> {
        if old == Some(new) {
            return Ok(());
        }
        self.require_unlocked()?;
        files::replace(&self.files.root().join(lock::FILE), new.text().as_bytes(), None)?;
        let versions = |lock: &Lock| -> BTreeMap<String, String> {
            let packages = lock.packages.iter().filter(|(_, package)| !package.provided);
            packages.map(|(name, package)| (name.clone(), shown(&package.release))).collect()
        };
        let (before, after) = (old.map(versions).unwrap_or_default(), versions(new));
        for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            match (before.get(name), after.get(name)) {
                (None, Some(new)) => self.say(&format!("Locked {name} {new}")),
                (Some(old), None) => self.say(&format!("Removed {name} {old}")),
                (Some(old), Some(new)) if old != new => self.say(&format!("Changed {name} from {old} to {new}")),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn require_unlocked(&self) -> Result<()> {
        let refusal = || error(format!("This would change {}, and --locked is on.", lock::FILE));
        if self.policy.is_locked { Err(refusal()) } else { Ok(()) }
    }

    /// Solves, and keeps what an earlier lock has wherever that still fits.
    pub(super) fn choose(&self, declared: &Declared, old: Option<&Lock>, renewed: &Renewed) -> Result<Lock> {
        declared.require_sound()?;
        let (request, machine) = (&declared.request, &self.machine);
        let renews_nothing = matches!(renewed, Renewed::These(names) if names.is_empty());
        if let Some(lock) = old.filter(|_| renews_nothing).and_then(|old| old.narrowed(request, machine)) {
            return Ok(lock);
        }
        let locked = old.into_iter().flat_map(|lock| &lock.packages).filter(|(name, _)| !renewed.has(name));
        let kept: Kept = locked.map(|(name, package)| (&**name, package)).collect();
        let (pinned, sources) = self.pinned(declared, &kept)?;

        let needs: Vec<_> = pinned.values().flat_map(|release| release.formulas("depends", machine)).collect();
        let needs = needs.iter().flat_map(Formula::needs).map(|need| need.name.clone()).chain(request.wanted(machine));
        let is_listed = |name: &String| !pinned.contains_key(name) && !request.is_supplied(name);
        let nothing = Index::default();
        let index =
            if needs.into_iter().any(|name| is_listed(&name)) { self.index(&declared.repositories)? } else { &nothing };

        let updated = if let Renewed::These(names) = renewed { names } else { &BTreeSet::new() };
        let mut preferred = request.preferred.clone();
        preferred.retain(|name, _| !updated.contains(name));
        preferred.extend(kept.iter().map(|(&name, package)| (name.to_owned(), package.release.version.clone())));
        let solution =
            solve::solve(Problem { request, index, pinned: &pinned, machine, preferred: &preferred, updated })?;

        let package = |(name, chosen): (String, Chosen)| {
            let earlier = kept.get(&*name).filter(|it| !it.pinned && it.release.version == chosen.release.version);
            let context = within(format!("Cannot lock {name} {}.", chosen.release.version));
            let (release, port) = match (sources.get(&name), earlier) {
                _ if provided::version(&name).is_some() => (Recipe::empty(chosen.release.version.clone()), None),
                (Some(source), _) => {
                    let earlier = kept.get(&*name).map(|it| &it.release);
                    (self.recipe(&chosen.release, Some(source.clone()), earlier, index).map_err(context)?, None)
                }
                (None, Some(earlier)) => (earlier.release.clone(), earlier.port.clone()),
                (None, None) => self.recipes(&chosen.release, index).map_err(context)?,
            };
            let (provided, pinned) = (provided::version(&name).is_some(), sources.contains_key(&name));
            let Chosen { dependencies, optional, is_for_tests: test, .. } = chosen;
            Ok((name, Package { provided, pinned, test, release, dependencies, optional, port }))
        };
        let packages = each(solution.into_iter().collect(), package)?.into_iter().collect();
        Ok(Lock::new(request.lines(), index.mirrors.clone(), packages))
    }

    /// The recipe of a repository's release, and that of its port if it may need one.
    fn recipes(&self, release: &Release, index: &Index) -> Result<(Recipe, Option<Recipe>)> {
        let own = self.recipe(release, release.source()?, None, index)?;
        let port = index.port(release).map(|port| port.read(&release.name)).transpose()?;
        Ok((own, port.map(|port| self.recipe(&port, port.source()?, None, index)).transpose()?))
    }

    /// A source that comes with no strong checksum is downloaded now, so that it gets one.
    fn recipe(
        &self,
        release: &Release,
        source: Option<Source>,
        earlier: Option<&Recipe>,
        index: &Index,
    ) -> Result<Recipe> {
        let mut recipe = Recipe::of(release, source)?;
        for source in recipe.sources_mut() {
            match source {
                _ if !source.is_settled() => *source = self.obtain(source, &index.mirrors)?.1,
                Source::Archive(archive) => archive.checksums.retain(|checksum| checksum.is_strong()),
                _ => {}
            }
        }
        recipe.watermarks = match earlier.filter(|earlier| earlier.source == recipe.source) {
            // A new tag may have changed how git describes the commit.
            Some(earlier) => earlier.watermarks.clone(),
            None => self.watermarks(release, recipe.source.as_ref())?,
        };
        Ok(recipe)
    }

    /// What `dune subst` would write, if the release runs it and comes from git.
    fn watermarks(&self, release: &Release, source: Option<&Source>) -> Result<Watermarks> {
        let source = source.filter(|_| Instructions::runs_dune_subst(&release.file));
        let Some(source @ Source::Git(Git { address, commit: Some(commit), .. })) = source else {
            return Ok(Watermarks::new());
        };
        let scratch = self.scratch("packages")?;
        let folder = self.extract(&self.obtain(source, &[])?.0, source, scratch.path())?;
        let top = SourcePath::from(&*folder.path().to_string_lossy());
        let project = dune::depends::project_name(&Files::new(self.files.root(), &[]), top);
        let project = project.as_deref().unwrap_or(&release.name);
        watermarks::find(&folder, project, &release.file, commit, || self.describe(address, commit))
    }

    /// Reads each pinned package from its sources, and follows the pins that those have. Gives the sources too.
    fn pinned(&self, declared: &Declared, kept: &Kept) -> Result<(Pinned, BTreeMap<String, Source>)> {
        let (mut releases, mut sources) = (Pinned::new(), BTreeMap::new());
        let mut pending: std::collections::VecDeque<_> = declared.request.pins.clone().into_iter().collect();
        // The packages that share a repository are locked to one commit of it.
        let mut settled: Vec<Source> = Vec::new();
        while let Some((name, pin)) = pending.pop_front() {
            if releases.contains_key(&name) || declared.request.is_supplied(&name) {
                continue;
            }
            let earlier = kept.get(&*name).filter(|it| it.pinned).and_then(|it| it.release.source.as_ref());
            let known = settled.iter().chain(earlier).find(|known| settles(known, &pin.source));
            let (source, definition) = self.define(&name, known.unwrap_or(&pin.source)).map_err(|error| {
                let error = within(format!("Cannot get the package {name}."))(error);
                if error.span.is_none() { Diagnostic { span: pin.span, ..error } } else { error }
            })?;
            let version = pin.version.or(definition.version).filter(Version::is_valid).unwrap_or(UNVERSIONED.into());
            let release = Release { name: name.clone(), version, file: definition.file, folder: None };
            let needs = release.formulas("depends", &self.machine);
            let siblings = needs.iter().flat_map(Formula::needs).filter(|it| definition.siblings.contains(&it.name));
            let beside = Pin { source: pin.source, version: None, span: pin.span };
            pending.extend(siblings.map(|need| (need.name.clone(), beside.clone())));
            pending.extend(definition.pins.into_iter().map(|(name, it)| (name, Pin { span: pin.span, ..it })));
            settled.push(source.clone());
            sources.insert(name.clone(), source);
            releases.insert(name, release);
        }
        Ok((releases, sources))
    }

    fn define(&self, name: &str, source: &Source) -> Result<(Source, Definition)> {
        let ((path, source), scratch) = (self.obtain(source, &[])?, self.scratch("packages")?);
        let top = match source {
            Source::Folder { .. } => path,
            _ => self.extract(&path, &source, scratch.path())?.path().to_owned(),
        };
        let top = SourcePath::from(&*top.to_string_lossy());
        Ok((source, Definition::read(&Files::new(self.files.root(), &[]), top, name)?))
    }
}

/// Whether a locked source is what a pin asked for.
fn settles(locked: &Source, asked: &Source) -> bool {
    match (locked, asked) {
        (Source::Git(locked), Source::Git(asked)) => (&locked.address, &locked.rev) == (&asked.address, &asked.rev),
        (Source::Archive(locked), Source::Archive(asked)) => locked.url == asked.url && asked.checksums.is_empty(),
        _ => false,
    }
}

/// A release's version, with the start of its commit if it has one.
pub fn shown(recipe: &Recipe) -> String {
    match &recipe.source {
        Some(Source::Git(Git { commit: Some(commit), .. })) => format!("{} ({})", recipe.version, &commit[..8]),
        _ => recipe.version.to_string(),
    }
}

fn out_of_date(old: Option<&Lock>, lines: &BTreeSet<String>) -> Diagnostic {
    let listed = |lines: Vec<&String>| lines.iter().take(5).map(|line| line.as_str()).collect::<Vec<_>>().join("; ");
    let mut error = match old {
        None => error(format!("The workspace needs packages, and has no {}.", lock::FILE)),
        Some(_) => error(format!("{} is out of date, and may not be changed.", lock::FILE)),
    };
    let locked = old.map(|lock| lock.request.clone()).unwrap_or_default();
    for (words, only) in [("The workspace now has", lines - &locked), ("It no longer has", &locked - lines)] {
        error.notes.extend((!only.is_empty()).then(|| format!("{words}: {}.", listed(only.iter().collect()))));
    }
    error.note("Run `pannier fetch`, without --locked.")
}
