v_mov_b32 v2, v1
