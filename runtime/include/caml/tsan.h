/* Annotations for ThreadSanitizer, under which this runtime does not run. */

#ifndef CAML_TSAN_H
#define CAML_TSAN_H

#define CAMLno_tsan
#define CAMLno_tsan_for_perf
#define CAML_TSAN_ANNOTATE_HAPPENS_BEFORE(address)
#define CAML_TSAN_ANNOTATE_HAPPENS_AFTER(address)

#endif
