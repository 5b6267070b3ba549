//! The one way from the interface to the host. A feature declares each command and stream once, in
//! an [`Api`]; dispatch and the TypeScript types both come from that declaration.

mod subscriptions;
mod typescript;

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::{self, BoxFuture};
use futures::stream::{self, BoxStream};
use futures::{FutureExt, StreamExt, TryFutureExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{oneshot, watch};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::lease::{Kind, Leases};
use crate::{Error, ErrorCode, Result};
pub use subscriptions::Subscriptions;
pub use typescript::Bindings;
use typescript::{Signature, Table};

/// Serialised once, here, whichever transport carries it.
pub type Json = String;

/// Events until the stream ends. An error ends it too.
pub type Events<T> = BoxStream<'static, Result<T>>;

/// The most bytes that go through the bridge at once.
pub const LARGEST_UPLOAD: usize = 64 << 20;

/// JSON, or for a download the bytes themselves.
type Reply = BoxFuture<'static, Result<Vec<u8>>>;
type Handler<S, Output> = Box<dyn Fn(Result<Arc<S>>, Value, Vec<u8>) -> Output + Send + Sync>;
type Mounted<Output> = HashMap<&'static str, Box<dyn Fn(Value, Vec<u8>) -> Output + Send + Sync>>;

/// The commands and streams that a feature serves from its state `S`.
pub struct Api<S> {
    commands: Vec<(Signature, Handler<S, Reply>)>,
    streams: Vec<(Signature, Handler<S, Events<Json>>)>,
}

impl<S> Default for Api<S> {
    fn default() -> Self {
        Self { commands: Vec::new(), streams: Vec::new() }
    }
}

impl<S: 'static> Api<S> {
    #[must_use]
    pub fn command<P: Params, R: Output, Fut: Outcome<R>>(
        self,
        name: &'static str,
        handler: fn(Arc<S>, P) -> Fut,
    ) -> Self {
        let signature = Signature::of::<P, R>(name, Table::Commands);
        self.request(signature, move |state, params, _| handler(state, params).and_then(json_reply))
    }

    /// A command that also takes bytes, which travel as they are.
    #[must_use]
    pub fn upload<P: Params, R: Output, Fut: Outcome<R>>(
        self,
        name: &'static str,
        handler: fn(Arc<S>, P, Vec<u8>) -> Fut,
    ) -> Self {
        let signature = Signature::of::<P, R>(name, Table::Uploads);
        self.request(signature, move |state, params, bytes| {
            handler(state, params, bytes).and_then(json_reply)
        })
    }

    /// A command whose result is bytes, which travel as they are.
    #[must_use]
    pub fn download<P: Params, Fut: Outcome<Vec<u8>>>(
        self,
        name: &'static str,
        handler: fn(Arc<S>, P) -> Fut,
    ) -> Self {
        self.request(Signature::of::<P, ()>(name, Table::Downloads), move |state, params, _| {
            handler(state, params)
        })
    }

    #[must_use]
    pub fn stream<P: Params, E: Output, Fut: Outcome<Events<E>>>(
        mut self,
        name: &'static str,
        handler: fn(Arc<S>, P) -> Fut,
    ) -> Self {
        let erased = move |state, params, _| {
            start(state, params, handler).try_flatten_stream().map(|event| to_json(&event?)).boxed()
        };
        self.streams.push((Signature::of::<P, E>(name, Table::Streams), Box::new(erased)));
        self
    }

    fn request<P: Params, Fut: Outcome<Vec<u8>>>(
        mut self,
        signature: Signature,
        handler: impl Fn(Arc<S>, P, Vec<u8>) -> Fut + Copy + Send + Sync + 'static,
    ) -> Self {
        let erased = move |state, params, bytes| {
            start(state, params, move |state, params| handler(state, params, bytes)).boxed()
        };
        self.commands.push((signature, Box::new(erased)));
        self
    }
}

/// Declares the parameters of commands: the fields of a reference, as `at`, and some more.
#[macro_export]
macro_rules! parameters {
    ($reference:ident: $($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),+ })+) => {$(
        $(#[$doc])*
        #[derive(serde::Deserialize, ts_rs::TS)]
        #[serde(rename_all = "camelCase")]
        pub(crate) struct $name {
            #[serde(flatten)]
            at: $reference,
            $($field: $kind),+
        }
    )+};
}

pub trait Params: DeserializeOwned + TS + 'static {}
impl<T: DeserializeOwned + TS + 'static> Params for T {}

pub trait Output: Serialize + TS + 'static {}
impl<T: Serialize + TS + 'static> Output for T {}

/// What a handler returns.
pub trait Outcome<T>: Future<Output = Result<T>> + Send + 'static {}
impl<T, Fut: Future<Output = Result<T>> + Send + 'static> Outcome<T> for Fut {}

fn start<S, P: Params, T, Fut: Outcome<T>>(
    state: Result<Arc<S>>,
    params: Value,
    handler: impl FnOnce(Arc<S>, P) -> Fut,
) -> impl Future<Output = Result<T>> {
    let started =
        state.and_then(|state| Ok(handler(state, serde_json::from_value(params).map_err(malformed)?)));
    async move { started?.await }
}

