#pragma once

#include "clients/cli/commands/input.h"
#include "clients/cli/options.h"

namespace scevd::cli {

/// The files given, or else all those of the database, whatever their language.
std::vector<std::string> filesOf(const Options &options);

/// A source file through which a header is compiled.
struct Includer {
  std::filesystem::path file;
  ProjectFlags::Command command;
};

/// Asks the daemon about files, wherever it and they are.
class Session {
public:
  /// One question about one file.
  struct Asked {
    Asked(const std::string &file, const CompileOptions &compile) : input(file, compile) {}

    Input input;
    Uploads::Lease lease;
    int request = 0;
    /// Why it could not be sent, or was refused.
    std::optional<Problem> problem;
    bool isFunctionAbsent = false;
  };

  /// `files` are the whole program, if the options ask for that scope.
  Session(const Options &options, const std::vector<std::string> &files);

  /// Makes the file known to the daemon, and asks.
  void begin(const std::string &method, Asked &asked);
  /// Asks about a header as that file includes it, at no more than `file` scope. Gives the file
  /// that the result's `command` names, unless the header is not included after all.
  std::filesystem::path beginThrough(const Includer &includer, bool isForced,
                                     const std::string &method, Asked &asked);
  /// Gives null, and sets `problem`, if the file cannot be answered for at all.
  Json resultOf(Asked &asked);
  /// Waits until some question has its result, and gives its `request`.
  int awaitAny() { return daemon.awaitAny(); }
  /// Asks another question about a file that has been answered for. Throws RpcError.
  Json ask(const std::string &method, const Input &input);
  /// Lets the daemon forget what was sent for the question.
  void end(const Asked &asked) { uploads.release(asked.lease); }

private:
  void makeKnown(Input &input, Uploads::Lease &lease);
  int send(const std::string &method, const Input &input, const QueryParams &question);
  Json await(int request);

  const Options &options;
  Connection daemon;
  QueryParams params;
  Uploads uploads;
  Uploads::Lease programLease;
};

} // namespace scevd::cli
