# Application where all the arguments and the closure fit in registers, which needs no buffer. Each case of the general
# code is written out for each number of arguments.

# Emits `before REGISTER after`, with the register of this argument.
.macro on_argument index, before, after
    .set .Lposition, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    .if .Lposition == (\index)
    \before \register \after
    .endif
    .set .Lposition, .Lposition + 1
    .endr
.endm

# Calls the closure in r11 with its `arity` arguments, and applies the result to the rest.
.macro apply_in_two_steps count, arity
    enter_frame
    push \count - \arity
    .irp index, 0, 1, 2, 3
    .if \index < \count - \arity
    on_argument \arity+\index, push
    .endif
    .endr
    and rsp, -16
    on_argument \arity, mov, ", r11"
    .if \arity == 1
    call [r11]
    .else
    call [r11 + {full_entry}]
    .endif
    .irp index, 0, 1, 2, 3
    .if \index < \count - \arity
    on_argument \index, mov, ", [rbp - 16 - 8 * \index]"
    .endif
    .endr
    on_argument \count-\arity, mov, ", rax"
    leave_frame
    .irp rest, 2, 3, 4
    .if \count - \arity == \rest
    jmp caml_apply_\rest
    .endif
    .endr
    .if \count - \arity == 1
    jmp [rax]
    .endif
.endm

# Makes the partial application of the closure in r11, whose arity is in eax, unless that needs the general code.
.macro apply_too_few count
    lea r10, [r15 - 8 * (\count + 5)]
    cmp r10, fs:[caml_state@tpoff + {floor}]
    jb 5f
    lea r10, [rip + caml_partial_entries]
    cmp [r11 + {full_entry}], r10
    jb 3f
    lea r10, [rip + caml_partial_entries_end]
    cmp [r11 + {full_entry}], r10
    jb 5f
3:  sub r15, 8 * (\count + 4)
    mov [r15 + 24], r11
    .irp index, 0, 1, 2, 3, 4
    .if \index < \count
    on_argument \index, "mov [r15 + 32 + 8 * \index],"
    .endif
    .endr
    sub eax, \count
    imul r10d, eax, {few_entry_size}
    lea r11, [rip + caml_partial_few_entries + ((\count - 1) * ({few} - 1) - 1) * {few_entry_size}]
    cmp eax, {few} - \count
    jbe 7f
    imul r10d, eax, {partial_entry_size}
    lea r11, [rip + caml_partial_entries - {partial_entry_size}]
7:  add r11, r10
    cmp eax, 1
    jne 4f
    mov qword ptr [r15], {closure_header} + (\count + 3) * {size_unit}
    mov [r15 + 8], r11
    movabs rax, {unary_info}
    mov [r15 + 16], rax
    lea rax, [r15 + 8]
    ret
4:  mov qword ptr [r15 - 8], {closure_header} + (\count + 4) * {size_unit}
    lea r10, [rip + caml_apply_1]
    mov [r15], r10
    shl rax, 56
    or rax, {info_without_arity}
    mov [r15 + 8], rax
    mov [r15 + 16], r11
    mov rax, r15
    sub r15, 8
    ret
5:  mov eax, \count
    jmp .Lapply
.endm

.macro apply_few count
    .balign 16
    .globl caml_apply_\count
caml_apply_\count:
    on_argument \count, "mov r11,"
    movsx eax, byte ptr [r11 + {arity_byte}]
    .if \count > 1
    cmp eax, \count
    jg 2f
    jl 6f
    jmp [r11 + {full_entry}]
6:
    .irp arity, 2, 3, 4
    .if \arity < \count
    cmp eax, \arity
    jne 7f
    apply_in_two_steps \count, \arity
7:
    .endif
    .endr
    apply_in_two_steps \count, 1
    .endif
2:  apply_too_few \count
.endm

# The entry of a partial application that holds some arguments and lacks others.
.macro partial_few_entry held, lacking
    .balign {few_entry_size}
    .if \held + \lacking <= {few}
    on_argument \lacking, "mov rax,"
    .if \lacking > 1
    add rax, 8
    .endif
    .irp index, 3, 2, 1, 0
    .if \index < \lacking
    on_argument \index, "mov r11,"
    on_argument \held+\index, mov, ", r11"
    .endif
    .endr
    .irp index, 0, 1, 2, 3
    .if \index < \held
    on_argument \index, mov, ", [rax + 24 + 8 * \index]"
    .endif
    .endr
    mov rax, [rax + 16]
    on_argument \held+\lacking, mov, ", rax"
    jmp [rax + {full_entry}]
    .else
    ud2
    .endif
.endm

# With the environment of a partial application at rax + 16, emits `before ARGUMENT` for this argument of the function.
.macro on_whole_argument index, held, before
    .if \index < \held
    \before qword ptr [rax + 24 + 8 * \index]
    .else
    on_argument \index-\held, "\before"
    .endif
.endm

# Calls the function of such a partial application, if it has this arity, which is too great for the registers alone.
.macro complete_on_stack arity, lacking
    cmp r10d, \arity
    jne 7f
    pop r10
    .if \arity % 2 == 0
    push rax
    .endif
    push r11
    .irp index, 9, 8, 7, 6
    .if \index < \arity
    on_whole_argument \index, (\arity-\lacking), push
    .endif
    .endr
    push r10
    on_whole_argument 5, (\arity-\lacking), "mov r9,"
    on_whole_argument 4, (\arity-\lacking), "mov r8,"
    on_whole_argument 3, (\arity-\lacking), "mov rcx,"
    on_whole_argument 2, (\arity-\lacking), "mov rdx,"
    on_whole_argument 1, (\arity-\lacking), "mov rsi,"
    on_whole_argument 0, (\arity-\lacking), "mov rdi,"
    jmp [r11 + {full_entry}]
7:
.endm

# For a partial application that lacks few arguments of many. The buffer serves the arities that are not written out.
.macro partial_lacking_few lacking
.Llacks_\lacking:
    on_argument \lacking, "mov rax,"
    .if \lacking > 1
    add rax, 8
    .endif
    mov r11, [rax + 16]
    movzx r10d, byte ptr [r11 + {arity_byte}]
    .irp arity, 6, 7, 8, 9, 10
    complete_on_stack \arity, \lacking
    .endr
    .if \lacking == 1
    jmp .Llacks_one
    .else
    mov eax, \lacking
    jmp .Llacks_several
    .endif
.endm
