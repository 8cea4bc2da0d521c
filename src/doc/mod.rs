//! `pannier doc`: static pages for the workspace's libraries, from their interfaces and comments.

mod gather;
mod markup;
mod page;
mod picture;
mod site;

use std::path::PathBuf;

use crate::actions::Build;
use crate::engine::Failure;
use crate::workspace::{Origin, Subject};
use crate::{OUTPUT_FOLDER, files, packages};

/// Writes `_pannier/doc`, and gives its front page. Packages have no pages.
pub fn write(build: &Build) -> Result<PathBuf, Failure> {
    let (plan, targets) = (build.plan(), build.targets(&build.wants(&Subject::Everything, Default::default())?));
    let own = targets.iter().filter(|it| it.get(build).is_ok_and(|it| it.is_library())).map(|it| build.planned(it));
    let mut libraries = plan.closure(own.collect::<Result<Vec<_>, _>>()?);
    libraries.retain(|&library| {
        let target = &plan[library].target;
        target.origin != Origin::Bundled && packages::home(target.folder).is_none() && !plan.is_instance(library)
    });
    libraries.iter().try_for_each(|&library| build.compile(library, false))?;
    libraries.sort_by_key(|&library| plan[library].target.name.text);
    libraries.dedup_by_key(|library| plan[*library].target.name.text);

    let (site, folder) = (gather::site(build, &libraries), build.files.root().join(OUTPUT_FOLDER).join("doc"));
    build.folder.lock()?;
    files::remove(&folder).map_err(files::unwritable(&folder))?;
    let assets = [("style.css", include_str!("style.css")), ("search.js", include_str!("search.js"))];
    let pages = site.ids().map(|id| (&*site[id].file, page::render(&site, id)));
    let rest = assets.map(|(name, text)| (name, text.to_owned())).into_iter().chain([("index.js", page::index(&site))]);
    pages.chain(rest).try_for_each(|(name, text)| files::write(&folder.join(name), text.as_bytes(), false))?;
    Ok(folder.join("index.html"))
}
