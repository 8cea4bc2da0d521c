//! Gets the files of a commit from a git repository, with those of its submodules, as a tar archive among the downloads.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pannier_base::Diagnostic;
use pannier_packages::sources::{self, Git, local_path, public};
use tempfile::TempDir;

use super::{Fetcher, Result, within};
use crate::error;
use crate::exec::Spawn;
use crate::files;

const TIMEOUT: Duration = Duration::from_secs(1800);

/// With these, the archive of a commit has the same bytes whatever the user's settings and the repository's.
const SETTINGS: &[&str] = &["-c", "tar.umask=0022", "-c", "core.autocrlf=false", "-c", "protocol.ext.allow=never"];
const ATTRIBUTES: &str = "* -export-ignore -export-subst -text -eol -filter -ident -working-tree-encoding\n";

/// How many submodules a commit may have, with those of its submodules.
const MAX_SUBMODULES: usize = 100;

/// A repository of our own, with no working copy.
struct Bare(TempDir);

/// A commit, and the folder that it has in the archive: nothing, or a path with a slash at its end.
struct Part {
    address: String,
    commit: String,
    folder: String,
}

impl Bare {
    fn new(folder: TempDir) -> Result<Self, String> {
        let bare = Self(folder);
        bare.run(&[&"init", &"--quiet", &"--bare", &"--template="])?;
        let attributes = bare.0.path().join("info/attributes");
        files::write(&attributes, ATTRIBUTES.as_bytes(), false).map(|()| bare).map_err(|error| error.message)
    }

    /// Gives what git printed.
    fn run(&self, arguments: &[&dyn AsRef<OsStr>]) -> Result<String, String> {
        let folder = self.0.path();
        let mut spawn = Spawn { timeout: Some(TIMEOUT), ..Spawn::new("git", folder) }.with(SETTINGS).with(arguments);
        spawn.environment.set("GIT_TERMINAL_PROMPT", "0");
        // A hook that runs pannier has set these to its own repository's.
        spawn.environment.set("GIT_DIR", folder);
        spawn.environment.set("GIT_OBJECT_DIRECTORY", folder.join("objects"));
        match spawn.capture().map_err(|cause| format!("git cannot be run: {cause}"))? {
            ended if ended.is_success() => Ok(String::from_utf8_lossy(&ended.output).trim().to_owned()),
            ended => Err(ended.complaint().lines().next().unwrap_or("git ran out of time").to_owned()),
        }
    }

    fn commit(&self, name: &str) -> Result<String, String> {
        self.run(&[&"rev-parse", &"--verify", &"--quiet", &format!("{name}^{{commit}}")])
    }

    /// Gives the full name of the commit.
    fn fetch(&self, address: &str, rev: &str) -> Result<String, String> {
        if self.run(&[&"fetch", &"--quiet", &"--depth=1", &"--", &address, &rev]).is_ok() {
            return self.commit("FETCH_HEAD");
        }
        // No server knows a commit by a short name, and some hand out only their branches and tags.
        self.fetch_history(address)?;
        self.commit(rev).map_err(|_| format!("it has no branch, tag or commit {rev}"))
    }

    fn fetch_history(&self, address: &str) -> Result<(), String> {
        let (branches, tags) = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*");
        self.run(&[&"fetch", &"--quiet", &"--", &address, &branches, &tags]).map(drop)
    }

    /// Those that `git submodule update --init` would check out.
    fn submodules(&self, part: &Part) -> Result<Vec<Part>, String> {
        let file = format!("{}:.gitmodules", part.commit);
        if self.run(&[&"cat-file", &"-e", &file]).is_err() {
            return Ok(Vec::new());
        }
        let settings = self.run(&[&"config", &"--no-includes", &"--null", &"--list", &"--blob", &file])?;
        let settings: BTreeMap<_, _> = settings.split('\0').filter_map(|it| it.split_once('\n')).collect();
        let entries = self.run(&[&"ls-tree", &"-r", &"-z", &part.commit])?;
        let links = entries.split('\0').filter_map(|it| it.strip_prefix("160000 commit ")?.split_once('\t'));
        let submodule = |(commit, path): (&str, &str)| {
            let name = settings.iter().find_map(|(key, &value)| key.strip_suffix(".path").filter(|_| value == path))?;
            let setting = |key: &str| settings.get(&*format!("{name}.{key}")).copied();
            let address = resolved(&part.address, setting("url").filter(|_| setting("update") != Some("none"))?);
            Some(Part { address, commit: commit.to_owned(), folder: format!("{}{path}/", part.folder) })
        };
        Ok(links.filter_map(submodule).collect())
    }
}

/// A submodule's address, which may start at that of the repository that holds it.
fn resolved(parent: &str, address: &str) -> String {
    let parent = parent.trim_end_matches('/');
    match (address.strip_prefix("./"), address.strip_prefix("../")) {
        (Some(rest), _) if rest.starts_with('.') => resolved(parent, rest),
        (Some(rest), _) => format!("{parent}/{rest}"),
        (_, Some(rest)) => {
            let above = &parent[..parent.rfind(['/', ':']).map_or(0, |end| end + 1)];
            if rest.starts_with("../") { resolved(above, rest) } else { format!("{above}{rest}") }
        }
        _ => address.to_owned(),
    }
}

