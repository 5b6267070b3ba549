//! The tools that agents have. They are few and small, since every request carries their definitions.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::agent::{Description, Need, Output, Prepared, Tool, Worker};
use makelore_kernel::{Error, Result};
use makelore_memory::edit::{Change, NewCard, Provenance};
use makelore_memory::journal::Call;
use makelore_memory::recall::{Format, Reply};
use makelore_memory::{Batch, Memory, lore, words};
use serde::Deserialize;
use serde_json::Value;

use crate::with_memory;

const ANSWER_BUDGET: usize = 1500;
/// A card that is asked for by its id comes whole, up to this. A longer one cannot be rewritten from what was seen.
const LONGEST_CARD: usize = 4000;
const HITS: usize = 6;

type Outcome = makelore_memory::Result<String>;

struct MemoryTool {
    root: PathBuf,
    role: Role,
}

enum Role {
    Ask,
    Record(Provenance),
    /// The function hears of each new proposal.
    Propose(Provenance, Box<dyn Fn() + Send + Sync>),
}

#[derive(Deserialize)]
struct Note {
    title: String,
    body: String,
    source: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    confidence: Option<String>,
    files: Option<Vec<String>>,
    related: Option<Vec<String>>,
    supersedes: Option<String>,
    id: Option<String>,
}

fn both(root: PathBuf, writer: Role) -> Vec<Arc<dyn Tool>> {
    vec![
        Arc::new(MemoryTool { root: root.clone(), role: Role::Ask }),
        Arc::new(MemoryTool { root, role: writer }),
    ]
}

pub fn for_agent(worker: &Worker) -> Vec<Arc<dyn Tool>> {
    let (recorded_by, conversation) =
        (Some(worker.agent_name.clone()), Some(worker.conversation_id.to_string()));
    let source = "inferred_from_conversation".into();
    both(
        worker.project.root.clone(),
        Role::Record(Provenance { source, confidence: None, recorded_by, conversation }),
    )
}

pub fn for_explorer(
    root: PathBuf,
    model: &str,
    proposed: impl Fn() + Send + Sync + 'static,
) -> Vec<Arc<dyn Tool>> {
    both(
        root,
        Role::Propose(
            Provenance { source: "scan".into(), recorded_by: Some(model.into()), ..Provenance::default() },
            Box::new(proposed),
        ),
    )
}

fn ask(memory: &Memory, query: &str) -> Outcome {
    match memory.find(query)? {
        Some(_) => memory.ask(query, 1)?.within(LONGEST_CARD + ANSWER_BUDGET, Format::Pack),
        None => memory.ask(query, HITS)?.within(ANSWER_BUDGET, Format::Compact),
    }
}

impl Note {
    fn change(&self, provenance: Provenance) -> Change {
        let related = self
            .related
            .iter()
            .flatten()
            .filter(|id| !id.is_empty())
            .map(|id| ("related_to".into(), id.clone()));
        Change {
            title: Some(self.title.clone()),
            body: Some(self.body.clone()),
            source_files: self.files.clone().filter(|files| !files.is_empty()),
            add_links: related.collect(),
            provenance: Some(Provenance { confidence: self.confidence.clone(), ..provenance }),
            ..Change::default()
        }
    }

    fn kind(&self) -> String {
        self.kind.clone().unwrap_or_else(|| "decision".into())
    }

    /// The card that has this title already. Saying a thing twice should not make two.
    fn twin(&self, memory: &Memory) -> makelore_memory::Result<Option<makelore_memory::Brief>> {
        let title = words::fold(&self.title);
        Ok(memory.all()?.into_iter().find(|card| !card.is_retired() && words::fold(&card.title) == title))
    }

