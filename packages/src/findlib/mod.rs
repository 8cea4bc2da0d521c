//! Writes dune files for a package that has none, from its `META`, `.mllib`, `.mlpack` and `.clib` files, or else from
//! the modules and C files of its source folder.

mod meta;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use self::meta::Library;
use crate::sources::Folder;
use crate::{Result, error};

const SOURCES: [&str; 4] = ["ml", "mli", "mll", "mly"];

/// Where a library's modules usually are, if nothing says.
const USUAL_FOLDERS: [&str; 3] = ["src", "lib", ""];

/// Modules that are part of a build system, and folders that are no part of a library.
const SCRIPTS: &[&str] = &["B0", "Build", "Configure", "Myocamlbuild", "Pkg", "Setup", "Test", "Tests"];
const ASIDE: &[&str] = &["_build", "doc", "example", "examples", "test", "tests"];

/// The files of build systems in which a package may name the C libraries that it needs.
const BUILD_FILES: &[&str] = &["GNUmakefile", "Makefile", "Makefile.in", "_oasis", "_tags", "myocamlbuild.ml"];

/// What takes a compiler to find out.
#[derive(Clone, Copy)]
pub struct Compilers<'a> {
    /// Gives the first names of the module paths in an `.ml` or `.mli` file.
    pub mentions: &'a dyn Fn(&Path, &[u8]) -> Vec<String>,
    /// Whether the linker would find `-lNAME`.
    pub has_library: &'a dyn Fn(&str) -> bool,
}

/// Whether the package's own dune files install anything. Where it has a folder with a `META` file to itself, those
/// that do not name it are another package's.
pub fn has_dune_files(folder: &Folder, package: &str) -> bool {
    let files = folder.files();
    let signs = match files.iter().any(|file| own_name(file, package).is_some()) {
        true => vec![format!("(public_name {package})"), format!("(public_name {package}.")],
        false => ["(public_name", "(install", "-*- tuareg"].map(String::from).into(),
    };
    let installs = |text: Vec<u8>| signs.iter().any(|it| String::from_utf8_lossy(&text).contains(it));
    files.iter().filter(|file| file.ends_with("dune")).any(|file| folder.read(file).is_ok_and(|it| installs(it.0)))
}

/// If this is a `META` file in a folder that is named after the package, that name, which may have other capitals.
fn own_name<'a>(file: &'a Path, package: &str) -> Option<&'a str> {
    folder_of(file).file_name()?.to_str().filter(|name| file.ends_with("META") && name.eq_ignore_ascii_case(package))
}

pub fn write_dune_files(folder: &Folder, package: &str, compilers: Compilers) -> Result<()> {
    let mut files = folder.files();
    for file in files.iter().filter(|file| file.ends_with("dune") || file.ends_with("dune-project")) {
        folder.clear(file)?;
    }
    // It would hide libraries whose name differs from the package's.
    folder.clear(format!("{package}.opam").as_ref())?;
    files.retain(|file| !ASIDE.iter().any(|aside| file.starts_with(aside)));
    files.sort_by_key(|file| (file.components().count(), own_name(file, package).is_none()));
    let reader = Reader { folder, files, compilers };

    let names = ["META".to_owned(), format!("META.{package}"), "META.in".to_owned(), format!("META.{package}.in")];
    let meta = names.iter().find_map(|name| reader.find(name));
    let package = meta.and_then(|file| own_name(file, package)).unwrap_or(package);
    let libraries = match meta {
        Some(file) => meta::parse(package, &reader.text(file)?)?,
        None => vec![Library { name: package.into(), archives: vec![format!("{package}.cmxa")], ..Library::default() }],
    };
    let mut parts = libraries.iter().map(|library| reader.listed(library)).collect::<Result<Vec<_>>>()?;
    for index in 0..parts.len() {
        let taken = parts.iter().flat_map(|part| part.modules.values().chain(&part.stubs)).cloned().collect();
        reader.complete(&mut parts[index], &taken)?;
    }
    parts.retain(|part| part.library.archives.is_empty() || !part.modules.is_empty());
    if parts.is_empty() {
        return Err(error("It has no dune files, and no modules were found for its libraries."));
    }
    let mut texts = BTreeMap::<PathBuf, String>::new();
    texts.insert("dune-project".into(), format!("(lang dune 2.0)\n(package (name {package}))\n"));
    for part in &parts {
        texts.entry(part.home.join("dune")).or_default().push_str(&reader.stanzas(part));
    }
    texts.iter().try_for_each(|(name, text)| folder.write(name, text.as_bytes(), false).map(drop))
}

