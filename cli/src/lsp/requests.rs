//! The requests about a document, and their results.

use lsp_server::ErrorCode;
use pannier::SourcePath;
use pannier::editor::{Member, Namespace, Project, Symbol};
use serde_json::{Value, json};

use super::Refusal;
use super::protocol::{Documents, Query};

type Answer = Result<Value, Refusal>;

pub fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "pannier", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            // Each change brings the whole text.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
        },
    })
}

pub fn handler(method: &str) -> Option<fn(&mut Project, SourcePath, &Query) -> Answer> {
    Some(match method {
        "textDocument/hover" => hover,
        "textDocument/definition" => definition,
        "textDocument/references" => references,
        "textDocument/documentSymbol" => symbols,
        "textDocument/completion" => completion,
        _ => return None,
    })
}

fn offset(project: &Project, file: SourcePath, query: &Query) -> Result<u32, Refusal> {
    let position =
        query.position.ok_or_else(|| Refusal(ErrorCode::InvalidParams, "The position is missing.".into()))?;
    Ok(Documents::new(project).offset(file, position))
}

fn hover(project: &mut Project, file: SourcePath, query: &Query) -> Answer {
    let Some(hover) = project.hover(file, offset(project, file, query)?)? else { return Ok(Value::Null) };
    let text = format!("```ocaml\n{}\n```\n\n{}", hover.signature, hover.doc.unwrap_or_default());
    let range = Documents::new(project).range(hover.span);
    Ok(json!({ "contents": { "kind": "markdown", "value": text.trim_end() }, "range": range }))
}

fn definition(project: &mut Project, file: SourcePath, query: &Query) -> Answer {
    let found = project.definition(file, offset(project, file, query)?)?;
    Ok(found.map_or(Value::Null, |span| Documents::new(project).location(span)))
}

fn references(project: &mut Project, file: SourcePath, query: &Query) -> Answer {
    let (declarations, uses) = project.references(file, offset(project, file, query)?)?;
    let declarations = declarations.into_iter().filter(|_| query.context.include_declaration);
    let mut documents = Documents::new(project);
    Ok(declarations.chain(uses).map(|span| documents.location(span)).collect())
}

/// The protocol's numbers for the kinds of symbol and of completion.
fn kinds(namespace: Namespace) -> (u8, u8) {
    match namespace {
        Namespace::Value => (13, 12),
        Namespace::Type => (23, 22),
        Namespace::Constructor => (9, 4),
        Namespace::Label => (8, 5),
        Namespace::Module => (2, 9),
        Namespace::ModuleType | Namespace::ClassType => (11, 8),
        Namespace::Class => (5, 7),
    }
}

fn symbols(project: &mut Project, file: SourcePath, _: &Query) -> Answer {
    fn convert(documents: &mut Documents, symbols: &[Symbol]) -> Value {
        let one = |symbol: &Symbol| {
            json!({
                "name": symbol.name,
                "kind": kinds(symbol.namespace).0,
                "range": documents.range(symbol.span),
                "selectionRange": documents.range(symbol.name_span),
                "children": convert(documents, &symbol.children),
            })
        };
        symbols.iter().map(one).collect()
    }
    let symbols = project.symbols(file)?;
    Ok(convert(&mut Documents::new(project), &symbols))
}

fn completion(project: &mut Project, file: SourcePath, query: &Query) -> Answer {
    let members = project.completions(file, offset(project, file, query)?)?;
    let item = |Member { name, namespace, ty }| json!({ "label": name, "kind": kinds(namespace).1, "detail": ty.unwrap_or_default() });
    Ok(members.into_iter().map(item).collect())
}
