//! Holds a library against another release of it. Each item is judged by inclusion, and the walk goes on past a misfit.

use pannier_base::{Span, UnitPath, deep};
use rustc_hash::FxHashSet;

use super::inclusion::{Inclusion, Misfit, Source};
use crate::declaration::About;
use crate::definitions::Substitution;
use crate::signature::{Functor, Grouping, ItemKind, ModuleDeclaration, ModuleType, Signature, is_hidden};
use crate::types::{Level, Path, PathKind, Types};
use crate::{Imports, Query};

/// One way in which a module fails to meet a signature.
pub struct Break {
    /// The module that holds the item, as in `Bag.Store` or `the parameter Item of Bag`.
    pub within: String,
    pub explanation: String,
    /// The item as it is now, if there is one.
    pub span: Span,
}

/// The ways in which the `units` of `given` fail to meet the interfaces that they have in `promised`. Those interfaces
/// are read as if they were written against `given`. `is_own` tells the units whose aliases are followed.
pub fn breaks(
    units: &[UnitPath],
    given: &dyn Imports,
    promised: &dyn Imports,
    is_own: &dyn Fn(UnitPath) -> bool,
) -> Vec<Break> {
    let types = &Types::new(given);
    let inclusion = Inclusion::new(types, None, Span::default());
    let (seen, found) = Default::default();
    let mut walk = Walk { types, inclusion, promised, is_own, seen, found, is_parameter: false };
    for &unit in units {
        let path = types.paths.unit(unit);
        match types.form(unit) {
            Some(_) => walk.module(path, &ModuleType::Alias(path), &unit.to_string()),
            None => walk.note(&unit.to_string(), "The module is gone.".to_owned(), Span::default()),
        }
    }
    walk.found
}

struct Walk<'w> {
    types: &'w Types<'w>,
    inclusion: Inclusion<'w>,
    promised: &'w dyn Imports,
    is_own: &'w dyn Fn(UnitPath) -> bool,
    seen: FxHashSet<(Path, UnitPath)>,
    found: Vec<Break>,
    /// In a parameter the roles are swapped: the earlier release's demand must meet the new one's.
    is_parameter: bool,
}

impl Walk<'_> {
    fn note(&mut self, within: &str, explanation: String, span: Span) {
        self.found.push(Break { within: within.to_owned(), explanation, span });
    }

    fn misfit(&mut self, within: &str, Misfit { within: places, explanation, given, .. }: Misfit) {
        let places = places.iter().rev().map(|place| format!("In {place}:\n"));
        self.note(
            within,
            places.chain([explanation]).collect(),
            if self.is_parameter { Span::default() } else { given },
        );
    }

    fn module(&mut self, given: Path, wanted: &ModuleType, within: &str) {
        let types = self.types;
        if let ModuleType::Alias(target) = *wanted {
            match types.paths.kind(target) {
                PathKind::Unit(unit) if (self.is_own)(unit) && !unit.is_application() => {
                    let is_new = self.seen.insert((types.canonical_module(given), unit));
                    if let Some(interface) = self.promised.read(unit, Query::Whole).filter(|_| is_new) {
                        self.module(given, &interface.module_type(types), within);
                    }
                }
                _ if types.canonical_module(given) == types.canonical_module(target) => {}
                _ => self.note(within, format!("It is no longer {}.", types.paths.show(target)), Span::default()),
            }
            return;
        }
        deep(|| match (types.expand_module_type(&ModuleType::Alias(given)), types.expand_module_type(wanted)) {
            (ModuleType::Signature(_), ModuleType::Signature(wanted)) => self.signature(given, &wanted, within),
            (ModuleType::Functor(functor), ModuleType::Functor(wanted)) => {
                self.functor(given, &functor, &wanted, within)
            }
            _ if let Err(misfit) = self.inclusion.module(&Source::Path(given), wanted) => self.misfit(within, misfit),
            _ => {}
        });
    }

    fn functor(&mut self, path: Path, given: &Functor, wanted: &Functor, within: &str) {
        let types = self.types;
        let result = match (&given.parameter, &wanted.parameter) {
            (Some(needed), Some(promised)) => {
                let place = format!("the parameter {} of {within}", types.paths.name(needed.ident.path()));
                self.is_parameter = !self.is_parameter;
                self.module(promised.ident.path(), &needed.module.ty, &place);
                self.is_parameter = !self.is_parameter;
                types.paths.apply(path, promised.ident.path())
            }
            (None, None) => {
                let result = ModuleDeclaration::new(given.result.clone(), About::default());
                let name = types.paths.ident(types.paths.name(path), Level::OUTERMOST).path();
                types.declare_module(name, result);
                name
            }
            _ => return self.note(within, "Only one of the two is generative.".to_owned(), Span::default()),
        };
        self.module(result, &wanted.result, within);
    }

    fn signature(&mut self, module: Path, wanted: &Signature, within: &str) {
        let (types, source) = (self.types, Source::Path(module));
        let (mut pairs, mut pairing) = (Vec::new(), Substitution::default());
        for item in &wanted.items {
            match self.inclusion.find(&source, item.key()) {
                Some(given) => {
                    if !matches!(item.kind, ItemKind::Value(_)) {
                        pairing.add(item.ident.path(), given.path);
                    }
                    pairs.push((given, item));
                }
                None if is_hidden(item.name) || item.grouping == Grouping::Implied => {}
                None if self.is_parameter => {
                    self.note(within, format!("It now asks for the {}.", item.describe()), item.about().span);
                }
                None => self.note(within, format!("The {} is gone.", item.describe()), Span::default()),
            }
        }
        for (given, item) in pairs.into_iter().filter(|(_, item)| !is_hidden(item.name)) {
            match pairing.item_kind(types, &item.kind) {
                ItemKind::Module(inner) => self.module(given.path, &inner.ty, &format!("{within}.{}", item.name)),
                kind if let Err(misfit) = self.inclusion.item(&given, item, &kind) => self.misfit(within, misfit),
                _ => {}
            }
        }
    }
}
