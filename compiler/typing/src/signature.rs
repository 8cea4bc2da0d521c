//! Module types and the items of signatures.
//!
//! The items of a signature name each other by identifier, and each identifier is declared with exactly what its item
//! says. So whoever changes an item first takes a copy with fresh identifiers.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use pannier_base::{ItemKey, Name, Namespace, deep};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::declaration::{About, ClassDeclaration, Constructor, Definition, Mapper, TypeDeclaration, ValueDeclaration};
use crate::types::{Ident, Path, Type, Types};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ModuleType {
    Named(Path),
    /// The type of `module M = P`. Only a module item has it.
    Alias(Path),
    Signature(Rc<Signature>),
    Functor(Rc<Functor>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Functor {
    /// Nothing for `()`.
    pub parameter: Option<Parameter>,
    pub result: ModuleType,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub ident: Ident,
    pub module: ModuleDeclaration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModuleDeclaration {
    pub ty: ModuleType,
    /// It has a field in its parent's block. An alias of a static unit has none, nor has a hidden member of a pack.
    pub present: bool,
    pub about: About,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModuleTypeDeclaration {
    pub definition: Option<ModuleType>,
    pub about: About,
}

/// No two items have the same key.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Signature {
    pub items: Vec<Item>,
    #[serde(skip)]
    index: OnceCell<Index>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub name: Name,
    pub ident: Ident,
    pub grouping: Grouping,
    pub kind: ItemKind,
}

/// How an item was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    Alone,
    /// The first of a recursive group.
    First,
    /// After `and`.
    Next,
    /// Not written: the class type and object type that follow a class, or the row that precedes a private row type.
    Implied,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ItemKind {
    Value(ValueDeclaration),
    Type(Arc<TypeDeclaration>),
    Extension(Arc<Constructor>),
    Module(ModuleDeclaration),
    ModuleType(ModuleTypeDeclaration),
    Class(Arc<ClassDeclaration>),
    ClassType(Arc<ClassDeclaration>),
}

/// For each key, the positions of the items that have it or that declare such a constructor or field.
pub type Positions = FxHashMap<ItemKey, SmallVec<[u32; 2]>>;

#[derive(Debug)]
struct Index {
    positions: Positions,
    slots: Vec<u32>,
}

pub fn key(namespace: Namespace, name: Name) -> ItemKey {
    ItemKey { namespace, name }
}

/// What the name of a private row type is followed by, in the name of the abstract type that ends it.
pub const ROW_SUFFIX: &str = "#row";

/// Whether no program can write the name: that of a private row, or of a pack's member that a face hides.
pub fn is_hidden(name: Name) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_') && name.contains('#')
}

impl Grouping {
    pub fn in_group(position: usize) -> Self {
        if position == 0 { Self::First } else { Self::Next }
    }
}

impl ModuleDeclaration {
    pub fn new(ty: ModuleType, about: About) -> Self {
        Self { ty, present: true, about }
    }

    pub fn map(&self, mapper: &mut impl ModuleMapper) -> Self {
        Self { about: mapper.about(&self.about), ty: self.ty.map(mapper), present: self.present }
    }
}

impl Signature {
    pub fn new(items: Vec<Item>) -> Self {
        Self { items, index: OnceCell::new() }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index { positions: Positions::default(), slots: Vec::with_capacity(self.items.len()) };
            let mut slot = 0;
            for (item, position) in self.items.iter().zip(0..) {
                for key in [item.key()].into_iter().chain(item.kind.introduced()) {
                    index.positions.entry(key).or_default().push(position);
                }
                index.slots.push(slot);
                slot += u32::from(item.has_field());
            }
            index
        })
    }

    pub fn positions(&self, key: ItemKey) -> &[u32] {
        self.index().positions.get(&key).map_or(&[], |all| all)
    }

    pub fn position(&self, key: ItemKey) -> Option<usize> {
        self.positions(key).iter().map(|&it| it as usize).find(|&it| self.items[it].key() == key)
    }

    /// The field of the item at `position`, if it has one.
    pub fn slot(&self, position: usize) -> u32 {
        self.index().slots[position]
    }

    pub fn fields(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.has_field())
    }
}

