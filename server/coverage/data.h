#pragma once

#include "analysis/model/range.h"

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace scevd {

/// What coverage data says of one source file. Lines and columns count from 0.
struct FileRuns {
  /// From llvm-cov: the count from a place up to the next segment's.
  struct Segment {
    std::optional<std::uint64_t> count;
    bool startsRegion = false;
  };

  /// From gcov.
  struct Line {
    /// How often the line was entered from another, or went round within itself.
    std::uint64_t count = 0;
    /// How often its tests jumped, and fell through. Each is summed over a template's instances.
    std::vector<std::uint64_t> jumps;
    std::vector<std::uint64_t> falls;
  };

  std::map<Position, Segment> segments;
  std::map<std::uint32_t, Line> lines;
  /// Then the lines' counts cannot be trusted.
  bool isOptimised = false;
  /// How often the functions that start on a line were called.
  std::map<std::uint32_t, std::uint64_t> calls;
  /// The same, by the place of the closing brace. A destructor's forms call each other, so it has
  /// more calls than runs.
  std::map<Position, std::uint64_t> callsByEnd;
  /// Where each function has its closing brace, which tells whether the data is for this text.
  std::vector<Position> functionEnds;
};

class CoverageData {
public:
  /// `name` is for errors. Throws BadQuestion.
  CoverageData(std::string_view json, const std::string &name);

  /// The file whose path has the longest end in common with this one, if just one has. So the data
  /// may come from another checkout folder. With `looksAtDisk`, a path that names another file
  /// here does not count.
  [[nodiscard]] const FileRuns *find(const std::filesystem::path &wanted, bool looksAtDisk) const;

private:
  std::map<std::filesystem::path, FileRuns> files;
};

} // namespace scevd
