//! Canvas on the desktop. Works Square owns every workspace, and there is no local fallback: this
//! carries the user's commands there, follows its events, and keeps only unsent drafts.

mod commands;
mod drafts;
mod following;
mod underway;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::account::AccountScope;
use makelore_kernel::gate::Feature;
use makelore_kernel::{ErrorCode, Id, Kernel, Module, Result};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use works_wire::{Client, ClientError};

/// Before each resending of a write whose reply did not come.
const RESEND_AFTER: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(1200)];

pub struct Canvas {
    kernel: Kernel,
    scope: AccountScope,
    closed: CancellationToken,
    underway: Mutex<HashSet<underway::Work>>,
    /// A workspace for each open stream.
    watched: Mutex<Vec<Id>>,
}

impl Feature for Canvas {
    type Setup = Kernel;
    const MODULE: Option<Module> = Some(Module::Canvas);

    async fn open(kernel: &Kernel, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        drafts::migrate(&scope.database).await?;
        Ok(Self {
            kernel: kernel.clone(),
            scope,
            closed,
            underway: Mutex::default(),
            watched: Mutex::default(),
        })
    }

    fn begin(self: &Arc<Self>) {
        self.resume();
    }
}

impl Canvas {
    /// For a write that does nothing more when it is repeated. `Unreachable` leaves its outcome unknown.
    async fn insist<T, Reply: Future<Output = Result<T, ClientError>>>(
        &self,
        request: impl Fn(Client) -> Reply,
    ) -> Result<T> {
        let unknown = match self.scope.works.call(&request).await {
            Err(error) if error.code == ErrorCode::Unreachable => error,
            outcome => return outcome,
        };
        for pause in RESEND_AFTER {
            tokio::time::sleep(pause).await;
            match self.scope.works.call(&request).await {
                // A busy server's refusal of this try says nothing of the first.
                Err(error) if may_pass(error.code) => {}
                outcome => return outcome,
            }
        }
        Err(unknown)
    }
}

/// Whether asking again may get another answer.
fn may_pass(code: ErrorCode) -> bool {
    matches!(code, ErrorCode::Unreachable | ErrorCode::Unavailable | ErrorCode::Throttled)
}
