//! Groups of type declarations. Their names are first declared as abstract, then each is translated, and the checks
//! that need the whole group come last.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, Representation, RowBound, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constructors::{self, Owner};
use super::expression::{Variables, translate};
use super::{annotation, separability, type_parameter, variance};
use crate::Result;
use crate::declaration::{About, Definition, Tag, TypeDeclaration};
use crate::env::{Env, Scoped, Site, with_type_variables};
use crate::module_types::compare::compare_definitions;
use crate::signature::{Grouping, Item, ItemKind, ROW_SUFFIX};
use crate::tree::ValueKind;
use crate::types::{Copier, Ident, Kind, Level, Path, Type, Types, Variance, check_abbreviations, check_application};
use crate::uses::Usage;

/// A declaration of the group, on its way to being complete.
pub(super) struct Member<'w> {
    pub written: &'w ast::TypeDeclaration,
    pub ident: Ident,
    pub declaration: Arc<TypeDeclaration>,
    /// The abstract type that ends it, if it is a private row.
    row: Option<Item>,
}

impl Member<'_> {
    pub fn path(&self) -> Path {
        self.ident.path()
    }

    fn into_items(self, grouping: Grouping) -> impl Iterator<Item = Item> {
        let item =
            Item { name: self.written.name.name, ident: self.ident, grouping, kind: ItemKind::Type(self.declaration) };
        self.row.into_iter().chain([item])
    }
}

/// Declares a group. The caller binds the items.
pub fn type_group(cx: &mut Env, group: &[ast::TypeDeclaration], recursive: bool) -> Result<Vec<Item>> {
    let types = cx.types;
    let scope = types.open_scope();
    let idents: Vec<Ident> = group.iter().map(|it| types.paths.ident(it.name.name, scope)).collect();
    cx.type_variables.applications = Some(Vec::new());
    let members = cx.scoped(|cx| {
        for (written, &ident) in group.iter().zip(&idents) {
            let mut provisional = abstract_type(types, written.parameters.len(), written.span);
            provisional.about = About::of(written.span, &written.attributes);
            types.declare_type(ident.path(), Arc::new(provisional));
            if recursive {
                cx.bind_type(written.name.name, ident);
            }
        }
        let members = group.iter().zip(idents).map(|(written, ident)| member(cx, written, ident, None));
        members.collect::<Result<Vec<_>>>().and_then(|members| read_again(cx, members))
    });
    let applications = cx.type_variables.applications.take().unwrap_or_default();
    warn_of_duplicates(cx, group);
    cx.uses.close_group(group.iter().map(|it| it.span));
    let members = members?;
    members.iter().for_each(|member| types.declare_type(member.path(), member.declaration.clone()));
    let members = complete(cx, members, &applications)?;
    cx.report_dropped_alerts();
    let grouping = |position| match position {
        0 if recursive => Grouping::First,
        0 => Grouping::Alone,
        _ => Grouping::Next,
    };
    Ok(members.into_iter().enumerate().flat_map(|(position, member)| member.into_items(grouping(position))).collect())
}

/// A variant that inherits `a x` expands it at once. If `x` takes its argument apart by a constraint, and `a` belongs to
/// the group, the parts are unknown until `a` is. So a member that is left with a loose variable is read once more.
fn read_again<'w>(cx: &mut Env, mut members: Vec<Member<'w>>) -> Result<Vec<Member<'w>>> {
    let (types, is_alone) = (cx.types, members.len() == 1);
    let is_early = |it: &Member| !is_alone && check_variables(types, &it.declaration, it.written.span).is_err();
    let (early, known): (Vec<_>, Vec<_>) = members.iter_mut().partition(|it| is_early(it));
    if !early.is_empty() {
        known.iter().for_each(|it| types.declare_type(it.path(), it.declaration.clone()));
        let spans: Vec<_> = known.iter().map(|it| (it.path(), it.written.span)).collect();
        check_abbreviations(types, &spans, &|path| spans.iter().any(|it| it.0 == path))?;
    }
    for it in early {
        *it = member(cx, it.written, it.ident, None)?;
    }
    Ok(members)
}

