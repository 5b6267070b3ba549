//! Plugins and the data service.

use reqwest::{Method, Response};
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
}
