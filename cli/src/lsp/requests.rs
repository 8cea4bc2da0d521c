//! The requests, each from its typed parameters to its typed result.

use std::sync::Arc;

use gen_lsp_types as lsp;
use lsp_server::ErrorCode;
use pannier::editor::{Action, Completions, Edit, Offer, Purpose, Sort, Symbol};
use pannier::format::{self, Formatter};
use pannier::packages::Policy;
use pannier::{SourcePath, Span};
use serde_json::Value;

use super::capabilities::{self, Client, kinds};
use super::convert::{Documents, Lines};
use super::workspace::Workspace;
use super::{Refusal, Server, addresses, read};

type Answer<T> = Result<Option<T>, Refusal>;

pub(super) fn answer(server: &mut Server, method: &str, params: Value) -> Result<Value, Refusal> {
    fn call<R: lsp::Request>(
        server: &mut Server,
        params: Value,
        handler: fn(&mut Server, R::Params) -> Result<R::Result, Refusal>,
    ) -> Result<Value, Refusal> {
        Ok(serde_json::to_value(handler(server, read(params)?)?)?)
    }
    macro_rules! dispatch {
        ($($request:ident => $handler:expr,)*) => {$(
            if method == <lsp::$request as lsp::Request>::METHOD.as_str() {
                return call::<lsp::$request>(server, params, $handler);
            }
        )*};
    }
    dispatch! {
        InitializeRequest => initialize,
        HoverRequest => hover,
        DefinitionRequest => |server, it| Ok(definition(server, &it.text_document_position_params)?.map(|it| lsp::Definition::from(it).into())),
        DeclarationRequest => |server, it| Ok(definition(server, &it.text_document_position_params)?.map(|it| lsp::Declaration::from(it).into())),
        TypeDefinitionRequest => type_definition,
        ImplementationRequest => implementation,
        ReferencesRequest => references,
        DocumentHighlightRequest => highlights,
        PrepareRenameRequest => prepare_rename,
        RenameRequest => rename,
        DocumentSymbolRequest => symbols,
        WorkspaceSymbolRequest => search,
        CompletionRequest => completion,
        CompletionResolveRequest => resolve_completion,
        SignatureHelpRequest => signature,
        InlayHintRequest => hints,
        SemanticTokensRequest => |server, it| tokens(server, &it.text_document, None),
        SemanticTokensRangeRequest => |server, it| tokens(server, &it.text_document, Some(it.range)),
        CodeActionRequest => actions,
    }
    Err(Refusal(ErrorCode::MethodNotFound, format!("There is no method {method}.")))
}

fn place<'a>(
    server: &'a mut Server,
    at: &lsp::TextDocumentPositionParams,
) -> Result<(&'a mut Workspace, SourcePath, u32), Refusal> {
    let (workspace, file) = server.document(&at.text_document)?;
    let offset = Documents::new(workspace).lines(file).offset(at.position);
    Ok((workspace, file, offset))
}

fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

fn initialize(server: &mut Server, params: lsp::InitializeParams) -> Result<lsp::InitializeResult, Refusal> {
    let folders = match params.workspace_folders_initialize_params.workspace_folders {
        Some(lsp::WorkspaceFolders::WorkspaceFolderList(all)) => all,
        _ => Vec::new(),
    };
    #[expect(deprecated, reason = "it is all that some editors send")]
    let named = folders.into_iter().map(|folder| folder.uri).chain(params.root_uri);
    server.roots = named.filter_map(|uri| addresses::path_of(&uri)).collect();
    if server.roots.is_empty() {
        server.roots.extend(std::env::current_dir());
    }
    server.client = Client::new(&params.capabilities);
    Ok(capabilities::of_server())
}

