#include "github/bodies.hpp"

#include <nlohmann/json.hpp>

namespace mergebot::github::bodies {
namespace {

using Json = nlohmann::json;

constexpr std::size_t longest_check_title = 255;
constexpr std::size_t longest_check_summary = 65'000;
constexpr std::size_t longest_status_description = 140;

std::string serialise(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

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

const char* state_name(Outcome outcome) {
  if (outcome == Outcome::pending) return "pending";
  const bool passed = outcome == Outcome::success || outcome == Outcome::neutral || outcome == Outcome::skipped;
  return passed ? "success" : "failure";
}

/// GitHub refuses a status whose description has a character of four bytes, such as most emoji.
std::string status_description(const std::string& title) {
  const auto text = one_line(title);
  std::string kept;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (static_cast<unsigned char>(text[i]) >= 0xF0) {
      i += 3;
    } else {
      kept += text[i];
    }
  }
  return shorten(trim(kept), longest_status_description);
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

}  // namespace

std::string new_pull(const forge::NewPull& pull) {
  return serialise({{"title", pull.title}, {"body", pull.body}, {"head", pull.head_branch}, {"base", pull.base}});
}

std::string edit(const forge::IssueEdit& change) {
  auto fields = Json::object();
  if (change.title) fields["title"] = *change.title;
  if (change.body) fields["body"] = *change.body;
  if (change.open) fields["state"] = *change.open ? "open" : "closed";
  return serialise(fields);
}

std::string merge(const forge::MergeRequest& request) {
  Json fields{{"sha", request.head}, {"merge_method", method_name(request.method)}};
  if (!request.title.empty()) {
    fields["commit_title"] = request.title;
    fields["commit_message"] = request.body;
  }
  return serialise(fields);
}

std::string reaction(const std::string& content) { return serialise({{"content", content}}); }

std::string labels(const Strings& names) { return serialise({{"labels", names}}); }

std::string new_check_run(const forge::OwnCheck& check) {
  auto fields = check_run_fields(check);
  fields["head_sha"] = check.head;
  return serialise(fields);
}

std::string check_run_update(const forge::OwnCheck& check) { return serialise(check_run_fields(check)); }

std::string commit_status(const forge::OwnCheck& check) {
  return serialise({{"context", forge::own_check_name},
                    {"state", state_name(check.outcome)},
                    {"description", status_description(check.title)}});
}

}  // namespace mergebot::github::bodies
