//! The stages that an editor needs, for text that may be half written.

use pannier_base::{Diagnostic, SourcePath, Span};
use pannier_syntax::{Recovered, binary};
use pannier_typing::index::{Index, Question};
use pannier_typing::{Imports, Interface, Role};

use super::{Part, Places, Setting, Syntax, Tree, parse_options, ppx_context};
use crate::flags::Flags;

/// A source's tree, whether or not it parses.
pub struct Draft {
    pub tree: Tree,
    pub syntax_errors: Vec<Diagnostic>,
    /// The items in which the parser has made something up.
    pub mended: Vec<Span>,
}

impl From<Tree> for Draft {
    fn from(tree: Tree) -> Self {
        Self { tree, syntax_errors: Vec::new(), mended: Vec::new() }
    }
}

impl Draft {
    pub fn parse(path: SourcePath, text: &[u8], part: Part, flags: &Flags) -> Self {
        fn draft<T>(path: SourcePath, size: u32, kind: fn(T) -> Syntax, recovered: Recovered<T>) -> Draft {
            let Recovered { parsed, errors, mended } = recovered;
            let places = Places { parsed: parsed.lines, original: None };
            let tree = Tree { path, syntax: kind(parsed.tree), places, warnings: parsed.warnings, size };
            Draft { tree, syntax_errors: errors, mended }
        }
        let (options, size) = (parse_options(flags), text.len() as u32);
        match part {
            Part::Interface => {
                draft(path, size, Syntax::Signature, pannier_syntax::recover_interface(path, text, options))
            }
            Part::Implementation => {
                draft(path, size, Syntax::Structure, pannier_syntax::recover_implementation(path, text, options))
            }
        }
    }

    /// A text that parses: the draft's, with blanks for its mended items.
    pub fn without_mended(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_vec();
        for span in &self.mended {
            let bytes = text.get_mut(span.start as usize..span.end as usize).unwrap_or_default();
            bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        text
    }

    /// The tree that was made of [`Self::without_mended`], with the mended items put back.
    pub fn restored(&self, mut tree: Tree) -> Tree {
        fn restore<T: Clone>(items: &mut Vec<T>, own: &[T], mended: &[Span], start: fn(&T) -> u32) {
            for item in own.iter().filter(|item| mended.iter().any(|it| (it.start..it.end).contains(&start(item)))) {
                let position = items.iter().position(|later| start(later) > start(item));
                items.insert(position.unwrap_or(items.len()), item.clone());
            }
        }
        match (&mut tree.syntax, &self.tree.syntax) {
            (Syntax::Signature(items), Syntax::Signature(own)) => restore(items, own, &self.mended, |it| it.span.start),
            (Syntax::Structure(items), Syntax::Structure(own)) => restore(items, own, &self.mended, |it| it.span.start),
            _ => unreachable!("both are trees of one source"),
        }
        tree
    }

    /// The tree as a ppx driver reads it.
    pub fn to_binary(&self, flags: &Flags) -> Vec<u8> {
        let (lines, context) = (&self.tree.places.parsed, &ppx_context(flags));
        match &self.tree.syntax {
            Syntax::Signature(items) => binary::encode_interface(items, lines, Some(context)),
            Syntax::Structure(items) => binary::encode_implementation(items, lines, Some(context)),
        }
    }
}

impl Setting {
    /// `interface` is the unit's own, which an implementation is matched with.
    pub fn index(
        &self,
        tree: &Tree,
        (role, interface): (Role, Option<&Interface>),
        question: Question,
        imports: &dyn Imports,
    ) -> Index {
        let unit = &self.for_typing();
        let mut index = match &tree.syntax {
            Syntax::Signature(items) => pannier_typing::index_interface(unit, items, role, question, imports),
            Syntax::Structure(items) => {
                let source = (Span::start_of(tree.path), &items[..]);
                pannier_typing::index_implementation(unit, source, interface, question, imports)
            }
        };
        let places = index.occurrences.iter_mut().map(|it| &mut it.span).chain(&mut index.puns);
        places.for_each(|span| *span = tree.locate(*span));
        index
    }

    /// What a build would say of a draft. After a syntax error, it is also what is wrong with the items that parse.
    pub fn diagnose(
        &self,
        draft: Draft,
        (role, interface): (Role, Option<&Interface>),
        imports: &dyn Imports,
    ) -> Vec<Diagnostic> {
        let Draft { tree, syntax_errors, mended } = draft;
        let checked = match tree.syntax {
            Syntax::Signature(_) => self.check_interface(&tree, role, imports).map(|it| it.1),
            Syntax::Structure(_) => self.check_implementation(&tree, interface, imports).map(|it| it.1),
        };
        let (Ok(mut found) | Err(mut found)) = checked;
        if !syntax_errors.is_empty() {
            let is_mended = |span: Span| mended.iter().any(|item| span.start <= item.end && item.start <= span.end);
            // A warning or a mismatch with the interface may well follow from what is missing.
            found.retain(|it| it.severity == pannier_base::Severity::Error && it.span.end > 0 && !is_mended(it.span));
        }
        [syntax_errors, found].concat()
    }
}
