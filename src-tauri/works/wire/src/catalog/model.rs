//! What a model can do and how to ask for it, worked out from its provider and id.
//!
//! Thinking is offered only where the provider documents it. Any other model runs as its provider
//! sets it, and is shown as not adjustable.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use super::Provider;
use ThinkingLevel::{High, Low, Max, Medium, Off};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, TS,
)]
#[serde(rename_all = "camelCase")]
pub enum ThinkingLevel {
    #[default]
    Off,
    Low,
    Medium,
    High,
    Max,
}

/// What the user says about a model. A `null` field is worked out from the id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelSettings {
    pub id: String,
    pub vision: Option<bool>,
    pub context_window: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional = nullable)]
    pub web_search: Option<bool>,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    pub settings: ModelSettings,
    pub vision: bool,
    pub context_window: u32,
    /// `["off"]` when thinking cannot be adjusted, and `["off", "medium"]` for a plain switch.
    pub thinking_levels: Vec<ThinkingLevel>,
    pub default_thinking_level: ThinkingLevel,
    pub web_search: bool,
    /// Whether its provider has a search to switch on.
    pub can_search: bool,

    #[serde(skip)]
    pub provider: Provider,
    #[serde(skip)]
    pub thinking: Option<Thinking>,
}

#[derive(Clone, Copy)]
pub struct Thinking {
    /// Pi's name for the request fields that control it.
    pub format: &'static str,
    /// Each level with the provider's `reasoning_effort` for it. Empty for a plain switch.
    pub efforts: &'static [(ThinkingLevel, &'static str)],
    pub can_be_off: bool,
}

fn thinking(provider: Provider, id: &str) -> Option<Thinking> {
    let switch = |format| Some(Thinking { format, efforts: &[], can_be_off: true });
    let graded = |format, efforts, can_be_off| Some(Thinking { format, efforts, can_be_off });
    let named = |prefixes: &[&str]| prefixes.iter().any(|prefix| id.starts_with(prefix));
    // Someone else's gateway passes a vendor's own fields through.
    let from = |vendor| provider == vendor || provider == Provider::Custom;
    if from(Provider::DashScope) && named(&["qwen3.8-max"]) {
        graded("qwen", &[(Low, "low"), (Medium, "medium"), (High, "xhigh")], false)
    } else if from(Provider::DashScope) && named(&["qwen3.6-plus"]) {
        switch("qwen")
    } else if provider == Provider::DeepSeek || from(Provider::DeepSeek) && named(&["deepseek-flash"]) {
        graded("deepseek", &[(Low, "low"), (High, "high"), (Max, "max")], true)
    } else if from(Provider::Zhipu)
        && (named(&["glm-4.5", "glm-4.6", "glm-4.7", "glm-5.1", "glm-5.2"]) || id == "glm-5")
    {
        switch("zai")
    } else if from(Provider::Kimi) && named(&["kimi-k2.6"]) || from(Provider::Ark) && named(&["doubao-seed-"])
    {
        switch("deepseek")
    } else if provider == Provider::OpenAi && named(&["gpt-5", "o3", "o4"]) && !id.contains("chat") {
        graded("openai", &[(Low, "low"), (Medium, "medium"), (High, "high")], false)
    } else {
        None
    }
}

/// How a provider is asked to search the web.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    DashScope,
    Zhipu,
    Kimi,
    OpenRouter,
    /// OpenAI's `web_search_options`, on the chat route.
    ChatOptions,
    /// A tool on the `/responses` route.
    Responses,
    Anthropic,
}

