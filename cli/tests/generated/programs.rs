//! Random programs: a library, a functor pack that is applied twice, and a main module.

use crate::code::{Code, spliced};
use crate::generator::{Generator, Variable};
use crate::templates::PRELUDE;
use crate::types::{Type, definition, joined};

const MANIFEST: &str = r#"
workspace.flags = ["-w", "-a"]
library.base = { namespace = "pack" }
library.pack = { parameters = ["P"], libraries = ["base"] }
executable.app = { libraries = ["pack"] }
"#;

/// In the order of the parts of a program's [`Code`].
const FILES: [&str; 9] = [
    "base/a.ml",
    "base/b.mli",
    "base/b.ml",
    "base/c.ml",
    "pack/p.mli",
    "pack/d.ml",
    "pack/e.mli",
    "pack/e.ml",
    "app/main.ml",
];

/// What the files mean, with a `$` for each.
const ONE_FILE: &str = "module Base = struct
module A = struct\n$end\nmodule B : sig\n$end = struct\n$end\nmodule C = struct\n$end\nend
module Pack (P : sig\n$end) = struct
module D = struct\n$end\nmodule E : sig\n$end = struct\n$end\nend\n$";

fn parts(program: &Code) -> impl Iterator<Item = Code> {
    let mut program = program.clone();
    (0..FILES.len()).map(move |index| program.at(&[index]).clone())
}

/// The paths and texts of the program's modules.
pub fn sources(program: &Code) -> impl Iterator<Item = (&'static str, String)> {
    FILES.into_iter().zip(parts(program).map(|code| code.to_string()))
}

/// Those of its whole workspace.
pub fn files(program: &Code) -> impl Iterator<Item = (&'static str, String)> {
    sources(program).chain([("pannier.toml", MANIFEST.into())])
}

pub fn one_file(program: &Code) -> String {
    Code::Sequence(spliced(ONE_FILE, parts(program))).to_string()
}

fn within(module: &str, variables: &[Variable]) -> Vec<Variable> {
    variables
        .iter()
        .map(|variable| Variable { name: format!("{module}.{}", variable.name), ..variable.clone() })
        .collect()
}

/// It lists the items backwards, so that meeting it moves them.
fn signature(variables: &[Variable]) -> Code {
    let module = |variable: &Variable| variable.name.split_once('.').map(|(module, _)| module.to_owned());
    let item = |group: &[Variable]| match module(&group[0]) {
        None => Code::optional(&format!("val {} : {}\n", group[0].name, group[0].of), []),
        Some(name) => {
            let inside = |variable: &Variable| Variable::new(&variable.name[name.len() + 1..], &variable.of);
            let items = signature(&Vec::from_iter(group.iter().map(inside)));
            Code::optional(&format!("module {name} : sig\n$end\n"), [items])
        }
    };
    Code::Sequence(variables.chunk_by(|a, b| module(a).is_some() && module(a) == module(b)).rev().map(item).collect())
}

pub fn generate(seed: u64) -> Code {
    let (mut generator, declarations) = Generator::new(seed);
    let types = Code::Text(format!("{PRELUDE}{}", joined(&declarations, "", definition)));
    let (b, in_b) = generator.structure(6);
    let (c, in_c) = generator.with(within("B", &in_b), |generator| generator.structure(5));
    generator.scope = [within("Base.B", &in_b), within("Base.C", &in_c)].concat();

    let in_p = generator.parameter();
    let ((d, in_d), (e, in_e)) = generator.with(within("P", &in_p), |generator| {
        let (d, in_d) = generator.structure(4);
        let e = generator.with(within("D", &in_d), |generator| generator.structure(4));
        ((d, in_d), e)
    });
    let in_pack = [within("D", &in_d), within("E", &in_e)].concat();
    let mut main = [(); 2].map(|()| generator.instance("Pack", &in_p, &in_pack)).to_vec();
    main.push(generator.structure(4).0);
    main.extend(generator.scope.clone().iter().map(|variable| generator.demonstration(variable)));

    let opening = |module, code| Code::Sequence(vec![Code::Text(format!("open {module}\n")), code]);
    let in_base = [signature(&in_b), b, c].map(|code| opening("A", code));
    let others = [signature(&in_p), d, signature(&in_e), e, Code::Sequence(main)].map(|code| opening("Base.A", code));
    Code::Sequence([types].into_iter().chain(in_base).chain(others).collect())
}

