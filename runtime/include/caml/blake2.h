/* BLAKE2b digests. These functions touch no value, so a stub may call them in a blocking section. */

#ifndef CAML_BLAKE2_H
#define CAML_BLAKE2_H

#ifdef CAML_INTERNALS
#include "mlvalues.h"

#define BLAKE2_BLOCKSIZE 128

struct BLAKE2_context {
  uint64_t pannier_private[27];
};

PANNIER_EXTERN void caml_BLAKE2Init(struct BLAKE2_context *context, size_t length, size_t key_length,
                                    const unsigned char *key);
PANNIER_EXTERN void caml_BLAKE2Update(struct BLAKE2_context *context, const unsigned char *bytes, size_t length);
PANNIER_EXTERN void caml_BLAKE2Final(struct BLAKE2_context *context, size_t length, unsigned char *digest);
#endif

#endif
