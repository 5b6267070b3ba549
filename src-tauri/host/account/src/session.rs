//! One login's tokens, and the rules by which they slide and end.
//!
//! Only two things end a session by themselves: seven days without a touch, and its own server
//! refusing its refresh token. Every other failure is being offline.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::works::{Authority, explain};
use makelore_kernel::{Error, ErrorCode, Id, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, watch};
use works_wire::Client;
use works_wire::auth::{IDLE_SECONDS, Logout, Me, Refresh, Tokens};

use crate::Clock;
use crate::saved::Saved;
use crate::servers::{Place, Servers};

pub const RECORD: &str = "session";
const IDLE_NOTICE: &str = "你已经 7 天没有使用 Makelore 了。为了账号安全，请重新登录。";
const REFUSED_NOTICE: &str = "登录已经失效，可能是密码改过了，或者很久没有连上服务器。请重新登录。";
/// So that a token does not expire on its way to the server.
/// The start of 2026.
const EARLIEST_TRUE_MS: u64 = 1_767_225_600_000;
const EXPIRY_MARGIN_MS: u64 = 60_000;

/// What is saved between starts. Times are in milliseconds.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub place: Place,
    refresh_token: String,
    /// Made with the token and saved with it, so that even after a crash a repeat is known as one.
    operation_id: Id,
    touched_at: u64,
    /// As last heard, for starting offline.
    pub identity: Option<Me>,
    #[serde(skip)]
    access: Option<Access>,
}

#[derive(Clone)]
struct Access {
    token: String,
    expires_at: u64,
    /// The server allows for touches until then. Of a later one it must be told, by a refresh.
    covers_touches_until: u64,
}

impl Record {
    pub fn new(place: Place, tokens: Tokens, now: u64) -> Self {
        Self::touched_at(place, tokens, now, now)
    }

