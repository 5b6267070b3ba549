//! Learning. Ids go into paths as they are, so callers pass only checked ones.

use reqwest::{Method, Response, header};
use url::Url;

use super::{Client, Result, read, send};
use crate::learning::{Lesson, LessonPage, LessonQuery};

impl Client {
    pub async fn lessons(&self, query: &LessonQuery) -> Result<LessonPage> {
        read(self.request(Method::GET, "learning/projects").query(query)).await
    }

    pub async fn lesson(&self, id: &str) -> Result<Lesson> {
        read(self.request(Method::GET, &format!("learning/projects/{id}"))).await
    }

    pub async fn lesson_picture(&self, id: &str, picture_id: &str) -> Result<Vec<u8>> {
        let request = self.request(Method::GET, &format!("learning/projects/{id}/pictures/{picture_id}"));
        Ok(send(request).await?.bytes().await?.into())
    }

    /// The archive from the byte `from` on, or a redirect for [`Client::follow`]. Neither has a deadline.
    pub async fn lesson_archive(&self, id: &str, sha256: &str, from: u64) -> Result<Response> {
        let request =
            self.http.get(self.url(&format!("learning/projects/{id}/archive"))).query(&[("sha256", sha256)]);
        send(resuming(
            self.access_token.iter().fold(request, |request, token| request.bearer_auth(token)),
            from,
        ))
        .await
    }

    /// Without the token.
    pub async fn follow(&self, url: Url, from: u64) -> Result<Response> {
        send(resuming(self.http.get(url), from)).await
    }
}

fn resuming(request: reqwest::RequestBuilder, from: u64) -> reqwest::RequestBuilder {
    if from == 0 { request } else { request.header(header::RANGE, format!("bytes={from}-")) }
}
