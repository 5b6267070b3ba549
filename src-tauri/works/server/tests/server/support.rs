use std::path::PathBuf;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use object_store::ObjectStore;
use object_store::aws::AmazonS3Builder;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::task::AbortHandle;
use works_server::{Config, Server, Settings};
use works_wire::auth::Login;
use works_wire::{Client, ClientError, ProblemCode};

pub const PASSWORD: &str = "correct horse 电池";

pub struct Storage {
    folder: TempDir,
    pub database_url: Option<String>,
    s3: Option<String>,
    now: Arc<AtomicI64>,
    nodes: Mutex<Vec<AbortHandle>>,
}

impl Storage {
    pub fn sqlite() -> Self {
        sqlx::any::install_default_drivers();
        Self {
            folder: tempfile::tempdir().unwrap(),
            database_url: None,
            s3: None,
            now: Arc::new(1_800_000_000.into()),
            nodes: Mutex::default(),
        }
    }

    /// A new database in the cluster that `cargo xtask test` starts.
    pub async fn postgres() -> Self {
        let storage = Self::sqlite();
        let cluster = std::env::var("WORKS_TEST_POSTGRES").expect("run this through `cargo xtask test`");
        let name = format!("test_{:x}", getrandom::u64().unwrap());
        let mut connection = AnyConnection::connect(&format!("{cluster}/postgres")).await.unwrap();
        connection.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
        Self { database_url: Some(format!("{cluster}/{name}")), ..storage }
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("张 三/数据 100% #1")
    }

    pub fn with_s3(self) -> Self {
        Self {
            s3: Some(std::env::var("WORKS_TEST_S3").expect("run this through `cargo xtask test`")),
            ..self
        }
    }

    /// What makes a server use this storage.
    pub fn variables(&self) -> Vec<(String, String)> {
        let s3 = |endpoint| {
            [
                ("S3_ENDPOINT", endpoint),
                ("S3_BUCKET", "tests"),
                ("S3_ACCESS_KEY_ID", "tests-only"),
                ("S3_SECRET_ACCESS_KEY", "tests-only"),
            ]
        };
        let all = self
            .s3
            .as_deref()
            .into_iter()
            .flat_map(s3)
            .chain([("DATABASE_URL", self.database_url.as_deref().unwrap_or_default())]);
        all.map(|(name, value)| (format!("WORKS_{name}"), value.into())).collect()
    }

    /// How many of a user's files the store holds, in use or not.
    pub async fn files_of(&self, user_id: &str) -> usize {
        let Some(endpoint) = &self.s3 else {
            return self.data_dir().join("files/projects").join(user_id).read_dir().unwrap().count();
        };
        let bucket =
            AmazonS3Builder::new().with_endpoint(endpoint).with_allow_http(true).with_bucket_name("tests");
        let bucket =
            bucket.with_access_key_id("tests-only").with_secret_access_key("tests-only").build().unwrap();
        bucket.list_with_delimiter(Some(&format!("projects/{user_id}").into())).await.unwrap().objects.len()
    }

    pub async fn open(&self) -> anyhow::Result<Server> {
        let settings = Settings::load(
            Some(self.data_dir().join(works_server::CONFIG_FILE)).filter(|file| file.exists()).as_deref(),
            self.variables(),
        )?;
        let now = self.now.clone();
        let clock = Arc::new(move || now.load(Ordering::SeqCst));
        Server::open(Config {
            database_url: self.database_url.clone(),
            clock,
            settings,
            ..Config::new(self.data_dir())
        })
        .await
    }

    pub fn configure(&self, toml: &str) {
        std::fs::create_dir_all(self.data_dir()).unwrap();
        std::fs::write(self.data_dir().join(works_server::CONFIG_FILE), toml).unwrap();
    }

    pub fn pass_minutes(&self, minutes: i64) {
        self.now.fetch_add(minutes * 60, Ordering::SeqCst);
    }

    /// Goes behind the server's back.
    pub async fn connect(&self) -> AnyConnection {
        let path = self.data_dir().join("works.db").display().to_string();
        let file = format!("sqlite:{}", path.replace('%', "%25").replace('#', "%23"));
        AnyConnection::connect(self.database_url.as_ref().unwrap_or(&file)).await.unwrap()
    }

    /// Starts a node with one administrator, 张三, unless it has one.
    pub async fn start(&self) -> (Client, String) {
        let server = self.open().await.unwrap();
        let _ = server.create_first_administrator(login("张三", PASSWORD)).await;
        let (client, origin, node) = spawn(server).await;
        self.nodes.lock().unwrap().push(node);
        (client, origin)
    }

    /// Ends those that `start` began, and lets the time pass after which others take them for dead.
    pub fn kill_nodes(&self) {
        self.nodes.lock().unwrap().drain(..).for_each(|node| node.abort());
        self.pass_minutes(1);
    }
}

pub async fn serve(server: Server) -> (Client, String) {
    let (client, origin, _) = spawn(server).await;
    (client, origin)
}

async fn spawn(server: Server) -> (Client, String, AbortHandle) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(server.show_works(TcpListener::bind("127.0.0.1:0").await.unwrap()).unwrap());
    let node = tokio::spawn(server.serve(listener, std::future::pending())).abort_handle();
    (Client::new(http(), origin.parse().unwrap()), origin, node)
}

#[expect(deprecated, reason = "the provider that the host uses")]
pub fn http() -> reqwest::Client {
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().no_proxy().build().unwrap()
}

pub fn login(username: &str, password: &str) -> Login {
    Login { username: username.into(), password: password.into() }
}

pub async fn sign_in(client: &Client, username: &str) -> Client {
    client.signed_in(&client.login(&login(username, PASSWORD)).await.unwrap().access_token)
}

/// `None` for success.
pub fn refusal<T>(result: Result<T, ClientError>) -> Option<ProblemCode> {
    match result {
        Ok(_) => None,
        Err(ClientError::Refused(problem)) => Some(problem.code),
        Err(ClientError::Transport(cause)) => panic!("{cause:?}"),
    }
}
