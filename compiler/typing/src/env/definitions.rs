//! The declaration behind each path. Every identifier has one current declaration, so no scope is needed to find it.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Imports;
use crate::declaration::TypeDeclaration;
use crate::types::{Path, Types};

pub struct Definitions<'a> {
    pub imports: &'a dyn Imports,
    types: RefCell<FxHashMap<Path, Arc<TypeDeclaration>>>,
}

impl<'a> Definitions<'a> {
    pub fn new(imports: &'a dyn Imports) -> Self {
        Self { imports, types: RefCell::default() }
    }
}

impl Types<'_> {
    /// The declaration of a type constructor, with its paths as seen from outside its module.
    pub fn declaration(&self, path: Path) -> Option<Arc<TypeDeclaration>> {
        self.definitions.types.borrow().get(&path).cloned()
    }

    /// Gives a local type its declaration, or replaces a provisional one.
    pub fn declare_type(&self, path: Path, declaration: Arc<TypeDeclaration>) {
        self.definitions.types.borrow_mut().insert(path, declaration);
    }

    /// A type's path with every module alias in it resolved.
    pub fn canonical(&self, path: Path) -> Path {
        path
    }

    /// A module type's path with aliases, and definitions that are another path, resolved.
    pub fn canonical_module_type(&self, path: Path) -> Path {
        path
    }

    /// Whether a package of the first module type can be used as one of the second with no coercion.
    pub fn package_fits(&self, given: Path, wanted: Path) -> bool {
        given == wanted
    }
}
