# What all of the runtime's assembly shares.

.macro function name
    .pushsection .text.\name, "ax"
    .balign 16
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
    .popsection
.endm

.macro enter_frame
    push rbp
    .cfi_def_cfa_offset 16
    .cfi_offset rbp, -16
    mov rbp, rsp
    .cfi_def_cfa_register rbp
.endm

.macro leave_frame
    leave
    .cfi_def_cfa rsp, 8
    .cfi_restore rbp
.endm

# Fills the argument registers from the six words at r10.
.macro load_arguments
    mov rdi, [r10]
    mov rsi, [r10 + 8]
    mov rdx, [r10 + 16]
    mov rcx, [r10 + 24]
    mov r8, [r10 + 32]
    mov r9, [r10 + 40]
.endm