fn warn_of_duplicates(cx: &mut Env, group: &[ast::TypeDeclaration]) {
    if !cx.warnings.is_enabled(Warning::DuplicateDefinitions) {
        return;
    }
    let mut owners = FxHashMap::default();
    for declaration in group {
        let parts: Vec<_> = match &declaration.representation {
            Representation::Variant(all) => all.iter().map(|it| ("constructor", it.name.name, it.span)).collect(),
            Representation::Record(all) => all.iter().map(|it| ("label", it.name.name, it.span)).collect(),
            _ => Vec::new(),
        };
        for (noun, name, span) in parts {
            let (first, second) = (*owners.entry(name).or_insert(declaration.name.name), declaration.name.name);
            if first != second {
                cx.warn(
                    Warning::DuplicateDefinitions,
                    span,
                    format!("the {noun} {name} is defined in both types {first} and {second}."),
                );
            }
        }
    }
}

/// Redeclares an item of a signature as `with type` says, keeping its constructors or fields.
pub fn constrained_type(
    cx: &mut Env,
    written: &ast::TypeDeclaration,
    item: &Item,
    original: &TypeDeclaration,
) -> Result<Vec<Item>> {
    let member = member(cx, written, item.ident, Some(original))?;
    cx.types.declare_type(member.path(), member.declaration.clone());
    Ok(complete(cx, vec![member], &[])?.into_iter().flat_map(|member| member.into_items(item.grouping)).collect())
}

pub fn abstract_type(types: &Types, arity: usize, span: Span) -> TypeDeclaration {
    let parameters = (0..arity).map(|_| types.make_at(Level::GENERIC, Kind::Variable(None))).collect();
    TypeDeclaration::opaque(parameters, Definition::Abstract, span)
}

/// What can be said of a type in a recursive module without reading its definition.
pub fn approximate_type(types: &Types, written: &ast::TypeDeclaration) -> TypeDeclaration {
    let is_data = !matches!(written.representation, Representation::Abstract);
    let variance = |it: &ast::TypeParameter| Variance {
        injective: is_data || it.injective && written.manifest.is_none(),
        ..Variance::UNKNOWN
    };
    let variance = written.parameters.iter().map(variance).collect();
    TypeDeclaration { variance, ..abstract_type(types, written.parameters.len(), written.span) }
}

fn member<'w>(
    cx: &mut Env,
    written: &'w ast::TypeDeclaration,
    ident: Ident,
    original: Option<&TypeDeclaration>,
) -> Result<Member<'w>> {
    let types = cx.types;
    let (declaration, row) = types.deeper(|| {
        cx.with_attributes(&written.attributes, |cx| {
            let mut declaration = with_type_variables(cx, |cx| declaration(cx, written, ident.path()))?;
            if let Some(original) = original.filter(|it| it.parameters.len() == declaration.parameters.len()) {
                inherit(types, &mut declaration, original, written)?;
            }
            let row = private_row(types, written, &declaration, ident)?;
            Ok::<_, Diagnostic>((declaration, row))
        })
    })?;
    declaration.all_types().into_iter().for_each(|ty| types.generalize(ty));
    Ok(Member { written, ident, declaration: Arc::new(declaration), row })
}

fn declaration(cx: &mut Env, written: &ast::TypeDeclaration, path: Path) -> Result<TypeDeclaration> {
    let types = cx.types;
    let parameters = written.parameters.iter().map(|it| type_parameter(cx, it)).collect::<Result<Vec<Type>>>()?;
    for equation in &written.constraints {
        let (left, right) = (annotation(cx, &equation.left)?, annotation(cx, &equation.right)?);
        let has = "No type meets the constraints. It would be both";
        types.unify(left, right).map_err(|it| it.diagnostic(types, equation.span, has, "and"))?;
    }
    warn_of_oddities(cx, written);
    let unboxed = constructors::is_unboxed(written)?;
    let owner = Owner { path, parameters: &parameters, private: written.private };
    let definition = match &written.representation {
        Representation::Abstract => Definition::Abstract,
        Representation::Variant(all) => constructors::variant(cx, owner, all, unboxed, written.span)?,
        Representation::Record(fields) => constructors::record(cx, owner, fields, unboxed)?,
        Representation::Extensible => Definition::Extensible,
    };
    let variables = if is_private_row(written) { Variables::Free } else { Variables::Declared };
    let manifest = written.manifest.as_ref().map(|it| translate(cx, it, variables)).transpose()?;
    let immediate = match &definition {
        Definition::Variant(all) => all.iter().all(|it| matches!(it.tag, Tag::Constant(_))),
        Definition::Abstract => manifest.is_none() && asks_immediate(written),
        _ => false,
    };
    let about = About::of(written.span, &written.attributes);
    Ok(TypeDeclaration {
        manifest,
        private: written.private,
        immediate,
        unboxable: !unboxed && constructors::obstacle_to_unboxing(written).is_none(),
        about,
        ..TypeDeclaration::opaque(parameters, definition, written.span)
    })
}

