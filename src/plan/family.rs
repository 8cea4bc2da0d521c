//! The instances of packs that a target asks for, and those that they need in turn.
//!
//! An instance that names no parameter of the target is *static*: it is a target of its own, which all that ask for it
//! share. The others are the target's *family*, and are made anew whenever the target is applied.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span, UnitPath};
use rustc_hash::FxHashMap;

use super::{Plan, Recipe, TargetId, UnitId};
use crate::workspace::{Group, Module, Namespace, Origin, Parameter, QUIET, Target, Use, Word};

/// The most instances that one target's `libraries` may come to. A few packs can double them at every level.
const MOST_INSTANCES: usize = 10_000;

/// The module at a path inside a unit, by its own name if the path leads through aliases.
pub type Unalias<'a> = &'a dyn Fn(UnitId, &[Name]) -> Result<(UnitPath, Vec<Name>), Diagnostic>;

/// Where the path of a module starts, as one target sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Static(UnitId),
    /// By its position among the target's parameters.
    Parameter(usize),
    /// By its position in the target's family.
    Relative(usize),
}

/// A pack, with all that it is applied to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance<Start = UnitId> {
    pub pack: UnitId,
    /// Nothing stands for `()`.
    pub arguments: Vec<Option<(Start, Vec<Name>)>>,
    /// What each instance of the pack's own family is, for these arguments.
    pub relatives: Vec<Start>,
}

impl<Start: Copy> Instance<Start> {
    /// What it is made from, but for the pack.
    pub fn operands(&self) -> impl Iterator<Item = Start> {
        self.arguments.iter().flatten().map(|argument| argument.0).chain(self.relatives.iter().copied())
    }

    pub fn map<Other>(&self, change: impl Fn(Start) -> Other) -> Instance<Other> {
        let arguments = self.arguments.iter().map(|it| it.as_ref().map(|(root, path)| (change(*root), path.clone())));
        let relatives = self.relatives.iter().map(|&it| change(it)).collect();
        Instance { pack: self.pack, arguments: arguments.collect(), relatives }
    }
}

impl Instance {
    /// The application, with each unit as `name` writes it.
    pub(super) fn spelling(&self, name: impl Fn(UnitId) -> &'static str) -> String {
        self.arguments.iter().fold(name(self.pack).to_owned(), |text, argument| {
            let path = argument
                .iter()
                .flat_map(|(root, path)| std::iter::once(name(*root)).chain(path.iter().map(Name::as_str)));
            format!("{text}({})", path.collect::<Vec<_>>().join("."))
        })
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Family {
    /// Each after those that it is made from.
    pub relatives: Vec<Instance<Root>>,
    /// The instances that the target lists, each with its place in the manifest.
    pub names: Vec<(Name, Span, Root)>,
}

/// A module path for each parameter of a pack, but for a generative one.
type Arguments = Vec<Option<(Root, Vec<Name>)>>;

/// Works out one target's family.
pub(super) struct Gathering<'a> {
    plan: &'a Plan,
    target: &'a Target,
    /// The standard library and those that the target lists.
    listed: &'a [TargetId],
    unalias: Unalias<'a>,
    pub family: Family,
    /// The static instances that the last entry came to.
    pub statics: Vec<TargetId>,
    known: FxHashMap<(UnitId, Arguments), Root>,
}

impl<'a> Gathering<'a> {
    pub fn new(plan: &'a Plan, target: &'a Target, listed: &'a [TargetId], unalias: Unalias<'a>) -> Self {
        let (family, statics, known) = Default::default();
        Self { plan, target, listed, unalias, family, statics, known }
    }

    /// Takes in an entry of `libraries`, if it is an application.
    pub fn add(&mut self, used: &Use, library: TargetId) -> Result<(), Diagnostic> {
        let (Some(application), span) = (&used.application, used.name.span) else { return Ok(()) };
        let (name, error) = (application.name, |message: String| Diagnostic::error(span, message));
        if self.root(name).is_some_and(|it| !matches!(it, Root::Static(unit) if !self.plan[unit].path.is_application()))
        {
            return Err(error(format!(
                "{} already has a parameter or an instance called {name}.",
                self.target.name.text
            ))
            .note(format!("Give this one another name: \"Other = {}(...)\".", used.name.text)));
        }
        let pack = self.pack(used, library, &application.arguments)?;
        let argument = |path: &Option<Name>| path.map(|path| self.module(path)).transpose();
        let arguments = application.arguments.iter().map(argument).collect::<Result<Vec<_>, _>>();
        let made = arguments.and_then(|arguments| self.apply(pack, arguments));
        let root = made.map_err(|error| Diagnostic { span, ..error })?;
        if matches!(root, Root::Relative(_)) && application.arguments.contains(&None) {
            return Err(error(format!(
                "Each application of {} makes new types, so it cannot be shared.",
                used.name.text
            ))
            .note("Apply it in a member of this pack, or give it arguments that are not parameters."));
        }
        self.family.names.push((name, span, root));
        Ok(())
    }

