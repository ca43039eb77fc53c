; passes: sroa
; rewrites: promoted
; A value that may be `undef` is stored twice, so the load may use its register twice.
; check-not: %pair = alloca

declare void @fill(ptr)

define { i32, i32 } @f() {
  %seed = alloca i32
  %pair = alloca { i32, i32 }
  call void @fill(ptr %seed)
  %x = load i32, ptr %seed
  store i32 %x, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %second
  %both = load { i32, i32 }, ptr %pair
  ret { i32, i32 } %both
}
