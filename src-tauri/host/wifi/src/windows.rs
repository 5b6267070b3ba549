//! The Native Wifi API.
#![expect(unsafe_code, reason = "the system has only a C interface")]

use std::ffi::c_void;
use std::time::Duration;
use std::{ptr, slice};

use windows::Win32::Foundation::HANDLE;
use windows::Win32::NetworkManagement::WiFi::{
    DOT11_SSID, WLAN_AVAILABLE_NETWORK, WLAN_AVAILABLE_NETWORK_CONNECTED, WLAN_CONNECTION_PARAMETERS,
    WlanCloseHandle, WlanConnect, WlanDisconnect, WlanEnumInterfaces, WlanFreeMemory,
    WlanGetAvailableNetworkList, WlanOpenHandle, WlanScan, dot11_BSS_type_infrastructure,
    wlan_connection_mode_discovery_unsecure, wlan_connection_mode_profile,
};
use windows::core::{GUID, PCWSTR};

use crate::{Error, JOINING, Network, Result, wait};

pub const SETTINGS: &[&[&str]] = &[&["explorer.exe", "ms-settings:network-wifi"]];

/// A driver must have finished by then.
const SCANNING: Duration = Duration::from_secs(4);
const CLIENT_VERSION: u32 = 2;

fn check(status: u32) -> Result<()> {
    match status {
        0 => Ok(()),
        // ERROR_ACCESS_DENIED, from Windows 11 24H2 on.
        5 => Err(Error::NoLocationConsent),
        // ERROR_SERVICE_NOT_ACTIVE
        1062 => Err(Error::NoAdapter),
        // ERROR_NDIS_DOT11_POWER_STATE_INVALID
        0x8034_2002 => Err(Error::SwitchedOff),
        other => Err(Error::Failed(format!("WLAN error {other:#x}"))),
    }
}

struct Adapter {
    /// As a number, since the handle may be used from any thread and a pointer may not.
    handle: usize,
    interface: GUID,
}

impl Adapter {
    fn find() -> Result<Self> {
        let (mut version, mut handle, mut list) = (0, HANDLE::default(), ptr::null_mut());
        // SAFETY: both pointers are to locals.
        check(unsafe { WlanOpenHandle(CLIENT_VERSION, None, &mut version, &mut handle) })?;
        let mut adapter = Self { handle: handle.0 as usize, interface: GUID::zeroed() };
        // SAFETY: on success `list` is the system's, with as many items as it says, until it is freed.
        let first = unsafe {
            check(WlanEnumInterfaces(handle, None, &mut list))?;
            let first = ((*list).dwNumberOfItems > 0).then(|| (*list).InterfaceInfo[0].InterfaceGuid);
            WlanFreeMemory(list.cast());
            first
        };
        adapter.interface = first.ok_or(Error::NoAdapter)?;
        Ok(adapter)
    }

    fn handle(&self) -> HANDLE {
        HANDLE(self.handle as *mut c_void)
    }

    fn networks(&self) -> Result<Vec<WLAN_AVAILABLE_NETWORK>> {
        let mut list = ptr::null_mut();
        // SAFETY: as above. The items run on past the one that the type declares.
        unsafe {
            check(WlanGetAvailableNetworkList(self.handle(), &self.interface, 0, None, &mut list))?;
            let networks =
                slice::from_raw_parts((&raw const (*list).Network).cast(), (*list).dwNumberOfItems as usize)
                    .to_vec();
            WlanFreeMemory(list.cast());
            Ok(networks)
        }
    }

    fn current(&self) -> Result<Option<WLAN_AVAILABLE_NETWORK>> {
        Ok(self
            .networks()?
            .into_iter()
            .find(|network| network.dwFlags & WLAN_AVAILABLE_NETWORK_CONNECTED != 0))
    }

    fn is_on(&self, ssid: &DOT11_SSID) -> Result<bool> {
        Ok(self.current()?.is_some_and(|network| name(&network.dot11Ssid) == name(ssid)))
    }

    /// By its saved profile, or else as an open network, for which Windows keeps none.
    fn connect(
        &self,
        network: &WLAN_AVAILABLE_NETWORK,
        by_profile: bool,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<()> {
        let mut ssid = network.dot11Ssid;
        let parameters = WLAN_CONNECTION_PARAMETERS {
            wlanConnectionMode: if by_profile {
                wlan_connection_mode_profile
            } else {
                wlan_connection_mode_discovery_unsecure
            },
            strProfile: if by_profile { PCWSTR(network.strProfileName.as_ptr()) } else { PCWSTR::null() },
            pDot11Ssid: &mut ssid,
            dot11BssType: dot11_BSS_type_infrastructure,
            ..Default::default()
        };
        // SAFETY: all that `parameters` points to outlives the call, and the system ended the profile's name with a zero.
        check(unsafe { WlanConnect(self.handle(), &self.interface, &parameters, None) })?;
        wait(JOINING, is_cancelled, || self.is_on(&network.dot11Ssid))
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        // SAFETY: it is open, and is not used again.
        unsafe { WlanCloseHandle(self.handle(), None) };
    }
}

fn name(ssid: &DOT11_SSID) -> &[u8] {
    ssid.ucSSID.get(..ssid.uSSIDLength as usize).unwrap_or_default()
}

fn as_open(network: &WLAN_AVAILABLE_NETWORK) -> Option<Network> {
    let ssid = str::from_utf8(name(&network.dot11Ssid)).ok()?.into();
    (!network.bSecurityEnabled.as_bool())
        .then_some(Network { ssid, signal: network.wlanSignalQuality.min(100) as u8 })
}

pub fn scan() -> Result<Vec<Network>> {
    let adapter = Adapter::find()?;
    // SAFETY: the handle is open, and nothing else is passed.
    check(unsafe { WlanScan(adapter.handle(), &adapter.interface, None, None, None) })?;
    std::thread::sleep(SCANNING);
    Ok(adapter.networks()?.iter().filter_map(as_open).collect())
}

pub struct Visit {
    adapter: Adapter,
    previous: Option<WLAN_AVAILABLE_NETWORK>,
    has_joined: bool,
}

impl Visit {
    /// Notes where to go back to.
    pub fn begin() -> Result<Self> {
        let adapter = Adapter::find()?;
        Ok(Self { previous: adapter.current()?, adapter, has_joined: false })
    }

    pub fn join(&mut self, ssid: &str, is_cancelled: &dyn Fn() -> bool) -> Result<()> {
        let networks = self.adapter.networks()?;
        let network = networks.iter().find(|network| as_open(network).is_some_and(|open| open.ssid == ssid));
        self.has_joined = network.is_some();
        self.adapter.connect(network.ok_or(Error::OutOfRange)?, false, is_cancelled)
    }

    pub fn end(self) -> Result<()> {
        match &self.previous {
            Some(previous) if self.adapter.is_on(&previous.dot11Ssid)? => Ok(()),
            Some(previous) => self.adapter.connect(previous, previous.strProfileName[0] != 0, &|| false),
            // SAFETY: the handle is open.
            None if self.has_joined => {
                check(unsafe { WlanDisconnect(self.adapter.handle(), &self.adapter.interface, None) })
            }
            None => Ok(()),
        }
    }
}
