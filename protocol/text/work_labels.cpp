#include "protocol/text/work_labels.h"

#include <cmath>
#include <limits>
#include <sstream>

namespace scevd {

std::optional<WorkEstimate> estimateOf(const Work &work) {
  constexpr double exponential = std::numeric_limits<double>::infinity();
  if (work.max)
    return WorkEstimate{true,
                        work.exact.has_value(),
                        *work.max,
                        work.constantMax,
                        work.order.value_or(""),
                        work.degree.value_or(exponential),
                        work.logs};
  if (const std::optional<LikelyWork> &likely = work.likely)
    return WorkEstimate{false,         likely->exact.has_value(),
                        likely->max,   likely->constantMax,
                        likely->order, likely->degree.value_or(exponential),
                        likely->logs};
  return std::nullopt;
}

std::tuple<bool, double, std::uint32_t, long double> weightOf(const Work &work) {
  const std::optional<WorkEstimate> known = estimateOf(work);
  if (!known)
    return {};
  return {true, known->degree, known->logs,
          std::strtold(known->constantMax.value_or("0").c_str(), nullptr)};
}

std::string orderLabel(const WorkEstimate &work) {
  constexpr std::size_t longestOrder = 16;
  std::string order = work.order;
  if (order.size() > longestOrder && std::isfinite(work.degree)) {
    const auto raised = [](const std::string &base, double power) {
      std::ostringstream text;
      text << base << '^' << power;
      return power == 1 ? base : text.str();
    };
    order = work.degree > 0 ? raised("n", work.degree) : "";
    if (work.logs > 0)
      order += (order.empty() ? "" : " * ") + raised("log(n)", work.logs);
  }
  std::string label = "O(" + order + ")";
  for (const auto &[power, raised] : {std::pair("^2", "²"), std::pair("^3", "³")})
    for (std::size_t at = label.find(power); at != std::string::npos;
         at = label.find(power, at + 1))
      if (label[at + 2] == ')' || label[at + 2] == ' ')
        label.replace(at, 2, raised);
  return label;
}

std::string workLabel(const Work &work) {
  const std::optional<WorkEstimate> known = estimateOf(work);
  if (!known)
    return "? " + work.shape;
  if (known->isProved)
    return (known->isExact ? "= " : "≤ ") + known->max.text;
  return (known->isExact ? "~ " : "~ ≤ ") + known->max.text;
}

} // namespace scevd
