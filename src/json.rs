//! A result as a JSON value, for the surfaces that pick from it or pass it on.

use serde::Serialize;
use serde_json::Value;

/// Goes through text, which keeps a score of 0.82 from widening to 0.8199999928.
pub fn value_of(result: &impl Serialize) -> serde_json::Result<Value> {
    serde_json::from_str(&serde_json::to_string(result)?)
}
