#include "server/remote/lent_files.h"

#include "protocol/limits.h"
#include "protocol/rpc_error.h"
#include "server/compiling/compiler.h"
#include "server/documents/line_ends.h"

#include <nlohmann/json.hpp>

namespace scevd {
namespace {

std::string normal(const std::string &path) {
  return std::filesystem::path(path).lexically_normal();
}

/// The compiler gets texts by their names alone, and sees no link between them.
RpcError ambiguous(const std::string &path) {
  return {ErrorCode::RequestFailed, "what the compiler finds at " + path +
                                        " depends on a symbolic link, "
                                        "which cannot be sent; use --remote, or a local daemon"};
}

struct Reply {
  std::optional<Json> result;
  Condition arrived;
};

} // namespace

Task<bool> LentFiles::borrow(Peer &client, std::vector<std::string> paths,
                             Cancellation &cancellation, std::vector<std::string> optional) {
  std::erase_if(paths, [&](const std::string &path) {
    return asked.contains(path) && path != normal(path) && texts.contains(normal(path));
  });
  std::set<std::string> wanted = std::exchange(earlierAsked, {});
  wanted.insert(paths.begin(), paths.end());
  std::erase_if(wanted, [&](const std::string &path) { return asked.contains(path); });
  if (!wanted.empty()) {
    const auto reply = std::make_shared<Reply>();
    const Json params = Json::object({{"paths", wanted}});
    client.request("scev/readFiles", params, [reply](const Json *result) {
      reply->result = result != nullptr ? *result : Json();
      reply->arrived.notify();
    });
    const std::function<bool()> isOpen = [&] { return !reply->result; };
    co_await cancellation.waitWhile(reply->arrived, isOpen);
    const Json &files = reply->result.value();
    if (!files.is_array() || files.size() != wanted.size())
      throw RpcError(ErrorCode::RequestFailed,
                     "the client did not answer scev/readFiles for each path");
    auto next = files.begin();
    for (const std::string &path : wanted) {
      LentFile file = (next++)->get<LentFile>();
      if (file.error && std::ranges::count(paths, path) > std::ranges::count(optional, path))
        throw RpcError(ErrorCode::RequestFailed, *file.error);
      if (file.text)
        take(normal(path), std::move(*file.text), file.real.value_or(normal(path)));
      else if (texts.contains(normal(path)) && path != normal(path) && !file.error)
        throw ambiguous(path);
      if (!file.error)
        asked.insert(path);
    }
  }
  co_return std::ranges::any_of(
      paths, [&](const std::string &path) { return texts.contains(normal(path)); });
}

void LentFiles::take(const std::string &path, std::string text, const std::string &real) {
  if (realPaths.try_emplace(path, real).first->second != real ||
      (names.try_emplace(real, path).first->second != path &&
       text.find("pragma once") != std::string::npos))
    throw ambiguous(path);
  if (texts.contains(path))
    return;
  if (bytes + text.size() > maxFileBytes)
    throw RpcError(ErrorCode::RequestFailed, "the client's files are over the limit of " +
                                                 std::to_string(maxFileBytes) + " bytes");
  bytes += text.size();
  if (tellsLanguage(path)) // Any other may be embedded.
    replaceLoneReturns(text);
  const auto earlier = earlierTexts.extract(path);
  texts[path] = earlier && textOf(*earlier.mapped()) == text
                    ? earlier.mapped()
                    : std::make_shared<Outline>(std::move(text));
}

void LentFiles::expire() {
  earlierAsked.merge(std::exchange(asked, {}));
  earlierTexts = std::exchange(texts, {});
  realPaths.clear();
  names.clear();
  bytes = 0;
}

Buffers LentFiles::addedTo(Buffers buffers) const {
  buffers.insert(texts.begin(), texts.end());
  return buffers;
}

std::shared_ptr<const Outline> LentFiles::find(const std::string &path) const {
  const auto found = texts.find(path);
  return found != texts.end() ? found->second : nullptr;
}

} // namespace scevd
