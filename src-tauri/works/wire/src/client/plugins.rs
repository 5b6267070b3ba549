//! Plugins and the data service. Names come from packages and from pages, so each is escaped.

use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;

use super::{BRIEF, Client, Result, SLOW, read, send};
use crate::Page;
use crate::plugins::{DataDocument, DataUsage, HostedCall, HostedReply, LibraryEntry, PluginKey, Release};

impl Client {
    pub async fn plugin_key(&self) -> Result<PluginKey> {
        read(self.request(Method::GET, "plugins/key").timeout(BRIEF)).await
    }

    pub async fn plugin_catalog(&self) -> Result<Vec<Release>> {
        read(self.request(Method::GET, "plugins").timeout(BRIEF)).await
    }

    pub async fn plugin_library(&self) -> Result<Vec<LibraryEntry>> {
        read(self.request(Method::GET, "plugins/library").timeout(BRIEF)).await
    }

    pub async fn set_in_library(&self, plugin_id: &str, in_library: bool) -> Result<()> {
        let method = if in_library { Method::PUT } else { Method::DELETE };
        send(self.below(method, &["plugins", "library", plugin_id]).timeout(BRIEF)).await.map(drop)
    }

    pub async fn release_archive(&self, id: &str) -> Result<Response> {
        send(self.below(Method::GET, &["plugins", "releases", id, "archive"]).timeout(SLOW)).await
    }

    pub async fn call_hosted(&self, release_id: &str, tool: &str, call: &HostedCall) -> Result<HostedReply> {
        read(self.below(Method::POST, &["plugins", "releases", release_id, "tools", tool]).json(call)).await
    }

    pub async fn data_usage(&self) -> Result<DataUsage> {
        read(self.request(Method::GET, "data")).await
    }

    /// One collection's documents or, without one, all that the project has.
    pub async fn clear_data(&self, project_key: &str, collection: Option<&str>) -> Result<()> {
        let parts: Vec<_> = ["data", project_key].into_iter().chain(collection).collect();
        send(self.below(Method::DELETE, &parts)).await.map(drop)
    }

    pub async fn documents(&self, key: &str, collection: &str, cursor: &str) -> Result<Page<DataDocument>> {
        read(self.below(Method::GET, &["data", key, collection]).query(&[("cursor", cursor)])).await
    }

    pub async fn document(&self, key: &str, collection: &str, id: &str) -> Result<Option<DataDocument>> {
        read(self.below(Method::GET, &["data", key, collection, id])).await
    }

    pub async fn put_document(
        &self,
        key: &str,
        collection: &str,
        id: &str,
        value: &Value,
    ) -> Result<DataDocument> {
        read(self.below(Method::PUT, &["data", key, collection, id]).json(value)).await
    }

    pub async fn delete_document(&self, key: &str, collection: &str, id: &str) -> Result<()> {
        send(self.below(Method::DELETE, &["data", key, collection, id])).await.map(drop)
    }

    fn below(&self, method: Method, parts: &[&str]) -> RequestBuilder {
        self.request(method, &parts.iter().map(|part| segment(part)).collect::<Vec<_>>().join("/"))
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
