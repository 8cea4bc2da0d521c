/* Between the addresses of the library unix and the system's. */

#ifndef CAML_SOCKETADDR_H
#define CAML_SOCKETADDR_H

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/un.h>
#include "mlvalues.h"

union sock_addr_union {
  struct sockaddr s_gen;
  struct sockaddr_un s_unix;
  struct sockaddr_in s_inet;
  struct sockaddr_in6 s_inet6;
};
typedef socklen_t socklen_param_type;

/* From a Unix.sockaddr. */
PANNIER_EXTERN void caml_unix_get_sockaddr(value sockaddr, union sock_addr_union *address, socklen_t *length);
/* To one. For a family that Unix does not know, it closes the descriptor, unless that is -1, and raises. */
PANNIER_EXTERN value caml_unix_alloc_sockaddr(union sock_addr_union *address, socklen_t length, int descriptor);

/* A Unix.inet_addr is a string of 4 or 16 bytes. */
#define GET_INET_ADDR(v) (*(struct in_addr *)(v))
#define GET_INET6_ADDR(v) (*(struct in6_addr *)(v))
PANNIER_EXTERN value caml_unix_alloc_inet_addr(struct in_addr *address);
PANNIER_EXTERN value caml_unix_alloc_inet6_addr(struct in6_addr *address);

/* Older names. */
#define get_sockaddr caml_unix_get_sockaddr
#define alloc_sockaddr caml_unix_alloc_sockaddr
#define alloc_inet_addr caml_unix_alloc_inet_addr
#define alloc_inet6_addr caml_unix_alloc_inet6_addr

#endif
