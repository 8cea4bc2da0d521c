//! The objects and archives behind one target's `external` declarations.

use std::collections::BTreeMap;
use std::fs;

use pannier_base::{Fingerprint, Platform, SourcePath};

use super::step::Step;
use super::{Build, c};
use crate::engine::{Action, Failure};
use crate::exec::Spawn;
use crate::files::{self, Bytes, Contents, Filter};
use crate::plan::TargetId;
use crate::workspace::{Archive, Origin, Target};

/// A file for the linker, with its hash.
pub type Linkable = (SourcePath, Fingerprint);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Objects(pub TargetId, pub Platform);

impl Action<Build> for Objects {
    type Output = Vec<Linkable>;

    fn perform(&self, build: &Build) -> Result<Vec<Linkable>, Failure> {
        let (target, platform) = (&build.plan()[self.0].target, self.1);
        let (foreign, base) = (&target.foreign, build.unpacked(target)?);
        let objects = build.objects(
            &Archive { stubs: foreign.stubs.clone(), objects: Vec::new() },
            base,
            target.origin == Origin::Own,
            platform,
        )?;
        let mut linkables = if foreign.is_archived && !objects.is_empty() {
            let variant = target.variant.map(|variant| format!(".{variant}")).unwrap_or_default();
            let path = build.internal_for(platform, &format!("foreign/lib{}{variant}_stubs.a", target.name.text));
            vec![(path, bundle(build, objects, path, platform)?.bytes)]
        } else {
            objects
        };
        linkables.extend(build.objects(
            &Archive { stubs: Vec::new(), objects: foreign.objects.clone() },
            base,
            false,
            platform,
        )?);
        Ok(linkables)
    }
}

pub fn archive(build: &Build, archive: &Archive, path: SourcePath) -> Result<Contents, Failure> {
    bundle(build, build.objects(archive, None, true, build.platform())?, path, build.platform())
}

fn bundle(build: &Build, objects: Vec<Linkable>, path: SourcePath, platform: Platform) -> Result<Contents, Failure> {
    let (name, names) =
        (path.file_name(), objects.iter().map(|object| build.files.absolute(object.0)).collect::<Vec<_>>());
    let (program, tool) = build.tool(&platform.tool("ar"), &format!("Making {name}"))?;
    Step::new(format!("Archive {name}"), &path, &tool).inputs(objects).run(build, |run| {
        let archive = run.output(path)?;
        let made_room = files::remove(&archive).and_then(|()| archive.parent().map_or(Ok(()), fs::create_dir_all));
        made_room.map_err(files::unwritable(&archive))?;
        let spawn = Spawn::new(&*program, build.files.root()).with(["qcsD"]).with([&archive]).with(&names);
        let ended = spawn.capture().map_err(|cause| crate::error(format!("Cannot run ar: {cause}.")))?;
        Ok(Contents::of(&archive)
            .ok()
            .filter(|_| ended.is_success())
            .ok_or_else(|| crate::error(format!("Making {name} failed.\n{}", ended.complaint())))?)
    })
}

/// Writes out the files that a `.pack` carries for one library.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Unpack(SourcePath, std::sync::Arc<BTreeMap<SourcePath, Bytes>>);

impl Action<Build> for Unpack {
    type Output = ();

    fn perform(&self, build: &Build) -> Result<(), Failure> {
        Step::routine(self.0, &()).run(build, |run| {
            Ok(self.1.iter().try_for_each(|(path, bytes)| {
                files::write(&run.output(self.0.join(&path.confined()))?, bytes, false)
            })?)
        })
    }
}

impl Build {
    /// The folder that stands for the workspace's root, if a `.pack` carries the target's foreign code.
    pub(super) fn unpacked(&self, target: &Target) -> Result<Option<SourcePath>, Failure> {
        let Some(carried) = target.foreign.carried.as_ref().filter(|carried| !carried.is_empty()) else {
            return Ok(None);
        };
        let contents: Vec<_> = carried.iter().map(|(path, bytes)| (path, Fingerprint::of_bytes(bytes))).collect();
        let base = self.folder.internal(&format!("foreign/{}", &crate::store::hex(Fingerprint::of(&contents))[..16]));
        self.need(&Unpack(base, carried.clone())).map(|()| Some(base))
    }

    fn objects(
        &self,
        archive: &Archive,
        base: Option<SourcePath>,
        is_own: bool,
        platform: Platform,
    ) -> Result<Vec<Linkable>, Failure> {
        let compiled = self.need_all(archive.stubs.iter().map(|stub| c::Compile::new(stub, base, is_own, platform)))?;
        let mut objects: Vec<_> = compiled.iter().map(|object| (object.path, object.contents.bytes)).collect();
        for file in &archive.objects {
            objects.push(match base {
                Some(base) => (base.join(&file.path.confined()), Fingerprint::ABSENT),
                None => (self.folder.in_tree(file.path), self.contents(file)?.bytes),
            });
        }
        Ok(objects)
    }

    /// The files that a `.pack` must carry for a library: its C files and all that they include of the workspace, the
    /// other headers near them, its ready objects and its crates' folders.
    pub fn carried_files(&self, library: &Target) -> Result<BTreeMap<SourcePath, Bytes>, Failure> {
        let (foreign, files) = (&library.foreign, &self.files);
        if let Some(carried) = &foreign.carried {
            return Ok((**carried).clone());
        }
        let (tree, mut places) = (self.folder.in_tree(SourcePath::default()), BTreeMap::new());
        let under = |folder, names| {
            let mut found = files.walk(folder, Filter::new("[!._]*"), Filter::new(names)).1;
            found.retain(|file| !file.within(folder).unwrap_or_default().split('/').any(|step| step == "target"));
            found.into_iter().map(|path| (path, path))
        };
        for stub in &foreign.stubs {
            places.extend(under(library.folder, "*.h").chain(under(stub.file.path.parent(), "*.h")));
            for &path in
                &self.need(&c::Compile::new(stub, None, library.origin == Origin::Own, self.platform()))?.included
            {
                let name = SourcePath::default().join(path.within(tree).unwrap_or(&path));
                places.extend(
                    (!name.is_absolute() && !name.starts_with(crate::workspace::PRIVATE)).then_some((name, path)),
                );
            }
        }
        for file in &foreign.objects {
            self.make(file)?;
            places.insert(file.path, self.folder.in_tree(file.path));
        }
        places.extend(foreign.crates.iter().flat_map(|folder| under(folder.text, "[!.]*")));
        let read = |(name, path): (_, SourcePath)| {
            Ok((name, fs::read(files.absolute(path)).map_err(|it| files::unreadable(path, &it))?.into()))
        };
        places.into_iter().map(read).collect()
    }
}
