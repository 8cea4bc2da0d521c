//! Makes a package's folder from its recipe, and runs the checks that some packages are. A folder appears whole or not
//! at all.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pannier_base::{Diagnostic, Fingerprint, SourcePath};
use pannier_packages::findlib::{self, Compilers};
use pannier_packages::lock::{Lock, Package, Recipe};
use pannier_packages::opam::{Variables, Version};
use pannier_packages::provided;
use pannier_packages::sources::{self, Folder, Source, watermarks};

use super::surroundings::aim_at;
use super::{FOLDER, Fetcher, Result, each, environment, within};
use crate::exec::{Confinement, Spawn};
use crate::files::{self, Filter};
use crate::flags::Flags;
use crate::stages::{self, Part};
use crate::workspace::{self, Declared, MANIFEST, PACKED, Word};
use crate::{OUTPUT_FOLDER, Platform, error, store};

/// Changes whenever the same recipe would give another folder.
const LAYOUT: u32 = 3;

/// What a check, or a command that comes before a package's build, is allowed.
const TIMEOUT: Duration = Duration::from_secs(600);

/// The files of a folder of the user's, each with its name there.
type Layer = Vec<(SourcePath, String)>;

/// A locked package, with all else that decides what its folder holds.
struct Job<'a> {
    name: &'a str,
    package: &'a Package,
    installed: BTreeMap<String, Version>,
    /// Its sources, if they are a folder.
    base: Layer,
    overlay: Layer,
    mirrors: &'a [String],
}

impl Job<'_> {
    fn title(&self) -> String {
        format!("{} {}", self.name, self.package.release.version)
    }

    fn has_sources(&self) -> bool {
        !self.overlay.is_empty() || (self.package.release.source.is_some() && !self.package.release.check)
    }
}

