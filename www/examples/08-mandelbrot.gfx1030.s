; Mandelbrot loop in wave32
; c is v[0:1]. v5 counts the steps.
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
  s_endpgm
