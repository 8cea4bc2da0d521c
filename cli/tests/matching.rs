//! Compiled matches agree with trying each clause in turn: on the clause, its variable and the guards that run. Some of
//! the seeded matches are wide enough that their decision trees would be too large.

pub mod common;

use std::fmt::Write;

use common::Sandbox;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const PRELUDE: &str = "\
type t = A | B | C | N of int | U of t | P of t * t
let rec size = function A | B | C -> 1 | N n -> n | U t -> 1 + size t | P (a, b) -> size a + (2 * size b)
let guard clause holds = Printf.printf \"?%d \" clause; holds
let show f v = print_endline (match f v with n -> string_of_int n | exception Match_failure _ -> \"none\")
";

/// A pattern. One with no wildcard, variable or alternative is also a value.
#[derive(Clone)]
enum Term {
    Any,
    /// `(p as x)`
    Named(Box<Term>),
    Or(Vec<Term>),
    Number(u32),
    /// A constructor, or a tuple if the name is empty.
    Node(&'static str, Vec<Term>),
}

impl Term {
    fn text(&self) -> String {
        let all = |terms: &[Term], separator| terms.iter().map(Self::text).collect::<Vec<_>>().join(separator);
        match self {
            Self::Any => "_".to_owned(),
            Self::Named(inner) => format!("({} as x)", inner.text()),
            Self::Or(alternatives) => format!("({})", all(alternatives, " | ")),
            Self::Number(number) => format!("N {number}"),
            Self::Node(name, parts) if parts.is_empty() => (*name).to_owned(),
            Self::Node(name, parts) => format!("{name} ({})", all(parts, ", ")),
        }
    }

    fn size(&self) -> u32 {
        match self {
            Self::Number(number) => *number,
            Self::Node(_, parts) if parts.len() == 2 => parts[0].size() + 2 * parts[1].size(),
            Self::Node(_, parts) => 1 + parts.first().map_or(0, Self::size),
            _ => unreachable!("not a value"),
        }
    }

    /// If this matches, the size of what it binds to `x`, or 0.
    fn matches(&self, value: &Self) -> Option<u32> {
        match (self, value) {
            (Self::Any, _) => Some(0),
            (Self::Named(inner), _) => inner.matches(value).map(|_| value.size()),
            (Self::Or(alternatives), _) => alternatives.iter().find_map(|it| it.matches(value)),
            (Self::Number(wanted), Self::Number(number)) => (wanted == number).then_some(0),
            (Self::Node(wanted, patterns), Self::Node(name, parts)) if wanted == name => {
                patterns.iter().zip(parts).map(|(pattern, part)| pattern.matches(part)).sum()
            }
            _ => None,
        }
    }
}

struct Random(TestRng);

impl Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.next_u32() % bound
    }

    /// Parts of which one binds `x` if `binds`.
    fn parts(&mut self, count: u32, depth: u32, binds: bool) -> Vec<Term> {
        let binder = self.below(count);
        (0..count).map(|index| self.pattern(depth, binds && index == binder)).collect()
    }

    fn pattern(&mut self, depth: u32, binds: bool) -> Term {
        match self.below(if depth == 0 { 8 } else { 13 }) {
            0..8 if binds => Term::Named(Box::new(self.pattern(depth, false))),
            0..4 => Term::Any,
            4..7 => Term::Node(["A", "B", "C"][self.below(3) as usize], Vec::new()),
            7 => Term::Number(self.below(3)),
            8 => Term::Node("U", self.parts(1, depth - 1, binds)),
            9 | 10 => Term::Node("P", self.parts(2, depth - 1, binds)),
            _ => Term::Or((0..2 + self.below(2)).map(|_| self.pattern(depth - 1, binds)).collect()),
        }
    }

    fn row(&mut self, width: u32, binds: bool) -> Term {
        let alternatives = if self.below(6) == 0 { 2 } else { 1 };
        Term::Or((0..alternatives).map(|_| Term::Node("", self.parts(width, 2, binds))).collect())
    }

    /// A value that matches.
    fn instance(&mut self, pattern: &Term) -> Term {
        match pattern {
            Term::Any => {
                let shape = self.pattern(1, false);
                self.instance(&shape)
            }
            Term::Named(inner) => self.instance(inner),
            Term::Or(alternatives) => {
                let chosen = self.below(alternatives.len() as u32);
                self.instance(&alternatives[chosen as usize])
            }
            Term::Number(_) => pattern.clone(),
            Term::Node(name, parts) => Term::Node(name, parts.iter().map(|part| self.instance(part)).collect()),
        }
    }
}

/// Adds one match and its calls to `program`, and what they print to `expected`.
fn add_match(random: &mut Random, program: &mut String, expected: &mut String) {
    let (width, rows) = if random.below(5) == 0 { (6, 24) } else { (1 + random.below(3), 1 + random.below(7)) };
    let mut clauses = Vec::new();
    program.push_str("let f = function\n");
    for index in 0..rows {
        let (binds, guard) = (random.below(2) == 0, (random.below(4) == 0).then(|| random.below(2)));
        let (pattern, size) = (random.row(width, binds), if binds { "size x" } else { "0" });
        let when = guard.map_or(String::new(), |parity| format!(" when guard {index} ({size} mod 2 = {parity})"));
        writeln!(program, "  | {}{when} -> {index}000 + {size}", pattern.text()).unwrap();
        clauses.push((pattern, guard));
    }
    if random.below(2) == 0 {
        writeln!(program, "  | _ -> {rows}000").unwrap();
        clauses.push((Term::Any, None));
    }
    program.push_str("let () = List.iter (show f) [\n");
    for turn in 0..2 * rows + 6 {
        let aim = if turn < 2 * rows { clauses[turn as usize / 2].0.clone() } else { random.row(width, false) };
        let value = random.instance(&aim);
        writeln!(program, "  ({});", value.text()).unwrap();
        let result = clauses.iter().zip(0..).find_map(|((pattern, guard), index)| {
            let size = pattern.matches(&value)?;
            expected.extend(guard.map(|_| format!("?{index} ")));
            guard.is_none_or(|parity| size % 2 == parity).then_some(index * 1000 + size)
        });
        writeln!(expected, "{}", result.map_or("none".to_owned(), |number| number.to_string())).unwrap();
    }
    program.push_str("]\n");
}

#[test]
fn a_match_takes_the_first_clause_that_applies() {
    for seed in 0..4 {
        let mut random = Random(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
        let (mut program, mut expected) = (format!("[@@@warning \"-a\"]\n{PRELUDE}"), String::new());
        (0..30).for_each(|_| add_match(&mut random, &mut program, &mut expected));
        let sandbox = Sandbox::new();
        sandbox.write("matches.ml", &program);
        let ended =
            sandbox.pannier(if seed % 2 == 0 { &["run", "matches.ml"] } else { &["run", "--release", "matches.ml"] });
        assert_eq!(ended.stdout, expected, "seed {seed}: {}\n{program}", ended.stderr);
    }
}
