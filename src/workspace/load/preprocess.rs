//! The keys `preprocess` and `menhir` of a manifest's target, and `-pp` and `-ppx` among its flags. They name libraries
//! and programs, so they take effect once the whole workspace is known.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use rustc_hash::FxHashSet;

use super::Loader;
use crate::engine::Failure;
use crate::flags::{Commands, Flags};
use crate::stages::Part;
use crate::workspace::manifest::TargetEntry;
use crate::workspace::menhir::Parser;
use crate::workspace::preprocess::{self, Driver, Offer, Pipeline, Rewriters};
use crate::workspace::{Content, Deferred, File, Maker, Origin, Output, PRIVATE, Rule, Source, Surroundings};
use crate::workspace::{Target, Use, Want, Word};

/// What a target's table asks for.
pub struct Request {
    is_program: bool,
    name: Name,
    /// The folder of its manifest, where the paths in it start.
    base: SourcePath,
    rewriters: Vec<Word>,
    inputs: Vec<Word>,
    commands: Commands,
    menhir: Option<(Span, Vec<Word>)>,
}

impl Request {
    /// Takes the commands out of the target's flags.
    pub fn of(target: &mut Target, base: SourcePath, entry: &TargetEntry) -> Result<Option<Self>, Diagnostic> {
        let request = Self {
            is_program: !target.is_library(),
            name: target.name.text,
            base,
            rewriters: entry.preprocess.clone(),
            inputs: entry.preprocess_inputs.clone(),
            commands: Commands::take(&mut target.flags)?,
            menhir: entry.menhir.clone(),
        };
        Ok(Some(request).filter(|it| !it.rewriters.is_empty() || !it.commands.is_empty() || it.menhir.is_some()))
    }

    /// A package's rules are confined, which goes by their folder.
    fn surroundings(&self) -> Surroundings {
        Surroundings { folder: crate::packages::home(self.base).unwrap_or_default(), ..Surroundings::default() }
    }

    pub fn libraries(&self) -> Vec<Word> {
        preprocess::libraries_and_arguments(&self.rewriters, |word| Some(&word.text)).0.into_iter().copied().collect()
    }
}

/// Targets with the same rewriters share a program.
pub type Drivers = BTreeMap<Vec<Name>, Deferred<Target>>;

