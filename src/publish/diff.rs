//! `pannier diff`: holds the workspace's libraries against those of an earlier `.pack`.

use std::collections::BTreeMap;
use std::fmt;

use pannier_base::{Name, SourcePath, Span, UnitPath};
use pannier_syntax::LineTable;
use pannier_typing::{Break, breaks};

use crate::actions::Build;
use crate::engine::Failure;
use crate::files;
use crate::plan::TargetId;
use crate::workspace::{Deferred, Subject, Target, Use, Word, archive};

/// The part of a version that a change calls for raising.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Major,
    Minor,
    Patch,
}

pub struct Comparison {
    library: Name,
    version: Option<Name>,
    /// Each with its place, if it has one.
    breaks: Vec<(Option<String>, Break)>,
    part: Part,
}

/// `release` is the path of the `.pack` file.
pub fn compare(build: &Build, release: SourcePath) -> Result<Comparison, Failure> {
    build.load(&Subject::Everything)?;
    let bytes = build.files.read(release).map_err(|cause| files::unreadable(release, &cause))?;
    let fault = |fault: archive::Fault| fault.describe(release, Span::default());
    let contents = archive::read(&build.files, &bytes, Span::default()).map_err(fault)?;
    let library = contents.libraries.last().ok_or_else(|| fault(archive::Fault::Damaged))?.name.text;
    let earlier = tied(contents.libraries);
    let current = build.targets(&build.wants(&Subject::Library(library), SourcePath::default())?);
    let [old, new] = [earlier.get(&library), current.first()].map(|it| build.planned(it.ok_or(Failure::REPORTED)?));
    let (old, new) = (old?, new?);
    [new, old].into_iter().try_for_each(|target| build.compile(target, false))?;

    let is_released = |target: &Target| earlier.contains_key(&target.name.text);
    let place = |span: Span| {
        let text = build.files.text(span.file).filter(|_| !span.is_none() && !span.file.starts_with('<'))?;
        Some(format!("{}:{}", span.file, LineTable::new(span.file, &text).position(span.start).line))
    };
    let breaks: Vec<_> = unmet(build, new, old, is_released).into_iter().map(|it| (place(it.span), it)).collect();
    let part = match breaks.is_empty() {
        false => Part::Major,
        true if unmet(build, old, new, is_released).is_empty() => Part::Patch,
        true => Part::Minor,
    };
    Ok(Comparison { library, version: contents.version, breaks, part })
}

/// An archive's libraries as targets that use one another, and not the workspace's of their names.
fn tied(libraries: Vec<Target>) -> BTreeMap<Name, Deferred<Target>> {
    let mut all = BTreeMap::new();
    for mut library in libraries {
        library.libraries.iter_mut().for_each(|used: &mut Use| used.target = all.get(&used.name.text).cloned());
        let Word { text: name, .. } = library.name;
        all.insert(name, Target { variant: Some("released".into()), ..library }.defer());
    }
    all
}

/// The ways in which one release of a library, with those that it uses, fails to meet the signatures of another.
fn unmet(build: &Build, given: TargetId, promised: TargetId, is_released: impl Fn(&Target) -> bool) -> Vec<Break> {
    let plan = build.plan();
    let libraries = plan.closure([promised]).into_iter().filter(|&library| is_released(&plan[library].target));
    let public = libraries.flat_map(|library| &plan[library].modules).filter(|&&unit| !plan[unit].is_private);
    let units: Vec<UnitPath> = public.map(|&unit| plan[unit].path).collect();
    let is_own = |path| plan.find(promised, path).is_some_and(|unit| is_released(plan.target_of(unit)));
    breaks(&units, &build.interfaces_in(given), &build.interfaces_in(promised), &is_own)
}

impl Comparison {
    pub fn is_compatible(&self) -> bool {
        self.part != Part::Major
    }

    /// Before 1.0, each kind of change raises the next part down.
    fn next_version(&self) -> Option<String> {
        let mut parts: Vec<u64> = self.version?.split('.').map(str::parse).collect::<Result<_, _>>().ok()?;
        parts.resize(parts.len().max(3), 0);
        let raised = (self.part as usize + usize::from(parts[0] == 0)).min(2);
        parts[raised] = parts[raised].checked_add(1)?;
        parts[raised + 1..].fill(0);
        Some(parts.iter().map(u64::to_string).collect::<Vec<_>>().join("."))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, Break { within, explanation, .. }) in &self.breaks {
            let place = place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
            writeln!(f, "In {within}{place}:\n  {}", explanation.trim_end().replace('\n', "\n  "))?;
        }
        let (verdict, part) = match self.part {
            Part::Major => ("no longer meets its old signature", "major"),
            Part::Minor => ("meets its old signature, and gives more or asks less", "minor"),
            Part::Patch => ("has its old signature", "patch"),
        };
        let is_early = self.version.is_some_and(|version| version.starts_with("0."));
        write!(f, "{} {verdict}. This is a {part} change", self.library)?;
        match self.version.zip(self.next_version()) {
            Some((old, new)) if is_early => writeln!(f, ", which before 1.0 takes the version from {old} to {new}."),
            Some((old, new)) => writeln!(f, ": raise the version from {old} to {new}."),
            None => writeln!(f, ": raise that part of the version."),
        }
    }
}
