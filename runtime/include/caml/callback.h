/* Calling OCaml closures, and finding the values that Callback.register names. */

#ifndef CAML_CALLBACK_H
#define CAML_CALLBACK_H

#include "memory.h"

/* An exception passes through the caller. */
CAMLextern value caml_callback(value closure, value a);
CAMLextern value caml_callback2(value closure, value a, value b);
CAMLextern value caml_callback3(value closure, value a, value b, value c);
CAMLextern value caml_callbackN(value closure, int count, value *arguments);

/* An exception is returned: see Is_exception_result. */
CAMLextern value caml_callback_exn(value closure, value a);
CAMLextern value caml_callback2_exn(value closure, value a, value b);
CAMLextern value caml_callback3_exn(value closure, value a, value b, value c);
CAMLextern value caml_callbackN_exn(value closure, int count, value *arguments);

#define caml_callback_res(...) pannier_decoded(caml_callback_exn(__VA_ARGS__))
#define caml_callback2_res(...) pannier_decoded(caml_callback2_exn(__VA_ARGS__))
#define caml_callback3_res(...) pannier_decoded(caml_callback3_exn(__VA_ARGS__))
#define caml_callbackN_res(...) pannier_decoded(caml_callbackN_exn(__VA_ARGS__))

/* A place that always holds the value, or a null if nothing has that name. */
CAMLextern const value *caml_named_value(const char *name);

#endif