/// One library, as far as it is known.
struct Part<'a> {
    library: &'a Library,
    /// That of its archive, in the form of a module's.
    name: String,
    /// The folder that gets its stanza.
    home: PathBuf,
    /// Each module's files, without their extensions.
    modules: BTreeMap<String, PathBuf>,
    stubs: Vec<PathBuf>,
    is_packed: bool,
    /// Nothing lists its modules, so it has what its folder holds.
    takes_folder: bool,
}

struct Reader<'a> {
    folder: &'a Folder,
    /// Those nearest to the top first.
    files: Vec<PathBuf>,
    compilers: Compilers<'a>,
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

fn module_of(file: &Path) -> String {
    let mut name = stem(file);
    name.get_mut(..1).map(str::make_ascii_uppercase);
    name
}

/// A text as one atom of a dune file, whatever it holds.
fn atom(text: &str) -> String {
    match text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./+".contains(letter)) {
        true => text.to_owned(),
        false => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace("%{", "\\%{")),
    }
}

fn field(name: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("({name}{})", texts.into_iter().map(|text| format!(" {}", atom(text.as_ref()))).collect::<String>())
}

impl Reader<'_> {
    fn find(&self, name: &str) -> Option<&PathBuf> {
        self.files.iter().find(|file| file.ends_with(name))
    }

    fn text(&self, file: &Path) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.folder.read(file)?.0).into_owned())
    }

    /// The words of one of ocamlbuild's lists.
    fn words(&self, file: &Path) -> Result<Vec<PathBuf>> {
        let text = self.text(file)?;
        let lines = text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split('#').next());
        Ok(lines.flat_map(str::split_whitespace).map(PathBuf::from).collect())
    }

    /// The file that a list in the folder `home` means by a word, without its extension. The nearest one wins.
    fn locate(&self, home: &Path, word: &Path, extensions: &[&str]) -> Option<PathBuf> {
        let namesakes =
            self.files.iter().filter(|file| has_extension(file, extensions) && module_of(file) == module_of(word));
        let is_meant =
            |file: &&PathBuf| folder_of(file) == home.join(folder_of(word)) || folder_of(file) == folder_of(word);
        namesakes.min_by_key(|file| (!is_meant(file), !file.starts_with(home))).map(|file| file.with_extension(""))
    }

    /// What the package's lists say of a library.
    fn listed<'l>(&self, library: &'l Library) -> Result<Part<'l>> {
        let archive = library.archives.first().map_or(library.name.clone(), |archive| stem(archive.as_ref()));
        let name = archive.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let (home, modules, stubs, is_packed, takes_folder) = Default::default();
        let mut part = Part { library, name, home, modules, stubs, is_packed, takes_folder };
        for archive in library.archives.iter().map(Path::new) {
            let [pack, list] =
                ["mlpack", "mllib"].map(|extension| self.find(&format!("{}.{extension}", stem(archive))));
            let own = self.locate(Path::new(USUAL_FOLDERS[0]), archive, &SOURCES);
            let words = match pack.or(list) {
                Some(file) => {
                    (part.home, part.is_packed) = (folder_of(file).to_owned(), pack.is_some());
                    self.words(file)?
                }
                None => {
                    let has_code = |home: &&Path| self.modules_in(home).next().is_some();
                    let usual =
                        USUAL_FOLDERS.iter().map(Path::new).find(has_code).filter(|_| !library.name.contains('.'));
                    let Some(home) = own.as_deref().map(folder_of).or(usual) else { continue };
                    (part.home, part.takes_folder) = (home.to_owned(), !library.name.contains('.'));
                    vec![archive.to_owned()]
                }
            };
            part.modules
                .extend(words.iter().filter_map(|it| Some((module_of(it), self.locate(&part.home, it, &SOURCES)?))));
            let lists = self.files.iter().filter(|file| has_extension(file, &["clib"]));
            for list in
                lists.filter(|list| ["", "_stubs"].iter().any(|end| stem(list) == format!("lib{}{end}", stem(archive))))
            {
                part.stubs.extend(self.words(list)?.iter().filter_map(|it| self.locate(folder_of(list), it, &["c"])));
            }
        }
        Ok(part)
    }

    fn files_in<'s>(&'s self, home: &'s Path, extensions: &'s [&str]) -> impl Iterator<Item = &'s PathBuf> {
        self.files.iter().filter(move |file| folder_of(file) == home && has_extension(file, extensions))
    }

    fn modules_in<'s>(&'s self, home: &'s Path) -> impl Iterator<Item = (String, PathBuf)> {
        let modules = self.files_in(home, &SOURCES).map(|file| (module_of(file), file.with_extension("")));
        modules.filter(|(name, _)| !SCRIPTS.contains(&&**name) && !name.contains(['.', '-']))
    }

    /// The files of a module, or of a stub.
    fn files_of<'s>(&'s self, bare: &'s Path, extensions: &'s [&str]) -> impl Iterator<Item = &'s PathBuf> {
        self.files_in(folder_of(bare), extensions).filter(move |file| file.with_extension("") == bare)
    }

    /// Adds what the library's folder holds and no other library has taken: all of it, or the modules that are named
    /// by those that it has. ocamlbuild finds those by itself, so a list may lack them.
    fn complete(&self, part: &mut Part, taken: &BTreeSet<PathBuf>) -> Result<()> {
        let mut free: BTreeMap<_, _> = self.modules_in(&part.home).filter(|(_, bare)| !taken.contains(bare)).collect();
        if part.takes_folder {
            part.modules.append(&mut free);
        }
        if part.takes_folder && part.stubs.is_empty() {
            let all: Vec<_> = self.files_in(&part.home, &["c"]).collect();
            let texts = all.iter().map(|file| self.text(file)).collect::<Result<String>>()?;
            let alone = all.iter().filter(|file| !texts.contains(&format!("\"{}.c\"", stem(file))));
            part.stubs.extend(alone.map(|file| file.with_extension("")).filter(|bare| !taken.contains(bare)));
        }
        let mut pending: Vec<_> = part.modules.values().cloned().collect();
        while let Some(bare) = pending.pop().filter(|_| !free.is_empty()) {
            for file in self.files_of(&bare, &["ml", "mli"]) {
                for name in (self.compilers.mentions)(file, &self.folder.read(file)?.0) {
                    pending.extend(free.get(&name).cloned());
                    part.modules.extend(free.remove_entry(&name));
                }
            }
        }
        Ok(())
    }

    /// The `-l` flags in the package's build files, but for those of other systems.
    fn c_libraries(&self) -> BTreeSet<String> {
        let files = self.files.iter().filter(|file| BUILD_FILES.iter().any(|name| file.ends_with(name)));
        let text = files.flat_map(|file| self.text(file)).collect::<Vec<_>>().join("\n");
        let code = text.lines().filter_map(|line| line.split('#').next());
        let words = code.flat_map(|line| line.split(|it: char| !it.is_ascii_alphanumeric() && !"-_+.".contains(it)));
        words.filter(|word| word.strip_prefix("-l").is_some_and(self.compilers.has_library)).map(Into::into).collect()
    }

    fn stanzas(&self, part: &Part) -> String {
        let has = |bare: &Path, extensions: &[&str]| self.files_of(bare, extensions).next().is_some();
        let modules = |test: &dyn Fn(&Path) -> bool| -> Vec<String> {
            part.modules.values().filter(|bare| test(bare)).map(|bare| stem(bare)).collect()
        };
        let name = if part.is_packed { part.name.clone() } else { part.library.name.replace(['.', '-', '+'], "_") };
        let mut fields = vec![
            field("name", [name]),
            field("public_name", [&part.library.name]),
            "(optional)".to_owned(),
            format!("(wrapped {})", part.is_packed),
            field("modules", modules(&|_| true)),
            field("modules_without_implementation", modules(&|bare| !has(bare, &["ml", "mll", "mly"]))),
            field("libraries", &part.library.requires),
            field("library_flags", &part.library.link_options),
        ];
        if !part.stubs.is_empty() {
            let up = "../".repeat(part.home.components().count());
            let folders: BTreeSet<_> =
                part.stubs.iter().map(|bare| format!("./{up}{}", folder_of(bare).display())).collect();
            let names = field("names", part.stubs.iter().map(|bare| stem(bare)));
            fields.push(format!("(foreign_stubs (language c) {names} {})", field("include_dirs", folders)));
            fields.push(field("c_library_flags", self.c_libraries()));
        }
        let mut text = format!("(library\n {})\n", fields.join("\n "));
        for (generator, extension) in [("ocamllex", "mll"), ("ocamlyacc", "mly")] {
            for module in modules(&|bare| has(bare, &[extension]) && !has(bare, &["ml"])) {
                let _ = writeln!(text, "({generator} {} (mode fallback))", field("modules", [module]));
            }
        }
        let sources = part.modules.values().flat_map(|bare| self.files_of(bare, &SOURCES));
        for file in sources.chain(part.stubs.iter().flat_map(|bare| self.files_of(bare, &["c"]))) {
            if folder_of(file) != part.home {
                let way = format!("{}{}", "../".repeat(part.home.components().count()), file.display());
                let _ = writeln!(text, "{}", field("copy_files", [way]));
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The dune files of a package `p` with these files. A source's text is the names of the modules that it uses.
    fn check(files: &[(&str, &str)]) -> String {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::new(scratch.path()).unwrap();
        for (name, text) in files {
            folder.write(name.as_ref(), text.as_bytes(), false).unwrap();
        }
        let mentions = |_: &Path, text: &[u8]| String::from_utf8_lossy(text).split(' ').map(str::to_owned).collect();
        if let Err(error) =
            write_dune_files(&folder, "p", Compilers { mentions: &mentions, has_library: &|name| name == "z" })
        {
            return error.message;
        }
        let shown = |file: &PathBuf| {
            format!("; {}\n{}", file.display(), String::from_utf8_lossy(&folder.read(file).unwrap().0))
        };
        folder.files().iter().filter(|file| file.ends_with("dune")).map(shown).collect()
    }

    #[test]
    fn lists_say_what_each_library_has() {
        insta::assert_snapshot!(check(&[
            ("pkg/META", r#"archive(native) = "p.cmxa" package "c" ( requires = "p" archive(native) = "p_c.cmxa" )"#),
            ("src/p.mllib", "P\nlexer/Lexer # why"),
            ("src/p.ml", "Unlisted"),
            ("src/unlisted.mli", ""),
            ("src/unused.ml", ""),
            ("src/lexer/lexer.mll", ""),
            ("c/p_c.mlpack", "Inner"),
            ("c/inner.ml", ""),
            ("c/libp_c_stubs.clib", "stubs.o"),
            ("c/stubs.c", ""),
            ("_tags", "<c/*>: ccopt(-lz), ccopt(-lws2_32)"),
        ]));
    }

    #[test]
    fn with_no_lists_the_folder_is_the_library() {
        let files = [("a.ml", ""), ("b.ml", ""), ("setup.ml", ""), ("x.c", "#include \"y.c\""), ("y.c", "")];
        let written = check(&files);
        assert!(written.contains("(modules a b)") && written.contains("(names x)"), "{written}");
        assert_eq!(check(&[("Makefile", "")]), "It has no dune files, and no modules were found for its libraries.");
    }
}
