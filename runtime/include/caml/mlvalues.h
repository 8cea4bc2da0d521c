/* Values, and reading and writing the blocks that they point at. */

#ifndef CAML_MLVALUES_H
#define CAML_MLVALUES_H

#include "misc.h"

typedef intnat value;
typedef uintnat header_t;
typedef uintnat mlsize_t;
typedef unsigned int tag_t;

/* Integers have their lowest bit set. */
#define Is_long(v) (((v) & 1) == 1)
#define Is_block(v) (!Is_long(v))
#define Val_long(n) ((value)((uintnat)(n) * 2 + 1))
#define Long_val(v) ((intnat)(v) >> 1)
#define Unsigned_long_val(v) ((uintnat)(v) >> 1)
#define Val_int(n) Val_long(n)
#define Int_val(v) ((int)Long_val(v))
#define Unsigned_int_val(v) ((int)Unsigned_long_val(v))
#define Max_long (INTPTR_MAX >> 1)
#define Min_long (-Max_long - 1)

#define Val_unit Val_long(0)
#define Val_false Val_long(0)
#define Val_true Val_long(1)
#define Val_bool(b) ((b) ? Val_true : Val_false)
#define Bool_val(v) Int_val(v)
#define Val_not(v) ((v) ^ 2)
#define Val_emptylist Val_long(0)
#define Tag_cons 0
#define Val_none Val_long(0)
#define Tag_some 0
#define Is_none(v) ((v) == Val_none)
#define Is_some(v) Is_block(v)
#define Some_val(v) Field(v, 0)

/* A block's header is the word before its first field. */
#define Hd_val(v) (((header_t *)(v))[-1])
#define Wosize_hd(header) ((mlsize_t)(header) >> 10)
#define Tag_hd(header) ((tag_t)(unsigned char)(header))
#define Wosize_val(v) Wosize_hd(Hd_val(v))
#define Bosize_val(v) Bsize_wsize(Wosize_val(v))
#define Tag_val(v) Tag_hd(Hd_val(v))
#define Bsize_wsize(words) ((words) * sizeof(value))
#define Wsize_bsize(bytes) ((bytes) / sizeof(value))
#define Max_wosize (((mlsize_t)1 << 54) - 1)

#define Op_val(v) ((value *)(v))
#define Field(v, index) (Op_val(v)[index])

#define Forcing_tag 244
#define Cont_tag 245
#define Lazy_tag 246
#define Closure_tag 247
#define Object_tag 248
#define Infix_tag 249
#define Forward_tag 250
#define No_scan_tag 251
#define Abstract_tag 251
#define String_tag 252
#define Double_tag 253
#define Double_array_tag 254
#define Custom_tag 255

#define Forward_val(v) Field(v, 0)
#define Code_val(v) (*(void **)(v))
#define Data_abstract_val(v) ((void *)(v))

#define Bp_val(v) ((char *)(v))
#define String_val(v) ((const char *)(v))
#define Bytes_val(v) ((unsigned char *)(v))
#define Byte(v, index) (Bp_val(v)[index])
#define Byte_u(v, index) (Bytes_val(v)[index])
CAMLextern mlsize_t caml_string_length(value string);
CAMLextern int caml_string_is_c_safe(value string);

#define Double_wosize 1
#define Double_field(v, index) (((double *)(v))[index])
#define Double_val(v) Double_field(v, 0)
#define Double_flat_field Double_field
#define Double_array_field Double_field
#define Store_double_val(v, x) Store_double_field(v, 0, x)
#define Store_double_flat_field Store_double_field
#define Store_double_array_field Store_double_field

/* The float is computed first, since that may move the block. */
#define Store_double_field(v, index, x)      \
  do {                                       \
    double pannier_float = (x);              \
    Double_field(v, index) = pannier_float;  \
  } while (0)

CAMLextern mlsize_t caml_array_length(value array);
CAMLextern int caml_is_double_array(value array);

#define Data_custom_val(v) ((void *)(Op_val(v) + 1))
#define Int32_val(v) (*(int32_t *)Data_custom_val(v))
#define Int64_val(v) (*(int64_t *)Data_custom_val(v))
#define Nativeint_val(v) (*(intnat *)Data_custom_val(v))

CAMLextern const header_t caml_atoms[];
#define Atom(tag) ((value)(caml_atoms + (tag) + 1))

CAMLextern value caml_hash_variant(const char *name);

/* What the functions whose names end in _exn return in place of raising. */
#define Make_exception_result(exception) ((exception) | 2)
#define Is_exception_result(result) (((result) & 3) == 2)
#define Extract_exception(result) ((result) & ~(value)2)

/* The same, for the functions whose names end in _res. */
typedef struct {
  int is_exception;
  value data;
} caml_result;

Caml_inline caml_result pannier_result(int is_exception, value data) {
  caml_result result = {is_exception, data};
  return result;
}

Caml_inline caml_result pannier_decoded(value result) {
  return Is_exception_result(result) ? pannier_result(1, Extract_exception(result)) : pannier_result(0, result);
}

#define Result_value(v) pannier_result(0, v)
#define Result_exception(exception) pannier_result(1, exception)
#define Result_unit Result_value(Val_unit)
#define caml_result_is_exception(result) ((result).is_exception)

#endif
