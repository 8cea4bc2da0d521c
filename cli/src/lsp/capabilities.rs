//! What the server and the editor tell each other that they can do, and the protocol's names for our sorts of thing.

use gen_lsp_types as lsp;
use pannier::editor::{Meaning, Sort};

/// What the editor can do.
#[derive(Default)]
pub struct Client {
    pub creates_files: bool,
    /// It takes a parameter as a range of its signature's label.
    pub takes_label_offsets: bool,
}

impl Client {
    pub fn new(it: &lsp::ClientCapabilities) -> Self {
        let operations = || it.workspace.as_ref()?.workspace_edit.as_ref()?.resource_operations.as_ref();
        let signatures = || it.text_document.as_ref()?.signature_help.as_ref()?.signature_information.as_ref();
        let offsets = || signatures()?.parameter_information.as_ref()?.label_offset_support;
        Self {
            creates_files: operations().is_some_and(|all| all.contains(&lsp::ResourceOperationKind::Create)),
            takes_label_offsets: offsets() == Some(true),
        }
    }
}

const TOKEN_TYPES: [&str; 12] = [
    "variable",
    "function",
    "parameter",
    "operator",
    "typeParameter",
    "enumMember",
    "property",
    "type",
    "namespace",
    "interface",
    "class",
    "method",
];

/// A position in the legend.
pub fn token_type(meaning: Meaning) -> u32 {
    let name = match meaning {
        Meaning::Of(Sort::Value) => "variable",
        Meaning::Function => "function",
        Meaning::Parameter | Meaning::Of(Sort::Label) => "parameter",
        Meaning::Operator => "operator",
        Meaning::TypeVariable => "typeParameter",
        Meaning::Of(Sort::Constructor | Sort::Tag) => "enumMember",
        Meaning::Of(Sort::Field) => "property",
        Meaning::Of(Sort::Type) => "type",
        Meaning::Of(Sort::Module) => "namespace",
        Meaning::Of(Sort::ModuleType | Sort::ClassType) => "interface",
        Meaning::Of(Sort::Class) => "class",
        Meaning::Of(Sort::Method) => "method",
    };
    TOKEN_TYPES.iter().position(|&it| it == name).expect("the legend has every type") as u32
}

pub fn kinds(sort: Sort, is_function: bool) -> (lsp::SymbolKind, lsp::CompletionItemKind) {
    use lsp::{CompletionItemKind as Item, SymbolKind as Symbol};
    match sort {
        Sort::Value if is_function => (Symbol::Function, Item::Function),
        Sort::Value => (Symbol::Variable, Item::Value),
        Sort::Type => (Symbol::Struct, Item::Struct),
        Sort::Constructor => (Symbol::Constructor, Item::Constructor),
        Sort::Tag => (Symbol::EnumMember, Item::EnumMember),
        Sort::Field | Sort::Label => (Symbol::Field, Item::Field),
        Sort::Module => (Symbol::Module, Item::Module),
        Sort::ModuleType | Sort::ClassType => (Symbol::Interface, Item::Interface),
        Sort::Class => (Symbol::Class, Item::Class),
        Sort::Method => (Symbol::Method, Item::Method),
    }
}

pub fn of_server() -> lsp::InitializeResult {
    let strings = |all: &[&str]| all.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = lsp::SemanticTokensOptions {
        legend: lsp::SemanticTokensLegend {
            token_types: strings(&TOKEN_TYPES),
            token_modifiers: strings(&["declaration"]),
        },
        full: Some(true.into()),
        range: Some(true.into()),
        ..Default::default()
    };
    let capabilities = lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: Some(strings(&[".", "#", "~", "?", "`"])),
            resolve_provider: Some(true),
            ..Default::default()
        }),
        signature_help_provider: Some(lsp::SignatureHelpOptions {
            trigger_characters: Some(strings(&[" ", "(", "~", "?", ":"])),
            ..Default::default()
        }),
        rename_provider: Some(lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() }.into()),
        semantic_tokens_provider: Some(tokens.into()),
        hover_provider: Some(true.into()),
        declaration_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        type_definition_provider: Some(true.into()),
        implementation_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        inlay_hint_provider: Some(true.into()),
        ..Default::default()
    };
    let server = lsp::ServerInfo { name: "pannier".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
    lsp::InitializeResult { capabilities, server_info: Some(server) }
}
