# What all of the assembly for x86-64 shares.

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
