/* Annotations for declarations. */

#ifndef CAML_MISC_H
#define CAML_MISC_H

#include "config.h"

#ifdef __cplusplus
#define CAMLextern extern "C"
#else
#define CAMLextern extern
#endif

#define CAMLprim
#define CAMLexport
#define Caml_inline static inline
#define CAMLnoret __attribute__((noreturn))
#define CAMLnoreturn_start
#define CAMLnoreturn_end CAMLnoret
#define CAMLunused __attribute__((unused))
#define CAMLunused_start CAMLunused
#define CAMLunused_end
#define CAMLassert(condition) ((void)0)
#define CAMLlikely(condition) __builtin_expect(!!(condition), 1)
#define CAMLunlikely(condition) __builtin_expect(!!(condition), 0)

typedef size_t asize_t;
typedef char char_os;

#endif
