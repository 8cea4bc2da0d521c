//! Renaming. Every declaration that must have the same name goes along, and a pun is spelled out. The result is tried
//! before it is offered, so that a new name neither captures another nor breaks the build.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{SourcePath, Span};
use pannier_syntax::LexemeClass;
use pannier_typing::index::Sort;

use super::analysis::{Analysis, Spelled};
use super::references::Family;
use super::{Edit, Problem, Project, Result, encloses};
use crate::error;
use crate::files::Bytes;
use crate::workspace::MANIFEST;

impl Project {
    /// The place of the name that a rename at this offset would change.
    pub fn renamed_at(&mut self, file: SourcePath, offset: u32) -> Result<Option<Span>> {
        let Some(name) = self.analysis(file)?.name_at(offset) else { return Ok(None) };
        self.renamable_family(file, name).map(|_| Some(name.span))
    }

    fn renamable_family(&mut self, file: SourcePath, name: Spelled) -> Result<Family> {
        let old = name.declared.name;
        if name.is_unit() {
            return Err(error(format!("{old} is named after its file, or by a manifest. Rename it there.")));
        }
        let family = self.family(file, name.declared)?;
        let mut members: Vec<_> = family.members.iter().collect();
        members.sort();
        for member in members {
            let is_written = || family.mentions().any(|(_, it)| it.is_declaration && it.declared == *member);
            match member.span.file {
                home if home.is_empty() => return Err(error(format!("{old} is part of the language."))),
                home if !family.editable.contains(&home) => {
                    return Err(error(format!("{old} must keep its name, which {home} declares.")));
                }
                // A function may get a label from another, which the trial finds out.
                home if member.sort != Sort::Label && !is_written() => {
                    return Err(error(format!("{old} is declared by generated code in {home}.")));
                }
                _ => {}
            }
        }
        let fixed = family.mentions().map(|(_, it)| it.span.file).find(|file| !family.editable.contains(file));
        fixed.map_or(Ok(family), |file| Err(error(format!("{old} is used in {file}, which is not a source to edit."))))
    }

    pub fn rename(&mut self, file: SourcePath, offset: u32, new: &str) -> Result<Vec<Edit>> {
        let analysis = self.analysis(file)?;
        let name = analysis.name_at(offset).ok_or_else(|| error("There is nothing here that can be renamed."))?;
        require_like(&name, analysis.text.lexemes[name.token].class, new)?;
        let family = self.renamable_family(file, name)?;
        if name.declared.name == new {
            return Ok(Vec::new());
        }
        let mut edits: Vec<Edit> = family.mentions().flat_map(|(source, it)| respell(source, it, new)).collect();
        edits.sort();
        edits.dedup();
        // A build reads a manifest only from the disk.
        if edits.iter().all(|edit| edit.span.file.file_name() != MANIFEST) {
            self.try_out(&edits, name, new, family.mentions().count())?;
        }
        Ok(edits)
    }

    /// Fails unless, after the edits, the name has as many mentions and the workspace has no more errors.
    fn try_out(&mut self, edits: &[Edit], name: Spelled, new: &str, mentions: usize) -> Result<()> {
        let (file, before, unsaved) = (name.span.file, self.errors(), self.unsaved.clone());
        for edits in edits.chunk_by(|a, b| a.span.file == b.span.file) {
            let edited = apply(&self.text(edits[0].span.file).unwrap_or_default(), edits);
            self.unsaved.insert(edits[0].span.file, edited);
        }
        self.forget(None);
        // The first mention in the file has moved by no edit but its own.
        let from = edits.iter().find(|edit| edit.span.file == file).map_or(0, |edit| edit.span.start);
        let counted = self.analysis(file).and_then(|analysis| {
            let is_it = |it: &&Spelled| {
                it.span.start >= from && it.declared.name == new && it.declared.sort == name.declared.sort
            };
            let Some(renamed) = analysis.names.iter().find(is_it) else { return Ok(0) };
            Ok(self.family(file, renamed.declared)?.mentions().count())
        });
        let after = self.errors();
        self.unsaved = unsaved;
        self.forget(None);

        let old = name.declared.name;
        if let Some((file, errors)) =
            after.iter().find(|(file, errors)| errors.len() > before.get(file).map_or(0, Vec::len))
        {
            return Err(error(format!(
                "Renaming {old} to {new} would cause an error in {file}: {}",
                errors[0].message
            )));
        }
        match counted? == mentions {
            true => Ok(()),
            false => {
                Err(error(format!("Renaming {old} would change what a name means, since another {new} is in scope.")))
            }
        }
    }

