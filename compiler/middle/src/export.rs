//! Makes a unit's summary: its items, and every symbol that importers can reach from them.

use std::sync::Arc;

use pannier_base::{ItemKey, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::closed::{Contents, Slot};
use crate::ir::{
    Atom, Block, End, Exports, Function, FunctionKind, IntOp, Label, Op, Primitive, Sites, Statement, Symbol, Var,
};
use crate::knowledge::Knowledge;
use crate::program::Program;
use crate::summary::{Code, Entry, Shape, Template};
use crate::template::{TINY, size, template};
use crate::{Audience, Profile, Summary, SummaryKey};

pub(crate) struct Exported {
    pub summary: Summary,
    /// The symbols that other units may name, in a fixed order.
    pub symbols: Vec<Symbol>,
    /// Slots through which items are reached, with the value of each.
    pub item_slots: Vec<Slot>,
    pub sites: Vec<Sites>,
}

pub(crate) fn export(program: &mut Program) -> Exported {
    let is_dev = program.options.profile == Profile::Dev;
    let mut exporter = Exporter {
        knowledge: &mut program.knowledge,
        hides_values: is_dev && program.options.audience != Audience::Bundled,
        fills_every_slot: program.options.audience == Audience::ByHand,
        entries: Vec::new(),
        symbols: Vec::new(),
        seen: FxHashSet::default(),
        item_slots: Vec::new(),
        sites: Vec::new(),
        order: FxHashMap::default(),
    };
    let mut statics = FxHashMap::default();
    if !exporter.hides_values {
        collect_statics(&program.body, &mut statics);
        program.body.each_static(&mut |function| _ = exporter.order.insert(function.code, exporter.order.len()));
    }
    let fields = match &program.exports {
        Exports::Items(items) => {
            items.iter().for_each(|&(key, value)| exporter.item(key, value));
            Vec::new()
        }
        Exports::Instance { instantiator, fields } => {
            exporter.instance(*instantiator, fields.len());
            fields.clone()
        }
    };
    let mut next = 0;
    while let Some(&symbol) = exporter.symbols.get(next) {
        let offered = statics.get(&symbol).copied();
        exporter.describe(symbol, offered, is_dev);
        next += 1;
    }
    Exported {
        summary: Summary::new(exporter.entries, fields),
        symbols: exporter.symbols,
        item_slots: exporter.item_slots,
        sites: exporter.sites,
    }
}

/// Each static function that the initialiser always defines, and its group.
fn collect_statics<'a>(block: &'a Block, statics: &mut FxHashMap<Symbol, (&'a Function, &'a [Function])>) {
    for statement in &block.statements {
        match &statement.op {
            _ if let Some(group) = statement.statics() => {
                statics.extend(group.iter().map(|function| (function.code, (function, group))));
            }
            Op::Join(_, body) => pannier_base::deep(|| collect_statics(body, statics)),
            _ => {}
        }
    }
}

struct Exporter<'a, 'k> {
    /// The position of each static function among them all.
    order: FxHashMap<Symbol, usize>,
    knowledge: &'a mut Knowledge<'k>,
    /// Whether to tell only where the functions are, so that editing a body changes nothing.
    hides_values: bool,
    /// Whether an importer may have no summary.
    fills_every_slot: bool,
    entries: Vec<(SummaryKey, Entry)>,
    symbols: Vec<Symbol>,
    seen: FxHashSet<Symbol>,
    item_slots: Vec<Slot>,
    sites: Vec<Sites>,
}

/// Static blocks nested deeper than this are not searched for functions.
const MODULE_DEPTH: u32 = 6;

impl Exporter<'_, '_> {
    fn reach(&mut self, symbol: Symbol) {
        if self.knowledge.owns(symbol) && self.seen.insert(symbol) {
            self.symbols.push(symbol);
        }
    }

