//! CoreWLAN, which names no network until the user allows the app their location.
#![expect(
    unsafe_code,
    reason = "the bindings mark every Objective-C call so; these take and give only owned objects"
)]

use std::cell::OnceCell;
use std::time::Duration;

use dispatch2::DispatchQueue;
use objc2::rc::{Retained, autoreleasepool};
use objc2_core_location::{CLAuthorizationStatus, CLLocationManager};
use objc2_core_wlan::{CWInterface, CWNetwork, CWSecurity, CWWiFiClient};
use objc2_foundation::{NSError, NSString};

use crate::{Error, JOINING, Network, Result, wait};

pub const SETTINGS: &[&[&str]] = &[&["open", "x-apple.systempreferences:com.apple.wifi-settings-extension"]];

/// For the user to answer the system's question.
const CONSENTING: Duration = Duration::from_secs(60);

impl From<Retained<NSError>> for Error {
    fn from(cause: Retained<NSError>) -> Self {
        Self::Failed(cause.localizedDescription().to_string())
    }
}

fn ask_for_location() -> Result<()> {
    thread_local! {
        /// The question is withdrawn when its manager goes, and is asked only from a thread with a run loop.
        static ASKER: OnceCell<Retained<CLLocationManager>> = const { OnceCell::new() };
    }
    let manager = unsafe { CLLocationManager::new() };
    let status = || unsafe { manager.authorizationStatus() };
    if status() == CLAuthorizationStatus::NotDetermined {
        DispatchQueue::main().exec_async(|| {
            ASKER.with(|asker| unsafe {
                asker.get_or_init(|| CLLocationManager::new()).requestWhenInUseAuthorization()
            });
        });
        // With no answer it stays undetermined, which is refused below.
        let _ = wait(CONSENTING, &|| false, || Ok(status() != CLAuthorizationStatus::NotDetermined));
    }
    let allowed = [CLAuthorizationStatus::AuthorizedAlways, CLAuthorizationStatus::AuthorizedWhenInUse];
    allowed.contains(&status()).then_some(()).ok_or(Error::NoLocationConsent)
}

/// A worker thread has no pool of its own.
fn with_adapter<T>(work: impl FnOnce(&CWInterface) -> Result<T>) -> Result<T> {
    autoreleasepool(|_| {
        let adapter = unsafe { CWWiFiClient::sharedWiFiClient().interface() }.ok_or(Error::NoAdapter)?;
        if unsafe { adapter.powerOn() } { work(&adapter) } else { Err(Error::SwitchedOff) }
    })
}

fn current(adapter: &CWInterface) -> Option<String> {
    unsafe { adapter.ssid() }.map(|ssid| ssid.to_string())
}

/// All of them, or those of one name.
fn open_networks(adapter: &CWInterface, ssid: Option<&str>) -> Result<Vec<Retained<CWNetwork>>> {
    let found = unsafe { adapter.scanForNetworksWithName_error(ssid.map(NSString::from_str).as_deref()) }?;
    Ok(found
        .to_vec()
        .into_iter()
        .filter(|network| unsafe { network.supportsSecurity(CWSecurity::None) })
        .collect())
}

pub fn scan() -> Result<Vec<Network>> {
    with_adapter(|adapter| {
        ask_for_location()?;
        let describe = |network: Retained<CWNetwork>| {
            // From -100 dBm to -50.
            let signal = (2 * (unsafe { network.rssiValue() } + 100)).clamp(0, 100) as u8;
            Some(Network { ssid: unsafe { network.ssid() }?.to_string(), signal })
        };
        Ok(open_networks(adapter, None)?.into_iter().filter_map(describe).collect())
    })
}

pub struct Visit {
    previous: Option<String>,
}

impl Visit {
    /// Notes where to go back to.
    pub fn begin() -> Result<Self> {
        with_adapter(|adapter| ask_for_location().map(|()| Self { previous: current(adapter) }))
    }

    pub fn join(&mut self, ssid: &str, is_cancelled: &dyn Fn() -> bool) -> Result<()> {
        with_adapter(|adapter| {
            let network = open_networks(adapter, Some(ssid))?.pop().ok_or(Error::OutOfRange)?;
            if is_cancelled() {
                return Err(Error::Cancelled);
            }
            Ok(unsafe { adapter.associateToNetwork_password_error(&network, None) }?)
        })
    }

    pub fn end(self) -> Result<()> {
        with_adapter(|adapter| {
            if current(adapter) == self.previous {
                return Ok(());
            }
            // Joining a network by name needs its password. When the radio comes on, the system joins a known one itself.
            unsafe {
                adapter.disassociate();
                if self.previous.is_none() {
                    return Ok(());
                }
                adapter.setPower_error(false)?;
                adapter.setPower_error(true)?;
            }
            wait(JOINING, &|| false, || Ok(current(adapter) == self.previous))
        })
    }
}
