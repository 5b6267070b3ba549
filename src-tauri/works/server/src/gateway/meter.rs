//! Counts a call's tokens: as the vendor reports them, or by estimate before and without that.

use serde_json::{Map, Value};

/// A Chinese character is three bytes and at most about one token. English takes fewer.
const BYTES_PER_TOKEN: usize = 3;
const PICTURE_TOKENS: usize = 1500;

pub struct Meter {
    pub estimated_input: i64,
    output_bytes: usize,
    reported: Option<(i64, i64)>,
}

impl Meter {
    pub fn of(request: &Map<String, Value>) -> Self {
        let bytes: usize = request.iter().map(|(name, value)| name.len() + weight(value)).sum();
        Self { estimated_input: bytes.div_ceil(BYTES_PER_TOKEN) as i64, output_bytes: 0, reported: None }
    }

    /// Takes an event of a stream, or a whole reply.
    pub fn read(&mut self, event: &Value) {
        let choice = &event["choices"][0];
        self.output_bytes += text_bytes(&choice["delta"]) + text_bytes(&choice["message"]);
        // Kimi puts it in the choice.
        let counts =
            |usage: &Value| Some((usage["prompt_tokens"].as_i64()?, usage["completion_tokens"].as_i64()?));
        self.reported = counts(&event["usage"]).or(counts(&choice["usage"])).or(self.reported);
    }

    pub fn has_output(&self) -> bool {
        self.output_bytes > 0 || self.reported.is_some()
    }

    /// Of input, and of output.
    pub fn tokens(&self) -> (i64, i64) {
        self.reported.unwrap_or((self.estimated_input, self.output_bytes.div_ceil(BYTES_PER_TOKEN) as i64))
    }
}

/// In bytes of text, or what a picture is worth in them.
fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(part)
            if part.get("type").is_some_and(|kind| kind == "image_url")
                && part.len() == 2
                && part.contains_key("image_url") =>
        {
            PICTURE_TOKENS * BYTES_PER_TOKEN
        }
        Value::Object(fields) => fields.iter().map(|(name, value)| name.len() + weight(value)).sum(),
        _ => 1,
    }
}

fn text_bytes(delta: &Value) -> usize {
    let calls =
        delta["tool_calls"].as_array().into_iter().flatten().map(|call| &call["function"]["arguments"]);
    let texts =
        ["content", "reasoning_content", "reasoning"].into_iter().map(|field| &delta[field]).chain(calls);
    texts.filter_map(Value::as_str).map(str::len).sum()
}
