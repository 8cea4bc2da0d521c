//! Parsers that Menhir writes. It is a program like any other: of the workspace, of a package or on the `PATH`.
//!
//! With type inference it runs twice. It first writes a *query*, a module that holds the semantic actions, and is then
//! given the interface that the compiler infers for that.

use std::ffi::OsString;
use std::sync::Arc;

use pannier_base::{Name, SourcePath};

use super::script_name;
use super::{Deferred, File, Maker, Output, PRIVATE, Program, QUIET, Recipe, Rule, Source, Target, Use, Want, Word};
use crate::engine::Failure;

/// With one of these, Menhir writes no semantic action.
const WITHOUT_ACTIONS: &[&str] = &["--only-tokens", "--only-preprocess"];

/// One parser, and the grammars that are merged into it.
pub struct Parser {
    pub menhir: Arc<File>,
    pub flags: Vec<Word>,
    pub grammars: Vec<Arc<File>>,
    /// Its files' path without an extension.
    pub base: Word<SourcePath>,
    /// Where Menhir runs, so that its line directives lead to the grammars.
    pub root: SourcePath,
}

/// Gives a recipe, with its outputs, the surroundings of its target's rules.
pub type MakeRule<'a> = &'a dyn Fn(Recipe, Vec<Output>) -> Result<Rule, Failure>;

impl Parser {
    pub fn module(&self) -> Name {
        script_name(self.base.text.file_name())
    }

    pub fn has_actions(&self) -> bool {
        !self.flags.iter().any(|flag| WITHOUT_ACTIONS.contains(&flag.text.as_str()))
    }

    /// Types are inferred if the target that has the parser among its modules is given.
    pub fn rule(&self, user: Option<&Target>, outputs: Vec<Output>, make: MakeRule) -> Result<Rule, Failure> {
        let Some(user) = user else { return self.run(None, outputs, make) };
        let reply = self.reply(user, make)?;
        let mut rule = self.run(Some(("--infer-read-reply", reply.path)), outputs, make)?;
        rule.inputs.push(Want::File(reply));
        Ok(rule)
    }

    fn run(&self, last: Option<(&str, SourcePath)>, outputs: Vec<Output>, make: MakeRule) -> Result<Rule, Failure> {
        let shown = |path: SourcePath| OsString::from(path.seen_from(self.root));
        let mut arguments: Vec<OsString> = self.flags.iter().map(|flag| flag.text.as_str().into()).collect();
        arguments.extend(self.grammars.iter().map(|grammar| shown(grammar.path)));
        let named = [("--base", self.base.text)].into_iter().chain(last);
        arguments.extend(named.flat_map(|(flag, path)| [flag.into(), shown(path)]));
        let mut rule =
            make(Recipe::Run { program: Program::at(self.menhir.path), arguments, folder: self.root }, outputs)?;
        rule.inputs.extend(self.grammars.iter().chain([&self.menhir]).cloned().map(Want::File));
        Ok(rule)
    }

    fn private_file(&self, ending: &str) -> Word<SourcePath> {
        let path = self.base.text;
        Word { text: path.parent().join(PRIVATE).join(&format!("{}{ending}", path.file_name())), ..self.base }
    }

    /// The query is checked as the entry module of a program that has the parser's siblings, libraries and flags, and
    /// is preprocessed as the parser is.
    fn reply(&self, user: &Target, make: MakeRule) -> Result<Arc<File>, Failure> {
        let query = self.private_file("__query.ml");
        let rule = self.run(Some(("--infer-write-query", query.text)), vec![Output::file(query.text)], make)?;
        let mut source = Source::of(&File::new(query, Maker::Rule(Deferred::ready(query.text, query.span, rule))));
        let mut siblings = (*user.group().members).clone();
        let parser = siblings.remove(&self.module()).unwrap_or_default();
        if let Some(parser) = &parser.implementation {
            source = super::preprocess::expanded_like(parser, source, user.name);
        }
        let name = Word { text: query.text.confined().replace('/', "-").into(), span: query.span };
        let mut program = Target::generated(name, source, user.libraries.clone());
        let quiet = |flags: &[Word]| [flags, &QUIET.map(Word::implied)].concat();
        if let Some(members) = program.module.group.as_mut().map(|group| group.members_mut()) {
            members.values_mut().for_each(|query| query.flags.clone_from(&parser.flags));
            members.append(&mut siblings);
            members.values_mut().flat_map(|it| &mut it.flags).for_each(|flags| *flags = quiet(flags).into());
        }
        program.flags = quiet(&user.flags);
        program.project = user.project;
        Ok(File::new(self.private_file("__reply.mli"), Maker::Interface(Use::of(name, program.defer()))))
    }
}
