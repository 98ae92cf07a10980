#include "server/compiling/inputs.h"

#include "analysis/model/paths.h"

#include <algorithm>
#include <filesystem>

namespace scevd {

Inputs::Inputs(const std::vector<std::string> &paths, const Buffers &buffers,
               FileStamp::Clock::time_point start, const Confinement *confinement)
    : confinement(confinement) {
  for (const std::string &path : paths) {
    const std::string name = std::filesystem::path(path).lexically_normal();
    if (const auto buffer = buffers.find(name); buffer != buffers.end()) {
      buffersRead += read.insert(*buffer).second ? 1 : 0;
      if (path.find("/../") != std::string::npos)
        roundabout.push_back(path);
      continue;
    }
    read.emplace(name, nullptr);
    const File file{path, stampOf(path)};
    changed = changed || (file.stamp && !file.stamp->isSettled(start));
    (isInstalled(name) ? systemFiles : projectFiles).push_back(file);
  }
  for (const auto &buffer : buffers)
    if (!read.contains(buffer.first) && isAlias(buffer.first))
      buffersRead += read.insert(buffer).second ? 1 : 0;
}

std::optional<FileStamp> Inputs::stampOf(const std::string &path) const {
  if (confinement == nullptr || confinement->allows(path))
    return FileStamp::of(path);
  const std::string name = std::filesystem::path(path).lexically_normal();
  return isInstalled(name) ? FileStamp::of(name) : std::nullopt;
}

bool Inputs::isAlias(const std::string &path) {
  if (unrelated.contains(path))
    return false;
  const std::optional<FileStamp> stamp = stampOf(path);
  if (stamp && std::ranges::count(projectFiles, stamp, &File::stamp) > 0)
    return true;
  unrelated.insert(path);
  return false;
}

bool Inputs::areCurrent(const Buffers &buffers) {
  std::size_t stillOpen = 0;
  for (const auto &[path, text] : buffers) {
    if (const auto then = read.find(path); then != read.end()) {
      if (then->second != text)
        return false;
      ++stillOpen;
    } else if (isAlias(path)) {
      return false;
    }
  }
  const auto differs = [this](const File &file) { return stampOf(file.path) != file.stamp; };
  changed = changed || std::ranges::any_of(projectFiles, differs);
  if (const auto now = std::chrono::steady_clock::now();
      now - systemChecked > std::chrono::seconds(1)) {
    systemChecked = now;
    changed = changed || std::ranges::any_of(systemFiles, differs);
  }
  return !changed && stillOpen == buffersRead;
}

std::vector<std::string> Inputs::soughtOnDisk() const {
  std::vector<std::string> all = roundabout;
  for (const File &file : projectFiles)
    all.push_back(file.path);
  return all;
}

void Inputs::add(const Inputs &other) {
  for (const auto &[path, text] : other.read)
    buffersRead += read.emplace(path, text).second && text ? 1 : 0;
  for (const File &file : other.projectFiles)
    if (std::ranges::count(projectFiles, file.path, &File::path) == 0)
      projectFiles.push_back(file);
  changed = changed || other.changed;
}

std::vector<std::string> Inputs::paths() const {
  std::vector<std::string> all;
  all.reserve(read.size());
  for (const auto &[path, text] : read)
    all.push_back(path);
  return all;
}

} // namespace scevd
