//! What lowering knows at a point of a unit, and the few ways of writing IR that all its parts share.

use std::fmt::Write;

use cranelift_entity::{EntitySet, SecondaryMap};
use pannier_base::{Diagnostic, ItemKey, Name, Namespace, Span, UnitPath, deep};
use pannier_syntax::Warning;
use pannier_typing::tree::{Access, Implementation, PredefinedException, Type, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::naming::Named;
use super::representation;
use super::tail_cons::Filler;
use crate::ir::{Atom, Block, Builder, End, Label, Op, Repr, Statement, Symbol, Trace, Var, closed};
use crate::pack::{Body, Instances, Recorder};
use crate::{Options, Origin, Profile, Summaries};

/// One component of the name that `__FUNCTION__` gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Named(Name),
    Method(Name),
    Anonymous,
}

pub struct Context<'t> {
    pub typed: &'t Implementation,
    pub origin: &'t Origin<'t>,
    pub options: Options,
    pub summaries: &'t dyn Summaries,
    pub ir: Builder,
    pub instances: Instances,
    /// The body of the pack that this unit is, once it has been lowered.
    pub pack: Option<Body>,
    /// If that is a library, its function from parameters and relatives to members.
    pub pack_members: Option<Atom>,
    /// For the [`Conversion`](crate::pack::Conversion) of an instance that a manifest makes.
    pub application: Option<(String, Vec<UnitPath>)>,
    pub pack_use: Recorder,
    /// Whether the unit casts, or a member of the pack that it is. Only a release build asks.
    pub casts: bool,
    /// The variables that are bound to a function as it is written.
    pub functions: EntitySet<VarId>,
    /// The second entries of the `[@tail_mod_cons]` functions in scope.
    pub fillers: FxHashMap<VarId, Filler>,
    /// The `[@tail_mod_cons]` function that is being lowered has called one of them.
    pub has_called_filler: bool,
    /// Statements without effects, which run once, before the top-level item that is being lowered.
    pub hoisted: Vec<Statement>,
    /// Variables that are numbered below this were bound by earlier top-level items.
    pub item_start: u32,
    pub diagnostics: Vec<Diagnostic>,
    /// The scopes that have been entered so far.
    pub entered: Vec<closed::Scope>,
    /// The variables that handlers have bound. Raising one of them continues its backtrace.
    pub caught: FxHashSet<VarId>,
    pub named: Named,
    values: SecondaryMap<VarId, Atom>,
    items: EntitySet<VarId>,
    scopes: Vec<Scope>,
}

impl<'t> Context<'t> {
    pub fn new(
        typed: &'t Implementation,
        origin: &'t Origin<'t>,
        options: Options,
        summaries: &'t dyn Summaries,
    ) -> Self {
        Self {
            typed,
            origin,
            options,
            summaries,
            ir: Builder::default(),
            instances: Instances::default(),
            pack: None,
            pack_members: None,
            application: None,
            pack_use: Recorder::default(),
            casts: options.profile == Profile::Release && typed.kinds.casts,
            functions: EntitySet::new(),
            fillers: FxHashMap::default(),
            has_called_filler: false,
            hoisted: Vec::new(),
            item_start: 0,
            diagnostics: Vec::new(),
            values: SecondaryMap::with_default(Atom::UNIT),
            items: EntitySet::new(),
            entered: Vec::new(),
            caught: FxHashSet::default(),
            named: Named::default(),
            scopes: Vec::new(),
        }
    }

    pub fn bind(&mut self, variable: VarId, value: Atom) {
        self.values[variable] = value;
    }

    /// Binds a variable as an item of a structure.
    pub fn define(&mut self, variable: VarId, value: Atom) {
        self.values[variable] = self.ir.bind(value.repr(), Op::Define(self.name(variable), value));
        self.items.insert(variable);
    }

    pub fn is_item(&self, variable: VarId) -> bool {
        self.items.contains(variable)
    }

    /// Gives a warning once, although some code is lowered twice.
    pub fn warn(&mut self, warning: Warning, span: Span, message: &str) {
        let warning = self.origin.warnings.report(warning, span, message);
        self.diagnostics.extend(warning.filter(|it| !self.diagnostics.contains(it)));
    }

    pub fn variable(&self, variable: VarId) -> Atom {
        self.values[variable]
    }

    pub fn name(&self, variable: VarId) -> Name {
        self.typed.variables[variable].name
    }

    pub fn repr(&self, ty: Type) -> Repr {
        representation::repr(self.typed.kinds.of(ty))
    }

    pub fn var_of(&mut self, ty: Type) -> Var {
        self.ir.var(self.repr(ty))
    }

