//! Adapters for the paid services that Works Square calls. Each takes its HTTP client and the time
//! from the caller, and turns the vendor's failures into a [`Failure`].

pub mod sms;

/// Why a service did not do what it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    BadKey,
    Balance,
    RateLimit,
    /// It will not take this input.
    Refused,
    /// A setting other than the key is wrong.
    Setup,
    Unreachable,
    Failed,
}

#[derive(Debug, thiserror::Error)]
#[error("{reason:?}: {detail}")]
pub struct Failure {
    pub reason: Reason,
    /// The vendor's own words, for the log.
    pub detail: String,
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

fn parse<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body)
        .map_err(|cause| Failure { reason: Reason::Failed, detail: format!("unexpected reply: {cause}") })
}