fn unusable(address: &str) -> impl Fn(String) -> Diagnostic {
    move |why| error(format!("Cannot use {}: {}.", public(address), why.trim_end_matches('.')))
}

impl Fetcher<'_> {
    /// The archive of a source's commit or, if it has none yet, of what its `rev` names now.
    pub(super) fn commit(&self, git: &Git) -> Result<(PathBuf, Git)> {
        if let Some(path) = self.downloads.find(&git.checksums) {
            return Ok((path, git.clone()));
        }
        let (archive, address) = (self.downloads.scratch()?, self.anchored(&git.address));
        let rev = git.commit.as_ref().or(git.rev.as_ref()).map_or("HEAD", |rev| rev);
        let (bare, fault) = (self.reach(&git.address)?, unusable(&git.address));
        let commit = bare.fetch(&address, rev).map_err(&fault)?;
        bare.run(&[&"archive", &"--format=tar", &"--prefix=commit/", &"-o", &archive, &commit]).map_err(&fault)?;
        let submodules = bare.submodules(&Part { address, commit: commit.clone(), folder: String::new() });
        self.add_submodules(submodules.map_err(&fault)?, local_path(&git.address).is_some(), &archive)?;
        let (path, checksums) = self.downloads.keep(archive, &git.checksums).map_err(fault)?;
        Ok((path, Git { commit: Some(commit), checksums, ..git.clone() }))
    }

    /// Adds these commits, and their own submodules, to an archive.
    fn add_submodules(&self, parts: Vec<Part>, is_local: bool, archive: &Path) -> Result<()> {
        let mut pending: Vec<_> = parts.into_iter().map(|part| (part, is_local)).collect();
        for _ in 0..MAX_SUBMODULES {
            let Some((part, is_parent_local)) = pending.pop() else { return Ok(()) };
            let (context, is_local) = (
                within(format!("Cannot get its submodule {}.", part.folder.trim_end_matches('/'))),
                local_path(&part.address).is_some(),
            );
            if is_local && !is_parent_local {
                return Err(context(error("A repository on a server may not name one on this machine.")));
            }
            let inner = self.add_submodule(&part, archive).map_err(context)?;
            pending.extend(inner.into_iter().map(|part| (part, is_local)));
        }
        pending.is_empty().then_some(()).ok_or_else(|| error(format!("It has more than {MAX_SUBMODULES} submodules.")))
    }

    /// Gives its own submodules.
    fn add_submodule(&self, part: &Part, archive: &Path) -> Result<Vec<Part>> {
        Git::new(&part.address, Some(&part.commit))?;
        let (bare, own, fault) = (self.reach(&part.address)?, self.downloads.scratch()?, unusable(&part.address));
        let (commit, prefix) =
            (bare.fetch(&part.address, &part.commit).map_err(&fault)?, format!("--prefix=commit/{}", part.folder));
        bare.run(&[&"archive", &"--format=tar", &prefix, &"-o", &own, &commit]).map_err(&fault)?;
        sources::append_tar(archive, &own)?;
        bare.submodules(part).map_err(fault)
    }

    /// An empty repository to fetch into, if this address may be used.
    fn reach(&self, address: &str) -> Result<Bare> {
        if local_path(address).is_none() {
            if self.policy.is_offline {
                return Err(unusable(address)("pannier is offline".to_owned()));
            }
            self.say(&format!("Fetching {}", public(address)));
        }
        Bare::new(self.scratch("downloads")?).map_err(unusable(address))
    }

    /// A commit's name after the nearest tag, which takes the repository's history.
    pub(super) fn describe(&self, address: &str, commit: &str) -> Result<String> {
        let (bare, whole) = (self.reach(address)?, self.anchored(address));
        bare.fetch_history(&whole)
            .and_then(|()| bare.commit(commit).or_else(|_| bare.fetch(&whole, commit)))
            .and_then(|commit| bare.run(&[&"describe", &"--always", &"--abbrev=7", &commit]))
            .map_err(unusable(address))
    }

    /// What a source's `rev` names now, if the server says.
    pub(super) fn tip(&self, git: &Git) -> Option<String> {
        let (scratch, rev) = (self.scratch("downloads").ok()?, git.rev.as_deref().unwrap_or("HEAD"));
        let listed = Bare(scratch).run(&[&"ls-remote", &"--", &self.anchored(&git.address), &rev]).ok()?;
        Some(listed).filter(|listed| !listed.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_address_starts_at_the_parent() {
        assert_eq!(resolved("https://example.org/a/b.git/", "../c"), "https://example.org/a/c");
        assert_eq!(resolved("https://example.org/a/b", "./../../c/d"), "https://example.org/c/d");
        assert_eq!(resolved("git@example.org:a/b", "../../c/d"), "git@example.org:c/d");
        assert_eq!(resolved("/a/b", "./c"), "/a/b/c");
    }
}
