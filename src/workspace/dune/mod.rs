//! Reads `dune-project` and `dune` files into the workspace model.
//!
//! Every dune file is parsed, but a stanza is evaluated, and a rule run, only for a target that is asked for. So
//! what pannier cannot build is an error only where it is needed.

mod action;
mod closure;
mod definitions;
mod expand;
mod instances;
mod modules;
mod perform;
mod rules;
mod run;
mod sets;
mod sexp;
mod stanza;
mod targets;
mod tree;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use pannier_base::{Diagnostic, Name, Severity};
use pannier_middle::Profile;

use self::closure::{Closure, Identity};
use self::definitions::{Definition, Id, Sort};
use self::tree::{Folder, Tree};
use super::{Origin, Subject, Target, Word, Workspace, bundled};
use crate::error;
use crate::files::{Bytes, Files};
use crate::store::Local;

pub const PROJECT_FILE: &str = "dune-project";
pub const WORKSPACE_FILE: &str = "dune-workspace";

/// What running rules needs from the build that asks for the workspace.
pub trait Toolchain {
    fn profile(&self) -> Profile;
    fn cache(&self) -> &Local;
    /// The executable of the workspace's first target.
    fn executable(&self, workspace: &Workspace) -> Result<Bytes, Diagnostic>;
}

#[derive(Debug)]
enum Fault {
    /// dune could do it, and pannier cannot. A target that nobody named is skipped for it.
    Unsupported(Diagnostic),
    Error(Diagnostic),
}

type Result<T, E = Fault> = std::result::Result<T, E>;

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(diagnostic)
    }
}

impl From<Fault> for Diagnostic {
    fn from((Fault::Unsupported(diagnostic) | Fault::Error(diagnostic)): Fault) -> Self {
        diagnostic
    }
}

/// The stanzas of a workspace, and what has been worked out from them so far.
struct Reader<'a> {
    files: &'a Files,
    toolchain: &'a dyn Toolchain,
    root: Name,
    profile: &'static str,
    /// The workspace is used by another, and its warnings are not the user's concern.
    is_dependency: bool,
    folders: BTreeMap<Name, Folder>,
    definitions: Vec<Definition>,
    unread: Vec<Diagnostic>,
    products: RefCell<BTreeMap<Name, Rc<rules::Products>>>,
    made: RefCell<BTreeMap<Name, Bytes>>,
    /// The files that are being made, outermost first.
    making: RefCell<Vec<Name>>,
    /// The libraries whose availability is being worked out.
    doubted: RefCell<Vec<Name>>,
    needed: RefCell<BTreeMap<Id, Vec<instances::Instance>>>,
    targets: RefCell<BTreeMap<Identity, Target>>,
}

/// The targets that a command is about, with all that they need.
pub fn load(files: &Files, toolchain: &dyn Toolchain, subject: &Subject) -> Result<Workspace, Diagnostic> {
    let reader = Reader::new(files, toolchain, Name::default(), false)?;
    let is_named = match subject {
        Subject::Default | Subject::Everything => false,
        Subject::Tests(names) => !names.is_empty(),
        _ => true,
    };
    let mut skipped: Vec<Diagnostic> =
        reader.unread.iter().filter(|_| !is_named).map(|why| skip("Some stanzas are", why)).collect();
    let mut plans = vec![Closure::new()];
    for (id, name) in reader.roots(subject)? {
        let mut closure = match reader.closure(id) {
            Err(Fault::Unsupported(why)) if !is_named => {
                skipped.push(skip(&format!("{name} is"), &why));
                continue;
            }
            closure => closure?,
        };
        if reader[id].is_program() {
            (closure[0].1.name.text, closure[0].1.origin) = (name, Origin::Own);
        }
        join(&mut plans, closure);
    }
    let mut workspaces = plans.into_iter().map(|plan| reader.workspace(plan)).collect::<Result<Vec<_>, _>>()?;
    let (first, version) = (workspaces.remove(0), reader.folders[&reader.root].project.version);
    Ok(Workspace { version, further: workspaces, skipped, ..first })
}

/// Those of the `wanted` libraries that the dune workspace at `root` has, with all that they need.
pub fn libraries(
    files: &Files,
    toolchain: &dyn Toolchain,
    root: Name,
    wanted: &[Word],
) -> Result<Vec<Target>, Diagnostic> {
    let (reader, mut targets) = (Reader::new(files, toolchain, root, true)?, Vec::new());
    for &word in wanted {
        let Some(id) = reader.library(&reader.folders[&root], word.text) else { continue };
        let closure = reader.closure(id)?;
        let own = closure.first().map(|(_, target)| target.name).filter(|own| own.text != word.text);
        targets.extend(own.map(|own| closure::wrapper(word, root, vec![own], None)));
        targets.extend(closure.into_iter().map(|entry| entry.1));
    }
    Ok(targets)
}

fn skip(what: &str, why: &Diagnostic) -> Diagnostic {
    let severity = Severity::Alert { kind: "skipped".into(), fatal: false };
    Diagnostic::new(severity, why.span, format!("{what} skipped. {}", why.message))
}

