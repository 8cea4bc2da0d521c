//! The declarations that exist before any unit does. Each is made when it is first asked for.

use std::sync::Arc;

use pannier_base::{Name, Span};

use crate::declaration::{About, Constructor, Definition, Tag, TypeDeclaration};
use crate::tree::Access;
use crate::types::{Kind, Level, Predefined, PredefinedException, Type, Types, Variance};

const VARIANT_CONSTRUCTORS: [(&str, Predefined); 7] = [
    ("false", Predefined::Bool),
    ("true", Predefined::Bool),
    ("()", Predefined::Unit),
    ("[]", Predefined::List),
    ("::", Predefined::List),
    ("None", Predefined::Option),
    ("Some", Predefined::Option),
];

pub fn declaration(types: &Types, predefined: Predefined) -> TypeDeclaration {
    use Predefined as P;
    let variance = match predefined {
        P::List | P::Option | P::Lazy => vec![Variance::COVARIANT],
        P::Array | P::Effect => vec![Variance::INVARIANT],
        P::Continuation => vec![Variance::CONTRAVARIANT, Variance::COVARIANT],
        _ => Vec::new(),
    };
    let generic = |kind| types.make_at(Level::GENERIC, kind);
    let parameters: Vec<Type> = variance.iter().map(|_| generic(Kind::Variable(None))).collect();
    let result = generic(Kind::Named(predefined.path(), types.list(&parameters)));
    let (constants, blocks) = match predefined {
        P::Bool => (2, 0),
        P::Unit => (1, 0),
        _ => (1, 1),
    };
    let constructor = |&(name, _): &(&str, Predefined)| {
        let (tag, arguments) = match name {
            "true" => (Tag::Constant(1), Vec::new()),
            "::" => (Tag::Block(0), vec![parameters[0], result]),
            "Some" => (Tag::Block(0), vec![parameters[0]]),
            _ => (Tag::Constant(0), Vec::new()),
        };
        Arc::new(Constructor { tag, constants, blocks, ..extension(name, predefined, arguments, result) })
    };
    let definition = match predefined {
        P::Bool | P::Unit | P::List | P::Option => {
            Definition::Variant(VARIANT_CONSTRUCTORS.iter().filter(|it| it.1 == predefined).map(constructor).collect())
        }
        P::Exn | P::Effect => Definition::Extensible,
        _ => Definition::Abstract,
    };
    let immediate = matches!(predefined, P::Int | P::Char | P::Bool | P::Unit);
    TypeDeclaration { variance, immediate, ..TypeDeclaration::opaque(parameters, definition, Span::default()) }
}

fn extension(name: &str, owner: Predefined, arguments: Vec<Type>, result: Type) -> Constructor {
    Constructor {
        name: Name::from(name),
        owner: owner.path(),
        arguments,
        result,
        existentials: Vec::new(),
        generalized: false,
        inline_record: None,
        tag: Tag::Extension,
        constants: 0,
        blocks: 0,
        informative: owner == Predefined::Exn,
        private: false,
        about: About::default(),
    }
}

pub fn type_named(name: Name) -> Option<Predefined> {
    Predefined::ALL.iter().copied().find(|it| it.name() == name.as_str())
}

/// The constructor, and its identity if it is an exception.
pub fn constructor(types: &Types, name: Name) -> Option<(Arc<Constructor>, Option<Access>)> {
    if let Some((_, owner)) = VARIANT_CONSTRUCTORS.iter().find(|it| it.0 == name.as_str()) {
        let Definition::Variant(all) = &types.declaration(owner.path())?.definition else { return None };
        return all.iter().find(|it| it.name == name).map(|it| (it.clone(), None));
    }
    use PredefinedException as E;
    let exception = E::ALL.iter().copied().find(|it| it.name() == name.as_str())?;
    let constructor = types.at_level(Level::GENERIC, || {
        let [string, int, exn] =
            [Predefined::String, Predefined::Int, Predefined::Exn].map(|it| types.predefined(it, &[]));
        let arguments = match exception {
            E::SysError | E::Failure | E::InvalidArgument => vec![string],
            E::MatchFailure | E::AssertFailure | E::UndefinedRecursiveModule => vec![types.tuple(&[string, int, int])],
            _ => Vec::new(),
        };
        extension(&name, Predefined::Exn, arguments, exn)
    });
    Some((Arc::new(constructor), Some(Access::Exception(exception))))
}

pub fn constructor_names() -> impl Iterator<Item = &'static str> {
    VARIANT_CONSTRUCTORS.iter().map(|it| it.0).chain(PredefinedException::ALL.iter().map(|it| it.name()))
}
