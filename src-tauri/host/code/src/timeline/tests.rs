use futures::{FutureExt, StreamExt};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::runtime::DeltaKind;

fn message(message: Value) -> String {
    json!({ "type": "message", "timestamp": "2026-01-01T00:00:00.000Z", "message": message }).to_string()
}

fn user(text: &str) -> String {
    message(json!({ "role": "user", "content": [{ "type": "text", "text": text }] }))
}

fn says(text: &str, stop: &str, error: &str) -> String {
    let content = json!([{ "type": "text", "text": text }]);
    message(json!({ "role": "assistant", "content": content, "stopReason": stop, "errorMessage": error }))
}

fn calls(id: &str) -> String {
    let content = json!([{ "type": "toolCall", "id": id, "name": "bash", "arguments": { "command": "ls" } }]);
    message(json!({ "role": "assistant", "content": content, "stopReason": "toolUse" }))
}

fn result(id: &str, text: &str, is_error: bool) -> String {
    message(json!({ "role": "toolResult", "toolCallId": id, "content": text, "isError": is_error }))
}

fn file_of(lines: &[String]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{{\"type\":\"session\"}}\n{}", lines.join("\n"))).unwrap();
    file
}

fn outline(nodes: &[Node]) -> Vec<String> {
    let line = |node: &Node| {
        let kind = serde_json::to_value(node).unwrap()["kind"].as_str().unwrap().to_owned();
        format!("{kind} {:?} {}", node.status, node.text.split('，').next().unwrap())
    };
    nodes.iter().map(line).collect()
}

fn check_history(lines: &[String], expected: &[&str]) {
    assert_eq!(outline(&history::read_page(file_of(lines).path(), None).unwrap().nodes), expected);
}

#[test]
fn fuzz_a_damaged_history_still_shows_the_turn_after_it() {
    let usage = json!({ "input": 7, "output": 9, "cacheRead": 1, "cacheWrite": 2, "totalTokens": 19 });
    let counted = message(
        json!({ "role": "assistant", "content": [{ "type": "thinking", "thinking": "想" }], "usage": usage }),
    );
    let compaction = json!({ "type": "compaction", "summary": "摘要", "tokensBefore": 12 }).to_string();
    let turn = [
        user("a"),
        calls("1"),
        result("1", "x", true),
        says("半", "error", "429: slow down"),
        counted,
        compaction,
    ];
    let file = file_of(&[]);
    makelore_fuzz::check(&[turn.join("\n")], |damaged| {
        let rest = format!("\n{}\n{}\n", user("还在吗"), says("在", "stop", ""));
        std::fs::write(&file, [b"{\"type\":\"session\"}\n", damaged, rest.as_bytes()].concat()).unwrap();
        let shown = outline(&history::read_page(file.path(), None).unwrap().nodes);
        assert_eq!(shown[shown.len() - 2..], ["user Done 还在吗", "text Done 在"]);
        let usages: Vec<_> = history::entries_from(file.path(), 0).map(|(_, entry)| entry.tokens()).collect();
        assert!(usages.len() >= 3);
    });
}

#[test]
fn a_history_shows_what_happened() {
    check_history(
        &[
            user("a\u{2028}b"),
            calls("1"),
            result("1", "x", false),
            calls("1"),
            result("1", "y", true),
            says("好", "stop", ""),
        ],
        &["user Done a\u{2028}b", "tool Done x", "tool Failed y", "text Done 好"],
    );
    check_history(
        &[user("a"), says("半", "error", "429: slow down"), says("好", "stop", "")],
        &["user Done a", "retry Done 请求太频繁", "text Done 好"],
    );
    check_history(
        &[user("a"), says("", "error", "429: slow down"), user("b"), says("半", "aborted", "")],
        &[
            "user Done a",
            "error Failed 请求太频繁",
            "user Done b",
            "text Stopped 半",
            "notice Stopped 已中止。",
        ],
    );
}

#[test]
fn a_turn_with_no_answer_is_marked_unless_the_next_message_steered_it() {
    let steer = message(json!({ "role": "user", "content": "c", "makelore": { "id": "c", "steers": true } }));
    check_history(
        &[user("a"), user("b"), steer, says("好", "stop", "")],
        &["user Done a", "error Failed 上一次回答没有完成。", "user Done b", "user Done c", "text Done 好"],
    );
}

#[test]
fn a_retry_stops_counting_down_once_the_answer_resumes() {
    let (mut timeline, mut projection) = (Timeline::default(), Projection::new("n".into()));
    projection.retrying(&mut timeline, 1, 3, 2000, 0);
    assert_eq!(timeline.nodes()[0].text, "请求失败，2 秒后重试（第 1/3 次）");
    projection.delta(&mut timeline, 0, DeltaKind::Text, "好".into(), "", 1);
    assert_eq!(timeline.nodes()[0].text, "请求失败，已自动重试");
}

