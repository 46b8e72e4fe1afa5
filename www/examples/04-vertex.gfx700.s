; Vertex shader with a typed fetch
; Scales and moves a 2D position.
; s[0:3] is the vertex buffer, s[4:7] the
; constants, v0 the vertex's index.
tbuffer_load_format_xy v[1:2], v0, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_FLOAT] idxen ; <-
s_buffer_load_dwordx4 s[8:11], s[4:7], 0x4
v_mov_b32 v5, 0
v_mov_b32 v6, 1.0
s_waitcnt vmcnt(0) lgkmcnt(0)
v_mov_b32 v3, s10
v_mov_b32 v4, s11
v_mac_f32 v3, s8, v1
v_mac_f32 v4, s9, v2
exp pos0 v3, v4, v5, v6 done
exp param0 v1, v2, off, off
s_endpgm
