//! A lesson as it is stored. A tenant has few enough that a list reads them all.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use sqlx::{Any, AnyConnection, Executor};
use works_wire::learning::{
    LessonArchive, LessonCard, LessonFields, LessonListing, LessonRecord, LessonStatus, Media, Readme,
};

use super::readme;
use crate::database::{from_json, to_json};
use crate::{Error, Result, Server, text};

/// In the file store. A picture's id is its name there.
pub const FOLDER: &str = "learning";
pub const LONGEST_TITLE: usize = 60;
pub const LONGEST_SUMMARY: usize = 200;
const MOST_TAGS: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    pub id: String,
    pub fields: LessonFields,
    pub status: LessonStatus,
    pub revision: i64,
    pub cover_id: Option<String>,
    pub package: Package,
    pub updated_by: String,
    pub updated_at: i64,
}

/// An archive, and what was found in it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    pub key: String,
    pub archive: LessonArchive,
    pub pictures: Vec<Picture>,
    pub import_problem: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Picture {
    /// As [`readme::path_of`] gives it.
    pub path: String,
    pub id: String,
    pub mime: String,
}

#[derive(Serialize, Deserialize)]
pub struct Readmes {
    pub shown: String,
    /// The archive's own.
    pub offered: String,
}

pub fn id_in(key: &str) -> String {
    key.rsplit('/').next().unwrap_or(key).into()
}

impl Stored {
    pub fn card(&self) -> LessonCard {
        LessonCard { id: self.id.clone(), fields: self.fields.clone(), cover_id: self.cover_id.clone() }
    }

    pub fn listing(&self) -> LessonListing {
        LessonListing {
            card: self.card(),
            status: self.status,
            archive: self.package.archive.clone(),
            updated_by: self.updated_by.clone(),
            updated_at: self.updated_at,
        }
    }

    pub fn record(&self, Readmes { shown, offered }: Readmes) -> LessonRecord {
        let (missing, offered_readme) =
            (self.missing(&shown), Some(offered).filter(|offered| !offered.is_empty() && *offered != shown));
        let (readme, mut warnings) = self.readme(shown);
        warnings.extend(
            self.package
                .import_problem
                .iter()
                .map(|problem| format!("它可以下载，但不能导入 Code：{problem}")),
        );
        LessonRecord {
            listing: self.listing(),
            revision: self.revision,
            readme,
            offered_readme,
            missing,
            warnings,
        }
    }

    pub fn missing(&self, readme: &str) -> Vec<String> {
        let needed = [("简介", self.fields.summary.as_str()), ("项目说明", readme)];
        needed.into_iter().filter(|(_, value)| value.is_empty()).map(|(label, _)| label.into()).collect()
    }

    /// With a warning for each image that will not show.
    pub fn readme(&self, markdown: String) -> (Readme, Vec<String>) {
        let (mut shown, mut warnings) = (Readme::default(), Vec::new());
        let outline = readme::outline(&markdown);
        for source in outline.images {
            let inside = readme::path_of(&source)
                .and_then(|path| self.package.pictures.iter().find(|picture| picture.path == path));
            if let Some(url) = readme::public_https(&source) {
                shown.images.push(url);
            } else if let Some(Picture { id, mime, .. }) = inside {
                shown.media.push(Media {
                    source: readme::unescaped(&source),
                    picture_id: id.clone(),
                    mime: mime.clone(),
                });
            } else {
                let source: String = source.chars().take(80).collect();
                warnings.push(format!("图片“{source}”不会显示。请改用 https 开头的公开网址，或把它（5 MB 以内）写进 ZIP 里的 README 后重新上传。"));
            }
        }
        warnings.extend(
            outline
                .has_html
                .then(|| "项目说明里的 HTML 标签（如 <img>）不会生效。请改用 Markdown 的写法。".into()),
        );
        (Readme { markdown, ..shown }, warnings)
    }

