//! Accounts with vendors. A key goes in, sealed, and never comes back.

use axum::Json;
use axum::extract::State;
use sqlx::Row;
use sqlx::any::AnyRow;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_providers::{Endpoint, Reason};
use works_wire::catalog::{Provider, address, presets};
use works_wire::services::{KeyState, Services, Vendor, VendorDraft};
use works_wire::{Problem, ProblemCode};

use super::{defaults, explain, slots};
use crate::admin::audit::Actor;
use crate::auth::Admin;
use crate::database::{from_name, to_name};
use crate::extract::{Body, InPath};
use crate::{Error, Result, Server, text};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(save_vendor, remove_vendor)).routes(routes!(list_vendor_models))
}

#[derive(Clone)]
pub struct StoredVendor {
    pub tenant_id: String,
    pub id: String,
    pub provider: Provider,
    pub name: String,
    pub base_url: String,
    sealed_key: Option<String>,
}

pub async fn all(server: &Server, tenant_id: &str) -> Result<Vec<StoredVendor>> {
    let rows = sqlx::query("SELECT * FROM vendors WHERE tenant_id = $1 ORDER BY created_at, id")
        .bind(tenant_id)
        .fetch_all(&server.pool)
        .await?;
    Ok(rows.iter().map(StoredVendor::from_row).collect::<Result<_, _>>()?)
}

pub async fn find(server: &Server, tenant_id: &str, id: &str) -> Result<Option<StoredVendor>> {
    Ok(all(server, tenant_id).await?.into_iter().find(|vendor| vendor.id == id))
}

impl StoredVendor {
    pub fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            tenant_id: row.try_get("tenant_id")?,
            id: row.try_get("id")?,
            provider: from_name(row.try_get("provider")?)?,
            name: row.try_get("name")?,
            base_url: row.try_get("base_url")?,
            sealed_key: row.try_get("sealed_key")?,
        })
    }

    fn label(&self) -> String {
        format!("vendor/{}/{}", self.tenant_id, self.id)
    }

    pub async fn key(&self, server: &Server) -> Result<Option<String>> {
        let Some(sealed) = &self.sealed_key else { return Ok(None) };
        let lost = format!(
            "服务器读不出“{}”的 API 密钥，因为主密钥变了。请管理员在“模型与服务”里重新填写。",
            self.name
        );
        server
            .unseal(&self.label(), sealed)
            .await?
            .map(Some)
            .ok_or(Error::new(ProblemCode::VendorRefused, lost))
    }

    pub async fn endpoint(&self, server: &Server) -> Result<Endpoint> {
        let http = server
            .config
            .outbound
            .client_for(&self.base_url.parse().map_err(Error::internal)?)
            .map_err(Error::internal)?;
        Ok(Endpoint {
            http,
            provider: self.provider,
            base_url: self.base_url.clone(),
            key: self.key(server).await?,
        })
    }

    pub async fn describe(self, server: &Server) -> Vendor {
        let key = self
            .key(server)
            .await
            .map_or(KeyState::Lost, |key| key.map_or(KeyState::None, |_| KeyState::Saved));
        Vendor { id: self.id, provider: self.provider, name: self.name, base_url: self.base_url, key }
    }

    /// Only an ambiguous address is asked about, and being offline is no failure.
    async fn settle_address(&mut self, server: &Server, candidates: Vec<String>) -> Result<()> {
        for base_url in candidates.iter().filter(|_| candidates.len() > 1) {
            let endpoint = Self { base_url: base_url.clone(), ..self.clone() }.endpoint(server).await?;
            match tokio::time::timeout(std::time::Duration::from_secs(3), endpoint.models()).await {
                Ok(Ok(_)) => self.base_url.clone_from(base_url),
                Ok(Err(failure)) if failure.reason == Reason::Setup => continue,
                _ => {}
            }
            break;
        }
        Ok(())
    }
}

