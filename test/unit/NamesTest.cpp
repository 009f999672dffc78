#include "Support/Names.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace fermata;

// The debugger scripts are tested on the same list.
TEST(Names, AreShortenedAsListed) {
  SmallString<128> Path(sys::path::parent_path(__FILE__));
  sys::path::append(Path, "..", "support", "names.txt");
  auto File = MemoryBuffer::getFile(Path);
  ASSERT_TRUE(File);
  SmallVector<StringRef> Lines;
  (*File)->getBuffer().split(Lines, '\n', -1, /*KeepEmpty=*/false);
  ASSERT_FALSE(Lines.empty());
  for (size_t N = 0; N + 1 < Lines.size(); N += 2)
    EXPECT_EQ(shortName(Lines[N]), Lines[N + 1].ltrim());
}

TEST(Names, BareOnesHaveNoLists) {
  EXPECT_EQ(bareName("Task app::Cache<int>::get<app::Key>(long) const"),
            "app::Cache::get");
  EXPECT_EQ(bareName("f(int)::$_0::operator()() const"), "f::$_0::operator()");
}

TEST(Names, SurviveUnbalancedText) {
  for (StringRef Text : {"f(", "f<(", "(>>>", "operator(", "(operator", "( "})
    EXPECT_FALSE(shortName(Text).empty());
}
