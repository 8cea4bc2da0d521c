//! The compiler's stages as functions of one unit, with no cache and no files. Every command compiles through these.

mod draft;

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span, UnitPath};
use pannier_codegen::Routines;
use pannier_middle::ir::{Block, closed};
use pannier_middle::{Audience, Compiled, EnclosingPack, Profile, Spelling, Summaries, Summary};
use pannier_syntax::ast::{Signature, SignatureItem, Structure};
use pannier_syntax::{LineTable, Mention, ParseOptions, Parsed, Warning, binary};
use pannier_typing::tree::{Implementation, Linkage};
use pannier_typing::{Checked, Implemented, Imports, InstanceShape, Interface, Role, WrittenFunctor, WrittenParameter};
use serde::{Deserialize, Serialize};

pub use self::draft::Draft;
use crate::files::{Bytes, Forms};
use crate::flags::Flags;

/// A stage's result and its warnings, or all its diagnostics if one is fatal.
pub type Staged<T> = Result<(T, Vec<Diagnostic>), Vec<Diagnostic>>;

/// Sees the IR after each pass, with the pass's name.
pub type Observe<'a> = &'a mut dyn FnMut(&'static str, &Block);

/// Which of a unit's two sources is meant. An `.mly` is both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    Interface,
    Implementation,
}

impl Part {
    /// The flag that tells a ppx driver which it is given.
    pub fn driver_flag(self) -> &'static str {
        if self == Self::Interface { "--intf" } else { "--impl" }
    }
}

/// A parsed source.
pub struct Tree {
    path: SourcePath,
    syntax: Syntax,
    places: Places,
    warnings: Vec<Diagnostic>,
    /// Of the text that was parsed, in bytes.
    pub size: u32,
}

enum Syntax {
    Signature(Signature),
    Structure(Structure),
}

/// The lines of the text that was parsed and, if a generator wrote it, of the file that it was written from.
#[derive(Clone)]
struct Places {
    parsed: LineTable,
    original: Option<(SourcePath, LineTable)>,
}

impl Places {
    /// A span of generated text becomes the span of the action that it was copied from.
    fn locate(&self, span: Span) -> Span {
        let Some((file, original)) = self.original.as_ref().filter(|(file, _)| *file == span.file) else { return span };
        let offset = |offset| {
            let position = Some(self.parsed.position(offset)).filter(|position| position.file == *file)?;
            Some(original.line_start(position.line)? + position.column)
        };
        let start = offset(span.start).unwrap_or_default();
        Span { start, end: offset(span.end).unwrap_or(start).max(start), ..span }
    }

    fn relocate(&self, diagnostic: Diagnostic) -> Diagnostic {
        let mut diagnostic = self.parsed.settle(diagnostic);
        diagnostic.span = self.locate(diagnostic.span);
        diagnostic.labels.iter_mut().for_each(|label| label.span = self.locate(label.span));
        diagnostic
    }

    /// `earlier` are the parser's warnings, which are in place already.
    fn conclude<T>(&self, value: Option<T>, earlier: &[Diagnostic], found: Vec<Diagnostic>) -> Staged<T> {
        let diagnostics: Vec<_> =
            earlier.iter().cloned().chain(found.into_iter().map(|found| self.relocate(found))).collect();
        match value {
            Some(value) if !diagnostics.iter().any(Diagnostic::is_fatal) => Ok((value, diagnostics)),
            _ => Err(diagnostics),
        }
    }

    fn of_nothing() -> Self {
        Self { parsed: LineTable::new(SourcePath::default(), b""), original: None }
    }
}

impl Tree {
    pub fn mentions(&self) -> Vec<Mention> {
        match &self.syntax {
            Syntax::Signature(signature) => pannier_syntax::mentions_of_interface(signature),
            Syntax::Structure(structure) => pannier_syntax::mentions_of_implementation(structure),
        }
    }

