s_endpgn
s_nop 0
