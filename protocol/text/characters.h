#pragma once

#include <string_view>

namespace scevd {

bool isUtf8(std::string_view text);

/// Without a byte order mark, and without white space at its ends.
std::string_view trimmed(std::string_view text);

} // namespace scevd