impl Item {
    pub fn new(name: Name, ident: Ident, kind: ItemKind) -> Self {
        Self { name, ident, grouping: Grouping::Alone, kind }
    }

    pub fn key(&self) -> ItemKey {
        let namespace = match self.kind {
            ItemKind::Value(_) => Namespace::Value,
            ItemKind::Type(_) => Namespace::Type,
            ItemKind::Extension(_) => Namespace::Constructor,
            ItemKind::Module(_) => Namespace::Module,
            ItemKind::ModuleType(_) => Namespace::ModuleType,
            ItemKind::Class(_) => Namespace::Class,
            ItemKind::ClassType(_) => Namespace::ClassType,
        };
        key(namespace, self.name)
    }

    pub fn has_field(&self) -> bool {
        match &self.kind {
            ItemKind::Value(value) => value.primitive.is_none(),
            ItemKind::Module(module) => module.present,
            ItemKind::Extension(_) | ItemKind::Class(_) => true,
            ItemKind::Type(_) | ItemKind::ModuleType(_) | ItemKind::ClassType(_) => false,
        }
    }

    pub fn about(&self) -> &About {
        self.kind.about()
    }

    pub fn has_weak_variable(&self, types: &Types) -> bool {
        matches!(&self.kind, ItemKind::Value(value) if types.has_weak_variable(value.ty))
    }

    /// The item as messages name it: `value f`.
    pub fn describe(&self) -> String {
        let noun = match &self.kind {
            ItemKind::Extension(it) if it.is_exception() => "exception",
            ItemKind::Extension(_) => "extension constructor",
            _ => noun(self.key().namespace),
        };
        format!("{noun} {}", self.name)
    }
}

pub fn noun(namespace: Namespace) -> &'static str {
    match namespace {
        Namespace::Value => "value",
        Namespace::Type => "type",
        Namespace::Constructor => "constructor",
        Namespace::Label => "record field",
        Namespace::Module => "module",
        Namespace::ModuleType => "module type",
        Namespace::Class => "class",
        Namespace::ClassType => "class type",
    }
}

/// Rebuilds a module type with other identifiers, paths and types in it.
pub trait ModuleMapper: Mapper {
    fn module_path(&mut self, path: Path) -> Path;
    fn named_module_type(&mut self, path: Path) -> ModuleType;
    /// The identifier that replaces a bound one, from now on.
    fn bind(&mut self, ident: Ident) -> Ident;
    /// Sees each item of the result.
    fn made_item(&mut self, item: &Item);
    fn made_parameter(&mut self, parameter: &Parameter);
}

impl ModuleType {
    pub fn signature(items: Vec<Item>) -> Self {
        Self::Signature(Rc::new(Signature::new(items)))
    }

    pub fn functor(parameter: Option<Parameter>, result: Self) -> Self {
        Self::Functor(Rc::new(Functor { parameter, result }))
    }

    /// Whether `test` holds for the module type or for one that is written inside it.
    fn any_part(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        test(self)
            || deep(|| match self {
                Self::Signature(it) => {
                    it.items.iter().filter_map(|item| item.kind.module_type()).any(|ty| ty.any_part(test))
                }
                Self::Functor(it) => {
                    it.parameter.iter().any(|it| it.module.ty.any_part(test)) || it.result.any_part(test)
                }
                Self::Named(_) | Self::Alias(_) => false,
            })
    }

    /// Whether `test` holds for an item at any depth.
    pub fn any_item(&self, test: &mut dyn FnMut(&Item) -> bool) -> bool {
        self.any_part(&mut |part| matches!(part, Self::Signature(it) if it.items.iter().any(&mut *test)))
    }

