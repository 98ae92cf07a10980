#pragma once

#include "protocol/framing.h"
#include "server/rpc/transport.h"
#include "server/workers/job.h"

#include <filesystem>

namespace scevd {

/// A process's resident memory, less what is backed by files: LLVM's code is shared by all workers.
std::size_t residentBytes(int pid);

/// A running scevd-worker and the socket to it.
class WorkerProcess {
public:
  /// As waitpid() tells it.
  struct Ending {
    int status = 0;

    /// By a signal that asks a process to go, rather than one that a fault raises.
    [[nodiscard]] bool wasKilled() const;
    [[nodiscard]] bool ranOutOfMemory() const;
    /// "signal 11 (Segmentation fault)"
    [[nodiscard]] std::string text() const;
  };

  /// Throws std::system_error if the program cannot be started.
  WorkerProcess(const Executor &executor, const std::filesystem::path &program);
  WorkerProcess(const WorkerProcess &) = delete;
  WorkerProcess &operator=(const WorkerProcess &) = delete;
  ~WorkerProcess() { end(); }

  void send(const Job &job) { output->push(encodeJob(job)); }
  /// The next reply, encoded, or nothing once the worker is dead. Throws if it is not a frame.
  Task<std::optional<std::string>> receive();
  /// Kills it if it lives.
  Ending end();

  [[nodiscard]] std::size_t memoryBytes() const { return residentBytes(processId); }
  [[nodiscard]] int pid() const { return processId; }
  /// Whether it got as far as reading jobs.
  [[nodiscard]] bool started() const { return greeted; }

private:
  int processId = 0;
  bool greeted = false;
  std::optional<Ending> ending;
  std::shared_ptr<Transport> transport;
  std::shared_ptr<WriteQueue> output;
  FrameDecoder decoder;
  std::vector<char> buffer = std::vector<char>(std::size_t{64} << 10);
};

} // namespace scevd
