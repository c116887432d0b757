#include "git/runner.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <cstdlib>
#include <system_error>

#include "base/errors.hpp"

namespace mergebot::git {
namespace {

using Config = decltype(Call::config);

Config fixed_config(const Options& options) {
  return {
      {"core.hooksPath", "/dev/null"},
      {"gc.auto", "0"},
      {"maintenance.auto", "false"},
      {"protocol.version", "2"},
      {"http.lowSpeedLimit", "1"},
      {"http.lowSpeedTime", std::to_string(options.stall_timeout.count())},
      // A push larger than this buffer costs one more request.
      {"http.postBuffer", "32m"},
      // The sparse walk also sends some files that the remote has, and which we would have to fetch first.
      {"pack.useSparse", "false"},
  };
}

void add_remote(Config& config, const std::string& name, const Remote& remote, bool authorize) {
  const auto has_control = [](const std::string& text) { return one_line(text) != text; };
  const auto& url = remote.url;
  if (has_control(url) || !(url.starts_with("https://") || url.starts_with("http://") || url.starts_with("file://") ||
                            url.starts_with('/'))) {
    throw InputError("A git remote must be an http, https or file URL.");
  }
  if (has_control(remote.authorization)) throw InputError("The credentials for git hold a control character.");
  config.emplace_back("remote." + name + ".url", url);
  if (authorize && !remote.authorization.empty() && url.starts_with("http")) {
    config.emplace_back("http." + url + ".extraHeader", "Authorization: " + remote.authorization);
  }
}

/// The password in the base64 of "user:password".
std::string basic_password(const std::string& encoded) {
  std::string decoded(encoded.size() + 3, '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(decoded.data()),
                      reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size())) < 0) {
    return {};
  }
  decoded.resize(decoded.find('\0'));
  const auto colon = decoded.find(':');
  return colon == std::string::npos ? "" : decoded.substr(colon + 1);
}

/// Git does not print credentials, but it repeats what a server or a proxy says.
void redact(std::string& text, const std::optional<Remote>& remote) {
  if (!remote) return;
  const auto credentials = remote->authorization.substr(remote->authorization.rfind(' ') + 1);
  for (const auto& secret : {credentials, basic_password(credentials)}) {
    if (!secret.empty()) text = replace_all(text, secret, "***");
  }
}

std::string inherited_search_path() {
  const char* path = std::getenv("PATH");
  return path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin";
}

}  // namespace

Runner::Runner(Options options) : options_(std::move(options)), search_path_(inherited_search_path()) {
  if (!options_.ca_file.empty()) options_.ca_file = std::filesystem::absolute(options_.ca_file);
}

void Runner::require_running() const {
  if (stop_.stop_requested()) throw TransientError("Git is not run while shutting down.");
}

process::Environment Runner::environment(const std::filesystem::path& repository, const Call& call) const {
  process::Environment variables{
      {"PATH", search_path_},
      {"HOME", "/dev/null"},  // without one, curl looks up the user's, for its .netrc
      {"LC_ALL", "C"},
      {"GIT_DIR", repository},
      {"GIT_CONFIG_NOSYSTEM", "1"},
      {"GIT_CONFIG_GLOBAL", "/dev/null"},
      {"GIT_ATTR_NOSYSTEM", "1"},
      {"GIT_TERMINAL_PROMPT", "0"},
      {"GIT_LITERAL_PATHSPECS", "1"},
      {"GIT_NO_REPLACE_OBJECTS", "1"},
      {"GIT_NO_LAZY_FETCH", call.lazy_fetch ? "0" : "1"},
      {"GIT_ALLOW_PROTOCOL", call.origin || call.target ? "https:http:file" : "none"},
  };
  if (!call.work_tree.empty()) variables["GIT_WORK_TREE"] = call.work_tree;
  if (!options_.ca_file.empty()) variables["GIT_SSL_CAINFO"] = options_.ca_file;
  if (!options_.https_proxy.empty()) variables["https_proxy"] = options_.https_proxy;
  if (!options_.no_proxy.empty()) variables["no_proxy"] = options_.no_proxy;

  Config config = fixed_config(options_);
  config.insert(config.end(), call.config.begin(), call.config.end());
  if (call.target) add_remote(config, "target", *call.target, true);
  if (call.origin) {
    add_remote(config, "origin", *call.origin, !call.target || call.target->url != call.origin->url);
    // Only here does git learn that this is a partial clone. To every other command a missing object is just missing.
    config.emplace_back("remote.origin.promisor", "true");
    config.emplace_back("remote.origin.partialCloneFilter", "blob:none");
  }
  variables["GIT_CONFIG_COUNT"] = std::to_string(config.size());
  for (std::size_t at = 0; at < config.size(); ++at) {
    variables[fmt::format("GIT_CONFIG_KEY_{}", at)] = config[at].first;
    variables[fmt::format("GIT_CONFIG_VALUE_{}", at)] = config[at].second;
  }
  return variables;
}

process::Result Runner::run(const std::filesystem::path& repository, const Call& call) const {
  process::Command command{
      .arguments = {"git"},
      .environment = environment(repository, call),
      .input = call.input,
      .directory = call.work_tree.empty() ? "/" : call.work_tree,
      .timeout = call.origin || call.target ? options_.transfer_timeout : options_.local_timeout,
      .stop = stop_.get_token(),
  };
  command.arguments.insert(command.arguments.end(), call.arguments.begin(), call.arguments.end());
  command.max_output = call.max_output.value_or(command.max_output);

  const std::string name = "git " + call.arguments.front();
  process::Result result;
  try {
    result = process::run(command);
  } catch (const std::system_error& error) {
    throw TransientError(name + " did not start: " + error.what());
  }
  for (const auto* remote : {&call.origin, &call.target}) {
    redact(result.errors, *remote);
    if (!result.succeeded()) redact(result.output, *remote);
  }
  switch (result.ending) {
    case process::Ending::exited: break;
    case process::Ending::signalled: throw TransientError(fmt::format("{} died of signal {}.", name, result.status));
    case process::Ending::cancelled: throw TransientError(name + " was stopped for shutting down.");
    case process::Ending::timed_out:
      throw TransientError(name + " did not finish within " + format_duration(command.timeout) + ".");
    case process::Ending::too_much_output:
      if (!call.max_output) throw Failure(fmt::format("{} printed more than {} bytes.", name, command.max_output));
  }
  return result;
}

}  // namespace mergebot::git
