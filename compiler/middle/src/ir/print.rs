//! The IR as text, for `inspect ir` and for tests. Variables are numbered in order of appearance in each top-level
//! function, so the text does not depend on what the passes numbered and threw away.

use std::fmt::{self, Write};

use pannier_base::deep;
use rustc_hash::FxHashMap;

use super::closed::{self, Contents};
use super::{Atom, Block, Call, Callee, End, Function, FunctionKind, Label, Number, Op, Repr, Statement, Var};

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
    numbers: FxHashMap<u32, usize>,
}

/// Deeper blocks are not indented further, or the text of a long `else if` chain would be quadratic.
const DEEPEST_INDENT: usize = 40;

fn suffix(repr: Repr) -> &'static str {
    match repr {
        Repr::Value | Repr::Of(_) => "",
        Repr::Int => ":int",
        Repr::Boxed(Number::Float) => ":float",
        Repr::Boxed(Number::Int32) => ":int32",
        Repr::Boxed(Number::Int64) => ":int64",
        Repr::Boxed(Number::Nativeint) => ":nativeint",
        Repr::Word => ":word#",
        Repr::Float => ":float#",
    }
}

impl Printer {
    fn line(&mut self, line: &str) {
        let _ = writeln!(self.text, "{:indent$}{line}", "", indent = 2 * self.depth.min(DEEPEST_INDENT));
    }

