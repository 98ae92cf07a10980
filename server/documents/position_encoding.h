#pragma once

#include "analysis/input/outline/outline.h"

namespace scevd {

/// What a client's `character` counts. Inside the daemon it is always bytes.
enum class PositionEncoding : std::uint8_t { Utf8, Utf16, Utf32 };

/// A character past the end of its line means that end.
Position toBytes(const Outline &outline, Position position, PositionEncoding encoding);
Position fromBytes(const Outline &outline, Position position, PositionEncoding encoding);

} // namespace scevd
