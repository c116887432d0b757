#pragma once

#include <map>
#include <memory>
#include <string>

#include "http/client.hpp"
#include "http/url.hpp"
#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {

/// Of the pages of acme/widgets.
inline std::string widgets_page(const std::string& rest = {}) { return "/repos/acme/widgets" + rest; }
inline std::string page_of_pull(int pull) { return widgets_page("/pulls/" + std::to_string(pull)); }

/// Keeps cookies and fills in forms. It follows no redirect, and talks only to the scenario's two servers.
class Browser {
 public:
  explicit Browser(Scenario& scenario) : scenario_(scenario) {}

  http::Response get(const std::string& path);
  /// Adds the CSRF token of the last page, unless `form` has one.
  http::Response post(const std::string& path, http::Query form, const http::Headers& headers = {});
  /// What a reader sees of a page, which must exist: no tags, no escapes, and single spaces.
  std::string read(const std::string& path);
  /// Like read(), once the bot has read the PR in the background.
  std::string read_pull(int pull);

  http::Response sign_in_with_token(const std::string& token = Setup().admin_token, const std::string& next = {});
  /// Goes as far as GitHub's answer, and returns the path that it sends the browser back to.
  std::string visit_github(const std::string& login, const std::string& next = {});
  void sign_in_as(const std::string& login);

  /// The value of the last page's input or button of that name; empty if there is none.
  [[nodiscard]] std::string field(const std::string& name) const;

  std::map<std::string, std::string> cookies;

 private:
  http::Response send(http::Request request);

  Scenario& scenario_;
  std::unique_ptr<http::Client> client_ = http::make_client({});
  std::string page_;
};

[[nodiscard]] std::string visible_text(const std::string& html);

}  // namespace mergebot::scenario
