; Two kernels of different wave sizes, and the note by which the first code objects name their processor.
; llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj two-waves.s -o two-waves.o
.text
wide:   v_cmp_eq_u32 vcc_lo, v0, v1
narrow: v_cmp_eq_u32 vcc_lo, v0, v1

.rodata
.macro descriptor name, properties
.type \name\().kd, @object
\name\().kd:
.zero 56
.quad \properties
.endm
descriptor wide, 0
descriptor narrow, 0x400

.section .note.isa, "a", @note
.long 4, 26, 3
.asciz "AMD"
.short 4, 7
.long 8, 0, 0
.asciz "AMD", "AMDGPU"
