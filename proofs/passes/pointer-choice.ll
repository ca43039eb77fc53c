; passes: simplifycfg,jump-threading,sroa,simplifycfg
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; `best = std::max(best, p[i])`. The load goes to each way, and the loop keeps its one latch.
; check: @largest
; check-not: alloca
; check: @copied
define i32 @largest(ptr %p, i32 %n) {
entry:
  %best = alloca i32
  store i32 0, ptr %best
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %at = getelementptr i32, ptr %p, i32 %i
  %old = load i32, ptr %best
  %new = load i32, ptr %at
  %less = icmp slt i32 %old, %new
  br i1 %less, label %take, label %join
take:
  br label %join
join:
  %chosen = phi ptr [ %at, %take ], [ %best, %loop ]
  %value = load i32, ptr %chosen
  store i32 %value, ptr %best
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr %best
  ret i32 %r
}

; `*out = c ? a : b`. A short block is copied whole.
; check-not: alloca
; check: @of_arguments
define void @copied(ptr %out, i1 %c, i64 %x, i64 %y) {
entry:
  %a = alloca i64
  %b = alloca i64
  store i64 %x, ptr %a
  store i64 %y, ptr %b
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %chosen = phi ptr [ %a, %then ], [ %b, %entry ]
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %chosen, i64 8, i1 false)
  ret void
}

; Nothing here calls it with an alloca, so one load is the cheapest.
; check: select i1 %c, ptr %a, ptr %b
define i32 @of_arguments(i1 %c, ptr %a, ptr %b) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %chosen = phi ptr [ %a, %then ], [ %b, %entry ]
  %r = load i32, ptr %chosen
  ret i32 %r
}
