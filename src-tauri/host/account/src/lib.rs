//! Accounts on Works Square: signing in, staying signed in, the profile, and the upload of questions
//! and answers. Tokens and remembered passwords stay here: the interface learns only who is signed in.

mod commands;
mod outbox;
mod saved;
mod servers;
mod session;
mod signed_in;
mod view;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::account::AccountObserver;
use makelore_kernel::http::Http;
use makelore_kernel::lease::{Kind, Leases};
use makelore_kernel::vault::{KeyStorage, Vault};
use makelore_kernel::works::Works;
use makelore_kernel::{Error, Result};
use parking_lot::Mutex;
use tokio::sync::watch;
use works_wire::auth::Modules;

use saved::{Remembering, Saved};
use servers::Servers;
pub use servers::{LocalServer, likeliest_address, preset_server};
use session::{Health, Record, Session};
pub use signed_in::SignedIn;
use view::SessionView;

/// How long leaving waits for the server. A lab computer may be wiped before it gets another chance.
const LAST_WORDS: Duration = Duration::from_secs(3);
const OFFLINE_RETRY: Duration = Duration::from_secs(30);
const IDLE_CHECK: Duration = Duration::from_secs(10 * 60);

/// Milliseconds since the Unix epoch.
pub type Clock = Arc<dyn Fn() -> u64 + Send + Sync>;

pub struct Setup {
    pub data: PathBuf,
    pub local: Arc<dyn LocalServer>,
    pub http: Http,
    pub leases: Leases,
    pub vault: Vault,
    /// Logins are saved only while the vault's key is kept there. `None` in an unpackaged build.
    pub trusted_storage: Option<KeyStorage>,
    pub observers: Vec<Arc<dyn AccountObserver>>,
    pub clock: Clock,
}

pub struct Account {
    setup: Setup,
    servers: Servers,
    saved: Saved,
    current: Mutex<Option<Arc<SignedIn>>>,
    view: watch::Sender<SessionView>,
    /// The switches that observers know of. Locked for the whole of a change, so they hear of one at a time.
    announced: tokio::sync::Mutex<Option<Modules>>,
    /// Read while a server is being told of a logout, so that quitting can wait for that.
    revoking: Arc<tokio::sync::RwLock<()>>,
}

impl Account {
    pub fn new(setup: Setup) -> Arc<Self> {
        Arc::new(Self {
            servers: Servers::new(setup.local.clone(), setup.http.clone(), &setup.data),
            saved: Saved::new(&setup.data, &setup.vault, setup.trusted_storage),
            current: Mutex::default(),
            view: watch::Sender::new(SessionView::Starting),
            announced: None.into(),
            revoking: Arc::default(),
            setup,
        })
    }

    /// The chosen server's address. `None` for the embedded one.
    pub fn school(&self) -> watch::Receiver<Option<url::Url>> {
        self.servers.school.subscribe()
    }

    pub fn signed_in(&self) -> Result<Arc<SignedIn>> {
        self.current.lock().clone().ok_or_else(Error::signed_out)
    }

    /// Carries on with the saved login, if there is one. Only the first call does anything.
    pub async fn restore(self: &Arc<Self>) {
        let mut announced = self.announced.lock().await;
        if *self.view.borrow() != SessionView::Starting {
            return;
        }
        let Some(record) = self.saved.read(session::RECORD).await else {
            self.view.send_replace(SessionView::SignedOut { notice: None });
            return;
        };
        match self.begin(&mut announced, record).await {
            Ok(user) => self.check_soon(user),
            Err((error, notice)) => {
                tracing::warn!(%error, "cannot restore the saved login");
                let notice = notice.or(Some("没能恢复上次的登录。请重新登录。"));
                self.view.send_replace(SessionView::SignedOut { notice });
            }
        }
    }

    /// Ends all that was started for the user. A saved login goes on at the next start.
    pub async fn shut_down(&self) {
        let user = self.close(&mut *self.announced.lock().await).await;
        if let Some(user) = user
            && self.saved.remembering().await != Remembering::Available
        {
            self.discard(user.session.clone()).await;
        }
        let _ = tokio::time::timeout(LAST_WORDS, self.revoking.write()).await;
    }

    async fn sign_in(self: &Arc<Self>, record: Record) -> Result<()> {
        let mut announced = self.announced.lock().await;
        self.sign_out(&mut announced).await;
        self.begin(&mut announced, record).await.map(drop).map_err(|(error, _)| error)
    }

