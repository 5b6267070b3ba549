//! The prompt museum. `docs/museum.md` has the rules.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::{IntoParams, ToSchema};

use crate::canvas::Medium;

/// A draft needs only a title and a prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ExhibitFields {
    pub title: String,
    pub prompt: String,
    pub medium: Medium,
    pub scene: String,
    pub style: String,
    pub subject: String,
    pub author: String,
    /// Words, or a URL.
    pub source: String,
    pub licence: String,
    /// Who allowed the picture's use.
    pub picture_rights: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exhibit {
    pub id: String,
    #[serde(flatten)]
    pub fields: ExhibitFields,
    pub has_picture: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExhibitCard {
    pub id: String,
    pub title: String,
    /// How the prompt begins.
    pub excerpt: String,
    pub medium: Medium,
    pub scene: String,
    pub style: String,
    pub subject: String,
    pub author: String,
    pub has_picture: bool,
}

/// Each part is empty for all.
#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams, TS)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct MuseumQuery {
    /// Every word must occur, in any case or width.
    pub query: String,
    pub scene: String,
    pub style: String,
    pub subject: String,
    /// From the page before.
    pub cursor: String,
}

/// How many would be found with this value of a filter, and the rest of the query as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct Facet {
    pub name: String,
    pub count: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct MuseumPage {
    pub items: Vec<ExhibitCard>,
    pub next: Option<String>,
    pub total: i64,
    pub scenes: Vec<Facet>,
    pub styles: Vec<Facet>,
    pub subjects: Vec<Facet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum ExhibitStatus {
    /// It waits for a review.
    Draft,
    Published,
    Withdrawn,
}

/// An exhibit as its curators see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExhibitRecord {
    #[serde(flatten)]
    pub exhibit: Exhibit,
    pub status: ExhibitStatus,
    /// Grows with each change.
    pub revision: i64,
    /// The labels of the rights fields that must be filled before it can show.
    pub missing: Vec<String>,
    pub added_by: String,
    /// Empty if nobody has.
    pub reviewed_by: String,
    pub updated_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
pub struct ExhibitChange {
    #[serde(flatten)]
    pub fields: ExhibitFields,
    /// The one that the curator saw, or 0 for a new exhibit.
    pub revision: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "ExhibitReview")]
pub struct Review {
    /// The one that was reviewed.
    pub revision: i64,
    /// Or else it is withdrawn.
    pub publish: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct MuseumImport {
    pub added: u32,
    pub duplicates: u32,
    pub problems: Vec<ImportProblem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct ImportProblem {
    /// A file, and perhaps a row of it.
    pub place: String,
    pub message: String,
}

/// A work that a curator may promote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct GeneratedWork {
    pub workspace_id: String,
    pub asset_id: String,
    pub at: i64,
    pub name: String,
    pub medium: Medium,
    pub has_thumbnail: bool,
    pub maker: String,
}
