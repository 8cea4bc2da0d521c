//! The units and what each names, as DOT or JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use pannier_base::UnitPath;
use serde_json::json;

use crate::actions::Build;
use crate::plan::{Form, Plan, TargetId, UnitId};
use crate::stages::Part;

#[derive(Clone, Copy)]
pub enum GraphFormat {
    Dot,
    Json,
}

/// `targets` come each after its libraries.
pub fn show(build: &Build, targets: &[TargetId], format: GraphFormat) -> String {
    let shown = targets.iter().map(|&target| (target, &build.order(target).sequence[..]));
    let graph = Graph { build, targets: shown.filter(|(_, units)| !units.is_empty()).collect() };
    match format {
        GraphFormat::Dot => dot(build.plan(), &graph),
        GraphFormat::Json => json(build.plan(), &graph),
    }
}

struct Graph<'a> {
    build: &'a Build,
    /// Each with its units in order.
    targets: Vec<(TargetId, &'a [UnitId])>,
}

fn kind(plan: &Plan, unit: UnitId) -> &'static str {
    match plan[unit].form {
        Form::Source { .. } => "source",
        Form::Parameter { .. } => "parameter",
        Form::Namespace => "namespace",
        Form::Pack(_) => "pack",
        Form::Instance(_) => "instance",
    }
}

/// A pack needs all that is inside it, which its cluster or its members' `parent` already shows.
fn named(plan: &Plan, graph: &Graph, unit: UnitId) -> Vec<&'static str> {
    let is_implied = |needed: UnitId| plan[unit].pack().is_some() && plan[needed].parent == Some(unit);
    let needs = graph.build.order(unit.target).needs(unit, Part::Implementation).iter().filter(|&&it| !is_implied(it));
    let place =
        |&needed: &UnitId| Some((graph.targets.iter().position(|(target, _)| *target == needed.target)?, needed));
    needs.filter_map(place).collect::<BTreeSet<_>>().into_iter().map(|(_, needed)| plan[needed].path.as_str()).collect()
}

fn json(plan: &Plan, graph: &Graph) -> String {
    let unit = |&unit: &UnitId| {
        json!({
            "id": plan[unit].path.as_str(),
            "module": plan[unit].path.to_string(),
            "kind": kind(plan, unit),
            "file": plan[unit].file().map(|file| file.path),
            "parent": plan[unit].parent.map(|parent| plan[parent].path.as_str()),
            "needs": named(plan, graph, unit),
        })
    };
    let targets = graph.targets.iter().map(|&(target, units)| {
        let planned = &plan[target];
        json!({
            "name": planned.target.name.text,
            "kind": if plan.is_instance(target) { "instance" } else if planned.target.is_library() { "library" } else { "program" },
            "instances": planned.instances.iter().map(|&(name, unit)| (name, plan[unit].path.as_str())).collect::<BTreeMap<_, _>>(),
            "libraries": planned.target.libraries.iter().map(|used| used.name.text).collect::<Vec<_>>(),
            "units": units.iter().map(unit).collect::<Vec<_>>(),
        })
    });
    format!("{:#}\n", json!({"targets": targets.collect::<Vec<_>>()}))
}

fn dot(plan: &Plan, graph: &Graph) -> String {
    let mut text = String::from("digraph units {\n  node [shape=box];\n");
    for (index, &(target, units)) in graph.targets.iter().enumerate() {
        let outermost: Vec<_> = units.iter().copied().filter(|&unit| plan[unit].parent.is_none()).collect();
        match outermost[..] {
            [library] if units.len() > 1 || plan.is_instance(target) => node(plan, units, library, 1, &mut text),
            _ => cluster(
                plan,
                units,
                (&format!("target {index}"), &plan[target].target.name.text),
                &outermost,
                1,
                &mut text,
            ),
        }
    }
    for &unit in graph.targets.iter().flat_map(|(_, units)| *units) {
        for needed in named(plan, graph, unit) {
            let _ = writeln!(text, "  {:?} -> {needed:?};", plan[unit].path.as_str());
        }
    }
    text + "}\n"
}

/// Writes a unit, in a cluster with the units inside it if there are any.
fn node(plan: &Plan, units: &[UnitId], unit: UnitId, depth: usize, text: &mut String) {
    let path = plan[unit].path;
    let inside: Vec<_> = units.iter().copied().filter(|&other| plan[other].parent == Some(unit)).collect();
    if inside.is_empty() {
        return leaf(plan, unit, depth, text);
    }
    let parameters = plan[unit].pack().into_iter().flat_map(|pack| &pack.parameters);
    let label = parameters.fold(path.name().to_string(), |label, parameter| {
        format!("{label} ({})", parameter.map(|parameter| plan[parameter].path.name()).unwrap_or_default())
    });
    open(text, depth, path.as_str(), &label);
    leaf(plan, unit, depth + 1, text);
    inside.into_iter().for_each(|member| node(plan, units, member, depth + 1, text));
    close(text, depth);
}

fn cluster(
    plan: &Plan,
    units: &[UnitId],
    (id, label): (&str, &str),
    members: &[UnitId],
    depth: usize,
    text: &mut String,
) {
    open(text, depth, id, label);
    members.iter().for_each(|&member| node(plan, units, member, depth + 1, text));
    close(text, depth);
}

fn open(text: &mut String, depth: usize, id: &str, label: &str) {
    let _ = writeln!(text, "{0}subgraph \"cluster {id}\" {{\n{0}  label={label:?};", "  ".repeat(depth));
}

fn close(text: &mut String, depth: usize) {
    let _ = writeln!(text, "{}}}", "  ".repeat(depth));
}

fn leaf(plan: &Plan, unit: UnitId, depth: usize, text: &mut String) {
    let style = match plan[unit].form {
        Form::Source { .. } => "",
        Form::Parameter { .. } => ", style=dashed",
        Form::Namespace | Form::Pack(_) => ", shape=folder",
        Form::Instance(_) => ", style=rounded",
    };
    let path = plan[unit].path;
    let _ =
        writeln!(text, "{}{:?} [label=\"{}\"{style}];", "  ".repeat(depth), path.as_str(), UnitPath::new(&path.name()));
}
