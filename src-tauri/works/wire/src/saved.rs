//! Projects that users keep on the server, as ZIP files.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct SavedProject {
    pub id: String,
    pub user_id: String,
    /// Its owner's name.
    pub user_name: String,
    /// One user has one project of a name.
    pub name: String,
    /// Of the ZIP. A save names the one that it replaces.
    pub sha256: String,
    pub bytes: u64,
    /// Seconds since the Unix epoch.
    pub saved_at: i64,
}

/// A user's own projects, newest first, and their room in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Locker {
    pub projects: Vec<SavedProject>,
    pub used: u64,
    pub quota: u64,
}

impl Locker {
    pub fn project(&self, name: &str) -> Option<&SavedProject> {
        self.projects.iter().find(|project| project.name == name)
    }

    /// Why so many bytes cannot be saved under `name`, if they cannot.
    pub fn refusal(&self, name: &str, bytes: u64) -> Option<String> {
        let room =
            self.quota.saturating_sub(self.used - self.project(name).map_or(0, |replaced| replaced.bytes));
        let megabytes = room as f64 / f64::from(1 << 20);
        (bytes > room).then(|| format!("你在学校的空间只剩 {megabytes:.1} MB，放不下这个项目。请删除不再需要的已保存项目，或移走项目里的大文件。"))
    }
}
