//! What the pages hold, and what a name on one of them stands for.

use std::ops::Index;

use pannier_base::{Name, Namespace, UnitPath};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PageId(pub usize);

/// Some items of a parameter. With no list, it is all of them.
pub type Needed = Option<Vec<(Namespace, Name)>>;

/// The first page lists the libraries, and is the ancestor of all others.
#[derive(Default)]
pub struct Site {
    pub pages: Vec<Page>,
    pub units: FxHashMap<UnitPath, PageId>,
}

#[derive(Default)]
pub struct Page {
    pub file: String,
    /// Such as `Module` or `Functor pack`.
    pub kind: &'static str,
    pub name: String,
    pub parent: Option<PageId>,
    /// The comment on its declaration.
    pub comment: Option<String>,
    pub parameters: Vec<Entry>,
    pub blocks: Vec<Block>,
    pub family: Family,
    /// For each member of a pack, what it needs of each parameter.
    pub needs: Vec<(String, Vec<Needed>)>,
    /// What each name that it declares leads to.
    pub names: FxHashMap<Name, Vec<(Namespace, Link)>>,
}

/// The instances of packs that a library needs, each after those that it is made from.
#[derive(Default)]
pub struct Family {
    pub instances: Vec<Relative>,
    /// The positions of those that the library lists, with its names for them.
    pub listed: Vec<(Name, usize)>,
}

pub struct Relative {
    pub spelling: String,
    pub pack: UnitPath,
    pub is_static: bool,
    pub made_from: Vec<usize>,
}

pub enum Block {
    Comment(String),
    Entry(Entry),
}

pub struct Entry {
    pub name: Name,
    pub namespace: Namespace,
    pub text: String,
    pub comment: Option<String>,
    pub alerts: Vec<(Name, String)>,
    /// Constructors or fields, with their comments.
    pub parts: Vec<(Name, Option<String>)>,
    pub link: Link,
}

#[derive(Clone, Copy)]
pub enum Link {
    /// To its declaration on the same page.
    Here,
    Page(PageId),
    /// To the page of a unit, if it has one.
    Unit(UnitPath),
}

impl Index<PageId> for Site {
    type Output = Page;

    fn index(&self, id: PageId) -> &Page {
        &self.pages[id.0]
    }
}

/// A part of an address, or a file's name.
pub fn encoded(text: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
    percent_encoding::utf8_percent_encode(text, KEPT).to_string().replace('%', "~")
}

/// The word for a kind of name, in anchors and in references.
pub fn kind(namespace: Namespace) -> &'static str {
    match namespace {
        Namespace::Value => "val",
        Namespace::Type => "type",
        Namespace::Constructor => "constructor",
        Namespace::Label => "field",
        Namespace::Module => "module",
        Namespace::ModuleType => "module-type",
        Namespace::Class => "class",
        Namespace::ClassType => "class-type",
    }
}

pub fn anchor(namespace: Namespace, name: &str) -> String {
    format!("{}-{}", kind(namespace), encoded(name))
}

impl Entry {
    /// The kind of name that its parts have.
    pub fn part_namespace(name: Name) -> Namespace {
        let is_field = name.starts_with(|first: char| first.is_lowercase() || first == '_');
        if is_field { Namespace::Label } else { Namespace::Constructor }
    }
}

impl Page {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let own =
            self.blocks.iter().filter_map(|block| if let Block::Entry(entry) = block { Some(entry) } else { None });
        self.parameters.iter().chain(own)
    }
}

impl Site {
    pub const FRONT: PageId = PageId(0);

    pub fn ids(&self) -> impl Iterator<Item = PageId> + use<> {
        (0..self.pages.len()).map(PageId)
    }

    pub fn ancestors(&self, page: PageId) -> impl Iterator<Item = PageId> {
        std::iter::successors(Some(page), |&page| self[page].parent)
    }

    /// As in `Shop.Day`.
    pub fn path(&self, page: PageId) -> String {
        let mut names: Vec<_> =
            self.ancestors(page).filter(|&it| it != Self::FRONT).map(|it| &*self[it].name).collect();
        names.reverse();
        names.join(".")
    }

    pub fn page_of(&self, link: Link) -> Option<PageId> {
        match link {
            Link::Here => None,
            Link::Page(page) => Some(page),
            Link::Unit(unit) => self.units.get(&unit).copied(),
        }
    }

    /// The address of what a dotted path stands for on a page. `fits` tells the kinds that its last name may have.
    pub fn resolve(&self, from: PageId, path: &[&str], fits: &dyn Fn(Namespace) -> bool) -> Option<String> {
        self.ancestors(from).find_map(|page| self.find(page, path, fits))
    }

    fn find(&self, page: PageId, path: &[&str], fits: &dyn Fn(Namespace) -> bool) -> Option<String> {
        let (first, rest) = path.split_first()?;
        let mut meanings = self[page].names.get(&Name::from(first))?.iter().rev();
        meanings.find_map(|&(namespace, link)| match (self.page_of(link), rest) {
            (_, []) if !fits(namespace) => None,
            (Some(inner), []) => Some(self[inner].file.clone()),
            (None, []) => Some(format!("{}#{}", self[page].file, anchor(namespace, first))),
            (Some(inner), _) => self.find(inner, rest, fits),
            // A type's constructors and fields are on its own page.
            (None, _) => self.find(page, rest, fits).filter(|_| namespace == Namespace::Type),
        })
    }
}
