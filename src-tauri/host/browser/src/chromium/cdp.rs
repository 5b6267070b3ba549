//! A DevTools protocol client. It is untyped, because typed events break as Chrome changes.

use std::collections::HashMap;
use std::sync::Arc;

use futures::StreamExt;
use makelore_kernel::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

/// Speaks to the browser, or to one page. Commands go out in the order in which they are given.
#[derive(Clone)]
pub struct Cdp {
    session: Option<Arc<str>>,
    outgoing: UnboundedSender<String>,
    calls: Arc<Mutex<Calls>>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, oneshot::Sender<Value>>,
    is_closed: bool,
}

pub struct Event<'a> {
    pub method: &'a str,
    pub params: Value,
    /// To the page that it came from, or to the browser.
    pub origin: &'a Cdp,
}

impl Cdp {
    /// With the future that carries its messages, until the pipe closes.
    pub fn over(
        reader: impl AsyncRead + Unpin,
        mut writer: impl AsyncWrite + Unpin,
        on_event: impl Fn(Event<'_>),
    ) -> (Self, impl Future<Output = ()>) {
        let (outgoing, mut to_write) = unbounded_channel::<String>();
        let cdp = Self { session: None, outgoing, calls: Arc::default() };
        let carrier = Carrier(cdp.clone());
        let carry = async move {
            let cdp = &carrier.0;
            let write = async move {
                while let Some(message) = to_write.recv().await {
                    // A broken pipe means that the browser is ending, which `read` notices.
                    let _ = writer.write_all(message.as_bytes()).await;
                }
            };
            let read = async move {
                let mut messages = makelore_kernel::process::messages_of(reader, 0);
                while let Some(bytes) = messages.next().await {
                    let Ok(mut message) = makelore_kernel::text::parse_javascript_json::<Value>(&bytes)
                    else {
                        continue;
                    };
                    if let Some(id) = message["id"].as_u64() {
                        let _ = cdp.calls.lock().waiting.remove(&id).map(|caller| caller.send(message));
                    } else {
                        let origin =
                            &Self { session: message["sessionId"].as_str().map(Into::into), ..cdp.clone() };
                        let params = message["params"].take();
                        on_event(Event {
                            method: message["method"].as_str().unwrap_or_default(),
                            params,
                            origin,
                        });
                    }
                }
            };
            tokio::select! { () = read => {}, () = write => {} }
        };
        (cdp, carry)
    }

    pub fn of_session(&self, session: &str) -> Self {
        Self { session: Some(session.into()), ..self.clone() }
    }

    /// For a command whose reply nobody needs, or that a page's dialog would hold back.
    pub fn send(&self, method: &str, params: Value) {
        self.write(method, params, None);
    }

    /// It is sent now, not when it is awaited.
    pub fn call(&self, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        let (caller, reply) = oneshot::channel();
        self.write(method, params, Some(caller));
        let method = method.to_owned();
        async move {
            let mut reply = reply.await.map_err(|_| gone())?;
            match reply["error"]["message"].as_str() {
                Some(cause) => {
                    Err(Error::new(ErrorCode::Conflict, "浏览器没能完成这个操作，页面可能刚刚变了。请重试。")
                        .detail(format!("{method}: {cause}")))
                }
                None => Ok(reply["result"].take()),
            }
        }
    }

    fn write(&self, method: &str, params: Value, caller: Option<oneshot::Sender<Value>>) {
        let mut calls = self.calls.lock();
        if calls.is_closed {
            return;
        }
        calls.last_id += 1;
        let id = calls.last_id;
        // A page that hangs answers nothing, and its callers give up.
        calls.waiting.retain(|_, caller| !caller.is_closed());
        calls.waiting.extend(caller.map(|caller| (id, caller)));
        let mut message = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.as_ref().into();
        }
        let _ = self.outgoing.send(format!("{message}\0"));
    }
}

/// Fails every call when the pipe is no longer carried, however that came about.
struct Carrier(Cdp);

impl Drop for Carrier {
    fn drop(&mut self) {
        *self.0.calls.lock() = Calls { is_closed: true, ..Calls::default() };
    }
}

fn gone() -> Error {
    Error::new(ErrorCode::Unavailable, "浏览器已经退出了。请重新加载页面。")
}
