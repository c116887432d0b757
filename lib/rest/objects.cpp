#include "rest/objects.hpp"

#include <charconv>
#include <limits>

namespace mergebot::rest {

std::string read_login(json::Value user) { return user["login"].string_or("ghost"); }

Sha read_sha(json::Value value) {
  auto sha = lower(value.string());
  if ((sha.size() != 40 && sha.size() != 64) || sha.find_first_not_of("0123456789abcdef") != Sha::npos) {
    value.reject("a commit id");
  }
  return sha;
}

Sha read_optional_sha(json::Value value) { return value.string_or("").empty() ? Sha() : read_sha(value); }

int read_number(json::Value value) {
  const auto number = value.integer();
  if (number < 1 || number > std::numeric_limits<int>::max()) value.reject("an issue's number");
  return static_cast<int>(number);
}

std::string read_label(json::Value label) { return label.is_string() ? label.string() : label["name"].string(); }

Strings read_labels(json::Value labels) {
  Strings names;
  if (labels.is_null()) return names;
  for (const auto& label : labels.items()) {
    if (!label.is_null()) names.push_back(read_label(label));
  }
  return names;
}

forge::Repository read_repository(json::Value repository) {
  const auto name = repository["full_name"];
  const auto full_name = name.string();
  const auto parts = split(full_name, "/");
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) name.reject("of the form owner/name");
  if (repository["id"].integer() < 1) repository["id"].reject("an id");
  return {.id = repository["id"].integer(),
          .name = full_name,
          .default_branch = repository["default_branch"].string_or(""),
          .is_private = repository["private"].flag()};
}

Issue read_issue(json::Value issue) {
  return {.number = read_number(issue["number"]),
          .title = issue["title"].string_or(""),
          .body = issue["body"].string_or(""),
          .author = read_login(issue["user"]),
          .open = issue["state"].string_or("open") == "open",
          .is_pull = !issue["pull_request"].is_null(),
          .labels = read_labels(issue["labels"]),
          .updated_at = issue["updated_at"].time()};
}

Comment read_comment(json::Value comment, int issue) {
  const auto created = comment["created_at"].time();
  const auto updated = comment["updated_at"].time();
  return {.id = comment["id"].integer(),
          .issue = issue,
          .author = read_login(comment["user"]),
          .body = comment["body"].string_or(""),
          .url = comment["html_url"].string_or(""),
          .created_at = created,
          // The two can be a second apart although nobody has edited it.
          .updated_at = updated - created <= std::chrono::seconds(1) ? created : updated};
}

Comment read_comment_of_any_issue(json::Value comment) {
  auto url = comment["issue_url"].string_or("");
  if (url.empty()) url = comment["pull_request_url"].string_or("");
  int issue = 0;
  std::from_chars(url.data() + (url.rfind('/') + 1), url.data() + url.size(), issue);
  if (issue < 1) comment["issue_url"].reject("an issue's URL");
  return read_comment(comment, issue);
}

forge::Artifact read_artifact(json::Value artifact) {
  return {.id = artifact["id"].integer(),
          .name = artifact["name"].string(),
          .size = artifact["size_in_bytes"].integer_or(0),
          .expired = artifact["expired"].flag()};
}

std::optional<forge::Pushed> read_pushed(json::Value payload) {
  constexpr std::string_view branches = "refs/heads/";
  const auto ref = payload["ref"].string();
  if (!ref.starts_with(branches)) return std::nullopt;
  const auto after = read_sha(payload["after"]);
  const bool deleted = after.find_first_not_of('0') == Sha::npos;
  return forge::Pushed{ref.substr(branches.size()), deleted ? Sha() : after};
}

}  // namespace mergebot::rest
