#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace scevd::cli {

/// Throws std::system_error for `errno`.
[[noreturn]] void throwSystemError(const std::string &action);

/// Reads to the end. `name` is for the error.
std::string readAll(int descriptor, const std::string &name);

void writeAll(int descriptor, std::string_view bytes, const std::string &name);

/// Fails one FILE, and not the whole command.
class UnreadableInput : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Throws UnreadableInput, which speaks of `name`.
std::string readFile(const std::string &path, const std::string &name);

/// Owns a file descriptor.
class Descriptor {
public:
  /// Takes what a system call returned, and throws with `action` if that failed.
  Descriptor(int number, const std::string &action);
  Descriptor(Descriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return number; }

private:
  int number;
};

} // namespace scevd::cli
