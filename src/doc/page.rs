//! The site's pages as HTML, and the index that its search reads.

use std::fmt::Write;

use pannier_base::Namespace;

use super::markup::{self, escaped};
use super::picture;
use super::site::{Block, Entry, PageId, Site, anchor, encoded, kind};

const KEYWORDS: &str = "and as class constraint end exception external inherit library method module mutable nonrec object of private rec sig type val virtual with";

pub fn render(site: &Site, id: PageId) -> String {
    let (page, writer) = (&site[id], Writer { site, id });
    let mut trail: Vec<_> =
        site.ancestors(id).skip(1).map(|it| link(&site[it].file, &escaped(&site[it].name))).collect();
    trail.reverse();
    let title = escaped(&if id == Site::FRONT { page.name.clone() } else { site.path(id) });
    let mut body = format!("<h1><span class=\"kind\">{}</span> {title}</h1>\n", page.kind);
    body.extend(page.comment.iter().map(|comment| writer.comment(comment)));
    let opening = page.blocks.iter().take(1).take_while(|block| matches!(block, Block::Comment(_))).count();
    body.extend(page.blocks[..opening].iter().map(|block| writer.block(block)));
    if !page.parameters.is_empty() {
        body += "<h2>Parameters</h2>\n";
        body.extend(page.parameters.iter().map(|parameter| writer.entry(parameter)));
    }
    body += &writer.needs();
    if !page.family.instances.is_empty() {
        let _ = writeln!(body, "<h2>Family</h2>\n{}", picture::family(site, id));
    }
    if !page.parameters.is_empty() || !page.family.instances.is_empty() {
        body += "<h2>Contents</h2>\n";
    }
    body.extend(page.blocks[opening..].iter().map(|block| writer.block(block)));
    format!(include_str!("page.html"), title = title, trail = trail.join(" › "), body = body)
}

/// A script that gives each name with its kind and its address.
pub fn index(site: &Site) -> String {
    let mut rows = Vec::new();
    for (id, entry) in site.ids().flat_map(|id| site[id].entries().map(move |entry| (id, entry))) {
        let parts = entry.parts.iter().map(|&(name, _)| (Entry::part_namespace(name), name));
        for (namespace, name) in std::iter::once((entry.namespace, entry.name)).chain(parts) {
            let own = site.page_of(entry.link).map(|page| site[page].file.clone());
            let address = own.unwrap_or_else(|| format!("{}#{}", site[id].file, anchor(namespace, &name)));
            let path = if id == Site::FRONT { name.to_string() } else { format!("{}.{name}", site.path(id)) };
            rows.push(serde_json::json!([path, kind(namespace), address]));
        }
    }
    format!("const NAMES = {};\n", serde_json::Value::from(rows))
}

fn link(address: &str, html: &str) -> String {
    format!("<a href=\"{}\">{html}</a>", escaped(address))
}

struct Writer<'a> {
    site: &'a Site,
    id: PageId,
}

