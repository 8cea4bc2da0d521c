/* What stubs share with the library unix. A Unix.file_descr is an integer. */

#ifndef CAML_UNIXSUPPORT_H
#define CAML_UNIXSUPPORT_H

#include <errno.h>
#include <unistd.h>
#include "alloc.h"
#include "callback.h"

/* Stands for no argument. */
#define Nothing ((value) 0)

/* These raise Unix.Unix_error, in a program that has the library unix. caml_uerror takes the code from errno. */
PANNIER_EXTERN void caml_unix_error(int code, const char *call, value argument) CAMLnoret;
PANNIER_EXTERN void caml_uerror(const char *call, value argument) CAMLnoret;

/* Between errno and Unix.error. */
PANNIER_EXTERN value caml_unix_error_of_code(int code);
PANNIER_EXTERN int caml_unix_code_of_unix_error(value error);

/* Raises for a path with a zero byte in it. */
PANNIER_EXTERN void caml_unix_check_path(value path, const char *call);

/* A copy of an array of strings, ending with a null. */
PANNIER_EXTERN char_os **caml_unix_cstringvect(value strings, char *call);
PANNIER_EXTERN void caml_unix_cstringvect_free(char_os **strings);

/* Whether an argument ?cloexec asks for closing on exec, and what its absence means. */
PANNIER_EXTERN int caml_unix_cloexec_p(value cloexec);
PANNIER_EXTERN int caml_unix_cloexec_default;
PANNIER_EXTERN void caml_unix_set_cloexec(int descriptor, char *call, value argument);
PANNIER_EXTERN void caml_unix_clear_cloexec(int descriptor, char *call, value argument);

/* The most that one read or write of a byte sequence moves. */
#define UNIX_BUFFER_SIZE 65536

/* The stream of a Unix.dir_handle, which is a null once it is closed. */
#define DIR_Val(handle) (*(DIR **)(handle))

/* Nothing need be cast for execv here. */
#define EXECV_CAST

/* Older names. */
#define uerror caml_uerror
#define unix_error caml_unix_error
#define unix_error_of_code caml_unix_error_of_code
#define code_of_unix_error caml_unix_code_of_unix_error
#define cstringvect caml_unix_cstringvect
#define cstringvect_free caml_unix_cstringvect_free
#define unix_cloexec_p caml_unix_cloexec_p
#define unix_cloexec_default caml_unix_cloexec_default
#define unix_set_cloexec caml_unix_set_cloexec
#define unix_clear_cloexec caml_unix_clear_cloexec

#endif
