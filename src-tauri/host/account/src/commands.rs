//! The login page's commands, and those that keep a session going.

use std::sync::Arc;

use futures::StreamExt;
use makelore_kernel::bridge::{Api, Events, latest};
use makelore_kernel::secret::Secret;
use makelore_kernel::works::explain;
use makelore_kernel::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use works_wire::auth::{
    CodeLogin, CodeRequest, CodeSent, Login, Password, PasswordChange, Recover, Recovery, name_key,
};

use crate::Account;
use crate::saved::Remembering;
use crate::servers::{self, Choice};
use crate::session::Record;
use crate::view::SessionView;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ServerStatus {
    /// `null` for the embedded server.
    address: Option<String>,
    insecure: bool,
    /// Schools' addresses that were used before.
    recent: Vec<String>,
    /// Why the chosen server cannot be reached.
    problem: Option<Error>,
    needs_first_account: bool,
    sms: bool,
    remembering: Remembering,
    remembered_username: Option<String>,
}

#[derive(Deserialize, TS)]
struct ServerChoice {
    address: Option<String>,
}

#[derive(Deserialize, TS)]
struct Credentials {
    username: String,
    /// `null` for the remembered one.
    password: Option<Secret>,
    #[ts(optional)]
    remember: Option<bool>,
}

#[derive(Deserialize, TS)]
struct RecoveryAttempt {
    code: Secret,
    password: Secret,
}

impl Account {
    pub fn api() -> Api<Self> {
        Api::default()
            .stream("account.session", Self::watch_session)
            .command("account.server", Self::server_status)
            .command("account.chooseServer", Self::choose_server)
            .command("account.createFirst", Self::create_first)
            .command("account.login", Self::login)
            .command("account.sendCode", Self::send_code)
            .command("account.loginByCode", Self::login_by_code)
            .command("account.changePassword", Self::change_password)
            .command("account.recover", Self::recover)
            .command("account.newRecoveryCode", Self::new_recovery_code)
            .command("account.touch", Self::touch)
            .command("account.check", Self::check)
            .command("account.logout", Self::logout)
    }

    async fn watch_session(self: Arc<Self>, (): ()) -> Result<Events<SessionView>> {
        Ok(latest(self.view.subscribe()).map(Ok).boxed())
    }

    async fn server_status(self: Arc<Self>, (): ()) -> Result<ServerStatus> {
        // An unreadable choice is the `problem` below, and the page must still offer another.
        let Choice { address, recent } = self.servers.choice().await.unwrap_or_default();
        let mut status = ServerStatus {
            address: address.as_ref().map(servers::shown),
            insecure: servers::is_insecure(address.as_ref()),
            recent: recent.iter().map(servers::shown).collect(),
            problem: None,
            needs_first_account: false,
            sms: false,
            remembering: self.saved.remembering().await,
            remembered_username: None,
        };
        match self.servers.chosen().await {
            Ok((place, info, _)) => {
                status.needs_first_account = place.address.is_none() && !info.has_administrator;
                status.sms = info.sms;
                status.remembered_username = self.saved.password(&place).await.map(|login| login.username);
            }
            Err(error) => status.problem = Some(error),
        }
        Ok(status)
    }

    async fn choose_server(self: Arc<Self>, choice: ServerChoice) -> Result<ServerStatus> {
        if self.signed_in().is_ok() {
            return Err(Error::new(ErrorCode::Conflict, "登录之后不能更换服务器。请先退出登录。"));
        }
        self.servers.choose(choice.address.as_deref()).await?;
        self.server_status(()).await
    }

    async fn create_first(self: Arc<Self>, credentials: Credentials) -> Result<Recovery> {
        let password = credentials.password.as_ref().map_or("", Secret::expose).to_owned();
        let recovery = self
            .servers
            .local
            .create_first_administrator(Login { username: credentials.username.clone(), password })
            .await?;
        // The account exists now, and this is the only time that its code can be shown.
        let signed_in = async {
            self.servers.choose(None).await?;
            self.clone().login(credentials).await
        };
        if let Err(error) = signed_in.await {
            tracing::warn!(%error, "cannot sign in to the new account");
        }
        Ok(recovery)
    }

    async fn login(self: Arc<Self>, Credentials { username, password, remember }: Credentials) -> Result<()> {
        let (place, _, client) = self.servers.chosen().await?;
        let login = match password {
            Some(password) => Login { username, password: password.expose().to_owned() },
            None => {
                let remembered = self
                    .saved
                    .password(&place)
                    .await
                    .filter(|login| name_key(&login.username) == name_key(&username));
                remembered
                    .ok_or(Error::new(ErrorCode::WrongCredentials, "没有记住这个账号的密码。请输入密码。"))?
            }
        };
        let tokens = client.login(&login).await.map_err(explain)?;
        self.sign_in(Record::new(place.clone(), tokens, (self.setup.clock)())).await?;
        // Where the box is off, leaving it unticked is not the user's choice.
        if self.saved.remembering().await == Remembering::Available {
            self.saved.set_password(&place, Some(&login).filter(|_| remember == Some(true))).await;
        }
        Ok(())
    }

    async fn send_code(self: Arc<Self>, request: CodeRequest) -> Result<CodeSent> {
        self.servers.chosen().await?.2.send_code(&request).await.map_err(explain)
    }

    async fn login_by_code(self: Arc<Self>, login: CodeLogin) -> Result<()> {
        let (place, _, client) = self.servers.chosen().await?;
        let tokens = client.login_by_code(&login).await.map_err(explain)?;
        self.sign_in(Record::new(place, tokens, (self.setup.clock)())).await
    }

    async fn change_password(self: Arc<Self>, change: PasswordChange) -> Result<()> {
        let (user, change) = (self.signed_in()?, &change);
        user.works().call(|client| async move { client.change_password(change).await }).await?;
        let login = Login { username: user.scope().username, password: change.password.clone() };
        self.saved.password_changed(&user.session.place, &login).await;
        Ok(())
    }

    async fn recover(self: Arc<Self>, attempt: RecoveryAttempt) -> Result<Recovery> {
        let (place, _, client) = self.servers.identify(None).await?;
        let recover = Recover {
            recovery_code: attempt.code.expose().to_owned(),
            password: attempt.password.expose().to_owned(),
        };
        let recovery = client.recover(&recover).await.map_err(explain)?;
        self.saved
            .password_changed(
                &place,
                &Login { username: recovery.username.clone(), password: recover.password },
            )
            .await;
        Ok(recovery)
    }

    async fn new_recovery_code(self: Arc<Self>, password: Password) -> Result<Recovery> {
        let password = &password;
        self.signed_in()?.works().call(|client| async move { client.new_recovery_code(password).await }).await
    }

    /// Does nothing when nobody is signed in.
    async fn touch(self: Arc<Self>, (): ()) -> Result<()> {
        let Ok(user) = self.signed_in() else { return Ok(()) };
        match user.session.touch().await {
            Ok(()) => self.check_soon(user),
            Err(_) => drop(self.settle(&user).await),
        }
        Ok(())
    }

    async fn check(self: Arc<Self>, (): ()) -> Result<()> {
        let user = self.signed_in()?;
        let outcome = user.reread_identity().await;
        self.settle(&user).await;
        outcome
    }

    async fn logout(self: Arc<Self>, (): ()) -> Result<()> {
        self.sign_out(&mut *self.announced.lock().await).await;
        Ok(())
    }
}
