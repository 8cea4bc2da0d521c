//! Cram tests, and the `cram` stanzas that apply to them.

use std::sync::Arc;
use std::time::Duration;

use pannier_base::{Name, SourcePath, Span};

use super::aliases::Attachment;
use super::dependencies::Declared;
use super::expand::Scope;
use super::products::Products;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::tree::Folder;
use super::{Reader, Result, sets};
use crate::files::Filter;
use crate::workspace::{Cram, Recipe, Rule, Want, Word};

/// Stanzas, each with its folder.
type Settings = Vec<(SourcePath, Arc<Fields>)>;

impl Reader<'_> {
    pub fn add_cram_tests(&self, folder: &Folder, products: &mut Products) -> Result<()> {
        if !folder.project.has_cram() {
            return Ok(());
        }
        let folders = folder.data.iter().copied().filter(|path| path.ends_with(".t"));
        let tests = self.sources(folder.path, Filter::new("?*.t"))?.into_iter().map(|path| (path, path));
        for (path, file) in tests.chain(folders.map(|path| (path, path.join("run.t")))) {
            let name = path.stem_and_extension().0;
            let settings = self.cram_settings(folder, &products.stanzas, name)?;
            let mut aliases: Vec<Name> =
                settings.iter().filter_map(|(_, it)| it.literal("alias")).map(Name::from).collect();
            let is_in_runtest = settings.iter().rev().find_map(|(_, it)| it.flag("runtest_alias")).unwrap_or(true);
            aliases.extend(is_in_runtest.then(|| Name::from("runtest")));
            let own = settings.clone();
            let rule = Want::Rule(self.defer(path, Span::start_of(file), move |reader| reader.cram(path, file, &own)));
            products.attach(name, &Arc::default(), Attachment::Want(rule.clone()));
            for alias in aliases {
                products.attach(alias, &Arc::default(), Attachment::When(settings.clone(), rule.clone()));
            }
        }
        Ok(())
    }

    /// The stanzas that apply to a test, outermost first. `own` are those of its folder.
    fn cram_settings(&self, folder: &Folder, own: &[Sexp], name: &str) -> Result<Settings> {
        let outer = |it: &&Folder| {
            self.folders.get(&it.path.parent()).filter(|_| it.path != it.project.root && it.path != self.root)
        };
        let mut found = Vec::new();
        for around in std::iter::successors(Some(folder), outer) {
            let (is_own, mut here) = (around.path == folder.path, Vec::new());
            for stanza in if is_own { own } else { &around.stanzas } {
                let Some(("cram", arguments)) = stanza.form() else { continue };
                let fields = Fields::new(stanza.span, arguments, stanza::CRAM)?;
                let is_named = || fields.get("applies_to").map_or(Ok(true), |names| sets::holds(names, name, true));
                if fields.literal("applies_to") == Some(":whole_subtree") || (is_own && is_named()?) {
                    here.push((around.path, Arc::new(fields)));
                }
            }
            found.splice(0..0, here);
        }
        Ok(found)
    }

    /// The test at `path`, which is its `file` or the folder of that.
    fn cram(&self, path: SourcePath, file: SourcePath, settings: &Settings) -> Result<Rule> {
        let (scope, span) = (Scope::new(self, &self.folders[&path.parent()]), Span::start_of(file));
        scope.depend(Word { text: file, span })?;
        for folder in self.source_folders(path).into_iter().filter(|_| path != file) {
            scope.want(Want::Folder(folder));
            for text in self.sources(folder, Filter::all())? {
                scope.depend(Word { text, span })?;
            }
        }
        let (mut locks, mut setup, mut timeouts) = (Vec::new(), Vec::new(), Vec::new());
        for (folder, fields) in settings {
            let mut outer = Scope::new(self, &self.folders[folder]);
            outer.declare(fields.items("deps"))?;
            locks.extend(outer.texts(fields.items("locks"))?.iter().map(|name| folder.join(&name.to_string_lossy())));
            for script in fields.items("setup_scripts") {
                setup.extend(Some(outer.depend(outer.path(script)?)?).filter(|script| !setup.contains(script)));
            }
            if let Some(written) = fields.one("timeout")? {
                let seconds = outer
                    .string(written)?
                    .parse()
                    .ok()
                    .and_then(|it: f64| Duration::try_from_secs_f64(it.max(0.0)).ok());
                timeouts.push(seconds.ok_or_else(|| written.error("This must be a number of seconds."))?);
            }
            scope.inputs.borrow_mut().extend(outer.inputs.take());
        }
        let last = |field| settings.iter().rev().find_map(|(_, fields)| fields.literal(field));
        let shell = scope.tool(Word { text: last("shell").unwrap_or("sh").into(), span })?;
        let recipe =
            Recipe::Cram(Cram { file, shell, setup, refuses_conflicts: last("conflict_markers") == Some("error") });
        let rule = scope.rule(recipe, Vec::new(), &[], &Declared { is_sandboxed: true })?;
        Ok(Rule { name: Some(path.as_str().into()), locks, timeout: timeouts.into_iter().min(), ..rule })
    }
}
