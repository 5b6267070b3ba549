//! The embedded server's one opening to the local network. It is the computer's and not an account's, so
//! robots are answered whoever is signed in.

use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use futures::future::BoxFuture;
use makelore_kernel::lease::{Kind, Lease};
use makelore_kernel::settings::{SETTINGS_FOLDER, SettingsFile};
use makelore_kernel::{Error, ErrorCode, Kernel, Module, Result, blocking, lan};
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::sync::{Mutex, oneshot};

const FIRST_PORT: u16 = 8601;
const PORTS_TRIED: u16 = 100;

pub trait RobotServer: Send + Sync {
    /// Serves the robots' routes and no others, until it is dropped.
    fn serve_robots(&self, listener: TcpListener) -> BoxFuture<'_, Result<()>>;
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// Chosen once, since every robot has it in its flash.
    pub port: Option<u16>,
    pub listens: bool,
    /// The address that robots were last given.
    pub told: Option<String>,
}

pub struct Listener {
    kernel: Kernel,
    server: Arc<dyn RobotServer>,
    file: SettingsFile<Saved>,
    /// With what tells that it has ended.
    running: Mutex<Option<(Lease, oneshot::Receiver<()>)>>,
}

impl Listener {
    pub fn new(kernel: Kernel, server: Arc<dyn RobotServer>, data: &Path) -> Self {
        let file = SettingsFile::new(data.join(SETTINGS_FOLDER).join("robots.json"));
        Self { kernel, server, file, running: Mutex::default() }
    }

    pub(crate) async fn saved(&self) -> Result<Saved> {
        let file = self.file.clone();
        blocking(move || file.read()).await
    }

    pub(crate) async fn update(&self, change: impl FnOnce(&mut Saved) + Send + 'static) -> Result<()> {
        let file = self.file.clone();
        blocking(move || file.update(change)).await.map(drop)
    }

    /// Opens it if it should be open and is not, as at a start.
    pub async fn resume(&self) -> Result<()> {
        self.apply(None).await
    }

    pub(crate) async fn switch(&self, on: bool) -> Result<()> {
        self.apply(Some(on)).await
    }

    async fn apply(&self, wish: Option<bool>) -> Result<()> {
        let mut running = self.running.lock().await;
        // Switching it mends a damaged file.
        let saved = self.saved().await.or_else(|error| wish.map(|_| Saved::default()).ok_or(error))?;
        let (listens, mut port) = (wish.unwrap_or(saved.listens), saved.port);
        if let Some((lease, ended)) = running.take_if(|(_, ended)| {
            !listens || ended.is_terminated() || ended.try_recv() != Err(oneshot::error::TryRecvError::Empty)
        }) {
            drop(lease);
            // Its port is free only then.
            if !ended.is_terminated() {
                let _ = ended.await;
            }
        }
        if listens && running.is_none() {
            let (bound, listener) = bind(port).await?;
            let lease = self.kernel.leases.acquire(Module::Robot, Kind::Service, "等待机器人连接");
            let (server, (alive, ended)) = (self.server.clone(), oneshot::channel());
            lease.spawn(async move {
                let _alive = alive;
                if let Err(error) = server.serve_robots(listener).await {
                    tracing::error!(%error, "the robots' listener stopped");
                }
            });
            self.kernel
                .own_ports
                .send_if_modified(|ports| (!ports.contains(&bound)).then(|| ports.push(bound)).is_some());
            (*running, port) = (Some((lease, ended)), Some(bound));
        }
        if wish.is_some() || port != saved.port {
            self.update(move |saved| (saved.listens, saved.port) = (listens, port)).await?;
        }
        Ok(())
    }
}

async fn bind(saved: Option<u16>) -> Result<(u16, TcpListener)> {
    let port = saved.unwrap_or(FIRST_PORT);
    let ports = port..port.saturating_add(if saved.is_some() { 1 } else { PORTS_TRIED });
    let message = format!(
        "端口 {port} 被别的程序占用了，机器人连不进来。请退出那个程序后重试；机器人记着这个端口，所以不会自动更换。"
    );
    let bound = lan::bind(lan::chosen().unwrap_or(Ipv4Addr::UNSPECIFIED), ports).await;
    bound.map_err(|cause| Error::new(ErrorCode::Conflict, message).detail(cause))
}
