//! The protocol's first HTTP transport. rmcp has dropped it, and many hosted servers have nothing else.

use std::pin::Pin;

use futures::stream::BoxStream;
use futures::{Sink, StreamExt};
use reqwest::Client;
use reqwest::header::{ACCEPT, HeaderMap};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use sse_stream::SseStream;
use url::Url;

/// As for the other transports.
const LONGEST_EVENT: usize = 16 << 20;

type Requests = Pin<Box<dyn Sink<ClientJsonRpcMessage, Error = reqwest::Error> + Send>>;

/// Fails with the reply's status, if there was one.
pub async fn connect(
    http: Client,
    url: Url,
    headers: HeaderMap,
) -> Result<(Requests, BoxStream<'static, ServerJsonRpcMessage>), Option<u16>> {
    let opened = http
        .get(url.clone())
        .headers(headers.clone())
        .header(ACCEPT, "text/event-stream")
        .send()
        .await
        .map_err(|_| None)?;
    let status = Some(opened.status().as_u16());
    let (chunks, mut since_last_event) = (opened.error_for_status().map_err(|_| status)?.bytes_stream(), 0);
    let events = SseStream::from_bytes_stream(chunks.take_while(move |chunk| {
        let chunk = chunk.as_deref().unwrap_or_default();
        let ends_event = chunk.windows(2).any(|pair| pair == b"\n\n" || pair == b"\n\r");
        since_last_event = if ends_event { 0 } else { since_last_event + chunk.len() };
        std::future::ready(since_last_event <= LONGEST_EVENT)
    }));
    let mut events = events
        .take_while(|event| std::future::ready(event.is_ok()))
        .filter_map(async |event| event.ok())
        .boxed();
    let endpoint = loop {
        let event = events.next().await.ok_or(status)?;
        if event.event.as_deref() == Some("endpoint") {
            // The headers may hold a key, which goes to no other server.
            break url
                .join(event.data.unwrap_or_default().trim())
                .ok()
                .filter(|endpoint| endpoint.origin() == url.origin())
                .ok_or(status)?;
        }
    };
    let requests = futures::sink::unfold((), move |(), message: ClientJsonRpcMessage| {
        let sent = http.post(endpoint.clone()).headers(headers.clone()).json(&message).send();
        async move { sent.await?.error_for_status().map(drop) }
    });
    Ok((Box::pin(requests), events.filter_map(async |event| serde_json::from_str(&event.data?).ok()).boxed()))
}
