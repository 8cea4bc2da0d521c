//! Links object files into a position-independent executable for x86-64 Linux, against the machine's C library.
//!
//! Each object file has one *slot* in each *region* of the executable that it adds to, and its own table of addresses,
//! stubs, load-time relocations and symbols. What it adds therefore depends only on its slots and on the addresses of
//! the symbols that it names. So the objects are written in parallel, and [`Map::patch`] can write a few of them again.

/// The bytes of some numbers, least significant first.
macro_rules! packed {
    ($($number:expr),* $(,)?) => { [$(&$number.to_le_bytes()[..]),*].concat() };
}

mod dynamic;
mod emit;
mod headers;
mod layout;
mod module;
mod output;
mod patch;
mod reach;
mod scope;
mod shape;
mod system;
mod unwind;
mod x86_64;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::LazyLock;

use pannier_base::Fingerprint;
use rayon::prelude::*;

use self::dynamic::Imports;
use self::layout::Layout;
use self::module::Module;
use self::output::Output;
pub use self::patch::Map;
use self::patch::Member;
use self::scope::{Key, Scope};
use self::shape::Shape;

const OBJECTS_IN_A_WRITE: usize = 16;

#[derive(Clone)]
pub struct Input<'a> {
    /// Tells it from the other inputs, from one link to the next.
    pub name: &'a str,
    /// Changes whenever its bytes do.
    pub identity: Fingerprint,
    pub source: Source<'a>,
    /// The compiler made it, so it is likely to change. The runtime and C code are not.
    pub is_generated: bool,
}

#[derive(Clone)]
pub enum Source<'a> {
    Bytes(&'a [u8]),
    File(PathBuf),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// Leaves out the sections that nothing reaches.
    Tight,
    /// Keeps everything, and leaves room for patches.
    Roomy,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The inputs need a more general linker, or are wrong in a way that such a linker will describe.
    #[error("{0}")]
    Declined(Cow<'static, str>),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<object::Error> for Error {
    fn from(cause: object::Error) -> Self {
        declined(cause.to_string())
    }
}

fn declined(reason: impl Into<Cow<'static, str>>) -> Error {
    Error::Declined(reason.into())
}

impl Input<'_> {
    fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.source {
            Source::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Source::File(path) => fs::read(path).map(Cow::Owned),
        }
    }
}

fn with_entry<'a>(inputs: &[Input<'a>]) -> Vec<Input<'a>> {
    static ENTRY: LazyLock<Vec<u8>> = LazyLock::new(x86_64::entry_object);
    let (identity, source) = (Fingerprint::of(&*ENTRY), Source::Bytes(&ENTRY));
    inputs.iter().cloned().chain([Input { name: x86_64::ENTRY, identity, source, is_generated: false }]).collect()
}

/// Writes a program into an empty file. The same inputs give the same bytes.
pub fn link(inputs: &[Input], fit: Fit, file: &File) -> Result<Map, Error> {
    let inputs = &with_entry(inputs);
    // The C library is read once in a process.
    let (contents, _) =
        rayon::join(|| inputs.par_iter().map(Input::read).collect::<io::Result<Vec<_>>>(), system::exports);
    let contents = contents?;
    let modules = contents.par_iter().map(|bytes| Module::parse(bytes)).collect::<Result<Vec<_>, _>>()?;
    let is_generated = |index: usize| inputs[index].is_generated;

    let mut scope = Scope::of(&modules)?;
    let reached = match fit {
        Fit::Tight => reach::from_roots(&modules, &scope),
        Fit::Roomy => reach::everything(&modules, &scope),
    };
    let handwritten = modules.iter().enumerate().filter(|&(index, _)| !is_generated(index)).map(|(_, module)| module);
    let imports = Imports::new(reached.undefined, handwritten, &mut scope)?;
    let shapes = modules.par_iter().zip(&reached.sections).map(|(module, live)| Shape::new(module, live, &scope));
    let shapes = shapes.collect::<Result<Vec<_>, _>>()?;

    let entries = shapes.iter().map(|shape| shape.unwind_entries).sum();
    let mut tables = imports.tables();
    let sizes = tables.iter().map(|(output, bytes)| (*output, bytes.len()));
    let sizes =
        sizes.chain([(Output::dynamic(), dynamic::SIZE), (Output::unwind_index(), unwind::index_size(entries))]);
    let (layout, slots) = Layout::new(&shapes, sizes, |index| fit == Fit::Roomy && is_generated(index));
    let placed: Vec<_> = (0..modules.len()).map(|it| layout.place(&modules[it], &shapes[it], &slots[it])).collect();
    let definitions: Vec<_> = placed.par_iter().enumerate().map(|(index, it)| scope.won_by(index, it)).collect();
    for (index, definitions) in definitions.iter().enumerate() {
        scope.settle(index, definitions);
    }
    scope.add_bounds(&layout);

    let add = |neighbours| emit::add(neighbours, &layout, &scope, file);
    let entries = placed.par_chunks(OBJECTS_IN_A_WRITE).map(add).collect::<Result<Vec<_>, _>>()?;
    tables.push((Output::unwind_index(), unwind::index(entries.concat(), &layout)));
    tables.push((Output::dynamic(), imports.dynamic_section(&layout)));
    layout.write_tables(&tables, file)?;
    headers::write(&layout, scope.address(x86_64::ENTRY), imports.library_count(), file)?;

    let parts = inputs.iter().zip(slots).zip(definitions).zip(&modules);
    let members = parts.map(|(((input, slots), definitions), module)| Member {
        name: Key::of(input.name.as_bytes()),
        identity: input.identity,
        slots,
        definitions,
        needs: module.needs(),
    });
    Ok(Map::new(inputs, layout, members.collect(), scope.outside()))
}
