//! One library or program as a target, before its libraries are tied in.

use pannier_base::{Diagnostic, Name};

use super::definitions::{Id, Sort};
use super::expand::{Scope, Value, relative};
use super::modules::require_no_ppx;
use super::sexp::Sexp;
use super::stanza::{self, Fields};
use super::{Fault, Reader, Result};
use crate::files::{self, Source};
use crate::workspace::{
    Foreign, Group, Module, Namespace, Origin, Start, Target, TargetKind, Trial, Word, module_name,
};

/// The warnings that dune's `dev` profile turns on. It also makes them errors, which `--deny-warnings` does here.
const DEV_FLAGS: &[&str] = &["-w", "+1..3+5..28+30..39+43+46..47+49..57+61..62", "-strict-sequence"];
const DEV_FLAGS_SINCE_3_3: &[&str] = &["-w", "+67+69"];
const RELEASE_FLAGS: &[&str] = &["-w", "-40"];
const VENDORED_FLAGS: &[&str] = &["-w", "-a", "-alert", "-all"];

/// A target whose modules are still one flat collection, so that an implementation's can join them.
#[derive(Clone)]
pub struct Draft {
    pub target: Target,
    pub group: Group,
}

impl Reader<'_> {
    pub fn require_supported(&self, id: Id) -> Result<()> {
        let fields = &self[id].fields;
        fields.require_supported()?;
        fields.items("preprocess").iter().try_for_each(require_no_ppx)?;
        let is_native = |mode: &Sexp| {
            !matches!(
                mode.list().and_then(<[Sexp]>::last).unwrap_or(mode).keyword(),
                Some("js" | "wasm" | "melange" | "object" | "shared_object" | "plugin" | "c")
            )
        };
        if let Some([first, ..]) = fields.get("modes").filter(|modes| !modes.iter().any(is_native)) {
            return Err(Fault::Unsupported(first.error("pannier makes native executables only.")));
        }
        let mut scope = Scope::new(self, self.folder_of(id));
        let itself = files::join(&scope.base, &format!("{}.exe", self[id].name.text));
        scope.named.insert("test".to_owned(), vec![Value::Path(itself)]);
        let is_test_alone = |action: &&Sexp| matches!(action.form(), Some(("run", [program])) if scope.path(program).is_ok_and(|path| path == itself));
        match fields.one("action")?.filter(|action| !is_test_alone(action)) {
            Some(action) => Err(Fault::Unsupported(action.error("A test with an action of its own is unsupported."))),
            None => Ok(()),
        }
    }

    pub fn draft(&self, id: Id) -> Result<Draft> {
        let (definition, folder) = (&self[id], self.folder_of(id));
        let (fields, scope) = (&*definition.fields, Scope::new(self, folder));
        let mut group = self.group(folder, fields)?;
        check_interfaces(&scope, fields, &group, definition.sort)?;
        let standard = match self.profile {
            "dev" if folder.project.language >= (3, 3) => &[DEV_FLAGS, DEV_FLAGS_SINCE_3_3].concat(),
            "dev" => DEV_FLAGS,
            _ => RELEASE_FLAGS,
        };
        let mut flags = scope.inherited_set(fields.get("flags"), "flags", standard)?;
        flags.extend(scope.inherited_set(fields.get("ocamlopt_flags"), "ocamlopt_flags", &[])?);
        flags.extend(
            VENDORED_FLAGS.iter().filter(|_| folder.vendored || self.is_dependency).map(|flag| Word::implied(flag)),
        );
        let mut foreign = foreign(&scope, fields)?;
        let mut linking = scope.inherited_set(fields.get("library_flags"), "", &[])?;
        if definition.is_program() {
            linking.extend(scope.inherited_set(fields.get("link_flags"), "link_flags", &[])?);
        }
        let links_all = take_link_flags(&mut flags, &mut foreign) | take_link_flags(&mut linking, &mut foreign);
        flags.extend(linking);
        let is_wrapped = fields
            .one("wrapped")?
            .map_or(Ok(true), |it| if it.list().is_some() { Ok(true) } else { scope.holds(it) })?;
        group.namespace = if definition.is_program() || !is_wrapped { Namespace::Flat } else { Namespace::Alias };
        group.start = Start { links_all, backwards: !definition.is_program() };
        group.lone_interfaces = true;
        let kind = match definition.sort {
            Sort::Library | Sort::Parameter => TargetKind::Library,
            Sort::Executable => TargetKind::Executable { main: self.main(id, &mut group)? },
            Sort::Test => {
                TargetKind::Test { main: self.main(id, &mut group)?, internals: Vec::new(), trial: self.trial(id)? }
            }
        };
        let origin = if folder.vendored || self.is_dependency { Origin::Dependency } else { Origin::Own };
        let (name, libraries, module) = (definition.name, Vec::new(), Module::default());
        Ok(Draft {
            target: Target { name, kind, origin, folder: folder.path, libraries, flags, module, foreign },
            group,
        })
    }

    /// A test runs among the sources, where a rule leaves nothing unless dune has promoted it.
    fn trial(&self, id: Id) -> Result<Trial> {
        let mut scope = Scope::new(self, self.folder_of(id));
        self.declare_dependencies(&mut scope, self[id].fields.items("deps"))?;
        let data = scope.dependencies.take();
        let is_made = |path| self.is_generated(path) || self.program_at(path).is_some();
        if let Some(file) = data.iter().find(|it| is_made(it.text) && self.files.fingerprint_file(it.text).is_err()) {
            let message = format!("A test that depends on the generated file {} is unsupported.", file.text);
            return Err(Fault::Unsupported(Diagnostic::error(file.span, message)));
        }
        Ok(Trial { variables: scope.variables()?, ..Trial::new(scope.base, self[id].name.text, data) })
    }

    fn main(&self, id: Id, group: &mut Group) -> Result<Name> {
        let name = self[id].name;
        let main = module_name(&name.text).unwrap_or_default();
        let Some(Module { implementation: Some(source), interface, .. }) = group.members.get_mut(&main) else {
            return Err(
                Diagnostic::error(name.span, format!("The program's module {main} is not among its modules.")).into()
            );
        };
        if self.folder_of(id).project.hides_main {
            interface.get_or_insert_with(|| self.generated(&format!("{}i", source.path), ""));
        }
        Ok(main)
    }

    pub fn generated(&self, path: &str, text: &str) -> Source {
        self.files.hold(path.into(), text.as_bytes().into())
    }

    /// Gives a draft its final shape, in which `private_modules` cannot be named from outside.
    pub fn finish(&self, id: Id, Draft { mut target, mut group }: Draft) -> Result<Target> {
        let scope = Scope::new(self, self.folder_of(id));
        let private = scope.modules(self[id].fields.items("private_modules"), &[])?;
        for word in private {
            group.members.entry(word.text).and_modify(|member| member.is_private = true);
        }
        let face = module_name(&target.name.text).filter(|_| target.is_library());
        target.module = Module::of_group(face, group, Vec::new())?;
        Ok(target)
    }
}

