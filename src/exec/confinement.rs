//! Keeps a package's own code off the network and out of all folders but a few, with Linux's Landlock.

use std::path::PathBuf;
use std::{io, thread};

use landlock::{ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetError, Scope};
use landlock::{RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

/// The newest rules that are asked for. An older kernel enforces those that it knows.
const RULES: ABI = ABI::V10;

const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// Stands for the home folder and for `/tmp`.
    pub scratch: PathBuf,
    /// The other folders that may be written.
    pub writable: Vec<PathBuf>,
}

impl Confinement {
    /// Whether this kernel can refuse both writes and connections.
    pub fn is_enforced() -> bool {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        strict.handle_access(AccessNet::ConnectTcp).and_then(Ruleset::create).is_ok()
    }

    /// Does some work on a thread of its own, which is confined with all that it starts.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> io::Result<T> {
        // A thread that is started from a confined one is confined for good.
        super::signals::start_listener();
        thread::scope(|scope| {
            let confined = || give_up_insight().and_then(|()| self.enter().map_err(io::Error::other)).map(|()| work());
            let started = thread::Builder::new().spawn_scoped(scope, confined)?;
            started.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
        })
    }

    fn enter(&self) -> Result<(), RulesetError> {
        let writes = AccessFs::from_write(RULES);
        // pannier later writes in these folders itself, and a link there could lead it anywhere.
        let allowed = writes & !(AccessFs::MakeSym | AccessFs::MakeBlock | AccessFs::MakeChar);
        Ruleset::default()
            .handle_access(writes)?
            .handle_access(AccessNet::from_all(RULES))?
            .scope(Scope::AbstractUnixSocket)?
            .create()?
            .add_rules(path_beneath_rules(self.writable.iter().chain([&self.scratch]), allowed))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::WriteFile | AccessFs::Truncate))?
            .restrict_self()
            .map(drop)
    }
}

/// Drops the powers by which root could read the variables of other processes, Landlock or not.
fn give_up_insight() -> io::Result<()> {
    let (mut sets, insight) =
        (capabilities(None)?, CapabilitySet::SYS_ADMIN | CapabilitySet::PERFMON | CapabilitySet::SYS_PTRACE);
    for set in [&mut sets.effective, &mut sets.permitted, &mut sets.inheritable] {
        set.remove(insight);
    }
    Ok(set_capabilities(None, sets)?)
}