    /// The documentation comments of its declarations.
    pub fn comments(&self) -> pannier_syntax::Comments {
        match &self.syntax {
            Syntax::Signature(signature) => pannier_syntax::Comments::of_interface(signature),
            Syntax::Structure(structure) => pannier_syntax::Comments::of_implementation(structure),
        }
    }

    /// Where a span of this tree is in the file that the user wrote.
    pub fn locate(&self, span: Span) -> Span {
        self.places.locate(span)
    }

    /// The items of a tree that was parsed as an interface.
    pub fn signature(&self) -> &[SignatureItem] {
        let Syntax::Signature(signature) = &self.syntax else { panic!("an implementation was given for an interface") };
        signature
    }

    fn structure(&self) -> &Structure {
        let Syntax::Structure(structure) = &self.syntax else { panic!("an interface was given for an implementation") };
        structure
    }

    fn conclude<T>(&self, checked: Checked<T>) -> Staged<T> {
        self.places.conclude(checked.value, &self.warnings, checked.diagnostics)
    }
}

/// A source as the compiler is given it.
#[derive(Clone)]
pub struct Input {
    /// What its places refer to.
    pub text: Bytes,
    /// The binary tree that a preprocessor made of the text, if one did.
    pub tree: Option<Bytes>,
}

impl Input {
    pub fn of_text(text: &[u8]) -> Self {
        Self { text: text.into(), tree: None }
    }

    /// What a preprocessor that was given this one has made.
    #[must_use]
    pub fn then(self, output: Bytes) -> Self {
        Forms::among([output, self.text]).into()
    }
}

impl From<Forms> for Input {
    fn from(Forms { text, tree }: Forms) -> Self {
        Self { text: text.unwrap_or_default(), tree }
    }
}

fn parse_options(flags: &Flags) -> ParseOptions {
    ParseOptions { warnings: flags.warnings, unchecked_indexing: flags.unchecked }
}

fn ppx_context(flags: &Flags) -> binary::PpxContext {
    binary::PpxContext {
        tool_name: "ocamlopt".to_owned(),
        open_modules: flags.opens.iter().map(|name| name.to_string()).collect(),
        recursive_types: flags.recursive_types,
        ..Default::default()
    }
}

/// What a `-ppx` command reads for a source, which may be such a tree already.
pub fn binary_tree(path: SourcePath, bytes: &[u8], part: Part, flags: &Flags) -> Result<Vec<u8>, Diagnostic> {
    if binary::is_binary_tree(bytes) {
        return Ok(bytes.to_vec());
    }
    let write = if part == Part::Interface { binary::write_interface } else { binary::write_implementation };
    Ok(write(path, bytes, parse_options(flags), &ppx_context(flags))?.tree)
}

/// Parses a source, through its generator if it is an `.mll` or an `.mly`.
pub fn parse(path: SourcePath, input: &Input, part: Part, flags: &Flags) -> Result<Tree, Diagnostic> {
    let (generated, warnings) = generate(path, &input.text, part)?;
    let (text, options) = (generated.as_deref().unwrap_or(&input.text), parse_options(flags));
    // A tree takes about this many bytes for each of the text that it could be printed as.
    const TREE_BYTES: usize = 10;
    let size = input.tree.as_ref().map_or(text.len(), |tree| tree.len() / TREE_BYTES);
    let size = u32::try_from(size).map_err(|_| crate::error(format!("{path} is larger than 4 GiB.")))?;
    let original = generated.is_some().then(|| (path, LineTable::new(path, &input.text)));
    fn wrap<T>(kind: fn(T) -> Syntax) -> impl Fn(Parsed<T>) -> Parsed<Syntax> {
        move |parsed| Parsed { tree: kind(parsed.tree), lines: parsed.lines, warnings: parsed.warnings }
    }
    let (signature, structure) = (wrap(Syntax::Signature), wrap(Syntax::Structure));
    let parsed = match (part, &input.tree) {
        (Part::Interface, None) => pannier_syntax::parse_interface(path, text, options).map(signature),
        (Part::Interface, Some(tree)) => binary::read_interface(path, text, tree, options).map(signature),
        (Part::Implementation, None) => pannier_syntax::parse_implementation(path, text, options).map(structure),
        (Part::Implementation, Some(tree)) => binary::read_implementation(path, text, tree, options).map(structure),
    };
    let parsed = match parsed {
        Ok(parsed) => parsed,
        Err(error) => return Err(Places { parsed: LineTable::new(path, text), original }.relocate(error)),
    };
    let places = Places { parsed: parsed.lines, original };
    let warnings =
        warnings.into_iter().chain(parsed.warnings.into_iter().map(|warning| places.relocate(warning))).collect();
    Ok(Tree { path, syntax: parsed.tree, places, warnings, size })
}

