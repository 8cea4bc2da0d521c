//! The types of generated programs, and the source text that depends on a type alone.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Type {
    Unit,
    Bool,
    Int,
    Char,
    Float,
    Int32,
    Int64,
    String,
    Tuple(Vec<Type>),
    List(Rc<Type>),
    Option(Rc<Type>),
    Array(Rc<Type>),
    Ref(Rc<Type>),
    Lazy(Rc<Type>),
    Function(Label, Rc<Type>, Rc<Type>),
    Declared(Rc<Declaration>),
}

/// A label is numbered by the parameters that follow it, so no function has one twice.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    None,
    Required(usize),
    /// The next parameter has no label, so it can always be left out.
    Optional(usize),
}

#[derive(PartialEq)]
pub struct Declaration {
    pub name: String,
    pub shape: Shape,
}

#[derive(PartialEq)]
pub enum Shape {
    Record(Vec<Field>),
    Variant(Vec<Case>),
    /// A polymorphic variant, whose cases have at most one argument.
    Tags(Vec<Case>),
}

#[derive(PartialEq)]
pub struct Field {
    pub name: String,
    pub is_mutable: bool,
    pub of: Type,
}

#[derive(PartialEq)]
pub struct Case {
    pub name: String,
    /// `None` is the variant itself, which the first case never holds.
    pub arguments: Vec<Option<Type>>,
}

pub fn joined<T>(items: impl IntoIterator<Item = T>, separator: &str, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(separator)
}

impl Case {
    pub fn types(&self, variant: &Type) -> Vec<Type> {
        self.arguments.iter().map(|argument| argument.as_ref().unwrap_or(variant).clone()).collect()
    }

    /// The case as an expression or a pattern.
    pub fn applied(&self, arguments: impl IntoIterator<Item = String>) -> String {
        match joined(arguments, ", ", |argument| argument) {
            none if none.is_empty() => self.name.clone(),
            arguments => format!("({} ({arguments}))", self.name),
        }
    }
}

impl Type {
    pub fn function(parameter: Type, result: Type) -> Self {
        Self::Function(Label::None, parameter.into(), result.into())
    }

    pub fn parameter_count(&self) -> usize {
        if let Self::Function(_, _, result) = self { 1 + result.parameter_count() } else { 0 }
    }

    /// Whether it holds no code. Only such values are compared, or stored where they could tie a loop.
    pub fn is_data(&self) -> bool {
        match self {
            Self::Function(..) | Self::Lazy(_) => false,
            Self::Tuple(parts) => parts.iter().all(Self::is_data),
            Self::List(inner) | Self::Option(inner) => inner.is_data(),
            _ => true,
        }
    }

    /// The plainest expression of this type.
    pub fn zero(&self) -> String {
        match self {
            Self::Unit => "()".into(),
            Self::Bool => "false".into(),
            Self::Int => "1".into(),
            Self::Char => "'a'".into(),
            Self::Float => "1.".into(),
            Self::Int32 => "1l".into(),
            Self::Int64 => "1L".into(),
            Self::String => "\"\"".into(),
            Self::Tuple(parts) => format!("({})", joined(parts, ", ", Self::zero)),
            Self::List(_) => "[]".into(),
            Self::Option(_) => "None".into(),
            Self::Array(_) => "[||]".into(),
            Self::Ref(inner) => format!("(ref {})", inner.zero()),
            Self::Lazy(inner) => format!("(lazy {})", inner.zero()),
            Self::Function(label, _, result) => format!("(fun {}_ -> {})", label.prefix(), result.zero()),
            Self::Declared(declaration) => match &declaration.shape {
                Shape::Record(fields) => {
                    format!("{{ {} }}", joined(fields, "; ", |field| format!("{} = {}", field.name, field.of.zero())))
                }
                Shape::Variant(cases) | Shape::Tags(cases) => {
                    format!("({} : {self})", cases[0].applied(cases[0].types(self).iter().map(Self::zero)))
                }
            },
        }
    }

