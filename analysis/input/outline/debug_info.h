#pragma once

// Debug info, read from the text node by node. No unit holds it.

#include "analysis/input/outline/outline.h"
#include "analysis/model/loop.h"

namespace scevd {

/// Whether a numbered node's definition is `!DISomething(…)`.
bool isDebugNode(std::string_view definition);

/// Named metadata that units leave out: the compile units, and the module flags, with which LLVM's
/// parser would verify the debug info and abort on a fault.
bool isDebugRoot(std::string_view symbol);

/// The start that a back edge's `!llvm.loop` gives, else the first location in the header.
/// The loop's ranges are in the outline's text.
std::optional<SourceLocation> sourceOf(const Outline &outline, const Loop &loop);

/// What a function's debug records call its values.
class SourceNames {
public:
  SourceNames(const Outline &outline, std::size_t function);

  /// The first variable that is said to equal a value such as `%0`.
  [[nodiscard]] std::optional<std::string> of(std::string_view value) const;

private:
  const Outline &outline;
  std::unordered_map<std::string_view, std::string_view> variables;
};

} // namespace scevd
