use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use makelore_code::RuntimePaths;
use makelore_kernel::{Error, ErrorCode, Result};

use crate::installation::{self, Installation};

/// On Windows, `Makelore` in the same place is where the installer puts the programs.
const DATA_FOLDER: &str = if cfg!(windows) { "app.makelore.desktop" } else { "Makelore" };

/// The folders that the host works with.
pub struct Paths {
    programs: PathBuf,
    resources: PathBuf,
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
        let programs = program.parent().unwrap_or(&program).to_owned();
        let beside = programs.join("resources");
        Ok(Self {
            resources: if beside.is_dir() { beside } else { installed_resources(&programs) },
            programs,
            data: chosen.unwrap_or_else(|| folders.data_local_dir().join(DATA_FOLDER)),
            projects: folders.home_dir().join("Makelore"),
        })
    }

    pub fn command_line(&self) -> PathBuf {
        self.programs.join(format!("makelore-cli{EXE_SUFFIX}"))
    }

    /// A developer's build is signed anew each time it is made, and macOS would ask for the keychain each time,
    /// so only a packaged one saves logins.
    pub fn is_packaged(&self) -> bool {
        self.is_system_wide() || self.resources.join(installation::MANIFEST).exists()
    }

    fn is_system_wide(&self) -> bool {
        self.resources.parent() != Some(&self.programs)
    }

    /// `None` for a developer's build.
    pub fn installation(&self) -> Result<Option<Installation>> {
        let is_expected = self.is_packaged() || !self.resources.is_dir();
        is_expected.then(|| Installation::read(&self.programs, &self.resources)).transpose()
    }

    /// Fails if a packaged build has lost any of its files.
    pub fn require_whole(&self) -> Result<()> {
        self.installation()?.iter().try_for_each(Installation::require_present)
    }

    /// Where a lab's preset may be, in order. `/usr/bin` is no place for one, and a Mac's bundle is signed.
    pub fn preset_folders(&self) -> Vec<PathBuf> {
        let system =
            if cfg!(target_os = "macos") { "/Library/Application Support/Makelore" } else { "/etc/makelore" };
        [self.programs.clone()].into_iter().chain(self.is_system_wide().then(|| system.into())).collect()
    }

    pub fn licenses(&self) -> PathBuf {
        self.resources.join("licenses")
    }

    /// Python and uv, which only the Windows package carries.
    pub fn tools(&self) -> Vec<PathBuf> {
        let mut folders = Vec::from(["python", "uv"].map(|name| self.resources.join(name)));
        folders.retain(|folder| folder.is_dir());
        folders
    }

    pub fn templates(&self) -> PathBuf {
        self.resources.join("templates")
    }

    pub fn export_script(&self) -> PathBuf {
        self.resources.join("player/export.ts")
    }

    /// The built interface.
    pub fn interface(&self) -> PathBuf {
        self.resources.join("ui")
    }

    /// Always the Node that ships with the app, whatever is on the PATH.
    pub fn runtime(&self) -> RuntimePaths {
        let resources = &self.resources;
        RuntimePaths {
            node: resources.join(if cfg!(windows) { "node/node.exe" } else { "node/bin/node" }),
            script: resources.join("agent-server/main.js"),
            cache: self.data.join(makelore_device::CACHE_FOLDER),
            data: self.data.clone(),
            skills: resources.join("coding-skills"),
        }
    }
}

/// Where each system's package puts them.
fn installed_resources(programs: &Path) -> PathBuf {
    let above = programs.parent().unwrap_or(programs);
    match std::env::consts::OS {
        "windows" => programs.join("resources"),
        "macos" => above.join("Resources/resources"),
        _ => above.join("lib/Makelore/resources"),
    }
}
