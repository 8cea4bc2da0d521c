// The functions of the C interface that take any number of arguments, which stable Rust cannot define.

// Passes all of its arguments on as a `va_list`: the record that `Variadic` describes, and then the saved registers.
.macro variadic name, target
function \name
    enter_frame
    sub sp, sp, 224
    stp q0, q1, [sp, 32]
    stp q2, q3, [sp, 64]
    stp q4, q5, [sp, 96]
    stp q6, q7, [sp, 128]
    stp x0, x1, [sp, 160]
    stp x2, x3, [sp, 176]
    stp x4, x5, [sp, 192]
    stp x6, x7, [sp, 208]
    add x9, x29, 16
    stp x9, x29, [sp]
    add x9, sp, 160
    str x9, [sp, 16]
    mov w9, -64
    mov w10, -128
    stp w9, w10, [sp, 24]
    mov x0, sp
    bl \target
    leave_frame
    ret
end_function \name
.endm

variadic caml_alloc_sprintf, {formatted}
variadic caml_ba_alloc_dims, {bigarray_with_dimensions}
variadic caml_fatal_error, {fatal_error}
variadic caml_stat_strconcat, {concatenated}
