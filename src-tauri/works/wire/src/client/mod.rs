mod canvas;
mod learning;
mod plugins;
mod robot;
mod updates;
mod works;

use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response, header};
use serde::Serialize;
use serde::de::DeserializeOwned;
use url::Url;

use crate::auth::{
    CodeLogin, CodeRequest, CodeSent, Login, Logout, Me, Module, Password, PasswordChange, Recover, Recovery,
    Refresh, Ticket, Tokens,
};
use crate::points::{Balance, Usage};
use crate::profile::{Observation, ObservationSummary, Profile, ProfileUpdate};
use crate::saved::{Locker, SavedProject};
use crate::services::{Ability, GatewayToken, ModelTest, PickedModel, Services, Transcript, VendorDraft};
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

const LARGEST_JSON: usize = 64 << 20;

/// For small requests whose failure a person is waiting to hear of.
const BRIEF: Duration = Duration::from_secs(8);

/// For what waits on a vendor, and for a project on a slow network.
const SLOW: Duration = Duration::from_secs(120);
const TRANSFER: Duration = Duration::from_secs(60 * 60);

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

    /// The address of the console, signed in by a new ticket. A fragment reaches no server's log.
    pub async fn console_link(&self) -> Result<Url> {
        let Ticket { ticket } = read(self.request(Method::POST, "auth/ticket")).await?;
        let mut link = self.base.clone();
        link.set_path(&format!("{}/console/", self.base.path().trim_end_matches('/')));
        link.set_fragment(Some(&format!("ticket={ticket}")));
        Ok(link)
    }

    /// The base URL for an OpenAI client.
    pub fn gateway_url(&self) -> String {
        self.url("gateway/v1")
    }

    pub async fn gateway_token(&self) -> Result<GatewayToken> {
        read(self.request(Method::POST, "gateway/token").timeout(BRIEF)).await
    }

    pub async fn services(&self) -> Result<Services> {
        read(self.request(Method::GET, "admin/services")).await
    }

    pub async fn save_vendor(&self, id: &str, draft: &VendorDraft) -> Result<Services> {
        read(self.request(Method::PUT, &format!("admin/vendors/{id}")).json(draft)).await
    }

    pub async fn remove_vendor(&self, id: &str) -> Result<Services> {
        read(self.request(Method::DELETE, &format!("admin/vendors/{id}"))).await
    }

    pub async fn vendor_models(&self, id: &str) -> Result<Vec<String>> {
        read(self.request(Method::GET, &format!("admin/vendors/{id}/models")).timeout(SLOW)).await
    }

    pub async fn set_slot(&self, ability: Ability, models: &[PickedModel]) -> Result<Services> {
        let name = format!("{ability:?}").to_lowercase();
        read(self.request(Method::PUT, &format!("admin/slots/{name}")).json(models)).await
    }

    pub async fn test_model(&self, test: &ModelTest) -> Result<()> {
        send(self.post("admin/services/test", test).timeout(SLOW)).await.map(drop)
    }

    pub async fn balance(&self) -> Result<Balance> {
        read(self.request(Method::GET, "points")).await
    }

    pub async fn usage(&self, user_id: &str, days: u32) -> Result<Usage> {
        read(self.request(Method::GET, &format!("usage?userId={user_id}&days={days}"))).await
    }

    pub async fn transcribe(&self, module: Module, language: &str, wav: Vec<u8>) -> Result<Transcript> {
        let request = self
            .request(Method::POST, "speech/transcriptions")
            .query(&[("module", module)])
            .query(&[("language", language)]);
        read(request.header(header::CONTENT_TYPE, "audio/wav").body(wav).timeout(SLOW)).await
    }

    pub async fn locker(&self) -> Result<Locker> {
        read(self.request(Method::GET, "locker")).await
    }

    /// `replaces` is the hash of the saved project of this name, or empty if there should be none.
    pub async fn save_project(&self, name: &str, replaces: &str, zip: reqwest::Body) -> Result<SavedProject> {
        let request =
            self.request(Method::PUT, "saved-projects").query(&[("name", name), ("replaces", replaces)]);
        read(request.header(header::CONTENT_TYPE, "application/zip").body(zip).timeout(TRANSFER)).await
    }

    /// The reply's body is the ZIP, and its `ETag` that file's SHA-256.
    pub async fn download_project(&self, id: &str) -> Result<Response> {
        send(self.request(Method::GET, &format!("saved-projects/{id}")).timeout(TRANSFER)).await
    }

    pub async fn delete_project(&self, id: &str) -> Result<()> {
        send(self.request(Method::DELETE, &format!("saved-projects/{id}"))).await.map(drop)
    }

    fn url(&self, route: &str) -> String {
        format!("{}/api/{route}", self.base.as_str().trim_end_matches('/'))
    }

    fn post(&self, route: &str, body: &impl Serialize) -> RequestBuilder {
        self.request(Method::POST, route).json(body)
    }

    /// For a route with names in it that come from packages or from pages.
    fn below(&self, method: Method, parts: &[&str]) -> RequestBuilder {
        self.request(method, &parts.iter().map(|part| segment(part)).collect::<Vec<_>>().join("/"))
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let request = self.http.request(method, self.url(route)).timeout(Duration::from_secs(30));
        match &self.access_token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }
}

async fn read<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    Ok(within(LARGEST_JSON, send(request).await?).json().await?)
}

/// A typed address may be anyone's, and its reply endless. Reading past `bytes` fails like a broken connection.
pub fn within(bytes: usize, response: Response) -> Response {
    let limit = |body| reqwest::Body::wrap(http_body_util::Limited::new(body, bytes));
    http::Response::<reqwest::Body>::from(response).map(limit).into()
}

async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await?;
    match response.error_for_status_ref() {
        Ok(_) => Ok(response),
        Err(status) => Err(within(LARGEST_JSON, response)
            .json()
            .await
            .map_or(ClientError::Transport(status), ClientError::Refused)),
    }
}

/// A URL drops `.` and climbs at `..` however they are escaped. As a NUL, the server refuses them.
fn segment(part: &str) -> String {
    match part {
        "" | "." | ".." => "%00".into(),
        _ => percent_encoding::utf8_percent_encode(part, ESCAPED).to_string(),
    }
}

const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_one_segment() {
        for (name, escaped) in [("a-b_c", "a-b_c"), ("../a?b", "%2E%2E%2Fa%3Fb"), ("..", "%00"), ("", "%00")]
        {
            assert_eq!(super::segment(name), escaped);
        }
    }
}
