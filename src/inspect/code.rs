//! What lowering and optimisation make of a unit.

use std::fmt::Write;

use pannier_base::Name;

use crate::actions::Build;
use crate::engine::Failure;
use crate::error;
use crate::plan::UnitId;

/// Each pack's members as functions of what they use, and its body.
pub fn conversion(build: &Build, packs: &[UnitId]) -> String {
    let describe =
        |&pack: &UnitId| pannier_middle::describe_conversion(build.plan()[pack].path, &build.summaries(pack));
    packs.iter().filter_map(describe).collect::<Vec<_>>().join("\n")
}

/// The IR after each run of a pass or, with no pass, as code generation gets it.
pub fn ir(build: &Build, unit: UnitId, after: Option<Name>) -> Result<String, Failure> {
    let (mut text, mut passes) = (String::new(), Vec::new());
    let lowered = build.lower_again(unit, &mut |pass, block| {
        if after.is_some_and(|after| after == pass) {
            let _ = writeln!(text, "(* after {pass} *)\n{block}");
        } else if !passes.contains(&pass) {
            passes.push(pass);
        }
    })?;
    match after {
        None => Ok(lowered.code.unit.to_string()),
        Some(after) if text.is_empty() => Err(error(format!("No pass called {after} ran."))
            .suggest(&after, &passes)
            .note(format!("In this profile, the passes are {}.", passes.join(", ")))
            .into()),
        Some(_) => Ok(text),
    }
}

/// The source, with a remark under each call and each closure that is allocated.
pub fn calls(build: &Build, unit: UnitId) -> Result<String, Failure> {
    let Some(source) = build.plan()[unit].implementation() else { return Ok(String::new()) };
    let bytes = build.text(source)?;
    let code = build.lower_again(unit, &mut |_, _| {})?.code;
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
