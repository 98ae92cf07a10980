target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, double }

define i32 @element(ptr %p, i64 %i, i64 %j, i32 %narrow) {
  %row = getelementptr [3 x i32], ptr %p, i64 %i
  %cell = load i32, ptr %row
  %field = getelementptr %pair, ptr %p, i64 0, i32 0
  store i32 %cell, ptr %field
  %quotient = udiv i32 %cell, %narrow
  %zeros = call i32 @llvm.ctlz.i32(i32 %quotient, i1 false)
  ret i32 %zeros
}

define void @extensions(ptr %p, ptr %q, ptr %r) {
  %once = load i8, ptr %p
  %folded = sext i8 %once to i32
  %twice = load i8, ptr %q
  %shared = sext i8 %twice to i32
  store i8 %twice, ptr %p
  %other = load i8, ptr %r
  %wide = sext i8 %other to i64
  ret void
}

define <8 x i32> @vectors(<8 x i32> %a, <8 x i32> %b) #0 {
  %product = mul <8 x i32> %a, %b
  ret <8 x i32> %product
}

declare i32 @llvm.ctlz.i32(i32, i1 immarg)

attributes #0 = { "target-cpu"="haswell" "target-features"="+avx2" }
