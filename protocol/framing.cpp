#include "protocol/framing.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

namespace scevd {
namespace {

constexpr std::string_view lengthField = "content-length:";

bool sameLetter(unsigned char any, unsigned char lower) { return std::tolower(any) == lower; }

std::size_t findLengthField(std::string_view text) {
  const auto found = std::ranges::search(text, lengthField, sameLetter);
  return found.empty() ? std::string_view::npos : found.begin() - text.begin();
}

std::size_t parseLength(std::string_view header, std::size_t maxBytes) {
  const std::size_t field = findLengthField(header);
  if (field == std::string_view::npos)
    throw FramingError("the message has no Content-Length header");
  std::string_view value = header.substr(field + lengthField.size());
  value = value.substr(0, value.find('\r'));
  value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
  value = value.substr(0, value.find_last_not_of(" \t") + 1);

  std::size_t length = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), length);
  if (error == std::errc::invalid_argument || end != value.end())
    throw FramingError("Content-Length is not a number of bytes: '" + std::string(value) + "'");
  if (error != std::errc{} || length > maxBytes)
    throw FramingError("Content-Length is over the limit of " + std::to_string(maxBytes) +
                       " bytes");
  return length;
}

} // namespace

void FrameDecoder::feed(std::string_view bytes) {
  buffer.erase(0, consumed);
  consumed = 0;
  try {
    // A module is then not copied as it grows, and a header alone cannot claim much.
    constexpr std::size_t mostAhead = std::size_t{64} << 20;
    buffer.reserve(std::min(bodyLength.value_or(0) + bytes.size(), mostAhead));
    buffer.append(bytes);
  } catch (const std::bad_alloc &) {
    std::string().swap(buffer);
    buffer = bytes;
    lost = true;
    throw FramingError("there is not enough memory for a message of " +
                       std::to_string(std::exchange(bodyLength, std::nullopt).value_or(0)) +
                       " bytes");
  }
}

std::optional<std::string> FrameDecoder::next(std::size_t maxBytes) {
  if (lost && !findNextHeader())
    return std::nullopt;
  if (!bodyLength && !readHeader(maxBytes))
    return std::nullopt;
  const std::size_t length = bodyLength.value_or(0);
  if (pending().size() < length)
    return std::nullopt;
  bodyLength.reset();
  return take(length);
}

/// Copies the shorter of the message and what follows it. The other keeps the buffer.
std::string FrameDecoder::take(std::size_t length) {
  const std::string_view rest = pending().substr(length);
  if (length <= rest.size()) {
    std::string body(pending().substr(0, length));
    consumed += length;
    return body;
  }
  std::string body = std::exchange(buffer, std::string(rest));
  body.erase(0, std::exchange(consumed, 0)).resize(length);
  return body;
}

std::string_view FrameDecoder::pending() const { return std::string_view(buffer).substr(consumed); }

bool FrameDecoder::findNextHeader() {
  const std::size_t field = findLengthField(pending());
  lost = field == std::string_view::npos;
  // The last bytes may be the start of a header.
  consumed += lost ? pending().size() - std::min(pending().size(), lengthField.size()) : field;
  return !lost;
}

bool FrameDecoder::readHeader(std::size_t maxBytes) {
  constexpr std::string_view terminator = "\r\n\r\n";
  const std::string_view window = pending().substr(0, maxHeaderBytes);
  const std::size_t end = window.find(terminator);
  if (end == std::string_view::npos && window.size() < maxHeaderBytes)
    return false;

  lost = true;
  if (end == std::string_view::npos) {
    consumed += window.size();
    throw FramingError("the message's header does not end in an empty line within " +
                       std::to_string(maxHeaderBytes) + " bytes");
  }
  consumed += end + terminator.size();
  bodyLength = parseLength(window.substr(0, end), maxBytes);
  lost = false;
  return true;
}

std::string encodeFrame(std::string_view body) {
  std::string frame = "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n";
  frame.append(body);
  return frame;
}

} // namespace scevd
