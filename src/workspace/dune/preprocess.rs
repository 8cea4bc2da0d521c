//! The `preprocess` and `lint` fields, and what a library offers as a rewriter.

use std::ffi::OsString;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use rustc_hash::FxHashMap;

use super::action::{self, Parser};
use super::definitions::Id;
use super::dependencies::Declared;
use super::expand::{Scope, Value};
use super::libraries::Entry;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::{Reader, Result, memo};
use crate::flags::{Commands, Flags};
use crate::stages::Part;
use crate::workspace::preprocess::{self, CORRECTED, Driver, Offer, Pipeline, Rewriters};
use crate::workspace::{Content, Deferred, File, Maker, Output, PRIVATE, Program, Recipe, Rule, Source};
use crate::workspace::{Target, Use, Want, Word};

const LINT_CORRECTED: &str = ".lint-corrected";

/// What is done to one module.
#[derive(Clone, Copy)]
enum Way<'a> {
    Action(&'a Sexp),
    Rewriters { written: &'a Sexp, words: &'a [Sexp], is_staged: bool },
}

impl<'a> Way<'a> {
    fn of(scope: &Scope, specification: Option<&'a Sexp>, module: Name) -> Result<Option<Self>> {
        let Some(written) = specification else { return Ok(None) };
        match (written.keyword(), written.form()) {
            (Some("no_preprocessing" | "future_syntax"), _) => Ok(None),
            (_, Some(("action", [action]))) => Ok(Some(Self::Action(action))),
            (_, Some((kind @ ("pps" | "staged_pps"), words))) => {
                Ok(Some(Self::Rewriters { written, words, is_staged: kind != "pps" }))
            }
            (_, Some(("per_module", cases))) => {
                for (inner, modules) in cases.iter().filter_map(|case| case.list()?.split_first()) {
                    if scope.modules(modules, &[])?.iter().any(|word| word.text == module) {
                        return Self::of(scope, Some(inner), module);
                    }
                }
                Ok(None)
            }
            _ => Err(written.error("This is not a way of preprocessing that dune knows.").into()),
        }
    }
}

/// The ppx rewriters that a `preprocess` field names.
pub fn rewriters(specification: &Sexp) -> Vec<Word> {
    match specification.form() {
        Some(("pps" | "staged_pps", words)) => {
            preprocess::libraries_and_arguments(words, Sexp::literal).0.iter().flat_map(|it| it.word()).collect()
        }
        _ => specification.list().unwrap_or_default().iter().flat_map(rewriters).collect(),
    }
}

/// Preprocesses the sources of one stanza.
pub struct Preprocessor<'a, 'r> {
    id: Id,
    /// That of its flags, with the inputs that they name.
    scope: &'a Scope<'r>,
    flags: &'a [Word],
    commands: Commands,
    /// By where they are asked for.
    known: FxHashMap<Span, Arc<Rewriters>>,
}

impl<'a, 'r> Preprocessor<'a, 'r> {
    pub fn new(id: Id, scope: &'a Scope<'r>, flags: &'a mut Vec<Word>) -> Result<Self> {
        Ok(Self { id, scope, commands: Commands::take(flags)?, flags, known: FxHashMap::default() })
    }

    pub fn source(&mut self, module: Name, path: Word<SourcePath>, part: Part) -> Result<Source> {
        let (id, scope, reader) = (self.id, self.scope, self.scope.reader);
        let (mut file, extension) = (reader.file(path)?, path.text.file_name().split_once('.').unwrap_or_default().1);
        let dialect = scope.folder.project.dialects.iter().find(|dialect| dialect.extension == extension);
        if dialect.is_none() && extension.starts_with("re") {
            return Err(Diagnostic::error(Span::start_of(path.text), "Reason's syntax is unsupported.").into());
        }
        let own = Way::of(&reader.scope_of(id), reader[id].fields.one("preprocess")?, module)?;
        let ways: Vec<_> = dialect.and_then(|it| it.action.as_ref()).map(Way::Action).into_iter().chain(own).collect();
        if ways.is_empty() && self.commands.is_empty() {
            // The source of a copy is its original, which is the file to edit.
            while let Maker::Copy { original, .. } = &file.maker
                && original.path.file_name() == file.path.file_name()
                && file.promotion.is_none()
            {
                file = original.clone();
            }
            return Ok(Source::of(&file));
        }
        let content = if file.is_source() { Content::Disk } else { Content::Made(file) };
        let mut pipeline = Pipeline::new(reader.root, reader[id].name, Source { path: path.text, content }, part);
        for way in ways {
            match way {
                Way::Action(action) => pipeline.through(|input, output| reader.by_action(id, action, input, output)),
                Way::Rewriters { written, words, is_staged } => {
                    pipeline.expand(&self.rewriters(written.span, words, is_staged)?)
                }
            }
        }
        if !self.commands.is_empty() {
            let inputs = scope.inputs.borrow().clone();
            let Rule { surroundings, .. } =
                reader.scope_of(id).rule(Recipe::default(), Vec::new(), &[], &Declared::default())?;
            let rule =
                |recipe| Rule { recipe, inputs: inputs.clone(), surroundings: surroundings.clone(), ..Rule::default() };
            pipeline.run(&Flags::parse(self.flags)?, &self.commands, reader.root, &rule);
        }
        Ok(pipeline.finish())
    }

