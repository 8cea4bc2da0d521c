//! `pannier dep`: the dependencies of sources, in the words of `ocamldep -native`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use pannier_base::{Diagnostic, Name};

use super::compiled::{candidates, stem};
use super::{Output, Usage};
use crate::error;
use crate::files::Files;
use crate::flags::{Commands, Flags};
use crate::report::Report;
use crate::stages::Part;
use crate::workspace::{Word, module_name};

const HELP: &str = "\
Usage: pannier dep [FLAGS] FILES

Prints Makefile rules for the compiled files of .ml and .mli sources.

  -I FOLDER      look there for sources too
  -open MODULE   count it as used by each source
  -pp COMMAND, -ppx COMMAND
                 preprocess each source, as `pannier opt` does
  -all           name every file that is read or written
  -one-line      write each rule on one line
  -sort          print the files instead, each after those that it uses
  -modules       print instead the module names that each file uses
";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Form {
    #[default]
    Rules,
    Sorted,
    Modules,
}

#[derive(Default)]
pub struct Dependencies {
    form: Form,
    all: bool,
    one_line: bool,
    folders: Vec<Name>,
    opens: Vec<Name>,
    commands: Commands,
    sources: Vec<(Name, Part)>,
}

struct Scanned {
    path: Name,
    part: Part,
    uses: BTreeSet<Name>,
}

impl Scanned {
    fn module(&self) -> Option<Name> {
        module_name(stem(&self.path).rsplit('/').next()?)
    }
}

impl Dependencies {
    pub fn parse(words: &[String]) -> Result<Self, Usage> {
        let mut request = Self { folders: vec![Name::default()], ..Self::default() };
        let mut words = words.iter().map(Name::from);
        while let Some(word) = words.next() {
            let mut argument = || words.next().ok_or_else(|| error(format!("The flag {word} needs an argument.")));
            match word.as_str() {
                "-help" | "--help" | "-h" => return Err(Usage::Print(HELP)),
                "-native" | "-slash" => {}
                "-all" => request.all = true,
                "-one-line" => request.one_line = true,
                "-sort" => request.form = Form::Sorted,
                "-modules" => request.form = Form::Modules,
                "-I" | "-H" => request.folders.extend(Some(argument()?).filter(|folder| !folder.starts_with('+'))),
                "-open" => request.opens.extend(argument()?.split('.').next().map(Name::from)),
                "-pp" => request.commands.text = Some(Word::implied(&argument()?)),
                "-ppx" => request.commands.trees.push(Word::implied(&argument()?)),
                "-impl" => request.sources.push((argument()?, Part::Implementation)),
                "-intf" => request.sources.push((argument()?, Part::Interface)),
                flag if flag.starts_with('-') => {
                    return Err(error(format!("Unknown flag {flag}."))
                        .note("`pannier dep -help` lists the flags.")
                        .into());
                }
                path if path.ends_with(".ml") => request.sources.push((word, Part::Implementation)),
                path if path.ends_with(".mli") => request.sources.push((word, Part::Interface)),
                _ => {}
            }
        }
        Ok(request)
    }

    pub fn run(&self) -> Output {
        let (files, mut errors, mut text) = (Files::new(Path::new("."), &[]), Vec::new(), String::new());
        let mut all: Vec<Scanned> =
            self.sources.iter().filter_map(|&(path, part)| self.scan(&files, path, part, &mut errors)).collect();
        if self.form == Form::Sorted {
            errors.extend(sort(&all, &mut text).err());
        } else {
            all.sort_by_key(|source| source.path);
        }
        for source in &all {
            match self.form {
                Form::Rules => self.rule(source, &mut text),
                Form::Modules => {
                    let modules: String = source.uses.iter().flat_map(|name| [" ", name.as_str()]).collect();
                    let _ = writeln!(text, "{}:{modules}", escaped(&source.path));
                }
                Form::Sorted => {}
            }
        }
        Output { text, reports: errors.iter().map(|error| Report::new(error, &files)).collect() }
    }

