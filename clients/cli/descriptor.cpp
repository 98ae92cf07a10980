#include "clients/cli/descriptor.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <system_error>
#include <unistd.h>

namespace scevd::cli {

void throwSystemError(const std::string &action) {
  throw std::system_error(errno, std::generic_category(), action);
}

std::string readAll(int descriptor, const std::string &name) {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (const ssize_t size = read(descriptor, chunk.data(), chunk.size())) {
    if (size < 0)
      throwSystemError("cannot read " + name);
    bytes.append(chunk.data(), size);
  }
  return bytes;
}

void writeAll(int descriptor, std::string_view bytes, const std::string &name) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor, bytes.data(), bytes.size());
    if (size < 0)
      throwSystemError("cannot write " + name);
    bytes.remove_prefix(size);
  }
}

std::string readFile(const std::string &path, const std::string &name) {
  try {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), "cannot open " + name);
    return readAll(file.get(), name);
  } catch (const std::system_error &error) {
    throw UnreadableInput(error.what());
  }
}

Descriptor::Descriptor(int number, const std::string &action) : number(number) {
  if (number < 0)
    throwSystemError(action);
}

Descriptor::~Descriptor() {
  if (number >= 0)
    close(number);
}

} // namespace scevd::cli
