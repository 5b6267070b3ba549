//! Robot on the desktop. Works Square owns the agents and talks to the robots. This passes on the user's
//! commands, and does what only this computer can: the Wi-Fi, the local network's listener and the microphone.

mod address;
mod commands;
mod hotspot;
mod listener;
mod trial;

use std::collections::VecDeque;
use std::sync::Arc;

use makelore_kernel::account::AccountScope;
use makelore_kernel::bridge::Events;
use makelore_kernel::gate::Feature;
use makelore_kernel::{Id, Kernel, Module, Result};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

pub use listener::{Listener, RobotServer};

pub struct Setup {
    pub kernel: Kernel,
    pub listener: Arc<Listener>,
}

pub struct Robots {
    kernel: Kernel,
    listener: Arc<Listener>,
    scope: AccountScope,
    closed: CancellationToken,
    /// Held from leaving the usual network until being back on it.
    away: tokio::sync::Mutex<()>,
    /// The turn that is being recorded, and what finishes that.
    recording: Mutex<Option<(Id, CancellationToken)>>,
    /// The latest of a trial chat.
    sounds: Mutex<VecDeque<(Id, Vec<u8>)>>,
}

impl Feature for Robots {
    type Setup = Setup;
    const MODULE: Option<Module> = Some(Module::Robot);

    async fn open(
        Setup { kernel, listener }: &Setup,
        scope: AccountScope,
        closed: CancellationToken,
    ) -> Result<Self> {
        Ok(Self {
            kernel: kernel.clone(),
            listener: listener.clone(),
            scope,
            closed,
            away: Default::default(),
            recording: Mutex::default(),
            sounds: Mutex::default(),
        })
    }

    /// Nobody is left on a robot's hotspot.
    async fn finish(&self) {
        drop(self.away.lock().await);
    }
}

impl Robots {
    /// What `task` sends. Its token is cancelled when nobody listens any more, and it then winds up by itself.
    fn in_background<T: Send + 'static, Task: Future<Output = ()> + Send + 'static>(
        self: &Arc<Self>,
        reason: &'static str,
        task: impl FnOnce(Arc<Self>, tokio::sync::mpsc::UnboundedSender<Result<T>>, CancellationToken) -> Task,
    ) -> Events<T> {
        let ((sender, mut events), unwanted) =
            (tokio::sync::mpsc::unbounded_channel(), self.closed.child_token());
        let lease = self.kernel.leases.acquire(Module::Robot, makelore_kernel::lease::Kind::Service, reason);
        lease.run(task(self.clone(), sender, unwanted.clone()));
        let while_wanted = unwanted.drop_guard();
        let events = futures::stream::poll_fn(move |context| {
            let _held = &while_wanted;
            events.poll_recv(context)
        });
        self.scope.while_open(Module::Robot, Box::pin(events), &self.closed)
    }
}
