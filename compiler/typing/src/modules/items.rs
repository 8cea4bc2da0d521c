//! The items of a structure or signature as they accumulate: which names may repeat, and what is left at the end.

use std::sync::Arc;

use pannier_base::{Diagnostic, ItemKey, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::context::Context;
use crate::declaration::{ClassDeclaration, TypeDeclaration};
use crate::module_types::avoid::Avoider;
use crate::signature::{Grouping, Item, ItemKind, ModuleType};
use crate::tree::VarId;
use crate::types::{Ident, Kind, Path, Types};

pub struct DeclaredClass {
    pub ident: Ident,
    pub variable: Option<VarId>,
    pub declaration: Arc<ClassDeclaration>,
    pub object: Arc<TypeDeclaration>,
}

impl DeclaredClass {
    /// The class, if it is one, its class type and the type of its objects.
    pub(super) fn items(&self, types: &Types, is_class: bool, grouping: Grouping) -> Vec<Item> {
        let class = is_class.then(|| ItemKind::Class(self.declaration.clone()));
        let class_type = Arc::new(ClassDeclaration { arguments: Vec::new(), ..(*self.declaration).clone() });
        let kinds = class.into_iter().chain([ItemKind::ClassType(class_type), ItemKind::Type(self.object.clone())]);
        let groupings = [grouping].into_iter().chain(std::iter::repeat(Grouping::Implied));
        let name = types.paths.name(self.ident.path());
        kinds.zip(groupings).map(|(kind, grouping)| Item { name, ident: self.ident, grouping, kind }).collect()
    }
}

impl Context<'_> {
    pub fn bind_declared_class(&mut self, class: &DeclaredClass, is_class: bool) {
        for item in class.items(self.types, is_class, Grouping::Alone) {
            self.bind_item(&item, class.variable);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Its name must be unique, unless it is a value.
    Written,
    /// A later item may take its name.
    Included,
    /// It comes from `open struct` or `:=`, and is no part of the result.
    Local,
}

struct Entry {
    item: Item,
    variable: Option<VarId>,
    origin: Origin,
    span: Span,
}

#[derive(Default)]
pub(super) struct Items {
    entries: Vec<Entry>,
    latest: FxHashMap<ItemKey, usize>,
    /// The identifiers that the result leaves out.
    hidden: FxHashSet<Path>,
    hides_more_than_values: bool,
}

impl Items {
    /// Adds an item and brings it into scope.
    pub fn add(
        &mut self,
        cx: &mut Context,
        item: Item,
        variable: Option<VarId>,
        origin: Origin,
        span: Span,
    ) -> Result<()> {
        cx.bind_item(&item, variable);
        self.record(item, variable, origin, span)
    }

    /// Adds a group of types. Where two have a constructor or a field of the same name, the first one's is meant.
    pub fn add_types(&mut self, cx: &mut Context, group: Vec<Item>) -> Result<()> {
        group.iter().rev().for_each(|item| cx.bind_item(item, None));
        group.into_iter().try_for_each(|item| {
            let span = item.about().span;
            self.record(item, None, Origin::Written, span)
        })
    }

    fn record(&mut self, item: Item, variable: Option<VarId>, origin: Origin, span: Span) -> Result<()> {
        let is_value = matches!(item.kind, ItemKind::Value(_));
        let hidden = match origin {
            Origin::Local => Some(item.ident),
            _ => match self.latest.get(&item.key()).map(|&earlier| &self.entries[earlier]) {
                Some(earlier) if earlier.origin == Origin::Written && !is_value => {
                    let error = Diagnostic::error(
                        span,
                        format!("This is a second {} in one structure or signature", item.describe()),
                    );
                    let error = error.label(earlier.span, "the first definition");
                    return Err(error
                        .note("Only a value can be defined again. Rename one, or move it into a module of its own."));
                }
                earlier => earlier.map(|it| it.item.ident),
            },
        };
        self.latest.extend((origin != Origin::Local).then_some((item.key(), self.entries.len())));
        self.hidden.extend(hidden.map(Ident::path));
        self.hides_more_than_values |= hidden.is_some() && !is_value;
        self.entries.push(Entry { item, variable, origin, span });
        Ok(())
    }

    pub fn add_classes(&mut self, cx: &mut Context, classes: &[DeclaredClass], is_class: bool) -> Result<()> {
        for (position, class) in classes.iter().enumerate() {
            for item in class.items(cx.types, is_class, Grouping::in_group(position)) {
                let variable = class.variable.filter(|_| item.has_field());
                self.add(cx, item, variable, Origin::Written, class.declaration.about.span)?;
            }
        }
        Ok(())
    }

    /// A package's type names its module type, so `:=` cannot put a signature there.
    pub fn check_packages(&self, types: &Types) -> Result<()> {
        let substituted = |it: &&Entry| it.origin == Origin::Local && matches!(it.item.kind, ItemKind::ModuleType(_));
        for gone in self.entries.iter().filter(substituted).map(|it| &it.item) {
            let is_gone = |path| types.canonical_module_type(path) == gone.ident.path();
            let packs = |ty| types.any(ty, &mut |_, kind| matches!(kind, Kind::Package(path, _) if is_gone(*path)));
            let is_user = |it: &&Entry| {
                let is_hidden_value =
                    matches!(it.item.kind, ItemKind::Value(_)) && self.hidden.contains(&it.item.ident.path());
                let whole = ModuleType::signature(vec![it.item.clone()]);
                !is_hidden_value && whole.any_item(&mut |item| item.kind.types().into_iter().any(packs))
            };
            if let Some(user) = self.entries.iter().find(is_user) {
                let message = format!("A package needs a named module type, but := takes the name {} away", gone.name);
                return Err(Diagnostic::error(user.span, message).label(gone.about().span, "define it with = instead"));
            }
        }
        Ok(())
    }

    /// The visible items, none of which names a hidden one, and the variable in each field.
    pub fn finish(self, types: &Types) -> Result<(Vec<Item>, Vec<VarId>)> {
        let is_hidden = |path| self.hidden.contains(&path);
        let avoider = Avoider::new(types, &is_hidden);
        let (mut items, mut fields) = (Vec::with_capacity(self.entries.len()), Vec::new());
        for entry in self.entries.iter().filter(|entry| !is_hidden(entry.item.ident.path())) {
            fields.extend(entry.variable.filter(|_| entry.item.has_field()));
            items.push(match self.hides_more_than_values {
                true => avoider.item(&entry.item).map_err(|path| self.cannot_hide(types, entry, path))?,
                false => entry.item.clone(),
            });
        }
        if self.hides_more_than_values {
            items.iter().for_each(|item| types.declare_item(item));
        }
        Ok((items, fields))
    }

    fn cannot_hide(&self, types: &Types, user: &Entry, path: Path) -> Diagnostic {
        let is_cause = |entry: &&Entry| types.paths.any_part(path, &mut |part| part == entry.item.ident.path());
        let hidden = self.entries.iter().find(is_cause).unwrap_or(user);
        let (what, user_name) = (hidden.item.describe(), user.item.describe());
        let error = match self.latest.get(&hidden.item.key()).filter(|_| hidden.origin != Origin::Local) {
            Some(&later) => {
                let message =
                    format!("This hides the included {what}, without which the {user_name} has no valid type.");
                Diagnostic::error(self.entries[later].span, message)
                    .label(hidden.span, "the hidden item comes from here")
            }
            None => {
                Diagnostic::error(hidden.span, format!("The {what} is not exported, but the {user_name} needs it."))
            }
        };
        error.label(user.item.about().span, format!("the {user_name}"))
    }
}
