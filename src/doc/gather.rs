//! Makes the site's pages from the plan, the units' interfaces and their sources' comments.

use std::rc::Rc;

use pannier_base::{Name, Namespace, SourcePath, Span, UnitPath, deep};
use pannier_syntax::Comments;
use pannier_typing::{Declaration, Expansion, Query, outline};
use rustc_hash::{FxHashMap, FxHashSet};

use super::site::{Block, Entry, Family, Link, Needed, Page, PageId, Relative, Site, encoded};
use crate::actions::Build;
use crate::plan::graph::depth_first;
use crate::plan::{Form, PackUnit, TargetId, UnitId};
use crate::stages::{self, Input, Part};
use crate::workspace::Source;

pub fn site(build: &Build, libraries: &[TargetId]) -> Site {
    let front = Page { file: "index.html".to_owned(), name: "Libraries".to_owned(), ..Page::default() };
    let (site, comments, files) =
        (Site { pages: vec![front], ..Site::default() }, FxHashMap::default(), FxHashSet::default());
    let mut gatherer = Gatherer { build, site, comments, files };
    let blocks = libraries.iter().map(|&library| Block::Entry(gatherer.library(library))).collect();
    gatherer.fill(Site::FRONT, Vec::new(), blocks);
    gatherer.site
}

struct Gatherer<'a> {
    build: &'a Build,
    site: Site,
    comments: FxHashMap<SourcePath, Rc<Comments>>,
    /// The pages' file names, in lower case, since some file systems tell no others apart.
    files: FxHashSet<String>,
}

