//! The data service's hosted tools: looking, and creating collections.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use works_wire::plugins::{DATA_CONFIGURE, HostedCall, HostedTool, ToolEffect};

use super::documents::CollectionPath;
use super::{QUOTA, collections, over_quota, projects};
use crate::auth::Caller;
use crate::database::to_json;
use crate::{Error, Result, Server, new_id, text, users};

pub const DATA_INSPECT: &str = "data_inspect";
const DOCUMENTS_SHOWN: usize = 20;
const LONGEST_NAME: usize = 32;

pub fn definitions() -> Vec<HostedTool> {
    let inspect = HostedTool {
        name: DATA_INSPECT.into(),
        label: "查看开发数据".into(),
        description:
            "查看这个项目在“开发数据”里已有的集合、用量和配额。给出 collection 时，列出其中最新的文档。"
                .into(),
        parameters: json!({ "type": "object", "properties": { "collection": { "type": "string" } } }),
        effect: ToolEffect::Read,
    };
    let collection = json!({
        "type": "object",
        "required": ["name", "description"],
        "properties": {
            "name": { "type": "string", "description": "小写字母开头，只含小写字母、数字和下划线，如 scores" },
            "description": { "type": "string", "description": "用一句中文告诉用户它存什么" },
        },
    });
    let configure = HostedTool {
        name: DATA_CONFIGURE.into(),
        label: "创建数据集合".into(),
        description: "为这个项目创建数据集合。只在用户明确要求保存数据后调用，一次列出所需的最少集合；应用会请用户确认。已有的集合和数据不变。".into(),
        parameters: json!({
            "type": "object",
            "required": ["collections"],
            "properties": { "collections": { "type": "array", "minItems": 1, "items": collection } },
        }),
        effect: ToolEffect::Confirm,
    };
    vec![inspect, configure]
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).map_err(|cause| {
        Error::invalid("工具的参数不对。请对照它的说明改正后重试。").detail(cause.to_string())
    })
}

#[derive(Deserialize)]
struct Inspection {
    collection: Option<String>,
}

pub async fn inspect(server: &Server, caller: &Caller, call: HostedCall) -> Result<String> {
    let (project_key, Inspection { collection }) = (text::id(call.project_key)?, parse(call.arguments)?);
    let Some(collection) = collection.filter(|name| !name.is_empty()) else {
        let found = collections(&mut *server.pool.acquire().await?, &caller.me.id, &project_key).await?;
        return Ok(to_json(&json!({ "collections": found, "quota": QUOTA })));
    };
    let mut newest = CollectionPath { project_key, collection }.select(server, caller, "", "").await?.items;
    let has_more = newest.len() > DOCUMENTS_SHOWN;
    newest.truncate(DOCUMENTS_SHOWN);
    Ok(to_json(&json!({ "documents": newest, "hasMore": has_more })))
}

#[derive(Deserialize)]
struct Configuration {
    collections: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Wanted {
    name: String,
    description: String,
}

/// Only adds, and so can be repeated.
pub async fn configure(server: &Server, caller: &Caller, call: HostedCall) -> Result<String> {
    let (me, key) = (&caller.me, text::id(call.project_key)?);
    let project_name = makelore_package::skill::one_line(&call.project_name, 100);
    let Configuration { collections: wanted } = parse(call.arguments)?;
    if !(1..=QUOTA.collections).contains(&(wanted.len() as u64)) {
        return Err(Error::invalid(format!("请列出 1 到 {} 个集合。", QUOTA.collections)));
    }
    let (mut transaction, mut added) = (server.pool.begin().await?, Vec::new());
    users::lock(&mut transaction, &me.id).await?;
    for Wanted { name, description } in wanted {
        let description = text::line(&description, "集合的说明", 100)?;
        let insert = sqlx::query(
            "INSERT INTO data_collections (id, tenant_id, user_id, project_key, project_name, name, description)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(new_id()).bind(&me.tenant_id).bind(&me.id).bind(&key).bind(&project_name);
        if insert
            .bind(collection_name(&name)?)
            .bind(&description)
            .execute(&mut *transaction)
            .await?
            .rows_affected()
            > 0
        {
            added.push(format!("{name}：{description}"));
        }
    }
    let all = projects(&mut transaction, &me.id, "").await?;
    if all.len() as u64 > QUOTA.projects {
        return Err(over_quota(format!("最多只能有 {} 个项目使用开发数据", QUOTA.projects)));
    }
    if all.iter().any(|project| project.collections.len() as u64 > QUOTA.collections) {
        return Err(over_quota(format!("一个项目最多有 {} 个集合", QUOTA.collections)));
    }
    if call.dry_run {
        return Ok(added.join("\n"));
    }
    transaction.commit().await?;
    Ok(if added.is_empty() {
        "这些集合都已经有了，没有改动。".into()
    } else {
        format!("已创建集合：\n{}", added.join("\n"))
    })
}

fn collection_name(name: &str) -> Result<&str> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    let is_name = name.starts_with(|sign: char| sign.is_ascii_lowercase())
        && name.len() <= LONGEST_NAME
        && name.bytes().all(is_plain);
    is_name.then_some(name).ok_or_else(|| {
        Error::invalid(format!("集合的名称要以小写字母开头，只含小写字母、数字和下划线，最多 {LONGEST_NAME} 个字符。请改名后重试。"))
    })
}
