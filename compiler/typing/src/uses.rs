//! Which declarations and opens are used, and the warnings for those that are not. A declaration is known by its
//! span, which its copies keep.

use std::cell::{Cell, RefCell};

use pannier_base::{Diagnostic, ItemKey, Name, Namespace, Span, deep};
use pannier_syntax::{Warning, Warnings};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declaration::{About, DEPRECATED_MUTABLE, Definition, TypeDeclaration};
use crate::signature::{ItemKind, ModuleType, noun};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A constructor or a record is built.
    Build = 1,
    Match = 2,
    /// A field is read, or anything else is named.
    Read = 4,
    Mutate = 8,
    /// A signature shows it as private.
    ExportPrivate = 16,
    Export = 32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// One that `val` or `external` declares.
    Value,
    /// A value that a structure's `let` defines. As in OCaml, it is watched even if it is a ghost.
    Binding,
    /// A variable that is bound anew in each method or case: the object itself, or a continuation.
    Variable,
    Type,
    Module,
    /// The parameter of a functor, or of a functor type.
    Parameter {
        of_type: bool,
    },
    Constructor {
        private: bool,
    },
    Extension {
        exception: bool,
        private: bool,
    },
    Field {
        mutable: bool,
        private: bool,
    },
}

impl Subject {
    fn warning(self) -> Warning {
        match self {
            Self::Value | Self::Binding => Warning::UnusedValueDeclaration,
            Self::Variable => Warning::UnusedVarStrict,
            Self::Type => Warning::UnusedTypeDeclaration,
            Self::Module | Self::Parameter { of_type: false } => Warning::UnusedModule,
            Self::Parameter { of_type: true } => Warning::UnusedFunctorParameter,
            Self::Constructor { .. } => Warning::UnusedConstructor,
            Self::Extension { .. } => Warning::UnusedExtension,
            Self::Field { .. } => Warning::UnusedField,
        }
    }

    fn complaint(self, name: Name, usages: u8) -> Option<String> {
        let has = |usage: Usage| usages & usage as u8 != 0;
        let (noun, private) = match self {
            _ if has(Usage::Export) => return None,
            Self::Value | Self::Binding => ("value", true),
            Self::Variable => ("variable", true),
            Self::Type => ("type", true),
            Self::Module | Self::Parameter { of_type: false } => ("module", true),
            Self::Parameter { of_type: true } => ("functor parameter", true),
            Self::Constructor { private } => ("constructor", private),
            Self::Extension { exception, private } => {
                (if exception { "exception" } else { "extension constructor" }, private)
            }
            Self::Field { private, .. } => ("record field", private),
        };
        if usages == 0 {
            return Some(format!("the {noun} {name} is never used."));
        }
        match self {
            Self::Field { .. } if !has(Usage::Read) && !has(Usage::Match) && !has(Usage::ExportPrivate) => {
                Some(format!("the field {name} is given values, but nothing reads them."))
            }
            Self::Field { mutable, .. } => (mutable && !private && !has(Usage::Mutate))
                .then(|| format!("nothing assigns the field {name}, so it need not be mutable.")),
            _ if private || has(Usage::Build) => None,
            _ if has(Usage::Match) => Some(format!("patterns match the {noun} {name}, but nothing applies it.")),
            _ => Some(format!("nothing here applies the {noun} {name}, and nothing outside can, since it is private.")),
        }
    }
}

struct Watch {
    subject: Subject,
    name: Name,
    span: Span,
    warnings: Warnings,
}

struct Open {
    module: String,
    span: Span,
    overriding: bool,
    warnings: Warnings,
    used: Cell<bool>,
}

/// An alert that a declaration has and its counterpart lacks, the declaration's name, and where the two meet.
type DroppedAlert = ((Name, String), Name, Span);

#[derive(Default)]
pub struct Uses {
    usages: RefCell<FxHashMap<Span, u8>>,
    watches: Vec<Watch>,
    /// Recursive groups: each declaration, and whether the group itself names it.
    groups: Vec<Vec<(Span, bool)>>,
    opens: Vec<Open>,
    shadowings: FxHashSet<(u32, ItemKey)>,
    dropped_alerts: RefCell<Vec<DroppedAlert>>,
}

impl Uses {
    pub fn mark(&self, declaration: Span, usage: Usage) {
        *self.usages.borrow_mut().entry(declaration).or_default() |= usage as u8;
    }

    /// Asks for a warning unless the declaration gets used. Ghosts and names that start with `_` are exempt.
    pub fn watch(&mut self, subject: Subject, name: Name, span: Span, warnings: Warnings) {
        if warnings.is_enabled(subject.warning())
            && !name.starts_with('_')
            && (!span.ghost || subject == Subject::Binding)
        {
            self.watches.push(Watch { subject, name, span, warnings });
        }
    }

    pub fn is_watching(&self) -> bool {
        !self.watches.is_empty()
    }

    /// Ends a recursive group: its uses of itself count only if something else uses it.
    pub fn close_group(&mut self, declarations: impl Iterator<Item = Span>) {
        let usages = self.usages.get_mut();
        let group: Vec<_> = declarations.map(|span| (span, usages.remove(&span).is_some())).collect();
        if group.len() > 1 {
            self.groups.push(group);
        }
    }

