//! Finds the project, and hands each command to its module. A command gives its exit code.

mod arguments;
mod edits;
mod lore;
mod mcp;
mod questions;
mod upkeep;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use makelore_memory::recall::Format;
use makelore_memory::upkeep::Start;
use makelore_memory::{Access, Error, Memory, Result, lore::database_in};
use serde::Serialize;

pub use arguments::Arguments;
use arguments::{Command, Edit, Lore, Output, Place, Upkeep};

pub const FAILED: u8 = 2;

/// A reader that has gone, as `head` does, is no failure.
fn say(text: impl Display) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

fn say_all(lines: impl IntoIterator<Item = String>, if_none: &str) {
    let lines: Vec<_> = lines.into_iter().collect();
    say(if lines.is_empty() { if_none.into() } else { lines.join("\n") });
}

/// True if JSON was asked for, and so has been said.
fn said_as_json(output: &Output, value: &impl Serialize) -> bool {
    let is_json = output.format() == Format::Json;
    if is_json {
        say(format_args!("{:#}", serde_json::json!(value)));
    }
    is_json
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| Error::io("打开", path, &cause))
}

impl Place {
    /// The folder that was named, or else this one.
    fn folder(&self) -> Result<PathBuf> {
        let Some(database) = self.db.as_deref().filter(|_| self.root.is_none()) else {
            return absolute(self.root.as_deref().unwrap_or(Path::new(".")));
        };
        let mut folder = absolute(database)?;
        folder.pop();
        if folder.ends_with(".lore") || folder.ends_with(".dt") {
            folder.pop();
        }
        Ok(folder)
    }

    fn root(&self) -> Result<PathBuf> {
        let folder = self.folder()?;
        // Unlike an absolute path, one that is canonical has no `..` to mislead a search upwards.
        let folder = dunce::canonicalize(&folder).map_err(|cause| Error::io("打开", &folder, &cause))?;
        let is_named = self.root.is_some() || self.db.is_some();
        Ok(makelore_memory::find_root(&folder).filter(|_| !is_named).unwrap_or(&folder).into())
    }

    fn lore_database(&self, root: &Path) -> Option<PathBuf> {
        self.db.clone().filter(|database| database.is_file()).or_else(|| database_in(root))
    }

    fn access(&self) -> Access {
        if self.read_only { Access::ReadOnly } else { Access::Full }
    }

    fn check_may_write(&self) -> Result<()> {
        if self.read_only {
            Err(Error::invalid("有 --read-only 时是只读的，没有写入。请去掉它。"))
        } else {
            Ok(())
        }
    }

    fn create(&self, root: &Path, start: &Start) -> Result<Memory> {
        self.check_may_write().and_then(|()| Memory::create(root, start))
    }

    fn open(&self) -> Result<Memory> {
        let root = self.root()?;
        let database = self.lore_database(&root);
        let hint = |database: &Path, what| {
            eprintln!("{what}。要导入它，请运行 makelore-memory import-lore \"{}\"。", database.display())
        };
        if let Some(database) = database.as_deref().filter(|_| !makelore_memory::exists(&root)) {
            hint(database, "这里只有 Lore 的数据库，现在只是读它");
            return Memory::stand_in(&root, Some(database));
        }
        let memory = Memory::open(&root, self.access())?;
        if let Some(database) = database.filter(|database| !memory.has_imported(database).unwrap_or(true)) {
            hint(&database, "Lore 的数据库还没有导入");
        }
        Ok(memory)
    }
}

pub fn run(Arguments { place, legacy_exit_codes, command }: Arguments) -> Result<u8> {
    let mut memory = match &command {
        Command::Init(init) => return edits::init(&place, init),
        Command::Mcp => return mcp::serve(place).map(|()| 0),
        Command::Edit(Edit::ImportLore { path, .. }) => {
            Memory::lore_database_at(path).and_then(|_| place.create(&place.root()?, &Start::default()))?
        }
        Command::Lore(Lore::Export { .. }) => place.check_may_write().and_then(|()| place.open())?,
        _ => place.open()?,
    };
    let tells_of_problems =
        matches!(command, Command::Upkeep(Upkeep::Verify { id: None, .. } | Upkeep::Rebuild { .. }));
    let outcome = match command {
        Command::Question(question) => memory.read(|memory| questions::answer(memory, &question)).map(|()| 0),
        Command::Lore(command) => memory.read(|memory| lore::run(memory, &command)),
        Command::Edit(edit) => edits::run(&mut memory, edit).map(|()| 0),
        Command::Upkeep(command) => upkeep::run(&mut memory, command, legacy_exit_codes.into()),
        Command::Init(_) | Command::Mcp => Ok(0),
    };
    memory.warning().filter(|_| !tells_of_problems).into_iter().for_each(|warning| eprintln!("{warning}"));
    outcome
}
