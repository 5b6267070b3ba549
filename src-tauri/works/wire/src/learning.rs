//! Learning: curated projects and their archives. `docs/learning.md` has the rules.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::{IntoParams, ToSchema};

use crate::museum::Facet;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LessonLevel")]
pub enum Level {
    #[default]
    Beginner,
    Intermediate,
    Advanced,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(default)]
pub struct LessonFields {
    pub title: String,
    pub summary: String,
    pub level: Level,
    pub tags: Vec<String>,
}

/// A project of the catalog. It is a lesson here, since Code's and the saved ones are projects too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct LessonCard {
    pub id: String,
    #[serde(flatten)]
    pub fields: LessonFields,
    /// A picture's id, which changes with the picture.
    pub cover_id: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams, TS)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct LessonQuery {
    /// Every word must occur in the title, summary or tags.
    pub query: String,
    #[param(inline)]
    pub level: Option<Level>,
    pub tag: String,
    /// Empty for the first page.
    pub cursor: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct LessonPage {
    pub items: Vec<LessonCard>,
    pub next: Option<String>,
    pub total: i64,
    /// The commonest first.
    pub tags: Vec<Facet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    #[serde(flatten)]
    pub card: LessonCard,
    pub readme: Readme,
    pub archive: LessonArchive,
    pub updated_at: i64,
}

/// A client loads no image but those that are listed here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "LessonReadme")]
pub struct Readme {
    pub markdown: String,
    /// Checked HTTPS addresses, as a browser's `URL` writes them.
    pub images: Vec<String>,
    pub media: Vec<Media>,
}

/// A picture from the archive that the README shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LessonMedia")]
pub struct Media {
    /// As the README has it, without percent-escapes.
    pub source: String,
    pub picture_id: String,
    pub mime: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct LessonArchive {
    pub bytes: u64,
    pub sha256: String,
    pub files: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum LessonStatus {
    Draft,
    Published,
    Withdrawn,
}

/// A row of the curators' list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct LessonListing {
    #[serde(flatten)]
    pub card: LessonCard,
    pub status: LessonStatus,
    pub archive: LessonArchive,
    pub updated_by: String,
    pub updated_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct LessonRecord {
    #[serde(flatten)]
    pub listing: LessonListing,
    /// Of the fields and the README.
    pub revision: i64,
    pub readme: Readme,
    /// The one inside the archive, where that differs.
    pub offered_readme: Option<String>,
    /// The labels of what keeps it from being published.
    pub missing: Vec<String>,
    /// Images that will not show, and why Code would not import it.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
pub struct LessonChange {
    #[serde(flatten)]
    pub fields: LessonFields,
    pub readme: String,
    /// The one that the curator saw.
    pub revision: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
pub struct LessonRelease {
    /// False withdraws it.
    pub publish: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
pub struct LessonMove {
    /// The id of the one that it is to come before. `null` for the end.
    pub before: Option<String>,
}
