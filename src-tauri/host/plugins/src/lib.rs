//! Plugins: what adds skills and tools to Code's agents, beyond what ships with the app.
//!
//! Official ones come signed from the server (`market`, `official`), and take four separate acts to reach an
//! agent (`acts`). Device packages (`device`) come from anywhere, by a conversation's tool and the user's
//! confirmation. `snapshot` gives a turn what is in effect, and `board` shows all of it on one page.

mod acts;
mod api;
mod board;
mod data;
mod device;
mod hosted;
mod market;
mod official;
mod snapshot;
mod store;

use std::path::Path;
use std::sync::Arc;

use makelore_kernel::account::AccountScope;
use makelore_kernel::gate::Feature;
use makelore_kernel::pins::Pins;
use makelore_kernel::plugins::ProjectPlugins;
use makelore_kernel::works::Works;
use makelore_kernel::{Kernel, Module, Result, blocking};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub use data::DataOf;
use device::DevicePackages;
use market::Market;
use official::Delivered;
use store::{Staging, Store};

/// In the data folder.
const PLUGINS_FOLDER: &str = "plugins";

/// What is the computer's, whoever is signed in.
pub struct Setup {
    kernel: Kernel,
    projects: Arc<dyn ProjectPlugins>,
    pins: Pins,
    root: std::path::PathBuf,
    device: Arc<DevicePackages>,
    changes: watch::Sender<()>,
}

impl Setup {
    pub fn new(kernel: Kernel, projects: Arc<dyn ProjectPlugins>, data: &Path) -> Self {
        let (root, changes) = (data.join(PLUGINS_FOLDER), watch::Sender::new(()));
        let device = Arc::new(DevicePackages::new(root.join("device"), changes.clone()));
        Self { kernel, projects, pins: Pins::of(data), root, device, changes }
    }
}

pub struct Plugins {
    kernel: Kernel,
    works: Works,
    projects: Arc<dyn ProjectPlugins>,
    market: Arc<Market>,
    staging: Staging,
    official: Arc<Store<Delivered>>,
    device: Arc<DevicePackages>,
    pace: data::Pace,
    /// Signalled when the market or a store changes.
    changes: watch::Sender<()>,
    closed: CancellationToken,
}

impl Feature for Plugins {
    type Setup = Setup;
    const MODULE: Option<Module> = Some(Module::Code);

    async fn open(setup: &Setup, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        let Setup { kernel, projects, pins, root, device, changes } = setup;
        let folder = root.join("official").join(scope.server_id.as_str()).join(scope.user_id.as_str());
        let (official, staging) =
            (Arc::new(Store::new(folder, changes.clone())), Staging(root.join("staging")));
        let leftovers = (staging.clone(), official.clone(), device.clone());
        // What an install that was killed has left.
        blocking(move || (leftovers.0.clear(), leftovers.1.sweep(), leftovers.2.store.sweep())).await;
        Ok(Self {
            kernel: kernel.clone(),
            projects: projects.clone(),
            market: Arc::new(Market::open(&scope, pins.clone(), changes.clone(), closed.clone()).await?),
            works: scope.works,
            staging,
            official,
            device: device.clone(),
            pace: data::Pace::default(),
            changes: changes.clone(),
            closed,
        })
    }
}
