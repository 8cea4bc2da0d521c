/* Allocating blocks. Each of these functions may move every value that is not registered as a root. */

#ifndef CAML_ALLOC_H
#define CAML_ALLOC_H

#include "mlvalues.h"

PANNIER_EXTERN value caml_alloc(mlsize_t size, tag_t tag);
/* Every field must be assigned with Field before the next allocation. */
PANNIER_EXTERN value caml_alloc_small(mlsize_t size, tag_t tag);
PANNIER_EXTERN value caml_alloc_tuple(mlsize_t size);
PANNIER_EXTERN value caml_alloc_some(value contents);
PANNIER_EXTERN value caml_alloc_float_array(mlsize_t length);
PANNIER_EXTERN value caml_alloc_string(mlsize_t length);
PANNIER_EXTERN value caml_alloc_initialized_string(mlsize_t length, const char *bytes);
PANNIER_EXTERN value caml_copy_string(const char *string);
PANNIER_EXTERN value caml_copy_double(double x);
PANNIER_EXTERN value caml_copy_int32(int32_t n);
PANNIER_EXTERN value caml_copy_int64(int64_t n);
PANNIER_EXTERN value caml_copy_nativeint(intnat n);

/* These take arrays that end with a null. */
PANNIER_EXTERN value caml_copy_string_array(const char *const *strings);
PANNIER_EXTERN value caml_alloc_array(value (*element)(const char *), const char *const *items);

typedef void (*final_fun)(value);
PANNIER_EXTERN value caml_alloc_final(mlsize_t size, final_fun finalise, mlsize_t used, mlsize_t allowance);

/* The union of flags[c] for each constant constructor c of a list. */
PANNIER_EXTERN int caml_convert_flag_list(value list, const int *flags);

PANNIER_EXTERN value caml_alloc_sprintf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A block of the major heap, after any collection that is due. */
PANNIER_EXTERN value caml_alloc_shr_check_gc(mlsize_t size, tag_t tag);

/* Blocks with these fields. */
PANNIER_EXTERN value caml_alloc_1(tag_t tag, value a);
PANNIER_EXTERN value caml_alloc_2(tag_t tag, value a, value b);
PANNIER_EXTERN value caml_alloc_3(tag_t tag, value a, value b, value c);
PANNIER_EXTERN value caml_alloc_4(tag_t tag, value a, value b, value c, value d);
PANNIER_EXTERN value caml_alloc_5(tag_t tag, value a, value b, value c, value d, value e);
PANNIER_EXTERN value caml_alloc_6(tag_t tag, value a, value b, value c, value d, value e, value f);
PANNIER_EXTERN value caml_alloc_7(tag_t tag, value a, value b, value c, value d, value e, value f, value g);
PANNIER_EXTERN value caml_alloc_8(tag_t tag, value a, value b, value c, value d, value e, value f, value g, value h);
PANNIER_EXTERN value caml_alloc_9(tag_t tag, value a, value b, value c, value d, value e, value f, value g,
                                  value h, value i);

/* For a type of one field that is declared [@@boxed], [@@unboxed], or neither. */
Caml_inline value caml_alloc_boxed(value field) { return caml_alloc_1(0, field); }
Caml_inline value caml_field_boxed(value v) { return Field(v, 0); }
Caml_inline value caml_alloc_unboxed(value field) { return field; }
Caml_inline value caml_field_unboxed(value v) { return v; }
#define caml_alloc_unboxable caml_alloc_boxed
#define caml_field_unboxable caml_field_boxed

#endif