/// The OCaml text of a source that is not OCaml itself.
pub fn generate(path: SourcePath, bytes: &[u8], part: Part) -> Result<(Option<Vec<u8>>, Vec<Diagnostic>), Diagnostic> {
    Ok(match (path.rsplit('.').next(), part) {
        (Some("mll"), _) => (Some(pannier_generators::lexer_source(path, bytes)?), Vec::new()),
        (Some("mly"), Part::Interface) => (Some(pannier_generators::parser_source(path, bytes)?.interface), Vec::new()),
        (Some("mly"), Part::Implementation) => {
            let parser = pannier_generators::parser_source(path, bytes)?;
            (Some(parser.implementation), parser.warnings)
        }
        _ => (None, Vec::new()),
    })
}

/// Everything but its sources and its imports that decides how a unit is checked.
#[derive(Clone, Serialize)]
pub struct Setting {
    pub path: UnitPath,
    /// The parameterised and recursive packs around it, outermost first.
    pub packs: Arc<[EnclosingPack]>,
    pub flags: Flags,
    /// Whether it is a member of an alias library or a program, which sees its siblings as dune shows them.
    pub wrapped: bool,
    /// The siblings that hide the members of the modules that `flags` open.
    pub after_opens: Vec<Name>,
    /// Whether a result signature stands between it and the users of its pack.
    pub sealed: bool,
    /// Whether, if it has only an `.mli`, that may declare values.
    pub lone_interfaces: bool,
    pub spelling: Option<Spelling>,
}

/// A checked implementation, on its way to lowering.
pub struct Typed {
    pub tree: Implementation,
    places: Places,
}

pub struct Lowered {
    pub summary: Summary,
    pub code: Emittable,
    /// The static units that must initialise before this one.
    pub uses: Vec<UnitPath>,
    pub pack_use: pannier_middle::PackUse,
}

/// A unit's IR, with the lines that its debug information names.
pub struct Emittable {
    pub unit: closed::Unit,
    places: Places,
}

impl Emittable {
    /// Where a span of the IR is in the file that the user wrote.
    pub fn locate(&self, span: Span) -> Span {
        self.places.locate(span)
    }
}

/// The members of a generated pack.
#[derive(Serialize)]
pub struct PackMembers {
    /// Nothing stands for `()`.
    pub parameters: Vec<Option<UnitPath>>,
    pub recursive: bool,
    /// The instances of other packs over its parameters, each after those that it is made from.
    pub family: Vec<UnitPath>,
    /// What the result shows, in order of initialisation.
    pub members: Vec<(Name, UnitPath)>,
    /// Every instance that an application makes, in order.
    pub instances: Vec<UnitPath>,
    pub face: Option<UnitPath>,
}

impl PackMembers {
    fn for_typing(self, result: Option<&[SignatureItem]>, span: Span) -> pannier_typing::PackShape<'_> {
        let Self { parameters, recursive, family, members, instances, face } = self;
        pannier_typing::PackShape { parameters, recursive, family, members, instances, face, result, span }
    }
}