    /// A file that is not there is left out, since a pattern in a Makefile may have matched nothing.
    fn scan(&self, files: &Files, path: Name, part: Part, errors: &mut Vec<Diagnostic>) -> Option<Scanned> {
        let tree =
            super::preprocess::parse(files, (path, &fs::read(&*path).ok()?), part, &Flags::default(), &self.commands)
                .map_err(|error| errors.push(error));
        let mentions = tree.iter().flat_map(|tree| tree.mentions()).map(|mention| mention.path[0]);
        Some(Scanned { path, part, uses: mentions.chain(self.opens.iter().copied()).collect() })
    }

    /// The compiled files of another module that a source of this kind reads.
    fn needs(&self, module: Name, part: Part) -> Vec<String> {
        let found = |folder: &Name| {
            let folder = [if folder == "." { Name::default() } else { *folder }];
            let [ml, mli] = ["ml", "mli"].map(|extension| candidates(&folder, &module, extension).into_iter().next());
            Some((stem(mli.as_ref().or(ml.as_ref())?).to_owned(), ml.is_some(), mli.is_some()))
        };
        let Some((stem, has_ml, has_mli)) = self.folders.iter().find_map(found) else { return Vec::new() };
        let extensions: &[&str] = match (part, self.all) {
            _ if !has_ml => &["cmi"],
            (Part::Implementation, true) => &["cmi", "cmx"],
            (Part::Interface, all) if all || has_mli => &["cmi"],
            _ => &["cmx"],
        };
        extensions.iter().map(|extension| format!("{stem}.{extension}")).collect()
    }

    fn rule(&self, source: &Scanned, text: &mut String) {
        let own = |extension: &str| format!("{}.{extension}", stem(&source.path));
        let others = source.uses.iter().rev().filter(|&&module| Some(module) != source.module());
        let mut needs: Vec<String> = others.flat_map(|&module| self.needs(module, source.part)).collect();
        let has_mli = Path::new(&own("mli")).is_file();
        let targets: &[&str] = match (source.part, self.all) {
            (Part::Interface, _) => &["cmi"],
            (Part::Implementation, false) => &["cmx"],
            (Part::Implementation, true) if has_mli => &["cmx", "o"],
            (Part::Implementation, true) => &["cmx", "o", "cmi"],
        };
        if source.part == Part::Implementation {
            needs.extend(has_mli.then(|| own("cmi")).into_iter().chain(self.all.then(|| source.path.to_string())));
        }
        targets.iter().for_each(|extension| text.extend([escaped(&own(extension)), " ".to_owned()]));
        text.push(':');
        needs.iter().for_each(|need| text.extend([if self.one_line { " " } else { " \\\n    " }, &escaped(need)]));
        text.push('\n');
    }
}

fn escaped(path: &str) -> String {
    path.replace(' ', "\\ ")
}

/// Prints in rounds. Each takes the files whose needs are printed, and leaves the rest to the next, in reverse.
fn sort(all: &[Scanned], text: &mut String) -> Result<(), Diagnostic> {
    let named: Vec<(Option<Name>, Part)> = all.iter().map(|source| (source.module(), source.part)).collect();
    let needs = |index: usize, other: usize| {
        let ((own, part), (module, other_part)) = (named[index], named[other]);
        let is_hidden = || part == Part::Interface && other_part != part && named.contains(&(module, Part::Interface));
        if module == own {
            part != other_part && other_part == Part::Interface
        } else {
            module.is_some_and(|it| all[index].uses.contains(&it)) && !is_hidden()
        }
    };
    let needs: Vec<Vec<usize>> =
        (0..all.len()).map(|index| (0..all.len()).filter(|&other| needs(index, other)).collect()).collect();
    let (mut waiting, mut printed): (Vec<usize>, _) = ((0..all.len()).collect(), vec![false; all.len()]);
    let mut before = usize::MAX;
    while waiting.len() < before {
        before = waiting.len();
        waiting.retain(|&index| {
            printed[index] = needs[index].iter().all(|&need| printed[need]);
            text.extend(printed[index].then(|| format!("{} ", escaped(&all[index].path))));
            !printed[index]
        });
        waiting.reverse();
    }
    let mut stuck: Vec<String> = waiting.iter().map(|&index| escaped(&all[index].path)).collect();
    stuck.sort();
    stuck.iter().for_each(|path| text.extend([path, " "]));
    text.push('\n');
    if stuck.is_empty() {
        Ok(())
    } else {
        Err(error(format!("There is a cycle in the dependencies, so these are not sorted: {}.", stuck.join(", "))))
    }
}
