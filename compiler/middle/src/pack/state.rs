//! The warning about a pack with mutable state that one program applies to the same arguments in two places.
//!
//! Each unit records the applications that it holds. Those in a pack's member stand for one application for each of the
//! enclosing pack's, with its arguments in place of the parameters.

use pannier_base::{Diagnostic, Name, Span, UnitPath, deep};
use pannier_syntax::{Warning, Warnings};
use pannier_typing::tree::{Access, Expr, ExprKind, Item, ModuleExpr, ModuleExprKind, VarId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::EnclosingPack;
use crate::lower::call::Flat;

/// How many applications of one program are compared. Packs that forward to each other can multiply them.
const MOST_APPLICATIONS: usize = 10_000;

/// What a unit has to do with the state of packs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PackUse {
    /// Where a member of a pack makes mutable state at its top level.
    state: Option<Span>,
    applications: Vec<Application>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Application {
    pack: UnitPath,
    /// Nothing for a module without a name, which is like no other.
    arguments: Vec<Option<Named>>,
    span: Span,
}

/// A module with a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Named {
    root: Root,
    fields: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Root {
    Unit(UnitPath),
    Item(UnitPath, Name),
    Instance(UnitPath),
    Local(UnitPath, u32),
}

/// Collects a unit's [`PackUse`] while it is lowered.
#[derive(Default)]
pub struct Recorder {
    applications: Vec<Application>,
    /// The modules that have another name than their variable.
    names: FxHashMap<VarId, Named>,
}

impl Recorder {
    /// Notes `module M = module`. `item` is its name if other units can reach it.
    pub fn bind(&mut self, unit: UnitPath, variable: VarId, module: &ModuleExpr, item: Option<Name>) {
        let own = item.map(|name| Named { root: Root::Item(unit, name), fields: Vec::new() });
        self.names.extend(self.name(unit, module).or(own).map(|name| (variable, name)));
    }

    pub fn apply(&mut self, unit: UnitPath, functor: &ModuleExpr, arguments: &[Option<&ModuleExpr>], span: Span) {
        if let Some(Named { root: Root::Item(pack, name), fields }) = self.name(unit, functor)
            && name == pack.name()
            && fields.is_empty()
        {
            let arguments = arguments.iter().map(|&argument| self.name(unit, argument?)).collect();
            self.applications.push(Application { pack, arguments, span });
        }
    }

    /// `member` is the unit's module, if it is a member of a pack.
    pub fn finish(self, member: Option<&ModuleExpr>) -> PackUse {
        PackUse { state: member.and_then(state_of_module), applications: self.applications }
    }

    fn name(&self, unit: UnitPath, module: &ModuleExpr) -> Option<Named> {
        match &module.kind {
            ModuleExprKind::Coerce(inner, _) => self.name(unit, inner),
            ModuleExprKind::Unit(other, _) => Some(Named { root: Root::Unit(*other), fields: Vec::new() }),
            ModuleExprKind::Access(access) => self.name_of(unit, access),
            _ => None,
        }
    }

    fn name_of(&self, unit: UnitPath, access: &Access) -> Option<Named> {
        let root = match access {
            Access::Local(variable) if let Some(name) = self.names.get(variable) => return Some(name.clone()),
            Access::Local(variable) => Root::Local(unit, variable.as_u32()),
            Access::Item(other, key) => Root::Item(*other, key.name),
            Access::Instance(other) => Root::Instance(*other),
            Access::Field(parent, index) => {
                let mut name = self.name_of(unit, parent)?;
                name.fields.push(*index);
                return Some(name);
            }
            Access::Exception(_) => return None,
        };
        Some(Named { root, fields: Vec::new() })
    }
}

fn state_of_module(module: &ModuleExpr) -> Option<Span> {
    let of_item = |item: &Item| match item {
        Item::Values(group) => {
            group.bindings.iter().find(|binding| is_state(&binding.value)).map(|binding| binding.span)
        }
        Item::Module(_, inner) | Item::Include(inner, _) | Item::Open(inner, _) => state_of_module(inner),
        _ => None,
    };
    deep(|| match &module.kind {
        ModuleExprKind::Structure(items, _) => items.iter().find_map(of_item),
        ModuleExprKind::Coerce(inner, _) => state_of_module(inner),
        _ => None,
    })
}

/// Whether the value holds a new reference, a new mutable record or one of the standard library's new containers.
fn is_state(expr: &Expr) -> bool {
    const CONTAINERS: &[&str] =
        &["Array", "Atomic", "Buffer", "Bytes", "Dynarray", "Hashtbl", "Queue", "Stack", "Weak"];
    deep(|| match &expr.kind {
        ExprKind::Apply(apply) => Flat::of(apply).is_some_and(|call| match &call.head.kind {
            ExprKind::Primitive(_) => matches!(
                call.primitive(),
                Some("%makemutable" | "caml_array_make" | "caml_make_vect" | "caml_create_bytes")
            ),
            ExprKind::Value(Access::Item(unit, key)) => {
                let container = unit.as_str().strip_prefix("Stdlib.").is_some_and(|name| CONTAINERS.contains(&name));
                container && matches!(key.name.as_str(), "create" | "make" | "make_matrix")
            }
            _ => false,
        }),
        ExprKind::Record { fields, .. } => {
            fields.iter().any(|(label, given)| label.mutable || given.as_ref().is_some_and(is_state))
        }
        ExprKind::Tuple(parts) | ExprKind::Construct(_, parts) => parts.iter().any(is_state),
        ExprKind::Let(group, body) => {
            is_state(body) || holds_function(body) && group.bindings.iter().any(|it| is_state(&it.value))
        }
        ExprKind::Sequence(all) => all.last().is_some_and(is_state),
        _ => false,
    })
}

fn holds_function(expr: &Expr) -> bool {
    deep(|| match &expr.kind {
        ExprKind::Function(_) => true,
        ExprKind::Let(_, body) => holds_function(body),
        ExprKind::Tuple(parts) => parts.iter().any(holds_function),
        ExprKind::Record { fields, .. } => fields.iter().filter_map(|(_, given)| given.as_ref()).any(holds_function),
        _ => false,
    })
}

/// One unit of a program.
pub struct ProgramUnit<'a> {
    pub pack_use: &'a PackUse,
    /// The parameterised and recursive packs around it.
    pub packs: &'a [EnclosingPack],
    pub warnings: Warnings,
}

