//! Whole files in binary form.

use pannier_base::{Diagnostic, SourcePath, Span};

use super::context::{CONTEXT, ContextItem, PpxContext};
use super::graph::Graph;
use super::output::Output;
use super::read::{Read, Reader};
use super::tags;
use super::write::{Write, Writer};
use crate::ast::{Attribute, Signature, SignatureItem, SignatureItemKind, Structure, StructureItem, StructureItemKind};
use crate::{LineTable, ParseOptions, Parsed, parse_implementation, parse_interface};

const MAGIC_PREFIX: &[u8] = b"Caml1999";
const IMPLEMENTATION: &[u8] = b"Caml1999M035";
const INTERFACE: &[u8] = b"Caml1999N035";

/// Whether these bytes are a tree, of any version of OCaml, and not text.
pub fn is_binary_tree(bytes: &[u8]) -> bool {
    matches!(bytes.strip_prefix(MAGIC_PREFIX), Some([b'M' | b'N', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]))
}

/// The name of the file that a tree was parsed from.
pub fn source_name(tree: &[u8]) -> Option<SourcePath> {
    name_and_rest(tree.get(IMPLEMENTATION.len()..)?).ok().map(|(name, _)| name)
}

fn name_and_rest(bytes: &[u8]) -> Result<(SourcePath, &[u8]), &'static str> {
    let (graph, rest) = Graph::decode(bytes)?;
    let name = graph.string(graph.root).ok_or("it does not start with the name of a file")?;
    Ok((SourcePath::from(&*String::from_utf8_lossy(name)), rest))
}

/// Reads what a rewriter made of `source`, the text of `file`. Every span of the result lies within that text. Where
/// the tree states another place, the table of lines has it.
pub fn read_implementation(
    file: SourcePath,
    source: &[u8],
    tree: &[u8],
    options: ParseOptions,
) -> Result<Parsed<Structure>, Diagnostic> {
    let mut parsed = read(file, source, tree, IMPLEMENTATION, |item: &StructureItem| match &item.kind {
        StructureItemKind::Attribute(attribute) => Some(attribute),
        _ => None,
    })?;
    if options.unchecked_indexing {
        let message = "-unsafe does not reach a.(i) in this file, which a preprocessor has already parsed.";
        let warning = crate::Warning::UnsafeArraySyntaxWithoutParsing;
        parsed.warnings.extend(options.warnings.report(warning, Span::start_of(file), message));
    }
    Ok(parsed)
}

/// Like [`read_implementation`].
pub fn read_interface(
    file: SourcePath,
    source: &[u8],
    tree: &[u8],
    _options: ParseOptions,
) -> Result<Parsed<Signature>, Diagnostic> {
    read(file, source, tree, INTERFACE, |item: &SignatureItem| match &item.kind {
        SignatureItemKind::Attribute(attribute) => Some(attribute),
        _ => None,
    })
}

fn read<Item: Read>(
    file: SourcePath,
    source: &[u8],
    tree: &[u8],
    magic: &[u8],
    as_attribute: fn(&Item) -> Option<&Attribute>,
) -> Result<Parsed<Vec<Item>>, Diagnostic> {
    let refuse = |why: &str| {
        Diagnostic::error(Span::start_of(file), format!("The preprocessor's syntax tree cannot be read: {why}."))
    };
    let Some(body) = tree.strip_prefix(magic) else {
        return Err(refuse(match tree.get(..magic.len()) {
            Some(IMPLEMENTATION) => "it is an implementation, and not an interface",
            Some(INTERFACE) => "it is an interface, and not an implementation",
            _ if is_binary_tree(tree) => "it is for another version of OCaml than 5.3",
            _ => "it does not start with the magic number of one",
        }));
    };
    let (name, rest) = name_and_rest(body).map_err(refuse)?;
    let (graph, _) = Graph::decode(rest).map_err(refuse)?;
    let mut reader = Reader::new(&graph, file, LineTable::new(name, source));
    let items = Vec::<Item>::read(&mut reader, graph.root);
    let lines = reader.into_lines();
    let mut items = items.map_err(|error| lines.settle(*error))?;
    items.retain(|item| as_attribute(item).is_none_or(|attribute| attribute.name.name != CONTEXT));
    Ok(Parsed { tree: items, lines, warnings: Vec::new() })
}

/// Parses an `.ml` file, and gives it as the input of a `-ppx` command.
pub fn write_implementation(
    file: SourcePath,
    source: &[u8],
    options: ParseOptions,
    context: &PpxContext,
) -> Result<Parsed<Vec<u8>>, Diagnostic> {
    let Parsed { tree, lines, warnings } = parse_implementation(file, source, options)?;
    Ok(Parsed { tree: encode_implementation(&tree, &lines, Some(context)), lines, warnings })
}

/// Like [`write_implementation`].
pub fn write_interface(
    file: SourcePath,
    source: &[u8],
    options: ParseOptions,
    context: &PpxContext,
) -> Result<Parsed<Vec<u8>>, Diagnostic> {
    let Parsed { tree, lines, warnings } = parse_interface(file, source, options)?;
    Ok(Parsed { tree: encode_interface(&tree, &lines, Some(context)), lines, warnings })
}

/// The binary form of a tree that was parsed or read.
pub fn encode_implementation(tree: &Structure, lines: &LineTable, context: Option<&PpxContext>) -> Vec<u8> {
    encode(IMPLEMENTATION, context.map(|it| ContextItem(it, tags::Pstr::Attribute.into())), tree, lines)
}

pub fn encode_interface(tree: &Signature, lines: &LineTable, context: Option<&PpxContext>) -> Vec<u8> {
    encode(INTERFACE, context.map(|it| ContextItem(it, tags::Psig::Attribute.into())), tree, lines)
}

fn encode(magic: &[u8], context: Option<ContextItem>, items: &dyn Write, lines: &LineTable) -> Vec<u8> {
    let mut name = Output::default();
    name.string(lines.file().as_bytes());
    let place = |span| lines.lexing_positions(span);
    let mut writer = Writer::new(&place);
    match context {
        Some(context) => writer.record(&[&context, items]),
        None => items.write(&mut writer),
    }
    [magic, &name.finish(), &writer.finish()].concat()
}

/// Says where two trees in binary form first differ, if they do. What they share within themselves does not count.
pub fn first_difference(left: &[u8], right: &[u8]) -> Option<String> {
    fn decode(tree: &[u8]) -> Result<Graph<'_>, &'static str> {
        let (_, rest) = name_and_rest(tree.get(IMPLEMENTATION.len()..).unwrap_or_default())?;
        Ok(Graph::decode(rest)?.0)
    }
    match (decode(left), decode(right)) {
        (Ok(left), Ok(right)) => left.first_difference(&right),
        (Err(why), _) | (_, Err(why)) => Some(why.to_owned()),
    }
}
