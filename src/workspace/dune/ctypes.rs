//! The `ctypes` field. It stands for ordinary stanzas: programs that print the bindings with the ctypes library, and
//! rules that run them.

use pannier_base::{Diagnostic, Name, SourcePath};

use super::sexp::{self, Piece, Sexp, Shape};
use super::stanza::{self, Fields};
use crate::workspace::module_name;

/// The stanzas that one stands for. If it has no `ctypes` field, that is itself.
pub fn expand(stanza: Sexp) -> Result<Vec<Sexp>, Diagnostic> {
    let Some((_, own)) = stanza.form().filter(|form| stanza::is_among("library executable executables", form.0)) else {
        return Ok(vec![stanza]);
    };
    let owner = Fields::unchecked(stanza.span, own);
    let Some((written, arguments)) = owner.each("ctypes").next() else { return Ok(vec![stanza]) };
    let fields = Fields::new(written.span, arguments, stanza::CTYPES)?;
    let external = fields.required("external_library_name")?;
    let prefix = external.word()?.text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_").to_lowercase();
    let mut writer = Writer::new(&owner, &fields, prefix);
    writer.flags(external)?;
    let (types, mut entry) = writer.types()?;
    for (written, arguments) in fields.each("function_description") {
        entry += &writer.functions(&Fields::new(written.span, arguments, stanza::CTYPES_DESCRIPTION)?, &types)?;
    }
    writer.module(name_in(&fields, "generated_entry_point")?, &entry)?;

    let Writer { mut stanzas, modules, programs, stubs, c_flags, link_flags, .. } = writer;
    let standard = template(&fields, ":standard", &[])?;
    let chosen = owner.get("modules").unwrap_or(&standard);
    let text = format!(
        "(modules (($0) {}) \\ {}) (libraries ctypes ctypes.stubs $1) (c_library_flags ($2) $3)
         (foreign_stubs (language c) (names {}) (flags $4) (extra_deps $5))",
        modules.join(" "),
        programs.join(" "),
        stubs.join(" ")
    );
    let holes =
        [chosen, owner.items("libraries"), owner.items("c_library_flags"), &link_flags, &c_flags, fields.items("deps")];
    let is_replaced =
        |it: &&Sexp| it.form().is_some_and(|it| stanza::is_among("ctypes modules libraries c_library_flags", it.0));
    let kept = stanza.list().unwrap_or_default().iter().filter(|field| !is_replaced(field)).cloned();
    stanzas
        .push(Sexp { shape: Shape::List(kept.chain(template(&fields, &text, &holes)?).collect()), span: stanza.span });
    Ok(stanzas)
}

struct Writer<'a> {
    owner: &'a Fields,
    fields: &'a Fields,
    /// Starts the name of each file that the user does not name.
    prefix: String,
    stanzas: Vec<Sexp>,
    /// The generated modules that the owner has, and those that it must leave to the generators.
    modules: Vec<String>,
    programs: Vec<String>,
    stubs: Vec<String>,
    c_flags: Vec<Sexp>,
    link_flags: Vec<Sexp>,
}

impl<'a> Writer<'a> {
    fn new(owner: &'a Fields, fields: &'a Fields, prefix: String) -> Self {
        let (stanzas, modules, programs, stubs, c_flags, link_flags) = Default::default();
        Self { owner, fields, prefix, stanzas, modules, programs, stubs, c_flags, link_flags }
    }

    fn add(&mut self, text: &str, holes: &[&[Sexp]]) -> Result<(), Diagnostic> {
        template(self.fields, text, holes).map(|stanzas| self.stanzas.extend(stanzas))
    }

    fn file(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let shape = Shape::Text { pieces: vec![Piece::Literal(text.into())], quoted: true };
        self.add(&format!("(rule (write-file {name} $0))"), &[&[Sexp { shape, span: self.fields.span }]])
    }

    fn module(&mut self, name: Name, text: &str) -> Result<(), Diagnostic> {
        self.modules.push(name.to_string());
        self.file(&format!("{name}.ml"), &format!("[@@@warning \"-a\"]\n{text}"))
    }

