#include "server/rpc/async.h"

#include <asio/io_context.hpp>
#include <doctest/doctest.h>

using namespace scevd;

namespace {

/// Steps that end without ever waiting, as those with a cached answer do.
struct InstantSteps {
  std::size_t firstToFail;
  std::vector<std::size_t> begun;
  std::string outcome;

  Task<> step(std::size_t index) {
    begun.push_back(index);
    if (index >= firstToFail)
      throw std::runtime_error("step " + std::to_string(index));
    co_return;
  }

  Task<> all() {
    try {
      co_await forEachConcurrently(5, 3, [this](std::size_t index) { return step(index); });
      outcome = "done";
    } catch (const std::runtime_error &error) {
      outcome = error.what();
    }
  }

  void run() {
    asio::io_context io;
    spawn(io.get_executor(), all());
    io.run();
  }
};

} // namespace

TEST_CASE("every step runs once") {
  InstantSteps steps{5};
  steps.run();
  CHECK(steps.begun == std::vector<std::size_t>{0, 1, 2, 3, 4});
  CHECK(steps.outcome == "done");
}

TEST_CASE("the first failure ends the steps") {
  InstantSteps steps{1};
  steps.run();
  CHECK(steps.begun == std::vector<std::size_t>{0, 1});
  CHECK(steps.outcome == "step 1");
}
