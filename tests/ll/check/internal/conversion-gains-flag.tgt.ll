define float @f(i32 %x) {
%r = call nsz float @llvm.nvvm.i2f.rn(i32 %x)
ret float %r
}

