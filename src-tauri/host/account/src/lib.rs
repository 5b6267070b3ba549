//! Signing in to Works Square. Tokens stay here: the interface learns only who is signed in.

mod server;

use std::path::PathBuf;
use std::sync::Arc;

use futures::StreamExt;
use makelore_kernel::account::{AccountObserver, AccountScope};
use makelore_kernel::bridge::{Api, Events, latest};
use makelore_kernel::database::Database;
use makelore_kernel::http::Http;
use makelore_kernel::secret::Secret;
use makelore_kernel::{Id, Module, Result, blocking, fs};
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, watch};
use ts_rs::TS;
use works_wire::Client;
use works_wire::auth::{Login, Logout, Me, Role};

use server::explain;
pub use server::{LocalServer, refusal};

#[derive(Clone, Serialize, TS)]
#[serde(tag = "state", rename_all = "camelCase")]
enum Session {
    SignedOut,
    SignedIn { user: User },
}

#[derive(Clone, Serialize, TS)]
struct User {
    id: Id,
    username: String,
    admin: bool,
    /// The modules that the server lets this user open.
    modules: Vec<Module>,
}

#[derive(Deserialize, TS)]
struct Credentials {
    username: String,
    password: Secret,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ServerStatus {
    needs_first_account: bool,
}

pub struct Account {
    server: Arc<dyn LocalServer>,
    http: Http,
    /// Holds `<server id>/<user id>/`.
    accounts_folder: PathBuf,
    observers: Vec<Arc<dyn AccountObserver>>,
    session: watch::Sender<Session>,
    /// Locked for the whole of a login or logout, so that observers hear of one at a time.
    refresh_token: Mutex<Option<String>>,
}

impl Account {
    pub fn new(
        server: Arc<dyn LocalServer>,
        http: Http,
        accounts_folder: PathBuf,
        observers: Vec<Arc<dyn AccountObserver>>,
    ) -> Self {
        let session = watch::Sender::new(Session::SignedOut);
        Self { server, http, accounts_folder, observers, session, refresh_token: Mutex::new(None) }
    }

    pub fn api() -> Api<Self> {
        Api::default()
            .command("account.server", Self::server_status)
            .command("account.createFirst", Self::create_first)
            .command("account.login", Self::login)
            .command("account.logout", Self::logout)
            .stream("account.session", Self::watch_session)
    }

    /// Ends the session and all that features started for it.
    pub async fn sign_out(&self) {
        self.end_session(&mut *self.refresh_token.lock().await).await;
    }

    async fn client(&self) -> Result<Client> {
        let url = self.server.url().await?;
        Ok(Client::new(self.http.client_for(&url)?, url))
    }

    async fn server_status(self: Arc<Self>, (): ()) -> Result<ServerStatus> {
        let info = self.client().await?.server().await.map_err(explain)?;
        Ok(ServerStatus { needs_first_account: !info.has_administrator })
    }

    async fn create_first(self: Arc<Self>, credentials: Credentials) -> Result<()> {
        self.server.create_first_administrator(credentials.to_login()).await?;
        self.login(credentials).await
    }

    async fn login(self: Arc<Self>, credentials: Credentials) -> Result<()> {
        let mut refresh_token = self.refresh_token.lock().await;
        let client = self.client().await?;
        let server_id = Id::try_from(client.server().await.map_err(explain)?.id)?;
        let tokens = client.login(&credentials.to_login()).await.map_err(explain)?;
        let user = User::try_from(client.me(&tokens.access_token).await.map_err(explain)?)?;

        self.end_session(&mut refresh_token).await;
        *refresh_token = Some(tokens.refresh_token);
        if let Err(error) = self.open_account(&server_id, &user).await {
            self.end_session(&mut refresh_token).await;
            return Err(error);
        }
        self.session.send_replace(Session::SignedIn { user });
        Ok(())
    }

    async fn open_account(&self, server_id: &Id, user: &User) -> Result<()> {
        let folder = self.accounts_folder.join(server_id.as_str()).join(user.id.as_str());
        let folder = blocking(move || fs::create_private_folder(&folder).map(|()| folder)).await?;
        let database = Database::open(folder.join("account.db")).await?;
        let scope = AccountScope { folder, database, modules: user.modules.clone() };
        for observer in &self.observers {
            observer.signed_in(scope.clone()).await;
        }
        Ok(())
    }

    async fn logout(self: Arc<Self>, (): ()) -> Result<()> {
        self.sign_out().await;
        Ok(())
    }

    async fn end_session(&self, refresh_token: &mut Option<String>) {
        let Some(refresh_token) = refresh_token.take() else { return };
        self.session.send_replace(Session::SignedOut);
        for observer in &self.observers {
            observer.signed_out().await;
        }
        // The user is out here whatever the server says; there, the session expires by itself.
        let told = async { self.client().await?.logout(&Logout { refresh_token }).await.map_err(explain) };
        if let Err(error) = told.await {
            tracing::warn!(detail = error.detail, "the server did not hear of the logout");
        }
    }

    async fn watch_session(self: Arc<Self>, (): ()) -> Result<Events<Session>> {
        Ok(latest(self.session.subscribe()).map(Ok).boxed())
    }
}

impl Credentials {
    fn to_login(&self) -> Login {
        Login { username: self.username.clone(), password: self.password.expose().to_owned() }
    }
}

impl TryFrom<Me> for User {
    type Error = makelore_kernel::Error;

    fn try_from(me: Me) -> Result<Self> {
        let switches = [
            (Module::Code, me.modules.code),
            (Module::Canvas, me.modules.canvas),
            (Module::Robot, me.modules.robot),
            (Module::Learning, me.modules.learning),
        ];
        Ok(Self {
            id: me.id.try_into()?,
            username: me.username,
            admin: me.role == Role::Admin,
            modules: switches.into_iter().filter_map(|(module, open)| open.then_some(module)).collect(),
        })
    }
}
