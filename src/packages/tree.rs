//! Draws the locked packages as a tree.

use std::collections::{BTreeMap, BTreeSet};

use pannier_packages::lock::Lock;

use super::Result;
use super::locking::shown;
use crate::error;

/// Stands for the workspace among the names of packages.
const WORKSPACE: &str = "the workspace";

/// What the workspace needs or, with `why`, what needs that package. `direct` are the packages that it names itself.
pub fn draw(lock: &Lock, direct: &BTreeSet<&str>, why: Option<&str>) -> Result<String> {
    if let Some(name) = why.filter(|&name| !lock.packages.contains_key(name)) {
        return Err(error(format!("The workspace does not depend on {name}.")).suggest(name, lock.packages.keys()));
    }
    let own = direct.iter().filter(|&&name| lock.packages.contains_key(name)).map(|&name| (WORKSPACE, name));
    let others = lock.packages.iter().flat_map(|(name, it)| it.uses().map(move |needed| (&**name, &**needed)));
    let mut drawing = Drawing { lock, children: BTreeMap::new(), seen: BTreeSet::new(), text: String::new() };
    for (user, needed) in own.chain(others) {
        match why {
            Some(_) => drawing.children.entry(needed).or_default().push(user),
            None if user != WORKSPACE && lock.packages[needed].provided => {}
            None => drawing.children.entry(user).or_default().push(needed),
        }
    }
    drawing.add(why.unwrap_or(WORKSPACE), "");
    Ok(drawing.text)
}

struct Drawing<'a> {
    lock: &'a Lock,
    children: BTreeMap<&'a str, Vec<&'a str>>,
    seen: BTreeSet<&'a str>,
    text: String,
}

impl<'a> Drawing<'a> {
    fn add(&mut self, name: &'a str, indent: &str) {
        self.text.push_str(name);
        if let Some(package) = self.lock.packages.get(name) {
            self.text.push_str(&format!(" {}", shown(&package.release)));
            self.text.push_str(if package.provided {
                " (provided)"
            } else if package.test {
                " (test)"
            } else {
                ""
            });
        }
        let children = self.children.get(name).cloned().unwrap_or_default();
        if !self.seen.insert(name) && !children.is_empty() {
            return self.text.push_str(" (see above)\n");
        }
        self.text.push('\n');
        for (place, child) in children.iter().enumerate() {
            let (branch, stem) =
                if place + 1 == children.len() { ("└── ", "    ") } else { ("├── ", "│   ") };
            self.text.push_str(&format!("{indent}{branch}"));
            pannier_base::deep(|| self.add(child, &format!("{indent}{stem}")));
        }
    }
}
