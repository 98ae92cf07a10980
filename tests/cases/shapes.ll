; Control flow, memory and near misses in IR.
target triple = "x86_64-unknown-linux-gnu"

@size = constant i32 12
@sizes = constant [2 x i32] [i32 3, i32 40]
@variable = global i32 12
@replaceable = weak constant i32 12

define void @constant_global() {
entry:
  %n = load i32, ptr @size
  br label %loop
loop: ;? 12
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @constant_element_read_each_trip() {
entry:
  br label %loop
loop: ;? 40
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @anything()
  %at = getelementptr [2 x i32], ptr @sizes, i64 0, i64 1
  %n = load i32, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @globals_that_are_not_constant() {
entry:
  %a = load i32, ptr @variable
  %b = load i32, ptr @replaceable
  %n = add nsw i32 %a, %b
  br label %loop
loop: ;? reads max(%a + %b, 1) | %a=100,%b=7 -> 107
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @call_may_change_the_bound() {
entry:
  br label %loop
loop: ;? reason call-may-change-bound
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @anything()
  %n = load i32, ptr @variable
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Stock ScalarEvolution gives %n, because the loop "must" end.
define void @rests_on_progress(i32 %n) mustprogress {
entry:
  br label %loop
loop: ;? assumes condition | %n=255 -> 256 | %n=256 -> hangs | max 256
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp ult i32 %wide, %n
  br i1 %more, label %body, label %exit
body:
  %next = add i8 %i, 1
  br label %loop
exit:
  ret void
}

define void @two_latches(ptr %p) {
entry:
  br label %loop
loop: ;? 11
  %i = phi i32 [ 0, %entry ], [ %next, %body ], [ %next, %other ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, 10
  br i1 %more, label %body, label %exit
body:
  %flag = load volatile i1, ptr %p
  br i1 %flag, label %loop, label %other
other:
  br label %loop
exit:
  ret void
}

define void @short_circuit(i32 %n) {
entry:
  br label %loop
loop: ;? max 9 | %n=3 -> 4 | %n=-1 -> 1 | %n=50 -> 9
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %first = icmp slt i32 %i, 8
  br i1 %first, label %right, label %join
right:
  %second = icmp slt i32 %i, %n
  br label %join
join:
  %both = phi i1 [ false, %loop ], [ %second, %right ]
  br i1 %both, label %body, label %exit
body:
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

define void @leaves_by_switch() {
entry:
  br label %loop
loop: ;? 8
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  switch i32 %i, label %loop [ i32 20, label %exit
                               i32 7, label %exit ]
exit:
  ret void
}

define void @triangle(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %outer, label %exit
outer: ;? reads %n | %n=0 -> 0
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner: ;? reads %i + 1 | %n=10 -> total 55 | %n=10 -> max 10 | %i=4 -> 5
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add nsw i32 %j, 1
  %again = icmp slt i32 %j, %i
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @steps_over(i32 %n) {
entry:
  br label %loop
loop: ;? assumes condition | %n=10 -> 6 | %n=7 -> endless | %n=-2 -> 2147483648
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @bound_from_other_operations(i32 %a, i32 %b) {
entry:
  %n = xor i32 %a, %b
  br label %loop
loop: ;? reads max(%n, 1) | %a=12,%b=5 -> 9 | %n=3 -> 3
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @irreducible(i1 %side, i1 %more) {
entry:
  br i1 %side, label %left, label %right
left: ;? reason irreducible
  br label %right
right:
  br i1 %more, label %left, label %exit
exit:
  ret void
}

define void @no_exit() {
entry:
  br label %loop
loop: ;? endless | reason no-exit
  br label %loop
}

declare void @anything()

define void @flag_from_a_dead_block(i32 %n) {
entry:
  br label %loop
loop: ;? unknown
  %j = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %j, 5
  br i1 %more, label %latch, label %exit
dead:
  br label %latch
latch:
  %k = phi i32 [ %n, %loop ], [ poison, %dead ]
  %next = add nsw i32 %k, 1
  br label %loop
exit:
  ret void
}

; With %c false, the poison in %small is never used, and the second loop may run any number of times.
define void @poison_that_is_not_chosen(ptr %p, i1 %c) {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %small = phi i8 [ 0, %entry ], [ %small.next, %first ]
  %small.next = add nsw i8 %small, 50
  %i.next = add nsw i32 %i, 1
  %limit = load volatile i32, ptr %p
  %more = icmp slt i32 %i.next, %limit
  br i1 %more, label %first, label %between
between:
  %wide = sext i8 %small.next to i32
  %n = select i1 %c, i32 %wide, i32 %i.next
  br label %second
second: ;? assumes no-signed-overflow
  %j = phi i32 [ 0, %between ], [ %j.next, %second ]
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %j.next, %n
  br i1 %again, label %second, label %exit
exit:
  ret void
}

; Poison in a table is no read beyond it. Frozen, it may be any state.
@with_poison = private constant [4 x i8] [i8 0, i8 0, i8 1, i8 poison]
define void @table_with_poison() {
entry:
  br label %loop
loop: ;? runs 10
  %state = phi i8 [ 3, %entry ], [ %next, %loop ]
  %any = freeze i8 %state
  %masked = and i8 %any, 3
  %at = getelementptr [4 x i8], ptr @with_poison, i64 0, i8 %masked
  %next = load i8, ptr %at
  %again = icmp ne i8 %masked, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Each of the two tests has a bound under a condition, and the conditions exclude each other.
define void @conditions_that_exclude_each_other(i64 %a) {
entry:
  %small = trunc i64 %a to i8
  %size = call i8 @llvm.abs.i8(i8 %small, i1 false)
  br label %loop
loop: ;? runs 7
  %i = phi i8 [ %size, %entry ], [ %half, %loop ]
  %half = ashr i8 %i, 1
  %some = icmp ugt i8 %half, 0
  %other = icmp ne i8 %half, -1
  %again = and i1 %some, %other
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The branch is always taken, but %inner is not in scope at the loop.
define void @start_from_a_sure_branch(i8 %a, ptr %p) {
entry:
  %wide = zext i8 %a to i32
  %small = icmp slt i32 %wide, 1000
  br i1 %small, label %taken, label %join
taken:
  %inner = load i32, ptr %p
  br label %join
join:
  %n = phi i32 [ %inner, %taken ], [ 7, %entry ]
  br label %loop
loop: ;? reads max(%n, 1)
  %i = phi i32 [ 0, %join ], [ %i.next, %loop ]
  %i.next = add nsw i32 %i, 1
  %again = icmp slt i32 %i.next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
