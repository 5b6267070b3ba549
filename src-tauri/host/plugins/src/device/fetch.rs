//! Brings a package into staging, with its dependencies. None of its code runs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::lease::Kind;
use makelore_kernel::process::{LastWords, lines_of};
use makelore_kernel::{Error, ErrorCode, Kernel, Module, Result, blocking, fs};
use makelore_package::skill::SKILL_FILE;
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::contents::{NPM_MANIFEST, NpmManifest, SUPPLIED};
use super::source::Source;
use super::tree::Tree;
use crate::store::Staging;

const DEADLINE: Duration = Duration::from_secs(5 * 60);
/// How often a download is measured against the limits.
const MEASURING: Duration = Duration::from_secs(1);
const LARGEST_SKILL: u64 = 1 << 20;

/// npm builds a Git dependency with its scripts, whatever it is told of the rest. Pi is no peer to install.
const NPM_INSTALL: [&str; 13] = [
    "install",
    "--ignore-scripts",
    "--allow-git=none",
    "--legacy-peer-deps",
    "--install-links",
    "--no-bin-links",
    "--no-package-lock",
    "--no-audit",
    "--no-fund",
    "--no-update-notifier",
    "--workspaces=false",
    "--fetch-retries=1",
    "--fetch-retry-mintimeout=1000",
];

pub struct Staged {
    pub folder: TempDir,
    /// The package's own folder in it.
    pub root: String,
    /// Those of the source, which are not in `folder`.
    pub links: Vec<String>,
}

pub struct Fetcher<'a> {
    pub kernel: &'a Kernel,
    pub staging: &'a Staging,
    /// Whether the user's permission covers the network.
    pub may_download: bool,
}

/// Blocks.
pub fn needs_download(source: &Source) -> Result<bool> {
    match source {
        Source::Path(path) => Ok(path.is_dir() && !NpmManifest::of(path)?.dependencies.is_empty()),
        Source::Npm { .. } | Source::Git { .. } => Ok(true),
    }
}

