//! What each stanza adds to its folder's files and aliases.

use std::sync::Arc;

use pannier_base::{Diagnostic, SourcePath};

use super::action::{self, Parser};
use super::aliases::Attachment;
use super::definitions::{Id, Sort};
use super::dependencies::Declared;
use super::expand::{Scope, Value};
use super::modes::Modes;
use super::products::{Producer, Products};
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::{Reader, Result};
use crate::workspace::{Deferred, INSTALLED, Output, Recipe, Rule, Surroundings, Want, Word};
use crate::workspace::{FOR_PROBES, File, Maker};

impl Scope<'_> {
    /// Makes a rule of a recipe, with the inputs that this scope has gathered.
    pub fn rule(&self, recipe: Recipe, outputs: Vec<Output>, locks: &[Sexp], declared: &Declared) -> Result<Rule> {
        let reader = self.reader;
        let (mut variables, mut inputs) = (self.variables()?, self.inputs.take());
        let sources = reader.files.absolute(self.folder.home().unwrap_or(reader.root));
        variables.push(("DUNE_SOURCEROOT".into(), sources.components().as_path().into()));
        let is_own = |path: SourcePath| outputs.iter().any(|output| path.within(output.path).is_some());
        inputs.retain(|input| !matches!(input, Want::File(file) if is_own(file.path)));
        // A program of the workspace may be a probe.
        if inputs.iter().any(|input| matches!(input, Want::File(file) if matches!(file.maker, Maker::Program(_)))) {
            let path = reader.root.join(FOR_PROBES).join("configurator.v2");
            inputs.push(Want::File(File::new(Word::implied(&path), Maker::Toolchain)));
        }
        let surroundings = Surroundings {
            folder: self.folder.path,
            is_sandboxed: declared.is_sandboxed || outputs.iter().any(|output| output.is_folder),
            variables,
            places: vec![("INSIDE_DUNE", reader.root), ("OCAMLPATH", reader.root.join(INSTALLED).join("lib"))],
            search: self.program_folders(),
            tested: self.tested,
        };
        let locks = self.texts(locks)?.iter().map(|name| self.folder.path.join(&name.to_string_lossy())).collect();
        Ok(Rule { inputs, outputs, recipe, surroundings, locks, timeout: None, name: None })
    }

    fn bind_targets(&mut self, targets: &[SourcePath]) {
        let values: Vec<_> = targets.iter().map(|&target| Value::Path(target)).collect();
        self.named.extend(["targets", "target"].map(|name| (name.to_owned(), values.clone())));
    }
}

/// The alias that a stanza which pannier does not build belongs to, and what stands for it there.
fn for_another_tool(stanza: Word) -> (&'static str, Want) {
    let Word { text: name, span } = stanza;
    if !stanza::is_among(stanza::TESTS_FOR_OTHER_TOOLS, &name) {
        return ("all", Want::NotBuilt(stanza));
    }
    let test = Word { text: format!("{} ({name})", span.file).into(), span };
    ("runtest", Want::NotRun(test, format!("It needs {name}.")))
}

