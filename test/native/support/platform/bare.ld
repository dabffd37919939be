/* A flat image, which boot.asm copies to just after the page of arguments and calls. */
ENTRY(Entry)
SECTIONS {
  . = 0x101000;
  .text : { KEEP(*(.entry)) *(.text*) }
  .rodata : { *(.rodata*) }
  .init_array : { constructors_start = .; KEEP(*(.init_array*)) constructors_end = .; }
  .data : { *(.data*) *(.got*) }
  .bss : { *(.bss*) }
  ASSERT(. <= 64M, "boot.asm maps only 64 MiB")
  /DISCARD/ : { *(.eh_frame*) *(.note*) }
}
