//! What the server last said of its catalog, the account's library and its key. The first two are kept, so that
//! a turn needs no server, and each fails alone.

use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::account::AccountScope;
use makelore_kernel::database::{Database, Json};
use makelore_kernel::lease::{Kind, Leases};
use makelore_kernel::pins::Pins;
use makelore_kernel::works::Works;
use makelore_kernel::{Error, ErrorCode, Module, Result, blocking};
use parking_lot::Mutex;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{oneshot, watch};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use works_wire::plugins::{LibraryEntry, Release};

const MIGRATIONS: &[&str] = &["CREATE TABLE plugin_lists (name TEXT PRIMARY KEY, items TEXT NOT NULL)"];
/// How long a withdrawal may go unnoticed by turns, and how long one waits to hear.
const FRESH: Duration = Duration::from_secs(60);
const A_TURNS_PATIENCE: Duration = Duration::from_secs(2);

pub struct Heard<T> {
    /// `None` until the server has answered once.
    pub items: Option<Arc<Vec<T>>>,
    /// Why the last asking failed.
    pub problem: Option<Error>,
    has_asked: bool,
}

impl<T> Heard<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().flat_map(|items| items.iter())
    }
}

struct List<T> {
    name: &'static str,
    heard: Mutex<Heard<T>>,
    /// Keeps an old answer from replacing a newer one.
    asking: tokio::sync::Mutex<()>,
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> List<T> {
    async fn stored(name: &'static str, database: &Database) -> Self {
        let select = move |connection: &mut rusqlite::Connection| {
            let sql = "SELECT items FROM plugin_lists WHERE name = ?1";
            Ok(connection.query_row(sql, [name], |row| row.get::<_, Json<Vec<T>>>(0)).optional()?)
        };
        // It is only a copy, so one that cannot be read is asked for again.
        let items = database.with(select).await.ok().flatten().map(|Json(items)| Arc::new(items));
        Self { name, heard: Mutex::new(Heard { items, problem: None, has_asked: false }), asking: ().into() }
    }

    fn now(&self) -> Heard<T> {
        let Heard { items, problem, has_asked } = &*self.heard.lock();
        Heard { items: items.clone(), problem: problem.clone(), has_asked: *has_asked }
    }

    async fn hear(
        &self,
        market: &Market,
        answer: impl Future<Output = Result<Vec<T>>>,
    ) -> Result<Arc<Vec<T>>> {
        let _in_order = self.asking.lock().await;
        let (answer, before) = (answer.await.map(Arc::new), self.now().items);
        let items = answer.as_ref().ok().cloned().or(before.clone());
        *self.heard.lock() =
            Heard { items: items.clone(), problem: answer.as_ref().err().cloned(), has_asked: true };
        market.changes.send_replace(());
        if let Some(items) = items.filter(|items| Some(items) != before.as_ref()) {
            let sql = "INSERT OR REPLACE INTO plugin_lists (name, items) VALUES (?1, ?2)";
            market.database.execute(sql, (self.name, Json(items))).await?;
        }
        answer
    }
}

#[derive(Clone, PartialEq, Serialize, TS)]
pub struct ChangedKey {
    pinned: String,
    offered: String,
}

pub struct Known {
    pub catalog: Heard<Release>,
    pub library: Heard<LibraryEntry>,
    pub changed_key: Option<ChangedKey>,
}

impl Known {
    pub fn is_loading(&self) -> bool {
        !(self.catalog.has_asked && self.library.has_asked)
    }

    pub fn latest(&self, plugin_id: &str) -> Option<&Release> {
        self.catalog.iter().find(|release| release.manifest.plugin_id == plugin_id)
    }

    pub fn acquired(&self, plugin_id: &str) -> Option<&LibraryEntry> {
        self.library.iter().find(|entry| entry.plugin_id == plugin_id)
    }

