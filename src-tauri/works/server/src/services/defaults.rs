//! What each vendor can be picked for, and what a slot starts with. An administrator can change all of it.

use works_wire::catalog::{Preset, Provider, presets};
use works_wire::robot::Voice;
use works_wire::services::Ability::{self, Chat, Image, Speech, Transcription, Video};
use works_wire::services::VendorPreset;

pub fn abilities(provider: Provider) -> &'static [Ability] {
    match provider {
        Provider::DashScope | Provider::Custom => &Ability::ALL,
        Provider::Ark => &[Chat, Image, Video],
        Provider::OpenAi => &[Chat, Image, Transcription, Speech],
        Provider::SiliconFlow => &[Chat, Transcription, Speech],
        Provider::DeepSeek
        | Provider::Zhipu
        | Provider::Kimi
        | Provider::OpenRouter
        | Provider::Ollama
        | Provider::LmStudio => &[Chat],
        // The gateway speaks only OpenAI's shape.
        Provider::Anthropic | Provider::School => &[],
    }
}

/// What an empty slot gets when this vendor is added.
pub fn models(preset: &Preset, ability: Ability) -> Vec<&'static str> {
    match (preset.provider, ability) {
        (_, Chat) => preset.suggested_models.clone(),
        (Provider::DashScope, Image) => vec!["wan2.7-image"],
        (Provider::DashScope, Video) => vec!["wan2.7-t2v", "wan2.7-i2v"],
        (Provider::DashScope, Transcription) => vec!["qwen3-asr-flash"],
        (Provider::DashScope, Speech) => vec!["qwen3-tts-flash"],
        (Provider::Ark, Image) => vec!["doubao-seedream-5-0-260128"],
        (Provider::Ark, Video) => vec!["doubao-seedance-2-0-260128"],
        (Provider::OpenAi, Image) => vec!["gpt-image-2.6-flare"],
        (Provider::OpenAi, Transcription) => vec!["gpt-transcribe"],
        _ => Vec::new(),
    }
}

pub fn voice(provider: Provider, model: &str) -> &'static str {
    match provider {
        Provider::DashScope if model.starts_with("cosyvoice") => "longanhuan",
        Provider::DashScope => "Cherry",
        _ => "alloy",
    }
}

/// Some that a speech model is known to have.
pub fn voices(provider: Provider, model: &str) -> Vec<Voice> {
    let known: &[(&str, &str)] = match provider {
        Provider::DashScope if model.starts_with("cosyvoice-v3") => {
            &[("longanhuan", "龙安欢（女声）"), ("longanyang", "龙安洋（男声）")]
        }
        Provider::DashScope if model.starts_with("qwen") => &[
            ("Cherry", "芊悦（女声）"),
            ("Serena", "苏瑶（女声）"),
            ("Chelsie", "千雪（女声）"),
            ("Ethan", "晨煦（男声）"),
        ],
        Provider::OpenAi => &[
            ("alloy", "Alloy（中性）"),
            ("nova", "Nova（女声）"),
            ("shimmer", "Shimmer（女声）"),
            ("echo", "Echo（男声）"),
            ("onyx", "Onyx（男声）"),
        ],
        _ => &[],
    };
    known.iter().map(|(id, name)| Voice { id: (*id).into(), name: (*name).into() }).collect()
}

/// Those that search the web when a chat request asks them to.
pub fn searches_the_web(provider: Provider) -> bool {
    matches!(provider, Provider::DashScope | Provider::Zhipu | Provider::Kimi | Provider::OpenRouter)
}

pub struct Pricing {
    /// In Chinese, and how many of the ability's own measure that is.
    pub unit: (&'static str, i64),
    pub price: f64,
    pub input_price: Option<f64>,
}

pub fn pricing(ability: Ability) -> Pricing {
    let (unit, price) = match ability {
        Chat => (("每千 token 输出", 1000), 1.0),
        Image => (("每张", 1), 20.0),
        Video => (("每秒", 1), 50.0),
        Transcription => (("每分钟", 60), 1.0),
        Speech => (("每千字", 1000), 8.0),
    };
    Pricing { unit, price, input_price: (ability == Chat).then_some(0.2) }
}

/// Which key adds an ability.
pub fn source(ability: Ability) -> &'static str {
    match ability {
        Chat => "阿里云百炼、DeepSeek 等任意一家的密钥",
        Image | Video => "阿里云百炼或火山方舟的密钥",
        Transcription | Speech => "阿里云百炼的密钥，或者一个兼容 OpenAI 的语音服务",
    }
}

pub fn vendor_presets() -> Vec<VendorPreset> {
    let usable = presets::all().into_iter().filter(|preset| !abilities(preset.provider).is_empty());
    let describe = |preset: Preset| VendorPreset {
        provider: preset.provider,
        name: preset.name.into(),
        base_url: preset.base_url.into(),
        needs_key: preset.needs_key,
        key_url: preset.key_url.map(str::to_owned),
        abilities: abilities(preset.provider).into(),
        fills: Ability::ALL.into_iter().filter(|ability| !models(&preset, *ability).is_empty()).collect(),
    };
    let mut described: Vec<_> = usable.map(describe).collect();
    described.sort_by_key(|preset| std::cmp::Reverse(preset.fills.len()));
    described
}
