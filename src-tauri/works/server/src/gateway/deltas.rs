//! The gateway for the server's own agents, so that they go through the ledger like anyone.

use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use serde::Deserialize;
use serde_json::{Map, Value};
use works_wire::Problem;

use super::relay;
use crate::auth::Caller;
use crate::bodies::Room;
use crate::{Error, Result, Server};

/// The `delta` of each chunk of a streamed answer. Dropping it cancels the call.
pub async fn deltas(
    server: Server,
    caller: Caller,
    mut request: Map<String, Value>,
) -> Result<BoxStream<'static, Result<Value>>> {
    request.insert("stream".into(), true.into());
    let chunks = relay::start(server, caller, request, Room::default()).await?.into_body().into_data_stream();
    // The relay passes on whole lines.
    Ok(chunks.map_err(Error::internal).map_ok(|lines| stream::iter(in_lines(&lines))).try_flatten().boxed())
}

fn in_lines(lines: &[u8]) -> Vec<Result<Value>> {
    let events = lines
        .split(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Value>(line.strip_prefix(b"data:")?).ok());
    let delta = |event: Value| match Problem::deserialize(&event) {
        // The relay puts a status before the message, for OpenAI's clients.
        Ok(problem) if event["error"].is_object() => {
            let message =
                problem.message.trim_start_matches(|sign: char| sign.is_ascii_digit() || sign == ' ').into();
            Err(Error(Problem { message, ..problem }))
        }
        _ => Ok(event["choices"][0]["delta"].clone()),
    };
    events.map(delta).collect()
}
