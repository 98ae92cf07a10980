; Five kinds of loop. Try: scev loops docs/examples/loops.ll --set %n=10
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; A constant count. Clears every other element of a[200].
define void @clear(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %even = mul nuw nsw i64 %i, 2
  %at = getelementptr inbounds i32, ptr %a, i64 %even
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A count that depends on a parameter. Adds %step to %start, %n times and at least once.
define i32 @advance(i32 %start, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %sum.next, %loop ]
  %sum.next = add nsw i32 %sum, %step
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ %sum.next, %loop ]
  ret i32 %result
}

; A nest. Clears the lower triangle of an 8 by 8 matrix.
define void @triangle(ptr %matrix) {
entry:
  br label %rows
rows:
  %row = phi i64 [ 0, %entry ], [ %row.next, %row.done ]
  br label %cells
cells:
  %column = phi i64 [ 0, %rows ], [ %column.next, %cells ]
  %at = getelementptr inbounds [8 x i32], ptr %matrix, i64 %row, i64 %column
  store i32 0, ptr %at
  %column.next = add nuw nsw i64 %column, 1
  %more.cells = icmp ult i64 %column, %row
  br i1 %more.cells, label %cells, label %row.done
row.done:
  %row.next = add nuw nsw i64 %row, 1
  %more.rows = icmp ult i64 %row.next, 8
  br i1 %more.rows, label %rows, label %exit
exit:
  ret void
}

; A bound. Looks for %key in a[64], and may stop early.
define i1 @contains(ptr %a, i32 %key) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %element = load i32, ptr %at
  %found = icmp eq i32 %element, %key
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %exit
exit:
  ret i1 %found
}

; A count with a condition. The 8-bit counter never reaches an %n above 255.
define void @narrow(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %wide = zext i8 %next to i32
  %more = icmp ult i32 %wide, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
