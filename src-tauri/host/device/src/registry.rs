//! Which registry npm installs from. The usual one is slow in China.

use std::sync::Arc;

use makelore_kernel::settings::{SETTINGS_FOLDER, SettingsFile};
use makelore_kernel::{Error, Result, blocking, http};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Device;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[ts(rename = "PackageRegistry")]
pub(crate) struct Registry {
    /// Empty for npm's own setting.
    url: String,
}

impl Device {
    fn registry_file(&self) -> SettingsFile<Registry> {
        SettingsFile::new(self.setup.data.join(SETTINGS_FOLDER).join("packages.json"))
    }

    /// It is also put to use. One that cannot be read shows as empty, since saving is the cure.
    pub(crate) async fn registry(self: Arc<Self>, (): ()) -> Result<Registry> {
        let file = self.registry_file();
        let saved = blocking(move || file.read()).await.unwrap_or_default();
        self.setup.kernel.shell.set_registry(&saved.url);
        Ok(saved)
    }

    pub(crate) async fn set_registry(self: Arc<Self>, typed: Registry) -> Result<Registry> {
        let unusable =
            || Error::invalid("这不像 npm 镜像的地址。请填写以 https:// 开头的网址，不要带用户名和密码。");
        let (file, url) = (self.registry_file(), address_in(&typed.url).ok_or_else(unusable)?);
        blocking(move || file.update(|saved| saved.url = url)).await?;
        self.registry(()).await
    }
}

/// Guides give the whole command, and people paste that.
fn address_in(typed: &str) -> Option<String> {
    let Some(last) =
        typed.split(|sign: char| sign.is_whitespace() || sign == '=').rfind(|word| !word.is_empty())
    else {
        return Some(String::new());
    };
    let url = http::typed_url(last.trim_matches(['"', '\'']), "https")?;
    (http::credentials_of(&url).is_none() && url.query().is_none())
        .then(|| format!("{}/", url.as_str().trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_is_taken_as_people_paste_it() {
        for (typed, expected) in [
            (" ", Some("")),
            ("npm.school.test", Some("https://npm.school.test/")),
            ("npm config set registry \"http://10.0.0.2:4873/npm\"", Some("http://10.0.0.2:4873/npm/")),
            ("--registry=https://npm.school.test/", Some("https://npm.school.test/")),
            ("https://a:b@npm.school.test", None),
            ("ftp://npm.school.test", None),
        ] {
            assert_eq!(super::address_in(typed).as_deref(), expected, "{typed}");
        }
    }
}
