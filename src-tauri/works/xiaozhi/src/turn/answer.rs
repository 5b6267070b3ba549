//! The model's part of a turn: its sentences as they come, and the robot's tools in between.

use std::collections::BTreeMap;

use futures::TryStreamExt;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::Instant;

use super::{Turn, in_time, unavailable};
use crate::sentences::{Sentence, Sentences};
use crate::{Device, Result};

/// The last one gets no tools, so that it ends in words.
const MOST_ROUNDS: usize = 4;
const MOST_CALLS: usize = 8;

#[derive(Default)]
struct Call {
    id: String,
    name: String,
    arguments: String,
}

/// One reply of the model's, put together from its deltas.
#[derive(Default)]
struct Reply {
    content: String,
    reasoning: String,
    calls: BTreeMap<u64, Call>,
}

pub async fn answer(
    turn: &Turn,
    heard: String,
    device: Option<&Device>,
    out: &UnboundedSender<Result<Sentence>>,
) -> Result<()> {
    let (asked, mut has_acted, mut has_spoken) = (Instant::now(), false, false);
    let mut exchange = vec![json!({ "role": "user", "content": heard })];
    let mut pass_on = |sentences: Vec<Sentence>| {
        for sentence in sentences {
            turn.time(|timings| &mut timings.model_ms, asked);
            has_spoken = out.send(Ok(sentence)).is_ok();
        }
    };
    for round in 1..=MOST_ROUNDS {
        let tools = device.filter(|_| round < MOST_ROUNDS).map(Device::functions).unwrap_or_default();
        let mut deltas = in_time(turn.mind.think(exchange.clone(), tools)).await?;
        let (mut reply, mut sentences) = (Reply::default(), Sentences::default());
        while let Some(delta) = in_time(deltas.try_next()).await? {
            reply.take_in(&delta);
            pass_on(sentences.push(text_of(&delta["content"])));
        }
        pass_on(sentences.finish());
        if reply.calls.is_empty() || round == MOST_ROUNDS {
            break;
        }
        exchange.push(reply.as_message());
        for call in reply.calls.values() {
            let result = carry_out(turn, device, call).await;
            has_acted |= result.is_ok();
            let content = result.unwrap_or_else(|why| format!("失败：{why}"));
            exchange.push(json!({ "role": "tool", "tool_call_id": call.id, "content": content }));
        }
    }
    if has_spoken || has_acted {
        Ok(())
    } else {
        Err(unavailable("模型没有给出可以念出来的回答。请再说一次，或者换一个模型。"))
    }
}

async fn carry_out(turn: &Turn, device: Option<&Device>, call: &Call) -> std::result::Result<String, String> {
    let (device, (name, label)) = device
        .zip(device.and_then(|device| device.find(&call.name)))
        .ok_or("没有这个工具，或者不允许使用它。")?;
    let arguments = if call.arguments.trim().is_empty() {
        Some(json!({}))
    } else {
        serde_json::from_str(&call.arguments).ok()
    };
    let arguments = arguments.filter(Value::is_object).ok_or("参数不是 JSON 对象。")?;
    turn.note(|notes| notes.tools.push(label.into()));
    device.call(&name, arguments).await
}

impl Reply {
    fn take_in(&mut self, delta: &Value) {
        self.content += text_of(&delta["content"]);
        self.reasoning += text_of(&delta["reasoning_content"]);
        for part in delta["tool_calls"].as_array().into_iter().flatten() {
            let index = part["index"].as_u64().unwrap_or(0);
            if self.calls.len() < MOST_CALLS || self.calls.contains_key(&index) {
                let call = self.calls.entry(index).or_default();
                // Some vendors repeat these two in every delta.
                for (kept, given) in
                    [(&mut call.id, &part["id"]), (&mut call.name, &part["function"]["name"])]
                {
                    if kept.is_empty() {
                        text_of(given).clone_into(kept);
                    }
                }
                call.arguments += text_of(&part["function"]["arguments"]);
            }
        }
    }

    fn as_message(&self) -> Value {
        let call = |call: &Call| {
            // Vendors refuse a history whose arguments are not JSON.
            let arguments =
                if serde_json::from_str::<Value>(&call.arguments).is_ok() { &call.arguments } else { "{}" };
            json!({ "id": call.id, "type": "function", "function": { "name": call.name, "arguments": arguments } })
        };
        let calls: Vec<_> = self.calls.values().map(call).collect();
        let mut message = json!({ "role": "assistant", "content": self.content, "tool_calls": calls });
        // DeepSeek refuses a call that comes back without it.
        if !self.reasoning.is_empty() {
            message["reasoning_content"] = self.reasoning.clone().into();
        }
        message
    }
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
