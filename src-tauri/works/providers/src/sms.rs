//! Login codes through Aliyun SMS, signed with ACS3-HMAC-SHA256.

use hmac::{Hmac, KeyInit, Mac};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use url::{Position, Url};

use crate::{Failure, Reason};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AliyunSms {
    pub access_key_id: String,
    pub access_key_secret: String,
    pub sign_name: String,
    /// A template whose one variable is `code`.
    pub template_code: String,
    #[serde(default = "public_endpoint")]
    pub endpoint: Url,
}

fn public_endpoint() -> Url {
    Url::parse("https://dysmsapi.aliyuncs.com").expect("the address is a constant")
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Reply {
    code: String,
    #[serde(default)]
    message: String,
}

impl AliyunSms {
    /// `now` is in seconds since the Unix epoch.
    pub async fn send_code(
        &self,
        http: &reqwest::Client,
        phone: &str,
        code: &str,
        now: i64,
    ) -> Result<(), Failure> {
        let nonce = format!("{:x}", getrandom::u64().expect("the operating system supplies randomness"));
        let (url, headers) = self.sign(phone, code, now, &nonce);
        let request =
            http.post(url).header("accept", "application/json").timeout(std::time::Duration::from_secs(15));
        let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        // The status says nothing: a refusal may come with 200.
        let Reply { code, message } = serde_json::from_slice(
            &crate::read_at_most(crate::LARGEST_REFUSAL, request.body("").send().await?).await?,
        )
        .map_err(|cause| Failure { reason: Reason::Failed, detail: cause.to_string() })?;
        if code == "OK" {
            Ok(())
        } else {
            Err(Failure { reason: reason_of(&code), detail: format!("{code} {message}") })
        }
    }

    fn sign(&self, phone: &str, code: &str, now: i64, nonce: &str) -> (Url, Vec<(&'static str, String)>) {
        // Both lists are in the order of their names, as the signature needs.
        let parameters = [
            ("PhoneNumbers", phone),
            ("SignName", &self.sign_name),
            ("TemplateCode", &self.template_code),
            ("TemplateParam", &serde_json::json!({ "code": code }).to_string()),
        ];
        let query = parameters
            .map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, RESERVED)))
            .join("&");
        let empty_body = hex::encode(Sha256::digest(""));
        let mut headers = vec![
            ("host", self.endpoint[Position::BeforeHost..Position::AfterPort].to_owned()),
            ("x-acs-action", "SendSms".into()),
            ("x-acs-content-sha256", empty_body.clone()),
            ("x-acs-date", jiff::Timestamp::from_second(now).unwrap_or_default().to_string()),
            ("x-acs-signature-nonce", nonce.into()),
            ("x-acs-version", "2017-05-25".into()),
        ];
        let lines: String = headers.iter().map(|(name, value)| format!("{name}:{value}\n")).collect();
        let names = headers.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(";");
        let canonical = Sha256::digest(format!("POST\n/\n{query}\n{lines}\n{names}\n{empty_body}"));
        let mac = Hmac::<Sha256>::new_from_slice(self.access_key_secret.trim().as_bytes())
            .expect("HMAC takes any key");
        let signature = mac.chain_update(format!("ACS3-HMAC-SHA256\n{}", hex::encode(canonical))).finalize();
        let (id, signature) = (self.access_key_id.trim(), hex::encode(signature.into_bytes()));
        headers.push((
            "authorization",
            format!("ACS3-HMAC-SHA256 Credential={id},SignedHeaders={names},Signature={signature}"),
        ));
        let mut url = self.endpoint.clone();
        url.set_path("/");
        url.set_query(Some(&query));
        (url, headers)
    }
}

fn reason_of(code: &str) -> Reason {
    match code {
        "isv.BUSINESS_LIMIT_CONTROL" | "isv.DAY_LIMIT_CONTROL" | "isv.MONTH_LIMIT_CONTROL" => {
            Reason::RateLimit
        }
        "isv.OUT_OF_SERVICE" | "isv.AMOUNT_NOT_ENOUGH" => Reason::Balance,
        "isv.MOBILE_NUMBER_ILLEGAL" => Reason::Refused,
        "SignatureDoesNotMatch" | "isp.RAM_PERMISSION_DENY" => Reason::BadKey,
        _ if code.starts_with("InvalidAccessKeyId") => Reason::BadKey,
        _ if code.starts_with("isv.") || code.starts_with("InvalidTimeStamp") => Reason::Setup,
        _ => Reason::Failed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are what Alibaba's own SDK gives.
    #[test]
    fn a_request_is_signed_as_the_sdk_signs_it() {
        let sender = AliyunSms {
            access_key_id: "testKeyId".into(),
            access_key_secret: "testKeySecret".into(),
            sign_name: "测试 A*~".into(),
            template_code: "SMS_1".into(),
            endpoint: public_endpoint(),
        };
        let now = "2026-01-02T03:04:05Z".parse::<jiff::Timestamp>().unwrap().as_second();
        let (url, headers) = sender.sign("13800000000", "123456", now, "nonce-0001");
        assert_eq!(
            url.as_str(),
            "https://dysmsapi.aliyuncs.com/?PhoneNumbers=13800000000&SignName=%E6%B5%8B%E8%AF%95%20A%2A~\
             &TemplateCode=SMS_1&TemplateParam=%7B%22code%22%3A%22123456%22%7D"
        );
        assert_eq!(
            headers.last().unwrap().1,
            "ACS3-HMAC-SHA256 Credential=testKeyId,SignedHeaders=host;x-acs-action;x-acs-content-sha256;x-acs-date;\
             x-acs-signature-nonce;x-acs-version,Signature=3b6201765f9c29e76e2965a27226639e340d8b4f01473843b1d09ea0776794fa"
        );
    }
}
