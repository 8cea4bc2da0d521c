//! The `pannier` command.

mod build;
mod cache;
mod fmt;
mod inspect;
mod install;
mod lsp;
mod new;
mod opt;
mod packages;
mod publish;
mod terminal;
mod test;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use pannier::Diagnostic;
use pannier::actions::Goal;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  pannier new hello              start a workspace
  pannier run -- ARGS            build and run its executable
  pannier add yojson             depend on an opam package
  pannier run script.ml          run one file, with no manifest
  pannier build --explain        say why each unit is compiled";

/// Builds OCaml workspaces into native executables.
#[derive(Parser)]
#[command(name = "pannier", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a workspace in a new folder
    New(new::New),
    /// Build the workspace, or some of its targets, files or aliases
    Build(build::Build),
    /// Build an executable and run it
    Run(build::Run),
    /// Type-check, and compile nothing
    Check(build::Build),
    /// Build the tests and run them
    Test(test::Test),
    /// Format the sources, with the ocamlformat that .ocamlformat names
    Fmt(fmt::Fmt),
    /// Depend on packages
    Add(packages::Add),
    /// Stop depending on packages
    Remove(packages::Remove),
    /// Move the locked packages to the newest versions that fit
    Update(packages::Update),
    /// Show the packages that the workspace depends on
    Tree(packages::Tree),
    /// Download the workspace's packages
    Fetch(packages::Limits),
    /// Keep a copy of the packages' downloads in the workspace
    Vendor(packages::Limits),
    /// Build the programs and data of the workspace or of a package, and copy them under a prefix
    Install(install::Install),
    /// Remove the workspace's _pannier folder
    Clean,
    /// Write a library and those that it needs into one .pack file
    Pack(publish::Pack),
    /// Say whether a library still meets the signature of an earlier release
    Diff(publish::Diff),
    /// Write the libraries' documentation into _pannier/doc
    Doc(publish::Doc),
    /// Show what the compiler makes of the code
    #[command(subcommand)]
    Inspect(inspect::Inspect),
    /// Compile or link one step by hand, with ocamlopt's flags
    Opt(opt::Words),
    /// Print the dependencies of sources, as ocamldep does
    Dep(opt::Words),
    /// Serve an editor, in the Language Server Protocol on standard input and output
    Lsp {
        /// Changes nothing, but some editors always pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Look after the cache that all workspaces share
    #[command(subcommand)]
    Cache(cache::Cache),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// A command's exit code, or the one error that ended it.
type Exit = Result<ExitCode, Diagnostic>;

fn main() -> ExitCode {
    terminal::shorten_panics();
    let result = match Arguments::parse().command {
        Command::New(new) => new.run(),
        Command::Build(build) => build.run(Goal::Programs),
        Command::Run(run) => run.run(),
        Command::Check(check) => check.run(Goal::Types),
        Command::Test(test) => test.run(),
        Command::Fmt(fmt) => fmt.run(),
        Command::Add(add) => add.run(),
        Command::Remove(remove) => remove.run(),
        Command::Update(update) => update.run(),
        Command::Tree(tree) => tree.run(),
        Command::Fetch(limits) => limits.run(&pannier::packages::Command::Fetch),
        Command::Vendor(limits) => limits.run(&pannier::packages::Command::Vendor),
        Command::Install(install) => install.run(),
        Command::Clean => build::clean(),
        Command::Pack(pack) => pack.run(),
        Command::Diff(diff) => diff.run(),
        Command::Doc(doc) => doc.run(),
        Command::Inspect(inspect) => inspect.run(),
        Command::Opt(words) => words.opt(),
        Command::Dep(words) => words.dep(),
        Command::Lsp { .. } => lsp::run(),
        Command::Cache(cache) => cache.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "pannier", &mut script);
            terminal::print(script)
        }
    };
    let code = result.unwrap_or_else(|error| {
        terminal::show(&pannier::report::Report::unplaced(&error));
        ExitCode::FAILURE
    });
    if code == ExitCode::SUCCESS && std::io::stdout().flush().is_ok() {
        // At an ordinary exit the allocator gives its memory back piece by piece, which takes milliseconds.
        signal_hook::low_level::exit(0);
    }
    code
}
