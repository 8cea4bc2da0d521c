//! What a program declares about types, constructors, fields, values and classes. All the types here are generic.

use std::sync::Arc;

use pannier_syntax::{Name, Span};
use serde::{Deserialize, Serialize};

use crate::types::{ArgumentLabel, Path, Type, Variance};

/// What is known of a declaration beside its meaning.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub span: Span,
    /// Each alert's kind and message.
    pub alerts: Vec<(Name, String)>,
}

#[derive(Clone, Debug)]
pub struct TypeDeclaration {
    /// Variables, unless a `constraint` has given them a shape.
    pub parameters: Vec<Type>,
    pub variance: Vec<Variance>,
    /// The type that this one equals. If it is private and abstract, the type that it can be coerced to. A private row
    /// is a public abbreviation whose rest is the abstract type `t#row`.
    pub manifest: Option<Type>,
    pub definition: Definition,
    pub private: bool,
    /// No value of the type is a pointer.
    pub immediate: bool,
    pub about: About,
}

#[derive(Clone, Debug)]
pub enum Definition {
    Abstract,
    /// `(type a)`, or an existential of a pattern: matching a GADT may give it an equation.
    LocallyAbstract,
    Variant(Vec<Arc<Constructor>>),
    Record(Vec<Arc<Label>>),
    Extensible,
}

/// A constructor of a variant, or an exception or extension. Its types share variables with each other, and with the
/// declaration's parameters unless it is `generalized`.
#[derive(Clone, Debug)]
pub struct Constructor {
    pub name: Name,
    /// The type that it builds, which is the head of `result`.
    pub owner: Path,
    /// An inline record is one argument, of an `InlineRecord` or `ExtensionRecord` type.
    pub arguments: Vec<Type>,
    pub result: Type,
    /// The variables of `arguments` that are not in `result`.
    pub existentials: Vec<Type>,
    /// Declared with a result type, as in a GADT.
    pub generalized: bool,
    /// The declaration of the record that it carries inline.
    pub inline_record: Option<Arc<TypeDeclaration>>,
    pub tag: Tag,
    /// How many constructors of the type are `Tag::Constant`, and how many are not.
    pub constants: u32,
    pub blocks: u32,
    pub private: bool,
    pub about: About,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Tag {
    Constant(u32),
    Block(u8),
    /// Represented as its one argument.
    Unboxed,
    /// Identified by a value that is made when its declaration runs.
    Extension,
}

/// A field of a record.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: Name,
    /// The record type, which is the head of `record`.
    pub owner: Path,
    pub record: Type,
    /// A `Kind::Poly` if the field is polymorphic.
    pub ty: Type,
    pub mutable: bool,
    pub index: u32,
    /// How many fields the record has.
    pub count: u32,
    pub layout: RecordLayout,
    pub private: bool,
    pub about: About,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordLayout {
    /// A block with this tag: 0, or that of the constructor that carries the record inline.
    Block(u8),
    Floats,
    /// Represented as its one field.
    Unboxed,
    /// Inline in an extension, whose identity takes the block's first field.
    Extension,
}

#[derive(Clone, Debug)]
pub struct ValueDeclaration {
    pub ty: Type,
    pub primitive: Option<Arc<Primitive>>,
    pub about: About,
}

/// An `external`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Primitive {
    /// The first name as written, which starts with `%` if the compiler implements it.
    pub name: Name,
    /// The C function that native code calls: the second name, or the only one.
    pub native_name: Name,
    pub parameters: Vec<Passing>,
    pub result: Passing,
    pub noalloc: bool,
}

/// How a C function takes or gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    Value,
    Untagged,
    Float,
    Int32,
    Int64,
    Nativeint,
}

/// A class or a class type. `class c` also declares the class type `c` and the object type `c`, whose paths are those
/// of the class in the other namespaces.
#[derive(Clone, Debug)]
pub struct ClassDeclaration {
    pub parameters: Vec<Type>,
    pub variance: Vec<Variance>,
    /// What `new` takes. A class type has none.
    pub arguments: Vec<(ArgumentLabel, Type)>,
    pub body: ClassBody,
    /// The abbreviation for the type of its objects.
    pub object: Path,
    pub is_virtual: bool,
    pub about: About,
}

#[derive(Clone, Debug)]
pub struct ClassBody {
    /// An open object type with the public methods.
    pub self_type: Type,
    /// Sorted by name.
    pub variables: Vec<ClassMember>,
    /// Sorted by name, private ones included.
    pub methods: Vec<ClassMember>,
}

#[derive(Clone, Copy, Debug)]
pub struct ClassMember {
    pub name: Name,
    pub ty: Type,
    pub is_virtual: bool,
    /// Only for variables.
    pub mutable: bool,
    /// Only for methods.
    pub private: bool,
}

/// Rebuilds a declaration with other types and paths in it.
pub trait Mapper {
    fn ty(&mut self, ty: Type) -> Type;
    /// Maps the path of a type constructor.
    fn type_path(&mut self, path: Path) -> Path;

    fn types(&mut self, types: &[Type]) -> Vec<Type> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }
}

impl TypeDeclaration {
    /// A type of which nothing is known.
    pub fn opaque(parameters: Vec<Type>, definition: Definition, span: Span) -> Self {
        let variance = vec![Variance::UNKNOWN; parameters.len()];
        let about = About { span, ..About::default() };
        Self { parameters, variance, manifest: None, definition, private: false, immediate: false, about }
    }

    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        let parameters = mapper.types(&self.parameters);
        let definition = match &self.definition {
            Definition::Variant(all) => Definition::Variant(all.iter().map(|it| Arc::new(it.map(mapper))).collect()),
            Definition::Record(all) => Definition::Record(all.iter().map(|it| Arc::new(it.map(mapper))).collect()),
            other => other.clone(),
        };
        let manifest = self.manifest.map(|ty| mapper.ty(ty));
        Self { parameters, variance: self.variance.clone(), manifest, definition, about: self.about.clone(), ..*self }
    }
}

impl Constructor {
    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        Self {
            owner: mapper.type_path(self.owner),
            arguments: mapper.types(&self.arguments),
            result: mapper.ty(self.result),
            existentials: mapper.types(&self.existentials),
            inline_record: self.inline_record.as_ref().map(|record| Arc::new(record.map(mapper))),
            about: self.about.clone(),
            ..*self
        }
    }
}

impl Label {
    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        let (owner, record, ty) = (mapper.type_path(self.owner), mapper.ty(self.record), mapper.ty(self.ty));
        Self { owner, record, ty, about: self.about.clone(), ..*self }
    }
}

impl ClassDeclaration {
    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        Self {
            parameters: mapper.types(&self.parameters),
            variance: self.variance.clone(),
            arguments: self.arguments.iter().map(|&(label, ty)| (label, mapper.ty(ty))).collect(),
            body: self.body.map(mapper),
            object: mapper.type_path(self.object),
            is_virtual: self.is_virtual,
            about: self.about.clone(),
        }
    }
}

impl ClassBody {
    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        let self_type = mapper.ty(self.self_type);
        let mut members =
            |all: &[ClassMember]| all.iter().map(|it| ClassMember { ty: mapper.ty(it.ty), ..*it }).collect();
        Self { self_type, variables: members(&self.variables), methods: members(&self.methods) }
    }
}
