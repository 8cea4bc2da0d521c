//! Comments in odoc's markup, as HTML. Any text is accepted, and none of it becomes markup of the page's own: not even
//! `{%html: ... %}`.

use std::fmt::Write;

use super::site::encoded;

/// Braces that are nested deeper stay as they are written.
const DEPTH: usize = 40;

const TAGS: [(&str, &str, bool); 10] = [
    ("author", "Author", false),
    ("before", "Before", true),
    ("deprecated", "Deprecated", false),
    ("param", "Parameter", true),
    ("raise", "Raises", true),
    ("raises", "Raises", true),
    ("return", "Returns", false),
    ("see", "See", false),
    ("since", "Since", false),
    ("version", "Version", false),
];

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `resolve` gives the address of a reference, as it is written.
pub fn html(comment: &str, resolve: &dyn Fn(&str) -> Option<String>) -> String {
    let mut reader = Reader { rest: comment, out: String::new(), resolve, depth: 0 };
    reader.blocks();
    reader.out
}

/// The first paragraph, if the comment starts with one.
pub fn synopsis(comment: &str, resolve: &dyn Fn(&str) -> Option<String>) -> String {
    let whole = html(comment, resolve);
    whole.strip_prefix("<p>").and_then(|rest| rest.split_once("</p>")).unwrap_or_default().0.to_owned()
}

struct Reader<'a> {
    rest: &'a str,
    out: String,
    resolve: &'a dyn Fn(&str) -> Option<String>,
    /// How many braces are open.
    depth: usize,
}

/// What follows `{word` and a space or a brace.
fn after_opening<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_prefix('{')?.strip_prefix(word).filter(|rest| rest.starts_with([' ', '\t', '\n', '\r', '{', '}']))
}

fn heading_level(text: &str) -> Option<usize> {
    let [b'{', digit @ b'0'..=b'9', b' ' | b':' | b'\n', ..] = text.as_bytes() else { return None };
    Some(usize::from(digit - b'0'))
}

fn tag(text: &str) -> Option<(&'static str, bool, &str)> {
    let rest = text.strip_prefix('@')?;
    let (word, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(rest.len()));
    TAGS.iter().find(|tag| tag.0 == word).map(|&(_, title, has_word)| (title, has_word, rest))
}

fn is_bullet(text: &str) -> bool {
    text.starts_with("- ") || text.starts_with("+ ")
}

fn opens_block(text: &str) -> bool {
    ["{[", "{@", "{!modules:"].iter().any(|opening| text.starts_with(opening))
        || ["v", "ul", "ol", "math", "t", "table"].iter().any(|word| after_opening(text, word).is_some())
        || heading_level(text).is_some()
}

