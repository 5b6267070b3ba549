//! The proxy setting.

use std::sync::Arc;
use std::time::{Duration, Instant};

use makelore_kernel::http::{self, Proxy};
use makelore_kernel::secret::Secret;
use makelore_kernel::settings::{SETTINGS_FOLDER, SettingsFile};
use makelore_kernel::vault::Vault;
use makelore_kernel::{Error, ErrorCode, Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use crate::Device;

const PASSWORD_LABEL: &str = "proxy password";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
enum ProxyMode {
    #[default]
    System,
    Manual,
    None,
}

/// The manual fields are kept while another mode is chosen.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(default)]
struct ProxyFields {
    mode: ProxyMode,
    url: String,
    username: String,
    /// The hosts that are reached directly.
    bypass: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    #[serde(flatten)]
    fields: ProxyFields,
    /// In hex.
    sealed_password: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Proxy")]
pub(crate) struct ProxyView {
    #[serde(flatten)]
    fields: ProxyFields,
    has_password: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct ProxyChange {
    #[serde(flatten)]
    fields: ProxyFields,
    /// `null` keeps the saved one.
    password: Option<Secret>,
}

#[derive(Deserialize, TS)]
pub(crate) struct NetworkTest {
    address: String,
}

#[derive(Serialize, TS)]
pub(crate) struct NetworkAnswer {
    ms: u32,
    status: u16,
}

impl Device {
    fn proxy_file(&self) -> (SettingsFile<Stored>, Vault) {
        let file = SettingsFile::new(self.setup.data.join(SETTINGS_FOLDER).join("proxy.json"));
        (file, self.setup.vault.of_folder(SETTINGS_FOLDER))
    }

    async fn saved_proxy(&self) -> Result<(ProxyFields, Option<Secret>)> {
        let (file, vault) = self.proxy_file();
        let Stored { fields, sealed_password } = blocking(move || file.read()).await?;
        match sealed_password.and_then(|text| hex::decode(text).ok()) {
            Some(sealed) => Ok((fields, vault.unseal(PASSWORD_LABEL, &sealed).await?)),
            None => Ok((fields, None)),
        }
    }

    /// While the setting cannot be read, the system's proxy is used.
    pub(crate) async fn apply_saved_proxy(&self) {
        match self.saved_proxy().await.and_then(|(fields, password)| fields.to_proxy(password.as_ref())) {
            Ok(proxy) => self.setup.kernel.http.set_proxy(proxy),
            Err(error) => tracing::warn!(%error, "cannot use the proxy setting"),
        }
    }

    pub(crate) async fn proxy(self: Arc<Self>, (): ()) -> Result<ProxyView> {
        // The form must open all the same, since saving it is the cure.
        let saved = self.saved_proxy().await.or_else(|error| {
            if error.code == ErrorCode::Damaged { Ok(Default::default()) } else { Err(error) }
        });
        saved.map(|(fields, password)| ProxyView { fields, has_password: password.is_some() })
    }

    pub(crate) async fn set_proxy(
        self: Arc<Self>,
        ProxyChange { mut fields, mut password }: ProxyChange,
    ) -> Result<ProxyView> {
        // A pasted address may carry the name and password, which must not be stored or shown as part of it.
        if let Some(url) = http::typed_url(&fields.url, "http") {
            if let Some((name, pasted)) = http::credentials_of(&url) {
                (fields.username, password) = (name, Some(Secret::new(pasted)));
            }
            fields.url = url.origin().ascii_serialization();
        } else if fields.mode != ProxyMode::Manual {
            fields.url.clear();
        }
        fields.username = fields.username.trim().to_owned();
        let (saved, saved_password) = self.saved_proxy().await.unwrap_or_default();
        // Else anyone at this computer could point the proxy at themselves, and be sent its password.
        let password = password.or(saved_password.filter(|_| saved.url == fields.url));
        let password =
            password.filter(|password| !password.expose().is_empty() && !fields.username.is_empty());
        let password = password.map(|password| Secret::key(password.expose()));
        let proxy = fields.to_proxy(password.as_ref())?;

        let (file, vault) = self.proxy_file();
        let sealed_password = match &password {
            Some(password) => Some(hex::encode(vault.seal(PASSWORD_LABEL, password).await?)),
            None => None,
        };
        let next = Stored { fields: fields.clone(), sealed_password };
        blocking(move || file.update(|stored| *stored = next)).await?;
        self.setup.kernel.http.set_proxy(proxy);
        Ok(ProxyView { fields, has_password: password.is_some() })
    }

    pub(crate) async fn test_network(self: Arc<Self>, test: NetworkTest) -> Result<NetworkAnswer> {
        let url = http::typed_url(&test.address, "https");
        let url = url.ok_or_else(|| Error::invalid("这不像网址。请按 https://example.com 的样子填写。"))?;
        let (client, started) = (self.setup.kernel.http.client_for(&url)?, Instant::now());
        let response = client.get(url).timeout(Duration::from_secs(15)).send().await.map_err(|cause| {
            Error::new(ErrorCode::Unreachable, "连不上这个网址。请检查网址、网络，以及代理的地址和密码。")
                .caused_by(&cause)
        })?;
        match response.status().as_u16() {
            407 => {
                Err(Error::new(ErrorCode::WrongCredentials, "代理不接受这个用户名和密码。请检查后重新保存。"))
            }
            status => Ok(NetworkAnswer { ms: started.elapsed().as_millis() as u32, status }),
        }
    }
}

impl ProxyFields {
    fn to_proxy(&self, password: Option<&Secret>) -> Result<Proxy> {
        match self.mode {
            ProxyMode::System => Ok(Proxy::System),
            ProxyMode::None => Ok(Proxy::None),
            ProxyMode::Manual => {
                let advice = "代理地址应形如 127.0.0.1:7890。只支持 HTTP 代理；如果用的是 SOCKS，请改填它的 HTTP 端口。";
                let mut url: Url =
                    http::typed_url(&self.url, "http").ok_or_else(|| Error::invalid(advice))?;
                if !self.username.is_empty() {
                    http::set_credentials(&mut url, &self.username, password.map_or("", Secret::expose));
                }
                Ok(Proxy::Manual { url, bypass: bypass_list(&self.bypass) })
            }
        }
    }
}

/// From a list as Windows writes it, or as people do, to the form of `NO_PROXY`.
fn bypass_list(typed: &str) -> String {
    let entries = typed.split(|sign: char| sign.is_whitespace() || ",;，；、".contains(sign));
    let rule = |entry: &str| {
        let numbers: Vec<_> = entry.split('.').take_while(|part| part.parse::<u8>().is_ok()).collect();
        if entry.ends_with(".*") && (1..4).contains(&numbers.len()) {
            return format!("{}{}/{}", numbers.join("."), ".0".repeat(4 - numbers.len()), 8 * numbers.len());
        }
        let entry = entry.strip_prefix("*.").unwrap_or(entry);
        let host = http::typed_url(entry, "http").and_then(|url| url.host_str().map(str::to_owned));
        host.filter(|_| entry.contains(':')).unwrap_or_else(|| entry.to_owned())
    };
    entries.filter(|entry| !entry.is_empty()).map(rule).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    #[test]
    fn exceptions_are_taken_as_people_write_them() {
        assert_eq!(
            super::bypass_list("*.school.cn；192.168.*, 10.*.*.*\n172.16.0.0/12、http://ai.lan:8600/ nas:80"),
            "school.cn,192.168.0.0/16,10.0.0.0/8,172.16.0.0/12,ai.lan,nas"
        );
    }
}
