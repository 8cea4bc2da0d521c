publish - conf-arm 1 'flags: conf' 'available: arch = "arm64"' \
  'build: ["sh" "-c" "cc -dM -E - < /dev/null | grep -q __aarch64__"]'
release tool 1.0 '' 'depends: ["conf-arm" "host-arch-arm64"]'
put pannier.toml '[dependencies]' 'tool = "*"' '[executable.app]' 'libraries = ["tool"]'
put app/main.ml 'let () = print_endline Tool.about'
pannier run
PANNIER_TARGET='' refused conf-arm -- pannier build
