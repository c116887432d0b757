#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "scenario_kit/parts.hpp"

namespace mergebot::scenario {
namespace {

nlohmann::json document_in(const http::Response& response) {
  if (response.status / 100 != 2) {
    throw std::runtime_error(fmt::format("the admin API answered {}: {}", response.status, response.body));
  }
  return nlohmann::json::parse(response.body);
}

std::string as_text(const nlohmann::json& value) {
  if (value.is_null()) return {};
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

http::Response Scenario::api(const std::string& method, const std::string& path, const std::string& body) const {
  return parts_->client->send(
      {.method = method,
       .target = bot_url() + "/api/v1" + (path.starts_with("/owners/") ? "" : "/repos/" + repo.name()) + path,
       .headers = {{"Authorization", "Bearer " + parts_->bot.configuration().admin_token}},
       .body = body},
      {});
}

void Scenario::set_rules(const std::string& yaml) {
  document_in(api("PUT", "/rules", yaml));
  settle();
}

void Scenario::set_settings(const std::string& yaml) {
  document_in(api("PUT", "/settings", yaml));
  settle();
}

std::string Scenario::read(const std::string& path, const std::string& pointer) const {
  return as_text(document_in(api("GET", path)).at(nlohmann::json::json_pointer(pointer)));
}

std::string Scenario::state(int pull) const { return read(fmt::format("/pulls/{}", pull), "/state"); }

std::vector<CheckView> Scenario::checks(int pull) const {
  auto document = document_in(api("GET", fmt::format("/pulls/{}", pull)));
  std::vector<CheckView> found;
  for (auto& check : document.at("checks")) {
    found.push_back(
        {as_text(check["name"]), as_text(check["status"]), as_text(check["class"]), as_text(check["failure"])});
  }
  return found;
}

std::vector<AuditLine> Scenario::audit() const {
  auto document = document_in(api("GET", "/audit"));
  std::vector<AuditLine> found;
  for (auto& entry : document.at("entries")) {
    found.push_back({as_text(entry["actor"]), as_text(entry["action"]),
                     entry["pull"].is_number() ? entry["pull"].get<int>() : 0, as_text(entry["detail"])});
  }
  return found;
}

}  // namespace mergebot::scenario
