#include "clients/cli/gates/baseline_file.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace scevd::cli {
namespace {

bool isFile(const std::filesystem::path &path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

} // namespace

std::string asStored(const std::string &text) {
  return Json::parse(serialize(text)).get<std::string>();
}

BaselineFile::BaselineFile(const std::filesystem::path &file, Kind kind)
    : name(file), path(std::filesystem::weakly_canonical(std::filesystem::absolute(file))),
      kind(std::move(kind)) {}

void BaselineFile::read(const std::function<void(const Json &)> &take) const {
  const std::string refusal = name + " is no baseline of " + kind.command;
  Json json;
  try {
    json = Json::parse(readFile(name, "the baseline " + name));
  } catch (const Json::parse_error &error) {
    const std::string_view cause = error.what();
    throw std::runtime_error(
        refusal + ": it is not valid JSON: " + std::string(cause.substr(cause.find("] ") + 2)));
  }
  if (!json.is_object() || !json.contains("version") || json.value("format", Json()) != kind.format)
    throw std::runtime_error(refusal);
  if (const Json &version = json["version"];
      !version.is_number_unsigned() || version < 1 || version > kind.version)
    throw std::runtime_error("the baseline " + name + " has format version " + serialize(version) +
                             ", and this scev reads only " +
                             (kind.version > 1 ? "versions 1 to " : "version ") +
                             std::to_string(kind.version));
  try {
    take(json);
  } catch (const Json::exception &error) {
    throw std::runtime_error("the baseline " + name + " is damaged: " + error.what());
  } catch (const JsonShapeError &error) {
    throw std::runtime_error("the baseline " + name + " is damaged: " + error.what());
  }
}

bool BaselineFile::isNew() const {
  return !std::filesystem::exists(path) || (isFile(path) && std::filesystem::is_empty(path));
}

Descriptor BaselineFile::lock() const {
  const std::string action = "cannot write the baseline " + name;
  Descriptor folder(open(path.parent_path().c_str(), O_RDONLY | O_CLOEXEC), action);
  if (flock(folder.get(), LOCK_EX) != 0)
    throwSystemError(action);
  return folder;
}

std::string BaselineFile::keyOf(const std::filesystem::path &file) const {
  return asStored(file.lexically_proximate(path.parent_path()).string());
}

std::filesystem::path BaselineFile::pathOf(const std::string &key) const {
  return (path.parent_path() / key).lexically_normal();
}

bool BaselineFile::isGone(const std::string &key) const { return !isFile(pathOf(key)); }

// Under the lock, the draft's name is free.
void BaselineFile::write(Json content) const {
  content.update({{"format", kind.format}, {"version", kind.version}});
  const std::string draft = path.string() + ".scev-draft";
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666),
      "cannot write " + draft);
  try {
    writeAll(file.get(), serialize(content, 2) + "\n", draft);
    if (fsync(file.get()) != 0)
      throwSystemError("cannot write " + draft);
    std::filesystem::rename(draft, path);
  } catch (const std::system_error &) {
    unlink(draft.c_str());
    throw;
  }
}

} // namespace scevd::cli
