/* The machine's integer types. */

#ifndef CAML_CONFIG_H
#define CAML_CONFIG_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ARCH_SIXTYFOUR 1
#define SIZEOF_PTR 8
#define SIZEOF_LONG 8
#define FLAT_FLOAT_ARRAY 1

typedef long intnat;
typedef unsigned long uintnat;
#define ARCH_INTNAT_PRINTF_FORMAT "l"
#define ARCH_INT64_PRINTF_FORMAT "l"

/* The most fields that caml_alloc_small may be asked for. */
#define Max_young_wosize 256

#endif
