//! Preprocessors, whatever describes them: ppx rewriters that are linked into a *driver*, and the commands of `-pp` and
//! `-ppx`.

use std::ffi::OsString;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span};

use super::{Content, Deferred, File, Maker, PRIVATE, Program, Recipe, Rule, Source, Streams, Target, Use, Want, Word};
use crate::flags::{Commands, Flags};
use crate::stages::Part;

/// A driver that wants a source changed writes the new text beside it, under a name with this ending.
pub const CORRECTED: &str = ".ppx-corrected";

/// What a library brings to the preprocessing of others.
#[derive(Debug, Default)]
pub struct Offer {
    pub driver: Option<Driver>,
    /// Named settings that every rewriter can read.
    pub cookies: Vec<(Word, String)>,
    /// The libraries that the code which it writes needs.
    pub runtime: Vec<Use>,
}

/// The main function of a program that runs all the rewriters which are linked into it.
#[derive(Clone, Debug)]
pub struct Driver {
    pub library: Word,
    pub main: String,
    /// The libraries whose drivers give way to this one.
    pub replaces: Vec<Name>,
    pub flags: Vec<OsString>,
    pub staged_flags: Vec<OsString>,
    pub lint_flags: Vec<OsString>,
}

impl Driver {
    /// The one driver among the offers of the rewriters at `span` and of all that they use.
    pub fn among<'a>(offers: impl Iterator<Item = &'a Offer>, span: Span) -> Result<Self, Diagnostic> {
        let all: Vec<_> = offers.filter_map(|offer| offer.driver.as_ref()).collect();
        let mut left = all.iter().filter(|it| !all.iter().any(|other| other.replaces.contains(&it.library.text)));
        match (left.next(), left.next()) {
            (Some(&only), None) => Ok(only.clone()),
            (Some(one), Some(other)) => {
                let (one, other) = (one.library.text, other.library.text);
                Err(Diagnostic::error(span, format!("These rewriters need different drivers, {one} and {other}.")))
            }
            (None, _) => Err(Diagnostic::error(span, "Nothing here can run as a ppx rewriter.")
                .note("A rewriter must use ppxlib, or another library with a ppx.driver field.")),
        }
    }

    /// The program of these rewriters. `key` tells it from the other drivers of a workspace.
    pub fn program(&self, key: &impl serde::Serialize, span: Span, rewriters: Vec<Use>) -> Target {
        let name = format!("ppx-{}", &crate::store::hex(pannier_base::Fingerprint::of(key))[..16]);
        let main = Source::in_memory(format!("<{name}>/ppx_main.ml"), format!("let () = {} ()\n", self.main));
        Target::generated(Word { text: name.into(), span }, main, rewriters)
    }
}

/// The arguments that give a driver its cookies. `library` is the one that is being preprocessed, if it is a library.
pub fn cookies<'a>(
    offers: impl Iterator<Item = &'a Offer>,
    library: Option<Name>,
) -> Result<Vec<OsString>, Diagnostic> {
    let own = library.map(|name| (Word::implied("library-name"), name.to_string()));
    let mut all: Vec<(Word, String)> = own.into_iter().collect();
    for (name, value) in offers.flat_map(|offer| &offer.cookies) {
        match all.iter().find(|(other, _)| other.text == name.text) {
            None => all.push((*name, value.clone())),
            Some((_, same)) if same == value => {}
            Some((other, _)) => {
                let error = Diagnostic::error(name.span, format!("The cookie {} is given two values.", name.text));
                return Err(error.label(other.span, "the other"));
            }
        }
    }
    let pair = |(name, value): &(Word, String)| ["--cookie".into(), format!("{}={}", name.text, quoted(value)).into()];
    Ok(all.iter().flat_map(pair).collect())
}

/// A text as an OCaml literal.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.as_bytes().escape_ascii())
}

/// Splits the words that ask for rewriters into libraries and arguments. After `--` all are arguments.
pub fn libraries_and_arguments<T>(words: &[T], text: impl Fn(&T) -> Option<&str>) -> (Vec<&T>, Vec<&T>) {
    let mut parts = words.splitn(2, |word| text(word) == Some("--"));
    let is_library = |word: &&T| text(word).is_some_and(|text| !text.starts_with('-'));
    let (libraries, mut arguments): (Vec<_>, Vec<_>) = parts.next().unwrap_or_default().iter().partition(is_library);
    arguments.extend(parts.next().unwrap_or_default());
    (libraries, arguments)
}

/// A driver, as one target runs it on its sources.
#[derive(Debug)]
pub struct Rewriters {
    pub program: Deferred<Target>,
    pub arguments: Vec<OsString>,
    /// If present, the driver is given a tree, as by a compiler with these flags. Else it parses the source itself.
    pub staged: Option<Flags>,
    /// Where it runs, and so where the names of sources start.
    pub folder: SourcePath,
    /// All that it reads beside a source.
    pub inputs: Vec<Want>,
    pub variables: Vec<(OsString, OsString)>,
    /// Whether a correction that it proposes concerns the user.
    pub corrects: bool,
}

