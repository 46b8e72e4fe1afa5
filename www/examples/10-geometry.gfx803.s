; Hardware registers and messages
; Flushes f32 denormals, writes one value
; to the ring in s[0:3], and emits a vertex.
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0 ; <-
s_getreg_b32 s6, hwreg(HW_REG_HW_ID, 0, 4)
v_cvt_f32_u32 v0, s6
buffer_store_dword v0, off, s[0:3], s4 glc slc
s_mov_b32 m0, s5
s_waitcnt vmcnt(0) expcnt(0)
s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)
s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
s_endpgm
