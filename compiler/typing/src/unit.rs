//! Checking a whole unit: an interface, an implementation, or a generated pack.

use pannier_base::{Diagnostic, Name, Severity, Span, UnitPath};
use pannier_syntax::Warnings;
use pannier_syntax::ast::{self, Attribute, ModulePath, ModulePathKind, SignatureItem, StructureItem};
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::declaration::About;
use crate::definitions::Substitution;
use crate::env::{Env, Scoped};
use crate::index::{Index, Indexer, Listening, Question};
use crate::interface::{encode, print_signature};
use crate::modules::{self, InstanceShape, Module, PackShape, Setting, WrittenFunctor};
use crate::signature::{Item, ItemKind, ModuleDeclaration, ModuleType};
use crate::tree::{Implementation, Linkage, ModuleExpr};
use crate::types::Types;
use crate::{Form, Imports, Interface, Result, Role, infer};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Options {
    pub warnings: Warnings,
    /// The modules that are open at the start, `Stdlib` included. A name may be dotted.
    pub opens: Vec<Name>,
    /// Units whose names hide the members of those modules, as siblings do under dune.
    pub after_opens: Vec<Name>,
    pub no_labels: bool,
    /// `-rectypes`
    pub recursive_types: bool,
    pub principal: bool,
    pub strict_sequence: bool,
    pub strict_formats: bool,
    /// The unit names its siblings through aliases, as dune arranges, so `module type of` keeps their equalities.
    pub wrapped: bool,
    /// An interface with no implementation may declare values, as long as nothing uses them.
    pub lone_interfaces: bool,
}