    pub fn has_withdrawn(&self, release: &Release) -> bool {
        self.catalog.items.is_some()
            && self.catalog.iter().all(|published| published.sha256 != release.sha256)
    }
}

pub struct Market {
    works: Works,
    database: Database,
    pins: Pins,
    catalog: List<Release>,
    library: List<LibraryEntry>,
    changed_key: Mutex<Option<ChangedKey>>,
    asked_at: Mutex<Option<Instant>>,
    changes: watch::Sender<()>,
    closed: CancellationToken,
}

impl Market {
    pub async fn open(
        scope: &AccountScope,
        pins: Pins,
        changes: watch::Sender<()>,
        closed: CancellationToken,
    ) -> Result<Self> {
        let database = scope.database.clone();
        database.migrate("plugins", MIGRATIONS).await?;
        Ok(Self {
            catalog: List::stored("catalog", &database).await,
            library: List::stored("library", &database).await,
            works: scope.works.clone(),
            database,
            pins,
            changed_key: Mutex::default(),
            asked_at: Mutex::default(),
            changes,
            closed,
        })
    }

    pub fn known(&self) -> Known {
        Known {
            catalog: self.catalog.now(),
            library: self.library.now(),
            changed_key: self.changed_key.lock().clone(),
        }
    }

    /// What fails is shown beside what was known before.
    pub async fn refresh(&self) {
        *self.asked_at.lock() = Some(Instant::now());
        let _ = futures::join!(self.ask_catalog(), self.ask_library(), self.trusted_key());
    }

    /// For a turn, which goes on with what is known if the server is slow. The next then has the answer.
    pub async fn freshen(self: &Arc<Self>, leases: &Leases) {
        if self.asked_at.lock().is_some_and(|asked| asked.elapsed() <= FRESH) {
            return;
        }
        let (market, (done, heard)) = (self.clone(), oneshot::channel::<()>());
        leases.acquire(Module::Code, Kind::Service, "查看插件是否下架").run(async move {
            market.closed.run_until_cancelled(market.refresh()).await;
            drop(done);
        });
        let _ = tokio::time::timeout(A_TURNS_PATIENCE, heard).await;
    }

    pub async fn ask_catalog(&self) -> Result<Arc<Vec<Release>>> {
        self.catalog.hear(self, self.works.call(|client| async move { client.plugin_catalog().await })).await
    }

    pub async fn ask_library(&self) -> Result<Arc<Vec<LibraryEntry>>> {
        self.library.hear(self, self.works.call(|client| async move { client.plugin_library().await })).await
    }

    pub async fn set_in_library(&self, plugin_id: &str, in_library: bool) -> Result<()> {
        self.works.call(|client| async move { client.set_in_library(plugin_id, in_library).await }).await?;
        self.ask_library().await.map(drop)
    }

    /// The embedded server's key is not pinned: it comes from our own vault, by our own listener.
    pub async fn trusted_key(&self) -> Result<String> {
        let offered = self.works.call(|client| async move { client.plugin_key().await }).await?.public_key;
        let Some(address) = self.works.0.address() else { return Ok(offered) };
        let pinned = self.pins.meet(address, &offered).await?;
        let changed = (pinned != offered).then(|| ChangedKey { pinned, offered: offered.clone() });
        if std::mem::replace(&mut *self.changed_key.lock(), changed.clone()) != changed {
            self.changes.send_replace(());
        }
        let message =
            "服务器的签名公钥和以前不一样了，所以没有下载。请先向管理员核对，再在“插件”页确认新的公钥。";
        changed.map_or(Ok(offered), |_| Err(Error::new(ErrorCode::Forbidden, message)))
    }

    /// Only the very key that the user was shown.
    pub async fn trust(&self, key: &str) -> Result<()> {
        let was_shown = self.changed_key.lock().as_ref().is_some_and(|changed| changed.offered == key);
        let stale = || Error::new(ErrorCode::Conflict, "这不是服务器现在给出的公钥。请刷新后重新核对。");
        let address = self.works.0.address().filter(|_| was_shown).ok_or_else(stale)?.clone();
        let (pins, key) = (self.pins.clone(), key.to_owned());
        blocking(move || pins.replace(&address, &key)).await?;
        self.changed_key.lock().take();
        self.changes.send_replace(());
        Ok(())
    }
}
