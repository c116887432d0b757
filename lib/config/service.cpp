#include "config/service.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <functional>

#include "base/errors.hpp"
#include "config/files.hpp"
#include "config/yaml.hpp"
#include "http/url.hpp"

namespace mergebot::config {
namespace {

enum class Form { text, list, path, secret };

struct ServiceSetting {
  std::string key;  // in the file
  Form form;
  std::function<void(Service&, const std::string&)> apply;
};

std::string api_url_beside(const std::string& web_url) {
  const std::string host = http::parse_url(web_url).value().host;
  if (host == "github.com" || host == "www.github.com") return Service().github_api_url;
  return host.ends_with(".ghe.com") ? "https://api." + host : web_url + "/api/v3";
}

void apply_listen(Service& service, const std::string& text) {
  const std::size_t colon = text.rfind(':');
  std::string host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const std::string port = colon == std::string::npos ? "" : text.substr(colon + 1);
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), service.port);
  if (error != std::errc() || *end != '\0' || service.port < 0 || service.port > 65535 || host.empty() ||
      (!bracketed && contains(host, ":"))) {
    throw InputError(yaml::shown(text) + " is not host:port; write 127.0.0.1:8080, 0.0.0.0:8080 or [::]:8080");
  }
  service.host = host;
}

void apply_committer(Service& service, const std::string& text) {
  static const RE2 form(R"(([^<>]*[^<>\s])\s*<\s*([^<>\s@]+@[^<>\s@]+)\s*>)");
  if (one_line(text) != text || !RE2::FullMatch(text, form, &service.committer_name, &service.committer_email)) {
    throw InputError(yaml::shown(text) + " is not a name and an address; write `Merge Bot <bot@example.org>`");
  }
}

bool is_login(std::string_view name) { return !name.empty() && is_made_of(name, "-_."); }

Strings checked_logins(const std::string& text) {
  Strings logins;
  for (const std::string_view item : split(text, ",")) {
    std::string_view name = trim(item);
    if (name.empty()) continue;
    if (name.starts_with('@')) name.remove_prefix(1);
    if (!is_login(name)) throw InputError(yaml::shown(item) + " is not a login; separate logins with commas");
    logins.emplace_back(name);
  }
  if (logins.empty()) throw InputError("it names nobody");
  return logins;
}

std::string checked_app_id(const std::string& text) {
  if (!is_login(text)) throw InputError("expected the App ID or client ID from the App's settings page");
  return text;
}

std::string checked_token(const std::string& text) {
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter <= ' ' || letter > '~'; })) {
    throw InputError("a token is one word of ASCII characters");
  }
  return text;
}

std::string checked_line(const std::string& text) {
  if (one_line(text) != text) throw InputError("it must be one line of text");
  return text;
}

/// Files of variables cannot hold line breaks, so people write them as \n.
std::string with_line_breaks(const std::string& pem) { return replace_all(pem, "\\n", "\n"); }

Duration checked_interval(const std::string& text) {
  const auto interval = parse_duration(text);
  if (!interval || *interval <= Duration::zero()) {
    throw InputError(yaml::shown(text) + " is not a positive duration, such as `60s` or `5m`");
  }
  return *interval;
}

std::string checked_log_level(const std::string& text) {
  const Strings levels{"debug", "info", "warn", "error"};
  if (!includes(levels, lower(text))) {
    throw InputError(yaml::shown(text) + " is not a log level; " + yaml::advice(text, levels));
  }
  return lower(text);
}

ForgeKind checked_forge(const std::string& text) {
  for (const auto kind : {ForgeKind::github, ForgeKind::gitea, ForgeKind::forgejo}) {
    if (equals_ignoring_case(text, name_of(kind))) return kind;
  }
  throw InputError(yaml::shown(text) + " is not a forge; " + yaml::advice(text, {"github", "gitea", "forgejo"}));
}

/// People also give the address of the API.
std::string checked_forge_url(const std::string& text) {
  constexpr std::string_view api = "/api/v1";
  const auto url = checked_base_url(text);
  return url.ends_with(api) ? url.substr(0, url.size() - api.size()) : url;
}

/// No message shows an entry, since whoever has a channel's URL can post there.
MapIgnoringCase<std::string> checked_channels(const std::string& text) {
  MapIgnoringCase<std::string> channels;
  const auto entries = replace_all(text, "\n", ",");
  for (const auto entry : split(entries, ",")) {
    if (trim(entry).empty()) continue;
    const auto equals = entry.find('=');
    const std::string name(trim(entry.substr(0, equals)));
    if (equals == std::string_view::npos || !is_login(name)) {
      throw InputError(fmt::format("entry {} is not NAME=URL; separate channels with commas", channels.size() + 1));
    }
    const std::string url(trim(entry.substr(equals + 1)));
    if (!http::parse_url(url))
      throw InputError(fmt::format("the URL of {} must start with https:// or http://", yaml::shown(name)));
    if (!channels.emplace(name, url).second) throw InputError(yaml::shown(name) + " is given twice; keep one");
  }
  return channels;
}

