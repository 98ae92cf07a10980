#pragma once

#include "server/documents/disk_documents.h"
#include "server/editor/state.h"
#include "server/remote/confinement.h"
#include "server/remote/lent_files.h"
#include "server/rpc/peer.h"

namespace scevd {

class CoverageData;

namespace auditing {
class Survey;
} // namespace auditing

/// What all connections share.
struct Services {
  WorkerPool &workers;
  UnitCache &units;
  DiskDocuments &files;
  /// Globs, which hold for every client.
  std::vector<std::string> allowedCompilers;
  /// `CPATH` and the like, for a client that tells none of its own.
  std::map<std::string, std::string> includePaths;
  ServerInfo info;
  std::function<Stats()> stats;
  /// Gives up the socket at once, and ends the daemon when the replies under way are written.
  std::function<void()> stop;
};

/// What belongs to one connection. It outlives the connection's requests.
struct Session {
  enum class Phase : std::uint8_t { New, Running, ShutDown };

  /// By its path and stamp, or else by the content that was sent.
  struct KeptCoverage {
    std::string path;
    std::optional<FileStamp> stamp;
    ContentKey content;
    std::shared_ptr<const CoverageData> data;
  };

  [[nodiscard]] bool isRemote() const { return confinement != nullptr; }

  Services &services;
  Peer &client;
  /// What a remote client may read. Null for a local one.
  const Confinement *confinement = nullptr;
  Phase phase = Phase::New;
  /// What LSP wants a server on stdio to exit with.
  int exitStatus = 0;
  PositionEncoding encoding = PositionEncoding::Utf16;
  /// Whether the client lets us create progress tokens.
  bool showsProgress = false;
  /// The client's workspace.
  std::optional<std::filesystem::path> root;
  /// The longest first.
  std::vector<std::filesystem::path> folders;
  std::map<std::string, std::string> includePaths;
  EditorState editor;
  /// The open documents, by documentName().
  std::map<std::string, std::shared_ptr<Document>> documents;
  /// Why each document that the client has open and we do not was refused. Its file is no stand-in.
  std::map<std::string, std::string> refused;
  LentFiles lent;
  KeptCoverage coverage;
  /// Of an audit whose last request said that more files follow.
  std::shared_ptr<auditing::Survey> audit;
};

} // namespace scevd
