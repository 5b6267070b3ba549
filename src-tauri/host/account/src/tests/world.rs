//! A real server and a computer on one injected clock, with a network between them that can fail.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use futures::future::BoxFuture;
use makelore_kernel::bridge::Bridge;
use makelore_kernel::http::Http;
use makelore_kernel::lease::Leases;
use makelore_kernel::vault::{KeyStorage, Vault};
use makelore_kernel::{ErrorCode, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use url::Url;
use works_server::{Config, Server};
use works_wire::auth::{Login, Recovery};

use crate::view::SessionView;
use crate::{Account, LocalServer, Setup};

pub const MINUTE: u64 = 60_000;
pub const DAY: u64 = 24 * 60 * MINUTE;

#[derive(Default)]
pub struct Network {
    pub is_down: bool,
    /// The server gets each refresh, and its reply never arrives.
    pub loses_refresh_replies: bool,
    pub refreshes: usize,
    server: String,
    http: Http,
}

pub struct World {
    pub network: Arc<Mutex<Network>>,
    folder: tempfile::TempDir,
    now: Arc<AtomicU64>,
    address: String,
}

struct NoLocalServer;

impl LocalServer for NoLocalServer {
    fn url(&self) -> BoxFuture<'_, Result<Url>> {
        unreachable!("these tests use a school's server")
    }

    fn create_first_administrator(&self, _: Login) -> BoxFuture<'_, Result<Recovery>> {
        unreachable!("these tests use a school's server")
    }
}

async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    (listener, address)
}

async fn carry(network: Arc<Mutex<Network>>, request: Request) -> (StatusCode, Body) {
    let (head, body) = request.into_parts();
    let (url, is_lost) = {
        let (mut network, is_refresh) = (network.lock(), head.uri.path().ends_with("/refresh"));
        if network.is_down {
            return (StatusCode::BAD_GATEWAY, Body::empty());
        }
        network.refreshes += usize::from(is_refresh);
        (
            Url::parse(&format!("{}{}", network.server, head.uri)).unwrap(),
            is_refresh && network.loses_refresh_replies,
        )
    };
    let onward =
        network.lock().http.client_for(&url).unwrap().request(head.method, url).headers(head.headers);
    let reply = onward.body(to_bytes(body, usize::MAX).await.unwrap()).send().await.unwrap();
    if is_lost {
        (StatusCode::GATEWAY_TIMEOUT, Body::empty())
    } else {
        (reply.status(), reply.bytes().await.unwrap().into())
    }
}

impl World {
    pub async fn new() -> Self {
        let (network, (listener, address)) = (Arc::<Mutex<Network>>::default(), listen().await);
        let world = Self {
            network: network.clone(),
            folder: tempfile::tempdir().unwrap(),
            now: Arc::new((20_000 * DAY).into()),
            address,
        };
        std::fs::write(world.folder.path().join("vault.key"), "ab".repeat(32)).unwrap();
        let router = axum::Router::new().fallback(move |request| carry(network.clone(), request));
        spawn(axum::serve(listener, router).into_future());
        world.put_server_at_the_address("school").await;
        world
    }

    /// The same name gives the same data.
    pub async fn put_server_at_the_address(&self, name: &str) -> Server {
        let now = self.now.clone();
        let config = Config {
            clock: Arc::new(move || (now.load(SeqCst) / 1000) as i64),
            ..Config::new(self.folder.path().join(name))
        };
        let (server, (listener, address)) = (Server::open(config).await.unwrap(), listen().await);
        let _ = server
            .create_first_administrator(Login { username: "小明".into(), password: "password".into() })
            .await;
        spawn(server.clone().serve(listener, std::future::pending()));
        self.network.lock().server = address;
        server
    }

    pub fn pass(&self, ms: u64) {
        self.now.fetch_add(ms, SeqCst);
    }

    pub fn saved_login(&self) -> std::path::PathBuf {
        self.folder.path().join("logins/session")
    }

    /// A start of the app, up to the end of its first word with the server.
    pub async fn start(&self) -> App {
        let (leases, now) = (Leases::new(tokio::runtime::Handle::current()), self.now.clone());
        let account = Account::new(Setup {
            data: self.folder.path().to_owned(),
            local: Arc::new(NoLocalServer),
            http: Http::default(),
            leases: leases.clone(),
            vault: Vault::new(self.folder.path().join("vault.key")),
            trusted_storage: Some(KeyStorage::KeyFile),
            observers: Vec::new(),
            clock: Arc::new(move || now.load(SeqCst)),
        });
        account.restore().await;
        let state = account.clone();
        let app = App {
            bridge: Bridge::new(leases.clone()).mount(Account::api(), move || Ok(state.clone())),
            account,
            leases,
        };
        app.check().await;
        app
    }

    pub async fn sign_in(&self) -> App {
        let app = self.start().await;
        app.bridge.call("account.chooseServer", json!({ "address": self.address })).await.unwrap();
        app.bridge
            .call("account.login", json!({ "username": "小明", "password": "password" }))
            .await
            .unwrap();
        app
    }
}

#[expect(clippy::disallowed_methods, reason = "it ends with the test's runtime")]
fn spawn(server: impl Future<Output = std::io::Result<()>> + Send + 'static) {
    tokio::spawn(server);
}

pub struct App {
    pub account: Arc<Account>,
    bridge: Bridge,
    leases: Leases,
}

impl App {
    pub async fn call(&self, name: &str) -> Option<ErrorCode> {
        self.bridge.call(name, Value::Null).await.err().map(|error| error.code)
    }

    /// Asks the server, and says what the user then sees.
    pub async fn check(&self) -> &'static str {
        self.call("account.check").await;
        match &*self.account.view.borrow() {
            SessionView::Starting => "starting",
            SessionView::SignedIn { offline: None, .. } => "online",
            SessionView::SignedIn { .. } => "offline",
            SessionView::SignedOut { notice: None } => "signed out",
            SessionView::SignedOut { notice: Some(notice) } if notice.contains("7 天") => "idle",
            SessionView::SignedOut { .. } => "ended",
        }
    }

    pub async fn touch(&self) -> &'static str {
        self.call("account.touch").await;
        self.check().await
    }

    /// With no chance to save or say anything.
    pub async fn crash(self) {
        self.leases.shut_down().await;
    }
}
