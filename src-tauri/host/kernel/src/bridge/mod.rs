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
use ts_rs::TS;

use crate::lease::{Kind, Leases};
use crate::{Error, ErrorCode, Result};
pub use subscriptions::Subscriptions;
pub use typescript::Bindings;
use typescript::Signature;

/// Serialised once, here, whichever transport carries it.
pub type Json = String;

/// Events until the stream ends. An error ends it too.
pub type Events<T> = BoxStream<'static, Result<T>>;

type Reply = BoxFuture<'static, Result<Json>>;
type Handler<S, Output> = Box<dyn Fn(Result<Arc<S>>, Value) -> Output + Send + Sync>;
type Mounted<Output> = HashMap<&'static str, Box<dyn Fn(Value) -> Output + Send + Sync>>;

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
    pub fn command<P, R, Fut>(mut self, name: &'static str, handler: fn(Arc<S>, P) -> Fut) -> Self
    where
        P: DeserializeOwned + TS + 'static,
        R: Serialize + TS + 'static,
        Fut: Future<Output = Result<R>> + Send + 'static,
    {
        let erased = move |state, params| {
            start(handler, state, params).and_then(|result| future::ready(to_json(&result))).boxed()
        };
        self.commands.push((Signature::of::<P, R>(name), Box::new(erased)));
        self
    }

    #[must_use]
    pub fn stream<P, E, Fut>(mut self, name: &'static str, handler: fn(Arc<S>, P) -> Fut) -> Self
    where
        P: DeserializeOwned + TS + 'static,
        E: Serialize + TS + 'static,
        Fut: Future<Output = Result<Events<E>>> + Send + 'static,
    {
        let erased = move |state, params| {
            start(handler, state, params).try_flatten_stream().map(|event| to_json(&event?)).boxed()
        };
        self.streams.push((Signature::of::<P, E>(name), Box::new(erased)));
        self
    }
}

fn start<S, P: DeserializeOwned, T, Fut: Future<Output = Result<T>>>(
    handler: fn(Arc<S>, P) -> Fut,
    state: Result<Arc<S>>,
    params: Value,
) -> impl Future<Output = Result<T>> {
    let params = serde_json::from_value(params)
        .map_err(|cause| Error::invalid("请求的格式不对。请重新打开 Makelore 后再试。").detail(cause));
    let started = state.and_then(|state| Ok(handler(state, params?)));
    async move { started?.await }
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

    /// The command runs to its end even if the caller goes away, so no write is left half done.
    pub async fn call(&self, name: &str, params: Value) -> Result<Json> {
        let (&name, handler) = self.commands.get_key_value(name).ok_or_else(|| unknown(name))?;
        let reply = handler(params);
        let (sender, receiver) = oneshot::channel();
        self.leases.acquire(None, Kind::Work, name).run(async move {
            let _ = sender.send(reply.await);
        });
        let result =
            receiver.await.unwrap_or_else(|_| Err(Error::internal(format!("{name} did not finish"))));
        result.inspect_err(|error| tracing::warn!(name, code = ?error.code, detail = error.detail, "refused"))
    }

    pub fn events(&self, name: &str, params: Value) -> Events<Json> {
        match self.streams.get(name) {
            Some(handler) => handler(params),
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
        let earlier = mounted.insert(name, Box::new(move |params| handler(state(), params)));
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

#[cfg(test)]
mod tests;
