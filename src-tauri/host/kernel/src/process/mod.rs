//! Child processes that cannot outlive their owner or the host.
//!
//! On Windows a Job Object does it all. Elsewhere a tree is found again by a mark in its
//! environment, by its session and by descent; and a watchdog, which waits on a pipe, ends every
//! tree when the host is gone.

#[cfg(unix)]
mod sweep;
#[cfg(unix)]
pub mod watchdog;

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

use crate::lease::Lease;
use crate::text;

#[derive(Clone)]
pub struct Processes {
    #[cfg(unix)]
    watchdog: std::sync::Arc<watchdog::Watchdog>,
}

impl Processes {
    /// `watchdog` is a program that answers `watchdog MARK` by calling `watchdog::run`.
    #[cfg_attr(windows, expect(unused_variables))]
    pub fn new(watchdog: PathBuf) -> Self {
        Self {
            #[cfg(unix)]
            watchdog: std::sync::Arc::new(watchdog::Watchdog::new(watchdog)),
        }
    }

    /// The ids of the processes in every tree, the detached ones too. Blocks.
    pub fn members(&self) -> Vec<u32> {
        #[cfg(unix)]
        return self.watchdog.members();
        #[cfg(windows)]
        return Vec::new();
    }

    /// Starts `command` with no terminal. The tree holds `lease` for as long as it lives.
    #[cfg(unix)]
    pub fn spawn(&self, mut command: Command, lease: Lease) -> io::Result<ProcessTree> {
        let mark = self.watchdog.next_mark()?;
        command.env(&mark.name, &mark.value);
        let child = CommandWrap::from(command).wrap(process_wrap::tokio::ProcessSession).spawn()?;
        let watched = self.watchdog.watch(mark, child.id());
        Ok(ProcessTree { child, watched, _lease: lease })
    }

    /// Starts `command` with no console window. The tree holds `lease` for as long as it lives.
    #[cfg(windows)]
    pub fn spawn(&self, command: Command, lease: Lease) -> io::Result<ProcessTree> {
        use process_wrap::tokio::{CreationFlags, JobObject, KillOnDrop};
        let flags = CreationFlags(windows::Win32::System::Threading::CREATE_NO_WINDOW);
        let child = CommandWrap::from(command).wrap(flags).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        Ok(ProcessTree { child, _lease: lease })
    }
}

/// The last lines that a program wrote, to show when it fails.
#[derive(Default)]
pub struct LastWords(std::collections::VecDeque<String>);

impl LastWords {
    const KEPT: usize = 20;

    /// Returns the line as text.
    pub fn push(&mut self, line: &[u8]) -> String {
        let decoded = text::decode_output(line);
        let line = text::shortened(text::without_terminal_codes(&decoded).trim_end(), 500);
        if !line.is_empty() {
            self.0.push_back(line.clone());
            self.0.drain(..self.0.len().saturating_sub(Self::KEPT));
        }
        line
    }

    pub fn text(&self) -> String {
        Vec::from(self.0.clone()).join("\n")
    }
}

/// What a program writes for people. An endless line is cut.
pub fn lines_of(pipe: impl AsyncRead + Send + Unpin + 'static) -> BoxStream<'static, Vec<u8>> {
    pieces_of(pipe, b'\n', 64 << 10).boxed()
}

/// What a program writes for us, without the separators. Nothing else ends one: U+2028 appears raw inside JSON.
/// One of over 64 MiB is cut, and so does not parse.
pub fn messages_of<Pipe: AsyncRead + Unpin>(
    pipe: Pipe,
    separator: u8,
) -> impl Stream<Item = Vec<u8>> + Unpin {
    pieces_of(pipe, separator, 64 << 20)
}

fn pieces_of<Pipe: AsyncRead + Unpin>(
    pipe: Pipe,
    separator: u8,
    longest: u64,
) -> impl Stream<Item = Vec<u8>> + Unpin {
    Box::pin(futures::stream::unfold(BufReader::with_capacity(1 << 16, pipe), move |mut reader| async move {
        let mut piece = Vec::new();
        (&mut reader).take(longest).read_until(separator, &mut piece).await.ok().filter(|read| *read > 0)?;
        let mut has_ended = piece.pop_if(|last| *last == separator).is_some();
        while !has_ended {
            let mut rest = Vec::new();
            let read = (&mut reader).take(1 << 16).read_until(separator, &mut rest).await.ok()?;
            has_ended = read == 0 || rest.last() == Some(&separator);
        }
        Some((piece, reader))
    }))
}

/// Keeps children from reading this process's environment and memory through `/proc`.
pub fn hide_from_children() {
    #[cfg(target_os = "linux")]
    if let Err(cause) = nix::sys::prctl::set_dumpable(false) {
        tracing::warn!(%cause, "cannot hide this process");
    }
}

/// A process and all that it starts. Dropping it kills them, detached ones too.
pub struct ProcessTree {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    watched: watchdog::Watched,
    _lease: Lease,
}

impl ProcessTree {
    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.child.stdin().take()
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.child.stdout().take()
    }

    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.child.stderr().take()
    }

    /// Waits for the first process only: what it left in the background goes on.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.inner_mut().wait().await
    }

    /// Whether anything of the tree may still run. Blocks while it reads the process table.
    pub fn is_alive(&self) -> bool {
        #[cfg(unix)]
        return self.watched.is_alive();
        #[cfg(windows)]
        return true;
    }
}