/// A named module, and the application of a pack that made it, if one did.
type Argument = (Named, Option<usize>);

/// An application that happens, and the one in whose member it is written.
struct Made<'a> {
    application: &'a Application,
    arguments: Vec<Option<Argument>>,
    parent: Option<usize>,
    warnings: Warnings,
}

/// The warnings for a program of these units.
pub fn duplicated_state(units: &[ProgramUnit<'_>]) -> Vec<Diagnostic> {
    let mut members = FxHashMap::<Option<UnitPath>, Vec<&ProgramUnit<'_>>>::default();
    units
        .iter()
        .filter(|unit| unit.packs.len() <= 1)
        .for_each(|unit| members.entry(unit.packs.first().map(|it| it.unit)).or_default().push(unit));
    let members_of = |pack| members.get(&pack).into_iter().flatten();
    let mut made = Vec::new();
    members_of(None).for_each(|unit| add_applications(&mut made, unit, None));
    let (mut first, mut warnings) = (FxHashMap::default(), Vec::<Diagnostic>::new());
    for index in 0..MOST_APPLICATIONS {
        let Some(Made { application, arguments, .. }) = made.get(index) else { break };
        let (pack, arguments) = (application.pack, arguments.iter().cloned().collect::<Option<Vec<_>>>());
        members_of(Some(pack)).for_each(|member| add_applications(&mut made, member, Some(index)));
        let Some((state, arguments)) = members_of(Some(pack)).find_map(|member| member.pack_use.state).zip(arguments)
        else {
            continue;
        };
        let earlier = *first.entry((pack, arguments)).or_insert(index);
        if earlier != index {
            warnings.extend(warning(&made, [earlier, index], state));
        }
    }
    warnings
}

fn add_applications<'a>(made: &mut Vec<Made<'a>>, unit: &ProgramUnit<'a>, parent: Option<usize>) {
    let parameters = unit.packs.first().map_or(&[][..], |pack| &pack.parameters);
    for application in &unit.pack_use.applications {
        let resolve = |name: &Option<Named>| match name.as_ref()? {
            Named { root: Root::Instance(unit), fields }
                if let Some(index) = parameters.iter().position(|&it| it == Some(*unit)) =>
            {
                let (mut given, owner) = made[parent?].arguments.get(index)?.clone()?;
                given.fields.extend(fields);
                Some((given, owner))
            }
            name @ Named { root: Root::Instance(_) | Root::Local(..), .. } => Some((name.clone(), parent)),
            name => Some((name.clone(), None)),
        };
        let arguments = application.arguments.iter().map(resolve).collect();
        made.push(Made { application, arguments, parent, warnings: unit.warnings });
    }
}

fn warning(made: &[Made<'_>], [first, second]: [usize; 2], state: Span) -> Option<Diagnostic> {
    // The outermost applications are the ones that the program's author wrote.
    let chain = |index: usize| std::iter::successors(Some(&made[index]), |inner| Some(&made[inner.parent?]));
    let (pack, outermost) = (made[second].application.pack, chain(second).last()?);
    let message = format!(
        "The pack {pack} has mutable state, and is applied to the same argument in two places.\nEach application has a state of its own."
    );
    let mut warning = outermost.warnings.report(Warning::DuplicatedPackState, outermost.application.span, message)?;
    for (index, which) in [(second, "second"), (first, "first")] {
        for step in chain(index) {
            let text = match step.application.pack {
                applied if applied == pack => format!("the {which} application of {pack}"),
                outer => format!("{outer} applies {pack} in turn"),
            };
            warning = warning.label(step.application.span, text);
        }
    }
    let advice = format!(
        "To share one state, apply {pack} in the manifest, where equal applications are one instance, or pass one \
        instance as a parameter."
    );
    Some(warning.label(state, "the state").note(advice))
}
