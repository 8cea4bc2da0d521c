//! Objects and polymorphic variants as wholes: unification adds to a row by linking its rest to a further row.

use pannier_base::Name;

use super::{Fields, Graph, Kind, Row, Type};

/// All the methods of an object type.
#[derive(Clone, Debug)]
pub struct Methods {
    pub methods: Fields,
    /// Never a [`Kind::Object`].
    pub rest: Type,
}

/// The type of the field that has this name.
pub fn field(fields: &[(Name, Type)], name: Name) -> Option<Type> {
    fields.binary_search_by_key(&name, |field| field.0).ok().map(|index| fields[index].1)
}

/// The integer that stands for a polymorphic variant's tag or a public method: a signed 31-bit hash of its name.
pub fn tag_hash(name: &str) -> i32 {
    let hash = name.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(223).wrapping_add(byte.into()));
    (hash << 1) as i32 >> 1
}

/// Two sorted lists of fields, divided by where each name occurs.
#[derive(Default)]
pub(super) struct Alignment {
    pub left: Vec<(Name, Type)>,
    pub right: Vec<(Name, Type)>,
    pub both: Vec<(Name, Type, Type)>,
}

pub(super) fn align(mut left: &[(Name, Type)], mut right: &[(Name, Type)]) -> Alignment {
    let mut result = Alignment::default();
    while let ([a, more_left @ ..], [b, more_right @ ..]) = (left, right) {
        if a.0 == b.0 {
            result.both.push((a.0, a.1, b.1));
            (left, right) = (more_left, more_right);
        } else if a.0 < b.0 {
            result.left.push(*a);
            left = more_left;
        } else {
            result.right.push(*b);
            right = more_right;
        }
    }
    result.left.extend(left);
    result.right.extend(right);
    result
}

fn sorted(mut fields: Vec<(Name, Type)>) -> Fields {
    fields.sort_by_key(|field| field.0);
    fields.dedup_by_key(|field| field.0);
    fields.into()
}

impl Graph {
    /// The row with every tag that it has gained. Its rest is never a [`Kind::Variant`].
    pub fn whole_row(&self, row: &Row) -> Row {
        let mut whole = Row { rest: self.find(row.rest), ..row.clone() };
        let mut gained = Vec::new();
        while let Kind::Variant(more) = self.kind(whole.rest) {
            gained.extend(more.tags.iter());
            (whole.rest, whole.closed) = (self.find(more.rest), more.closed);
        }
        if !gained.is_empty() {
            whole.tags = sorted([&row.tags[..], &gained].concat());
        }
        whole
    }

    /// The whole row of a node that is a polymorphic variant.
    pub fn row(&self, ty: Type) -> Option<Row> {
        let Kind::Variant(row) = self.kind(ty) else { return None };
        let whole = self.whole_row(&row);
        if whole.rest != self.find(row.rest) {
            self.set_kind(ty, Kind::Variant(whole.clone()));
        }
        Some(whole)
    }

    /// The methods of a node that is an object type, with every one that it has gained.
    pub(super) fn linked_methods(&self, ty: Type) -> Option<Methods> {
        let Kind::Object(methods, rest) = self.kind(ty) else { return None };
        let mut whole = Methods { methods, rest: self.find(rest) };
        let mut gained = Vec::new();
        while let Kind::Object(more, rest) = self.kind(whole.rest) {
            gained.extend(more.iter());
            whole.rest = self.find(rest);
        }
        if !gained.is_empty() {
            whole.methods = sorted([&whole.methods[..], &gained].concat());
            self.set_kind(ty, Kind::Object(whole.methods.clone(), whole.rest));
        }
        Some(whole)
    }

    /// Whether a whole row is exact: it can neither gain nor lose a tag.
    pub fn is_settled(&self, row: &Row) -> bool {
        row.closed && row.tags.iter().all(|tag| !matches!(self.kind(tag.1), Kind::Possible(_)))
    }

    /// What stands for the unknown part of an object or variant type, if it has such a part.
    pub fn open_rest(&self, ty: Type) -> Option<Type> {
        let rest = match self.row(ty) {
            Some(row) if self.is_settled(&row) && self.is_variable(row.rest) => return None,
            Some(row) => row.rest,
            None => self.linked_methods(ty)?.rest,
        };
        (!matches!(self.kind(rest), Kind::End)).then_some(rest)
    }
}
