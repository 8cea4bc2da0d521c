/* The start of the runtime's record for each thread. Include mlvalues.h for it. */

#ifndef CAML_DOMAIN_STATE_H
#define CAML_DOMAIN_STATE_H

#include <stdio.h>
#include "misc.h"

/* Stubs may read these fields. They may write only local_roots, compare_unordered and backtrace_pos. */
typedef struct {
  void *exn_handler;
  struct caml__roots_block *local_roots;
  intnat compare_unordered;
  atomic_uintnat young_limit;
  void *pannier_private[2];
  /* The nursery fills from its end. young_ptr is out of date in a stub that is declared [@@noalloc]. */
  intnat *young_ptr;
  intnat *young_trigger;
  intnat *young_start;
  intnat *young_end;
  /* Domain.self_index and Domain.self. */
  int id;
  int unique_id;
  char pannier_holds_domain;
  /* The length of the last backtrace, which may only be lowered, and its exception. */
  intnat backtrace_pos;
  intnat backtrace_last_exn;
} caml_domain_state;

PANNIER_EXTERN __thread caml_domain_state caml_state __attribute__((tls_model("initial-exec")));

#define Caml_state (&caml_state)
#define Caml_state_field(field) (Caml_state->field)

/* A null unless the thread holds the runtime. */
#define Caml_state_opt (caml_state.pannier_holds_domain ? Caml_state : (caml_domain_state *)NULL)

/* Aborts unless the thread holds the runtime. */
#define Caml_check_caml_state() (CAMLlikely(caml_state.pannier_holds_domain) ? (void)0 : caml_bad_caml_state())
PANNIER_EXTERN void caml_bad_caml_state(void) CAMLnoret;

#endif