impl Writer<'_> {
    fn reference(&self, written: &str) -> Option<String> {
        let parts = markup::parts(written);
        let (said, names) = (parts.last()?.0, Vec::from_iter(parts.iter().map(|part| part.1)));
        let fits = |namespace| match said {
            "" => true,
            "exception" | "extension" | "exn" | "const" => namespace == Namespace::Constructor,
            "value" => namespace == Namespace::Value,
            "modtype" => namespace == Namespace::ModuleType,
            _ => kind(namespace) == said,
        };
        if said != "section" {
            return self.site.resolve(self.id, &names, &fits);
        }
        let (label, module) = names.split_last()?;
        let page = if module.is_empty() { String::new() } else { self.site.resolve(self.id, module, &|_| true)? };
        Some(format!("{page}#section-{}", encoded(label)))
    }

    fn comment(&self, comment: &str) -> String {
        markup::html(comment, &|written| self.reference(written)) + "\n"
    }

    fn block(&self, block: &Block) -> String {
        match block {
            Block::Comment(comment) => self.comment(comment),
            Block::Entry(entry) => self.entry(entry),
        }
    }

    fn entry(&self, entry: &Entry) -> String {
        let id = anchor(entry.namespace, &entry.name);
        let mut html = format!("<section id=\"{id}\">\n<pre class=\"declaration\">{}</pre>\n", self.declaration(entry));
        for (kind, message) in &entry.alerts {
            let _ = writeln!(html, "<p class=\"tag\"><b>Alert {}</b> {}</p>", escaped(kind), escaped(message));
        }
        match (&entry.comment, self.site.page_of(entry.link)) {
            (Some(comment), _) => html += &self.comment(comment),
            (None, Some(id)) if let Some(Block::Comment(comment)) = self.site[id].blocks.first() => {
                let _ =
                    writeln!(html, "<p>{}</p>", markup::synopsis(comment, &|it| Self { id, ..*self }.reference(it)));
            }
            _ => {}
        }
        for (name, comment) in &entry.parts {
            let id = anchor(Entry::part_namespace(*name), name);
            let _ = match comment {
                Some(it) => writeln!(
                    html,
                    "<dl id=\"{id}\"><dt><code>{}</code></dt><dd>{}</dd></dl>",
                    escaped(name),
                    self.comment(it)
                ),
                None => write!(html, "<a id=\"{id}\"></a>"),
            };
        }
        html + "</section>\n"
    }

    /// A declaration, with its keywords marked and each path in it that has a page as a link.
    fn declaration(&self, entry: &Entry) -> String {
        let is_in_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '\'' | '.' | '`');
        let (mut rest, mut html, mut is_named) = (&*entry.text, String::new(), false);
        // The pack whose arguments are being read, and how many parentheses are open in them.
        let (mut applied, mut depth) = (Vec::<&str>::new(), 0_usize);
        while let Some(first) = rest.chars().next() {
            let word;
            (word, rest) = rest.split_at(rest.find(|it| !is_in_path(it)).unwrap_or(rest.len()).max(first.len_utf8()));
            let is_label = rest.starts_with(':') || rest.starts_with(" :");
            let mut path: Vec<_> = word.split('.').collect();
            match word {
                "(" if !applied.is_empty() => depth += 1,
                ")" => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                _ if word.starts_with('.') => drop(path.splice(..1, std::mem::take(&mut applied))),
                _ => applied.clear(),
            }
            if depth == 0 && rest.starts_with('(') && is_in_path(first) {
                applied.clone_from(&path);
            }
            let is_own = word == entry.name.as_str() && !std::mem::replace(&mut is_named, true);
            let fits = |it| !matches!(it, Namespace::Value | Namespace::Constructor | Namespace::Label);
            let address = match self.site.page_of(entry.link) {
                Some(page) if is_own => Some(self.site[page].file.clone()),
                _ if is_own || is_label || entry.parts.iter().any(|part| part.0 == word && first.is_uppercase()) => {
                    None
                }
                _ => self.site.resolve(self.id, &path, &fits),
            };
            html += &match address {
                _ if KEYWORDS.split(' ').any(|keyword| keyword == word) => {
                    format!("<span class=\"keyword\">{word}</span>")
                }
                Some(address) => link(&address, &escaped(word)),
                None if is_own => format!("<b>{}</b>", escaped(word)),
                None => escaped(word),
            };
        }
        html
    }

    fn needs(&self) -> String {
        let page = &self.site[self.id];
        if page.needs.is_empty() || page.parameters.is_empty() {
            return String::new();
        }
        let heads: String = page.parameters.iter().map(|it| format!("<th>{}</th>", escaped(&it.name))).collect();
        let mut html = format!("<h2>What each member needs</h2>\n<table>\n<tr><th></th>{heads}</tr>\n");
        for (member, needs) in &page.needs {
            let _ = write!(html, "<tr><th>{}</th>", escaped(member));
            for (parameter, needed) in page.parameters.iter().zip(needs) {
                let item = |&(namespace, name): &(Namespace, pannier_base::Name)| {
                    let code = format!("<code>{}</code>", escaped(&name));
                    let address = self.site.resolve(self.id, &[&parameter.name, &name], &|it| it == namespace);
                    address.map_or(code.clone(), |address| link(&address, &code))
                };
                let _ = match needed.as_deref() {
                    None => write!(html, "<td>all of it</td>"),
                    Some([]) => write!(html, "<td>nothing</td>"),
                    Some(items) => write!(html, "<td>{}</td>", items.iter().map(item).collect::<Vec<_>>().join(", ")),
                };
            }
            html += "</tr>\n";
        }
        html + "</table>\n"
    }
}