impl Fetcher<'_> {
    /// Has the folders of a lock's packages made and its checks passed. Gives the packages that have folders.
    pub(super) fn prepare(
        &self,
        lock: &Lock,
        declared: &Declared,
        with_tests: bool,
    ) -> Result<Vec<workspace::Package>> {
        let (versions, mut found, mut unmade, mut unchecked) =
            (lock.versions(with_tests), Vec::new(), Vec::new(), Vec::new());
        for (name, package) in lock.packages.iter().filter(|(name, it)| versions.contains_key(*name) && !it.provided) {
            let job = self.job(lock, name, &versions, declared.overlays.get(name))?;
            let (version, identity) = (package.release.version.as_str(), self.identity(&job)?);
            let folder = format!("{name}.{version}-{}", &store::hex(identity)[..16]);
            let [place, mark] = [self.cache.join("packages"), self.files.root().join(OUTPUT_FOLDER).join(".checked")];
            if job.has_sources() {
                let top = SourcePath::from(FOLDER).join(&folder);
                found.push(workspace::Package { name: name.as_str().into(), version: version.into(), top });
                unmade.extend(Some((job, place.join(folder))).filter(|(_, place)| !super::touch(place)));
            } else if package.release.check {
                let mark = mark.join(self.machine.platform.triple());
                unchecked.extend(Some((job, mark.join(folder))).filter(|(_, mark)| !mark.exists()));
            }
        }
        let runs_code = !unmade.is_empty() || !unchecked.is_empty();
        if runs_code && !Confinement::is_enforced() {
            self.say(
                "Warning: this kernel lacks Landlock's rules for the network, so packages are not fully confined.",
            );
        }
        let jobs = || unmade.iter().chain(&unchecked).map(|(job, _)| job);
        self.download_all(jobs().map(|job| (job.name, &job.package.release)), &lock.mirrors)?;
        each(unchecked, |(job, mark)| self.check(&job).and_then(|()| files::write(&mark, b"", false)))?;
        each(unmade, |(job, place)| {
            self.make(&job, &place).map_err(within(format!("Cannot prepare {}.", job.title())))
        })?;
        self.link().map(|()| found)
    }

    /// Downloads what these recipes name, each file once. Gives the files.
    pub(super) fn download_all<'r>(
        &self,
        recipes: impl Iterator<Item = (&'r str, &'r Recipe)>,
        mirrors: &[String],
    ) -> Result<Vec<PathBuf>> {
        let mut wanted = BTreeMap::new();
        for (name, recipe) in recipes {
            for (source, checksum) in recipe.sources().filter_map(|it| Some((it, it.checksums().first()?))) {
                wanted.entry(checksum.file_name()).or_insert((name, &recipe.version, source));
            }
        }
        let mut wanted: Vec<_> = wanted.into_values().collect();
        wanted.sort_by_key(|(name, ..)| *name);
        each(wanted, |(name, version, source)| {
            Ok(self.obtain(source, mirrors).map_err(within(format!("Cannot get {name} {version}.")))?.0)
        })
    }

    fn link(&self) -> Result<()> {
        let (link, all) = (self.files.absolute(FOLDER.into()), self.cache.join("packages"));
        let is_right = || fs::read_link(&link).is_ok_and(|found| found == all);
        if is_right() {
            return Ok(());
        }
        let made = fs::create_dir_all(self.files.root().join(OUTPUT_FOLDER))
            .and_then(|()| files::remove(&link))
            .and_then(|()| std::os::unix::fs::symlink(&all, &link));
        made.or_else(|cause| is_right().then_some(()).ok_or(cause)).map_err(files::unwritable(&link))
    }

    fn job<'l>(
        &self,
        lock: &'l Lock,
        name: &'l str,
        versions: &BTreeMap<String, Version>,
        overlay: Option<&Word<SourcePath>>,
    ) -> Result<Job<'l>> {
        let package = &lock.packages[name];
        let used = versions.iter().filter(|(other, _)| *other == name || package.uses().any(|used| used == *other));
        let always = provided::always_present(&self.machine).map(|(name, version)| (name.to_owned(), version));
        let installed = used.map(|(name, version)| (name.clone(), version.clone())).chain(always).collect();
        let base = match &package.release.source {
            Some(Source::Folder { path }) => self.layer(Word::implied(path), "[!._]*")?,
            _ => Layer::new(),
        };
        let overlay = overlay.map_or(Ok(Layer::new()), |&folder| self.layer(folder, "*"))?;
        Ok(Job { name, package, installed, base, overlay, mirrors: &lock.mirrors })
    }

    fn layer(&self, top: Word<SourcePath>, subfolders: &str) -> Result<Layer> {
        let (folders, found) = self.files.walk(top.text, Filter::new(subfolders), Filter::all());
        if folders.is_empty() {
            return Err(Diagnostic::error(top.span, format!("There is no folder {}.", top.text)));
        }
        let name = |file: SourcePath| {
            self.files.absolute(file).strip_prefix(self.files.absolute(top.text)).ok().map(Path::to_owned)
        };
        Ok(found.into_iter().filter_map(|file| Some((file, name(file)?.to_string_lossy().into_owned()))).collect())
    }

    fn variables<'j>(&'j self, job: &'j Job, recipe: &'j Recipe) -> Variables<'j> {
        let (installed, is_dev) = (Some(&job.installed), job.package.pinned);
        Variables { installed, is_dev, ..Variables::new(&self.machine, job.name, recipe.version.as_str()) }
    }

    /// The hash of all that decides the folder. No address is part of it.
    fn identity(&self, job: &Job) -> Result<Fingerprint> {
        let of_recipe = |recipe: &Recipe| {
            let (instructions, variables) = (recipe.instructions()?, self.variables(job, recipe));
            let [patches, substituted] = ["patches", "substs"].map(|field| instructions.files(field, &variables));
            let checksums: Vec<_> = recipe.sources().map(Source::checksums).collect();
            let seen = (!substituted.is_empty() || !patches.is_empty()).then_some(&job.installed);
            let steps = (patches, substituted, seen, instructions.commands(&variables), &recipe.opam);
            // Commands may ask the machine anything.
            let platform = (!steps.3.is_empty()).then_some(self.machine.platform);
            Ok(Fingerprint::of(&(
                platform,
                checksums,
                Vec::from_iter(recipe.extra_sources.keys()),
                (&recipe.files, &recipe.watermarks),
                steps,
            )))
        };
        let of_file = |(file, name): &(SourcePath, String)| {
            Ok((name.clone(), self.files.contents(*file).map_err(|cause| files::unreadable(*file, &cause))?))
        };
        let recipes = job.package.recipes().map(of_recipe).collect::<Result<Vec<_>>>()?;
        let layers = job.base.iter().chain(&job.overlay).map(of_file).collect::<Result<Vec<_>>>()?;
        Ok(Fingerprint::of(&(LAYOUT, recipes, layers)))
    }

    /// Unpacks a downloaded file. A `.pack` stays as it is.
    pub(super) fn extract(&self, file: &Path, source: &Source, into: &Path) -> Result<Folder> {
        let address = match source {
            Source::Archive(archive) => &*archive.url,
            _ => "its commit",
        };
        if address.split('?').next().is_some_and(|path| path.ends_with(".pack")) {
            let folder = Folder::new(into)?;
            return copy(file, &folder, PACKED).map(|()| folder);
        }
        sources::unpack(file, into).map_err(within(format!("Cannot unpack {}.", sources::public(address))))
    }

    fn lay(&self, layer: &Layer, folder: &Folder) -> Result<()> {
        layer.iter().try_for_each(|(file, name)| {
            let unreadable = |cause| files::unreadable(*file, &cause);
            let (bytes, contents) =
                (self.files.read(*file).map_err(unreadable)?, self.files.contents(*file).map_err(unreadable)?);
            folder.write(name.as_ref(), &*bytes, contents.is_executable).map(drop)
        })
    }

    /// A release's files, after its extra sources, patches and substitutions.
    fn fill(&self, job: &Job, recipe: &Recipe, into: &Path) -> Result<Folder> {
        let folder = match &recipe.source {
            Some(Source::Folder { .. }) | None => Folder::new(into)?,
            Some(source) => self.extract(&self.obtain(source, job.mirrors)?.0, source, into)?,
        };
        self.lay(&job.base, &folder)?;
        for (name, source) in &recipe.extra_sources {
            copy(&self.obtain(source, job.mirrors)?.0, &folder, name)?;
        }
        for (name, contents) in &recipe.files {
            folder.write(name.as_ref(), contents.bytes(), contents.bytes().starts_with(b"#!"))?;
        }
        let (instructions, variables) = (recipe.instructions()?, self.variables(job, recipe));
        let [patches, substituted] = ["patches", "substs"].map(|field| instructions.files(field, &variables));
        let substitute = |name: &String| {
            let (text, is_executable) = folder.read(format!("{name}.in").as_ref())?;
            folder.write(name.as_ref(), &*variables.substitute(&text), is_executable).map(drop)
        };
        // A patch may itself come of a substitution, and may change what the others start from.
        substituted.iter().filter(|name| patches.contains(name)).try_for_each(substitute)?;
        for name in &patches {
            let applied = folder.read(name.as_ref()).and_then(|(patch, _)| sources::apply_patch(&folder, &patch));
            applied.map_err(within(format!("Cannot apply the patch {name}.")))?;
        }
        substituted.iter().filter(|name| !patches.contains(name)).try_for_each(substitute)?;
        watermarks::apply(&folder, &recipe.watermarks).map(|()| folder)
    }

    /// Runs a recipe's commands in a folder, which is all that they can write.
    fn run(&self, job: &Job, recipe: &Recipe, folder: &Folder) -> Result<()> {
        let (instructions, variables) = (recipe.instructions()?, self.variables(job, recipe));
        for words in instructions.commands(&variables) {
            let (scratch, mut environment) = (self.scratch("packages")?, environment(self.files, &self.cache)?);
            if self.machine.platform != Platform::HOST {
                aim_at(self.machine.platform, &mut environment, self.files, &self.cache)?;
            }
            let current = |name: &str| environment.get(name).unwrap_or_default().to_string_lossy().into_owned();
            instructions.environment(&variables, current).iter().for_each(|(name, value)| environment.set(name, value));
            let confinement =
                Some(Confinement { scratch: scratch.path().to_owned(), writable: vec![folder.path().to_owned()] });
            let program = if words[0].contains('/') { folder.path().join(&words[0]) } else { words[0].clone().into() };
            let spawn =
                Spawn { environment, confinement, timeout: Some(TIMEOUT), ..Spawn::new(program, folder.path()) };
            let fault = match spawn.with(&words[1..]).capture() {
                Ok(ended) if ended.is_success() => continue,
                Ok(ended) if ended.status.is_none() => format!("ran for more than {TIMEOUT:?}."),
                Ok(ended) => {
                    format!("failed.\n{}\n{}", String::from_utf8_lossy(&ended.output).trim_end(), ended.complaint())
                }
                Err(cause) => format!("cannot be run: {cause}."),
            };
            let error = error(format!("Its command `{}` {}", words.join(" "), fault.replace("\n\n", "\n").trim_end()));
            return Err(match instructions.system_packages(&variables).join(" ") {
                names if names.is_empty() => error,
                names => error.note(format!("Install this with your system's package manager: {names}")),
            });
        }
        Ok(())
    }

    fn check(&self, job: &Job) -> Result<()> {
        let (scratch, recipe) = (self.scratch("packages")?, &job.package.release);
        let folder =
            self.fill(job, recipe, scratch.path()).map_err(within(format!("Cannot prepare {}.", job.title())))?;
        self.run(job, recipe, &folder).map_err(within(format!("This system lacks what {} checks for.", job.title())))
    }

    fn make(&self, job: &Job, place: &Path) -> Result<()> {
        let scratch = self.scratch("packages")?;
        let filled = |recipe, name| {
            let folder = self.fill(job, recipe, &scratch.path().join(name))?;
            self.lay(&job.overlay, &folder)?;
            self.run(job, recipe, &folder).map(|()| folder)
        };
        let mut folder = filled(&job.package.release, "release")?;
        let has = |name| folder.path().join(name).is_file();
        if !(job.package.release.dune || has(MANIFEST) || has(PACKED) || findlib::has_dune_files(&folder, job.name)) {
            match &job.package.port {
                Some(port) => folder = filled(port, "port")?,
                None => findlib::write_dune_files(
                    &folder,
                    job.name,
                    Compilers { mentions: &mentions, has_library: &|name| has_library(name, self.machine.platform) },
                )
                .map_err(|it| it.note(overlay_advice(job.name)))?,
            }
        }
        folder.seal()?;
        // Another process may have made it meanwhile.
        let moved = fs::rename(folder.path(), place);
        moved.or_else(|cause| place.is_dir().then_some(()).ok_or(cause)).map_err(files::unwritable(place))
    }
}

