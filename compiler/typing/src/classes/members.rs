//! Adding methods and instance variables to the type of a class's body, one declaration or one parent at a time.

use pannier_base::{Diagnostic, Name, Span};

use crate::Result;
use crate::declaration::{ClassBody, ClassMember, find_member};
use crate::types::{Reason, Type, Types, field};

fn put(members: &mut Vec<ClassMember>, member: ClassMember) {
    match members.binary_search_by_key(&member.name, |member| member.name) {
        Ok(index) => members[index] = member,
        Err(index) => members.insert(index, member),
    }
}

pub fn method(name: Name, ty: Type, private: bool, is_virtual: bool) -> ClassMember {
    ClassMember { name, ty, is_virtual, mutable: false, private }
}

pub fn variable(name: Name, ty: Type, mutable: bool, is_virtual: bool) -> ClassMember {
    ClassMember { name, ty, is_virtual, mutable, private: false }
}

impl ClassBody {
    pub fn empty(types: &Types) -> Self {
        Self { self_type: types.object(Vec::new(), types.variable()), variables: Vec::new(), methods: Vec::new() }
    }

    /// The type that self's row gives a method.
    pub(super) fn public_method(&self, types: &Types, name: Name) -> Option<Type> {
        field(&types.methods(types.expand(self.self_type))?.methods, name)
    }

    /// Declares a method or overrides one. Once public or concrete, a method stays so.
    pub(super) fn add_method(&mut self, types: &Types, mut new: ClassMember, span: Span) -> Result<()> {
        let (name, known) = (new.name, find_member(&self.methods, new.name).copied());
        let public = self.public_method(types, name);
        for earlier in known.map(|it| it.ty).into_iter().chain(public) {
            types.unify(new.ty, earlier).map_err(|mismatch| {
                mismatch.diagnostic(types, span, &format!("The method {name} has type"), "but elsewhere it has type")
            })?;
        }
        new.private &= known.is_none_or(|it| it.private);
        new.is_virtual &= known.is_none_or(|it| it.is_virtual);
        if !new.private && public.is_none() {
            types.unify(types.object(vec![(name, new.ty)], types.variable()), self.self_type).map_err(|mismatch| {
                let message = match mismatch.reason {
                    Reason::SameHash(a, b) => {
                        format!("{a} and {b} share a hash, by which methods are called. Rename either.")
                    }
                    _ => format!("The type of self is {}, which has no method {name}.", types.show(self.self_type)),
                };
                Diagnostic::error(span, message)
            })?;
        }
        put(&mut self.methods, new);
        Ok(())
    }

    pub(super) fn add_variable(&mut self, types: &Types, new: ClassMember, span: Span) -> Result<()> {
        let name = new.name;
        if let Some(known) = find_member(&self.variables, name) {
            if known.mutable != new.mutable {
                let word = |mutable| if mutable { "mutable" } else { "immutable" };
                let (was, now) = (word(known.mutable), word(new.mutable));
                let message = format!("This makes {name} {now}, but it was declared {was}.");
                return Err(Diagnostic::error(span, message));
            }
            types.unify(new.ty, known.ty).map_err(|mismatch| {
                let has = format!("The instance variable {name} has type");
                mismatch.diagnostic(types, span, &has, "but elsewhere it has type")
            })?;
        }
        self.describe_variable(new);
        Ok(())
    }

    /// In a class type, a later declaration replaces an earlier one, whatever its type. Once concrete, it stays so.
    pub(super) fn describe_variable(&mut self, mut new: ClassMember) {
        new.is_virtual &= find_member(&self.variables, new.name).is_none_or(|known| known.is_virtual);
        put(&mut self.variables, new);
    }

    pub(super) fn inherit(&mut self, types: &Types, parent: &ClassBody, span: Span) -> Result<()> {
        self.inherit_methods(types, parent, span)?;
        parent.variables.iter().try_for_each(|&variable| self.add_variable(types, variable, span))
    }

    pub(super) fn inherit_methods(&mut self, types: &Types, parent: &ClassBody, span: Span) -> Result<()> {
        types.unify(parent.self_type, self.self_type).map_err(|mismatch| {
            mismatch.diagnostic(types, span, "In this parent, self has type", "but here it has type")
        })?;
        parent.methods.iter().try_for_each(|&method| self.add_method(types, method, span))
    }

    /// Brings the table of methods up to date with self's row, where a method that is not declared is virtual. Gives
    /// the private methods that have become public.
    pub(super) fn absorb_row(&mut self, types: &Types, span: Span) -> Result<Vec<Name>> {
        let mut revealed = Vec::new();
        let Some(row) = types.methods(types.expand(self.self_type)) else { return Ok(revealed) };
        for &(name, ty) in row.methods.iter() {
            let private = find_member(&self.methods, name).map(|method| method.private);
            revealed.extend((private == Some(true)).then_some(name));
            if private != Some(false) {
                self.add_method(types, method(name, ty, false, true), span)?;
            }
        }
        Ok(revealed)
    }

    pub(super) fn public_methods(&self) -> Vec<Name> {
        self.methods.iter().filter(|method| !method.private).map(|method| method.name).collect()
    }

    /// Fails if a member is virtual. `what` is the thing that has this body.
    pub(super) fn require_concrete(&self, what: &str, span: Span) -> Result<()> {
        let virtuals = |kind: &str, members: &[ClassMember]| {
            let names: Vec<&str> = members.iter().filter(|it| it.is_virtual).map(|it| it.name.as_str()).collect();
            (!names.is_empty()).then(|| format!("virtual {kind}: {}", names.join(", ")))
        };
        let lists = [virtuals("methods", &self.methods), virtuals("variables", &self.variables)];
        let lists: Vec<String> = lists.into_iter().flatten().collect();
        if lists.is_empty() {
            return Ok(());
        }
        let fix = if what == "object" { "Define them." } else { "Define them, or declare it `virtual`." };
        Err(Diagnostic::error(span, format!("This {what} has {}.", lists.join("; and "))).note(fix))
    }
}
