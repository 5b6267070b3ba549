//! The host's side of the worker. It hears only progress, the log and the manifest.

use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::agent::OpenProject;
use makelore_kernel::lease::Kind;
use makelore_kernel::process::{LastWords, messages_of};
use makelore_kernel::secret::redact;
use makelore_kernel::{Error, ErrorCode, Module, Result, blocking, fs};
use tokio::io::AsyncWriteExt;
use works_wire::works::WorkManifest;

use crate::Publishing;
use crate::job::Job;
use crate::worker::{Export, Report, Task};

const DEADLINE: Duration = Duration::from_secs(20 * 60);

impl Publishing {
    pub(crate) async fn build(
        &self,
        job: &Job,
        project: &OpenProject,
        exports: bool,
    ) -> Result<WorkManifest> {
        let (kernel, folder) = (&self.setup.kernel, job.folder.clone());
        blocking(move || fs::create_private_folder(&folder)).await?;
        let title = project.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let task = Task {
            project: project.root.clone(),
            folder: job.folder.clone(),
            node: kernel.shell.node.clone(),
            npm: kernel.shell.npm_script(),
            templates: kernel.shell.templates.clone(),
            keys: self.setup.projects.model_keys().await?.iter().map(|key| key.expose().to_owned()).collect(),
            export: exports.then(|| Export { script: self.setup.export_script.clone(), title }),
        };
        let died = |detail: &dyn std::fmt::Display| {
            Error::new(
                ErrorCode::Unavailable,
                "构建进程意外退出了。请确认磁盘和内存还够用、它没有被杀毒软件拦截，然后重试。",
            )
            .detail(detail)
        };
        let mut command = kernel.program(&self.setup.command_line.to_string_lossy(), &job.folder).await?;
        command.arg("release-worker").stderr(std::process::Stdio::null());
        let lease = kernel.leases.acquire(Module::Code, Kind::Service, "构建作品的进程");
        let mut worker = kernel.processes.spawn(command, lease).map_err(|cause| died(&cause))?;
        let converse = async {
            let (mut input, output) =
                worker.take_stdin().zip(worker.take_stdout()).ok_or_else(|| died(&"no pipes"))?;
            // On its input, since it holds keys.
            input
                .write_all(&serde_json::to_vec(&task).map_err(Error::internal)?)
                .await
                .map_err(|cause| died(&cause))?;
            drop(input);
            let (mut reports, mut log) = (messages_of(output, b'\n'), LastWords::default());
            while let Some(line) = reports.next().await {
                match serde_json::from_slice(&line).map_err(|cause| died(&cause))? {
                    Report::Stage(stage) => job.edit(|state| state.stage = stage),
                    Report::Note(note) => job.edit(|state| state.notes.push(note)),
                    Report::Log(line) => {
                        log.push(redact(&line).as_bytes());
                        job.edit(|state| state.log = log.text());
                    }
                    Report::Ended(outcome) => return outcome,
                }
            }
            Err(died(&log.text()))
        };
        let too_slow = |_| {
            Error::invalid(format!(
                "构建过了 {} 分钟还没有结束，已经停下。请检查构建脚本是不是在等待输入或监视文件。",
                DEADLINE.as_secs() / 60
            ))
        };
        tokio::time::timeout(DEADLINE, converse).await.map_err(too_slow)?
    }
}
