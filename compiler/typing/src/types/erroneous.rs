//! The type of an expression that has an error. It unifies with every type. Whatever else asks about it raises a
//! *doubt*, and an error that is found under a doubt is not reported, since it may follow from the first.

use super::{Kind, Predefined, Type, Types};

impl Types<'_> {
    pub fn doubt(&self) {
        self.doubts.set(self.doubts.get().saturating_add(1));
    }

    /// It grows with each doubt, and is 0 until the first error.
    pub fn doubts(&self) -> u32 {
        self.doubts.get()
    }

    pub fn is_erroneous(&self, ty: Type) -> bool {
        self.doubts() > 0 && self.kind(ty).path() == Some(Predefined::Erroneous.path())
    }

    /// Makes erroneous the variables of a type that an erroneous expression would have decided.
    pub fn poison(&self, ty: Type) {
        let mut rests = Vec::new();
        self.walk(&[ty], |node, kind| {
            match kind {
                Kind::Object(_, rest) => rests.push(self.find(*rest)),
                Kind::Variant(row) => rests.push(self.find(row.rest)),
                Kind::Variable(_) if !self.is_generic(node) && !rests.contains(&node) => {
                    self.set_kind(node, Kind::Named(Predefined::Erroneous.path(), self.list(&[])));
                }
                _ => {}
            }
            true
        });
    }
}
