put trace.ml \
  'type _ Effect.t += Ask : int Effect.t' \
  'let[@inline never] report n = if n > 0 then raise Exit else n' \
  'let[@inline never] body () = 1 + report (Effect.perform Ask)' \
  'let[@inline never] answer k = 1 + Effect.Deep.continue k 7' \
  'let () = exit (try body () with effect Ask, k -> answer k land 0)'
pannier build trace.ml
program=_pannier/$PANNIER_TARGET/dev/trace

{ OCAMLRUNPARAM=b $PANNIER_RUNNER "$program" 2>&1 || true; } | grep -o '^[A-Za-z-]* [a-z]* .*trace.ml", line [0-9]*'

# QEMU waits for gdb on this socket.
QEMU_GDB=$PWD/socket timeout 100 $PANNIER_RUNNER "$program" 2>/dev/null &
until [[ -S socket ]]; do kill -0 $! && sleep 0.1; done
gdb-multiarch -batch -ex 'set sysroot /usr/aarch64-linux-gnu' -ex 'target remote socket' \
  -ex 'break trace.ml:2' -ex continue -ex bt -ex kill "$program" 2>&1 | sed -nE 's/^#.* (Trace[a-z.()]*) \(.*\) at (trace.ml:[0-9]+)$/\1 \2/p'
wait || true
