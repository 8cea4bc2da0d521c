//! The `menhir` stanza. Menhir is a program like any other, of the workspace or on the `PATH`.
//!
//! With type inference it runs twice. It first writes a *query*, a module that holds the semantic actions, and is then
//! given the interface that the compiler infers for that.

use std::ffi::OsString;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::dependencies::Declared;
use super::expand::Scope;
use super::products::{Producer, Products};
use super::stanza::Fields;
use super::{Reader, Result};
use crate::workspace::{Deferred, File, Group, Maker, Module, Namespace, Origin, Output, PRIVATE, Program, Recipe};
use crate::workspace::{Rule, Source, Target, TargetKind, Use, Want, Word, script_name};

/// With one of these, Menhir writes no semantic action.
const WITHOUT_ACTIONS: &[&str] = &["--only-tokens", "--only-preprocess"];

/// One parser, and the grammars that are merged into it.
#[derive(Clone)]
struct Parser {
    fields: Arc<Fields>,
    /// Its files' path without an extension.
    base: Word<SourcePath>,
    grammars: Vec<Word>,
}

impl Parser {
    fn outputs(&self) -> Vec<SourcePath> {
        let describes_itself = self.fields.items("flags").iter().any(|flag| flag.literal() == Some("--cmly"));
        let extensions = ["ml", "mli"].into_iter().chain(describes_itself.then_some("cmly"));
        extensions.map(|extension| format!("{}.{extension}", self.base.text).into()).collect()
    }

    fn private_file(&self, ending: &str) -> Word<SourcePath> {
        let path = self.base.text;
        Word { text: path.parent().join(PRIVATE).join(&format!("{}{ending}", path.file_name())), ..self.base }
    }
}

impl Reader<'_> {
    pub fn add_parsers(&self, scope: &Scope, fields: &Arc<Fields>, products: &mut Products) -> Result<()> {
        let grammars = scope.set_of(fields.items("modules"), &[])?;
        let parsers = match fields.one("merge_into")? {
            Some(name) => vec![(name.word()?, grammars)],
            None => grammars.into_iter().map(|grammar| (grammar, vec![grammar])).collect(),
        };
        for (name, grammars) in parsers {
            let parser = Parser { fields: fields.clone(), base: name.from(scope.folder.path), grammars };
            let outputs = parser.outputs();
            let rule = self.defer(outputs[0], fields.span, move |reader| reader.parser_rule(&parser));
            for path in outputs {
                products.add(path, fields, Producer::Rule { rule: rule.clone(), is_folder: false });
            }
        }
        Ok(())
    }

    fn parser_rule(&self, parser: &Parser) -> Result<Rule> {
        let (fields, scope) = (&parser.fields, Scope::new(self, &self.folders[&parser.base.text.parent()]));
        let (project, mut last) = (&scope.folder.project, Vec::new());
        let infers = fields.flag("infer").unwrap_or(project.extension("menhir") >= Some((2, 0)));
        if infers && !flags(&scope, fields)?.iter().any(|flag| WITHOUT_ACTIONS.contains(&flag.text.as_str())) {
            let reply = self.reply(parser)?;
            last.extend(["--infer-read-reply".into(), reply.path.seen_from(self.root).into()]);
            scope.want(Want::File(reply));
        }
        if project.extension("menhir") >= Some((3, 0)) && scope.condition(fields, "explain")? {
            last.push("--explain".into());
        }
        let output = |path| Ok(Output { path, is_folder: false, promotion: self.promotion(fields, path)? });
        self.run_menhir(&scope, parser, last, parser.outputs().into_iter().map(output).collect::<Result<_>>()?)
    }

    /// It runs at the root, so that its line directives lead to the grammars.
    fn run_menhir(&self, scope: &Scope, parser: &Parser, last: Vec<OsString>, outputs: Vec<Output>) -> Result<Rule> {
        let shown = |path: SourcePath| OsString::from(path.seen_from(self.root));
        let mut arguments: Vec<OsString> =
            flags(scope, &parser.fields)?.iter().map(|flag| flag.text.as_str().into()).collect();
        for &Word { text, span } in &parser.grammars {
            arguments.push(shown(scope.depend(Word { text: scope.folder.path.join(&format!("{text}.mly")), span })?));
        }
        arguments.extend(["--base".into(), shown(parser.base.text)].into_iter().chain(last));
        let file = scope.required_program(Word { text: "menhir".into(), span: parser.base.span })?;
        let program = Program::at(file.path);
        scope.want(Want::File(file));
        scope.rule(Recipe::Run { program, arguments, folder: self.root }, outputs, &[], &Declared::default())
    }

    /// The query is checked as the entry module of a program that has the parser's siblings, libraries and flags.
    fn reply(&self, parser: &Parser) -> Result<Arc<File>> {
        let (query, span) = (parser.private_file("__query.ml"), parser.base.span);
        let scope = Scope::new(self, &self.folders[&parser.base.text.parent()]);
        let last = vec!["--infer-write-query".into(), query.text.seen_from(self.root).into()];
        let output = Output { path: query.text, is_folder: false, promotion: None };
        let rule = self.run_menhir(&scope, parser, last, vec![output])?;
        let query = File::new(query, Maker::Rule(Deferred::ready(query.text, span, rule)));

        let (own, main) = (script_name(parser.base.text.file_name()), script_name(query.path.stem_and_extension().0));
        let user = self.user_of(parser.base, own)?;
        let mut group = Group { namespace: Namespace::Flat, ..user.group().clone() };
        group.members_mut().remove(&own);
        group.members_mut().insert(main, Module { implementation: Some(Source::of(&query)), ..Module::default() });
        let name = Word { text: query.path.as_str().into(), span };
        let target = Target {
            kind: TargetKind::Executable { main },
            libraries: user.libraries.clone(),
            flags: user.flags.iter().copied().chain(["-w", "-a", "-alert", "-all"].map(Word::implied)).collect(),
            module: Module { group: Some(Group { prefix: None, ..group }), ..Module::default() },
            project: user.project,
            hides_main: true,
            ..Target::empty(name, Origin::Dependency)
        };
        Ok(File::new(parser.private_file("__reply.mli"), Maker::Interface(Use::of(name, target.defer()))))
    }

    /// The library or program that has a parser among its modules.
    fn user_of(&self, base: Word<SourcePath>, module: Name) -> Result<Arc<Target>> {
        let outward = |&folder: &SourcePath| (folder != self.root).then(|| folder.parent());
        for folder in std::iter::successors(Some(base.text.parent()), outward) {
            for &id in self.definitions.in_folder(folder) {
                if self.is_enabled(id)? && self.group(id)?.members.contains_key(&module) {
                    return self.root_target(id)?.get(self.outputs);
                }
            }
        }
        let message = format!("No library or program has the module {module}, so its types cannot be inferred.");
        Err(Diagnostic::error(base.span, message).into())
    }
}

fn flags(scope: &Scope, fields: &Fields) -> Result<Vec<Word>> {
    let mut words = Vec::new();
    for (_, environment) in &scope.folder.environments {
        let nested = Fields::unchecked(environment.span, environment.items("menhir"));
        if let Some(items) = nested.get("flags").or(environment.get("menhir_flags")) {
            words = scope.set_of(items, &words)?;
        }
    }
    fields.get("flags").map_or(Ok(words.clone()), |items| scope.set_of(items, &words))
}