    fn rewriters(&mut self, span: Span, words: &[Sexp], is_staged: bool) -> Result<Arc<Rewriters>> {
        if let Some(known) = self.known.get(&span) {
            return Ok(known.clone());
        }
        let (id, reader) = (self.id, self.scope.reader);
        let mut scope = reader.scope_of(id);
        scope.declare(reader[id].fields.items("preprocessor_deps"))?;
        let Invocation { program, driver, arguments } = reader.invocation(id, &mut scope, span, words, CORRECTED)?;
        let rewriters = Rewriters {
            program,
            arguments: if is_staged { [driver.staged_flags, arguments] } else { [arguments, driver.flags] }.concat(),
            staged: is_staged.then(|| Flags::parse(self.flags)).transpose()?,
            folder: reader.root,
            variables: scope.variables()?,
            inputs: scope.inputs.take(),
            corrects: reader.is_own(id),
        };
        Ok(self.known.entry(span).or_insert(Arc::new(rewriters)).clone())
    }
}

/// How a stanza starts a driver.
struct Invocation {
    program: Deferred<Target>,
    driver: Driver,
    /// The stanza's own, and the cookies.
    arguments: Vec<OsString>,
}

impl Reader<'_> {
    fn by_action(&self, id: Id, action: &Sexp, input: Arc<File>, output: SourcePath) -> Deferred<Rule> {
        let action = action.clone();
        self.defer(input.path, action.span, move |reader| {
            let mut scope = reader.scope_of(id);
            scope.declare(reader[id].fields.items("preprocessor_deps"))?;
            let recipe = action::write(output, scope.on_file(&action, &input)?);
            let declared = Declared { is_sandboxed: scope.folder.project.language >= (3, 3) };
            scope.rule(recipe, vec![Output::file(output)], &[], &declared)
        })
    }

    /// These rewriters, each after all that it is linked with.
    pub fn linked_with(&self, user: Id, rewriters: &[Word]) -> Result<Vec<Id>> {
        let named = rewriters.iter().map(|&word| self.required_library(self.folder_of(user), word));
        self.reach_all(&named.collect::<Result<Vec<_>>>()?)
    }

    /// The libraries that the code which a stanza's rewriters write needs.
    pub fn runtime_libraries(&self, user: Id) -> Result<Vec<Entry>> {
        let named: Vec<_> = self[user].fields.items("preprocess").iter().flat_map(rewriters).collect();
        let each = self.linked_with(user, &named)?.into_iter();
        Ok(each
            .map(|id| self.entries_in(id, self[id].fields.items("ppx_runtime_libraries")))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    fn invocation(&self, id: Id, scope: &mut Scope, span: Span, words: &[Sexp], ending: &str) -> Result<Invocation> {
        let (named, written) = preprocess::libraries_and_arguments(words, Sexp::literal);
        let mut entries = self.entries_in(id, &named.into_iter().cloned().collect::<Vec<_>>())?;
        let mut libraries = Vec::new();
        entries.sort_by_key(|entry| entry.word().text);
        for entry in &entries {
            match entry.library().filter(|&it| self.kind_of(it).is_some_and(|kind| kind.0.starts_with("ppx_"))) {
                Some(library) => libraries.push(library),
                None => {
                    let Word { text: name, span } = entry.word();
                    let error = Diagnostic::error(span, format!("The library {name} is not a ppx rewriter."));
                    return Err(error.note("Name it under libraries, or give it (kind ppx_rewriter).").into());
                }
            }
        }
        scope.base = self.root;
        scope.bind_corrected_suffix(ending);
        let reached = self.reach_all(&libraries)?;
        let offers = reached.iter().map(|&it| self.offer(it, scope)).collect::<Result<Vec<_>>>()?;
        // A rewriter that is only a library of another gives no cookie, so ppx_expect's tests run in release too.
        let named = offers.iter().zip(&reached).filter(|(_, it)| libraries.contains(it)).map(|(offer, _)| offer);
        let mut arguments = scope.texts(&written.into_iter().cloned().collect::<Vec<_>>())?;
        arguments.extend(preprocess::cookies(named, (!self[id].is_program()).then_some(self[id].name.text))?);

        let driver = Driver::among(offers.iter(), span)?;
        let (own, key): (_, Vec<_>) = (driver.clone(), libraries.iter().map(|&it| self[it].place()).collect());
        let link = move |reader: &Reader| {
            let name = Word { text: "This driver".into(), span };
            Ok(own.program(&key, span, reader.linked(name, &entries)?))
        };
        let program = memo(&self.known.drivers, libraries, || self.defer("a ppx driver", span, link));
        Ok(Invocation { program, driver, arguments })
    }

    /// A library's `kind`, with its options.
    fn kind_of(&self, library: Id) -> Option<(&str, &[Sexp])> {
        let kind = self[library].fields.items("kind").first()?;
        kind.form().or(kind.keyword().map(|name| (name, &[][..])))
    }

    /// A library's driver and cookies. Their variables are those of the stanza that uses it.
    fn offer(&self, library: Id, user: &Scope) -> Result<Offer> {
        let (definition, mut offer) = (&self[library], Offer::default());
        let options = Fields::unchecked(definition.name.span, self.kind_of(library).unwrap_or_default().1);
        for cookie in options.items("cookies") {
            let Some([name, value]) = cookie.list() else {
                return Err(cookie.error("(NAME value) is expected here.").into());
            };
            offer.cookies.push((name.word()?, user.string(value)?));
        }
        if let Some((written, arguments)) = definition.fields.each("ppx.driver").next() {
            let fields = Fields::new(written.span, arguments, stanza::DRIVER)?;
            let flags = |name, standard: &[Word]| {
                let words = fields.get(name).map_or(Ok(standard.to_vec()), |items| user.set_of(items, standard))?;
                Ok::<_, crate::engine::Failure>(words.iter().map(|word| word.text.as_str().into()).collect())
            };
            let replaced = self.entries_in(library, fields.items("replaces"))?;
            offer.driver = Some(Driver {
                library: definition.name,
                main: user.string(fields.required("main")?)?,
                replaces: replaced.iter().filter_map(Entry::library).map(|it| self[it].name.text).collect(),
                flags: flags("flags", &[])?,
                staged_flags: flags("as_ppx_flags", &[Word::implied("--as-ppx")])?,
                lint_flags: flags("lint_flags", &[])?,
            });
        }
        Ok(offer)
    }

    /// What a library offers to the targets of manifests, if anything.
    pub fn offer_to_manifests(&self, id: Id) -> Option<Deferred<Offer>> {
        let work = move |reader: &Reader| {
            let mut scope = reader.scope_of(id);
            scope.bind_corrected_suffix(CORRECTED);
            let needed = reader.entries_in(id, reader[id].fields.items("ppx_runtime_libraries"))?;
            Ok(Offer { runtime: reader.linked(reader[id].name, &needed)?, ..reader.offer(id, &scope)? })
        };
        let Word { text: name, span } = self[id].name;
        ["kind", "ppx.driver", "ppx_runtime_libraries"]
            .iter()
            .any(|it| self[id].fields.has(it))
            .then(|| self.defer(name, span, work))
    }

    /// The checks of a stanza's `lint` field, one for each source.
    pub fn lint(&self, id: Id) -> Result<Vec<Want>> {
        let mut checks = Vec::new();
        for (module, path, part) in self.files_of(id)? {
            let (mut scope, file) = (self.scope_of(id), self.file(path)?);
            let recipe = match Way::of(&scope, self[id].fields.one("lint")?, module)? {
                None => continue,
                Some(Way::Action(action)) => scope.on_file(action, &file)?,
                Some(Way::Rewriters { written, words, .. }) => {
                    let Invocation { program, driver, arguments } =
                        self.invocation(id, &mut scope, written.span, words, LINT_CORRECTED)?;
                    let name = program.get(self.outputs)?.name;
                    let at = name.from(self.root.join(PRIVATE));
                    scope.want(Want::File(File::new(at, Maker::Program(Use::of(name, program)))));
                    let source = vec![part.driver_flag().into(), path.text.seen_from(self.root).into()];
                    let arguments = [arguments, source, driver.lint_flags].concat();
                    let corrected = format!("{}{LINT_CORRECTED}", path.text).into();
                    Recipe::Sequence(vec![
                        Recipe::Run { program: Program::Own(at.text), arguments, folder: self.root },
                        Parser::new(&mut scope, &[]).compare(path, corrected, "diff?")?,
                    ])
                }
            };
            let rule = scope.rule(recipe, Vec::new(), &[], &Declared::default())?;
            checks.push(Want::Rule(Deferred::ready(path.text, path.span, rule)));
        }
        Ok(checks)
    }
}

impl Scope<'_> {
    fn bind_corrected_suffix(&mut self, suffix: &str) {
        self.named.insert("corrected-suffix".to_owned(), vec![Value::Text(suffix.into())]);
    }

    /// An action that runs at the root, with a file as `%{input-file}`.
    fn on_file(&mut self, action: &Sexp, input: &Arc<File>) -> Result<Recipe> {
        self.named.insert("input-file".to_owned(), vec![Value::Path(input.path)]);
        self.want(Want::File(input.clone()));
        self.base = self.reader.root;
        Parser::new(self, &[]).parse(action)
    }
}
