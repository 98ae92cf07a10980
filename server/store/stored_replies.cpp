#include "server/store/stored_replies.h"

#include "server/store/settings.h"

#include <link.h>

#include <algorithm>
#include <span>

namespace scevd {
namespace {

ContentKey joined(ContentKey key, std::string_view bytes) {
  const ContentKey added = contentKey(bytes, key.first);
  return {added.first, added.second ^ key.second};
}

/// The linker's notes in the program and its libraries, which hold a hash of each one's code.
ContentKey identityOfBuild() {
  ContentKey key;
  dl_iterate_phdr(
      [](dl_phdr_info *part, std::size_t, void *sum) {
        if (const std::string_view name = part->dlpi_name;
            !name.empty() && name.find("LLVM") == name.npos && name.find("clang") == name.npos)
          return 0;
        for (const auto &segment : std::span(part->dlpi_phdr, part->dlpi_phnum))
          if (segment.p_type == PT_NOTE)
            *static_cast<ContentKey *>(sum) = joined(
                *static_cast<ContentKey *>(sum),
                // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
                {reinterpret_cast<const char *>(part->dlpi_addr + segment.p_vaddr),
                 segment.p_memsz});
        return 0;
      },
      &key);
  return key;
}

ContentKey keyOfCompile(ContentKey key, const SourceRequest &request) {
  Job bare{.kind = Job::Kind::Compile};
  bare.compile = {.path = request.path,
                  .flags = request.flags,
                  .directory = request.directory,
                  .database = request.database,
                  .allowedCompilers = request.allowedCompilers,
                  .readable = request.readable,
                  .includePaths = request.includePaths,
                  .coverage = request.coverage,
                  .entry = request.entry,
                  .wantsModule = request.wantsModule};
  // Clang's driver reads these.
  for (const char *name : {"COMPILER_PATH", "PATH"})
    key = joined(key, std::getenv(name) != nullptr ? std::getenv(name) : "");
  return joined(joined(key, encodeJob(bare)), request.texts.at(request.path));
}

} // namespace

StoredReplies::StoredReplies() {
  if (const std::optional<StoreSettings> settings = storeSettings())
    store.emplace(settings->file, settings->mostBytes);
}

std::optional<ContentKey> StoredReplies::keyOf(const Job &job, ContentKey unit) {
  if (!store)
    return std::nullopt;
  if (!build)
    build = identityOfBuild();
  ContentKey key = joined(*build, std::to_string(static_cast<int>(job.kind)));
  if (job.kind == Job::Kind::Compile)
    return keyOfCompile(key, job.compile);
  if (job.kind == Job::Kind::Widen) {
    for (const WholeModule &module : job.modules)
      key = joined(joined(key, module.bytes), module.fromSource ? "source" : "IR");
    return joined(key, job.wholeProgram ? "program" : "file");
  }
  // An answer at `function` scope is found about as soon as it is read.
  if (job.kind != Job::Kind::Ask || !job.question.seesFile())
    return std::nullopt;
  return joined({key.first ^ unit.first, key.second ^ unit.second},
                encodeJob({.question = job.question}));
}

// A compile has two values. The first is its readings, and those are a part of the second's key.
std::optional<std::string> StoredReplies::find(ContentKey key, const Job &job) {
  std::optional<std::string> value = store->find(key);
  if (!value || job.kind != Job::Kind::Compile)
    return value;
  return areCurrent(decodeReadings(*value), job.compile) ? store->find(joined(key, *value))
                                                         : std::nullopt;
}

void StoredReplies::keep(ContentKey key, const Job &job, const JobReply &reply,
                         std::string_view frames) {
  if (reply.status != JobReply::Status::Done)
    return;
  if (job.kind != Job::Kind::Compile) {
    store->put(key, frames);
    return;
  }
  // No file shows what a compiler that is run will answer, nor which processor this is.
  const auto isNative = [](const std::string &flag) { return flag.ends_with("=native"); };
  if (reply.compiled.readings.empty() || !job.compile.allowedCompilers.empty() ||
      std::ranges::any_of(reply.compiled.command.arguments, isNative))
    return;
  const std::string readings = encodeReadings(reply.compiled.readings);
  store->put(joined(key, readings), frames);
  store->put(key, readings);
}

} // namespace scevd