    /// Finds the flags of the C compiler and of the linker.
    fn flags(&mut self, external: &Sexp) -> Result<(), Diagnostic> {
        let (prefix, resolver) = (self.prefix.clone(), self.fields.one("build_flags_resolver")?);
        if let Some(("vendored", arguments)) = resolver.and_then(Sexp::form) {
            let given = Fields::new(self.fields.span, arguments, stanza::CTYPES_VENDORED)?;
            self.c_flags = given.get("c_flags").map_or(template(&given, ":standard", &[])?, <[_]>::to_vec);
            self.link_flags = given.items("c_library_flags").to_vec();
            return Ok(());
        }
        if let Some(other) = resolver.filter(|it| it.keyword() != Some("pkg_config")) {
            return Err(other.error("This must be pkg_config or (vendored ...)."));
        }
        for flag in ["cflags", "libs"] {
            let rule = format!("(rule (with-stdout-to {prefix}__{flag}.sexp (run pkg-config --{flag} $0)))");
            self.add(&rule, &[std::slice::from_ref(external)])?;
        }
        self.c_flags = template(self.fields, &format!(":standard (:include {prefix}__cflags.sexp)"), &[])?;
        self.link_flags = template(self.fields, &format!("(:include {prefix}__libs.sexp)"), &[])?;
        Ok(())
    }

    /// Adds a program that has these of the owner's modules, and whose own is `code`.
    fn program(&mut self, name: &str, modules: &str, code: &str) -> Result<(), Diagnostic> {
        self.programs.push(name.to_owned());
        self.file(&format!("{name}.ml"), code)?;
        let owner = self.owner;
        let inherited: Vec<_> = ["flags", "preprocess", "preprocessor_deps"]
            .iter()
            .flat_map(|it| owner.each(it))
            .map(|it| it.0.clone())
            .collect();
        let text =
            format!("(executable (name {name}) (modules {name} {modules}) (libraries ctypes ctypes.stubs $0) $1)");
        self.add(&text, &[owner.items("libraries"), &inherited])
    }

    /// Adds a C file: the headers, and then what a command prints.
    fn c_file(&mut self, name: &str, command: &str) -> Result<(), Diagnostic> {
        let headers = match self.fields.one("headers")?.map(|it| (it, it.form())) {
            None => Vec::new(),
            Some((_, Some(("preamble", text)))) => template(self.fields, "(echo $0) (echo \"\\n\")", &[text])?,
            Some((_, Some(("include", names)))) => {
                let line = |name| template(self.fields, "(echo \"#include <\") (echo $0) (echo \">\\n\")", &[name]);
                let names = names.iter().map(|it| it.list().unwrap_or(std::slice::from_ref(it)));
                names.flat_map(|it| it.chunks(1)).map(line).collect::<Result<Vec<_>, _>>()?.concat()
            }
            Some((other, _)) => return Err(other.error("This must be (include ...) or (preamble ...).")),
        };
        self.add(&format!("(rule (with-stdout-to {name}.c (progn $0 (run {command}))))"), &[&headers])
    }