    /// By file, and without the warnings that are fatal.
    fn errors(&mut self) -> BTreeMap<SourcePath, Vec<Problem>> {
        let mut problems = self.check(Arc::new(())).unwrap_or_default();
        problems.values_mut().for_each(|all| all.retain(|it| it.is_error && it.code.is_none()));
        problems
    }
}

fn require_like(name: &Spelled, class: LexemeClass, new: &str) -> Result<()> {
    let (wanted, description): (&[_], _) = match (name.sort, class) {
        (Sort::ModuleType, _) => (&[LexemeClass::Capitalised, LexemeClass::Lowercase], "a word"),
        (_, LexemeClass::Capitalised) => (&[LexemeClass::Capitalised], "a capitalised word"),
        (_, LexemeClass::Operator) => (&[LexemeClass::Operator], "an operator"),
        _ => (&[LexemeClass::Lowercase], "a word that starts with a lowercase letter, and no keyword"),
    };
    match pannier_syntax::lexemes(new.as_bytes())[..] {
        [only] if wanted.contains(&only.class) && (only.end - only.start) as usize == new.len() => Ok(()),
        _ => {
            Err(error(format!("\"{new}\" cannot take the place of {}. It must be {description}.", name.declared.name)))
        }
    }
}

/// The edits for one mention. The other meaning of a pun keeps the old name.
fn respell(source: &Analysis, name: &Spelled, new: &str) -> Vec<Edit> {
    let (text, old, span) = (&source.text, name.declared.name, name.span);
    let is_sigil = |distance| matches!(text.before(name.token, distance), "~" | "?");
    let is_label = name.sort == Sort::Label;
    // In a type, `?` and a label are two tokens if a blank parts them.
    if is_sigil(1) && text.token(name.token + 1) != ":" || is_sigil(1) && !is_label {
        return vec![Edit::new(span, if is_label { format!("{new}:{old}") } else { format!("{old}:{new}") })];
    }
    if text.before(name.token, 1) == "(" && is_sigil(2) {
        let whole = text.span(name.token - 1).to(span);
        return vec![Edit::new(whole, if is_label { format!("{new}:({old}") } else { format!("{old}:({new}") })];
    }
    let is_pun = |pun: &&Span| {
        let first = text.within(**pun).start;
        encloses(**pun, span)
            && (first..name.token).all(|it| text.token(it) == "." || text.lexemes[it].class == LexemeClass::Capitalised)
    };
    let Some(pun) = source.index.puns.iter().find(is_pun).filter(|_| matches!(name.sort, Sort::Value | Sort::Field))
    else {
        return vec![Edit::new(span, new)];
    };
    let has_field = source.names.iter().any(|it| it.token == name.token && it.sort == Sort::Field);
    let is_left = if has_field { name.sort == Sort::Field } else { name.is_declaration };
    let (left, right) = if is_left { (new, old.as_str()) } else { (old.as_str(), new) };
    let annotation = text.slice(Span { start: span.end, ..*pun });
    vec![Edit::new(span.to(*pun), format!("{left}{} = {right}", annotation.replace("\r\n", "\n")))]
}

/// Takes edits that are in order.
fn apply(text: &[u8], edits: &[Edit]) -> Bytes {
    let (mut edited, mut from) = (Vec::with_capacity(text.len()), 0);
    for Edit { span, text: new } in edits {
        edited.extend(text.get(from..span.start as usize).unwrap_or_default().iter().chain(new.as_bytes()));
        from = span.end as usize;
    }
    edited.extend(text.get(from..).unwrap_or_default());
    edited.into()
}
