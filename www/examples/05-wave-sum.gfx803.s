; Sum over a wave with DPP
; --set v0=f32:1,2,...
; Adds v0 over all 64 lanes, into s0.
; A DPP read needs two wait states
; after its register was written.
s_nop 1
v_add_f32 v0, v0, v0 row_shr:1 bound_ctrl:1 ; <-
s_nop 1
v_add_f32 v0, v0, v0 row_shr:2 bound_ctrl:1
s_nop 1
v_add_f32 v0, v0, v0 row_shr:4 bound_ctrl:1
s_nop 1
v_add_f32 v0, v0, v0 row_shr:8 bound_ctrl:1
s_nop 1
v_add_f32 v0, v0, v0 row_bcast:15 row_mask:0xa
s_nop 1
v_add_f32 v0, v0, v0 row_bcast:31 row_mask:0xc
v_readlane_b32 s0, v0, 63
s_endpgm