    pub fn access(&mut self, access: &Access) -> Atom {
        match access {
            Access::Local(variable) => {
                self.named.note_use(*variable);
                self.variable(*variable)
            }
            Access::Item(unit, key) => self.ir.bind(Repr::Value, Op::Item(*unit, *key)),
            Access::Instance(unit) => self.instances.get(*unit, &mut self.ir.supply).into(),
            Access::Field(module, index) => {
                let block = self.access(module);
                self.ir.field(block, *index)
            }
            Access::Exception(exception) => Atom::Data(Symbol::runtime(&format!("caml_exn_{}", exception.name()))),
        }
    }

    /// Calls a function of one of the standard library's `Camlinternal` modules.
    pub fn support(&mut self, module: &str, function: &str, arguments: &[Atom]) -> Atom {
        let unit = UnitPath::new(&format!("Stdlib.Camlinternal{module}"));
        let function = self.access(&Access::Item(unit, ItemKey { namespace: Namespace::Value, name: function.into() }));
        self.ir.call(function, arguments)
    }

    pub fn block(&mut self, fill: impl FnOnce(&mut Self) -> End) -> Block {
        self.ir.open();
        let end = deep(|| fill(self));
        self.ir.close(end)
    }

    /// Runs `write`, and gives its statements instead of adding them to the open block.
    pub fn detached<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> (Vec<Statement>, R) {
        self.ir.open();
        let result = write(self);
        (self.ir.close(End::Unreachable).statements, result)
    }

    pub fn attach(&mut self, statements: Vec<Statement>) {
        for Statement { results, op, span } in statements {
            self.at(span, |cx| cx.ir.push(&results, op));
        }
    }

    /// The value with which `fill` jumps to the label that it is given.
    pub fn joined(&mut self, repr: Repr, fill: impl FnOnce(&mut Self, Label) -> End) -> Atom {
        let (label, result) = (self.ir.label(), self.ir.var(repr));
        let body = self.block(|cx| fill(cx, label));
        self.ir.join(label, &[result], body);
        result.into()
    }

    /// Gives this place to the statements that `write` adds.
    pub fn at<R>(&mut self, span: Span, write: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.ir.span, span);
        let result = deep(|| write(self));
        self.ir.span = outer;
        result
    }

    /// Runs `write` in one more scope, which has the current place.
    pub fn within<R>(&mut self, scope: Option<Scope>, write: impl FnOnce(&mut Self) -> R) -> R {
        let depth = self.scopes.len();
        let repeats = scope == Some(Scope::Anonymous) && self.scopes.last() == scope.as_ref();
        if let Some(scope) = scope.filter(|_| !repeats) {
            self.scopes.push(scope);
            self.record_scope();
        }
        let result = write(self);
        self.scopes.truncate(depth);
        result
    }

    /// Notes the name that the code at the current place has in backtraces.
    pub fn record_scope(&mut self) {
        self.entered.push(closed::Scope { span: self.ir.span, name: self.scope_name().into() });
    }

    /// Whether the items that are being lowered are a static unit's own.
    pub fn is_static_top_level(&self) -> bool {
        self.scopes.is_empty() && self.origin.packs.is_empty()
    }

    /// What `__FUNCTION__` is here.
    pub fn scope_name(&self) -> String {
        let is_word = |name: &Name| name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let unit = self.origin.spelling.map_or_else(|| self.typed.unit.to_string(), |it| it.name.to_string());
        self.scopes.iter().fold(unit, |mut text, scope| {
            let _ = match scope {
                Scope::Named(name) if is_word(name) => write!(text, ".{name}"),
                Scope::Named(operator) => write!(text, ".({operator})"),
                Scope::Method(name) => write!(text, "#{name}"),
                Scope::Anonymous => write!(text, ".(fun)"),
            };
            text
        })
    }

    /// The file, line and column at which `span` starts, as a tuple.
    pub fn place(&mut self, span: Span) -> Atom {
        let start = self.origin.lines.extent(span);
        let file = self.ir.string(start.file.as_bytes());
        self.ir.block(0, &[file, Atom::Int(start.line.into()), Atom::Int(start.column.into())])
    }

    /// Raises an exception whose argument is a place.
    pub fn raise_at(&mut self, exception: PredefinedException, span: Span) -> End {
        let fields = [self.access(&Access::Exception(exception)), self.place(span)];
        End::Raise(self.ir.block(0, &fields), Trace::Start, span)
    }

    /// A list of these elements.
    pub fn list(&mut self, elements: &[Atom]) -> Atom {
        elements.iter().rev().fold(Atom::Int(0), |rest, &element| self.ir.block(0, &[element, rest]))
    }
}