impl Generator {
    /// About `size` items, and the variables that they define.
    fn structure(&mut self, size: usize) -> (Code, Vec<Variable>) {
        let outside = self.scope.len();
        let items = self.several(size / 2, size + 1, |generator| match generator.below(12) {
            0 if size > 2 => generator.functor(),
            1 if size > 2 => generator.submodule(),
            2..5 => {
                let variable = Variable::new(generator.name("v"), &generator.any_type());
                generator.binding(variable)
            }
            _ => {
                let variable = Variable::new(generator.name("f"), &generator.function_type());
                generator.binding(variable)
            }
        });
        (Code::Sequence(items), self.scope.split_off(outside))
    }

    /// Defines a variable, and leaves it in scope. Nothing may raise here.
    fn binding(&mut self, variable: Variable) -> Code {
        let (Variable { name, of, .. }, depth) = (&variable, 1 + self.below(4));
        self.cost = 1;
        let attribute = self.pick(&["", "", "", "[@inline]", "[@inline never]"]);
        let (template, value) = match self.below(4) {
            1.. if of.parameter_count() > 0 => {
                (format!("let{attribute} {name} = ($ : {of})\n"), self.construction(of, depth))
            }
            0 => (format!("let {name} : {of} = $\n"), self.expression(of, 0)),
            _ => (format!("let {name} : {of} = try $ with _ -> {}\n", of.zero()), self.expression(of, depth)),
        };
        self.scope.push(Variable { cost: if of.is_data() { 0 } else { self.cost }, ..variable });
        Code::optional(&template, [value])
    }

    fn submodule(&mut self) -> Code {
        let (name, (body, variables)) = (self.name("M"), self.structure(2));
        if self.one_in(2) {
            self.scope.extend(variables);
            return Code::optional("include struct\n$end\n", [body]);
        }
        self.scope.extend(within(&name, &variables));
        Code::optional(&format!("module {name} : sig\n$end = struct\n$end\n"), [signature(&variables), body])
    }

    fn parameter(&mut self) -> Vec<Variable> {
        vec![Variable::new(self.name("v"), &self.any_type()), Variable::new(self.name("f"), &self.function_type())]
    }

    fn functor(&mut self) -> Code {
        let (name, parameter) = (self.name("F"), self.parameter());
        let (body, variables) = self.with(within("X", &parameter), |generator| generator.structure(2));
        let functor =
            Code::optional(&format!("module {name} (X : sig\n$end) = struct\n$end\n"), [signature(&parameter), body]);
        Code::Sequence(vec![
            functor,
            Code::Sequence(self.several(1, 2, |generator| generator.instance(&name, &parameter, &variables))),
        ])
    }

    /// Applies a functor, and leaves the result's variables in scope.
    fn instance(&mut self, functor: &str, parameter: &[Variable], result: &[Variable]) -> Code {
        let argument =
            self.with([], |generator| parameter.iter().map(|variable| generator.binding(variable.clone())).collect());
        let name = self.name("M");
        self.scope.extend(within(&name, result));
        let effect = if self.one_in(4) { "let () = churn ()" } else { "" };
        Code::optional(&format!("module {name} = {functor} (struct {effect}\n$end)\n"), [Code::Sequence(argument)])
    }

    /// Prints a variable, applied to all the arguments that it takes.
    fn demonstration(&mut self, variable: &Variable) -> Code {
        let (mut parameters, mut result) = (Vec::new(), &variable.of);
        while let Type::Function(label, parameter, rest) = result {
            parameters.push((*label, Type::clone(parameter)));
            result = rest;
        }
        let value = if parameters.is_empty() {
            Code::Text(variable.name.clone())
        } else {
            self.application(variable, &parameters, result, 1)
        };
        Code::optional(&format!("let () = report (fun () -> let x = $ in {} x)\n", result.shower()), [value])
    }
}