impl Loader<'_> {
    pub fn preprocess(&mut self, request: &Request, drivers: &mut Drivers) -> Result<(), Failure> {
        let (listed, itself) = (&self.workspace.listed, Arc::<OnceLock<_>>::default());
        let Some(target) = listed.get(request.is_program, request.name).and_then(Deferred::known) else {
            return Ok(());
        };
        let mut target = Target::clone(target);
        let input = |word: &Word| self.own_program(*word).unwrap_or_else(|| listed.file(word.from(request.base)));
        let inputs: Vec<_> = request.inputs.iter().map(input).map(Want::File).collect();
        let rewriters = self.rewriters(request, &mut target, &inputs, drivers)?;
        let mut parsers = self.parsers(request, &target, &itself)?;
        let (flags, root) = (Flags::parse(&target.flags)?, SourcePath::default());
        let surroundings = Surroundings { is_sandboxed: true, search: vec![programs()], ..request.surroundings() };
        let rule =
            |recipe| Rule { recipe, inputs: inputs.clone(), surroundings: surroundings.clone(), ..Rule::default() };
        let name = target.name;
        target.module.map_sources(&mut |source, part| {
            let source = parsers.remove(&(source.path, part)).unwrap_or(source);
            if rewriters.is_none() && request.commands.is_empty() {
                return source;
            }
            let mut pipeline = Pipeline::new(root, name, source, part);
            rewriters.iter().for_each(|rewriters| pipeline.expand(rewriters));
            pipeline.run(&flags, &request.commands, root, &rule);
            pipeline.finish()
        });
        let target = target.defer();
        itself.get_or_init(|| target.known().map(Arc::downgrade).unwrap_or_default());
        self.workspace.listed.replace(request.is_program, request.name, target);
        Ok(())
    }

    /// An executable of the manifests.
    fn own_program(&self, name: Word) -> Option<Arc<File>> {
        self.workspace.listed.get(true, name.text)?;
        Some(File::new(name.from(programs()), Maker::Program(Use { is_program: true, ..Use::named(name) })))
    }

    /// Also gives the target the libraries that the rewriters' code needs.
    fn rewriters(
        &self,
        request: &Request,
        target: &mut Target,
        inputs: &[Want],
        drivers: &mut Drivers,
    ) -> Result<Option<Arc<Rewriters>>, Failure> {
        let Some(&Word { span, .. }) = request.rewriters.first() else { return Ok(None) };
        let mut named = request.libraries();
        named.sort_by_key(|word| word.text);
        let uses: Vec<_> = named.iter().copied().map(Use::named).collect();
        let offers = self.offers(&uses)?;
        let offers = || offers.iter().map(|offer| &**offer);
        target.libraries.extend(offers().flat_map(|offer| offer.runtime.iter().cloned()));

        let (driver, key): (_, Vec<_>) = (Driver::among(offers(), span)?, named.iter().map(|it| it.text).collect());
        let program = drivers.entry(key.clone()).or_insert_with(|| driver.program(&key, span, uses).defer()).clone();
        let own = preprocess::libraries_and_arguments(&request.rewriters, |word| Some(&word.text)).1;
        let own = own.iter().map(|word| word.text.as_str().into()).collect();
        let cookies = preprocess::cookies(offers(), target.is_library().then_some(target.name.text))?;
        Ok(Some(Arc::new(Rewriters {
            program,
            arguments: [own, cookies, driver.flags].concat(),
            staged: None,
            folder: SourcePath::default(),
            inputs: inputs.to_vec(),
            variables: Vec::new(),
            corrects: target.origin == Origin::Own,
        })))
    }

    /// What these libraries offer, with all that they use.
    fn offers(&self, roots: &[Use]) -> Result<Vec<Arc<Offer>>, Failure> {
        let (outputs, mut pending, mut offers) = (self.loading.outputs, roots.to_vec(), Vec::new());
        let mut seen = FxHashSet::default();
        while let Some(used) = pending.pop() {
            let library = self.workspace.resolve(&used, outputs)?.get(outputs)?;
            if seen.insert(Arc::as_ptr(&library)) {
                pending.extend(library.libraries.iter().cloned());
                offers.extend(library.offer.as_ref().map(|offer| offer.get(outputs)).transpose()?);
            }
        }
        Ok(offers)
    }

    /// The sources that Menhir makes of each `.mly`. `user` will be the target that has them.
    fn parsers(
        &self,
        request: &Request,
        target: &Target,
        user: &Arc<OnceLock<Weak<Target>>>,
    ) -> Result<BTreeMap<(SourcePath, Part), Source>, Failure> {
        let mut made = BTreeMap::new();
        let Some((span, flags)) = request.menhir.clone() else { return Ok(made) };
        let menhir = self.menhir(Word { text: "menhir".into(), span })?;
        for (grammar, part) in target.module.parts() {
            let ((stem, "mly"), Part::Implementation) = (grammar.path.stem_and_extension(), part) else { continue };
            let at = |text| Word { text, span };
            let base = at(grammar.path.parent().join(PRIVATE).join(stem));
            let grammars = vec![self.workspace.listed.file(at(grammar.path))];
            let parser =
                Parser { menhir: menhir.clone(), flags: flags.clone(), grammars, base, root: SourcePath::default() };
            let (user, paths) = (user.clone(), ["ml", "mli"].map(|it| SourcePath::from(format!("{}.{it}", base.text))));
            let surroundings = request.surroundings();
            let rule = Deferred::new(grammar.path, span, move |_| {
                let user = user.get().and_then(Weak::upgrade).filter(|_| parser.has_actions());
                let make = |recipe, outputs| {
                    Ok(Rule { recipe, outputs, surroundings: surroundings.clone(), ..Rule::default() })
                };
                parser.rule(user.as_deref(), paths.map(Output::file).into(), &make)
            });
            for (path, part) in paths.into_iter().zip([Part::Implementation, Part::Interface]) {
                let content = Content::Made(File::new(at(path), Maker::Rule(rule.clone())));
                made.insert(
                    (grammar.path, part),
                    Source { path: grammar.path.parent().join(path.file_name()), content },
                );
            }
        }
        Ok(made)
    }

    fn menhir(&self, name: Word) -> Result<Arc<File>, Failure> {
        let mut found = self.own_program(name);
        for description in &self.workspace.dune {
            found = found.map_or_else(|| description.program(name, self.loading.outputs), |it| Ok(Some(it)))?;
        }
        let installed =
            || Some(File::new(Word { text: self.loading.files.tool(&name.text)?, span: name.span }, Maker::Source));
        let missing =
            || Diagnostic::error(name.span, "Menhir is missing.").note("Add it with `pannier add menhir`.").into();
        found.or_else(installed).ok_or_else(missing)
    }
}

/// The folder of the tree in which a preprocessor finds the executables that it names.
fn programs() -> SourcePath {
    SourcePath::from(PRIVATE).join("pp").join(".bin")
}
