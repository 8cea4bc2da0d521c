//! Well-typed random programs that always end: functions call only earlier ones, and loops count down.

use pannier_base::{Name, Span, UnitPath};
use pannier_middle::ir::closed::{Closure, Function, Unit};
use pannier_middle::ir::{
    Arity, ArrayKind, Atom, Atoms, Block, BlockKind, Call, Callee, Comparison, End, FloatOp, Foreign, Head, Inline,
    IntOp, Label, Loop, Mutability, Number, Op, Primitive, Repr, Statement, Supply, Switch, Symbol, Trace, Var, Width,
};

const FUNCTIONS: usize = 40;
const MAX_ARGUMENTS: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Word,
    Float,
    BoxedFloat,
    /// A mutable block of an integer and a boxed float. It also serves as the exception.
    Cell,
    /// A closure that gives an integer after this many more, however they are grouped.
    Function(u32),
}

impl Type {
    fn repr(self) -> Repr {
        match self {
            Self::Int => Repr::Int,
            Self::Word => Repr::Word,
            Self::Float => Repr::Float,
            Self::BoxedFloat | Self::Cell | Self::Function(_) => Repr::Value,
        }
    }
}

#[derive(Default)]
struct Generator {
    state: u64,
    supply: Supply,
    scope: Vec<(Var, Type)>,
    labels: Vec<(Label, Vec<Type>)>,
    statements: Vec<Statement>,
    try_depth: usize,
    /// The parameters of the functions so far. Each returns an integer.
    callable: Vec<Vec<Type>>,
}

fn symbol(name: &str) -> Symbol {
    Symbol::in_unit(UnitPath::new("Random"), name)
}

/// The function that takes the first `arity` of `total` integers.
fn stage(arity: u32, total: u32) -> Closure {
    Closure {
        code: symbol(&format!("stage_{arity}_{total}")),
        arity: Arity::Curried(arity),
        unboxing: None,
        captures: Vec::new(),
    }
}

