#pragma once

// The properties of an outline, shared by the seeded test and the fuzzer.

#include "analysis/input/outline/outline.h"

namespace scevd {

/// A text kept twice, as a string and as an outline. A broken property throws std::logic_error.
class Mirror {
public:
  explicit Mirror(std::string text);

  /// Edits both. The repaired outline must equal a fresh one, and tell which units may have
  /// changed.
  void replace(Range range, std::string_view replacement);

  [[nodiscard]] const std::string &text() const { return plain; }

private:
  std::string plain;
  Outline outline;
};

} // namespace scevd