    fn number(&mut self, id: u32) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(id).or_insert(next)
    }

    fn label(&mut self, label: Label) -> String {
        format!("k{}", self.number(label.0))
    }

    fn binders(&mut self, vars: &[Var]) -> String {
        vars.iter().map(|var| format!("v{}{}", self.number(var.id), suffix(var.repr))).collect::<Vec<_>>().join(", ")
    }

    fn atom(&mut self, atom: Atom) -> String {
        match atom {
            Atom::Var(var) => format!("v{}", self.number(var.id)),
            Atom::Int(value) => value.to_string(),
            Atom::Word(value) => format!("#{value}"),
            Atom::Float(bits) => format!("#{:?}", f64::from_bits(bits)),
            Atom::Data(symbol) | Atom::Closure(symbol) => format!("&{symbol}"),
            Atom::Slot(symbol) => format!("*{symbol}"),
        }
    }

    fn atoms(&mut self, atoms: &[Atom]) -> String {
        atoms.iter().map(|&atom| self.atom(atom)).collect::<Vec<_>>().join(", ")
    }

    fn call(&mut self, call: &Call) -> String {
        let callee = match call.callee {
            Callee::Value(closure) => format!("apply {}", self.atom(closure)),
            Callee::Unboxed(closure) => format!("enter {}", self.atom(closure)),
            Callee::Direct { code, closure: None, .. } => format!("call {code}"),
            Callee::Direct { code, closure: Some(closure), .. } => format!("call {code}[{}]", self.atom(closure)),
        };
        format!("{callee}({})", self.atoms(&call.arguments))
    }

    fn nested(&mut self, heading: &str, block: &Block) {
        self.line(heading);
        self.depth += 1;
        deep(|| self.block(block));
        self.depth -= 1;
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.end(&block.end);
    }

    fn function(&mut self, bound_to: Option<Var>, function: &Function) {
        let outer = bound_to.is_none().then(|| std::mem::take(&mut self.numbers));
        let binding = bound_to.map(|var| format!("{} = ", self.binders(&[var]))).unwrap_or_default();
        let kind = match function.kind {
            FunctionKind::Plain if function.tupled => "tupled function",
            FunctionKind::Plain => "function",
            FunctionKind::Functor => "functor",
            FunctionKind::Instantiator => "instantiator",
            FunctionKind::Worker => "worker",
        };
        let name =
            if function.code.as_str().is_empty() { function.name.to_string() } else { function.code.to_string() };
        let parameters = self.binders(&function.parameters);
        self.nested(&format!("{binding}{kind} {name}({parameters})"), &function.body);
        if let Some(outer) = outer {
            self.numbers = outer;
        }
    }

    fn statement(&mut self, Statement { results, op, .. }: &Statement) {
        let text = match op {
            Op::Functions(functions) => {
                return functions.iter().enumerate().for_each(|(i, f)| self.function(results.get(i).copied(), f));
            }
            Op::Join(label, body) => {
                let label = self.label(*label);
                self.nested("do", body);
                let parameters = self.binders(results);
                return self.line(&format!("{label}({parameters}):"));
            }
            Op::Try(body) => {
                self.nested("try", body);
                let exception = self.binders(results);
                return self.line(&format!("catch({exception}):"));
            }
            Op::Section(_) | Op::Name(..) | Op::Type(_) => return,
            Op::Primitive(primitive, operands) => format!("{primitive:?} {}", self.atoms(operands)),
            Op::Call(call) => self.call(call),
            Op::Foreign(function, operands) => format!("foreign {}({})", function.name, self.atoms(operands)),
            Op::Store(slot, value) => format!("*{slot} <- {}", self.atom(*value)),
            Op::Closures(closures) => {
                let print = |closure: &closed::Closure| format!("{}[{}]", closure.code, self.atoms(&closure.captures));
                format!("closure {}", closures.iter().map(print).collect::<Vec<_>>().join(", "))
            }
            Op::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
            Op::Item(unit, key) => format!("item {unit}.{}", key.name),
            Op::Instantiator(unit) => format!("instantiator {unit}"),
            Op::Instance(unit, value) => format!("instance {unit} {}", self.atom(*value)),
            Op::Define(name, value) => format!("define {name} {}", self.atom(*value)),
        };
        let line = if results.is_empty() { text } else { format!("{} = {text}", self.binders(results)) };
        self.line(line.trim_end());
    }

    fn end(&mut self, end: &End) {
        let line = match end {
            End::Return(values) => format!("return {}", self.atoms(values)),
            End::TailCall(call, _) => format!("tail {}", self.call(call)),
            End::Jump(label, arguments) => format!("jump {}({})", self.label(*label), self.atoms(arguments)),
            End::Raise(exception, ..) => format!("raise {}", self.atom(*exception)),
            End::Unreachable => "unreachable".to_owned(),
            End::If(test, arms) => {
                let test = self.atom(*test);
                self.nested(&format!("if {test}"), &arms[0]);
                return self.nested("else", &arms[1]);
            }
            End::Switch(switch) => {
                let scrutinee = self.atom(switch.scrutinee);
                self.line(&format!("switch {scrutinee}"));
                switch.cases.iter().for_each(|(value, case)| self.nested(&format!("case {value}"), case));
                return switch.default.iter().for_each(|default| self.nested("default", default));
            }
            End::Loop(cycle) => {
                deep(|| self.block(&cycle.entry));
                for head in &cycle.heads {
                    let heading = format!("loop {}({})", self.label(head.label), self.binders(&head.parameters));
                    self.nested(&heading, &head.body);
                }
                return;
            }
        };
        self.line(&line);
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::default();
        printer.block(self);
        f.write_str(&printer.text)
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(tag, fields) => write!(f, "block {tag} [{}]", Printer::default().atoms(fields)),
            Self::Floats(fields) => write!(f, "{:?}", fields.iter().copied().map(f64::from_bits).collect::<Vec<_>>()),
            Self::String(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
            Self::Boxed(Number::Float, bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Self::Boxed(number, bits) => write!(f, "{}{}", *bits as i64, suffix(Repr::Boxed(*number))),
        }
    }
}

impl fmt::Display for closed::Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::default();
        let closure = self.closure.map(|var| format!("[{}]", printer.binders(&[var]))).unwrap_or_default();
        let heading = format!("function {}{closure}({})", self.code, printer.binders(&self.parameters));
        printer.nested(&heading, &self.body);
        f.write_str(&printer.text)
    }
}

impl fmt::Display for closed::Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for data in &self.data {
            writeln!(f, "data {} = {}", data.symbol, data.contents)?;
        }
        for slot in &self.slots {
            writeln!(f, "slot {} = {}", slot.symbol, Printer::default().atom(slot.initial))?;
        }
        self.functions.iter().try_for_each(|function| write!(f, "{function}"))
    }
}
