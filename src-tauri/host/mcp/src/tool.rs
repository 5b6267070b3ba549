//! A server's tools as an agent has them for one turn.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::agent::{Description, Need, Offer, Output, Prepared, Tool};
use makelore_kernel::text::shortened;
use makelore_kernel::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use rmcp::ServiceError;
use rmcp::model::{CallToolRequest, CallToolRequestParams, PingRequest};
use rmcp::service::PeerRequestOptions;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::connection::Connection;
use crate::server::Server;
use crate::store::ListedTool;

/// Providers refuse a request with more than 128 tools, and Code has some of its own.
const MOST_TOOLS: usize = 118;
const LONGEST_NAME: usize = 64;
const PING_PATIENCE: Duration = Duration::from_secs(2);

/// A turn's hold on a server.
struct InUse {
    server: Arc<Server>,
    running: Mutex<Option<Arc<Connection>>>,
}

impl Drop for InUse {
    fn drop(&mut self) {
        if let Some(running) = self.running.get_mut().take() {
            self.server.keep_warm(running);
        }
    }
}

struct McpTool {
    /// As the model knows it.
    name: String,
    listed: ListedTool,
    in_use: Arc<InUse>,
}

type Listing = Result<(Vec<ListedTool>, Option<Arc<Connection>>)>;

pub fn offer(servers: impl Iterator<Item = (Arc<Server>, Listing)>) -> Offer {
    let (mut offer, mut names) = (Offer::default(), HashSet::new());
    for (server, listing) in servers {
        let Ok((tools, running)) = listing.map_err(|error| offer.problems.push(error)) else { continue };
        let in_use = Arc::new(InUse { server, running: Mutex::new(running) });
        for listed in tools {
            let name = name_for(&in_use.server.config.name, &listed.name);
            if names.insert(name.clone()) {
                offer.tools.push(Arc::new(McpTool { name, listed, in_use: in_use.clone() }));
            }
        }
    }
    if offer.tools.len() > MOST_TOOLS {
        offer.tools.truncate(MOST_TOOLS);
        offer.problems.push(Error::invalid(format!(
            "MCP 工具太多了，这一轮只提供了前 {MOST_TOOLS} 个。请给这个智能体少分配几个服务器。"
        )));
    }
    offer
}

/// Providers allow 64 letters, digits, `_` and `-`. Where that loses something, a hash keeps names apart.
fn name_for(server: &str, tool: &str) -> String {
    let fit = |name: &str, most: usize| {
        let plain: String =
            name.chars().filter(|letter| letter.is_ascii_alphanumeric() || "_-".contains(*letter)).collect();
        if plain == name && name.len() <= most {
            return plain;
        }
        format!("{}{}", &plain[..plain.len().min(most - 6)], hex::encode(&Sha256::digest(name)[..3]))
    };
    let start = format!("mcp__{}__", fit(server, 20));
    format!("{start}{}", fit(tool, LONGEST_NAME - start.len()))
}

/// One schema that a provider refuses would fail every request. The server checks the arguments anyway.
fn acceptable(mut schema: Value) -> Value {
    let mut properties = schema["properties"].as_object().cloned().unwrap_or_default();
    let branches =
        ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|kind| schema[kind].as_array()).flatten();
    for (name, property) in branches.filter_map(|branch| branch["properties"].as_object()).flatten() {
        properties.entry(name).or_insert_with(|| property.clone());
    }
    if let Some(fields) = schema.as_object_mut() {
        fields.retain(|name, _| {
            !["$schema", "$id", "anyOf", "oneOf", "allOf", "enum", "not"].contains(&name.as_str())
        });
        fields.extend([("type".into(), json!("object")), ("properties".into(), properties.into())]);
    }
    schema
}

impl Tool for McpTool {
    fn definition(&self) -> Value {
        let ListedTool { name, description, schema } = &self.listed;
        let description = format!(
            "{}\n(\"{name}\" of the MCP server \"{}\")",
            shortened(description, 2000),
            self.in_use.server.config.name
        );
        json!({ "name": self.name, "description": description.trim(), "parameters": acceptable(schema.clone()) })
    }

    fn describe(&self, arguments: &Value) -> Description {
        let subject = format!("{} · {}", self.in_use.server.config.name, shortened(&self.listed.name, 200));
        let input = if *arguments == json!({}) { String::new() } else { format!("{arguments:#}") };
        Description { label: "调用 MCP 工具".into(), subject, input }
    }

