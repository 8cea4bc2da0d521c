/* Allocating blocks. Each of these functions may move every value that is not registered as a root. */

#ifndef CAML_ALLOC_H
#define CAML_ALLOC_H

#include <stdarg.h>
#include <stdio.h>
#include "mlvalues.h"

CAMLextern value caml_alloc(mlsize_t size, tag_t tag);
/* Every field must be assigned with Field before the next allocation. */
CAMLextern value caml_alloc_small(mlsize_t size, tag_t tag);
CAMLextern value caml_alloc_tuple(mlsize_t size);
CAMLextern value caml_alloc_some(value contents);
CAMLextern value caml_alloc_float_array(mlsize_t length);
CAMLextern value caml_alloc_string(mlsize_t length);
CAMLextern value caml_alloc_initialized_string(mlsize_t length, const char *bytes);
CAMLextern value caml_copy_string(const char *string);
CAMLextern value caml_copy_double(double x);
CAMLextern value caml_copy_int32(int32_t n);
CAMLextern value caml_copy_int64(int64_t n);
CAMLextern value caml_copy_nativeint(intnat n);

/* These take arrays that end with a null. */
CAMLextern value caml_copy_string_array(const char *const *strings);
CAMLextern value caml_alloc_array(value (*element)(const char *), const char *const *items);

typedef void (*final_fun)(value);
CAMLextern value caml_alloc_final(mlsize_t size, final_fun finalise, mlsize_t used, mlsize_t allowance);

/* The union of flags[c] for each constant constructor c of a list. */
CAMLextern int caml_convert_flag_list(value list, const int *flags);

__attribute__((format(printf, 1, 2))) Caml_inline value caml_alloc_sprintf(const char *format, ...) {
  va_list arguments;
  int length;
  char *text;
  value string;
  va_start(arguments, format);
  length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  if (length < 0 || !(text = (char *)malloc((size_t)length + 1))) return caml_alloc_string(0);
  /* An argument may point into the heap, so the text is complete before anything is allocated there. */
  va_start(arguments, format);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  va_end(arguments);
  string = caml_alloc_initialized_string((mlsize_t)length, text);
  free(text);
  return string;
}

#endif
