//! Code actions. Each is a list of plain edits, which the editor applies by itself.

mod cases;
mod fixes;
mod items;
mod library;

use pannier_base::{SourcePath, Span};

use super::{Edit, Problem, Project, Result, part_of};

pub struct Action {
    pub title: String,
    pub purpose: Purpose,
    pub edits: Vec<Edit>,
    /// A file that has to be made before the edits.
    pub creates: Option<SourcePath>,
}

pub enum Purpose {
    /// It mends something, which may have been reported.
    Fix(Option<Problem>),
    Rewrite,
}

impl Action {
    fn new(title: impl Into<String>, purpose: Purpose, edits: Vec<Edit>) -> Self {
        Self { title: title.into(), purpose, edits, creates: None }
    }
}

fn touch(a: Span, b: Span) -> bool {
    a.file == b.file && a.start <= b.end && b.start <= a.end
}

impl Project {
    /// The actions for a selection. `reported` are the problems that the last build found in the file.
    pub fn actions(&mut self, selection: Span, reported: &[Problem]) -> Result<Vec<Action>> {
        let mut problems = self.diagnose(selection.file).unwrap_or_else(|| reported.to_vec());
        problems.retain(|problem| touch(problem.span, selection));
        if part_of(selection.file).is_err() {
            return if problems.is_empty() { Ok(Vec::new()) } else { self.write_lacking_of_instances(&problems) };
        }
        let analysis = self.analysis(selection.file)?;
        let mut actions = Vec::new();
        for problem in &problems {
            actions.extend(self.add_library(&analysis.text, problem));
            actions.extend(fixes::of(&analysis.text, problem));
        }
        actions.extend(cases::add_missing(&analysis, selection, &problems));
        actions.extend(self.write_lacking(&analysis, selection, &problems));
        actions.extend(cases::destruct(&analysis, selection));
        actions.extend(self.write_interface(&analysis.text));
        Ok(actions)
    }
}
