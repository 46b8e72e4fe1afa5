v_fma_f32 v1, -v1, s2, 1.0

v_cmp_eq_u32 vcc, v0, v1
