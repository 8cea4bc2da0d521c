//! What `doc` writes works in a browser, and what `pack --opam` writes works with dune.

pub mod common;

use std::fs;

use common::{Sandbox, repository, run};

fn documented() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&repository().join("workspace-examples/family"), ".");
    let comment = "(** <script>document.title = 'ran'</script> {%html:<img src=x>%} *)\nlet ( <& ) a _ = a\n";
    sandbox.write("reports/odd.ml", format!("{comment}\n(**/**)\n\nlet secret = 1\n"));
    let ended = sandbox.pannier(&["doc"]);
    assert_eq!(ended.code, Some(0), "{}", ended.stderr);
    sandbox
}

#[test]
fn every_link_leads_somewhere() {
    let (sandbox, mut links) = (documented(), 0);
    let page = |name: &str| fs::read_to_string(sandbox.path(&format!("_pannier/doc/{name}"))).unwrap();
    for entry in fs::read_dir(sandbox.path("_pannier/doc")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        for address in page(&name).split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
            let (file, anchor) = address.split_once('#').unwrap_or((address, "search"));
            assert!(file.ends_with(".css") || page(file).contains(&format!("id=\"{anchor}\"")), "{address} in {name}");
            links += 1;
        }
    }
    assert!(links > 50);
    assert!(page("Sales.Till.html").contains("<a href=\"Ledger.Book.html#type-entry\">"));
    assert!(page("Reports.html").contains("<tr><th>Statement</th><td><a href=\"Reports.Currency.html#val-code\">"));
    assert!(!page("Reports.Odd.html").contains("secret"));
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_searches_the_pages_and_runs_no_comment() {
    let sandbox = documented();
    let address = format!("file://{}?search=till+sell", sandbox.path("_pannier/doc/Reports.Odd.html").display());
    let script = "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir=profile $([ $(id -u) = 0 ] && echo --no-sandbox) --dump-dom \"$0\"";
    let page = run(sandbox.command("sh").args(["-c", script, &address])).stdout;
    assert!(page.contains("<li><a href=\"Sales.Till.html#val-sell\">Sales.Till.sell</a>"), "{page}");
    assert!(page.contains("<title>Reports.Odd</title>") && !page.contains("<img"), "{page}");
}

#[test]
#[ignore = "needs dune and ocamlopt 5.3 on the path"]
fn each_example_prints_the_same_under_dune() {
    let examples = fs::read_dir(repository().join("workspace-examples")).unwrap().map(|entry| entry.unwrap().path());
    for example in examples.filter(|example| example.is_dir()) {
        let sandbox = Sandbox::new();
        sandbox.copy(&example, ".");
        let script = "if [ -d maker ]; then (cd maker && pannier pack intervals -o ../intervals.pack); cd consumer; fi
            name=$(sed -n 's/^.executable.\\(.*\\).$/\\1/p' pannier.toml)
            pannier run > ours; pannier pack --opam $name -o package
            (cd package && dune build -p $name && _build/install/default/bin/$name) | diff ours -";
        let ended = run(sandbox.command("sh").args(["-ec", script]));
        assert_eq!(ended.code, Some(0), "{}: {}{}", example.display(), ended.stdout, ended.stderr);
    }
}
