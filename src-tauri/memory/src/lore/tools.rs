//! Lore's seventeen tools by name, and pmem's two.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::node::NewNode;
use super::{EXPLAINED, RELATIONS, STATUSES, THIN_BODY, TYPES, allows};
use crate::journal::Call;
use crate::recall::{Format, Reply, USUAL_BUDGET};
use crate::vocabulary::{CONFIDENCES, SOURCES, one_of};
use crate::{Error, Memory, Result, clock};

/// Claude Code refuses a result of more than 25,000 tokens.
const GRAPH_BUDGET: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Writes,
}

/// What Lore's log calls a tool's work.
fn op_of(tool: &str) -> &'static str {
    match tool {
        "lore_add_node" | "lore_add_edge" => "create",
        "lore_add_nodes" | "lore_add_edges" => "batch_create",
        "lore_update_node" => "update",
        "lore_delete_node" | "lore_remove_edge" => "delete",
        "lore_audit" => "audit",
        "lore_export_markdown" => "export",
        _ => "read",
    }
}

pub fn effect_of(tool: &str) -> Effect {
    if ["read", "audit", "export"].contains(&op_of(tool)) { Effect::Reads } else { Effect::Writes }
}

/// The log's row for a call that has ended.
pub fn logged(tool: &str, arguments: &Value, outcome: &Result<Value>, started: Instant) -> Call {
    let named = |key: &str| arguments[key].as_str().map(str::to_owned);
    let result = outcome.as_ref().unwrap_or(&Value::Null);
    let items = result.as_array().map_or(std::slice::from_ref(result), Vec::as_slice);
    Call {
        timestamp: clock::now(),
        tool: tool.into(),
        op: op_of(tool).into(),
        node_id: named("id").or_else(|| named("from_id")),
        node_type: named("type"),
        input_bytes: arguments.to_string().len() as i64,
        output_bytes: serde_json::to_vec(result).map_or(0, |bytes| bytes.len() as i64),
        latency_ms: started.elapsed().as_millis().try_into().ok(),
        warnings_count: items
            .iter()
            .filter_map(|item| item["warnings"].as_array())
            .map(|warnings| warnings.len() as i64)
            .sum(),
        error: outcome.as_ref().err().map(|error| error.message.clone()),
        ..Call::default()
    }
}

fn parse<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value)
        .map_err(|cause| Error::invalid("参数不对。请对照这个工具的说明再试。").detail(cause))
}

/// Models sometimes send a list, an object or a number as its JSON text, and Lore takes that.
fn unpacked(arguments: &Value) -> Value {
    let mut arguments = arguments.clone();
    for key in [
        "metadata",
        "metadata_patch",
        "nodes",
        "edges",
        "relations",
        "depth",
        "max_depth",
        "limit",
        "budget",
        "include_edges",
        "include_body",
    ] {
        if let Some(value) = arguments[key].as_str().and_then(|text| serde_json::from_str(text).ok()) {
            arguments[key] = value;
        }
    }
    arguments
}

struct Arguments(Value);

impl Arguments {
    fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        parse(&self.0[key]).map_err(|error| Error {
            message: format!("参数 {key} 不对。请对照这个工具的说明再试。"),
            ..error
        })
    }

    fn required<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        self.optional(key)?.ok_or_else(|| Error::invalid(format!("缺少参数 {key}。请补上再试。")))
    }

    fn text(&self, key: &str) -> Result<String> {
        self.required(key)
    }

    /// Less than none is none.
    fn count(&self, key: &str, usual: usize) -> Result<usize> {
        Ok(self.optional::<i64>(key)?.map_or(usual, |count| count.try_into().unwrap_or(0)))
    }
}

