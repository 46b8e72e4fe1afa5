; Histogram in local memory
; --grid 1024
; --group 256
; --set v1=u32:3,1,4,1,5,9,2,6
; --set s[0:3]=u32[256]:0
; A group of 256 counts the low bytes of v1.
; s[0:3] is the output, v0 the item.
s_mov_b32 m0, -1
v_lshlrev_b32 v0, 2, v0
v_mov_b32 v2, 0
ds_write_b32 v0, v2
s_waitcnt lgkmcnt(0)
s_barrier
v_mov_b32 v3, 4
v_mul_u32_u24_sdwa v1, v3, v1 src1_sel:BYTE_0 ; <-
v_mov_b32 v2, 1
ds_add_u32 v1, v2
s_waitcnt lgkmcnt(0)
s_barrier
ds_read_b32 v2, v0
s_waitcnt lgkmcnt(0)
buffer_atomic_add v2, v0, s[0:3], 0 offen
s_endpgm
