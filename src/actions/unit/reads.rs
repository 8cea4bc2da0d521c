//! The way from a stage to other units, which records each read, and the check that recorded reads still hold.

use std::cell::RefCell;
use std::sync::Arc;

use pannier_base::{Fingerprint, Name, Namespace, UnitPath};
use pannier_middle::{Stamp, Summaries, Summary, SummaryKey};
use pannier_typing::{Imports, Interface, Query};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::stage::{Outline, Read, Reads};
use super::{Stage, Task};
use crate::actions::Build;
use crate::plan::{TargetId, UnitId};

/// One run of a stage, as other units see it. It abandons the stage if a unit that is read has failed.
pub struct Recorder<'a> {
    build: &'a Build,
    /// The unit whose scope names are looked up in.
    viewer: UnitId,
    log: RefCell<Log>,
}

#[derive(Default)]
struct Log {
    names: FxHashMap<Name, Option<UnitPath>>,
    positions: FxHashMap<UnitPath, usize>,
    units: Vec<(UnitPath, Import, Vec<Read>)>,
    seen: FxHashSet<(UnitPath, Question)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Interface(Query),
    Summary(SummaryKey),
}

/// What a stage can read of another unit.
#[derive(Clone)]
enum Import {
    Interface(Option<Arc<Interface>>),
    Summary(Option<Arc<Summary>>),
}

impl Import {
    fn load(build: &Build, from: TargetId, path: UnitPath, question: Question) -> Self {
        let unit = build.plan().find(from, path);
        match question {
            Question::Interface(_) => Self::Interface(unit.map(|unit| build.interface(unit))),
            Question::Summary(_) => Self::Summary(unit.and_then(|unit| build.summary(unit))),
        }
    }

    /// Recording and checking both ask here, so the two cannot disagree.
    fn answer(&self, question: Question) -> Read {
        match (question, self) {
            (Question::Interface(query), Self::Interface(Some(found))) => {
                Read::Interface(query, found.fingerprint(query))
            }
            (Question::Interface(query), _) => Read::Interface(query, Fingerprint::ABSENT),
            (Question::Summary(key), Self::Summary(Some(found))) => Read::Summary(key, found.stamp(key)),
            (Question::Summary(key), _) => Read::Summary(key, Stamp::ABSENT),
        }
    }
}

/// What a run read.
pub struct Recorded {
    pub names: Vec<(Name, Option<UnitPath>)>,
    pub units: Vec<UnitPath>,
    pub reads: Reads,
}

impl<'a> Recorder<'a> {
    pub fn new(build: &'a Build, task: Task) -> Self {
        Self { build, viewer: build.viewer(task), log: RefCell::default() }
    }

    pub fn finish(self) -> Recorded {
        let log = self.log.into_inner();
        let mut names: Vec<_> = log.names.into_iter().collect();
        names.sort_unstable();
        let (units, reads) = log.units.into_iter().map(|(unit, _, reads)| (unit, reads)).unzip();
        Recorded { names, units, reads }
    }

    fn ask(&self, unit: UnitPath, question: Question) -> Import {
        let log = &mut *self.log.borrow_mut();
        let position = *log.positions.entry(unit).or_insert_with(|| {
            log.units.push((unit, Import::load(self.build, self.viewer.target, unit, question), Vec::new()));
            log.units.len() - 1
        });
        let (_, import, reads) = &mut log.units[position];
        if log.seen.insert((unit, question)) {
            reads.push(import.answer(question));
        }
        import.clone()
    }
}

impl Imports for Recorder<'_> {
    fn resolve(&self, name: Name) -> Option<UnitPath> {
        *self.log.borrow_mut().names.entry(name).or_insert_with(|| self.build.resolve(self.viewer, name))
    }

    fn read(&self, unit: UnitPath, query: Query) -> Option<Arc<Interface>> {
        if let Import::Interface(found) = self.ask(unit, Question::Interface(query)) { found } else { None }
    }

    fn visible(&self) -> Vec<Name> {
        self.build.plan().visible(self.viewer)
    }
}