    /// A C program prints the layout of the types. Gives the modules that describe them, and their line of the entry
    /// point.
    fn types(&mut self) -> Result<(String, String), Diagnostic> {
        let (fields, prefix) = (self.fields, self.prefix.clone());
        let description = Fields::new(fields.span, fields.items("type_description"), stanza::CTYPES_DESCRIPTION)?;
        let (functor, instance) = (name_in(&description, "functor")?, name_in(&description, "instance")?);
        let types =
            if fields.has("generated_types") { name_in(fields, "generated_types")? } else { "Types_generated".into() };
        let (writer, probe) = (format!("{prefix}__type_gen"), format!("{prefix}__type_probe"));
        let layout = module_name(&format!("{prefix}__c_generated_types")).unwrap_or_default();

        let code = format!("let () = Cstubs_structs.write_c Format.std_formatter (module {functor}.Types)\n");
        self.program(&writer, &functor, &code)?;
        self.c_file(&probe, &format!("./{writer}.exe"))?;
        self.programs.push(probe.clone());
        let call = "external probe : unit -> (int [@untagged]) = \"\" \"ctypes_probe\" [@@noalloc]\nlet () = exit (probe ())\n";
        self.file(&format!("{probe}.ml"), call)?;
        let text = format!(
            "(executable (name {probe}) (modules {probe}) (libraries ctypes $0)
               (foreign_stubs (language c) (names {probe}) (flags ($1) -Dmain=ctypes_probe) (extra_deps $2)))
             (rule (with-stdout-to {layout}.ml (progn (echo \"[@@@warning \\\"-a\\\"]\\n\") (run ./{probe}.exe))))"
        );
        self.add(&text, &[self.owner.items("libraries"), &self.c_flags.clone(), fields.items("deps")])?;
        self.modules.extend([layout, functor].map(|name| name.to_string()));
        self.module(types, &format!("include {functor}.Types ({layout})\n"))?;
        Ok((format!("{functor} {layout} {types}"), format!("module {instance} = {types}\n")))
    }

    /// Gives the description's line of the entry point.
    fn functions(&mut self, description: &Fields, types: &str) -> Result<String, Diagnostic> {
        let (functor, instance) = (name_in(description, "functor")?, name_in(description, "instance")?);
        let choice = |field, known: &[&'static str]| match description.one(field)? {
            None => Ok(known[0]),
            Some(written) => known
                .iter()
                .copied()
                .find(|&it| written.keyword() == Some(it))
                .ok_or_else(|| written.error(format!("This must be one of {}.", known.join(", ")))),
        };
        let concurrency = choice("concurrency", &["sequential", "unlocked", "lwt_jobs", "lwt_preemptive"])?;
        let errno = choice("errno_policy", &["ignore_errno", "return_errno"])?;
        let base = format!("{}__{functor}__{instance}", self.prefix);
        let (writer, bindings) = (format!("{base}__gen"), module_name(&base).unwrap_or_default());
        let code = format!(
            "let () =
  (if Sys.argv.(1) = \"c\" then Cstubs.write_c else Cstubs.write_ml)
    ~concurrency:Cstubs.{concurrency} ~errno:Cstubs.{errno} Format.std_formatter ~prefix:\"{base}\" (module {functor}.Functions)\n"
        );
        self.program(&writer, &format!("{types} {functor}"), &code)?;
        self.c_file(&format!("{base}__stubs"), &format!("./{writer}.exe c"))?;
        self.stubs.push(format!("{base}__stubs"));
        let quiet = "(echo \"[@@@warning \\\"-a\\\"]\\n\")";
        self.add(&format!("(rule (with-stdout-to {bindings}.ml (progn {quiet} (run ./{writer}.exe ml))))"), &[])?;
        self.modules.extend([bindings, functor].map(|name| name.to_string()));
        Ok(format!("module {instance} = {functor}.Functions ({bindings})\n"))
    }
}

fn name_in(fields: &Fields, field: &str) -> Result<Name, Diagnostic> {
    let written = fields.required(field)?;
    module_name(&written.word()?.text).ok_or_else(|| written.error("A module's name is expected here."))
}

/// Reads S-expressions that stand where `at` does. `$0`, `$1` and so on are replaced by the items of those holes.
fn template(at: &Fields, text: &str, holes: &[&[Sexp]]) -> Result<Vec<Sexp>, Diagnostic> {
    fn fill(at: &Fields, items: Vec<Sexp>, holes: &[&[Sexp]]) -> Vec<Sexp> {
        let each = |item: Sexp| match (
            item.keyword().and_then(|it| it.strip_prefix('$')?.parse::<usize>().ok()),
            item.shape,
        ) {
            (Some(hole), _) => holes[hole].to_vec(),
            (_, Shape::List(inner)) => vec![Sexp { shape: Shape::List(fill(at, inner, holes)), span: at.span }],
            (_, shape) => vec![Sexp { shape, span: at.span }],
        };
        items.into_iter().flat_map(each).collect()
    }
    Ok(fill(at, sexp::parse(SourcePath::default(), text.as_bytes())?, holes))
}