    /// Gives the card's id.
    fn record(&self, batch: &mut Batch<'_>, provenance: &Provenance) -> Outcome {
        // Models fill optional fields with empty text.
        let named = |id: &Option<String>| {
            id.as_deref().filter(|id| !id.is_empty()).map(|id| batch.memory.get(id)).transpose()
        };
        let (earlier, superseded) = (named(&self.id)?, named(&self.supersedes)?);
        let superseded = superseded.filter(|old| earlier.as_ref().is_none_or(|card| card.id != old.id));
        let source = self.source.clone().unwrap_or_else(|| provenance.source.clone());
        let mut content = self.change(Provenance { source, ..provenance.clone() });
        content.add_links.extend(superseded.iter().map(|old| ("supersedes".into(), old.id.clone())));
        let twin = self
            .twin(batch.memory)?
            .filter(|twin| !twin.is_candidate && superseded.as_ref().is_none_or(|old| old.id != twin.id));
        let id = match (earlier, twin) {
            (Some(card), _) if words::tokens(&batch.memory.card(&card)?.body) > LONGEST_CARD => {
                let message = format!(
                    "这张卡片太长，整张改写会丢掉内容，所以没有写入。请用 edit 修改 {}。",
                    card.file()
                );
                return Err(makelore_memory::Error::invalid(message));
            }
            (Some(card), _) => batch.change(&card, &content).map(|()| card.id)?,
            (None, Some(twin)) if batch.memory.card(&twin)?.body == self.body.trim() => {
                batch.change(&twin, &content).map(|()| twin.id)?
            }
            (None, Some(twin)) => {
                return Err(makelore_memory::Error::conflict(format!(
                    "已经有同名的卡片 {}。要改写它，请给出 id；要取代它，请给出 supersedes。",
                    twin.id
                )));
            }
            (None, None) => batch.add(NewCard { kind: self.kind(), content, ..NewCard::default() })?,
        };
        superseded.iter().try_for_each(|old| batch.retire(old, "superseded", None, Some(&id))).map(|()| id)
    }

    fn propose(&self, batch: &mut Batch<'_>, provenance: &Provenance) -> Outcome {
        if let Some(twin) = self.twin(batch.memory)? {
            return Err(makelore_memory::Error::conflict(format!(
                "已经有同名的卡片 {}，不用再提议。",
                twin.id
            )));
        }
        batch.add(NewCard {
            kind: self.kind(),
            is_candidate: true,
            seed: None,
            content: self.change(provenance.clone()),
        })
    }
}

impl MemoryTool {
    fn name(&self) -> &'static str {
        match self.role {
            Role::Ask => "memory_ask",
            Role::Record(_) => "memory_record",
            Role::Propose(..) => "memory_propose",
        }
    }

    /// Blocks.
    fn run(&self, memory: &mut Memory, arguments: &Value, note: Option<Note>) -> Outcome {
        let started = Instant::now();
        let outcome = match (&self.role, &note) {
            (Role::Record(provenance), Some(note)) => memory.write(|batch| note.record(batch, provenance)),
            (Role::Propose(provenance, proposed), Some(note)) => {
                memory.write(|batch| note.propose(batch, provenance)).inspect(|_| proposed())
            }
            _ => memory.read(|memory| ask(memory, arguments["query"].as_str().unwrap_or_default())),
        };
        let mut call = lore::logged(self.name(), arguments, &outcome.clone().map(Into::into), started);
        if note.is_some() {
            (call.op, call.node_id) =
                (call.node_id.as_ref().map_or("create", |_| "update").into(), outcome.clone().ok());
        }
        if let Err(error) = memory
            .journal()
            .and_then(|journal| journal.log(&[Call { client_id: Some("makelore".into()), ..call }]))
        {
            tracing::warn!(%error, "cannot log a call to memory");
        }
        let text =
            outcome.map(|text| if note.is_some() { format!("已记下，id 是 {text}。") } else { text })?;
        Ok([text].into_iter().chain(memory.warning()).collect::<Vec<_>>().join("\n\n"))
    }
}

impl Tool for MemoryTool {
    fn definition(&self) -> Value {
        let all: Vec<Value> =
            serde_json::from_str(include_str!("tools.json")).expect("the definitions are valid JSON");
        all.into_iter().find(|tool| tool["name"] == self.name()).unwrap_or_default()
    }

    fn describe(&self, arguments: &Value) -> Description {
        let text = |key: &str| arguments[key].as_str().unwrap_or_default().to_owned();
        let (label, subject) = match self.role {
            Role::Ask => ("查阅记忆", text("query")),
            Role::Record(_) if text("id").is_empty() => ("记入记忆", text("title")),
            Role::Record(_) => ("更新记忆", text("title")),
            Role::Propose(..) => ("提议卡片", text("title")),
        };
        Description { label: label.into(), subject, input: text("body") }
    }

    fn prepare(self: Arc<Self>, arguments: Value) -> BoxFuture<'static, Result<Prepared>> {
        async move {
            let note = (!matches!(self.role, Role::Ask)).then(|| Note::deserialize(&arguments)).transpose();
            let note = note.map_err(|cause| Error::invalid(format!("工具的参数不对：{cause}")))?;
            // A proposal changes nothing that an agent is told until the user accepts it.
            let need = if matches!(self.role, Role::Record(_)) { Need::Change } else { Need::Nothing };
            let run = async move {
                with_memory(&self.root.clone(), move |memory| self.run(memory, &arguments, note))
                    .await
                    .map(Output::from)
            };
            Ok(Prepared { need, run: run.boxed() })
        }
        .boxed()
    }
}
