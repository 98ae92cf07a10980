#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

namespace scevd::cli {

enum class ColorChoice : std::uint8_t { Auto, Always, Never };
enum class Style : std::uint8_t { Plain, Heading, Faint, Good, Bound, Caution, Bad, Special };

/// Standard output or standard error, and what it can show.
class Terminal {
public:
  Terminal(std::FILE *stream, ColorChoice choice);

  /// Text must have passed `printable`.
  [[nodiscard]] std::string paint(std::string_view text, Style style) const;
  /// Absent for a file or a pipe, whose lines are never broken.
  [[nodiscard]] std::optional<std::size_t> columns() const { return width; }

  /// Whether it is a terminal that takes escape sequences.
  [[nodiscard]] bool isInteractive() const;

  /// Throws if the text cannot be written.
  void write(std::string_view text) const;
  /// Writes `place: error: message`, as a compiler does. Both are escaped.
  void error(std::string_view place, std::string_view message) const;

private:
  std::FILE *stream;
  bool colored;
  std::optional<std::size_t> width;
};

} // namespace scevd::cli
