//! Classes and immediate objects.
//!
//! A class has code for two times. Once for each table that it is added to, it finds its members' places and defines
//! its methods. Then, for each object, it evaluates its parameters and variables. Methods are thus closures that all
//! objects share: what they need of one object's parameters and local variables is kept in hidden slots.

use pannier_base::{Name, deep};
use pannier_typing::tree::{
    Access, ClassBinding, ClassExpr, ExprKind, Method, ObjectBody, ObjectField, Parameter, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Scope;
use super::expression::{finish, right_to_left, value};
use super::flow::Next;
use super::object::set_slot;
use super::{Context, call, cases, function};
use crate::ir::{ArrayKind, Atom, BlockKind, End, Function, FunctionKind, Op, Primitive, Repr, Statement, Var};
use crate::matching::Subject;

/// The code of one class for its table, which is collected while the code for its objects is written.
struct Layout {
    table: Atom,
    statements: Vec<Statement>,
    /// The variables that `statements` bind.
    bound: FxHashSet<Var>,
    /// `statements` cannot see the variables that are numbered from here on.
    horizon: u32,
    /// Those among them that the methods of the current `object ... end` use, with their slots.
    hidden: FxHashMap<Var, Atom>,
}

pub fn group<'t>(cx: &mut Context<'t>, classes: &'t [ClassBinding]) {
    for class in classes {
        let undefined = cx.ir.primitive(Primitive::Alloc(0, BlockKind::Mutable), &[Atom::UNIT; 2]);
        cx.define(class.variable, undefined);
    }
    for binding in classes {
        let scope = Some(Scope::Named(cx.name(binding.variable)));
        cx.at(binding.span, |cx| cx.within(scope, |cx| define(cx, binding)));
    }
}

fn define<'t>(cx: &mut Context<'t>, binding: &'t ClassBinding) {
    let mut class = &binding.class;
    while let ClassExpr::Let(bindings, inner) = class {
        cases::local(cx, bindings);
        class = inner;
    }
    let name = cx.name(binding.variable);
    let extend = function::made(cx, (name, FunctionKind::Plain), 1, |cx, table| {
        let mut layout = Layout::new(table[0], cx.ir.supply.bound());
        let given = cx.ir.var(Repr::Value);
        let initialise = layout.function(cx, Some(given), class, given.into());
        cx.attach(layout.statements);
        End::value(cx.ir.function(Function { name: "new".into(), ..initialise }))
    });
    let public = names(cx, &binding.public_methods);
    cx.support("OO", "define", &[cx.variable(binding.variable), public, extend]);
}

/// The table of an immediate object is made once, when its unit is initialised, unless it inherits from a local class.
pub fn immediate<'t>(cx: &mut Context<'t>, body: &'t ObjectBody, public: &[Name]) -> Atom {
    let is_hoisted = parents_are_global(cx, body);
    let mut layout = Layout::new(Atom::UNIT, if is_hoisted { cx.item_start } else { cx.ir.supply.bound() });
    layout.table = layout.write(cx, |cx| cx.support("OO", "table", &[Atom::UNIT]));
    let scope = Some(Scope::Named("object".into()));
    let (construction, object) = cx.within(scope, |cx| cx.detached(|cx| layout.object(cx, body, Atom::UNIT)));
    let table = layout.table;
    layout.write(cx, |cx| {
        let public = names(cx, public);
        cx.support("OO", "seal", &[table, public])
    });
    if is_hoisted {
        cx.hoisted.append(&mut layout.statements);
    }
    cx.attach(layout.statements);
    cx.attach(construction);
    object
}

