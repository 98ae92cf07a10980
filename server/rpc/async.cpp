#include "server/rpc/async.h"

#include <asio/co_spawn.hpp>
#include <asio/post.hpp>
#include <asio/redirect_error.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>
#include <asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>

#include <map>

namespace scevd {
namespace {

Task<> call(std::function<void()> work) {
  work();
  co_return;
}

/// The state that the lanes of one forEachConcurrently share.
struct Steps {
  std::size_t count = 0;
  std::function<Task<>(std::size_t)> step;
  std::size_t next = 0;
  std::size_t lanes = 0;
  std::map<std::size_t, std::exception_ptr> failures;
  Condition laneEnded;
};

Task<> runLane(Steps &steps) {
  while (steps.next < steps.count && steps.failures.empty()) {
    const std::size_t index = steps.next++;
    try {
      co_await steps.step(index);
    } catch (...) {
      steps.failures[index] = std::current_exception();
    }
  }
  --steps.lanes;
  steps.laneEnded.notify();
}

void logFailure(const std::exception_ptr &failure) {
  try {
    if (failure)
      std::rethrow_exception(failure);
  } catch (const std::exception &error) {
    spdlog::error("a task failed: {}", error.what());
  }
}

} // namespace

void spawn(const Executor &executor, Task<> task) {
  // co_spawn alone may run the task at once, in the middle of its caller.
  asio::post(executor, [executor, task = std::move(task)]() mutable {
    asio::co_spawn(executor, std::move(task), &logFailure);
  });
}

Task<> sleepFor(std::chrono::milliseconds duration) {
  const Executor executor = co_await asio::this_coro::executor;
  asio::steady_timer timer(executor, duration);
  co_await timer.async_wait(asio::use_awaitable);
}

Task<> offload(std::function<void()> work) {
  static asio::thread_pool threads(2);
  return asio::co_spawn(threads.get_executor(), call(std::move(work)), asio::use_awaitable);
}

Task<> forEachConcurrently(std::size_t count, std::size_t width,
                           std::function<Task<>(std::size_t)> step) {
  Steps steps{count, std::move(step)};
  const Executor executor = co_await asio::this_coro::executor;
  for (steps.lanes = 1; steps.lanes < std::min(count, width); ++steps.lanes)
    spawn(executor, runLane(steps));
  co_await runLane(steps);
  while (steps.lanes > 0)
    co_await steps.laneEnded.wait();
  if (!steps.failures.empty())
    std::rethrow_exception(steps.failures.begin()->second);
}

Task<> Condition::wait() {
  const Executor executor = co_await asio::this_coro::executor;
  asio::steady_timer forever(executor, asio::steady_timer::time_point::max());
  sleepers.emplace_back([&forever] { forever.cancel(); });
  asio::error_code cancelled;
  co_await forever.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
}

void Condition::notify() {
  for (const auto &wake : std::exchange(sleepers, {}))
    wake();
}

} // namespace scevd