    fn touched_at(place: Place, tokens: Tokens, touched_at: u64, now: u64) -> Self {
        let lifetime = u64::from(tokens.expires_in) * 1000;
        let access = Some(Access {
            token: tokens.access_token,
            expires_at: now + lifetime,
            covers_touches_until: touched_at + lifetime,
        });
        Self {
            place,
            refresh_token: tokens.refresh_token,
            operation_id: Id::random(),
            touched_at,
            identity: None,
            access,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Health {
    Online,
    Offline(Error),
    /// With the reason, unless the user ended it.
    Ended(Option<&'static str>),
}

pub struct Session {
    pub place: Place,
    pub health: watch::Sender<Health>,
    /// Signalled when the user's switches, or what the server offers, may have changed.
    pub doubted: Notify,
    record: Mutex<Record>,
    /// Held during a refresh, so that many expired calls wait for one. It holds the last one's
    /// number and error, if that failed.
    refreshing: tokio::sync::Mutex<Option<(u64, Error)>>,
    refreshes_ended: std::sync::atomic::AtomicU64,
    /// Locked during a write, to keep them in order.
    is_saved: tokio::sync::Mutex<bool>,
    servers: Servers,
    saved: Saved,
    clock: Clock,
}

impl Session {
    pub fn new(record: Record, servers: Servers, saved: Saved, clock: Clock) -> Arc<Self> {
        Arc::new(Self {
            place: record.place.clone(),
            health: watch::Sender::new(Health::Online),
            doubted: Notify::new(),
            record: Mutex::new(record),
            refreshing: None.into(),
            refreshes_ended: 0.into(),
            is_saved: true.into(),
            servers,
            saved,
            clock,
        })
    }

    pub fn identity(&self) -> Option<Me> {
        self.record.lock().identity.clone()
    }

    pub async fn set_identity(&self, identity: &Me) {
        let earlier = self.record.lock().identity.replace(identity.clone());
        if earlier.as_ref() != Some(identity) {
            self.save().await;
        }
    }

    /// The user is there. A touch that comes too late revives nothing.
    pub async fn touch(&self) -> Result<()> {
        self.check_alive()?;
        self.record.lock().touched_at = (self.clock)();
        self.save().await;
        Ok(())
    }

    pub fn check_alive(&self) -> Result<()> {
        if self.idle_seconds() >= IDLE_SECONDS {
            self.end(Some(IDLE_NOTICE));
        }
        if self.has_ended() { Err(Error::signed_out()) } else { Ok(()) }
    }

    /// The first reason stands.
    pub fn end(&self, notice: Option<&'static str>) {
        self.set_health(Health::Ended(notice));
    }

    /// Removes it from the disk for good. It works on in memory until it ends.
    pub async fn unsave(&self) {
        let mut is_saved = self.is_saved.lock().await;
        *is_saved = false;
        self.saved.remove(RECORD).await;
    }

    /// Tells the server, where it would otherwise only expire.
    pub async fn revoke(&self) {
        let logout = Logout { refresh_token: self.record.lock().refresh_token.clone() };
        let told = async { self.own_server().await?.logout(&logout).await.map_err(explain) };
        if let Err(error) = told.await {
            tracing::warn!(detail = error.detail, "the server did not hear of the logout");
        }
    }

    fn has_ended(&self) -> bool {
        matches!(*self.health.borrow(), Health::Ended(_))
    }

    fn set_health(&self, next: Health) {
        self.health.send_if_modified(|health| {
            !matches!(health, Health::Ended(_)) && std::mem::replace(health, next.clone()) != next
        });
    }

    fn idle_seconds(&self) -> u32 {
        let (now, touched_at) = ((self.clock)(), &mut self.record.lock().touched_at);
        // A computer with a flat battery starts years ago, and has its clock set once it is online.
        if *touched_at < EARLIEST_TRUE_MS && now >= EARLIEST_TRUE_MS {
            *touched_at = now;
        }
        (now.saturating_sub(*touched_at) / 1000).try_into().unwrap_or(u32::MAX)
    }

    async fn save(&self) {
        let is_saved = self.is_saved.lock().await;
        let record = self.record.lock().clone();
        if *is_saved {
            self.saved.write(RECORD, &record).await;
        }
    }

    /// At home, or after a router's restart, the school's address may be another server's.
    async fn own_server(&self) -> Result<Client> {
        let (place, _, client) = self.servers.identify(self.place.address.clone()).await?;
        if place == self.place {
            return Ok(client);
        }
        if place.address.is_none() {
            self.end(Some(REFUSED_NOTICE));
        }
        Err(Error::new(
            ErrorCode::Unreachable,
            "这个地址上现在是另一台服务器。请回到原来的网络，或退出登录后重新选择服务器。",
        ))
    }

    async fn access_token(&self, refused: Option<&str>) -> Result<String> {
        use std::sync::atomic::Ordering::SeqCst;
        let asked_after = self.refreshes_ended.load(SeqCst);
        let mut last_failure = self.refreshing.lock().await;
        self.check_alive()?;
        let Record { access, touched_at, .. } = self.record.lock().clone();
        let is_good = |access: &Access| {
            Some(access.token.as_str()) != refused
                && (self.clock)() + EXPIRY_MARGIN_MS < access.expires_at
                && touched_at <= access.covers_touches_until
        };
        if let Some(access) = access.filter(is_good) {
            return Ok(access.token);
        }
        // Those who waited share a failure too, instead of each waiting out a timeout in turn.
        if let Some((_, error)) = last_failure.as_ref().filter(|(number, _)| *number > asked_after) {
            return Err(error.clone());
        }
        let outcome = self.refresh().await;
        let number = self.refreshes_ended.fetch_add(1, SeqCst) + 1;
        *last_failure = outcome.as_ref().err().map(|error| (number, error.clone()));
        outcome
    }

    /// Safe to cancel: the next try repeats this one.
    async fn refresh(&self) -> Result<String> {
        let client = self.own_server().await?;
        let Record { refresh_token, operation_id, touched_at: reported, .. } = self.record.lock().clone();
        let refresh = Refresh {
            refresh_token,
            operation_id: operation_id.to_string(),
            idle_seconds: self.idle_seconds(),
        };
        let tokens = client.refresh(&refresh).await.map_err(explain).inspect_err(|error| {
            if error.code == ErrorCode::SignedOut {
                self.end(Some(REFUSED_NOTICE));
            }
        })?;
        let access_token = tokens.access_token.clone();
        {
            let mut record = self.record.lock();
            let (touched_at, identity) = (record.touched_at, record.identity.take());
            *record = Record {
                touched_at,
                identity,
                ..Record::touched_at(self.place.clone(), tokens, reported, (self.clock)())
            };
        }
        self.save().await;
        Ok(access_token)
    }
}

impl Authority for Session {
    fn client<'a>(&'a self, refused: Option<&'a Client>) -> BoxFuture<'a, Result<Client>> {
        async move {
            let token = self.access_token(refused.and_then(Client::access_token)).await?;
            Ok(self.servers.client(self.place.address.as_ref()).await?.signed_in(&token))
        }
        .boxed()
    }

    fn address(&self) -> Option<&url::Url> {
        self.place.address.as_ref()
    }

    fn doubt(&self) {
        self.doubted.notify_one();
    }

    fn report(&self, failure: Option<&Error>) {
        if failure.is_some_and(|error| error.code == ErrorCode::Forbidden) {
            self.doubt();
        }
        let offline = failure.filter(|error| error.code == ErrorCode::Unreachable);
        self.set_health(offline.cloned().map_or(Health::Online, Health::Offline));
    }
}
