; The last 64 KiB of the emulator's 2 MiB ROM. The rest holds a page of arguments and then the program. This copies
; both to RAM, maps memory one to one in small pages, turns on long mode and AVX-512, and calls the program.
ROM             equ 0xffe00000
BOOT            equ 0xffff0000
PAGE_BYTES      equ 4096
MAPPED_BYTES    equ 64 << 20
LEVEL_4         equ 0x1000
LEVEL_3         equ 0x2000
LEVEL_2         equ 0x3000
SEGMENTS        equ 0x4000
PAGE_ENTRIES    equ 0x10000
STACK_TOP       equ 0x9f000
ARGUMENTS       equ 0x100000
PROGRAM         equ ARGUMENTS + PAGE_BYTES
WRITABLE        equ 3

; FILL_ENTRIES table, first page, count
%macro FILL_ENTRIES 3
    mov         edi, %1
    mov         eax, %2 | WRITABLE
    mov         ecx, %3
%%next:
    mov         [edi], eax
    add         edi, 8
    add         eax, PAGE_BYTES
    loop        %%next
%endmacro

%macro COPY 3
    mov         edi, %1
    mov         esi, %2
    mov         ecx, (%3) / 4
    rep movsd
%endmacro

org 0
bits 16
real_mode:
    o32 lgdt    [cs:segments_in_rom]
    mov         eax, 0x33               ; protection, caches and the FPU on
    mov         cr0, eax
    jmp         dword 0x08:BOOT + protected_mode

bits 32
protected_mode:
    mov         eax, 0x10
    mov         ds, eax
    mov         es, eax
    mov         ss, eax
    COPY        ARGUMENTS, ROM, BOOT - ROM
    ; The ROM is about to be unmapped.
    COPY        SEGMENTS, BOOT + segments, 256
    mov         eax, SEGMENTS + in_ram - segments
    jmp         eax

align 8
segments:
    dq          0
    dq          0x00cf9b000000ffff      ; 0x08: 32-bit code
    dq          0x00cf93000000ffff      ; 0x10: data
    dq          0x00209b0000000000      ; 0x18: 64-bit code
segments_in_rom:
    dw          31
    dd          BOOT + segments
segments_in_ram:
    dw          31
    dd          SEGMENTS

in_ram:
    lgdt        [SEGMENTS + segments_in_ram - segments]
    FILL_ENTRIES LEVEL_4, LEVEL_3, 1
    FILL_ENTRIES LEVEL_3, LEVEL_2, 1
    FILL_ENTRIES LEVEL_2, PAGE_ENTRIES, MAPPED_BYTES / PAGE_BYTES / 512
    FILL_ENTRIES PAGE_ENTRIES, 0, MAPPED_BYTES / PAGE_BYTES
    mov         eax, LEVEL_4
    mov         cr3, eax
    mov         eax, 1 << 5 | 1 << 9 | 1 << 18 ; PAE, OSFXSR, OSXSAVE
    mov         cr4, eax
    xor         edx, edx
    xor         ecx, ecx
    mov         eax, 0xe7               ; XCR0: every vector and mask register
    xsetbv
    mov         ecx, 0xc0000080         ; EFER
    mov         eax, 1 << 8             ; long mode
    wrmsr
    mov         eax, 0x80000033         ; and paging
    mov         cr0, eax
    jmp         0x18:SEGMENTS + long_mode - segments

bits 64
long_mode:
    mov         esp, STACK_TOP
    mov         eax, PROGRAM
    call        rax
    times 256 - ($ - segments) db 0     ; fails if the copied part outgrows the copy

    times 0xfff0 - ($ - $$) db 0
bits 16
    jmp         near real_mode
    times 0x10000 - ($ - $$) db 0
