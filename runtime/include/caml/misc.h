/* Annotations for declarations, fatal errors, hooks, and small aids that need no values. */

#ifndef CAML_MISC_H
#define CAML_MISC_H

#include <stdarg.h>
#include "camlatomic.h"
#include "config.h"

#define CAMLextern extern
#define CAMLprim
#define CAMLexport
#define CAMLDLLIMPORT
#define CAMLweakdef __attribute__((weak))
#define CAMLthread_local __thread
#define CAMLalign(bytes) __attribute__((aligned(bytes)))
#define Caml_noinline __attribute__((noinline))
#define CAMLnoret __attribute__((noreturn))
#define CAMLnoreturn_start CAMLnoret
#define CAMLnoreturn_end
#define Noreturn CAMLnoret
#define CAMLunused __attribute__((unused))
#define CAMLunused_start CAMLunused
#define CAMLunused_end
#define CAMLassert(condition) ((void)0)
#define CAMLunreachable() __builtin_trap()
#define CAMLlikely(condition) __builtin_expect(!!(condition), 1)
#define CAMLunlikely(condition) __builtin_expect(!!(condition), 0)

/* Warnings from within a macro. */
#define CAML_STRINGIFY(words) #words
#define CAML_MAKEWARNING1(text) CAML_STRINGIFY(GCC warning text)
#define CAML_MAKEWARNING2(words) CAML_MAKEWARNING1(#words)
#define CAML_PREPROWARNING(words) _Pragma(CAML_MAKEWARNING2(words))
#define CAML_DEPRECATED(old, current) CAML_PREPROWARNING(write current in place of old)
#define CAMLdeprecated_typedef(name, type) __attribute__((deprecated)) typedef type name

typedef size_t asize_t;
typedef void *backtrace_slot;

/* Prints a message, or passes it to the hook if there is one, and aborts. */
PANNIER_EXTERN void caml_fatal_error(char *format, ...) CAMLnoret __attribute__((format(printf, 1, 2)));
typedef void (*fatal_error_hook)(char *format, va_list arguments);
PANNIER_EXTERN PANNIER_ATOMIC(fatal_error_hook) caml_fatal_error_hook;

/* The runtime calls those that are set. They must not touch values, allocate in the heap or raise. */
typedef void (*caml_timing_hook)(void);
PANNIER_EXTERN PANNIER_ATOMIC(caml_timing_hook) caml_minor_gc_begin_hook;
PANNIER_EXTERN PANNIER_ATOMIC(caml_timing_hook) caml_minor_gc_end_hook;
PANNIER_EXTERN PANNIER_ATOMIC(caml_timing_hook) caml_major_slice_begin_hook;
PANNIER_EXTERN PANNIER_ATOMIC(caml_timing_hook) caml_major_slice_end_hook;
PANNIER_EXTERN PANNIER_ATOMIC(caml_timing_hook) caml_finalise_begin_hook;
PANNIER_EXTERN PANNIER_ATOMIC(caml_timing_hook) caml_finalise_end_hook;
PANNIER_EXTERN PANNIER_ATOMIC(caml_timing_hook) caml_domain_terminated_hook;

/* Each stores the result, wrapped around, and tells whether it overflowed. */
Caml_inline int caml_uadd_overflow(uintnat a, uintnat b, uintnat *result) {
  return __builtin_add_overflow(a, b, result);
}
Caml_inline int caml_usub_overflow(uintnat a, uintnat b, uintnat *result) {
  return __builtin_sub_overflow(a, b, result);
}
Caml_inline int caml_umul_overflow(uintnat a, uintnat b, uintnat *result) {
  return __builtin_mul_overflow(a, b, result);
}

PANNIER_EXTERN double caml_log1p(double x);

/* An array of pointers that grows. Adding gives the new index; the _noexc form gives -1 when memory has run out. */
struct ext_table {
  int size;
  int capacity;
  void **contents;
};
PANNIER_EXTERN void caml_ext_table_init(struct ext_table *table, int capacity);
PANNIER_EXTERN int caml_ext_table_add(struct ext_table *table, void *entry);
PANNIER_EXTERN int caml_ext_table_add_noexc(struct ext_table *table, void *entry);
/* Also frees the entry. */
PANNIER_EXTERN void caml_ext_table_remove(struct ext_table *table, void *entry);
PANNIER_EXTERN void caml_ext_table_clear(struct ext_table *table, int frees_entries);
PANNIER_EXTERN void caml_ext_table_free(struct ext_table *table, int frees_entries);

/* Adds a folder's names, without . and .., to a table. It gives 0, or -1 and sets errno. */
PANNIER_EXTERN int caml_read_directory(char *folder, struct ext_table *names);

/* Portable stubs use these for the system's text, which on Linux is plain bytes. */
typedef char char_os;
#define access_os access
#define chdir_os chdir
#define chmod_os chmod
#define clock_os clock
#define execv_os execv
#define execve_os execve
#define execvp_os execvp
#define execvpe_os execvpe
#define fopen_os fopen
#define getcwd_os getcwd
#define mkdir_os mkdir
#define mktemp_os mktemp
#define open_os open
#define putenv_os putenv
#define rename_os rename
#define rmdir_os rmdir
#define sscanf_os sscanf
#define stat_os stat
#define strcmp_os strcmp
#define strcpy_os strcpy
#define strlen_os strlen
#define system_os system
#define unlink_os unlink
#define caml_copy_string_of_os caml_copy_string
#define caml_stat_strconcat_os caml_stat_strconcat
#define caml_stat_strdup_os caml_stat_strdup
#define caml_stat_strdup_of_os caml_stat_strdup
#define caml_stat_strdup_to_os caml_stat_strdup
#define caml_stat_strdup_noexc_os caml_stat_strdup_noexc
#define caml_stat_strdup_noexc_of_os caml_stat_strdup_noexc

/* Older names. */
#define caml_aligned_malloc caml_stat_alloc_aligned_noexc
#define caml_strconcat caml_stat_strconcat
#define caml_strdup caml_stat_strdup
#define caml_unlink unlink

#endif
