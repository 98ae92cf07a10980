#pragma once

#include "clients/cli/daemon/stream.h"
#include "protocol/framing.h"
#include "protocol/language.h"
#include "protocol/queries.h"

#include <functional>

namespace scevd::cli {

/// An initialized JSON-RPC session.
class Connection {
public:
  using ProgressHandler = std::function<void(const Json &value)>;

  /// For what a daemon does without analysing anything.
  static constexpr std::chrono::seconds promptly{20};

  explicit Connection(std::unique_ptr<Stream> stream, const std::optional<std::string> &token = {},
                      Patience patience = promptly);

  /// The folder whose files a remote daemon lets us ask about.
  [[nodiscard]] const std::optional<std::filesystem::path> &root() const { return rootFolder; }

  [[nodiscard]] const ServerInfo &server() const { return serverInfo; }

  /// Throws RpcError if the daemon refuses. Null params are left out.
  Json request(const std::string &method, Json params, Patience patience = std::nullopt);
  /// Sends a request, and gives the id to await it by.
  int begin(const std::string &method, Json params, bool withProgress = false);
  /// Passes on the value of each of the request's `$/progress` until the reply.
  Json await(int id, const ProgressHandler &progress = nullptr, Patience patience = std::nullopt);
  void notify(const std::string &method, Json params);
  /// Gives the daemon an unsaved document, in UTF-8.
  void open(const std::string &uri, Language language, std::string text);

  /// Returns when the daemon has closed the connection.
  void stopDaemon();

  /// Answers `scev/readFiles` for one path, while a request is awaited.
  std::function<LentFile(const std::string &path)> onReadFiles;

private:
  void send(Json message, Json params);
  Json receive(Patience patience);
  void answerReadFiles(const Json &request);
  /// Takes in one message, while waiting for that request.
  void receiveFor(int id, const ProgressHandler &progress, Patience patience);

  std::unique_ptr<Stream> stream;
  FrameDecoder decoder;
  ServerInfo serverInfo;
  std::optional<std::filesystem::path> rootFolder;
  int lastId = 0;
  /// Replies that have not been awaited yet, by id.
  std::map<int, std::shared_ptr<Json>> replies;
};

} // namespace scevd::cli
