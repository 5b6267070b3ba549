//! Publishing.

use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde::Serialize;

use super::{BRIEF, Client, Result, SLOW, TRANSFER, read, send};
use crate::works::{LiveChange, NewWork, SourceFile, Submission, Verdict, VersionReview, Work};

fn as_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the contract's types have only text keys")
}

impl Client {
    /// The caller's own. `key` is empty for all of them.
    pub async fn own_works(&self, key: &str) -> Result<Vec<Work>> {
        read(self.request(Method::GET, "projects").query(&[("key", key)]).timeout(BRIEF)).await
    }

    pub async fn create_work(&self, details: &NewWork, cover: Vec<u8>) -> Result<Work> {
        let form = Form::new().text("details", as_json(details)).part("cover", Part::bytes(cover));
        read(self.request(Method::POST, "projects/with-cover").multipart(form).timeout(SLOW)).await
    }

    pub async fn submit_version(
        &self,
        work: &str,
        submission: &Submission,
        [source, build]: [reqwest::Body; 2],
    ) -> Result<Work> {
        let form = Form::new().text("submission", as_json(submission));
        let form = form.part("source", Part::stream(source)).part("build", Part::stream(build));
        read(self.below(Method::POST, &["projects", work, "versions"]).multipart(form).timeout(TRANSFER))
            .await
    }

    pub async fn work_cover(&self, work: &str) -> Result<Vec<u8>> {
        Ok(send(self.below(Method::GET, &["projects", work, "cover"])).await?.bytes().await?.into())
    }

    pub async fn set_live(&self, work: &str, change: &LiveChange) -> Result<Work> {
        read(self.below(Method::PUT, &["projects", work, "live"]).json(change)).await
    }

    pub async fn delete_work(&self, work: &str) -> Result<()> {
        send(self.below(Method::DELETE, &["projects", work])).await.map(drop)
    }

    pub async fn inspect_version(&self, work: &str, number: u32) -> Result<VersionReview> {
        read(self.below(Method::GET, &["projects", work, "versions", &number.to_string()])).await
    }

    pub async fn source_file(&self, work: &str, number: u32, path: &str) -> Result<SourceFile> {
        let request = self.below(Method::GET, &["projects", work, "versions", &number.to_string(), "source"]);
        read(request.query(&[("path", path)])).await
    }

    pub async fn review_version(&self, work: &str, number: u32, verdict: &Verdict) -> Result<Work> {
        read(
            self.below(Method::POST, &["projects", work, "versions", &number.to_string(), "review"])
                .json(verdict),
        )
        .await
    }
}
