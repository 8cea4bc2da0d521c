//! Finds the opam repositories to choose from. One on a server has a copy in the cache, which is renewed before use.

use std::path::{Path, PathBuf};
use std::{env, fs};

use pannier_base::Fingerprint;
use pannier_packages::repository::Index;
use pannier_packages::sources::{self, Algorithm, Checksum, Response, Source, local_path, public};

use super::{Fetcher, Result, within};
use crate::workspace::{Declared, Repository};
use crate::{error, files, store};

/// Names the repositories to use in place of the usual ones, with commas between them.
const OVERRIDE: &str = "PANNIER_OPAM_REPOSITORY";

const OPAM: &str = "https://opam.ocaml.org";
const OVERLAYS: &str = "git+https://github.com/dune-universe/opam-overlays.git";

/// In the folder of a server's copies: the name of the latest and, on a second line, the server's tag for it.
const LATEST: &str = "latest";

fn addresses(declared: &[Repository]) -> Vec<String> {
    let replaced = env::var(OVERRIDE).ok().filter(|value| !value.is_empty());
    let whole = |address: &str| match local_path(address).map(std::path::absolute) {
        Some(Ok(path)) => path.display().to_string(),
        _ => address.to_owned(),
    };
    let usual = |address: &str| match &replaced {
        Some(folder) if Path::new(folder).is_dir() => vec![whole(folder)],
        Some(list) => list.split(',').map(|address| whole(address.trim())).collect(),
        None => vec![address.to_owned()],
    };
    let mut all = Vec::new();
    for repository in if declared.is_empty() { &[Repository::Opam, Repository::Overlays][..] } else { declared } {
        let mut more = match repository {
            Repository::Opam => usual(OPAM),
            Repository::Overlays => usual(OVERLAYS),
            Repository::At(address) => vec![address.clone()],
        };
        more.retain(|address| !all.contains(address));
        all.extend(more);
    }
    all
}

/// The copies of one server's repository.
struct Copies(PathBuf);

impl Copies {
    /// The folder of the latest copy, and its tag.
    fn latest(&self) -> Option<(PathBuf, String)> {
        let text = fs::read_to_string(self.0.join(LATEST)).ok()?;
        let (name, tag) = text.split_once('\n')?;
        Some((self.0.join(name), tag.to_owned())).filter(|(folder, _)| folder.is_dir())
    }

    /// Makes an archive the latest copy. The one before stays, since another process may be reading it.
    fn replace(&self, archive: &Path, tag: &str, scratch: &Path) -> Result<PathBuf> {
        let checksum = Checksum::of(Algorithm::Blake3, archive).map_err(files::unwritable(archive))?;
        let (name, before) = (checksum.file_name(), self.latest().map(|(folder, _)| folder));
        let folder = self.0.join(&name);
        if !folder.is_dir() {
            let unpacked = sources::unpack(archive, scratch)?;
            unpacked.seal()?;
            // An index that holds only its packages has been entered one step too far.
            let top = if unpacked.path().ends_with("packages") { scratch } else { unpacked.path() };
            let moved = fs::create_dir_all(&self.0).and_then(|()| fs::rename(top, &folder));
            moved.or_else(|cause| folder.is_dir().then_some(()).ok_or(cause)).map_err(files::unwritable(&folder))?;
        }
        files::replace(&self.0.join(LATEST), format!("{name}\n{tag}").as_bytes(), None)?;
        for other in fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if other.is_dir() && other != folder && Some(&other) != before.as_ref() {
                let _ = files::remove(&other);
            }
        }
        Ok(folder)
    }
}

impl Fetcher<'_> {
    /// Those of a workspace's repositories, in a form that holds in any folder.
    pub fn addresses(&self, declared: &Declared) -> Vec<String> {
        addresses(&declared.repositories).iter().map(|address| self.anchored(address)).collect()
    }

    fn copies(&self, address: &str) -> Copies {
        Copies(self.cache.join("repositories").join(store::hex(Fingerprint::of(&address))))
    }

    /// The repositories as they are now.
    pub(super) fn index(&self, declared: &[Repository]) -> Result<&Index> {
        let open = || {
            let mut index = Index::default();
            for address in addresses(declared) {
                let folder = self.renewed(&address).map_err(within("Cannot get the list of packages.".to_owned()))?;
                index.add(&folder, Some(&*address).filter(|it| local_path(it).is_none() && !it.starts_with("git+")))?;
            }
            Ok(index)
        };
        self.index.get_or_init(open).as_ref().map_err(Clone::clone)
    }

    /// As much of the repositories as is on disk.
    pub(super) fn index_at_hand(&self, declared: &[Repository]) -> Index {
        let mut index = Index::default();
        for address in addresses(declared) {
            let folder = self.folder_of(&address).or_else(|| Some(self.copies(&address).latest()?.0));
            let _ = folder.map(|folder| index.add(&folder, None));
        }
        index
    }

    fn folder_of(&self, address: &str) -> Option<PathBuf> {
        local_path(address).map(|path| self.files.root().join(path))
    }

    fn renewed(&self, address: &str) -> Result<PathBuf> {
        if let Some(folder) = self.folder_of(address) {
            return Ok(folder);
        }
        let (source, copies) = (Source::at(address)?, self.copies(address));
        let is_local = matches!(&source, Source::Git(git) if local_path(&git.address).is_some());
        match copies.latest() {
            Some((folder, _)) if self.policy.is_offline && !is_local => Ok(folder),
            Some((folder, tag)) => Ok(self.download(&source, &copies, Some(&tag)).unwrap_or_else(|fault| {
                self.say(&format!("Warning: the list of packages may be out of date. {}", fault.message));
                folder
            })),
            None => self.download(&source, &copies, None),
        }
    }

    fn download(&self, source: &Source, copies: &Copies, tag: Option<&str>) -> Result<PathBuf> {
        let (scratch, tag) = (self.scratch("repositories")?, tag.filter(|tag| !tag.is_empty()));
        let latest = || copies.latest().map(|it| it.0).ok_or_else(|| error("The server sent no list of packages."));
        let into = scratch.path().join("unpacked");
        if let Source::Git(git) = source {
            let tip = (!self.policy.is_offline).then(|| self.tip(git)).flatten();
            if tip.is_some() && tip.as_deref() == tag {
                return latest();
            }
            let archive = tempfile::TempPath::try_from_path(self.commit(git)?.0).map_err(files::unwritable(&into))?;
            return copies.replace(&archive, &tip.unwrap_or_default(), &into);
        }
        let (address, archive) =
            (format!("{}/index.tar.gz", source.to_string().trim_end_matches('/')), scratch.path().join("index"));
        if !self.policy.is_offline {
            self.say(&format!("Downloading {}", public(&address)));
        }
        match self.downloads.client.get(&address, tag, &archive) {
            Ok(Response::Unchanged) => latest(),
            Ok(Response::Saved { tag }) => copies.replace(&archive, &tag.unwrap_or_default(), &into),
            Err(why) => Err(error(format!("Cannot use {}: {why}.", public(&address)))),
        }
    }
}
