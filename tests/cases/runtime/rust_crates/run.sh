export PANNIER_CACHE_DIR=$PWD/.cache
crate() { put "$1/Cargo.toml" '[package]' "name = \"$1\"" 'edition = "2024"' '[dependencies]' "${@:2}"; }
put pannier.toml '[library.text]' 'crates = ["shout"]' '[executable.app]' 'libraries = ["text"]' 'crates = ["count"]'
crate shout 'suffix = { path = "../suffix" }'
crate suffix
crate count
put suffix/src/lib.rs 'pub const SUFFIX: &str = "!";'
put shout/src/lib.rs 'use std::ffi::{CStr, c_char};' \
  'unsafe extern "C" { fn caml_alloc_initialized_string(length: usize, bytes: *const u8) -> isize; }' \
  '#[unsafe(no_mangle)]' \
  'unsafe extern "C" fn shout(text: *const c_char) -> isize {' \
  '    let loud = unsafe { CStr::from_ptr(text) }.to_string_lossy().to_uppercase() + suffix::SUFFIX;' \
  '    unsafe { caml_alloc_initialized_string(loud.len(), loud.as_ptr()) }' \
  '}'
put count/src/lib.rs '#[unsafe(no_mangle)]' 'extern "C" fn digits(n: isize) -> isize { n.to_string().len() as isize }'
put text/loud.ml 'external shout : string -> string = "shout"'
put app/main.ml 'external digits : (int[@untagged]) -> (int[@untagged]) = "unused" "digits" [@@noalloc]' \
  'let () = Printf.printf "%s %d\n" (Text.Loud.shout "hello") (digits 1234)'
pannier run
put suffix/src/lib.rs 'pub const SUFFIX: &str = "?";'
step "a dependency changed"

echo 'let () = print_endline "again"' >>app/main.ml
step "cargo does not start" 2>explained
if grep Cargo explained; then exit 1; fi

put count/src/lib.rs 'fn digits() -> isize { "four" }'
refused pannier.toml "mismatched types" -- pannier build
