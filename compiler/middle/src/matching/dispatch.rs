//! Chooses the comparisons and switches that tell the heads of one test apart.

use pannier_base::deep;
use pannier_typing::tree::Access as Location;

use super::rows::{Family, Head};
use crate::ir::{Access, Atom, Comparison, Number};

/// Something that is read from the tested value.
#[derive(Clone, Copy)]
pub enum Probe {
    Itself,
    IsInt,
    Tag,
    /// A polymorphic variant's hash or an extension's identity.
    FirstField,
    ArrayLength,
    StringLength,
    /// The bytes of a string at this offset.
    Chunk(Access, usize),
    Unboxed(Number),
}

pub enum Dispatch<'t> {
    /// The arm with this index.
    Arm(usize),
    Unreachable,
    If(Probe, Box<[Self; 2]>),
    Compare(Probe, Comparison, Atom, Box<[Self; 2]>),
    Is(Probe, &'t Location, Box<[Self; 2]>),
    Switch(Probe, Vec<(i64, Self)>, Option<Box<Self>>),
}

impl<'t> Dispatch<'t> {
    /// Leads from each head to its arm, and from anything else to `default`.
    pub fn new(family: Family, heads: &[(Head<'t>, usize)], default: Option<usize>) -> Self {
        let keys = |wanted: fn(Head<'t>) -> Option<i64>| {
            let mut keys: Vec<_> = heads.iter().filter_map(|&(head, arm)| Some((wanted(head)?, arm))).collect();
            keys.sort_unstable();
            keys
        };
        let immediates = keys(|head| if let Head::Immediate(key) = head { Some(key) } else { None });
        let others = keys(|head| match head {
            Head::Block(key) | Head::Number(key) | Head::Length(key) => Some(key),
            _ => None,
        });
        match family {
            Family::Integers | Family::Characters => Self::integers(Probe::Itself, &immediates, default),
            Family::Constructors { constants: 2, blocks: 0 } => {
                let arm = |key| immediates.iter().find(|it| it.0 == key).map(|it| it.1).or(default);
                Self::either(Probe::Itself, Self::arm(arm(1)), Self::arm(arm(0)))
            }
            Family::Constructors { constants, blocks } => {
                let unless_all = |keys: &[_], all: u32| default.filter(|_| keys.len() < all as usize);
                let constants = Self::integers(Probe::Itself, &immediates, unless_all(&immediates, constants));
                Self::either(Probe::IsInt, constants, Self::integers(Probe::Tag, &others, unless_all(&others, blocks)))
            }
            Family::Variants => {
                let constants = Self::integers(Probe::Itself, &immediates, default);
                Self::either(Probe::IsInt, constants, Self::integers(Probe::FirstField, &others, default))
            }
            Family::Arrays => Self::integers(Probe::ArrayLength, &others, default),
            Family::Numbers(number) => Self::numbers(number, others, default),
            Family::Strings => Self::strings(heads, default),
            Family::Extensions | Family::Lazy => match (heads[0], default) {
                ((Head::Extension { identity, constant }, arm), Some(default)) => {
                    let probe = if constant { Probe::Itself } else { Probe::FirstField };
                    Self::Is(probe, identity, Box::new([Self::Arm(arm), Self::Arm(default)]))
                }
                ((_, arm), _) => Self::Arm(arm),
            },
        }
    }

    /// Adds to each arm's count the number of ways to it.
    pub fn count(&self, ways: &mut [u32]) {
        match self {
            Self::Arm(arm) => ways[*arm] += 1,
            Self::Unreachable => {}
            Self::If(_, sides) | Self::Compare(_, _, _, sides) | Self::Is(_, _, sides) => {
                deep(|| sides.iter().for_each(|side| side.count(ways)));
            }
            Self::Switch(_, cases, default) => {
                cases.iter().map(|(_, case)| case).chain(default.as_deref()).for_each(|case| case.count(ways));
            }
        }
    }

    fn arm(arm: Option<usize>) -> Self {
        arm.map_or(Self::Unreachable, Self::Arm)
    }

    fn either(probe: Probe, yes: Self, no: Self) -> Self {
        match (yes, no) {
            (Self::Unreachable, only) | (only, Self::Unreachable) => only,
            (Self::Arm(yes), Self::Arm(no)) if yes == no => Self::Arm(yes),
            (yes, no) => Self::If(probe, Box::new([yes, no])),
        }
    }

    fn compare(probe: Probe, comparison: Comparison, key: Atom, yes: Self, no: Self) -> Self {
        match (yes, no) {
            (Self::Unreachable, only) | (only, Self::Unreachable) => only,
            (yes, no) => Self::Compare(probe, comparison, key, Box::new([yes, no])),
        }
    }

    /// Chooses on a tagged integer, among sorted keys.
    fn integers(probe: Probe, keys: &[(i64, usize)], default: Option<usize>) -> Self {
        let Some(&(_, first)) = keys.first() else { return Self::arm(default) };
        if default.is_none() && keys.iter().all(|&(_, arm)| arm == first) {
            return Self::Arm(first);
        }
        let runs: Vec<_> = keys.chunk_by(|low, high| low.0 + 1 == high.0 && low.1 == high.1).collect();
        if runs.len() > 3 || keys.len() <= 2 * runs.len() {
            let cases = keys.iter().map(|&(key, arm)| (key, Self::Arm(arm))).collect();
            return Self::Switch(probe, cases, default.map(|arm| Box::new(Self::Arm(arm))));
        }
        runs.iter().rev().fold(Self::arm(default), |above, run| {
            let ((low, arm), (high, _)) = (run[0], run[run.len() - 1]);
            let below = Self::compare(probe, Comparison::Less, Atom::Int(low), Self::arm(default), Self::Arm(arm));
            Self::compare(probe, Comparison::LessEqual, Atom::Int(high), below, above)
        })
    }

    fn numbers(number: Number, mut keys: Vec<(i64, usize)>, default: Option<usize>) -> Self {
        let float = |bits: i64| f64::from_bits(bits.cast_unsigned());
        if number == Number::Float {
            keys.sort_by(|a, b| float(a.0).total_cmp(&float(b.0)));
        }
        let atom = |key| if number == Number::Float { Atom::float(float(key)) } else { Atom::Word(key) };
        let cases = keys.into_iter().map(|(key, arm)| (atom(key), Self::Arm(arm))).collect();
        Self::search(Probe::Unboxed(number), cases, default)
    }

    /// A binary search among sorted keys.
    fn search(probe: Probe, mut cases: Vec<(Atom, Self)>, default: Option<usize>) -> Self {
        if cases.len() <= 3 {
            let test = |no, (key, yes)| Self::compare(probe, Comparison::Equal, key, yes, no);
            return cases.into_iter().rev().fold(Self::arm(default), test);
        }
        let high = cases.split_off(cases.len() / 2);
        let pivot = high[0].0;
        let (low, high) = (Self::search(probe, cases, default), Self::search(probe, high, default));
        Self::compare(probe, Comparison::Less, pivot, low, high)
    }

    /// Chooses on the length, and then on up to eight bytes at a time.
    fn strings(heads: &[(Head<'t>, usize)], default: Option<usize>) -> Self {
        let string = |&(head, arm)| if let Head::String(bytes) = head { Some((bytes, arm)) } else { None };
        let mut strings: Vec<(&[u8], usize)> = heads.iter().filter_map(string).collect();
        strings.sort_by_key(|(bytes, _)| bytes.len());
        let cases = strings.chunk_by_mut(|a, b| a.0.len() == b.0.len());
        let cases = cases.map(|group| (group[0].0.len() as i64, Self::contents(group, 0, default))).collect();
        Self::Switch(Probe::StringLength, cases, default.map(|arm| Box::new(Self::Arm(arm))))
    }

    /// Chooses among strings of one length, whose first `known` bytes are equal and have been tested.
    fn contents(strings: &mut [(&[u8], usize)], known: usize, default: Option<usize>) -> Self {
        let length = strings[0].0.len();
        if known >= length {
            return Self::Arm(strings[0].1);
        }
        let (access, width) = match length {
            1 => (Access::Bits8, 1),
            2..4 => (Access::Bits16, 2),
            4..8 => (Access::Bits32, 4),
            _ => (Access::Bits64, 8),
        };
        // The last chunk overlaps the one before it, so that no read passes the end.
        let offset = known.min(length - width);
        let key = |bytes: &[u8]| {
            let bits = bytes[offset..offset + width].iter().rev().fold(0, |bits, &byte| bits << 8 | i64::from(byte));
            if width == 4 { (bits as i32).into() } else { bits }
        };
        strings.sort_by_key(|(bytes, _)| key(bytes));
        let case = |group: &mut [(&[u8], usize)]| {
            let key = if width < 4 { Atom::Int(key(group[0].0)) } else { Atom::Word(key(group[0].0)) };
            (key, deep(|| Self::contents(group, offset + width, default)))
        };
        let cases = strings.chunk_by_mut(|a, b| key(a.0) == key(b.0)).map(case).collect();
        Self::search(Probe::Chunk(access, offset), cases, default)
    }
}
