#include "server/documents/position_encoding.h"

namespace scevd {
namespace {

/// How many code units begin at this byte of UTF-8.
std::uint32_t unitsAt(unsigned char byte, PositionEncoding encoding) {
  if (encoding == PositionEncoding::Utf8)
    return 1;
  if ((byte & 0xC0) == 0x80)
    return 0;
  return byte >= 0xF0 && encoding == PositionEncoding::Utf16 ? 2 : 1;
}

} // namespace

Position toBytes(const Outline &outline, Position position, PositionEncoding encoding) {
  const std::string_view line = outline.line(position.line);
  std::uint32_t bytes = 0;
  for (std::uint32_t units = 0; bytes < line.size(); ++bytes) {
    units += unitsAt(line[bytes], encoding);
    if (units > position.character)
      break;
  }
  return {position.line, bytes};
}

Position fromBytes(const Outline &outline, Position position, PositionEncoding encoding) {
  std::uint32_t units = 0;
  for (const char byte : outline.line(position.line).substr(0, position.character))
    units += unitsAt(byte, encoding);
  return {position.line, units};
}

} // namespace scevd
