use serde::Deserialize;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::*;

#[derive(Deserialize, TS)]
struct Add {
    amount: u64,
}

struct Counter(watch::Sender<u64>);

impl Counter {
    async fn add(self: Arc<Self>, Add { amount }: Add) -> Result<u64> {
        assert_ne!(amount, 13, "unlucky");
        self.0.send_modify(|total| *total += amount);
        Ok(*self.0.borrow())
    }

    async fn watch(self: Arc<Self>, (): ()) -> Result<Events<u64>> {
        Ok(latest(self.0.subscribe()).map(Ok).boxed())
    }
}

fn api() -> Api<Counter> {
    Api::default().command("add", Counter::add).stream("total", Counter::watch)
}

fn bridge(state: Result<Arc<Counter>>) -> Arc<Bridge> {
    Arc::new(Bridge::new(Leases::new(Handle::current())).mount(api(), move || state.clone()))
}

fn counter() -> Result<Arc<Counter>> {
    Ok(Arc::new(Counter(watch::Sender::new(0))))
}

fn listen(page: &Subscriptions) -> mpsc::UnboundedReceiver<Json> {
    let (sender, frames) = mpsc::unbounded_channel();
    page.subscribe(1, "total", Value::Null, move |frame| {
        future::ready(sender.send(frame)).map(Result::unwrap)
    });
    frames
}

#[tokio::test]
async fn every_failure_of_a_call_is_a_coded_error() {
    let bridge = bridge(counter());
    let call = async |name, params| bridge.call(name, params).await.map_err(|error| error.code);
    assert_eq!(call("add", json!({ "amount": "two" })).await, Err(ErrorCode::InvalidInput));
    assert_eq!(call("subtract", Value::Null).await, Err(ErrorCode::NotFound));
    assert_eq!(call("add", json!({ "amount": 13 })).await, Err(ErrorCode::Internal));
    assert_eq!(call("add", json!({ "amount": 2 })).await, Ok("2".to_owned()));
}

#[tokio::test]
async fn a_stream_lasts_as_long_as_its_page() {
    let bridge = bridge(counter());
    let page = Subscriptions::new(bridge.clone());
    let mut frames = listen(&page);
    assert_eq!(frames.recv().await.unwrap(), r#"{"event":0}"#);
    bridge.call("add", json!({ "amount": 5 })).await.unwrap();
    assert_eq!(frames.recv().await.unwrap(), r#"{"event":5}"#);
    drop(page);
    assert_eq!(frames.recv().await, None);
}

#[tokio::test]
async fn a_closed_gate_ends_a_stream_with_its_error() {
    let page = Subscriptions::new(bridge(Err(Error::signed_out())));
    let frame: Value = serde_json::from_str(&listen(&page).recv().await.unwrap()).unwrap();
    assert_eq!(frame, json!({ "end": Error::signed_out() }));
}

#[test]
fn bindings_name_every_command_stream_and_type() {
    let module = Bindings::default().with(&api()).render();
    for line in [
        "export type Add = { amount: number, };",
        r#"  "add": { params: Add; result: number };"#,
        r#"  "total": { params: null; event: number };"#,
    ] {
        assert!(module.lines().any(|found| found == line), "{line} is not in\n{module}");
    }
}