impl Fetcher<'_> {
    pub async fn stage(&self, source: &Source) -> Result<Staged> {
        match source {
            Source::Npm { name, version } => {
                let folder = self.folder().await?;
                self.npm_install(folder.path(), json!({ name: version.as_deref().unwrap_or("latest") }))
                    .await?;
                Ok(Staged { folder, root: format!("node_modules/{name}"), links: Vec::new() })
            }
            Source::Git { url, reference } => {
                let clone = self.folder().await?;
                self.check_out(clone.path(), url, reference.as_deref().unwrap_or("HEAD")).await?;
                let staged = self.copy(clone.path().to_owned()).await;
                blocking(move || drop(clone)).await;
                staged
            }
            Source::Path(path) => self.copy(path.clone()).await,
        }
    }

    async fn folder(&self) -> Result<TempDir> {
        let staging = self.staging.clone();
        blocking(move || staging.folder()).await
    }

    async fn copy(&self, source: PathBuf) -> Result<Staged> {
        let folder = self.folder().await?;
        let copy = move || {
            let links = copy_into(&source, folder.path())?;
            Ok::<_, Error>((
                NpmManifest::of(folder.path())?.dependencies,
                Staged { folder, root: String::new(), links },
            ))
        };
        let (dependencies, staged) = blocking(copy).await?;
        if !dependencies.is_empty() {
            self.npm_install(staged.folder.path(), dependencies.into()).await?;
        }
        Ok(staged)
    }

    /// npm sees a manifest of ours, with nothing but `dependencies`.
    async fn npm_install(&self, folder: &Path, dependencies: Value) -> Result<()> {
        if !self.may_download {
            return Err(changed_meanwhile());
        }
        let (stand_in, at) = (self.folder().await?, folder.to_owned());
        let (original, stand_in) = blocking(move || {
            // A package that depends on all of Pi would pass the limit, and the agent server supplies it anyway.
            fs::write(&stand_in.path().join(NPM_MANIFEST), br#"{"name":"supplied","version":"0.0.0"}"#)?;
            let empty = json!(format!("file:{}", stand_in.path().display()));
            let overrides: Map<_, _> =
                SUPPLIED.map(|prefix| (format!("{prefix}coding-agent"), empty.clone())).into_iter().collect();
            let ours = json!({ "private": true, "dependencies": dependencies, "overrides": overrides });
            replace_manifest(&at, ours.to_string().as_bytes()).map(|original| (original, stand_in))
        })
        .await?;
        let mut command = self.kernel.shipped_npm(folder).await;
        command.args(NPM_INSTALL);
        self.run(command, folder).await.map_err(explain_npm)?;
        let folder = folder.to_owned();
        blocking(move || {
            drop(stand_in);
            check_origins(&folder)?;
            match original {
                Some(bytes) => replace_manifest(&folder, &bytes).map(drop),
                None => fs::remove(&folder.join(NPM_MANIFEST)),
            }
        })
        .await
    }

    async fn check_out(&self, folder: &Path, url: &str, reference: &str) -> Result<()> {
        let steps: [&[&str]; 3] = [
            // With no template, it has no hooks.
            &["init", "--quiet", "--template="],
            &["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, reference],
            &["checkout", "--quiet", "FETCH_HEAD"],
        ];
        for step in steps {
            let no_git = |_| {
                Error::new(
                    ErrorCode::NotFound,
                    "这台电脑上没有 Git。请先安装它，或者把插件下载到文件夹后再安装。",
                )
            };
            let mut command = self.kernel.program("git", folder).await.map_err(no_git)?;
            command.args(["-c", "core.hooksPath=/dev/null", "-c", "core.autocrlf=false"]).args(step);
            command.env("GIT_LFS_SKIP_SMUDGE", "1").env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
            self.run(command, folder).await.map_err(|error| match error.code {
                ErrorCode::Unavailable => Error {
                    message:
                        "没能从 Git 取到这个插件。请检查地址、分支或标签和网络；私有仓库要先在 Git 里登录。"
                            .into(),
                    ..error
                },
                _ => error,
            })?;
        }
        Ok(())
    }

    /// A program that fails is `Unavailable`, with its last words.
    async fn run(&self, mut command: Command, folder: &Path) -> Result<()> {
        let failed = |detail: String| Error::new(ErrorCode::Unavailable, "").detail(detail);
        command.stdin(std::process::Stdio::null()).stdout(std::process::Stdio::null());
        let lease = self.kernel.leases.acquire(Module::Code, Kind::Work, "正在下载插件");
        let mut program =
            self.kernel.processes.spawn(command, lease).map_err(|cause| failed(cause.to_string()))?;
        let ending = async {
            let (mut lines, mut words) =
                (futures::stream::iter(program.take_stderr()).flat_map(lines_of), LastWords::default());
            while let Some(line) = lines.next().await {
                words.push(&line);
            }
            program
                .wait()
                .await
                .is_ok_and(|status| status.success())
                .then_some(())
                .ok_or_else(|| failed(words.text()))
        };
        let outgrown = async {
            loop {
                tokio::time::sleep(MEASURING).await;
                let folder = folder.to_owned();
                // Files come and go meanwhile, so only the size is a reason to stop.
                match blocking(move || Tree::of(&folder)).await {
                    Err(error) if error.code == ErrorCode::InvalidInput => return error,
                    _ => {}
                }
            }
        };
        tokio::select! {
            outcome = ending => outcome,
            error = outgrown => Err(error),
            () = tokio::time::sleep(DEADLINE) => {
                Err(Error::new(ErrorCode::Unreachable, "下载插件的时间太长，已经停下。请检查网络和代理设置后重试。"))
            }
        }
    }
}

/// Returns the one before, which may be read-only. Blocks.
fn replace_manifest(folder: &Path, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let path = folder.join(NPM_MANIFEST);
    let before = fs::read(&path)?;
    fs::remove(&path).and_then(|()| fs::write(&path, bytes)).map(|()| before)
}

const ONLY_FROM_NPM: &str = "这个插件依赖 npm 以外的东西（本机文件夹、工作区或 Git 仓库），所以没有安装。请告诉它的作者，或换一个插件。";

/// A dependency may name any folder on this computer, and npm would copy that in. Blocks.
fn check_origins(folder: &Path) -> Result<()> {
    // It holds paths of this computer, and is no part of the package.
    let record = folder.join("node_modules/.package-lock.json");
    let Some(bytes) = fs::read(&record)? else { return Ok(()) };
    let installed: Value = serde_json::from_slice(&bytes).map_err(Error::internal)?;
    let is_local = |(path, package): &(&String, &Value)| {
        (package["link"] == true
            || package["resolved"].as_str().is_some_and(|origin| origin.starts_with("file:")))
            && !SUPPLIED.iter().any(|prefix| path.ends_with(&format!("node_modules/{prefix}coding-agent")))
    };
    match installed["packages"].as_object().into_iter().flatten().find(is_local) {
        Some((path, _)) => Err(Error::invalid(ONLY_FROM_NPM).detail(path)),
        None => fs::remove(&record),
    }
}

pub fn changed_meanwhile() -> Error {
    Error::new(ErrorCode::Conflict, "插件的文件在查看之后变了，所以没有安装。请重新安装一次。")
}

/// Returns the links that it left out. Blocks.
fn copy_into(source: &Path, folder: &Path) -> Result<Vec<String>> {
    let missing =
        |_| Error::new(ErrorCode::NotFound, format!("找不到“{}”。请检查路径后重试。", source.display()));
    let found = source.metadata().map_err(missing)?;
    if found.is_dir() {
        let tree = Tree::of_source(source)?;
        return tree.copy(folder).map(|()| tree.links);
    }
    let name = source.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if !(found.is_file() && found.len() <= LARGEST_SKILL && name.trim_end_matches(".txt").ends_with(".md")) {
        return Err(Error::invalid("只能安装插件的文件夹，或不超过 1 MB 的 SKILL.md。压缩包请先解压。"));
    }
    fs::write(&folder.join(SKILL_FILE), &fs::read(source)?.unwrap_or_default()).map(|()| Vec::new())
}

fn explain_npm(error: Error) -> Error {
    let says = |codes: &[&str]| {
        error.detail.as_deref().is_some_and(|words| codes.iter().any(|code| words.contains(code)))
    };
    let (code, message) = match error.code {
        ErrorCode::Unavailable if says(&["E404", "ETARGET"]) => {
            (ErrorCode::NotFound, "npm 上没有这个包或这个版本，也可能是它的某个依赖。请检查名称和版本。")
        }
        ErrorCode::Unavailable if says(&["EALLOWGIT", "EUNSUPPORTEDPROTOCOL", "ENOENT"]) => {
            (ErrorCode::InvalidInput, ONLY_FROM_NPM)
        }
        ErrorCode::Unavailable
            if error.detail.as_deref().is_some_and(makelore_kernel::shell::npm_was_offline) =>
        {
            (error.code, "没能从 npm 下载这个插件或它的依赖。请检查网络和代理设置后重试。")
        }
        ErrorCode::Unavailable => {
            (error.code, "npm 没能装好这个插件。请看看详情里的原因，再重试或换一个插件。")
        }
        _ => return error,
    };
    Error { code, message: message.into(), ..error }
}
