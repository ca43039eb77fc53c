; run: opt --passes=dse --stats
; prints: 2 dse      NumDeadStores
; prints: 2 dse      NumPartialOverwrites
; prints: 1 dse      NumMergedStores
; prints: dse      MemorySSAWalkCount

define void @f(ptr %p, i64 %wide, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  store i64 0, ptr %p
  store i64 %wide, ptr %p
  store i32 %x, ptr %p, align 8
  store i32 %x, ptr %second
  ret void
}
