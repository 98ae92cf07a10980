#include "protocol/queries.h"
#include "protocol/uri.h"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace scevd;

namespace {

QueryParams paramsOf(const char *text) { return Json::parse(text).get<QueryParams>(); }

} // namespace

TEST_CASE("a path survives its URI") {
  CHECK(pathToUri("/a b/é%#.ll") == "file:///a%20b/%C3%A9%25%23.ll");
  CHECK(uriToPath("file:///a%20b/%C3%A9%25%23.ll").value() == "/a b/é%#.ll");
  CHECK(uriToPath("file://localhost/a+b.ll").value() == "/a+b.ll");
  CHECK(uriToPath("file:/a.ll").value() == "/a.ll");
  for (const char *other : {"untitled:a", "file://elsewhere/a.ll", "file:///a%00.ll", "a.ll"})
    CHECK_FALSE(uriToPath(other).has_value());
}

TEST_CASE("numbers in params may be integers or strings") {
  const QueryParams params = paramsOf(
      R"({"bindings": {"%n": -4, "%m": "5"}, "iteration": 7, "operands": {"1": 4}, "budget": 4294967295})");
  CHECK(params.bindings == Bindings{{"%n", "-4"}, {"%m", "5"}});
  CHECK(params.iteration == "7");
  CHECK(params.operands.at(1) == "4");
  CHECK(params.budget == 4294967295U);
}

TEST_CASE("params of the wrong shape are refused by name") {
  CHECK_THROWS_WITH(paramsOf(R"({"position": {"line": -1}})"),
                    "position: line: expected a whole number from 0 to 4294967295, not -1");
  for (const char *bad : {R"({"budget": -1})", R"({"budget": 1.5})", R"({"budget": 4294967296})",
                          R"({"bindings": {"n": 0.5}})", R"({"operands": {"x": "1"}})",
                          R"({"scope": "world"})", R"({"function": 3})", "[]"})
    CHECK_THROWS_AS(paramsOf(bad), JsonShapeError);
}

TEST_CASE("the model has the wire's spelling") {
  const Json json =
      TripCount{.kind = CountKind::Exact, .exact = Formula{"n", {}, {{"n", 8, false}}}};
  CHECK(json.at("kind") == "exact");
  CHECK(json.at("max").is_null());
  CHECK(json.at("exact").at("variables").at(0).at("signed") == false);
  CHECK(Json(json.get<TripCount>()) == json);
  CHECK(serialize("caf\xE9") == "\"caf\xEF\xBF\xBD\"");
}
