/* Raising Unix.Unix_error, in a program that runs the library unix. A Unix.file_descr is an integer. */

#ifndef CAML_UNIXSUPPORT_H
#define CAML_UNIXSUPPORT_H

#include <errno.h>
#include <unistd.h>

#include "alloc.h"
#include "callback.h"

/* Stands for no argument. */
#define Nothing ((value)0)

CAMLnoret Caml_inline void caml_unix_error(int code, const char *call, value argument) {
  CAMLparam1(argument);
  CAMLlocal1(name);
  const value *raise_error = caml_named_value("Unix.raise_error");
  if (raise_error) {
    if (argument == Nothing) argument = caml_alloc_string(0);
    name = caml_copy_string(call);
    caml_callback3(*raise_error, Val_int(code), name, argument);
  }
  caml_invalid_argument("caml_unix_error: the program does not use the library unix");
}

#define caml_uerror(call, argument) caml_unix_error(errno, call, argument)
#define unix_error caml_unix_error
#define uerror caml_uerror

#endif
