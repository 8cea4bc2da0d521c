//! The actions that write items: those that a module lacks, and those of an `.mli`.

use pannier_base::Span;
use pannier_syntax::ParseOptions;
use pannier_typing::index::{Home, Lack};

use super::{Action, Purpose, touch};
use crate::editor::analysis::Analysis;
use crate::editor::text::Text;
use crate::editor::{Edit, Problem, Project, Result, encloses, outline, twin_of};
use crate::packages;
use crate::stages::Part;

impl Project {
    /// For a functor's argument, or any other module that is matched with a signature at the selection.
    pub(super) fn write_lacking(&mut self, analysis: &Analysis, selection: Span, problems: &[Problem]) -> Vec<Action> {
        let (file, mut actions) = (analysis.text.file, Vec::new());
        for Lack { span, home, definitions } in &analysis.index.matchings.lacks {
            let problem = problems.iter().find(|problem| problem.is_error && encloses(problem.span, *span));
            // A mismatch with the `.mli` concerns the whole file.
            if problem.is_some() || touch(*span, selection) || span.end == 0 {
                let home = match *home {
                    Home::At(span) => Some(span),
                    // If the unit has an `.mli`, it is that which lacks them.
                    Home::Unit(unit) => self.at(file, |it, _| it.place_of(unit, Part::Interface)).ok().flatten(),
                };
                actions.extend(home.and_then(|home| self.write_items(home, definitions, problem)));
            }
        }
        actions
    }

    /// Likewise, for the arguments of an instance that a manifest lists.
    pub(super) fn write_lacking_of_instances(&mut self, problems: &[Problem]) -> Result<Vec<Action>> {
        let lacks = self.look(|looking| {
            let (plan, mut lacks) = (looking.build.plan(), Vec::new());
            for unit in looking.own_units() {
                let listing = plan.listing(unit);
                let Some(problem) = problems.iter().find(|it| listing.is_some_and(|span| touch(it.span, span))) else {
                    continue;
                };
                for Lack { home, definitions, .. } in looking.shelf.matchings(unit).unwrap_or_default().lacks {
                    let home = match home {
                        Home::At(span) => Some(span),
                        Home::Unit(path) => {
                            plan.find(unit.target, path).and_then(|it| plan.place_of(it, Part::Interface))
                        }
                    };
                    lacks.extend(home.map(|home| (home, definitions, problem)));
                }
            }
            Ok(lacks)
        })?;
        Ok(lacks
            .into_iter()
            .filter_map(|(home, items, problem)| self.write_items(home, &items, Some(problem)))
            .collect())
    }

    fn write_items(&self, home: Span, items: &[String], problem: Option<&Problem>) -> Option<Action> {
        Some(Action::new("Write the missing items", Purpose::Fix(problem.cloned()), vec![self.append(home, items)?]))
    }

    fn append(&self, home: Span, items: &[String]) -> Option<Edit> {
        let text = Text::new(home.file, self.text(home.file)?);
        if packages::is_sealed(home.file) || !home.file.ends_with(".ml") {
            return None;
        }
        if home.end == 0 {
            return Some(at_end(&text, items));
        }
        let tokens = text.within(home);
        let opening = tokens.clone().find(|&token| text.token(token) == "struct")?;
        let closing = text.closing(opening).filter(|&it| (it + 1..tokens.end).all(|rest| text.token(rest) == ")"))?;
        let (last, end) = (text.span(closing - 1), text.span(closing));
        let outer = text.indentation(if text.starts_line(end.start) { end.start } else { text.span(opening).start });
        let lines = items.iter().flat_map(|item| item.lines());
        let added: String = lines.map(|line| format!("{outer}  {line}\n")).collect();
        Some(match text.starts_line(end.start) {
            true => Edit::insert(text.file, text.line_start(end.start), added),
            false if text.slice(Span { start: last.end, end: end.start, ..end }).trim().is_empty() => {
                Edit::new(Span { start: last.end, end: end.start, ..end }, format!("\n{added}{outer}"))
            }
            false => Edit::insert(text.file, end.start, format!("\n{added}{outer}")),
        })
    }

    /// From an `.ml` that has no `.mli`, all of one. In an `.mli`, the declarations that it leaves out.
    pub(super) fn write_interface(&mut self, text: &Text) -> Option<Action> {
        let (twin, is_interface) = (twin_of(text.file), text.file.ends_with(".mli"));
        let other = self.text(twin);
        if packages::is_sealed(text.file) || other.is_some() != is_interface {
            return None;
        }
        let (file, source) = other.map_or((text.file, text.bytes.clone()), |source| (twin, source));
        let inferred = self.at(file, |viewpoint, shelf| viewpoint.describe(shelf, &source)).ok()??;
        if !is_interface {
            let (title, edits) = (format!("Write {}", twin.file_name()), vec![Edit::insert(twin, 0, inferred)]);
            return Some(Action { creates: Some(twin), ..Action::new(title, Purpose::Rewrite, edits) });
        }
        let declared = self.symbols(text.file).ok()?;
        let is_declared = |new: &outline::Symbol| declared.iter().any(|it| (it.name, it.sort) == (new.name, new.sort));
        let mut items =
            pannier_syntax::recover_interface(text.file, inferred.as_bytes(), ParseOptions::default()).parsed.tree;
        items.retain(|item| !outline::of_signature(std::slice::from_ref(item)).iter().any(is_declared));
        let items: Vec<_> =
            items.iter().map(|it| inferred[it.span.start as usize..it.span.end as usize].to_owned()).collect();
        let title = format!("Write the declarations of {}", twin.file_name());
        (!items.is_empty()).then(|| Action::new(title, Purpose::Rewrite, vec![at_end(text, &items)]))
    }
}

fn at_end(text: &Text, items: &[String]) -> Edit {
    let gap = match &text.bytes[..] {
        [] => "",
        [.., b'\n'] => "\n",
        _ => "\n\n",
    };
    Edit::insert(text.file, text.bytes.len() as u32, format!("{gap}{}\n", items.join("\n")))
}
