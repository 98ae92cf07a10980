#pragma once

// Coroutine tools. Everything here belongs to the one Asio thread.

#include <utility> // Asio 1.22 uses std::exchange without including it.

#include <asio/awaitable.hpp>

#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <vector>

namespace scevd {

template <class T = void> using Task = asio::awaitable<T>;
using Executor = asio::any_io_executor;

/// Runs a task on its own, starting after this returns. An exception that escapes it is logged.
void spawn(const Executor &executor, Task<> task);

Task<> sleepFor(std::chrono::milliseconds duration);

/// Runs `work` on another thread, and resumes when it is done or has thrown.
Task<> offload(std::function<void()> work);

/// Awaits `step(0)` to `step(count - 1)`, at most `width` at a time. After a step throws, no more
/// are begun, and the exception of the earliest is rethrown.
Task<> forEachConcurrently(std::size_t count, std::size_t width,
                           std::function<Task<>(std::size_t)> step);

/// Lets coroutines sleep until some state changes.
class Condition {
public:
  /// Resumes after the next notify().
  Task<> wait();
  void notify();

private:
  std::vector<std::function<void()>> sleepers;
};

/// A value that comes later, for any number of readers.
template <class T> class Future {
public:
  void set(T result) {
    value = std::move(result);
    arrived.notify();
  }

  /// The value, which lives as long as the future.
  Task<const T *> get() {
    while (!value)
      co_await arrived.wait();
    co_return &*value;
  }

  [[nodiscard]] const std::optional<T> &peek() const { return value; }

private:
  std::optional<T> value;
  Condition arrived;
};

} // namespace scevd
