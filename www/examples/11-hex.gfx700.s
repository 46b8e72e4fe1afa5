; The same hex on every generation
; --set v1=f32:0,1,...
; --set v2=f32:0.5
; --set s[4:5]=args
; --arg f32:0,0,0,0,2,2,2,2
06000501
7e020280
c0800504
bf8c007f
d2960001 23c80501
bf810000
