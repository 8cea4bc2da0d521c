/* Values, and reading and writing the blocks that they point at. */

#ifndef CAML_MLVALUES_H
#define CAML_MLVALUES_H

#include "domain_state.h"
#include "misc.h"
#include "tsan.h"

typedef intnat value;
typedef uintnat header_t;
typedef uintnat mlsize_t;
typedef unsigned int tag_t;
typedef uintnat color_t;
typedef uintnat mark_t;
typedef header_t reserved_t;
typedef atomic_intnat atomic_value;
typedef volatile value *value_ptr;
typedef int32_t opcode_t;
typedef opcode_t *code_t;

/* Integers have their lowest bit set. */
#define Is_long(v) (((v) & 1) != 0)
#define Is_block(v) (!Is_long(v))
#define Val_long(n) ((value)((uintnat)(n) * 2 + 1))
#define Long_val(v) ((intnat)(v) >> 1)
#define Unsigned_long_val(v) ((uintnat)(v) >> 1)
#define Val_int(n) Val_long(n)
#define Int_val(v) ((int)Long_val(v))
#define Unsigned_int_val(v) ((int)Unsigned_long_val(v))
#define Max_long (INTPTR_MAX >> 1)
#define Min_long (-Max_long - 1)

#define Val_unit Val_int(0)
#define Val_false Val_int(0)
#define Val_true Val_int(1)
#define Val_bool(b) ((b) ? Val_true : Val_false)
#define Bool_val(v) Int_val(v)
#define Val_not(v) ((v) ^ 2)
#define Val_emptylist Val_int(0)
#define Tag_cons 0
#define Val_none Val_int(0)
#define Tag_some 0
#define Is_none(v) ((v) == Val_none)
#define Is_some(v) Is_block(v)
#define Some_val(v) Field(v, 0)

/* An address outside the heap, which must be even, as an integer. */
Caml_inline value Val_ptr(void *address) { return (value)address | 1; }
Caml_inline void *Ptr_val(value v) { return (void *)(v & ~(value)1); }

/* A header holds a tag, a colour and a number of fields, from its lowest bits up. No bits are reserved. */
#define HEADER_BITS 64
#define HEADER_TAG_BITS 8
#define HEADER_TAG_MASK ((header_t)0xff)
#define HEADER_COLOR_BITS 2
#define HEADER_COLOR_SHIFT 8
#define HEADER_COLOR_MASK ((header_t)0x300)
#define HEADER_WOSIZE_BITS 54
#define HEADER_WOSIZE_SHIFT 10
#define HEADER_WOSIZE_MASK (~(header_t)0x3ff)
#define Num_tags 256
#define Max_wosize (HEADER_WOSIZE_MASK >> HEADER_WOSIZE_SHIFT)

#define Tag_hd(header) ((tag_t)(unsigned char)(header))
#define Color_hd(header) ((color_t)(header) & HEADER_COLOR_MASK)
#define Wosize_hd(header) ((mlsize_t)(header) >> HEADER_WOSIZE_SHIFT)
#define Reserved_hd(header) ((reserved_t)0)
#define Hd_reserved(reserved) ((header_t)0)
#define Cleanhd_hd(header) ((header_t)(header) & ~HEADER_COLOR_MASK)
#define Hd_with_tag(header, tag) ((header_t)(header) >> HEADER_TAG_BITS << HEADER_TAG_BITS | (tag))
#define Hd_with_color(header, color) (Cleanhd_hd(header) | (color))

/* For a block in memory of the stub's own, which the collector neither looks into nor frees. */
#define Caml_out_of_heap_header(size, tag) ((header_t)(size) << HEADER_WOSIZE_SHIFT | HEADER_COLOR_MASK | (tag_t)(tag))
#define Caml_out_of_heap_header_with_reserved(size, tag, reserved) Caml_out_of_heap_header(size, tag)

/* A name of the form To_from converts. A block is a value (val), or a pointer to its first field (op), to its first
   byte (bp) or to its header (hp), which is the word before. */
#define Op_val(v) ((value *)(v))
#define Bp_val(v) ((char *)(v))
#define Hp_val(v) ((header_t *)(v) - 1)
#define Val_op(op) ((value)(op))
#define Val_bp(bp) ((value)(bp))
#define Val_hp(hp) ((value)((header_t *)(hp) + 1))
#define Hp_op(op) Hp_val(op)
#define Hp_bp(bp) Hp_val(bp)
#define Op_hp(hp) Op_val(Val_hp(hp))
#define Bp_hp(hp) Bp_val(Val_hp(hp))
#define Op_atomic_val(v) ((atomic_value *)(v))
#define Hp_atomic_val(v) ((atomic_uintnat *)Hp_val(v))

#define Hd_hp(hp) (*(volatile header_t *)(hp))
Caml_inline header_t Hd_val(value v) { return Hd_hp(Hp_val(v)); }
#define Tag_hp(hp) (*(volatile unsigned char *)(hp))
#define Tag_val(v) Tag_hp(Hp_val(v))
#define Unsafe_store_tag_val(v, tag) (Tag_val(v) = (tag))
#define Color_val(v) Color_hd(Hd_val(v))
#define Reserved_val(v) ((reserved_t)0)

