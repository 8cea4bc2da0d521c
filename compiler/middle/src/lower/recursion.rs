//! `let rec`. Functions are defined together. Any other value that takes part in the recursion gets a placeholder of
//! its size, which is filled when the value has been computed; typing has checked that nothing reads it earlier.

use pannier_base::deep;
use pannier_typing::tree::{
    Access, Binding, Coercion, Expr, ExprKind, ModuleExpr, ModuleExprKind, PatternKind, RecordLayout, VarId,
};
use rustc_hash::FxHashMap;

use super::call::Flat;
use super::context::Scope;
use super::expression::value;
use super::flow::Next;
use super::function::{self, MOST_ARGUMENTS};
use super::representation::{LAZY_TAG, array_kind};
use super::suspension::{self, Form};
use super::tail_cons::{self, Filler, Hole, Index};
use super::{Context, data};
use crate::ir::{ArrayKind, Atom, BlockKind, Call, End, FunctionKind, Mutability, Op, Primitive, Repr, Var};

/// What is known of a value before it is computed.
#[derive(Clone, Copy)]
enum Outline {
    Block {
        tag: u8,
        size: usize,
    },
    Floats(usize),
    /// It may have been forced by the time that it is bound, so it is not copied: its placeholder forces it.
    Lazy,
    /// A closure that is not written as a function alone, and best takes this many arguments.
    Closure(usize),
}

/// `scope` gives the scope that a binding opens, if it is no function.
pub fn group<'t>(cx: &mut Context<'t>, bindings: &'t [Binding], scope: fn(&Context<'t>, &Binding) -> Option<Scope>) {
    let compute = |cx: &mut Context<'t>, binding: &'t Binding| {
        cx.at(binding.span, |cx| cx.within(scope(cx, binding), |cx| value(cx, &binding.value)))
    };
    let (named, others): (Vec<_>, Vec<_>) = bindings.iter().partition(|binding| function::named(binding).is_some());
    let bind = |cx: &mut Context<'t>, binding: &Binding, value| {
        binding.pattern.for_each_variable(&mut |variable| cx.bind(variable, value));
    };
    let (mut pending, mut independent) = (Vec::new(), Vec::new());
    // A constant may name the others where that has no consequence, before they exist.
    bindings.iter().for_each(|binding| bind(cx, binding, Atom::UNIT));
    for binding in others {
        if let Some(outline) = outline(cx, &binding.value, &mut FxHashMap::default()) {
            let (stand_in, storage) = placeholder(cx, outline);
            bind(cx, binding, stand_in);
            pending.push((binding, outline, storage));
        } else {
            independent.push(binding);
        }
    }
    for binding in independent {
        let computed = compute(cx, binding);
        bind(cx, binding, computed);
    }
    functions(cx, &named);
    for (binding, outline, storage) in pending {
        let computed = compute(cx, binding);
        fill(cx, outline, storage, computed);
    }
}

/// Defines functions that may call each other.
pub fn functions<'t>(cx: &mut Context<'t>, bindings: &[&'t Binding]) {
    let named = || bindings.iter().filter_map(|binding| Some((function::named(binding)?, binding.value.span)));
    let mut results: Vec<Var> = Vec::new();
    for ((variable, function), _) in named() {
        results.push(cx.ir.var(Repr::Value));
        cx.bind(variable, results[results.len() - 1].into());
        cx.functions.insert(variable);
        if function.attributes.tail_mod_cons {
            results.push(cx.ir.var(Repr::Value));
            cx.fillers
                .insert(variable, Filler { function: results[results.len() - 1], arity: function::arity(function) });
        }
    }
    let mut lowered = Vec::with_capacity(results.len());
    for ((variable, function), span) in named() {
        let name = cx.name(variable);
        let mut entry = |cx: &mut Context<'t>, entry, leading: &[Var], next| {
            let lower = |cx: &mut Context<'t>| function::lower(cx, entry, function, leading, next);
            lowered.push(cx.at(span, |cx| cx.within(Some(Scope::Named(name)), lower)));
        };
        if function.attributes.tail_mod_cons {
            tail_cons::expect_use(cx, span, |cx| {
                entry(cx, name, &[], Next::Build);
                let hole @ [root, block, index] = [Repr::Value, Repr::Value, Repr::Int].map(|repr| cx.ir.var(repr));
                let next = Next::Fill(Hole { root, block, index: Index::Given(index) });
                entry(cx, format!("{name}_into").into(), &hole, next);
            });
        } else {
            entry(cx, name, &[], Next::Return);
        }
    }
    if !lowered.is_empty() {
        cx.ir.push(&results, Op::Functions(lowered));
    }
}

