//! Where a debugger finds the variables of the source.
//!
//! A named value is *pinned*: it goes to a slot at once, which nothing else takes until its scope ends. Most would be
//! spilled anyway, so that costs less than following values through the register allocator, and it outlasts their last
//! use. A pin keeps nothing alive: the collector clears a pinned slot that the program will not read again.

use pannier_base::Span;
use pannier_middle::ir::{Atom, Naming, Repr, Role, Symbol};

use super::clif::Origin;
use crate::referent::Constant;

/// Variables beyond this many at once get no slot, which bounds the frame and its tables.
const MOST_VISIBLE: usize = 100;

/// An index among a function's [`Named`].
pub type NameId = u32;

/// A value that a variable takes.
pub struct Named {
    pub naming: Naming,
    pub scope: Span,
    pub location: Location,
    pub repr: Repr,
    /// The last before it on the way here.
    pub previous: Option<NameId>,
    /// The one that brought the variable into scope, which may be itself.
    pub first: NameId,
    /// The number of origins before it, which is the same for those that are named together.
    pub moment: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    Nowhere,
    Constant(Constant),
    Static(Symbol),
    /// A slot of the spill area.
    Frame(u32),
}

impl Location {
    pub fn of_constant(atom: Atom) -> Self {
        match atom {
            Atom::Slot(symbol) => Self::Static(symbol),
            _ => Constant::of(atom).map_or(Self::Nowhere, Self::Constant),
        }
    }
}

/// The names of a function that has been compiled.
#[derive(Default)]
pub struct Variables {
    pub names: Vec<Named>,
    /// The offsets in the code at which another name is the latest.
    pub changes: Vec<(u32, Option<NameId>)>,
    /// The moment at which the parameters are named, if nothing of the source runs before it.
    pub entry: Option<u32>,
    /// How many words the spill area starts below the frame pointer.
    pub first_slot: u32,
}

impl Variables {
    pub fn latest_at(&self, offset: u32) -> Option<NameId> {
        self.changes[..self.changes.partition_point(|change| change.0 <= offset)].last()?.1
    }
}

#[derive(Default)]
pub struct Names {
    all: Vec<Named>,
    pub latest: Option<NameId>,
    /// The names that hold at this point. Those before `floor` are of enclosing blocks.
    visible: Vec<NameId>,
    floor: usize,
}

/// The names outside a block.
pub struct Outer {
    latest: Option<NameId>,
    floor: usize,
}

impl Names {
    pub fn enter(&mut self) -> Outer {
        Outer { latest: self.latest, floor: std::mem::replace(&mut self.floor, self.visible.len()) }
    }

    pub fn leave(&mut self, outer: Outer) {
        self.visible.truncate(self.floor);
        (self.latest, self.floor) = (outer.latest, outer.floor);
    }

    /// Each pinned slot, with what it holds.
    pub fn pins(&self) -> impl Iterator<Item = (u32, Repr)> {
        self.visible.iter().filter_map(|&id| match self.all[id as usize] {
            Named { location: Location::Frame(slot), repr, .. } => Some((slot, repr)),
            _ => None,
        })
    }

    pub fn has_room(&self) -> bool {
        self.visible.len() < MOST_VISIBLE
    }

    pub fn add(&mut self, naming: Naming, scope: Span, (location, repr): (Location, Repr), moment: u32) {
        let id = self.all.len() as NameId;
        let is_same = |it: &Named| it.naming.variable == naming.variable && it.scope.copy == scope.copy;
        let earlier = self.visible.iter().map(|&id| &self.all[id as usize]).rfind(|it| is_same(it));
        // A variable has the scope in which it was first named.
        let (first, scope) = earlier.map_or((id, scope), |it| (it.first, it.scope));
        if naming.role != Role::Global {
            let has_ended = |it: Span| (it.file, it.copy) == (scope.file, scope.copy) && it.end < scope.start;
            let is_over = |id: &mut NameId| is_same(&self.all[*id as usize]) || has_ended(self.all[*id as usize].scope);
            let has_room = self.has_room();
            self.visible.extract_if(self.floor.., is_over).for_each(drop);
            self.visible.extend(has_room.then_some(id));
        }
        self.all.push(Named { naming, scope, location, repr, previous: self.latest, first, moment });
        self.latest = if naming.role == Role::Global { self.latest } else { Some(id) };
    }

    /// Gives the spans of a function's code and its variables, from the offset at which each origin starts. The code
    /// that pins the parameters gets no span, so that it counts as the prologue.
    pub fn locate(
        self,
        starts: impl Iterator<Item = (u32, u32)>,
        origins: &[Origin],
        function: Span,
        first_slot: u32,
    ) -> (Vec<(u32, Span)>, Variables) {
        let comes_first =
            |named: &&Named| origins[..named.moment as usize].iter().all(|origin| origin.span == function);
        let first = self.all.first().filter(|named| named.scope == function && named.naming.role != Role::Local);
        let entry =
            first.filter(|named| named.naming.role != Role::Global).filter(comes_first).map(|named| named.moment);
        let (mut spans, mut changes, mut last) = (Vec::new(), Vec::new(), (None, None));
        for (offset, origin) in starts.filter(|&(_, origin)| Some(origin) >= entry) {
            let Origin { span, latest_name, .. } = origins[origin as usize];
            spans.extend(((Some(span), latest_name) != last).then_some((offset, span)));
            changes.extend((latest_name != last.1).then_some((offset, latest_name)));
            last = (Some(span), latest_name);
        }
        (spans, Variables { names: self.all, changes, entry, first_slot })
    }
}
