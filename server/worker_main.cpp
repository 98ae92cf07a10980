// scevd-worker: runs LLVM for the daemon. It holds only caches, so it may be killed at any time.

#include "protocol/framing.h"
#include "server/store/stored_replies.h"

#include <llvm/Support/ErrorHandling.h>

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <new>
#include <unordered_map>
#include <utility>

namespace scevd {
namespace {

/// LLVM recurses on nested types, constants and expressions. Only pages in use take memory.
std::size_t stackBytes() {
  rlimit addressSpace{};
  getrlimit(RLIMIT_AS, &addressSpace); // Under `ulimit -v`, most of it is left to the heap.
  return std::min<rlim_t>(rlim_t{512} << 20, addressSpace.rlim_cur / 8);
}

/// LLVM cannot be unwound, and the daemon has to tell a lack of memory from a crash.
void exitWhenOutOfMemory() {
  std::set_new_handler([] { _exit(outOfMemoryStatus); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(outOfMemoryStatus); });
}

class Worker {
public:
  void serve() {
    FrameDecoder decoder;
    std::vector<char> buffer(std::size_t{64} << 10);
    sendAll(encodeFrame(""));
    for (ssize_t size = 0; (size = read(workerDescriptor, buffer.data(), buffer.size())) > 0;) {
      decoder.feed(std::string_view(buffer.data(), size));
      while (const auto message = decoder.next()) {
        Job job = decodeJob(*message);
        if (job.kind == Job::Kind::Drop)
          units.erase(job.unit);
        else
          answer(std::move(job));
      }
    }
  }

private:
  struct HeldUnit {
    /// Until it is loaded, which a stored answer spares.
    std::optional<IrUnitText> source;
    std::unique_ptr<Unit> loaded;
    ContentKey content;
  };

  void answer(Job job) {
    if (job.source && job.kind == Job::Kind::Ask) {
      const ContentKey content = contentKey(*job.source);
      units[job.unit] = {std::exchange(job.source, {}), nullptr, content};
    }
    const auto unit = units.find(job.unit);
    const std::optional<ContentKey> key =
        stored.keyOf(job, unit != units.end() ? unit->second.content : ContentKey());
    if (const std::optional<std::string> frame =
            key && job.kind != Job::Kind::Keep ? stored.find(*key) : std::nullopt) {
      sendAll(*frame);
      return;
    }
    const JobReply reply = run(job);
    const std::string frame = encodeReply(reply);
    // Once it has the reply, the daemon may stop, and kill this worker.
    if (key && job.kind == Job::Kind::Keep)
      stored.put(*key, encodeReply({.text = std::move(job.value)}));
    else if (key && job.kind != Job::Kind::Recall && reply.status == JobReply::Status::Done)
      stored.put(*key, frame);
    sendAll(frame);
  }

  static std::unique_ptr<Unit> load(IrUnitText source) {
    return (source.notes.empty() ? loadIrUnit : loadSourceUnit)(std::move(source));
  }

  static void sendModule(std::string bitcode, bool hasLoops) {
    sendAll(encodeReply({.module = EarlyModule{std::move(bitcode), hasLoops}}));
  }

  static void sendFacts(FactsByFunction facts) {
    sendAll(encodeReply({.earlyFacts = std::move(facts)}));
  }

  JobReply run(const Job &job) {
    try {
      if (job.kind == Job::Kind::Recall || job.kind == Job::Kind::Keep)
        return {};
      if (job.kind == Job::Kind::Disassemble)
        return {.text = disassemble(job.bitcode)};
      if (job.compile.optimiser)
        return {.compiled = optimiseSource(job.compile)};
      if (job.kind == Job::Kind::Compile)
        return {.compiled =
                    compileSource(job.compile, sendModule, stored.isInUse() ? &stored : nullptr)};
      if (job.kind == Job::Kind::ListFiles)
        return {.listed = filesOfDatabase(job.compile)};
      if (job.kind == Job::Kind::Widen)
        return {.facts = widen(job.modules, job.wholeProgram, sendFacts)};
      if (job.task.failure)
        return {.work = {unknownWork(job.task, *job.task.failure)}};
      if (job.kind == Job::Kind::Reckon)
        return {.work = {load(job.source.value())->reckon(job.task)}};
      if (job.kind == Job::Kind::SolveCycle)
        return {.work = solveCycle(job.cycle)};
      HeldUnit &unit = units.at(job.unit);
      if (!unit.loaded)
        unit.loaded = load(std::exchange(unit.source, {}).value());
      return {.answer = unit.loaded->answer(job.question)};
    } catch (const InvalidIr &error) {
      return {.text = error.what()};
    } catch (const BadQuestion &error) {
      return {.status = JobReply::Status::BadQuestion, .text = error.what()};
    } catch (const std::exception &error) {
      return {.status = JobReply::Status::Failed, .text = error.what()};
    }
  }

  static void sendAll(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t sent = send(workerDescriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno == ENOTSOCK)
        std::fputs("scevd-worker is started by scevd, and is of no use alone\n", stderr);
      if (sent < 0)
        _exit(2);
      bytes.remove_prefix(sent);
    }
  }

  std::unordered_map<UnitId, HeldUnit> units;
  StoredReplies stored;
};

[[noreturn]] void *serve(void * /*unused*/) {
  Worker worker;
  worker.serve();
  _exit(0); // The kernel frees thousands of units faster than their destructors.
}

} // namespace
} // namespace scevd

int main() {
  prctl(PR_SET_PDEATHSIG, SIGKILL); // A busy worker would not notice its socket closing.
  std::signal(SIGINT, SIG_IGN); // Ctrl-C reaches the whole group, and is the daemon's to handle.
  const rlimit noCoreFiles{};   // Half-typed IR crashes LLVM as a matter of course.
  setrlimit(RLIMIT_CORE, &noCoreFiles);
  scevd::exitWhenOutOfMemory();

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, scevd::stackBytes());
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, scevd::serve, nullptr) != 0)
    scevd::serve(nullptr); // A memory limit forbids the large stack.
  return pthread_join(thread, nullptr);
}
