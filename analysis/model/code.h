#pragma once

#include <cstdint>
#include <string_view>

namespace scevd {

enum class Code : std::uint8_t {
  /// One that a later release has added, and that this client does not know.
  Other,
#define CODE(name, spelling) name,
#include "analysis/model/codes.def"
#undef CODE
};

/// By the value of each Code.
inline constexpr std::string_view codeSpellings[] = {
    "other",
#define CODE(name, spelling) spelling,
#include "analysis/model/codes.def"
#undef CODE
};

constexpr std::string_view spellingOf(Code code) {
  return codeSpellings[static_cast<std::size_t>(code)];
}

} // namespace scevd
