; run: check
; verdict: unknown | refuted | bounded
; The short version lacks the store to @s, which threads in the long one read.
target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global i32 undef
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
define ptx_kernel void @src(ptr %p, ptr %out, ptr %flag, i32 %key) {
entry:
  %n = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %h1
h1:
  %i1 = phi i32 [0, %entry], [%j1, %l1]
  store volatile i32 %i1, ptr %p
  %late1 = icmp uge i32 %i1, 10
  br i1 %late1, label %rd1, label %l1
rd1:
  %f1 = load atomic i32, ptr %flag acquire, align 4
  %ok1 = icmp eq i32 %f1, 1
  br i1 %ok1, label %rr1, label %l1
rr1:
  %v1 = load i32, ptr addrspace(3) @s
  store volatile i32 %v1, ptr %out
  br label %l1
l1:
  %j1 = add i32 %i1, 1
  %c1 = icmp ult i32 %j1, %n
  br i1 %c1, label %h1, label %e1
e1:
  %hh1 = mul i32 %key, -1640531535
  %h21 = lshr i32 %hh1, 13
  %h31 = xor i32 %h21, %hh1
  %h41 = icmp eq i32 %h31, 305419896
  %z1 = icmp eq i32 %n, 0
  %w1 = and i1 %z1, %h41
  br i1 %w1, label %wr1, label %x1
wr1:
  store i32 42, ptr addrspace(3) @s
  store atomic i32 1, ptr %flag release, align 4
  br label %x1
x1:
  ret void
}
define ptx_kernel void @tgt(ptr %p, ptr %out, ptr %flag, i32 %key) {
entry:
  %n = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %small = icmp ule i32 %n, 2
  br i1 %small, label %h4, label %h1
h1:
  %i1 = phi i32 [0, %entry], [%j1, %l1]
  store volatile i32 %i1, ptr %p
  %late1 = icmp uge i32 %i1, 10
  br i1 %late1, label %rd1, label %l1
rd1:
  %f1 = load atomic i32, ptr %flag acquire, align 4
  %ok1 = icmp eq i32 %f1, 1
  br i1 %ok1, label %rr1, label %l1
rr1:
  %v1 = load i32, ptr addrspace(3) @s
  store volatile i32 %v1, ptr %out
  br label %l1
l1:
  %j1 = add i32 %i1, 1
  %c1 = icmp ult i32 %j1, %n
  br i1 %c1, label %h1, label %e1
e1:
  %hh1 = mul i32 %key, -1640531535
  %h21 = lshr i32 %hh1, 13
  %h31 = xor i32 %h21, %hh1
  %h41 = icmp eq i32 %h31, 305419896
  %z1 = icmp eq i32 %n, 0
  %w1 = and i1 %z1, %h41
  br i1 %w1, label %wr1, label %x1
wr1:
  store i32 42, ptr addrspace(3) @s
  store atomic i32 1, ptr %flag release, align 4
  br label %x1
x1:
  ret void
h4:
  %i4 = phi i32 [0, %entry], [%j4, %h4]
  %j4 = add i32 %i4, 1
  %c4 = icmp ult i32 %j4, %n
  br i1 %c4, label %h4, label %h3
h3:
  %i3 = phi i32 [0, %h4], [%j3, %l3]
  store volatile i32 %i3, ptr %p
  br label %l3
l3:
  %j3 = add i32 %i3, 1
  %c3 = icmp ult i32 %j3, %n
  br i1 %c3, label %h3, label %e3
e3:
  %hh3 = mul i32 %key, -1640531535
  %h23 = lshr i32 %hh3, 13
  %h33 = xor i32 %h23, %hh3
  %h43 = icmp eq i32 %h33, 305419896
  %z3 = icmp eq i32 %n, 0
  %w3 = and i1 %z3, %h43
  br i1 %w3, label %wr3, label %x3
wr3:
  store atomic i32 1, ptr %flag release, align 4
  br label %x3
x3:
  ret void
}
