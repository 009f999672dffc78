// The reported size of each frame is what the running program allocates, and
// records survive linking, archives and LTO. An inline coroutine counts once,
// and two static ones of one name count twice.
//
// DEFINE: %{flags} =
// DEFINE: %{cxx} = %fermata_cxx -mllvm -fermata-report %{flags}
// DEFINE: %{compile} = %{cxx} -c %s -o %t.main.o && \
// DEFINE:   %{cxx} -c %S/Inputs/other_half.cpp -o %t.other.o
// DEFINE: %{link} = %stock_cxx %{flags} %t.main.o %t.other.o -o %t
// DEFINE: %{check} = %python %S/Inputs/same_sizes.py %fermata %t
//
// RUN: %{compile} && %{link} && %{check} %t
// RUN: cp %t.other.o %t.unoptimized.o
//
// REDEFINE: %{flags} = -O2 -g -ffunction-sections
// RUN: %{compile} && %{link} -Wl,--gc-sections && %{check} %t
// RUN: %{check} %t.main.o %t.other.o
// RUN: %{check} %t.main.o %t %t.other.o
// RUN: %{link} -fuse-ld=lld -Wl,--gc-sections,--icf=all && %{check} %t
// RUN: strip %t && %{check} %t
// RUN: rm -f %t.a && llvm-ar rc %t.a %t.main.o %t.other.o %s && %{check} %t.a
// RUN: rm %t.a && llvm-ar rcT %t.a %t.main.o %t.other.o && %{check} %t.a
// RUN: ld.lld -r %t.main.o %t.other.o -o %t.both.o && %{check} %t.both.o
//
// The section has no flags, so it is not loaded.
// RUN: llvm-readobj -S %t | FileCheck %s --check-prefix=SECTION
// SECTION: Name: .fermata
// SECTION-NEXT: Type: SHT_PROGBITS
// SECTION-NEXT: Flags [ (0x0)
//
// Where copies of an inline coroutine differ, the report has the largest.
// RUN: %fermata report %t.main.o %t.unoptimized.o --show in_both \
// RUN:   | FileCheck %s --check-prefix=MIXED
// MIXED: in_both() at
// MIXED-NEXT: 2{{[0-9][0-9]}} bytes
// MIXED-NEXT: Other translation units give it 1{{[0-9][0-9]}} bytes
// MIXED-NOT: in_both() at
//
// REDEFINE: %{flags} = -O2 -flto
// RUN: %{compile} && %{link} -fuse-ld=lld && %{check} %t
// RUN: %{check} %t.main.o %t.other.o
//
// REDEFINE: %{flags} = -O2 -flto=thin
// RUN: %{compile} && %{link} -fuse-ld=lld && %{check} %t
// RUN: rm %t.a && llvm-ar rc %t.a %t.main.o %t.other.o && %{check} %t.a

#include "Inputs/sizes.h"

[[gnu::noinline]] static Counted in_each() { co_return; }

[[gnu::noinline]] static Counted over_aligned() {
  alignas(128) char buffer[128];
  escape(buffer);
  co_await std::suspend_always{};
}

int main() {
  run("in_each()", in_each());
  run("in_both()", in_both());
  run("over_aligned()", over_aligned());
  run_other_half();
}
