//! What runs now, and how smoothly. Nothing is measured while nobody looks, except the page's stalls.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use makelore_kernel::bridge::Events;
use makelore_kernel::lease::Held;
use makelore_kernel::{Result, blocking};
use serde::{Deserialize, Serialize};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};
use tokio::time::Instant;
use ts_rs::TS;

use crate::Device;
use crate::startup::Rendering;

const PROBE: Duration = Duration::from_millis(50);
const PROBES_PER_SNAPSHOT: u32 = 20;

#[derive(Serialize, TS)]
pub(crate) struct Performance {
    leases: Vec<Held>,
    processes: Vec<RunningProcess>,
    rendering: Rendering,
    lag: Lag,
    stalls: Stalls,
}

#[derive(Serialize, TS)]
struct RunningProcess {
    pid: u32,
    /// Its role, or else its program. Never its arguments, which may hold secrets.
    name: String,
    /// Resident bytes.
    memory: u64,
}

/// How late the host's timers fire: in the last second, and since the watching began.
#[derive(Clone, Copy, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Lag {
    latest_ms: u32,
    worst_ms: u32,
}

#[derive(Clone, Copy, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stalls {
    count: u32,
    total_ms: u64,
    worst_ms: u32,
}

#[derive(Deserialize, TS)]
pub(crate) struct Stall {
    ms: f64,
}

impl Lag {
    pub(crate) async fn measure(self, probes: u32) -> Self {
        let mut latest_ms = 0;
        for _ in 0..probes {
            let due = Instant::now() + PROBE;
            tokio::time::sleep_until(due).await;
            latest_ms = latest_ms.max(due.elapsed().as_millis() as u32);
        }
        Self { latest_ms, worst_ms: self.worst_ms.max(latest_ms) }
    }
}

impl Device {
    pub(crate) async fn watch_performance(self: Arc<Self>, (): ()) -> Result<Events<Performance>> {
        let lags = stream::unfold((Lag::default(), 1), async |(lag, probes)| {
            let lag = lag.measure(probes).await;
            Some((lag, (lag, PROBES_PER_SNAPSHOT)))
        });
        Ok(lags.then(move |lag| self.clone().performance(lag)).map(Ok).boxed())
    }

    pub(crate) async fn performance(self: Arc<Self>, lag: Lag) -> Performance {
        blocking(move || Performance {
            leases: self.setup.kernel.leases.held(),
            processes: our_processes(self.setup.kernel.processes.members()),
            rendering: self.setup.startup.rendering(),
            stalls: *self.stalls.lock(),
            lag,
        })
        .await
    }

    pub(crate) async fn report_stall(self: Arc<Self>, stall: Stall) -> Result<()> {
        let (ms, mut stalls) = (stall.ms.round() as u32, self.stalls.lock());
        *stalls = Stalls {
            count: stalls.count + 1,
            total_ms: stalls.total_ms + u64::from(ms),
            worst_ms: stalls.worst_ms.max(ms),
        };
        Ok(())
    }
}

/// The host, the `detached` processes, and all that descend from them.
fn our_processes(detached: Vec<u32>) -> Vec<RunningProcess> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let details = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let roots: HashSet<Pid> = detached.into_iter().chain([std::process::id()]).map(Pid::from_u32).collect();
    let is_ours = |process: &&Process| {
        // Bounded, since reused ids can make a circle of parents.
        let mut lineage =
            std::iter::successors(Some(*process), |child| system.process(child.parent()?)).take(64);
        process.status() != ProcessStatus::Zombie && lineage.any(|ancestor| roots.contains(&ancestor.pid()))
    };
    let mut ours: Vec<_> = system.processes().values().filter(is_ours).collect();
    ours.sort_by_key(|process| (process.start_time(), process.pid()));
    ours.into_iter()
        .map(|process| RunningProcess {
            pid: process.pid().as_u32(),
            name: role(process),
            memory: process.memory(),
        })
        .collect()
}

fn role(process: &Process) -> String {
    let name = process.name().to_string_lossy();
    let argument = process.cmd().get(1).map(std::path::Path::new);
    let role = match argument {
        _ if process.pid().as_u32() == std::process::id() => "Makelore 主程序",
        _ if name.starts_with("WebKitNetwork") => "界面的网络进程",
        _ if name.starts_with("WebKit") || name.starts_with("msedgewebview2") => "界面",
        Some(script) if script.ends_with("agent-server/main.js") => "智能体服务",
        Some(command) if command.as_os_str() == "watchdog" => "进程看护",
        _ => &name,
    };
    role.to_owned()
}