template <typename Value, typename Check = std::identity>
auto into(Value Service::*field, Check check = {}) {
  return [field, check](Service& service, const std::string& text) { service.*field = check(text); };
}

const std::vector<ServiceSetting>& service_settings() {
  static const std::vector<ServiceSetting> all{
      {"listen", Form::text, apply_listen},
      {"data_dir", Form::path, into(&Service::data_dir)},
      {"public_url", Form::text, into(&Service::public_url, checked_base_url)},
      {"forge", Form::text, into(&Service::forge, checked_forge)},
      {"forge_url", Form::text, into(&Service::forge_url, checked_forge_url)},
      {"forge_token", Form::secret, into(&Service::forge_token, checked_token)},
      {"forge_moved_from", Form::text, into(&Service::forge_moved_from, checked_forge_url)},
      {"github_url", Form::text, into(&Service::github_url, checked_base_url)},
      {"github_api_url", Form::text, into(&Service::github_api_url, checked_base_url)},
      {"app_id", Form::text, into(&Service::app_id, checked_app_id)},
      {"private_key", Form::secret, into(&Service::private_key, with_line_breaks)},
      {"github_token", Form::secret, into(&Service::github_token, checked_token)},
      {"client_id", Form::text, into(&Service::client_id, checked_token)},
      {"client_secret", Form::secret, into(&Service::client_secret, checked_token)},
      {"webhook_secret", Form::secret, into(&Service::webhook_secret, checked_line)},
      {"previous_webhook_secret", Form::secret, into(&Service::previous_webhook_secret, checked_line)},
      {"admin_token", Form::secret, into(&Service::admin_token, checked_token)},
      {"allowed_owners", Form::list, into(&Service::allowed_owners, checked_logins)},
      {"handles", Form::list, into(&Service::handles, checked_logins)},
      {"reconcile_interval", Form::text, into(&Service::reconcile_interval, checked_interval)},
      {"channels", Form::secret, into(&Service::channels, checked_channels)},
      {"https_proxy", Form::text, into(&Service::https_proxy)},
      {"no_proxy", Form::list, into(&Service::no_proxy)},
      {"ca_file", Form::path, into(&Service::ca_file)},
      {"signing_key", Form::secret, into(&Service::signing_key, with_line_breaks)},
      {"committer", Form::text, apply_committer},
      {"log_level", Form::text, into(&Service::log_level, checked_log_level)},
  };
  return all;
}

/// Every key, the `_file` forms of secrets included.
std::map<std::string, Form> service_keys() {
  std::map<std::string, Form> keys;
  for (const auto& setting : service_settings()) {
    keys[setting.key] = setting.form;
    if (setting.form == Form::secret) keys[setting.key + "_file"] = Form::path;
  }
  return keys;
}