fn warn_of_oddities(cx: &mut Env, written: &ast::TypeDeclaration) {
    cx.check_attributes(&written.attributes, &[Site::Type]);
    let Representation::Variant(all) = &written.representation else { return };
    if let Some(equation) = written.constraints.first().filter(|_| all.iter().any(|it| it.signature.result.is_some())) {
        cx.warn(
            Warning::ConstraintOnGadt,
            equation.span,
            "a constructor with a result type does not see this constraint.",
        );
    }
    if written.manifest.is_none() && matches!(&all[..], [only] if only.name.name == "()") {
        let message = format!(
            "this makes () a value of a new type. For another name of unit, write type {} = unit.",
            written.name.name
        );
        cx.warn(Warning::RedefiningUnit, written.span, message);
    }
}

/// Gives a `with type` declaration the constraints and the definition of the one that it refines.
fn inherit(
    types: &Types,
    refined: &mut TypeDeclaration,
    original: &TypeDeclaration,
    written: &ast::TypeDeclaration,
) -> Result<()> {
    let original = original.map(&mut Copier::instances(types));
    for ((&new, &old), parameter) in refined.parameters.iter().zip(&original.parameters).zip(&written.parameters) {
        let has = "No type meets the constraints. It would be both";
        types.unify(new, old).map_err(|it| it.diagnostic(types, parameter.span, has, "and"))?;
    }
    if !matches!(original.definition, Definition::Abstract) {
        refined.private |= original.private;
        refined.immediate = original.immediate;
        refined.definition = original.definition;
    }
    Ok(())
}

fn asks_immediate(written: &ast::TypeDeclaration) -> bool {
    written.attributes.has("immediate") || written.attributes.has("immediate64")
}

fn is_private_row(written: &ast::TypeDeclaration) -> bool {
    let mut manifest = written.manifest.as_ref().map(|it| &it.kind);
    while let Some(TypeKind::Alias(inner, _)) = manifest {
        manifest = Some(&inner.kind);
    }
    let has_rest = matches!(
        manifest,
        Some(
            TypeKind::Class(..)
                | TypeKind::Object { open: true, .. }
                | TypeKind::Variant(_, RowBound::AtLeast | RowBound::AtMost(_))
        )
    );
    has_rest && written.private && matches!(written.representation, Representation::Abstract)
}

/// Puts an abstract type in place of the variable that ends a private row.
fn private_row(
    types: &Types,
    written: &ast::TypeDeclaration,
    declaration: &TypeDeclaration,
    ident: Ident,
) -> Result<Option<Item>> {
    let Some(manifest) = declaration.manifest.filter(|_| is_private_row(written)) else { return Ok(None) };
    let rest = types.open_rest(types.expand(manifest)).filter(|&rest| types.is_variable(rest));
    let rest =
        rest.ok_or_else(|| Diagnostic::error(written.span, "This private row type has no row variable of its own."))?;
    let name = Name::from(&format!("{}{ROW_SUFFIX}", written.name.name));
    let ident = types.paths.ident(name, types.paths.scope(ident.path()));
    let mut row = abstract_type(types, declaration.parameters.len(), written.span);
    row.variance = written.parameters.iter().map(variance::declared).collect();
    types.set_kind(rest, Kind::Named(ident.path(), types.list(&declaration.parameters)));
    let item = Item { name, ident, grouping: Grouping::Implied, kind: ItemKind::Type(Arc::new(row)) };
    types.declare_item(&item);
    Ok(Some(item))
}

/// Checks a group whose members have been declared, with the `applications` of types in it, and finds their variances.
fn complete<'w>(cx: &Env, mut members: Vec<Member<'w>>, applications: &[(Type, Span)]) -> Result<Vec<Member<'w>>> {
    let types = cx.types;
    let group: FxHashSet<Path> = members.iter().map(Member::path).collect();
    let spans: Vec<_> = members.iter().map(|member| (member.path(), member.written.span)).collect();
    check_abbreviations(types, &spans, &|path| group.contains(&path))?;
    applications.iter().try_for_each(|&(ty, span)| check_application(types, ty, span))?;
    for member in &members {
        check_variables(types, &member.declaration, member.written.span)?;
    }
    let varying =
        |it: &Member<'w>| variance::Varying { path: it.path(), written: &it.written.parameters, span: it.written.span };
    variance::settle_variance(types, &members.iter().map(varying).collect::<Vec<_>>())?;
    for member in &mut members {
        member.declaration = types.declaration(member.path()).unwrap_or_else(|| member.declaration.clone());
        check_representation(types, member)?;
        check_reexport(cx, member)?;
    }
    Ok(members)
}

