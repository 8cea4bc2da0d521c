//! A source as the compiler is given it, after its preprocessors.

use pannier_base::SourcePath;

use crate::actions::Build;
use crate::engine::Failure;
use crate::workspace::{Deferred, File, Maker, Output, Outputs, PRIVATE, Program, Recipe, Rule, Source, Streams};
use crate::workspace::{Target, Use, Want, Word};

/// A tree is printed by a program on the bundled `Pprintast`.
pub fn show(build: &Build, source: &Source) -> Result<String, Failure> {
    let input = build.input(source)?;
    let Some(tree) = input.tree else { return Ok(String::from_utf8_lossy(&input.text).into_owned()) };
    let file =
        |name: &str, maker| File::new(Word::implied(&SourcePath::from(PRIVATE).join("expanded").join(name)), maker);
    let (name, main) =
        (Word::implied("print-tree"), Source::in_memory("<pannier>/print_tree.ml", include_str!("print_tree.ml")));
    let libraries = build.bundled()?.library(Word::implied("compiler-libs.common")).into_iter().collect();
    let mut printer = Target::generated(name, main, libraries);
    printer.module.group.iter_mut().for_each(|group| group.start.links_all = false);
    let (printer, tree) =
        (file("print", Maker::Program(Use::of(name, printer.defer()))), file("tree", Maker::Text(tree)));

    let text = tree.path.parent().join("text");
    let run = Recipe::Run { program: Program::Own(printer.path), arguments: Vec::new(), folder: SourcePath::default() };
    let rule = Rule {
        recipe: Recipe::Input(tree.path, Box::new(Recipe::Redirect(Streams::Output, Some(text), Box::new(run)))),
        inputs: vec![Want::File(printer), Want::File(tree)],
        outputs: vec![Output::file(text)],
        ..Rule::default()
    };
    let printed = build.read(&file("text", Maker::Rule(Deferred::ready(source.path, source.start(), rule))))?;
    Ok(String::from_utf8_lossy(&printed).into_owned())
}
