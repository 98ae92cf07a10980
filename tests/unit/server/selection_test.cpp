#include "server/documents/position_encoding.h"
#include "server/queries/selection.h"
#include "tests/unit/outline/sample.h"

#include <doctest/doctest.h>

using namespace scevd;

TEST_CASE("a function answers to its IR name and its demangled names") {
  for (const char *name : {"_ZN2ns3sumIiEET_S1_", "int ns::sum<int>(int)", "ns::sum<int>(int)",
                           "ns::sum<int>", "ns::sum"})
    CHECK(namesFunction(name, "_ZN2ns3sumIiEET_S1_"));
  CHECK(namesFunction("demo::total", "_ZN4demo5total17h0123456789abcdefE"));
  CHECK(namesFunction("demo::total", "_RNvCs1234_4demo5total"));
  CHECK_FALSE(namesFunction("ns::su", "_ZN2ns3sumIiEET_S1_"));
}

TEST_CASE("only the functions in question are selected") {
  const Outline outline(sampleModule);
  const std::vector f{outline.find("@f").value()};
  CHECK(selectFunctions(outline, {}).size() == 2);
  CHECK(selectFunctions(outline, {.function = "f"}) == f);
  CHECK(selectFunctions(outline, {.position = Position{20, 0}}) == f);
  CHECK(selectFunctions(outline, {.name = "%v"}) == f);
  CHECK(selectFunctions(outline, {.function = "callee", .position = Position{20, 0}}).empty());
  CHECK_THROWS_AS(selectFunctions(outline, {.function = "table"}), BadQuestion);
  CHECK_THROWS_AS(selectFunctions(outline, {.name = "%loo"}), BadQuestion);
}

TEST_CASE("a position picks the deepest loop on its line") {
  const std::vector<Loop> loops{{.id = "outer", .range = Range{{1, 2}, {9, 1}}},
                                {.id = "same line", .depth = 2, .range = Range{{1, 20}, {2, 1}}},
                                {.id = "split",
                                 .depth = 2,
                                 .range = Range{{3, 0}, {8, 0}},
                                 .spans = {{{3, 0}, {5, 0}}, {{7, 0}, {8, 0}}}}};
  CHECK(loopAt(loops, {0, 0}) == nullptr);
  CHECK(loopAt(loops, {1, 3})->id == "outer");
  CHECK(loopAt(loops, {1, 25})->id == "same line");
  CHECK(loopAt(loops, {2, 50})->id == "same line");
  CHECK(loopAt(loops, {5, 0})->id == "outer");
  CHECK(loopAt(loops, {7, 0})->id == "split");
}

TEST_CASE("characters are counted in the client's encoding") {
  const Outline outline("é😀x\r\n");
  for (const auto &[encoding, character] : {std::pair{PositionEncoding::Utf8, 6U},
                                            {PositionEncoding::Utf16, 3U},
                                            {PositionEncoding::Utf32, 2U}}) {
    CHECK(toBytes(outline, {0, character}, encoding) == Position{0, 6});
    CHECK(fromBytes(outline, {0, 6}, encoding) == Position{0, character});
    CHECK(toBytes(outline, {0, 99}, encoding) == Position{0, 7});
  }
}
