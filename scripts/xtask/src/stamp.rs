//! Skips work whose inputs have not changed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

/// Runs `work` unless the folder `output` was made from exactly these `inputs`.
pub fn unless_fresh(output: &Path, inputs: &[PathBuf], work: impl FnOnce() -> Result<()>) -> Result<()> {
    let mut hasher = Sha256::new();
    inputs.iter().try_for_each(|input| hash(input, &mut hasher))?;
    let digest = hex::encode(hasher.finalize());
    // Inside the output, so that whatever deletes or rebuilds it takes the stamp along.
    let stamp = output.join(".stamp");
    if fs::read_to_string(&stamp).is_ok_and(|stored| stored == digest) {
        return Ok(());
    }
    let _ = fs::remove_file(&stamp);
    work()?;
    Ok(fs::write(stamp, digest)?)
}

fn hash(path: &Path, hasher: &mut Sha256) -> Result<()> {
    hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    if !path.is_dir() {
        hasher.update(fs::read(path)?);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    entries
        .retain(|entry| !["node_modules", "dist", "dist-console"].iter().any(|made| entry.ends_with(made)));
    entries.sort();
    entries.iter().try_for_each(|entry| hash(entry, hasher))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_redone_only_after_a_change_or_a_failure() {
        let folder = tempfile::tempdir().unwrap();
        let (inputs, output) = ([folder.path().to_owned()], folder.path().join("dist"));
        let was_done = || {
            let mut done = false;
            unless_fresh(&output, &inputs, || Ok(fs::create_dir_all(&output).map(|()| done = true)?))
                .unwrap();
            done
        };
        assert_eq!([was_done(), was_done()], [true, false]);
        fs::write(folder.path().join("main.ts"), "1").unwrap();
        assert!(unless_fresh(&output, &inputs, || anyhow::bail!("broken")).is_err());
        assert_eq!([was_done(), was_done()], [true, false]);
    }
}