impl Search {
    pub fn of(provider: Provider, model_id: &str) -> Option<Self> {
        let named = |prefix| model_id.to_lowercase().starts_with(prefix);
        match provider {
            Provider::DashScope => Some(Self::DashScope),
            Provider::Zhipu => Some(Self::Zhipu),
            Provider::Kimi => Some(Self::Kimi),
            Provider::OpenRouter => Some(Self::OpenRouter),
            Provider::OpenAi | Provider::Ark => Some(Self::Responses),
            Provider::Anthropic => Some(Self::Anthropic),
            Provider::Custom if named("qwen") => Some(Self::DashScope),
            Provider::Custom if named("glm") => Some(Self::Zhipu),
            Provider::Custom if named("kimi") => Some(Self::Kimi),
            Provider::Custom => Some(Self::ChatOptions),
            Provider::DeepSeek
            | Provider::SiliconFlow
            | Provider::Ollama
            | Provider::LmStudio
            | Provider::School => None,
        }
    }

    /// The gateway has only the chat route.
    pub fn through_gateway(provider: Provider, model_id: &str) -> Option<Self> {
        match Self::of(provider, model_id)? {
            // Only OpenAI's search models take it there.
            Self::Responses if provider == Provider::OpenAi && model_id.contains("search") => {
                Some(Self::ChatOptions)
            }
            Self::Responses | Self::Anthropic => None,
            on_chat => Some(on_chat),
        }
    }
}

fn sees_images(id: &str) -> bool {
    static FAMILIES: LazyLock<Regex> = LazyLock::new(|| {
        let families = r"vl\b|vision|llava|gemma-?[3-9]|gemini|claude|gpt-(4o|4\.1|[5-9])|glm-[\d.]+v|qwen3\.[5-9]-plus|kimi-k(2\.[5-9]|3)|doubao-seed-";
        Regex::new(families).expect("the pattern is a constant")
    });
    FAMILIES.is_match(id)
}

impl Model {
    pub fn new(provider: Provider, settings: ModelSettings) -> Self {
        let id = settings.id.to_lowercase();
        let thinking = thinking(provider, &id);
        let thinking_levels = match thinking {
            None => vec![Off],
            Some(Thinking { efforts: [], .. }) => vec![Off, Medium],
            Some(Thinking { efforts, can_be_off, .. }) => {
                can_be_off.then_some(Off).into_iter().chain(efforts.iter().map(|(level, _)| *level)).collect()
            }
        };
        // Too low a guess costs an early summary; too high a one makes a local server cut the prompt silently.
        let usual_window =
            if matches!(provider, Provider::Ollama | Provider::LmStudio) { 16_384 } else { 128_000 };
        let can_search = Search::of(provider, &id).is_some();
        Self {
            // Nothing tells whether someone else's server passes a search on.
            web_search: can_search && settings.web_search.unwrap_or(provider != Provider::Custom),
            can_search,
            vision: settings.vision.unwrap_or_else(|| sees_images(&id)),
            context_window: settings.context_window.unwrap_or(usual_window),
            default_thinking_level: [Medium, High]
                .into_iter()
                .find(|level| thinking_levels.contains(level))
                .unwrap_or(Off),
            thinking_levels,
            settings,
            provider,
            thinking,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(provider: Provider, id: &str, levels: &[ThinkingLevel], vision: bool) {
        let model = Model::new(
            provider,
            ModelSettings { id: id.into(), vision: None, context_window: None, web_search: None },
        );
        assert_eq!((model.thinking_levels.as_slice(), model.vision), (levels, vision), "{id}");
        assert!(levels.contains(&model.default_thinking_level));
    }

    #[test]
    fn only_documented_levels_are_offered() {
        check(Provider::DashScope, "qwen3.6-plus", &[Off, Medium], true);
        check(Provider::Custom, "Qwen3.8-Max", &[Low, Medium, High], false);
        check(Provider::DeepSeek, "deepseek-flash", &[Off, Low, High, Max], false);
        check(Provider::Zhipu, "glm-4.6v", &[Off, Medium], true);
        check(Provider::Ollama, "qwen3.6-plus", &[Off], true);
        check(Provider::Custom, "our-own-model", &[Off], false);
    }
}
