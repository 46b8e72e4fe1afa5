; SAXPY kernel
; --grid 256
; --group 64
; --arg f32[256]:0,1,...
; --arg f32[256]:100
; --arg f32:0.5
; --arg u32:200
; --set s[4:5]=args
; --set s6=group
; y[i] += a * x[i], in groups of 64.
; s[4:5] points at x, y, a and n.
; s6 is the group, v0 the item in it.
  s_load_dwordx4 s[0:3], s[4:5], 0x0
  s_load_dwordx2 s[8:9], s[4:5], 0x10
  v_lshl_add_u32 v0, s6, 6, v0 ; <-
  s_waitcnt lgkmcnt(0)
  v_cmp_gt_u32 vcc, s9, v0
  s_and_saveexec_b64 s[10:11], vcc
  s_cbranch_execz done
  v_lshlrev_b32 v0, 2, v0
  global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[2:3]
  s_waitcnt vmcnt(0)
  v_fma_f32 v2, s8, v1, v2
  global_store_dword v0, v2, s[2:3]
done:
  s_endpgm
