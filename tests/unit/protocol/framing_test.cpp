#include "protocol/framing.h"

#include <doctest/doctest.h>

#include <vector>

using namespace scevd;

namespace {

/// The messages in a stream fed in chunks, with "error" for each bad header.
std::vector<std::string> decode(std::string_view stream, std::size_t chunk) {
  FrameDecoder decoder;
  std::vector<std::string> messages;
  for (std::size_t at = 0; at < stream.size(); at += chunk) {
    decoder.feed(stream.substr(at, chunk));
    for (bool more = true; more;) {
      try {
        const auto message = decoder.next();
        more = message.has_value();
        if (message)
          messages.push_back(*message);
      } catch (const FramingError &) {
        messages.emplace_back("error");
      }
    }
  }
  return messages;
}

} // namespace

TEST_CASE("messages do not depend on how the bytes arrive") {
  const std::string stream = encodeFrame("{\"é\":1}") + encodeFrame("") +
                             "Content-Type: x\r\ncontent-length:  4 \r\n\r\n\r\n\r\n";
  for (std::size_t chunk = 1; chunk <= stream.size(); ++chunk)
    CHECK(decode(stream, chunk) == std::vector<std::string>{"{\"é\":1}", "", "\r\n\r\n"});
}

TEST_CASE("a bad header is one error, and the next message is read") {
  for (const std::string &bad :
       {std::string("Content-Length: x\r\n\r\n{}"), std::string("Content-Length: -1\r\n\r\n"),
        std::string("Content-Length: 99999999999999999999999\r\n\r\n"),
        std::string("Content-Length: 2000000000\r\n\r\n"), std::string("Other: 2\r\n\r\n{}"),
        std::string(20000, 'x')})
    for (const std::size_t chunk : {1, 7, 100000})
      CHECK(decode(bad + encodeFrame("ok"), chunk) == std::vector<std::string>{"error", "ok"});
}
