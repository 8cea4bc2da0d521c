//! Runs a driver of ppx rewriters on one source. It sees a copy of its inputs and nothing else, so its result is shared.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, SourcePath, Span};
use pannier_syntax::LineTable;

use super::file::Item;
use super::step::{Run, Step};
use super::{Build, Lacking, difference, link};
use crate::engine::{Action, Failure, Label};
use crate::exec::{Confinement, Ended, Environment, Input, Job, Libraries, Spawn};
use crate::files::{self, Bytes, Contents};
use crate::flags::Flags;
use crate::packages;
use crate::stages::{self, Draft, Part};
use crate::workspace::preprocess::{CORRECTED, Expansion, Rewriters};
use crate::workspace::{Comparison, Content, Deferred, Maker, Source, Target, Want};

/// Links a driver, and finds all that it takes to start it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Ready(Deferred<Target>);

struct Program {
    path: PathBuf,
    libraries: Libraries,
    /// The hash of itself and of those.
    state: Fingerprint,
}

impl Action<Build> for Ready {
    type Output = Program;

    fn perform(&self, build: &Build) -> Result<Program, Failure> {
        let (files, linked) = (&build.files, build.need(&link::Link(build.planned(&self.0)?, crate::Platform::HOST))?);
        let (path, environment) = (files.absolute(linked.path), Environment::shared(files, []));
        let step = Step::routine(("driver", linked.path), &(linked.identity, &environment));
        let (contents, libraries) = step.run(build, |_| {
            let spawn = Spawn { environment: environment.clone(), ..Spawn::new(&path, files.root()) };
            let found = Contents::of(&path).and_then(|contents| Ok((contents, Job::libraries_of(&spawn)?)));
            Ok(found.map_err(|cause| files::unreadable(linked.path, &cause))?)
        })?;
        let state = Fingerprint::of(&(contents, build.library_states(&libraries)?));
        Ok(Program { path, libraries, state })
    }

    fn label(&self, _: &Build) -> Option<Label> {
        Some(self.0.label().clone())
    }
}

/// The driver, what it reads beside a source, and its environment.
fn prepare<'a>(build: &'a Build, rewriters: &Rewriters) -> Result<(&'a Program, Vec<Item>, Environment), Failure> {
    let program = build.need(&Ready(rewriters.program.clone()))?;
    let items = build.satisfy(&rewriters.inputs, Lacking::IsSkipped)?;
    let variable = |want: &Want| if let Want::Variable(name) = want { Some(name.as_str()) } else { None };
    let mut environment = Environment::shared(&build.files, rewriters.inputs.iter().filter_map(variable));
    environment.variables.extend(rewriters.variables.iter().cloned());
    Ok((program, items, environment))
}

/// The rewriters of one source, ready to run on an editor's text with no build.
pub struct Expander {
    job: RefCell<Job>,
    rewriters: Arc<Rewriters>,
    source: SourcePath,
    part: Part,
}

impl Expander {
    /// Nothing unless the source goes through rewriters alone, and their driver can be built.
    pub fn of(build: &Build, source: &Source) -> Option<Self> {
        let Content::Made(file) = source.content.last() else { return None };
        let Maker::Expansion(Expansion { rewriters, source: input, part }) = &file.maker else { return None };
        let (program, items, environment) =
            matches!(input.content, Content::Disk).then(|| prepare(build, rewriters).ok())??;
        let expansion =
            &Expansion { rewriters: rewriters.clone(), source: Source::in_memory(input.path, ""), part: *part };
        let job = Runner { build, expansion, program, items: &items }.job(&environment).ok()?.into();
        Some(Self { job, rewriters: rewriters.clone(), source: input.path, part: *part })
    }

