#include <re2/re2.h>

#include <algorithm>

#include "sandbox/routes.hpp"
#include "sandbox/serving.hpp"

namespace mergebot::sandbox {
namespace {

Json newest_topic(const RepoState& repo, bool of_pulls) {
  Instant newest;
  for (const auto& [number, topic] : repo.topics) {
    if (topic.is_pull == of_pulls) newest = std::max(newest, topic.pull.updated_at);
  }
  Json list{{"nodes", Json::array()}};
  if (newest != Instant{}) list["nodes"].push_back({{"updatedAt", format_time(newest)}});
  return list;
}

Json pulse_json(const RepoState& repo) {
  Instant pushed_at;
  for (const auto& [ref, pushes] : repo.pushes) {
    for (const auto& push : pushes) pushed_at = std::max(pushed_at, push.time);
  }
  return {{"databaseId", repo.id},
          {"nameWithOwner", repo.name},
          {"isPrivate", repo.is_private},
          {"pushedAt", format_time(pushed_at)},
          {"defaultBranchRef", {{"name", repo.default_branch}, {"target", {{"oid", repo.tip(repo.default_branch)}}}}},
          {"pullRequests", newest_topic(repo, true)},
          {"issues", newest_topic(repo, false)}};
}

}  // namespace

http::Response serve_graphql(Site& site, const http::Request& request) {
  const std::scoped_lock lock(site.mutex);
  const auto header = http::header(request.headers, "Authorization");
  if (!site.accepts(std::string(header.substr(header.find(' ') + 1))))
    return answer({{"message", "Bad credentials"}}, 401);
  const auto query = Json::parse(request.body).at("query").get<std::string>();
  const RE2 field(R"re((\w+): repository\(owner: "([^"]+)", name: "([^"]+)"\))re");
  Json data = Json::object();
  re2::StringPiece rest(query);
  for (std::string alias, owner, name; RE2::FindAndConsume(&rest, field, &alias, &owner, &name);) {
    const Repo* repo = site.find(owner.append("/").append(name));
    data[alias] = repo && (repo->state().installed || !repo->state().is_private) ? pulse_json(repo->state()) : Json();
  }
  auto response = answer({{"data", data}});
  response.headers["X-RateLimit-Resource"] = "graphql";
  return response;
}

}  // namespace mergebot::sandbox
