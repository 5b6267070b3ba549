//! `works-square.toml`, and the environment variables that stand for its keys.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use serde::Deserialize;
use works_providers::sms::AliyunSms;
use works_wire::people::Switches;

pub const CONFIG_FILE: &str = "works-square.toml";

const TABLES: [&str; 4] = ["limits", "modules", "s3", "sms"];
/// The keys whose variables are read as TOML. The others are text, whatever they look like.
const NOT_TEXT: [&str; 7] = [
    "download_origins",
    "limits.",
    "modules.",
    "robot_silence_seconds",
    "s3.virtual_hosted",
    "trusted_proxies",
    "utc_offset_hours",
];
const TEXT: [&str; 9] = [
    "data_dir",
    "listen",
    "database_url",
    "master_key",
    "metrics_token",
    "plugin_signing_key",
    "public_url",
    "works_listen",
    "works_url",
];

/// A misspelt key is refused, since it would otherwise silently do nothing.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// These five are for the program. The app decides them for its embedded server.
    pub data_dir: Option<PathBuf>,
    pub listen: Option<String>,
    pub works_listen: Option<String>,
    pub database_url: Option<String>,
    pub master_key: Option<String>,

    pub metrics_token: Option<String>,
    /// Without it, plugins are signed by a key that is derived from the master key.
    pub plugin_signing_key: Option<String>,
    /// What robots are told to connect to, where a proxy hides that.
    pub public_url: Option<String>,
    /// Where visitors reach the works' listener, where a proxy hides that.
    pub works_url: Option<url::Url>,
    /// Private addresses from which vendors' results may be fetched, beside the vendors' own.
    pub download_origins: Vec<url::Url>,
    /// The silence that ends a robot's conversation.
    pub robot_silence_seconds: u64,
    /// Reverse proxies, whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpAddr>,
    /// Where days, and so allowances' periods, begin.
    pub utc_offset_hours: f64,
    pub limits: Limits,
    /// For everyone whose own or class's switch says nothing.
    pub modules: Switches,
    pub s3: Option<S3>,
    pub sms: Option<AliyunSms>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            data_dir: None,
            listen: None,
            works_listen: None,
            works_url: None,
            database_url: None,
            master_key: None,
            metrics_token: None,
            plugin_signing_key: None,
            public_url: None,
            download_origins: Vec::new(),
            robot_silence_seconds: 60,
            trusted_proxies: Vec::new(),
            utc_offset_hours: 8.0,
            limits: Limits::default(),
            modules: Switches::new(),
            s3: None,
            sms: None,
        }
    }
}

/// Each is for one user.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub project_quota_mb: u64,
    /// For one of Learning's archives.
    pub learning_upload_mb: u64,
    /// For published works, with their earlier versions.
    pub works_quota_mb: u64,
    pub requests_per_minute: u32,
    pub model_calls_per_minute: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            project_quota_mb: 200,
            learning_upload_mb: 4096,
            works_quota_mb: 300,
            requests_per_minute: 1200,
            model_calls_per_minute: 120,
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct S3 {
    pub bucket: String,
    pub endpoint: Option<String>,
    pub region: Option<String>,
    pub access_key_id: String,
    pub secret_access_key: String,
    /// Whether the bucket is named in the endpoint's host, and not in the path.
    #[serde(default)]
    pub virtual_hosted: bool,
}

impl Settings {
    /// The data folder's own file, if it has one.
    pub fn of_folder(data_dir: &Path) -> anyhow::Result<Self> {
        Self::load(Some(data_dir.join(CONFIG_FILE)).filter(|path| path.exists()).as_deref(), [])
    }

    /// A variable such as `WORKS_S3_BUCKET` outranks its key in the file. An empty one is not set.
    pub fn load(
        file: Option<&Path>,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> anyhow::Result<Self> {
        let name = file.unwrap_or(Path::new(CONFIG_FILE)).display();
        let bytes = file
            .map(std::fs::read)
            .transpose()
            .with_context(|| format!("无法读取配置文件“{name}”。请检查路径和权限。"))?;
        let text = crate::text::decode(bytes.as_deref().unwrap_or_default());
        // The parser's own report quotes the line, which may hold a secret.
        let in_file = |cause: toml::de::Error| {
            let line = text
                .bytes()
                .take(cause.span().map_or(0, |span| span.start))
                .filter(|byte| *byte == b'\n')
                .count()
                + 1;
            let advice =
                format!("配置文件“{name}”的第 {line} 行有误。请检查名称的拼写，并确认文字写在英文引号里。");
            anyhow!(cause.message().to_owned()).context(advice)
        };
        let mut table: toml::Table = toml::from_str(&text).map_err(in_file)?;
        for (name, value) in variables {
            overlay(&mut table, &name, value);
        }
        let mut settings: Self =
            table.try_into().map_err(|cause: toml::de::Error| match toml::from_str::<Self>(&text) {
                Err(same) if same.message() == cause.message() => in_file(same),
                _ => anyhow!(cause.message().to_owned())
                    .context("以 WORKS_ 开头的环境变量有误或不全。请对照文档检查它们的名称和值。"),
            })?;
        if settings.plugin_signing_key.as_deref().is_some_and(|text| crate::sealing::parse(text).is_none()) {
            anyhow::bail!("plugin_signing_key 至少需要 32 个字符。可以用 openssl rand -hex 32 生成一个。");
        }
        // A service starts in some other folder.
        settings.data_dir =
            settings.data_dir.map(|folder| file.and_then(Path::parent).unwrap_or(Path::new("")).join(folder));
        Ok(settings)
    }
}

/// `None` for a variable that is not one of ours.
fn overlay(settings: &mut toml::Table, variable: &str, value: String) -> Option<()> {
    let name = variable.strip_prefix("WORKS_").filter(|_| !value.is_empty())?.to_lowercase();
    let (table, key) = match name.split_once('_').filter(|(table, _)| TABLES.contains(table)) {
        Some((table, key)) => {
            (settings.entry(table).or_insert_with(|| toml::Table::new().into()).as_table_mut()?, key)
        }
        None => (settings, TEXT.iter().chain(&NOT_TEXT).find(|known| **known == name).copied()?),
    };
    let is_toml = NOT_TEXT.iter().any(|start| name.starts_with(&start.replace('.', "_")));
    let parsed = match key {
        "download_origins" | "trusted_proxies" => {
            Some(value.split(',').map(str::trim).collect::<Vec<_>>().into())
        }
        _ => value.parse().ok().filter(|_| is_toml),
    };
    table.insert(key.into(), parsed.unwrap_or(value.into()));
    Some(())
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
        Settings::of_folder(folder.path())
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
    fn a_variable_outranks_the_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, FILE).unwrap();
        let variables = [
            ("WORKS_SMS_ACCESS_KEY_SECRET", "123"),
            ("WORKS_SMS_SIGN_NAME", ""),
            ("WORKS_MODULES_CANVAS", "true"),
            ("WORKS_LIMITS_PROJECT_QUOTA_MB", "5"),
            ("WORKS_TRUSTED_PROXIES", "127.0.0.1, ::1"),
            ("WORKS_LOG", "debug"),
        ];
        let settings =
            Settings::load(Some(file.path()), variables.map(|(name, value)| (name.into(), value.into())))
                .unwrap();
        let Settings { sms, modules, limits, trusted_proxies, .. } = settings;
        assert_eq!(
            sms.map(|sms| (sms.access_key_secret, sms.sign_name)),
            Some(("123".into(), "第一中学".into()))
        );
        assert_eq!((modules[&Module::Canvas], limits.project_quota_mb, trusted_proxies.len()), (true, 5, 2));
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