fn hover(server: &mut Server, params: lsp::HoverParams) -> Answer<lsp::Hover> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let Some(hover) = workspace.project.hover(file, offset)? else { return Ok(None) };
    let instances =
        (!hover.instances.is_empty()).then(|| format!("Instances of this pack:\n\n- {}", hover.instances.join("\n- ")));
    let parts: Vec<_> =
        [format!("```ocaml\n{}\n```", hover.signature)].into_iter().chain(hover.doc).chain(instances).collect();
    Ok(Some(lsp::Hover {
        contents: markdown(parts.join("\n\n")).into(),
        range: Some(Documents::new(workspace).range(hover.span)),
    }))
}

fn definition(server: &mut Server, at: &lsp::TextDocumentPositionParams) -> Answer<lsp::Location> {
    let (workspace, file, offset) = place(server, at)?;
    Ok(workspace.project.definition(file, offset)?.map(|span| Documents::new(workspace).location(span)))
}

fn type_definition(server: &mut Server, params: lsp::TypeDefinitionParams) -> Answer<lsp::TypeDefinitionResponse> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let found = workspace.project.type_definition(file, offset)?;
    Ok(found.map(|span| lsp::Definition::from(Documents::new(workspace).location(span)).into()))
}

fn locations(workspace: &Workspace, spans: impl IntoIterator<Item = Span>) -> Vec<lsp::Location> {
    let mut documents = Documents::new(workspace);
    spans.into_iter().map(|span| documents.location(span)).collect()
}

fn implementation(server: &mut Server, params: lsp::ImplementationParams) -> Answer<lsp::ImplementationResponse> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let found = workspace.project.implementations(file, offset)?;
    Ok(Some(lsp::Definition::from(locations(workspace, found)).into()))
}

fn references(server: &mut Server, params: lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let mut found = workspace.project.references(file, offset)?;
    found.retain(|it| params.context.include_declaration || !it.is_declaration);
    Ok(Some(locations(workspace, found.into_iter().map(|it| it.span))))
}

fn highlights(server: &mut Server, params: lsp::DocumentHighlightParams) -> Answer<Vec<lsp::DocumentHighlight>> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let (found, mut documents) = (workspace.project.highlights(file, offset)?, Documents::new(workspace));
    let kind = |is_declaration| {
        if is_declaration { lsp::DocumentHighlightKind::Write } else { lsp::DocumentHighlightKind::Read }
    };
    let all = found
        .into_iter()
        .map(|it| lsp::DocumentHighlight { range: documents.range(it.span), kind: Some(kind(it.is_declaration)) });
    Ok(Some(all.collect()))
}

fn prepare_rename(server: &mut Server, params: lsp::PrepareRenameParams) -> Answer<lsp::PrepareRenameResult> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    Ok(workspace.project.renamed_at(file, offset)?.map(|span| Documents::new(workspace).range(span).into()))
}

fn rename(server: &mut Server, params: lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let edits = workspace.project.rename(file, offset, &params.new_name)?;
    Ok(Some(Documents::new(workspace).workspace_edit(&edits, None)))
}

#[expect(deprecated, reason = "the structure has no default")]
fn symbols(server: &mut Server, params: lsp::DocumentSymbolParams) -> Answer<lsp::DocumentSymbolResponse> {
    fn convert(lines: &Lines, symbols: &[Symbol]) -> Vec<lsp::DocumentSymbol> {
        let one = |symbol: &Symbol| lsp::DocumentSymbol {
            name: symbol.name.to_string(),
            kind: kinds(symbol.sort, symbol.is_function).0,
            range: lines.range(symbol.span),
            selection_range: lines.range(symbol.name_span),
            children: Some(convert(lines, &symbol.children)),
            detail: None,
            tags: None,
            deprecated: None,
        };
        symbols.iter().map(one).collect()
    }
    let (workspace, file) = server.document(&params.text_document)?;
    Ok(Some(convert(Documents::new(workspace).lines(file), &workspace.project.symbols(file)?).into()))
}