pub fn overlay_advice(name: &str) -> String {
    format!(
        "Write a dune file for it in a folder ports/{name}, with a library whose public_name is {name}. Then lay that \
        folder over its sources, in {MANIFEST}:\n{name} = {{ version = \"*\", overlay = \"ports/{name}\" }}"
    )
}

fn copy(file: &Path, folder: &Folder, name: &str) -> Result<()> {
    let file = fs::File::open(file).map_err(|cause| files::unreadable(name.into(), &cause))?;
    folder.write(name.as_ref(), file, false).map(drop)
}

fn has_library(name: &str, platform: Platform) -> bool {
    let found = Spawn::new(platform.tool(crate::link::C_COMPILER), "/")
        .with([format!("-print-file-name=lib{name}.so")])
        .capture();
    found.is_ok_and(|ended| ended.output.starts_with(b"/"))
}

/// The modules that a source names. One that does not parse names none.
fn mentions(path: &Path, text: &[u8]) -> Vec<String> {
    let path = SourcePath::from(&*path.to_string_lossy());
    let part = if path.ends_with(".mli") { Part::Interface } else { Part::Implementation };
    let tree =
        Flags::parse(&[]).ok().and_then(|flags| stages::parse(path, &stages::Input::of_text(text), part, &flags).ok());
    tree.iter().flat_map(|tree| tree.mentions()).filter_map(|it| Some(it.path.first()?.to_string())).collect()
}