/// Adds or changes a vendor, under an id that the caller makes. A new one fills the empty slots that it can.
#[utoipa::path(put, path = "/api/admin/vendors/{vendorId}", security(("accessToken" = [])),
    params(("vendorId" = String, Path)), request_body = VendorDraft, responses(
    (status = OK, body = Services), (status = "4XX", body = Problem),
))]
async fn save_vendor(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
    Body(draft): Body<VendorDraft>,
) -> Result<Json<Services>> {
    let (tenant_id, id) = (caller.me.tenant_id.clone(), text::id(id)?);
    let preset_of = |provider| {
        presets::all()
            .into_iter()
            .find(|preset| preset.provider == provider && !defaults::abilities(provider).is_empty())
    };
    let unusable =
        || Error::invalid("服务器还不能使用这家服务商。请换一家，或在 AI 编程里把它添加为自己的模型账号。");
    let or = |typed: String, usual: &str| if typed.trim().is_empty() { usual.to_owned() } else { typed };
    let candidates =
        address::candidates(&or(draft.base_url, preset_of(draft.provider).ok_or_else(unusable)?.base_url))
            .map_err(Error::invalid)?;
    let preset = preset_of(draft.provider.at(&candidates[0].parse().map_err(Error::internal)?))
        .ok_or_else(unusable)?;
    let name = text::line(&or(draft.name, preset.name), "名称", 40)?;
    let before = find(&server, &tenant_id, &id).await?;
    let mut vendor = StoredVendor {
        tenant_id,
        id,
        provider: preset.provider,
        name,
        base_url: candidates[0].clone(),
        sealed_key: None,
    };

    match (&draft.api_key, before.as_ref().filter(|before| before.sealed_key.is_some())) {
        (Some(typed), _) => {
            if let Some(key) = address::clean_key(typed).map_err(Error::invalid)? {
                vendor.sealed_key = Some(server.seal(&vendor.label(), key).await?);
            }
        }
        (None, Some(before)) if address::is_same_server(&before.base_url, &vendor.base_url) == Ok(true) => {
            vendor.sealed_key.clone_from(&before.sealed_key)
        }
        (None, Some(_)) => {
            return Err(Error::invalid(
                "接口地址换成了另一个服务器。为了不把密钥发错地方，请重新填写 API 密钥。",
            ));
        }
        (None, None) => {}
    }
    if preset.needs_key && vendor.sealed_key.is_none() {
        return Err(Error::invalid("这家服务需要 API 密钥。请先填入密钥。"));
    }
    vendor.settle_address(&server, candidates).await?;

    let mut transaction = server.pool.begin().await?;
    sqlx::query(
        "INSERT INTO vendors (tenant_id, id, provider, name, base_url, sealed_key, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (tenant_id, id) DO UPDATE SET provider = $3, name = $4, base_url = $5, sealed_key = $6",
    )
    .bind(&vendor.tenant_id)
    .bind(&vendor.id)
    .bind(to_name(vendor.provider))
    .bind(&vendor.name)
    .bind(&vendor.base_url)
    .bind(&vendor.sealed_key)
    .bind(server.now())
    .execute(&mut *transaction)
    .await?;
    let (action, summary) = if before.is_some() {
        let untested = sqlx::query(
            "UPDATE slot_models SET checked_at = NULL, problem = NULL WHERE tenant_id = $1 AND vendor_id = $2",
        );
        untested.bind(&vendor.tenant_id).bind(&vendor.id).execute(&mut *transaction).await?;
        (
            "vendor.update",
            format!(
                "修改服务商“{}”{}",
                vendor.name,
                if draft.api_key.is_some() { "，并更换了密钥" } else { "" }
            ),
        )
    } else {
        slots::fill_empty(&mut transaction, &vendor, &preset).await?;
        ("vendor.create", format!("添加服务商“{}”", vendor.name))
    };
    Actor::of(&server, &caller)
        .did(&mut transaction, action, format!("{summary}（{}）", vendor.base_url))
        .await?;
    transaction.commit().await?;
    slots::overview(&server, &caller).await
}

/// Removes a vendor, and its models from every slot.
#[utoipa::path(delete, path = "/api/admin/vendors/{vendorId}", security(("accessToken" = [])),
    params(("vendorId" = String, Path)), responses(
    (status = OK, body = Services), (status = "4XX", body = Problem),
))]
async fn remove_vendor(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
) -> Result<Json<Services>> {
    let mut transaction = server.pool.begin().await?;
    let delete = sqlx::query_scalar("DELETE FROM vendors WHERE tenant_id = $1 AND id = $2 RETURNING name")
        .bind(&caller.me.tenant_id)
        .bind(id);
    let name: String =
        delete.fetch_optional(&mut *transaction).await?.ok_or_else(|| Error::not_found("服务商"))?;
    Actor::of(&server, &caller).did(&mut transaction, "vendor.delete", format!("移除服务商“{name}”")).await?;
    transaction.commit().await?;
    slots::overview(&server, &caller).await
}

/// The models that the vendor says it has. Not every vendor says.
#[utoipa::path(get, path = "/api/admin/vendors/{vendorId}/models", security(("accessToken" = [])),
    params(("vendorId" = String, Path)), responses(
    (status = OK, body = Vec<String>), (status = "4XX", body = Problem),
))]
async fn list_vendor_models(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
) -> Result<Json<Vec<String>>> {
    let vendor = find(&server, &caller.me.tenant_id, &id).await?.ok_or_else(|| Error::not_found("服务商"))?;
    vendor
        .endpoint(&server)
        .await?
        .models()
        .await
        .map(Json)
        .map_err(|failure| explain(&failure).detail(failure.detail))
}
