//! Structures, functors and coercions. A module stays a list of fields until something needs its block, so a coercion
//! of a structure or of a static unit builds only what it keeps.

use pannier_base::{ItemKey, Name, UnitPath, deep};
use pannier_typing::tree::{Access, Coercion, Component, Item, ModuleExpr, ModuleExprKind, VarId};

use super::context::Scope;
use super::representation::OBJECT_TAG;
use super::{Context, call, cases, class, expression, function, primitive, recursive_module, type_notes};
use crate::ir::{Atom, BlockKind, End, Foreign, FunctionKind, Op, Primitive, Repr};
use crate::pack;

/// What the names of a module's exceptions start with, if the module has a name that can be written.
pub type Path<'a> = Option<&'a str>;

/// A module that has been evaluated.
pub enum Module<'t> {
    Value(Atom),
    Fields(Vec<Atom>),
    Unit(UnitPath, &'t [ItemKey]),
}

impl Module<'_> {
    pub fn field(&self, cx: &mut Context<'_>, index: usize) -> Atom {
        match self {
            Self::Value(block) => cx.ir.field(*block, index as u32),
            Self::Fields(fields) => fields[index],
            Self::Unit(unit, items) => cx.access(&Access::Item(*unit, items[index])),
        }
    }

    pub fn into_value(self, cx: &mut Context<'_>) -> Atom {
        let fields = match self {
            Self::Value(value) => return value,
            Self::Fields(fields) => fields,
            Self::Unit(_, items) => (0..items.len()).map(|index| self.field(cx, index)).collect(),
        };
        cx.ir.primitive(Primitive::Alloc(0, BlockKind::Module), &fields)
    }
}

pub fn block<'t>(cx: &mut Context<'t>, module: &'t ModuleExpr, path: Path<'_>) -> Atom {
    evaluate(cx, module, path).into_value(cx)
}

pub fn evaluate<'t>(cx: &mut Context<'t>, module: &'t ModuleExpr, path: Path<'_>) -> Module<'t> {
    cx.at(module.span, |cx| match &module.kind {
        ModuleExprKind::Access(access) => Module::Value(cx.access(access)),
        ModuleExprKind::Unit(unit, items) => Module::Unit(*unit, items),
        ModuleExprKind::Structure(items, fields) => {
            items.iter().for_each(|it| item(cx, it, path));
            structure(cx, fields)
        }
        ModuleExprKind::Functor(..) => Module::Value(functor(cx, module, path)),
        ModuleExprKind::Apply(..) => Module::Value(application(cx, module)),
        ModuleExprKind::Coerce(inner, coercion) => {
            let inner = evaluate(cx, inner, path);
            coerce(cx, inner, coercion)
        }
        ModuleExprKind::Unpack(expr) => Module::Value(expression::value(cx, expr)),
        ModuleExprKind::Pack(body) => Module::Value(pack::apply_members(cx, body)),
        ModuleExprKind::Instance(instance) => Module::Value(pack::apply_to_relatives(cx, instance)),
    })
}

pub fn structure<'t>(cx: &Context<'t>, fields: &[VarId]) -> Module<'t> {
    Module::Fields(fields.iter().map(|&field| cx.variable(field)).collect())
}

/// A curried functor is one function of all its arguments.
fn functor<'t>(cx: &mut Context<'t>, mut module: &'t ModuleExpr, path: Path<'_>) -> Atom {
    let (mut parameters, mut path) = (Vec::new(), path.map(str::to_owned));
    while let ModuleExprKind::Functor(parameter, body) = &module.kind {
        path = path.zip(*parameter).map(|(path, parameter)| format!("{path}({})", cx.name(parameter)));
        parameters.push(*parameter);
        module = body;
    }
    function::made(cx, ("functor".into(), FunctionKind::Functor), parameters.len(), |cx, arguments| {
        for (parameter, &argument) in parameters.iter().zip(arguments) {
            let Some(parameter) = *parameter else { continue };
            cx.bind(parameter, argument);
            type_notes::take(cx, parameter, argument);
        }
        End::value(block(cx, module, path.as_deref()))
    })
}

fn application<'t>(cx: &mut Context<'t>, mut module: &'t ModuleExpr) -> Atom {
    let (mut last_first, mut types) = (Vec::new(), Vec::new());
    while let ModuleExprKind::Apply(functor, argument, given) = &module.kind {
        types.push(given);
        last_first.push(argument.as_deref());
        module = functor;
    }
    let in_order: Vec<_> = last_first.iter().rev().copied().collect();
    cx.pack_use.apply(cx.typed.unit, module, &in_order, cx.ir.span);
    let functor = block(cx, module, None);
    let mut arguments: Vec<Atom> =
        last_first.into_iter().map(|it| it.map_or(Atom::UNIT, |it| block(cx, it, None))).collect();
    arguments.iter().zip(types).for_each(|(&argument, types)| type_notes::give(cx, argument, types));
    arguments.reverse();
    call::apply(cx, functor, &arguments)
}

