# Each mistake in an entry of `libraries` or `parameters` is reported at that entry.
put intern/pool.ml 'let slot key = Key.hash key'
put plain/a.ml ''
put app/main.ml ''
put user/a.ml ''
try() {
  put pannier.toml '[library.intern]' "parameters = [\"${2:-Key : Hashtbl.HashedType}\"]" '[library.plain]' '[executable.app]' "libraries = [$1]"
  pannier build 2>&1 && echo built
  echo
}
try '"intern(Strng)"' || true
try '"plain", "intern(Plain.B)"' || true
try '"intern(Int)(Int)"' || true
try '"intern(int)"' || true
try '"intern(Int"' || true
try '"plain(Int)"' || true
try '"Other = plain"' || true
try '"intern(Int)", "intern(String)"' || true
try '"intern"' 'Key : Hashtbl.Hashed' || true
try '"intern"' 'Key : Hashtbl.HashedType with' || true
put app/main.ml 'let _ = Words.Pool.slot'
put pannier.toml '[library.intern]' 'parameters = ["Key : Hashtbl.HashedType"]' '[library.user]' 'libraries = ["Words = intern(String)"]' \
  '[executable.app]' 'libraries = ["user"]'
pannier build 2>&1 || true
