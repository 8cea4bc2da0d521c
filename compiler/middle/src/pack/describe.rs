//! The closure-converted form of a pack, as text.

use std::fmt::Write;

use pannier_base::UnitPath;

use super::{Body, Conversion};
use crate::Summaries;

/// What follows a pack's name in that of its function from parameters and relatives.
const MEMBERS: &str = "#members";

/// Shows each member as a functor of what it uses, and then the pack's body. Nothing if `pack` has neither parameters
/// nor recursion, and so is not converted.
pub fn describe_conversion(pack: UnitPath, summaries: &dyn Summaries) -> Option<String> {
    let conversion = Conversion::read(summaries, pack)?;
    let mut text = String::new();
    describe(&mut text, pack, conversion.body.as_ref()?, &conversion.captures, summaries);
    Some(text)
}

/// A unit's path from the innermost pack that holds both it and `pack`.
fn relative(unit: UnitPath, pack: UnitPath) -> String {
    let holder = std::iter::successors(Some(pack), |inner| inner.parent()).find(|&outer| unit.is_inside(outer));
    holder.map_or(unit, |holder| UnitPath::new(&unit.as_str()[holder.as_str().len() + 1..])).to_string()
}

fn arguments(units: &[UnitPath], pack: UnitPath) -> String {
    units.iter().map(|&unit| format!(" ({})", relative(unit, pack))).collect()
}

fn describe(text: &mut String, pack: UnitPath, body: &Body, captures: &[UnitPath], summaries: &dyn Summaries) {
    let read = |&member: &UnitPath| (member, Conversion::read(summaries, member).unwrap_or_default());
    let members: Vec<(UnitPath, Conversion)> = body.members.iter().map(read).collect();
    let applied = |(member, conversion): &(UnitPath, Conversion)| match &conversion.captures[..] {
        [] => format!("{} ()", relative(*member, pack)),
        captures => format!("{}{}", relative(*member, pack), arguments(captures, pack)),
    };
    let sources = members.iter().filter(|(_, conversion)| conversion.body.is_none());
    for member in sources.clone() {
        let _ = writeln!(text, "module {} = struct (* {} *) end", applied(member), member.1.file);
    }
    text.extend(sources.take(1).map(|_| '\n'));
    let parameter = |it: &Option<UnitPath>| it.map_or_else(|| " ()".to_owned(), |it| format!(" ({})", it.name()));
    let parameters: String = body.parameters.iter().map(parameter).collect();
    let inner = if body.family.is_empty() { "" } else { MEMBERS };
    let relatives = arguments(&body.family, pack);
    let _ = writeln!(text, "module {pack}{inner}{}{parameters}{relatives} = struct", arguments(captures, pack));
    for (index, member) in members.iter().enumerate() {
        let keyword = match (body.recursive, index) {
            (false, _) => "module",
            (true, 0) => "module rec",
            (true, _) => "and",
        };
        let _ = writeln!(text, "  {keyword} {} = {}", relative(member.0, pack), applied(member));
    }
    text.push_str("end\n");
    if !body.family.is_empty() {
        let _ = writeln!(text, "\nmodule {pack}{parameters} = struct");
        for (spelling, given) in body.family.iter().filter_map(|unit| read(unit).1.application) {
            let (applied, own) = spelling.split_at(spelling.find('(').unwrap_or(0));
            let (inner, own) = (if given.is_empty() { "" } else { MEMBERS }, own.replace(")(", ") ("));
            let _ = writeln!(text, "  module {spelling} = {applied}{inner} {own}{}", arguments(&given, pack));
        }
        let _ = writeln!(text, "  include {pack}{MEMBERS}{parameters}{relatives}\nend");
    }
}