impl Gatherer<'_> {
    fn add_page(&mut self, parent: PageId, kind: &'static str, name: &str) -> PageId {
        let id = PageId(self.site.pages.len());
        self.site.pages.push(Page { kind, name: name.to_owned(), parent: Some(parent), ..Page::default() });
        let mut stem = encoded(&self.site.path(id));
        stem.truncate(200);
        if stem.eq_ignore_ascii_case("index") || !self.files.insert(stem.to_ascii_lowercase()) {
            stem = format!("{stem}-{}", id.0);
        }
        self.site.pages[id.0].file = stem + ".html";
        id
    }

    fn fill(&mut self, id: PageId, parameters: Vec<Entry>, blocks: Vec<Block>) {
        let page = &mut self.site.pages[id.0];
        page.parameters.extend(parameters);
        page.blocks = blocks;
        let mut names = std::mem::take(&mut page.names);
        for entry in page.entries() {
            names.entry(entry.name).or_default().push((entry.namespace, entry.link));
            for &(part, _) in &entry.parts {
                names.entry(part).or_default().push((Entry::part_namespace(part), Link::Here));
            }
        }
        page.names = names;
    }

    fn comments(&mut self, file: SourcePath) -> Rc<Comments> {
        let read = || {
            let part = if file.ends_with(".mli") { Part::Interface } else { Part::Implementation };
            let text = self.build.files.text(file).filter(|_| file.ends_with(".mli") || file.ends_with(".ml"))?;
            Some(stages::parse(file, &Input::of_text(&text), part, &Default::default()).ok()?.comments())
        };
        self.comments.entry(file).or_insert_with(|| Rc::new(read().unwrap_or_default())).clone()
    }

    fn comment(&mut self, place: Span) -> Option<String> {
        self.comments(place.file).of(place).map(str::to_owned)
    }

    fn library(&mut self, id: TargetId) -> Entry {
        let (plan, planned) = (self.build.plan(), &self.build.plan()[id]);
        let entry = match planned.modules[..] {
            [module] if planned.target.group().namespace != crate::workspace::Namespace::Flat => {
                self.unit(Site::FRONT, module, "Library")
            }
            _ => {
                let (name, page) =
                    (planned.target.name.text, self.add_page(Site::FRONT, "Library", &planned.target.name.text));
                let blocks = self.members(page, &planned.modules);
                self.fill(page, Vec::new(), blocks);
                self.site.pages[Site::FRONT.0].names.extend(
                    planned
                        .modules
                        .iter()
                        .map(|&it| (plan[it].path.name(), vec![(Namespace::Module, Link::Unit(plan[it].path))])),
                );
                module_entry(name, format!("library {name}"), page)
            }
        };
        if let Link::Page(page) = entry.link {
            let (family, page) = (self.family(id), &mut self.site.pages[page.0]);
            let named = family
                .listed
                .iter()
                .map(|&(name, at)| (name, vec![(Namespace::Module, Link::Unit(family.instances[at].pack))]));
            page.names.extend(named);
            page.family = family;
        }
        entry
    }

    fn family(&self, library: TargetId) -> Family {
        let plan = self.build.plan();
        let made_from = |unit: UnitId| {
            plan[unit].instance().into_iter().flat_map(|it| it.operands()).filter(|&it| plan[it].instance().is_some())
        };
        let order = depth_first(plan[library].instances.iter().map(|it| it.1), made_from).order;
        let positions: FxHashMap<UnitId, usize> = order.iter().copied().zip(0..).collect();
        let relative = |&unit: &UnitId| Relative {
            spelling: UnitPath::new(&plan[unit].path.name()).to_string(),
            pack: plan[plan[unit].instance().map_or(unit, |it| it.pack)].path,
            is_static: plan[unit].parent.is_none(),
            made_from: made_from(unit).map(|it| positions[&it]).collect(),
        };
        let listed = plan[library].instances.iter().map(|&(name, unit)| (name, positions[&unit])).collect();
        Family { instances: order.iter().map(relative).collect(), listed }
    }

    fn members(&mut self, page: PageId, members: &[UnitId]) -> Vec<Block> {
        let public = members.iter().filter(|&&member| !self.build.plan()[member].is_private);
        public.map(|&member| Block::Entry(self.unit(page, member, "Module"))).collect()
    }

    /// Makes a unit's page, and gives its entry on its parent's.
    fn unit(&mut self, parent: PageId, unit: UnitId, kind: &'static str) -> Entry {
        let (plan, planned) = (self.build.plan(), &self.build.plan()[unit]);
        let (name, pack) = (planned.path.name(), planned.pack());
        let parameters: Vec<_> = pack.iter().flat_map(|pack| pack.parameters.iter().copied()).collect();
        let page = self.add_page(parent, if parameters.is_empty() { kind } else { "Functor pack" }, &name);
        self.site.units.insert(planned.path, page);
        let described = parameters.iter().flatten().map(|&parameter| self.unit(page, parameter, "Parameter")).collect();
        self.fill(page, described, Vec::new());
        match &planned.form {
            Form::Namespace | Form::Pack(PackUnit { face: None, result: None, .. }) => {
                let blocks = self.members(page, &planned.members);
                self.fill(page, Vec::new(), blocks);
            }
            _ => {
                let shown = pack.and_then(|pack| pack.face).filter(|_| planned.interface().is_none()).unwrap_or(unit);
                let mut contents = outline(&self.build.interface(shown), &self.build.imports(shown));
                contents.parameters.retain(|_| parameters.is_empty() || shown != unit);
                let source = plan[shown].interface().or(plan[shown].implementation());
                self.expand(page, unit, contents, source.map(|source| source.path));
            }
        }
        if !parameters.is_empty() {
            self.site.pages[page.0].needs = self.needs(unit, &parameters);
        }
        let written =
            |parameter: &Option<UnitId>| format!(" ({})", parameter.map(|it| plan[it].path.name()).unwrap_or_default());
        let text = match planned.interface().and_then(Source::declaration) {
            Some(declaration) => format!("module {declaration}"),
            None => format!("module {name}{}", parameters.iter().map(written).collect::<String>()),
        };
        module_entry(name, text, page)
    }

    /// What checking each source inside a pack has read of each of its parameters.
    fn needs(&self, pack: UnitId, parameters: &[Option<UnitId>]) -> Vec<(String, Vec<Needed>)> {
        let plan = self.build.plan();
        let is_inside = |&unit: &UnitId| {
            matches!(plan[unit].form, Form::Source { .. }) && plan.ancestors(unit).skip(1).any(|outer| outer == pack)
        };
        let needed = |member: UnitId, parameter: UnitId| {
            let (queries, interface) = (self.build.queries(member, parameter), self.build.interface(parameter));
            let keys = interface.keys().filter(|&key| queries.contains(&Query::Item(key)));
            (!queries.contains(&Query::Whole)).then(|| keys.map(|key| (key.namespace, key.name)).collect())
        };
        let row = |member: UnitId| {
            let name = plan[member].path.as_str()[plan[pack].path.as_str().len() + 1..].to_owned();
            (name, parameters.iter().flatten().map(|&parameter| needed(member, parameter)).collect())
        };
        plan.units(pack.target).filter(is_inside).map(row).collect()
    }

    /// Fills a page with a signature's items, and the comments that stand between them. `file` is given if they are
    /// the whole of one.
    fn expand(&mut self, page: PageId, unit: UnitId, contents: Expansion, file: Option<SourcePath>) {
        let first = contents.items.first().map(|item| item.span);
        let (home, comments) = file.or(first.map(|it| it.file)).map(|it| (it, self.comments(it))).unwrap_or_default();
        let mut floating = comments.beside(first.filter(|_| file.is_none())).peekable();
        let (mut blocks, mut is_hidden) = (Vec::new(), false);
        for item in contents.items.into_iter().map(Some).chain([None]) {
            let reach = item.as_ref().map_or(u32::MAX, |item| if item.span.file == home { item.span.start } else { 0 });
            while let Some((_, text)) =
                floating.next_if(|&(offset, _)| offset < reach || blocks.is_empty() && offset == 0)
            {
                is_hidden ^= text == Comments::STOP;
                blocks.extend((!is_hidden && text != Comments::STOP).then(|| Block::Comment(text.to_owned())));
            }
            blocks.extend(item.filter(|_| !is_hidden).map(|item| Block::Entry(self.entry(page, unit, item, "Module"))));
        }
        let parameters = contents.parameters.into_iter().map(|it| self.entry(page, unit, it, "Parameter")).collect();
        self.fill(page, parameters, blocks);
    }

    fn entry(&mut self, page: PageId, unit: UnitId, declaration: Declaration, kind: &'static str) -> Entry {
        let Declaration { name, namespace, span, text, alerts, parts, expansion, alias } = declaration;
        let (plan, comment) = (self.build.plan(), self.comment(span));
        // A member behind a face has a page only if the face shows it.
        let is_unseen = |it: &UnitId| it.target == unit.target && !self.site.units.contains_key(&plan[*it].path);
        if let Some(member) = alias.and_then(|path| plan.find(unit.target, path)).filter(is_unseen) {
            self.unit(page, member, kind);
        }
        let link = match expansion {
            Some(contents) => {
                let inner =
                    self.add_page(page, if namespace == Namespace::ModuleType { "Module type" } else { kind }, &name);
                self.site.pages[inner.0].comment.clone_from(&comment);
                deep(|| self.expand(inner, unit, contents, None));
                Link::Page(inner)
            }
            None => alias.map_or(Link::Here, Link::Unit),
        };
        let parts = parts.into_iter().map(|(name, place)| (name, self.comment(place))).collect();
        Entry { name, namespace, text, comment, alerts, parts, link }
    }
}

fn module_entry(name: Name, text: String, page: PageId) -> Entry {
    let (comment, alerts, parts) = Default::default();
    Entry { name, namespace: Namespace::Module, text, comment, alerts, parts, link: Link::Page(page) }
}
