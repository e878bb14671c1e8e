//! One connection: LSP framing, and the matching of answers to requests.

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
use crate::{Error, Result};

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
        while let Some(mut message) = read_message(&mut input) {
            if let Value::String(method) = message["method"].take() {
                lock(&self.session).heard(Notification { method, params: message["params"].take() });
            } else if let Some(waiter) = message["id"].as_u64().and_then(|id| lock(&self.waiters).as_mut()?.remove(&id))
            {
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

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let headers = input.lines().map_while(io::Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.strip_prefix("Content-Length:")?.trim().parse().ok()).last()?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok().filter(Value::is_object)
}
