//! The interface that a unit's implementation would have alone, as text for another tool.

use pannier_base::Fingerprint;

use super::reads::Recorder;
use super::{Stage, Task, run};
use crate::actions::Build;
use crate::engine::Failure;
use crate::plan::UnitId;
use crate::stages::Part;

impl Build {
    /// The hash of all that went into checking a unit.
    pub fn as_checked(&self, unit: UnitId) -> Fingerprint {
        let check = self.settled(Task { unit, stage: Stage::Check });
        Fingerprint::of(&(check.key, check.reads))
    }

    pub fn inferred_interface(&self, unit: UnitId) -> Result<String, Failure> {
        let Some(tree) = self.take_tree(unit, Part::Implementation)? else { return Ok(String::new()) };
        let recorder = Recorder::new(self, Task { unit, stage: Stage::Check });
        Ok(run::setting(self, unit).describe(&tree, &recorder)?.0)
    }
}
