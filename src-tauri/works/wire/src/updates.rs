//! The app's own releases. `docs/release.md` is the contract.

use std::env::consts::{ARCH, OS};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

pub const LARGEST_PACKAGE: u64 = 1 << 30;
pub const LONGEST_NOTES: usize = 2000;
pub const LONGEST_VERSION: usize = 40;

/// A system and an architecture, as Tauri's updater names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
pub enum Platform {
    #[serde(rename = "windows-x86_64")]
    Windows,
    #[serde(rename = "darwin-aarch64")]
    MacApple,
    #[serde(rename = "darwin-x86_64")]
    MacIntel,
    #[serde(rename = "linux-x86_64")]
    LinuxIntel,
    #[serde(rename = "linux-aarch64")]
    LinuxArm,
}

impl Platform {
    /// How the name of each one's package ends.
    pub const ENDINGS: [(&str, Self); 5] = [
        ("_x64-setup.exe", Self::Windows),
        ("_aarch64.app.tar.gz", Self::MacApple),
        ("_x64.app.tar.gz", Self::MacIntel),
        ("_amd64.deb", Self::LinuxIntel),
        ("_arm64.deb", Self::LinuxArm),
    ];

    pub fn of_package(file_name: &str) -> Option<Self> {
        Self::ENDINGS
            .into_iter()
            .find(|(ending, _)| file_name.ends_with(ending))
            .map(|(_, platform)| platform)
    }
}

/// `file` or `version`, as a `.sig` file states it. The signature covers both; this does not check the signature.
pub fn signed_field(signature: &str, name: &str) -> Option<String> {
    let minisign = String::from_utf8(BASE64_STANDARD.decode(signature).ok()?).ok()?;
    // Only the third line is signed, whatever another looks like.
    let mut fields = minisign.lines().nth(2)?.strip_prefix("trusted comment: ")?.split('\t');
    fields.find_map(|field| field.strip_prefix(name)?.strip_prefix(':')).map(str::to_owned)
}

/// The platform that this program was built for, whether or not it is a [`Platform`].
pub fn own_platform() -> String {
    format!("{}-{ARCH}", if OS == "macos" { "darwin" } else { OS })
}

/// A feed's answer: the newest version for one platform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct UpdateFeed {
    pub version: String,
    #[serde(default)]
    pub notes: String,
    /// The content of the package's `.sig` file.
    pub signature: String,
    /// Of the package. Relative to the feed, so that it holds behind a proxy that adds a prefix.
    pub url: String,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppRelease {
    pub id: String,
    pub platform: Platform,
    pub version: String,
    pub file_name: String,
    pub bytes: u64,
    pub sha256: String,
    pub notes: String,
    pub published: bool,
    pub uploaded_by: String,
    /// In seconds since the Unix epoch.
    pub created_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
pub struct AppReleaseChange {
    pub published: bool,
    #[serde(default)]
    pub notes: String,
}
