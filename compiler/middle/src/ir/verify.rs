//! Checks the invariants that the passes and code generation rely on: scopes, the arguments of jumps and returns,
//! and the representations of operands.

use pannier_base::deep;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Arity, Atom, Block, Call, Callee, End, Function, Label, Op, Primitive, Repr, Statement, Var};

type Verdict = Result<(), String>;

/// Checks a unit's initialiser and the functions in it. An error describes a fault of the compiler.
pub(crate) fn verify(body: &Block) -> Verdict {
    Verifier::default().block(body, &mut Body { results: &[Repr::Value], labels: FxHashMap::default(), guarded: true })
}

#[derive(Default)]
struct Verifier {
    scope: FxHashSet<Var>,
    bound: Vec<Var>,
}

/// What holds within one function.
struct Body<'a> {
    results: &'a [Repr],
    labels: FxHashMap<Label, Vec<Repr>>,
    /// Whether a tail call would skip a handler.
    guarded: bool,
}

fn require(condition: bool, fault: impl FnOnce() -> String) -> Verdict {
    if condition { Ok(()) } else { Err(fault()) }
}

fn interchangeable(a: Repr, b: Repr) -> bool {
    a == b || (a.is_value() && b.is_value())
}

fn passes(what: &str, arguments: &[Atom], wanted: &[Repr]) -> Verdict {
    let fits =
        arguments.len() == wanted.len() && arguments.iter().zip(wanted).all(|(a, &b)| interchangeable(a.repr(), b));
    require(fits, || format!("{what} passes {arguments:?} for {wanted:?}"))
}

fn reprs(vars: &[Var]) -> Vec<Repr> {
    vars.iter().map(|var| var.repr).collect()
}

fn check_primitive(primitive: Primitive, operands: &[Atom], results: &[Var]) -> Verdict {
    let signature = primitive.signature();
    let variadic = matches!(primitive, Primitive::Alloc(..) | Primitive::AllocFloats(_));
    let count = if variadic { operands.len() } else { signature.operands.len() };
    let wanted: Vec<_> = (0..count).map(|index| signature.operand(index)).collect();
    passes(&format!("{primitive:?}"), operands, &wanted)?;
    let fits = match (signature.result, results) {
        (Some(repr), [result]) => interchangeable(repr, result.repr),
        (None, []) => true,
        _ => false,
    };
    require(fits, || format!("{primitive:?} binds {results:?}"))
}

fn check_call(call: &Call) -> Verdict {
    let fits = match call.callee {
        Callee::Value(_) | Callee::Unboxed(_) => !call.arguments.is_empty(),
        Callee::Direct { arity: Arity::Curried(count) | Arity::Tupled(count), .. } => {
            call.arguments.len() == count as usize
        }
    };
    require(fits, || format!("wrong number of arguments in {call:?}"))
}

impl Verifier {
    fn bind(&mut self, vars: &[Var]) -> Verdict {
        self.bound.extend(vars);
        vars.iter().try_for_each(|&var| require(self.scope.insert(var), || format!("{var:?} is bound twice")))
    }

    fn operand(&self, operand: &Atom, verdict: &mut Verdict) {
        if operand.as_var().is_some_and(|var| !self.scope.contains(&var)) {
            *verdict = Err(format!("{operand:?} is not in scope"));
        }
    }

    fn scoped(&mut self, parameters: &[Var], block: &Block, body: &mut Body) -> Verdict {
        let outer = self.bound.len();
        self.bind(parameters)?;
        deep(|| self.block(block, body))?;
        for var in self.bound.drain(outer..) {
            self.scope.remove(&var);
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, body: &mut Body) -> Verdict {
        block.statements.iter().try_for_each(|statement| self.statement(statement, body))?;
        self.end(&block.end, body)
    }

    fn function(&mut self, function: &Function) -> Verdict {
        require(!function.parameters.is_empty(), || format!("{} has no parameter", function.name))?;
        let mut body = Body { results: &function.results, labels: FxHashMap::default(), guarded: false };
        self.scoped(&function.parameters, &function.body, &mut body)
            .map_err(|fault| format!("{}: {fault}", function.name))
    }

    fn statement(&mut self, Statement { results, op, .. }: &Statement, body: &mut Body) -> Verdict {
        let mut verdict = Ok(());
        op.operands(&mut |operand| self.operand(operand, &mut verdict));
        verdict?;
        match op {
            Op::Primitive(primitive, operands) => check_primitive(*primitive, operands, results)?,
            Op::Call(call) => check_call(call)?,
            Op::Join(label, inner) => {
                body.labels.insert(*label, reprs(results));
                self.scoped(&[], inner, body)?;
                body.labels.remove(label);
            }
            Op::Try(inner) => {
                require(results.len() == 1, || "a handler takes one exception".to_owned())?;
                let outer = std::mem::replace(&mut body.guarded, true);
                self.scoped(&[], inner, body)?;
                body.guarded = outer;
            }
            Op::Functions(functions) if results.is_empty() => {
                functions.iter().try_for_each(|function| Self::default().function(function))?;
            }
            Op::Functions(functions) => {
                require(results.len() == functions.len(), || "each function needs a variable".to_owned())?;
                self.bind(results)?;
                return functions.iter().try_for_each(|function| self.function(function));
            }
            _ => {}
        }
        self.bind(results)
    }

    fn end(&mut self, end: &End, body: &mut Body) -> Verdict {
        let mut verdict = Ok(());
        end.operands(&mut |operand| self.operand(operand, &mut verdict));
        match end {
            End::Return(values) => passes("a return", values, body.results)?,
            End::TailCall(call, _) => {
                require(!body.guarded, || "a tail call under a handler or in an initialiser".to_owned())?;
                check_call(call)?;
            }
            End::Jump(label, arguments) => {
                passes("a jump", arguments, body.labels.get(label).ok_or(format!("{label:?} is not in scope"))?)?;
            }
            End::Loop(cycle) => {
                body.labels.extend(cycle.heads.iter().map(|head| (head.label, reprs(&head.parameters))));
                self.scoped(&[], &cycle.entry, body)?;
                cycle.heads.iter().try_for_each(|head| self.scoped(&head.parameters, &head.body, body))?;
                for head in &cycle.heads {
                    body.labels.remove(&head.label);
                }
                return verdict;
            }
            End::Switch(switch) => {
                require(switch.cases.is_sorted_by(|a, b| a.0 < b.0), || {
                    "a switch's cases are out of order".to_owned()
                })?;
            }
            End::If(..) | End::Raise(..) | End::Unreachable => {}
        }
        end.blocks(&mut |block| {
            verdict = std::mem::replace(&mut verdict, Ok(())).and_then(|()| self.scoped(&[], block, body))
        });
        verdict
    }
}