fn parents_are_global(cx: &Context<'_>, body: &ObjectBody) -> bool {
    fn is_global(cx: &Context<'_>, access: &Access) -> bool {
        match access {
            Access::Local(variable) => cx.variable(*variable).as_var().is_none_or(|var| var.id < cx.item_start),
            Access::Field(module, _) => is_global(cx, module),
            Access::Item(..) | Access::Exception(_) => true,
            Access::Instance(_) => false,
        }
    }
    fn holds(cx: &Context<'_>, class: &ClassExpr) -> bool {
        deep(|| match class {
            ClassExpr::Named(access) => is_global(cx, access),
            ClassExpr::Object(body) => parents_are_global(cx, body),
            ClassExpr::Function(_, inner) | ClassExpr::Apply(inner, _) | ClassExpr::Let(_, inner) => holds(cx, inner),
            ClassExpr::Constraint { class, .. } => holds(cx, class),
        })
    }
    body.fields.iter().all(|field| !matches!(field, ObjectField::Inherit(parent, _) if !holds(cx, parent)))
}

fn names(cx: &mut Context<'_>, names: &[Name]) -> Atom {
    let strings: Vec<Atom> = names.iter().map(|name| cx.ir.string(name.as_bytes())).collect();
    cx.list(&strings)
}

impl Layout {
    fn new(table: Atom, horizon: u32) -> Self {
        Self { table, statements: Vec::new(), bound: FxHashSet::default(), horizon, hidden: FxHashMap::default() }
    }

    /// Adds to the code for the table.
    fn write<'t>(&mut self, cx: &mut Context<'t>, write: impl FnOnce(&mut Context<'t>) -> Atom) -> Atom {
        let (statements, result) = cx.detached(write);
        self.bound.extend(statements.iter().flat_map(|statement| &statement.results));
        self.statements.extend(statements);
        result
    }

    /// Asks the table about a member.
    fn ask(&mut self, cx: &mut Context<'_>, question: &str, member: Name) -> Atom {
        let table = self.table;
        self.write(cx, |cx| {
            let member = cx.ir.string(member.as_bytes());
            cx.support("OO", question, &[table, member])
        })
    }

