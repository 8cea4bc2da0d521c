//! A library's family as a picture: each instance lies below all that are made from it.

use std::fmt::Write;

use super::markup::escaped;
use super::site::{PageId, Site};

/// In pixels. The font has a fixed width.
const LETTER: usize = 8;
const HEIGHT: usize = 30;
const GAP: usize = 22;
const ROW: usize = 76;

struct Node {
    label: String,
    address: Option<String>,
    class: &'static str,
    uses: Vec<usize>,
    row: usize,
    left: usize,
}

impl Node {
    fn width(&self) -> usize {
        self.label.chars().count() * LETTER + GAP
    }

    fn middle(&self) -> usize {
        self.left + self.width() / 2
    }
}

/// The instances and then the library itself, each with its row.
fn nodes(site: &Site, id: PageId) -> Vec<Node> {
    let (page, node) = (&site[id], |label, address, class, uses| Node { label, address, class, uses, row: 0, left: 0 });
    let mut nodes = Vec::new();
    for (position, instance) in page.family.instances.iter().enumerate() {
        let names = page.family.listed.iter().filter(|it| it.1 == position && instance.pack.name() != it.0);
        let label = names.fold(instance.spelling.clone(), |label, (name, _)| format!("{name} = {label}"));
        let address = site.units.get(&instance.pack).map(|&page| site[page].file.clone());
        nodes.push(node(label, address, if instance.is_static { "static" } else { "" }, instance.made_from.clone()));
    }
    let own = page.parameters.iter().fold(page.name.clone(), |label, it| format!("{label}({})", it.name));
    nodes.push(node(own, None, "own", page.family.listed.iter().map(|it| it.1).collect()));
    for user in (0..nodes.len()).rev() {
        nodes[user].uses.sort_unstable();
        nodes[user].uses.dedup();
        for used in nodes[user].uses.clone() {
            nodes[used].row = nodes[used].row.max(nodes[user].row + 1);
        }
    }
    nodes
}

pub fn family(site: &Site, id: PageId) -> String {
    let mut nodes = nodes(site, id);
    let mut widths = vec![0; nodes.iter().map(|node| node.row + 1).max().unwrap_or(0)];
    for node in &mut nodes {
        node.left = widths[node.row];
        widths[node.row] += node.width() + GAP;
    }
    let (width, height) = (widths.iter().copied().max().unwrap_or(0) + 2 * ROW, widths.len() * ROW - ROW + HEIGHT + 2);
    nodes.iter_mut().for_each(|node| node.left += (width + GAP - widths[node.row]) / 2);

    let mut svg =
        format!("<figure><svg role=\"img\" aria-label=\"The family\" width=\"{width}\" height=\"{height}\">\n");
    svg += "<marker id=\"tip\" markerWidth=\"8\" markerHeight=\"8\" refX=\"8\" refY=\"4\" orient=\"auto\"><path d=\"M0 0L8 4L0 8z\"/></marker>\n";
    for (user, used) in
        nodes.iter().flat_map(|user| user.uses.iter().map(|&used| &nodes[used]).map(move |used| (user, used)))
    {
        let (from, to) = ((user.middle(), user.row * ROW + HEIGHT + 1), (used.middle(), used.row * ROW));
        // An arrow that skips a row goes round the nodes in it.
        let is_in_way = |node: &&Node| {
            node.row > user.row && node.row < used.row && node.middle().abs_diff((from.0 + to.0) / 2) < node.width() / 2
        };
        let bend = nodes.iter().find(is_in_way).map_or((from.0 + to.0) / 2, |node| {
            (2 * (node.left + node.width() + GAP / 2)).saturating_sub((from.0 + to.0) / 2)
        });
        let _ = writeln!(
            svg,
            "<path class=\"arrow\" d=\"M{} {}Q{bend} {} {} {}\"/>",
            from.0,
            from.1,
            (from.1 + to.1) / 2,
            to.0,
            to.1
        );
    }
    for node in &nodes {
        let (top, Node { left, class, .. }) = (node.row * ROW + 1, node);
        let address = node.address.as_ref().map(|it| format!(" href=\"{}\"", escaped(it))).unwrap_or_default();
        let _ = write!(
            svg,
            "<a{address}><rect class=\"{class}\" x=\"{left}\" y=\"{top}\" width=\"{}\" height=\"{HEIGHT}\" rx=\"6\"/>",
            node.width()
        );
        let _ = writeln!(
            svg,
            "<text x=\"{}\" y=\"{}\">{}</text></a>",
            node.middle(),
            top + HEIGHT * 2 / 3,
            escaped(&node.label)
        );
    }
    svg + "</svg><figcaption>An arrow leads to an instance that is used. A dashed one exists once in a program, and any other once for each application.</figcaption></figure>\n"
}
