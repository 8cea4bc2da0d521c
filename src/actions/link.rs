//! Links one program, unless all that it was last linked from is the same.

use std::path::Path;

use pannier_base::{Diagnostic, Fingerprint, Platform, SourcePath, Span};
use pannier_middle::Profile;

use super::cargo::Crates;
use super::file::Item;
use super::step::{Run, Step};
use super::unit::Emit;
use super::want::Lacking;
use super::{Build, EARLY, all, foreign};
use crate::engine::{Action, Failure, Urgency};
use crate::files::{self, Probe};
use crate::link::{self, C_COMPILER, EmbeddedObject, Input, Source};
use crate::plan::{self, TargetId, UnitId};
use crate::workspace::{Foreign, Target};

/// What `cc` reads from its environment when it links.
const VARIABLES: &[&str] = &["LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Link(pub TargetId, pub Platform);

pub struct Linked {
    pub path: SourcePath,
    /// Of all that it was linked from. Its own bytes may depend on the patches that led to them.
    pub identity: Fingerprint,
}

impl Action<Build> for Link {
    type Output = Linked;

    fn perform(&self, build: &Build) -> Result<Linked, Failure> {
        let (plan, files, name) = (build.plan(), &build.files, build.plan()[self.0].target.name.text);
        let platform = self.1;
        EmbeddedObject::Runtime.bytes(platform)?;
        let mut parts = plan.closure([self.0]);
        parts.retain(|&part| plan[part].internals_of.is_none());
        parts.reverse();
        let targets: Vec<&Target> = parts.iter().map(|&part| &*plan[part].target).collect();
        let has_objects = |&&part: &&TargetId| {
            let Foreign { stubs, objects, .. } = &plan[part].target.foreign;
            !stubs.is_empty() || !objects.is_empty()
        };
        let stubs: Vec<_> = parts.iter().filter(has_objects).map(|&part| foreign::Objects(part, platform)).collect();
        let crates = crates_of(build, &targets, platform)?;
        stubs.iter().for_each(|objects| build.engine.schedule(objects, Urgency::Priority(EARLY), []));
        crates.iter().for_each(|crates| build.engine.schedule(crates, Urgency::Priority(EARLY), []));
        build.compile(self.0, true)?;

        let needs = |unit: UnitId| {
            let instances = plan[unit].pack().map(|_| build.order(unit.target).instances(plan, unit));
            instances.into_iter().flatten().chain(build.uses(unit)).collect()
        };
        let units = plan::initialisation(plan, self.0, |target| build.sequence(target), needs);
        let warnings = build.program_warnings(&units);
        if warnings.iter().any(Diagnostic::is_fatal) {
            return Err(warnings.into());
        }
        build.warn(&warnings);
        let object = |is_generated| {
            move |&(path, identity): &(SourcePath, _)| Input {
                name: path.as_str(),
                identity,
                source: Source::File(files.absolute(path)),
                is_generated,
            }
        };
        let objects = || units.iter().map(|&unit| Emit(unit, platform));
        let mut inputs: Vec<_> = objects().map(|emit| object(true)(&emit.output(build))).collect();
        let paths: Vec<_> = units.iter().map(|&unit| plan[unit].path).collect();
        for embedded in EmbeddedObject::needed_by(&paths) {
            inputs.push(embedded.input(platform)?);
        }
        inputs.extend(build.need_all(stubs)?.into_iter().flatten().map(object(false)));
        let mut flags: Vec<&str> =
            targets.iter().flat_map(|it| &it.foreign.link_flags).map(|it| it.text.as_str()).collect();
        if let Some(library) = crates.as_ref().map(|crates| build.need(crates)).transpose()? {
            inputs.push(object(false)(&(library.path, library.contents)));
            flags.extend(library.link_flags.iter().map(String::as_str));
        }
        let wanted: Vec<_> = targets.iter().flat_map(|target| &target.foreign.link_inputs).cloned().collect();
        let named = build.satisfy(&wanted, Lacking::IsSkipped)?;
        let folder = if named.is_empty() { SourcePath::default() } else { build.folder.in_tree(SourcePath::default()) };

        let is_wanted = platform == build.platform();
        let path = if is_wanted {
            build.folder.path.join(&name)
        } else {
            build.internal_for(platform, &name.replace('/', "-"))
        };
        let title = format!("Link {name}{}", if is_wanted { "" } else { " for the host" });
        let states =
            inputs.iter().map(|input| (input.name.into(), input.identity)).chain(named.iter().map(Item::state));
        let identity = Step::new(title, &path, &(platform, &flags, folder)).inputs(states).run(build, |run| {
            let (output, scratch, startup) =
                (run.output(path)?, build.folder.scratch()?, link::startup(&paths, platform, build.options.profile)?);
            let link = link::Link {
                platform,
                folder: &files.absolute(folder),
                inputs: [link::in_memory("the start-up code", &startup)].into_iter().chain(inputs.clone()).collect(),
                flags: &flags,
                output: &output,
                scratch: scratch.path(),
            };
            run.read(Probe::Variable(link::CHOICE.into()));
            let map = files.absolute(build.internal_for(platform, &format!("{name}.map")));
            let (map, mut last) = ((build.options.profile == Profile::Dev).then_some(&*map), None);
            // The last program is copied while the edited unit's code is generated.
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| last = map.and_then(|map| link.copy_last(map)));
                all(build.engine.need_each(build, objects(), 0))
            })?;
            if !link.in_process(map, last)? {
                through_cc(build, run, &link, folder).map_err(|error| Diagnostic {
                    span: undefined_external(build, &targets, &error.message).unwrap_or(error.span),
                    ..error
                })?;
            }
            Ok(run.identity())
        })?;
        Ok(Linked { path, identity })
    }
}

