//! The remote cache, when it works and when it does not.

pub mod common;

use std::net::TcpListener;

use common::{Ended, Sandbox, repository, run};

/// Runs an example that no cache has seen unless `text` has been used before.
fn build(text: &str, settings: &[(&str, &str)]) -> Ended {
    let sandbox = Sandbox::new();
    sandbox.copy(&repository().join("workspace-examples/two-miscs"), ".");
    sandbox.write("app/main.ml", format!("let () = print_string (Money.Price.to_string 5) (* {text} *)"));
    let mut ended =
        run(sandbox.command("pannier").args(["build", "--explain", "--deny-warnings"]).envs(settings.iter().copied()));
    assert_eq!(ended.code, Some(0), "{}", ended.stderr);
    assert_eq!(sandbox.pannier(&["run"]).stdout, "0.05");
    ended.stderr = ended.stderr.replace("Link app: it was not built before\n", "");
    ended
}

#[test]
fn a_server_that_never_answers_costs_one_warning() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("grpc://{}", silent.local_addr().unwrap());
    let settings = [
        ("PANNIER_REMOTE_CACHE", &*url),
        ("PANNIER_REMOTE_TIMEOUT", "0.2"),
        ("PANNIER_REMOTE_AUTHORIZATION", "Bearer s3cret"),
    ];
    let message = build(&format!("{:?}", std::time::SystemTime::now()), &settings).stderr;
    assert!(message.starts_with("Warning: The remote cache") && message.lines().count() == 1, "{message}");
    assert!(!message.contains("s3cret"));
}

#[test]
#[ignore = "needs a server in PANNIER_REMOTE_CACHE"]
fn another_machine_compiles_nothing_that_was_uploaded() {
    let url = std::env::var("PANNIER_REMOTE_CACHE").unwrap();
    let text = format!("{:?}", std::time::SystemTime::now());
    let compiled = |read_only| {
        let settings =
            [("PANNIER_REMOTE_CACHE", &*url), ("PANNIER_REMOTE_READ_ONLY", read_only), ("PANNIER_CACHE_DIR", ".cache")];
        let ended = build(&text, &settings);
        assert_eq!(ended.stderr, "");
        ended.stdout.contains("app/main.ml")
    };
    assert_eq!(["1", "0", "1"].map(compiled), [true, true, false]);
}