    /// One function of `leading` and of the parameters with which `class` starts.
    fn function<'t>(
        &mut self,
        cx: &mut Context<'t>,
        leading: Option<Var>,
        mut class: &'t ClassExpr,
        given: Atom,
    ) -> Function {
        let mut parameters: Vec<(&Parameter, Var)> = Vec::new();
        while let ClassExpr::Function(parameter, inner) = class {
            parameters.push((parameter, cx.ir.var(Repr::Value)));
            class = inner;
            // Unlike a function's, a class's default is evaluated as soon as its parameter has been passed.
            if parameter.default.is_some() {
                break;
            }
        }
        let body = cx.block(|cx| {
            parameters.iter().for_each(|&(it, argument)| function::parameter(cx, it, Subject::Whole(argument.into())));
            End::value(self.class(cx, class, given))
        });
        function::curried(
            cx,
            Function::ANONYMOUS.into(),
            leading.into_iter().chain(parameters.iter().map(|it| it.1)).collect(),
            body,
        )
    }

    /// Gives the object, or the function of the class's parameters that does. `given` is the object to initialise when
    /// the class is inherited, and unit when the class is to make one.
    fn class<'t>(&mut self, cx: &mut Context<'t>, class: &'t ClassExpr, given: Atom) -> Atom {
        let table = self.table;
        deep(|| match class {
            ClassExpr::Named(access) => {
                let initialise = self.write(cx, |cx| {
                    let parent = cx.access(access);
                    cx.support("OO", "extend", &[table, parent])
                });
                cx.ir.call(initialise, &[given])
            }
            ClassExpr::Object(body) => self.object(cx, body, given),
            ClassExpr::Function(..) => {
                let function = self.function(cx, None, class, given);
                cx.ir.function(function)
            }
            ClassExpr::Apply(inner, arguments) => call::with_gaps(cx, arguments, |cx, first| {
                let (function, first) = (self.class(cx, inner, given), right_to_left(cx, first.into_iter()));
                call::apply(cx, function, &first)
            }),
            ClassExpr::Let(bindings, inner) => {
                cases::local(cx, bindings);
                self.class(cx, inner, given)
            }
            ClassExpr::Constraint { class, variables, methods } => {
                let outer = self.write(cx, |cx| {
                    let arguments = [table, names(cx, variables), names(cx, methods)];
                    cx.support("OO", "narrow", &arguments)
                });
                let result = self.class(cx, class, given);
                self.write(cx, |cx| cx.support("OO", "restore", &[table, outer]));
                result
            }
        })
    }

    fn object<'t>(&mut self, cx: &mut Context<'t>, body: &'t ObjectBody, given: Atom) -> Atom {
        let table = self.table;
        for (question, members) in [("slot", &body.variables), ("entry", &body.methods)] {
            for &(name, variable) in members {
                let place = self.ask(cx, question, name);
                cx.bind(variable, place);
            }
        }
        let method_names: FxHashMap<VarId, Name> = body.methods.iter().map(|&(name, entry)| (entry, name)).collect();
        let enclosing = std::mem::take(&mut self.hidden);
        let object = cx.support("OO", "start", &[table, given]);
        for field in &body.fields {
            match field {
                ObjectField::Inherit(parent, definitions) => {
                    self.class(cx, parent, object);
                    for &(name, variable) in definitions {
                        let definition = self.ask(cx, "definition", name);
                        cx.bind(variable, definition);
                    }
                }
                ObjectField::Variable(slot, first) => {
                    let first = value(cx, first);
                    set_slot(cx, object, cx.variable(*slot), first);
                }
                ObjectField::Method(entry, method) => {
                    let (name, entry) = (method_names[entry], cx.variable(*entry));
                    let code = self.method(cx, name, Scope::Method(name), method, object);
                    self.write(cx, |cx| cx.support("OO", "set_method", &[table, entry, code]));
                }
                ObjectField::Initializer(method) => {
                    let code = self.method(cx, "initializer".into(), Scope::Anonymous, method, object);
                    self.write(cx, |cx| cx.support("OO", "add_initializer", &[table, code]));
                }
            }
        }
        self.hidden = enclosing;
        cx.support("OO", "finish", &[table, given, object])
    }

    /// Defines a method with the table, and stores in `object` what it cannot capture there.
    fn method<'t>(&mut self, cx: &mut Context<'t>, name: Name, scope: Scope, method: &'t Method, object: Atom) -> Atom {
        let receiver = cx.ir.var(Repr::Value);
        cx.bind(method.object, receiver.into());
        let lower = |cx: &mut Context<'t>| match &method.body.kind {
            ExprKind::Function(function) => function::lower(cx, name, function, &[receiver], Next::Return),
            _ => {
                let body = cx.block(|cx| finish(cx, &method.body, Next::Return));
                Function::new(name, vec![receiver], body, cx.ir.span)
            }
        };
        let mut code = cx.at(method.body.span, |cx| cx.within(Some(scope), lower));
        let (mut copies, mut unseen) = (FxHashMap::default(), Vec::new());
        code.body.each_operand_mut(&mut |operand| {
            let Some(var) = operand.as_var().filter(|var| var.id >= self.horizon && !self.bound.contains(var)) else {
                return;
            };
            if var.id < receiver.id || cx.instances.is_captured(var) {
                let copy = copies.entry(var).or_insert_with(|| {
                    unseen.push(var);
                    cx.ir.supply.var(var.repr)
                });
                *operand = Atom::Var(*copy);
            }
        });
        let mut loads = Vec::new();
        for var in unseen {
            let operands = [receiver.into(), self.hide(cx, object, var)];
            let op = Op::Primitive(Primitive::ArrayGet(ArrayKind::Value), operands[..].into());
            loads.push(Statement { results: [copies[&var]][..].into(), op, span: code.span });
        }
        code.body.statements.splice(..0, loads);
        self.write(cx, |cx| cx.ir.function(code))
    }

    /// The hidden slot in which `object` keeps a variable.
    fn hide(&mut self, cx: &mut Context<'_>, object: Atom, var: Var) -> Atom {
        if let Some(&slot) = self.hidden.get(&var) {
            return slot;
        }
        let table = self.table;
        let slot = self.write(cx, |cx| cx.support("OO", "hidden_slot", &[table]));
        set_slot(cx, object, slot, var.into());
        self.hidden.insert(var, slot);
        slot
    }
}
