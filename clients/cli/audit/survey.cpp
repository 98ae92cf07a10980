#include "clients/cli/audit/survey.h"

#include "clients/cli/project/tokens.h"
#include "clients/cli/terminal/progress_bar.h"
#include "clients/cli/terminal/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <list>
#include <thread>

namespace scevd::cli {
namespace {

class Surveyor {
public:
  Surveyor(const Plan &plan, const Options &options)
      : options(options), targets(plan.targets), session(options, plan.program),
        surveys(targets.size()), states(targets.size()), bar(options.color) {}

  std::vector<Survey> run() {
    for (std::size_t target = 0; target < targets.size(); ++target)
      start(target);
    while (!waiting.empty() || !underWay.empty()) {
      while (!waiting.empty() &&
             underWay.size() < std::max(std::thread::hardware_concurrency(), 1U))
        begin(waiting.extract(waiting.begin()).value());
      const auto next = nextToFinish();
      finish(*next);
      underWay.erase(next);
    }
    return std::move(surveys);
  }

private:
  /// A file has one compile at a time, so this order keeps different files under way.
  struct Job {
    std::size_t view = 0;
    std::size_t target = 0;

    auto operator<=>(const Job &) const = default;
  };

  struct Running {
    Running(Job job, View view, const CompileOptions &compile)
        : job(job), view(std::move(view)), asked(this->view.path, compile) {}

    Job job;
    View view;
    Session::Asked asked;
    std::filesystem::path compiled;
  };

  struct State {
    bool hasLoops = false;
    std::size_t queued = 0;
    std::size_t finished = 0;
  };

  void start(std::size_t target) {
    const std::filesystem::path &path = targets[target].path;
    Survey &survey = surveys[target];
    try {
      survey.text = readFile(path, "the file");
    } catch (const UnreadableInput &error) {
      survey.sightings[0].problems.push_back({.code = Code::RequestFailed, .text = error.what()});
      return;
    }
    const bool isIr = targets[target].isIr;
    states[target].hasLoops = !isIr && spellsLoop(survey.text);
    // The daemon refuses an empty file, and cannot compile a table of macro calls by itself.
    if (!isIr && (trimmed(survey.text).empty() || (!namesSource(path) && !states[target].hasLoops)))
      survey.sightings[0] = {};
    else
      advance(target);
  }

  /// Each includer may give a header other loops and other bounds, so one with loops is seen
  /// through all. For the many that have none, the first that includes it is enough.
  void advance(std::size_t target) {
    State &state = states[target];
    const std::size_t views = targets[target].views.size();
    std::size_t wanted = state.hasLoops ? views : 0;
    if (state.finished == state.queued && surveys[target].sightings.empty())
      wanted =
          std::max(wanted, std::min(state.queued + 1, views + (targets[target].isGiven ? 1 : 0)));
    for (; state.queued < wanted; ++total)
      waiting.insert({state.queued++, target});
  }

  /// After its views, a file has one more: itself alone.
  void begin(Job job) {
    const Target &target = targets[job.target];
    Running &running = underWay.emplace_back(
        job, job.view < target.views.size() ? target.views[job.view] : View{target.path},
        options.query.compile);
    if (running.view.includer)
      running.compiled = session.beginThrough(*running.view.includer, running.view.isForced,
                                              "scev/loops", running.asked);
    else
      session.begin("scev/loops", running.asked);
  }

  std::list<Running>::iterator nextToFinish() {
    const auto unsent = std::ranges::find_if(
        underWay, [](const Running &running) { return running.asked.problem.has_value(); });
    if (unsent != underWay.end())
      return unsent;
    if (total == 1) // Its own progress is shown, by functions.
      return underWay.begin();
    if (bar.isVisible())
      bar.show(100 * finished / total, std::to_string(finished) + "/" + counted(total, "file"));
    return std::ranges::find(underWay, session.awaitAny(),
                             [](const Running &running) { return running.asked.request; });
  }

  void finish(Running &running) {
    const std::size_t target = running.job.target;
    if (std::optional<Sighting> sighting = sightingOf(running)) {
      states[target].hasLoops |= !sighting->loops.empty();
      surveys[target].sightings[running.job.view] = std::move(*sighting);
    }
    session.end(running.asked);
    ++finished;
    ++states[target].finished;
    advance(target);
  }

  /// Nothing if the includer's conditions leave the header out.
  std::optional<Sighting> sightingOf(Running &running) {
    const Json result = session.resultOf(running.asked);
    if (running.asked.problem)
      return Sighting{.problems = {*running.asked.problem}};
    Sighting sighting{.loops = result.at("loops").get<std::vector<Loop>>(),
                      .problems = result.at("problems").get<std::vector<Problem>>()};
    const Json &command = result.at("command");
    const auto &includer = running.view.includer;
    if (!includer || command.is_null())
      return sighting;
    if (command.at("file") == running.compiled.string())
      sighting.includer = shownPath(includer->file);
    else if (!running.view.isCertain)
      return std::nullopt;
    return sighting;
  }

  const Options &options;
  const std::vector<Target> &targets;
  Session session;
  std::vector<Survey> surveys;
  std::vector<State> states;
  std::set<Job> waiting;
  std::list<Running> underWay;
  std::size_t total = 0;
  std::size_t finished = 0;
  ProgressBar bar;
};

} // namespace

std::vector<Survey> survey(const Plan &plan, const Options &options) {
  return Surveyor(plan, options).run();
}

} // namespace scevd::cli
