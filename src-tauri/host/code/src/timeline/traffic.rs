//! What a streamed reply costs in bytes to the interface. `cargo xtask bench stream-bytes` reads the line that this prints.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::bridge::{Api, Bridge, Subscriptions};
use makelore_kernel::lease::Leases;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{Projection, Timeline};
use crate::runtime::DeltaKind;

const DELTA: &str = "万物可创";
const BETWEEN_DELTAS: Duration = Duration::from_millis(10);
/// As long as a real one.
const NOW_MS: u64 = 1_767_225_600_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Traffic {
    characters: usize,
    reply_bytes: usize,
    sent_bytes: usize,
    longest_wait_ms: u128,
}

/// Through the projection and the bridge, as a turn's are.
async fn stream(deltas: usize) -> Traffic {
    let timeline = Arc::new(Mutex::new(Timeline::default()));
    let api = Api::<Mutex<Timeline>>::default()
        .stream("watch", |timeline, ()| std::future::ready(Ok(timeline.lock().listen().map(Ok).boxed())));
    let watched = timeline.clone();
    let bridge =
        Bridge::new(Leases::new(tokio::runtime::Handle::current())).mount(api, move || Ok(watched.clone()));
    let (page, frames) = (Subscriptions::new(Arc::new(bridge)), Arc::new(Mutex::new(Vec::new())));
    let received = frames.clone();
    page.subscribe(1, "watch", Value::Null, move |frame| {
        received.lock().push((Instant::now(), frame));
        std::future::ready(())
    });

    let (mut projection, mut arrivals) = (Projection::new("0123abcd".into()), Vec::new());
    for _ in 0..deltas {
        sleep(BETWEEN_DELTAS).await;
        projection.delta(&mut timeline.lock(), 0, DeltaKind::Text, DELTA.into(), "", NOW_MS);
        arrivals.push(Instant::now());
    }
    let reply = DELTA.repeat(deltas);
    let message =
        json!({ "role": "assistant", "content": [{ "type": "text", "text": reply }], "stopReason": "stop" });
    let entry = json!({ "type": "message", "timestamp": "2026-01-01T00:00:00.000Z", "message": message });
    projection.entry(&mut timeline.lock(), serde_json::from_str(&entry.to_string()).unwrap());
    sleep(Duration::from_secs(1)).await;

    let frames = frames.lock();
    let shown = frames.iter().flat_map(|(at, frame)| frame.matches(DELTA).map(move |_| *at));
    let waits: Vec<_> = shown.zip(&arrivals).map(|(shown, arrived)| (shown - *arrived).as_millis()).collect();
    assert_eq!(waits.len(), deltas);
    Traffic {
        characters: reply.chars().count(),
        reply_bytes: reply.len(),
        sent_bytes: frames.iter().map(|(_, frame)| frame.len()).sum(),
        longest_wait_ms: waits.into_iter().max().unwrap(),
    }
}

#[tokio::test(start_paused = true)]
async fn a_reply_is_shown_promptly_for_few_bytes_at_any_length() {
    let [usual, long] = [stream(2_000).await, stream(20_000).await];
    println!("stream-bytes {}", json!([usual, long]));
    for Traffic { reply_bytes, sent_bytes, longest_wait_ms, .. } in [&usual, &long] {
        assert!(*sent_bytes <= 3 * reply_bytes && *longest_wait_ms <= 50);
    }
    // Only the frames' numbers grow, by a digit.
    assert!(long.sent_bytes * 100 <= usual.sent_bytes * 10 * 101);
}