    fn reach_shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Global(value) => value.symbol().into_iter().for_each(|symbol| self.reach(symbol)),
            Shape::Closure(code) => self.reach(*code),
            Shape::Block(fields) => fields.iter().for_each(|field| self.reach_shape(field)),
            Shape::Unknown | Shape::Instance(_) => {}
        }
    }

    /// As much of a shape as importers are told.
    fn published(&mut self, shape: Shape) -> Shape {
        let shape = if self.hides_values { self.functions_only(shape, MODULE_DEPTH) } else { shape };
        self.reach_shape(&shape);
        shape
    }

    fn functions_only(&mut self, shape: Shape, depth: u32) -> Shape {
        let fields: Vec<_> = match shape {
            Shape::Global(Atom::Closure(_)) | Shape::Closure(_) | Shape::Instance(_) => return shape,
            _ if depth == 0 => return Shape::Unknown,
            Shape::Global(Atom::Slot(slot)) => {
                let held = self.knowledge.slot(slot);
                return self.functions_only(held, depth - 1);
            }
            Shape::Global(Atom::Data(block)) => self.static_fields(block),
            Shape::Block(fields) => fields.to_vec(),
            _ => return Shape::Unknown,
        };
        let fields: Arc<[_]> = fields.into_iter().map(|field| self.functions_only(field, depth - 1)).collect();
        if fields.iter().all(|field| *field == Shape::Unknown) { Shape::Unknown } else { Shape::Block(fields) }
    }

    fn static_fields(&mut self, block: Symbol) -> Vec<Shape> {
        match self.knowledge.data(block) {
            Some(Contents::Block(0, fields)) => fields.iter().map(|&field| Shape::Global(field)).collect(),
            _ => Vec::new(),
        }
    }

    fn value(&mut self, key: SummaryKey, shape: Shape) {
        let shape = self.published(shape);
        self.entries.push((key, Entry::Value(shape)));
    }

    fn item(&mut self, key: ItemKey, value: Atom) {
        let is_told = !self.hides_values || matches!(value, Atom::Closure(_));
        let symbol = Symbol::item_slot(self.knowledge.unit, key);
        if !is_told || self.fills_every_slot {
            self.item_slots.push(Slot { symbol, exported: true, initial: value });
        }
        if is_told {
            return self.value(SummaryKey::Item(key), Shape::Global(value));
        }
        self.entries.push((SummaryKey::Item(key), Entry::Value(Shape::Global(Atom::Slot(symbol)))));
        self.value(SummaryKey::Symbol(symbol), Shape::Global(value));
    }

    /// Each field has an entry of its own, so that a sibling depends only on those that it reads.
    fn instance(&mut self, instantiator: Atom, count: usize) {
        self.value(SummaryKey::Instantiator, Shape::Global(instantiator));
        let Some((symbol, code)) =
            instantiator.symbol().and_then(|symbol| Some((symbol, self.knowledge.code(symbol)?)))
        else {
            return;
        };
        let fields = match &code.result {
            Shape::Block(fields) => fields.to_vec(),
            Shape::Global(Atom::Data(block)) => self.static_fields(*block),
            _ => Vec::new(),
        };
        for index in 0..count.max(fields.len()) {
            self.value(SummaryKey::Field(index as u32), fields.get(index).cloned().unwrap_or_default());
        }
        let code = Code { result: Shape::Instance(self.knowledge.unit), ..Code::clone(&code) };
        self.knowledge.learn(symbol, Entry::Code(Arc::new(code)));
    }

    fn describe(&mut self, symbol: Symbol, offered: Option<(&Function, &[Function])>, is_dev: bool) {
        let entry = match self.knowledge.entry(symbol).cloned() {
            None | Some(Entry::Conversion(_)) => return,
            Some(Entry::Code(code)) => {
                let is_functor = matches!(code.kind, FunctionKind::Functor | FunctionKind::Instantiator);
                let result = if is_functor || !is_dev { self.published(code.result.clone()) } else { Shape::Unknown };
                let offered = offered.filter(|(function, _)| {
                    !is_dev || (!is_functor && size(&function.body, TINY, self.knowledge).is_some())
                });
                let template = offered.and_then(|(function, group)| self.template(function, group));
                Entry::Code(Arc::new(Code { result, template, ..*code }))
            }
            Some(Entry::Value(shape)) => Entry::Value(self.published(shape)),
            Some(Entry::Data(contents)) => {
                if let Contents::Block(_, fields) = &*contents {
                    fields.iter().filter_map(|field| field.symbol()).for_each(|field| self.reach(field));
                }
                Entry::Data(contents)
            }
        };
        self.entries.push((SummaryKey::Symbol(symbol), entry));
    }

    fn template(&mut self, function: &Function, group: &[Function]) -> Option<Arc<Template>> {
        let group: Vec<_> = group.iter().map(|member| Atom::Closure(member.code)).collect();
        let is_ahead = |code| self.order.get(&code) > self.order.get(&function.code);
        let mut template =
            Arc::unwrap_or_clone(template(function, Atom::Closure(function.code), &group, &is_ahead, self.knowledge)?);
        function.body.each_symbol(&mut |symbol| self.reach(symbol));
        let sites = Sites { function: function.code, spans: Vec::new() };
        let mut normaliser = Normaliser { numbers: FxHashMap::default(), sites };
        normaliser.function(&mut template.function);
        self.sites.extend(Some(normaliser.sites).filter(|sites| !sites.spans.is_empty()));
        Some(Arc::new(template))
    }
}

