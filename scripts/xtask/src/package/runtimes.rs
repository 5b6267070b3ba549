//! The runtimes that a package carries. Each function returns the licences of what it has copied.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::licenses::{Component, notices};
use super::stage::{copy, copy_tree};
use crate::node::Node;
use crate::shell::{self, Run, say};

const UV: &str = "0.12.21";
/// uv takes its newest patch release, and checks it against a hash of its own.
const PYTHON: &str = "3.13";

/// Node and npm, without headers and manuals.
pub fn node(to: &Path) -> Result<String> {
    let prefix = Node::install()?.prefix;
    let (npm, files) = match cfg!(windows) {
        true => ("node_modules/npm", &["node.exe", "npm", "npm.cmd", "npx", "npx.cmd"][..]),
        false => ("lib/node_modules/npm", &["bin/node", "bin/npm", "bin/npx"][..]),
    };
    copy_tree(&prefix.join(npm), &to.join(npm))?;
    files.iter().try_for_each(|file| copy(&prefix.join(file), &to.join(file)))?;
    // Or `npm install --global` would write into the package, or be refused.
    let global = if cfg!(windows) { "${APPDATA}/npm" } else { "${HOME}/.local" };
    fs::write(to.join(npm).join("npmrc"), format!("prefix={global}\n"))?;
    let mut components = if prefix.join("conda-meta").is_dir() {
        ensure!(
            cfg!(target_os = "linux"),
            "set MAKELORE_NODE to an official Node: conda-forge's is packaged only on Linux"
        );
        conda_libraries(&prefix, to)?
    } else {
        vec![Component::in_folder("Node.js", "MIT", &prefix)]
    };
    components.push(Component::in_folder("npm", "Artistic-2.0", &prefix.join(npm)));
    let notices = notices(components);
    ensure!(notices.contains("Node.js is licensed"), "the Node in {} has no licence file", prefix.display());
    Ok(notices)
}

/// conda-forge's Node is a small program with its libraries in `../lib`.
fn conda_libraries(prefix: &Path, to: &Path) -> Result<Vec<Component>> {
    let (prefix, mut shipped) = (fs::canonicalize(prefix)?, vec!["bin/node".to_owned()]);
    for line in Command::new("ldd").arg(prefix.join("bin/node")).read()?.lines() {
        let Some((name, rest)) = line.trim().split_once(" => ") else { continue };
        let found = fs::canonicalize(rest.rsplit_once(" (").map_or(rest, |(path, _)| path))?;
        if let Ok(inside) = found.strip_prefix(&prefix) {
            let library = to.join("lib").join(name);
            copy(&found, &library)?;
            Command::new("strip").arg("--strip-unneeded").arg(&library).run()?;
            fs::write(&library, relocated(fs::read(&library)?, prefix.as_os_str().as_encoded_bytes()))?;
            shipped.push(inside.to_string_lossy().into_owned());
        }
    }
    let mut components = Vec::new();
    for record in fs::read_dir(prefix.join("conda-meta"))? {
        let record: Value = serde_json::from_slice(&fs::read(record?.path())?).unwrap_or_default();
        let text = |field: &str| record[field].as_str().unwrap_or_default();
        let files: Vec<_> =
            record["files"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        if !shipped.iter().any(|ours| files.contains(&ours.as_str())) {
            continue;
        }
        let mut texts = vec![Path::new(text("extracted_package_dir")).join("info/licenses")];
        // GCC's libraries bring only their exception to the GPL.
        texts.extend(
            files.iter().filter(|file| file.starts_with("share/licenses")).map(|file| prefix.join(file)),
        );
        texts.extend(text("license").contains("GPL-3").then(|| "/usr/share/common-licenses/GPL-3".into()));
        let name = format!("{} {}, as conda-forge builds it", text("name"), text("version"));
        components.push(Component::of_texts(&name, text("license"), &texts));
    }
    Ok(components)
}

/// conda writes its own folder into OpenSSL, which would look there for its settings and for the certificates that
/// the system trusts. This puts `/etc` in its place, and pads each such C string to its old length.
fn relocated(mut library: Vec<u8>, prefix: &[u8]) -> Vec<u8> {
    const SYSTEM: &[u8] = b"/etc";
    for text in library.split_mut(|byte| *byte == 0) {
        while let Some(at) = text.windows(prefix.len()).position(|window| window == prefix) {
            let mut moved = [&text[..at], SYSTEM, &text[at + prefix.len()..]].concat();
            moved.resize(text.len(), 0);
            text.copy_from_slice(&moved);
        }
    }
    library
}

/// For Windows, which comes with neither.
pub fn python_and_uv(stage: &Path) -> Result<String> {
    say(&format!("Downloading uv {UV} and Python {PYTHON}"));
    let scratch = tempfile::tempdir_in(shell::target())?;
    let (scratch, archive) = (scratch.path(), format!("uv-{}.zip", super::host_triple()?));
    let base = format!("https://github.com/astral-sh/uv/releases/download/{UV}");
    crate::download::unpack(&base, &archive, &format!("{archive}.sha256"), scratch)?;
    ["uv.exe", "uvx.exe"]
        .iter()
        .try_for_each(|name| copy(&scratch.join(name), &stage.join("uv").join(name)))?;

    let pythons = scratch.join("pythons");
    Command::new(scratch.join("uv.exe"))
        .args(["python", "install", "--no-bin", "--no-registry", PYTHON, "--install-dir"])
        .arg(&pythons)
        .run()?;
    let mut installed = fs::read_dir(pythons)?.flatten().map(|entry| entry.path());
    let python = installed.find(|folder| !folder.is_symlink() && folder.join("python.exe").is_file());
    let (python, to) = (python.context("uv installed no Python")?, stage.join("python"));
    // With uv's mark, by which pip refuses to change it: a project's packages go in its own environment.
    copy_tree(&python, &to)?;
    // Models ask for `python3`, which would otherwise open the Microsoft Store.
    copy(&python.join("python.exe"), &to.join("python3.exe"))?;
    // Python rewrites its caches, and the package would then look damaged.
    let folders = walkdir::WalkDir::new(&to).into_iter().flatten().map(|entry| entry.into_path());
    let caches: Vec<_> = folders.filter(|path| path.ends_with("__pycache__")).collect();
    caches.iter().try_for_each(|cache| shell::remove(cache))?;

    // uv's archive has no licence file. The second of its two is the one that Makelore has.
    let uv = Component::of_texts(&format!("uv {UV}"), "MIT OR Apache-2.0", &[shell::root().join("LICENSE")]);
    Ok(notices(vec![Component::in_folder("Python", "PSF-2.0", &python), uv]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_mention_of_the_build_folder_moves_and_nothing_shifts() {
        let moved = super::relocated(b"a\0/build/ssl\0/build:/build/b\0c".into(), b"/build");
        assert_eq!(moved, b"a\0/etc/ssl\0\0\0/etc:/etc/b\0\0\0\0\0c");
    }
}
