//! Errors and warnings: at once for the file that is being typed, and then for the whole workspace.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_syntax::LineTable;
use rustc_hash::FxHashMap;

use super::{Looking, Project, part_of};
use crate::actions::{Lacking, Observer, Viewpoint};
use crate::engine;
use crate::files::{Bytes, Files};
use crate::report::{Place, Report, ReportLevel};
use crate::workspace::{MANIFEST, dune};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Span,
    pub is_error: bool,
    /// A warning's number.
    pub code: Option<u8>,
    pub message: String,
    pub hints: Vec<String>,
    pub related: Vec<(Span, String)>,
}

impl Project {
    /// The problems of one file, unless only a build can tell them.
    pub fn diagnose(&mut self, file: SourcePath) -> Option<Vec<Problem>> {
        let text = part_of(file).and_then(|_| self.required_text(file)).ok()?;
        let found = self.at(file, |viewpoint, shelf| viewpoint.diagnose(shelf, &text)).ok()??;
        self.problems(&self.reports(&found)).remove(&file).or_else(|| found.is_empty().then(Vec::new))
    }

    /// The problems of the whole workspace, by file, unless the observer has cancelled the search. An open file has its
    /// own even where a build stops short of it.
    pub fn check(&mut self, observer: Arc<dyn Observer>) -> Option<BTreeMap<SourcePath, Vec<Problem>>> {
        let (subject, open) = (self.session.request.subject.clone(), self.unsaved.clone());
        let mut kept = std::mem::take(&mut self.viewpoints);
        let (beyond, mut reports) = self.build(observer.clone(), |looking| {
            let build = looking.build;
            let wants = build.wants(&subject, SourcePath::default());
            if let Err(failure) = wants.and_then(|wants| build.satisfy(&wants, Lacking::IsListed)) {
                build.warn(&failure.into_errors());
            }
            let unchecked = open.iter().take_while(|_| !observer.is_cancelled());
            unchecked.filter_map(|(&file, text)| diagnose_unchecked(looking, &mut kept, file, text)).flatten().collect()
        });
        self.viewpoints = kept;
        let beyond: Vec<Diagnostic> = beyond.unwrap_or_default();
        reports.splice(..0, self.reports(&beyond));
        (!observer.is_cancelled()).then(|| self.problems(&reports))
    }

    fn reports(&self, found: &[Diagnostic]) -> Vec<Report> {
        let files = Files::new(&self.session.request.root, &[]).with_overlay(self.unsaved.clone());
        found.iter().map(|diagnostic| Report::new(diagnostic, &files)).collect()
    }

    /// What has no place is shown at the start of the workspace's own file.
    fn problems(&self, reports: &[Report]) -> BTreeMap<SourcePath, Vec<Problem>> {
        let mut tables = FxHashMap::default();
        let mut span = |place: &Place| {
            let file = SourcePath::from(&*place.file);
            let lines =
                tables.entry(file).or_insert_with(|| LineTable::new(file, &self.text(file).unwrap_or_default()));
            let offset = |line, column: u32| lines.line_start(line).map_or(0, |start| start.saturating_add(column));
            Span::new(file, offset(place.line, place.column), offset(place.end_line, place.end_column))
        };
        let top = || if self.session.request.root.join(MANIFEST).exists() { MANIFEST } else { dune::PROJECT_FILE };
        let mut by_file = BTreeMap::<_, Vec<Problem>>::new();
        for Report { level, code, place, message, hints, related, .. } in reports {
            let problem = Problem {
                span: place.as_ref().map_or_else(|| Span::start_of(top().into()), &mut span),
                is_error: *level == ReportLevel::Error,
                code: *code,
                message: message.clone(),
                hints: hints.clone(),
                related: related.iter().map(|it| (span(&it.place), it.text.clone())).collect(),
            };
            let known = by_file.entry(problem.span.file).or_default();
            if known.iter().all(|it| (it.span, &it.message) != (problem.span, &problem.message)) {
                known.push(problem);
            }
        }
        by_file.values_mut().for_each(|all| all.sort_by_key(|it| it.span));
        by_file
    }
}

/// The problems of a file that the build has not passed.
fn diagnose_unchecked(
    looking: &Looking,
    kept: &mut FxHashMap<SourcePath, Viewpoint>,
    file: SourcePath,
    text: &Bytes,
) -> Option<Vec<Diagnostic>> {
    let mut viewpoint = looking.viewpoint(file).ok()?;
    if viewpoint.is_of_source() && looking.build.has_passed(viewpoint.unit, part_of(file).ok()?) {
        return None;
    }
    let found = engine::guarded(String::new, || Ok(viewpoint.diagnose(Some(&looking.shelf), text))).ok()?;
    // What a cancelled build has read may be incomplete.
    if !looking.build.is_cancelled() {
        kept.remove(&file).into_iter().for_each(|earlier| viewpoint.inherit(earlier));
        kept.insert(file, viewpoint);
    }
    found
}