impl Reader<'_> {
    pub fn add_stanza(
        &self,
        scope: &Scope,
        stanza: &Sexp,
        (name, arguments): (&str, &[Sexp]),
        products: &mut Products,
    ) -> Result<()> {
        let fields = |schema| Fields::new(stanza.span, arguments, schema).map(Arc::new);
        let is_short = arguments.iter().any(|argument| argument.list().is_none());
        let short = || Ok(Arc::new(Fields::unchecked(stanza.span, &[])));
        let unchecked = || Arc::new(Fields::unchecked(stanza.span, arguments));
        match name {
            "rule" => match arguments {
                [action] if action.form().is_none_or(|form| form.0 != "action") => {
                    self.add_rule(scope, short()?, action, products)?
                }
                _ => {
                    let fields = fields(stanza::RULE)?;
                    self.add_rule(scope, fields.clone(), fields.required("action")?, products)?;
                }
            },
            "alias" => {
                let fields = fields(stanza::ALIAS)?;
                let attachment = match fields.one("action")? {
                    Some(action) => {
                        Attachment::Want(Want::Rule(self.defer_rule(scope.folder.path, &fields, action, Vec::new(), 0)))
                    }
                    None => Attachment::Dependencies,
                };
                products.attach(fields.required("name")?.word()?.text, &fields, attachment);
            }
            "copy_files" | "copy_files#" => {
                let fields = if is_short { short() } else { fields(stanza::COPY) }?;
                let glob = if is_short { &arguments[0] } else { fields.required("files")? };
                self.add_copies(scope, &fields, glob, name == "copy_files#", products)?;
            }
            "menhir" => self.add_parsers(scope, &fields(stanza::MENHIR)?, products)?,
            "ocamllex" | "ocamlyacc" => {
                let fields = if is_short { short() } else { fields(stanza::GENERATOR) }?;
                let (input, outputs) =
                    if name == "ocamllex" { ("mll", &["ml"][..]) } else { ("mly", &["ml", "mli"][..]) };
                let modules = fields.get("modules").unwrap_or(arguments);
                for module in scope.set_of(modules, &[])? {
                    let file = |extension| scope.folder.path.join(&format!("{}.{extension}", module.text));
                    let producer = Producer::Generator(Word { text: file(input), span: module.span });
                    outputs.iter().for_each(|output| products.add(file(output), &fields, producer.clone()));
                }
            }
            "foreign_library" => {
                let (fields, folder) = (fields(stanza::FOREIGN_LIBRARY)?, scope.folder.path);
                let (name, own) = (fields.required("archive_name")?.word()?.text, fields.clone());
                let archive = self
                    .defer(name, stanza.span, move |reader| Scope::new(reader, &reader.folders[&folder]).archive(&own));
                products.add(folder.join(&format!("lib{name}.a")), &fields, Producer::Archive(archive));
            }
            "generate_sites_module" => {
                let (fields, why) = (unchecked(), stanza.error("The stanza generate_sites_module is unsupported."));
                let module = fields.required("module")?.word()?.text;
                products.add(scope.folder.path.join(&format!("{module}.ml")), &fields, Producer::Unsupported(why));
            }
            _ if stanza::is_among(stanza::FOR_OTHER_TOOLS, name) => {
                let (alias, want) = for_another_tool(Word { text: name.into(), span: stanza.span });
                products.attach(alias, &unchecked(), Attachment::Want(want));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_rule(&self, scope: &Scope, fields: Arc<Fields>, action: &Sexp, products: &mut Products) -> Result<()> {
        let (mut scope, mut outputs) = (Scope::new(self, scope.folder), Vec::new());
        for target in fields.items("targets").iter().chain(fields.items("target")) {
            let (written, is_folder) =
                if let Some(("dir", [folder])) = target.form() { (folder, true) } else { (target, false) };
            outputs.extend(scope.values(written)?.iter().map(|value| (scope.resolve(value), is_folder)));
        }
        let (mut paths, declared): (Vec<_>, _) = (outputs.iter().map(|output| output.0).collect(), outputs.len());
        scope.bind_targets(&paths);
        // Files that are named through `deps` are not known yet. With targets of its own, a rule does not need them.
        if let Err(failure) = action::inferred_targets(&scope, action, &mut paths)
            && declared == 0
        {
            return Err(failure);
        }
        let is_inferred = |path: &SourcePath| outputs.iter().all(|output| path.within(output.0).is_none());
        let inferred: Vec<_> = paths.into_iter().filter(is_inferred).map(|path| (path, false)).collect();
        outputs.extend(inferred.into_iter().filter(|(path, _)| declared == 0 || path.parent() == scope.folder.path));
        if let Some((path, _)) = outputs.iter().find(|(path, _)| path.parent() != scope.folder.path) {
            return Err(
                Diagnostic::error(fields.span, format!("The target {path} is not in this rule's folder.")).into()
            );
        }
        let rule = self.defer_rule(scope.folder.path, &fields, action, outputs.clone(), declared);
        for &(path, is_folder) in &outputs {
            products.add(path, &fields, Producer::Rule { rule: rule.clone(), is_folder });
        }
        let aliases = scope.texts(&[fields.items("alias"), fields.items("aliases")].concat())?;
        if aliases.is_empty() && outputs.is_empty() {
            return Err(Diagnostic::error(fields.span, "This rule has neither a target nor an alias.").into());
        }
        for alias in aliases {
            let files = Attachment::Files(outputs.iter().map(|output| output.0).collect());
            let attachment = if outputs.is_empty() { Attachment::Want(Want::Rule(rule.clone())) } else { files };
            products.attach(&*alias.to_string_lossy(), &fields, attachment);
        }
        Ok(())
    }

    /// Each target comes with whether it is a folder. `%{targets}` is the first `declared` of them.
    fn defer_rule(
        &self,
        folder: SourcePath,
        fields: &Arc<Fields>,
        action: &Sexp,
        targets: Vec<(SourcePath, bool)>,
        declared: usize,
    ) -> Deferred<Rule> {
        let (name, span) = (targets.first().map_or(fields.span.file, |target| target.0), fields.span);
        let (fields, action) = (fields.clone(), action.clone());
        self.defer(name, span, move |reader| {
            let paths: Vec<_> = targets.iter().map(|target| target.0).collect();
            let mut scope = Scope::new(reader, &reader.folders[&folder]);
            scope.bind_targets(&paths[..declared]);
            let declared = scope.declare(fields.items("deps"))?;
            let recipe = Parser::new(&mut scope, &paths).parse(&action)?;
            let output =
                |&(path, is_folder)| Ok(Output { path, is_folder, promotion: reader.promotion(&fields, path)? });
            scope.rule(recipe, targets.iter().map(output).collect::<Result<_>>()?, fields.items("locks"), &declared)
        })
    }

    fn add_copies(
        &self,
        scope: &Scope,
        fields: &Arc<Fields>,
        glob: &Sexp,
        has_directive: bool,
        products: &mut Products,
    ) -> Result<()> {
        if !scope.condition(fields, "enabled_if")? {
            return Ok(());
        }
        let only_sources = matches!(fields.get("only_sources"), Some([]))
            || (fields.has("only_sources") && scope.condition(fields, "only_sources")?);
        let (folder, mut copies) = (scope.folder.path, Vec::new());
        for text in scope.glob(glob, false, only_sources)? {
            let (original, path, own) = (Word { text, span: glob.span }, folder.join(text.file_name()), fields.clone());
            let with_directive = move |reader: &Reader| {
                let scope = Scope::new(reader, &reader.folders[&folder]);
                let output = Output { promotion: reader.promotion(&own, path)?, ..Output::file(path) };
                scope.rule(
                    action::copy_with_directive(scope.depend(original)?, path),
                    vec![output],
                    &[],
                    &Declared::default(),
                )
            };
            let producer = match has_directive {
                true => Producer::Rule { rule: self.defer(path, fields.span, with_directive), is_folder: false },
                false => Producer::Copy(original),
            };
            products.add(path, fields, producer);
            copies.push(path);
        }
        if let Some(alias) = fields.one("alias")? {
            products.attach(alias.word()?.text, fields, Attachment::Files(copies));
        }
        Ok(())
    }

    /// Adds a program's files, and the aliases of a library, a program or a test.
    pub fn add_definition(&self, id: Id, products: &mut Products) -> Result<()> {
        let (definition, modes) = (&self[id], Modes::of(&self[id].fields));
        let mut attach = |alias: &str, want| products.attach(alias, &Arc::default(), Attachment::Of(id, want));
        if modes.is_native && definition.sort != Sort::Parameter {
            ["all", "check"].into_iter().for_each(|alias| attach(alias, None));
        }
        modes.others.iter().for_each(|&other| attach("all", Some(Want::NotBuilt(other))));
        modes.unsupported.clone().into_iter().for_each(|why| attach("all", Some(Want::Unsupported(Box::new(why)))));
        let (Word { text: name, span }, is_first) = (definition.name, definition.first.is_none());
        if definition.fields.has("lint") && is_first {
            attach("lint", Some(Want::Group(self.defer(name, span, move |reader| reader.lint(id)))));
        }
        if definition.fields.has("inline_tests") {
            let tests = Want::Group(self.defer(name, span, move |reader| reader.inline_tests(id)));
            ["runtest", &format!("runtest-{name}")].into_iter().for_each(|alias| attach(alias, Some(tests.clone())));
        }
        if definition.sort == Sort::Test {
            let name = self.output_name(id)?;
            let native = modes
                .is_native
                .then(|| Want::Rule(self.defer(name, definition.name.span, move |reader| reader.test(id))));
            for want in native.into_iter().chain(modes.not_run(name)) {
                for alias in ["runtest".to_owned(), format!("runtest-{}", definition.name.text)] {
                    products.attach(alias, &definition.fields, Attachment::Of(id, Some(want.clone())));
                }
            }
        }
        let file = |extension: &str| definition.folder.join(&format!("{}.{extension}", definition.name.text));
        if definition.is_program() {
            // Bytecode is made native too.
            products.add(file("exe"), &definition.fields, Producer::Program(id));
            ["bc", "bc.exe"].into_iter().for_each(|it| products.add(file(it), &Arc::default(), Producer::Program(id)));
            for (extension, tool) in [("bc.js", "js_of_ocaml"), ("bc.wasm.js", "wasm_of_ocaml")] {
                let is_named =
                    modes.others.iter().any(|other| other.text == tool) || self.folder_of(id).project.language < (2, 0);
                if is_named && !products.files.contains_key(&file(extension)) {
                    products.add(
                        file(extension),
                        &Arc::default(),
                        Producer::NotBuilt(Word { text: tool.into(), ..definition.name }),
                    );
                }
            }
        }
        Ok(())
    }

    /// The rule that runs one test of a `test` or `tests` stanza.
    fn test(&self, id: Id) -> Result<Rule> {
        let (definition, mut scope) = (&self[id], self.scope_of(id));
        let (fields, program) = (&definition.fields, scope.depend(definition.executable())?);
        scope.tested = Some(program);
        scope.named.insert("test".to_owned(), vec![Value::Path(program)]);
        let declared = scope.declare(fields.items("deps"))?;
        let mut parser = Parser::new(&mut scope, &[]);
        let alone = Recipe::Run {
            program: crate::workspace::Program::Own(program),
            arguments: Vec::new(),
            folder: definition.folder,
        };
        let mut recipe = fields.one("action")?.map_or(Ok(alone), |action| parser.parse(action))?;
        let expected = Word {
            text: definition.folder.join(&format!("{}.expected", definition.name.text)),
            span: definition.name.span,
        };
        if self.is_made(expected.text)? || self.is_source(expected.text)? {
            let printed = format!("{program}.output").into();
            recipe =
                Recipe::Sequence(vec![action::write(printed, recipe), parser.compare(expected, printed, "diff?")?]);
        }
        Ok(Rule {
            name: Some(self.output_name(id)?),
            ..scope.rule(recipe, Vec::new(), fields.items("locks"), &declared)?
        })
    }
}
