/* The machine's integer types, and the sizes that the runtime works with. */

#ifndef CAML_CONFIG_H
#define CAML_CONFIG_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include "compatibility.h"
#include "m.h"
#include "s.h"

#ifndef CAML_NAME_SPACE
#define CAML_NAME_SPACE
#endif
#define HAS_LOCALE
#define Caml_inline static inline

/* Starts each declaration of these headers, so that C++ can include them as they are. */
#ifdef __cplusplus
#define PANNIER_EXTERN extern "C"
#else
#define PANNIER_EXTERN extern
#endif

typedef long intnat;
typedef unsigned long uintnat;
#define CAML_INTNAT_MIN LONG_MIN
#define CAML_INTNAT_MAX LONG_MAX
#define CAML_UINTNAT_MIN 0
#define CAML_UINTNAT_MAX ULONG_MAX

#define ARCH_INT32_TYPE int
#define ARCH_UINT32_TYPE unsigned int
#define ARCH_INT64_TYPE long
#define ARCH_UINT64_TYPE unsigned long
#define INT64_LITERAL(digits) digits##LL

/* What goes between the % and the d of printf. */
#define ARCH_INT32_PRINTF_FORMAT ""
#define ARCH_INT64_PRINTF_FORMAT "l"
#define ARCH_INTNAT_PRINTF_FORMAT "l"
#define ARCH_SIZET_PRINTF_FORMAT "z"

/* The order of a float's bytes, least significant first. */
#define ARCH_FLOAT_ENDIANNESS 0x01234567

#define Page_log 12
#define Page_size (1 << Page_log)
#define Cache_line_bsize 64

/* The most fields that caml_alloc_small may be asked for, and the same with the header. */
#define Max_young_wosize 256
#define Max_young_whsize (Max_young_wosize + 1)

/* What Gc.get gives at first. */
#define Minor_heap_def 262144
#define Max_stack_def (1 << 27)
#define Percent_free_def 120
#define Custom_major_ratio_def 44
#define Custom_minor_ratio_def 100
#define Custom_minor_max_bsz_def 70000

#endif
