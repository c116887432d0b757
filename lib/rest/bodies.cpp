#include "rest/bodies.hpp"

#include <nlohmann/json.hpp>

namespace mergebot::rest {
namespace {

constexpr std::size_t longest_status_description = 140;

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

}  // namespace

std::string serialise(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string new_pull_body(const forge::NewPull& pull) {
  return serialise({{"title", pull.title}, {"body", pull.body}, {"head", pull.head_branch}, {"base", pull.base}});
}

std::string edit_body(const forge::IssueEdit& change) {
  auto fields = nlohmann::json::object();
  if (change.title) fields["title"] = *change.title;
  if (change.body) fields["body"] = *change.body;
  if (change.open) fields["state"] = *change.open ? "open" : "closed";
  if (change.base) fields["base"] = *change.base;
  return serialise(fields);
}

std::string status_body(const forge::OwnCheck& check) {
  return serialise({{"context", forge::own_check_name},
                    {"state", state_name(check.outcome)},
                    {"description", status_description(check.title)}});
}

}  // namespace mergebot::rest