#[expect(deprecated, reason = "the structure has no default")]
fn search(server: &mut Server, params: lsp::WorkspaceSymbolParams) -> Answer<lsp::WorkspaceSymbolResponse> {
    server.enter_roots();
    let mut all = Vec::new();
    for workspace in server.workspaces.values_mut() {
        workspace.refresh();
        let (found, mut documents) = (workspace.project.search(&params.query)?, Documents::new(workspace));
        all.extend(found.into_iter().map(|it| lsp::SymbolInformation {
            location: documents.location(it.span),
            base_symbol_information: lsp::BaseSymbolInformation {
                name: it.name.to_string(),
                kind: kinds(it.sort, it.is_function).0,
                container_name: Some(it.container),
                tags: None,
            },
            deprecated: None,
        }));
    }
    Ok(Some(all.into()))
}

fn completion(server: &mut Server, params: lsp::CompletionParams) -> Answer<lsp::CompletionResponse> {
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let Completions { typed, offers, has_colon } = workspace.project.completions(file, offset)?;
    let range = Documents::new(workspace).range(typed);
    let item = |(position, offer): (usize, &Offer)| {
        let (name, whole) = (offer.declared.name, format!("{}{}", offer.lead, offer.declared.name));
        let new_text = if offer.sort == Sort::Label && !has_colon { format!("{whole}:") } else { whole.clone() };
        let label = if offer.sort == Sort::Constructor { name.to_string() } else { whole };
        lsp::CompletionItem {
            kind: Some(kinds(offer.sort, offer.is_function).1),
            detail: Some(offer.detail.clone()),
            sort_text: Some(format!("{position:05}")),
            // An editor finds the start of a plain word by itself.
            text_edit: (!offer.lead.is_empty()).then(|| lsp::TextEdit { range, new_text }.into()),
            data: (!offer.declared.span.is_none()).then(|| position.into()),
            label,
            ..Default::default()
        }
    };
    let items: Vec<_> = offers.iter().enumerate().map(item).collect();
    server.offers = Some((params.text_document_position_params.text_document.uri, offers));
    Ok(Some(items.into()))
}

fn resolve_completion(server: &mut Server, mut item: lsp::CompletionItem) -> Result<lsp::CompletionItem, Refusal> {
    let offer = server.offers.as_ref().and_then(|(uri, offers)| {
        let offer = offers.get(item.data.as_ref()?.as_u64()? as usize)?;
        item.label.ends_with(offer.declared.name.as_str()).then(|| (uri.clone(), offer.declared))
    });
    if let Some((uri, declared)) = offer {
        item.documentation = server.locate(&uri)?.0.project.doc(declared).map(|doc| markdown(doc).into());
    }
    Ok(item)
}

fn signature(server: &mut Server, params: lsp::SignatureHelpParams) -> Answer<lsp::SignatureHelp> {
    let takes_offsets = server.client.takes_label_offsets;
    let (workspace, file, offset) = place(server, &params.text_document_position_params)?;
    let Some((function, call)) = workspace.project.call(file, offset)? else { return Ok(None) };
    let (mut label, units) = (format!("{function} : "), |text: &str| text.encode_utf16().count() as u32);
    let parameter = |text: String| {
        let range = (units(&label), units(&label) + units(&text));
        label += &format!("{text} -> ");
        lsp::ParameterInformation { label: if takes_offsets { range.into() } else { text.into() }, documentation: None }
    };
    let parameters = Some(call.parameters.into_iter().map(parameter).collect());
    let active_parameter = call.active.map(|position| lsp::ActiveParameter::Int(position as u32));
    let documentation = call.declared.and_then(|it| workspace.project.doc(it)).map(|doc| markdown(doc).into());
    let signature =
        lsp::SignatureInformation { label: label + &call.result, documentation, parameters, active_parameter };
    Ok(Some(lsp::SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }))
}

