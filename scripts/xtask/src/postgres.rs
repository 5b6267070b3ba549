//! A throw-away PostgreSQL cluster for the server's tests.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::shell::Run;
use crate::system::is_root;

pub struct Postgres {
    programs: PathBuf,
    folder: TempDir,
    /// Without a database name.
    pub url: String,
}

impl Postgres {
    pub fn start() -> Result<Self> {
        Self::start_with("off")
    }

    /// Its commits wait for the disk, as a school's do.
    pub fn start_durable() -> Result<Self> {
        Self::start_with("on")
    }

    fn start_with(fsync: &str) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let cluster = Self {
            programs: find_programs()?,
            folder: tempfile::tempdir()?,
            url: format!("postgres://tests@127.0.0.1:{port}"),
        };
        if is_root() {
            Command::new("chown").arg("postgres").arg(cluster.folder.path()).run()?;
        }
        cluster
            .program("initdb")
            .args(["-U", "tests", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"])
            .read()?;
        let options = format!(
            "-p {port} -h 127.0.0.1 -c unix_socket_directories= -c fsync={fsync} -c max_connections=400"
        );
        cluster.program("pg_ctl").args(["-l", "log", "-w", "-o", &options, "start"]).read()?;
        Ok(cluster)
    }

    fn program(&self, name: &str) -> Command {
        // PostgreSQL refuses to run as root.
        let mut command =
            Command::new(if is_root() { "/usr/sbin/runuser".into() } else { self.programs.join(name) });
        if is_root() {
            command.args(["-u", "postgres", "--"]).arg(self.programs.join(name));
        }
        command.args(["-D", "data"]).current_dir(&self.folder);
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        if let Err(error) = self.program("pg_ctl").args(["-m", "immediate", "stop"]).read() {
            eprintln!("warning: {error}");
        }
    }
}

fn find_programs() -> Result<PathBuf> {
    // Debian keeps them off the PATH.
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let debian = versions
        .map(|version| version.path().join("bin"))
        .filter(|folder| folder.join("initdb").exists())
        .max();
    let on_path = || Some(which::which("initdb").ok()?.parent()?.to_owned());
    debian.or_else(on_path).context("install PostgreSQL, and put `initdb` on the PATH")
}
