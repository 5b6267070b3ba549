//! Vendors word the same few failures in many ways.

/// Why a service did not do what it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    BadKey,
    Balance,
    RateLimit,
    /// It will not take this content.
    Refused,
    /// It cannot make sense of this request, which may be too long.
    Invalid,
    /// A setting other than the key is wrong.
    Setup,
    /// It put its result at an address inside our own network.
    PrivateAddress,
    Unreachable,
    Failed,
}

impl Reason {
    pub fn message(self) -> &'static str {
        match self {
            Self::BadKey => "服务商不接受这个 API 密钥。请管理员在“模型与服务”里重新填写。",
            Self::Balance => "服务商那里的余额不足。请管理员充值后再试。",
            Self::RateLimit => "同时使用的人太多，服务商暂时不接受请求。请过一会儿再试。",
            Self::Refused => "内容没有通过服务商的审核。请换一种说法，或新建一个对话。",
            Self::Invalid => "服务商不接受这次请求。请缩短内容或换一个模型再试。",
            Self::Setup => "服务商那里没有这个模型或接口，或者还没有开通。请管理员检查模型 ID 和接口地址。",
            Self::PrivateAddress => {
                "服务商给出的文件地址在内部网络里，服务器不会去取，这一次不扣点。如果那是学校自己的存储，请管理员把它加进配置的 download_origins。"
            }
            Self::Unreachable => "服务器连不上服务商。请稍后重试，或请管理员检查接口地址和网络。",
            Self::Failed => "服务商暂时出了问题。请过一会儿再试。",
        }
    }

    /// Whether it stays so until an administrator acts.
    pub fn is_lasting(self) -> bool {
        matches!(self, Self::BadKey | Self::Balance | Self::Setup)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{reason:?}: {detail}")]
pub struct Failure {
    pub reason: Reason,
    /// The vendor's own words, without the key.
    pub detail: String,
}

impl Failure {
    /// The words count before the status: several vendors report no balance as 429, 403 or 400.
    pub(crate) fn of_reply(status: u16, body: &str) -> Self {
        let said = body.to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| said.contains(word));
        let no_money = [
            "insufficient_quota",
            "insufficient balance",
            "balance is insufficient",
            "arrearage",
            "accountoverdue",
            "freetieronly",
            "余额不足",
            "欠费",
        ];
        let moderated = [
            "datainspectionfailed",
            "data_inspection_failed",
            "sensitivecontent",
            "riskdetection",
            "moderation_blocked",
            "content_filter",
            "content exists risk",
            "敏感内容",
        ];
        let no_model = mentions(&["model", "模型"])
            && mentions(&["not exist", "not found", "not_found", "notopen", "invalid model", "不存在"]);
        let reason = match status {
            _ if status == 402 || mentions(&no_money) => Reason::Balance,
            _ if mentions(&moderated) => Reason::Refused,
            _ if status == 401 || mentions(&["invalidapikey", "invalid_api_key"]) => Reason::BadKey,
            _ if status == 429 || mentions(&["throttling", "rate_limit", "ratelimit"]) => Reason::RateLimit,
            _ if no_model => Reason::Setup,
            403 => Reason::BadKey,
            300..=399 | 404 | 405 => Reason::Setup,
            400..=499 => Reason::Invalid,
            _ => Reason::Failed,
        };
        Self { reason, detail: format!("{status} {}", body.chars().take(1000).collect::<String>()) }
    }

    /// An address that answers, with something else.
    pub(crate) fn unexpected(what: impl std::fmt::Display) -> Self {
        Self { reason: Reason::Setup, detail: format!("unexpected reply: {what}") }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(cause: reqwest::Error) -> Self {
        // A URL may carry a code or a key.
        let cause = cause.without_url();
        let causes = std::iter::successors(Some(&cause as &dyn std::error::Error), |cause| cause.source());
        Self {
            reason: Reason::Unreachable,
            detail: causes.map(ToString::to_string).collect::<Vec<_>>().join(": "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(status: u16, body: &str, expected: Reason) {
        assert_eq!(Failure::of_reply(status, body).reason, expected, "{body}");
    }

    #[test]
    fn each_vendors_wording_finds_its_reason() {
        check(401, r#"{"code":"InvalidApiKey"}"#, Reason::BadKey);
        check(400, r#"{"code":"Arrearage"}"#, Reason::Balance);
        check(403, r#"{"error":{"code":"AccountOverdueError"}}"#, Reason::Balance);
        check(429, r#"{"error":{"code":"1113","message":"余额不足或无可用资源包"}}"#, Reason::Balance);
        check(429, r#"{"code":"Throttling.RateQuota"}"#, Reason::RateLimit);
        check(400, r#"{"code":"DataInspectionFailed"}"#, Reason::Refused);
        check(200, r#"{"error":{"code":"InputTextSensitiveContentDetected"}}"#, Reason::Refused);
        check(404, r#"{"error":{"code":"ModelNotOpen"}}"#, Reason::Setup);
        check(400, r#"{"error":{"message":"输入内容过长"}}"#, Reason::Invalid);
        check(502, "<html>Bad Gateway</html>", Reason::Failed);
    }
}
