//! Puts one file in the tree that rules work in.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, SourcePath};
use serde::{Deserialize, Serialize};

use super::rule::Perform;
use super::step::Step;
use super::{Build, expand, foreign, link};
use crate::engine::{Action, Failure, Label};
use crate::files::{self, Contents, Stamp};
use crate::stages::{self, Part};
use crate::workspace::{File, Maker, Promotion, Source, Word, dune, toolchain};

/// One thing that a rule's result depends on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Item {
    File(SourcePath, Contents),
    Folder(SourcePath),
    /// Something that is not in the tree, with a name for it.
    Fact(SourcePath, Fingerprint),
}

impl Item {
    pub fn state(&self) -> (SourcePath, Fingerprint) {
        match *self {
            Self::File(path, contents) => (path, contents.fingerprint()),
            Self::Folder(path) => (path, Fingerprint::ABSENT),
            Self::Fact(name, state) => (name, state),
        }
    }
}

/// The failure of what only another tool could make. Its label names that tool.
pub fn not_built(what: Word) -> Failure {
    let mut why = Diagnostic::error(what.span, format!("This needs {}, which pannier does not do.", what.text));
    why.labels.push(pannier_base::Label { span: what.span, text: what.text.to_string() });
    Failure::Skipped(why)
}

/// Its output is the file or, for a folder that a rule makes, all that is in it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Make(pub Arc<File>);

impl Action<Build> for Make {
    type Output = Vec<Item>;

    fn perform(&self, build: &Build) -> Result<Vec<Item>, Failure> {
        let File { path, span, ref maker, promotion } = *self.0;
        let source = |path| build.files.absolute(path);
        let in_tree = |path| source(build.folder.in_tree(path));
        let contents = match maker {
            Maker::Rule(rule) => {
                let mut items = build.need(&Perform(rule.clone()))?.clone();
                items.retain(|item| item.state().0.within(path).is_some());
                let missing =
                    || Diagnostic::error(span, format!("The rule that makes its folder did not make {path}.")).into();
                return if items.is_empty() { Err(missing()) } else { Ok(items) };
            }
            Maker::NotBuilt(what) => return Err(not_built(*what)),
            Maker::Source if path.is_absolute() => {
                return Ok(vec![Item::Fact(path, build.source_contents(&self.0)?.fingerprint())]);
            }
            Maker::Source => build.place_source(&self.0)?,
            Maker::Copy { original, is_executable } => build.place_copy(original, path, *is_executable)?,
            Maker::Generator(description) => {
                let description = Source::of(description);
                build.place(path, &build.fingerprint(&description)?, |to| {
                    Ok(files::write(to, &generated(description.path, &build.text(&description)?, path)?, false)?)
                })?
            }
            Maker::Expansion(expansion) => expand::expand(build, expansion, path)?,
            Maker::Program(program) => {
                let linked = build.need(&link::Link(build.planned(&build.resolve_use(program)?)?, build.platform()))?;
                build.place(path, &linked.identity, |to| {
                    Ok(files::copy(&source(linked.path), to).map_err(files::unwritable(to))?)
                })?
            }
            Maker::Interface(program) => {
                let program = build.planned(&build.resolve_use(program)?)?;
                build.compile(program, false)?;
                let unit = build.plan().main(program).expect("a program has an entry module");
                build.place(path, &build.as_checked(unit), |to| {
                    Ok(files::write(to, build.inferred_interface(unit)?.as_bytes(), false)?)
                })?
            }
            Maker::Toolchain => {
                toolchain::headers().try_for_each(|header| build.make(&header).map(drop))?;
                let text = dune::for_probes(&in_tree(toolchain::folder()).to_string_lossy(), build.platform());
                build.place(path, &text, |to| Ok(files::write(to, text.as_bytes(), false)?))?
            }
            Maker::Archive(archive) => {
                build.prepare(path.parent())?;
                foreign::archive(build, &*archive.get(build)?, build.folder.in_tree(path))?
            }
            Maker::Text(bytes) => {
                build.place(path, &Fingerprint::of_bytes(bytes), |to| Ok(files::write(to, bytes, false)?))?
            }
        };
        promotion.map_or(Ok(()), |promotion| build.promote(path, contents, promotion))?;
        Ok(vec![Item::File(path, contents)])
    }

