//! Third parties' licences, read from the sources that were really built.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::shell::{self, Run, cargo};

const NAMES: [&str; 6] = ["license", "licence", "copying", "notice", "unlicense", "copyright"];
/// A tool whose own code ends up in what it builds.
const BUNDLED_TOOLS: [&str; 1] = ["node_modules/tailwindcss"];

pub struct Component {
    title: String,
    texts: Vec<String>,
}

impl Component {
    /// The second level is where a crate keeps the licence of the C that it brings.
    pub fn in_folder(name: &str, license: &str, folder: &Path) -> Self {
        let is_license = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_code =
                [".rs", ".js", ".mjs", ".cjs", ".ts", ".map", ".py"].iter().any(|kind| name.ends_with(kind));
            !is_code && NAMES.iter().any(|known| name.starts_with(known))
        };
        Self::new(name, license, files(folder, 2).filter(is_license))
    }

    /// Each of `places` is a licence, or a folder of them.
    pub fn of_texts(name: &str, license: &str, places: &[PathBuf]) -> Self {
        Self::new(name, license, places.iter().flat_map(|place| files(place, usize::MAX)))
    }

    fn new(name: &str, license: &str, files: impl Iterator<Item = PathBuf>) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).replace("\r\n", "\n").trim().to_owned();
        Self { title: format!("{name} ({license})"), texts: files.flat_map(fs::read).map(text).collect() }
    }
}

fn files(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| entry.into_path()).filter(|path| path.is_file())
}

/// Each text once, under all that have it.
pub fn notices(components: Vec<Component>) -> String {
    let mut owners = BTreeMap::<String, BTreeSet<String>>::new();
    for Component { title, mut texts } in components {
        if texts.is_empty() {
            texts.push("These come with no licence file. The licences that they name are at https://spdx.org/licenses/.".into());
        }
        texts.into_iter().for_each(|text| _ = owners.entry(text).or_default().insert(title.clone()));
    }
    let mut groups: Vec<_> =
        owners.into_iter().map(|(text, titles)| (Vec::from_iter(titles).join("\n"), text)).collect();
    groups.sort();
    groups.iter().fold(String::new(), |mut all, (titles, text)| {
        let _ = write!(all, "{:=<80}\n{titles}\n{:-<80}\n{text}\n\n", "", "");
        all
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Of all that these crates of ours link on this system.
pub fn of_crates(ours: &[&str]) -> Result<String> {
    let mut metadata = cargo(&["metadata", "--locked", "--format-version", "1", "--filter-platform"]);
    let metadata: Value = serde_json::from_str(&metadata.arg(super::host_triple()?).read()?)?;
    let (packages, nodes) = (list(&metadata["packages"]), list(&metadata["resolve"]["nodes"]));
    let roots = packages.iter().filter(|package| ours.contains(&text(&package["name"])));
    let (mut waiting, mut linked): (Vec<_>, _) =
        (roots.map(|package| text(&package["id"])).collect(), BTreeSet::new());
    while let Some(id) = waiting.pop() {
        if linked.insert(id) {
            let node = nodes.iter().find(|node| node["id"] == id).context("cargo lists no such crate")?;
            let is_linked =
                |edge: &&Value| list(&edge["dep_kinds"]).iter().any(|usage| usage["kind"].is_null());
            waiting.extend(list(&node["deps"]).iter().filter(is_linked).map(|edge| text(&edge["pkg"])));
        }
    }
    let component = |package: &Value| {
        let name = format!(
            "{} {} {}",
            text(&package["name"]),
            text(&package["version"]),
            text(&package["repository"])
        );
        let folder = Path::new(text(&package["manifest_path"])).with_file_name("");
        Component::in_folder(name.trim_end(), text(&package["license"]), &folder)
    };
    let theirs = packages
        .iter()
        .filter(|package| !package["source"].is_null() && linked.contains(text(&package["id"])));
    Ok(notices(theirs.map(component).collect()))
}

/// Of the installed dependencies of `package`, a folder of this repository. A template's tools ship with it.
pub fn of_npm(package: &str) -> Result<String> {
    let folder = shell::root().join(package);
    let lock: Value = serde_json::from_slice(&fs::read(folder.join("package-lock.json"))?)?;
    let is_shipped = |(path, entry): &(&String, &Value)| {
        let is_tool = entry["dev"] == true && !BUNDLED_TOOLS.contains(&path.as_str());
        !path.is_empty() && folder.join(path).is_dir() && (!is_tool || package.contains("templates"))
    };
    let component = |(path, entry): (&String, &Value)| {
        let name =
            format!("{} {}", path.rsplit("node_modules/").next().unwrap_or(path), text(&entry["version"]));
        Component::in_folder(&name, text(&entry["license"]), &folder.join(path))
    };
    let entries = lock["packages"].as_object().context("the lock file lists no packages")?;
    Ok(notices(entries.iter().filter(is_shipped).map(component).collect()))
}
