//! What lowering and optimisation make of a unit.

use std::fmt::Write;

use pannier_syntax::{Diagnostic, Name};

use crate::engine::Engine;
use crate::error;
use crate::plan::UnitId;

/// Each pack's members as functions of what they use, and its body.
pub fn conversion(engine: &Engine, packs: &[UnitId]) -> String {
    let describe =
        |&pack: &UnitId| pannier_middle::describe_conversion(engine.plan[pack].path, &engine.summaries(pack));
    packs.iter().filter_map(describe).collect::<Vec<_>>().join("\n")
}

/// The IR after each run of a pass or, with no pass, as code generation gets it.
pub fn ir(engine: &Engine, unit: UnitId, after: Option<Name>) -> Result<String, Vec<Diagnostic>> {
    let (mut text, mut passes) = (String::new(), Vec::new());
    let lowered = engine.lower_again(unit, &mut |pass, block| {
        if after.is_some_and(|after| after == pass) {
            let _ = writeln!(text, "(* after {pass} *)\n{block}");
        } else if !passes.contains(&pass) {
            passes.push(pass);
        }
    })?;
    match after {
        None => Ok(lowered.code.unit.to_string()),
        Some(after) if text.is_empty() => Err(vec![
            error(format!("No pass called {after} ran."))
                .suggest(&after, &passes)
                .note(format!("In this profile, the passes are {}.", passes.join(", "))),
        ]),
        Some(_) => Ok(text),
    }
}