    pub fn watch_open(&mut self, module: String, span: Span, overriding: bool, warnings: Warnings) -> u32 {
        let warnings = if span.ghost { Warnings::silent() } else { warnings };
        self.opens.push(Open { module, span, overriding, warnings, used: Cell::new(false) });
        self.opens.len() as u32 - 1
    }

    pub fn mark_open(&self, open: u32) {
        self.opens[open as usize].used.set(true);
    }

    fn shadow_warning(key: ItemKey) -> Warning {
        match key.namespace {
            Namespace::Constructor | Namespace::Label => Warning::OpenShadowLabelConstructor,
            _ => Warning::OpenShadowIdentifier,
        }
    }

    /// Whether the open is to be reported if it hides another binding of this name.
    pub fn minds_shadowing(&self, open: u32, key: ItemKey) -> bool {
        let it = &self.opens[open as usize];
        !it.overriding && it.warnings.is_enabled(Self::shadow_warning(key)) && !self.shadowings.contains(&(open, key))
    }

    pub fn shadowing(&mut self, open: u32, key: ItemKey) -> Option<Diagnostic> {
        self.shadowings.insert((open, key));
        let it = &self.opens[open as usize];
        let message = format!(
            "the {} {} that is used later comes from this open, which hides another. If that is meant, write open!.",
            noun(key.namespace),
            key.name
        );
        it.warnings.report(Self::shadow_warning(key), it.span, message)
    }

    /// Showing a declaration without its alerts is a use of it, at `span`.
    pub fn note_dropped_alerts(&self, name: Name, given: &About, wanted: &About, span: Span) {
        let dropped =
            given.alerts.iter().filter(|it| it.0 != "unsupported" && wanted.alerts.iter().all(|kept| kept.0 != it.0));
        let shown = |(kind, message): &(Name, String)| {
            (if kind == DEPRECATED_MUTABLE { "deprecated".into() } else { *kind }, message.clone())
        };
        self.dropped_alerts.borrow_mut().extend(dropped.map(|alert| (shown(alert), name, span)));
    }

    pub fn note_dropped_alerts_of_parts(&self, given: &TypeDeclaration, wanted: &TypeDeclaration, span: Span) {
        match (&given.definition, &wanted.definition) {
            (Definition::Variant(given), Definition::Variant(wanted)) => {
                given.iter().zip(wanted).for_each(|(a, b)| self.note_dropped_alerts(a.name, &a.about, &b.about, span));
            }
            (Definition::Record(given), Definition::Record(wanted)) => {
                given.iter().zip(wanted).for_each(|(a, b)| self.note_dropped_alerts(a.name, &a.about, &b.about, span));
            }
            _ => {}
        }
    }

    pub fn take_dropped_alerts(&self) -> Vec<DroppedAlert> {
        self.dropped_alerts.take()
    }

    /// Marks an item, and all that it holds, as visible from outside. What a functor asks of its argument is for the
    /// functor's body to use, unless this is only a `specification`.
    pub fn export(&self, kind: &ItemKind, specification: bool) {
        if !self.is_watching() {
            return;
        }
        self.mark(kind.about().span, Usage::Export);
        match kind {
            ItemKind::Type(it) => self.export_parts(it, Usage::Export),
            ItemKind::Module(it) => self.export_module(&it.ty, specification),
            ItemKind::ModuleType(it) => it.definition.iter().for_each(|ty| self.export_module(ty, true)),
            _ => {}
        }
    }

    pub fn export_module(&self, ty: &ModuleType, specification: bool) {
        deep(|| match ty {
            ModuleType::Signature(it) => it.items.iter().for_each(|item| self.export(&item.kind, specification)),
            ModuleType::Functor(functor) => {
                functor
                    .parameter
                    .iter()
                    .filter(|_| specification)
                    .for_each(|it| self.export_module(&it.module.ty, true));
                self.export_module(&functor.result, specification);
            }
            ModuleType::Named(_) | ModuleType::Alias(_) => {}
        });
    }

    /// Marks the constructors or fields of a type.
    pub fn export_parts(&self, declaration: &TypeDeclaration, usage: Usage) {
        match &declaration.definition {
            Definition::Variant(all) => all.iter().for_each(|it| self.mark(it.about.span, usage)),
            Definition::Record(all) => all.iter().for_each(|it| self.mark(it.about.span, usage)),
            _ => {}
        }
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let used = |span: &Span| self.usages.borrow().contains_key(span);
        for group in self.groups.iter().filter(|group| group.iter().any(|(span, _)| used(span))) {
            group.iter().filter(|(_, named)| *named).for_each(|&(span, _)| self.mark(span, Usage::Read));
        }
        let usages = self.usages.borrow();
        let declarations = self.watches.iter().filter_map(|watch| {
            let complaint = watch.subject.complaint(watch.name, usages.get(&watch.span).copied().unwrap_or(0))?;
            watch.warnings.report(watch.subject.warning(), watch.span, complaint)
        });
        let opens = self.opens.iter().filter(|open| !open.used.get()).filter_map(|open| {
            let (warning, bang) =
                if open.overriding { (Warning::UnusedOpenBang, "!") } else { (Warning::UnusedOpen, "") };
            open.warnings.report(warning, open.span, format!("nothing needs open{bang} {}.", open.module))
        });
        declarations.chain(opens).collect()
    }
}
