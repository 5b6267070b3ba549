//! How a server is set up: by whoever starts it, and by `works-square.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use url::Url;
use works_providers::sms::AliyunSms;

use crate::users::Switches;

pub const CONFIG_FILE: &str = "works-square.toml";

/// Seconds since the Unix epoch.
pub type Clock = Arc<dyn Fn() -> i64 + Send + Sync>;

/// The client that reaches an address. The app supplies its own, which follows the user's proxy.
pub type Outbound = Arc<dyn Fn(&Url) -> anyhow::Result<reqwest::Client> + Send + Sync>;

pub struct Config {
    pub data_dir: PathBuf,
    /// A `postgres://` URL. Without one, the data is in SQLite, in `data_dir`.
    pub database_url: Option<String>,
    pub settings: Settings,
    pub clock: Clock,
    pub outbound: Outbound,
}

impl Config {
    pub fn new(data_dir: PathBuf) -> Self {
        let clock =
            || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs() as i64);
        Self {
            data_dir,
            database_url: None,
            settings: Settings::default(),
            clock: Arc::new(clock),
            outbound: own_clients(),
        }
    }
}

/// Follows the environment's proxy, except to this computer. Built on first use.
#[expect(deprecated, reason = "unlike rustls's default, ring builds with nothing but a C compiler")]
fn own_clients() -> Outbound {
    let clients = [std::sync::OnceLock::new(), std::sync::OnceLock::new()];
    Arc::new(move |url| {
        let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let client = clients[usize::from(is_local)].get_or_init(|| {
            let _ = rustls::crypto::ring::default_provider().install_default();
            let builder = reqwest::Client::builder()
                .connect_timeout(std::time::Duration::from_secs(10))
                .redirect(reqwest::redirect::Policy::none());
            if is_local { builder.no_proxy() } else { builder }.build()
        });
        client.as_ref().cloned().map_err(|cause| anyhow!("{cause:?}"))
    })
}

/// The config file. A misspelt name is refused, since it would otherwise silently do nothing.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// For everyone whose own or class's switch says nothing.
    pub modules: Switches,
    pub sms: Option<AliyunSms>,
    /// Reverse proxies, whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<std::net::IpAddr>,
}

impl Settings {
    /// Reads `chosen`, or else the data folder's own file if it has one.
    pub fn load(data_dir: &Path, chosen: Option<&Path>) -> anyhow::Result<Self> {
        let path = chosen.map_or_else(|| data_dir.join(CONFIG_FILE), Path::to_owned);
        if chosen.is_none() && !path.exists() {
            return Ok(Self::default());
        }
        let name = path.display();
        let bytes =
            std::fs::read(&path).with_context(|| format!("无法读取配置文件“{name}”。请检查路径和权限。"))?;
        let text = crate::text::decode(&bytes);
        // The parser's own report quotes the line, which may hold a secret.
        let mut settings: Self = toml::from_str(&text).map_err(|cause| {
            let line = text
                .bytes()
                .take(cause.span().map_or(0, |span| span.start))
                .filter(|byte| *byte == b'\n')
                .count()
                + 1;
            anyhow!(cause.message().to_owned()).context(format!(
                "配置文件“{name}”的第 {line} 行有误。请检查名称的拼写，并确认文字写在英文引号里。"
            ))
        })?;
        if let Some(sms) = &mut settings.sms {
            if let Some(secret) = std::env::var("WORKS_SMS_SECRET").ok().filter(|secret| !secret.is_empty()) {
                sms.access_key_secret = secret;
            }
            ensure!(
                !sms.access_key_secret.is_empty(),
                "配置文件“{name}”的 [sms] 缺少 access_key_secret。请填写它，或设置环境变量 WORKS_SMS_SECRET。"
            );
        }
        Ok(settings)
    }
}

#[cfg(test)]
mod tests {
    use works_wire::auth::Module;

    use super::*;

    const FILE: &str = "[modules]\r\ncanvas = false\r\n[sms]\r\naccess_key_id = 'id'\r\naccess_key_secret = 's'\r\n\
                        sign_name = '第一中学'\r\ntemplate_code = 'SMS_1'\r\n";

    fn load(bytes: &[u8]) -> anyhow::Result<Settings> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(CONFIG_FILE), bytes).unwrap();
        Settings::load(folder.path(), None)
    }

    #[test]
    fn a_file_is_read_however_notepad_saved_it() {
        let utf16: Vec<u8> = format!("\u{feff}{FILE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in
            [FILE.as_bytes(), format!("\u{feff}{FILE}").as_bytes(), &encoding_rs::GBK.encode(FILE).0, &utf16]
        {
            let Settings { modules, sms, .. } = load(bytes).unwrap();
            assert_eq!(
                (modules, sms.unwrap().sign_name),
                ([(Module::Canvas, false)].into(), "第一中学".into())
            );
        }
    }

    #[test]
    fn a_mistake_is_named_by_line_and_not_quoted() {
        for (text, line) in [("[modules]\ncanvs = false", 2), ("\n\n[sms]\naccess_key_secret = “hunter2”", 4)]
        {
            let report = format!("{:?}", load(text.as_bytes()).err().unwrap());
            assert!(report.contains(&format!("第 {line} 行")) && !report.contains("hunter2"), "{report}");
        }
    }
}
