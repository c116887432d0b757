#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "http/url.hpp"
#include "sandbox/render.hpp"

namespace mergebot::sandbox {

/// One REST request, served under the site's lock.
struct Call {
  Site& site;
  const http::Request& request;
  http::Query query;
  Json body;
  Strings arguments;  // what the route's wildcards matched
  Repo* repo = nullptr;

  [[nodiscard]] RepoState& state() const { return repo->state(); }
  [[nodiscard]] std::string bot() const { return site.bot_login(); }
  /// The first argument, as an id or a number.
  [[nodiscard]] std::int64_t id() const;
  [[nodiscard]] int number() const { return static_cast<int>(id()); }
  [[nodiscard]] std::string option(const std::string& name, const std::string& otherwise = {}) const;
  /// A string in the body; empty if it is absent.
  [[nodiscard]] std::string field(const std::string& name) const;
  /// The page that was asked for. With a `key` it is wrapped in an object, as lists about CI are.
  [[nodiscard]] http::Response page(const std::vector<Json>& items, const std::string& key = {}) const;
};

[[nodiscard]] http::Response answer(const Json& json, int status = 200);

struct Route {
  const char* method;
  const char* path;  // `*` is one segment, and a closing `**` is all that remain
  http::Response (*serve)(Call&);
};

[[nodiscard]] std::vector<Route> app_routes();

// Paths are relative to a repository.
[[nodiscard]] std::vector<Route> issue_routes();
[[nodiscard]] std::vector<Route> history_routes();
[[nodiscard]] std::vector<Route> ci_routes();
[[nodiscard]] std::vector<Route> ruleset_routes();

}  // namespace mergebot::sandbox
