//! The task runner. Rust is the only prerequisite: each task installs whatever else it needs.

mod build;
mod checks;
mod download;
mod node;
mod package;
mod postgres;
mod s3;
mod shell;
mod stamp;
mod system;
mod targets;
mod update_key;

use std::process::{Command, ExitCode};

use anyhow::{Result, bail};

use build::Profile;
use shell::Run;

const USAGE: &str = "\
usage: cargo xtask TASK

  run                      build and open the app
  test [--all] [STAGE...]  what CI runs; --all adds the slow tests
  build [--release]        leave the programs in target/debug or target/release
  e2e [NAME]               run one journey from tests/e2e, or all of them, slow ones too
  bench [NAME...]          measure release builds against their targets
  package                  write this system's installer and the server's archive to release/
  verify-package [NAME]    package, install the .deb, and test it as an ordinary user
  check-targets            lint the Windows and macOS code
  bindings                 regenerate the interface's and the console's TypeScript types";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match dispatch(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["run"] => {
            build::everything(Profile::Debug)?;
            shell::say("Opening Makelore");
            Command::new(Profile::Debug.program("makelore")).run()
        }
        ["test", rest @ ..] => checks::run(rest),
        ["build"] => build::everything(Profile::Debug),
        ["build", "--release"] => build::everything(Profile::Release),
        ["e2e", names @ ..] => checks::drive("e2e", names, true),
        ["bench", names @ ..] => checks::bench(names),
        ["package"] => package::make().map(drop),
        ["verify-package", names @ ..] => package::verify(names),
        ["check-targets"] => targets::check(),
        ["bindings"] => build::bindings(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("unknown task `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}
