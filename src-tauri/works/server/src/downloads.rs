//! Fetches a file from an address that a vendor has supplied. Such an address may not lead into the
//! server's own network, unless an administrator has named it: as the vendor's, or in `download_origins`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Mutex;
use std::time::Duration;

use axum::http::header;
use reqwest::{Client, Response};
use tokio::time::Instant;
use url::{Host, Url};
use works_providers::{Failure, Reason};

use crate::Server;

const MOST_REDIRECTS: usize = 5;
const LOOKUP: Duration = Duration::from_secs(5);
/// A robot fetches each sentence from one host, and a client is slow to build.
const PINNED_FOR: Duration = Duration::from_secs(60);

/// The last client that was tied to a name's checked addresses.
#[derive(Default)]
pub struct Pinned(Mutex<Option<(String, Instant, Client)>>);

/// The reply after every redirect, whatever its status. The address needs no key, and gets none.
pub async fn open(
    server: &Server,
    vendor_url: Option<&str>,
    address: &str,
    patience: Duration,
) -> Result<Response, Failure> {
    let unusable = |detail: &str| Failure { reason: Reason::Invalid, detail: detail.into() };
    let vendor = vendor_url.and_then(|url| Url::parse(url).ok());
    let mut url = Url::parse(address).map_err(|_| unusable("no address"))?;
    for _ in 0..=MOST_REDIRECTS {
        if !["http", "https"].contains(&url.scheme()) {
            return Err(unusable("no web address"));
        }
        let mut named = vendor.iter().chain(&server.config.settings.download_origins);
        let client = if named.any(|named| named.origin() == url.origin()) {
            server.config.outbound.client_for(&url).map_err(no_client)?
        } else {
            public_client(server, &url).await?
        };
        let response = client.get(url.clone()).timeout(patience).send().await?;
        if !response.status().is_redirection() {
            return Ok(response);
        }
        let onward = response.headers().get(header::LOCATION).and_then(|place| place.to_str().ok());
        url = onward.and_then(|place| url.join(place).ok()).ok_or_else(|| unusable("a broken redirect"))?;
    }
    Err(unusable("too many redirects"))
}

fn no_client(cause: impl std::fmt::Display) -> Failure {
    Failure { reason: Reason::Unreachable, detail: cause.to_string() }
}

/// A name may answer differently when it is asked again. Over HTTPS no private service can then show a
/// certificate for it. Over HTTP the client is tied to the addresses that were checked.
async fn public_client(server: &Server, url: &Url) -> Result<Client, Failure> {
    let Some(name) = url.domain().filter(|_| url.scheme() == "http") else {
        public_addresses(url).await?;
        return server.config.outbound.client_for(url).map_err(no_client);
    };
    let last = server.pinned.0.lock().map_err(no_client)?.clone();
    if let Some((.., client)) = last.filter(|(host, at, _)| host == name && at.elapsed() < PINNED_FOR) {
        return Ok(client);
    }
    let addresses: Vec<_> =
        public_addresses(url).await?.into_iter().map(|ip| SocketAddr::new(ip, 0)).collect();
    let builder = server.config.outbound.builder().map_err(no_client)?;
    let client = builder.resolve_to_addrs(name, &addresses).build()?;
    // A lookup that has failed may work the next time.
    if !addresses.is_empty() {
        *server.pinned.0.lock().map_err(no_client)? = Some((name.into(), Instant::now(), client.clone()));
    }
    Ok(client)
}

/// Empty for a name that is unknown here, which only a proxy can reach.
async fn public_addresses(url: &Url) -> Result<Vec<IpAddr>, Failure> {
    let addresses: Vec<IpAddr> = match plain_address(url) {
        Some(address) => vec![address],
        None => {
            let lookup = tokio::net::lookup_host((url.host_str().unwrap_or_default(), 0));
            let found = tokio::time::timeout(LOOKUP, lookup).await;
            found.into_iter().flatten().flatten().map(|address| address.ip()).collect()
        }
    };
    // A public address of this computer's own would lead past its firewall.
    let own: Vec<_> =
        if_addrs::get_if_addrs().unwrap_or_default().iter().map(if_addrs::Interface::ip).collect();
    let is_allowed = |address: &&IpAddr| is_public(**address) && !own.contains(&address.to_canonical());
    // The rest are left out and not refused, since a home proxy may add a made-up private IPv6 address to every name.
    let allowed: Vec<_> = addresses.iter().filter(is_allowed).copied().collect();
    if allowed.is_empty() && !addresses.is_empty() {
        return Err(Failure { reason: Reason::PrivateAddress, detail: url.origin().ascii_serialization() });
    }
    Ok(allowed)
}

/// `None` for a name that must be looked up.
fn plain_address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(name) => (name.trim_end_matches('.').rsplit('.').next() == Some("localhost"))
            .then(|| Ipv4Addr::LOCALHOST.into()),
    }
}

pub fn is_plainly_private(url: &Url) -> bool {
    plain_address(url).is_some_and(|address| !is_public(address))
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        // 198.18/15 counts as public: many home proxies answer every name with an address from it.
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224..=255, ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 168, ..]
                | [192, 0, 0, _]
        ),
        IpAddr::V6(address) => {
            carried_inside(address).map_or(address.segments()[0] >> 13 == 1, |inner| is_public(inner.into()))
        }
    }
}

/// By NAT64 or 6to4.
fn carried_inside(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            Some((u32::from(high) << 16 | u32::from(low)).into())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    fn check(addresses: &str, is_public: bool) {
        for address in addresses.split(' ') {
            assert_eq!(super::is_public(address.parse().unwrap()), is_public, "{address}");
        }
    }

    #[test]
    fn only_the_open_internet_is_public() {
        check("203.0.113.7 172.32.0.1 100.128.0.1 198.18.0.9 2001:db8::1 64:ff9b::cb00:7107", true);
        check("0.0.0.0 127.8.0.1 10.0.0.1 172.31.0.1 192.168.1.10 169.254.0.1 100.64.0.1 224.0.0.1", false);
        check(
            ":: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1::",
            false,
        );
    }
}
