#pragma once

#include <cstdint>
#include <string_view>

namespace scevd {

enum class Language : std::uint8_t { Ir, C, Cpp };

/// By the extension of a path or a URI, or else by LSP's `languageId`. IR if neither tells.
Language languageOf(std::string_view name, std::string_view languageId = {});

} // namespace scevd
