//! `makelore-memory`: pmem's and Lore's commands, and an MCP server.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: cli::Arguments = makelore_args::parse_or_exit(cli::FAILED.into());
    let failed = arguments.command.failure_code();
    ExitCode::from(cli::run(arguments).unwrap_or_else(|error| {
        eprintln!("{error}");
        if error.kind == makelore_memory::ErrorKind::NotFound { failed } else { cli::FAILED }
    }))
}