fn malformed(cause: serde_json::Error) -> Error {
    Error::invalid("请求的格式不对。请重新打开 Makelore 后再试。").detail(cause)
}

fn json_reply(result: impl Serialize) -> future::Ready<Result<Vec<u8>>> {
    future::ready(to_json(&result).map(String::into_bytes))
}

fn to_json(value: &impl Serialize) -> Result<Json> {
    serde_json::to_string(value).map_err(Error::internal)
}

/// The current value, and then each later one. A slow reader skips to the latest.
pub fn latest<T: Clone + Send + Sync + 'static>(mut values: watch::Receiver<T>) -> BoxStream<'static, T> {
    values.mark_changed();
    stream::unfold(values, |mut values| async move {
        values.changed().await.ok()?;
        let value = values.borrow_and_update().clone();
        Some((value, values))
    })
    .boxed()
}

/// Every mounted [`Api`], by name.
pub struct Bridge {
    leases: Leases,
    commands: Mounted<Reply>,
    streams: Mounted<Events<Json>>,
}

impl Bridge {
    pub fn new(leases: Leases) -> Self {
        Self { leases, commands: HashMap::new(), streams: HashMap::new() }
    }

    /// `state` is asked at each call, so it is also the gate: it fails while nobody is signed in.
    #[must_use]
    pub fn mount<S: 'static>(
        mut self,
        api: Api<S>,
        state: impl Fn() -> Result<Arc<S>> + Clone + Send + Sync + 'static,
    ) -> Self {
        mount_all(&mut self.commands, api.commands, &state);
        mount_all(&mut self.streams, api.streams, &state);
        self
    }

    pub async fn call(&self, name: &str, params: Value) -> Result<Json> {
        String::from_utf8(self.request(name, params, Vec::new()).await?).map_err(Error::internal)
    }

    /// The body is taken by the bytes, so the parameters come from a header, as percent-encoded JSON.
    pub async fn upload(&self, name: &str, encoded_params: &[u8], bytes: Vec<u8>) -> Result<Json> {
        if bytes.len() > LARGEST_UPLOAD {
            return Err(Error::invalid("文件超过了 64 MB。请换一个小一些的文件。"));
        }
        let params: Vec<u8> = percent_encoding::percent_decode(encoded_params).collect();
        let params = serde_json::from_slice(&params).map_err(malformed)?;
        String::from_utf8(self.request(name, params, bytes).await?).map_err(Error::internal)
    }

    pub async fn download(&self, name: &str, params: Value) -> Result<Vec<u8>> {
        self.request(name, params, Vec::new()).await
    }

    /// It runs to its end even if the caller goes away, so no write is left half done.
    async fn request(&self, name: &str, params: Value, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let (&name, handler) = self.commands.get_key_value(name).ok_or_else(|| unknown(name))?;
        let reply = handler(params, bytes);
        let (sender, receiver) = oneshot::channel();
        self.leases.acquire(None, Kind::Service, "处理界面的请求").run(async move {
            let _ = sender.send(reply.await);
        });
        let result =
            receiver.await.unwrap_or_else(|_| Err(Error::internal(format!("{name} did not finish"))));
        result.inspect_err(|error| tracing::warn!(name, code = ?error.code, detail = error.detail, "refused"))
    }

    pub fn events(&self, name: &str, params: Value) -> Events<Json> {
        match self.streams.get(name) {
            Some(handler) => handler(params, Vec::new()),
            None => stream::iter([Err(unknown(name))]).boxed(),
        }
    }
}

fn mount_all<S: 'static, Output: 'static>(
    mounted: &mut Mounted<Output>,
    handlers: Vec<(Signature, Handler<S, Output>)>,
    state: &(impl Fn() -> Result<Arc<S>> + Clone + Send + Sync + 'static),
) {
    for (Signature { name, .. }, handler) in handlers {
        let state = state.clone();
        let earlier = mounted.insert(name, Box::new(move |params, bytes| handler(state(), params, bytes)));
        assert!(earlier.is_none(), "{name} is declared twice");
    }
}

fn unknown(name: &str) -> Error {
    Error::new(ErrorCode::NotFound, "界面与程序的版本不一致。请重新打开 Makelore。").detail(name)
}

/// Ends `events` with the error that `closed` resolves to, if that comes first.
pub fn until<T: Send + 'static>(events: Events<T>, closed: BoxFuture<'static, Error>) -> Events<T> {
    stream::unfold(Some((events, closed)), |open| async move {
        let (mut events, mut closed) = open?;
        tokio::select! {
            biased;
            error = &mut closed => Some((Err(error), None)),
            event = events.next() => Some((event?, Some((events, closed)))),
        }
    })
    .boxed()
}

/// No stream goes on showing one user's data to the next.
pub fn until_signed_out<T: Send + 'static>(events: Events<T>, closed: &CancellationToken) -> Events<T> {
    until(events, closed.clone().cancelled_owned().map(|()| Error::signed_out()).boxed())
}

#[cfg(test)]
mod tests;