/// Code without the indentation that all its lines have.
fn unindented(code: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = code.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let lines: Vec<_> = code.lines().map(|line| &line[common.min(indentation(line))..]).collect();
    lines.join("\n").trim_start_matches([' ']).trim_start_matches('\n').trim_end().to_owned()
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn open(&mut self, word: &str) -> bool {
        after_opening(self.rest, word)
            .filter(|_| self.depth < DEPTH)
            .map(|rest| self.rest = rest.trim_start())
            .is_some()
    }

    fn until(&mut self, end: &str) -> &'a str {
        let text;
        (text, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        text
    }

    fn is_closed(&self) -> bool {
        self.rest.is_empty() || (self.depth > 0 && self.rest.starts_with('}'))
    }

    /// Writes an element whose opening brace has been read, and reads the closing one.
    fn braced(&mut self, element: &str, attributes: &str, contents: impl FnOnce(&mut Self)) {
        let _ = write!(self.out, "<{element}{attributes}>");
        self.depth += 1;
        contents(self);
        self.depth -= 1;
        self.eat("}");
        let _ = write!(self.out, "</{element}>");
    }

    fn blocks(&mut self) {
        while {
            self.rest = self.rest.trim_start();
            !self.is_closed()
        } {
            self.block();
        }
    }

    fn code(&mut self, code: &str) {
        let _ = write!(self.out, "<pre>{}</pre>", escaped(&unindented(code)));
    }

    fn block(&mut self) {
        if self.eat("{[") || (self.eat("{@") && !self.until("[").is_empty()) {
            let code = self.until("]}");
            self.code(code);
        } else if self.open("v") {
            let code = self.until("v}");
            self.code(code);
        } else if self.open("math") {
            let formula = self.balanced('{', '}');
            self.code(formula);
        } else if let Some(element) = ["ul", "ol"].into_iter().find(|word| self.open(word)) {
            self.braced(element, "", |this| this.children(&[("-", "li"), ("li", "li")], Self::blocks));
        } else if self.open("table") {
            let row = |this: &mut Self| this.children(&[("th", "th"), ("td", "td")], Self::blocks);
            self.braced("table", "", |this| this.children(&[("tr", "tr")], row));
        } else if self.open("t") {
            self.light_table();
        } else if self.eat("{!modules:") {
            for name in self.until("}").split_whitespace() {
                self.out.push_str("<p>");
                self.reference(name, false);
                self.out.push_str("</p>");
            }
        } else if let Some(level) = heading_level(self.rest).filter(|_| self.depth == 0) {
            self.rest = &self.rest[2..];
            let label = self.eat(":").then(|| self.word());
            let id = label.map(|label| format!(" id=\"section-{}\"", encoded(label))).unwrap_or_default();
            self.rest = self.rest.trim_start();
            self.braced(&format!("h{}", (level + 1).clamp(2, 6)), &id, Self::spans);
        } else if is_bullet(self.rest) {
            self.light_list();
        } else if let Some((title, has_word, rest)) = tag(self.rest) {
            self.rest = rest.trim_start_matches([' ', '\t']);
            self.tagged(title, has_word);
        } else {
            self.out.push_str("<p>");
            self.span();
            self.paragraph();
            self.out.push_str("</p>");
        }
    }

    fn word(&mut self) -> &'a str {
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.find([' ', '\t', '\r', '\n', '}']).unwrap_or(self.rest.len()));
        word
    }

    fn tagged(&mut self, title: &str, has_word: bool) {
        let _ = write!(self.out, "<p class=\"tag\"><b>{title}</b> ");
        if has_word {
            let word = self.word();
            let _ = write!(self.out, "<code>{}</code>", escaped(word));
        } else if title == "See" && self.eat("<") {
            let address = self.until(">");
            self.link(address, false);
        }
        self.paragraph();
        self.out.push_str("</p>");
    }

    /// The elements of a list or a table, each opened by a word that says which element it is.
    fn children(&mut self, kinds: &[(&str, &str)], contents: fn(&mut Self)) {
        while {
            self.rest = self.rest.trim_start();
            !self.is_closed()
        } {
            match kinds.iter().find(|(word, _)| self.open(word)) {
                Some((_, element)) => self.braced(element, "", contents),
                None => self.span(),
            }
        }
    }

    fn light_list(&mut self) {
        let (bullet, element) = if self.rest.starts_with('-') { ("- ", "ul") } else { ("+ ", "ol") };
        let _ = write!(self.out, "<{element}>");
        while self.eat(bullet) {
            self.out.push_str("<li>");
            self.paragraph();
            self.out.push_str("</li>");
            self.rest = self.rest.trim_start();
        }
        let _ = write!(self.out, "</{element}>");
    }

    fn light_table(&mut self) {
        let text = self.balanced('{', '}');
        let is_rule = |line: &str| line.contains('-') && line.chars().all(|letter| "|-: \t".contains(letter));
        let mut cell = if text.lines().any(is_rule) { "th" } else { "td" };
        self.out.push_str("<table>");
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if is_rule(line) {
                cell = "td";
                continue;
            }
            self.out.push_str("<tr>");
            for part in line.trim_matches('|').split('|') {
                let rest = std::mem::replace(&mut self.rest, part.trim());
                self.braced(cell, "", Self::spans);
                self.rest = rest;
            }
            self.out.push_str("</tr>");
        }
        self.out.push_str("</table>");
    }

    fn paragraph(&mut self) {
        while !self.is_closed() && !opens_block(self.rest) {
            if let Some(next) = self.rest.strip_prefix('\n').map(|line| line.trim_start_matches([' ', '\t', '\r']))
                && (next.starts_with('\n') || is_bullet(next) || tag(next).is_some())
            {
                break;
            }
            self.span();
        }
    }

    fn spans(&mut self) {
        while !self.is_closed() {
            self.span();
        }
    }

    /// The text up to the bracket that closes one which has been read.
    fn balanced(&mut self, open: char, close: char) -> &'a str {
        let (mut depth, mut previous) = (1, ' ');
        let end = self.rest.find(|letter| {
            if std::mem::replace(&mut previous, letter) != '\\' {
                depth += i64::from(letter == open) - i64::from(letter == close);
            }
            depth == 0
        });
        let text;
        (text, self.rest) = end.map_or((self.rest, ""), |end| (&self.rest[..end], &self.rest[end + 1..]));
        text
    }

    /// Reads one character or one element of a paragraph.
    fn span(&mut self) {
        let styles = [("b", "b"), ("i", "i"), ("e", "em"), ("^", "sup"), ("_", "sub")];
        if self.eat("[") {
            let code = self.balanced('[', ']').replace("\\[", "[").replace("\\]", "]");
            let _ = write!(self.out, "<code>{}</code>", escaped(&code));
        } else if let Some((_, element)) = styles.into_iter().find(|(word, _)| self.open(word)) {
            self.braced(element, "", Self::spans);
        } else if self.open("m") {
            let formula = self.balanced('{', '}');
            let _ = write!(self.out, "<code>{}</code>", escaped(formula));
        } else if let Some(opening) =
            ["{{!", "{{:", "{!", "{:"].into_iter().find(|it| self.depth < DEPTH && self.eat(it))
        {
            let (target, has_text) = (self.until("}").trim(), opening.len() == 3);
            if opening.ends_with('!') { self.reference(target, has_text) } else { self.link(target, has_text) }
        } else {
            if self.rest.strip_prefix('\\').is_some_and(|rest| rest.starts_with(['{', '}', '[', ']', '@'])) {
                self.eat("\\");
            }
            let letter;
            (letter, self.rest) = self.rest.split_at(self.rest.chars().next().map_or(0, char::len_utf8));
            self.out.push_str(&escaped(letter));
        }
    }

    fn anchor(&mut self, address: Option<String>, shown: String, has_text: bool) {
        let (element, attributes) =
            address.map_or(("span", String::new()), |it| ("a", format!(" href=\"{}\"", escaped(&it))));
        if has_text {
            self.rest = self.rest.trim_start();
            self.braced(element, &attributes, Self::spans);
        } else {
            let _ = write!(self.out, "<{element}{attributes}>{shown}</{element}>");
        }
    }

    fn reference(&mut self, written: &str, has_text: bool) {
        let names: Vec<_> = parts(written).into_iter().map(|(_, name)| name).collect();
        self.anchor((self.resolve)(written), format!("<code>{}</code>", escaped(&names.join("."))), has_text);
    }

    /// Only addresses that run nothing become links.
    fn link(&mut self, address: &str, has_text: bool) {
        let is_safe =
            ["http://", "https://", "mailto:"].iter().any(|it| address.starts_with(it)) || !address.contains(':');
        self.anchor(is_safe.then(|| address.to_owned()), escaped(address), has_text);
    }
}

