//! The releases that the solver may choose from: pinned ones, pannier's own, and those of the repositories.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::Result;
use crate::opam::{File, Machine, Need, Release, Version};
use crate::provided;
use crate::repository::{Index, Listing, port_among};

pub struct Candidate {
    pub version: Version,
    listing: Option<Listing>,
    port: Option<Listing>,
    release: OnceCell<Result<Release>>,
    /// It is pinned with no version, and so has whichever is asked of it.
    is_any_version: bool,
    /// It is the dune port of another release, which stands for it.
    is_port: bool,
}

impl Candidate {
    fn known(release: Release, is_any_version: bool) -> Self {
        let version = release.version.clone();
        Self { version, listing: None, port: None, release: Ok(release).into(), is_any_version, is_port: false }
    }

    fn read(&self, name: &str) -> Result<Release> {
        let mut release = self.listing.as_ref().expect("it is listed or known").read(name)?;
        if let Some(port) = self.port.as_ref().filter(|_| release.may_need_port()) {
            release.adopt_needs_of(&port.read(name)?);
        }
        Ok(release)
    }

    pub fn meets(&self, need: &Need) -> bool {
        self.is_any_version || need.constraint.allows(&self.version)
    }
}

/// The releases of one package, oldest first.
pub struct Package {
    pub name: String,
    pub candidates: Vec<Candidate>,
}

impl Package {
    pub fn release(&self, place: usize) -> &Result<Release> {
        let candidate = &self.candidates[place];
        candidate.release.get_or_init(|| candidate.read(&self.name))
    }

    /// Whether a release is only for when nothing else fits.
    pub fn is_avoided(&self, place: usize) -> bool {
        let is_flagged = |release: &Release| release.has_flag("avoid-version") || release.has_flag("deprecated");
        self.candidates[place].is_port || self.release(place).as_ref().is_ok_and(is_flagged)
    }

    /// Why a release cannot be used here, if it cannot. The text follows its name.
    pub fn obstacle(&self, place: usize, machine: &Machine) -> Option<String> {
        match self.release(place) {
            Err(fault) => {
                Some(format!("has a damaged opam file, {}: {}", fault.span.file, fault.message.trim_end_matches('.')))
            }
            Ok(_) if !provided::suits(&self.name, machine) => Some("is for another processor".to_owned()),
            Ok(release) if release.has_flag("compiler") => Some("is for another compiler than pannier's".to_owned()),
            Ok(release)
                if !release.formulas("depends", machine).iter().all(|formula| {
                    formula.holds(&|need| need.name != self.name || self.candidates[place].meets(need))
                }) =>
            {
                Some("needs another version of itself".to_owned())
            }
            Ok(release) => {
                let condition = &release.file.field("available")?.value;
                let holds = release.variables(machine).hold(condition.items());
                (!holds).then(|| format!("is available only if {condition}"))
            }
        }
    }
}

/// A pinned package's release. With no version of its own it has [`UNVERSIONED`].
pub type Pinned = BTreeMap<String, Release>;

pub const UNVERSIONED: &str = "dev";

pub struct Catalogue<'a> {
    pub index: &'a Index,
    pinned: &'a Pinned,
    packages: RefCell<BTreeMap<String, Rc<Package>>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(index: &'a Index, pinned: &'a Pinned) -> Self {
        Self { index, pinned, packages: RefCell::default() }
    }

    pub fn package(&self, name: &str) -> Rc<Package> {
        if let Some(package) = self.packages.borrow().get(name) {
            return package.clone();
        }
        let package = Rc::new(Package { name: name.to_owned(), candidates: self.candidates(name) });
        self.packages.borrow_mut().insert(name.to_owned(), package.clone());
        package
    }

    fn candidates(&self, name: &str) -> Vec<Candidate> {
        let own = provided::version(name);
        if let Some(release) = self.pinned.get(name).filter(|_| own.is_none()) {
            return vec![Candidate::known(release.clone(), release.version.as_str() == UNVERSIONED)];
        }
        let mut listings = self.index.releases(name);
        listings.retain(|listing| own.is_none() || provided::covers(name, &listing.version));
        if let Some(version) = own.filter(|_| listings.is_empty()) {
            let release = Release { name: name.to_owned(), version, file: File::default(), folder: None };
            return vec![Candidate::known(release, false)];
        }
        let is_listed = |version: Version| listings.iter().any(|listing| listing.version == version);
        let candidate = |listing: &Listing| Candidate {
            version: listing.version.clone(),
            listing: Some(listing.clone()),
            port: port_among(&listings, &listing.version).cloned(),
            release: OnceCell::new(),
            is_any_version: false,
            is_port: listing.version.ported().is_some_and(is_listed),
        };
        listings.iter().map(candidate).collect()
    }
}
