; expect: proved
; The attributes that `opt -O3` infers for a load and a store are all true
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in, align 4
  store i32 %x, ptr addrspace(1) %out, align 4
  ret void
}
define void @tgt(ptr addrspace(1) readonly captures(none) %in, ptr addrspace(1) writeonly captures(none) %out) mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) {
  %x = load i32, ptr addrspace(1) %in, align 4
  store i32 %x, ptr addrspace(1) %out, align 4
  ret void
}
