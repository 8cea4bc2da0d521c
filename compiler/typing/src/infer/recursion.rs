//! The check that a recursive definition does not need its own value while it is being computed. It follows
//! Reynaud, Scherer and Yallop, "A practical mode system for recursive definitions" (POPL 2021).

use pannier_base::{Diagnostic, deep};
use rustc_hash::FxHashMap;

use crate::tree::{
    Access, Apply, Bindings, Case, ClassExpr, Coercion, ElementKind, Expr, ExprKind, Function, FunctionBody, Item,
    ModuleExpr, ModuleExprKind, ObjectBody, ObjectExpr, ObjectField, Pattern, PatternKind, RecordLayout, Tag,
    ValueKind, VarId,
};
use crate::types::Types;

/// Rejects `value` as the definition of one of the variables of the sorted `group`, if computing it could read one.
pub(super) fn check(types: &Types, group: &[VarId], value: &Expr) -> Result<(), Diagnostic> {
    if matches!(value.kind, ExprKind::Function(_)) {
        return Ok(());
    }
    let mut uses = Uses { types, modes: FxHashMap::default() };
    uses.expression(value, Mode::Returned);
    let of_group = uses.modes.iter().filter(|(variable, _)| group.binary_search(variable).is_ok());
    let worst = of_group.map(|(_, &mode)| mode).max().unwrap_or(Mode::Unused);
    let reason = match worst {
        Mode::Unused => return Ok(()),
        Mode::Inspected => "It would read a variable of the group before that variable has a value.",
        Mode::Returned => "It would be a variable of the group, which has no value yet.",
        Mode::Delayed | Mode::Stored if Sizes::default().is_known(value) => return Ok(()),
        Mode::Delayed | Mode::Stored => {
            "To mention the group, it must end by building a function, a lazy value or a data structure."
        }
    };
    Err(Diagnostic::error(value.span, "A let rec cannot define a value in this way")
        .note(reason)
        .note("Make it a function, or delay it with lazy."))
}

/// Whether the `let`s that open a class, which run while its group is being made, could read a class of that group.
pub(crate) fn class_reads_group(types: &Types, group: &[VarId], mut class: &ClassExpr) -> bool {
    let mut opening = Vec::new();
    while let ClassExpr::Let(_, inner) | ClassExpr::Constraint { class: inner, .. } = class {
        if let ClassExpr::Let(bindings, _) = class {
            opening.push(bindings);
        }
        class = inner;
    }
    let mut uses = Uses { types, modes: FxHashMap::default() };
    opening.into_iter().rev().for_each(|bindings| uses.bindings(bindings, Mode::Stored));
    group.iter().any(|&variable| uses.mode_of(variable) > Mode::Stored)
}

/// How an evaluation uses a variable, from the least demanding to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mode {
    Unused,
    /// Under a function or a `lazy`.
    Delayed,
    /// Put in a block or dropped.
    Stored,
    Returned,
    Inspected,
}

impl Mode {
    /// The use of a variable that has the use `inner` in a term which itself has this use.
    fn around(self, inner: Mode) -> Mode {
        match (self, inner) {
            (Mode::Unused, _) | (_, Mode::Unused) => Mode::Unused,
            (Mode::Inspected | Mode::Delayed, _) | (Mode::Stored, Mode::Returned) => self,
            (Mode::Stored | Mode::Returned, _) => inner,
        }
    }
}

/// The most demanding use of each variable. Users are visited before definitions, so that a definition is visited in
/// the mode of its variable.
struct Uses<'a, 'b> {
    types: &'a Types<'b>,
    modes: FxHashMap<VarId, Mode>,
}

impl Uses<'_, '_> {
    fn mode_of(&self, variable: VarId) -> Mode {
        self.modes.get(&variable).copied().unwrap_or(Mode::Unused)
    }

    fn variable(&mut self, variable: VarId, mode: Mode) {
        self.modes.insert(variable, mode.max(self.mode_of(variable)));
    }

    fn access(&mut self, access: &Access, mode: Mode) {
        match access {
            Access::Local(variable) => self.variable(*variable, mode),
            Access::Field(module, _) => self.access(module, mode.around(Mode::Inspected)),
            Access::Item(..) | Access::Instance(_) | Access::Exception(_) => {}
        }
    }

    fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>, mode: Mode) {
        expressions.into_iter().for_each(|expression| self.expression(expression, mode));
    }

    fn expression(&mut self, expression: &Expr, mode: Mode) {
        let (stored, inspected) = (mode.around(Mode::Stored), mode.around(Mode::Inspected));
        deep(|| match &expression.kind {
            ExprKind::Primitive(_) | ExprKind::Constant(_) | ExprKind::Format(_) | ExprKind::Unreachable => {}
            ExprKind::Value(access) => self.access(access, mode),
            ExprKind::Let(bindings, body) => {
                self.expression(body, mode);
                self.bindings(bindings, mode);
            }
            ExprKind::LetItem(item, body) => {
                self.expression(body, mode);
                self.item(item, mode);
            }
            ExprKind::Function(function) => self.function(function, mode.around(Mode::Delayed)),
            ExprKind::Apply(apply) => self.apply(apply, mode),
            ExprKind::Match(matching) => {
                let subject = self.cases(&matching.cases, mode);
                self.expression(&matching.subject, subject);
            }
            ExprKind::Try(body, cases) => {
                self.expression(body, mode);
                self.cases(cases, mode);
            }
            ExprKind::Handle(handler) => {
                self.cases(&handler.effects, mode);
                let subject = self.cases(&handler.matching.cases, mode);
                self.expression(&handler.matching.subject, subject);
            }
            ExprKind::Tuple(parts) | ExprKind::List(parts) => self.all(parts, stored),
            ExprKind::Construct(constructor, arguments) => {
                constructor.identity.iter().for_each(|identity| self.access(identity, inspected));
                self.all(arguments, if constructor.constructor.tag == Tag::Unboxed { mode } else { stored });
            }
            ExprKind::Variant(_, argument) => self.all(argument.as_deref(), stored),
            ExprKind::Record { fields, base } => {
                let field_mode = match fields[0].0.layout {
                    RecordLayout::Floats => inspected,
                    RecordLayout::Unboxed => mode,
                    RecordLayout::Block(_) | RecordLayout::Extension => stored,
                };
                self.all(fields.iter().filter_map(|field| field.1.as_ref()), field_mode);
                self.all(base.as_deref(), inspected);
            }
            ExprKind::Field(operand, _) | ExprKind::Assert(operand) => self.expression(operand, inspected),
            ExprKind::SetField(record, _, value) => self.all([&**record, value], inspected),
            ExprKind::Array(elements) => {
                // Building an array that may be flat looks at its elements.
                let kind = self.types.value_kind(expression.ty);
                let may_be_flat = matches!(kind, ValueKind::Array(ElementKind::Any | ElementKind::Float));
                self.all(elements, if may_be_flat { inspected } else { stored });
            }
            ExprKind::If(condition, then, otherwise) => {
                self.expression(condition, inspected);
                self.expression(then, mode);
                self.all(otherwise.as_deref(), mode);
            }
            ExprKind::Sequence(steps) => {
                self.all(&steps[..steps.len() - 1], stored);
                self.all(steps.last(), mode);
            }
            ExprKind::While(condition, body) => {
                self.expression(condition, inspected);
                self.expression(body, stored);
            }
            ExprKind::For(range) => {
                self.all([&range.first, &range.last], inspected);
                self.expression(&range.body, stored);
            }
            ExprKind::Lazy(body) => {
                self.expression(body, if is_forced_at_once(body) { mode } else { mode.around(Mode::Delayed) });
            }
            ExprKind::Pack(module) => self.module(module, mode),
            ExprKind::Object(object) => self.object(object, inspected),
        });
    }

    fn function(&mut self, function: &Function, mode: Mode) {
        self.all(function.parameters.iter().filter_map(|parameter| parameter.default.as_ref()), mode);
        match &function.body {
            FunctionBody::Expr(body) => self.expression(body, mode),
            FunctionBody::Cases { cases, .. } => drop(self.cases(cases, mode)),
        }
    }

    fn apply(&mut self, apply: &Apply, mode: Mode) {
        let (stored, inspected) = (mode.around(Mode::Stored), mode.around(Mode::Inspected));
        // The arguments after one that is skipped are only kept in a closure.
        let is_given = apply.arguments.iter().map(|argument| argument.value.is_some());
        let passed = if makes_reference(apply) { 0 } else { is_given.take_while(|&given| given).count() };
        self.expression(&apply.function, if passed == 0 { stored } else { inspected });
        for (position, argument) in apply.arguments.iter().enumerate() {
            self.all(&argument.value, if position < passed { inspected } else { stored });
        }
    }

    /// Gives the mode of what the cases match.
    fn cases(&mut self, cases: &[Case], mode: Mode) -> Mode {
        let mut subject = mode.around(Mode::Stored);
        for case in cases {
            self.all(&case.guard, mode.around(Mode::Inspected));
            self.expression(&case.body, mode);
            subject = case.pattern.iter().fold(subject, |subject, pattern| subject.max(self.matched(pattern, mode)));
        }
        subject
    }

    /// The mode of a value that is matched against `pattern`, once the uses of its variables are known.
    fn matched(&self, pattern: &Pattern, mode: Mode) -> Mode {
        let mut worst = mode.around(if inspects(pattern) { Mode::Inspected } else { Mode::Stored });
        pattern.for_each_variable(&mut |variable| worst = worst.max(self.mode_of(variable)));
        worst
    }

    fn bindings(&mut self, bindings: &Bindings, mode: Mode) {
        let mut visited = vec![Mode::Unused; bindings.bindings.len()];
        let mut again = true;
        while std::mem::take(&mut again) {
            for (binding, visited) in bindings.bindings.iter().zip(&mut visited) {
                let needed = self.matched(&binding.pattern, mode);
                if needed > *visited {
                    *visited = needed;
                    self.expression(&binding.value, needed);
                    again = bindings.recursive;
                }
            }
        }
    }

    fn object(&mut self, object: &ObjectExpr, mode: Mode) {
        match object {
            ObjectExpr::Immediate(body, _) => self.object_body(body, mode),
            ObjectExpr::New(class) => self.access(class, mode),
            ObjectExpr::Send(value, _) | ObjectExpr::SetVariable { value, .. } => self.expression(value, mode),
            ObjectExpr::Copy { changes, .. } => self.all(changes.iter().map(|change| &change.1), mode),
            ObjectExpr::SendSelf { .. } | ObjectExpr::SendAncestor { .. } | ObjectExpr::Variable { .. } => {}
        }
    }

    fn object_body(&mut self, body: &ObjectBody, mode: Mode) {
        for field in &body.fields {
            match field {
                ObjectField::Inherit(parent, _) => self.class(parent, mode),
                ObjectField::Variable(_, value) => self.expression(value, mode),
                ObjectField::Method(_, method) | ObjectField::Initializer(method) => {
                    self.expression(&method.body, mode)
                }
            }
        }
    }

    fn class(&mut self, class: &ClassExpr, mode: Mode) {
        deep(|| match class {
            ClassExpr::Named(access) => self.access(access, mode),
            ClassExpr::Object(body) => self.object_body(body, mode),
            ClassExpr::Function(parameter, body) => {
                self.all(&parameter.default, mode);
                self.class(body, mode);
            }
            ClassExpr::Apply(function, arguments) => {
                self.class(function, mode);
                self.all(arguments.iter().flat_map(|argument| &argument.value), mode);
            }
            ClassExpr::Let(bindings, body) => {
                self.class(body, mode);
                self.bindings(bindings, mode);
            }
            ClassExpr::Constraint { class, .. } => self.class(class, mode),
        });
    }

    fn item(&mut self, item: &Item, mode: Mode) {
        let (stored, inspected) = (mode.around(Mode::Stored), mode.around(Mode::Inspected));
        match item {
            Item::Evaluate(expression) => self.expression(expression, stored),
            Item::Values(bindings) => self.bindings(bindings, mode),
            Item::Extension(_) => {}
            Item::Rebind(_, access) => self.access(access, mode),
            Item::Module(variable, module) => {
                self.module(module, variable.map_or(stored, |variable| stored.max(self.mode_of(variable))));
            }
            Item::RecursiveModules(modules) => modules.iter().for_each(|it| self.module(&it.module, inspected)),
            Item::Include(module, variables) | Item::Open(module, variables) => {
                self.module(module, variables.iter().fold(mode, |mode, &variable| mode.max(self.mode_of(variable))));
            }
            Item::Classes(classes) => classes.iter().for_each(|it| self.class(&it.class, inspected)),
        }
    }

    fn module(&mut self, module: &ModuleExpr, mode: Mode) {
        let inspected = mode.around(Mode::Inspected);
        deep(|| match &module.kind {
            ModuleExprKind::Access(access) => self.access(access, mode),
            ModuleExprKind::Unit(..) | ModuleExprKind::Pack(_) | ModuleExprKind::Instance(_) => {}
            ModuleExprKind::Structure(items, _) => items.iter().rev().for_each(|item| self.item(item, mode)),
            ModuleExprKind::Functor(_, body) => self.module(body, mode.around(Mode::Delayed)),
            ModuleExprKind::Apply(functor, argument, _) => {
                self.module(functor, inspected);
                argument.iter().for_each(|argument| self.module(argument, inspected));
            }
            ModuleExprKind::Coerce(inner, Coercion::Identity) => self.module(inner, mode),
            ModuleExprKind::Coerce(inner, _) => self.module(inner, inspected),
            ModuleExprKind::Unpack(package) => self.expression(package, mode),
        });
    }
}

