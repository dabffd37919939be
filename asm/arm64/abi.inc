// The calling convention and the clean-up that every ARM routine shares. The routines' signature and
// contract are those at the top of asm/abi.inc, and the convention is AAPCS64. Apple's differs
// only for narrow, variadic and stacked arguments, which no routine has. x18 belongs to the platform.

.arch armv8-a+crypto

KEYS      .req x0
STATE     .req x1
SOURCE    .req x2
TARGET    .req x3
COUNT     .req x4
TABLE     .req x5
POSITION  .req x6  // bytes done
ROW       .req x7  // the place in the table; in a multi-buffer kernel, one message's pointer
PAGE      .req x9  // STATE, moved on by one block for each pass over the table
LAST_ROW  .req x10 // ROW and PAGE of the iteration before, for the pipeline's second stage
LAST_PAGE .req x11
CONSTANTS .req x12

// All that differs between the object formats. LOCAL(name) is a label that is kept out of the symbols.
#ifdef __MACH__

#define LOCAL(name)        L##name
#define READ_ONLY_DATA     __TEXT, __const
#define PAGE_OF(label)     label@PAGE
#define WITHIN_PAGE(label) label@PAGEOFF

.macro SYMBOL_BEGIN name
    .global _\name
    .private_extern _\name
_\name:
.endm

.macro SYMBOL_END name
.endm

#else

#define LOCAL(name)        .L##name
#define READ_ONLY_DATA     .rodata
#define PAGE_OF(label)     label
#define WITHIN_PAGE(label) :lo12:label

.macro SYMBOL_BEGIN name
    .global \name
    .hidden \name
    .type   \name, %function
\name:
.endm

.macro SYMBOL_END name
    .size   \name, . - \name
.endm

.section .note.GNU-stack, "", %progbits

// The linker keeps this note only if every object has it. It holds here since each routine starts
// with a landing pad, and none stores its return address.
.section .note.gnu.property, "a", %note
    .balign 8
    .long   4, 16, 5      // the sizes of the owner and of the property; NT_GNU_PROPERTY_TYPE_0
    .asciz  "GNU"
    .long   0xc0000000, 4 // GNU_PROPERTY_AARCH64_FEATURE_1_AND, and its size
    .long   3, 0          // BTI and PAC; padding

#endif

// Starts the file's constants.
.macro CONSTANT_SECTION
    .section READ_ONLY_DATA
    .balign 16
LOCAL(constants):
.endm

.macro CODE_SECTION
    .text
.endm

.macro POINT_TO_CONSTANTS
    adrp    CONSTANTS, PAGE_OF(LOCAL(constants))
    add     CONSTANTS, CONSTANTS, WITHIN_PAGE(LOCAL(constants))
.endm

.macro ROUTINE_BEGIN name
    .balign 32
    SYMBOL_BEGIN \name
    .cfi_startproc
    hint    #34 // BTI C, a valid goal for an indirect call. Older processors ignore it.
.endm

.macro ROUTINE_END name
    .cfi_endproc
    SYMBOL_END \name
.endm

// Zeroes every vector register that a routine may change without saving it.
.macro WIPE_VECTORS
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    movi    d\n, #0 // and with it the high half
    .endr
.endm

// The low halves of v8 to v15 belong to the caller. Up to KERNEL_END, sp must not move.
.macro KERNEL_BEGIN name
    ROUTINE_BEGIN \name
    stp     d8, d9, [sp, #-64]!
    .cfi_def_cfa_offset 64
    stp     d10, d11, [sp, #16]
    stp     d12, d13, [sp, #32]
    stp     d14, d15, [sp, #48]
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    .cfi_offset d\n, 8 * \n - 128
    .endr
.endm

// Loading a register's low half zeroes its high half, so this wipes v8 to v15 too.
.macro KERNEL_END name
    WIPE_VECTORS
    ldp     d10, d11, [sp, #16]
    ldp     d12, d13, [sp, #32]
    ldp     d14, d15, [sp, #48]
    ldp     d8, d9, [sp], #64
    .cfi_def_cfa_offset 0
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    .cfi_restore d\n
    .endr
    ret
    ROUTINE_END \name
.endm
