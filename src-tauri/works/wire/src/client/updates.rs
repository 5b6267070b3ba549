//! The app's own updates, which need no login.

use reqwest::Method;
use url::Url;

use super::{BRIEF, Client, Result, send, within};
use crate::updates::{UpdateFeed, own_platform};

const LARGEST_FEED: usize = 64 << 10;

impl Client {
    /// With the address that its `url` is relative to.
    pub async fn update_feed(&self) -> Result<(UpdateFeed, Url)> {
        let request = self.request(Method::GET, &format!("updates/{}", own_platform())).timeout(BRIEF);
        let response = send(request).await?;
        let address = response.url().clone();
        Ok((within(LARGEST_FEED, response).json().await?, address))
    }
}
