//! One connection: LSP framing, and the matching of answers to requests.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::protocol::Event;
use crate::session::{Effect, Session};
use crate::{Error, ErrorKind, Result};

/// A notification as it is on the wire.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Notification {
    pub method: String,
    pub params: Value,
}

impl Notification {
    /// The notification in its type. `$/progress` has none, and nor has what only a newer daemon sends.
    pub fn event(&self) -> Option<Event> {
        Event::deserialize(json!(self)).ok()
    }
}

/// A request that was sent.
pub struct Request {
    link: Arc<Link>,
    id: u64,
    answer: Receiver<Result<Value>>,
}

impl Request {
    pub fn wait(self) -> Result<Value> {
        self.answer.recv().unwrap_or_else(|_| Err(Error::disconnected()))
    }

    /// The answer, or `None` if it has not come in time. It is given out once.
    pub fn wait_timeout(&self, timeout: Duration) -> Option<Result<Value>> {
        match self.answer.recv_timeout(timeout) {
            Ok(answer) => Some(answer),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::disconnected())),
        }
    }

    /// Ask the daemon to give up a long command, which then fails as `Cancelled`. Any other runs to its end.
    pub fn cancel(&self) {
        // If the connection is broken, then waiting says so.
        let _ = self.link.write(&json!({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": self.id}}));
    }
}

struct Waiter {
    answer: Sender<Result<Value>>,
    effect: Option<Effect>,
}

#[derive(Serialize)]
struct Outgoing<'a> {
    jsonrpc: &'a str,
    id: u64,
    method: &'a str,
    params: &'a Value,
}

#[derive(Deserialize)]
struct Addressed {
    #[serde(default)]
    id: Value,
}

pub(crate) struct Link {
    stream: UnixStream,
    session: Arc<Mutex<Session>>,
    writing: Mutex<()>,
    ids: AtomicU64,
    /// `None` once the connection has ended.
    waiters: Mutex<Option<HashMap<u64, Waiter>>>,
}

impl Link {
    pub fn new(stream: UnixStream, session: Arc<Mutex<Session>>) -> Arc<Self> {
        let waiters = Mutex::new(Some(HashMap::new()));
        Arc::new(Self { stream, session, writing: Mutex::default(), ids: AtomicU64::default(), waiters })
    }

    /// `None` says that the connection ended before the request was out, so that it has had no effect.
    pub fn send(self: &Arc<Self>, method: &str, params: &Value) -> Option<Request> {
        let id = self.ids.fetch_add(1, Ordering::Relaxed);
        let (sender, answer) = mpsc::channel();
        {
            let mut waiters = lock(&self.waiters);
            let waiters = waiters.as_mut()?;
            waiters.insert(id, Waiter { answer: sender, effect: lock(&self.session).sending(method, params) });
        }
        if self.write(&Outgoing { jsonrpc: "2.0", id, method, params }).is_err() {
            self.close();
            // The session is complete only when the reader has come to the end.
            let _ = answer.recv();
            return None;
        }
        Some(Request { link: self.clone(), id, answer })
    }

    /// Deliver what arrives, until the connection ends.
    pub fn read(&self) {
        let mut input = BufReader::new(&self.stream);
        while let Some(body) = read_body(&mut input) {
            match serde_json::from_slice(&body).or_else(|_| serde_json::from_slice(&quote_huge_numbers(&body))) {
                Ok(message @ Value::Object(_)) => self.deliver(message),
                Ok(_) => break,
                Err(error) => {
                    // Skipping a value has none of the limits of reading it, so this fails only on what is not JSON.
                    let Ok(Addressed { id }) = serde_json::from_slice(&body) else { break };
                    if let Some(waiter) = self.take_waiter(&id) {
                        let message = format!("the daemon answered, but its answer cannot be read: {error}");
                        let _ = waiter.answer.send(Err(Error::new(ErrorKind::BadResult, message)));
                    }
                }
            }
        }
        self.close();
        let unanswered = lock(&self.waiters).take();
        drop(unanswered);
    }

    pub fn is_open(&self) -> bool {
        lock(&self.waiters).is_some()
    }

    pub fn close(&self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    fn deliver(&self, mut message: Value) {
        if let Value::String(method) = message["method"].take() {
            lock(&self.session).heard(Notification { method, params: message["params"].take() });
        } else if let Some(waiter) = self.take_waiter(&message["id"]) {
            let answer = match message.get("error") {
                Some(error) => Err(Error::from_wire(error)),
                None => Ok(message["result"].take()),
            };
            if let Some(effect) = waiter.effect {
                lock(&self.session).answered(effect, &answer);
            }
            // The caller may have stopped waiting.
            let _ = waiter.answer.send(answer);
        }
    }

    fn take_waiter(&self, id: &Value) -> Option<Waiter> {
        lock(&self.waiters).as_mut()?.remove(&id.as_u64()?)
    }

    fn write(&self, message: &impl Serialize) -> io::Result<()> {
        let body = serde_json::to_string(message)?;
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let _turn = lock(&self.writing);
        (&self.stream).write_all(frame.as_bytes())
    }
}

/// No caller's code runs under any of these locks, so a poisoned one still guards sound data.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let headers = input.lines().map_while(io::Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.strip_prefix("Content-Length:")?.trim().parse().ok()).last()?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(body)
}

/// Metadata may hold a number that no `f64` can, and one such memory must not make a whole list unreadable.
/// serde_json's `arbitrary_precision` would read it, but would also change how the app's own JSON is read.
fn quote_huge_numbers(mut json: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::with_capacity(json.len());
    while let Some(first) = json.first() {
        let length = match first {
            b'"' => {
                let mut strings = serde_json::Deserializer::from_slice(json).into_iter::<IgnoredAny>();
                if let Some(Ok(_)) = strings.next() { strings.byte_offset() } else { json.len() }
            }
            b'-' | b'0'..=b'9' => json.iter().take_while(|byte| b"+-.0123456789Ee".contains(byte)).count(),
            _ => 1,
        };
        let (token, rest) = json.split_at(length);
        let is_huge = matches!(first, b'-' | b'0'..=b'9') && serde_json::from_slice::<f64>(token).is_err();
        let quote = is_huge.then_some(&b'"');
        quoted.extend(quote.into_iter().chain(token).chain(quote));
        json = rest;
    }
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unreadable_answer_fails_its_call_alone() {
        let (near, mut far) = UnixStream::pair().unwrap();
        let link = Link::new(near, Arc::default());
        let [first, second] = ["first", "second"].map(|method| link.send(method, &Value::Null).unwrap());
        let deep = "[".repeat(200) + &"]".repeat(200);
        for body in [
            format!(r#"{{"method": "news", "params": {deep}}}"#),
            format!(r#"{{"result": {deep}, "id": 0}}"#),
            r#"{"id": 1, "result": 7}"#.into(),
        ] {
            write!(far, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        }
        far.shutdown(Shutdown::Write).unwrap();
        link.read();
        assert_eq!(first.wait().unwrap_err().kind, ErrorKind::BadResult);
        assert_eq!(second.wait().unwrap(), 7);
    }
}