    /// The pack that a library is, if these arguments suit it in number.
    fn pack(&self, used: &Use, mut library: TargetId, arguments: &[Option<Name>]) -> Result<UnitId, Diagnostic> {
        let (plan, Word { text: name, span }) = (self.plan, used.name);
        // A public name of a dune library is a library with no modules that leads to it.
        while let ([], [_, only]) = (&plan[library].modules[..], &plan[library].libraries[..]) {
            library = *only;
        }
        let parameters = &plan[library].target.module.parameters;
        let has_name = |parameter: &Parameter| matches!(parameter, Parameter::Named { .. });
        if parameters.is_empty() {
            return Err(Diagnostic::error(span, format!("The library {name} has no parameters.")));
        }
        if parameters.iter().map(has_name).ne(arguments.iter().map(Option::is_some)) {
            let written = |it: &Parameter| {
                if let Parameter::Named { name, .. } = it { format!("({name})") } else { "()".to_owned() }
            };
            let wanted: String = parameters.iter().map(written).collect();
            return Err(Diagnostic::error(span, format!("These arguments do not suit the pack {name}{wanted}."))
                .note("Give one for each parameter, each in parentheses of its own."));
        }
        Ok(plan[library].modules[0])
    }

    /// A parameter of the target, an instance that it has listed so far, or a module of one of its libraries.
    fn root(&self, name: Name) -> Option<Root> {
        let is_called = |it: &Parameter| matches!(it, Parameter::Named { name: own, .. } if *own == name);
        let parameter = self.target.module.parameters.iter().position(is_called).map(Root::Parameter);
        let instance = || self.family.names.iter().find(|it| it.0 == name).map(|it| it.2);
        parameter.or_else(instance).or_else(|| self.plan.offered_by(self.listed, name).map(Root::Static))
    }

    fn module(&self, path: Name) -> Result<(Root, Vec<Name>), Diagnostic> {
        let names: Vec<Name> = path.split('.').map(Name::from).collect();
        if let Some(root) = self.root(names[0]) {
            return self.canonical(root, names[1..].to_vec());
        }
        let standard = self.plan[self.listed[0]].modules[0];
        self.canonical(Root::Static(standard), names).map_err(|error| {
            error.note(format!(
                "An argument is a parameter of {}, or a module of the standard library, of a listed library or of an instance that is listed earlier.",
                self.target.name.text
            ))
        })
    }

    fn canonical(&self, root: Root, path: Vec<Name>) -> Result<(Root, Vec<Name>), Diagnostic> {
        match root {
            Root::Static(unit) if !path.is_empty() => {
                let (home, inner) = (self.unalias)(unit, &path)?;
                Ok(self.plan.find(unit.target, home).map_or((root, path), |home| (Root::Static(home), inner)))
            }
            _ => Ok((root, path)),
        }
    }

    fn apply(&mut self, pack: UnitId, arguments: Arguments) -> Result<Root, Diagnostic> {
        let (plan, key) = (self.plan, (pack, arguments));
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut relatives = Vec::new();
        for relative in &plan[pack.target].family.relatives {
            let substitute = |(root, path): &(Root, Vec<Name>)| match *root {
                Root::Static(_) => Ok((*root, path.clone())),
                Root::Relative(index) => self.canonical(relatives[index], path.clone()),
                Root::Parameter(index) => {
                    let (root, start) = key.1[index].as_ref().expect("no path starts at ()");
                    self.canonical(*root, [&start[..], path].concat())
                }
            };
            let given = relative.arguments.iter().map(|it| it.as_ref().map(substitute).transpose());
            let given = given.collect::<Result<_, _>>()?;
            relatives.push(pannier_base::deep(|| self.apply(relative.pack, given))?);
        }
        if self.known.len() >= MOST_INSTANCES {
            return Err(crate::error(format!("This needs more than {MOST_INSTANCES} instances, which is the limit.")));
        }
        let instance = Instance { pack, arguments: key.1.clone(), relatives };
        let root = if instance.operands().all(|root| matches!(root, Root::Static(_))) {
            let unit = |root| if let Root::Static(unit) = root { unit } else { unreachable!("all are static") };
            let target = plan.add_instance(self.listed[0], instance.map(unit))?;
            self.statics.push(target);
            Root::Static(plan[target].modules[0])
        } else {
            self.family.relatives.push(instance);
            Root::Relative(self.family.relatives.len() - 1)
        };
        self.known.insert(key, root);
        Ok(root)
    }
}

impl Plan {
    /// Adds the target of a static instance, unless it is there.
    fn add_instance(&self, standard: TargetId, instance: Instance) -> Result<TargetId, Diagnostic> {
        let make = || {
            let path = UnitPath::application(None, &instance.spelling(|unit| self[unit].path.as_str()));
            let group = Some(Group { namespace: Namespace::Pack, ..Group::default() });
            let (flags, module) = (QUIET.map(Word::implied).into(), Module { group, ..Module::default() });
            let variant = self.target_of(instance.pack).variant;
            Arc::new(Target {
                flags,
                module,
                variant,
                ..Target::empty(Word::implied(&path.to_string()), Origin::Dependency)
            })
        };
        let target = self.tables_mut().instances.entry(instance.clone()).or_insert_with(make).clone();
        let needed = std::iter::once(instance.pack).chain(instance.operands()).map(|unit| unit.target);
        let libraries = std::iter::once(standard).chain(needed).collect();
        self.insert(&target, Recipe { instance: Some(instance), ..Recipe::new(&target, libraries) })
    }

    pub fn is_instance(&self, target: TargetId) -> bool {
        self[target].modules.first().is_some_and(|&unit| self[unit].instance().is_some())
    }

    /// Where a manifest asks for an instance, unless only another instance needs it.
    pub fn listing(&self, instance: UnitId) -> Option<Span> {
        self.tables().listings.get(&instance).copied()
    }
}
