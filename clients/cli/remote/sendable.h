#pragma once

#include "protocol/language.h"
#include "protocol/text/characters.h"

#include <string>

namespace scevd::cli {

/// The text as JSON can carry it, with the same meaning, lines and columns: in a comment that is
/// not UTF-8, `_` stands for each byte beyond ASCII. Throws UnreadableInput, which speaks of
/// `name`, for bitcode and for such bytes elsewhere.
std::string sendable(std::string text, Language language, const std::string &name);

} // namespace scevd::cli