    /// Of all its files.
    pub fn keys(&self) -> Vec<String> {
        let pictures = self.cover_id.iter().chain(self.package.pictures.iter().map(|picture| &picture.id));
        pictures.map(|id| format!("{FOLDER}/{id}")).chain([self.package.key.clone()]).collect()
    }

    pub async fn picture(&self, server: &Server, id: &str) -> Result<Response> {
        let cover = self.cover_id.iter().map(|id| (id, "image/jpeg"));
        let mut all =
            cover.chain(self.package.pictures.iter().map(|picture| (&picture.id, picture.mime.as_str())));
        let (_, mime) = all.find(|(known, _)| *known == id).ok_or_else(|| Error::not_found("图片"))?;
        let bytes = server.files.read(&format!("{FOLDER}/{id}"), "图片").await?;
        // An SVG may hold a script.
        Ok((
            [(header::CONTENT_TYPE, mime), (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'")],
            bytes,
        )
            .into_response())
    }

    /// A new one comes first.
    pub async fn save(
        &self,
        connection: &mut AnyConnection,
        tenant_id: &str,
        readmes: &Readmes,
    ) -> Result<()> {
        let upsert = "INSERT INTO lessons (tenant_id, id, position, record, readmes)
                      VALUES ($1, $2, (SELECT COALESCE(MIN(position), 0) - 1 FROM lessons WHERE tenant_id = $1), $3, $4)
                      ON CONFLICT (tenant_id, id) DO UPDATE SET record = $3, readmes = $4";
        let upsert =
            sqlx::query(upsert).bind(tenant_id).bind(&self.id).bind(to_json(self)).bind(to_json(readmes));
        Ok(upsert.execute(connection).await.map(drop)?)
    }
}

pub fn check(typed: &LessonFields) -> Result<LessonFields> {
    let mut tags: Vec<String> = Vec::new();
    for tag in typed.tags.iter().filter(|tag| !tag.trim().is_empty()) {
        let tag = text::line(tag, "标签", 12)?;
        if !tags.iter().any(|known| text::folded(known) == text::folded(&tag)) {
            tags.push(tag);
        }
        if tags.len() > MOST_TAGS {
            return Err(Error::invalid(format!("最多只能有 {MOST_TAGS} 个标签。请去掉几个后重试。")));
        }
    }
    Ok(LessonFields {
        title: text::line(&typed.title, "标题", LONGEST_TITLE)?,
        summary: text::optional_paragraphs(&typed.summary, "简介", LONGEST_SUMMARY)?,
        level: typed.level,
        tags,
    })
}

pub fn gone() -> Error {
    Error::not_found("学习项目")
}

pub async fn get(
    executor: impl Executor<'_, Database = Any>,
    tenant_id: &str,
    id: &str,
) -> Result<Option<(Stored, Readmes)>> {
    let select = sqlx::query_as("SELECT record, readmes FROM lessons WHERE tenant_id = $1 AND id = $2");
    let found: Option<(String, String)> = select.bind(tenant_id).bind(id).fetch_optional(executor).await?;
    found.map(|(record, readmes)| Ok((from_json(&record)?, from_json(&readmes)?))).transpose()
}

/// In order, each with its position. One that cannot be read costs only itself.
pub async fn all(executor: impl Executor<'_, Database = Any>, tenant_id: &str) -> Result<Vec<(i64, Stored)>> {
    let select =
        sqlx::query_as("SELECT position, record FROM lessons WHERE tenant_id = $1 ORDER BY position");
    let rows: Vec<(i64, String)> = select.bind(tenant_id).fetch_all(executor).await?;
    let read = |(position, record): (i64, String)| {
        Some((
            position,
            from_json(&record).inspect_err(|cause| tracing::error!(%cause, "unreadable lesson")).ok()?,
        ))
    };
    Ok(rows.into_iter().filter_map(read).collect())
}
