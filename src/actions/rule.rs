//! Runs a user's rule. It may ask the machine anything, so its result stays in the workspace.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{fs, io};

use pannier_base::{Diagnostic, Fingerprint, SourcePath};
use pannier_syntax::LineTable;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::Build;
use super::cross::Tool;
use super::file::Item;
use super::recipe::{self, Fault};
use super::step::{Run, Step};
use super::test::{TestResult, Verdict};
use super::want::Lacking;
use crate::engine::{Action, Failure, Label};
use crate::files::{self, Contents, Probe};
use crate::workspace::{Deferred, INSTALLED, PRIVATE, Promotion, Rule, Want, Word};
use crate::{locked, packages};

/// By name.
pub type Locks = Mutex<FxHashMap<SourcePath, Arc<Mutex<()>>>>;

/// Its output is all that the rule makes or, for a check, a fact that changes whenever the check runs again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Perform(pub Deferred<Rule>);

impl Action<Build> for Perform {
    type Output = Vec<Item>;

    fn perform(&self, build: &Build) -> Result<Vec<Item>, Failure> {
        let rule = self.0.get(build)?;
        let is_test = rule.outputs.is_empty() && build.options.test_timeout.is_some();
        let name = Word { text: self.name(build, &rule).into(), span: self.0.label().span };
        let gather = || {
            let tools = build.tools_of(&rule)?;
            let is_tool =
                |want: &&Want| matches!(want, Want::File(file) if tools.iter().any(|it| it.path == file.path));
            let wants: Vec<_> = rule.inputs.iter().filter(|want| !is_tool(want)).cloned().collect();
            Ok((build.satisfy(&wants, Lacking::IsSkipped)?, tools))
        };
        let (inputs, tools) = match gather() {
            Err(Failure::Skipped(why)) if is_test => {
                build.log().tests.push(TestResult::not_run(name, why.message));
                return Ok(Vec::new());
            }
            Err(failure) if is_test => return Err(build.could_not_build(name, failure)),
            inputs => inputs?,
        };
        for folder in rule.outputs.iter().map(|output| output.path.parent()).chain([rule.surroundings.folder]) {
            build.prepare(folder)?;
        }

        let outputs: Vec<_> = rule.outputs.iter().map(|output| (output.path, output.is_folder)).collect();
        let runner = rule.surroundings.tested.map(|_| build.runner()).transpose()?;
        let command = Fingerprint::of(&(&rule.recipe, &rule.surroundings, &outputs, rule.timeout, runner));
        let states: Vec<_> =
            inputs.iter().map(Item::state).chain(tools.iter().map(|it| (it.path, it.identity))).collect();
        let fact = Fingerprint::of(&(command, &states));
        // Checks have nothing but their recipes to tell them apart.
        let slot = ("rule", &outputs, outputs.is_empty().then_some((&rule.recipe, rule.surroundings.folder)));
        let mut result = TestResult::new(name, Verdict::Cached, String::new());
        let title = format!("{} {}", if is_test { "Test" } else { "Rule" }, name.text);
        let made = Step::new(title, &slot, &command).inputs(states).run(build, |run| {
            let execution = Execution { build, rule: &rule, inputs: &inputs, tools: &tools, is_test };
            execution.with_locks(&rule.locks, || execution.run(run, &mut result))
        });
        match made {
            Ok(_) | Err(_) if is_test && (made.is_ok() || !result.verdict.is_success()) => {
                build.log().tests.push(result)
            }
            Err(_) if !result.verdict.is_success() => {
                return Err(
                    Diagnostic::error(name.span, format!("This rule failed. {}", result.details.trim_end())).into()
                );
            }
            _ => {}
        }
        let made = made?;
        for (output, promotion) in rule.outputs.iter().filter_map(|output| Some((output, output.promotion?))) {
            for item in &made {
                if let &Item::File(path, contents) = item
                    && let Some(rest) = path.within(output.path)
                {
                    build.promote(path, contents, Promotion { to: promotion.to.join(rest), ..promotion })?;
                }
            }
        }
        Ok(if outputs.is_empty() { vec![Item::Fact("a rule that it follows".into(), fact)] } else { made })
    }

    fn label(&self, _: &Build) -> Option<Label> {
        Some(self.0.label().clone())
    }
}

impl Perform {
    /// A check with no name goes by its place.
    fn name(&self, build: &Build, rule: &Rule) -> String {
        let Label { name, span } = self.0.label();
        let by_place = || {
            let position = LineTable::new(span.file, &build.files.text(span.file)?).position(span.start);
            Some(format!("{}:{}", position.file, position.line))
        };
        let own = rule.name.map(|name| name.to_string());
        own.or_else(|| rule.outputs.is_empty().then(by_place)?).unwrap_or_else(|| name.clone())
    }
}

struct Execution<'a> {
    build: &'a Build,
    rule: &'a Rule,
    inputs: &'a [Item],
    tools: &'a [Tool],
    is_test: bool,
}

