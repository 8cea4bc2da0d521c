/* What the serialize and deserialize operations of custom blocks write and read. */

#ifndef CAML_INTEXT_H
#define CAML_INTEXT_H

#include "mlvalues.h"

CAMLextern void caml_serialize_int_1(int n);
CAMLextern void caml_serialize_int_2(int n);
CAMLextern void caml_serialize_int_4(int32_t n);
CAMLextern void caml_serialize_int_8(int64_t n);
CAMLextern void caml_serialize_float_4(float x);
CAMLextern void caml_serialize_float_8(double x);
CAMLextern void caml_serialize_block_1(const void *items, intnat count);
CAMLextern void caml_serialize_block_2(const void *items, intnat count);
CAMLextern void caml_serialize_block_4(const void *items, intnat count);
CAMLextern void caml_serialize_block_8(const void *items, intnat count);
CAMLextern void caml_serialize_block_float_8(const void *items, intnat count);

CAMLextern int caml_deserialize_sint_1(void);
CAMLextern int caml_deserialize_uint_1(void);
CAMLextern int caml_deserialize_sint_2(void);
CAMLextern int caml_deserialize_uint_2(void);
CAMLextern int32_t caml_deserialize_sint_4(void);
CAMLextern uint32_t caml_deserialize_uint_4(void);
CAMLextern int64_t caml_deserialize_sint_8(void);
CAMLextern uint64_t caml_deserialize_uint_8(void);
CAMLextern float caml_deserialize_float_4(void);
CAMLextern double caml_deserialize_float_8(void);
CAMLextern void caml_deserialize_block_1(void *items, intnat count);
CAMLextern void caml_deserialize_block_2(void *items, intnat count);
CAMLextern void caml_deserialize_block_4(void *items, intnat count);
CAMLextern void caml_deserialize_block_8(void *items, intnat count);
CAMLextern void caml_deserialize_block_float_8(void *items, intnat count);
CAMLextern void caml_deserialize_error(const char *message) CAMLnoret;

#endif
