//! The check of `[@zero_alloc]`, on optimised code.

use pannier_base::{Diagnostic, Name, Severity};

use crate::ir::{Block, End, Op, Primitive, Statement};

/// A warning at each allocation in a function marked `[@zero_alloc]`, except on the way to a `raise`.
pub(crate) fn check(program: &Block) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    program.each_block(&mut |block| {
        let groups =
            block.statements.iter().filter_map(|s| if let Op::Functions(group) = &s.op { Some(group) } else { None });
        for function in groups.flatten().filter(|function| function.zero_alloc) {
            function.body.each_local_block(&mut |block| {
                for Statement { op, span, .. } in
                    block.statements.iter().filter(|_| !matches!(block.end, End::Raise(..)))
                {
                    let what = match op {
                        Op::Functions(_) => "closure",
                        Op::Primitive(Primitive::Box(_), _) => "boxed number",
                        Op::Primitive(Primitive::Alloc(..) | Primitive::AllocFloats(_), fields)
                            if !fields.is_empty() =>
                        {
                            "block"
                        }
                        _ => continue,
                    };
                    found.push((if span.is_none() { function.span } else { span.uncopied() }, what, function.name));
                }
            });
        }
    });
    found.sort();
    found.dedup();
    let warn = |(span, what, name)| {
        let severity = Severity::Alert { kind: Name::from("zero_alloc"), fatal: false };
        Diagnostic::new(severity, span, format!("This {what} escapes to the heap, but {name} is marked [@zero_alloc]."))
            .note("Use it only where it is made, or remove the attribute. `pannier inspect calls` tells why a closure escapes.")
    };
    found.into_iter().map(warn).collect()
}
