//! Writes IR from the top down. Blocks open and close like brackets, and statements go to the innermost open one.

use pannier_base::{Name, Span};

use super::{
    Atom, Atoms, Block, BlockKind, Call, End, Foreign, Function, Head, Label, Loop, Mutability, Number, Op, Primitive,
    Repr, Statement, Supply, Var,
};

/// How a C function takes or returns one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    Untagged,
    Unboxed(Number),
}

#[derive(Debug, Default)]
pub struct Builder {
    pub supply: Supply,
    /// The place given to the statements that follow.
    pub span: Span,
    current: Vec<Statement>,
    enclosing: Vec<Vec<Statement>>,
}

impl Builder {
    pub fn var(&mut self, repr: Repr) -> Var {
        self.supply.var(repr)
    }

    pub fn label(&mut self) -> Label {
        self.supply.label()
    }

    pub fn open(&mut self) {
        self.enclosing.push(std::mem::take(&mut self.current));
    }

    /// Ends the block that the matching [`open`](Self::open) began.
    pub fn close(&mut self, end: End) -> Block {
        let outer = self.enclosing.pop().unwrap_or_default();
        Block { statements: std::mem::replace(&mut self.current, outer), end }
    }

    pub fn push(&mut self, results: &[Var], op: Op) {
        self.current.push(Statement { results: results.into(), op, span: self.span });
    }

    /// Adds a statement with one result.
    pub fn bind(&mut self, repr: Repr, op: Op) -> Atom {
        let result = self.var(repr);
        self.push(&[result], op);
        result.into()
    }

    /// Applies a primitive to operands that have the representations of its signature. Without a result, gives unit.
    pub fn primitive(&mut self, primitive: Primitive, operands: &[Atom]) -> Atom {
        let op = Op::Primitive(primitive, operands.into());
        match primitive.signature().result {
            Some(repr) => self.bind(repr, op),
            None => {
                self.push(&[], op);
                Atom::UNIT
            }
        }
    }

    /// Applies a primitive from values to a value: floats, and words as `integers`, are unboxed before it and boxed
    /// after it. An operand that is not a value is passed as it is. The simplifier cancels the boxes.
    pub fn on_values(&mut self, primitive: Primitive, integers: Number, operands: &[Atom]) -> Atom {
        let number = |repr| if repr == Repr::Float { Number::Float } else { integers };
        let mut converted = Atoms::new();
        for (index, &operand) in operands.iter().enumerate() {
            let wanted = primitive.signature().operand(index);
            let as_it_is = wanted.is_value() || !operand.repr().is_value();
            converted.push(if as_it_is { operand } else { self.unboxed(number(wanted), operand) });
        }
        let result = self.primitive(primitive, &converted);
        if result.repr().is_value() { result } else { self.boxed(number(result.repr()), result) }
    }

    pub fn boxed(&mut self, number: Number, raw: Atom) -> Atom {
        self.primitive(Primitive::Box(number), &[raw])
    }

    pub fn unboxed(&mut self, number: Number, value: Atom) -> Atom {
        self.primitive(Primitive::Unbox(number), &[value])
    }

    /// An immutable block. One whose fields are all constants becomes static data.
    pub fn block(&mut self, tag: u8, fields: &[Atom]) -> Atom {
        self.primitive(Primitive::Alloc(tag, BlockKind::Immutable), fields)
    }

    /// A field of an immutable block.
    pub fn field(&mut self, block: Atom, index: u32) -> Atom {
        self.primitive(Primitive::Field(index, Mutability::Immutable), &[block])
    }

    pub fn string(&mut self, bytes: &[u8]) -> Atom {
        self.bind(Repr::Value, Op::String(bytes.into()))
    }

    pub fn call(&mut self, function: Atom, arguments: &[Atom]) -> Atom {
        self.bind(Repr::Value, Op::Call(Call::new(function, arguments)))
    }

    /// Calls a C function that takes and returns values, and may allocate or raise.
    pub fn runtime(&mut self, name: &str, arguments: &[Atom]) -> Atom {
        self.bind(Repr::Value, Op::Foreign(Foreign { name: Name::from(name), no_alloc: false }, arguments.into()))
    }

    /// Calls a C function from values to a value, converting each as it asks.
    pub fn foreign(&mut self, function: Foreign, arguments: &[(Atom, Passing)], result: Passing) -> Atom {
        let convert = |&(argument, passing): &(Atom, Passing)| match passing {
            Passing::Value => argument,
            Passing::Untagged => self.primitive(Primitive::UntagInt, &[argument]),
            Passing::Unboxed(number) => self.unboxed(number, argument),
        };
        let op = Op::Foreign(function, arguments.iter().map(convert).collect());
        match result {
            Passing::Value => self.bind(Repr::Value, op),
            Passing::Untagged => {
                let raw = self.bind(Repr::Word, op);
                self.primitive(Primitive::TagInt, &[raw])
            }
            Passing::Unboxed(number) => {
                let mut raw = self.bind(number.unboxed(), op);
                if number == Number::Int32 {
                    raw = self.primitive(Primitive::Extend32, &[raw]);
                }
                self.boxed(number, raw)
            }
        }
    }

    /// A function that does not name itself.
    pub fn function(&mut self, function: Function) -> Atom {
        self.bind(Repr::Value, Op::Functions(vec![function]))
    }

    /// Runs `body`; what is written next runs when it jumps to `label`.
    pub fn join(&mut self, label: Label, parameters: &[Var], body: Block) {
        self.push(parameters, Op::Join(label, Box::new(body)));
    }

    /// Runs `body`; what is written next is its handler. Gives the exception.
    pub fn catch(&mut self, body: Block) -> Atom {
        self.bind(Repr::Value, Op::Try(Box::new(body)))
    }

    /// A loop with one head, entered with `initial`.
    pub fn repeat(label: Label, parameters: &[Var], initial: &[Atom], body: Block) -> End {
        let heads = vec![Head { label, parameters: parameters.into(), body }];
        End::Loop(Box::new(Loop { entry: End::jump(label, initial).into(), heads }))
    }
}
