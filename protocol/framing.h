#pragma once

// LSP's framing: `Content-Length: N`, an empty line, and N bytes.

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace scevd {

inline constexpr std::size_t maxMessageBytes = std::size_t{1} << 30;

class FramingError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Cuts a stream into messages, however its bytes arrive.
class FrameDecoder {
public:
  void feed(std::string_view bytes);

  /// The next whole message, if one has arrived. A bad header throws FramingError once, and
  /// decoding resumes at the next `Content-Length`.
  std::optional<std::string> next();

private:
  [[nodiscard]] std::string_view pending() const;
  bool findNextHeader();
  bool readHeader();

  std::string buffer;
  std::size_t consumed = 0;
  std::optional<std::size_t> bodyLength;
  bool lost = false;
};

std::string encodeFrame(std::string_view body);

} // namespace scevd
