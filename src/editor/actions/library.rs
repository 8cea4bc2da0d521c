//! Adds to a target the library that has a module which it names but cannot see.

use pannier_base::{Diagnostic, Name, Span};

use super::{Action, Purpose};
use crate::editor::text::Text;
use crate::editor::{Edit, Problem, Project};
use crate::workspace::dune::edit::add_library;
use crate::workspace::{MANIFEST, Origin, Target, TargetKind};

impl Project {
    pub(super) fn add_library(&mut self, text: &Text, problem: &Problem) -> Vec<Action> {
        let module = pannier_typing::unbound_module(&Diagnostic::error(problem.span, &problem.message));
        let Some(module) = module.filter(|name| !name.contains('.')) else { return Vec::new() };
        let Ok(user) = self.at(text.file, |viewpoint, _| viewpoint.target().clone()) else { return Vec::new() };
        let providers = self.look(|it| Ok(it.build.workspace().map(|workspace| workspace.providers(module, it.build))));
        let mut libraries = providers.ok().flatten().unwrap_or_default();
        libraries.retain(|&name| name != user.name.text && user.libraries.iter().all(|used| used.name.text != name));
        libraries.sort_unstable();
        libraries.dedup();
        let action = |library: Name| {
            let edits = self.list_library(&user, &library)?;
            let title = format!("Add {library} to the libraries of {}", user.name.text);
            Some(Action::new(title, Purpose::Fix(Some(problem.clone())), edits))
        };
        libraries.into_iter().filter(|_| user.origin == Origin::Own).filter_map(action).collect()
    }

    fn list_library(&self, user: &Target, library: &str) -> Option<Vec<Edit>> {
        let Span { file, .. } = user.name.span;
        let old = self.text(file)?;
        let new = match file.file_name() {
            MANIFEST => {
                let table = match user.kind {
                    TargetKind::Library => "library",
                    TargetKind::Executable { .. } => "executable",
                    TargetKind::Test { .. } => "test",
                };
                let old = str::from_utf8(&old).ok()?;
                pannier_packages::manifest::add_library(old, [table, &user.name.text], library)
                    .ok()?
                    .into_bytes()
                    .into()
            }
            _ => add_library(old.clone(), user.name.span, library)?,
        };
        Some(Edit::between(file, &old, &new))
    }
}
