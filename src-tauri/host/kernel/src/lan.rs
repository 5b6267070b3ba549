//! This computer on its local network. It is worked out without the network, which may be gone.

use std::net::{IpAddr, Ipv4Addr};

use tokio::net::TcpListener;

use crate::blocking;

/// How the names of adapters begin that no other device can reach: containers, virtual machines and tunnels.
const VIRTUAL: [&str; 14] = [
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "tun",
    "utun",
    "tap",
    "wg",
    "zt",
    "tailscale",
];

/// For a computer whose right network we would not guess.
pub fn chosen() -> Option<Ipv4Addr> {
    std::env::var("MAKELORE_LAN_ADDRESS").ok()?.trim().parse().ok()
}

/// A robot's hotspot has this network, but so may a home.
pub fn may_be_hotspot(ip: Ipv4Addr) -> bool {
    ip.octets()[..3] == [192, 168, 4]
}

/// The likeliest first. A robot's firmware takes no IPv6 address.
fn rank(adapters: impl Iterator<Item = (String, IpAddr)>) -> Vec<Ipv4Addr> {
    let judge = |(name, ip): (String, IpAddr)| {
        let IpAddr::V4(ip) = ip else { return None };
        let is_virtual = VIRTUAL.iter().any(|start| name.to_lowercase().starts_with(start));
        (!ip.is_loopback() && !ip.is_link_local()).then_some((
            is_virtual,
            !ip.is_private(),
            may_be_hotspot(ip),
            ip,
        ))
    };
    let mut ranked: Vec<_> = adapters.filter_map(judge).collect();
    ranked.sort_by_key(|&(is_virtual, is_public, may_be_hotspot, _)| (is_virtual, is_public, may_be_hotspot));
    ranked.into_iter().map(|(.., ip)| ip).collect()
}

pub async fn addresses() -> Vec<Ipv4Addr> {
    let adapters = || {
        if_addrs::get_if_addrs()
            .unwrap_or_default()
            .into_iter()
            .map(|adapter| (adapter.name.clone(), adapter.ip()))
    };
    blocking(move || chosen().map_or_else(|| rank(adapters()), |ip| vec![ip])).await
}

/// The first of `ports` that is free.
pub async fn bind(ip: Ipv4Addr, ports: std::ops::Range<u16>) -> std::io::Result<(u16, TcpListener)> {
    let mut failure = std::io::ErrorKind::AddrNotAvailable.into();
    for port in ports {
        match TcpListener::bind((ip, port)).await {
            Ok(listener) => return Ok((port, listener)),
            Err(cause) => failure = cause,
        }
    }
    Err(failure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_private_network_comes_first() {
        let adapters = [
            ("lo", "127.0.0.1"),
            ("vEthernet (WSL)", "172.20.0.1"),
            ("Clash", "198.18.0.1"),
            ("wlan0", "192.168.4.2"),
            ("eth1", "169.254.3.3"),
            ("eth0", "fe80::1"),
            ("以太网", "10.1.2.3"),
        ];
        let ranked = rank(adapters.into_iter().map(|(name, ip)| (name.into(), ip.parse().unwrap())));
        assert_eq!(
            ranked.iter().map(Ipv4Addr::to_string).collect::<Vec<_>>(),
            ["10.1.2.3", "192.168.4.2", "198.18.0.1", "172.20.0.1"]
        );
    }
}
