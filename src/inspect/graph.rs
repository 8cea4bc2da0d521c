//! The units and what each names, as DOT or JSON.

use std::fmt::Write;

use serde_json::json;

use crate::plan::{Form, Order, Plan, UnitId};
use crate::stages::Part;

#[derive(Clone, Copy)]
pub enum GraphFormat {
    Dot,
    Json,
}

pub fn show(plan: &Plan, order: &Order, format: GraphFormat) -> String {
    match format {
        GraphFormat::Dot => dot(plan, order),
        GraphFormat::Json => json(plan, order),
    }
}

fn kind(plan: &Plan, unit: UnitId) -> &'static str {
    match plan[unit].form {
        Form::Source { .. } => "source",
        Form::Parameter { .. } => "parameter",
        Form::Namespace => "namespace",
        Form::Pack(_) => "pack",
    }
}

/// A pack needs all that is inside it, which its cluster or its members' `parent` already shows.
fn named<'a>(plan: &'a Plan, order: &'a Order, unit: UnitId) -> impl Iterator<Item = &'static str> + 'a {
    let is_implied = move |needed: UnitId| plan[unit].pack().is_some() && plan[needed].parent == Some(unit);
    let needs = order.needs(unit, Part::Implementation).iter().copied();
    needs
        .filter(move |&needed| !is_implied(needed) && !order.sequences[plan[needed].target].is_empty())
        .map(|needed| plan[needed].path.as_str())
}

fn json(plan: &Plan, order: &Order) -> String {
    let unit = |&unit: &UnitId| {
        json!({
            "id": plan[unit].path.as_str(),
            "module": plan[unit].path.to_string(),
            "kind": kind(plan, unit),
            "file": plan[unit].file().map(|file| file.path),
            "parent": plan[unit].parent.map(|parent| plan[parent].path.as_str()),
            "needs": named(plan, order, unit).collect::<Vec<_>>(),
        })
    };
    let targets =
        plan.targets.iter().zip(&order.sequences).filter(|(_, units)| !units.is_empty()).map(|(planned, units)| {
            json!({
                "name": planned.target.name.text,
                "kind": if planned.target.is_library() { "library" } else { "program" },
                "libraries": planned.target.libraries.iter().map(|word| word.text).collect::<Vec<_>>(),
                "units": units.iter().map(unit).collect::<Vec<_>>(),
            })
        });
    format!("{:#}\n", json!({"targets": targets.collect::<Vec<_>>()}))
}

fn dot(plan: &Plan, order: &Order) -> String {
    let mut text = String::from("digraph units {\n  node [shape=box];\n");
    for (index, units) in order.sequences.iter().enumerate().filter(|(_, units)| !units.is_empty()) {
        let outermost: Vec<_> = units.iter().copied().filter(|&unit| plan[unit].parent.is_none()).collect();
        match outermost[..] {
            [library] if units.len() > 1 => node(plan, units, library, 1, &mut text),
            _ => cluster(
                plan,
                units,
                (&format!("target {index}"), &plan.targets[index].target.name.text),
                &outermost,
                1,
                &mut text,
            ),
        }
    }
    for &unit in order.sequences.iter().flatten() {
        for needed in named(plan, order, unit) {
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
    };
    let path = plan[unit].path;
    let _ = writeln!(text, "{}{:?} [label=\"{}\"{style}];", "  ".repeat(depth), path.as_str(), path.name());
}
