//! From the address of a document, however an editor spells it, to a workspace and a file in it.

use std::fs;
use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use lsp_server::ErrorCode;
use pannier::editor::Project;
use pannier::workspace::{Subject, find_root};
use pannier::{OUTPUT_FOLDER, SourcePath, packages};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::workspace::Workspace;
use super::{Refusal, Server};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn uri_of(path: &str) -> Uri {
    format!("file://{}", utf8_percent_encode(path, ESCAPED)).into()
}

/// Takes `file:/a`, `file:///a` and `file://localhost/a`, with any escapes, dots and doubled slashes.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?.1;
    let path = match rest.strip_prefix("//").map(|rest| rest.split_at(rest.find('/').unwrap_or(rest.len()))) {
        Some((host, path)) => (host.is_empty() || host.eq_ignore_ascii_case("localhost")).then_some(path)?,
        None => rest,
    };
    let path = percent_decode_str(path.strip_prefix('/')?).decode_utf8().ok()?;
    Some(PathBuf::from(&*SourcePath::from("/").join(path.trim_start_matches('/'))))
}

/// A file in `_pannier`, such as a package's source, belongs to the workspace around that folder.
fn root_of(path: &Path) -> Option<PathBuf> {
    let output = path.ancestors().filter(|it| it.ends_with(OUTPUT_FOLDER)).last();
    find_root(output.unwrap_or(path).parent()?).ok()
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

impl Server {
    pub(super) fn locate(&mut self, uri: &Uri) -> Result<(&mut Workspace, SourcePath), Refusal> {
        let path = path_of(uri).ok_or_else(|| Refusal(ErrorCode::InvalidParams, format!("{uri} is no file.")))?;
        let spellings = self.in_packages(&path).into_iter().chain([path.clone(), real(&path)]);
        let found = spellings.into_iter().find_map(|path| Some((root_of(&path)?, path)));
        let outside = || Refusal(ErrorCode::RequestFailed, format!("{} is outside any workspace.", path.display()));
        let (root, path) = found.ok_or_else(outside)?;
        let file = SourcePath::from(&*path.strip_prefix(&root).unwrap_or(&path).to_string_lossy());
        Ok((self.enter(root), Project::file_at(file)))
    }

    /// A workspace has its packages behind a link, which an editor may have followed into the cache.
    fn in_packages(&self, path: &Path) -> Option<PathBuf> {
        let known = self.workspaces.values().map(|workspace| workspace.root.clone());
        known.chain(self.roots.iter().filter_map(|root| find_root(root).ok())).find_map(|root| {
            let link = root.join(packages::FOLDER);
            Some(link.join(path.strip_prefix(fs::canonicalize(&link).ok()?).ok()?))
        })
    }

    fn enter(&mut self, root: PathBuf) -> &mut Workspace {
        let new = |real: &PathBuf| {
            Workspace::new(Project::new(real.clone(), Subject::Everything, self.cache.clone()), root.clone())
        };
        self.workspaces.entry(real(&root)).or_insert_with_key(new)
    }

    /// Takes up the workspaces of the editor's folders, even if none of their files is open.
    pub(super) fn enter_roots(&mut self) {
        for root in self.roots.iter().filter_map(|root| find_root(root).ok()).collect::<Vec<_>>() {
            self.enter(root);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_one_path() {
        for uri in
            ["file:///a%20b/c.ml", "file:/a b/c.ml", "FILE://localhost/a%20b//d/../%63.ml", "file:////a%20b/./c.ml"]
        {
            assert_eq!(path_of(&uri.into()), Some(PathBuf::from("/a b/c.ml")), "{uri}");
        }
        assert_eq!([path_of(&"untitled:1".into()), path_of(&"file://elsewhere/a.ml".into())], [None, None]);
    }
}
