define i32 @f(ptr dereferenceable(8) align 4 %p) {
ret i32 42
}

