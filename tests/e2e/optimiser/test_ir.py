"""Optimised IR, from Clang and from rustc."""

import pytest

from tests.support.compilers import run
from tests.support.daemon import Scev

C = """float sum(float *a,int n){ float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
void bump(unsigned char *a, unsigned long n) { for (unsigned long i = 0; i < n; i++) a[i] += 3; }
void kept(float *a, int n) {
#pragma clang loop unroll(disable) vectorize(disable) interleave(disable)
  for (int i = 0; i < (n & 7); i++) a[i] += 1;
}
"""
RUST = """#![crate_type = "lib"]
extern "C" { fn tick(v: u64); }
#[no_mangle] pub fn blend(d: &mut [f32], s: &[f32]) {for (x, y) in d.iter_mut().zip(s) {*x += y}}
#[no_mangle] pub fn closed(top: u64) { for k in 0..=top { unsafe { tick(k) } } }
#[no_mangle] pub fn spin(n: u32) { let mut i = 0; while i < n { unsafe { tick(0) } i += 1; } }
#[no_mangle] pub fn thirds(n: u64) { for k in (0..n).step_by(3) { unsafe { tick(k) } } }
"""
LANE = """define void @lane(i64 %top) {
start:
  br label %body
body:
  %k = phi i64 [ 0, %start ], [ %next, %body ]
  %v = insertelement <2 x i64> <i64 poison, i64 0>, i64 %k, i32 0
  %w = add <2 x i64> <i64 1, i64 0>, %v
  %next = extractelement <2 x i64> %w, i32 0
  %more = icmp ult i64 %next, %top
  br i1 %more, label %body, label %done
done:
  ret void
}
"""


@pytest.fixture
def loops(shared_daemon, tmp_path):
    scev = Scev(shared_daemon.socket)
    return lambda *options: scev.json("loops", tmp_path / "a.ll", *options)["loops"]


def trips(loops, function, *binding):
    (loop,) = loops("--function", function, *(("--set", *binding) if binding else ()))
    return int(loop["tripCount"]["exact"]["constant"])


def test_the_parts_of_a_loop_are_labelled(loops, tmp_path):
    (tmp_path / "a.c").write_text(C)
    flags = ["-O2", "--target=x86_64-linux-gnu", "-S", "-emit-llvm"]
    run("clang-22", *flags, tmp_path / "a.c", "-o", tmp_path / "a.ll")
    found = {(it["function"], it["role"]): it["tripCount"]["exact"]["text"] for it in loops()}
    assert found["sum", "unrolled-body"] == "floor(%1 / 8)"
    assert found["sum", "unrolled-remainder"] == "mod(%1, 8)"
    assert [role for name, role in found if name != "sum"] == [
        *("vector-body", "vector-epilogue", "scalar-remainder", None)
    ]


def test_rusts_loops_have_their_counts_and_the_users_places_and_names(loops, tmp_path):
    (tmp_path / "a.rs").write_text(RUST)
    run("rustc", "-g", "-O", "--emit=llvm-ir", tmp_path / "a.rs", "-o", tmp_path / "a.ll")
    places = {(it["function"], it["source"]["file"][-4:], it["source"]["line"]) for it in loops()}
    assert places == {
        (name, "a.rs", 3 + n) for n, name in enumerate(["blend", "closed", "spin", "thirds"])
    }
    variables = loops("--function", "blend")[0]["tripCount"]["exact"]["variables"]
    assert {it["sourceName"] for it in variables} == {"d.len()", "s.len()"}
    assert [trips(loops, "closed", f"top={top}") for top in (0, 9, -1)] == [1, 10, 2**64]
    assert [trips(loops, "thirds", f"n={n}") for n in (1, 9, 10)] == [1, 3, 4]


def test_a_debug_build_of_rust_gets_true_causes(loops, tmp_path):
    (tmp_path / "a.rs").write_text(RUST)
    run("rustc", "-g", "--emit=llvm-ir", tmp_path / "a.rs", "-o", tmp_path / "a.ll")
    assert trips(loops, "spin", "n=7") == 8
    reason = loops("--function", "closed")[0]["tripCount"]["reasons"][0]
    assert (reason["code"], "rustc -g -O" in reason["text"]) == ("unoptimized", True)


def test_a_counter_in_a_vectors_lane(loops, tmp_path):
    (tmp_path / "a.ll").write_text(LANE)
    assert [trips(loops, "lane", f"top={top}") for top in (0, 5)] == [1, 5]