/// The names in a reference such as `module-M.val-x` or `type:M.t`, each with the kind that it is said to have.
pub fn parts(reference: &str) -> Vec<(&str, &str)> {
    let (path, operator) = reference.split_at(reference.find('(').unwrap_or(reference.len()));
    let (last_kind, path) = path.split_once(':').unwrap_or(("", path));
    let mut parts: Vec<_> = path.split('.').map(|part| part.rsplit_once('-').unwrap_or(("", part))).collect();
    if let Some((kind, name)) = parts.last_mut() {
        *kind = if kind.is_empty() { last_kind } else { kind };
        *name = if operator.is_empty() { name } else { operator.trim_matches(['(', ')', ' ']) };
    }
    parts
}

#[cfg(test)]
mod tests {
    fn html(comment: &str) -> String {
        super::html(comment, &|name| (name == "val:M.f").then(|| "M.html#val-f".to_owned()))
    }

    #[test]
    fn blocks_and_spans_become_elements() {
        assert_eq!(
            html(
                "{1:use Use}\nSee {!val:M.f}, {b [a.(0)]}.\n- one\n- two\n\n{[\n  let x =\n    1\n]}\n@raise Exit always"
            ),
            "<h2 id=\"section-use\">Use</h2><p>See <a href=\"M.html#val-f\"><code>M.f</code></a>, <b><code>a.(0)</code></b>.</p>\
             <ul><li>one</li><li>two</li></ul><pre>let x =\n  1</pre><p class=\"tag\"><b>Raises</b> <code>Exit</code> always</p>"
        );
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(
            html("<i> {%html:<b>%} {{:javascript:x()} go} {:https://a\"b}"),
            "<p>&lt;i&gt; {%html:&lt;b&gt;%} <span>go</span> <a href=\"https://a&quot;b\">https://a&quot;b</a></p>"
        );
    }

    #[test]
    fn any_text_ends() {
        let pieces = [
            "{", "}", "[", "]", "{b ", "{ul ", "{- ", "{t ", "|", "\n", "- ", "@param ", "{1 ", "{!", "{{:", "é", "\\",
            "{@",
        ];
        for seed in 0..20_000_usize {
            let text: String = (0..6).map(|at| pieces[seed * 7919 / pieces.len().pow(at) % pieces.len()]).collect();
            assert!(html(&text).len() < 1000, "{text}");
        }
        assert!(html(&"{b {ul {- ".repeat(10_000)).ends_with("</p>"));
    }
}