    fn label(&self, _: &Build) -> Option<Label> {
        Some(Label { name: self.0.path.to_string(), span: self.0.span })
    }
}

/// What a lexer's or a parser's description gives for the file `output`.
pub fn generated(description: SourcePath, text: &[u8], output: SourcePath) -> Result<Vec<u8>, Diagnostic> {
    let part = if output.ends_with(".mli") { Part::Interface } else { Part::Implementation };
    let unknown = || crate::error(format!("{description} is neither an .mll nor an .mly file."));
    stages::generate(description, text, part)?.0.ok_or_else(unknown)
}

impl Build {
    pub(super) fn make(&self, file: &Arc<File>) -> Result<&[Item], Failure> {
        self.need(&Make(file.clone())).map(Vec::as_slice)
    }

    pub(super) fn contents(&self, file: &Arc<File>) -> Result<Contents, Failure> {
        match *self.make(file)? {
            [Item::File(path, contents)] if path == file.path => Ok(contents),
            [Item::Fact(path, _)] => Ok(self.files.contents(path).map_err(|cause| files::unreadable(path, &cause))?),
            _ => {
                Err(Diagnostic::error(file.span, format!("{} is a folder, where a file is expected.", file.path))
                    .into())
            }
        }
    }

    fn source_contents(&self, &File { path, span, .. }: &File) -> Result<Contents, Diagnostic> {
        let missing = |cause| Diagnostic::error(span, format!("No rule makes {path}, and it cannot be read: {cause}."));
        self.files.contents(path).map_err(missing)
    }

    /// An editor's text stands for the file on disk.
    fn place_source(&self, file: &File) -> Result<Contents, Failure> {
        let (path, unsaved) = (file.path, self.files.unsaved(file.path));
        let copied = self.place(path, &self.source_contents(file)?, |to| match &unsaved {
            Some(bytes) => Ok(files::write(to, bytes, false)?),
            None => Ok(files::copy(&self.files.absolute(path), to).map_err(files::unwritable(to))?),
        })?;
        if unsaved.is_none() {
            self.files.confirm(path, copied);
        }
        Ok(copied)
    }

    fn place_copy(
        &self,
        original: &Arc<File>,
        path: SourcePath,
        is_executable: Option<bool>,
    ) -> Result<Contents, Failure> {
        let permissions = is_executable.map(|it| fs::Permissions::from_mode(if it { 0o755 } else { 0o644 }));
        let copy = |to: &Path| {
            files::copy(&self.files.absolute(self.folder.in_tree(original.path)), to)?;
            permissions.clone().map_or(Ok(()), |permissions| fs::set_permissions(to, permissions))
        };
        self.place(path, &(self.contents(original)?, is_executable), |to| Ok(copy(to).map_err(files::unwritable(to))?))
    }

    /// Calls `write` with the file's place in the tree, unless what is there was made from `origin`.
    fn place(
        &self,
        path: SourcePath,
        origin: &impl Serialize,
        write: impl Fn(&Path) -> Result<(), Failure>,
    ) -> Result<Contents, Failure> {
        self.prepare(path.parent())?;
        let place = self.folder.in_tree(path);
        Step::routine(place, origin).with_products().run(self, |run| {
            let to = run.output(place)?;
            write(&to)?;
            Ok(Contents::of(&to).map_err(files::unwritable(&to))?)
        })
    }

    /// Brings the copy of an output that is kept among the sources up to date.
    pub(super) fn promote(&self, path: SourcePath, contents: Contents, promotion: Promotion) -> Result<(), Failure> {
        let to = self.files.absolute(promotion.to);
        if self.folder.is_aside {
            return Ok(());
        }
        if Contents::of(&to).ok() != Some(contents) {
            let bytes =
                fs::read(self.files.absolute(self.folder.in_tree(path))).map_err(|it| files::unreadable(path, &it))?;
            files::replace(&to, &bytes, Some(contents.is_executable))?;
        }
        if promotion.until_clean {
            self.folder.remove_on_clean(promotion.to, contents)?;
        }
        self.log().products.push((promotion.to, Stamp::of(&to)));
        Ok(())
    }
}
