; Butterfly maximum, with a macro
; Leaves the largest v0 of each 32 lanes
; in all of them.
.macro step distance
  ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,\distance)
  s_waitcnt lgkmcnt(0)
  v_max_f32 v0, v0, v1
.endm

step 1 ; <-
step 2
step 4
step 8
step 16
s_endpgm
