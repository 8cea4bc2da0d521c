//! A unit as ordinary OCaml, with all that is inside it.
//!
//! A file cannot be a functor, so an outermost pack becomes a module that holds one, `Make`. A pack with a family also
//! has `Members`, which takes the relatives as further parameters. A static instance is the module `M` of a library of
//! its own.

use std::collections::BTreeMap;

use pannier_base::{Diagnostic, Fingerprint, Name};

use crate::actions::Build;
use crate::engine::Failure;
use crate::plan::{Form, Instance, PackUnit, Scans, TargetId, UnitId};
use crate::stages::{self, Part};
use crate::workspace::Source;

/// Sources need not be UTF-8, so neither is what is made of them.
type Text = Vec<u8>;

macro_rules! text {
    ($($part:expr),* $(,)?) => { [$(AsRef::<[u8]>::as_ref(&$part)),*].concat() };
}

pub struct Flattener<'a>(pub &'a Build);

impl Flattener<'_> {
    /// The name of the library that a static instance becomes, or of the module that a relative does.
    pub fn instance_name(&self, unit: UnitId) -> String {
        let (plan, hash) = (self.0.plan(), crate::store::hex(Fingerprint::of(&self.0.plan()[unit].path)));
        format!("{}__{}", plan[plan[unit].instance().map_or(unit, |it| it.pack)].path.name(), &hash[..8])
    }

    /// Whether a unit is a file of its own, and not a module in another's.
    pub fn is_outermost(&self, unit: UnitId) -> bool {
        self.0.plan()[unit].parent.is_none_or(|parent| self.is_folder_of_files(parent))
    }

    /// Whether a unit is a library whose members stay in their files.
    pub fn is_folder_of_files(&self, unit: UnitId) -> bool {
        let (plan, planned) = (self.0.plan(), &self.0.plan()[unit]);
        let is_alias_library = plan.target_of(unit).group().namespace == crate::workspace::Namespace::Alias;
        is_alias_library && planned.parent.is_none() && planned.pack().is_none()
    }

    /// Whether the module of its name holds the functor `Make`, in place of being it.
    pub fn is_wrapped(&self, unit: UnitId) -> bool {
        self.0.plan()[unit].pack().is_some_and(|pack| !pack.parameters.is_empty()) && self.is_outermost(unit)
    }

    fn path(&self, unit: UnitId) -> String {
        let planned = &self.0.plan()[unit];
        match planned.form {
            Form::Instance(_) if planned.parent.is_none() => format!("{}.M", self.instance_name(unit)),
            Form::Instance(_) => self.instance_name(unit),
            Form::Parameter { .. } => planned.path.name().to_string(),
            _ if self.is_wrapped(unit) && planned.parent.is_none() => format!("{}.Make", planned.path),
            _ => planned.path.to_string(),
        }
    }

    fn application(&self, Instance { pack, arguments, relatives }: &Instance) -> String {
        let argument = |argument: &Option<(UnitId, Vec<Name>)>| match argument {
            Some((root, path)) => path.iter().fold(self.path(*root), |text, name| format!("{text}.{name}")),
            None => String::new(),
        };
        let functor =
            format!("{}.{}", self.0.plan()[*pack].path, if relatives.is_empty() { "Make" } else { "Members" });
        let operands = arguments.iter().map(argument).chain(relatives.iter().map(|&unit| self.path(unit)));
        operands.fold(functor, |text, operand| format!("{text} ({operand})"))
    }

    /// The names in a source that mean something else than they do in plain OCaml, each with the path that it means.
    fn renamed(&self, unit: UnitId, part: Part) -> BTreeMap<Name, String> {
        let plan = self.0.plan();
        let mentioned = self.0.mentions(unit, part).iter().map(|mention| &mention.0).chain(&plan[unit].flags.opens);
        let meaning = |path: &Name| {
            let name = Name::from(path.split('.').next()?);
            match plan.resolve(unit, name)? {
                found if plan[found].instance().is_some() => Some((name, self.path(found))),
                found if self.is_wrapped(found) && (found.target == unit.target || plan[found].parent.is_none()) => {
                    Some((name, format!("{name}.Make")))
                }
                _ => None,
            }
        };
        mentioned.filter_map(meaning).collect()
    }

    /// The text of one of a unit's sources, after what gives its names their meaning.
    pub fn source(&self, unit: UnitId, part: Part) -> Result<Option<Text>, Failure> {
        let Some(source) = self.0.plan()[unit].source(part) else { return Ok(None) };
        let aliases: String =
            self.renamed(unit, part).iter().map(|(name, path)| format!(" module {name} = {path}")).collect();
        let mut header = match part {
            _ if aliases.is_empty() => String::new(),
            Part::Implementation => format!("open struct{aliases} end\n"),
            Part::Interface => format!("{}\n", aliases.replace(" = ", " := ").trim_start()),
        };
        header.extend(self.0.plan()[unit].flags.opens.iter().map(|path| format!("open {path}\n")));
        if let Some(declaration) = source.declaration() {
            let ty = declaration.split_once(':').unwrap_or_default().1;
            return Ok(Some(text![header, if header.is_empty() { "" } else { "include" }, ty]));
        }
        let body = self.text(unit, source, part)?;
        let is_as_it_was = header.is_empty() && self.is_outermost(unit);
        let place = format!(";;\n# 1 \"{}\"\n", source.path.replace(['"', '\n', '\r'], "_"));
        Ok(Some(if is_as_it_was { body } else { text![header, place, body, "\n"] }))
    }

    fn text(&self, unit: UnitId, source: &Source, part: Part) -> Result<Text, Failure> {
        let input = self.0.input(source)?;
        if input.tree.is_some() && self.0.plan().target_of(unit).rewriters.is_empty() {
            let error =
                Diagnostic::error(source.start(), "This file is preprocessed in a way that --opam cannot state.");
            return Err(error.note("Only the rewriters under a manifest's key preprocess are carried over.").into());
        }
        let text = stages::generate(source.path, &input.text, part)?.0.unwrap_or_else(|| input.text.to_vec());
        Ok(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).to_vec())
    }

    fn signature(&self, unit: UnitId) -> Result<Option<Text>, Failure> {
        let is_bare = self.0.plan()[unit].interface().and_then(Source::declaration).is_some()
            && self.renamed(unit, Part::Interface).is_empty()
            && self.0.plan()[unit].flags.opens.is_empty();
        Ok(self.source(unit, Part::Interface)?.map(|it| if is_bare { it } else { text![" sig\n", it, " end"] }))
    }

    fn parameters(&self, pack: &PackUnit) -> Result<Text, Failure> {
        let parameter = |parameter: &Option<UnitId>| match *parameter {
            Some(unit) => Ok(text![" (", self.path(unit), " :", self.signature(unit)?.unwrap_or_default(), ")"]),
            None => Ok(text![" ()"]),
        };
        Ok(pack.parameters.iter().map(parameter).collect::<Result<Vec<_>, Failure>>()?.concat())
    }

    /// ` (P : sig ... end) : sig ... end = struct ... end`, with `further` after the parameters.
    fn binding(&self, unit: UnitId, further: &str) -> Result<Text, Failure> {
        let planned = &self.0.plan()[unit];
        let parameters = planned.pack().map_or(Ok(Text::new()), |pack| self.parameters(pack))?;
        let (signature, body) = (self.signature(unit)?, self.body(unit)?);
        let is_recursive = self.0.plan().recursive_group(unit).is_some();
        Ok(match signature {
            Some(ty) if is_recursive && !parameters.is_empty() => {
                text![" : functor", parameters, " ->", ty, " = functor", parameters, " -> struct\n", body, "end\n"]
            }
            Some(ty) if !planned.has_code() => text![" :", ty, " = ", planned.path.name().as_str(), "\n"],
            Some(ty) if planned.members.is_empty() || planned.pack().is_some() => {
                text![parameters, further, " :", ty, " = struct\n", body, "end\n"]
            }
            _ => text![parameters, further, " = struct\n", body, "end\n"],
        })
    }

    /// What stands between `struct` and `end`.
    pub fn body(&self, unit: UnitId) -> Result<Text, Failure> {
        let (plan, mut members) = (self.0.plan(), Text::new());
        let is_recursive = plan[unit].pack().is_some_and(|pack| pack.recursive);
        for (index, &member) in self.0.order(unit.target).members(unit).iter().enumerate() {
            let keyword = match plan[member].form {
                _ if is_recursive && index > 0 => "and ",
                Form::Source { implementation: None, .. } => "module rec ",
                _ if is_recursive => "module rec ",
                _ => "module ",
            };
            members.extend(text![keyword, plan[member].path.name().as_str(), self.binding(member, "")?]);
        }
        let face = plan[unit].pack().map_or(Some(unit), |pack| pack.face);
        let Some((face, own)) = face.zip(face.map_or(Ok(None), |face| self.source(face, Part::Implementation))?) else {
            return Ok(members);
        };
        // A face's types may be those of the members that it hides, which must therefore keep a name.
        let members = if members.is_empty() {
            members
        } else {
            text!["module Members__ = struct\n", members, "end\nopen Members__\n"]
        };
        Ok(match self.signature(face)?.filter(|_| face != unit || !members.is_empty()) {
            Some(ty) => text![members, "include (struct\n", own, "end :", ty, ")\n"],
            None => text![members, own],
        })
    }

    /// The `.ml` file of an outermost unit.
    pub fn implementation(&self, unit: UnitId) -> Result<Option<Text>, Failure> {
        let (plan, planned) = (self.0.plan(), &self.0.plan()[unit]);
        Ok(Some(match &planned.form {
            Form::Instance(instance) => text!["module M = ", self.application(instance), "\n"],
            Form::Pack(pack) if pack.parameters.is_empty() => {
                text!["module M__", self.binding(unit, "")?, "include M__\n"]
            }
            Form::Pack(pack) if pack.family.is_empty() => text!["module Make", self.binding(unit, "")?],
            Form::Pack(pack) => {
                let relatives =
                    pack.family.iter().filter_map(|&it| Some((self.path(it), self.application(plan[it].instance()?))));
                let typed = |(name, applied)| format!("\n  ({name} : module type of struct include {applied} end)");
                let made: String =
                    relatives.clone().map(|(name, applied)| format!("  module {name} = {applied}\n")).collect();
                let operands = pack.parameters.iter().copied().chain(pack.family.iter().copied().map(Some));
                let operands: String =
                    operands.map(|it| format!(" ({})", it.map(|it| self.path(it)).unwrap_or_default())).collect();
                let members = self.binding(unit, &relatives.map(typed).collect::<String>())?;
                let make = text!["\nmodule Make", self.parameters(pack)?, " = struct\n", made];
                text!["module Members", members, make, "  include Members", operands, "\nend\n"]
            }
            Form::Namespace if self.is_folder_of_files(unit) => {
                let alias = |&member: &UnitId| {
                    let (name, inner) = (plan[member].path.name(), if self.is_wrapped(member) { ".Make" } else { "" });
                    format!("module {name} = {name}{inner}\n")
                };
                if !planned.members.iter().any(|&member| self.is_wrapped(member)) {
                    return Ok(None);
                }
                planned.members.iter().map(alias).collect::<String>().into_bytes()
            }
            _ if planned.members.is_empty() || self.is_folder_of_files(unit) => {
                return self.source(unit, Part::Implementation);
            }
            _ => self.body(unit)?,
        }))
    }

    /// The `.mli` file of an outermost unit.
    pub fn interface(&self, unit: UnitId) -> Result<Option<Text>, Failure> {
        let planned = &self.0.plan()[unit];
        let is_plain = planned.pack().is_none() && (planned.members.is_empty() || self.is_folder_of_files(unit));
        if is_plain { self.source(unit, Part::Interface) } else { Ok(None) }
    }

    /// The units of a target that are files.
    pub fn files(&self, target: TargetId) -> Vec<UnitId> {
        self.0.order(target).sequence.iter().copied().filter(|&unit| self.is_outermost(unit)).collect()
    }
}
