// Clears what compiled C++ may have left behind: the registers that a call may clobber, and the dead
// stack.
#include "arm64/abi.inc"

CODE_SECTION

// void aesni_scrub_neon(size_t stack_bytes)
//   in        stack_bytes: how far below the caller's frame to clear; a multiple of 128, not 0
//
// Writing a vector register also zeroes the bits that SVE adds to it, through which the C library
// may have copied a secret.
ROUTINE_BEGIN aesni_scrub_neon
    WIPE_VECTORS
    // This keeps the caller's low halves and zeroes the high ones. A function that put a secret in a
    // low half restored it on return, and any copy that its callees saved is in the dead stack.
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    fmov    d\n, d\n
    .endr
    // x18 belongs to the platform, and the C++ is compiled not to use it.
    .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
    mov     x\n, #0
    .endr
    // A signal's handler may use the stack below sp, so sp moves down with the stores.
    mov     x1, sp
    .cfi_def_cfa_register x1
1:  stp     q0, q0, [sp, #-128]!
    stp     q0, q0, [sp, #32]
    stp     q0, q0, [sp, #64]
    stp     q0, q0, [sp, #96]
    subs    x0, x0, #128
    b.hi    1b
    mov     sp, x1
    .cfi_def_cfa_register sp
    ret
ROUTINE_END aesni_scrub_neon
