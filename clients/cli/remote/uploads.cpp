#include "clients/cli/remote/uploads.h"

#include "clients/cli/remote/sendable.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {

using std::filesystem::path;

Uploads::Uploads(Connection &daemon, const CompileOptions &compile)
    : daemon(daemon), lender(compile) {
  if (compile.lendsFiles)
    daemon.onReadFiles = [this](const std::string &file) { return lender.lend(file); };
}

void Uploads::send(const path &file, std::string text, Language language, Lease &lease) {
  if (lease.contains(file))
    return;
  if (holders[file] == 0) {
    lender.allowFolder(file.parent_path());
    if (language != Language::Ir || !tellsLanguage(file.native()))
      lender.notice(text, true);
    daemon.open(pathToUri(file), language, sendable(std::move(text), language, file.filename()));
  }
  ++holders[file];
  lease.insert(file);
}

void Uploads::sendStream(const std::string &uri, std::string text, Language language) {
  if (language != Language::Ir)
    lender.notice(text, true);
  daemon.open(uri, language, sendable(std::move(text), language, "the file"));
}

void Uploads::release(const Lease &lease) {
  for (const path &file : lease)
    if (--holders[file] == 0)
      daemon.notify("textDocument/didClose", {{"textDocument", {{"uri", pathToUri(file)}}}});
}

} // namespace scevd::cli
