#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace scevd {

enum class Language : std::uint8_t { Ir, C, Cpp };

/// By the extension of a path or a URI, or else by LSP's `languageId`. IR if neither tells.
Language languageOf(std::string_view name, std::string_view languageId = {});

/// Whether the extension is one of IR, C or C++.
bool tellsLanguage(std::string_view name);

/// By the last `-x c` or `-x c++`.
std::optional<Language> languageOfFlags(const std::vector<std::string> &flags);

} // namespace scevd
