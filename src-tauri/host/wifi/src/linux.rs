//! NetworkManager, over the system bus.

use std::collections::HashMap;
use std::time::Duration;

use zbus::blocking::{Connection, Proxy, connection, proxy};
use zbus::proxy::CacheProperties;
use zbus::zvariant::{ObjectPath, OwnedObjectPath, Value};

use crate::{Error, JOINING, Network, Result, wait};

/// Programs that show the Wi-Fi settings. The first that is installed is used.
pub const SETTINGS: &[&[&str]] = &[
    &["gnome-control-center", "wifi"],
    &["systemsettings", "kcm_networkmanagement"],
    &["dde-control-center", "-m", "network"],
    &["ukui-control-center", "-m", "wlanconnect"],
    &["nm-connection-editor"],
];

const SERVICE: &str = "org.freedesktop.NetworkManager";
const MANAGER: &str = "/org/freedesktop/NetworkManager";
const WIFI_DEVICE: u32 = 2;
/// A device in a lower state is unmanaged, or has no radio to use.
const DISCONNECTED_DEVICE: u32 = 30;
const ACTIVATED: u32 = 2;
const PRIVACY_FLAG: u32 = 1;
const SCANNING: Duration = Duration::from_secs(8);

impl From<zbus::Error> for Error {
    fn from(cause: zbus::Error) -> Self {
        Self::Failed(cause.to_string())
    }
}

struct Adapter {
    bus: Connection,
    device: OwnedObjectPath,
}

/// `interface` is what follows the service's name.
fn object(bus: &Connection, path: &str, interface: &str) -> zbus::Result<Proxy<'static>> {
    let proxy = proxy::Builder::new(bus)
        .destination(SERVICE)?
        .path(path.to_owned())?
        .interface(format!("{SERVICE}{interface}"))?;
    proxy.cache_properties(CacheProperties::No).build()
}

impl Adapter {
    fn find() -> Result<Self> {
        let bus = connection::Builder::system()
            .and_then(|bus| bus.method_timeout(JOINING).build())
            .map_err(|_| Error::NoAdapter)?;
        let manager = object(&bus, MANAGER, "")?;
        let devices: Vec<OwnedObjectPath> = manager.call("GetDevices", &()).map_err(|_| Error::NoAdapter)?;
        let number = |device: &OwnedObjectPath, name| {
            object(&bus, device, ".Device").and_then(|device| device.get_property::<u32>(name)).ok()
        };
        let wireless = devices.into_iter().filter(|device| number(device, "DeviceType") == Some(WIFI_DEVICE));
        let device = wireless
            .min_by_key(|device| number(device, "State") < Some(DISCONNECTED_DEVICE))
            .ok_or(Error::NoAdapter)?;
        if !manager.get_property::<bool>("WirelessEnabled")? {
            return Err(Error::SwitchedOff);
        }
        Ok(Self { bus, device })
    }

    fn radio(&self) -> zbus::Result<Proxy<'static>> {
        object(&self.bus, &self.device, ".Device.Wireless")
    }

    fn open_networks(&self) -> Result<Vec<(OwnedObjectPath, Network)>> {
        let describe = |path: OwnedObjectPath| {
            // It may vanish while it is read.
            let point = object(&self.bus, &path, ".AccessPoint").ok()?;
            let flags = |name| point.get_property::<u32>(name).ok();
            let is_open = (flags("Flags")? & PRIVACY_FLAG | flags("WpaFlags")? | flags("RsnFlags")?) == 0;
            let ssid = String::from_utf8(point.get_property("Ssid").ok()?).ok()?;
            is_open.then_some((path, Network { ssid, signal: point.get_property("Strength").ok()? }))
        };
        let points: Vec<OwnedObjectPath> = self.radio()?.call("GetAccessPoints", &())?;
        Ok(points.into_iter().filter_map(describe).collect())
    }

    /// The saved profile that it is connected by.
    fn profile(&self) -> Option<OwnedObjectPath> {
        let active: OwnedObjectPath =
            object(&self.bus, &self.device, ".Device").ok()?.get_property("ActiveConnection").ok()?;
        object(&self.bus, &active, ".Connection.Active").ok()?.get_property("Connection").ok()
    }

    fn await_activation(&self, active: &str, is_cancelled: &dyn Fn() -> bool) -> Result<()> {
        let active = object(&self.bus, active, ".Connection.Active")?;
        wait(JOINING, is_cancelled, || match active.get_property::<u32>("State")? {
            state if state > ACTIVATED => Err(Error::Failed("the connection was deactivated".into())),
            state => Ok(state == ACTIVATED),
        })
    }
}

pub fn scan() -> Result<Vec<Network>> {
    let adapter = Adapter::find()?;
    let radio = adapter.radio()?;
    let last_scan = || radio.get_property::<i64>("LastScan").ok();
    let before = last_scan();
    // It refuses while a scan is fresh, and an old one cannot say when it is done. What it has will do then.
    if radio.call::<_, _, ()>("RequestScan", &(HashMap::<&str, Value<'_>>::new(),)).is_ok()
        && before.is_some()
    {
        let _ = wait(SCANNING, &|| false, || Ok(last_scan() != before));
    }
    Ok(adapter.open_networks()?.into_iter().map(|(_, network)| network).collect())
}

pub struct Visit {
    adapter: Adapter,
    previous: Option<OwnedObjectPath>,
    temporary: Option<OwnedObjectPath>,
}

impl Visit {
    /// Notes where to go back to.
    pub fn begin() -> Result<Self> {
        let adapter = Adapter::find()?;
        Ok(Self { previous: adapter.profile(), adapter, temporary: None })
    }

    pub fn join(&mut self, ssid: &str, is_cancelled: &dyn Fn() -> bool) -> Result<()> {
        let Adapter { bus, device } = &self.adapter;
        let mut networks = self.adapter.open_networks()?.into_iter();
        let (point, _) = networks.find(|(_, network)| network.ssid == ssid).ok_or(Error::OutOfRange)?;
        let settings = HashMap::from([
            // Should we die, the computer must not take to this network by itself.
            (
                "connection",
                HashMap::from([
                    ("id", Value::from(ssid)),
                    ("type", "802-11-wireless".into()),
                    ("autoconnect", false.into()),
                ]),
            ),
            ("802-11-wireless", HashMap::from([("ssid", Value::from(ssid.as_bytes()))])),
            // A cable goes on carrying everything else.
            (
                "ipv4",
                HashMap::from([
                    ("method", Value::from("auto")),
                    ("never-default", true.into()),
                    ("ignore-auto-dns", true.into()),
                ]),
            ),
        ]);
        let (profile, active): (OwnedObjectPath, OwnedObjectPath) =
            object(bus, MANAGER, "")?.call("AddAndActivateConnection", &(settings, device, point))?;
        self.temporary = Some(profile);
        self.adapter.await_activation(&active, is_cancelled)
    }

    pub fn end(self) -> Result<()> {
        let Adapter { bus, device } = &self.adapter;
        if let Some(profile) = &self.temporary {
            // A profile that stays is harmless, and going back matters more.
            let _ = object(bus, profile, ".Settings.Connection")
                .and_then(|profile| profile.call::<_, _, ()>("Delete", &()));
        }
        let Some(previous) =
            self.previous.filter(|previous| self.adapter.profile().as_ref() != Some(previous))
        else {
            return Ok(());
        };
        let any_point = ObjectPath::from_static_str_unchecked("/");
        let active: OwnedObjectPath =
            object(bus, MANAGER, "")?.call("ActivateConnection", &(previous, device, any_point))?;
        self.adapter.await_activation(&active, &|| false)
    }
}
