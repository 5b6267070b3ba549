//! An exhibit as it is stored, and the rule that nothing shows without its rights.

use axum::body::Bytes;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use sqlx::{Any, AnyConnection, Executor};
use works_wire::museum::{Exhibit, ExhibitFields, ExhibitRecord, ExhibitStatus};

use crate::auth::Caller;
use crate::database::{from_json, to_json, to_name};
use crate::files::StoredFile;
use crate::{Error, Result, Server, digest, pictures, text};

const STARTER: &str = include_str!("../../../../../resources/starter/museum.json");
pub const LONGEST_TITLE: usize = 60;
pub const LONGEST_PROMPT: usize = 2000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    pub id: String,
    pub fields: ExhibitFields,
    /// The picture's, and its thumbnail's.
    pub picture_keys: Option<[String; 2]>,
    pub status: ExhibitStatus,
    pub revision: i64,
    pub added_by: String,
    pub reviewed_by: String,
    pub added_at: i64,
    pub updated_at: i64,
}

impl Stored {
    pub fn draft(id: String, fields: ExhibitFields, added_by: &str, now: i64) -> Self {
        Self {
            id,
            fields,
            picture_keys: None,
            status: ExhibitStatus::Draft,
            revision: 1,
            added_by: added_by.into(),
            reviewed_by: String::new(),
            added_at: now,
            updated_at: now,
        }
    }

    /// The labels of the rights fields that keep it from showing.
    pub fn missing(&self) -> Vec<String> {
        let ExhibitFields { author, source, licence, picture_rights, .. } = &self.fields;
        let of_picture = self.picture_keys.as_ref().map(|_| ("素材授权", picture_rights));
        let needed = [("作者", author), ("来源", source), ("许可证", licence)].into_iter().chain(of_picture);
        needed.filter(|(_, value)| value.is_empty()).map(|(label, _)| label.into()).collect()
    }

    /// What was allowed for one picture was not for the next.
    pub fn set_picture(&mut self, keys: Option<[String; 2]>) {
        if std::mem::replace(&mut self.picture_keys, keys).is_some() {
            self.fields.picture_rights.clear();
        }
    }

    pub fn exhibit(self) -> Exhibit {
        Exhibit { id: self.id, fields: self.fields, has_picture: self.picture_keys.is_some() }
    }

    pub fn record(self) -> ExhibitRecord {
        ExhibitRecord {
            status: self.status,
            revision: self.revision,
            missing: self.missing(),
            added_by: self.added_by.clone(),
            reviewed_by: self.reviewed_by.clone(),
            updated_at: self.updated_at,
            exhibit: self.exhibit(),
        }
    }

    pub async fn picture(&self, server: &Server, thumbnail: bool) -> Result<Response> {
        let keys = self.picture_keys.as_ref().ok_or_else(|| Error::not_found("图片"))?;
        server.files.read(&keys[usize::from(thumbnail)], "图片").await.map(pictures::as_reply)
    }

    /// False if there is one with its id, which is left as it is.
    pub async fn insert(&self, connection: &mut AnyConnection, tenant_id: &str) -> Result<bool> {
        let insert = "INSERT INTO museum_prompts (tenant_id, id, added_at, record, status, scene, style, subject, words)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING";
        self.write(insert, connection, tenant_id).await
    }

    pub async fn update(&self, connection: &mut AnyConnection, tenant_id: &str) -> Result<()> {
        let update = "UPDATE museum_prompts SET added_at = $3, record = $4, status = $5, scene = $6, style = $7, subject = $8, words = $9
                      WHERE tenant_id = $1 AND id = $2";
        self.write(update, connection, tenant_id).await.map(drop)
    }

    async fn write(
        &self,
        sql: &'static str,
        connection: &mut AnyConnection,
        tenant_id: &str,
    ) -> Result<bool> {
        let ExhibitFields { title, prompt, scene, style, subject, author, .. } = &self.fields;
        let words =
            text::folded(&[title, prompt, scene, style, subject, author].map(String::as_str).join("\n"));
        let query = sqlx::query(sql).bind(tenant_id).bind(&self.id).bind(self.added_at).bind(to_json(self));
        let query = query.bind(to_name(self.status)).bind(scene).bind(style).bind(subject).bind(words);
        Ok(query.execute(connection).await?.rows_affected() == 1)
    }
}

