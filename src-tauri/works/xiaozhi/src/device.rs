//! The robot's own tools, over MCP. It runs any tool that it is asked to, listed or not, so every call
//! is checked here.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{oneshot, watch};

use crate::protocol::Outgoing;

const PATIENCE: Duration = Duration::from_secs(8);
const MOST_PAGES: usize = 8;
const MOST_TOOLS: usize = 64;
const LONGEST_RESULT: usize = 2000;

/// Each name, or the start of some, with what it does. `custom` is for a maker's own.
const ALLOWED: [(&str, &str); 15] = [
    (Device::STATUS, "查看状态"),
    (Device::SET_VOLUME, "调节音量"),
    (Device::SET_BRIGHTNESS, "调节亮度"),
    ("self.screen.set_theme", "切换主题"),
    ("self.lamp.", "控制灯光"),
    ("self.light.", "控制灯光"),
    ("self.led.", "控制灯光"),
    ("self.led_strip.", "控制灯光"),
    ("self.dog.", "做动作"),
    ("self.otto.", "做动作"),
    ("self.electron.", "做动作"),
    ("self.chassis.", "做动作"),
    ("self.servo.", "做动作"),
    ("self.motor.", "做动作"),
    ("self.custom.", "使用自制的功能"),
];
/// Whatever a board calls them, these take a robot away.
const NEVER: [&str; 8] = ["reboot", "restart", "upgrade", "firmware", "wifi", "wi-fi", "network", "reset"];

struct Tool {
    name: String,
    label: &'static str,
    /// In OpenAI's shape.
    function: Value,
}

pub struct Device {
    out: UnboundedSender<Outgoing>,
    /// The last id, and who waits for which.
    calls: Mutex<(i32, HashMap<i64, oneshot::Sender<Value>>)>,
    /// `None` until they are known.
    tools: watch::Sender<Option<Vec<Tool>>>,
}

impl Device {
    pub const STATUS: &str = "self.get_device_status";
    pub const SET_VOLUME: &str = "self.audio_speaker.set_volume";
    pub const SET_BRIGHTNESS: &str = "self.screen.set_brightness";

    pub(crate) fn new(out: UnboundedSender<Outgoing>) -> Self {
        Self { out, calls: Mutex::default(), tools: watch::Sender::new(None) }
    }

    pub(crate) async fn discover(&self, has_mcp: bool) {
        let client = json!({ "protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": { "name": "Works Square", "version": env!("CARGO_PKG_VERSION") } });
        let (mut tools, mut params) = (Vec::new(), json!({}));
        if has_mcp && self.request("initialize", client).await.is_ok() {
            for _ in 0..MOST_PAGES {
                let Ok(page) = self.request("tools/list", params).await else { break };
                tools.extend(page["tools"].as_array().into_iter().flatten().filter_map(admit));
                let Some(cursor) = page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) else {
                    break;
                };
                params = json!({ "cursor": cursor });
            }
        }
        tools.truncate(MOST_TOOLS);
        self.tools.send_replace(Some(tools));
    }

    pub async fn discovered(&self) {
        // The sender is ours, and so is not dropped.
        let _ = self.tools.subscribe().wait_for(Option::is_some).await;
    }

    /// It changes with each call, after which the robot may be different.
    pub fn calls_made(&self) -> i32 {
        self.calls.lock().0
    }

    pub(crate) fn functions(&self) -> Vec<Value> {
        self.tools.borrow().iter().flatten().map(|tool| tool.function.clone()).collect()
    }

    /// By the robot's name for it, or the model's. With that first name, and what it does.
    pub(crate) fn find(&self, name: &str) -> Option<(String, &'static str)> {
        let tools = self.tools.borrow();
        let found = tools
            .iter()
            .flatten()
            .find(|tool| tool.name == name || tool.function["function"]["name"] == name);
        found.map(|tool| (tool.name.clone(), tool.label))
    }

    /// Either way, the text is for a model to read.
    pub async fn call(&self, name: &str, arguments: Value) -> Result<String, String> {
        let (name, _) = self.find(name).ok_or("没有这个工具，或者不允许使用它。")?;
        let result = self.request("tools/call", json!({ "name": name, "arguments": arguments })).await?;
        let parts =
            result["content"].as_array().into_iter().flatten().filter_map(|part| part["text"].as_str());
        let text = parts.flat_map(str::chars).take(LONGEST_RESULT).collect();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    pub(crate) fn take_reply(&self, payload: Value) {
        let waiting = payload["id"].as_i64().and_then(|id| self.calls.lock().1.remove(&id));
        waiting.into_iter().for_each(|waiting| drop(waiting.send(payload.clone())));
    }

    async fn request(&self, method: &str, params: Value) -> Result<Value, String> {
        let (sender, reply) = oneshot::channel();
        let id = {
            let (last, waiting) = &mut *self.calls.lock();
            waiting.retain(|_, sender| !sender.is_closed());
            // The firmware answers only ids that are 32-bit numbers.
            *last = last.wrapping_add(1);
            waiting.insert((*last).into(), sender);
            *last
        };
        let _ = self
            .out
            .send(Outgoing::Mcp(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })));
        let mut reply = tokio::time::timeout(PATIENCE, reply)
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or("机器人没有回应。")?;
        match reply["error"]["message"].as_str() {
            Some(message) => Err(message.chars().take(LONGEST_RESULT).collect()),
            None => Ok(reply["result"].take()),
        }
    }
}

fn admit(listed: &Value) -> Option<Tool> {
    let name = listed["name"].as_str().filter(|name| name.len() <= 64)?;
    let (_, label) = ALLOWED
        .iter()
        .find(|(known, _)| name == *known || known.ends_with('.') && name.starts_with(known))?;
    let is_the_user_s = listed["annotations"]["audience"]
        .as_array()
        .is_some_and(|audience| audience.contains(&json!("user")));
    if is_the_user_s || NEVER.iter().any(|word| name.to_lowercase().contains(word)) {
        return None;
    }
    let parameters = Some(listed["inputSchema"].clone())
        .filter(Value::is_object)
        .unwrap_or_else(|| json!({ "type": "object", "properties": {} }));
    // Model APIs refuse dots.
    let plain = name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
    let description = listed["description"].as_str().unwrap_or(label);
    let function = json!({ "type": "function", "function": { "name": plain, "description": description, "parameters": parameters } });
    Some(Tool { name: name.into(), label, function })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn nothing_that_takes_a_robot_away_is_admitted() {
        let is_admitted = |name| super::admit(&json!({ "name": name })).is_some();
        assert!(
            ["self.get_device_status", "self.lamp.turn_on", "self.custom.water"].map(is_admitted)
                == [true; 3]
        );
        for name in [
            "self.reboot",
            "self.system.reconfigure_wifi",
            "self.disp.network",
            "self.custom.Reboot",
            "self.get_device_status2",
            "self.camera.take_photo",
        ] {
            assert!(!is_admitted(name), "{name}");
        }
        assert!(
            super::admit(&json!({ "name": "self.lamp.on", "annotations": { "audience": ["user"] } }))
                .is_none()
        );
    }
}