impl Setting {
    fn for_typing(&self) -> pannier_typing::Unit {
        let flags = &self.flags;
        let stdlib = (!flags.no_stdlib).then(|| Name::from("Stdlib"));
        let nearest = self.packs.iter().rev().find_map(|pack| pack.parameters.last());
        pannier_typing::Unit {
            path: self.path,
            linkage: if self.packs.is_empty() { Linkage::Static } else { Linkage::Instance },
            applicative: nearest.is_some_and(Option::is_some),
            sealed: self.sealed,
            options: pannier_typing::Options {
                warnings: flags.warnings,
                opens: stdlib.into_iter().chain(flags.opens.iter().copied()).collect(),
                after_opens: self.after_opens.clone(),
                no_labels: flags.no_labels,
                recursive_types: flags.recursive_types,
                principal: flags.checks_principality(),
                strict_sequence: flags.strict_sequence,
                strict_formats: !flags.legacy_formats,
                wrapped: self.wrapped,
                lone_interfaces: self.lone_interfaces,
            },
        }
    }

    pub fn check_interface(&self, tree: &Tree, role: Role, imports: &dyn Imports) -> Staged<Interface> {
        tree.conclude(pannier_typing::check_interface(&self.for_typing(), tree.signature(), role, imports))
    }

    /// Checks a parameter that a manifest declares.
    pub fn check_parameter(&self, tree: &Tree, imports: &dyn Imports) -> Staged<Interface> {
        tree.conclude(pannier_typing::check_parameter(&self.for_typing(), tree.signature(), imports))
    }

    /// Checks an application that a manifest asks for.
    pub fn check_instance(&self, shape: &InstanceShape, imports: &dyn Imports) -> Staged<(Option<Interface>, Typed)> {
        generated(None, pannier_typing::check_instance(&self.for_typing(), shape, imports))
    }

    /// Gives an interface too if the unit has none.
    pub fn check_implementation(
        &self,
        tree: &Tree,
        interface: Option<&Interface>,
        imports: &dyn Imports,
    ) -> Staged<(Option<Interface>, Typed)> {
        let mut checked =
            pannier_typing::check_implementation(&self.for_typing(), tree.structure(), interface, imports);
        if interface.is_none() && checked.value.is_some() {
            let (start, message) =
                (Span::start_of(tree.path), "this file has no .mli, so it exports all that it defines.");
            checked.diagnostics.extend(self.flags.warnings.report(Warning::MissingMli, start, message));
        }
        let origin = self.origin(&tree.places);
        checked
            .diagnostics
            .extend(checked.value.iter().flat_map(|done| pannier_middle::deferred_errors(&done.tree, &origin)));
        tree.conclude(checked).map(|(done, warnings)| (typed(done, tree.places.clone()), warnings))
    }

    /// The text of the unit's interface.
    pub fn describe(&self, tree: &Tree, imports: &dyn Imports) -> Staged<String> {
        let unit = &self.for_typing();
        tree.conclude(match &tree.syntax {
            Syntax::Signature(signature) => pannier_typing::describe_interface(unit, signature, imports),
            Syntax::Structure(structure) => pannier_typing::describe_implementation(unit, structure, imports),
        })
    }

    /// Errors about the pack as a whole point at `span`.
    pub fn check_pack(
        &self,
        shape: PackMembers,
        result: Option<&Tree>,
        span: Span,
        imports: &dyn Imports,
    ) -> Staged<(Option<Interface>, Typed)> {
        let pack = shape.for_typing(result.map(Tree::signature), span);
        generated(result, pannier_typing::check_pack(&self.for_typing(), &pack, imports))
    }

    fn origin<'a>(&'a self, places: &'a Places) -> pannier_middle::Origin<'a> {
        pannier_middle::Origin {
            lines: &places.parsed,
            packs: &self.packs,
            warnings: self.flags.warnings,
            spelling: self.spelling,
        }
    }

    /// Checks a folder or a functor that is a member of a recursive pack. Only a functor has its `result` read again.
    pub fn check_recursive_folder(
        &self,
        shape: PackMembers,
        (interface, result): (&Interface, Option<&Tree>),
        span: Span,
        imports: &dyn Imports,
    ) -> Staged<(Option<Interface>, Typed)> {
        let pack = shape.for_typing(result.map(Tree::signature), span);
        generated(None, pannier_typing::check_recursive_folder(&self.for_typing(), &pack, interface, imports))
    }