#[derive(Clone, Debug)]
pub struct Expansion {
    pub rewriters: Arc<Rewriters>,
    pub source: Source,
    pub part: Part,
}

/// An implementation, after the rewriters that `model` goes through.
pub fn expanded_like(model: &Source, source: Source, target: Word) -> Source {
    let Content::Made(file) = model.content.last() else { return source };
    let Maker::Expansion(Expansion { rewriters, .. }) = &file.maker else { return source };
    let mut pipeline = Pipeline::new(rewriters.folder, target, source, Part::Implementation);
    pipeline.expand(rewriters);
    pipeline.finish()
}

/// One source of a target, on its way through preprocessors.
pub struct Pipeline {
    source: Source,
    pub part: Part,
    /// The folder of the tree for what becomes of the target's sources.
    folder: SourcePath,
    span: Span,
    steps: usize,
}

impl Pipeline {
    pub fn new(root: SourcePath, target: Word, source: Source, part: Part) -> Self {
        let folder = root.join(&format!("{PRIVATE}/pp/{}", target.text));
        let mut pipeline = Self { source, part, folder, span: target.span, steps: 0 };
        // A preprocessor sees what the generator of a lexer or a parser writes.
        if let (stem, "mll" | "mly") = pipeline.source.path.stem_and_extension() {
            let (description, extension) = (pipeline.file(), if part == Part::Interface { "mli" } else { "ml" });
            pipeline.source.path = description.path.parent().join(&format!("{stem}.{extension}"));
            pipeline.source.content = Content::Made(File::new(pipeline.next(), Maker::Generator(description)));
        }
        pipeline
    }

    pub fn finish(self) -> Source {
        self.source
    }

    /// The source so far, as a rule reads it.
    pub fn file(&self) -> Arc<File> {
        let at = |text| Word { text, span: self.span };
        match self.source.content.last() {
            Content::Made(file) => file.clone(),
            Content::Memory(bytes) => File::new(at(self.folder.join(&self.source.path)), Maker::Text(bytes.clone())),
            _ => File::new(at(self.source.path), Maker::Source),
        }
    }

    /// The output of the next step.
    fn next(&mut self) -> Word<SourcePath> {
        self.steps += 1;
        Word { text: self.folder.join(&format!("{}/{}", self.steps, self.source.path.confined())), span: self.span }
    }

    fn then(&mut self, maker: impl FnOnce(&Self, SourcePath) -> Maker) {
        let output = self.next();
        let output = Content::Made(File::new(output, maker(self, output.text)));
        self.source.content = self.source.content.clone().preprocessed(output);
    }

    pub fn expand(&mut self, rewriters: &Arc<Rewriters>) {
        self.then(|Self { source, part, .. }, _| {
            Maker::Expansion(Expansion { rewriters: rewriters.clone(), source: source.clone(), part: *part })
        });
    }

    /// Adds a rule, which is made from its input and the path of its output.
    pub fn through(&mut self, rule: impl FnOnce(Arc<File>, SourcePath) -> Deferred<Rule>) {
        self.then(|pipeline, output| Maker::Rule(rule(pipeline.file(), output)));
    }

    /// Adds the commands of `-pp` and `-ppx`. `rule` gives their recipes the surroundings of the target's rules.
    pub fn run(&mut self, flags: &Flags, commands: &Commands, root: SourcePath, rule: &dyn Fn(Recipe) -> Rule) {
        let (path, part) = (self.source.path, self.part);
        let run = |command: Word, files: &[SourcePath]| Recipe::Run {
            program: Program::Installed(Commands::SHELL.into()),
            arguments: Commands::arguments(command.text, files.iter().map(|file| file.seen_from(root))),
            folder: root,
        };
        let mut add = |span: Span, recipe: &dyn Fn(SourcePath, SourcePath) -> Recipe| {
            self.through(|input, output| {
                let mut rule = rule(recipe(input.path, output));
                rule.inputs.push(Want::File(input));
                rule.outputs = vec![super::Output::file(output)];
                Deferred::ready(path, span, rule)
            });
        };
        if let Some(command) = commands.text {
            add(command.span, &|from, to| Recipe::Redirect(Streams::Output, Some(to), Box::new(run(command, &[from]))));
        }
        if let Some(first) = commands.trees.first() {
            add(first.span, &|from, to| {
                let tree = SourcePath::from(format!("{to}.in"));
                let each = commands.trees.iter().map(|&it| [Recipe::Copy { from: to, to: tree }, run(it, &[tree, to])]);
                let start =
                    Recipe::Parse { name: path.seen_from(root).into(), part, flags: Box::new(flags.clone()), from, to };
                Recipe::Sequence(std::iter::once(start).chain(each.flatten()).collect())
            });
        }
    }
}
