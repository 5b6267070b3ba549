//! The model services that Makelore knows by name.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    DeepSeek,
    DashScope,
    Zhipu,
    Kimi,
    Ark,
    SiliconFlow,
    OpenRouter,
    OpenAi,
    Anthropic,
    Ollama,
    LmStudio,
    /// The gateway of the user's own server. It has no preset.
    School,
    Custom,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preset {
    pub provider: Provider,
    pub name: &'static str,
    /// Empty when the user must supply it.
    pub base_url: &'static str,
    pub needs_key: bool,
    /// The page where a key is made.
    pub key_url: Option<&'static str>,
    pub suggested_models: Vec<&'static str>,
}

pub fn all() -> Vec<Preset> {
    let keyless = |provider, name, base_url| Preset {
        provider,
        name,
        base_url,
        needs_key: false,
        key_url: None,
        suggested_models: Vec::new(),
    };
    let hosted = |provider, name, base_url, key_url, models: &[&'static str]| Preset {
        needs_key: true,
        key_url: Some(key_url),
        suggested_models: models.to_vec(),
        ..keyless(provider, name, base_url)
    };
    vec![
        hosted(
            Provider::DeepSeek,
            "DeepSeek",
            "https://api.deepseek.com",
            "https://platform.deepseek.com/api_keys",
            &["deepseek-flash"],
        ),
        hosted(
            Provider::DashScope,
            "阿里云百炼",
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "https://bailian.console.aliyun.com/",
            &["qwen3.6-plus", "qwen3.8-max"],
        ),
        hosted(
            Provider::Zhipu,
            "智谱",
            "https://open.bigmodel.cn/api/paas/v4",
            "https://open.bigmodel.cn/usercenter/apikeys",
            &["glm-5.2"],
        ),
        hosted(
            Provider::Kimi,
            "Kimi",
            "https://api.moonshot.cn/v1",
            "https://platform.moonshot.cn/console/api-keys",
            &["kimi-k3"],
        ),
        hosted(
            Provider::Ark,
            "火山方舟",
            "https://ark.cn-beijing.volces.com/api/v3",
            "https://console.volcengine.com/ark",
            &[],
        ),
        hosted(
            Provider::SiliconFlow,
            "硅基流动",
            "https://api.siliconflow.cn/v1",
            "https://cloud.siliconflow.cn/account/ak",
            &[],
        ),
        hosted(
            Provider::OpenRouter,
            "OpenRouter",
            "https://openrouter.ai/api/v1",
            "https://openrouter.ai/settings/keys",
            &[],
        ),
        hosted(
            Provider::OpenAi,
            "OpenAI",
            "https://api.openai.com/v1",
            "https://platform.openai.com/api-keys",
            &[],
        ),
        hosted(
            Provider::Anthropic,
            "Anthropic",
            "https://api.anthropic.com/v1",
            "https://console.anthropic.com/settings/keys",
            &[],
        ),
        keyless(Provider::Ollama, "Ollama", "http://localhost:11434/v1"),
        keyless(Provider::LmStudio, "LM Studio", "http://localhost:1234/v1"),
        keyless(Provider::Custom, "自定义", ""),
    ]
}

/// The preset that serves the host and port of `url`, with its own address.
pub fn at(url: &Url) -> Option<(Provider, Url)> {
    all().into_iter().find_map(|preset| {
        let known = Url::parse(preset.base_url).ok()?;
        (known.host() == url.host() && known.port() == url.port()).then_some((preset.provider, known))
    })
}

impl Provider {
    /// A known service that was entered as a custom one is still that service.
    pub fn at(self, url: &Url) -> Self {
        at(url).filter(|_| self == Self::Custom).map_or(self, |(provider, _)| provider)
    }

    pub fn needs_key(self) -> bool {
        all().iter().any(|preset| preset.provider == self && preset.needs_key)
    }
}
