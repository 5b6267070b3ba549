//! Reads a request's body whole, within its route's limit and the node's memory.
//!
//! A large one waits on disk until all of it has come and there is room, so a slow sender holds up nobody.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::header;
use futures::{Stream, TryStreamExt};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use works_wire::ProblemCode;

use crate::files::unavailable;
use crate::{Error, Result, Server};

/// Unless a route says otherwise. Up to this, a body arrives in memory.
const USUAL_LIMIT: usize = 1 << 20;
const BUDGET: usize = 128 << 20;
/// These take no turn, so that uploads never hold up ordinary requests.
const SMALL: usize = 64 << 10;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MOST_JSON_VALUES: usize = 500_000;
/// At worst, once parsed. It may be written in two.
const BYTES_PER_VALUE: usize = 240;

#[derive(Clone, Copy)]
pub struct Largest(usize);

/// A layer that sets the limit for some routes.
pub fn at_most(bytes: usize) -> Extension<Largest> {
    Extension(Largest(bytes))
}

/// The bytes of bodies that a node holds at once. Files have their own, so that an import holds up no conversation.
#[derive(Clone)]
pub struct Budget {
    json: Arc<Semaphore>,
    files: Arc<Semaphore>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { json: Semaphore::new(BUDGET).into(), files: Semaphore::new(BUDGET).into() }
    }
}

/// A share of the budget, until it is dropped.
#[derive(Default)]
pub struct Room {
    _share: Option<OwnedSemaphorePermit>,
}

impl Budget {
    async fn room_for(&self, length: usize, values: Option<usize>) -> Result<Room> {
        if length <= SMALL {
            return Ok(Room::default());
        }
        // JSON is there as text and as values.
        let (budget, bytes) = match values {
            Some(values) => (&self.json, length + length.max(values * BYTES_PER_VALUE)),
            None => (&self.files, length),
        };
        let turn = budget.clone().acquire_many_owned(bytes.min(BUDGET) as u32);
        let busy = |_| Error::new(ProblemCode::Unavailable, "同时上传的内容太多了。请过一会儿再试。");
        let share = tokio::time::timeout(LONGEST_WAIT, turn).await.map_err(busy)?.map_err(Error::internal)?;
        Ok(Room { _share: Some(share) })
    }
}

pub struct Held {
    bytes: Vec<u8>,
    room: Room,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// A body as it arrives. The caller bounds it.
pub fn chunks(body: Body) -> impl Stream<Item = Result<Bytes>> + Unpin {
    body.into_data_stream().map_err(|_| Error::invalid("上传中断了。请检查网络后重试。"))
}

pub async fn read(server: &Server, request: Request) -> Result<Held> {
    read_counting(server, request, None).await
}

pub async fn read_json<T: DeserializeOwned>(server: &Server, request: Request) -> Result<(T, Room)> {
    let malformed = || Error::invalid("请求的内容不是所需的 JSON。请对照 /api/openapi.json 检查后重试。");
    // A page on another site can send the other types without asking.
    let kind = request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let kind = kind.unwrap_or_default().split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    if kind != "application/json" && !(kind.starts_with("application/") && kind.ends_with("+json")) {
        return Err(malformed());
    }
    let Held { bytes, room } = read_counting(server, request, Some(Values::default())).await?;
    Ok((serde_json::from_slice(&bytes).map_err(|_| malformed())?, room))
}

async fn read_counting(server: &Server, request: Request, mut values: Option<Values>) -> Result<Held> {
    let limit = request.extensions().get().map_or(USUAL_LIMIT, |Largest(bytes)| *bytes);
    let declared = request.headers().get(header::CONTENT_LENGTH);
    let declared: usize = declared.and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0);
    let mut chunks = chunks(request.into_body());
    let (mut bytes, mut length) = (Vec::new(), 0);
    let mut waiting_file = None;
    while declared.max(length) <= limit {
        let Some(chunk) = chunks.try_next().await? else {
            let room = server.bodies.room_for(length, values.map(|values| values.count)).await?;
            if let Some(file) = waiting_file {
                bytes = load(file, length).await.map_err(unavailable)?;
            }
            return Ok(Held { bytes, room });
        };
        length += chunk.len();
        values.iter_mut().try_for_each(|values| values.take(&chunk))?;
        bytes.extend_from_slice(&chunk);
        if length > USUAL_LIMIT && length <= limit {
            let file = match &mut waiting_file {
                Some(file) => file,
                None => waiting_file.insert(tokio::fs::File::from_std(
                    tempfile::tempfile_in(&server.config.data_dir).map_err(unavailable)?,
                )),
            };
            file.write_all(&std::mem::take(&mut bytes)).await.map_err(unavailable)?;
        }
    }
    let limit = if limit < 1 << 20 { format!("{} KB", limit >> 10) } else { format!("{} MB", limit >> 20) };
    Err(Error::invalid(format!("请求的内容太大了，最多 {limit}。请减少内容后重试。")))
}

async fn load(mut file: tokio::fs::File, length: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.flush().await?;
    file.rewind().await?;
    file.read_exact(&mut bytes).await?;
    Ok(bytes)
}

/// Counts about as many values as parsing would make, in JSON that comes in pieces.
#[derive(Default)]
pub struct Values {
    count: usize,
    is_in_text: bool,
    is_escaped: bool,
}

impl Values {
    pub fn take(&mut self, piece: &[u8]) -> Result<()> {
        for byte in piece {
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'"' => self.is_in_text = !self.is_in_text,
                b'\\' => self.is_escaped = true,
                b',' | b'[' | b'{' if !self.is_in_text => self.count += 1,
                _ => {}
            }
        }
        if self.count > MOST_JSON_VALUES {
            return Err(Error::invalid("JSON 里的值超过了 50 万个。请减少内容后重试。"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn signs_inside_text_are_no_values() {
        let mut values = super::Values::default();
        br#"{"a":[1,2,3],"b":",[{\",,\\"}"#.chunks(1).try_for_each(|piece| values.take(piece)).unwrap();
        assert_eq!((values.count, values.is_in_text), (5, false));
    }
}
