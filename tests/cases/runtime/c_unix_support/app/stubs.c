#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <caml/mlvalues.h>
#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/memory.h>
#include <caml/socketaddr.h>
#include <caml/unixsupport.h>

value caml_unix_close(value descriptor);

value round_trip(value sockaddr) {
  union sock_addr_union address;
  socklen_param_type length;
  get_sockaddr(sockaddr, &address, &length);
  return alloc_sockaddr(&address, length, -1);
}

value next_error(value error) { return unix_error_of_code(code_of_unix_error(error) + 1); }
value close_from_c(value descriptor) { return caml_unix_close(descriptor); }

value last_word(value words) {
  char **copy = caml_unix_cstringvect(words, "last_word");
  value last = caml_copy_string(copy[Wosize_val(words) - 1]);
  caml_unix_cstringvect_free(copy);
  return last;
}

value closes_on_exec(value cloexec, value descriptor) {
  (caml_unix_cloexec_p(cloexec) ? caml_unix_set_cloexec : caml_unix_clear_cloexec)(Int_val(descriptor), "mark", Nothing);
  return Val_bool(fcntl(Int_val(descriptor), F_GETFD) & FD_CLOEXEC);
}

value open_folder(value path) {
  DIR *stream = opendir(String_val(path));
  value handle = caml_alloc_small(1, Abstract_tag);
  DIR_Val(handle) = stream;
  return handle;
}

value is_open(value handle) { return Val_bool(DIR_Val(handle) != NULL); }
value is_shared(value array) { return Val_bool(Caml_ba_array_val(array)->proxy != NULL); }
