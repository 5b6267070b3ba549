//! The embedded server's listener for works: on loopback, or on the local network if the owner shares it. It is
//! open while someone is signed in, once there has been a work.

use std::net::Ipv4Addr;
use std::sync::Arc;

use futures::future::BoxFuture;
use makelore_kernel::lease::{Kind, Lease, Leases};
use makelore_kernel::settings::{SETTINGS_FOLDER, SettingsFile};
use makelore_kernel::{Error, ErrorCode, Module, Result, blocking, lan};
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::sync::{Mutex, oneshot};
use url::Url;

use crate::Setup;

const PORTS: std::ops::Range<u16> = 8710..8810;

pub trait WorksServer: Send + Sync {
    /// The server's links name the listener's port once this has returned. The future serves until it is dropped.
    fn show_works(&self, listener: TcpListener) -> BoxFuture<'_, Result<BoxFuture<'static, ()>>>;
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    /// Kept, since it is in every link and a visitor's saved scores go by it.
    port: Option<u16>,
    shares: bool,
}

pub struct Showcase {
    leases: Leases,
    server: Arc<dyn WorksServer>,
    file: SettingsFile<Saved>,
    /// With what tells that its port is free again.
    running: Mutex<Option<(Lease, oneshot::Receiver<()>)>>,
}

impl Showcase {
    pub fn new(setup: &Setup) -> Self {
        let file = SettingsFile::new(setup.data.join(SETTINGS_FOLDER).join("works.json"));
        Self {
            leases: setup.kernel.leases.clone(),
            server: setup.embedded.clone(),
            file,
            running: Mutex::default(),
        }
    }

    /// One that cannot be read shares nothing.
    async fn saved(&self) -> Saved {
        let file = self.file.clone();
        blocking(move || file.read()).await.unwrap_or_default()
    }

    pub async fn shares(&self) -> bool {
        self.saved().await.shares
    }

    /// At a login. A failure shows when a work is next looked at.
    pub async fn resume(&self) {
        if self.saved().await.port.is_some()
            && let Err(error) = self.open().await
        {
            tracing::warn!(%error, "cannot show works");
        }
    }

    /// False if it was open.
    pub async fn open(&self) -> Result<bool> {
        let mut running = self.running.lock().await;
        if running.is_some() {
            return Ok(false);
        }
        let Saved { port: saved, shares } = self.saved().await;
        let (port, listener) = bind(
            saved,
            if shares { lan::chosen().unwrap_or(Ipv4Addr::UNSPECIFIED) } else { Ipv4Addr::LOCALHOST },
        )
        .await?;
        if saved.is_none() {
            self.update(move |saved| saved.port = Some(port)).await?;
        }
        let (serving, (alive, ended)) = (self.server.show_works(listener).await?, oneshot::channel());
        let lease = self.leases.acquire(Module::Code, Kind::Service, "提供作品的链接");
        lease.spawn(async move {
            let _alive = alive;
            serving.await;
        });
        *running = Some((lease, ended));
        Ok(true)
    }

    pub async fn close(&self) {
        if let Some((lease, ended)) = self.running.lock().await.take() {
            drop(lease);
            let _ = ended.await;
        }
    }

    async fn update(&self, change: impl FnOnce(&mut Saved) + Send + 'static) -> Result<()> {
        let file = self.file.clone();
        blocking(move || file.update(change)).await.map(drop)
    }

    pub async fn share(&self, on: bool) -> Result<()> {
        if on && lan::addresses().await.is_empty() {
            return Err(Error::new(
                ErrorCode::Unavailable,
                "这台电脑没有连上局域网。请先连上朋友所在的网络，再重试。",
            ));
        }
        self.update(move |saved| saved.shares = on).await?;
        self.close().await;
        self.open().await.map(drop)
    }

    /// The server knows only the loopback address that we reach it by.
    pub async fn for_friends(&self, link: &mut Option<String>) {
        if link.is_some()
            && self.shares().await
            && let Some(ip) = lan::addresses().await.first()
            && let Some(mut url) = link.as_deref().and_then(|link| Url::parse(link).ok())
            && makelore_kernel::http::is_loopback(&url)
            && url.set_ip_host((*ip).into()).is_ok()
        {
            *link = Some(url.into());
        }
    }
}

async fn bind(saved: Option<u16>, ip: Ipv4Addr) -> Result<(u16, TcpListener)> {
    let busy = |port| {
        let message = format!("端口 {port} 被别的程序占用了，作品的链接暂时打不开。请退出那个程序后刷新。");
        Error::new(ErrorCode::Conflict, message)
    };
    lan::bind(ip, saved.map_or(PORTS, |port| port..port.saturating_add(1)))
        .await
        .map_err(|cause| busy(saved.unwrap_or(PORTS.start)).detail(cause))
}
