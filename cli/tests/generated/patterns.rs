//! Random patterns, and matches made of them.

use crate::code::Code;
use crate::generator::{Generator, Variable};
use crate::templates;
use crate::types::{Shape, Type, joined};

impl Generator {
    /// A match on one value, or on a tuple that is written out. A guard changes nothing that the match looks at.
    pub fn matching(&mut self, wanted: &Type, depth: usize) -> Code {
        let subjects = self.several(1, 2, |generator| Variable::new(generator.name("m"), &generator.any_type()));
        let subject_type = match &subjects[..] {
            [only] => only.of.clone(),
            _ => Type::Tuple(subjects.iter().map(|subject| subject.of.clone()).collect()),
        };
        let mut holes: Vec<_> = subjects.iter().map(|subject| self.expression(&subject.of, depth)).collect();
        holes.push(Code::Sequence(self.several(1, 5, |generator| {
            let mut bound = Vec::new();
            let pattern = generator.pattern(&subject_type, 3, &mut bound);
            let guard = if generator.one_in(4) { generator.guard(&bound) } else { String::new() };
            let body = generator.with(bound, |generator| generator.expression(wanted, depth.saturating_sub(1)));
            Code::optional(&format!(" | {pattern}{guard} -> $"), [body])
        })));
        holes.push(self.expression(wanted, depth));
        let bindings = joined(&subjects, "", |subject| format!("let {} : {} = $ in ", subject.name, subject.of));
        let subject = joined(&subjects, ", ", |subject| subject.name.clone());
        Code::expression(wanted, &format!("({bindings}match {subject} with$ | _ -> $)"), holes)
    }

    fn guard(&mut self, bound: &[Variable]) -> String {
        match bound.iter().find(|variable| variable.of.is_data()) {
            Some(variable) => format!(" when Hashtbl.hash {} land 1 = 0", variable.name),
            None => format!(" when (say \"{}\"; {})", self.name("guard"), self.one_in(2)),
        }
    }

    fn pattern(&mut self, of: &Type, depth: usize, bound: &mut Vec<Variable>) -> String {
        let mut bind = |generator: &mut Self| {
            bound.push(Variable::new(generator.name("p"), of));
            bound[bound.len() - 1].name.clone()
        };
        match self.below(if depth == 0 { 2 } else { 4 * depth + 3 }) {
            0 => "_".into(),
            1 => bind(self),
            2 => {
                let name = bind(self);
                format!("({} as {name})", self.shape(of, depth - 1, bound))
            }
            3 | 4 => self.alternatives(of, depth - 1, bound),
            _ => self.shape(of, depth - 1, bound),
        }
    }

    /// Both sides bind one variable of a type that they have in common, if there is one, and nothing else.
    fn alternatives(&mut self, of: &Type, depth: usize, bound: &mut Vec<Variable>) -> String {
        let sides = [(); 2].map(|()| {
            let mut variables = Vec::new();
            (self.shape(of, depth, &mut variables), variables)
        });
        let mut pairs = sides[0].1.iter().flat_map(|left| sides[1].1.iter().map(move |right| [left, right]));
        let shared = pairs.find(|[left, right]| left.of == right.of);
        let name = self.name("p");
        bound.extend(shared.map(|[left, _]| Variable::new(&name, &left.of)));
        let side = |index: usize| {
            let (pattern, variables) = &sides[index];
            let rename = |word: &str| match word.trim_end_matches(|c: char| !c.is_alphanumeric()) {
                old if shared.is_some_and(|pair| pair[index].name == old) => word.replace(old, &name),
                old if variables.iter().any(|variable| variable.name == old) => word.replace(old, "_"),
                _ => word.into(),
            };
            joined(pattern.split_inclusive(|c: char| !c.is_alphanumeric()), "", rename).replace(" as _", "")
        };
        format!("({} | {})", side(0), side(1))
    }

    fn shape(&mut self, of: &Type, depth: usize, bound: &mut Vec<Variable>) -> String {
        let variation = self.below(60);
        let mut inner = |of: &Type| self.pattern(of, depth, bound);
        match of {
            Type::Char if variation < 20 => "('a' .. 'y')".into(),
            Type::Tuple(parts) => format!("({})", joined(parts, ", ", inner)),
            Type::List(element) if variation < 30 => format!("({} :: {})", inner(element), inner(of)),
            Type::List(element) => format!("[{}]", joined(0..variation % 3, "; ", |_| inner(element))),
            Type::Array(element) => format!("[|{}|]", joined(0..variation % 3, "; ", |_| inner(element))),
            Type::Option(_) if variation < 20 => "None".into(),
            Type::Option(element) => format!("(Some {})", inner(element)),
            Type::Ref(element) => format!("{{ contents = {} }}", inner(element)),
            Type::Lazy(_) | Type::Function(..) => "_".into(),
            Type::Declared(declaration) => match &declaration.shape {
                Shape::Record(fields) => {
                    let fields = &fields[variation % fields.len()..];
                    format!(
                        "{{ {}; _ }}",
                        joined(fields, "; ", |field| format!("{} = {}", field.name, inner(&field.of)))
                    )
                }
                Shape::Variant(cases) | Shape::Tags(cases) => {
                    let case = &cases[variation % cases.len()];
                    case.applied(case.types(of).iter().map(inner))
                }
            },
            // ocamlopt 5.3 miscompiles some matches on `min_int`.
            _ => self.pick(templates::literals(of)).replace("4611686018427387904", "4294967297"),
        }
    }
}