    /// Whether `test` holds for a path that the module type names.
    pub fn mentions(&self, types: &Types, test: &mut dyn FnMut(Path) -> bool) -> bool {
        self.any_part(&mut |part| match part {
            Self::Named(path) | Self::Alias(path) => test(*path),
            Self::Signature(it) => {
                it.items.iter().flat_map(|item| item.kind.types()).any(|ty| types.mentions(ty, &mut *test))
            }
            Self::Functor(_) => false,
        })
    }

    pub fn map(&self, mapper: &mut impl ModuleMapper) -> Self {
        deep(|| match self {
            Self::Named(path) => mapper.named_module_type(*path),
            Self::Alias(path) => Self::Alias(mapper.module_path(*path)),
            Self::Signature(signature) => Self::signature(map_items(&signature.items, mapper)),
            Self::Functor(functor) => {
                let parameter = functor.parameter.as_ref().map(|parameter| {
                    let module = parameter.module.map(mapper);
                    let parameter = Parameter { ident: mapper.bind(parameter.ident), module };
                    mapper.made_parameter(&parameter);
                    parameter
                });
                Self::functor(parameter, functor.result.map(mapper))
            }
        })
    }
}

pub fn map_items(items: &[Item], mapper: &mut impl ModuleMapper) -> Vec<Item> {
    let mut idents: Vec<Ident> = Vec::with_capacity(items.len());
    for (position, item) in items.iter().enumerate() {
        // A class shares its identifier with the items that it implies.
        let shared = position > 0 && items[position - 1].ident == item.ident;
        idents.push(if shared { idents[position - 1] } else { mapper.bind(item.ident) });
    }
    let map = |(item, ident): (&Item, Ident)| {
        let item = Item { ident, kind: item.kind.map(mapper), ..*item };
        mapper.made_item(&item);
        item
    };
    items.iter().zip(idents).map(map).collect()
}

impl ItemKind {
    /// The constructors or fields of a type.
    pub fn introduced(&self) -> Vec<ItemKey> {
        let Self::Type(declaration) = self else { return Vec::new() };
        match &declaration.definition {
            Definition::Variant(all) => all.iter().map(|it| key(Namespace::Constructor, it.name)).collect(),
            Definition::Record(all) => all.iter().map(|it| key(Namespace::Label, it.name)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn about(&self) -> &About {
        match self {
            Self::Value(it) => &it.about,
            Self::Type(it) => &it.about,
            Self::Extension(it) => &it.about,
            Self::Module(it) => &it.about,
            Self::ModuleType(it) => &it.about,
            Self::Class(it) | Self::ClassType(it) => &it.about,
        }
    }

    /// The types in an item that is not a module or a module type.
    pub fn types(&self) -> Vec<Type> {
        match self {
            Self::Value(it) => vec![it.ty],
            Self::Type(it) => it.all_types(),
            Self::Extension(it) => it.all_types(),
            Self::Class(it) | Self::ClassType(it) => it.all_types(),
            Self::Module(_) | Self::ModuleType(_) => Vec::new(),
        }
    }

    fn module_type(&self) -> Option<&ModuleType> {
        match self {
            Self::Module(it) => Some(&it.ty),
            Self::ModuleType(it) => it.definition.as_ref(),
            _ => None,
        }
    }

    pub fn map(&self, mapper: &mut impl ModuleMapper) -> Self {
        match self {
            Self::Value(it) => Self::Value(it.map(mapper)),
            Self::Type(it) => Self::Type(Arc::new(it.map(mapper))),
            Self::Extension(it) => Self::Extension(Arc::new(it.map(mapper))),
            Self::Module(it) => Self::Module(it.map(mapper)),
            Self::ModuleType(it) => Self::ModuleType(ModuleTypeDeclaration {
                about: mapper.about(&it.about),
                definition: it.definition.as_ref().map(|ty| ty.map(mapper)),
            }),
            Self::Class(it) => Self::Class(Arc::new(it.map(mapper))),
            Self::ClassType(it) => Self::ClassType(Arc::new(it.map(mapper))),
        }
    }
}
