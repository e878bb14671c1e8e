//! The client against the real daemon. `memoryd` must be on `PATH`.

mod support;

use memoryd_client::protocol::*;
use memoryd_client::{Client, ErrorKind, Options};
use serde_json::{Value, json};
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};
use support::{Daemon, PATIENCE, next_change, until};

fn add(client: &Client, id: &str) {
    client.agent_memory_index(&IndexParams { id: Some(id.into()), ..IndexParams::new(format!("about {id}")) }).unwrap();
}

#[test]
fn calls_are_typed_and_threads_share_a_client() {
    let daemon = Daemon::new("typed");
    let client = daemon.confined("app");
    let memory = IndexParams { title: Some("Tea".into()), ..IndexParams::new("绿茶 green tea 🍵") };
    let id = client.agent_memory_index(&memory).unwrap().id;
    let found = client.agent_memory_search(&SearchParams { query: Some("tea".into()), ..Default::default() }).unwrap();
    assert_eq!((&*found.results[0].content, &found.results[0].level), ("绿茶 green tea 🍵", &Level::Global));

    let title = |title| client.agent_memory_update(&UpdateParams { title, ..UpdateParams::new(&id) }).unwrap().title;
    assert_eq!(title(None).as_deref(), Some("Tea"));
    assert_eq!(title(Some(None)), None);

    thread::scope(|scope| {
        for worker in 0..8 {
            let client = &client;
            scope.spawn(move || {
                for id in (0..10).map(|number| format!("{worker}-{number}")) {
                    add(client, &id);
                    assert_eq!(client.agent_memory_get(&IdParams::new(&id)).unwrap().content, format!("about {id}"));
                }
            });
        }
    });
    assert_eq!(client.invoke("agent_memory_stats", Value::Null).unwrap()["totalMemories"], 81);

    let notifications = client.notifications();
    drop(client);
    assert!(notifications.recv().is_err());
    let owner = daemon.owner();
    until(|| !owner.host_bridge_clients().unwrap().clients[0].connected);
}

#[test]
fn errors_have_kinds_and_leave_the_client_usable() {
    let daemon = Daemon::new("errors");
    let client = daemon.confined("app");
    for (command, args, kind) in [
        ("agent_memory_get", json!({"id": "none"}), ErrorKind::NotFound),
        ("agent_memory_logout", json!({}), ErrorKind::Forbidden),
        ("agent_memory_list", json!({"memoryscope": "user:1"}), ErrorKind::BadParams),
        ("agent_memory_subscribe", json!(["a list"]), ErrorKind::BadParams),
        ("agent_memory_index", json!({"content": "x".repeat(33 << 20)}), ErrorKind::Limit),
        ("nothing", json!({}), ErrorKind::UnknownMethod),
    ] {
        assert_eq!(client.invoke(command, args).unwrap_err().kind, kind, "{command}");
    }
    assert_eq!(json!(client.agent_memory_logout().unwrap_err())["kind"], "forbidden");
    assert_eq!(client.call::<String>("agent_memory_stats", &()).unwrap_err().kind, ErrorKind::BadResult);

    daemon.signal("STOP");
    let request = client.start("agent_memory_whoami", &Value::Null).unwrap();
    assert!(request.wait_timeout(Duration::from_millis(1)).is_none());
    request.cancel();
    daemon.signal("CONT");
    assert_eq!(request.wait_timeout(PATIENCE).unwrap().unwrap()["role"], "confined");

    client.close();
    assert_eq!(client.agent_memory_logout().unwrap_err().kind, ErrorKind::Closed);
}

#[test]
fn a_call_in_flight_fails_and_the_registration_outlasts_the_daemon() {
    let daemon = Daemon::new("flight");
    let client = daemon.owner();
    assert!(client.invoke("host_bridge_register", json!({"clientId": "../bad"})).is_err());
    daemon.signal("STOP");
    let registering = client.start("host_bridge_register", &json!({"clientId": "late"})).unwrap();
    let writing = client.start("agent_memory_index", &json!({"content": "lost"})).unwrap();
    daemon.signal("KILL");
    assert_eq!(registering.wait().unwrap_err().kind, ErrorKind::Disconnected);
    assert_eq!(writing.wait().unwrap_err().kind, ErrorKind::Disconnected);
    assert_eq!(client.agent_memory_whoami(&Placed::default()).unwrap().memory_scope, "host:late");
    assert!(daemon.owner().agent_memory_scope_summary().unwrap().scopes.is_empty());
}

