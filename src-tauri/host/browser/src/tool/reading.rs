//! The page, its console and its requests, in words and pictures that a model can use.

use std::collections::HashMap;
use std::fmt::Write;
use std::time::Duration;

use base64::Engine;
use makelore_kernel::agent::Output;
use makelore_kernel::text::shortened;
use makelore_kernel::{Error, Result};
use serde_json::{Value, json};

use crate::browser::DevBrowser;
use crate::console::{self, ConsoleEntry, Level};
use crate::network::NetworkEntry;
use crate::page::Page;

const SNAPSHOT_BYTES: usize = 30_000;
const MOST_LINES: usize = 80;
const TALLEST_SCREENSHOT: f64 = 6000.0;
/// Of a control, what a user would see at a glance.
const STATES: [&str; 7] = ["checked", "disabled", "expanded", "focused", "pressed", "required", "selected"];

/// The accessibility tree of the page and of its own frames. A ref is the DOM node's id in Chromium.
pub async fn snapshot(page: &Page) -> Result<String> {
    let mut frames = vec![page.cdp.call("Page.getFrameTree", json!({})).await?["frameTree"].take()];
    let mut text = String::new();
    let origin = frames[0]["frame"]["securityOrigin"].clone();
    while let Some(mut frame) = frames.pop().filter(|_| text.len() < SNAPSHOT_BYTES) {
        if !frame["frame"]["parentId"].is_null() {
            let _ = writeln!(
                text,
                "\n内嵌页面 {}：",
                shortened(frame["frame"]["url"].as_str().unwrap_or_default(), 200)
            );
        }
        let tree =
            page.cdp.call("Accessibility.getFullAXTree", json!({ "frameId": frame["frame"]["id"] })).await?;
        outline(tree["nodes"].as_array().map_or(&[], Vec::as_slice), &mut text);
        let children = frame["childFrames"].as_array_mut().map(std::mem::take).unwrap_or_default();
        let is_own = |child: &Value| {
            child["frame"]["securityOrigin"] == origin || child["frame"]["url"] == "about:srcdoc"
        };
        frames.extend(children.into_iter().rev().filter(is_own));
    }
    if text.len() >= SNAPSHOT_BYTES {
        text += "[页面太长，后面的没有列出。可以用 evaluate 读取需要的部分。]";
    }
    Ok(if text.is_empty() {
        "页面上没有文字或控件。画布上的内容请用 screenshot 查看。".into()
    } else {
        text.trim_end().to_owned()
    })
}

fn outline(nodes: &[Value], text: &mut String) {
    let by_id: HashMap<_, _> =
        nodes.iter().filter_map(|node| Some((node["nodeId"].as_str()?, node))).collect();
    // A stack of our own, since a page may nest deeper than ours can.
    let mut pending: Vec<_> = nodes.first().map(|root| (root, 0, "")).into_iter().collect();
    while let Some((node, depth, said)) = pending.pop().filter(|_| text.len() < SNAPSHOT_BYTES) {
        let [role, name] =
            ["role", "name"].map(|field| node[field]["value"].as_str().unwrap_or_default().trim());
        let is_shown = node["ignored"] != true
            && match role {
                "RootWebArea" | "InlineTextBox" | "LineBreak" | "ListMarker" | "MenuListPopup" => false,
                "StaticText" => !said.contains(name),
                "generic" | "none" | "paragraph" | "LabelText" | "strong" | "emphasis" => !name.is_empty(),
                _ => true,
            };
        if is_shown {
            let _ = writeln!(text, "{}- {}", "  ".repeat(depth.min(20)), line_of(node, role, name));
        }
        // A field's text is its value, which has been shown.
        let children = node["childIds"].as_array().filter(|_| role != "textbox").into_iter().flatten().rev();
        let (depth, said) = if is_shown { (depth + 1, name) } else { (depth, said) };
        pending.extend(children.filter_map(|id| Some((*by_id.get(id.as_str()?)?, depth, said))));
    }
}

fn line_of(node: &Value, role: &str, name: &str) -> String {
    let mut line = if role == "StaticText" { "text" } else { role }.to_owned();
    if !name.is_empty() {
        let _ = write!(line, " \"{}\"", shortened(name, 500));
    }
    if let Some(value) = node["value"].get("value").filter(|value| *value != "") {
        let _ = write!(line, " = {}", shortened(&value.to_string(), 500));
    }
    for property in node["properties"].as_array().into_iter().flatten() {
        let is_on = property["value"]["value"] == true || property["value"]["value"] == "true";
        if let Some(state) = property["name"].as_str().filter(|state| is_on && STATES.contains(state)) {
            let _ = write!(line, " ({state})");
        }
    }
    // Text gets one too: beginners' pages are full of clickable `div`s.
    line.extend(node["backendDOMNodeId"].as_u64().map(|id| format!(" [ref={id}]")));
    line
}

pub fn zoom_of(layout_metrics: &Value) -> f64 {
    layout_metrics["cssVisualViewport"]["scale"].as_f64().filter(|zoom| *zoom > 0.0).unwrap_or(1.0)
}