    pub fn lower(
        &self,
        typed: &Typed,
        profile: Profile,
        audience: Audience,
        summaries: &dyn Summaries,
    ) -> Staged<Lowered> {
        self.lower_observed(typed, profile, audience, summaries, &mut |_, _| {})
    }

    pub fn lower_observed(
        &self,
        typed: &Typed,
        profile: Profile,
        audience: Audience,
        summaries: &dyn Summaries,
        observe: Observe,
    ) -> Staged<Lowered> {
        let flags = &self.flags;
        let (unchecked, no_assert) = (flags.unchecked, flags.no_assert);
        // A bundled library's bodies are copied into other units, where its variables would mean nothing.
        let names_variables = profile == Profile::Dev && audience != Audience::Bundled;
        let options = pannier_middle::Options { profile, unchecked, no_assert, audience, names_variables };
        let origin = self.origin(&typed.places);
        let Compiled { summary, code, uses, pack_use, diagnostics } =
            pannier_middle::compile_observed(&typed.tree, &origin, &options, summaries, observe);
        let code = Emittable { unit: code, places: typed.places.clone() };
        typed.places.conclude(Some(Lowered { summary, code, uses, pack_use }), &[], diagnostics)
    }
}

fn typed(done: Implemented, places: Places) -> (Option<Interface>, Typed) {
    (done.interface, Typed { tree: done.tree, places })
}

/// Concludes the check of a unit whose only source, if any, is a result signature.
fn generated(result: Option<&Tree>, checked: Checked<Implemented>) -> Staged<(Option<Interface>, Typed)> {
    let concluded = match result {
        Some(tree) => tree.conclude(checked),
        None => Places::of_nothing().conclude(checked.value, &[], checked.diagnostics),
    };
    concluded.map(|(done, warnings)| (typed(done, Places::of_nothing()), warnings))
}

/// The sources of one interface of a recursive pack.
pub struct RecursiveMember {
    pub setting: Setting,
    /// Each with whether a manifest declares it. Nothing stands for `()`.
    pub parameters: Vec<Option<(Name, Tree, bool)>>,
    pub tree: Tree,
    pub role: Role,
}

impl RecursiveMember {
    fn written(&self) -> WrittenFunctor<'_> {
        let parameters = self.parameters.iter().map(|parameter| {
            let &(name, ref tree, is_declaration) = parameter.as_ref()?;
            Some(WrittenParameter { name, items: tree.signature(), is_declaration })
        });
        WrittenFunctor { parameters: parameters.collect(), result: self.tree.signature() }
    }
}

/// Checks the interfaces of a recursive pack's members together.
pub fn check_recursive_interfaces(members: &[RecursiveMember], imports: &dyn Imports) -> Staged<Vec<Interface>> {
    let signatures: Vec<_> = members.iter().map(|it| (it.setting.for_typing(), it.written(), it.role)).collect();
    let checked = pannier_typing::check_recursive_interfaces(&signatures, imports);
    let parsing: Vec<_> = members.iter().flat_map(|member| member.tree.warnings.iter().cloned()).collect();
    Places::of_nothing().conclude(checked.value, &parsing, checked.diagnostics)
}

pub fn emit(
    code: &Emittable,
    profile: Profile,
    platform: crate::Platform,
    routines: &Routines,
) -> Result<Vec<u8>, Diagnostic> {
    let is_release = profile == Profile::Release;
    let options = pannier_codegen::Options {
        platform,
        split_sections: is_release,
        inline_arity_tests: is_release,
        peephole: is_release,
        verify: cfg!(debug_assertions),
    };
    pannier_codegen::emit(&code.unit, &code.places.parsed, options, routines)
        .map_err(|error| crate::internal_error(&format!("the code of {}", code.unit.path), &error.to_string()))
}
