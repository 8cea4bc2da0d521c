#define CAML_INTERNALS
#include <errno.h>
#include <string.h>
#include <caml/mlvalues.h>
#include <caml/alloc.h>
#include <caml/backtrace.h>
#include <caml/fail.h>
#include <caml/gc_ctrl.h>
#include <caml/io.h>
#include <caml/md5.h>
#include <caml/memory.h>
#include <caml/minor_gc.h>
#include <caml/sys.h>

/* Some stubs declare the start of a channel for themselves. */
value descriptor(value channel) { return Val_int(**(int **)Data_custom_val(channel)); }

value write_directly(value v) {
  CAMLparam1(v);
  struct channel *channel = Channel(v);
  Lock(channel);
  memcpy(channel->curr, "by hand\n", 8);
  channel->curr += 8;
  caml_really_putblock(channel, "by call", 7);
  caml_putch(channel, '\n');
  caml_putword(channel, 0x61626364);
  Unlock(channel);
  CAMLreturn(Val_long(caml_pos_out(channel)));
}

value read_directly(value v) {
  CAMLparam1(v);
  struct channel *channel = Channel(v);
  char text[20] = {0};
  Lock(channel);
  memcpy(text, channel->curr, 4);
  channel->curr += 4;
  caml_really_getblock(channel, text + 4, 6);
  Unlock(channel);
  CAMLreturn(caml_copy_string(text));
}

value fail_while_locked(value channel) {
  Lock(Channel(channel));
  errno = ENOENT;
  caml_sys_error(caml_copy_string("subject"));
}

value would_block(value unit) {
  errno = EAGAIN;
  caml_sys_io_error(NO_ARG);
}

value digest(value text) {
  struct MD5Context context;
  unsigned char result[16];
  caml_MD5Init(&context);
  for (mlsize_t at = 0; at < caml_string_length(text); at += 10) caml_MD5Update(&context, Bytes_val(text) + at, 10);
  caml_MD5Final(result, &context);
  return caml_alloc_initialized_string(16, (char *)result);
}

value minor_words(value unit) { return Val_long(caml_stat_minor_words + (caml_young_end - caml_young_ptr)); }
value minor_collections(value unit) { return Val_long(atomic_load(&caml_minor_collections_count)); }
value domain_id(value unit) { return Val_int(Caml_state->unique_id); }
value is_latest(value exception) { return Val_bool(caml_backtrace_last_exn == exception); }

value forget_backtrace(value unit) {
  caml_backtrace_pos = 0;
  return Val_unit;
}