    /// A failure comes with the reason why the session ended, if it has one.
    async fn begin(
        self: &Arc<Self>,
        announced: &mut Option<Modules>,
        record: Record,
    ) -> Result<Arc<SignedIn>, (Error, Option<&'static str>)> {
        let Setup { data, vault, leases, clock, .. } = &self.setup;
        let session = Session::new(record, self.servers.clone(), self.saved.clone(), clock.clone());
        let opened = async {
            session.check_alive()?;
            // A token with no identity opens nothing: it is repaired here, or cleared below.
            let me = match session.identity() {
                Some(me) => me,
                None => Works(session.clone()).call(async |client| client.me().await).await?,
            };
            let user = SignedIn::open(session.clone(), me.clone(), data, vault, leases).await?;
            session.set_identity(&me).await;
            Ok(Arc::new(user))
        };
        let user = match opened.await {
            Ok(user) => user,
            Err(error) => return Err((error, self.discard(session).await)),
        };
        *self.current.lock() = Some(user.clone());
        self.announce(announced, &user).await;
        leases.acquire(None, Kind::Service, "保持登录").run(self.clone().supervise(user.clone()));
        Ok(user)
    }

    /// Follows a session until it ends.
    async fn supervise(self: Arc<Self>, user: Arc<SignedIn>) {
        let (mut health, mut identity) = (user.session.health.subscribe(), user.identity.subscribe());
        while self.settle(&user).await {
            let was_offline = matches!(*user.session.health.borrow(), Health::Offline(_));
            tokio::select! {
                _ = health.changed() => {}
                _ = identity.changed() => {}
                () = user.session.doubted.notified() => self.check_soon(user.clone()),
                () = tokio::time::sleep(if was_offline { OFFLINE_RETRY } else { IDLE_CHECK }) => {
                    if user.session.check_alive().is_ok() && was_offline {
                        self.check_soon(user.clone());
                    }
                }
            }
        }
    }

    /// Passes on what has become of the session. False once it is over.
    async fn settle(&self, user: &Arc<SignedIn>) -> bool {
        let mut announced = self.announced.lock().await;
        if !self.signed_in().is_ok_and(|current| Arc::ptr_eq(&current, user)) {
            return false;
        }
        let has_ended = matches!(*user.session.health.borrow(), Health::Ended(_));
        if has_ended {
            self.sign_out(&mut announced).await;
        } else {
            self.announce(&mut announced, user).await;
        }
        !has_ended
    }

    async fn announce(&self, announced: &mut Option<Modules>, user: &SignedIn) {
        let scope = user.scope();
        let me = works_wire::auth::Me { modules: scope.modules, ..user.identity.borrow().clone() };
        if announced.replace(scope.modules) != Some(scope.modules) {
            for observer in &self.setup.observers {
                observer.signed_in(scope.clone()).await;
            }
            user.outbox.wake();
        }
        let offline = match &*user.session.health.borrow() {
            Health::Offline(error) => Some(error.clone()),
            Health::Online | Health::Ended(_) => None,
        };
        if offline.is_none() && matches!(*self.view.borrow(), SessionView::SignedIn { offline: Some(_), .. })
        {
            user.outbox.wake();
        }
        let next = SessionView::SignedIn {
            user: Box::new(me.into()),
            server: (&user.session.place).into(),
            offline,
        };
        self.view.send_if_modified(|view| std::mem::replace(view, next.clone()) != next);
    }

    /// A failure shows in the session's health.
    fn check_soon(&self, user: Arc<SignedIn>) {
        let lease = self.setup.leases.acquire(None, Kind::Service, "核对登录状态");
        lease.run(async move { drop(user.reread_identity().await) });
    }

    async fn sign_out(&self, announced: &mut Option<Modules>) {
        // First, since a student may cut the power straight after clicking.
        if let Ok(user) = self.signed_in() {
            user.session.unsave().await;
        }
        let Some(user) = self.close(announced).await else { return };
        let notice = self.discard(user.session.clone()).await;
        self.view.send_replace(SessionView::SignedOut { notice });
    }

    /// Stops the user's work, and gives what it leaves in the outbox a moment to go.
    async fn close(&self, announced: &mut Option<Modules>) -> Option<Arc<SignedIn>> {
        let user = self.current.lock().take()?;
        *announced = None;
        for observer in &self.setup.observers {
            observer.signed_out().await;
        }
        if *user.session.health.borrow() == Health::Online {
            let _ = tokio::time::timeout(LAST_WORDS, user.outbox.send_all()).await;
        }
        Some(user)
    }

    /// The user is out here at once, whatever the server says. Returns why, if it was not their wish.
    async fn discard(&self, session: Arc<Session>) -> Option<&'static str> {
        session.end(None);
        session.unsave().await;
        let revoking = self.revoking.clone().read_owned().await;
        let health = session.health.borrow().clone();
        self.setup.leases.acquire(None, Kind::Service, "通知服务器退出登录").run(async move {
            session.revoke().await;
            drop(revoking);
        });
        if let Health::Ended(notice) = health { notice } else { None }
    }
}

#[cfg(test)]
mod tests;