    /// A function from this type to `string`.
    pub fn shower(&self) -> String {
        match self {
            Self::Tuple(parts) => {
                format!(
                    "(fun ({}) -> {})",
                    joined(0..parts.len(), ", ", |index| format!("x{index}")),
                    show_all("", parts)
                )
            }
            Self::List(inner) => format!("(show_list {})", inner.shower()),
            Self::Option(inner) => format!("(fun o -> show_list {} (Option.to_list o))", inner.shower()),
            Self::Array(inner) => format!("(fun a -> show_list {} (Array.to_list a))", inner.shower()),
            Self::Ref(inner) => format!("(fun r -> {} !r)", inner.shower()),
            Self::Lazy(inner) => format!("(fun l -> {} (Lazy.force l))", inner.shower()),
            Self::Function(label, parameter, result) => {
                let label = label.prefix().replace('?', "~");
                format!("(fun (f : {self}) -> let r = f {label}({}) in {} r)", parameter.zero(), result.shower())
            }
            _ => format!("show_{self}"),
        }
    }
}

/// Shows the variables `x0`, `x1` and so on, from first to last.
fn show_all(heading: &str, types: &[Type]) -> String {
    let parts = joined(types.iter().enumerate(), "; ", |(index, of)| format!("lazy ({} x{index})", of.shower()));
    format!("\"{heading}\" ^ show_list Lazy.force [ {parts} ]")
}

impl Label {
    pub fn prefix(self) -> String {
        match self {
            Self::None => String::new(),
            Self::Required(number) => format!("~l{number}:"),
            Self::Optional(number) => format!("?l{number}:"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unit => write!(f, "unit"),
            Self::Bool => write!(f, "bool"),
            Self::Int => write!(f, "int"),
            Self::Char => write!(f, "char"),
            Self::Float => write!(f, "float"),
            Self::Int32 => write!(f, "int32"),
            Self::Int64 => write!(f, "int64"),
            Self::String => write!(f, "string"),
            Self::Tuple(parts) => write!(f, "({})", joined(parts, " * ", Self::to_string)),
            Self::List(inner) => write!(f, "{inner} list"),
            Self::Option(inner) => write!(f, "{inner} option"),
            Self::Array(inner) => write!(f, "{inner} array"),
            Self::Ref(inner) => write!(f, "{inner} ref"),
            Self::Lazy(inner) => write!(f, "{inner} lazy_t"),
            Self::Function(label, parameter, result) => {
                write!(f, "({}{parameter} -> {result})", label.prefix().trim_start_matches('~'))
            }
            Self::Declared(declaration) => write!(f, "{}", declaration.name),
        }
    }
}

/// The definitions of a declared type and of the function that shows it.
pub fn definition(declaration: &Rc<Declaration>) -> String {
    let (name, itself) = (&declaration.name, Type::Declared(declaration.clone()));
    let (body, arms) = match &declaration.shape {
        Shape::Record(fields) => {
            let mutability = |field: &Field| if field.is_mutable { "mutable " } else { "" };
            let body = joined(fields, "; ", |field| format!("{}{} : {}", mutability(field), field.name, field.of));
            let pattern =
                joined(fields.iter().enumerate(), "; ", |(index, field)| format!("{} = x{index}", field.name));
            let types: Vec<_> = fields.iter().map(|field| field.of.clone()).collect();
            (format!("{{ {body} }}"), format!("{{ {pattern} }} -> {}", show_all("", &types)))
        }
        Shape::Variant(cases) | Shape::Tags(cases) => {
            let body = joined(cases, " | ", |case| match joined(case.types(&itself), " * ", |of| of.to_string()) {
                none if none.is_empty() => case.name.clone(),
                arguments => format!("{} of {arguments}", case.name),
            });
            let arms = joined(cases, " | ", |case| {
                let pattern = case.applied((0..case.arguments.len()).map(|index| format!("x{index}")));
                format!("{pattern} -> {}", show_all(&case.name, &case.types(&itself)))
            });
            (if matches!(declaration.shape, Shape::Tags(_)) { format!("[ {body} ]") } else { body }, arms)
        }
    };
    format!("type {name} = {body}\nlet rec show_{name} : {name} -> string = function {arms}\n")
}