/// dune asks for each module that has no `.ml` to be declared so.
fn check_interfaces(scope: &Scope, fields: &Fields, group: &Group, sort: Sort) -> Result<()> {
    let mut declared = scope.modules(fields.items("modules_without_implementation"), &[])?;
    declared.extend(scope.modules(fields.items("virtual_modules"), &[])?);
    let has_code = |module: &Module| module.implementation.is_some() || module.group.is_some();
    if let Some(word) = declared.iter().find(|word| group.members.get(&word.text).is_some_and(has_code)) {
        return Err(Diagnostic::error(word.span, format!("The module {} has an implementation.", word.text)).into());
    }
    if sort == Sort::Parameter && group.members.values().map(has_code).ne([false]) {
        return Err(
            Diagnostic::error(fields.span, "A library parameter is one .mli file, with no implementation.").into()
        );
    }
    Ok(())
}

/// Moves what is meant for the C compiler and the linker out of ocamlopt's flags. Says whether `-linkall` was there.
fn take_link_flags(flags: &mut Vec<Word>, foreign: &mut Foreign) -> bool {
    let (mut words, mut links_all) = (std::mem::take(flags).into_iter(), false);
    while let Some(word) = words.next() {
        match word.text.as_str() {
            "-linkall" => links_all = true,
            "-cclib" | "-ccopt" => foreign.link_flags.extend(words.next().into_iter().flat_map(|argument| {
                argument.text.as_str().split_whitespace().map(move |text| Word { text: text.into(), ..argument })
            })),
            _ => flags.push(word),
        }
    }
    links_all
}

fn foreign(scope: &Scope, fields: &Fields) -> Result<Foreign> {
    let mut foreign =
        Foreign { link_flags: scope.inherited_set(fields.get("c_library_flags"), "", &[])?, ..Foreign::default() };
    if let Some([first, ..]) = fields.get("extra_objects") {
        return Err(Fault::Unsupported(first.error("The field extra_objects is unsupported.")));
    }
    if fields.has("c_names") {
        add_c(scope, fields.get("c_names"), fields.get("c_flags"), &mut foreign)?;
    }
    for (written, arguments) in fields.each("foreign_stubs") {
        let stubs = Fields::new(written.span, arguments, stanza::STUBS)?;
        let language = stubs.required("language")?;
        if language.keyword() != Some("c") {
            return Err(Fault::Unsupported(language.error("Stubs in a language other than C are unsupported.")));
        }
        if stubs.one("mode")?.and_then(Sexp::keyword) != Some("byte") {
            add_c(scope, stubs.get("names"), stubs.get("flags"), &mut foreign)?;
        }
        for folder in stubs.items("include_dirs").iter().filter(|folder| folder.list().is_none()) {
            let text = Name::from(&format!("-I{}", relative(Name::default(), scope.path(folder)?)));
            foreign.c_flags.push(Word { text, span: folder.span });
        }
    }
    carry_generated(scope, &mut foreign)?;
    Ok(foreign)
}

/// If a rule makes one of the C files or one of the folder's headers, the C compiler gets copies of them all.
fn carry_generated(scope: &Scope, foreign: &mut Foreign) -> Result<()> {
    let Some(&first) = foreign.c_sources.first() else { return Ok(()) };
    let headers = scope.reader.listing(scope.folder.path, &|name| name.ends_with(".h"))?;
    let all: Vec<Word> =
        headers.into_iter().map(|text| Word { text, ..first }).chain(foreign.c_sources.clone()).collect();
    if all.iter().any(|file| scope.reader.is_generated(file.text)) {
        foreign.carried =
            all.into_iter().map(|file| Ok((file.text, scope.reader.bytes(file)?))).collect::<Result<_>>()?;
    }
    Ok(())
}

fn add_c(scope: &Scope, names: Option<&[Sexp]>, flags: Option<&[Sexp]>, foreign: &mut Foreign) -> Result<()> {
    let stems = scope.folder.files.iter().filter_map(|file| file.strip_suffix(".c"));
    let all: Vec<Word> = stems.map(Word::implied).collect();
    for name in names.map_or(Ok(all.clone()), |names| scope.set_of(names, &all, &|text| Name::from(&text)))? {
        foreign.c_sources.push(Word { text: files::join(&scope.folder.path, &format!("{}.c", name.text)), ..name });
    }
    foreign.c_flags.extend(scope.inherited_set(flags, "c_flags", &[])?);
    Ok(())
}
