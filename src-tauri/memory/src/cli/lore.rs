//! Lore's commands. They show what its tools answer.

use makelore_memory::lore::FINDINGS;
use makelore_memory::{Memory, Result};
use serde_json::{Value, json};

use super::arguments::{Lore, Output};
use super::{absolute, said_as_json, say, say_all};

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn node_line(node: &Value) -> String {
    format!("{:>12}  {:<40}  {}", text(&node["type"]), text(&node["id"]), text(&node["title"]))
}

fn edge_line(edge: &Value) -> String {
    format!("  {} --{}--> {}", text(&edge["from_id"]), text(&edge["relation"]), text(&edge["to_id"]))
}

fn finding_name(key: &str) -> &str {
    match key {
        "orphans" => "没有和别的卡片相连",
        "dangling_edges" => "指向不存在的卡片",
        "invalid_ids" => "id 的写法不对",
        "generic_ids" => "id 太笼统",
        "unknown_types" => "不认识的类型",
        "dead_refs" => "指向的文件不在了",
        "stale" => "太久没有核对",
        "never_verified" => "从没核对过",
        "planned" => "还是草稿，代码还没写",
        _ => "关系绕成了圈",
    }
}

/// The lists in `report` that are not empty, each under its name.
fn findings(report: &Value, keys: &[&str]) -> Vec<String> {
    let line = |item: &Value| match item {
        Value::Object(fields) => fields.values().map(text).collect::<Vec<_>>().join("  "),
        Value::Array(path) => path.iter().map(text).collect::<Vec<_>>().join(" → "),
        _ => text(item),
    };
    let listed =
        |key: &str| items(&report[key]).iter().map(|item| format!("\n  {}", line(item))).collect::<String>();
    let found = keys.iter().filter(|key| !items(&report[**key]).is_empty());
    found.map(|key| format!("{}（{key}）：{}", finding_name(key), listed(key))).collect()
}

fn show(output: &Output, report: &Value, lines: impl IntoIterator<Item = String>, if_none: &str) {
    if !said_as_json(output, report) {
        say_all(lines, if_none);
    }
}

pub fn run(memory: &Memory, command: &Lore) -> Result<u8> {
    match command {
        Lore::List { kind, status, tag, output } => {
            let nodes = memory.list(kind.as_deref(), status.as_deref(), tag.as_deref(), false)?;
            show(output, &json!(nodes), nodes.iter().map(node_line), "没有这样的卡片。");
        }
        Lore::Show { id, output } => {
            let (card, found) = (memory.get(id)?, memory.get_node(id, true)?);
            let (node, edges) =
                (&found["node"], items(&found["outgoing"]).iter().chain(items(&found["incoming"])));
            let head = format!(
                "# {}  [{}]\nid: {}\nstatus: {}\nfile: {}\nmetadata: {}",
                card.title,
                card.kind,
                card.lore_name(),
                card.status,
                card.file(),
                node["metadata"]
            );
            let body = node["body"].as_str().map(|body| format!("\n{body}\n"));
            show(output, &found, [head].into_iter().chain(body).chain(edges.map(edge_line)), "");
        }
        Lore::Query { text, depth, output } => {
            let found = memory.query(text, *depth, None)?;
            show(
                output,
                &found,
                items(&found["nodes"])
                    .iter()
                    .map(node_line)
                    .chain(items(&found["edges"]).iter().map(edge_line)),
                "没有找到。可以换一个说法再查。",
            );
        }
        Lore::Variants { id, output } => {
            let nodes = memory.variants(id)?;
            show(output, &json!(nodes), nodes.iter().map(node_line), "没有流程实现它。");
        }
        Lore::Audit { output } => {
            let report = memory.audit()?;
            let counts = |key: &str| {
                report[key]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(name, count)| format!(" {name}={count}"))
                    .collect::<String>()
            };
            let (nodes, edges, found) =
                (&report["nodes_total"], &report["edges_total"], findings(&report, &FINDINGS));
            let totals = format!(
                "{nodes} 张卡片：{}\n{edges} 条关系：{}",
                counts("nodes_by_type"),
                counts("edges_by_relation")
            );
            let all_well = found.is_empty().then(|| "没有发现问题。".into());
            show(output, &report, [totals].into_iter().chain(found).chain(all_well), "");
        }
        Lore::Stats { since, output } => {
            let stats = memory.journal()?.stats(since.as_deref())?;
            let line = |name: String, of: &Value| {
                format!(
                    "{name:<22}{} 次，{} 次出错，收 {} 字节，发 {} 字节",
                    of["calls"], of["errors"], of["input_bytes"], of["output_bytes"]
                )
            };
            let tools = items(&stats["by_tool"]).iter().map(|tool| line(text(&tool["tool"]), tool));
            show(output, &stats, tools.chain([line("合计".into(), &stats)]), "");
        }
        Lore::History { id, output } => {
            let calls = memory.history(id, 100)?;
            let line = |call: &Value| {
                format!(
                    "{}  {}  {}",
                    text(&call["timestamp"]),
                    text(&call["tool"]),
                    call["error"].as_str().unwrap_or_default()
                )
            };
            show(output, &json!(calls), calls.iter().map(line), "没有和它有关的调用。内容的历史在 Git 里。");
        }
        Lore::Export { out } => {
            let folder = out.as_deref().map_or_else(|| Ok(".lore/export".into()), absolute)?;
            say(format_args!("已把 {} 张卡片导出到 {}。", memory.export(&folder)?, folder.display()));
        }
        Lore::Reconcile { since, stale_days, output } => {
            let report = memory.reconcile(since.as_deref(), *stale_days)?;
            let drift = findings(&report, &["dead_refs", "stale", "never_verified"]);
            show(
                output,
                &report,
                drift.iter().cloned().chain(findings(&report, &["planned"])),
                "卡片和代码是一致的。",
            );
            return Ok((!drift.is_empty()).into());
        }
    }
    Ok(0)
}
