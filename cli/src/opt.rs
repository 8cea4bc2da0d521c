//! `opt` and `dep`, whose words are ocamlopt's and ocamldep's and so are not parsed by clap.

use std::process::ExitCode;

use clap::Args;
use pannier::by_hand::{Dependencies, Invocation, Output, Usage};
use pannier::report::{Report, ReportLevel};

use crate::{Exit, build, terminal};

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Words {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Words {
    pub fn opt(self) -> Exit {
        match Invocation::parse(&self.words) {
            Ok(invocation) => say(&invocation.run(build::cache()?, pannier::target_from_environment()?)),
            Err(usage) => explain(usage),
        }
    }

    pub fn dep(self) -> Exit {
        Dependencies::parse(&self.words).map_or_else(explain, |request| say(&request.run()))
    }
}

fn say(output: &Output) -> Exit {
    output.reports.iter().for_each(terminal::show);
    terminal::print(&output.text)?;
    Ok(if output.reports.iter().all(|report| report.level != ReportLevel::Error) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn explain(usage: Usage) -> Exit {
    match usage {
        Usage::Print(text) => terminal::print(text),
        Usage::Wrong(error) => {
            terminal::show(&Report::unplaced(&error));
            Ok(ExitCode::from(2))
        }
    }
}