impl Summaries for Recorder<'_> {
    fn read(&self, unit: UnitPath, key: SummaryKey) -> Option<Arc<Summary>> {
        if let Import::Summary(found) = self.ask(unit, Question::Summary(key)) { found } else { None }
    }
}

/// What a stage reads of other units.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    Interface,
    Summary,
}

impl Side {
    pub fn read_by(stage: Stage) -> Self {
        if stage == Stage::Lower { Self::Summary } else { Self::Interface }
    }
}

/// The fingerprint of all that a stage could read of a unit.
pub fn whole(build: &Build, from: TargetId, side: Side, path: UnitPath) -> Fingerprint {
    let output = |unit: UnitId| match side {
        Side::Summary => build.plan()[unit].has_code().then(|| build.lowered(unit).0),
        Side::Interface => build.made(unit).and_then(|made| made.interface).or_else(|| {
            let (task, index) = build.interface_task(unit);
            Some(build.settled(task).outputs[index])
        }),
    };
    build.plan().find(from, path).and_then(output).unwrap_or(Fingerprint::ABSENT)
}

/// Says which answer has changed. Otherwise it makes the outline as a run would record it now, and says whether that is
/// a change. `reads` is called only if a unit has changed as a whole.
///
/// Units are taken in the order of their first reads. So a unit is built here only if a new run would read it too, and
/// an outdated trace cannot make a cycle.
pub fn revalidate(
    build: &Build,
    task: Task,
    outline: &mut Outline,
    reads: impl FnOnce() -> Option<Reads>,
) -> Result<bool, String> {
    let viewer = build.viewer(task);
    for &(name, before) in &outline.names {
        match build.resolve(viewer, name) {
            now if now == before => {}
            Some(now) => return Err(format!("{name} now means {now}")),
            None => return Err(format!("{} is gone", before.unwrap_or(UnitPath::new(&name)))),
        }
    }
    let reads = std::cell::LazyCell::new(reads);
    let mut is_refreshed = false;
    for (position, (unit, before)) in outline.units.iter_mut().enumerate() {
        let now = whole(build, task.unit.target, Side::read_by(task.stage), *unit);
        if now != *before {
            let reads =
                reads.as_ref().and_then(|reads| reads.get(position)).ok_or_else(|| format!("{unit} changed"))?;
            reads.iter().try_for_each(|&read| still_holds(build, task.unit.target, *unit, read))?;
            (*before, is_refreshed) = (now, true);
        }
    }
    Ok(is_refreshed)
}

fn still_holds(build: &Build, from: TargetId, unit: UnitPath, before: Read) -> Result<(), String> {
    let question = match before {
        Read::Interface(query, _) => Question::Interface(query),
        Read::Summary(key, _) => Question::Summary(key),
    };
    let import = Import::load(build, from, unit, question);
    let now = import.answer(question);
    if now == before {
        return Ok(());
    }
    Err(match (before, now, import) {
        (Read::Summary(key, stamp), _, Import::Summary(Some(summary))) => summary.explain(unit, key, stamp),
        (Read::Interface(Query::Item(item), before), Read::Interface(_, now), _) => {
            let change = match item.namespace {
                _ if before == Fingerprint::ABSENT => "was added",
                _ if now == Fingerprint::ABSENT => "was removed",
                Namespace::Value => "changed its type",
                Namespace::Module => "changed its signature",
                _ => "changed its definition",
            };
            // The items of an instance are reached by their positions.
            let may_have_moved = change.starts_with("changed")
                && !matches!(item.namespace, Namespace::Type | Namespace::ModuleType | Namespace::ClassType)
                && build.plan().find(from, unit).is_some_and(|unit| !build.plan()[unit].packs.is_empty());
            format!("{unit}.{} {change}{}", item.name, if may_have_moved { " or its position" } else { "" })
        }
        (Read::Interface(..), ..) => format!("{unit} changed its interface"),
        (Read::Summary(..), ..) => format!("{unit} has no code now"),
    })
}
