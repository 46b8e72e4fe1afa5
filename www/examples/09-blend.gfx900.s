; Alpha blend in packed halves
; --set v0=f16x2:1,0.5
; --set v1=f16x2:0,0.25
; --set v2=f16x2:0,0
; --set v3=f16x2:1,1
; Blends the colour in v[0:1] over v[2:3].
; Each holds red, green, then blue, alpha.
v_pk_add_f16 v4, v0, v2 neg_lo:[0,1] neg_hi:[0,1]
v_pk_add_f16 v5, v1, v3 neg_lo:[0,1] neg_hi:[0,1]
v_pk_fma_f16 v2, v4, v1, v2 op_sel:[0,1,0] ; <-
v_pk_fma_f16 v3, v5, v1, v3 op_sel:[0,1,0]
exp mrt0 v2, v2, v3, v3 done compr vm
s_endpgm
