//! The `[rule.NAME]` tables of manifests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use crate::engine::Failure;
use crate::files::{self, Files, Filter, Sort};
use crate::plan::graph::depth_first;
use crate::workspace::listed::Listed;
use crate::workspace::manifest::{Manifest, RuleEntry, Section};
use crate::workspace::{Deferred, File, Maker, Origin, Output, PRIVATE, Program, Recipe, Rule, Streams};
use crate::workspace::{Surroundings, Use, Want, Word};

/// Finds a program of the workspace's packages.
type Installed<'a> = &'a dyn Fn(Word) -> Result<Option<Arc<File>>, Failure>;

/// Adds the rules of one workspace, each after those whose outputs it reads. Gives the executables that they run.
pub fn add(
    files: &Files,
    manifests: &[(SourcePath, Manifest)],
    origin: Origin,
    installed: Installed,
    listed: &mut Listed,
) -> Result<BTreeSet<Name>, Failure> {
    let entries: Vec<_> = manifests.iter().flat_map(|(at, it)| it.rules.iter().map(move |rule| (*at, rule))).collect();
    let mut makers = BTreeMap::new();
    for (index, &(folder, entry)) in entries.iter().enumerate() {
        for word in entry.outputs.iter().chain(&entry.stdout) {
            let (path, refuse) = (folder.join(&word.text), |message| Err(Diagnostic::error(word.span, message).into()));
            if path.within(folder).is_none_or(str::is_empty) {
                return refuse(format!("The output {path} is not inside the folder of this manifest."));
            }
            if files.entry(path).sort != Sort::Absent {
                return refuse(format!(
                    "A rule makes {path}, and there is a source of that name. Remove or rename it."
                ));
            }
            if let Some(other) = makers.insert(path, index).filter(|&other| other != index) {
                return refuse(format!("The rule {} also makes {path}.", entries[other].1.name.text));
            }
        }
    }
    let needs = |index: usize| -> Vec<usize> {
        let (folder, entry) = entries[index];
        let read = entry.inputs.iter().chain(&entry.command[..1]).map(|word| folder.join(&word.text));
        let is_met = |input: SourcePath, output: SourcePath| input.within(output).or(output.within(input)).is_some();
        let makers = read.flat_map(|input| makers.iter().filter(move |(output, _)| is_met(input, **output)));
        makers.map(|(_, &maker)| maker).filter(|&maker| maker != index).collect()
    };
    let walk = depth_first(0..entries.len(), needs);
    if let Some(cycle) = walk.cycle {
        let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|&index| entries[index].1.name.text.as_str()).collect();
        let message = format!("These rules form a dependency cycle: {}.", names.join(" -> "));
        return Err(Diagnostic::error(entries[cycle[0]].1.name.span, message).into());
    }

    let targets = manifests.iter().flat_map(|(_, manifest)| &manifest.targets);
    let executables = targets.filter(|entry| entry.section == Section::Executable).map(|it| it.name.text).collect();
    let mut generators = BTreeSet::new();
    for (folder, entry) in walk.order.into_iter().map(|index| entries[index]) {
        let rule = Reader { files, listed, installed, folder, executables: &executables, generators: &mut generators }
            .rule(entry)?;
        let paths: Vec<_> = rule.outputs.iter().map(|output| output.path).collect();
        let rule = Deferred::ready(entry.name.text, entry.name.span, rule);
        listed.made.extend(paths.into_iter().map(|path| (path, rule.clone())));
        listed.rules.extend((origin == Origin::Own).then_some((entry.name, rule)));
    }
    Ok(generators)
}

struct Reader<'a> {
    files: &'a Files,
    listed: &'a Listed,
    installed: Installed<'a>,
    folder: SourcePath,
    executables: &'a BTreeSet<Name>,
    generators: &'a mut BTreeSet<Name>,
}

impl Reader<'_> {
    fn rule(&mut self, entry: &RuleEntry) -> Result<Rule, Failure> {
        let (folder, first, mut inputs) = (self.folder, entry.command[0], Vec::new());
        for &word in &entry.inputs {
            self.input(word, &mut inputs)?;
        }
        let program = match self.executable(first).map_or_else(|| (self.installed)(first), |own| Ok(Some(own)))? {
            Some(file) => {
                inputs.push(Want::File(file.clone()));
                Program::Own(file.path)
            }
            None if first.text.contains('/') && !first.text.starts_with('/') => {
                self.input(first, &mut inputs)?;
                Program::Own(folder.join(&first.text))
            }
            // A tool that is missing is an error only if the rule has to run.
            None => Program::Installed(self.files.tool(&first.text).unwrap_or_else(|| {
                let missing = Diagnostic::error(first.span, format!("The program {} is not installed.", first.text));
                inputs.push(Want::Unsupported(Box::new(missing.suggest(&first.text, self.executables))));
                SourcePath::default()
            })),
        };
        let arguments = entry.command[1..].iter().map(|word| word.text.as_str().into()).collect();
        let mut recipe = Recipe::Run { program, arguments, folder };
        if let Some(file) = entry.stdout {
            recipe = Recipe::Redirect(Streams::Output, Some(folder.join(&file.text)), Box::new(recipe));
        }
        let search = vec![self.programs()];
        let mut surroundings = Surroundings { folder, is_sandboxed: true, search, ..Surroundings::default() };
        for &(name, value) in &entry.variables {
            match value {
                Some(value) => surroundings.variables.push((name.as_str().into(), value.as_str().into())),
                None => inputs.push(Want::Variable(name)),
            }
        }
        let written: BTreeMap<_, _> = entry
            .outputs
            .iter()
            .chain(&entry.stdout)
            .map(|it| (folder.join(&it.text), it.text.ends_with('/')))
            .collect();
        let outputs =
            written.into_iter().map(|(path, is_folder)| Output { path, is_folder, promotion: None }).collect();
        Ok(Rule { inputs, outputs, recipe, surroundings, ..Rule::default() })
    }

    /// The folder in which a rule finds the executables that it names.
    fn programs(&self) -> SourcePath {
        self.folder.join(PRIVATE).join("bin")
    }

    fn executable(&mut self, name: Word) -> Option<Arc<File>> {
        self.generators.insert(*self.executables.get(&name.text)?);
        let used = Use { is_program: true, ..Use::named(name) };
        Some(File::new(name.from(self.programs()), Maker::Program(used)))
    }

    /// An input is an executable of the workspace, a file, a folder, or a glob in its last step.
    fn input(&mut self, word: Word, inputs: &mut Vec<Want>) -> Result<(), Diagnostic> {
        if let Some(program) = self.executable(word) {
            inputs.push(Want::File(program));
            return Ok(());
        }
        let path = self.folder.join(&word.text);
        let file = |text| Want::File(self.listed.file(Word { text, span: word.span }));
        if path.file_name().contains(['*', '?', '[']) {
            let (folder, filter) = (path.parent(), Filter::new(path.file_name()));
            let names = self.files.files(folder, filter).map_err(|cause| files::unreadable(folder, &cause))?;
            inputs.extend(names.iter().map(|name| file(folder.join(name))));
        } else if self.files.entry(path).sort == Sort::Folder {
            let (folders, sources) = self.files.walk(path, Filter::all(), Filter::all());
            inputs.extend(folders.into_iter().map(Want::Folder));
            inputs.extend(sources.into_iter().chain(self.listed.made_under(path)).map(file));
        } else {
            inputs.push(file(path));
        }
        Ok(())
    }
}
