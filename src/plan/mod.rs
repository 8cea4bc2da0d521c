//! From targets to compilation units: what each unit is, which names it sees, and the order in which units run.

pub(crate) mod graph;
mod order;
mod scan;
mod units;

use std::ops::Index;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, UnitPath};
use pannier_middle::EnclosingPack;
use pannier_typing::tree::Linkage;
use rustc_hash::FxHashMap;

pub use self::order::Order;
pub use self::scan::{Scan, Scanner, Scans};
use crate::files::Source;
use crate::flags::Flags;
use crate::workspace::{Origin, Target, TargetKind, Workspace, bundled};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(u32);

impl UnitId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The units of some targets and of all the libraries that they need.
pub struct Plan<'a> {
    /// Each after the libraries that it uses, so the standard library is first.
    pub targets: Vec<PlannedTarget<'a>>,
    units: Vec<Unit>,
    by_path: FxHashMap<UnitPath, UnitId>,
    scopes: Vec<Scope>,
    workspace: &'a Workspace,
}

pub struct PlannedTarget<'a> {
    pub target: &'a Target,
    pub flags: Flags,
    /// The libraries that it uses, directly or not, in the order in which they initialise.
    pub libraries: Vec<usize>,
    /// Its outermost modules by name: the library itself, unless it is flat.
    pub modules: Vec<UnitId>,
    /// The library that this is a view of, for tests, without its face or result signature.
    pub internals_of: Option<usize>,
}

#[derive(Debug)]
pub struct Unit {
    pub path: UnitPath,
    /// An index into `Plan::targets`.
    pub target: usize,
    pub form: Form,
    pub linkage: Linkage,
    /// The parameterised and recursive packs around it, outermost first.
    pub packs: Arc<[EnclosingPack]>,
    /// The unit of the folder that holds it, or of the functor whose parameter or body it is.
    pub parent: Option<UnitId>,
    /// If it stands for a folder, the members by name.
    pub members: Vec<UnitId>,
    /// Nothing outside its library can name it.
    pub is_private: bool,
    scope: ScopeId,
}

#[derive(Debug)]
pub enum Form {
    /// An `.ml`, an `.mli` or both. This includes the face of a folder that needs no generated pack.
    Source {
        implementation: Option<Source>,
        interface: Option<Source>,
    },
    Parameter {
        interface: Source,
    },
    /// A folder with no face: an alias for each member, and no code.
    Namespace,
    Pack(Pack),
}

/// A generated unit: a functor, a recursive group or a folder with a result signature.
#[derive(Debug, Default)]
pub struct Pack {
    /// Nothing stands for `()`.
    pub parameters: Vec<Option<UnitId>>,
    pub recursive: bool,
    /// The unit whose items are the result. A functor unit is a pack with a face and no members.
    pub face: Option<UnitId>,
    pub result: Option<Source>,
    /// A folder in a recursive pack, whose result signature is checked with its siblings' interfaces.
    pub is_recursive_member: bool,
}

impl Pack {
    /// Whether it makes the instances of its members.
    pub fn is_instantiated(&self) -> bool {
        self.recursive || self.is_recursive_member || !self.parameters.is_empty()
    }
}

impl Unit {
    pub fn implementation(&self) -> Option<&Source> {
        if let Form::Source { implementation, .. } = &self.form { implementation.as_ref() } else { None }
    }

    /// Its `.mli`, which for a pack is the result signature.
    pub fn interface(&self) -> Option<&Source> {
        match &self.form {
            Form::Source { interface, .. } | Form::Pack(Pack { result: interface, .. }) => interface.as_ref(),
            Form::Parameter { interface } => Some(interface),
            Form::Namespace => None,
        }
    }

    /// The file by which users know it.
    pub fn file(&self) -> Option<&Source> {
        self.implementation().or(self.interface())
    }

    pub fn pack(&self) -> Option<&Pack> {
        if let Form::Pack(pack) = &self.form { Some(pack) } else { None }
    }

    pub fn has_code(&self) -> bool {
        self.implementation().is_some() || self.pack().is_some()
    }
}

#[derive(Clone, Copy, Debug)]
struct ScopeId(usize);

struct Scope {
    outer: Option<ScopeId>,
    names: FxHashMap<Name, UnitId>,
    /// Whether a module may name itself. Otherwise its name means what it means further out.
    is_recursive: bool,
}

impl Index<UnitId> for Plan<'_> {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.units[id.index()]
    }
}