#[test]
fn a_connection_whose_registration_fails_is_never_used() {
    let daemon = Daemon::new("refused");
    let client = Client::new(Options { client_id: Some(String::new()), ..daemon.options() }).unwrap();
    for _ in 0..2 {
        assert_eq!(client.agent_memory_index(&IndexParams::new("leak")).unwrap_err().kind, ErrorKind::BadParams);
    }
    assert!(daemon.owner().agent_memory_scope_summary().unwrap().scopes.is_empty());
}

#[test]
fn a_subscriber_restarts_a_dead_daemon_and_waits_for_a_stopped_one() {
    let daemon = Daemon::new("subscriber");
    let (client, writer) = (daemon.confined("app"), daemon.confined("app"));
    let notifications = client.notifications();
    client.invoke("host_bridge_action", json!({"action": "memory.subscribe"})).unwrap();
    add(&writer, "first");
    assert_eq!(next_change(&notifications).ids, ["first"]);

    let dead = daemon.pid();
    daemon.signal("KILL");
    until(|| daemon.pid().is_some_and(|pid| Some(pid) != dead));
    add(&writer, "second");
    assert_eq!(next_change(&notifications).ids, ["second"]);

    daemon.stop();
    assert!(notifications.recv_timeout(Duration::from_secs(2)).is_err());
    assert_eq!(daemon.pid(), None);
    add(&writer, "missed");
    assert_eq!(next_change(&notifications).ids, ["missed"]);

    daemon.stop();
    fs::remove_dir_all(client.home()).unwrap();
    client.agent_memory_stats(&Placed::default()).unwrap();
    assert_eq!(next_change(&notifications).change, ChangedChange::Reset);
    client.close();
}

#[test]
fn a_huge_number_in_metadata_reads_as_its_digits() {
    let daemon = Daemon::new("huge");
    let client = daemon.owner();
    let digits = format!("-1{}", "0".repeat(400));
    let params = format!(r#"{{"id": "a", "content": "\"1e999\\", "metadata": {{"n": [{digits}, 1.5, true]}}}}"#);
    let mut command = Command::new("memoryd");
    command.args(["call", "agent_memory_index", &params]).env("MEMORYD_HOME", client.home());
    assert!(command.output().unwrap().status.success());
    assert_eq!(client.agent_memory_get(&IdParams::new("a")).unwrap().content, "\"1e999\\");
    let listed = client.invoke("agent_memory_list", Value::Null).unwrap();
    assert_eq!(listed["memories"][0]["metadata"]["n"], json!([digits, 1.5, true]));
}

#[test]
fn bad_options_are_named() {
    let app =
        |id: &str| Client::new(Options { home: Some("/base".into()), app_id: Some(id.into()), ..Options::default() });
    assert_eq!(app("com.example.notes").unwrap().home().to_str(), Some("/base/apps/com.example.notes"));
    for id in ["", ".", "..", "../x", "a/b", "/x", "a\\b", "a\n", &"x".repeat(129)] {
        assert_eq!(app(id).unwrap_err().kind, ErrorKind::BadParams, "{id}");
    }
    assert!(Client::new(Options { roots: Some(vec![]), ..Options::default() }).is_err());
    let error = Client::connect(Options { command: vec!["no-such-memoryd".into()], ..Options::default() }).unwrap_err();
    assert!(error.kind == ErrorKind::Unavailable && error.message.contains("no-such-memoryd"), "{error}");
}

#[test]
fn results_of_a_newer_daemon_are_read() {
    let newer = json!({"id": "a", "memoryScope": "user:1", "status": "merged", "redacted": 0, "novel": true});
    assert_eq!(json!(serde_json::from_value::<Indexed>(newer).unwrap().status), "merged");
}