fn inspects(pattern: &Pattern) -> bool {
    deep(|| match &pattern.kind {
        PatternKind::Any | PatternKind::Variable(_) => false,
        PatternKind::Alias(inner, _) => inspects(inner),
        PatternKind::Or(alternatives) => alternatives.iter().any(inspects),
        _ => true,
    })
}

fn makes_reference(apply: &Apply) -> bool {
    matches!(&apply.function.kind, ExprKind::Primitive(primitive) if primitive.name == "%makemutable")
}

/// Whether `lazy body` has nothing to compute, and so makes no suspension.
fn is_forced_at_once(body: &Expr) -> bool {
    match &body.kind {
        ExprKind::Value(_) | ExprKind::Primitive(_) | ExprKind::Constant(_) | ExprKind::Function(_) => true,
        ExprKind::Construct(_, arguments) => arguments.is_empty(),
        _ => false,
    }
}

/// Finds whether the size of a value is known before it is computed, so that room can be made for it first.
#[derive(Default)]
struct Sizes {
    variables: FxHashMap<VarId, bool>,
}

impl Sizes {
    fn is_known(&mut self, expression: &Expr) -> bool {
        deep(|| match &expression.kind {
            ExprKind::Value(access) => self.of_access(access),
            ExprKind::Let(bindings, body) => {
                for binding in &bindings.bindings {
                    if let PatternKind::Variable(variable) = binding.pattern.kind {
                        let known = self.is_known(&binding.value);
                        self.variables.insert(variable, known);
                    }
                }
                self.is_known(body)
            }
            ExprKind::LetItem(item, body) => {
                if let Item::Module(Some(variable), module) = &**item {
                    let known = self.of_module(module);
                    self.variables.insert(*variable, known);
                }
                self.is_known(body)
            }
            ExprKind::Sequence(steps) => steps.last().is_some_and(|last| self.is_known(last)),
            ExprKind::Construct(it, arguments) if it.constructor.tag == Tag::Unboxed => self.is_known(&arguments[0]),
            ExprKind::Record { fields, .. } => match &fields[0] {
                (label, Some(value)) if label.layout == RecordLayout::Unboxed => self.is_known(value),
                _ => true,
            },
            ExprKind::Apply(apply) => makes_reference(apply) || apply.arguments.iter().any(|it| it.value.is_none()),
            ExprKind::Pack(module) => self.of_module(module),
            ExprKind::Primitive(_)
            | ExprKind::Match(_)
            | ExprKind::Try(..)
            | ExprKind::Handle(_)
            | ExprKind::If(..)
            | ExprKind::Field(..)
            | ExprKind::Assert(_)
            | ExprKind::Object(_) => false,
            ExprKind::Constant(_)
            | ExprKind::Format(_)
            | ExprKind::Function(_)
            | ExprKind::Tuple(_)
            | ExprKind::Construct(..)
            | ExprKind::List(_)
            | ExprKind::Variant(..)
            | ExprKind::SetField(..)
            | ExprKind::Array(_)
            | ExprKind::While(..)
            | ExprKind::For(_)
            | ExprKind::Lazy(_)
            | ExprKind::Unreachable => true,
        })
    }

    fn of_access(&self, access: &Access) -> bool {
        matches!(access, Access::Local(variable) if self.variables.get(variable) == Some(&true))
    }

    fn of_module(&mut self, module: &ModuleExpr) -> bool {
        deep(|| match &module.kind {
            ModuleExprKind::Access(access) => self.of_access(access),
            ModuleExprKind::Coerce(inner, Coercion::Identity) => self.of_module(inner),
            ModuleExprKind::Unpack(package) => self.is_known(package),
            ModuleExprKind::Structure(..) | ModuleExprKind::Functor(..) | ModuleExprKind::Coerce(..) => true,
            ModuleExprKind::Unit(..)
            | ModuleExprKind::Apply(..)
            | ModuleExprKind::Pack(_)
            | ModuleExprKind::Instance(_) => false,
        })
    }
}
