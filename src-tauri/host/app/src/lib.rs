//! The host, assembled: builds each feature, connects them, and mounts them on one bridge. The
//! Tauri shell and `makelore-cli` are two ways to reach it.

mod basics;
mod drops;
mod embedded;
mod installation;
mod lifecycle;
mod links;
mod paths;
mod preset;

use std::sync::Arc;

use makelore_account::{Account, SignedIn};
use makelore_browser::Browsers;
use makelore_canvas::Canvas;
use makelore_code::{Code, Engine};
pub use makelore_device::startup::Startup;
use makelore_device::{Device, LOGS_FOLDER, SERVER_FOLDER};
use makelore_kernel::bridge::{Bindings, Bridge};
use makelore_kernel::desktop::Desktop;
use makelore_kernel::fs::{self, FileLock};
use makelore_kernel::gate::{Feature, Gate};
use makelore_kernel::http::Http;
use makelore_kernel::lease::Leases;
use makelore_kernel::process::Processes;
use makelore_kernel::shell::Shell;
use makelore_kernel::vault::{KeyStorage, Vault};
use makelore_kernel::{Error, ErrorCode, Kernel, Result};
use makelore_learning::Learning;
use makelore_mcp::McpServers;
use makelore_memory_host::Memories;
use makelore_plugins::Plugins;
use makelore_publish::Publishing;
use makelore_robot::{Listener, Robots};
use makelore_services::Services;
use makelore_update::Updates;
use tokio::runtime::Handle;

use basics::Basics;
pub use drops::{DropPhase, Drops};
use embedded::EmbeddedServer;
use lifecycle::Lifecycle;
pub use links::{LINK_SCHEME, Links};
pub use paths::Paths;
use preset::Preset;

pub struct Host {
    pub bridge: Arc<Bridge>,
    pub drops: Arc<Drops>,
    pub links: Arc<Links>,
    account: Arc<Account>,
    lifecycle: Arc<Lifecycle>,
    kernel: Kernel,
    data_folder: parking_lot::Mutex<Option<FileLock>>,
}

