//! The types of variables as text, from which a debugger learns how to print their values.
//!
//! An outline names a declared type by its full path. Each unit outlines the definitions of its own types, and the
//! debugger joins them up, so a unit comes to depend on no definition that checking it did not read.
//!
//! ```text
//! type       = name | 'N | _ | <fun> | <obj> | <module> | type name | (type, type) name | (type * type) | [ | `A of type ]
//! definition = type | record | | A | B of type * type | C of record | .. | [@unboxed] definition | [@floats] record
//! record     = {label : type; label : type}
//! ```

use std::fmt::Write;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use pannier_base::{Name, UnitPath, deep};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declaration::{Constructor, Definition, Label, RecordLayout, Tag, TypeDeclaration};
use crate::signature::{Item, ItemKind, ModuleType};
use crate::tree::{VarId, Variable};
use crate::types::{Kind, Path, PathKind, Predefined, Type, Types};

/// A type is a graph, which may be cyclic or have exponentially many paths. Nodes beyond this many are left as `_`.
const MOST_NODES: u32 = 256;
/// The same for the definitions of a unit, since a recursive functor's result may have no end of them.
const MOST_DEFINITIONS: usize = 4096;

/// What is outlined once inference is over.
#[derive(Default)]
pub struct ToOutline {
    pub variables: Vec<(VarId, Type)>,
    /// The unit's own types, under the names by which other units know them.
    exported: Vec<(String, Path, Arc<TypeDeclaration>)>,
}

impl ToOutline {
    pub fn export(&mut self, prefix: &str, items: &[Item]) {
        for item in items {
            match &item.kind {
                ItemKind::Type(declaration) => {
                    self.exported.push((format!("{prefix}.{}", item.name), item.ident.path(), declaration.clone()));
                }
                ItemKind::Module(module) if let ModuleType::Signature(signature) = &module.ty => {
                    deep(|| self.export(&format!("{prefix}.{}", item.name), &signature.items));
                }
                _ => {}
            }
        }
    }

    /// Gives the variables their outlines. Returns the names and definitions of types.
    pub fn finish(
        self,
        types: &Types,
        unit: UnitPath,
        variables: &mut PrimaryMap<VarId, Variable>,
    ) -> Vec<(Name, String)> {
        let (names, taken, named, text) = Default::default();
        let mut outliner = Outliner { types, unit, names, taken, named, text, nodes_left: 0 };
        for (name, path, declaration) in self.exported {
            outliner.give_name(path, &name, Some(declaration));
        }
        for (variable, ty) in self.variables {
            outliner.text.clear();
            outliner.whole(ty, &[]);
            variables[variable].outline = Some(Name::from(&outliner.text));
        }
        outliner.definitions()
    }
}

struct Outliner<'a, 't> {
    types: &'a Types<'t>,
    unit: UnitPath,
    names: FxHashMap<Path, Name>,
    taken: FxHashSet<Name>,
    /// The types that have been named, and whose definitions are at hand.
    named: Vec<(Name, Arc<TypeDeclaration>)>,
    text: String,
    nodes_left: u32,
}

impl Outliner<'_, '_> {
    /// The name and the definition of each type that is exported, or that an outline has named.
    fn definitions(mut self) -> Vec<(Name, String)> {
        let (mut definitions, mut next) = (Vec::new(), 0);
        while let Some((name, declaration)) = self.named.get(next).filter(|_| next < MOST_DEFINITIONS).cloned() {
            self.text.clear();
            self.definition(&declaration);
            definitions.extend((!self.text.is_empty()).then(|| (name, self.text.clone())));
            next += 1;
        }
        definitions
    }

    fn give_name(&mut self, path: Path, wanted: &str, declaration: Option<Arc<TypeDeclaration>>) -> Name {
        let (mut name, mut number) = (Name::from(wanted), 1);
        while !self.taken.insert(name) {
            number += 1;
            name = format!("{wanted}/{number}").into();
        }
        self.names.insert(path, name);
        self.named.extend(declaration.map(|declaration| (name, declaration)));
        name
    }

    fn name(&mut self, path: Path) -> Name {
        let types = self.types;
        if path.predefined().is_some() {
            return types.paths.name(path);
        }
        if let Some(&name) = self.names.get(&path) {
            return name;
        }
        let canonical = types.canonical(path);
        if canonical != path {
            let name = self.name(canonical);
            self.names.insert(path, name);
            return name;
        }
        let shown = types.paths.show(path).replace('(', "_").replace(')', "");
        let is_own = |part| matches!(types.paths.kind(part), PathKind::Local(_) | PathKind::Apply(..));
        if types.paths.any_part(path, &mut { is_own }) {
            return self.give_name(path, &format!("{}.{shown}", self.unit), types.declaration(path));
        }
        // The unit that defines it may have no code, and so be missing from the program.
        let name = Name::from(&self.full_name(path));
        self.names.insert(path, name);
        self.named.extend(types.declaration_if_read(path).map(|declaration| (name, declaration)));
        name
    }

