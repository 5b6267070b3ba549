//! The key pair of updates: the public half is compiled into the app, and the private half signs packages.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::build::Profile;
use crate::node::Node;
use crate::shell::{Run, variable};

pub const PUBLIC: &str = "MAKELORE_UPDATE_KEY";
const PRIVATE: &str = "TAURI_SIGNING_PRIVATE_KEY";
const PASSWORD: &str = "TAURI_SIGNING_PRIVATE_KEY_PASSWORD";

/// Empty for none. A debug build gets one that is drawn for its folder, with which the journeys sign.
pub fn for_build(profile: Profile) -> Result<String> {
    if profile == Profile::Release {
        return Ok(variable(PUBLIC).unwrap_or_default());
    }
    let private = profile.folder().join("update-test.key");
    let public = private.with_extension("key.pub");
    if !(private.exists() && public.exists()) {
        let generate = ["signer", "generate", "--ci", "--force", "--password", "", "--write-keys"];
        Node::install()?.tauri(&generate)?.arg(&private).read()?;
    }
    Ok(fs::read_to_string(public)?.trim().to_owned())
}

/// The release workflow has only the public half here, and signs where no third party's code runs.
pub fn can_sign() -> Result<bool> {
    let (has_public, has_private) = (variable(PUBLIC).is_some(), variable(PRIVATE).is_some());
    ensure!(has_public || !has_private, "{PRIVATE} is set, and {PUBLIC} is not; see docs/release.md");
    if !has_public {
        eprintln!("warning: {PUBLIC} is not set, so this package will not update itself");
    }
    Ok(has_private)
}

/// Writes a `.sig` beside it.
pub fn sign(package: &Path, version: &str) -> Result<()> {
    let mut signer = Node::install()?.tauri(&["signer", "sign", "--app-version", version])?;
    // Windows cannot pass an empty variable, and without a password the signer asks for one.
    signer.args(variable(PASSWORD).is_none().then_some("--password=")).arg(package).read().map(drop)
}
