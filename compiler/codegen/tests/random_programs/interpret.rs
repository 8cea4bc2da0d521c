//! The meaning of the part of the closed IR that the generator uses.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use pannier_middle::ir::closed::Unit;
use pannier_middle::ir::{Atom, Block, Call, Callee, Comparison, End, IntOp, Label, Op, Primitive, Symbol, Var};

#[derive(Clone)]
enum Value {
    Integer(i64),
    /// Boxed or not.
    Float(f64),
    Block(Rc<RefCell<Vec<Value>>>),
    Closure {
        code: Symbol,
        arity: usize,
        captures: Vec<Value>,
        arguments: Vec<Value>,
    },
}

enum Exit {
    Return(Value),
    Raise(Value),
    Jump(Label, Vec<Value>),
}

struct Interpreter<'a> {
    unit: &'a Unit,
    output: Vec<u8>,
}

struct Variables(Vec<Value>);

impl Variables {
    fn get(&self, atom: &Atom) -> Value {
        match *atom {
            Atom::Var(var) => self.0[var.index()].clone(),
            Atom::Int(n) | Atom::Word(n) => Value::Integer(n),
            Atom::Float(bits) => Value::Float(f64::from_bits(bits)),
            _ => panic!("not generated"),
        }
    }

    fn all(&self, atoms: &[Atom]) -> Vec<Value> {
        atoms.iter().map(|atom| self.get(atom)).collect()
    }

    fn integer(&self, atom: &Atom) -> i64 {
        if let Value::Integer(n) = self.get(atom) { n } else { panic!("not an integer") }
    }

    fn set<'a>(&mut self, vars: impl IntoIterator<Item = &'a Var>, values: Vec<Value>) {
        vars.into_iter().zip(values).for_each(|(var, value)| self.0[var.index()] = value);
    }
}

pub fn output(unit: &Unit) -> Vec<u8> {
    let mut interpreter = Interpreter { unit, output: Vec::new() };
    assert!(interpreter.run(Symbol::initialiser(unit.path), Vec::new()).is_ok());
    interpreter.output
}

impl Interpreter<'_> {
    fn run(&mut self, code: Symbol, arguments: Vec<Value>) -> Result<Value, Value> {
        let function = self.unit.functions.iter().find(|function| function.code == code).unwrap();
        let mut variables = Variables(vec![Value::Integer(0); function.bound as usize]);
        variables.set(function.parameters.iter().chain(&function.closure), arguments);
        match self.block(&function.body, &mut variables) {
            Exit::Return(value) => Ok(value),
            Exit::Raise(exception) => Err(exception),
            Exit::Jump(..) => panic!("a jump out of a function"),
        }
    }

    fn call(&mut self, call: &Call, variables: &Variables) -> Result<Value, Value> {
        match call.callee {
            Callee::Direct { code, .. } => self.run(code, variables.all(&call.arguments)),
            Callee::Unboxed(_) => unreachable!("no generated closure has a second entry"),
            Callee::Value(closure) => {
                variables.all(&call.arguments).into_iter().try_fold(variables.get(&closure), |mut closure, argument| {
                    let Value::Closure { code, arity, arguments, .. } = &mut closure else { panic!("not a closure") };
                    arguments.push(argument);
                    if arguments.len() < *arity {
                        return Ok(closure);
                    }
                    let (code, arguments) = (*code, std::mem::take(arguments));
                    self.run(code, [arguments, vec![closure]].concat())
                })
            }
        }
    }

    fn block(&mut self, block: &Block, variables: &mut Variables) -> Exit {
        for statement in &block.statements {
            let values = match &statement.op {
                Op::Primitive(op, operands) => vec![primitive(*op, variables.all(operands))],
                Op::Call(call) => match self.call(call, variables) {
                    Ok(value) => vec![value],
                    Err(exception) => return Exit::Raise(exception),
                },
                Op::Foreign(_, operands) => {
                    self.output.push(variables.integer(&operands[0]) as u8);
                    Vec::new()
                }
                Op::Join(label, body) => match self.block(body, variables) {
                    Exit::Jump(target, values) if target == *label => values,
                    exit => return exit,
                },
                Op::Try(body) => match self.block(body, variables) {
                    Exit::Raise(exception) => vec![exception],
                    exit => return exit,
                },
                Op::Closures(closures) => {
                    let (code, arity, captures) =
                        (closures[0].code, closures[0].arity.arguments(), variables.all(&closures[0].captures));
                    vec![Value::Closure { code, arity, captures, arguments: Vec::new() }]
                }
                _ => panic!("not generated"),
            };
            variables.set(&statement.results, values);
        }
        self.end(&block.end, variables)
    }

    fn end(&mut self, end: &End, variables: &mut Variables) -> Exit {
        match end {
            End::Return(results) => Exit::Return(variables.get(&results[0])),
            End::TailCall(call, _) => self.call(call, variables).map_or_else(Exit::Raise, Exit::Return),
            End::Jump(label, arguments) => Exit::Jump(*label, variables.all(arguments)),
            End::Raise(exception, ..) => Exit::Raise(variables.get(exception)),
            End::If(test, arms) => self.block(&arms[usize::from(variables.integer(test) == 0)], variables),
            End::Switch(switch) => {
                let case = switch.cases.iter().find(|(key, _)| *key == variables.integer(&switch.scrutinee));
                self.block(case.map(|(_, body)| body).or(switch.default.as_ref()).unwrap(), variables)
            }
            End::Loop(body) => {
                let (head, mut exit) = (&body.heads[0], self.block(&body.entry, variables));
                loop {
                    match exit {
                        Exit::Jump(label, values) if label == head.label => variables.set(&head.parameters, values),
                        exit => return exit,
                    }
                    exit = self.block(&head.body, variables);
                }
            }
            End::Unreachable => panic!("not generated"),
        }
    }
}

