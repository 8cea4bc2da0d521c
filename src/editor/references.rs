//! Questions about the whole workspace: the references to a name, its symbols, and the instances of a functor pack.

use std::rc::Rc;

use pannier_base::{Name, SourcePath, Span, UnitPath};
use pannier_syntax::LineTable;
use pannier_typing::index::{Declared, Link, Sort};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{Analysis, Spelled};
use super::outline::{self, Symbol};
use super::text::Text;
use super::{Looking, Project, Result, part_of, twin_of};
use crate::engine;
use crate::plan::UnitId;
use crate::stages::Part;
use crate::workspace::{Content, Origin};

/// The most symbols that a search gives.
const MOST_SYMBOLS: usize = 1000;

/// The names in all the workspace's own sources.
pub(super) struct Survey {
    sources: Vec<Rc<Analysis>>,
    /// The sources that a rule makes.
    made: FxHashSet<SourcePath>,
    pub links: Vec<Link>,
}

/// A place where a name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    pub is_declaration: bool,
}

/// A symbol of the workspace, with the modules around it.
pub struct Found {
    pub name: Name,
    pub sort: Sort,
    pub is_function: bool,
    pub container: String,
    pub span: Span,
}

/// Declarations that must have one name, and the sources that may mention them.
pub(super) struct Family {
    pub members: FxHashSet<Declared>,
    sources: Vec<Rc<Analysis>>,
    /// Those of the sources that are the user's to change.
    pub editable: FxHashSet<SourcePath>,
}

impl Family {
    pub fn mentions(&self) -> impl Iterator<Item = (&Analysis, &Spelled)> {
        let all = self.sources.iter().flat_map(|source| source.names.iter().map(move |name| (&**source, name)));
        all.filter(|(_, name)| self.members.contains(&name.declared))
    }
}

impl Looking<'_> {
    /// The units of the workspace's own targets, with those modules of a program that nothing names, and the instances
    /// that its manifests make.
    pub(super) fn own_units(&self) -> Vec<UnitId> {
        let (plan, mut targets) = (self.build.plan(), self.build.plan_whole(&self.targets));
        targets.retain(|&it| plan[it].target.origin == Origin::Own || plan.is_instance(it));
        targets.into_iter().flat_map(|target| plan.units(target)).collect()
    }

    /// Each of their sources once.
    fn own_sources(&self) -> Vec<(UnitId, Part, SourcePath)> {
        let (plan, mut seen) = (self.build.plan(), FxHashSet::default());
        let parts = self.own_units().into_iter().flat_map(|it| [(it, Part::Implementation), (it, Part::Interface)]);
        let sources = parts.filter_map(|(unit, part)| Some((unit, part, plan[unit].source(part)?.start())));
        sources.filter(|&(.., start)| seen.insert(start)).map(|(unit, part, start)| (unit, part, start.file)).collect()
    }

    fn text(&self, unit: UnitId, part: Part) -> Option<crate::files::Bytes> {
        self.shelf.text(self.build.plan()[unit].source(part)?)
    }

    fn analysis(&self, (unit, part, file): (UnitId, Part, SourcePath)) -> Option<Analysis> {
        let (text, index) = engine::guarded(|| file.to_string(), || Ok(self.shelf.index(unit, part))).ok()??;
        Some(Analysis::new(Text::new(file, text), index))
    }

    /// The applications of some functor packs, each as it is written and with its place.
    fn instances(&self, functors: &[UnitPath]) -> Vec<String> {
        let describe = |text: &Text, span: Span| {
            let words: Vec<&str> = text.slice(span).split_whitespace().collect();
            let mut written = words.join(" ");
            if let Some((cut, _)) = written.char_indices().nth(80) {
                written.replace_range(cut.., " ...");
            }
            let line = LineTable::new(text.file, &text.bytes).position(span.start).line;
            format!("`{written}` at {}:{line}", text.file)
        };
        let spells = |&(unit, part, _): &(UnitId, Part, SourcePath)| {
            let text = self.text(unit, part).unwrap_or_default();
            functors.iter().any(|functor| String::from_utf8_lossy(&text).contains(functor.name().as_str()))
        };
        let mut found = self.listed_instances(functors);
        for analysis in self.own_sources().into_iter().filter(spells).filter_map(|source| self.analysis(source)) {
            for &(_, span) in analysis.index.applications.iter().filter(|it| functors.contains(&it.0)) {
                // `module Name =` tells one application from another.
                let (text, first) = (&analysis.text, analysis.text.within(span).start);
                let is_named = text.before(first, 1) == "=" && text.before(first, 3) == "module";
                found.push(describe(text, if is_named { text.span(first - 2).to(span) } else { span }));
            }
        }
        found.dedup();
        found
    }

    /// Those that manifests ask for by name, and then those that these need in turn.
    fn listed_instances(&self, functors: &[UnitPath]) -> Vec<String> {
        let (plan, units) = (self.build.plan(), self.own_units());
        let is_wanted = |unit: &UnitId| plan[*unit].instance().is_some_and(|it| functors.contains(&plan[it.pack].path));
        let mut targets: Vec<_> = units.iter().map(|unit| unit.target).collect();
        targets.dedup();
        let (mut found, mut named) = (Vec::new(), Vec::new());
        for target in targets {
            for &(name, unit) in plan[target].instances.iter().filter(|it| is_wanted(&it.1)) {
                let (application, user) = (plan[unit].path, plan[target].target.name.text);
                let application = application.parent().map_or(application, |_| UnitPath::new(&application.name()));
                found.push(format!("`{name} = {application}` in the libraries of {user}"));
                named.push(unit);
            }
        }
        let needed =
            units.iter().filter(|unit| is_wanted(unit) && !named.contains(unit) && plan.is_instance(unit.target));
        found.extend(needed.map(|&unit| format!("`{}`, which another instance needs", plan[unit].path)));
        found
    }
}