fn check_variables(types: &Types, declaration: &TypeDeclaration, span: Span) -> Result<()> {
    let mut body: Vec<Type> = declaration.manifest.into_iter().collect();
    match &declaration.definition {
        Definition::Variant(all) => body.extend(all.iter().filter(|it| !it.generalized).flat_map(|it| &it.arguments)),
        Definition::Record(all) => body.extend(all.iter().map(|it| it.ty)),
        _ => {}
    }
    check_bound(types, &declaration.parameters, &body, span)
}

/// Every variable of `body`, the rests of rows included, is one of the parameters'.
pub(super) fn check_bound(types: &Types, parameters: &[Type], body: &[Type], span: Span) -> Result<()> {
    let bound = types.variables(parameters);
    let Some(loose) = types.variables(body).into_iter().find(|it| !bound.contains(it)) else { return Ok(()) };
    let error = Diagnostic::error(span, "This definition has a type variable that is none of its parameters");
    let holder = body.iter().find(|&&ty| types.contains(ty, loose)).map(|&ty| types.show(ty)).unwrap_or_default();
    Err(error.note(format!("The type {holder} is open. Close it, or name it with a parameter: (... as 'a).")))
}

fn check_representation(types: &Types, member: &Member) -> Result<()> {
    let Member { written, declaration, .. } = member;
    if asks_immediate(written) && !declaration.immediate {
        let ty = types.make_at(Level::GENERIC, Kind::Named(member.path(), types.list(&declaration.parameters)));
        if types.value_kind(ty) != ValueKind::Immediate {
            let message = "Some values of this type may be pointers, so it is not [@@immediate]";
            return Err(Diagnostic::error(written.span, message));
        }
    }
    if let Definition::Variant(all) = &declaration.definition
        && let [only] = all.as_slice()
        && only.tag == Tag::Unboxed
        && !only.existentials.is_empty()
        && let Some(hidden) = separability::offending_existential(types, member.path())
    {
        let message =
            format!("The existential type {} decides whether a value of this type is a float", types.show(hidden));
        return Err(Diagnostic::error(written.span, message)
            .note("An array of such values would have no one layout. Remove [@@unboxed]."));
    }
    Ok(())
}

/// In `type t = M.t = A | B`, the definition must be that of `M.t`.
fn check_reexport(cx: &Env, member: &Member) -> Result<()> {
    let (types, declaration) = (cx.types, &member.declaration);
    let Some(manifest) = declaration.manifest.filter(|_| !matches!(declaration.definition, Definition::Abstract))
    else {
        return Ok(());
    };
    let error = unlike_original(types, manifest, member.written.span);
    let Kind::Named(path, arguments) = types.kind(manifest) else { return Err(error) };
    let Some(original) = types.declaration(path) else { return Err(error) };
    let error = error.label(original.about.span, "the original definition");
    let same = arguments.len() == declaration.parameters.len()
        && arguments.iter().zip(&declaration.parameters).all(|(&a, &b)| types.equal(a, b));
    if !same {
        return Err(error.note("It must pass its own parameters on, in their order."));
    }
    cx.uses.export_parts(&original, Usage::Export);
    cx.uses.note_dropped_alerts_of_parts(&original, declaration, member.written.span);
    compare_definitions(types, &original, declaration).map_err(|reason| error.note(reason))
}

/// Checks again that the type at `path` has the definition that it repeats. In a recursive module, `with` may have
/// changed the types in it since.
pub fn recheck_reexport(types: &Types, path: Path, span: Span) -> Result<()> {
    let is_defined = |it: &Arc<TypeDeclaration>| !matches!(it.definition, Definition::Abstract);
    let Some(declaration) = types.declaration(path).filter(is_defined) else { return Ok(()) };
    let Some(manifest) = declaration.manifest else { return Ok(()) };
    let original = types.head(manifest).path().and_then(|it| types.declaration(it)).filter(is_defined);
    let verdict = original.map_or(Ok(()), |it| compare_definitions(types, &it, &declaration));
    verdict.map_err(|reason| unlike_original(types, manifest, span).note(reason))
}

fn unlike_original(types: &Types, manifest: Type, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("A type that equals {} must repeat its definition exactly", types.show(manifest)))
}