/// The first that is set counts.
Strings variables_for(const std::string& key) {
  std::string name = key;
  std::ranges::transform(name, name.begin(), [](char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  return key.ends_with("_proxy") ? Strings{name, key} : Strings{"MERGEBOT_" + name};
}

struct GivenValue {
  std::string text;
  std::string origin;  // for messages
};
/// What one source says, by key.
using Layer = std::map<std::string, GivenValue>;

Layer environment_layer(const Environment& environment) {
  Layer layer;
  for (const auto& [key, form] : service_keys()) {
    for (const std::string& name : variables_for(key)) {
      const auto found = environment.find(name);
      if (found == environment.end() || trim(found->second).empty()) continue;
      layer.emplace(key, GivenValue{std::string(trim(found->second)), name});
    }
  }
  return layer;
}

std::string text_of_entry(const yaml::Node& node, Form form, const std::filesystem::path& file) {
  if (form == Form::list && node.kind == yaml::Kind::list) return join(yaml::as_strings(node), ",");
  if (node.is_null()) return "";
  if (node.kind == yaml::Kind::scalar && (form == Form::secret || node.text.empty())) {
    return std::string(trim(node.text));
  }
  return form == Form::path ? (file.parent_path() / yaml::as_text(node)).string() : yaml::as_text(node);
}

Layer file_layer(const std::optional<std::filesystem::path>& file) {
  Layer layer;
  if (!file) return layer;
  const std::string bytes = read_bytes(*file);
  const std::string prefix = one_line(file->string()) + ": ";
  std::vector<yaml::Field> fields;
  for (const auto& key : service_keys()) {
    const auto read = [&, form = key.second](const yaml::Node& node) {
      std::string text = text_of_entry(node, form, *file);
      if (!text.empty())
        layer[node.key] = {std::move(text), fmt::format("{}line {}: `{}`", prefix, node.line, node.key)};
    };
    fields.push_back({key.first, read});
  }
  try {
    yaml::read_fields(yaml::parse(bytes), fields);
  } catch (const InputError& error) {
    throw InputError(prefix + replace_all(error.what(), "\n", "\n" + prefix));
  }
  return layer;
}

bool is_given(const Layer& given, const std::string& key) {
  return given.contains(key) || given.contains(key + "_file");
}

void take_out(Layer& given, const std::string& key) {
  given.erase(key);
  given.erase(key + "_file");
}

/// Either form of a secret in the environment replaces both in the file.
Layer given_values(const std::optional<std::filesystem::path>& file, const Environment& environment) {
  Layer given = environment_layer(environment);
  Layer from_file = file_layer(file);
  for (const auto& setting : service_settings()) {
    if (is_given(given, setting.key)) take_out(from_file, setting.key);
  }
  given.merge(from_file);
  return given;
}

void apply_given(const ServiceSetting& setting, const Layer& given, Service& service, Strings& faults) {
  const auto direct = given.find(setting.key);
  const auto in_file = given.find(setting.key + "_file");
  const auto found = direct != given.end() ? direct : in_file;
  if (found == given.end()) return;
  const auto& [text, origin] = found->second;
  try {
    if (found == in_file && contains(text, "-----BEGIN"))
      throw InputError("expected a file's path, not the key itself");
    if (found != in_file && in_file != given.end()) throw InputError(in_file->second.origin + " is set too; keep one");
    setting.apply(service, found == in_file ? read_secret(text) : text);
  } catch (const InputError& error) {
    faults.push_back(origin + ": " + error.what());
  }
}

std::string yaml_entry(std::string_view key, const std::string& value) {
  const std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
  return fmt::format("{}: \"{}\"\n", key, replace_all(replace_all(escaped, "\r", ""), "\n", "\\n"));
}

void add_stored_app(Layer& given) {
  if (given.contains("app_id") || is_given(given, "github_token")) return;
  const std::filesystem::path folder =
      given.contains("data_dir") ? given.at("data_dir").text : std::string(default_data_dir);
  const auto file = folder / stored_app_name;
  if (std::error_code ignored; symlink_status(file, ignored).type() == std::filesystem::file_type::not_found) return;
  Layer stored = file_layer(file);
  if (is_given(given, "private_key")) take_out(stored, "private_key");
  // GitHub chose these, so a value that was configured before the App existed cannot be right.
  for (const std::string key : {"webhook_secret", "client_id", "client_secret"}) {
    if (is_given(stored, key) && is_given(given, key))
      take_out(is_given(given, "previous_" + key) ? stored : given, key);
  }
  if (given.contains("github_url")) stored.erase("github_api_url");
  given.merge(stored);
}

/// Leaves only the settings of the forge in use. For GitHub, the general names stand for its own.
void keep_to_one_forge(Layer& given, bool is_github, Strings& faults) {
  if (!is_github) {
    std::erase_if(given, [](const auto& entry) {
      return entry.first.starts_with("github_") || entry.first.starts_with("private_key") || entry.first == "app_id";
    });
    return;
  }
  for (const std::string what : {"url", "token", "token_file"}) {
    auto general = given.extract("forge_" + what);
    if (!general) continue;
    const auto [own, added] = given.emplace("github_" + what, general.mapped());
    if (!added && own->second.text != general.mapped().text) {
      faults.push_back(fmt::format("{}: {} is set too; keep one", general.mapped().origin, own->second.origin));
    }
  }
}

void check_other_forge(const Layer& given, ForgeKind kind, Strings& faults) {
  if (!given.contains("forge_url")) {
    faults.push_back(fmt::format("MERGEBOT_FORGE_URL is missing: give the address of your {}", name_of(kind)));
  }
  if (!is_given(given, "forge_token")) {
    faults.push_back(
        fmt::format("MERGEBOT_FORGE_TOKEN is missing: give the token of a bot account on {}", name_of(kind)));
  }
}

void check_github(const Layer& given, Credentials credentials, Strings& faults) {
  const auto has = [&](const std::string& key) { return is_given(given, key); };
  const bool app = has("app_id") || has("private_key");
  if (app && has("github_token")) {
    faults.emplace_back("both a GitHub App and MERGEBOT_GITHUB_TOKEN are set; keep one");
  } else if (app && !has("app_id")) {
    faults.emplace_back("MERGEBOT_APP_ID is missing: a private key needs its App's ID");
  } else if (app && !has("private_key")) {
    faults.emplace_back("MERGEBOT_PRIVATE_KEY_FILE is missing: an App needs its private key");
  } else if (!app && !has("github_token") && credentials == Credentials::required) {
    faults.emplace_back(
        "no GitHub credentials: set MERGEBOT_APP_ID and MERGEBOT_PRIVATE_KEY_FILE for a GitHub App, or "
        "MERGEBOT_GITHUB_TOKEN for a bot account");
  }
}

}  // namespace

std::string name_of(ForgeKind kind) {
  if (kind == ForgeKind::github) return "GitHub";
  return kind == ForgeKind::gitea ? "Gitea" : "Forgejo";
}

std::string checked_base_url(const std::string& text) {
  const auto url = http::parse_url(text);
  // The text is not shown, since it may hold a password.
  if (!url) throw InputError("expected a URL that starts with https:// or http://");
  if (!url->user.empty() || !url->password.empty() || text.find_first_of("?#") != std::string::npos) {
    throw InputError("the URL must have no user, password, query or fragment");
  }
  return text.substr(0, text.find_last_not_of('/') + 1);
}

void store_app(const Service& service) {
  std::string text = "# Written by the set-up page, and read when no other credentials are configured.\n";
  const auto add = [&](std::string_view key, const std::string& value) { text += yaml_entry(key, value); };
  add("public_url", service.public_url);
  add("github_url", service.github_url);
  if (service.github_api_url != api_url_beside(service.github_url)) add("github_api_url", service.github_api_url);
  add("app_id", service.app_id);
  add("private_key", service.private_key);
  add("webhook_secret", service.webhook_secret);
  add("client_id", service.client_id);
  add("client_secret", service.client_secret);
  write_privately(service.data_dir / stored_app_name, text);
}

std::string stored_app_with_secrets(const std::filesystem::path& file) {
  constexpr std::string_view suffix = "_file";
  std::string text;
  bool names_a_file = false;
  for (const auto& [key, value] : file_layer(absolute(file))) {
    const auto stem = key.substr(0, key.rfind(suffix));
    const bool in_file = stem != key && service_keys().contains(stem);
    text += in_file ? yaml_entry(stem, read_secret(value.text)) : yaml_entry(key, value.text);
    names_a_file |= in_file;
  }
  return names_a_file ? text : read_bytes(file);
}

Service load_service(const std::optional<std::filesystem::path>& file, const Environment& environment,
                     Credentials credentials) {
  Layer given = given_values(file, environment);
  const bool is_github = !given.contains("forge") || equals_ignoring_case(given.at("forge").text, "github");
  Strings faults;
  keep_to_one_forge(given, is_github, faults);
  if (is_github) add_stored_app(given);
  Service service;
  for (const auto& setting : service_settings()) apply_given(setting, given, service, faults);
  if (is_given(given, "client_id") != is_given(given, "client_secret")) {
    faults.push_back(fmt::format("signing in with {} needs both MERGEBOT_CLIENT_ID and MERGEBOT_CLIENT_SECRET",
                                 name_of(service.forge)));
  }
  if (is_given(given, "signing_key") && !given.contains("committer")) {
    faults.emplace_back("MERGEBOT_COMMITTER is missing: a signature is verified by the address of the key's account");
  }
  if (is_github) check_github(given, credentials, faults);
  if (service.forge != ForgeKind::github) check_other_forge(given, service.forge, faults);
  if (!given.contains("github_api_url")) {
    service.github_api_url = api_url_beside(service.github_url);
  } else if (!given.contains("github_url") && service.github_api_url != Service().github_api_url) {
    faults.emplace_back("MERGEBOT_GITHUB_URL is missing: without it, git would send that server's token to github.com");
  }
  if (!faults.empty()) throw InputError(join(faults, "\n"));
  return service;
}

std::optional<std::filesystem::path> configured_data_dir(const std::optional<std::filesystem::path>& file,
                                                         const Environment& environment) {
  const Layer given = given_values(file, environment);
  const auto found = given.find("data_dir");
  if (found == given.end()) return std::nullopt;
  return found->second.text;
}

Strings misspelt_variables(const Environment& environment) {
  constexpr std::string_view prefix = "MERGEBOT_";
  const auto keys = keys_in(service_keys());
  Strings warnings;
  for (const auto& [name, value] : environment) {
    if (!name.starts_with(prefix)) continue;
    const std::string key = lower(name.substr(prefix.size()));
    const auto near = includes(keys, key) ? key : nearest(key, keys);
    if (!near || variables_for(*near).front() == name) continue;
    warnings.push_back(
        fmt::format("{} is not a setting; did you mean {}?", one_line(name), variables_for(*near).front()));
  }
  return warnings;
}

}  // namespace mergebot::config
