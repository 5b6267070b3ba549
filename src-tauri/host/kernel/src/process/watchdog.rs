//! A small process that ends the host's process trees when the host ends, however it ends.
//!
//! The host writes `+ PID STARTED` and `- PID STARTED` lines to it. The pipe closes only when the
//! host is gone, which no signal handler could promise.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;

use super::sweep::{Leader, Target};
use crate::{Id, now_ms};

/// The watchdog's whole life. `mark` names the variable that the host gives its children.
pub fn run(mark: &str) {
    let mut leaders = HashSet::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match parse(&line) {
            Some(("+", leader)) => leaders.insert(leader),
            Some((_, leader)) => leaders.remove(&leader),
            None => continue,
        };
    }
    Target { mark: format!("{mark}="), leaders: leaders.into_iter().collect() }.kill();
}

fn parse(line: &str) -> Option<(&str, Leader)> {
    let mut words = line.split(' ');
    Some((words.next()?, Leader { pid: words.next()?.parse().ok()?, started: words.next()?.parse().ok()? }))
}

/// An environment variable. Its name is the host's and its value the tree's.
pub(super) struct Mark {
    pub name: String,
    pub value: String,
}

pub(super) struct Watchdog {
    program: PathBuf,
    /// Unique to this host, so that one host can run inside another's tree.
    mark_name: String,
    child: Mutex<Option<Child>>,
}

impl Watchdog {
    pub fn new(program: PathBuf) -> Self {
        Self { program, mark_name: format!("MAKELORE_TREE_{}", Id::random()), child: Mutex::new(None) }
    }

    /// Starts the watchdog if it is not running, so that no tree is ever unwatched.
    #[expect(clippy::disallowed_methods, reason = "the watchdog ends itself when the host does")]
    pub fn next_mark(&self) -> io::Result<Mark> {
        let mut child = self.child.lock();
        if !child.as_mut().is_some_and(|child| matches!(child.try_wait(), Ok(None))) {
            let mut command = Command::new(&self.program);
            command.args(["watchdog", &self.mark_name]).env_clear();
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            // In a group of its own, it survives a Ctrl-C or a kill that is aimed at the host's.
            let started = command.process_group(0).spawn();
            let named = |cause| io::Error::other(format!("cannot start {}: {cause}", self.program.display()));
            *child = Some(started.map_err(named)?);
        }
        Ok(Mark { name: self.mark_name.clone(), value: Id::random().to_string() })
    }

    pub fn members(&self) -> Vec<u32> {
        let all = Target { mark: format!("{}=", self.mark_name), leaders: Vec::new() };
        all.members().into_iter().map(sysinfo::Pid::as_u32).collect()
    }

    pub fn watch(self: &Arc<Self>, mark: Mark, pid: Option<u32>) -> Watched {
        let leaders = pid.map(|pid| Leader { pid, started: now_ms() / 1000 }).into_iter().collect();
        let target = Target { mark: format!("{}={}", mark.name, mark.value), leaders };
        self.tell('+', &target);
        Watched { target, watchdog: self.clone() }
    }

    fn tell(&self, change: char, target: &Target) {
        let mut child = self.child.lock();
        let Some(pipe) = child.as_mut().and_then(|child| child.stdin.as_mut()) else { return };
        for Leader { pid, started } in &target.leaders {
            if let Err(cause) = pipe.write_all(format!("{change} {pid} {started}\n").as_bytes()) {
                tracing::warn!(%cause, "the watchdog is gone");
            }
        }
    }
}

/// Kills its tree when dropped.
pub(super) struct Watched {
    target: Target,
    watchdog: Arc<Watchdog>,
}

impl Watched {
    pub fn is_alive(&self) -> bool {
        !self.target.members().is_empty()
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.target.kill();
        self.watchdog.tell('-', &self.target);
    }
}
