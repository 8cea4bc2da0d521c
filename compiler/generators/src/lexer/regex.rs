//! Regular expressions over bytes and the end of the input. A named expression is shared by its uses.

use std::ops::Index;

use pannier_syntax::ast::Ident;

/// The symbol after the 256 bytes.
pub const END_OF_INPUT: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Symbols([u64; 5]);

impl Symbols {
    pub fn contains(&self, symbol: usize) -> bool {
        self.0[symbol / 64] >> (symbol % 64) & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..=END_OF_INPUT).filter(move |symbol| self.contains(*symbol))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn any_byte() -> Self {
        (0..END_OF_INPUT).collect()
    }
}

impl FromIterator<usize> for Symbols {
    fn from_iter<I: IntoIterator<Item = usize>>(symbols: I) -> Self {
        let mut set = Self::default();
        symbols.into_iter().for_each(|symbol| set.0[symbol / 64] |= 1 << (symbol % 64));
        set
    }
}

#[derive(Clone, Copy)]
pub struct RegexId(usize);

pub enum Form {
    One(Symbols),
    Sequence(Vec<RegexId>),
    Choice(Vec<RegexId>),
    /// `r+`. `r*` is a choice between that and nothing.
    Repeat(RegexId),
    Bind(RegexId, Ident),
}

pub struct Regex {
    pub form: Form,
    /// How many bytes it matches, if that is fixed.
    pub length: Option<usize>,
    /// How many nodes it has once the named expressions in it are written out.
    pub size: usize,
    pub binds: bool,
}

#[derive(Default)]
pub struct Regexes(Vec<Regex>);

impl Regexes {
    pub fn add(&mut self, form: Form) -> RegexId {
        let children = match &form {
            Form::One(_) => &[],
            Form::Sequence(all) | Form::Choice(all) => all.as_slice(),
            Form::Repeat(inner) | Form::Bind(inner, _) => std::slice::from_ref(inner),
        };
        let mut lengths = children.iter().map(|child| self[*child].length);
        let length = match &form {
            Form::One(symbols) => Some(usize::from(!symbols.contains(END_OF_INPUT))),
            Form::Sequence(_) | Form::Bind(..) => lengths.try_fold(0_usize, |sum, length| sum.checked_add(length?)),
            Form::Choice(_) => lengths.reduce(|a, b| a.filter(|_| a == b)).flatten(),
            Form::Repeat(_) => None,
        };
        let size = children.iter().fold(1_usize, |size, child| size.saturating_add(self[*child].size));
        let binds = matches!(form, Form::Bind(..)) || children.iter().any(|child| self[*child].binds);
        self.0.push(Regex { form, length, size, binds });
        RegexId(self.0.len() - 1)
    }

    /// The bytes that the expression matches, if it is a set of characters.
    pub fn bytes(&self, id: RegexId) -> Option<Symbols> {
        match self[id].form {
            Form::One(symbols) if !symbols.contains(END_OF_INPUT) => Some(symbols),
            _ => None,
        }
    }

    pub fn sequence(&mut self, parts: Vec<RegexId>) -> RegexId {
        if let [only] = parts[..] { only } else { self.add(Form::Sequence(parts)) }
    }

    /// Any of `sides`. A choice between sets of characters is a set.
    pub fn choice(&mut self, sides: Vec<RegexId>) -> RegexId {
        match (&sides[..], sides.iter().map(|side| self.bytes(*side)).collect::<Option<Vec<_>>>()) {
            ([only], _) => *only,
            (_, Some(sets)) => self.add(Form::One(sets.into_iter().flat_map(Symbols::iter).collect())),
            (_, None) => self.add(Form::Choice(sides)),
        }
    }

    pub fn optional(&mut self, inner: RegexId) -> RegexId {
        let nothing = self.sequence(Vec::new());
        self.add(Form::Choice(vec![inner, nothing]))
    }
}

impl Index<RegexId> for Regexes {
    type Output = Regex;

    fn index(&self, id: RegexId) -> &Regex {
        &self.0[id.0]
    }
}
