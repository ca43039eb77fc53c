; run: scripted
; A marker on poison does nothing, so poison may not become an object there: the target kills %slot before its use.
declare void @reads(ptr)

define void @ended() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr poison) ; refuted: call void @llvm.lifetime.end.p0(ptr %slot)
  call void @reads(ptr %slot)
  ret void
}
