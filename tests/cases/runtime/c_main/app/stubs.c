#include <stdio.h>
#include <caml/mlvalues.h>
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/memory.h>
#include <caml/printexc.h>

static void ask(const char *text) {
  CAMLparam0();
  CAMLlocal1(argument);
  argument = caml_copy_string(text);
  value result = caml_callback_exn(*caml_named_value("sum"), argument);
  if (Is_exception_result(result)) {
    char *message = caml_format_exception(Extract_exception(result));
    printf("%s: %s\n", String_val(argument), message);
    caml_stat_free(message);
  } else {
    printf("%s: %ld\n", String_val(argument), Long_val(result));
  }
  fflush(stdout);
  CAMLreturn0;
}

int main(void) {
  char *arguments[] = {"program", "given by C", NULL};
  puts("before");
  fflush(stdout);
  caml_startup(arguments);
  caml_startup(arguments);
  ask("100000");
  ask("many");
  caml_shutdown();
  caml_callback(*caml_named_value("leave"), Val_unit);
  caml_shutdown();
  puts("after");
  return 0;
}