fn through_cc(build: &Build, run: &mut Run, link: &link::Link, folder: SourcePath) -> Result<(), Diagnostic> {
    let name = link.platform.tool(C_COMPILER);
    run.read(Probe::Tool(name.as_str().into()));
    let (compiler, _) = build.tool(&name, "Linking")?;
    run.read(Probe::File(compiler));
    record_searches(build, run, folder, link.flags);
    let read = link.through(&[&compiler])?.into_iter().map(|input| build.files.name(&link.folder.join(input)));
    read.filter(|&input| !files::is_output(input)).for_each(|input| run.saw(input));
    Ok(())
}

fn crates_of(build: &Build, targets: &[&Target], platform: Platform) -> Result<Option<Crates>, Failure> {
    let mut crates = Vec::new();
    for target in targets.iter().filter(|target| !target.foreign.crates.is_empty()) {
        let base = build.unpacked(target)?;
        crates.extend(
            target
                .foreign
                .crates
                .iter()
                .map(|it| (base.map_or(it.text, |base| base.join(&it.text.confined())), it.span)),
        );
    }
    crates.sort_unstable();
    crates.dedup_by_key(|(folder, _)| *folder);
    Ok((!crates.is_empty()).then_some(Crates(crates, platform)))
}

/// Records each file that the flags may name, whether it is there or not. The linker names only those that it found,
/// and only if it succeeds.
fn record_searches(build: &Build, run: &mut Run, folder: SourcePath, flags: &[&str]) {
    VARIABLES.iter().for_each(|&name| run.read(Probe::Variable(name.into())));
    let words: Vec<&str> = flags.iter().flat_map(|flag| flag.split([',', '='])).collect();
    let arguments = |option: &'static str| {
        let argument = |(index, word): (usize, &&'_ str)| match word.strip_prefix(option)? {
            "" => words.get(index + 1).map(|next| next.to_string()),
            joined => Some(joined.to_owned()),
        };
        words.iter().enumerate().filter_map(argument).collect::<Vec<_>>()
    };
    let mut paths: Vec<_> = words.iter().filter(|word| !word.starts_with('-')).map(|word| word.to_string()).collect();
    let searched = std::env::var("LIBRARY_PATH").unwrap_or_default();
    for place in arguments("-L").iter().map(String::as_str).chain(searched.split_terminator(':')) {
        for library in arguments("-l") {
            paths.extend(["a", "so"].map(|extension| format!("{place}/lib{library}.{extension}")));
        }
    }
    paths.iter().for_each(|path| run.read(Probe::File(build.files.name(&Path::new(&*folder).join(path)))));
}

/// Where the sources first spell, in quotes, a symbol that the linker reports as undefined.
fn undefined_external(build: &Build, targets: &[&Target], printed: &str) -> Option<Span> {
    let after =
        ["undefined symbol: ", "undefined reference to `"].iter().find_map(|lead| Some(printed.split_once(lead)?.1))?;
    let quoted = format!("\"{}\"", after.split(['\n', '\'']).next()?.trim());
    targets.iter().flat_map(|target| target.module.sources()).find_map(|source| {
        let start = build.files.text(source.path)?.windows(quoted.len()).position(|text| text == quoted.as_bytes())?;
        Some(Span::new(source.path, start as u32, (start + quoted.len()) as u32))
    })
}
