//! Where a package's files come from, and how they get into its folder without a way out of it.

mod checksum;
mod download;
mod folder;
mod http;
mod patch;
mod unpack;
pub mod watermarks;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::checksum::{Algorithm, Checksum};
pub use self::download::{Downloads, Progress};
pub use self::folder::Folder;
pub use self::http::{Client, Response};
pub use self::patch::apply as apply_patch;
pub use self::unpack::{append_tar, unpack};
use crate::{Result, error};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a source with a url, a git address or a path")]
pub enum Source {
    Archive(Archive),
    Git(Git),
    /// A folder of this machine, from the workspace's root.
    Folder {
        path: String,
    },
}

/// One file, on a server or on this machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Archive {
    pub url: String,
    #[serde(default)]
    pub checksums: Vec<Checksum>,
    /// Other addresses of the same file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mirrors: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Git {
    #[serde(rename = "git")]
    pub address: String,
    /// The branch, tag or commit that was asked for.
    pub rev: Option<String>,
    pub commit: Option<String>,
    /// Of the commit's files, as a tar archive.
    #[serde(default)]
    pub checksums: Vec<Checksum>,
}

impl Git {
    /// Refuses what git could take for an option, or for a program to run.
    pub fn new(address: &str, rev: Option<&str>) -> Result<Self> {
        let scheme = address.split_once("://").map(|(scheme, _)| scheme);
        let is_known = scheme.is_none_or(|scheme| matches!(scheme, "https" | "http" | "ssh" | "git" | "file"));
        let is_helper = address.split('/').next().is_some_and(|first| first.contains("::"));
        let has_option = address.starts_with('-') || address.contains("://-") || address.contains("@-");
        if address.is_empty() || !is_known || is_helper || has_option || address.contains(char::is_control) {
            return Err(error(format!("{address:?} is not the address of a git repository.")));
        }
        let is_plain = |letter: char| !letter.is_control() && !" ~^:?*[\\".contains(letter);
        if let Some(rev) = rev.filter(|rev| rev.is_empty() || rev.starts_with(['-', '+']) || !rev.chars().all(is_plain))
        {
            return Err(error(format!("{rev:?} is not the name of a branch, a tag or a commit.")));
        }
        Ok(Self { address: address.to_owned(), rev: rev.map(str::to_owned), commit: None, checksums: Vec::new() })
    }
}

impl Source {
    /// An address as opam writes one. A local one is taken for an archive.
    pub fn at(address: &str) -> Result<Self> {
        let (place, rev) = address.split_once('#').map_or((address, None), |(place, rev)| (place, Some(rev)));
        let is_git = place.starts_with("git://") || place.starts_with("git@") || place.ends_with(".git");
        if let Some(place) = place.strip_prefix("git+").or(is_git.then_some(place)) {
            return Git::new(place, rev).map(Self::Git);
        }
        match address.split_once("://").map(|(scheme, _)| scheme) {
            None | Some("https" | "http" | "file") => {
                Ok(Self::Archive(Archive { url: address.to_owned(), checksums: Vec::new(), mirrors: Vec::new() }))
            }
            Some(scheme) => Err(error(format!("The address {address} is unsupported, since it uses {scheme}."))
                .note("pannier reads https, http, file and git+ addresses.")),
        }
    }

    /// Checks one that was read from a file.
    pub fn validate(&self) -> Result<()> {
        let Self::Git(git) = self else { return Ok(()) };
        [&git.rev, &git.commit].iter().try_for_each(|rev| Git::new(&git.address, rev.as_deref()).map(drop))
    }

    pub fn checksums(&self) -> &[Checksum] {
        match self {
            Self::Archive(Archive { checksums, .. }) | Self::Git(Git { checksums, .. }) => checksums,
            Self::Folder { .. } => &[],
        }
    }

    /// Whether it stands for the same files for ever, or is a folder that the user keeps.
    pub fn is_settled(&self) -> bool {
        let is_commit = |text: &str| matches!(text.len(), 40 | 64) && text.bytes().all(|it| it.is_ascii_hexdigit());
        let has_hash = self.checksums().iter().any(Checksum::is_strong);
        match self {
            Self::Archive(_) => has_hash,
            Self::Git(git) => has_hash && git.commit.as_deref().is_some_and(is_commit),
            Self::Folder { .. } => true,
        }
    }
}

/// The path that an address names, unless reading it takes a connection.
pub fn local_path(address: &str) -> Option<&str> {
    let is_remote = || address.split('/').next().is_some_and(|first| first.contains(':'));
    address.strip_prefix("file://").or_else(|| (!is_remote()).then_some(address))
}

/// An address without the name and password that it may hold, for a message.
pub fn public(address: &str) -> String {
    let hidden = address.split_once("://").and_then(|(scheme, rest)| {
        let (credentials, _) = rest.split('/').next()?.rsplit_once('@')?;
        Some(format!("{scheme}://{}", &rest[credentials.len() + 1..]))
    });
    hidden.unwrap_or_else(|| address.to_owned())
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Archive(Archive { url, checksums, .. }) => {
                f.write_str(url)?;
                checksums.iter().try_for_each(|checksum| write!(f, " {checksum}"))
            }
            Self::Git(Git { address, rev: Some(rev), .. }) => write!(f, "git+{address}#{rev}"),
            Self::Git(Git { address, .. }) => write!(f, "git+{address}"),
            Self::Folder { path } => f.write_str(path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_never_an_option_or_a_command() {
        for wrong in ["git+--upload-pack=x", "git+ext::sh -c x", "git+ssh://-oX/a", "git+file:///a#--x", "hg+https://a"]
        {
            assert!(Source::at(wrong).is_err(), "{wrong}");
        }
        for right in ["git+https://example.org/a b.git#v1.0", "git+git@example.org:a/b", "file:///a.tbz"] {
            assert_eq!(Source::at(right).unwrap().to_string(), right);
        }
    }

    #[test]
    fn a_message_shows_no_password() {
        assert_eq!(public("https://me:secret@example.org/a@b"), "https://example.org/a@b");
    }
}
