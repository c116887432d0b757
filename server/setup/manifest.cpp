#include "server/setup/manifest.hpp"

#include <nlohmann/json.hpp>

#include "server/web/files.hpp"

namespace mergebot::server::setup {
namespace {

nlohmann::json shipped_manifest() {
  return nlohmann::json::parse(web::embedded_files().at("deploy/app-manifest.json"));
}

}  // namespace

const github::Grants& needed_grants() {
  static const github::Grants grants = [] {
    const auto manifest = shipped_manifest();
    return github::Grants{manifest.at("default_permissions").get<std::map<std::string, std::string>>(),
                          manifest.at("default_events").get<Strings>()};
  }();
  return grants;
}

std::string manifest_for(const std::string& name, const std::string& public_url, const std::string& callback) {
  auto manifest = shipped_manifest();
  manifest["name"] = name;
  manifest["url"] = public_url;
  manifest["hook_attributes"]["url"] = public_url + "/webhook";
  manifest["callback_urls"] = Strings{public_url + "/login/github/callback"};
  manifest["setup_url"] = public_url + "/welcome";
  manifest["redirect_url"] = callback;
  return manifest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace mergebot::server::setup
