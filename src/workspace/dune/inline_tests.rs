//! The `inline_tests` field. A *back end* is a library that says how to write, link and start a program which runs the
//! tests inside another.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::action::{self, Parser};
use super::definitions::Id;
use super::dependencies::Declared;
use super::expand::{Scope, Value};
use super::libraries::Entry;
use super::modes::Modes;
use super::stanza::{self, Fields};
use super::targets::take_link_flags;
use super::{Reader, Result, preprocess};
use crate::plan::graph::depth_first;
use crate::stages::Part;
use crate::workspace::{
    Deferred, File, Maker, Output, PRIVATE, Program, Recipe, Rule, Source, Target, Use, Want, Word,
};

/// The tests of one library.
#[derive(Clone)]
struct Suite {
    library: Id,
    fields: Arc<Fields>,
    /// Each after those that it extends.
    back_ends: Vec<(Id, Arc<Fields>)>,
}

impl Reader<'_> {
    /// A test for each part of a library's inline tests.
    pub fn inline_tests(&self, library: Id) -> Result<Vec<Want>> {
        let Some((written, arguments)) = self[library].fields.each("inline_tests").next() else {
            return Ok(Vec::new());
        };
        let fields = Arc::new(Fields::new(written.span, arguments, stanza::INLINE_TESTS)?);
        fields.require_supported()?;
        if !self.scope_of(library).condition(&fields, "enabled_if")? {
            return Ok(Vec::new());
        }
        let (name, modes) = (Word { span: written.span, ..self[library].name }, Modes::of(&fields));
        let mut tests: Vec<_> = modes.not_run(name.text).collect();
        if !modes.is_native {
            return Ok(tests);
        }
        let suite = Suite { library, back_ends: self.back_ends(library, &fields)?, fields };
        let runner = self.runner(&suite)?;
        let partitions = match suite.back_ends.iter().any(|(_, it)| it.has("list_partitions_flags")) {
            true => self.partitions(&suite, &runner)?,
            false => vec![Name::default()],
        };
        for partition in partitions {
            let title = if partition.is_empty() { name.text } else { format!("{} ({partition})", name.text).into() };
            let (suite, runner) = (suite.clone(), runner.clone());
            let test = move |reader: &Reader| {
                Ok(Rule { name: Some(title), ..reader.run_partition(&suite, &runner, partition)? })
            };
            tests.push(Want::Rule(self.defer(title, name.span, test)));
        }
        Ok(tests)
    }

    /// The back end that is named, or else those among all that the library and its rewriters use.
    fn back_ends(&self, library: Id, fields: &Fields) -> Result<Vec<(Id, Arc<Fields>)>> {
        let own = |entries: Vec<Entry>| entries.iter().filter_map(Entry::library).collect::<Vec<_>>();
        let mut found = own(self.entries_in(library, fields.items("backend"))?);
        if let Some(&plain) = found.iter().find(|&&it| !self[it].fields.has("inline_tests.backend")) {
            let message = format!("The library {} is not a back end for inline tests.", self[plain].name.text);
            return Err(Diagnostic::error(fields.span, message).into());
        }
        if found.is_empty() {
            let rewriters: Vec<_> =
                self[library].fields.items("preprocess").iter().flat_map(preprocess::rewriters).collect();
            let named =
                [self.entries(library)?.to_vec(), self.entries_in(library, fields.items("libraries"))?].concat();
            found = [self.linked_with(library, &rewriters)?, own(named)].concat();
        }
        let mut known = std::collections::BTreeMap::new();
        let mut pending = found.clone();
        while let Some(id) = pending.pop() {
            if let Some((written, arguments)) = self[id].fields.each("inline_tests.backend").next()
                && !known.contains_key(&id)
            {
                let fields = Arc::new(Fields::new(written.span, arguments, stanza::BACK_END)?);
                let extended = own(self.entries_in(id, fields.items("extends"))?);
                pending.extend(&extended);
                known.insert(id, (fields, extended));
            }
        }
        let extended = |id| known.get(&id).into_iter().flat_map(|(_, extended)| extended.iter().copied());
        let order = depth_first(found, extended).order;
        let roots = known.iter().filter(|(_, (_, extended))| extended.is_empty());
        let error = |message: String| Diagnostic::error(fields.span, message).note("Name one with (backend LIBRARY).");
        match roots.map(|(&id, _)| self[id].name.text.as_str()).collect::<Vec<_>>()[..] {
            [] => Err(error("Nothing that this library uses is a back end for inline tests.".to_owned()).into()),
            [_] => Ok(order.into_iter().filter_map(|id| Some((id, known.get(&id)?.0.clone()))).collect()),
            ref several => Err(error(format!("These tests have several back ends: {}.", several.join(", "))).into()),
        }
    }

    fn suite_scope(&self, suite: &Suite) -> Scope<'_> {
        let mut scope = self.scope_of(suite.library);
        scope.named.insert("library-name".to_owned(), vec![Value::Text(self[suite.library].name.text.as_str().into())]);
        scope
    }

    fn suite_file(&self, suite: &Suite, name: &str) -> Word<SourcePath> {
        let library = &self[suite.library];
        let text = library.folder.join(&format!("{PRIVATE}/{}.inline-tests/{name}", library.name.text));
        Word { text, span: suite.fields.span }
    }

    /// The file to which a recipe's output goes.
    fn printed(&self, scope: &Scope, recipe: Recipe, path: Word<SourcePath>) -> Result<Arc<File>> {
        let rule =
            scope.rule(action::write(path.text, recipe), vec![Output::file(path.text)], &[], &Declared::default())?;
        Ok(File::new(path, Maker::Rule(Deferred::ready(path.text, path.span, rule))))
    }

    fn runner(&self, suite: &Suite) -> Result<Arc<File>> {
        let (library, mut scope) = (suite.library, self.suite_scope(suite));
        let sources = self.files_of(library)?;
        for (name, wanted) in [("impl-files", Part::Implementation), ("intf-files", Part::Interface)] {
            let paths = sources.iter().filter(|source| source.2 == wanted).map(|source| Value::Path(source.1.text));
            scope.named.insert(name.to_owned(), paths.collect());
        }
        let own =
            Entry::Own { library, word: self[library].name, arguments: Vec::new(), alias: None, is_exported: false };
        let (mut entries, mut writers) = (vec![own], Vec::new());
        for (id, fields) in &suite.back_ends {
            entries.extend(self.entries_in(*id, fields.items("runner_libraries"))?);
            if let Some(action) = fields.one("generate_runner")? {
                if action.has_variable(&|name| name.ends_with("-files")) {
                    sources.iter().try_for_each(|source| scope.depend(source.1).map(drop))?;
                }
                writers.push(Parser::new(&mut scope, &[]).parse(action)?);
            }
        }
        entries.extend(self.entries_in(library, suite.fields.items("libraries"))?);
        let main = self.printed(&scope, Recipe::Sequence(writers), self.suite_file(suite, "inline_test_runner.ml"))?;

        let path = self.suite_file(suite, "inline-test-runner.exe");
        let name =
            Word { text: format!("inline-tests-{}", self[library].place().replace('/', "-")).into(), span: path.span };
        let mut target = Target::generated(name, Source::of(&main), self.linked(self[library].name, &entries)?);
        let options = Fields::new(path.span, suite.fields.items("executable"), stanza::INLINE_PROGRAM)?;
        for field in ["flags", "ocamlopt_flags"] {
            target.flags.splice(0..0, scope.inherited_set(options.get(field), field, &[])?);
        }
        let all = [Word::implied("-linkall")];
        target.flags.extend(options.get("link_flags").map_or(Ok(all.to_vec()), |items| scope.set_of(items, &all))?);
        let links_all = take_link_flags(&mut target.flags, &mut target.foreign);
        target.module.group.iter_mut().for_each(|group| group.start.links_all = links_all);
        target.project = self.folder_of(library).project.root;
        Ok(File::new(path, Maker::Program(Use::of(name, target.defer()))))
    }

    /// Starts the runner with the words in this field of the back ends, and then of the suite.
    fn start(&self, suite: &Suite, scope: &mut Scope, runner: &Arc<File>, field: &str) -> Result<Recipe> {
        scope.declare(suite.fields.items("deps"))?;
        scope.want(Want::File(runner.clone()));
        scope.tested = Some(runner.path);
        let mut arguments = Vec::new();
        for fields in suite.back_ends.iter().map(|(_, fields)| fields).chain([&suite.fields]) {
            arguments.extend(scope.set_of(fields.items(field), &[])?.iter().map(|word| word.text.as_str().into()));
        }
        Ok(Recipe::Run { program: Program::Own(runner.path), arguments, folder: scope.folder.path })
    }

    fn partitions(&self, suite: &Suite, runner: &Arc<File>) -> Result<Vec<Name>> {
        let mut scope = self.suite_scope(suite);
        let list = self.start(suite, &mut scope, runner, "list_partitions_flags")?;
        let listed = self.outputs.read(&self.printed(&scope, list, self.suite_file(suite, "partitions"))?)?;
        Ok(String::from_utf8_lossy(&listed).lines().map(Name::from).collect())
    }

    /// A runner asks for a change to a source by writing the new text beside it.
    fn run_partition(&self, suite: &Suite, runner: &Arc<File>, partition: Name) -> Result<Rule> {
        let mut scope = self.suite_scope(suite);
        scope.named.insert("partition".to_owned(), vec![Value::Text(partition.as_str().into())]);
        let mut steps = vec![self.start(suite, &mut scope, runner, "flags")?];
        let parser = Parser::new(&mut scope, &[]);
        for (_, path, _) in self.files_of(suite.library)? {
            steps.push(parser.compare(path, format!("{}.corrected", path.text).into(), "diff?")?);
        }
        scope.rule(Recipe::Sequence(steps), Vec::new(), &[], &Declared { is_sandboxed: true })
    }
}
