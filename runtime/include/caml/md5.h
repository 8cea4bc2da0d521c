/* MD5 digests. These functions touch no value, so a stub may call them in a blocking section. */

#ifndef CAML_MD5_H
#define CAML_MD5_H

#ifdef CAML_INTERNALS
#include "io.h"

struct MD5Context {
  uint64_t pannier_private[12];
};

PANNIER_EXTERN void caml_MD5Init(struct MD5Context *context);
PANNIER_EXTERN void caml_MD5Update(struct MD5Context *context, const unsigned char *bytes, uintnat length);
PANNIER_EXTERN void caml_MD5Final(unsigned char *digest, struct MD5Context *context);
PANNIER_EXTERN void caml_md5_block(unsigned char *digest, const void *bytes, uintnat length);
#endif

#endif
