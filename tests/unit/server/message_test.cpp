#include "server/rpc/message.h"
#include "server/workers/job.h"

#include <doctest/doctest.h>

using namespace scevd;

TEST_CASE("messages are told apart") {
  const Message request = parseMessage(R"({"jsonrpc":"2.0","id":"a","method":"m"})");
  CHECK(request.kind == Message::Kind::Request);
  CHECK(resultReply(request.id, "[]") == R"({"jsonrpc":"2.0","id":"a","result":[]})");
  CHECK(parseMessage(R"({"jsonrpc":"2.0","method":"m"})").kind == Message::Kind::Notification);
  CHECK(parseMessage(R"({"jsonrpc":"2.0","id":1,"result":0})").kind == Message::Kind::Response);
}

TEST_CASE("a malformed message gets JSON-RPC's code") {
  CHECK(parseMessage("{").error.value().code == ErrorCode::ParseError);
  const std::string deep = R"({"jsonrpc":"2.0","id":1,"method":"m","params":)" +
                           std::string(100000, '[') + std::string(100000, ']') + "}";
  for (const char *bad : {"[]", "3", R"({"id":1,"method":"m"})", R"({"jsonrpc":"2.0","id":1})",
                          R"({"jsonrpc":"2.0","id":{},"method":"m"})", deep.c_str()})
    CHECK(parseMessage(bad).error.value().code == ErrorCode::InvalidRequest);
  CHECK(parseMessage(deep).id == "1");
}

TEST_CASE("a job carries any bytes") {
  const std::string bytes("\xFF\0\xE9", 3);
  const std::string frame = encodeJob({.unit = 7, .source = IrUnitText{bytes, "f", 2}});
  const Job job = decodeJob(frame.substr(frame.find("\r\n\r\n") + 4));
  CHECK(job.unit == 7);
  CHECK(job.source.value().text == bytes);
}
