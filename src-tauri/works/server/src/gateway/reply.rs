//! Reads a vendor's reply as it comes, in pieces of any size, and meters it.

use serde_json::Value;

use super::meter::Meter;

const LONGEST_EVENT: usize = 16 << 20;

pub struct Reply {
    pub meter: Meter,
    pub has_finished: bool,
    is_stream: bool,
    pending: Vec<u8>,
}

/// Whole events, to be passed on.
pub enum Taken {
    Events(Vec<u8>),
    Last(Vec<u8>),
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// The vendor's error, as JSON.
    Said(String),
    Endless,
}

impl Reply {
    pub fn new(meter: Meter, is_stream: bool) -> Self {
        Self { meter, has_finished: false, is_stream, pending: Vec::new() }
    }

    pub fn take(&mut self, chunk: &[u8]) -> Result<Taken, Fault> {
        self.pending.extend_from_slice(chunk);
        if self.pending.len() > LONGEST_EVENT {
            return Err(Fault::Endless);
        }
        let mut out = Vec::new();
        let Some(unended) = chunk.iter().rev().position(|byte| *byte == b'\n').filter(|_| self.is_stream)
        else {
            return Ok(Taken::Events(out));
        };
        let rest = self.pending.split_off(self.pending.len() - unended);
        for line in std::mem::replace(&mut self.pending, rest).split(|byte| *byte == b'\n') {
            let data = line.strip_prefix(b"data:").map(<[u8]>::trim_ascii);
            match data {
                Some(b"[DONE]") => return Ok(Taken::Last([&out[..], b"data: [DONE]\n\n"].concat())),
                Some(data) => self.read(data)?,
                // An error that came in place of the stream.
                None if line.starts_with(b"{") => self.read(line)?,
                None => {}
            }
            // Comments go on too, since they keep a quiet connection alive.
            if data.is_some() || line.starts_with(b":") {
                out.extend([line.trim_ascii_end(), b"\n\n"].concat());
            }
        }
        Ok(Taken::Events(out))
    }

    /// What came after the last line's end, which is all of a reply that is no stream.
    pub fn end(&mut self) -> Result<Vec<u8>, Fault> {
        let pending = std::mem::take(&mut self.pending);
        self.read(pending.strip_prefix(b"data:").unwrap_or(&pending)).map(|()| pending)
    }

    fn read(&mut self, data: &[u8]) -> Result<(), Fault> {
        let event: Value = serde_json::from_slice(data).unwrap_or_default();
        if !event["error"].is_null() {
            return Err(Fault::Said(event.to_string()));
        }
        self.meter.read(&event);
        let choice = &event["choices"][0];
        self.has_finished |= choice["finish_reason"].is_string() || choice["message"].is_object();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STREAM: &str = r#": keep-alive
data: {"choices":[{"delta":{"content":"你好","tool_calls":[{"function":{"arguments":"{}"}}]}}]}

data:{"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":3,"completion_tokens":2}}
data: [DONE]
"#;

    fn passed_on(bytes: &[u8], piece: usize) -> Result<(Vec<u8>, (i64, i64)), Fault> {
        let (mut reply, mut all) = (Reply::new(Meter::of(&Default::default()), true), Vec::new());
        for chunk in bytes.chunks(piece) {
            match reply.take(chunk)? {
                Taken::Events(out) => all.extend(out),
                Taken::Last(out) => return Ok(([all, out].concat(), reply.meter.tokens())),
            }
        }
        Ok(([all, reply.end()?].concat(), reply.meter.tokens()))
    }

    #[test]
    fn fuzz_a_stream_reads_the_same_however_the_network_cuts_it() {
        assert_eq!(passed_on(STREAM.as_bytes(), 1).unwrap().1, (3, 2));
        makelore_fuzz::check(&[STREAM, r#"{"error":{"message":"余额不足"}}"#], |bytes| {
            let whole = passed_on(bytes, usize::MAX);
            assert_eq!((&passed_on(bytes, 1), &passed_on(bytes, 37)), (&whole, &whole));
        });
    }
}
