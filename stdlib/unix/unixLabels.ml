[@@@warning "-unerasable-optional-argument"]

include Unix

let execv ~prog ~args = execv prog args
let execve ~prog ~args ~env = execve prog args env
let execvp ~prog ~args = execvp prog args
let execvpe ~prog ~args ~env = execvpe prog args env
let waitpid ~mode n = waitpid mode n
let openfile name ~mode ~perm = openfile name mode perm
let read fd ~buf ~pos ~len = read fd buf pos len
let read_bigarray fd ~buf ~pos ~len = read_bigarray fd buf pos len
let write fd ~buf ~pos ~len = write fd buf pos len
let write_bigarray fd ~buf ~pos ~len = write_bigarray fd buf pos len
let single_write fd ~buf ~pos ~len = single_write fd buf pos len
let write_substring fd ~buf ~pos ~len = write_substring fd buf pos len
let single_write_substring fd ~buf ~pos ~len = single_write_substring fd buf pos len
let single_write_bigarray fd ~buf ~pos ~len = single_write_bigarray fd buf pos len
let lseek fd n ~mode = lseek fd n mode
let truncate name ~len = truncate name len
let ftruncate fd ~len = ftruncate fd len
let map_file fd ?pos ~kind ~layout ~shared ~dims = map_file fd ?pos kind layout shared dims
let rename ~src ~dst = rename src dst
let link ?follow ~src ~dst = link ?follow src dst
let chmod name ~perm = chmod name perm
let fchmod fd ~perm = fchmod fd perm
let chown name ~uid ~gid = chown name uid gid
let fchown fd ~uid ~gid = fchown fd uid gid
let access name ~perm = access name perm
let dup2 ?cloexec ~src ~dst = dup2 ?cloexec src dst
let mkdir name ~perm = mkdir name perm
let mkfifo name ~perm = mkfifo name perm
let create_process ~prog ~args ~stdin ~stdout ~stderr = create_process prog args stdin stdout stderr
let create_process_env ~prog ~args ~env ~stdin ~stdout ~stderr = create_process_env prog args env stdin stdout stderr
let open_process_full name ~env = open_process_full name env
let symlink ?to_dir ~src ~dst = symlink ?to_dir src dst
let select ~read ~write ~except ~timeout = select read write except timeout
let lockf fd ~mode ~len = lockf fd mode len
let kill ~pid ~signal = kill pid signal
let sigprocmask ~mode signals = sigprocmask mode signals
let utimes name ~access ~modif = utimes name access modif
let socket ?cloexec ~domain ~kind ~protocol = socket ?cloexec domain kind protocol
let socketpair ?cloexec ~domain ~kind ~protocol = socketpair ?cloexec domain kind protocol
let bind fd ~addr = bind fd addr
let connect fd ~addr = connect fd addr
let listen fd ~max = listen fd max
let shutdown fd ~mode = shutdown fd mode
let recv fd ~buf ~pos ~len ~mode = recv fd buf pos len mode
let recvfrom fd ~buf ~pos ~len ~mode = recvfrom fd buf pos len mode
let send fd ~buf ~pos ~len ~mode = send fd buf pos len mode
let send_substring fd ~buf ~pos ~len ~mode = send_substring fd buf pos len mode
let sendto fd ~buf ~pos ~len ~mode ~addr = sendto fd buf pos len mode addr
let sendto_substring fd ~buf ~pos ~len ~mode address = sendto_substring fd buf pos len mode address
let establish_server serve ~addr = establish_server serve addr
let getservbyname name ~protocol = getservbyname name protocol
let getservbyport n ~protocol = getservbyport n protocol
let tcsetattr fd ~mode settings = tcsetattr fd mode settings
let tcsendbreak fd ~duration = tcsendbreak fd duration
let tcflush fd ~mode = tcflush fd mode
let tcflow fd ~mode = tcflow fd mode

module LargeFile = struct
  include LargeFile

  let lseek fd offset ~mode = lseek fd offset mode
  let truncate name ~len = truncate name len
  let ftruncate fd ~len = ftruncate fd len
end
