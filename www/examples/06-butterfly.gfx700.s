; Butterfly maximum, with a macro
; --set v0=f32:3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3,2,3,8,4,6,2,6,4,3,3,8,32,7,9,5,0,2,8,8,4,1,9,7,1,6,9,39,9,3,7,5,1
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
