/* Mixing data into a hash, as Hashtbl.hash does. */

#ifndef CAML_HASH_H
#define CAML_HASH_H

#include "mlvalues.h"

PANNIER_EXTERN uint32_t caml_hash_mix_uint32(uint32_t hash, uint32_t n);
PANNIER_EXTERN uint32_t caml_hash_mix_intnat(uint32_t hash, intnat n);
PANNIER_EXTERN uint32_t caml_hash_mix_int64(uint32_t hash, int64_t n);
PANNIER_EXTERN uint32_t caml_hash_mix_float(uint32_t hash, float x);
PANNIER_EXTERN uint32_t caml_hash_mix_double(uint32_t hash, double x);
PANNIER_EXTERN uint32_t caml_hash_mix_string(uint32_t hash, value string);

#endif
