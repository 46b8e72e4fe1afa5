.macro rest n
	s_sleep \n
.endm
again:
	rest 1
	v_add_co_u32 v2, vcc, s0, v0
	v_pk_add_f16 v0, v1, v2
	s_load_dword s0, s[4:5], 0x10
	s_branch again
	.long f@abs32@lo+4
