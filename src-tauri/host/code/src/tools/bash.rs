//! The `bash` tool.

use std::time::Duration;

use futures::{StreamExt, stream};
use makelore_kernel::lease::{Kind, Lease};
use makelore_kernel::shell::advice_for_models;
use makelore_kernel::{Error, ErrorCode, Kernel, Module, Result, blocking};
use tokio::process::Command;
use tokio::time::{Instant, sleep_until};
use tokio_util::io::ReaderStream;

use super::MOST_BYTES;
use super::output::Output;

/// Long enough for an install on a slow line; a model can ask for more.
pub const DEFAULT_TIMEOUT_SECONDS: f64 = 300.0;
/// What the system allows in one argument.
pub const LONGEST_SCRIPT: usize = if cfg!(windows) { 30_000 } else { 130_000 };
/// How long to wait for the last output when a background job keeps the pipe open.
const LINGER: Duration = Duration::from_millis(200);
const CHUNK_BYTES: usize = 16 << 10;

pub struct Finished {
    pub outcome: Result<String>,
    /// Holds what the command left running, such as a dev server. Dropping it kills that.
    pub background: Option<Lease>,
}

/// Dropping the future kills the command and all that it started.
pub async fn run(
    kernel: &Kernel,
    command: Command,
    timeout: Duration,
    show: impl Fn(String),
) -> Result<Finished> {
    let failed = |cause| Error::new(ErrorCode::Unavailable, format!("命令无法启动：{cause}"));
    // Not the tree's own, since a server that it leaves behind is no work to wait for.
    let _working = kernel.leases.acquire(Module::Code, Kind::Work, "智能体正在运行命令");
    let lease = kernel.leases.acquire(Module::Code, Kind::Service, "命令的进程");
    let mut tree = kernel.processes.spawn(command, lease).map_err(failed)?;
    let (stdout, stderr) =
        tree.take_stdout().zip(tree.take_stderr()).ok_or_else(|| Error::internal("no pipes"))?;
    // Bash merges them itself. PowerShell does not, and would wait for ever on one that nobody reads.
    let mut pipes = stream::select(
        ReaderStream::with_capacity(stdout, CHUNK_BYTES),
        ReaderStream::with_capacity(stderr, CHUNK_BYTES),
    );

    let (mut output, mut shown) = (Output::default(), 0);
    let (mut deadline, mut status, mut is_open) = (Instant::now() + timeout, None, true);
    while is_open || status.is_none() {
        tokio::select! {
            read = pipes.next(), if is_open => match read {
                None | Some(Err(_)) => is_open = false,
                Some(Ok(chunk)) => {
                    let text = output.push(&chunk);
                    shown += text.len();
                    if shown < MOST_BYTES {
                        show(text);
                    }
                }
            },
            exited = tree.wait(), if status.is_none() => {
                status = Some(exited.map_err(failed)?);
                deadline = Instant::now() + LINGER;
            }
            () = sleep_until(deadline) => break,
        }
    }

    let text = output.finish();
    let failure = |why: String| Err(Error::invalid(format!("{text}\n\n{why}").trim_start()));
    let outcome = match status.map(|status| status.code()) {
        Some(Some(0)) => Ok(if text.is_empty() { "（没有输出）".to_owned() } else { text }),
        Some(Some(code)) => failure(format!("命令失败，退出码 {code}。")),
        Some(None) => failure("命令被系统终止了。".into()),
        None => failure(format!(
            "命令超过 {} 秒，已被终止。不会自己结束的程序请{}放到后台。",
            timeout.as_secs_f64(),
            if advice_for_models().is_some() { "用 Start-Process " } else { "在末尾加 & " }
        )),
    };
    let survivors = blocking(move || (status.is_some() && tree.is_alive()).then_some(tree)).await;
    let background = survivors.map(|tree| {
        let lease = kernel.leases.acquire(Module::Code, Kind::Service, "命令留下的后台任务");
        lease.spawn(async move {
            let _tree = tree;
            // A job whose output nobody reads would block, or die of a broken pipe.
            while pipes.next().await.is_some() {}
            std::future::pending().await
        });
        lease
    });
    Ok(Finished { outcome, background })
}
