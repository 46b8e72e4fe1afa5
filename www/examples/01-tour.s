; A tour of the differences
; --arg u32:0,0,0,0
; --arg f32[64]:0,1,...
; --arg f32:-2
; --arg u32:0
; --set s[4:5]=args
s_load_dwordx4 s[0:3], s[4:5], 0x10
v_lshlrev_b32 v0, 2, v0
s_waitcnt lgkmcnt(0)
v_add_co_u32 v2, vcc, s0, v0
v_mov_b32 v3, s1
v_addc_co_u32 v3, vcc, 0, v3, vcc
flat_load_dword v1, v[2:3]
s_waitcnt vmcnt(0) lgkmcnt(0)
v_mul_f32 v1, 0.15915494, v1
v_fma_f32 v1, -v1, s2, 1.0 ; <-
v_ceil_f16 v1, v1
scratch_store_dword v0, v1, off offset:16
s_endpgm
