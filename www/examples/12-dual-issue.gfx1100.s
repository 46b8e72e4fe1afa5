; Complex product in RDNA 3 pairs
; --set s[0:1]=f32[64]:1,2,...
; --set s2=f32:0
; --set s3=f32:1
; Multiplies each number by s2 + i * s3.
v_lshlrev_b32 v4, 3, v0
global_load_b64 v[0:1], v4, s[0:1]
s_waitcnt vmcnt(0)
v_dual_mul_f32 v2, s2, v0 :: v_dual_mul_f32 v3, s2, v1 ; <-
s_delay_alu instid0(VALU_DEP_1)
v_fma_f32 v2, -s3, v1, v2
v_fmac_f32 v3, s3, v0
global_store_b64 v4, v[2:3], s[0:1]
s_endpgm