    fn prepare(self: Arc<Self>, arguments: Value) -> BoxFuture<'static, Result<Prepared>> {
        // That a tool only reads is the server's own word, so none is taken for harmless.
        let need = Need::Outside {
            identity: self.in_use.server.fingerprint(),
            grant: format!("MCP 工具 {}", self.describe(&arguments).subject),
            only_reads: false,
            lasts: false,
        };
        std::future::ready(Ok(Prepared { need, run: async move { self.call(arguments).await }.boxed() }))
            .boxed()
    }
}

impl McpTool {
    async fn call(&self, arguments: Value) -> Result<Output> {
        let server = &self.in_use.server;
        let connection = server.connect().await?;
        *self.in_use.running.lock() = Some(connection.clone());
        let mut params = CallToolRequestParams::new(self.listed.name.clone());
        params.arguments = arguments.as_object().cloned();
        let request = async {
            let handle = connection
                .peer
                .send_cancellable_request(
                    CallToolRequest::new(params).into(),
                    PeerRequestOptions::no_options(),
                )
                .await?;
            let unwanted = connection.cancel_when_dropped(handle.id.clone());
            let reply = handle.await_response().await;
            unwanted.disarm();
            reply
        };
        match tokio::time::timeout(server.timeout(), connection.ended.run_until_cancelled(request)).await {
            Ok(Some(Ok(result))) => output_of(&serde_json::to_value(result).map_err(Error::internal)?),
            Ok(Some(Err(ServiceError::McpError(error)))) => {
                Err(Error::invalid(format!("MCP 工具报告了错误：{}", error.message)))
            }
            Ok(failure) => {
                connection.ended.cancel();
                let cause = failure.and_then(Result::err).map(|cause| cause.to_string()).unwrap_or_default();
                let error =
                    Error::new(ErrorCode::Unavailable, "不知道这个操作有没有生效。下次调用时会重新连接。");
                Err(server.failed(
                    "中途断开了",
                    error.detail(format!("{}\n{cause}", connection.last_words()).trim()),
                ))
            }
            Err(_) => {
                // One slow tool is no reason to cut other conversations' calls, but a frozen server is.
                if tokio::time::timeout(
                    PING_PATIENCE,
                    connection.peer.send_request(PingRequest::default().into()),
                )
                .await
                .is_err()
                {
                    connection.ended.cancel();
                }
                let message = format!(
                    "等了 {} 秒也没有结果，不知道这个操作有没有生效。如果它本来就慢，请在设置里把超时调长。",
                    server.config.timeout_seconds
                );
                Err(server.failed("超时了", Error::new(ErrorCode::Unavailable, message)))
            }
        }
    }
}

fn output_of(result: &Value) -> Result<Output> {
    let (mut lines, mut pictures) = (Vec::new(), Vec::new());
    for block in result["content"].as_array().into_iter().flatten() {
        let part = block.get("resource").unwrap_or(block);
        let data = part["data"]
            .as_str()
            .or(part["blob"].as_str())
            .filter(|_| part["mimeType"].as_str().is_some_and(|mime| mime.starts_with("image/")));
        match (
            data.and_then(|data| base64::prelude::BASE64_STANDARD.decode(data).ok()),
            part["text"].as_str(),
            part["uri"].as_str(),
        ) {
            (Some(bytes), ..) => pictures.push((format!("图片 {}", pictures.len() + 1), bytes)),
            (None, Some(text), _) => lines.push(text.to_owned()),
            (None, None, Some(uri)) => {
                lines.push(format!("[资源] {} {uri}", part["name"].as_str().unwrap_or_default()))
            }
            (None, None, None) => lines.push("[一段无法显示的内容]".into()),
        }
    }
    if lines.is_empty() {
        let plain = if pictures.is_empty() { "（没有内容）" } else { "返回了图片。" };
        lines.push(result.get("structuredContent").map_or_else(|| plain.into(), Value::to_string));
    }
    let text = lines.join("\n");
    if result["isError"] == true {
        Err(Error::invalid(format!("MCP 工具报告了错误：{text}")))
    } else {
        Ok(Output { text, pictures, next: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_one_that_providers_take() {
        assert_eq!(name_for("everything", "get-sum"), "mcp__everything__get-sum");
        let long = "a".repeat(80);
        let names = [
            ("地图", "搜索"),
            ("地图", "导航"),
            ("天气", "搜索"),
            ("a", "b.c"),
            ("a", "b c"),
            ("a", &long),
            ("a", &format!("{long}b")),
        ]
        .map(|(server, tool)| name_for(server, tool));
        assert!(
            names
                .iter()
                .all(|name| name.len() <= LONGEST_NAME && name.is_ascii() && !name.contains(['.', ' ']))
        );
        assert_eq!(HashSet::from(names).len(), 7);
    }
}
