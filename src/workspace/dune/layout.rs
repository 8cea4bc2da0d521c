//! Lays out a file of S-expressions, for the action `format-dune-file`.

use pannier_base::{Diagnostic, SourcePath};

use super::sexp::{self, Sexp};

const WIDTH: usize = 78;

/// A list of atoms fills its lines. Any other list has one item a line.
pub fn format(path: SourcePath, text: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let (items, mut printer) = (sexp::parse(path, text)?, Printer { text, written: Vec::new(), read: 0 });
    for item in &items {
        printer.comments_before(item.span.start, 0, true);
        printer.item(item, 0);
        printer.written.extend(b"\n\n");
    }
    printer.comments_before(text.len() as u32, 0, true);
    printer.written.pop();
    Ok(printer.written)
}

struct Printer<'a> {
    text: &'a [u8],
    written: Vec<u8>,
    /// How much of the text has been laid out.
    read: usize,
}

impl Printer<'_> {
    fn new_line(&mut self, indent: usize) {
        self.written.push(b'\n');
        self.written.extend(std::iter::repeat_n(b' ', indent));
    }

    fn column(&self) -> usize {
        self.written.iter().rev().take_while(|&&byte| byte != b'\n').count()
    }

    /// Writes the comments between what has been laid out and `end`, each on its line.
    fn comments_before(&mut self, end: u32, indent: usize, is_outermost: bool) {
        let text = self.text;
        let comment = |line: &[u8]| Some(line[line.iter().position(|&byte| byte == b';')?..].trim_ascii_end().to_vec());
        let mut lines = text[self.read..end as usize].split(|&byte| byte == b'\n').map(comment).peekable();
        while let Some(line) = lines.next() {
            if let Some(comment) = line {
                self.written.extend(comment);
                self.new_line(indent);
                self.written.extend((is_outermost && lines.peek().is_none_or(Option::is_none)).then_some(b'\n'));
            }
        }
        self.read = end as usize;
    }

    fn item(&mut self, item: &Sexp, indent: usize) {
        let (start, end) = (item.span.start as usize, item.span.end as usize);
        let Some(items) = item.list() else {
            self.written.extend(&self.text[start..end]);
            self.read = end;
            return;
        };
        let mut gaps = items.iter().flat_map(|it| [it.span.start as usize, it.span.end as usize]).chain([end]);
        let mut from = start;
        let has_comment = std::iter::from_fn(|| {
            let gap = &self.text[from..gaps.next()?];
            from = gaps.next().unwrap_or(end);
            Some(gap.contains(&b';'))
        })
        .any(|found| found);
        let fills = !has_comment && items.iter().all(|inner| inner.list().is_none());
        self.written.push(b'(');
        for (index, inner) in items.iter().enumerate() {
            let follows_arrow = index > 0 && items[index - 1].keyword() == Some("->") && !has_comment;
            let length = (inner.span.end - inner.span.start) as usize + usize::from(index + 1 == items.len());
            match index {
                0 => {}
                _ if follows_arrow || (fills && self.column() + length < WIDTH) => self.written.push(b' '),
                _ => self.new_line(indent + 1),
            }
            self.comments_before(inner.span.start, indent + 1, false);
            self.item(inner, indent + 1);
        }
        if self.text[self.read.max(start)..end].contains(&b';') {
            self.new_line(indent + 1);
            self.comments_before(item.span.end, indent + 1, false);
        }
        self.written.push(b')');
        self.read = end;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn nested_lists_take_a_line_each() {
        let formatted =
            super::format("dune".into(), b"; top\n(rule (deps a   b) ; why\n (action (run x)))(alias)").unwrap();
        let expected = "; top\n\n(rule\n (deps a b)\n ; why\n (action\n  (run x)))\n\n(alias)\n";
        assert_eq!(String::from_utf8(formatted).unwrap(), expected);
    }
}
