use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response, header};
use serde::Serialize;
use serde::de::DeserializeOwned;
use url::Url;

use crate::auth::{
    CodeLogin, CodeRequest, CodeSent, Login, Logout, Me, Password, PasswordChange, Recover, Recovery,
    Refresh, Tokens,
};
use crate::profile::{Observation, ObservationSummary, Profile, ProfileUpdate};
use crate::{Page, Problem, ServerInfo};

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The server understood, and said no.
    #[error(transparent)]
    Refused(Problem),
    /// No answer came, or one that is not Works Square's. The request may have been carried out.
    #[error(transparent)]
    Transport(#[from] reqwest::Error),
}

type Result<T> = std::result::Result<T, ClientError>;

/// For small requests whose failure a person is waiting to hear of.
const BRIEF: Duration = Duration::from_secs(8);

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    base: Url,
    access_token: Option<String>,
}

impl Client {
    pub fn new(http: reqwest::Client, base: Url) -> Self {
        Self { http, base, access_token: None }
    }

    /// The same client, calling as the owner of `access_token`.
    #[must_use]
    pub fn signed_in(&self, access_token: &str) -> Self {
        Self { access_token: Some(access_token.to_owned()), ..self.clone() }
    }

    pub fn access_token(&self) -> Option<&str> {
        self.access_token.as_deref()
    }

    pub async fn server(&self) -> Result<ServerInfo> {
        read(self.request(Method::GET, "server").timeout(BRIEF)).await
    }

    pub async fn login(&self, login: &Login) -> Result<Tokens> {
        read(self.post("auth/login", login)).await
    }

    pub async fn send_code(&self, request: &CodeRequest) -> Result<CodeSent> {
        read(self.post("auth/sms/code", request)).await
    }

    pub async fn login_by_code(&self, login: &CodeLogin) -> Result<Tokens> {
        read(self.post("auth/sms/login", login)).await
    }

    pub async fn refresh(&self, refresh: &Refresh) -> Result<Tokens> {
        read(self.post("auth/refresh", refresh)).await
    }

    pub async fn logout(&self, logout: &Logout) -> Result<()> {
        send(self.post("auth/logout", logout).timeout(BRIEF)).await.map(drop)
    }

    pub async fn me(&self) -> Result<Me> {
        read(self.request(Method::GET, "auth/me").timeout(BRIEF)).await
    }

    pub async fn change_password(&self, change: &PasswordChange) -> Result<()> {
        send(self.post("auth/password", change)).await.map(drop)
    }

    pub async fn recover(&self, recover: &Recover) -> Result<Recovery> {
        read(self.post("auth/recover", recover)).await
    }

    pub async fn new_recovery_code(&self, password: &Password) -> Result<Recovery> {
        read(self.post("auth/recovery-code", password)).await
    }

    pub async fn update_profile(&self, update: &ProfileUpdate) -> Result<Profile> {
        read(self.request(Method::PUT, "profile").json(update)).await
    }

    pub async fn avatar(&self) -> Result<Vec<u8>> {
        Ok(send(self.request(Method::GET, "profile/avatar")).await?.bytes().await?.into())
    }

    pub async fn set_avatar(&self, webp: Vec<u8>) -> Result<Profile> {
        read(
            self.request(Method::PUT, "profile/avatar").header(header::CONTENT_TYPE, "image/webp").body(webp),
        )
        .await
    }

    pub async fn remove_avatar(&self) -> Result<Profile> {
        read(self.request(Method::DELETE, "profile/avatar")).await
    }

    /// `cursor` is empty for the first page.
    pub async fn observations(&self, cursor: &str) -> Result<Page<ObservationSummary>> {
        read(self.request(Method::GET, &format!("observations?cursor={cursor}"))).await
    }

    pub async fn observation(&self, user_id: &str, conversation_id: &str) -> Result<Observation> {
        read(self.request(Method::GET, &format!("observations/{user_id}/{conversation_id}"))).await
    }

    fn post(&self, route: &str, body: &impl Serialize) -> RequestBuilder {
        self.request(Method::POST, route).json(body)
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let url = format!("{}/api/{route}", self.base.as_str().trim_end_matches('/'));
        let request = self.http.request(method, url).timeout(Duration::from_secs(30));
        match &self.access_token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }
}

async fn read<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    Ok(send(request).await?.json().await?)
}

async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await?;
    match response.error_for_status_ref() {
        Ok(_) => Ok(response),
        Err(status) => {
            Err(response.json().await.map_or(ClientError::Transport(status), ClientError::Refused))
        }
    }
}
