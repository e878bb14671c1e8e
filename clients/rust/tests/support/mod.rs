//! A real daemon in a scratch home, without a model.

use memoryd_client::protocol::{Changed, Event};
use memoryd_client::{Client, Notification, Options};
use std::path::PathBuf;
use std::process::{self, Command};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Daemon {
    pub folder: PathBuf,
}

impl Daemon {
    pub fn new(name: &str) -> Self {
        let folder = env::temp_dir().join(format!("memoryd-{}-{name}", process::id()));
        fs::create_dir(&folder).unwrap();
        Self { folder }
    }

    pub fn options(&self) -> Options {
        let models = format!("MEMORYD_MODELS={}/models", self.folder.display());
        let command = ["env", &models, "MEMORYD_AUTO_PREPARE=0", "memoryd"].map(Into::into).into();
        Options { home: Some(self.folder.join("home")), command, ..Options::default() }
    }

    pub fn owner(&self) -> Client {
        Client::connect(self.options()).unwrap()
    }

    pub fn confined(&self, id: &str) -> Client {
        Client::connect(Options { client_id: Some(id.into()), ..self.options() }).unwrap()
    }

    pub fn pid(&self) -> Option<String> {
        let card = fs::read(self.folder.join("home/daemon.json")).ok()?;
        Some(serde_json::from_slice::<serde_json::Value>(&card).ok()?["pid"].to_string())
    }

    pub fn signal(&self, signal: &str) {
        let script = format!("kill -{signal} {}", self.pid().unwrap());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    pub fn stop(&self) {
        Command::new("memoryd").arg("stop").env("MEMORYD_HOME", self.folder.join("home")).output().unwrap();
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.stop();
        let _ = fs::remove_dir_all(&self.folder);
    }
}

pub fn next_change(notifications: &Receiver<Notification>) -> Changed {
    match notifications.recv_timeout(PATIENCE).unwrap().event() {
        Some(Event::AgentMemoryChanged(changed)) => changed,
        other => panic!("not a change: {other:?}"),
    }
}

pub fn until(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < PATIENCE, "the condition never came true");
        thread::sleep(Duration::from_millis(10));
    }
}