impl Default for Options {
    /// As ocamlopt's, but with nothing open.
    fn default() -> Self {
        let (warnings, opens, after_opens) = Default::default();
        Self {
            warnings,
            opens,
            after_opens,
            no_labels: false,
            recursive_types: false,
            principal: false,
            strict_sequence: false,
            strict_formats: true,
            wrapped: false,
            lone_interfaces: false,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Unit {
    pub path: UnitPath,
    pub linkage: Linkage,
    /// It is a member of an applicative functor pack, so it may not create fresh types.
    pub applicative: bool,
    /// Its pack has a result signature, which may decide the weak type variables that it exports.
    pub sealed: bool,
    pub options: Options,
}

pub struct Checked<T> {
    /// Nothing if there is an error. A warning that is fatal leaves the value.
    pub value: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Implemented {
    /// The inferred interface, if none was given.
    pub interface: Option<Interface>,
    pub tree: Implementation,
}

fn check<T>(unit: &Unit, imports: &dyn Imports, work: impl FnOnce(&mut Context) -> Result<T>) -> Checked<T> {
    let types = Types::new(imports);
    types.ignore_labels.set(unit.options.no_labels);
    types.any_cycle.set(unit.options.recursive_types);
    types.principal.set(unit.options.principal);
    let mut cx = Context::new(Env::new(&types, unit));
    let value = cx.recover(Span::default(), work);
    let diagnostics = cx.take_diagnostics();
    Checked { value: value.filter(|_| diagnostics.iter().all(|it| it.severity != Severity::Error)), diagnostics }
}

/// `work` gives the interface, if the source is what decides it.
fn index(
    unit: &Unit,
    question: Question,
    imports: &dyn Imports,
    first: Option<Span>,
    work: impl FnOnce(&mut Context) -> Result<Option<(Role, Vec<Item>)>>,
) -> Index {
    let (listening, wants_interface) = (Listening::new(imports), question == Question::Names);
    let checked = check(unit, &listening, |cx| {
        (cx.index, cx.warnings) = (Indexer::asking(question), Warnings::silent());
        cx.recover(Span::default(), |cx| open_initial(cx, &unit.options, first));
        let exported = cx.recover(Span::default(), work).flatten().filter(|_| wants_interface);
        let interface = exported.map(|(role, items)| {
            encode(cx.types, unit.path, Form::new(unit.linkage, role), &items, Vec::new()).to_bytes().to_vec()
        });
        cx.diagnostics.clear();
        let mut index = std::mem::take(&mut cx.index).finish(cx.types, unit.path);
        index.interface = interface;
        Ok(index)
    });
    let mut index = checked.value.unwrap_or_default();
    index.matchings = listening.finish();
    index
}

pub fn index_interface(
    unit: &Unit,
    written: &[SignatureItem],
    role: Role,
    question: Question,
    imports: &dyn Imports,
) -> Index {
    index(unit, question, imports, written.first().map(|it| it.span), |cx| {
        let mut items = modules::signature(cx, written)?;
        if role == Role::Alone {
            cx.recover(Span::default(), |cx| without_code(cx.types, unit, &mut items));
        }
        Ok(Some((role, items)))
    })
}

/// `start` is that of the file.
pub fn index_implementation(
    unit: &Unit,
    (start, written): (Span, &[StructureItem]),
    interface: Option<&Interface>,
    question: Question,
    imports: &dyn Imports,
) -> Index {
    index(unit, question, imports, Some(start), |cx| {
        let anchor = interface.is_some_and(|it| it.form().recursive).then(|| cx.types.paths.unit(unit.path));
        let (kind, items) = modules::structure(cx, written, Setting { anchor, ..Setting::new(unit.applicative) })?;
        let Some(interface) = interface else { return Ok(Some((Role::Implemented, items))) };
        // The listener hears what answers to each item of the interface, whether they fit or not.
        let wanted = ModuleType::Signature(interface.signature(cx.types).into());
        Module::new(kind, ModuleType::signature(items), start).seal(cx, &wanted, "").map(|_| None)
    })
}

fn describe(
    unit: &Unit,
    imports: &dyn Imports,
    first: Option<Span>,
    items: impl FnOnce(&mut Context) -> Result<Vec<Item>>,
) -> Checked<String> {
    check(unit, imports, |cx| {
        open_initial(cx, &unit.options, first)?;
        let items = items(cx)?;
        items.iter().for_each(|item| cx.uses.export(&item.kind, true));
        cx.types.paths.viewer.set(Some(unit.path));
        Ok(print_signature(cx.types, &items))
    })
}

/// An interface as text that could be the unit's `.mli`, so it names siblings without their pack.
pub fn describe_interface(unit: &Unit, written: &[SignatureItem], imports: &dyn Imports) -> Checked<String> {
    describe(unit, imports, written.first().map(|it| it.span), |cx| modules::signature(cx, written))
}

/// As [`describe_interface`], for the inferred one. It may have weak variables.
pub fn describe_implementation(unit: &Unit, written: &[StructureItem], imports: &dyn Imports) -> Checked<String> {
    let setting = Setting::new(unit.applicative);
    describe(unit, imports, written.first().map(|it| it.span), |cx| Ok(modules::structure(cx, written, setting)?.1))
}

/// Opens what the options ask for. Errors are put at the start of the file that holds `place`.
fn open_initial(cx: &mut Context, options: &Options, place: Option<Span>) -> Result<()> {
    let span = Span::start_of(place.unwrap_or_default().file);
    for name in &options.opens {
        let module = match name.as_str() {
            "Stdlib" => cx.types.paths.unit(UnitPath::new("Stdlib")),
            dotted => {
                let mut names = dotted.split('.').map(Name::from);
                let root = ModulePath { kind: ModulePathKind::Root(names.next().unwrap_or_default()), span };
                let path = names
                    .fold(root, |parent, name| ModulePath { kind: ModulePathKind::Dot(Box::new(parent), name), span });
                cx.structure(&path, span).map_err(|error| error.note(format!("The flag -open {name} asks for it.")))?
            }
        };
        cx.scope.open(module, None);
    }
    options.after_opens.iter().for_each(|&name| cx.scope.bind_unit(name));
    Ok(())
}

fn alerts<'a>(leading: impl Iterator<Item = &'a Attribute>) -> Vec<(Name, String)> {
    leading.filter_map(Attribute::alert).map(|alert| (alert.kind, alert.message)).collect()
}

fn leading_attributes(written: &[SignatureItem]) -> impl Iterator<Item = &Attribute> {
    written.iter().map_while(|it| if let ast::SignatureItemKind::Attribute(it) = &it.kind { Some(&**it) } else { None })
}

fn alerts_of_signature(written: &[SignatureItem]) -> Vec<(Name, String)> {
    alerts(leading_attributes(written))
}

pub fn check_interface(
    unit: &Unit,
    written: &[SignatureItem],
    role: Role,
    imports: &dyn Imports,
) -> Checked<Interface> {
    check(unit, imports, |cx| {
        open_initial(cx, &unit.options, written.first().map(|it| it.span))?;
        cx.unit_attributes = Some(leading_attributes(written).map(|it| it.span).collect());
        let mut items = modules::signature(cx, written)?;
        items.iter().for_each(|item| cx.uses.export(&item.kind, true));
        if role == Role::Alone {
            without_code(cx.types, unit, &mut items)?;
        }
        Ok(encode(cx.types, unit.path, Form::new(unit.linkage, role), &items, alerts_of_signature(written)))
    })
}

/// Checks a parameter that a manifest declares, as `module Name : TYPE`.
pub fn check_parameter(unit: &Unit, written: &[SignatureItem], imports: &dyn Imports) -> Checked<Interface> {
    check(unit, imports, |cx| {
        open_initial(cx, &unit.options, written.first().map(|it| it.span))?;
        let ty = modules::declared_parameter(cx, written, None)?;
        cx.uses.export_module(&ty, true);
        Ok(encode_module(cx.types, unit.path, Form::new(unit.linkage, Role::Parameter), ty, Vec::new()))
    })
}

/// A signature is stored item by item, and any other module type as the unit's one item.
fn encode_module(types: &Types, unit: UnitPath, form: Form, ty: ModuleType, alerts: Vec<(Name, String)>) -> Interface {
    match types.expand_module_type(&ty) {
        ModuleType::Signature(signature) => encode(types, unit, form, &signature.items, alerts),
        _ => {
            let item = modules::module_item(types, unit.name(), ModuleDeclaration::new(ty, About::default()));
            encode(types, unit, Form { single: true, ..form }, &[item], alerts)
        }
    }
}

/// Checks that no item needs an implementation, and takes the fields of submodules away.
fn without_code(types: &Types, unit: &Unit, items: &mut [Item]) -> Result<()> {
    for item in items.iter_mut().filter(|item| item.has_field()) {
        let inner = match &item.kind {
            ItemKind::Module(module) if matches!(module.ty, ModuleType::Alias(_)) => None,
            ItemKind::Module(module) if let ModuleType::Signature(signature) = types.expand_module_type(&module.ty) => {
                let mut inner = Substitution::default().items(types, &signature.items);
                without_code(types, unit, &mut inner)?;
                Some(ModuleType::signature(inner))
            }
            _ if unit.options.lone_interfaces => continue,
            _ => {
                let (item_name, unit_name) = (item.describe(), unit.path.name());
                let message = format!("The {item_name} needs an implementation, but {unit_name} has none.");
                let error = Diagnostic::error(item.about().span, message);
                return Err(error.note("Add the .ml file, or list the module among the pack's parameters."));
            }
        };
        if let ItemKind::Module(module) = &mut item.kind {
            module.present = false;
            module.ty = inner.unwrap_or_else(|| module.ty.clone());
        }
    }
    Ok(())
}

/// Checks the interfaces of a recursive pack's members together. They are resolved by name, but never read.
pub fn check_recursive_interfaces(
    members: &[(Unit, WrittenFunctor, Role)],
    imports: &dyn Imports,
) -> Checked<Vec<Interface>> {
    let Some((first, ..)) = members.first() else {
        return Checked { value: Some(Vec::new()), diagnostics: Vec::new() };
    };
    check(first, imports, |cx| {
        let types = cx.types;
        let roots: Vec<_> = members.iter().map(|(unit, written, _)| (types.paths.unit(unit.path), written)).collect();
        let prepare = |cx: &mut Context, at: usize| {
            open_initial(cx, &members[at].0.options, members[at].1.result.first().map(|it| it.span))
        };
        let interface = |((unit, written, role), mut ty): (&(Unit, WrittenFunctor, Role), ModuleType)| {
            if let (ModuleType::Signature(signature), Role::Alone) = (&ty, role) {
                let mut items = signature.items.to_vec();
                without_code(types, unit, &mut items)?;
                ty = ModuleType::signature(items);
            }
            let form = Form { recursive: true, ..Form::new(unit.linkage, *role) };
            Ok(encode_module(types, unit.path, form, ty, alerts_of_signature(written.result)))
        };
        members.iter().zip(modules::recursive_signatures(cx, &roots, prepare)?).map(interface).collect()
    })
}

pub fn check_implementation(
    unit: &Unit,
    written: &[StructureItem],
    interface: Option<&Interface>,
    imports: &dyn Imports,
) -> Checked<Implemented> {
    check(unit, imports, |cx| {
        let (types, first) = (cx.types, written.first().map(|it| it.span));
        let span = Span::start_of(first.unwrap_or_default().file);
        open_initial(cx, &unit.options, first)?;
        let leading = written
            .iter()
            .map_while(|it| if let ast::StructureItemKind::Attribute(it) = &it.kind { Some(&**it) } else { None });
        cx.unit_attributes = Some(leading.clone().filter(|_| interface.is_none()).map(|it| it.span).collect());
        let root = types.paths.unit(unit.path);
        let anchor = interface.is_some_and(|it| it.form().recursive).then_some(root);
        let (kind, mut items) = modules::structure(cx, written, Setting { anchor, ..Setting::new(unit.applicative) })?;
        cx.to_outline.export(&unit.path.to_string(), &items);
        let Some(interface) = interface else {
            modules::follow_twin_tags(types);
            if unit.sealed {
                modules::name_weak_variables(types, &mut items);
            }
            items.iter().try_for_each(|item| modules::check_generalised(types, item))?;
            items.iter().for_each(|item| cx.uses.export(&item.kind, false));
            let inferred =
                encode(types, unit.path, Form::new(unit.linkage, Role::Implemented), &items, alerts(leading));
            return Ok(Implemented {
                tree: finish(cx, ModuleExpr { kind, span }, &inferred),
                interface: Some(inferred),
            });
        };
        let module = Module::new(kind, ModuleType::signature(items), span);
        let wanted = ModuleType::Signature(interface.signature(types).into());
        let headline = format!("{} does not keep the promises of its .mli:", unit.path.name());
        let seal = |cx: &Context| match anchor {
            Some(root) => modules::seal_recursive_member(cx, root, module, wanted, &headline),
            None => module.seal(cx, &wanted, &headline),
        };
        // An empty file has no place of its own.
        let placed = |error: Diagnostic| match error.labels.first() {
            Some(label) if error.span.is_none() => Diagnostic { span: label.span, ..error },
            _ => error,
        };
        let sealed = cx.recover(span, |cx| seal(cx).map_err(placed)).ok_or_else(|| cx.follow_on())?;
        Ok(Implemented { tree: finish(cx, sealed, interface), interface: None })
    })
}

pub fn check_pack(unit: &Unit, pack: &PackShape, imports: &dyn Imports) -> Checked<Implemented> {
    check(unit, imports, |cx| {
        if pack.result.is_some() {
            open_initial(cx, &unit.options, Some(pack.span))?;
        }
        let (module, items) = modules::generate_pack(cx, pack)?;
        let form = Form { single: pack.binds_members(), ..Form::new(unit.linkage, Role::Implemented) };
        let interface = encode(cx.types, unit.path, form, &items, Vec::new());
        Ok(Implemented { tree: finish(cx, module, &interface), interface: Some(interface) })
    })
}

pub fn check_instance(unit: &Unit, shape: &InstanceShape, imports: &dyn Imports) -> Checked<Implemented> {
    check(unit, imports, |cx| {
        let (module, item) = modules::generate_instance(cx, shape)?;
        let form = Form { single: true, ..Form::new(unit.linkage, Role::Application) };
        let interface = encode(cx.types, unit.path, form, &[item], Vec::new());
        Ok(Implemented { tree: finish(cx, module, &interface), interface: Some(interface) })
    })
}

/// Checks a folder or a functor that is a member of a recursive pack, against the interface that the group gave it. It
/// makes the instances of its own members.
pub fn check_recursive_folder(
    unit: &Unit,
    pack: &PackShape,
    interface: &Interface,
    imports: &dyn Imports,
) -> Checked<Implemented> {
    check(unit, imports, |cx| {
        if pack.result.is_some() {
            open_initial(cx, &unit.options, Some(pack.span))?;
        }
        let module = modules::generate_folder(cx, pack, interface.module_type(cx.types))?;
        Ok(Implemented { tree: finish(cx, module, interface), interface: None })
    })
}

fn finish(cx: &mut Context, module: ModuleExpr, interface: &Interface) -> Implementation {
    cx.report_dropped_alerts();
    for declaration in cx.types.compared_packages.take().into_iter().filter_map(|path| cx.types.module_type(path)) {
        declaration.definition.iter().for_each(|ty| cx.uses.export_module(ty, true));
    }
    infer::finish(cx);
    let type_outlines = std::mem::take(&mut cx.to_outline).finish(cx.types, cx.unit.path, &mut cx.variables);
    let (unit, linkage, variables) = (cx.unit.path, cx.unit.linkage, std::mem::take(&mut cx.variables));
    let required_units = cx.types.definitions.required_units.take();
    let (exports, deferred) = (interface.fields().collect(), std::mem::take(&mut cx.deferred));
    Implementation {
        unit,
        linkage,
        module,
        exports,
        variables,
        kinds: cx.types.kinds(),
        type_outlines,
        required_units,
        deferred,
    }
}
