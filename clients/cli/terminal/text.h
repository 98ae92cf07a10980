#pragma once

#include "protocol/text/characters.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace scevd::cli {

/// `text` with each byte of a control character, or of anything that is not UTF-8, written as IR
/// writes it: `\1B`.
std::string printable(std::string_view text);

/// How many columns a terminal gives to printable text.
std::size_t displayWidth(std::string_view text);

/// Breaks printable text at spaces into lines of at most `width` columns. A longer word stays
/// whole.
std::vector<std::string_view> wrap(std::string_view text, std::size_t width);

std::string join(const std::vector<std::string> &parts, std::string_view separator);

/// `1 loop`, `2 loops`.
std::string counted(std::size_t number, const std::string &noun);

} // namespace scevd::cli