/// One pixel of it is one of the viewport, whatever the screen, so that a model can click by it.
pub async fn screenshot(page: &Page, is_whole: bool) -> Result<Output> {
    let metrics = page.cdp.call("Page.getLayoutMetrics", json!({})).await?;
    let seen = run(page, "[devicePixelRatio, innerWidth, innerHeight]", true).await?["value"].take();
    let (view, number) = (&metrics["cssVisualViewport"], |value: &Value| value.as_f64().unwrap_or(1.0));
    let scale = zoom_of(&metrics) / number(&seen[0]).clamp(0.25, 8.0);
    let clip = if is_whole {
        let [width, height] =
            ["width", "height"].map(|side| number(&metrics["cssContentSize"][side]).min(TALLEST_SCREENSHOT));
        json!({ "x": 0, "y": 0, "width": width, "height": height, "scale": scale })
    } else {
        json!({ "x": view["pageX"], "y": view["pageY"], "width": seen[1], "height": seen[2], "scale": scale })
    };
    let params = json!({ "format": "jpeg", "quality": 85, "clip": clip, "captureBeyondViewport": is_whole });
    let taken = page.cdp.call("Page.captureScreenshot", params).await?;
    let bytes = base64::prelude::BASE64_STANDARD
        .decode(taken["data"].as_str().unwrap_or_default())
        .map_err(Error::internal)?;
    Ok(Output { text: "已截图。".into(), pictures: vec![("页面截图.jpg".into(), bytes)], next: None })
}

pub async fn console(browser: &DevBrowser, page: &Page) -> String {
    if browser.state.borrow().dialog.is_none() {
        // What the page has logged so far comes before this answer.
        let _ = tokio::time::timeout(Duration::from_secs(3), run(page, "0", true)).await;
    }
    let line = |ConsoleEntry { level, text, source, count, .. }: &ConsoleEntry| {
        let level = match level {
            Level::Log => "log",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        let source = source.as_ref().map(|source| format!(" {source}")).unwrap_or_default();
        format!(
            "[{level}]{source} {}{}",
            shortened(text, 600),
            if *count > 1 { format!(" ×{count}") } else { String::new() }
        )
    };
    let entries = browser.console.borrow();
    digest(
        entries.entries.iter().map(|entry| (entry.level == Level::Error, line(entry))).collect(),
        "控制台是空的。",
    )
}

pub fn network(browser: &DevBrowser) -> String {
    let line = |NetworkEntry { id, method, url, kind, status, failure, .. }: &NetworkEntry| {
        let outcome =
            failure.clone().or(status.map(|status| status.to_string())).unwrap_or_else(|| "等待中".into());
        let has_failed = failure.is_some() || status.is_some_and(|status| status >= 400);
        (has_failed, format!("{outcome} {method} {} {kind} [requestId={id}]", shortened(url, 300)))
    };
    let lines = browser.network.borrow().entries.iter().map(line).collect();
    digest(lines, "没有记录到请求。请求只在你使用浏览器期间记录，可以先 reload。")
}

/// The first of the lines that matter, and the last of the others, in their order.
fn digest(lines: Vec<(bool, String)>, if_none: &str) -> String {
    let (total, mut room) = (lines.len(), MOST_LINES / 2);
    let is_kept = |(index, (matters, _)): &(usize, (bool, String))| {
        let is_early_trouble = *matters && room > 0;
        room -= usize::from(is_early_trouble);
        is_early_trouble || total <= MOST_LINES || index + MOST_LINES / 2 >= total
    };
    let mut kept: Vec<_> = lines.into_iter().enumerate().filter(is_kept).map(|(_, (_, line))| line).collect();
    if kept.len() < total {
        kept.push(format!("[另有 {} 条没有列出。]", total - kept.len()));
    }
    if kept.is_empty() { if_none.into() } else { kept.join("\n") }
}

/// As in DevTools' console: `await` works, and a name can be declared again.
pub async fn evaluate(page: &Page, expression: &str) -> Result<String> {
    let params =
        json!({ "expression": expression, "replMode": true, "awaitPromise": true, "userGesture": true });
    let mut result = result_of(page.cdp.call("Runtime.evaluate", params).await?)?;
    if let Some(object) = result.get("objectId") {
        let show = "async function () { const value = await this; try { return value instanceof Node ? value.outerHTML ?? value.textContent \
                    : value instanceof Error || typeof value !== 'object' ? String(value) : JSON.stringify(value); } catch { return String(value); } }";
        let call = json!({ "objectId": object, "functionDeclaration": show, "awaitPromise": true, "returnByValue": true });
        result = result_of(page.cdp.call("Runtime.callFunctionOn", call).await?)?;
    }
    Ok(shortened(&console::describe(&result), 15_000))
}

pub async fn wait_for(page: &Page, text: &str, patience: Duration) -> Result<String> {
    let question = format!("document.body?.innerText.includes({})", json!(text));
    let appeared = async {
        // Asking fails while the page navigates, which is often what is waited for.
        while !run(page, &question, true).await.is_ok_and(|answer| answer["value"] == true) {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    let absent = |_| Error::invalid(format!("等了 {} 秒，页面上没有出现“{text}”。", patience.as_secs_f64()));
    tokio::time::timeout(patience, appeared).await.map(|()| format!("页面上出现了“{text}”。")).map_err(absent)
}

pub async fn run(page: &Page, expression: &str, by_value: bool) -> Result<Value> {
    result_of(
        page.cdp
            .call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": by_value }))
            .await?,
    )
}

pub fn result_of(mut reply: Value) -> Result<Value> {
    match reply.get("exceptionDetails") {
        Some(details) => {
            Err(Error::invalid(format!("脚本出错了：{}", shortened(&console::thrown(details), 2000))))
        }
        None => Ok(reply["result"].take()),
    }
}
