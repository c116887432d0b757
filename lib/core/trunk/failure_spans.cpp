#include "core/trunk/failure_spans.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace mergebot {
namespace {

bool says_all(const TrunkResult& result) {
  return result.failures && !result.failures->incomplete && !result.failures->signatures.empty();
}

bool has_signature(const TrunkResult& result, const std::string& signature) {
  return result.failures && std::ranges::binary_search(result.failures->signatures, signature);
}

/// One failure can keep a job from getting as far as another, as a broken build does with a test. It does not if the
/// job has had both at once.
bool hides_nothing_of(const TrunkResult& result, const TrunkResult& with_it) {
  return says_all(result) && std::ranges::all_of(named_failures(*result.failures),
                                                 [&](const auto& other) { return has_signature(with_it, other); });
}

/// Tests seldom hide one another.
bool shows_absence(const TrunkResult& result, const std::string& failure, const TrunkResult& with_it) {
  return hides_nothing_of(result, with_it) || (says_all(result) && result.failures->only_tests &&
                                               std::ranges::binary_search(with_it.failures->tests, failure));
}

FailureSpan span_of(const std::string& failure, std::size_t newest, const JobHistory& red) {
  FailureSpan span{.first = newest, .newest = newest};
  const auto earliest = std::ranges::find_if(red, [&](const auto& each) { return has_signature(each, failure); });
  for (auto at = newest; at-- > 0 && !span.last_without;) {
    // If it comes back as other tests are mended, those did hide it, as where a job stops at its first failed step.
    const bool came_before = std::cmp_less(earliest - red.begin(), at);
    if (has_signature(red[at], failure)) {
      span.first = at;
    } else if (came_before ? hides_nothing_of(red[at], red[span.first])
                           : shows_absence(red[at], failure, red[span.first])) {
      span.last_without = at;
    }
  }
  const bool is_test = std::ranges::binary_search(red[newest].failures->tests, failure);
  for (auto at = newest + 1; at < red.size() && !span.fixed; ++at) {
    const bool gone = is_test ? shows_absence(red[at], failure, red[newest]) : says_all(red[at]);
    if (gone && !has_signature(red[at], failure)) span.fixed = at;
  }
  return span;
}

}  // namespace

bool ran_tests_without(const TrunkResult& result, const std::string& test) {
  return says_all(result) && result.failures->only_tests && !has_signature(result, test);
}

std::vector<FailureSpan> failure_spans(const JobHistory& red) {
  std::map<std::string, std::size_t> newest;
  for (std::size_t at = 0; at < red.size(); ++at) {
    if (!red[at].failures) continue;
    for (const auto& failure : named_failures(*red[at].failures)) newest[failure] = at;
  }
  const auto ends = [](const FailureSpan& span) {
    return std::tie(span.first, span.last_without, span.newest, span.fixed);
  };
  std::vector<FailureSpan> spans;
  for (const auto& [failure, at] : newest) {
    const auto span = span_of(failure, at, red);
    auto same = std::ranges::find(spans, ends(span), ends);
    if (same == spans.end()) same = spans.insert(same, span);
    same->failures.push_back(failure);
  }
  if (spans.empty()) spans.emplace_back();
  // A job whose newest log names nothing is still red, perhaps for the same reasons.
  for (auto& span : spans) {
    if (!span.fixed) span.newest = red.size() - 1;
  }
  std::ranges::sort(spans, {}, ends);
  return spans;
}

}  // namespace mergebot