/// Adds a closure to the first plan in which none of its names means something else.
fn join(plans: &mut Vec<Closure>, closure: Closure) {
    let key = |target: &Target| (target.is_library(), target.name.text);
    let clashes = |plan: &Closure| plan.iter().any(|a| closure.iter().any(|b| key(&a.1) == key(&b.1) && a.0 != b.0));
    match plans.iter_mut().find(|plan| !clashes(plan)) {
        Some(plan) => {
            let new: Vec<_> = closure.into_iter().filter(|entry| plan.iter().all(|known| known.0 != entry.0)).collect();
            plan.extend(new);
        }
        None => plans.push(closure),
    }
}

impl<'a> Reader<'a> {
    fn new(
        files: &'a Files,
        toolchain: &'a dyn Toolchain,
        root: Name,
        is_dependency: bool,
    ) -> Result<Self, Diagnostic> {
        let Tree { profile, folders, skipped: unread } = Tree::read(files, root, toolchain.profile())?;
        let definitions = folders.values().map(definitions::definitions_in).collect::<Result<Vec<_>, _>>()?;
        let definitions = definitions.into_iter().flatten().collect();
        let (products, made, making, doubted, needed, targets) = Default::default();
        Ok(Self {
            files,
            toolchain,
            root,
            profile,
            is_dependency,
            folders,
            definitions,
            unread,
            products,
            made,
            making,
            doubted,
            needed,
            targets,
        })
    }

    fn workspace(&self, closure: Closure) -> Result<Workspace, Diagnostic> {
        let mut workspace =
            Workspace { targets: closure.into_iter().map(|entry| entry.1).collect(), ..Workspace::default() };
        bundled::add_to(&mut workspace, self.files)?;
        Ok(workspace)
    }

    /// The program that a rule runs.
    fn executable(&self, program: Id) -> Result<Bytes> {
        let mut closure = self.closure(program)?;
        closure[0].1.origin = Origin::Own;
        Ok(self.toolchain.executable(&self.workspace(closure)?)?)
    }

    /// The program that does what `ocaml` would with a script.
    fn script(&self, path: Name, text: &Bytes) -> Result<Bytes> {
        let workspace = super::load::lone_source(self.files, self.files.hold(path, text.clone()))?;
        Ok(self.toolchain.executable(&workspace)?)
    }

    /// A program's own name, after its folder if another program has that name too.
    fn output_name(&self, id: Id) -> Name {
        let Definition { name, folder, .. } = &self[id];
        let namesakes = self
            .find(|other| other.is_program() && other.name.text == name.text && !self.folders[&other.folder].vendored);
        let is_alone = !self[id].is_program() || folder.is_empty() || namesakes.eq([id]);
        if is_alone { name.text } else { Name::from(&format!("{}-{}", folder.replace('/', "-"), name.text)) }
    }

    /// The definitions that a command is about, each with the name of its output.
    fn roots(&self, subject: &Subject) -> Result<Vec<(Id, Name)>, Diagnostic> {
        let own = self.find(|it| it.sort != Sort::Parameter && !self.folders[&it.folder].vendored);
        let mut own: Vec<(Id, Name)> = own.map(|id| (id, self.output_name(id))).collect();
        let (name, accepts): (Name, fn(&Definition) -> bool) = match *subject {
            Subject::Default => return Ok(own.into_iter().filter(|it| self[it.0].sort != Sort::Test).collect()),
            Subject::Everything | Subject::File(_) => return Ok(own),
            Subject::Tests(ref names) => {
                own.retain(|it| self[it.0].sort == Sort::Test && (names.is_empty() || names.contains(&it.1)));
                return Ok(own);
            }
            Subject::Program(None) => return self.only_executable(own),
            Subject::Program(Some(name)) => (name, Definition::is_program),
            Subject::Library(name) => (name, |it| !it.is_program()),
            Subject::Named(name) => (name, |_| true),
        };
        own.extend(self.find(|it| self.folders[&it.folder].vendored).map(|id| (id, self.output_name(id))));
        own.retain(|it| accepts(&self[it.0]));
        let is_meant = |&&(id, output): &&(Id, Name)| {
            output == name || self[id].is_program() && self[id].public_name == Some(name)
        };
        let found: Vec<(Id, Name)> = own.iter().filter(is_meant).map(|it| (it.0, name)).collect();
        if found.is_empty() {
            let names: Vec<&str> = own.iter().map(|it| it.1.as_str()).collect();
            let unknown = error(format!("There is no such target as {name}.")).suggest(&name, &names);
            let unknown = self.unread.iter().fold(unknown, |error, why| error.label(why.span, why.message.clone()));
            let known = format!("This workspace has {}.", names.join(", "));
            return Err(if names.is_empty() { unknown } else { unknown.note(known) });
        }
        Ok(found)
    }

    /// The executables, leaving out those that a rule runs unless there is no other.
    fn only_executable(&self, mut own: Vec<(Id, Name)>) -> Result<Vec<(Id, Name)>, Diagnostic> {
        own.retain(|it| self[it.0].sort == Sort::Executable);
        let generators = self.generators();
        if own.iter().any(|it| !generators.contains(&it.0)) {
            own.retain(|it| !generators.contains(&it.0));
        }
        let names: Vec<&str> = own.iter().map(|it| it.1.as_str()).collect();
        match names.len() {
            1 => Ok(own),
            0 => Err(error("This workspace has no executable.")),
            _ => {
                Err(error("This workspace has several executables.").note(format!("Name one of {}.", names.join(", "))))
            }
        }
    }
}
