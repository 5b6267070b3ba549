use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response};
use url::Url;

use crate::auth::{Login, Logout, Me, Refresh, Tokens};
use crate::{Problem, ServerInfo};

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

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    base: Url,
}

impl Client {
    pub fn new(http: reqwest::Client, base: Url) -> Self {
        Self { http, base }
    }

    pub async fn server(&self) -> Result<ServerInfo> {
        Ok(send(self.request(Method::GET, "server")).await?.json().await?)
    }

    pub async fn login(&self, login: &Login) -> Result<Tokens> {
        Ok(send(self.request(Method::POST, "auth/login").json(login)).await?.json().await?)
    }

    pub async fn refresh(&self, refresh: &Refresh) -> Result<Tokens> {
        Ok(send(self.request(Method::POST, "auth/refresh").json(refresh)).await?.json().await?)
    }

    pub async fn logout(&self, logout: &Logout) -> Result<()> {
        send(self.request(Method::POST, "auth/logout").json(logout)).await.map(drop)
    }

    pub async fn me(&self, access_token: &str) -> Result<Me> {
        Ok(send(self.request(Method::GET, "auth/me").bearer_auth(access_token)).await?.json().await?)
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let url = format!("{}/api/{route}", self.base.as_str().trim_end_matches('/'));
        self.http.request(method, url).timeout(Duration::from_secs(30))
    }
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
