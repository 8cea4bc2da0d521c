/* Marshalling to and from memory outside the heap, and what the operations of custom blocks write and read. */

#ifndef CAML_INTEXT_H
#define CAML_INTEXT_H

#include "mlvalues.h"

/* The flags are a Marshal.extern_flags list. The first gives a message for the caller to free, and the second gives
   the message's length. */
PANNIER_EXTERN void caml_output_value_to_malloc(value v, value flags, char **message, intnat *length);
PANNIER_EXTERN intnat caml_output_value_to_block(value v, value flags, char *room, intnat size);

PANNIER_EXTERN value caml_input_value_from_block(const char *message, intnat length);
PANNIER_EXTERN value caml_input_val_from_string(value string, intnat start);
/* Frees the memory. */
PANNIER_EXTERN value caml_input_value_from_malloc(char *memory, intnat start);

PANNIER_EXTERN void caml_serialize_int_1(int n);
PANNIER_EXTERN void caml_serialize_int_2(int n);
PANNIER_EXTERN void caml_serialize_int_4(int32_t n);
PANNIER_EXTERN void caml_serialize_int_8(int64_t n);
PANNIER_EXTERN void caml_serialize_float_4(float x);
PANNIER_EXTERN void caml_serialize_float_8(double x);
PANNIER_EXTERN void caml_serialize_block_1(void *items, intnat count);
PANNIER_EXTERN void caml_serialize_block_2(void *items, intnat count);
PANNIER_EXTERN void caml_serialize_block_4(void *items, intnat count);
PANNIER_EXTERN void caml_serialize_block_8(void *items, intnat count);
PANNIER_EXTERN void caml_serialize_block_float_8(void *items, intnat count);

PANNIER_EXTERN int caml_deserialize_sint_1(void);
PANNIER_EXTERN int caml_deserialize_uint_1(void);
PANNIER_EXTERN int caml_deserialize_sint_2(void);
PANNIER_EXTERN int caml_deserialize_uint_2(void);
PANNIER_EXTERN int32_t caml_deserialize_sint_4(void);
PANNIER_EXTERN uint32_t caml_deserialize_uint_4(void);
PANNIER_EXTERN int64_t caml_deserialize_sint_8(void);
PANNIER_EXTERN uint64_t caml_deserialize_uint_8(void);
PANNIER_EXTERN float caml_deserialize_float_4(void);
PANNIER_EXTERN double caml_deserialize_float_8(void);
PANNIER_EXTERN void caml_deserialize_block_1(void *items, intnat count);
PANNIER_EXTERN void caml_deserialize_block_2(void *items, intnat count);
PANNIER_EXTERN void caml_deserialize_block_4(void *items, intnat count);
PANNIER_EXTERN void caml_deserialize_block_8(void *items, intnat count);
PANNIER_EXTERN void caml_deserialize_block_float_8(void *items, intnat count);
PANNIER_EXTERN void caml_deserialize_error(char *message) CAMLnoret;

#ifdef CAML_INTERNALS
#include "io.h"
#endif

#endif