/// Rids a body of positions and of the unit's numbering, so that only a change to the body changes its stamp.
struct Normaliser {
    numbers: FxHashMap<u32, u32>,
    sites: Sites,
}

/// Whether a backtrace may show the operation.
fn may_raise(op: &Op) -> bool {
    match op {
        Op::Call(_) | Op::Primitive(Primitive::CheckBound, _) => true,
        Op::Primitive(Primitive::Int(op) | Primitive::Word(op, _), _) => matches!(op, IntOp::Div | IntOp::Rem),
        Op::Foreign(foreign, _) => !foreign.no_alloc,
        _ => false,
    }
}

impl Normaliser {
    fn place(&mut self, span: &mut Span, is_site: bool) {
        *span = if is_site && !span.is_none() { self.sites.add(*span) } else { Span::default() };
    }

    fn number(&mut self, id: &mut u32) {
        let next = self.numbers.len() as u32;
        *id = *self.numbers.entry(*id).or_insert(next);
    }

    fn vars(&mut self, vars: &mut [Var]) {
        vars.iter_mut().for_each(|var| self.number(&mut var.id));
    }

    fn operand(&mut self, operand: &mut Atom) {
        if let Atom::Var(var) = operand {
            self.number(&mut var.id);
        }
    }

    fn heading(&mut self, function: &mut Function) {
        (function.span, function.zero_alloc, function.poll_error) = (Span::default(), false, false);
        self.vars(&mut function.parameters);
    }

    fn function(&mut self, function: &mut Function) {
        let whole = function.span;
        self.heading(function);
        function.body.each_block_mut(&mut |block| {
            for Statement { results, op, span } in &mut block.statements {
                self.place(span, may_raise(op) && !op.is_forwarding(*span, whole));
                self.vars(results);
                op.operands_mut(&mut |operand| self.operand(operand));
                match op {
                    Op::Join(Label(label), _) => self.number(label),
                    Op::Functions(functions) => functions.iter_mut().for_each(|function| self.heading(function)),
                    _ => {}
                }
            }
            block.end.operands_mut(&mut |operand| self.operand(operand));
            match &mut block.end {
                End::Jump(Label(label), _) => self.number(label),
                End::TailCall(_, span) => self.place(span, false),
                End::Raise(.., span) => self.place(span, true),
                End::Loop(cycle) => cycle.heads.iter_mut().for_each(|head| {
                    self.number(&mut head.label.0);
                    self.vars(&mut head.parameters);
                }),
                _ => {}
            }
        });
    }
}
