//! What lowering and optimisation make of a unit.

use std::fmt::Write;

use pannier_base::{Diagnostic, Name};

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

/// The source, with a remark under each call and each closure that is allocated.
pub fn calls(engine: &Engine, unit: UnitId) -> Result<String, Vec<Diagnostic>> {
    let Some(source) = engine.plan[unit].implementation() else { return Ok(String::new()) };
    let bytes = engine.files.read(source).map_err(|error| vec![error])?;
    let code = engine.lower_again(unit, &mut |_, _| {})?.code;
    let mut remarks = pannier_middle::remarks(&code.unit);
    remarks.retain(|(span, _)| span.file == source.path);
    remarks.iter_mut().for_each(|(span, _)| *span = code.locate(*span));
    remarks.sort();
    remarks.dedup();

    let (mut text, mut start, mut remarks) = (String::new(), 0, remarks.into_iter().peekable());
    for (line, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let _ = writeln!(text, "{}", format!("{number:5} | {}", String::from_utf8_lossy(line)).trim_end());
        while let Some((span, remark)) = remarks.next_if(|(span, _)| (span.start as usize) < start + line.len()) {
            let before = String::from_utf8_lossy(&line[..span.start as usize - start]);
            let _ = writeln!(text, "      | {}^ {remark}", before.replace(|letter| letter != '\t', " "));
        }
        start += line.len();
    }
    Ok(text)
}