    fn full_name(&self, path: Path) -> String {
        match self.types.paths.kind(path) {
            PathKind::Unit(unit) => unit.to_string(),
            PathKind::Dot(parent, name) | PathKind::InlineRecord(parent, name) => {
                format!("{}.{name}", self.full_name(parent))
            }
            _ => self.types.paths.show(path),
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn separated<T>(&mut self, all: &[T], separator: &str, mut write: impl FnMut(&mut Self, &T)) {
        for (position, each) in all.iter().enumerate() {
            self.push(if position == 0 { "" } else { separator });
            write(self, each);
        }
    }

    fn whole(&mut self, ty: Type, parameters: &[Type]) {
        self.nodes_left = MOST_NODES;
        self.node(ty, parameters);
    }

    fn node(&mut self, ty: Type, parameters: &[Type]) {
        let types = self.types;
        let Some(left) = self.nodes_left.checked_sub(1) else { return self.push("_") };
        self.nodes_left = left;
        deep(|| match types.kind(ty) {
            Kind::Variable(_) if let Some(position) = parameters.iter().position(|&it| types.same(it, ty)) => {
                let _ = write!(self.text, "'{position}");
            }
            Kind::Named(path, arguments) if path != Predefined::Erroneous.path() => {
                let (open, close) = [("", ""), ("", " "), ("(", ") ")][arguments.len().min(2)];
                self.push(open);
                self.separated(&arguments, ", ", |this, &argument| this.node(argument, parameters));
                self.push(close);
                let name = self.name(path);
                self.push(&name);
            }
            Kind::Tuple(parts) => {
                self.push("(");
                self.separated(&parts, " * ", |this, &part| this.node(part, parameters));
                self.push(")");
            }
            Kind::Variant(row) => {
                self.push("[");
                types.whole_row(&row).tags.iter().for_each(|&(name, tag)| self.tag(name, tag, parameters));
                self.push(" ]");
            }
            Kind::Poly(_, body) => self.node(body, parameters),
            Kind::Arrow(_) => self.push("<fun>"),
            Kind::Object(..) => self.push("<obj>"),
            Kind::Package(..) => self.push("<module>"),
            _ => self.push("_"),
        });
    }

    fn tag(&mut self, name: Name, tag: Type, parameters: &[Type]) {
        let argument = match self.types.kind(tag) {
            Kind::Present(argument) => argument,
            Kind::Possible(possible) => possible.arguments.first().copied(),
            _ => return,
        };
        let _ = write!(self.text, " | `{name}");
        if let Some(argument) = argument {
            self.push(" of ");
            self.node(argument, parameters);
        }
    }

    /// Writes nothing for an abstract type.
    fn definition(&mut self, declaration: &TypeDeclaration) {
        match (declaration.manifest, &declaration.definition) {
            (Some(manifest), _) => self.whole(manifest, &declaration.parameters),
            (None, Definition::Variant(all)) => self.separated(all, " ", |this, it| this.constructor(it)),
            (None, Definition::Record(labels)) => {
                self.push(match labels.first().map(|label| label.layout) {
                    Some(RecordLayout::Floats) => "[@floats] ",
                    Some(RecordLayout::Unboxed) => "[@unboxed] ",
                    _ => "",
                });
                self.record(labels, &declaration.parameters);
            }
            (None, Definition::Extensible) => self.push(".."),
            (None, Definition::Abstract | Definition::LocallyAbstract) => {}
        }
    }

    fn constructor(&mut self, constructor: &Constructor) {
        let Kind::Named(_, parameters) = self.types.kind(constructor.result) else { return };
        self.push(if constructor.tag == Tag::Unboxed { "[@unboxed] | " } else { "| " });
        self.push(&constructor.name);
        self.push(if constructor.arguments.is_empty() { "" } else { " of " });
        match constructor.inline_record.as_ref().map(|record| &record.definition) {
            Some(Definition::Record(labels)) => self.record(labels, &parameters),
            _ => self.separated(&constructor.arguments, " * ", |this, &ty| this.whole(ty, &parameters)),
        }
    }

    fn record(&mut self, labels: &[Arc<Label>], parameters: &[Type]) {
        self.push("{");
        self.separated(labels, "; ", |this, label| {
            let _ = write!(this.text, "{} : ", label.name);
            this.whole(label.ty, parameters);
        });
        self.push("}");
    }
}
