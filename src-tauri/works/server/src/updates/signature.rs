//! What a `.sig` file says of its package, so that nobody has to type a version or pick a platform.

use works_wire::updates::{LONGEST_VERSION, Platform, signed_field};

use crate::{Error, Result, text};

const LONGEST: usize = 2000;

#[derive(Debug)]
pub struct Signature {
    /// As the updater takes it: a minisign file in base 64.
    pub text: String,
    pub file_name: String,
    pub platform: Platform,
    pub version: String,
}

impl Signature {
    pub fn read(given: &str) -> Result<Self> {
        let unreadable =
            || Error::invalid("签名文件读不懂。请选择和安装包一起发布的 .sig 文件，不要改动它。");
        let text: String =
            given.chars().filter(|sign| !sign.is_whitespace() && *sign != '\u{feff}').collect();
        let field = |name| signed_field(&text, name).filter(|_| text.len() <= LONGEST);
        let file_name = text::line(&field("file").ok_or_else(unreadable)?, "安装包的名字", 200)?;
        let platform = Platform::of_package(&file_name).ok_or_else(|| {
            let endings = Platform::ENDINGS.map(|(ending, _)| ending).join("、");
            Error::invalid(format!("“{file_name}”不能用来更新。请上传名字以 {endings} 结尾的安装包。"))
        })?;
        let version = field("version").filter(|version| version.len() <= LONGEST_VERSION);
        let version =
            version.and_then(|version| semver::Version::parse(version.trim_start_matches('v')).ok());
        let version = version.ok_or_else(|| {
            Error::invalid("这个签名里没有有效的版本号，客户端不会接受它。请向发布者要一份重新签名的。")
        })?;
        Ok(Self { text, file_name, platform, version: version.to_string() })
    }

    /// Catches a file that was paired with the wrong signature, or a login page saved in its place.
    pub fn check_beginning(&self, head: &[u8]) -> Result<()> {
        let beginnings: &[&[u8]] = match self.platform {
            Platform::Windows => &[b"MZ"],
            Platform::MacApple | Platform::MacIntel => &[b"\x1f\x8b"],
            Platform::LinuxIntel | Platform::LinuxArm => &[b"!<arch>", b"\x7fELF"],
        };
        if beginnings.iter().any(|beginning| head.starts_with(beginning)) {
            return Ok(());
        }
        Err(Error::invalid(format!("这个文件不是“{}”。请重新下载安装包后再上传。", self.file_name)))
    }
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::prelude::BASE64_STANDARD;

    use super::*;

    fn check(comment: &str, expected: Option<(Platform, &str)>) {
        let file =
            BASE64_STANDARD.encode(format!("untrusted comment: a\nAA==\ntrusted comment: {comment}\nAA==\n"));
        let read = Signature::read(&format!("\u{feff}{file}\r\n")).ok();
        assert_eq!(read.as_ref().map(|read| (read.platform, &*read.version)), expected, "{comment}");
        assert!(read.is_none_or(|read| read.text == file));
    }

    #[test]
    fn the_platform_and_the_version_come_from_what_was_signed() {
        check(
            "timestamp:1\tfile:Makelore_2.1.0_x64-setup.exe\tversion:2.1.0",
            Some((Platform::Windows, "2.1.0")),
        );
        check("version:v3.0.0-rc.1\tfile:a_aarch64.app.tar.gz", Some((Platform::MacApple, "3.0.0-rc.1")));
        check("file:a_arm64.deb\tversion:2.1.0", Some((Platform::LinuxArm, "2.1.0")));
        check("file:a_aarch64.dmg\tversion:2.1.0", None);
        check("file:a_amd64.deb", None);
        check("file:a_amd64.deb\tversion:2.1", None);
        check("file:a\0_amd64.deb\tversion:../2.1.0", None);
    }
}
