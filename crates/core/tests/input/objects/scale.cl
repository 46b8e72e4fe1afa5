// The source of the code objects here. For each processor P:
//   clang-22 -target amdgcn-amd-amdhsa -mcpu=P -nogpulib -O2 -c scale.cl -o P.o && ld.lld-22 -shared P.o -o P.co
// Each .text file is that section of its object, from llvm-objcopy-22 --dump-section.
__constant float table[4] = {1, 2, 3, 5};
__attribute__((noinline)) float twice(float x) { return x * 2.5f; }
__kernel void scale(__global float *data, int count) {
  for (int i = __builtin_amdgcn_workitem_id_x(); i < count; i += 64) data[i] = twice(data[i]) * table[i & 3];
}