impl Execution<'_> {
    fn with_locks<T>(&self, names: &[SourcePath], work: impl FnOnce() -> T) -> T {
        // One order for all rules keeps two from waiting for each other.
        let names = std::collections::BTreeSet::from_iter(names);
        let locks: Vec<_> =
            names.into_iter().map(|&it| locked(&self.build.locks).entry(it).or_default().clone()).collect();
        let take = || locks.iter().map(|lock| locked(lock)).collect::<Vec<_>>();
        let _held = if locks.is_empty() { Vec::new() } else { self.build.engine.while_waiting(take) };
        work()
    }

    /// Says in `result` how the recipe went.
    fn run(&self, run: &mut Run, result: &mut TestResult) -> Result<Vec<Item>, Failure> {
        let Self { build, rule, .. } = *self;
        rule.recipe.tools().into_iter().for_each(|tool| run.read(Probe::File(tool)));
        let tree = build.files.absolute(build.folder.in_tree(SourcePath::default()));
        let is_sandboxed = rule.surroundings.is_sandboxed || !self.tools.is_empty();
        let sandbox = is_sandboxed.then(|| build.folder.scratch()).transpose()?;
        let root = sandbox.as_ref().map_or(&*tree, |sandbox| sandbox.path());
        let clear = || rule.outputs.iter().try_for_each(|output| files::remove(&tree.join(output.path.confined())));
        clear().and_then(|()| self.fill(&tree, root)).map_err(files::unwritable(root))?;

        let timeout = rule.timeout.into_iter().chain(build.options.test_timeout.filter(|_| self.is_test)).min();
        let start = Instant::now();
        let ended = recipe::run(build, rule, root, timeout);
        let printed = String::from_utf8_lossy(&ended.printed);
        (result.verdict, result.details) = match ended.result.and_then(|()| self.move_outputs(root, &tree)) {
            Ok(()) if ended.corrections.is_empty() => (Verdict::Passed, String::new()),
            Ok(()) => (Verdict::Promoted, String::new()),
            Err(Fault::Failed(why)) => (Verdict::Failed, format!("{why}\n{printed}")),
            Err(Fault::TimedOut) => {
                (Verdict::TimedOut, format!("It was stopped after {:?}.\n{printed}", timeout.unwrap_or_default()))
            }
        };
        result.seconds = start.elapsed().as_secs_f64();
        run.is_volatile = !ended.corrections.is_empty();
        build.log().corrections.extend(ended.corrections);
        if !result.verdict.is_success() {
            let _ = clear();
            return Err(Failure::REPORTED);
        }
        // What a package's rule says is no concern of the user's, unless it fails.
        if !self.is_test && !ended.printed.is_empty() && packages::home(rule.surroundings.folder).is_none() {
            build.observer.printed(&ended.printed);
        }
        self.hash_outputs(run, &tree)
    }

    /// Gives a sandbox its copies of the inputs.
    fn fill(&self, tree: &Path, root: &Path) -> io::Result<()> {
        let folders =
            self.rule.outputs.iter().map(|output| output.path.parent()).chain([self.rule.surroundings.folder]);
        for item in self.inputs.iter().copied().chain(folders.map(Item::Folder)).filter(|_| tree != root) {
            let path = item.state().0;
            let (from, to) = (tree.join(path.confined()), root.join(path.confined()));
            match item {
                // Programs are large, and nothing has a reason to change one.
                Item::File(_, it)
                    if it.is_executable && path.split('/').any(|step| step == INSTALLED || step == PRIVATE) =>
                {
                    to.parent().map_or(Ok(()), fs::create_dir_all)?;
                    std::os::unix::fs::symlink(from, to)?;
                }
                Item::File(..) => files::copy(&from, &to)?,
                Item::Folder(_) => fs::create_dir_all(to)?,
                Item::Fact(..) => {}
            }
        }
        for tool in self.tools {
            let to = root.join(tool.path.confined());
            files::remove(&to).and_then(|()| files::copy(&self.build.files.absolute(tool.executable), &to))?;
        }
        Ok(())
    }

    fn move_outputs(&self, root: &Path, tree: &Path) -> Result<(), Fault> {
        for output in &self.rule.outputs {
            let (path, made) = (output.path, root.join(output.path.confined()));
            if !fs::metadata(&made).is_ok_and(|found| found.is_dir() == output.is_folder) {
                return Err(Fault::Failed(format!(
                    "It did not make the {} {path}.",
                    if output.is_folder { "folder" } else { "file" }
                )));
            }
            fs::rename(made, tree.join(path.confined()))?;
        }
        Ok(())
    }

    fn hash_outputs(&self, run: &mut Run, tree: &Path) -> Result<Vec<Item>, Failure> {
        let mut items = Vec::new();
        for output in &self.rule.outputs {
            let top = tree.join(output.path.confined());
            for entry in WalkDir::new(&top).follow_links(true).sort_by_file_name() {
                let entry = entry.map_err(|cause| files::unreadable(output.path, &cause.into()))?;
                let path = output.path.join(&entry.path().strip_prefix(&top).unwrap_or(&top).to_string_lossy());
                run.output(self.build.folder.in_tree(path))?;
                items.push(match entry.file_type().is_dir() {
                    true => Item::Folder(path),
                    false => Item::File(path, Contents::of(entry.path()).map_err(|it| files::unreadable(path, &it))?),
                });
            }
        }
        Ok(items)
    }
}