fn schema() -> Value {
    let mut pairs = BTreeMap::new();
    for (from, to) in TYPES.into_iter().flat_map(|from| TYPES.map(|to| (from, to))) {
        let allowed: Vec<_> = RELATIONS.into_iter().filter(|relation| allows(relation, from, to)).collect();
        pairs.extend((!allowed.is_empty()).then(|| (format!("{from}->{to}"), allowed)));
    }
    json!({
        "node_types": TYPES,
        "node_statuses": STATUSES,
        "relations": RELATIONS,
        "allowed_pairs": pairs,
        "metadata": {
            "source_canonical": SOURCES,
            "confidence_canonical": CONFIDENCES,
            "required_keys_recommended": ["source", "confidence", "source_ref"],
        },
        "id_format": "小写字母和数字，中间用单个连字符，比如 pay-by-qr",
        "body_min_chars_for": BTreeMap::from(EXPLAINED.map(|kind| (kind, THIN_BODY))),
    })
}

impl Memory {
    /// The result is an object or a list, or text from pmem's tools in a format other than JSON.
    pub fn call_tool(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        let given = Arguments(unpacked(arguments));
        if effect_of(tool) == Effect::Reads {
            return self.read(|memory| memory.answer(tool, &given));
        }
        let mode = given.optional::<String>("return_mode")?.unwrap_or_else(|| "summary".into());
        one_of("return_mode", &mode, &["summary", "full"])?;
        self.write(|batch| match tool {
            "lore_add_node" => batch.add_node(&parse(&given.0)?, mode == "full"),
            "lore_add_nodes" => given
                .required::<Vec<NewNode>>("nodes")?
                .iter()
                .map(|node| batch.add_node(node, mode == "full"))
                .collect(),
            "lore_update_node" => batch.update_node(parse(&given.0)?),
            "lore_delete_node" => batch.delete_node(&given.text("id")?),
            "lore_add_edge" => batch.add_edge(parse(&given.0)?),
            "lore_add_edges" => {
                given.required::<Vec<_>>("edges")?.into_iter().map(|edge| batch.add_edge(edge)).collect()
            }
            _ => batch.remove_edge(parse(&given.0)?),
        })
    }

    fn answer(&self, tool: &str, given: &Arguments) -> Result<Value> {
        let optional = |key| given.optional::<String>(key);
        match tool {
            "lore_schema" => Ok(schema()),
            "lore_get_node" => {
                self.get_node(&given.text("id")?, given.optional("include_edges")?.unwrap_or(true))
            }
            "lore_query" => {
                self.query(&given.text("text_or_id")?, given.count("depth", 1)?, Some(GRAPH_BUDGET))
            }
            "lore_traverse" => {
                let relations: Vec<String> = given.optional("relations")?.unwrap_or_default();
                self.traverse(&given.text("from_id")?, &relations, given.count("max_depth", 3)?, GRAPH_BUDGET)
            }
            "lore_find_variants" => self.variants(&given.text("capability_id")?).map(Into::into),
            "lore_list" => {
                let (kind, status, tag) = (optional("type")?, optional("status")?, optional("tag")?);
                self.list(
                    kind.as_deref(),
                    status.as_deref(),
                    tag.as_deref(),
                    given.optional("include_body")?.unwrap_or(false),
                )
                .map(Into::into)
            }
            "lore_audit" => self.audit(),
            "lore_history" => {
                self.history(&given.text("id")?, given.optional("limit")?.unwrap_or(100)).map(Into::into)
            }
            "lore_stats" => self.journal()?.stats(optional("since")?.as_deref()),
            "lore_export_markdown" => {
                let folder = given.text("out_dir")?;
                Ok(json!({ "count": self.export(Path::new(&folder))?, "out_dir": folder }))
            }
            "pmem_recall" | "pmem_ask" => {
                let (budget, format) =
                    (given.count("budget", USUAL_BUDGET)?, given.optional("format")?.unwrap_or(Format::Json));
                let text = match tool {
                    "pmem_recall" => self.overview(format)?.within(budget, format)?,
                    _ => self.ask(&given.text("query")?, given.count("limit", 8)?)?.within(budget, format)?,
                };
                Ok(serde_json::from_str(&text)
                    .ok()
                    .filter(|_| format == Format::Json)
                    .unwrap_or_else(|| text.into()))
            }
            _ => Err(Error::invalid(format!("没有叫“{tool}”的工具。请重新获取工具列表。"))),
        }
    }
}
