//! Finds the processes of a tree in the process table, and kills them.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;

use nix::sys::signal::{Signal, kill};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// The first process of a tree, which leads a session of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leader {
    pub pid: u32,
    /// Seconds since the epoch. Tells our process from a later one that got the same id.
    pub started: u64,
}

pub struct Target {
    /// An environment entry begins with this. `setsid` and `nohup` keep it; `env -i` does not.
    pub mark: String,
    pub leaders: Vec<Leader>,
}

/// A process can fork between our look and our signal, so we look again until nothing is new.
const MAX_ROUNDS: usize = 50;

impl Target {
    pub fn kill(&self) {
        let mut found = HashSet::new();
        for _ in 0..MAX_ROUNDS {
            let fresh: Vec<_> = self.members().into_iter().filter(|pid| found.insert(*pid)).collect();
            if fresh.is_empty() {
                break;
            }
            // Stopped rather than killed: the dead would orphan children that only descent reveals.
            signal(fresh, Signal::SIGSTOP);
        }
        signal(found, Signal::SIGKILL);
    }

    pub fn members(&self) -> HashSet<Pid> {
        let Ok(mut system) = System::new() else {
            tracing::error!("cannot read the process table");
            return HashSet::new();
        };
        let details = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let is_ours = |leader: &&Leader| {
            // Start times are rounded, and derived from a boot time that is rounded too.
            system
                .process(Pid::from_u32(leader.pid))
                .is_none_or(|found| found.start_time() <= leader.started + 2)
        };
        let sessions: HashSet<Pid> =
            self.leaders.iter().filter(is_ours).map(|leader| Pid::from_u32(leader.pid)).collect();
        let belongs = |process: &Process| {
            process.environ().iter().any(|entry| entry.as_bytes().starts_with(self.mark.as_bytes()))
                || process.session_id().is_some_and(|session| sessions.contains(&session))
        };
        let living =
            || system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
        let mut members: HashSet<Pid> =
            living().filter(|process| belongs(process)).map(Process::pid).collect();
        loop {
            let children =
                living().filter(|process| process.parent().is_some_and(|pid| members.contains(&pid)));
            let fresh: Vec<_> = children.map(Process::pid).filter(|pid| !members.contains(pid)).collect();
            if fresh.is_empty() {
                return members;
            }
            members.extend(fresh);
        }
    }
}

fn signal(processes: impl IntoIterator<Item = Pid>, signal: Signal) {
    for pid in processes {
        // It may have ended by itself.
        let _ = kill(nix::unistd::Pid::from_raw(pid.as_u32().cast_signed()), signal);
    }
}
