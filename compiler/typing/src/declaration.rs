//! What a program declares about types, constructors, fields, values and classes. All the types here are generic.

use std::sync::Arc;

use pannier_base::{Name, Span};
use pannier_syntax::ast::Attributes;
use serde::{Deserialize, Serialize};

use crate::types::{ArgumentLabel, Copier, Path, Predefined, Type, Types, Variance};

/// The kind of the alert that a field has only where it is assigned.
pub const DEPRECATED_MUTABLE: &str = "deprecated_mutable";

/// What is known of a declaration beside its meaning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    /// Stored apart from the rest, so that no fingerprint holds it.
    #[serde(skip)]
    pub span: Span,
    /// Each alert's kind and message.
    pub alerts: Vec<(Name, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// It could be `[@@unboxed]`, and no attribute says whether it is.
    pub unboxable: bool,
    pub about: About,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// Its argument is only for information, so a pattern should not name a literal there.
    pub informative: bool,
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
#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassBody {
    /// An open object type with the public methods.
    pub self_type: Type,
    /// Sorted by name.
    pub variables: Vec<ClassMember>,
    /// Sorted by name, private ones included.
    pub methods: Vec<ClassMember>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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

    fn about(&mut self, about: &About) -> About {
        about.clone()
    }

    fn types(&mut self, types: &[Type]) -> Vec<Type> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }
}

impl About {
    pub fn at(span: Span) -> Self {
        Self { span, alerts: Vec::new() }
    }

    pub fn of(span: Span, attributes: &Attributes) -> Self {
        let mutable =
            attributes.find(DEPRECATED_MUTABLE).map(|it| (DEPRECATED_MUTABLE.into(), it.string().unwrap_or_default()));
        let mut alerts: Vec<(Name, String)> = Vec::new();
        for (kind, message) in attributes.alerts().map(|alert| (alert.kind, alert.message)).chain(mutable) {
            match alerts.iter_mut().find(|it| it.0 == kind) {
                Some((_, earlier)) => *earlier = format!("{earlier}\n{message}").trim().to_owned(),
                None => alerts.push((kind, message)),
            }
        }
        Self { span, alerts }
    }
}

impl ValueDeclaration {
    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        Self { ty: mapper.ty(self.ty), primitive: self.primitive.clone(), about: mapper.about(&self.about) }
    }
}

impl TypeDeclaration {
    /// Whether its parameters are anything but distinct variables.
    pub fn is_constrained(&self, types: &Types) -> bool {
        let repeats = |at: usize| self.parameters[..at].iter().any(|&other| types.same(other, self.parameters[at]));
        (0..self.parameters.len()).any(|at| !types.is_variable(self.parameters[at]) || repeats(at))
    }

    pub fn all_types(&self) -> Vec<Type> {
        let mut all: Vec<Type> = self.parameters.iter().copied().chain(self.manifest).collect();
        match &self.definition {
            Definition::Variant(constructors) => all.extend(constructors.iter().flat_map(|it| it.all_types())),
            Definition::Record(fields) => all.extend(fields.iter().flat_map(|it| [it.ty, it.record])),
            _ => {}
        }
        all
    }

    /// A type of which nothing is known.
    pub fn opaque(parameters: Vec<Type>, definition: Definition, span: Span) -> Self {
        let variance = vec![Variance::UNKNOWN; parameters.len()];
        let about = About::at(span);
        Self {
            parameters,
            variance,
            manifest: None,
            definition,
            private: false,
            immediate: false,
            unboxable: false,
            about,
        }
    }

    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        let parameters = mapper.types(&self.parameters);
        let definition = match &self.definition {
            Definition::Variant(all) => Definition::Variant(all.iter().map(|it| Arc::new(it.map(mapper))).collect()),
            Definition::Record(all) => Definition::Record(all.iter().map(|it| Arc::new(it.map(mapper))).collect()),
            other => other.clone(),
        };
        let manifest = self.manifest.map(|ty| mapper.ty(ty));
        Self {
            parameters,
            variance: self.variance.clone(),
            manifest,
            definition,
            about: mapper.about(&self.about),
            ..*self
        }
    }
}

impl Constructor {
    /// Its arguments, or the fields of its inline record, and whether each is mutable.
    pub fn carried(&self) -> Vec<(Type, bool)> {
        match self.inline_record.as_ref().map(|record| &record.definition) {
            Some(Definition::Record(fields)) => fields.iter().map(|field| (field.ty, field.mutable)).collect(),
            _ => self.arguments.iter().map(|&ty| (ty, false)).collect(),
        }
    }

    pub fn all_types(&self) -> Vec<Type> {
        let record = self.inline_record.iter().flat_map(|record| record.all_types());
        self.arguments.iter().copied().chain([self.result]).chain(record).collect()
    }

    pub fn is_exception(&self) -> bool {
        self.owner == Predefined::Exn.path()
    }

    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        Self {
            owner: mapper.type_path(self.owner),
            arguments: mapper.types(&self.arguments),
            result: mapper.ty(self.result),
            existentials: mapper.types(&self.existentials),
            inline_record: self.inline_record.as_ref().map(|record| Arc::new(record.map(mapper))),
            about: mapper.about(&self.about),
            ..*self
        }
    }
}

impl Label {
    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        let (owner, record, ty) = (mapper.type_path(self.owner), mapper.ty(self.record), mapper.ty(self.ty));
        Self { owner, record, ty, about: mapper.about(&self.about), ..*self }
    }
}

impl ClassDeclaration {
    /// A copy that has its own type of self, and shares all that does not depend on that.
    pub fn with_own_self(&self, types: &Types) -> Self {
        let rest = types.open_rest(types.expand(self.body.self_type));
        self.map(&mut types.detach(&self.all_types(), rest.as_slice()))
    }

    /// An instance, which has its own type of self even within the class's recursive group.
    pub fn instance(&self, types: &Types) -> Self {
        match types.is_generic(self.body.self_type) {
            true => self.map(&mut Copier::instances(types)),
            false => self.with_own_self(types),
        }
    }
    pub fn all_types(&self) -> Vec<Type> {
        let members = self.body.variables.iter().chain(&self.body.methods).map(|member| member.ty);
        let arguments = self.arguments.iter().map(|argument| argument.1);
        self.parameters.iter().copied().chain(arguments).chain([self.body.self_type]).chain(members).collect()
    }

    pub fn map(&self, mapper: &mut impl Mapper) -> Self {
        Self {
            parameters: mapper.types(&self.parameters),
            variance: self.variance.clone(),
            arguments: self.arguments.iter().map(|&(label, ty)| (label, mapper.ty(ty))).collect(),
            body: self.body.map(mapper),
            object: mapper.type_path(self.object),
            is_virtual: self.is_virtual,
            about: mapper.about(&self.about),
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

/// The member of this name, in a sorted list.
pub fn find_member(members: &[ClassMember], name: Name) -> Option<&ClassMember> {
    members.binary_search_by_key(&name, |member| member.name).ok().map(|index| &members[index])
}