impl<'a> Plan<'a> {
    pub fn new(workspace: &'a Workspace, selected: &[&'a Target]) -> Result<Self, Diagnostic> {
        let mut plan = Self {
            targets: Vec::new(),
            units: Vec::new(),
            by_path: FxHashMap::default(),
            scopes: Vec::new(),
            workspace,
        };
        let mut positions = Vec::new();
        for (target, used) in graph::libraries_first(workspace, selected)? {
            let mut libraries = Vec::new();
            for library in used.into_iter().map(|library| positions[library]) {
                libraries.push(library);
                libraries.extend(plan.internals(target, library)?);
            }
            positions.push(plan.add(target, libraries, None)?);
        }
        Ok(plan)
    }

    fn add(
        &mut self,
        target: &'a Target,
        libraries: Vec<usize>,
        internals_of: Option<usize>,
    ) -> Result<usize, Diagnostic> {
        let flags = Flags::parse(&target.flags)?;
        self.targets.push(PlannedTarget { target, flags, libraries, modules: Vec::new(), internals_of });
        units::add_target(self)?;
        Ok(self.targets.len() - 1)
    }

    /// The view of a library's internals, if `user` asks for one and the library hides anything.
    fn internals(&mut self, user: &Target, library: usize) -> Result<Option<usize>, Diagnostic> {
        let PlannedTarget { target, ref libraries, .. } = self.targets[library];
        let is_asked = matches!(&user.kind, TargetKind::Test { internals, .. } if internals.iter().any(|word| word.text == target.name.text));
        if !is_asked || (target.module.implementation.is_none() && target.module.interface.is_none()) {
            return Ok(None);
        }
        match self.targets.iter().position(|other| other.internals_of == Some(library)) {
            Some(view) => Ok(Some(view)),
            None => self.add(target, libraries.clone(), Some(library)).map(Some),
        }
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = UnitId> + use<> {
        (0..self.units.len() as u32).map(UnitId)
    }

    pub fn find(&self, path: UnitPath) -> Option<UnitId> {
        self.by_path.get(&path).copied()
    }

    pub fn target_of(&self, unit: UnitId) -> &PlannedTarget<'a> {
        &self.targets[self[unit].target]
    }

    pub fn origin(&self, unit: UnitId) -> Origin {
        self.target_of(unit).target.origin
    }

    /// The face of the standard library.
    pub fn standard_library(&self) -> Option<UnitId> {
        let first = self.targets.first().filter(|first| first.target.name.text == bundled::STANDARD)?;
        first.modules.first().copied()
    }

    /// The entry module of a program.
    pub fn main(&self, target: usize) -> Option<UnitId> {
        let main = self.targets[target].target.main()?;
        self.targets[target].modules.iter().copied().find(|&module| self[module].path.name() == main)
    }

    /// The unit, then the folders and functors around it from the inside out.
    pub fn ancestors(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(Some(unit), |&unit| self[unit].parent)
    }

    /// The recursive pack that has this unit as a member, and the unit's position there.
    pub fn recursive_group(&self, unit: UnitId) -> Option<(UnitId, usize)> {
        let pack = self[unit].parent.filter(|&parent| self[parent].pack().is_some_and(|pack| pack.recursive))?;
        Some((pack, self[pack].members.iter().position(|&member| member == unit)?))
    }

    fn scopes(&self, unit: UnitId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self.scopes[self[unit].scope.0]), |scope| Some(&self.scopes[scope.outer?.0]))
    }

    /// The unit that `name` stands for in the source of `unit`. The innermost name wins.
    pub fn resolve(&self, unit: UnitId, name: Name) -> Option<UnitId> {
        self.scopes(unit).find_map(|scope| {
            let found = *scope.names.get(&name)?;
            (scope.is_recursive || self.ancestors(unit).all(|ancestor| ancestor != found)).then_some(found)
        })
    }

    /// The names that `resolve` knows, sorted.
    pub fn visible(&self, unit: UnitId) -> Vec<Name> {
        let mut names: Vec<Name> = self.scopes(unit).flat_map(|scope| scope.names.keys().copied()).collect();
        names.retain(|&name| self.resolve(unit, name).is_some());
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Says why `unit` cannot see a module called `name` that the workspace does have.
    pub fn why_hidden(&self, unit: UnitId, name: Name) -> Option<String> {
        let user = self.target_of(unit).target;
        let provides = |library: &&Target| library.is_library() && units::outer_names(library).contains(&name);
        if let Some(library) = self.workspace.targets.iter().find(provides) {
            let (library, user) = (library.name.text, user.name.text);
            return Some(if library == user {
                format!("{name} is the library that this file belongs to. Name its members directly.")
            } else {
                format!("{name} is in the library {library}. Add \"{library}\" to the libraries of {user}.")
            });
        }
        let is_namesake = |&other: &UnitId| other != unit && self[other].path.name() == name;
        let other = self.ids().filter(|&other| self.origin(other) != Origin::Bundled).find(is_namesake)?;
        let owner = self[other].parent?;
        let is_inside = self.ancestors(unit).any(|ancestor| ancestor == owner);
        let owner = self[owner].path;
        Some(match (&self[other].form, is_inside) {
            (Form::Parameter { .. }, true) => {
                format!("{name} is a later parameter of {owner}. List it before this one.")
            }
            (Form::Parameter { .. }, false) => {
                format!("{name} is a parameter of {owner}, and only the code inside {owner} can name it.")
            }
            (_, true) => {
                format!("{name} is a member of {owner}, whose parameters and result signature cannot name it.")
            }
            (_, false) => format!("{owner} has a member called {name}."),
        })
    }
}
