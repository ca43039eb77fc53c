; run: scripted
; The index is 1, but not plainly so. A struct's index must stay a constant when the source's term takes over.
define ptr @field(ptr %p, i32 noundef %x) {
  %odd = or i32 %x, 1
  %one = and i32 %odd, 1
  %second = getelementptr [2 x i32], ptr %p, i32 0, i32 %one ; proved: %second = getelementptr { i32, i32 }, ptr %p, i32 0, i32 1
  ret ptr %second
}
