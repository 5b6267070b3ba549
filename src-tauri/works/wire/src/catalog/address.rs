//! Addresses and keys as people paste them.

use unicode_normalization::UnicodeNormalization;
use url::{Host, Url};

use super::presets;

/// A failure is what to tell the user.
type Result<T> = std::result::Result<T, &'static str>;

/// What people copy along from a provider's examples.
const ROUTES: [&str; 5] = ["/chat/completions", "/completions", "/messages", "/responses", "/models"];

/// The base URLs that `typed` may mean, the likeliest first. None ends in a slash.
pub fn candidates(typed: &str) -> Result<Vec<String>> {
    let mut url = parse(typed)?;
    let path = url.path().trim_end_matches('/');
    let path = ROUTES.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path).to_owned();
    let was_route = path != url.path().trim_end_matches('/');
    url.set_path(&path);
    let base = url.as_str().trim_end_matches('/').to_owned();

    let is_version =
        |segment: &str| segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
    Ok(match presets::at(&url) {
        _ if was_route || path.split('/').any(is_version) => vec![base],
        Some((_, known)) if known.path().starts_with(&path) => {
            vec![known.as_str().trim_end_matches('/').to_owned()]
        }
        _ if path.is_empty() => vec![format!("{base}/v1"), base],
        _ => vec![base.clone(), format!("{base}/v1")],
    })
}

pub fn is_same_server(one: &str, other: &str) -> Result<bool> {
    Ok(parse(one)?.origin() == parse(other)?.origin())
}

fn parse(typed: &str) -> Result<Url> {
    let text: String = unquote(typed).nfkc().filter(|letter| !is_blank(*letter)).collect();
    if text.is_empty() {
        return Err("还没有填写接口地址。请填入服务商或老师给出的地址。");
    }
    let has_scheme = text.contains("://");
    let parsed = Url::parse(&if has_scheme { text } else { format!("http://{text}") });
    let mut url = parsed
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("接口地址的格式不对。它应该形如 https://api.example.com/v1，请检查后重试。")?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("接口地址里不能带用户名或密码。请去掉它们，把密钥填在“API 密钥”里。");
    }
    // A public name with no port is a hosted service, to which a key must not travel in the clear.
    let is_public =
        matches!(url.host(), Some(Host::Domain(name)) if name.contains('.') && !name.ends_with(".local"));
    if !has_scheme && is_public && matches!(url.port(), None | Some(443)) {
        let _ = url.set_scheme("https");
    }
    url.set_query(None);
    url.set_fragment(None);
    Ok(url)
}

/// `None` when nothing was typed.
pub fn clean_key(typed: &str) -> Result<Option<&str>> {
    let key = unquote(typed);
    let key = key.strip_prefix("Bearer ").map_or(key, unquote);
    if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err("API 密钥里有空格、换行或中文字符。请重新完整地复制一遍。");
    }
    Ok((!key.is_empty()).then_some(key))
}

fn unquote(text: &str) -> &str {
    text.trim_matches(|letter| is_blank(letter) || "\"'`“”‘’".contains(letter))
}

/// Web pages and chat apps add invisible characters to what is copied from them.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(typed: &str, expected: &[&str]) {
        assert_eq!(candidates(typed).unwrap_or_default(), expected, "{typed}");
    }

    #[test]
    fn pasted_addresses() {
        check("https://a.cn/v1/", &["https://a.cn/v1"]);
        check(" \"https://a.cn/v1/chat/completions?x=1\"\u{200b}\n", &["https://a.cn/v1"]);
        check("https://a.cn/chat/completions", &["https://a.cn"]);
        check("https：//a。cn/api/paas/v4 ", &["https://a.cn/api/paas/v4"]);
        check("https://a.cn/v1beta/openai", &["https://a.cn/v1beta/openai"]);
        check("a.cn", &["https://a.cn/v1", "https://a.cn"]);
        check("a.cn/llm", &["https://a.cn/llm", "https://a.cn/llm/v1"]);
        check("192.168.1.8:8000/v1", &["http://192.168.1.8:8000/v1"]);
        check("localhost:11434", &["http://localhost:11434/v1"]);
        check("open.bigmodel.cn", &["https://open.bigmodel.cn/api/paas/v4"]);
        check("https://api.deepseek.com/", &["https://api.deepseek.com"]);
        for refused in ["", "  ", "ftp://a.cn", "https://", "https://me:pw@a.cn", "http://a.cn:99999"] {
            check(refused, &[]);
        }
    }

    #[test]
    fn pasted_keys() {
        assert_eq!(clean_key("\u{feff}key-1\r\n"), Ok(Some("key-1")));
        assert_eq!(clean_key("“Bearer key-1”"), Ok(Some("key-1")));
        assert_eq!(clean_key(" \n"), Ok(None));
        assert!(clean_key("密钥：key-1").is_err());
    }
}
