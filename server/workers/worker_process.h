#pragma once

#include "protocol/framing.h"
#include "server/rpc/transport.h"
#include "server/workers/job.h"

#include <filesystem>

namespace scevd {

/// A running scevd-worker and the socket to it.
class WorkerProcess {
public:
  /// Throws std::system_error if the program cannot be started.
  WorkerProcess(const Executor &executor, const std::filesystem::path &program);
  WorkerProcess(const WorkerProcess &) = delete;
  WorkerProcess &operator=(const WorkerProcess &) = delete;
  ~WorkerProcess() { end(); }

  void send(const Job &job) { output->push(encodeJob(job)); }
  /// The next reply, or nothing once the worker is dead or talks nonsense.
  Task<std::optional<JobReply>> receive();
  /// Kills it if it lives. Says how it ended: "signal 11 (Segmentation fault)".
  std::string end();

  [[nodiscard]] int pid() const { return processId; }
  /// Whether it got as far as reading jobs.
  [[nodiscard]] bool started() const { return greeted; }

private:
  int processId = 0;
  bool greeted = false;
  std::optional<std::string> ending;
  std::shared_ptr<Transport> transport;
  std::shared_ptr<WriteQueue> output;
  FrameDecoder decoder;
  std::vector<char> buffer = std::vector<char>(std::size_t{64} << 10);
};

} // namespace scevd