/// Nothing if the value does not depend on the group. `locals` has the outlines of variables bound on the way.
fn outline(cx: &Context<'_>, expr: &Expr, locals: &mut FxHashMap<VarId, Outline>) -> Option<Outline> {
    let block = |tag, size| Some(Outline::Block { tag, size }).filter(|_| size > 0);
    deep(|| match &expr.kind {
        ExprKind::Value(Access::Local(variable)) => locals.get(variable).copied(),
        ExprKind::Let(bindings, body) => {
            for binding in &bindings.bindings {
                if let PatternKind::Variable(variable) = binding.pattern.kind
                    && let Some(found) = outline(cx, &binding.value, locals)
                {
                    locals.insert(variable, found);
                }
            }
            outline(cx, body, locals)
        }
        ExprKind::LetItem(item, body) => {
            if let pannier_typing::tree::Item::Module(Some(variable), module) = &**item {
                locals.extend(module_outline(cx, module, &mut locals.clone()).map(|found| (*variable, found)));
            }
            outline(cx, body, locals)
        }
        ExprKind::Sequence(all) => outline(cx, all.last()?, locals),
        ExprKind::Function(function) => Some(Outline::Closure(function::arity(function).min(MOST_ARGUMENTS))),
        ExprKind::Apply(apply) => match Flat::of(apply) {
            Some(flat) => block(0, usize::from(flat.primitive() == Some("%makemutable"))),
            None => Some(Outline::Closure(1)),
        },
        ExprKind::Tuple(parts) => block(0, parts.len()),
        ExprKind::List(_) | ExprKind::Variant(_, Some(_)) => block(0, 2),
        ExprKind::Construct(used, arguments) => {
            match (data::transparent_argument(used, arguments), used.constructor.tag) {
                (Some(argument), _) => outline(cx, argument, locals),
                (None, pannier_typing::tree::Tag::Block(tag)) => block(tag, arguments.len()),
                (None, _) => block(0, arguments.len() + usize::from(!arguments.is_empty())),
            }
        }
        ExprKind::Record { fields, .. } => match fields[0].0.layout {
            RecordLayout::Block(tag) => block(tag, fields.len()),
            RecordLayout::Extension => block(0, fields.len() + 1),
            RecordLayout::Floats => Some(Outline::Floats(fields.len())),
            RecordLayout::Unboxed => outline(cx, fields[0].1.as_ref()?, locals),
        },
        ExprKind::Array(elements) if !elements.is_empty() => match array_kind(cx.typed.kinds.of(expr.ty)) {
            ArrayKind::Float => Some(Outline::Floats(elements.len())),
            ArrayKind::Value | ArrayKind::Int => block(0, elements.len()),
            ArrayKind::Generic | ArrayKind::Of(_) => None,
        },
        ExprKind::Lazy(body) => match suspension::form(cx, body) {
            Form::Suspended | Form::Forwarded => Some(Outline::Lazy),
            Form::Itself => outline(cx, body, locals),
        },
        ExprKind::Pack(module) => module_outline(cx, module, locals),
        _ => None,
    })
}

fn module_outline(cx: &Context<'_>, module: &ModuleExpr, locals: &mut FxHashMap<VarId, Outline>) -> Option<Outline> {
    let size = match &module.kind {
        ModuleExprKind::Structure(_, fields) => fields.len(),
        ModuleExprKind::Coerce(_, Coercion::Block(components)) => components.len(),
        ModuleExprKind::Coerce(inner, Coercion::Identity) => return module_outline(cx, inner, locals),
        ModuleExprKind::Functor(..) | ModuleExprKind::Coerce(_, Coercion::Functor { .. }) => {
            return Some(Outline::Closure(1));
        }
        ModuleExprKind::Unpack(expr) => return outline(cx, expr, locals),
        ModuleExprKind::Access(Access::Local(variable)) => return locals.get(variable).copied(),
        _ => 0,
    };
    (size > 0).then_some(Outline::Block { tag: 0, size })
}

/// The value that stands in, and the block to fill. They differ for a closure, which passes its arguments on.
fn placeholder(cx: &mut Context<'_>, outline: Outline) -> (Atom, Atom) {
    let storage = match outline {
        Outline::Block { tag, size } => {
            cx.ir.primitive(Primitive::Alloc(tag, BlockKind::Mutable), &vec![Atom::UNIT; size])
        }
        Outline::Floats(size) => {
            cx.ir.primitive(Primitive::AllocFloats(Mutability::Mutable), &vec![Atom::float(0.0); size])
        }
        Outline::Lazy => cx.ir.primitive(Primitive::Alloc(LAZY_TAG, BlockKind::Mutable), &[Atom::UNIT]),
        Outline::Closure(_) => cx.ir.primitive(Primitive::Alloc(0, BlockKind::Mutable), &[Atom::UNIT]),
    };
    let Outline::Closure(arity) = outline else {
        // The program reads the fields as immutable, so the optimiser must not learn what they first held.
        let hidden = cx.ir.primitive(Primitive::Opaque, &[storage]);
        return (hidden, hidden);
    };
    let forwarder = function::made(cx, ("forward".into(), FunctionKind::Plain), arity, |cx, arguments| {
        let function = cx.ir.primitive(Primitive::Field(0, Mutability::Mutable), &[storage]);
        End::TailCall(Call::new(function, arguments), cx.ir.span)
    });
    (forwarder, storage)
}

fn fill(cx: &mut Context<'_>, outline: Outline, storage: Atom, computed: Atom) {
    let set = |cx: &mut Context<'_>, index, content| {
        cx.ir.primitive(Primitive::SetField { index, immediate: false }, &[storage, content]);
    };
    match outline {
        Outline::Block { size, .. } => (0..size as u32).for_each(|index| {
            let content = cx.ir.primitive(Primitive::Field(index, Mutability::Mutable), &[computed]);
            set(cx, index, content);
        }),
        Outline::Floats(size) => (0..size as u32).for_each(|index| {
            let content = cx.ir.primitive(Primitive::FloatField(index, Mutability::Mutable), &[computed]);
            cx.ir.primitive(Primitive::SetFloatField(index), &[storage, content]);
        }),
        Outline::Lazy => {
            let work = suspension::thunk(cx, |cx| End::value(suspension::force(cx, computed)));
            set(cx, 0, work);
        }
        Outline::Closure(_) => set(cx, 0, computed),
    }
}
