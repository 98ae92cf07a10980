#include "clients/cli/remote/uploads.h"

#include "clients/cli/descriptor.h"
#include "clients/cli/remote/sendable.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace scevd::cli {
namespace {

using std::filesystem::path;

/// What each `#include`, `#include_next` and `__has_include` names, with its opening `"` or `<`.
/// Conditions are not evaluated.
std::vector<std::string_view> includedNames(std::string_view text) {
  constexpr std::string_view word = "include";
  std::vector<std::string_view> names;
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
      names.push_back(rest.substr(0, rest.find_first_of("\">\n", 1)));
  }
  return names;
}

/// Adds each place where a header that the text names may be. The daemon chooses among them.
void addCandidates(const path &includer, std::string_view text, const std::vector<path> &folders,
                   std::vector<path> &candidates) {
  for (const std::string_view name : includedNames(text)) {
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

void Uploads::send(const path &file, std::string text, Language language, Lease &lease) {
  if (lease.contains(file))
    return;
  if (holders[file] == 0)
    daemon.open(pathToUri(file), language, sendable(std::move(text), language, file.filename()));
  ++holders[file];
  lease.insert(file);
}

void Uploads::sendDependencies(const path &source, std::string_view text, Lease &lease) {
  const FlagPaths named = flags.pathsFor(source);
  // A compile sees the unsaved text of any document in C, whatever it holds.
  for (const path &file : named.flagFiles)
    if (!flagFiles.contains(file))
      send(file, readFile(file, file), Language::C, flagFiles);

  std::vector<path> candidates = named.forcedHeaders;
  addCandidates(source, text, named.includeFolders, candidates);
  while (!candidates.empty()) {
    const path found = std::move(candidates.back());
    candidates.pop_back();
    const path header = found.lexically_normal();
    if (lease.contains(header) || isSystemHeader(header) || !isFile(found))
      continue;
    std::string contents = readFile(found, header);
    addCandidates(found, contents, named.includeFolders, candidates);
    send(header, std::move(contents), Language::C, lease);
  }
}

void Uploads::release(const Lease &lease) {
  for (const path &file : lease)
    if (--holders[file] == 0)
      daemon.notify("textDocument/didClose", {{"textDocument", {{"uri", pathToUri(file)}}}});
}

} // namespace scevd::cli
