//! A throw-away MinIO for the server's tests.

use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::shell::{self, Run};

pub struct S3 {
    server: Child,
    _folder: TempDir,
    /// Its bucket is `tests`, and both of its keys `tests-only`.
    pub endpoint: String,
}

impl S3 {
    /// `None` where there is no MinIO, and no `micromamba` to install it.
    pub fn start() -> Result<Option<Self>> {
        let Some(program) = install()? else { return Ok(None) };
        let (folder, address) = (tempfile::tempdir()?, TcpListener::bind("127.0.0.1:0")?.local_addr()?);
        std::fs::create_dir_all(folder.path().join("data/tests"))?;
        let server = Command::new(program)
            .args(["server", "data", "--quiet", "--address", &address.to_string()])
            .envs([
                ("MINIO_UPDATE", "off"),
                ("MINIO_BROWSER", "off"),
                ("MINIO_ROOT_USER", "tests-only"),
                ("MINIO_ROOT_PASSWORD", "tests-only"),
            ])
            .env("HOME", folder.path())
            .current_dir(&folder)
            .stdout(Stdio::null())
            .spawn()?;
        let mut s3 = Self { server, _folder: folder, endpoint: format!("http://{address}") };
        // It listens before it is ready.
        let health = format!("{}/minio/health/cluster", s3.endpoint);
        for _ in 0..600 {
            if TcpStream::connect(address).is_ok()
                && Command::new("curl").args(["-sf", "--noproxy", "*", &health]).status()?.success()
            {
                return Ok(Some(s3));
            }
            if s3.server.try_wait()?.is_some() {
                break;
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        bail!("MinIO did not start")
    }
}

impl Drop for S3 {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn install() -> Result<Option<PathBuf>> {
    let prefix = shell::target().join("minio");
    let find = || {
        which::which("minio").or_else(|_| which::which_in("minio", Some(prefix.join("bin")), &prefix)).ok()
    };
    if find().is_none() && which::which("micromamba").is_ok() {
        shell::remove(&prefix)?;
        shell::conda_forge("minio-server", &prefix).run()?;
    }
    Ok(find())
}
