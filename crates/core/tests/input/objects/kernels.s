; Two kernels, a function in a section of its own, a table, and a pointer to that. The files made from it:
;   llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -mattr=-xnack -filetype=obj kernels.s -o kernels.o
;   ld.lld-22 -shared kernels.o -o kernels.co
;   clang-offload-bundler-22 --type=o --input=/dev/null --input=gfx1030.co --input=kernels.co --output=plain.bundle \
;     --targets=host-x86_64-unknown-linux-gnu-,hipv4-amdgcn-amd-amdhsa--gfx1030,hipv4-amdgcn-amd-amdhsa--gfx900:xnack-
; zstd.bundle is the same with --compress, and zlib.bundle has that header, with method 0, before a zlib stream.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900:xnack-"
	.amdhsa_code_object_version 5

.macro kernel name
	.globl \name
	.p2align 8
	.type \name,@function
\name:
.endm

.macro address_of symbol
	s_getpc_b64 s[6:7]
	s_add_u32 s6, s6, \symbol@rel32@lo+4
	s_addc_u32 s7, s7, \symbol@rel32@hi+12
.endm

	.text
kernel _Z4fillPfi
	address_of table
	s_load_dword s0, s[6:7], 0x4
	address_of twice
	s_swappc_b64 s[30:31], s[6:7]
	s_endpgm
	.size _Z4fillPfi, .-_Z4fillPfi

kernel idle
	s_sleep 7
	s_endpgm
	.size idle, .-idle

	.section .text.twice,"ax",@progbits
	.p2align 6
	.type twice,@function
twice:
	address_of table
	v_add_f32 v0, v0, v0
	s_setpc_b64 s[30:31]
	.size twice, .-twice

	.rodata
	.type table,@object
table:
	.long 0x11111111, 0x22222222, 0x33333333
	.size table, 12

	.p2align 6
	.amdhsa_kernel _Z4fillPfi
		.amdhsa_group_segment_fixed_size 256
		.amdhsa_kernarg_size 12
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr 5
		.amdhsa_next_free_sgpr 32
	.end_amdhsa_kernel
	.amdhsa_kernel idle
		.amdhsa_next_free_vgpr 0
		.amdhsa_next_free_sgpr 0
	.end_amdhsa_kernel

	.data
	.globl pointer
	.p2align 3
	.type pointer,@object
pointer:
	.quad table+8
	.size pointer, 8

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx900:xnack-
amdhsa.kernels:
  - .name: _Z4fillPfi
    .symbol: _Z4fillPfi.kd
    .args:
      - { .name: out, .type_name: 'float*', .offset: 0, .size: 8, .value_kind: global_buffer, .is_const: false }
      - { .offset: 8, .size: 4, .value_kind: by_value }
    .group_segment_fixed_size: 256
    .private_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 12
    .max_flat_workgroup_size: 1024
    .sgpr_count: 38
    .vgpr_count: 5
    .wavefront_size: 64
  - .name: idle
    .symbol: idle.kd
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .kernarg_segment_align: 4
    .kernarg_segment_size: 0
    .max_flat_workgroup_size: 64
    .sgpr_count: 6
    .vgpr_count: 0
    .wavefront_size: 64
...
	.end_amdgpu_metadata
