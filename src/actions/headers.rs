//! Records which headers a C compiler read, and which it looked for and did not find.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pannier_base::SourcePath;

use super::Build;
use super::step::Run;
use crate::files::{self, Filter, Probe};

/// Divides what the compiler printed under `-Wp,-v` into the folders that it searches, or would if they existed, and
/// the rest. The words around that list depend on the locale, and its shape does not.
pub fn split_search_list(printed: &str) -> (Vec<String>, String) {
    let lines: Vec<&str> = printed.lines().collect();
    let Some(start) = lines.iter().position(|line| line.contains("#include <...>")) else {
        return (Vec::new(), printed.to_owned());
    };
    let end =
        (start + 1..lines.len()).find(|&index| !lines[index].starts_with(' ')).map_or(lines.len(), |index| index + 1);
    let folder = |line: &&str| match line.strip_prefix(' ') {
        _ if line.starts_with("  ") || line.contains("#include") => None,
        Some(folder) => Some(folder.to_owned()),
        None => line.split('"').nth(1).map(str::to_owned),
    };
    let early = lines[..start].iter().filter(|line| line.contains("warning:"));
    (
        lines[..end].iter().filter_map(folder).collect(),
        early.chain(&lines[end..]).copied().collect::<Vec<_>>().join("\n"),
    )
}

pub struct Headers<'a> {
    pub build: &'a Build,
    /// Where the compiler ran.
    pub folder: &'a Path,
    pub searched: Vec<String>,
}

impl Headers<'_> {
    /// Records the files that the compiler read, and that no other folder has one that it would read instead.
    pub fn record(&self, run: &mut Run, listed: &[String]) -> Vec<SourcePath> {
        let (files, whole) =
            (&self.build.files, |path: &String| self.folder.join(path).components().collect::<PathBuf>());
        let paths: Vec<_> = listed.iter().map(whole).collect();
        // A file's own folder is searched first.
        let beside = paths.iter().filter(|path| !path.starts_with("/usr")).filter_map(|path| path.parent());
        let folders: BTreeSet<_> =
            self.searched.iter().map(whole).chain(beside.map(Path::to_owned)).chain([self.folder.to_owned()]).collect();
        let mut names = BTreeSet::new();
        for path in &paths {
            run.saw(files.name(path));
            names.extend(
                folders.iter().filter_map(|folder| path.strip_prefix(folder).ok()?.to_str().map(str::to_owned)),
            );
            names.extend(
                std::fs::read(path)
                    .ok()
                    .filter(|_| !path.starts_with("/usr"))
                    .iter()
                    .flat_map(|text| asked_about(text)),
            );
        }
        for folder in folders.iter().map(|folder| files.name(folder)).filter(|&folder| !files::is_output(folder)) {
            self.record_names(run, folder, names.iter().map(String::as_str));
        }
        paths.iter().map(|path| files.name(path)).collect()
    }

    /// Records which of these relative paths a folder has.
    fn record_names<'n>(&self, run: &mut Run, folder: SourcePath, names: impl Iterator<Item = &'n str>) {
        let (files, mut here, mut below) = (&self.build.files, Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for name in names {
            match name.split_once('/') {
                Some((first, rest)) => below.entry(first).or_default().push(rest),
                None => here.push(name),
            }
        }
        let filter = |names: &mut dyn Iterator<Item = &str>| {
            Filter::new(&names.map(glob::Pattern::escape).collect::<Vec<_>>().join("/"))
        };
        let (own, inner) = (filter(&mut here.into_iter()), filter(&mut below.keys().copied()));
        let inside = |name: &str| files.name(&Path::new(&*folder).join(name));
        run.read(Probe::Files(folder, own));
        run.read(Probe::Folders(folder, inner));
        files.files(folder, own).iter().flatten().for_each(|name| run.saw(inside(name)));
        let present = files.folders(folder, inner).unwrap_or_default();
        for (first, rest) in
            below.into_iter().filter(|(first, _)| *first == ".." || present.iter().any(|it| it == first))
        {
            self.record_names(run, inside(first), rest.into_iter());
        }
    }
}

/// The headers whose presence a text tests.
fn asked_about(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text);
    let name = |rest: &str| Some(rest.lines().next()?.split(['<', '>', '"']).nth(1)?.to_owned());
    text.split("__has_include").skip(1).filter_map(name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_search_list_is_told_from_the_warnings() {
        let printed = "ignoring nonexistent directory \"gone\"\n#include \"...\" search starts here:\n#include <...> search \
            starts here:\n my inc\n /usr/include\nEnd of search list.\na.c:1: warning: x\n    1 | y";
        let (folders, rest) = super::split_search_list(printed);
        assert_eq!(
            (folders, &*rest),
            (["gone", "my inc", "/usr/include"].map(String::from).into(), "a.c:1: warning: x\n    1 | y")
        );
    }
}
