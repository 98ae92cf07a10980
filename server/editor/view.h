#pragma once

#include "protocol/rpc_error.h"
#include "server/daemon/session.h"
#include "server/queries/inquiry.h"

namespace scevd {

/// One version of a document as an editor sees it: asked under its settings, and in its encoding.
class View {
public:
  /// Takes the text as it is now.
  View(Session &session, std::string uri);

  /// Positions are the client's, both ways. Throws ContentModified if the text has changed since.
  /// A setting that LLVM refuses is reported to the user and dropped, and the question is answered.
  Task<Findings> ask(QuestionKind kind, Selection selection, Request &request);

  /// Reads the text, and compiles it if it is source, as the first ask() would. Every request waits
  /// for the same compile, so only one should pass `progress`.
  Task<> load(Cancellation &cancellation, Progress *progress = nullptr);

  /// Null for IR, and until the text is loaded.
  [[nodiscard]] const std::shared_ptr<Compilation> &compilation() const {
    return snapshot.compilation;
  }
  /// Known once the text is loaded.
  [[nodiscard]] const Outline &text() const { return *snapshot.outline; }
  [[nodiscard]] const std::string &uri() const { return documentUri; }
  /// Likewise.
  [[nodiscard]] std::optional<std::int64_t> version() const { return snapshot.version; }

  [[nodiscard]] const Snapshot &subject() const { return snapshot; }

  static Question questionUnder(const Settings &settings, QuestionKind kind);

  Session &session;

private:
  Task<Findings> askUnder(const Settings &settings, QuestionKind kind, const Selection &selection,
                          Request &request);
  [[nodiscard]] bool isCurrent() const;
  void requireCurrent() const;

  std::string documentUri;
  Task<Snapshot> loading;
  Snapshot snapshot;
};

/// What the editor's settings ask of the compiler.
CompileOptions compileOptionsOf(const Session &session);

/// Whether a URI names C or C++, open or not.
bool isSource(const Session &session, const std::string &uri);

} // namespace scevd
