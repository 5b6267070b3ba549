//! `cargo xtask test`: everything that CI runs, quick stages first.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, bail, ensure};

use crate::build::{self, Profile};
use crate::node::Node;
use crate::postgres::Postgres;
use crate::s3::S3;
use crate::shell::{self, Run, cargo, say};
use crate::system;

const PACKAGES: [&str; 3] = ["ui", "resources/agent-server", "tests"];

const PYTHON_FOLDERS: [&str; 3] = ["resources/robot", "tests/e2e", "tests/real"];

const SLOW_STAGES: [&str; 1] = ["real"];

type Stage<'a> = (&'static str, &'a dyn Fn() -> Result<()>);

/// `arguments` may hold `--all`, and the names of the only stages to run.
pub fn run(arguments: &[&str]) -> Result<()> {
    let with_slow_tests = arguments.contains(&"--all");
    let stages: [Stage<'_>; 10] = [
        ("install", &install),
        ("format", &|| cargo(&["fmt", "--all", "--check"]).run()),
        ("lint", &lint),
        ("types", &|| in_every_package("typecheck")),
        ("typescript", &|| in_every_package("test")),
        ("rust", &|| rust_tests(with_slow_tests)),
        ("host", &|| drive("host", &[], with_slow_tests)),
        ("journeys", &|| drive("e2e", &[], with_slow_tests)),
        ("real", &|| build::everything(Profile::Debug).and_then(|()| against_programs("real", &[]))),
        ("targets", &crate::targets::check),
    ];
    let names = stages.map(|(name, _)| name);
    let chosen: Vec<_> = arguments.iter().filter(|argument| **argument != "--all").collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(name)) {
        bail!("unknown stage `{unknown}`; the stages are {}", names.join(", "));
    }

    let (mut report, mut failed) = (String::new(), Vec::new());
    for (name, stage) in stages.into_iter().filter(|(name, _)| {
        *name == "install"
            || chosen.contains(&name)
            || chosen.is_empty() && (with_slow_tests || !SLOW_STAGES.contains(name))
    }) {
        say(&format!("Stage: {name}"));
        let started = Instant::now();
        let outcome = stage();
        report += &format!(
            "{name:<12}{:>6.1} s  {}\n",
            started.elapsed().as_secs_f64(),
            if outcome.is_ok() { "ok" } else { "FAILED" }
        );
        if let Err(error) = outcome {
            eprintln!("error: {error:#}");
            failed.push(name);
            if name == "install" {
                break;
            }
        }
    }
    eprint!("\n{report}");
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

fn install() -> Result<()> {
    system::install(&[system::BUILD, system::TEST].concat())?;
    let node = Node::install()?;
    PACKAGES.iter().try_for_each(|package| node.npm(package, &[]).map(drop))?;
    build::resources(Profile::Debug)
}

fn lint() -> Result<()> {
    let biome = Command::new(shell::root().join("ui/node_modules/.bin/biome"));
    Node::install()?
        .first_on_path(biome)?
        .args(["ci", "--error-on-warnings"])
        .current_dir(shell::root())
        .run()?;
    // Debian's name for it, or anyone else's.
    let pyflakes = which::which("pyflakes3").unwrap_or("pyflakes".into());
    Command::new(pyflakes).args(PYTHON_FOLDERS).current_dir(shell::root()).run()?;
    cargo(&["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]).run()
}

fn in_every_package(script: &str) -> Result<()> {
    let node = Node::install()?;
    PACKAGES.iter().try_for_each(|package| node.npm(package, &["run", script])?.run())
}

fn rust_tests(with_slow_tests: bool) -> Result<()> {
    let (postgres, s3) = (Postgres::start()?, S3::start()?);
    let mut test = cargo(&["test", "--locked", "--workspace", "--no-fail-fast", "--"]);
    if let Some(s3) = &s3 {
        test.env("WORKS_TEST_S3", &s3.endpoint);
    } else {
        eprintln!("warning: the tests on S3 are skipped: put `minio` or `micromamba` on the PATH");
        test.args(["--skip", "_s3"]);
    }
    test.args(with_slow_tests.then_some("--include-ignored")).env("WORKS_TEST_POSTGRES", &postgres.url).run()
}

/// Builds the programs, and runs a suite.
/// `is_thorough` adds what does not fit in CI: the cluster, every crash round, schemathesis and the like.
pub fn drive(name: &str, names: &[&str], is_thorough: bool) -> Result<()> {
    build::everything(Profile::Debug)?;
    if !is_thorough {
        return against_programs(name, names);
    }
    let mut runner = suite(name, names, Profile::Debug)?;
    let _engines = start_engines(&mut runner, Postgres::start)?;
    runner.env("MAKELORE_SLOW", "1").run()
}

/// Tells `runner` where they are. They run until they are dropped.
fn start_engines(runner: &mut Command, postgres: fn() -> Result<Postgres>) -> Result<(Postgres, Option<S3>)> {
    system::install(&[system::TEST, system::SLOW_TEST].concat())?;
    let (postgres, s3) = (postgres()?, S3::start()?);
    runner
        .env("WORKS_TEST_POSTGRES", &postgres.url)
        .envs(s3.iter().map(|s3| ("WORKS_TEST_S3", &s3.endpoint)));
    Ok((postgres, s3))
}

/// Runs one of the `tests` package's suites, which drive the built programs.
fn against_programs(name: &str, names: &[&str]) -> Result<()> {
    suite(name, names, Profile::Debug)?.run()
}

fn suite(name: &str, names: &[&str], profile: Profile) -> Result<Command> {
    let mut runner = Node::install()?.npm("tests", &["run", name, "--"])?;
    runner.args(names).env("MAKELORE_BIN", profile.folder());
    Ok(runner)
}

/// Builds only the programs that the named benchmarks run: each takes minutes to link.
pub fn bench(names: &[&str]) -> Result<()> {
    let all = [&build::PROGRAMS[..], &["empty-window"]].concat();
    let needs = |name: &&str| match *name {
        "stream-bytes" => &[],
        "memory" => &["makelore-memory"][..],
        "server" => &["works-square"],
        "download" | "robot" => &["works-square", "makelore-cli"],
        "conversations" | "first-request" | "turn-overhead" | "warm-send" => &["makelore-cli"],
        _ => &all,
    };
    let programs: Vec<_> =
        if names.is_empty() { all.clone() } else { names.iter().flat_map(needs).copied().collect() };
    system::install(&[system::TEST, system::BENCH].concat())?;
    build::resources(Profile::Release)?;
    if !programs.is_empty() {
        build::programs(Profile::Release, &programs)?;
    }
    Node::install()?.npm("tests/bench/peers", &[])?;
    let mut runner = suite("bench", names, Profile::Release)?;
    let needs_engines = names.is_empty() || names.contains(&"server");
    let _engines = needs_engines.then(|| start_engines(&mut runner, Postgres::start_durable)).transpose()?;
    runner.run()
}
