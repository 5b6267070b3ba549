//! A user who is signed in: their session, their folder, and their profile.

use std::path::Path;
use std::sync::Arc;

use futures::{FutureExt, StreamExt};
use makelore_kernel::account::{AccountScope, DATABASE_FILE, account_folder};
use makelore_kernel::bridge::{Api, Events, latest, until};
use makelore_kernel::database::Database;
use makelore_kernel::lease::{Kind, Lease, Leases};
use makelore_kernel::vault::Vault;
use makelore_kernel::works::Works;
use makelore_kernel::{Error, Id, Result, blocking, fs, picture};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, watch};
use ts_rs::TS;
use works_wire::auth::{Me, Role};
use works_wire::profile::{Details, Profile, ProfileUpdate};
use works_wire::{Client, ClientError};

use crate::outbox::{Outbox, OutboxView, Recorded};
use crate::session::{Health, Session};

const AVATAR_FILE: &str = "avatar.webp";

pub struct SignedIn {
    pub(crate) session: Arc<Session>,
    pub(crate) identity: watch::Sender<Me>,
    pub(crate) outbox: Arc<Outbox>,
    scope: AccountScope,
    /// Held while the server is asked who the user is, so that an older answer cannot land last.
    asking: Mutex<()>,
    _sending: Lease,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct ObservationRef {
    conversation_id: String,
}

impl SignedIn {
    pub(crate) async fn open(
        session: Arc<Session>,
        me: Me,
        data: &Path,
        vault: &Vault,
        leases: &Leases,
    ) -> Result<Self> {
        let (server_id, user_id) = (session.place.id.clone(), Id::try_from(me.id.clone())?);
        let relative = account_folder(&server_id, &user_id);
        let folder = data.join(&relative);
        let folder = blocking(move || fs::create_private_folder(&folder).map(|()| folder)).await?;
        let (database, works) = (Database::open(folder.join(DATABASE_FILE)).await?, Works(session.clone()));
        let outbox = Arc::new(Outbox::open(database.clone(), works.clone()).await?);
        let sending = leases.acquire(None, Kind::Service, "问答同步");
        sending.spawn(outbox.clone().keep_sending());
        let identity = watch::Sender::new(me.clone());
        let scope = AccountScope {
            identity: identity.subscribe(),
            is_local: session.place.address.is_none(),
            server_id,
            user_id,
            username: me.username.clone(),
            is_owner: session.place.address.is_none() && me.role == Role::Admin,
            modules: me.modules,
            vault: vault.of_folder(&relative),
            observations: outbox.clone(),
            folder,
            database,
            works,
        };
        Ok(Self { session, identity, outbox, scope, asking: Mutex::default(), _sending: sending })
    }

    pub fn api() -> Api<Self> {
        Api::default()
            .stream("profile.watch", Self::watch_profile)
            .command("profile.save", Self::save_profile)
            .download("profile.avatar", Self::avatar)
            .upload("profile.setAvatar", Self::set_avatar)
            .command("profile.removeAvatar", Self::remove_avatar)
            .stream("sync.watch", Self::watch_outbox)
            .command("sync.read", Self::read_outbox)
            .command("sync.retry", Self::retry_outbox)
    }

    pub(crate) fn scope(&self) -> AccountScope {
        AccountScope { modules: self.identity.borrow().modules, ..self.scope.clone() }
    }

    pub(crate) fn works(&self) -> &Works {
        &self.scope.works
    }

    pub(crate) async fn reread_identity(&self) -> Result<()> {
        let _in_order = self.asking.lock().await;
        let me = self.works().call(async |client| client.me().await).await?;
        self.set_identity(me).await;
        Ok(())
    }

    async fn set_identity(&self, me: Me) {
        self.session.set_identity(&me).await;
        self.identity.send_if_modified(|known| std::mem::replace(known, me.clone()) != me);
    }

    async fn change_profile<Reply: Future<Output = Result<Profile, ClientError>>>(
        &self,
        request: impl Fn(Client) -> Reply,
    ) -> Result<()> {
        let _in_order = self.asking.lock().await;
        let profile = self.works().call(request).await?;
        let me = Me { profile, ..self.identity.borrow().clone() };
        self.set_identity(me).await;
        Ok(())
    }

    /// No stream goes on showing one user's data to the next.
    fn while_signed_in<T: Send + 'static>(&self, events: Events<T>) -> Events<T> {
        let mut health = self.session.health.subscribe();
        let ended = async move { health.wait_for(|health| matches!(health, Health::Ended(_))).await.is_ok() };
        until(events, ended.map(|_| Error::signed_out()).boxed())
    }

    async fn watch_profile(self: Arc<Self>, (): ()) -> Result<Events<Profile>> {
        Ok(self.while_signed_in(latest(self.identity.subscribe()).map(|me| Ok(me.profile)).boxed()))
    }

    async fn save_profile(self: Arc<Self>, details: Details) -> Result<()> {
        let update = &ProfileUpdate { details: Some(details), ..ProfileUpdate::default() };
        self.change_profile(|client| async move { client.update_profile(update).await }).await
    }

    /// From the disk while that is the current one, so that it shows offline too.
    async fn avatar(self: Arc<Self>, (): ()) -> Result<Vec<u8>> {
        let (path, wanted) =
            (self.scope.folder.join(AVATAR_FILE), self.identity.borrow().profile.avatar.clone());
        let kept = blocking(move || fs::read(&path)).await.ok().flatten();
        if let Some(webp) = kept.filter(|webp| Some(hex::encode(Sha256::digest(webp))) == wanted) {
            return Ok(webp);
        }
        let webp = self.works().call(async |client| client.avatar().await).await?;
        self.keep_avatar(webp.clone()).await.map(|()| webp)
    }

    async fn keep_avatar(&self, webp: Vec<u8>) -> Result<()> {
        let path = self.scope.folder.join(AVATAR_FILE);
        blocking(move || fs::write(&path, &webp)).await
    }

    async fn set_avatar(self: Arc<Self>, (): (), picture: Vec<u8>) -> Result<()> {
        let webp = &blocking(move || picture::avatar(&picture)).await?;
        self.change_profile(|client| async move { client.set_avatar(webp.clone()).await }).await?;
        self.keep_avatar(webp.clone()).await
    }

    async fn remove_avatar(self: Arc<Self>, (): ()) -> Result<()> {
        self.change_profile(|client| async move { client.remove_avatar().await }).await?;
        blocking(move || fs::remove(&self.scope.folder.join(AVATAR_FILE))).await
    }

    async fn watch_outbox(self: Arc<Self>, (): ()) -> Result<Events<OutboxView>> {
        Ok(self.while_signed_in(self.outbox.clone().watch()))
    }

    async fn read_outbox(self: Arc<Self>, wanted: ObservationRef) -> Result<Recorded> {
        self.outbox.read(wanted.conversation_id).await
    }

    async fn retry_outbox(self: Arc<Self>, (): ()) -> Result<()> {
        self.outbox.retry().await
    }
}