impl Host {
    /// Quick, since the first frame waits for it: the server, the keyring and Node start on first use.
    pub fn start(
        paths: &Paths,
        runtime: Handle,
        startup: Startup,
        desktop: Option<Arc<dyn Desktop>>,
    ) -> Result<Self> {
        fs::create_private_folder(&paths.data)?;
        let in_use = "Makelore 已经在运行了。请切换到已经打开的窗口，或先退出它。";
        let lock =
            FileLock::try_take(&paths.data.join("lock"))?.ok_or(Error::new(ErrorCode::Conflict, in_use))?;
        makelore_kernel::log::start(&paths.data.join(LOGS_FOLDER))?;
        tracing::info!(version = env!("CARGO_PKG_VERSION"), safe_mode = ?startup.safe_mode, "starting");
        paths.require_whole()?;
        makelore_device::backup::finish_restore(&paths.data)?;
        let preset = Preset::find(&paths.preset_folders())?;
        preset.apply(&paths.data)?;
        let projects_root = preset.projects.unwrap_or_else(|| paths.projects.clone());
        startup.begin();

        let kernel = Kernel { desktop, ..kernel(paths, runtime) };
        let Kernel { leases, http, .. } = kernel.clone();
        let (vault, packaged) = (Vault::new(paths.data.join("vault.key")), paths.is_packaged());
        let engine = Engine::new(kernel.clone(), paths.runtime());
        let code =
            Code::new(makelore_code::Setup { engine: engine.clone(), projects_root: projects_root.clone() });
        let projects = Arc::new(makelore_code::ProjectsOf(code.clone()));
        let memories = Gate::<Memories>::new(makelore_memory_host::Setup {
            leases: leases.clone(),
            projects: projects.clone(),
            explorers: projects.clone(),
        });
        let plugins =
            Gate::<Plugins>::new(makelore_plugins::Setup::new(kernel.clone(), projects.clone(), &paths.data));
        let data = Arc::new(makelore_plugins::DataOf(plugins.clone()));
        let browsers = Gate::<Browsers>::new(makelore_browser::Setup {
            kernel: kernel.clone(),
            projects: projects.clone(),
            data,
        });
        let mcp = Gate::<McpServers>::new(kernel.clone());
        engine.add_toolbox(browsers.clone());
        engine.add_toolbox(mcp.clone());
        engine.add_toolbox(memories.clone());
        engine.add_toolbox(plugins.clone());
        let server = Arc::new(EmbeddedServer::new(
            paths.data.join(SERVER_FOLDER),
            kernel.clone(),
            vault.of_folder(SERVER_FOLDER),
        ));
        let publishing = Gate::<Publishing>::new(makelore_publish::Setup {
            kernel: kernel.clone(),
            projects,
            inspector: Arc::new(makelore_browser::Preflight(kernel.clone())),
            embedded: server.clone(),
            data: paths.data.clone(),
            command_line: paths.command_line(),
            export_script: paths.export_script(),
        });
        engine.add_toolbox(publishing.clone());
        let device = Arc::new(Device::new(makelore_device::Setup {
            kernel: kernel.clone(),
            data: paths.data.clone(),
            projects_root,
            projects: Arc::new(makelore_code::Projects),
            local: server.clone(),
            vault: vault.clone(),
            startup,
        }));
        let services = Gate::<Services>::new(leases.clone());
        let canvas = Gate::<Canvas>::new(kernel.clone());
        let learning = Gate::<Learning>::new(kernel.clone());
        let listener = Arc::new(Listener::new(kernel.clone(), server.clone(), &paths.data));
        let robots =
            Gate::<Robots>::new(makelore_robot::Setup { kernel: kernel.clone(), listener: listener.clone() });
        let account = Account::new(makelore_account::Setup {
            data: paths.data.clone(),
            local: server,
            http,
            leases: leases.clone(),
            vault: vault.clone(),
            trusted_storage: packaged.then_some(KeyStorage::Keyring),
            observers: vec![
                services.clone(),
                code.clone(),
                browsers.clone(),
                mcp.clone(),
                memories.clone(),
                plugins.clone(),
                publishing.clone(),
                canvas.clone(),
                robots.clone(),
                learning.clone(),
                device.clone(),
            ],
            clock: Arc::new(makelore_kernel::now_ms),
        });
        let updates = Updates::new(makelore_update::Setup {
            kernel: kernel.clone(),
            is_packaged: packaged,
            school: account.school(),
            publisher: option_env!("MAKELORE_UPDATE_FEED").and_then(makelore_account::likeliest_address),
            folder: paths.data.clone(),
        });
        let lifecycle = Arc::new(Lifecycle::new(
            kernel.clone(),
            device.clone(),
            account.clone(),
            listener,
            updates.clone(),
        ));
        let links = Arc::new(Links::default());
        let (basics, drops) = (
            Arc::new(Basics { kernel: kernel.clone(), vault, packaged, licenses: paths.licenses() }),
            Arc::new(Drops::default()),
        );

        let (signed_in, saving) = (account.clone(), code.clone());
        let bridge = Bridge::new(leases.clone())
            .mount(Basics::api(), always(&basics))
            .mount(Lifecycle::api(), always(&lifecycle))
            .mount(Drops::api(), always(&drops))
            .mount(Links::api(), always(&links))
            .mount(Device::api(), always(&device))
            .mount(Updates::api(), always(&updates))
            .mount(Account::api(), always(&account))
            .mount(SignedIn::api(), move || signed_in.signed_in())
            .mount(Services::api(), gated(services))
            .mount(makelore_code::saving_api(), move || saving.even_if_closed())
            .mount(makelore_code::api(), gated(code))
            .mount(Browsers::api(), gated(browsers))
            .mount(McpServers::api(), gated(mcp))
            .mount(Memories::api(), gated(memories))
            .mount(Plugins::api(), gated(plugins))
            .mount(Publishing::api(), gated(publishing))
            .mount(Canvas::api(), gated(canvas))
            .mount(Robots::api(), gated(robots))
            .mount(Learning::api(), gated(learning));
        Ok(Self {
            bridge: Arc::new(bridge),
            drops,
            links,
            account,
            lifecycle,
            kernel,
            data_folder: Some(lock).into(),
        })
    }

    /// Keeps the dev browser's pages from a port that carries the bridge.
    pub fn guard_port(&self, port: u16) {
        self.kernel.own_ports.send_modify(|ports| ports.push(port));
    }

