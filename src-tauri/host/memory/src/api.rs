//! The 项目记忆 page's commands.

use std::sync::Arc;

use makelore_kernel::agent::OpenProject;
use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::{Error, Id, Result, blocking, parameters};
use makelore_memory::upkeep::Start;
use makelore_memory::{Batch, Brief, Memory, lore, words};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::editor::{self, MemoryDraft};
use crate::state::MemoryState;
use crate::views::{self, MemoryShelf};
use crate::{Memories, briefing, explain, with_memory};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MemoryRef {
    project_id: Id,
}

parameters! { MemoryRef:
    MemorySwitch { enabled: bool }
    MemoryQuery { query: String, shelf: MemoryShelf, kind: Option<String>, limit: usize }
    MemoryCardRef { id: String }
    MemoryCardsRef { ids: Vec<String> }
    MemorySave { draft: MemoryDraft }
    MemoryGraphQuery { around: Option<String> }
    MemoryScanOrder { account_id: Id, model_id: String }
}

#[derive(Serialize, TS)]
struct MemoryImport {
    nodes: usize,
    edges: usize,
    notes: Vec<String>,
}

#[derive(Serialize, TS)]
struct MemoryPreview {
    text: String,
    tokens: usize,
}

type Outcome<T> = makelore_memory::Result<T>;

impl Memories {
    pub fn api() -> Api<Self> {
        Api::<Self>::default()
            .stream("memory.watch", Self::watch)
            .command("memory.setEnabled", Self::set_enabled)
            .command("memory.importLore", Self::import_lore)
            .command("memory.list", |memories, MemoryQuery { at, query, shelf, kind, limit }| {
                memories.read(at, move |memory| views::list(memory, &query, shelf, kind.as_deref(), limit))
            })
            .command("memory.card", |memories, MemoryCardRef { at, id }| {
                memories.read(at, move |memory| views::card(memory, &id))
            })
            .command("memory.graph", |memories, MemoryGraphQuery { at, around }| {
                memories.read(at, move |memory| views::graph(memory, around.as_deref()))
            })
            .command("memory.impact", |memories, MemoryCardRef { at, id }| {
                memories.read(at, move |memory| views::impact(memory, &id))
            })
            .command("memory.problems", |memories, at: MemoryRef| memories.read(at, views::problems))
            .command("memory.preview", |memories, at: MemoryRef| {
                memories.read(at, |memory| {
                    briefing(memory).map(|text| MemoryPreview { tokens: words::tokens(&text), text })
                })
            })
            .command("memory.save", |memories, MemorySave { at, draft }| {
                memories.change(at, |memory| editor::save(memory, draft))
            })
            .command("memory.confirm", |memories, MemoryCardRef { at, id }| {
                memories.change(at, move |memory| memory.confirm(&id).map(drop))
            })
            .command("memory.accept", |memories, cards| {
                memories.change_each(cards, |batch, card| batch.accept(card))
            })
            .command("memory.delete", |memories, cards| {
                memories.change_each(cards, |batch, card| batch.delete(card))
            })
            .command("memory.rebuild", |memories, at: MemoryRef| {
                memories.change(at, |memory| memory.rebuild(true).map(drop))
            })
            .command("memory.scan", Self::scan)
            .command("memory.cancelScan", Self::cancel_scan)
    }

    async fn project(&self, at: MemoryRef) -> Result<OpenProject> {
        self.setup.projects.open(at.project_id).await
    }

    async fn read<T: Send + 'static>(
        self: Arc<Self>,
        at: MemoryRef,
        work: impl FnMut(&Memory) -> Outcome<T> + Send + 'static,
    ) -> Result<T> {
        with_memory(&self.project(at).await?.root, |memory| memory.read(work)).await
    }

    async fn change<T: Send + 'static>(
        self: Arc<Self>,
        at: MemoryRef,
        work: impl FnOnce(&mut Memory) -> Outcome<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = with_memory(&self.project(at).await?.root, work).await;
        self.changes.send_replace(());
        outcome
    }

    /// All or none. One that is gone needs nothing more, so a repeated call does no harm.
    async fn change_each(
        self: Arc<Self>,
        MemoryCardsRef { at, mut ids }: MemoryCardsRef,
        change: fn(&mut Batch<'_>, &Brief) -> Outcome<()>,
    ) -> Result<()> {
        ids.sort();
        ids.dedup();
        let each = move |batch: &mut Batch<'_>| {
            ids.iter().try_for_each(|id| batch.memory.find(id)?.map_or(Ok(()), |card| change(batch, &card)))
        };
        self.change(at, |memory| memory.write(each)).await
    }

    async fn watch(self: Arc<Self>, at: MemoryRef) -> Result<Events<MemoryState>> {
        let project = self.project(at).await?;
        Ok(self.follow(project))
    }

    async fn switch(&self, project: &OpenProject, is_on: bool) -> Result<()> {
        let root = project.root.clone();
        let create = move || {
            (is_on && !makelore_memory::exists(&root))
                .then(|| Memory::create(&root, &Start::default()).map(drop))
        };
        blocking(create).await.transpose().map_err(explain)?;
        self.scope
            .database
            .execute(
                "INSERT OR REPLACE INTO memory_switches VALUES (?1, ?2)",
                (project.id.to_string(), is_on),
            )
            .await?;
        self.changes.send_replace(());
        Ok(())
    }

    async fn set_enabled(self: Arc<Self>, MemorySwitch { at, enabled }: MemorySwitch) -> Result<()> {
        let project = self.project(at).await?;
        if !enabled {
            self.scans.lock().remove(&project.id);
        }
        self.switch(&project, enabled).await
    }

    async fn import_lore(self: Arc<Self>, at: MemoryRef) -> Result<MemoryImport> {
        let project = self.project(at).await?;
        let root = project.root.clone();
        let database = blocking(move || lore::database_in(&root)).await;
        let database = database
            .ok_or_else(|| Error::invalid("项目里没有 Lore 的数据库。请把 .lore 文件夹放进项目后重试。"))?;
        self.switch(&project, true).await?;
        let report = with_memory(&project.root, move |memory| memory.import_lore(&database)).await?;
        self.changes.send_replace(());
        Ok(MemoryImport { nodes: report.nodes, edges: report.edges, notes: report.notes })
    }

    async fn scan(
        self: Arc<Self>,
        MemoryScanOrder { at, account_id, model_id }: MemoryScanOrder,
    ) -> Result<()> {
        let project = self.project(at).await?;
        if !self.is_on(&project).await? {
            return Err(Error::invalid("项目记忆还没有开启。请先开启它。"));
        }
        let language = with_memory(&project.root, |memory| memory.config()).await?.language;
        self.start_scan(project, account_id, model_id, &language);
        Ok(())
    }

    async fn cancel_scan(self: Arc<Self>, at: MemoryRef) -> Result<()> {
        self.stop_scan(&at.project_id);
        Ok(())
    }
}