#[test]
fn damage_costs_only_its_own_line() {
    check_history(
        &[
            user("a"),
            "\0\0{".into(),
            says("好", "stop", ""),
            user("b"),
            calls("1"),
            result("1", "x", false)[..40].into(),
        ],
        &[
            "user Done a",
            "notice Done 这里有一条记录已损坏",
            "text Done 好",
            "user Done b",
            "tool Stopped ",
            "notice Done 这里有一条记录已损坏",
            "error Failed 上一次回答没有完成。",
        ],
    );
}

#[test]
fn pages_join_up_to_the_whole_history() {
    let answer = "长".repeat(2000);
    let lines: Vec<_> =
        (0..160).flat_map(|turn| [user(&turn.to_string()), says(&answer, "stop", "")]).collect();
    let file = file_of(&lines);
    let mut pages = vec![history::read_page(file.path(), None).unwrap()];
    while let Some(before) = pages[0].earlier {
        pages.insert(0, history::read_page(file.path(), Some(before)).unwrap());
    }
    assert_eq!(pages.iter().map(|page| page.nodes.len()).collect::<Vec<_>>(), [100, 100, 120]);
    let nodes: Vec<_> = pages.into_iter().flat_map(|page| page.nodes).collect();
    assert!(nodes.iter().step_by(2).map(|node| node.text.parse::<u32>().unwrap()).eq(0..160));
    assert_eq!(nodes.iter().map(|node| &node.id).collect::<std::collections::HashSet<_>>().len(), 320);
}

#[tokio::test(start_paused = true)]
async fn streamed_text_is_sent_once_in_one_append() {
    let (mut timeline, mut projection) = (Timeline::default(), Projection::new("n".into()));
    let mut events = timeline.listen();
    events.next().await;
    for piece in ["你", "好", "！"] {
        projection.delta(&mut timeline, 0, DeltaKind::Text, piece.into(), "", 7);
    }
    projection.entry(&mut timeline, serde_json::from_str(&says("你好！", "stop", "")).unwrap());
    assert_eq!(
        serde_json::to_value(events.next().await).unwrap(),
        json!({ "type": "patch-batch", "generation": 0, "seq": 1, "patches": [
            { "op": "put", "node": { "id": "n.1", "at": 7, "status": "active", "text": "", "kind": "text" } },
            { "op": "append", "text": "你好！" },
            { "op": "finish", "id": "n.1", "status": "done", "at": 1_767_225_600_000_u64 },
        ] })
    );
}

/// Applies events as the interface does.
fn replay(events: Vec<ConversationEvent>) -> Vec<Node> {
    let (mut mirror, mut last, mut current) = (Timeline::default(), (0, 0), None);
    for event in events {
        match event {
            ConversationEvent::Snapshot { generation, seq, nodes, .. } => {
                (mirror.page.nodes, last, current) = (nodes, (generation, seq), None);
            }
            ConversationEvent::PatchBatch { generation, seq, patches } => {
                assert_eq!((generation, seq - 1), last);
                last = (generation, seq);
                for mut patch in patches {
                    match &mut patch {
                        Patch::Put { node } => current = Some(node.id.clone()),
                        Patch::Append { id: id @ None, .. } => id.clone_from(&current),
                        Patch::Append { id, .. } => current.clone_from(id),
                        _ => {}
                    }
                    mirror.apply(patch);
                }
            }
        }
    }
    mirror.page.nodes
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_listener_converges_whenever_it_joins_and_reads(steps in prop::collection::vec((0..12_u8, "[abc]", "[甲乙]"), 0..60)) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        let mut timeline = Timeline::default();
        let mut listeners = vec![(timeline.listen(), Vec::new())];
        let read = |listeners: &mut Vec<(BoxStream<'static, ConversationEvent>, Vec<ConversationEvent>)>| runtime.block_on(async {
            tokio::time::advance(std::time::Duration::from_secs(1)).await;
            listeners.iter_mut().for_each(|(stream, events)| events.extend(stream.next().now_or_never().flatten()));
        });
        for (step, id, text) in steps {
            match step {
                0..=1 => timeline.put(Node { id, at: 0, status: NodeStatus::Active, text, kind: NodeKind::Text }),
                2..=5 => timeline.append(&id, text),
                6 => timeline.finish(&id, NodeStatus::Done, 1),
                7 => timeline.remove(&id),
                8 => listeners.push((timeline.listen(), Vec::new())),
                9 => timeline.reset(HistoryPage { nodes: timeline.nodes().iter().skip(1).cloned().collect(), earlier: None }),
                _ => read(&mut listeners),
            }
        }
        // Once for a snapshot that is still waiting, and once for the patches behind it.
        read(&mut listeners);
        read(&mut listeners);
        for (_, events) in listeners {
            prop_assert_eq!(replay(events), timeline.nodes());
        }
    }
}
