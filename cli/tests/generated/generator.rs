//! The state of one program's generation: its random numbers, its types and the variables in scope.

use std::rc::Rc;

use crate::types::{Case, Declaration, Field, Label, Shape, Type};

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub of: Type,
    /// About how many steps a call of it takes.
    pub cost: usize,
}

pub struct Generator {
    state: u64,
    names: usize,
    /// A program has few types, so that a wanted one is often that of a variable.
    types: Vec<Type>,
    pub scope: Vec<Variable>,
    /// About how many steps the present definition takes so far, and how often its present part runs. Nothing recurs
    /// without a counter, so bounding these bounds the program's running time.
    pub cost: usize,
    pub repeats: usize,
}

impl Variable {
    pub fn new(name: impl Into<String>, of: &Type) -> Self {
        Self { name: name.into(), of: of.clone(), cost: 20 }
    }
}

impl Generator {
    /// Also gives the declarations among its types.
    pub fn new(seed: u64) -> (Self, Vec<Rc<Declaration>>) {
        use Type::*;
        let types = vec![Int, Int, Int, Float, Float, Float, Bool, String, Int32, Int64, Char, Unit];
        let mut generator = Self { state: seed, names: 0, types, scope: Vec::new(), cost: 0, repeats: 1 };
        let mut declarations = Vec::new();
        for _ in 0..4 {
            let declaration = Rc::new(generator.declaration());
            generator.types.push(Declared(declaration.clone()));
            declarations.push(declaration);
            for _ in 0..2 {
                let compound = generator.compound_type();
                generator.types.push(compound);
            }
        }
        (generator, declarations)
    }

    /// A number below `bound`, by SplitMix64.
    pub fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ z >> 31) as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn several<T>(&mut self, least: usize, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..least + self.below(most - least + 1)).map(|_| make(self)).collect()
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Runs `work` with more variables in scope.
    pub fn with<T>(&mut self, variables: impl IntoIterator<Item = Variable>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.scope.len();
        self.scope.extend(variables);
        let result = work(self);
        self.scope.truncate(outside);
        result
    }

    pub fn any_type(&mut self) -> Type {
        let index = self.below(self.types.len());
        self.types[index].clone()
    }

    pub fn data_type(&mut self) -> Type {
        std::iter::repeat_with(|| self.any_type()).find(Type::is_data).unwrap()
    }

    /// Now and then it has more parameters than there are registers.
    pub fn function_type(&mut self) -> Type {
        let (count, has_labels) = (if self.one_in(10) { 12 } else { 3 }, self.one_in(3));
        let mut result = self.any_type();
        for _ in 0..=self.below(count) {
            let label = match (&result, self.below(3)) {
                (Type::Function(Label::None, ..), 0) if has_labels => Label::Optional(result.parameter_count()),
                (_, 1) if has_labels => Label::Required(result.parameter_count()),
                _ => Label::None,
            };
            result = Type::Function(label, self.any_type().into(), result.into());
        }
        result
    }

    fn compound_type(&mut self) -> Type {
        match self.below(9) {
            0 | 1 => Type::Tuple(self.several(2, 3, Self::any_type)),
            2 => Type::List(self.any_type().into()),
            3 => Type::Option(self.any_type().into()),
            4 => Type::Array(self.data_type().into()),
            5 => Type::Ref(self.data_type().into()),
            6 => Type::Lazy(self.any_type().into()),
            _ => Type::function(self.any_type(), self.any_type()),
        }
    }

    fn declaration(&mut self) -> Declaration {
        let field =
            |generator: &mut Self, of| Field { name: generator.name("field"), is_mutable: generator.one_in(2), of };
        let shape = match self.below(6) {
            0 => Shape::Record(self.several(1, 3, |generator| field(generator, Type::Float))),
            1 | 2 => Shape::Record(self.several(1, 4, |generator| {
                let of = generator.data_type();
                field(generator, of)
            })),
            3 => Shape::Tags(self.several(2, 5, |generator| generator.case("`Tag", 1))),
            _ => {
                let mut cases = self.several(1, 6, |generator| generator.case("Case", 2));
                if self.one_in(2) {
                    cases.push(Case { name: self.name("Node"), arguments: vec![Some(self.data_type()), None] });
                }
                Shape::Variant(cases)
            }
        };
        Declaration { name: self.name("t"), shape }
    }

    fn case(&mut self, prefix: &str, most: usize) -> Case {
        Case { name: self.name(prefix), arguments: self.several(0, most, |generator| Some(generator.data_type())) }
    }
}
