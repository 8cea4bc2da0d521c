//! Tells `pannier-parser-object` where this crate's sources are, since it compiles them a second time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(in_programs)");
    println!("cargo::metadata=sources={}/src", std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets this"));
}
