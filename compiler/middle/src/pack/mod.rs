//! Functor packs. Each member is compiled alone, into a function from the parameters and siblings that it uses to its
//! block (`convert`). The pack is a generated unit that applies those functions in order (`apply`). All that it knows
//! of a member is the [`Conversion`] in the member's summary. Packs share instances by the same conversion one level up
//! (`family`).

mod apply;
mod convert;
mod describe;
mod early_calls;
mod family;
mod state;

use pannier_base::{SourcePath, UnitPath};
use serde::{Deserialize, Serialize};

use crate::summary::Entry;
use crate::{Summaries, SummaryKey};
pub(crate) use apply::apply_members;
pub(crate) use convert::{Instances, convert};
pub use describe::describe_conversion;
pub(crate) use family::{apply_to_relatives, members_item};
pub(crate) use state::Recorder;
pub use state::{PackUse, ProgramUnit, duplicated_state};

/// How a member of a pack, or a pack, was closure-converted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conversion {
    /// What its instantiator takes: parameters, the outermost first, and then members by name. With none, it takes unit.
    pub captures: Vec<UnitPath>,
    /// In a recursive pack, the captures of which it is sure to call a function while it is initialised.
    pub early_calls: Vec<UnitPath>,
    /// Whether it casts, so that no member of its pack can trust the types of the parameters.
    pub casts: bool,
    /// Its source, for errors.
    pub file: SourcePath,
    /// Its body, if it is a pack.
    pub body: Option<Body>,
    /// If a manifest makes it: the application as a user would write it, and the relatives that it is given.
    pub application: Option<(String, Vec<UnitPath>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub parameters: Vec<Option<UnitPath>>,
    pub recursive: bool,
    pub family: Vec<UnitPath>,
    /// In the order of their initialisation.
    pub members: Vec<UnitPath>,
}

impl Conversion {
    pub fn of_static_pack(body: Body) -> Self {
        Self { body: Some(body), ..Self::default() }
    }

    fn read(summaries: &dyn Summaries, unit: UnitPath) -> Option<Self> {
        match summaries.read(unit, SummaryKey::Conversion)?.entry(SummaryKey::Conversion)? {
            Entry::Conversion(conversion) => Some(conversion.clone()),
            _ => None,
        }
    }
}
