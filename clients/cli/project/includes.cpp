#include "clients/cli/project/includes.h"

#include "clients/cli/descriptor.h"

#include <algorithm>
#include <set>

namespace scevd::cli {
namespace {

using std::filesystem::path;

/// What each `#include`, `#include_next` and `__has_include` names, with its opening `"` or `<`.
/// Conditions are not evaluated.
std::vector<std::string> includedNames(std::string_view text) {
  constexpr std::string_view word = "include";
  std::vector<std::string> names;
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    std::string_view before = text.substr(0, at);
    before = before.substr(0, before.find_last_not_of(" \t") + 1);
    if (!before.ends_with('#') && !before.ends_with("__has_"))
      continue;
    std::string_view rest = text.substr(at + word.size());
    if (constexpr std::string_view next = "_next"; rest.starts_with(next))
      rest.remove_prefix(next.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t("), rest.size()));
    if (rest.starts_with('"') || rest.starts_with('<'))
      names.emplace_back(rest.substr(0, rest.find_first_of("\">\n", 1)));
  }
  return names;
}

void addCandidates(const path &includer, const std::vector<std::string> &names,
                   const std::vector<path> &folders, std::vector<path> &candidates) {
  for (const std::string &name : names) {
    if (name.starts_with('"'))
      candidates.push_back(includer.parent_path() / name.substr(1));
    for (const path &folder : folders)
      candidates.push_back(folder / name.substr(1));
  }
}

bool isSystemHeader(const std::string &header) {
  return header.starts_with("/usr/include/") || header.starts_with("/usr/lib/");
}

} // namespace

IncludeScanner::Paths IncludeScanner::headersOf(const path &source, std::string_view text,
                                                const Paths &folders, const Paths &forced) {
  Paths headers;
  std::set<path> seen{source};
  Paths candidates = forced;
  addCandidates(source, includedNames(text), folders, candidates);
  while (!candidates.empty()) {
    path found = std::move(candidates.back());
    candidates.pop_back();
    const path header = found.lexically_normal();
    if (seen.contains(header) || isSystemHeader(header) || !isFile(found))
      continue;
    seen.insert(header);
    if (!names.contains(header))
      names[header] = includedNames(readFile(found, header));
    addCandidates(found, names[header], folders, candidates);
    headers.push_back(std::move(found));
  }
  return headers;
}

} // namespace scevd::cli
