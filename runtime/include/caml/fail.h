/* Raising exceptions. A stub that does must not be declared [@@noalloc]. */

#ifndef CAML_FAIL_H
#define CAML_FAIL_H

#include "mlvalues.h"

PANNIER_EXTERN void caml_raise(value exception) CAMLnoret;
PANNIER_EXTERN void caml_raise_constant(value constructor) CAMLnoret;
PANNIER_EXTERN void caml_raise_with_arg(value constructor, value argument) CAMLnoret;
PANNIER_EXTERN void caml_raise_with_args(value constructor, int count, value *arguments) CAMLnoret;
PANNIER_EXTERN void caml_raise_with_string(value constructor, const char *message) CAMLnoret;

PANNIER_EXTERN void caml_failwith(const char *message) CAMLnoret;
PANNIER_EXTERN void caml_failwith_value(value message) CAMLnoret;
PANNIER_EXTERN void caml_invalid_argument(const char *message) CAMLnoret;
PANNIER_EXTERN void caml_invalid_argument_value(value message) CAMLnoret;
PANNIER_EXTERN void caml_raise_sys_error(value message) CAMLnoret;
PANNIER_EXTERN void caml_raise_out_of_memory(void) CAMLnoret;
PANNIER_EXTERN void caml_raise_stack_overflow(void) CAMLnoret;
PANNIER_EXTERN void caml_raise_end_of_file(void) CAMLnoret;
PANNIER_EXTERN void caml_raise_zero_divide(void) CAMLnoret;
PANNIER_EXTERN void caml_raise_not_found(void) CAMLnoret;
PANNIER_EXTERN void caml_raise_sys_blocked_io(void) CAMLnoret;
PANNIER_EXTERN void caml_array_bound_error(void) CAMLnoret;

/* The same exceptions as values, for Result_exception. */
PANNIER_EXTERN value caml_exception_constant(value constructor);
PANNIER_EXTERN value caml_exception_with_arg(value constructor, value argument);
PANNIER_EXTERN value caml_exception_with_args(value constructor, int count, value *arguments);
PANNIER_EXTERN value caml_exception_with_string(value constructor, const char *message);
PANNIER_EXTERN value caml_exception_failure(const char *message);
PANNIER_EXTERN value caml_exception_failure_value(value message);
PANNIER_EXTERN value caml_exception_invalid_argument(const char *message);
PANNIER_EXTERN value caml_exception_invalid_argument_value(value message);
PANNIER_EXTERN value caml_exception_sys_error(value message);
PANNIER_EXTERN value caml_exception_out_of_memory(void);
PANNIER_EXTERN value caml_exception_stack_overflow(void);
PANNIER_EXTERN value caml_exception_end_of_file(void);
PANNIER_EXTERN value caml_exception_zero_divide(void);
PANNIER_EXTERN value caml_exception_not_found(void);
PANNIER_EXTERN value caml_exception_sys_blocked_io(void);
PANNIER_EXTERN value caml_exception_array_bound_error(void);

Caml_inline value caml_get_value_or_raise(caml_result result) {
  if (result.is_exception) caml_raise(result.data);
  return result.data;
}

#endif
