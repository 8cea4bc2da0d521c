/* Calling OCaml closures, finding the values that Callback.register names, and starting OCaml code from C. */

#ifndef CAML_CALLBACK_H
#define CAML_CALLBACK_H

#include "memory.h"

/* An exception passes through the caller. */
PANNIER_EXTERN value caml_callback(value closure, value a);
PANNIER_EXTERN value caml_callback2(value closure, value a, value b);
PANNIER_EXTERN value caml_callback3(value closure, value a, value b, value c);
PANNIER_EXTERN value caml_callbackN(value closure, int count, value *arguments);

/* An exception is returned: see Is_exception_result. */
PANNIER_EXTERN value caml_callback_exn(value closure, value a);
PANNIER_EXTERN value caml_callback2_exn(value closure, value a, value b);
PANNIER_EXTERN value caml_callback3_exn(value closure, value a, value b, value c);
PANNIER_EXTERN value caml_callbackN_exn(value closure, int count, value *arguments);

/* The same: see caml_result_is_exception. */
PANNIER_EXTERN caml_result caml_callback_res(value closure, value a);
PANNIER_EXTERN caml_result caml_callback2_res(value closure, value a, value b);
PANNIER_EXTERN caml_result caml_callback3_res(value closure, value a, value b, value c);
PANNIER_EXTERN caml_result caml_callbackN_res(value closure, int count, value *arguments);

/* A place that always holds the value, or a null if nothing has that name. */
PANNIER_EXTERN const value *caml_named_value(const char *name);

typedef void (*caml_named_action)(const value *place, char *name);
PANNIER_EXTERN void caml_iterate_named_values(caml_named_action action);

/* For a program whose main is in C. Each runs the program's modules, and returns holding the runtime. An exception
   ends the program, or is returned by the _exn forms. After the first call they only count. */
PANNIER_EXTERN void caml_main(char_os **arguments);
PANNIER_EXTERN void caml_startup(char_os **arguments);
PANNIER_EXTERN void caml_startup_pooled(char_os **arguments);
PANNIER_EXTERN value caml_startup_exn(char_os **arguments);
PANNIER_EXTERN value caml_startup_pooled_exn(char_os **arguments);

/* The call that matches the first start runs the functions of at_exit and flushes the channels. It frees no memory. */
PANNIER_EXTERN void caml_shutdown(void);

#endif
