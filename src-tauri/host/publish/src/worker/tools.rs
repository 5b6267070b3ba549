//! Runs npm, Vite and the exporter in the snapshot, always on the Node that ships with the app.

use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};

use makelore_kernel::process::LastWords;
use makelore_kernel::{Error, ErrorCode, Result, vite};

use super::{BUILT, EXPORTED, Export, Report, Task};

impl Task {
    pub(super) fn install(&self, source: &Path) -> Result<()> {
        vite::check_syntax(source)?;
        vite::seed(&self.templates, source)?;
        let mut npm = self.node(&self.npm, source)?;
        // Not `ci`, which would throw the shipped packages away. It keeps to the lock file all the same.
        npm.args([
            "install",
            "--ignore-scripts",
            "--include=dev",
            "--prefer-offline",
            "--no-audit",
            "--no-fund",
        ]);
        npm.args(["--workspaces=false", "--fetch-retries=1", "--fetch-retry-mintimeout=1000"]);
        run(npm, "项目的依赖没能安装。请检查 package.json，或让智能体修复。").map(drop).map_err(|error| {
            let is_offline = error.detail.as_deref().is_some_and(makelore_kernel::shell::npm_was_offline);
            let message =
                "下载不了项目新增的依赖。请检查网络，或在设置的“网络”里填写 npm 镜像，然后重试。".into();
            if is_offline { Error { code: ErrorCode::Unreachable, message, ..error } } else { error }
        })
    }

    /// The project's own script where that ends with Vite's build, so that its earlier steps run too.
    pub(super) fn build(&self, source: &Path) -> Result<()> {
        let manifest = vite::read_json(&source.join("package.json"));
        let last_step = manifest["scripts"]["build"].as_str().and_then(|script| script.rsplit("&&").next());
        let (script, arguments) = match last_step
            .is_some_and(|step| step.trim().starts_with("vite build") && !step.contains([';', '|', '&']))
        {
            true => (self.npm.clone(), &["run", "--silent", "build", "--"][..]),
            false => (source.join("node_modules/vite/bin/vite.js"), &["build"][..]),
        };
        let mut command = self.node(&script, source)?;
        // A work is served from a folder, so its paths must be relative.
        command
            .args(arguments)
            .args(["--base", "./", "--emptyOutDir", "--outDir"])
            .arg(format!("../{BUILT}"));
        run(command, "项目没能构建。请看看日志里的错误，或让智能体修复。").map(drop)
    }

    pub(super) fn export(
        &self,
        Export { script, title }: &Export,
        source: &Path,
        built: &Path,
    ) -> Result<()> {
        let mut command = self.node(script, source)?;
        command.args([source, built, &self.folder.join(EXPORTED)]).arg(title);
        // It speaks to the user: of what the file loses, or of why there is none.
        match run(command, "没能把作品合成一个文件。请看看日志里的原因，或让智能体修复。")
        {
            Ok(said) => said.lines().for_each(|line| Report::Note(line.into()).send()),
            Err(Error { code, detail: Some(said), .. }) if !said.is_ascii() && said.lines().count() == 1 => {
                return Err(Error::new(code, said));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn node(&self, script: &Path, folder: &Path) -> Result<Command> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = self.node.parent().map(Into::into).into_iter().chain(std::env::split_paths(&path));
        let mut command = Command::new(&self.node);
        command
            .arg(script)
            .current_dir(folder)
            .env("PWD", folder)
            .env("PATH", std::env::join_paths(path).map_err(Error::internal)?);
        command.env("npm_config_update_notifier", "false").env_remove("NODE_OPTIONS").env_remove("NODE_ENV");
        Ok(command)
    }
}

/// Returns its last words.
#[expect(clippy::disallowed_methods, reason = "this process is the root of a tree that the host ends")]
fn run(mut command: Command, failure: &str) -> Result<String> {
    let unstartable = |cause| {
        Error::new(ErrorCode::Unavailable, "Makelore 自带的 Node 无法启动。请重新安装 Makelore。")
            .detail(cause)
    };
    let folder = command
        .get_current_dir()
        .map(|folder| format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR))
        .unwrap_or_default();
    // One pipe keeps the order.
    let (output, writer) = std::io::pipe().map_err(unstartable)?;
    command.stdin(Stdio::null()).stdout(writer.try_clone().map_err(unstartable)?).stderr(writer);
    let mut child = command.spawn().map_err(unstartable)?;
    drop(command);
    let (mut words, mut output) = (LastWords::default(), BufReader::new(output));
    while let Ok((line, 1..)) = makelore_kernel::fs::read_line(&mut output, 64 << 10) {
        // An agent must mend the project's file, and not the snapshot's.
        let line = makelore_kernel::text::decode_output(&line).replace(&folder, "");
        if !line.trim_start().starts_with("at ") {
            Report::Log(words.push(line.as_bytes())).send();
        }
    }
    child
        .wait()
        .is_ok_and(|status| status.success())
        .then(|| words.text())
        .ok_or_else(|| Error::invalid(failure).detail(words.text()))
}
