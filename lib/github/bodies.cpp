#include "github/bodies.hpp"

#include <nlohmann/json.hpp>

#include "rest/bodies.hpp"

namespace mergebot::github::bodies {
namespace {

using Json = nlohmann::json;
using rest::serialise;

constexpr std::size_t longest_check_title = 255;
constexpr std::size_t longest_check_summary = 65'000;

const char* method_name(MergeMethod method) {
  if (method == MergeMethod::merge) return "merge";
  return method == MergeMethod::rebase ? "rebase" : "squash";
}

const char* conclusion_name(Outcome outcome) {
  switch (outcome) {
    case Outcome::success: return "success";
    case Outcome::neutral: return "neutral";
    case Outcome::skipped: return "skipped";
    case Outcome::cancelled: return "cancelled";
    case Outcome::timed_out: return "timed_out";
    case Outcome::action_required: return "action_required";
    default: return "failure";  // only GitHub may set the others
  }
}

Json check_run_fields(const forge::OwnCheck& check) {
  Json fields{{"name", forge::own_check_name}, {"status", "in_progress"}};
  fields["output"] = {{"title", shorten(check.title, longest_check_title)},
                      {"summary", shorten(check.summary, longest_check_summary)}};
  if (check.outcome != Outcome::pending) {
    fields["status"] = "completed";
    fields["conclusion"] = conclusion_name(check.outcome);
  }
  return fields;
}

Json merge_fields(const forge::MergeRequest& request) {
  Json fields{{"sha", request.head}, {"merge_method", method_name(request.method)}};
  if (!request.title.empty()) {
    fields["commit_title"] = request.title;
    fields["commit_message"] = request.body;
  }
  return fields;
}

}  // namespace

std::string merge(const forge::MergeRequest& request) { return serialise(merge_fields(request)); }

std::string stack_merge(const forge::MergeRequest& request) {
  auto fields = merge_fields(request);
  // GitHub's own queue would land it later, when the gate's verdict may no longer hold.
  fields["merge_action"] = "direct_merge";
  return serialise(fields);
}

std::string labels(const Strings& names) { return serialise({{"labels", names}}); }

std::string new_check_run(const forge::OwnCheck& check) {
  auto fields = check_run_fields(check);
  fields["head_sha"] = check.head;
  return serialise(fields);
}

std::string check_run_update(const forge::OwnCheck& check) { return serialise(check_run_fields(check)); }

}  // namespace mergebot::github::bodies