fn hints(server: &mut Server, params: lsp::InlayHintParams) -> Answer<Vec<lsp::InlayHint>> {
    let (workspace, file) = server.document(&params.text_document)?;
    let (mut found, mut documents) = (workspace.project.hints(file)?, Documents::new(workspace));
    let wanted = documents.span(file, params.range);
    found.retain(|(span, _)| (wanted.start..=wanted.end).contains(&span.end));
    let hint = |(span, ty): (Span, String)| lsp::InlayHint {
        position: documents.range(span).end,
        label: format!(": {ty}").into(),
        kind: Some(lsp::InlayHintKind::Type),
        padding_left: Some(true),
        padding_right: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    Ok(Some(found.into_iter().map(hint).collect()))
}

fn tokens(
    server: &mut Server,
    document: &lsp::TextDocumentIdentifier,
    range: Option<lsp::Range>,
) -> Answer<lsp::SemanticTokens> {
    let (workspace, file) = server.document(document)?;
    let (mut found, mut documents) = (workspace.project.tokens(file)?, Documents::new(workspace));
    if let Some(wanted) = range.map(|range| documents.span(file, range)) {
        found.retain(|token| wanted.start < token.span.end && token.span.start < wanted.end);
    }
    let mut previous = lsp::Position::default();
    let data = found.into_iter().map(|token| {
        let lsp::Range { start, end } = documents.range(token.span);
        let before = std::mem::replace(&mut previous, start);
        lsp::SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: capabilities::token_type(token.meaning),
            token_modifiers_bitset: token.is_declaration.into(),
        }
    });
    Ok(Some(lsp::SemanticTokens { result_id: None, data: data.collect() }))
}

fn actions(server: &mut Server, params: lsp::CodeActionParams) -> Answer<Vec<lsp::CodeActionResponse>> {
    let creates_files = server.client.creates_files;
    let (workspace, file) = server.document(&params.text_document)?;
    let (selection, shown) = (Documents::new(workspace).span(file, params.range), workspace.shown(file));
    let (found, mut documents) = (workspace.project.actions(selection, &shown)?, Documents::new(workspace));
    let convert = |Action { title, purpose, edits, creates }| {
        let (kind, problem) = match purpose {
            Purpose::Fix(problem) => (lsp::CodeActionKind::QuickFix, problem),
            Purpose::Rewrite => (lsp::CodeActionKind::RefactorRewrite, None),
        };
        let is_asked =
            |asked: &lsp::CodeActionKind| String::from(kind.clone()).starts_with(&String::from(asked.clone()));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(is_asked)).then(|| {
            lsp::CodeActionResponse::from(lsp::CodeAction {
                title,
                kind: Some(kind.clone()),
                diagnostics: problem.map(|problem| vec![documents.diagnostic(&problem)]),
                edit: Some(documents.workspace_edit(&edits, creates.filter(|_| creates_files))),
                ..Default::default()
            })
        })
    };
    Ok(Some(found.into_iter().filter_map(convert).collect()))
}

/// The work of formatting a document, which needs nothing more of the server.
pub(super) fn formatting(
    server: &mut Server,
    params: Value,
) -> Result<impl FnOnce() -> Result<Value, Refusal> + use<>, Refusal> {
    let (cache, params): (_, lsp::DocumentFormattingParams) = (server.cache.clone(), read(params)?);
    let (workspace, file) = server.document(&params.text_document)?;
    let (root, text) = (workspace.root.clone(), workspace.text(file));
    let lines = Lines::new(&text, workspace.project.is_open(file));
    Ok(move || {
        let Some(version) = format::version(&root, file) else { return Ok(Value::Null) };
        let formatter =
            Formatter::obtain(&root, &version, Policy::default(), (cache, Arc::new(()))).map_err(|reports| {
                Refusal(ErrorCode::RequestFailed, reports.iter().map(|report| &*report.rendered).collect())
            })?;
        let edits = Edit::between(file, &text, &formatter.format(file, Some(&text))?);
        Ok(serde_json::to_value(edits.iter().map(|edit| lines.edit(edit)).collect::<Vec<_>>())?)
    })
}
