#pragma once

#include "analysis/input/source/frontend/parse.h"
#include "analysis/model/declared.h"

namespace scevd {

/// An entry of `scevd.toml`. It applies where all of its selectors that are set match.
struct FactEntry {
  DeclaredFact fact;
  std::uint32_t line = 0;
  std::string macro;
  std::string function;
  std::string path;
  /// A part of the loop's head.
  std::string loop;
};

/// Gives no entries, and a problem that names the line, if anything in it is malformed.
std::vector<FactEntry> readFactFile(const FactFile &file, std::vector<Problem> &problems);

} // namespace scevd
