//! Random expressions of a wanted type.

use std::collections::HashMap;

use crate::code::Code;
use crate::generator::{Generator, Variable};
use crate::templates;
use crate::types::{Label, Shape, Type, joined};

const MAX_COST: usize = 3000;

impl Generator {
    pub fn expression(&mut self, wanted: &Type, depth: usize) -> Code {
        self.cost += self.repeats;
        let Some(depth) = depth.checked_sub(if self.one_in(4) { 2 } else { 1 }) else {
            return self.variable(wanted).unwrap_or_else(|| self.construction(wanted, 0));
        };
        let found = match self.below(40) {
            0..2 => self.variable(wanted),
            2..10 => self.call(wanted, depth),
            10..13 => self.access(wanted, depth),
            13..15 => Some(self.matching(wanted, depth)),
            15..23 => self.template(templates::ANY, wanted, depth),
            23..25 => self.repeating(|generator| generator.template(templates::LOOPS, wanted, depth)),
            25 => self.template(templates::RAISES, wanted, depth),
            26..28 => {
                let template = format!("(say \"{}\"; $)", self.name(""));
                Some(Code::expression(wanted, &template, [self.expression(wanted, depth)]))
            }
            _ => None,
        };
        found
            .or_else(|| self.template(templates::specific(wanted), wanted, depth))
            .unwrap_or_else(|| self.construction(wanted, depth))
    }

