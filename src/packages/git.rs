//! Gets the files of a commit from a git repository, as a tar archive among the downloads.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pannier_packages::sources::{Git, local_path, public};

use super::{Fetcher, Result};
use crate::error;
use crate::exec::Spawn;
use crate::files;

const TIMEOUT: Duration = Duration::from_secs(1800);

/// With these, the archive of a commit has the same bytes whatever the user's settings and the repository's.
const SETTINGS: &[&str] = &["-c", "tar.umask=0022", "-c", "core.autocrlf=false", "-c", "protocol.ext.allow=never"];
const ATTRIBUTES: &str = "* -export-ignore -export-subst -text -eol -filter -ident -working-tree-encoding\n";

/// A repository of our own, with no working copy.
struct Bare<'a>(&'a Path);

impl Bare<'_> {
    /// Gives what git printed.
    fn run(&self, arguments: &[&dyn AsRef<OsStr>]) -> Result<String, String> {
        let mut spawn = Spawn { timeout: Some(TIMEOUT), ..Spawn::new("git", self.0) }.with(SETTINGS).with(arguments);
        spawn.environment.set("GIT_TERMINAL_PROMPT", "0");
        // A hook that runs pannier has set these to its own repository's.
        spawn.environment.set("GIT_DIR", self.0);
        spawn.environment.set("GIT_OBJECT_DIRECTORY", self.0.join("objects"));
        match spawn.capture().map_err(|cause| format!("git cannot be run: {cause}"))? {
            ended if ended.is_success() => Ok(String::from_utf8_lossy(&ended.output).trim().to_owned()),
            ended => Err(ended.complaint().lines().next().unwrap_or("git ran out of time").to_owned()),
        }
    }

    /// Gives the full name of the commit.
    fn fetch(&self, address: &str, rev: &str) -> Result<String, String> {
        self.run(&[&"init", &"--quiet", &"--bare", &"--template="])?;
        files::write(&self.0.join("info/attributes"), ATTRIBUTES.as_bytes(), false).map_err(|error| error.message)?;
        let commit = |name: &str| self.run(&[&"rev-parse", &"--verify", &"--quiet", &format!("{name}^{{commit}}")]);
        if self.run(&[&"fetch", &"--quiet", &"--depth=1", &"--", &address, &rev]).is_ok() {
            return commit("FETCH_HEAD");
        }
        // No server knows a commit by a short name, and some hand out only their branches and tags.
        self.run(&[&"fetch", &"--quiet", &"--", &address, &"+refs/heads/*:refs/heads/*", &"+refs/tags/*:refs/tags/*"])?;
        commit(rev).map_err(|_| format!("it has no branch, tag or commit {rev}"))
    }
}

impl Fetcher<'_> {
    /// The archive of a source's commit or, if it has none yet, of what its `rev` names now.
    pub(super) fn commit(&self, git: &Git) -> Result<(PathBuf, Git)> {
        if let Some(path) = self.downloads.find(&git.checksums) {
            return Ok((path, git.clone()));
        }
        let fault = |why: String| error(format!("Cannot use {}: {}.", public(&git.address), why.trim_end_matches('.')));
        if local_path(&git.address).is_none() {
            if self.policy.is_offline {
                return Err(fault("pannier is offline".to_owned()));
            }
            self.say(&format!("Fetching {}", public(&git.address)));
        }
        let (scratch, archive) = (self.scratch("downloads")?, self.downloads.scratch()?);
        let (bare, rev) = (Bare(scratch.path()), git.commit.as_ref().or(git.rev.as_ref()).map_or("HEAD", |rev| rev));
        let commit = bare.fetch(&self.anchored(&git.address), rev).map_err(fault)?;
        bare.run(&[&"archive", &"--format=tar", &"--prefix=commit/", &"-o", &archive, &commit]).map_err(fault)?;
        let (path, checksums) = self.downloads.keep(archive, &git.checksums).map_err(fault)?;
        Ok((path, Git { commit: Some(commit), checksums, ..git.clone() }))
    }

    /// What a source's `rev` names now, if the server says.
    pub(super) fn tip(&self, git: &Git) -> Option<String> {
        let (scratch, rev) = (self.scratch("downloads").ok()?, git.rev.as_deref().unwrap_or("HEAD"));
        let listed = Bare(scratch.path()).run(&[&"ls-remote", &"--", &self.anchored(&git.address), &rev]).ok()?;
        Some(listed).filter(|listed| !listed.is_empty())
    }
}
