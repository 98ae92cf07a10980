#include "server/coverage/data.h"

#include "analysis/model/answer.h"
#include "protocol/json.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace scevd {
namespace {

using std::filesystem::path;
using Files = std::map<path, FileRuns>;

std::uint64_t countOf(const Json &json) {
  if (!json.is_number_unsigned())
    throw JsonShapeError(std::string("a count is a wrong ") + json.type_name());
  return json.get<std::uint64_t>();
}

/// A list that may be missing. It is not copied, since a copy recurses as deep as the text nests.
const Json &listIn(const Json &object, const char *name) {
  static const Json none = Json::array();
  return object.contains(name) ? object[name] : none;
}

Position placeOf(const Json &line, const Json &column) {
  return {line.get<std::uint32_t>() - 1, column.get<std::uint32_t>() - 1};
}

void readLlvm(const Json &data, Files &files) {
  for (const Json &file : data.at("files")) {
    if (!file.contains("segments"))
      throw JsonShapeError("it has only summaries; export it without -summary-only");
    FileRuns &runs = files[file.at("filename").get<std::string>()];
    for (const Json &segment : file["segments"])
      runs.segments[placeOf(segment.at(0), segment.at(1))] = {
          segment.at(3).get<bool>() ? std::optional(countOf(segment.at(2))) : std::nullopt,
          segment.at(4).get<bool>() && !(segment.size() > 5 && segment[5].get<bool>())};
  }
  for (const Json &function : listIn(data, "functions")) {
    const Json &body = function.at("regions").at(0);
    const auto file =
        files.find(function.at("filenames").at(body.at(5).get<std::size_t>()).get<std::string>());
    if (Position end = placeOf(body.at(2), body.at(3)); file != files.end() && end.character-- > 0)
      file->second.functionEnds.push_back(end);
  }
}

void addTo(std::vector<std::uint64_t> &sums, const std::vector<std::uint64_t> &counts) {
  sums.resize(std::max(sums.size(), counts.size()));
  std::transform(counts.begin(), counts.end(), sums.begin(), sums.begin(), std::plus());
}

/// Whether lines ran within functions that were never called, as they do once inlined.
bool showsInlining(const Json &file) {
  std::map<std::uint64_t, int> steps; // In the number of called functions around a line.
  for (const Json &function : file.at("functions"))
    if (countOf(function.at("execution_count")) > 0) {
      ++steps[countOf(function.at("start_line"))];
      --steps[countOf(function.at("end_line")) + 1];
    }
  int around = 0;
  for (auto &[line, step] : steps)
    step = around += step;
  return std::ranges::any_of(file.at("lines"), [&](const Json &line) {
    const auto next = steps.upper_bound(countOf(line.at("line_number")));
    return line.contains("function_name") && countOf(line.at("count")) > 0 &&
           (next == steps.begin() || std::prev(next)->second == 0);
  });
}

void readGcov(const Json &data, Files &files) {
  const path folder = data.value("current_working_directory", "");
  for (const Json &file : data.at("files")) {
    FileRuns &runs = files[(folder / file.at("file").get<std::string>()).lexically_normal()];
    runs.isOptimised = runs.isOptimised || showsInlining(file);
    for (const Json &function : file.at("functions")) {
      runs.calls[function.at("start_line").get<std::uint32_t>() - 1] +=
          countOf(function.at("execution_count"));
      runs.functionEnds.push_back(placeOf(function.at("end_line"), function.at("end_column")));
      runs.callsByEnd[runs.functionEnds.back()] += countOf(function.at("execution_count"));
    }
    for (const Json &line : file.at("lines")) {
      FileRuns::Line own;
      for (const Json &branch : listIn(line, "branches"))
        (branch.at("fallthrough").get<bool>() ? own.falls : own.jumps)
            .push_back(countOf(branch.at("count")));
      FileRuns::Line &sum = runs.lines[line.at("line_number").get<std::uint32_t>() - 1];
      sum.count += countOf(line.at("count"));
      addTo(sum.jumps, own.jumps);
      addTo(sum.falls, own.falls);
    }
  }
}

} // namespace

// `gcov --stdout` writes one value for each object file.
CoverageData::CoverageData(std::string_view json, const std::string &name) {
  const std::string refusal = name + " is no JSON of 'llvm-cov export' or 'gcov --json-format': ";
  try {
    std::istringstream values{std::string(json)};
    for (bool hasMore = true; hasMore; hasMore = !(values >> std::ws).eof()) {
      Json value;
      values >> value;
      if (value.contains("gcc_version"))
        readGcov(value, files);
      else if (value.is_object() && value.value("type", "") == "llvm.coverage.json.export")
        readLlvm(value.at("data").at(0), files);
      else
        throw JsonShapeError("it has neither's marks");
    }
  } catch (const Json::exception &error) {
    const std::string_view cause = error.what();
    throw BadQuestion(refusal + std::string(cause.substr(cause.find("] ") + 2)));
  } catch (const JsonShapeError &error) {
    throw BadQuestion(refusal + error.what());
  }
}

const FileRuns *CoverageData::find(const path &wanted, bool looksAtDisk) const {
  const FileRuns *best = nullptr;
  std::size_t longest = 0;
  for (const auto &[name, runs] : files) {
    std::size_t shared = 0;
    for (auto one = name.end(), other = wanted.end();
         one != name.begin() && other != wanted.begin(); ++shared) {
      --one;
      --other;
      if (*one != *other)
        break;
    }
    if (std::error_code missing;
        shared > 0 && looksAtDisk && exists(name, missing) && !equivalent(name, wanted, missing))
      continue;
    if (shared >= longest)
      best = shared > longest ? &runs : nullptr;
    longest = std::max(longest, shared);
  }
  return best;
}

} // namespace scevd
