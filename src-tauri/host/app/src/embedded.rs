//! Works Square inside the app: the same server as a school's, on a loopback port of its own.

use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_account::LocalServer;
use makelore_device::LocalData;
use makelore_kernel::http::Http;
use makelore_kernel::lease::Kind;
use makelore_kernel::vault::Vault;
use makelore_kernel::works::refusal;
use makelore_kernel::{Error, ErrorCode, Kernel, Result};
use makelore_publish::WorksServer;
use makelore_robot::RobotServer;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;
use url::Url;
use works_server::{CONFIG_FILE, Config, MasterKeys, Outbound, Server, Settings};
use works_wire::auth::{Login, Recovery};

pub struct EmbeddedServer {
    data_dir: PathBuf,
    kernel: Kernel,
    /// Supplies the master key.
    vault: Vault,
    running: OnceCell<(Server, Url)>,
}

impl EmbeddedServer {
    pub fn new(data_dir: PathBuf, kernel: Kernel, vault: Vault) -> Self {
        Self { data_dir, kernel, vault, running: OnceCell::new() }
    }

    async fn running(&self) -> Result<&(Server, Url)> {
        self.running.get_or_try_init(|| self.start()).await
    }

    async fn start(&self) -> Result<(Server, Url)> {
        let http = self.kernel.http.clone();
        let open = async {
            let settings = Settings::of_folder(&self.data_dir)?;
            let vault = self.vault.clone();
            let master_keys: MasterKeys = Arc::new(move || {
                let vault = vault.clone();
                async move { Ok(vault.export_keys().await?) }.boxed()
            });
            Server::open(Config {
                settings,
                outbound: Arc::new(UsersProxy(http)),
                master_keys,
                authors_review: true,
                ..Config::new(self.data_dir.clone())
            })
            .await
        };
        let server = open
            .await
            .map_err(|cause| Error::new(ErrorCode::Storage, cause.to_string()).detail(cause.root_cause()))?;
        let blocked = |cause| {
            Error::new(ErrorCode::Unavailable, "本机服务无法启动。请确认防火墙没有拦截 Makelore，然后重试。")
                .detail(cause)
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(blocked)?;
        let address = listener.local_addr().map_err(blocked)?;
        self.kernel.own_ports.send_modify(|ports| ports.push(address.port()));
        let url = format!("http://{address}").parse().map_err(Error::internal)?;
        let serving = server.clone().serve(listener, std::future::pending());
        self.kernel.leases.acquire(None, Kind::Service, "本机服务").run(async {
            if let Err(cause) = serving.await {
                tracing::error!(%cause, "the embedded server stopped");
            }
        });
        Ok((server, url))
    }
}

struct UsersProxy(Http);

impl Outbound for UsersProxy {
    fn client_for(&self, url: &Url) -> anyhow::Result<reqwest::Client> {
        Ok(self.0.client_for(url)?)
    }

    fn builder(&self) -> anyhow::Result<reqwest::ClientBuilder> {
        Ok(self.0.builder()?)
    }
}

impl LocalServer for EmbeddedServer {
    fn url(&self) -> BoxFuture<'_, Result<Url>> {
        async { Ok(self.running().await?.1.clone()) }.boxed()
    }

    fn create_first_administrator(&self, login: Login) -> BoxFuture<'_, Result<Recovery>> {
        async {
            let created = self.running().await?.0.create_first_administrator(login).await;
            created.map_err(|error| refusal(error.0))
        }
        .boxed()
    }
}

impl RobotServer for EmbeddedServer {
    fn serve_robots(&self, listener: TcpListener) -> BoxFuture<'_, Result<()>> {
        async {
            self.running().await?.0.serve_robots(listener).await;
            Ok(())
        }
        .boxed()
    }
}

impl WorksServer for EmbeddedServer {
    fn show_works(&self, listener: TcpListener) -> BoxFuture<'_, Result<BoxFuture<'static, ()>>> {
        async { Ok(self.running().await?.0.show_works(listener).map_err(Error::internal)?.boxed()) }.boxed()
    }
}

impl LocalData for EmbeddedServer {
    fn has_owner(&self) -> BoxFuture<'_, Result<bool>> {
        async {
            match self.running().await {
                Ok((server, _)) => server.has_administrator().await.map_err(|error| refusal(error.0)),
                // Nobody can sign in to data that does not open, and restoring is the way out.
                Err(error) if error.code == ErrorCode::Storage => Ok(false),
                Err(error) => Err(error),
            }
        }
        .boxed()
    }

    fn secret_files(&self) -> &'static [&'static str] {
        &[CONFIG_FILE]
    }
}