fn arithmetic(op: IntOp, a: i64, b: i64, spare_bits: u32) -> i64 {
    let result = match op {
        IntOp::Add => a.wrapping_add(b),
        IntOp::Sub => a.wrapping_sub(b),
        IntOp::Mul => a.wrapping_mul(b),
        IntOp::Div => a.wrapping_div(b),
        IntOp::Rem => a.wrapping_rem(b),
        IntOp::And => a & b,
        IntOp::Or => a | b,
        IntOp::Xor => a ^ b,
        IntOp::ShiftLeft => a << b,
        IntOp::ShiftRight => a >> b,
        IntOp::ShiftRightUnsigned => ((a as u64 & u64::MAX >> spare_bits) >> b) as i64,
    };
    result << spare_bits >> spare_bits
}

fn holds(comparison: Comparison, order: Option<Ordering>) -> Value {
    Value::Integer(i64::from(match comparison {
        Comparison::Equal => order == Some(Ordering::Equal),
        Comparison::NotEqual => order != Some(Ordering::Equal),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterEqual => order.is_some_and(Ordering::is_ge),
    }))
}

fn primitive(op: Primitive, operands: Vec<Value>) -> Value {
    use Value::{Block, Closure, Float, Integer};
    match (op, &operands[..]) {
        (Primitive::Int(op), &[Integer(a), Integer(b)]) => Integer(arithmetic(op, a, b, 1)),
        (Primitive::Word(op, _), &[Integer(a), Integer(b)]) => Integer(arithmetic(op, a, b, 0)),
        (Primitive::IntCompare(comparison), [Integer(a), Integer(b)]) => holds(comparison, a.partial_cmp(b)),
        (Primitive::FloatCompare(comparison), [Float(a), Float(b)]) => holds(comparison, a.partial_cmp(b)),
        (Primitive::IntOrder, [Integer(a), Integer(b)]) => Integer(a.cmp(b) as i64),
        (Primitive::TagInt, &[Integer(word)]) => Integer(word << 1 >> 1),
        (Primitive::WordToFloat, &[Integer(word)]) => Float(word as f64),
        (Primitive::FloatToWord, &[Float(x)]) => {
            Integer(if x < i64::MAX as f64 || cfg!(target_arch = "aarch64") { x as i64 } else { i64::MIN })
        }
        (Primitive::Float(_), &[Float(a), Float(b)]) => Float(a + b),
        (Primitive::UntagInt | Primitive::Box(_) | Primitive::Unbox(_), [value]) => value.clone(),
        (Primitive::Alloc(..) | Primitive::AllocFloats(_), _) => Block(Rc::new(RefCell::new(operands))),
        (Primitive::Field(index, _), [Block(block)]) => block.borrow()[index as usize].clone(),
        (Primitive::ArrayGet(_), [Block(block), Integer(index)]) => block.borrow()[*index as usize].clone(),
        (Primitive::SetField { index, .. }, [Block(block), value]) => {
            std::mem::replace(&mut block.borrow_mut()[index as usize], value.clone())
        }
        (Primitive::Capture(_, index), [Closure { captures, .. }]) => captures[index as usize].clone(),
        _ => panic!("{op:?} is not generated for these operands"),
    }
}
