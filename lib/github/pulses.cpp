#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "github/connection.hpp"
#include "github/readers.hpp"
#include "rest/bodies.hpp"

/// The one use of GraphQL. REST has nothing that tells of many repositories at once, and its ETags end with each token.
namespace mergebot::github {
namespace {

/// A query costs a point for each hundred lists that it names.
constexpr std::string_view pulse_fragment =
    "fragment pulse on Repository { databaseId nameWithOwner isPrivate pushedAt "
    "defaultBranchRef { name target { oid } } "
    "pullRequests(first: 1, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { updatedAt } } "
    "issues(first: 1, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { updatedAt } } }";

std::string graphql_url(std::string api_url) {
  constexpr std::string_view of_a_server = "/v3";
  if (api_url.ends_with(of_a_server)) api_url.resize(api_url.size() - of_a_server.size());
  return api_url + "/graphql";
}

std::string alias_of(const forge::Repository& repository) { return fmt::format("r{}", repository.id); }

std::string query_for_pulses(const std::vector<forge::Repository>& repositories) {
  std::string fields;
  for (const auto& each : repositories) {
    // A string of JSON is one of GraphQL too.
    fields += fmt::format("{}: repository(owner: {}, name: {}) {{ ...pulse }} ", alias_of(each),
                          rest::serialise(each.owner()), rest::serialise(each.name.substr(each.name.find('/') + 1)));
  }
  return rest::serialise({{"query", fmt::format("query {{ {}}} {}", fields, pulse_fragment)}});
}

forge::Pulse read_pulse(json::Value repository) {
  const auto branch = repository["defaultBranchRef"];
  forge::Pulse pulse{.repository = {.id = repository["databaseId"].integer(),
                                    .name = repository["nameWithOwner"].string(),
                                    .default_branch = branch["name"].string_or(""),
                                    .is_private = repository["isPrivate"].flag()},
                     .tip = branch.is_null() ? Sha() : read_sha(branch["target"]["oid"]),
                     .last_change = repository["pushedAt"].time_or({})};
  for (const auto* list : {"pullRequests", "issues"}) {
    for (const auto& newest : repository[list]["nodes"].items())
      pulse.last_change = std::max(pulse.last_change, newest["updatedAt"].time());
  }
  return pulse;
}

}  // namespace

std::vector<forge::Pulse> Connection::pulses(const std::vector<forge::Repository>& repositories) {
  if (repositories.empty()) return {};
  auto& credential =
      app_ ? static_cast<Credential&>(app_->installation(installation_of(repositories.front()))) : own_token_;
  const Call call{.method = "POST", .target = graphql_url(pipeline_.api_url()), .body = query_for_pulses(repositories)};
  const auto answer = pipeline_.send(call, credential, forge::Urgency::normal).document();
  std::vector<forge::Pulse> found;
  for (const auto& each : repositories) {
    const auto alias = alias_of(each);
    // An error makes its repository null, or else all of them.
    if (const auto told = answer["data"][alias]; !told.is_null()) found.push_back(read_pulse(told));
  }
  return found;
}

}  // namespace mergebot::github
