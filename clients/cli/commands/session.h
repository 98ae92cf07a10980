#pragma once

#include "clients/cli/commands/input.h"
#include "clients/cli/options.h"

#include <span>

namespace scevd::cli {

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

  explicit Session(const Options &options);

  /// The files given, or else those of the database. Those under the working folder are named from
  /// there.
  std::vector<std::string> files(bool onlySources);
  [[nodiscard]] std::string nameOf(const std::string &uri) const;
  /// Makes these the whole program, if the options ask for that scope.
  void setProgram(const std::vector<std::string> &files);

  /// Asks about several files at a time, and gives the results in order. A result is null if its
  /// question has a problem. Of several files, those that lack the function asked for are left out.
  void askEach(const std::string &method, const std::vector<std::string> &files,
               const std::function<void(const Asked &, Json)> &take);
  /// Asks another question about a file that has been answered for. Throws RpcError.
  Json ask(const std::string &method, const Input &input);
  /// If `more` files follow, the outcome is empty, and the last call's is for them all.
  auditing::Outcome audit(std::span<const std::string> files, bool more);

private:
  /// Makes the file known to the daemon, and asks.
  void begin(const std::string &method, Asked &asked);
  /// Gives null, and sets `problem`, if the file cannot be answered for at all.
  Json resultOf(Asked &asked);
  void makeKnown(Input &input, Uploads::Lease &lease);
  int send(const std::string &method, const Input &input, const QueryParams &question);
  Json await(int request, const std::string &unit = "functions");

  const Options &options;
  Connection daemon;
  QueryParams params;
  Uploads uploads;
  Uploads::Lease programLease;
};

} // namespace scevd::cli
