use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use directories::BaseDirs;
use makelore_code::RuntimePaths;
use makelore_kernel::{Error, ErrorCode, Result};

/// The folders that the host works with.
pub struct Paths {
    /// The programs, with `resources` beside them.
    programs: PathBuf,
    /// Settings, logs, accounts and the embedded server's data. One host uses it at a time.
    pub data: PathBuf,
    /// Where new projects go by default.
    pub projects: PathBuf,
}

impl Paths {
    pub fn discover() -> Result<Self> {
        let homeless =
            || Error::new(ErrorCode::Unavailable, "找不到当前用户的主文件夹。请设置环境变量 HOME 后重试。");
        let folders = BaseDirs::new().ok_or_else(homeless)?;
        // Through any link, such as one on the PATH.
        let program = std::env::current_exe().and_then(dunce::canonicalize).map_err(Error::internal)?;
        let chosen =
            std::env::var_os("MAKELORE_DATA_DIR").and_then(|folder| std::path::absolute(folder).ok());
        Ok(Self {
            programs: program.parent().unwrap_or(&program).to_owned(),
            data: chosen.unwrap_or_else(|| folders.data_local_dir().join("Makelore")),
            projects: folders.home_dir().join("Makelore"),
        })
    }

    pub fn command_line(&self) -> PathBuf {
        self.programs.join(format!("makelore-cli{EXE_SUFFIX}"))
    }

    /// Packaging puts this file there. A developer's build is signed anew each time it is made, and
    /// macOS would ask for the keychain each time, so only a packaged one saves logins.
    pub fn is_packaged(&self) -> bool {
        self.programs.join("resources/packaged").exists()
    }

    pub fn templates(&self) -> PathBuf {
        self.programs.join("resources/templates")
    }

    pub fn export_script(&self) -> PathBuf {
        self.programs.join("resources/player/export.ts")
    }

    /// The built interface.
    pub fn interface(&self) -> PathBuf {
        self.programs.join("resources/ui")
    }

    /// Always the Node that ships with the app, whatever is on the PATH.
    pub fn runtime(&self) -> RuntimePaths {
        let resources = self.programs.join("resources");
        RuntimePaths {
            node: resources.join(if cfg!(windows) { "node/node.exe" } else { "node/bin/node" }),
            script: resources.join("agent-server/main.js"),
            cache: self.data.join(makelore_device::CACHE_FOLDER),
            data: self.data.clone(),
            skills: resources.join("coding-skills"),
        }
    }
}
