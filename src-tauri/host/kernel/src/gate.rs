//! Holds a feature's state for whoever is signed in, and for nobody else.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::account::{AccountObserver, AccountScope};
use crate::agent::{Offer, OpenProject, Toolbox, Worker};
use crate::{Error, ErrorCode, Id, Module, Result};

pub trait Feature: Send + Sync + Sized + 'static {
    /// What it is built from, whoever is signed in.
    type Setup: Send + Sync;
    /// The module whose switch closes it.
    const MODULE: Option<Module>;

    /// `closed` is cancelled when the user signs out, or the module's switch changes.
    fn open(
        setup: &Self::Setup,
        scope: AccountScope,
        closed: CancellationToken,
    ) -> impl Future<Output = Result<Self>> + Send;

    /// Once it is open, for background work that needs the whole feature.
    fn begin(self: &Arc<Self>) {}

    /// Waits for what `closed` has stopped, where that has something to store.
    fn finish(&self) -> impl Future<Output = ()> + Send {
        std::future::ready(())
    }
}

pub struct Gate<T: Feature> {
    setup: T::Setup,
    current: Mutex<Current<T>>,
}

struct Current<T> {
    state: Result<Arc<T>>,
    is_open: bool,
    closed: CancellationToken,
}

impl<T> Current<T> {
    fn nobody(is_open: bool) -> Self {
        Self { state: Err(Error::signed_out()), is_open, closed: CancellationToken::new() }
    }
}

impl<T: Feature> Gate<T> {
    pub fn new(setup: T::Setup) -> Arc<Self> {
        Arc::new(Self { setup, current: Mutex::new(Current::nobody(true)) })
    }

    pub fn get(&self) -> Result<Arc<T>> {
        let current = self.current.lock();
        match T::MODULE.filter(|_| !current.is_open) {
            Some(module) => Err(Error::new(ErrorCode::Forbidden, module.closed_message())),
            None => current.state.clone(),
        }
    }

    pub fn even_if_closed(&self) -> Result<Arc<T>> {
        self.current.lock().state.clone()
    }

    async fn close(&self, is_open: bool) {
        let last = std::mem::replace(&mut *self.current.lock(), Current::nobody(is_open));
        last.closed.cancel();
        if let Ok(state) = last.state {
            state.finish().await;
        }
    }
}

impl<T: Feature> AccountObserver for Gate<T> {
    fn signed_in(&self, scope: AccountScope) -> BoxFuture<'_, ()> {
        async move {
            let is_open = T::MODULE.is_none_or(|module| scope.modules.is_open(module));
            if matches!(&*self.current.lock(), Current { state: Ok(_), is_open: was, .. } if *was == is_open)
            {
                return;
            }
            self.close(is_open).await;
            let closed = self.current.lock().closed.clone();
            let state = T::open(&self.setup, scope, closed).await.map(Arc::new);
            state.iter().filter(|_| is_open).for_each(T::begin);
            self.current.lock().state = state;
        }
        .boxed()
    }

    fn signed_out(&self) -> BoxFuture<'_, ()> {
        self.close(true).boxed()
    }
}

impl<T: Feature + Toolbox> Toolbox for Gate<T> {
    fn offer<'a>(self: Arc<Self>, worker: &'a Worker) -> BoxFuture<'a, Offer> {
        match self.get() {
            Ok(state) => state.offer(worker),
            Err(error) => std::future::ready(Offer::failed(error)).boxed(),
        }
    }

    fn files_changed(self: Arc<Self>, project: OpenProject, files: Vec<String>) -> BoxFuture<'static, ()> {
        self.get().map_or_else(|_| async {}.boxed(), |state| state.files_changed(project, files))
    }

    fn forget(self: Arc<Self>, project: Id) -> BoxFuture<'static, Result<()>> {
        async move { self.get()?.forget(project).await }.boxed()
    }
}
