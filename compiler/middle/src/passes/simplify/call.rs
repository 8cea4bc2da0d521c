//! Applications: direct where the function is known, split where they have too many arguments, and turned into
//! functions where they have too few.

use std::sync::Arc;

use pannier_base::{Name, Span};

use super::control::Exit;
use super::facts::Fact;
use super::{Frame, Simplifier};
use crate::Profile;
use crate::ir::{
    Arity, Atom, Atoms, BlockKind, Call, Callee, End, Function, FunctionKind, Inline, Mutability, Op, Primitive, Repr,
    Symbol, Vars, atoms,
};
use crate::summary::{Code, Shape};

/// What surrounds an application.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// The copy in which it stands.
    pub frame: &'a Frame,
    /// The source's arguments, while they are those of the function that is applied.
    pub sources: &'a [Atom],
    pub results: &'a [Repr],
    pub exit: Exit,
    pub inline: Inline,
    pub span: Span,
}

/// A function whose code is known.
pub(super) struct Known {
    pub symbol: Symbol,
    pub code: Arc<Code>,
    /// Absent for a static function.
    pub closure: Option<Atom>,
    /// The bound on its free variables, if they are all in scope, so that its body may be copied here.
    pub outer: Option<u32>,
}

impl Simplifier<'_, '_> {
    /// A direct call of the source is resolved anew, since copying a function gives it another symbol.
    pub(super) fn call(&mut self, frame: &Frame, call: &Call, results: &[Repr], exit: Exit, span: Span) -> End {
        let site =
            Site { frame, sources: &call.arguments, results, exit, inline: call.inline, span: self.span(frame, span) };
        let function = self.atom(frame, call.callee.function());
        let arguments = self.atoms(frame, &call.arguments);
        if let Callee::Unboxed(_) = call.callee {
            let call = Call { callee: Callee::Unboxed(function), ..Call::new(function, &arguments) };
            return self.emit_call(call, Shape::Unknown, site);
        }
        let Callee::Direct { arity: arity @ Arity::Tupled(_), .. } = call.callee else {
            return self.apply(function, &arguments, site);
        };
        match self.known(function).filter(|known| known.code.arity == arity) {
            Some(known) => self.saturated(&known, arguments, site),
            None => {
                let tuple = self.primitive(Primitive::Alloc(0, BlockKind::Immutable), &arguments, None, site.span);
                self.apply(function, &[tuple], site)
            }
        }
    }

    pub(super) fn known(&mut self, function: Atom) -> Option<Known> {
        let (symbol, closure, outer) = match (function, self.facts.of(function)) {
            (Atom::Closure(symbol), _) => (symbol, None, Some(0)),
            (_, Fact::Function { code, outer }) => (*code, Some(function), Some(*outer)),
            (_, Fact::Shape(Shape::Closure(code))) => (*code, Some(function), None),
            (Atom::Slot(slot), _) => {
                let Shape::Closure(code) = self.knowledge.slot(slot) else { return None };
                (code, Some(function), None)
            }
            _ => return None,
        };
        Some(Known { symbol, code: self.knowledge.code(symbol)?, closure, outer })
    }

    fn apply(&mut self, function: Atom, arguments: &[Atom], site: Site) -> End {
        let Some(known) = self.known(function) else {
            return self.emit_call(Call::new(function, arguments), Shape::Unknown, site);
        };
        let Some((now, later)) = arguments.split_at_checked(known.code.arity.arguments()) else {
            return self.partial(function, &known, arguments, site);
        };
        let now = match known.code.arity {
            Arity::Curried(_) => now.into(),
            Arity::Tupled(count) => (0..count)
                .map(|index| self.primitive(Primitive::Field(index, Mutability::Immutable), now, None, site.span))
                .collect(),
        };
        if later.is_empty() {
            return self.saturated(&known, now, site);
        }
        let results = &[Repr::Value];
        match self.joined(results, site.span, |this, exit| this.saturated(&known, now, Site { results, exit, ..site }))
        {
            Ok(function) => pannier_base::deep(|| {
                let sources = site.sources.get(arguments.len() - later.len()..).unwrap_or_default();
                self.apply(self.facts.refine(function[0]), later, Site { sources, ..site })
            }),
            Err(end) => end,
        }
    }

    fn saturated(&mut self, known: &Known, arguments: Atoms, site: Site) -> End {
        self.inline(known, &arguments, site).unwrap_or_else(|| {
            let callee = Callee::Direct { code: known.symbol, arity: known.code.arity, closure: known.closure };
            self.emit_call(
                Call { callee, arguments, inline: site.inline, short_of: None },
                known.code.result.clone(),
                site,
            )
        })
    }

    /// In release, a partial application becomes a function of the missing arguments: one flat closure, which is
    /// gone if it is called or inlined here. In dev that would be one more function to compile.
    fn partial(&mut self, function: Atom, known: &Known, given: &[Atom], site: Site) -> End {
        if self.profile == Profile::Dev {
            let call = Call { short_of: Some(known.code.arity), ..Call::new(function, given) };
            return self.emit_call(call, Shape::Unknown, site);
        }
        let mut frame = Frame { outer: self.supply.bound(), depth: site.frame.depth + 1, ..Frame::root() };
        // Knowing its numbers, it can have a second entry.
        let repr = |position: usize| match known.code.template.as_ref().map(|it| it.function.parameters[position].repr)
        {
            Some(boxed @ Repr::Boxed(_)) => boxed,
            _ => Repr::Value,
        };
        let missing: Vec<_> = (given.len()..known.code.arity.arguments()).map(|it| self.supply.var(repr(it))).collect();
        let body = End::TailCall(Call::new(function, &[given, &atoms(&missing)].concat()), site.span);
        let mut rest = Function::new(Name::from(Function::PARTIAL), missing, body.into(), site.span);
        if known.code.kind == FunctionKind::Functor {
            rest.kind = FunctionKind::Functor;
        }
        let name = self.supply.var(Repr::Value);
        let closure = self.functions(&mut frame, &[rest], &[name], site.span);
        self.leave(site.exit, closure)
    }

    fn emit_call(&mut self, mut call: Call, result: Shape, site: Site) -> End {
        call.inline = site.inline;
        if site.exit == Exit::Return {
            self.returns(result);
            return End::TailCall(call, site.span);
        }
        let results: Vars = site.results.iter().map(|&repr| self.supply.var(repr)).collect();
        self.emit(&results, Op::Call(call), site.span);
        self.facts.clobber();
        match (result, &results[..]) {
            // Only modules are replaced: for other constants it would turn a tail call into a call and a return.
            (Shape::Global(module @ Atom::Data(_)), [_]) if self.place.once => {
                self.leave(site.exit, [module][..].into())
            }
            (shape @ (Shape::Closure(_) | Shape::Block(_) | Shape::Instance(_)), &[result]) => {
                self.facts.state(result, Fact::Shape(shape));
                self.leave(site.exit, atoms(&results))
            }
            _ => self.leave(site.exit, atoms(&results)),
        }
    }
}