pub fn unit(seed: u64) -> Unit {
    let mut generator = Generator { state: seed, ..Generator::default() };
    let stages = (1..=MAX_ARGUMENTS).flat_map(|total| (1..=total).map(move |arity| (arity, total)));
    let mut functions: Vec<_> = stages.map(|(arity, total)| generator.stage(arity, total)).collect();
    functions.extend((0..FUNCTIONS).map(|_| generator.random_function()));
    functions.push(generator.initialiser());
    Unit { functions, ..Unit::empty(UnitPath::new("Random")) }
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn types(&mut self, most: usize) -> Vec<Type> {
        let choices = [
            Type::Int,
            Type::Int,
            Type::Word,
            Type::Float,
            Type::BoxedFloat,
            Type::Cell,
            Type::Cell,
            Type::Function(3),
        ];
        (0..self.below(most + 1)).map(|_| self.pick(&choices)).collect()
    }

    fn declare(&mut self, types: &[Type]) -> Vec<Var> {
        let vars: Vec<_> = types.iter().map(|ty| self.supply.var(ty.repr())).collect();
        self.scope.extend(vars.iter().copied().zip(types.iter().copied()));
        vars
    }

    fn push(&mut self, types: &[Type], op: Op) -> Vec<Var> {
        let results = self.declare(types);
        self.statements.push(Statement { results: results[..].into(), op, span: Span::default() });
        results
    }

    fn bind(&mut self, ty: Type, op: Op) -> Atom {
        self.push(&[ty], op)[0].into()
    }

    fn primitive(&mut self, ty: Type, primitive: Primitive, operands: &[Atom]) -> Atom {
        self.bind(ty, Op::Primitive(primitive, operands.into()))
    }

    fn on_any(&mut self, ty: Type, primitive: Primitive, types: &[Type]) -> Atom {
        let operands = self.atoms(types);
        self.primitive(ty, primitive, &operands)
    }

    /// Something of this type, usually from the scope.
    fn atom(&mut self, ty: Type) -> Atom {
        let candidates: Vec<_> = self.scope.iter().filter(|entry| entry.1 == ty).map(|entry| entry.0).collect();
        if !candidates.is_empty() && self.below(6) != 0 {
            return self.pick(&candidates).into();
        }
        match ty {
            Type::Int => Atom::Int(self.pick(&[0, 1, -1, 2, 3, 7, 8, 10, -5, 1 << 40, (1 << 62) - 1, -1 << 62])),
            Type::Word => Atom::Word(self.pick(&[1, -1, 6, 16, 0x6000_0008, i64::MIN, i64::MAX])),
            Type::Float => Atom::float(self.pick(&[0.5, -3.0, 1e9])),
            Type::BoxedFloat => self.on_any(ty, Primitive::Box(Number::Float), &[Type::Float]),
            Type::Cell => {
                let mut fields = self.atoms(&[Type::Int, Type::BoxedFloat]);
                fields.resize(self.pick(&[2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 40, 40, 120, 120, 300]), fields[1]);
                self.primitive(ty, Primitive::Alloc(0, BlockKind::Mutable), &fields)
            }
            Type::Function(total) => {
                let closure = stage(1 + self.below(total as usize) as u32, total);
                let captures = self.atoms(&[Type::Word, Type::Cell]).to_vec();
                self.bind(ty, Op::Closures(vec![Closure { captures, ..closure }]))
            }
        }
    }

    fn atoms(&mut self, types: &[Type]) -> Atoms {
        types.iter().map(|&ty| self.atom(ty)).collect()
    }

    /// A block, whose bindings go out of scope at its end.
    fn nested(&mut self, fill: impl FnOnce(&mut Self) -> End) -> Block {
        let (outer, scope, labels) = (std::mem::take(&mut self.statements), self.scope.len(), self.labels.len());
        let end = fill(self);
        self.scope.truncate(scope);
        self.labels.truncate(labels);
        Block { statements: std::mem::replace(&mut self.statements, outer), end }
    }

    fn block(&mut self, depth: usize) -> Block {
        self.nested(|this| {
            (0..this.below(5)).for_each(|_| this.statement(depth));
            this.end(depth)
        })
    }

    fn direct_call(&mut self, index: usize) -> Call {
        let arguments = self.atoms(&self.callable[index].clone());
        let (code, arity) = (symbol(&format!("f{index}")), Arity::Curried(arguments.len() as u32));
        Call {
            callee: Callee::Direct { code, arity, closure: None },
            arguments,
            inline: Inline::Default,
            short_of: None,
        }
    }

    /// A call that gives an integer. Only the first few functions are called, which keeps running times small.
    fn call(&mut self) -> Call {
        if !self.callable.is_empty() && self.below(2) == 0 {
            let index = self.below(self.callable.len().min(8));
            return self.direct_call(index);
        }
        let mut lacking = self.pick(&[3, 3, 3, 1, 2, 4, 4, 5, 5, 5, 6, 7, 8, MAX_ARGUMENTS]);
        let mut function = self.atom(Type::Function(lacking));
        loop {
            let count = 1 + self.below(lacking as usize) as u32;
            let call = Call::new(function, &self.atoms(&vec![Type::Int; count as usize]));
            lacking -= count;
            if lacking == 0 {
                return call;
            }
            function = self.bind(Type::Function(lacking), Op::Call(call));
        }
    }

    fn arithmetic(&mut self) -> Atom {
        use {IntOp::*, Type::*};
        let op = self.pick(&[
            Add,
            Add,
            Add,
            Sub,
            Sub,
            Mul,
            Mul,
            Div,
            Rem,
            And,
            Or,
            Xor,
            ShiftLeft,
            ShiftRight,
            ShiftRightUnsigned,
        ]);
        let (ty, primitive, width) = match self.below(4) {
            0 => (Word, Primitive::Word(op, Width::Bits64), 64),
            _ => (Int, Primitive::Int(op), 63),
        };
        let [a, mut b] = [self.atom(ty), self.atom(ty)];
        let constant = |n| if ty == Word { Atom::Word(n) } else { Atom::Int(n) };
        let with = |op| if ty == Word { Primitive::Word(op, Width::Bits64) } else { Primitive::Int(op) };
        b = match (op, b) {
            (Div | Rem, Atom::Var(_) | Atom::Int(0)) => self.primitive(ty, with(Or), &[b, constant(1)]),
            (ShiftLeft | ShiftRight | ShiftRightUnsigned, Atom::Var(_)) => {
                self.primitive(ty, with(And), &[b, constant(31)])
            }
            (ShiftLeft | ShiftRight | ShiftRightUnsigned, _) => constant(self.below(width) as i64),
            _ => b,
        };
        self.primitive(ty, primitive, &[a, b])
    }

    fn operation(&mut self) -> Atom {
        use Type::*;
        let comparison =
            self.pick(&[Comparison::Equal, Comparison::NotEqual, Comparison::Less, Comparison::GreaterEqual]);
        match self.below(15) {
            0 => self.on_any(Int, Primitive::IntCompare(comparison), &[Int, Int]),
            1 => self.on_any(Int, Primitive::FloatCompare(comparison), &[Float, Float]),
            2 => self.on_any(Int, Primitive::IntOrder, &[Int, Int]),
            3 => self.on_any(Int, Primitive::TagInt, &[Word]),
            4 => self.on_any(Word, Primitive::UntagInt, &[Int]),
            5 => self.on_any(Float, Primitive::WordToFloat, &[Word]),
            6 => self.on_any(Word, Primitive::FloatToWord, &[Float]),
            7 => self.on_any(Float, Primitive::Float(FloatOp::Add), &[Float, Float]),
            8 => self.on_any(Float, Primitive::Unbox(Number::Float), &[BoxedFloat]),
            9 => self.on_any(Int, Primitive::Field(0, Mutability::Mutable), &[Cell]),
            10 => self.on_any(BoxedFloat, Primitive::Field(1, Mutability::Mutable), &[Cell]),
            11 => {
                let floats = self.atoms(&[Float, Float]);
                let array = Atom::Var(self.supply.var(Repr::Value));
                let op = Op::Primitive(Primitive::AllocFloats(Mutability::Mutable), floats);
                self.statements.push(Statement {
                    results: array.as_var().into_iter().collect(),
                    op,
                    span: Span::default(),
                });
                self.primitive(BoxedFloat, Primitive::ArrayGet(ArrayKind::Generic), &[array, Atom::Int(1)])
            }
            _ => self.arithmetic(),
        }
    }

    fn statement(&mut self, depth: usize) {
        match self.below(if depth == 0 { 9 } else { 13 }) {
            0 | 1 => {
                let call = self.call();
                self.bind(Type::Int, Op::Call(call));
            }
            2 => {
                let operands = self.atoms(&[Type::Cell, Type::BoxedFloat]);
                self.push(&[], Op::Primitive(Primitive::SetField { index: 1, immediate: false }, operands));
            }
            3 => drop(self.atoms(&[Type::Cell, Type::BoxedFloat, Type::Cell])),
            4..=8 => drop(self.operation()),
            9 => {
                self.try_depth += 1;
                let body = self.block(depth - 1);
                self.try_depth -= 1;
                self.push(&[Type::Cell], Op::Try(Box::new(body)));
            }
            _ => {
                let (label, types) = (self.supply.label(), self.types(3));
                self.labels.push((label, types.clone()));
                let body = self.block(depth - 1);
                self.labels.pop();
                self.push(&types, Op::Join(label, Box::new(body)));
            }
        }
    }

    /// An integer that depends on something of each kind.
    fn digest(&mut self) -> Atom {
        let float = self.on_any(Type::Float, Primitive::Unbox(Number::Float), &[Type::BoxedFloat]);
        let word = self.primitive(Type::Word, Primitive::FloatToWord, &[float]);
        let parts = [
            self.primitive(Type::Int, Primitive::TagInt, &[word]),
            self.on_any(Type::Int, Primitive::TagInt, &[Type::Word]),
            self.on_any(Type::Int, Primitive::Field(0, Mutability::Mutable), &[Type::Cell]),
        ];
        let first = self.atom(Type::Int);
        self.mix(first, &parts)
    }

    fn mix(&mut self, first: Atom, rest: &[Atom]) -> Atom {
        rest.iter().fold(first, |sum, &part| {
            let scaled = self.primitive(Type::Int, Primitive::Int(IntOp::Mul), &[sum, Atom::Int(31)]);
            self.primitive(Type::Int, Primitive::Int(IntOp::Add), &[scaled, part])
        })
    }

    fn end(&mut self, depth: usize) -> End {
        match self.below(if depth == 0 { 9 } else { 16 }) {
            0 => End::Raise(self.atom(Type::Cell), Trace::Start, Span::default()),
            1 if self.try_depth == 0 => End::TailCall(self.call(), Span::default()),
            2..=8 if !self.labels.is_empty() => {
                let back = self.pick(&[1, 1, 1, 2, 3]);
                let (label, types) = self.labels[self.labels.len().saturating_sub(back)].clone();
                End::Jump(label, self.atoms(&types))
            }
            1..=8 => End::value(self.digest()),
            9..=12 => {
                let test = self.on_any(Type::Int, Primitive::IntCompare(Comparison::Less), &[Type::Int, Type::Int]);
                End::branch(test, self.block(depth - 1), self.block(depth - 1))
            }
            13 => {
                let any = self.atom(Type::Int);
                let scrutinee = self.primitive(Type::Int, Primitive::Int(IntOp::Rem), &[any, Atom::Int(6)]);
                let keys: Vec<_> = (-5..6).chain([1000]).filter(|_| self.below(2) == 0).collect();
                let cases = keys.into_iter().map(|key| (key, self.block(0))).collect();
                End::Switch(Box::new(Switch { scrutinee, cases, default: Some(self.block(depth - 1)) }))
            }
            _ => self.counted_loop(depth - 1),
        }
    }

    fn counted_loop(&mut self, depth: usize) -> End {
        let (head, next, types) = (self.supply.label(), self.supply.label(), self.types(3));
        let entry = End::Jump(head, [Atom::Int(3)].into_iter().chain(self.atoms(&types)).collect());
        let mut parameters = Vec::new();
        let body = self.nested(|this| {
            parameters = this.declare(&[&[Type::Int], &types[..]].concat());
            let counter = parameters[0].into();
            let again = this.nested(|this| {
                this.labels.push((next, types.clone()));
                let body = this.block(depth);
                let values = this.push(&types, Op::Join(next, Box::new(body)));
                let less = this.primitive(Type::Int, Primitive::Int(IntOp::Sub), &[counter, Atom::Int(1)]);
                End::Jump(head, [less].into_iter().chain(values.into_iter().map(Atom::Var)).collect())
            });
            End::branch(counter, again, this.block(depth))
        });
        let heads = vec![Head { label: head, parameters: parameters[..].into(), body }];
        End::Loop(Box::new(Loop { entry: entry.into(), heads }))
    }

    fn function(&mut self, code: Symbol, types: &[Type], fill: impl FnOnce(&mut Self, &[Var]) -> End) -> Function {
        (self.supply, self.scope) = Default::default();
        let parameters = self.declare(types);
        let body = self.nested(|this| fill(this, &parameters));
        let (results, bound, span) = (vec![Repr::Value], self.supply.bound(), Span::default());
        Function {
            code,
            exported: true,
            static_closure: None,
            second_entry: None,
            closure: None,
            parameters,
            results,
            body,
            bound,
            span,
        }
    }

    fn random_function(&mut self) -> Function {
        let types = self.types(10);
        let function = self.function(symbol(&format!("f{}", self.callable.len())), &types, |this, _| {
            (0..4).for_each(|_| this.statement(3));
            this.end(3)
        });
        self.callable.push(types);
        function
    }

    fn stage(&mut self, arity: u32, total: u32) -> Function {
        let types = [vec![Type::Int; arity as usize], vec![Type::Function(0)]].concat();
        let mut function = self.function(stage(arity, total).code, &types, |this, parameters| {
            let parameters: Vec<_> = parameters.iter().copied().map(Atom::Var).collect();
            let (arguments, closure) = parameters.split_at(arity as usize);
            let word = this.primitive(Type::Word, Primitive::Capture(Arity::Curried(arity), 0), closure);
            let cell = this.primitive(Type::Cell, Primitive::Capture(Arity::Curried(arity), 1), closure);
            let first = this.primitive(Type::Int, Primitive::Field(0, Mutability::Mutable), &[cell]);
            let sum = this.mix(first, arguments);
            if arity == total {
                return End::value(sum);
            }
            let float = this.atom(Type::BoxedFloat);
            let cell = this.primitive(Type::Cell, Primitive::Alloc(0, BlockKind::Mutable), &[sum, float]);
            let next = stage(1 + this.below((total - arity) as usize) as u32, total - arity);
            End::value(this.bind(Type::Function(0), Op::Closures(vec![Closure { captures: vec![word, cell], ..next }])))
        });
        function.closure = function.parameters.pop();
        function
    }

    /// Calls each function several times, and prints a byte of each result or exception.
    fn initialiser(&mut self) -> Function {
        self.function(Symbol::initialiser(UnitPath::new("Random")), &[], |this, _| {
            for index in (0..FUNCTIONS).cycle().take(8 * FUNCTIONS) {
                this.scope.drain(..this.scope.len().saturating_sub(16));
                let (call, done) = (this.direct_call(index), this.supply.label());
                let guarded = this.nested(|this| {
                    let body = this.nested(|this| End::jump(done, &[this.bind(Type::Int, Op::Call(call))]));
                    let cell = this.bind(Type::Cell, Op::Try(Box::new(body)));
                    End::jump(done, &[this.primitive(Type::Int, Primitive::Field(0, Mutability::Mutable), &[cell])])
                });
                let result = this.bind(Type::Int, Op::Join(done, Box::new(guarded)));
                let byte = this.primitive(Type::Int, Primitive::Int(IntOp::Rem), &[result, Atom::Int(251)]);
                let byte = this.primitive(Type::Word, Primitive::UntagInt, &[byte]);
                this.push(
                    &[],
                    Op::Foreign(Foreign { name: Name::from("putchar"), no_alloc: index % 2 == 0 }, [byte][..].into()),
                );
            }
            End::value(Atom::UNIT)
        })
    }
}
