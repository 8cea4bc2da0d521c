/* Tests of the system that older stubs still make. */

#ifndef CAML_COMPATIBILITY_H
#define CAML_COMPATIBILITY_H

#define HAS_NANOSECOND_STAT 1
#define HAS_STDINT_H 1

#endif
