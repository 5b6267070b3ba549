//! The plugin marketplace, and the documents of its data service. `docs/plugins.md` is the contract.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use utoipa::ToSchema;

/// The hosted tool that creates collections. A plugin that has it opens the data service to a project.
pub const DATA_CONFIGURE: &str = "data_configure";

/// What a release says of itself. It is also inside the archive, and so under the signature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PluginManifest")]
pub struct Manifest {
    pub plugin_id: String,
    pub version: String,
    pub name: String,
    pub summary: String,
    pub skills: Vec<PackagedSkill>,
    /// Empty for a `skill_only` package.
    pub tools: Vec<HostedTool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct PackagedSkill {
    pub name: String,
    pub description: String,
    /// Of its `SKILL.md` in the package, with `/` between the parts.
    pub path: String,
}

/// A tool that the server runs. The server defines it; a package only names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct HostedTool {
    pub name: String,
    /// What it does, in Chinese.
    pub label: String,
    pub description: String,
    /// JSON Schema.
    #[ts(type = "unknown")]
    pub parameters: Value,
    pub effect: ToolEffect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum ToolEffect {
    Read,
    /// The user confirms what a dry run says. Also what a client makes of an effect that is newer than itself.
    #[serde(other)]
    Confirm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    pub id: String,
    #[serde(flatten)]
    pub manifest: Manifest,
    /// Of the archive.
    pub sha256: String,
    pub bytes: u64,
    /// Ed25519, in hex.
    pub signature: String,
    /// Seconds since the Unix epoch.
    pub created_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct PluginKey {
    /// Ed25519, in hex.
    pub public_key: String,
}

/// A plugin that an account has acquired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct LibraryEntry {
    pub plugin_id: String,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReleaseStatus {
    Draft,
    Published,
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseRecord {
    pub release: Release,
    pub status: ReleaseStatus,
    pub uploaded_by: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct PluginRecord {
    pub id: String,
    /// Newest first.
    pub releases: Vec<ReleaseRecord>,
    /// How many have it in their library.
    pub acquired_by: u64,
}

/// All of a tenant's plugins, for its administrators.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct PluginShelf {
    pub public_key: String,
    pub plugins: Vec<PluginRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct ReleaseChange {
    pub published: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct ReleaseContents {
    pub files: Vec<String>,
    pub skills: Vec<SkillText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct SkillText {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct HostedCall {
    /// Names the project among its owner's, on any computer.
    pub project_key: String,
    pub project_name: String,
    pub arguments: Value,
    /// Changes nothing, and says what the call would change: a line for each thing, or none.
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HostedReply {
    pub text: String,
}

/// All that an account keeps in the data service.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct DataUsage {
    pub projects: Vec<DataProject>,
    pub quota: DataQuota,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct DataProject {
    pub key: String,
    pub name: String,
    pub collections: Vec<DataCollection>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct DataCollection {
    pub name: String,
    pub description: String,
    pub documents: u64,
    pub bytes: u64,
}

/// `projects` is for an account, and the rest for each project.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct DataQuota {
    pub projects: u64,
    pub collections: u64,
    pub documents: u64,
    pub document_bytes: u64,
    pub project_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct DataDocument {
    pub id: String,
    #[ts(type = "unknown")]
    pub value: Value,
    /// Seconds since the Unix epoch.
    pub updated_at: i64,
}