/// The same entry gets the same id, so that importing it again adds nothing. A class may share one prompt,
/// each pupil with their own picture.
pub fn id_of(fields: &ExhibitFields, picture: Option<&[u8]>) -> String {
    let picture = picture.map(digest).unwrap_or_default();
    digest([&fields.title, &fields.prompt, &fields.author, &picture].map(String::as_str).join("\n"))[..32]
        .to_owned()
}

pub fn check(typed: &ExhibitFields) -> Result<ExhibitFields> {
    Ok(ExhibitFields {
        prompt: text::paragraphs(&typed.prompt, "提示词", LONGEST_PROMPT)?,
        title: text::line(&typed.title, "标题", LONGEST_TITLE)?,
        medium: typed.medium,
        scene: text::optional_line(&typed.scene, "场景", 20)?,
        style: text::optional_line(&typed.style, "风格", 20)?,
        subject: text::optional_line(&typed.subject, "主体", 20)?,
        author: text::optional_line(&typed.author, "作者", 100)?,
        source: text::optional_line(&typed.source, "来源", 300)?,
        licence: text::optional_line(&typed.licence, "许可证", 100)?,
        picture_rights: text::optional_line(&typed.picture_rights, "素材授权", 300)?,
    })
}

pub fn gone() -> Error {
    Error::not_found("提示词")
}

pub async fn get(
    executor: impl Executor<'_, Database = Any>,
    tenant_id: &str,
    id: &str,
) -> Result<Option<Stored>> {
    let select = sqlx::query_scalar("SELECT record FROM museum_prompts WHERE tenant_id = $1 AND id = $2");
    let found: Option<String> = select.bind(tenant_id).bind(id).fetch_optional(executor).await?;
    Ok(found.as_deref().map(from_json).transpose()?)
}

pub async fn find(server: &Server, caller: &Caller, id: &str) -> Result<Stored> {
    get(&server.pool, &caller.me.tenant_id, id).await?.ok_or_else(gone)
}

/// A picture that is in the file store, and not yet in the database.
pub struct NewPicture([StoredFile; 2]);

impl NewPicture {
    pub async fn keep(server: &Server, bytes: Bytes) -> Result<Self> {
        let [large, small] = pictures::for_showing(bytes).await?;
        let put = |jpeg: Vec<u8>| server.files.put_bytes("museum", jpeg.into());
        Ok(Self([put(large).await?, put(small).await?]))
    }

    pub fn keys(&self) -> [String; 2] {
        self.0.each_ref().map(|file| file.key.clone())
    }

    pub async fn record(&self, connection: &mut AnyConnection, tenant_id: &str) -> Result<()> {
        self.0[0].record_for_tenant(connection, tenant_id).await?;
        self.0[1].record_for_tenant(connection, tenant_id).await
    }
}

pub async fn discard(server: &Server, keys: Option<[String; 2]>) {
    for key in keys.into_iter().flatten() {
        server.files.discard(&key).await;
    }
}

/// Gives a tenant the starter prompts, the first time that anyone looks.
pub async fn furnish(server: &Server, tenant_id: &str) -> Result<()> {
    let select = sqlx::query("SELECT name FROM starter_content WHERE tenant_id = $1 AND name = 'museum'");
    if select.bind(tenant_id).fetch_optional(&server.pool).await?.is_some() {
        return Ok(());
    }
    let mut transaction = server.pool.begin().await?;
    let mark = sqlx::query(
        "INSERT INTO starter_content (tenant_id, name) VALUES ($1, 'museum') ON CONFLICT DO NOTHING",
    );
    if mark.bind(tenant_id).execute(&mut *transaction).await?.rows_affected() == 1 {
        for stored in starter(server.now())? {
            stored.insert(&mut transaction, tenant_id).await?;
        }
    }
    Ok(transaction.commit().await?)
}

fn starter(now: i64) -> Result<Vec<Stored>> {
    let publish = |(fields, age): (ExhibitFields, i64)| {
        let fields = check(&fields)?;
        let draft = Stored::draft(id_of(&fields, None), fields, "Makelore", now);
        // In their order, and after all that the school adds.
        Ok(Stored { status: ExhibitStatus::Published, added_at: -age, ..draft })
    };
    from_json::<Vec<ExhibitFields>>(STARTER)?.into_iter().zip(1..).map(publish).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_starter_prompt_has_its_rights_and_its_filters() {
        let all = super::starter(0).unwrap();
        assert!(all.len() >= 30);
        for stored in all {
            let fields = &stored.fields;
            assert!(stored.missing().is_empty() && fields.author.contains("模型"), "{}", fields.title);
            assert!([&fields.scene, &fields.style, &fields.subject].iter().all(|name| !name.is_empty()));
        }
    }
}