    /// The user has closed the window. The host has the desktop quit, unless they think better of it.
    pub fn request_quit(&self) {
        // It fails only where there is no window to close.
        let _ = self.lifecycle.request_quit();
    }

    /// Stops every run, stores what it has said, and ends every task and process.
    pub async fn shut_down(&self) {
        self.account.shut_down().await;
        self.kernel.leases.shut_down().await;
        // A restart begins the next host before this process has ended.
        self.data_folder.lock().take();
    }
}

/// The gate of an API that needs no login.
fn always<S>(state: &Arc<S>) -> impl Fn() -> Result<Arc<S>> + Clone + use<S> {
    let state = state.clone();
    move || Ok(state.clone())
}

fn gated<S: Feature>(gate: Arc<Gate<S>>) -> impl Fn() -> Result<Arc<S>> + Clone + use<S> {
    move || gate.get()
}

pub fn kernel(paths: &Paths, runtime: Handle) -> Kernel {
    Kernel {
        leases: Leases::new(runtime),
        processes: Processes::new(paths.command_line()),
        http: Http::default(),
        shell: Shell::new(paths.runtime().node, paths.templates(), paths.tools()),
        own_ports: Default::default(),
        downloads: Default::default(),
        desktop: None,
    }
}

/// The content of `ui/src/host/bindings.ts`.
pub fn bindings() -> String {
    Bindings::default()
        .with(&Basics::api())
        .with(&Lifecycle::api())
        .with(&Drops::api())
        .with(&Links::api())
        .with(&Device::api())
        .with(&Updates::api())
        .with(&Account::api())
        .with(&SignedIn::api())
        .with(&Services::api())
        .with(&makelore_code::api())
        .with(&makelore_code::saving_api())
        .with(&Browsers::api())
        .with(&McpServers::api())
        .with(&Memories::api())
        .with(&Plugins::api())
        .with(&Publishing::api())
        .with(&Canvas::api())
        .with(&Robots::api())
        .with(&Learning::api())
        .render()
}

/// The content of `ui/src/console/contract.ts`.
pub fn console_contract() -> String {
    use works_wire::{
        Page, Problem, ServerInfo, auth, learning, museum, people, plugins, points, profile, saved, services,
        updates, works,
    };
    type Signing = (
        Problem,
        ServerInfo,
        auth::Login,
        auth::Ticket,
        auth::Tokens,
        auth::Refresh,
        auth::Me,
        auth::PasswordChange,
    );
    type People = (
        people::Tenant,
        people::NewTenant,
        people::Department,
        people::Person,
        people::NewPerson,
        people::PasswordReset,
    );
    type Fields = (
        people::TenantFields,
        people::DepartmentFields,
        people::PersonFields,
        people::Roster,
        people::RosterImport,
    );
    type Vendors =
        (services::Services, services::VendorDraft, services::ModelTest, points::Balance, points::Usage);
    type Records =
        (Page<people::AuditEntry>, profile::ObservationSummary, profile::Observation, saved::SavedProject);
    type Museum = (
        museum::ExhibitRecord,
        museum::ExhibitChange,
        museum::Review,
        museum::MuseumImport,
        museum::GeneratedWork,
    );
    type Lessons = (
        learning::LessonRecord,
        learning::LessonListing,
        learning::LessonChange,
        learning::LessonRelease,
        learning::LessonMove,
    );
    type Releases = (plugins::PluginShelf, plugins::ReleaseChange, plugins::ReleaseContents);
    type Works = (works::Work, works::VersionReview, works::SourceFile, works::Verdict, works::LiveChange);
    type Clients = (updates::AppRelease, updates::AppReleaseChange);
    Bindings::types_only::<(
        Signing,
        People,
        Fields,
        Vendors,
        Records,
        Museum,
        Lessons,
        Releases,
        Works,
        Clients,
    )>()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interface_has_the_current_bindings() {
        let committed = include_str!("../../../../ui/src/host/bindings.ts").replace("\r\n", "\n");
        assert!(committed == super::bindings(), "run `cargo xtask bindings`");
        let committed = include_str!("../../../../ui/src/console/contract.ts").replace("\r\n", "\n");
        assert!(committed == super::console_contract(), "run `cargo xtask bindings`");
    }
}
