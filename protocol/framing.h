#pragma once

// LSP's framing: `Content-Length: N`, an empty line, and N bytes.

#include "protocol/limits.h"

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace scevd {

class FramingError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Cuts a stream into messages, however its bytes arrive.
class FrameDecoder {
public:
  /// Throws FramingError, and drops the message under way, if there is no memory for it.
  void feed(std::string_view bytes);

  /// The next whole message, if one has arrived. A bad header throws FramingError once, and
  /// decoding resumes at the next `Content-Length`.
  std::optional<std::string> next(std::size_t maxBytes = maxMessageBytes);

private:
  [[nodiscard]] std::string_view pending() const;
  std::string take(std::size_t length);
  bool findNextHeader();
  bool readHeader(std::size_t maxBytes);

  std::string buffer;
  std::size_t consumed = 0;
  std::optional<std::size_t> bodyLength;
  bool lost = false;
};

std::string encodeFrame(std::string_view body);

} // namespace scevd
