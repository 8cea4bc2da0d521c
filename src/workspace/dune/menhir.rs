//! The `menhir` stanza.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

use super::dependencies::Declared;
use super::expand::Scope;
use super::products::{Producer, Products};
use super::stanza::Fields;
use super::{Reader, Result};
use crate::workspace::menhir::Parser;
use crate::workspace::{Output, Rule, Target, Word};

/// The files of the parser whose path is `base`, with an extension.
fn outputs(fields: &Fields, base: SourcePath) -> impl Iterator<Item = SourcePath> + use<> {
    let describes_itself = fields.items("flags").iter().any(|flag| flag.literal() == Some("--cmly"));
    let extensions = ["ml", "mli"].into_iter().chain(describes_itself.then_some("cmly"));
    extensions.map(move |extension| format!("{base}.{extension}").into())
}

impl Reader<'_> {
    pub fn add_parsers(&self, scope: &Scope, fields: &Arc<Fields>, products: &mut Products) -> Result<()> {
        let (folder, grammars) = (scope.folder.path, scope.set_of(fields.items("modules"), &[])?);
        let parsers = match fields.one("merge_into")? {
            Some(name) => vec![(name.word()?, grammars)],
            None => grammars.into_iter().map(|grammar| (grammar, vec![grammar])).collect(),
        };
        for (name, grammars) in parsers {
            let (base, own) = (name.from(folder), fields.clone());
            let work = move |reader: &Reader| reader.parser_rule(&own, base, &grammars);
            let rule = self.defer(format!("{}.ml", base.text), fields.span, work);
            for path in outputs(fields, base.text) {
                products.add(path, fields, Producer::Rule { rule: rule.clone(), is_folder: false });
            }
        }
        Ok(())
    }

    fn parser_rule(&self, fields: &Fields, base: Word<SourcePath>, grammars: &[Word]) -> Result<Rule> {
        let scope = Scope::new(self, &self.folders[&base.text.parent()]);
        let (version, mut flags) = (scope.folder.project.extension("menhir"), flags(&scope, fields)?);
        if version >= Some((3, 0)) && scope.condition(fields, "explain")? {
            flags.push(Word::implied("--explain"));
        }
        let file = |name: &Word| {
            self.file(Word { text: scope.folder.path.join(&format!("{}.mly", name.text)), span: name.span })
        };
        let grammars = grammars.iter().map(file).collect::<Result<_>>()?;
        let menhir = scope.required_program(Word { text: "menhir".into(), span: base.span })?;
        let parser = Parser { menhir, flags, grammars, base, root: self.root };

        let infers = fields.flag("infer").unwrap_or(version >= Some((2, 0))) && parser.has_actions();
        let user = infers.then(|| self.user_of(base, parser.module())).transpose()?;
        let output = |path| Ok(Output { promotion: self.promotion(fields, path)?, ..Output::file(path) });
        let named = scope.inputs.take();
        parser.rule(
            user.as_deref(),
            outputs(fields, base.text).map(output).collect::<Result<_>>()?,
            &|recipe, outputs| {
                scope.inputs.borrow_mut().clone_from(&named);
                scope.rule(recipe, outputs, &[], &Declared::default())
            },
        )
    }

    /// The library or program that has a parser among its modules.
    fn user_of(&self, base: Word<SourcePath>, module: Name) -> Result<Arc<Target>> {
        let outward = |&folder: &SourcePath| (folder != self.root).then(|| folder.parent());
        for folder in std::iter::successors(Some(base.text.parent()), outward) {
            for &id in self.definitions.in_folder(folder) {
                if self.is_enabled(id)? && self.chosen(id)?.iter().any(|(name, _)| *name == module) {
                    return self.holder(id)?.get(self.outputs);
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
