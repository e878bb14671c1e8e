//! Keeps a client connected: makes each new connection what the last one was, and brings a subscriber's daemon back.

use serde_json::Value;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::launch::Launcher;
use crate::link::{Link, Request, lock};
use crate::session::{REGISTER, SUBSCRIBE, Session};
use crate::{Error, ErrorKind, Result};

/// How often in a row a daemon is started with no call asking for it.
const MOST_RESTARTS: u32 = 3;
/// A daemon that has served this long is not crashing in a loop.
const STEADY: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub(crate) struct Keeper {
    pub launcher: Launcher,
    pub session: Arc<Mutex<Session>>,
    /// The last connection that was fit for use. It stays here after it has ended, until there is another.
    current: Mutex<Option<Arc<Link>>>,
    connecting: Mutex<()>,
    restarts: AtomicU32,
    closed: AtomicBool,
}

impl Keeper {
    pub fn new(launcher: Launcher, session: Session) -> Arc<Self> {
        Arc::new(Self {
            launcher,
            session: Arc::new(Mutex::new(session)),
            current: Mutex::default(),
            connecting: Mutex::default(),
            restarts: AtomicU32::default(),
            closed: AtomicBool::default(),
        })
    }

    /// A request that could not even be sent has had no effect, so the next daemon may have it.
    pub fn send(self: &Arc<Self>, method: &str, params: &Value) -> Result<Request> {
        self.restarts.store(0, SeqCst);
        match self.link()?.send(method, params) {
            Some(request) => Ok(request),
            None => self.link()?.send(method, params).ok_or_else(Error::disconnected),
        }
    }

    pub fn link(self: &Arc<Self>) -> Result<Arc<Link>> {
        let _turn = lock(&self.connecting);
        self.check_open()?;
        if let Some(link) = lock(&self.current).clone().filter(|link| link.is_open()) {
            return Ok(link);
        }
        let socket = self.launcher.socket()?;
        let unavailable =
            |error| Error::new(ErrorKind::Unavailable, format!("cannot use {}: {error}", socket.display()));
        let link = Link::new(UnixStream::connect(&socket).map_err(unavailable)?, self.session.clone());
        let (keeper, reading, path) = (self.clone(), link.clone(), socket.clone());
        let reader = thread::Builder::new().name("memoryd".into());
        reader.spawn(move || keeper.follow(&reading, &path)).map_err(unavailable)?;
        self.restore(&link).inspect_err(|_| link.close())?;
        *lock(&self.current) = Some(link.clone());
        self.check_open().inspect_err(|_| link.close())?;
        Ok(link)
    }

    pub fn close(&self) {
        self.closed.store(true, SeqCst);
        if let Some(link) = lock(&self.current).take() {
            link.close();
        }
        lock(&self.session).listeners.clear();
    }

    pub fn check_open(&self) -> Result<()> {
        if self.closed.load(SeqCst) { Err(Error::new(ErrorKind::Closed, "the client is closed")) } else { Ok(()) }
    }

    /// Registration goes first, and its failure is the connection's, so a confined client never comes back as the owner.
    fn restore(&self, link: &Arc<Link>) -> Result<()> {
        let call = |method, params| link.send(method, &params).ok_or_else(Error::disconnected)?.wait();
        let registrations = lock(&self.session).registrations.clone();
        for params in registrations {
            call(REGISTER, params)?;
        }
        let watches = lock(&self.session).watches();
        for (method, params) in watches {
            match call(method, params) {
                Ok(result) if method == SUBSCRIBE && result["fresh"] == true => lock(&self.session).reset(&result),
                Err(error) if error.kind == ErrorKind::Disconnected => return Err(error),
                // A run that has ended, or a folder that is gone, is no reason to do without the rest.
                _ => {}
            }
        }
        Ok(())
    }

    /// Read a connection to its end, and then get a subscriber another.
    fn follow(self: &Arc<Self>, link: &Arc<Link>, socket: &Path) {
        let began = Instant::now();
        link.read();
        if began.elapsed() > STEADY {
            self.restarts.store(0, SeqCst);
        }
        thread::sleep(FIRST_PAUSE);
        let mut pause = POLL;
        while self.is_current(link) && !lock(&self.session).watches().is_empty() {
            // A daemon that is stopped on purpose removes its socket. One that dies leaves it behind.
            let wanted = UnixStream::connect(socket).is_ok() || (socket.exists() && self.may_restart());
            match wanted.then(|| self.link()) {
                Some(Ok(_)) => return,
                Some(Err(_)) => pause = LONGEST_PAUSE.min(pause * 2),
                None => pause = POLL,
            }
            thread::sleep(pause);
        }
    }

    fn is_current(&self, link: &Arc<Link>) -> bool {
        let _turn = lock(&self.connecting);
        self.check_open().is_ok() && lock(&self.current).as_ref().is_some_and(|current| Arc::ptr_eq(current, link))
    }

    fn may_restart(&self) -> bool {
        self.restarts.fetch_add(1, SeqCst) < MOST_RESTARTS
    }
}
