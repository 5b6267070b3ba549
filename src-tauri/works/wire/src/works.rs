//! Works: projects that their authors submit, and that anyone with the link can open once they are approved.
//! `docs/publishing.md` is the contract.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

pub const LARGEST_COVER: usize = 5 << 20;
pub const LONGEST_TITLE: usize = 40;
pub const LONGEST_SUMMARY: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum WorkKind {
    Game,
    #[serde(other)]
    App,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewWork {
    /// The same again gives the work that it made.
    pub operation_id: String,
    /// Names the project among its author's, on any computer.
    pub key: String,
    pub kind: WorkKind,
    pub title: String,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub id: String,
    pub key: String,
    pub kind: WorkKind,
    pub title: String,
    pub summary: String,
    pub author_id: String,
    pub author_name: String,
    /// Seconds since the Unix epoch, as are the other times.
    pub created_at: i64,
    pub live_version: Option<u32>,
    /// It answers only while a version is live. `null` where the server has no listener for works.
    pub link: Option<String>,
    /// Why a reviewer withdrew it. Its author cannot bring it back.
    pub taken_down: Option<String>,
    /// Whether the caller may.
    pub can_review: bool,
    /// Newest first.
    pub versions: Vec<WorkVersion>,
}

impl Work {
    pub fn next_number(&self) -> u32 {
        self.versions.first().map_or(1, |newest| newest.number + 1)
    }

    pub fn version(&self, number: u32) -> Option<&WorkVersion> {
        self.versions.iter().find(|version| version.number == number)
    }

    pub fn is_pending(&self) -> bool {
        self.versions.first().is_some_and(|newest| newest.status == VersionStatus::Pending)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkVersion {
    pub number: u32,
    pub status: VersionStatus,
    /// The reviewer's words.
    pub reason: String,
    pub reviewed_by: String,
    pub submitted_at: i64,
    pub reviewed_at: Option<i64>,
    /// Of both archives.
    pub bytes: u64,
    pub source_sha256: String,
    pub build_sha256: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum VersionStatus {
    Pending,
    Approved,
    Rejected,
    /// A newer one came before its review.
    #[serde(other)]
    Superseded,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Submission {
    /// The same again makes no second version.
    pub operation_id: String,
    /// One more than the work's newest.
    pub number: u32,
    pub manifest: WorkManifest,
}

/// What the author's computer says of the two archives. The server believes none of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkManifest {
    pub format: u32,
    pub source: ArchiveListing,
    pub build: ArchiveListing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ArchiveListing {
    pub sha256: String,
    pub bytes: u64,
    pub files: Vec<ListedFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct ListedFile {
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct LiveChange {
    /// An approved version, or `null` to withdraw the work.
    pub version: Option<u32>,
    /// The live version that the caller saw.
    pub expected: Option<u32>,
    /// From a reviewer who withdraws another's work.
    #[serde(default)]
    #[ts(optional)]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "WorkVerdict")]
pub struct Verdict {
    pub approve: bool,
    #[serde(default)]
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct VersionReview {
    /// Where this version runs, for an hour.
    pub preview_url: Option<String>,
    /// The last approved version before it.
    pub compared_with: Option<u32>,
    pub files: Vec<SourceEntry>,
    /// All that its link would serve. The author built them, so they need not come from that source.
    pub build_files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct SourceEntry {
    pub path: String,
    pub bytes: u64,
    pub change: Option<SourceChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum SourceChange {
    Added,
    Modified,
    Removed,
}

/// One file, in the version that it is compared with and in this one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct SourceFile {
    pub before: Option<String>,
    pub after: Option<String>,
    /// If not, it is binary or too long to show.
    pub is_text: bool,
}
