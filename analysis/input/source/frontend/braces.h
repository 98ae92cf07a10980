#pragma once

#include <optional>
#include <string>

namespace scevd {

/// The text with its open braces closed where its indentation shows that they should be, so that
/// what follows compiles. Each such place gets an error of its own, and no other line changes.
/// Nothing if there is no such place.
std::optional<std::string> withBracesClosed(const std::string &text);

} // namespace scevd