impl Project {
    pub(super) fn survey(&mut self) -> Result<Rc<Survey>> {
        if let Some(known) = &self.survey {
            return Ok(known.clone());
        }
        let (sources, made, mut links) = self.look(|looking| {
            let (plan, own) = (looking.build.plan(), looking.own_sources());
            let is_made = |&&(unit, part, _): &&(UnitId, Part, SourcePath)| {
                plan[unit].source(part).is_some_and(|it| {
                    !matches!(it.content.steps().last(), Some(Content::Disk | Content::Declaration(..)))
                })
            };
            let generated = looking.own_units().into_iter().filter_map(|unit| looking.shelf.matchings(unit));
            let links: Vec<Link> = generated.flat_map(|it| it.links).collect();
            let sources: Vec<_> = own.iter().filter_map(|&source| looking.analysis(source)).collect();
            Ok((sources, own.iter().filter(is_made).map(|source| source.2).collect(), links))
        })?;
        links.extend(sources.iter().flat_map(|source| &source.index.matchings.links));
        let survey = Rc::new(Survey { sources: sources.into_iter().map(Rc::new).collect(), made, links });
        Ok(self.survey.insert(survey).clone())
    }

    pub(super) fn instances(&mut self, file: SourcePath) -> Result<Vec<String>> {
        if !self.instances.contains_key(&file) {
            let functors = self.at(file, |viewpoint, _| viewpoint.functors())?;
            let found = if functors.is_empty() { Vec::new() } else { self.look(|it| Ok(it.instances(&functors)))? };
            self.instances.insert(file, found);
        }
        Ok(self.instances[&file].clone())
    }

    /// The family of a name that is written in `file`.
    pub(super) fn family(&mut self, file: SourcePath, declared: Declared) -> Result<Family> {
        let here = self.analysis(file)?;
        if declared.sort == Sort::Value && declared.span.file == file && !here.index.items.contains(&declared.span) {
            let is_own = self.at(file, |viewpoint, _| viewpoint.target().origin == Origin::Own)?;
            let editable = is_own.then_some(file).into_iter().collect();
            return Ok(Family { members: [declared].into_iter().collect(), sources: vec![here], editable });
        }

        let survey = self.survey()?;
        let (mut sources, mut links) = (survey.sources.clone(), survey.links.clone());
        let own: FxHashSet<_> = sources.iter().map(|source| source.text.file).collect();
        // Of a package, only the sources at hand are searched.
        for other in [file, twin_of(file)].into_iter().filter(|other| !own.contains(&file) && !own.contains(other)) {
            if let Ok(analysis) = self.analysis(other) {
                links.extend(&analysis.index.matchings.links);
                sources.push(analysis);
            }
        }
        let mut neighbours = FxHashMap::<_, Vec<_>>::default();
        for Link { given, wanted } in links.into_iter().filter(|link| link.given.name == declared.name) {
            neighbours.entry(given).or_default().push(wanted);
            neighbours.entry(wanted).or_default().push(given);
        }
        // All the arguments of `Map.Make` answer to one signature, and yet have nothing to do with one another.
        let (mut members, mut pending) = (FxHashSet::from_iter([declared]), vec![declared]);
        while let Some(member) = pending.pop() {
            let new = neighbours.remove(&member).into_iter().flatten().filter(|&it| members.insert(it));
            pending.extend(new.filter(|it| own.contains(&it.span.file)));
        }
        Ok(Family { members, sources, editable: &own - &survey.made })
    }

