#include "clients/cli/remote/uploads.h"

#include "clients/cli/descriptor.h"
#include "clients/cli/remote/sendable.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {

using std::filesystem::path;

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

  for (const path &header :
       scanner.headersOf(source, text, named.includeFolders, named.forcedHeaders))
    send(header.lexically_normal(), readFile(header, header.lexically_normal()), Language::C,
         lease);
}

void Uploads::release(const Lease &lease) {
  for (const path &file : lease)
    if (--holders[file] == 0)
      daemon.notify("textDocument/didClose", {{"textDocument", {{"uri", pathToUri(file)}}}});
}

} // namespace scevd::cli
