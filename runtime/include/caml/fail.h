/* Raising exceptions. A stub that does must not be declared [@@noalloc]. */

#ifndef CAML_FAIL_H
#define CAML_FAIL_H

#include "mlvalues.h"

CAMLextern void caml_raise(value exception) CAMLnoret;
CAMLextern void caml_raise_constant(value constructor) CAMLnoret;
CAMLextern void caml_raise_with_arg(value constructor, value argument) CAMLnoret;
CAMLextern void caml_raise_with_args(value constructor, int count, value *arguments) CAMLnoret;
CAMLextern void caml_raise_with_string(value constructor, const char *message) CAMLnoret;

CAMLextern void caml_failwith(const char *message) CAMLnoret;
CAMLextern void caml_failwith_value(value message) CAMLnoret;
CAMLextern void caml_invalid_argument(const char *message) CAMLnoret;
CAMLextern void caml_invalid_argument_value(value message) CAMLnoret;
CAMLextern void caml_raise_sys_error(value message) CAMLnoret;
CAMLextern void caml_raise_out_of_memory(void) CAMLnoret;
CAMLextern void caml_raise_stack_overflow(void) CAMLnoret;
CAMLextern void caml_raise_end_of_file(void) CAMLnoret;
CAMLextern void caml_raise_zero_divide(void) CAMLnoret;
CAMLextern void caml_raise_not_found(void) CAMLnoret;
CAMLextern void caml_raise_sys_blocked_io(void) CAMLnoret;
CAMLextern void caml_array_bound_error(void) CAMLnoret;

Caml_inline value caml_get_value_or_raise(caml_result result) {
  if (result.is_exception) caml_raise(result.data);
  return result.data;
}

#endif
