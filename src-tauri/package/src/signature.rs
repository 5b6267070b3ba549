//! Ed25519 over a release's name and digest, so that a signed archive passes for no other.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use sha2::{Digest, Sha256};
use works_wire::Flaw;
use works_wire::plugins::Release;

pub struct ReleaseSigner(SigningKey);

impl ReleaseSigner {
    /// The label keeps this key apart from any other use of `secret`.
    pub fn from_secret(secret: &[u8; 32]) -> Self {
        let seed = Sha256::new().chain_update("makelore plugin signing\n").chain_update(secret).finalize();
        Self(SigningKey::from_bytes(&seed.into()))
    }

    pub fn public_key(&self) -> String {
        hex::encode(self.0.verifying_key())
    }

    pub fn signed(&self, release: Release) -> Release {
        Release { signature: hex::encode(self.0.sign(message(&release).as_bytes()).to_bytes()), ..release }
    }
}

fn message(Release { manifest, sha256, bytes, .. }: &Release) -> String {
    format!("makelore-plugin-v1\n{}\n{}\n{sha256}\n{bytes}", manifest.plugin_id, manifest.version)
}

pub fn check_signature(release: &Release, public_key: &str) -> Result<(), Flaw> {
    let verify = || {
        let key = VerifyingKey::try_from(&*hex::decode(public_key).ok()?).ok()?;
        let signature = Signature::from_slice(&hex::decode(&release.signature).ok()?).ok()?;
        key.verify_strict(message(release).as_bytes(), &signature).ok()
    };
    verify().ok_or_else(|| Flaw("这个插件的签名不对，可能被人改动过，所以没有安装。请告诉管理员。".into()))
}

pub fn check_digest(release: &Release, archive: &[u8]) -> Result<(), Flaw> {
    (archive.len() as u64 == release.bytes && hex::encode(Sha256::digest(archive)) == release.sha256)
        .then_some(())
        .ok_or_else(|| {
            Flaw("下载到的内容和插件的摘要不一致，所以没有安装。请重试；如果仍然这样，请告诉管理员。".into())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_holds_for_one_release_and_one_key() {
        let release = serde_json::from_value(serde_json::json!({
            "id": "r", "pluginId": "a", "version": "1", "name": "", "summary": "", "skills": [], "tools": [],
            "sha256": hex::encode(Sha256::digest("zip")), "bytes": 3, "signature": "", "createdAt": 0,
        }));
        let signer = ReleaseSigner::from_secret(&[1; 32]);
        let (release, key) = (signer.signed(release.unwrap()), signer.public_key());
        assert_eq!((check_signature(&release, &key), check_digest(&release, b"zip")), (Ok(()), Ok(())));
        assert!(check_digest(&release, b"zap").is_err());
        assert!(check_signature(&release, &ReleaseSigner::from_secret(&[2; 32]).public_key()).is_err());
        let changes: [fn(&mut Release); 5] = [
            |release| release.manifest.plugin_id += "b",
            |release| release.manifest.version += "1",
            |release| release.sha256 = "0".repeat(64),
            |release| release.bytes += 1,
            |release| release.signature.clear(),
        ];
        for change in changes {
            let mut changed = release.clone();
            change(&mut changed);
            assert!(check_signature(&changed, &key).is_err());
        }
    }
}
