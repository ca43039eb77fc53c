; run: opt --passes= --emit=ptx
; Under its own name, ptxas would call this function for the division too.
; check: _$___cuda_sm20_div_s64(

target triple = "nvptx64-nvidia-cuda"
define internal i64 @__cuda_sm20_div_s64(i64 %a, i64 %b) noinline {
%r = xor i64 %a, %b
ret i64 %r
}
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%x = load volatile i64, ptr addrspace(1) %q
%y = load volatile i64, ptr addrspace(1) %q
%z = sdiv i64 %x, %y
store volatile i64 %z, ptr addrspace(1) %p
%w = call i64 @__cuda_sm20_div_s64(i64 %x,i64 %y)
store volatile i64 %w, ptr addrspace(1) %p

ret void
}

