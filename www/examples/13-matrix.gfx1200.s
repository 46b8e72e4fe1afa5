; Matrix product on RDNA 4
; --arg f16[512]:1,2,3
; --arg f32[256]:0
; --set s[0:1]=args
; Multiplies two 16x16 matrices of halves.
s_load_b128 s[4:7], s[0:1], 0x0
v_lshlrev_b32 v1, 4, v0
v_lshlrev_b32 v2, 5, v0
s_wait_kmcnt 0x0
global_load_b128 v[4:7], v1, s[4:5] th:TH_LOAD_NT ; <-
global_load_b128 v[8:11], v1, s[4:5] offset:512
s_wait_loadcnt 0x0
v_wmma_f32_16x16x16_f16 v[12:19], v[4:7], v[8:11], 0
global_store_b128 v2, v[12:15], s[6:7]
global_store_b128 v2, v[16:19], s[6:7] offset:16
s_endpgm
