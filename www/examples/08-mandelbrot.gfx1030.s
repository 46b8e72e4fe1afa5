; Mandelbrot set in wave32
; --grid 256,192
; --group 32
; --arg zeros:196608
; --set s[4:5]=args
; --set s2=group.x
; --set s3=group.y
; Draws 256 by 192 pixels, 32 in a group.
; s[4:5] points at the picture's address.
; s2 and s3 are the group's x and y.
  s_load_dwordx2 s[4:5], s[4:5], 0x0
  v_lshl_add_u32 v7, s2, 5, v0
; c is v[0:1]. v5 counts the steps.
  v_cvt_f32_u32 v0, v7
  v_cvt_f32_u32 v1, s3
  v_mul_f32 v0, 0.0125, v0
  v_mul_f32 v1, 0.0125, v1
  v_add_f32 v0, -2.25, v0
  v_add_f32 v1, -1.2, v1
  v_mov_b32 v2, 0
  v_mov_b32 v3, 0
  v_mov_b32 v5, 0
  s_mov_b32 s0, exec_lo
  s_movk_i32 s1, 255
again:
  v_fma_f32 v4, -v3, v3, v0
  v_add_f32 v6, v2, v2
  v_fma_f32 v3, v6, v3, v1
  v_fma_f32 v2, v2, v2, v4
  v_add_nc_u32 v5, 1, v5
  v_mul_f32 v4, v2, v2
  v_fmac_f32 v4, v3, v3
  v_cmp_gt_f32 vcc_lo, 4.0, v4 ; <-
  s_and_b32 exec_lo, exec_lo, vcc_lo
  s_cbranch_execz done
  s_sub_u32 s1, s1, 1
  s_cbranch_scc0 again
done:
  s_mov_b32 exec_lo, s0
; Each step adds some blue, green and red.
  v_mul_u32_u24 v5, 0x0c0602, v5
  v_lshl_add_u32 v7, s3, 8, v7
  v_lshlrev_b32 v7, 2, v7
  s_waitcnt lgkmcnt(0)
  global_store_dword v7, v5, s[4:5]
  s_endpgm