    /// The tree that the driver makes of a text, unless it fails. A text that does not parse reaches it as a mended tree.
    pub fn run(&self, text: &[u8], parses: bool, flags: &Flags) -> Option<Vec<u8>> {
        let (Self { rewriters, source, part, .. }, mut job) = (self, self.job.borrow_mut());
        let (tree, shown) = (beside(*source, "ast"), |path: SourcePath| path.seen_from(rewriters.folder));
        job.inputs.insert(*source, Input::Bytes(without_byte_order_mark(text.into())));
        if !parses || rewriters.staged.is_some() {
            let draft = Draft::parse(shown(*source).into(), text, *part, flags);
            job.inputs.insert(tree, Input::Bytes(draft.to_binary(flags).into()));
        }
        if rewriters.staged.is_none() {
            *job.spawn.arguments.last_mut()? = shown(if parses { *source } else { tree }).into();
        }
        job.run_here().ok().filter(Ended::is_success)?.made.into_iter().next()?
    }
}

fn beside(source: SourcePath, ending: &str) -> SourcePath {
    source.parent().join(&format!("{}.{ending}", source.stem_and_extension().0))
}

/// A driver refuses one, as OCaml does. Spaces keep every place where it is.
fn without_byte_order_mark(bytes: Bytes) -> Bytes {
    bytes.strip_prefix("\u{feff}".as_bytes()).map(|rest| [b"   ", rest].concat().into()).unwrap_or(bytes)
}

/// Puts the expansion at `output` in the tree.
pub fn expand(build: &Build, expansion: &Expansion, output: SourcePath) -> Result<Contents, Failure> {
    let Expansion { rewriters, source, part } = expansion;
    let (program, items, environment) = prepare(build, rewriters)?;

    let name = source.path.seen_from(rewriters.folder);
    let command = (&rewriters.arguments, &rewriters.staged, rewriters.corrects, &environment, name, part);
    let step = Step::new(format!("Expand {}", source.path), &("expand", output), &command)
        .inputs([(source.path, build.fingerprint(source)?), ("its driver".into(), program.state)])
        .inputs(items.iter().map(Item::state));
    let (place, runner) = (build.folder.in_tree(output), Runner { build, expansion, program, items: &items });
    let (contents, printed) = step.shared().run(build, |run| {
        let (tree, printed) = runner.run(run, &environment)?;
        files::write(&run.output(place)?, &tree, false)?;
        Ok((Contents { bytes: Fingerprint::of_bytes(&tree), is_executable: false }, printed))
    })?;
    if rewriters.corrects && !printed.is_empty() {
        build.observer.printed(&printed);
    }
    Ok(contents)
}

struct Runner<'a> {
    build: &'a Build,
    expansion: &'a Expansion,
    program: &'a Program,
    items: &'a [Item],
}