pub fn coerce<'t>(cx: &mut Context<'t>, module: Module<'t>, coercion: &'t Coercion) -> Module<'t> {
    deep(|| match coercion {
        Coercion::Identity => module,
        Coercion::Block(components) => {
            let component = |component: &'t Component| match component {
                Component::Field(index, coercion) => {
                    let field = module.field(cx, *index as usize);
                    coerce_value(cx, field, coercion)
                }
                Component::Primitive(external, ty) => primitive::unapplied(cx, external, *ty),
                Component::Alias(target) => block(cx, target, None),
            };
            Module::Fields(components.iter().map(component).collect())
        }
        Coercion::Functor { .. } => {
            let (functor, mut arguments, mut coercion) = (module.into_value(cx), Vec::new(), coercion);
            while let Coercion::Functor { argument, result } = coercion {
                arguments.push(&**argument);
                coercion = result;
            }
            Module::Value(coerce_functor(cx, functor, &arguments, coercion))
        }
    })
}

fn coerce_value<'t>(cx: &mut Context<'t>, module: Atom, coercion: &'t Coercion) -> Atom {
    coerce(cx, Module::Value(module), coercion).into_value(cx)
}

fn coerce_functor<'t>(cx: &mut Context<'t>, functor: Atom, arguments: &[&'t Coercion], result: &'t Coercion) -> Atom {
    function::made(cx, ("functor".into(), FunctionKind::Functor), arguments.len(), |cx, given| {
        let given: Vec<Atom> =
            given.iter().zip(arguments).map(|(&it, coercion)| coerce_value(cx, it, coercion)).collect();
        let made = call::apply(cx, functor, &given);
        End::value(coerce_value(cx, made, result))
    })
}

pub fn item<'t>(cx: &mut Context<'t>, item: &'t Item, path: Path<'_>) {
    match item {
        Item::Evaluate(expr) => expression::effect(cx, expr),
        Item::Values(bindings) => cases::top_level(cx, bindings),
        Item::Extension(variable) => {
            let identity = extension(cx, cx.name(*variable), path);
            cx.define(*variable, identity);
        }
        Item::Rebind(variable, original) => {
            let identity = cx.access(original);
            cx.define(*variable, identity);
        }
        Item::Module(None, module) => drop(evaluate(cx, module, None)),
        Item::Module(Some(variable), module) => {
            let value = named(cx, *variable, module, path);
            cx.define(*variable, value);
        }
        Item::RecursiveModules(modules) => recursive_module::group(cx, modules, path),
        Item::Include(module, variables) | Item::Open(module, variables) => {
            let included = evaluate(cx, module, path.filter(|_| matches!(item, Item::Open(..))));
            for (index, &variable) in variables.iter().enumerate() {
                let field = included.field(cx, index);
                cx.define(variable, field);
            }
        }
        Item::Classes(classes) => class::group(cx, classes),
    }
}

/// Evaluates the module that is bound to `variable`, in the module at `path`.
pub fn named<'t>(cx: &mut Context<'t>, variable: VarId, module: &'t ModuleExpr, path: Path<'_>) -> Atom {
    let name = cx.name(variable);
    let item = Some(name).filter(|_| path.is_some() && cx.is_static_top_level());
    cx.pack_use.bind(cx.typed.unit, variable, module, item);
    let path = path.map(|path| format!("{path}.{name}"));
    cx.at(module.span, |cx| cx.within(Some(Scope::Named(name)), |cx| block(cx, module, path.as_deref())))
}

/// A new identity: its printed name, and a number by which it is compared and hashed.
fn extension(cx: &mut Context<'_>, name: Name, path: Path<'_>) -> Atom {
    let printed = path.map_or_else(|| name.to_string(), |path| format!("{path}.{name}"));
    let printed = cx.ir.string(printed.as_bytes());
    let fresh = Foreign { name: "caml_fresh_oo_id".into(), no_alloc: true };
    let number = cx.ir.bind(Repr::Int, Op::Foreign(fresh, [Atom::UNIT][..].into()));
    cx.ir.primitive(Primitive::Alloc(OBJECT_TAG, BlockKind::Mutable), &[printed, number])
}
