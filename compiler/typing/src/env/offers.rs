//! The names in scope, for completion.

use pannier_base::{Name, Namespace, Span};
use pannier_syntax::ast::{LongName, ModulePath};
use rustc_hash::FxHashSet;

use super::Env;
use super::lookup::Found;
use super::scope::Binding;
use crate::index::Candidate;
use crate::interface::is_word;
use crate::signature::ItemKind;
use crate::types::Path;

/// What may start a name of a namespace. After a module's name in an expression, all its members are listed.
fn namespaces(site: Namespace, is_qualified: bool) -> &'static [Namespace] {
    use Namespace::*;
    match site {
        Value if is_qualified => &[Value, Constructor, Module, Label, Type, ModuleType, Class],
        Value => &[Value, Constructor, Module],
        Constructor => &[Constructor, Module],
        Label => &[Label, Module],
        Type => &[Type, Module],
        Module => &[Module],
        ModuleType => &[ModuleType, Module],
        Class => &[Class, Module],
        ClassType => &[ClassType, Module],
    }
}

/// Whether a user would look for this name: it is no operator, and nothing that a compiler has made up.
fn is_offered(name: &str, prefix: &str) -> bool {
    let is_internal = name.contains("__") || name.starts_with("Camlinternal") || name == pannier_syntax::MISSING;
    name.starts_with(prefix) && is_word(name) && name != "_" && (!is_internal || prefix.contains("__"))
}

impl Env<'_> {
    /// If `name` is the cursor, lists what could stand there. `parent` is the module before it.
    pub fn offer(&mut self, site: Namespace, name: Name, parent: Option<(&ModulePath, Path)>) {
        let Some(prefix) = self.index.prefix_for(name).map(str::to_owned) else { return };
        let mut written = LongName { prefix: parent.map(|it| Box::new(it.0.clone())), name, span: Span::default() };
        let mut candidates = Vec::new();
        for &namespace in namespaces(site, parent.is_some()) {
            let mut seen = FxHashSet::default();
            for name in self.names(namespace, parent.map(|it| it.1)) {
                if is_offered(name, &prefix) && seen.insert(name) {
                    written.name = name.into();
                    candidates.extend(self.candidate(namespace, &written));
                }
            }
        }
        self.index.offer(site.into(), parent.is_some(), candidates);
    }

    fn candidate(&mut self, namespace: Namespace, written: &LongName) -> Option<Candidate> {
        let (place, ty) = match namespace {
            Namespace::Constructor => {
                return Some(Candidate::constructor(&self.constructors(written).ok()?.first()?.item));
            }
            Namespace::Label => return Some(Candidate::field(&self.labels(written).ok()?.first()?.item)),
            // Asking would read the whole of a unit.
            Namespace::Module => (Span::default(), None),
            _ => match self.find(namespace, written).ok().flatten() {
                Some(Found::Bound(Binding::Value(it))) => (it.declaration.about.span, Some(it.declaration.ty)),
                Some(Found::In(_, component)) => {
                    let ty = if let ItemKind::Value(it) = &component.kind { Some(it.ty) } else { None };
                    (component.kind.about().span, ty)
                }
                _ => (Span::default(), None),
            },
        };
        Some(Candidate::new(namespace.into(), written.name, place, ty))
    }
}
