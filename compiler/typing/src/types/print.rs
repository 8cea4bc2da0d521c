//! Types as OCaml text.

use std::fmt::Write;
use std::ops::Range;

use pannier_base::{Name, deep};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ArgumentLabel, Kind, Path, Possible, Predefined, Row, Type, Types};

/// Shared parts can make the text of a type exponentially long. Past this many bytes the rest is `...`.
const LONGEST: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Alias,
    Arrow,
    Tuple,
    Atom,
}

/// Prints several types with the same names for the same variables.
pub struct Printer<'t> {
    types: &'t Types<'t>,
    names: FxHashMap<Type, String>,
    taken: FxHashSet<String>,
    next_name: usize,
    /// Variables that are not generic are shown as weak.
    schemes: bool,
    /// The paths that have been shown as each text, so that two of them can be told apart.
    homonyms: FxHashMap<String, Vec<Path>>,
    /// The nodes of the current type that need an `as`, and whether each has been written out yet.
    aliased: FxHashMap<Type, bool>,
    abbreviated: Vec<Type>,
    target: Option<Type>,
    mark: Option<Range<usize>>,
    text: String,
}

impl Types<'_> {
    pub fn show(&self, ty: Type) -> String {
        Printer::new(self, &[ty]).ty(ty)
    }

    /// The type of a binding, with weak variables marked.
    pub fn show_scheme(&self, ty: Type) -> String {
        Printer::new(self, &[ty]).schemes().ty(ty)
    }
}

impl<'t> Printer<'t> {
    /// A printer that keeps the names that annotations gave to variables of `roots`.
    pub fn new(types: &'t Types<'t>, roots: &[Type]) -> Self {
        let (mut names, mut taken) = (FxHashMap::default(), FxHashSet::default());
        types.walk(roots, |ty, kind| {
            if let Kind::Variable(Some(name)) | Kind::Universal(Some(name)) = kind
                && name.as_str() != "_"
                && taken.insert(name.to_string())
            {
                names.insert(ty, name.to_string());
            }
            true
        });
        let (homonyms, aliased, abbreviated, target, mark, text) = Default::default();
        Self { types, names, taken, next_name: 0, schemes: false, homonyms, aliased, abbreviated, target, mark, text }
    }

    #[must_use]
    pub fn schemes(self) -> Self {
        Self { schemes: true, ..self }
    }

    pub fn ty(&mut self, ty: Type) -> String {
        self.marked(ty, None).0
    }

    /// A type in parentheses unless it is atomic, as a constructor's argument is written.
    pub fn atom(&mut self, ty: Type) -> String {
        self.start(ty, Precedence::Atom)
    }

    /// Shows a node as a variable from here on, as the parameters of a declaration are, and gives its name.
    pub fn name(&mut self, ty: Type) -> String {
        let ty = self.types.find(ty);
        let weak = self.schemes && self.types.is_variable(ty) && !self.types.is_generic(ty);
        while !self.names.contains_key(&ty) {
            let (round, letter) = (self.next_name / 26, char::from(b'a' + (self.next_name % 26) as u8));
            let name = match (weak, round) {
                (true, _) => format!("weak{}", self.taken.iter().filter(|name| name.starts_with("weak")).count() + 1),
                (false, 0) => letter.to_string(),
                (false, _) => format!("{letter}{round}"),
            };
            self.next_name += usize::from(!weak);
            if self.taken.insert(name.clone()) || weak {
                self.names.insert(ty, name);
            }
        }
        format!("'{}{}", if weak { "_" } else { "" }, self.names[&ty])
    }

    /// Shows a whole type as a variable from here on, as the type of self is, and gives its name.
    pub fn abbreviate(&mut self, ty: Type) -> String {
        let identity = self.identity(ty);
        self.abbreviated.push(identity);
        self.name(identity)
    }

    /// What stands before an arrow.
    pub fn argument(&mut self, label: ArgumentLabel, ty: Type) -> String {
        self.prepare(ty);
        self.parameter(label, ty);
        std::mem::take(&mut self.text)
    }

