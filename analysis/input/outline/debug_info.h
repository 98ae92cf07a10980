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

/// The start that a back edge's `!llvm.loop` gives, else that edge's own location, else the first
/// in the header. Code that was inlined from a library stands at its call. The loop's ranges are in
/// the outline's text.
std::optional<SourceLocation> sourceOf(const Outline &outline, const Loop &loop);

/// What a function's debug records call its values.
class SourceNames {
public:
  /// What one debug record says of a value, as tokens such as `!12`.
  struct Meaning {
    std::string_view variable;
    std::string_view location;
    /// Set if the value is only a part of the variable.
    std::optional<bool> isSecondHalf;
  };

  SourceNames(const Outline &outline, std::size_t function);

  /// The first variable that is said to equal a value such as `%0`. The function's own come before
  /// those of inlined callees, and a library's do not count.
  [[nodiscard]] std::optional<std::string> of(std::string_view value) const;

private:
  const Outline &outline;
  std::unordered_map<std::string_view, std::vector<Meaning>> variables;
};

} // namespace scevd
