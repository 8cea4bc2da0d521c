# The crossings between OCaml code and the runtime, on x86-64.
#
# OCaml's convention is C's, except that a function pops its stack arguments, which are padded to 16 bytes, and that r15
# is the allocation pointer.

# Overflows the stack now, if the runtime might otherwise do so in the middle of its work.
.macro probe_stack
    test [rsp - {stack_reserve}], eax
.endm

.macro leave_ocaml
    probe_stack
    mov [rip + {state} + {young}], r15
    mov [rip + {state} + {exit_frame}], rbp
.endm

.macro return_to_ocaml
    mov r15, [rip + {state} + {young}]
    leave_frame
    cmp byte ptr [rip + {state} + {has_pending}], 0
    jne 8f
9:  ret
8:  cmp r15, {nursery_start}
    je 9b
    mov [rip + {state} + {hidden_young}], r15
    mov r15d, {nursery_start}
    ret
.endm

.macro save_scratch_registers
    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push \register
    .endr
    sub rsp, 136
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movsd [rsp + 8 * \n], xmm\n
    .endr
.endm

.macro restore_scratch_registers
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movsd xmm\n, [rsp + 8 * \n]
    .endr
    add rsp, 136
    .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop \register
    .endr
.endm

.macro jump_to_handler
    mov rax, rdi
    mov rcx, [rip + {state} + {handler}]
    mov rdx, [rcx + {handler_previous}]
    mov [rip + {state} + {handler}], rdx
    mov rdx, [rcx + {handler_code}]
    mov rbp, [rcx + {handler_frame}]
    mov rsp, [rcx + {handler_stack}]
    jmp rdx
.endm

function caml_switch_stack
    enter_frame
    mov rsp, rdi
    call rsi
    ud2
end_function caml_switch_stack

function caml_call_c
    enter_frame
    leave_ocaml
    mov rax, rdi
    mov rdi, rsi
    mov rsi, rdx
    mov rdx, rcx
    mov rcx, r8
    mov r8, r9
    call rax
    return_to_ocaml
end_function caml_call_c

function caml_call_c_with_stack
    enter_frame
    leave_ocaml
    mov rax, rdi
    mov r10, rsi
    test dl, 1
    jz 3f
    push rax
    jmp 3f
2:  push [r10 + 48 + 8 * rdx]
3:  dec rdx
    jns 2b
    load_arguments
    call rax
    return_to_ocaml
end_function caml_call_c_with_stack

function caml_collect_and_reserve
    add r15, rdi
    enter_frame
    leave_ocaml
    save_scratch_registers
    call {collect_and_reserve}
    mov r15, [rip + {state} + {young}]
    restore_scratch_registers
    leave_frame
    ret
end_function caml_collect_and_reserve

# Runs before the store. A field that is young, or already holds a young block, needs no entry.
function caml_remember_field
    push rax
    .cfi_adjust_cfa_offset 8
    lea rax, [rdi - {nursery_start}]
    cmp rax, {nursery_capacity}
    jb 2f
    mov rax, [rdi]
    and rax, {nursery_mask}
    cmp rax, {nursery_start}
    je 2f
    mov rax, [rip + {remembered} + {remembered_next}]
    cmp rax, [rip + {remembered} + {remembered_end}]
    je 3f
    mov [rax], rdi
    add rax, 8
    mov [rip + {remembered} + {remembered_next}], rax
2:  pop rax
    .cfi_adjust_cfa_offset -8
    ret
3:  pop rax
    enter_frame
    probe_stack
    save_scratch_registers
    call {remember}
    restore_scratch_registers
    leave_frame
    ret
end_function caml_remember_field

function caml_push_handler
    mov rax, [rip + {state} + {handler}]
    mov [rdi + {handler_previous}], rax
    mov [rdi + {handler_frame}], rbp
    lea rax, [rsp + 8]
    mov [rdi + {handler_stack}], rax
    mov [rdi + {handler_code}], rsi
    mov [rip + {state} + {handler}], rdi
    ret
end_function caml_push_handler

.macro tracing_raise name, continues
function \name
    cmp byte ptr [rip + {state} + {records_backtraces}], 0
    jne 2f
    jump_to_handler
2:  enter_frame
    leave_ocaml
    mov rbx, rdi
    mov esi, \continues
    call {record_backtrace}
    mov rdi, rbx
    jump_to_handler
end_function \name
.endm

tracing_raise caml_raise_new, 0
tracing_raise caml_raise_again, 1

function caml_raise_division
    lea rdi, [rip + caml_exn_Division_by_zero]
    jmp caml_raise_new
end_function caml_raise_division

function caml_raise_from_runtime
    mov r15, [rip + {state} + {young}]
    jump_to_handler
end_function caml_raise_from_runtime

function caml_raise_bounds
    lea rdi, [rip + {index_out_of_bounds}]
    jmp caml_call_c
end_function caml_raise_bounds

# (closure, arguments, count): gives the result in rax and 0 in rdx, or an exception in rax and 1 in rdx.
function caml_enter_ocaml
    enter_frame
    .irp register, rbx, r12, r13, r14, r15
    push \register
    .endr
    sub rsp, {handler_size} + 8
    mov r15, [rip + {state} + {young}]
    lea r10, [rip + {arguments} + {arguments_middle}]
    mov [r10 + 8 * rdx], rdi
    mov ebx, edx
2:  mov rax, [rsi + 8 * rdx - 8]
    mov [r10 + 8 * rdx - 8], rax
    dec rdx
    jnz 2b
    mov rdi, rsp
    lea rsi, [rip + 4f]
    call caml_push_handler
    mov eax, ebx
    call caml_apply_buffered
    .globl caml_return_to_runtime
caml_return_to_runtime:
    mov rdx, [rbp - 48 - {handler_size} + {handler_previous}]
    mov [rip + {state} + {handler}], rdx
    xor edx, edx
    jmp 3f
4:  mov edx, 1
3:  mov [rip + {state} + {young}], r15
    lea rsp, [rbp - 40]
    .irp register, r15, r14, r13, r12, rbx
    pop \register
    .endr
    leave_frame
    ret
end_function caml_enter_ocaml