    /// Where the name at an offset is declared and used, in the whole workspace.
    pub fn references(&mut self, file: SourcePath, offset: u32) -> Result<Vec<Mention>> {
        let Some(name) = self.analysis(file)?.name_at(offset) else { return Ok(Vec::new()) };
        let family = self.family(file, name.declared)?;
        let mut found: Vec<_> = family.mentions().map(|(_, it)| Mention::from(it)).collect();
        if !family.editable.contains(&name.declared.span.file) {
            found.extend(self.definition(file, offset)?.map(|span| Mention { span, is_declaration: true }));
        }
        found.sort_unstable_by_key(|it| (it.span, !it.is_declaration));
        found.dedup_by_key(|it| it.span);
        Ok(found)
    }

    /// Likewise, within the file.
    pub fn highlights(&mut self, file: SourcePath, offset: u32) -> Result<Vec<Mention>> {
        let analysis = self.analysis(file)?;
        let declared = analysis.name_at(offset).map(|name| name.declared);
        Ok(analysis.names.iter().filter(|it| Some(it.declared) == declared).map(Mention::from).collect())
    }

    /// The workspace's symbols that have the letters of `query` in order, the closest first.
    pub fn search(&mut self, query: &str) -> Result<Vec<Found>> {
        let sources = self.look(|looking| {
            let source = |(unit, part, file): (UnitId, Part, SourcePath)| {
                Some((looking.build.plan()[unit].path, file, looking.text(unit, part)?))
            };
            Ok(looking.own_sources().into_iter().filter_map(source).collect::<Vec<_>>())
        })?;
        let mut all = Vec::new();
        for (unit, file, text) in sources.into_iter().filter(|source| part_of(source.1).is_ok()) {
            let container = unit.parent().map(|parent| parent.to_string()).unwrap_or_default();
            all.push(Found {
                name: unit.name(),
                sort: Sort::Module,
                is_function: false,
                container,
                span: Span::start_of(file),
            });
            flatten(&outline::of_source(file, &text)?, &unit.to_string(), &mut all);
        }
        let query = query.to_lowercase();
        let distance = |found: &Found| {
            let name = if query.contains('.') {
                format!("{}.{}", found.container, found.name)
            } else {
                found.name.to_string()
            };
            let name = name.to_lowercase();
            let mut letters = name.chars();
            let has_letters = query.chars().all(|wanted| letters.any(|letter| letter == wanted));
            [name == query, name.starts_with(&query), name.contains(&query), has_letters].iter().position(|&it| it)
        };
        let mut ranked: Vec<_> = all.into_iter().filter_map(|found| Some((distance(&found)?, found))).collect();
        ranked.sort_by_key(|it| it.0);
        Ok(ranked.into_iter().take(MOST_SYMBOLS).map(|it| it.1).collect())
    }
}

impl From<&Spelled> for Mention {
    fn from(name: &Spelled) -> Self {
        Self { span: name.span, is_declaration: name.is_declaration }
    }
}

fn flatten(symbols: &[Symbol], container: &str, all: &mut Vec<Found>) {
    for &Symbol { name, sort, is_function, name_span: span, ref children, .. } in symbols {
        all.push(Found { name, sort, is_function, container: container.to_owned(), span });
        pannier_base::deep(|| flatten(children, &format!("{container}.{name}"), all));
    }
}
