; A kernel with the header of code object version 2.
; llvm-mc-22 -triple=amdgcn-mesa-mesa3d -mcpu=gfx803 -filetype=obj header.s -o header.o
.amdgpu_hsa_kernel old
old:
.amd_kernel_code_t
  kernarg_segment_byte_size = 24
  workitem_vgpr_count = 9
  enable_sgpr_kernarg_segment_ptr = 1
.end_amd_kernel_code_t
s_endpgm