/* A size is in words (W) or bytes (B), and is with the header (h) or without (o). */
#define Bsize_wsize(words) ((words) * sizeof(value))
#define Wsize_bsize(bytes) ((bytes) / sizeof(value))
#define Whsize_wosize(words) ((words) + 1)
#define Wosize_whsize(words) ((words) - 1)
#define Wosize_bhsize(bytes) Wosize_whsize(Wsize_bsize(bytes))
#define Bhsize_wosize(words) Bsize_wsize(Whsize_wosize(words))
#define Bhsize_bosize(bytes) ((bytes) + sizeof(value))
#define Wosize_val(v) Wosize_hd(Hd_val(v))
#define Wosize_op(op) Wosize_val(Val_op(op))
#define Wosize_bp(bp) Wosize_val(Val_bp(bp))
#define Wosize_hp(hp) Wosize_hd(Hd_hp(hp))
#define Whsize_hd(header) Whsize_wosize(Wosize_hd(header))
#define Whsize_val(v) Whsize_hd(Hd_val(v))
#define Whsize_bp(bp) Whsize_val(Val_bp(bp))
#define Whsize_hp(hp) Whsize_hd(Hd_hp(hp))
#define Bosize_hd(header) Bsize_wsize(Wosize_hd(header))
#define Bosize_val(v) Bosize_hd(Hd_val(v))
#define Bosize_op(op) Bosize_val(Val_op(op))
#define Bosize_bp(bp) Bosize_val(Val_bp(bp))
#define Bhsize_hd(header) Bsize_wsize(Whsize_hd(header))
#define Bhsize_hp(hp) Bhsize_hd(Hd_hp(hp))

/* It is volatile because another domain may be writing it. */
#define Field(v, index) (((value_ptr)(v))[index])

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
#define Data_abstract_val(v) ((void *)(v))

/* A closure's second field gives its arity, and the index at which its environment starts. */
#define Code_val(v) (*(code_t *)(v))
#define Closinfo_val(v) Field(v, 1)
#define Arity_closinfo(info) ((intnat)(info) >> 56)
#define Start_env_closinfo(info) ((uintnat)(info) << 24 >> 25)
#define Make_closinfo(arity, environment) ((uintnat)(arity) << 56 | (uintnat)Val_long(environment))

/* Every closure is a block of its own here, so no value that a stub meets has Infix_tag. */
#define Infix_offset_hd(header) Bosize_hd(header)
#define Infix_offset_val(v) Bosize_val(v)

#define Class_val(object) Field(object, 0)
#define Oid_val(object) Long_val(Field(object, 1))
PANNIER_EXTERN value caml_set_oo_id(value object);
/* A closure that takes the object first, or 0 if there is no such method. caml_hash_variant gives the tag. */
PANNIER_EXTERN value caml_get_public_method(value object, value tag);

#define String_val(v) ((const char *)(v))
#define Bytes_val(v) ((unsigned char *)(v))
#define Byte(v, index) (Bp_val(v)[index])
#define Byte_u(v, index) (Bytes_val(v)[index])
PANNIER_EXTERN mlsize_t caml_string_length(value string);
PANNIER_EXTERN int caml_string_is_c_safe(value string);

#define Double_wosize 1
#define Double_field(v, index) (((double *)(v))[index])
#define Double_val(v) Double_field(v, 0)
#define Double_flat_field(v, index) Double_field(v, index)
#define Double_array_field(v, index) Double_field(v, index)
#define Store_double_val(v, x) (Double_val(v) = (x))
#define Store_double_flat_field(v, index, x) Store_double_field(v, index, x)
#define Store_double_array_field(v, index, x) Store_double_field(v, index, x)

/* The float is computed first, since that may move the block. */
#define Store_double_field(v, index, x)      \
  do {                                       \
    double pannier_float = (x);              \
    Double_field(v, index) = pannier_float;  \
  } while (0)

PANNIER_EXTERN mlsize_t caml_array_length(value array);
PANNIER_EXTERN int caml_is_double_array(value array);

struct custom_operations;
#define Data_custom_val(v) ((void *)(Op_val(v) + 1))
#define Int32_val(v) (*(int32_t *)Data_custom_val(v))
#define Int64_val(v) (*(int64_t *)Data_custom_val(v))
#define Nativeint_val(v) (*(intnat *)Data_custom_val(v))

/* The block of no fields. */
PANNIER_EXTERN value caml_atom(tag_t tag);
#define Atom(tag) caml_atom(tag)

PANNIER_EXTERN value caml_hash_variant(const char *name);

/* What the functions whose names end in _exn return in place of raising. */
#define Make_exception_result(exception) ((exception) | 2)
#define Is_exception_result(result) (((result) & 3) == 2)
#define Extract_exception(result) ((result) & ~(value)2)

/* The same, for the functions whose names end in _res. */
typedef struct caml_result_private {
  int is_exception;
  value data;
} caml_result;

Caml_inline caml_result pannier_result(int is_exception, value data) {
  caml_result result = {is_exception, data};
  return result;
}

Caml_inline int caml_result_is_exception(caml_result result) { return result.is_exception; }

#define Result_value(v) pannier_result(0, v)
#define Result_exception(exception) pannier_result(1, exception)
#define Result_unit Result_value(Val_unit)

#endif
