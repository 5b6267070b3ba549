//! Works Square inside the app: the same server as a school's, on a loopback port of its own.

use std::path::PathBuf;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_account::{LocalServer, refusal};
use makelore_kernel::lease::{Kind, Leases};
use makelore_kernel::{Error, ErrorCode, Result};
use tokio::net::TcpListener;
use tokio::sync::OnceCell;
use url::Url;
use works_server::{Config, Server};
use works_wire::auth::Login;

pub struct EmbeddedServer {
    data_dir: PathBuf,
    leases: Leases,
    running: OnceCell<(Server, Url)>,
}

impl EmbeddedServer {
    pub fn new(data_dir: PathBuf, leases: Leases) -> Self {
        Self { data_dir, leases, running: OnceCell::new() }
    }

    async fn running(&self) -> Result<&(Server, Url)> {
        self.running.get_or_try_init(|| self.start()).await
    }

    async fn start(&self) -> Result<(Server, Url)> {
        let opened = Server::open(Config::new(self.data_dir.clone())).await;
        let server = opened
            .map_err(|cause| Error::new(ErrorCode::Storage, cause.to_string()).detail(cause.root_cause()))?;
        let blocked = |cause| {
            Error::new(ErrorCode::Unavailable, "本机服务无法启动。请确认防火墙没有拦截 Makelore，然后重试。")
                .detail(cause)
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(blocked)?;
        let url =
            format!("http://{}", listener.local_addr().map_err(blocked)?).parse().map_err(Error::internal)?;
        let serving = server.clone().serve(listener, std::future::pending());
        self.leases.acquire(None, Kind::Service, "embedded server").run(async {
            if let Err(cause) = serving.await {
                tracing::error!(%cause, "the embedded server stopped");
            }
        });
        Ok((server, url))
    }
}

impl LocalServer for EmbeddedServer {
    fn url(&self) -> BoxFuture<'_, Result<Url>> {
        async { Ok(self.running().await?.1.clone()) }.boxed()
    }

    fn create_first_administrator(&self, login: Login) -> BoxFuture<'_, Result<()>> {
        async {
            let created = self.running().await?.0.create_first_administrator(login).await;
            created.map(drop).map_err(|error| refusal(error.0))
        }
        .boxed()
    }
}