    /// The text of a type, and where in it `part` first is.
    pub(super) fn marked(&mut self, ty: Type, part: Option<Type>) -> (String, Option<Range<usize>>) {
        self.target = part.map(|part| self.types.find(part));
        (self.start(ty, Precedence::Alias), self.mark.take())
    }

    fn prepare(&mut self, ty: Type) {
        self.aliased.clear();
        let mut visited = self.abbreviated.iter().map(|&node| (node, false)).collect();
        self.find_aliases(ty, &mut visited);
        self.aliased.extend(self.abbreviated.iter().map(|&node| (node, true)));
    }

    fn start(&mut self, ty: Type, precedence: Precedence) -> String {
        self.prepare(ty);
        self.write(ty, precedence);
        std::mem::take(&mut self.text)
    }

    /// What an `as` names: the row variable of an open type, since types that share it are equal, or the node.
    fn identity(&self, ty: Type) -> Type {
        let is_variable = |&rest: &Type| matches!(self.types.kind(rest), Kind::Variable(_) | Kind::Universal(_));
        self.types.open_rest(ty).filter(is_variable).unwrap_or_else(|| self.types.find(ty))
    }

    /// Finds the cycles and the open types that occur twice. `visited` says whether the walk is still inside a node.
    fn find_aliases(&mut self, ty: Type, visited: &mut FxHashMap<Type, bool>) {
        let (identity, kind) = (self.identity(ty), self.types.kind(ty));
        let is_open = identity != self.types.find(ty);
        if matches!(kind, Kind::Variable(_) | Kind::Universal(_)) {
            return;
        }
        let inside = visited.get(&identity).copied();
        let is_bound = is_open && (self.names.contains_key(&identity) || !self.types.is_variable(identity));
        let is_weak = is_open && self.schemes && !self.types.is_generic(identity);
        if inside == Some(true) || is_open && inside.is_some() || is_bound || is_weak {
            self.aliased.insert(identity, false);
        }
        if inside.is_none() {
            visited.insert(identity, true);
            deep(|| kind.for_each_child(|child| self.find_aliases(child, visited)));
            visited.insert(identity, false);
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn wrapped(&mut self, needed: bool, write: impl FnOnce(&mut Self)) {
        self.push(if needed { "(" } else { "" });
        write(self);
        self.push(if needed { ")" } else { "" });
    }

    fn separated<T>(&mut self, items: &[T], separator: &str, mut write: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.push(if index > 0 { separator } else { "" });
            write(self, item);
        }
    }

    fn write(&mut self, ty: Type, precedence: Precedence) {
        if self.text.len() > LONGEST {
            return self.push("...");
        }
        let (start, identity) = (self.text.len(), self.identity(ty));
        match self.aliased.get_mut(&identity).map(|written| std::mem::replace(written, true)) {
            None => deep(|| self.structure(ty, precedence)),
            Some(true) => self.variable(identity),
            Some(false) => self.wrapped(precedence > Precedence::Alias, |it| {
                it.name(identity);
                deep(|| it.structure(ty, Precedence::Arrow));
                it.push(" as ");
                it.variable(identity);
            }),
        }
        if self.target == Some(self.types.find(ty)) && self.mark.is_none() {
            self.mark = Some(start..self.text.len());
        }
    }

    fn variable(&mut self, ty: Type) {
        let name = self.name(ty);
        self.push(&name);
    }

    fn path(&mut self, path: Path) {
        let text = self.types.paths.show(path);
        self.push(&text);
        let homonyms = self.homonyms.entry(text).or_default();
        let index = homonyms.iter().position(|&other| other == path).unwrap_or(homonyms.len());
        homonyms.extend((index == homonyms.len()).then_some(path));
        if index > 0 {
            let _ = write!(self.text, "/{}", index + 1);
        }
    }

    fn structure(&mut self, ty: Type, precedence: Precedence) {
        match self.types.kind(ty) {
            Kind::Variable(_) | Kind::Universal(_) => self.variable(ty),
            Kind::Arrow(arrow) => self.wrapped(precedence > Precedence::Arrow, |it| {
                it.parameter(arrow.label, arrow.parameter);
                it.push(" -> ");
                it.write(arrow.result, Precedence::Arrow);
            }),
            Kind::Tuple(parts) => self.wrapped(precedence > Precedence::Tuple, |it| {
                it.separated(&parts, " * ", |it, &part| it.write(part, Precedence::Atom));
            }),
            Kind::Named(path, arguments) => {
                let inner = if arguments.len() > 1 { Precedence::Alias } else { Precedence::Atom };
                self.wrapped(arguments.len() > 1, |it| it.separated(&arguments, ", ", |it, &ty| it.write(ty, inner)));
                self.push(if arguments.is_empty() { "" } else { " " });
                self.path(path);
            }
            Kind::Object(..) => self.object(ty),
            Kind::Variant(row) => self.variant(&self.types.whole_row(&row)),
            Kind::Poly(variables, body) if variables.is_empty() => self.write(body, precedence),
            Kind::Poly(variables, body) => self.wrapped(precedence > Precedence::Alias, |it| {
                it.separated(&variables, " ", |it, &variable| it.variable(variable));
                it.push(". ");
                it.write(body, Precedence::Arrow);
            }),
            Kind::Package(path, constraints) => self.wrapped(true, |it| {
                it.push("module ");
                it.path(path);
                it.push(if constraints.is_empty() { "" } else { " with " });
                it.separated(&constraints, " and ", |it, &(name, ty)| {
                    it.push(&format!("type {name} = "));
                    it.write(ty, Precedence::Arrow);
                });
            }),
            Kind::End | Kind::Present(_) | Kind::Possible(_) | Kind::Absent => self.push("_"),
        }
    }

    fn parameter(&mut self, label: ArgumentLabel, mut ty: Type) {
        match label {
            ArgumentLabel::None => {}
            ArgumentLabel::Named(name) => self.push(&format!("{name}:")),
            ArgumentLabel::Optional(name) => {
                self.push(&format!("?{name}:"));
                if let Kind::Named(path, content) = self.types.head(ty)
                    && path == Predefined::Option.path()
                {
                    ty = content[0];
                }
            }
        }
        self.write(ty, Precedence::Tuple);
    }

    fn object(&mut self, ty: Type) {
        let Some(object) = self.types.methods(ty) else { return };
        self.push("< ");
        self.separated(&object.methods, "; ", |it, &(name, ty)| {
            it.push(&format!("{name} : "));
            it.write(ty, Precedence::Alias);
        });
        self.push(match (self.types.kind(object.rest), object.methods.is_empty()) {
            (Kind::End, _) => " >",
            (_, true) => ".. >",
            (_, false) => "; .. >",
        });
    }

    fn variant(&mut self, row: &Row) {
        let kinds = row.tags.iter().map(|&(name, tag)| (name, self.types.kind(tag)));
        let tags: Vec<(Name, Kind)> = kinds.filter(|tag| !matches!(tag.1, Kind::Absent)).collect();
        let present: Vec<Name> = tags.iter().filter(|tag| matches!(tag.1, Kind::Present(_))).map(|tag| tag.0).collect();
        let all_present = present.len() == tags.len();
        self.push(match (row.closed, all_present) {
            (true, true) => "[ ",
            (true, false) => "[< ",
            (false, true) => "[> ",
            (false, false) => "[? ",
        });
        self.separated(&tags, " | ", |it, (name, kind)| {
            it.push(&format!("`{name}"));
            let (constant, arguments) = match kind {
                Kind::Present(argument) => (false, argument.as_slice()),
                Kind::Possible(Possible { constant, arguments, .. }) => (*constant, &arguments[..]),
                _ => return,
            };
            it.push(if arguments.is_empty() {
                ""
            } else if constant {
                " of & "
            } else {
                " of "
            });
            it.separated(arguments, " & ", |it, &ty| it.write(ty, Precedence::Alias));
        });
        if !all_present && !present.is_empty() {
            self.push(" > ");
            self.separated(&present, " ", |it, name| it.push(&format!("`{name}")));
        }
        self.push(" ]");
    }
}