impl Runner<'_> {
    /// Gives what the driver made, and what it printed.
    fn run(&self, run: &mut Run, environment: &Environment) -> Result<(Vec<u8>, Vec<u8>), Failure> {
        let (build, source) = (self.build, &self.expansion.source);
        let job = self.job(environment)?;
        let unstarted =
            |cause: io::Error| crate::error(format!("Cannot run the rewriters of {}: {cause}.", source.path));
        let server = build.store.remote.as_ref().filter(|remote| remote.platform().is_some());
        let afar = server.map(|server| build.engine.while_waiting(|| job.run_on(server))).transpose();
        let mut ended = afar.and_then(|afar| afar.flatten().map_or_else(|| job.run_here(), Ok)).map_err(unstarted)?;
        let [tree, correction] = [0, 1].map(|index| ended.made.get_mut(index).and_then(Option::take));
        let Some(tree) = tree.filter(|_| ended.is_success()) else { return Err(self.failure(&ended)?.into()) };
        if let Some(correction) = correction.filter(|_| self.expansion.rewriters.corrects) {
            run.is_volatile = true;
            self.correct(correction)?;
        }
        Ok((tree, [ended.output, ended.errors].concat()))
    }

    fn job(&self, environment: &Environment) -> Result<Job, Failure> {
        let (build, Expansion { rewriters, source, part }) = (self.build, self.expansion);
        let (folder, extension) = (rewriters.folder, source.path.stem_and_extension().1);
        let beside = |ending: &str| beside(source.path, ending);
        let (output, shown) = (beside(&format!("pp.{extension}")), |path: SourcePath| path.seen_from(folder).into());

        let input = |item: &Item| match *item {
            Item::File(path, it) => Some((path, Input::File(build.files.absolute(build.folder.in_tree(path)), it))),
            Item::Folder(path) => Some((path, Input::Folder)),
            Item::Fact(..) => None,
        };
        let mut inputs: BTreeMap<_, _> = self.items.iter().filter_map(input).collect();
        let bytes = without_byte_order_mark(build.bytes(source.path, source.content.last())?);
        let files: Vec<OsString> = match &rewriters.staged {
            Some(flags) => {
                let tree = stages::binary_tree(source.path.seen_from(folder).into(), &bytes, *part, flags)
                    .map_err(|error| Diagnostic { span: Span { file: source.path, ..error.span }, ..error })?;
                inputs.insert(beside("ast"), Input::Bytes(tree.into()));
                vec![shown(beside("ast")), shown(output)]
            }
            None => vec!["-o".into(), shown(output), part.driver_flag().into(), shown(source.path)],
        };
        inputs.insert(source.path, Input::Bytes(bytes));
        let confinement = packages::home(source.path).map(|_| Confinement::default());
        let spawn = Spawn { environment: environment.clone(), confinement, ..Spawn::new(&self.program.path, "") };
        Ok(Job {
            spawn: spawn.with(&rewriters.arguments).with(files),
            folder,
            inputs,
            libraries: self.program.libraries.clone(),
            outputs: vec![output, format!("{}{CORRECTED}", source.path).into()],
        })
    }

    /// A driver words an error as a compiler does, so its place can be read back.
    fn failure(&self, ended: &Ended) -> Result<Diagnostic, Failure> {
        let Expansion { rewriters, source, part } = self.expansion;
        let (complaint, text) = (ended.complaint(), self.build.text(source)?);
        // Our own parser also says what it expected.
        if complaint.contains("Error: Syntax error") {
            stages::parse(source.path, &stages::Input::of_text(&text), *part, &Flags::default())?;
        }
        let header = format!("File \"{}\", ", source.path.seen_from(rewriters.folder));
        let placed = complaint.split_once("\nError: ").and_then(|(before, message)| {
            let place = before.rsplit_once(&header)?.1.split_once(':')?.0;
            Some(Diagnostic::error(span_at(place, source.path, &text)?, message.replace("\n       ", "\n")))
        });
        let status = ended.status.filter(|it| !it.success()).map_or("no output".to_owned(), |it| it.to_string());
        let whole = || Diagnostic::error(source.start(), format!("The rewriters ended with {status}.\n{complaint}"));
        Ok(placed.unwrap_or_else(whole))
    }

    fn correct(&self, correction: Vec<u8>) -> Result<(), Failure> {
        let (build, source) = (self.build, &self.expansion.source);
        let (path, text, is_promotable) = (source.path, build.text(source)?, matches!(source.content, Content::Disk));
        if *text == correction {
            return Ok(());
        }
        if is_promotable && build.options.promotes {
            build.log().corrections.push((path, correction.into()));
            return Ok(());
        }
        let comparison = Comparison { expected: path, actual: path, is_text: true, is_optional: true, is_promotable };
        let difference = difference::describe(&comparison, &text, &correction);
        Err(Diagnostic::error(source.start(), format!("A rewriter wants this file changed. {difference}")).into())
    }
}

/// The span that `line 3, characters 4-9` or `lines 3-5, characters 4-9` stands for.
fn span_at(place: &str, file: SourcePath, text: &[u8]) -> Option<Span> {
    let numbers: Vec<u32> = place.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect();
    let (first, last, from, to) = match numbers[..] {
        [line] => (line, line, 0, 0),
        [line, from, to] => (line, line, from, to),
        [first, last, from, to] => (first, last, from, to),
        _ => return None,
    };
    let lines = LineTable::new(file, text);
    let (start, end) = (lines.line_start(first)?.checked_add(from)?, lines.line_start(last)?.checked_add(to)?);
    (start <= end && end as usize <= text.len()).then(|| Span::new(file, start, end))
}