    fn repeating<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.repeats *= 3;
        let result = work(self);
        self.repeats /= 3;
        result
    }

    /// One of the things that `suits` finds in the affordable variables, with a preference for the latest.
    fn among_variables<T: Clone>(&mut self, suits: impl Fn(&Variable) -> Vec<T>) -> Option<(Variable, T)> {
        let affordable = self.scope.iter().filter(|variable| variable.cost * self.repeats < MAX_COST);
        let found: Vec<_> = affordable.flat_map(|v| suits(v).into_iter().map(|thing| (v.clone(), thing))).collect();
        let skipped = if self.one_in(3) { 0 } else { found.len().saturating_sub(3) };
        let (variable, thing) = (!found.is_empty()).then(|| self.pick(&found[skipped..]))?;
        if !variable.of.is_data() {
            self.cost += variable.cost * self.repeats;
        }
        Some((variable, thing))
    }

    fn variable(&mut self, wanted: &Type) -> Option<Code> {
        if self.one_in(5) {
            return None;
        }
        let (variable, ()) = self.among_variables(|variable| Vec::from_iter((variable.of == *wanted).then_some(())))?;
        Some(Code::expression(wanted, &variable.name, []))
    }

    /// Reads or changes a part of a variable.
    fn access(&mut self, wanted: &Type, depth: usize) -> Option<Code> {
        let (variable, (template, operand)) = self.among_variables(|variable| {
            let mut places = Vec::new();
            match &variable.of {
                Type::Ref(inner) => places.push(("@.contents".into(), &**inner, true)),
                Type::Array(inner) => places.push(("@.(1)".into(), inner, true)),
                Type::Lazy(inner) => places.push(("Lazy.force @".into(), inner, false)),
                Type::Declared(declaration) if let Shape::Record(fields) = &declaration.shape => {
                    places
                        .extend(fields.iter().map(|field| (format!("@.{}", field.name), &field.of, field.is_mutable)));
                }
                _ => {}
            }
            let usage = |(place, of, is_mutable): (String, &Type, bool)| match wanted {
                Type::Unit if is_mutable => Some((format!("(let v = $ in {place} <- v)"), Some(of.clone()))),
                _ => (of == wanted).then(|| (format!("({place})"), None)),
            };
            places.into_iter().filter_map(usage).collect()
        })?;
        let operand = operand.map(|of| self.expression(&of, depth));
        Some(Code::expression(wanted, &template.replace('@', &variable.name), operand))
    }

    /// Applies a variable to as many arguments as leave the wanted type, which may be fewer or more than its arity.
    fn call(&mut self, wanted: &Type, depth: usize) -> Option<Code> {
        let (function, parameters) = self.among_variables(|variable| {
            let (mut parameters, mut rest) = (Vec::new(), &variable.of);
            while let Type::Function(label, parameter, result) = rest {
                parameters.push((*label, Type::clone(parameter)));
                if **result == *wanted {
                    return vec![parameters];
                }
                rest = result;
            }
            Vec::new()
        })?;
        Some(self.application(&function, &parameters, wanted, depth))
    }

    pub fn application(
        &mut self,
        function: &Variable,
        parameters: &[(Label, Type)],
        result: &Type,
        depth: usize,
    ) -> Code {
        let depth = if parameters.len() > 4 { depth.min(1) } else { depth };
        let (mut arguments, mut labelled) = (Vec::new(), Vec::new());
        for (index, (label, of)) in parameters.iter().enumerate() {
            let (prefix, of) = match (label, self.below(3)) {
                (Label::Optional(_), 0) if index + 1 < parameters.len() => continue,
                (Label::Optional(_), 1) => (label.prefix(), Type::Option(of.clone().into())),
                _ => (label.prefix().replace('?', "~"), of.clone()),
            };
            let argument = Code::Sequence(vec![
                Code::Text(format!(" {prefix}(")),
                self.expression(&of, depth),
                Code::Text(")".into()),
            ]);
            if *label == Label::None { arguments.push(argument) } else { labelled.push(argument) }
        }
        for argument in labelled {
            arguments.insert(self.below(arguments.len() + 1), argument);
        }
        let is_plain = parameters.iter().all(|(label, _)| *label == Label::None);
        let callee = if is_plain { function.name.clone() } else { format!("({} : {})", function.name, function.of) };
        let may_stage = parameters.iter().all(|(label, _)| !matches!(label, Label::Optional(_)));
        let later = arguments.split_off(if may_stage && self.one_in(3) {
            1 + self.below(arguments.len())
        } else {
            arguments.len()
        });
        let template = if later.is_empty() { format!("({callee}$$)") } else { format!("(let g = {callee}$ in g$)") };
        Code::expression(result, &template, [Code::Sequence(arguments), Code::Sequence(later)])
    }

    /// A value made by its type's own syntax.
    pub fn construction(&mut self, wanted: &Type, depth: usize) -> Code {
        let count = self.below(4);
        let (template, parts): (String, Vec<Type>) = match wanted {
            Type::Function(..) => return self.abstraction(wanted, depth),
            Type::Tuple(parts) => (format!("({})", joined(parts, ", ", |_| "$".into())), parts.clone()),
            Type::List(inner) => (format!("[{}]", vec!["$"; count].join("; ")), vec![Type::clone(inner); count]),
            Type::Array(inner) => ("[|$; $|]".into(), vec![Type::clone(inner); 2]),
            Type::Option(_) if count == 0 => ("None".into(), Vec::new()),
            Type::Option(inner) => ("(Some $)".into(), vec![Type::clone(inner)]),
            Type::Ref(inner) => ("(ref $)".into(), vec![Type::clone(inner)]),
            Type::Lazy(inner) => ("(lazy $)".into(), vec![Type::clone(inner)]),
            Type::Declared(declaration) => match &declaration.shape {
                Shape::Record(fields) if count == 0 && depth > 0 => {
                    let field = &fields[self.below(fields.len())];
                    (format!("{{ $ with {} = $ }}", field.name), vec![wanted.clone(), field.of.clone()])
                }
                Shape::Record(fields) => (
                    format!("{{ {} }}", joined(fields, "; ", |field| format!("{} = $", field.name))),
                    fields.iter().map(|field| field.of.clone()).collect(),
                ),
                Shape::Variant(cases) | Shape::Tags(cases) => {
                    let case = &cases[self.below(cases.len())];
                    (
                        format!("({} : {wanted})", case.applied(case.arguments.iter().map(|_| "$".into()))),
                        case.types(wanted),
                    )
                }
            },
            _ => (self.pick(templates::literals(wanted)).into(), Vec::new()),
        };
        let holes: Vec<_> = parts.iter().map(|part| self.expression(part, depth)).collect();
        Code::expression(wanted, &template, holes)
    }

    /// A function that takes some of its type's parameters at once.
    fn abstraction(&mut self, wanted: &Type, depth: usize) -> Code {
        let (mut rest, mut heading, mut variables, mut holes) = (wanted, String::new(), Vec::new(), Vec::new());
        while let Type::Function(label, parameter, result) = rest
            && (variables.is_empty() || !self.one_in(6))
        {
            let name = self.name("a");
            let default = if let Label::Optional(_) = label { " = $" } else { "" };
            holes.extend((!default.is_empty()).then(|| self.expression(parameter, depth.min(1))));
            heading += &format!(" {}({name} : {parameter}{default})", label.prefix());
            variables.push(Variable::new(name, parameter));
            rest = result;
        }
        holes.push(self.with(variables, |generator| generator.expression(rest, depth + usize::from(depth > 0))));
        Code::expression(wanted, &format!("(fun{heading} -> $)"), holes)
    }

    /// One of the forms of [`templates`], filled in.
    fn template(&mut self, forms: &[&str], wanted: &Type, depth: usize) -> Option<Code> {
        let form = (!forms.is_empty()).then(|| self.pick(forms))?.replace("_N", &self.name("_"));
        let element = match wanted {
            Type::List(inner) | Type::Option(inner) | Type::Array(inner) | Type::Lazy(inner) => inner,
            _ => wanted,
        };
        let letters = HashMap::from([
            ('T', wanted.clone()),
            ('E', element.clone()),
            ('A', self.any_type()),
            ('B', self.any_type()),
            ('D', self.data_type()),
        ]);
        let form = form.replace("@T@", &wanted.to_string()).replace("@D@", &letters[&'D'].to_string());
        let mut pieces = form.split("$(");
        let mut parts = Vec::from_iter(pieces.next().map(|text| Code::Text(text.into())));
        for (hole, text) in pieces.map(|piece| piece.split_once(')').unwrap()) {
            let (of, variables) = hole.split_once(' ').unwrap_or((hole, ""));
            let variables = variables.split(' ').filter_map(|variable| variable.split_once(':'));
            let variables = variables.map(|(name, of)| Variable::new(name, &spelled(of, &letters)));
            parts.push(self.with(variables, |generator| generator.expression(&spelled(of, &letters), depth)));
            parts.push(Code::Text(text.into()));
        }
        Some(Code::Expression(wanted.clone(), parts))
    }
}

fn spelled(text: &str, letters: &HashMap<char, Type>) -> Type {
    if let Some((parameter, result)) = text.split_once('>') {
        return Type::function(spelled(parameter, letters), spelled(result, letters));
    }
    if text.contains(',') {
        return Type::Tuple(text.split(',').map(|part| spelled(part, letters)).collect());
    }
    text.chars().fold(Type::Unit, |inner, letter| match letter {
        'u' => Type::Unit,
        'b' => Type::Bool,
        'i' => Type::Int,
        'c' => Type::Char,
        'f' => Type::Float,
        'l' => Type::Int32,
        'L' => Type::Int64,
        's' => Type::String,
        '*' => Type::List(inner.into()),
        '?' => Type::Option(inner.into()),
        '!' => Type::Array(inner.into()),
        '&' => Type::Ref(inner.into()),
        '~' => Type::Lazy(inner.into()),
        _ => letters[&letter].clone(),
    })
}
