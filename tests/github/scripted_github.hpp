#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "github/github.hpp"
#include "support/manual_clock.hpp"

namespace mergebot::testing {

inline const std::string api_root = "https://forge.test/api/v3";
inline const std::string repo_root = "/repositories/7";

/// An http::Client that answers from a script and opens no socket. What is not in the script throws std::logic_error.
class ScriptedClient final : public http::Client {
 public:
  using Handler = std::function<http::Response(const http::Request&, const http::SendOptions&)>;

  /// `route` is "METHOD /path" below the API's root, or "METHOD URL", without a query. It replaces an earlier one.
  void on(const std::string& route, Handler handler);
  /// Gives the responses in turn, and the last one from then on. Status 0 is a network error.
  void reply(const std::string& route, std::vector<http::Response> responses);
  void reply(const std::string& route, const std::string& body);

  [[nodiscard]] std::vector<http::Request> sent(const std::string& route) const;
  [[nodiscard]] std::size_t count(const std::string& route) const { return sent(route).size(); }
  /// Requests that were not answered with a 304.
  [[nodiscard]] int charged() const;

  http::Response send(const http::Request& request, const http::SendOptions& options) override;
  void shut_down() override {}

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Handler> handlers_;
  std::vector<http::Request> requests_;
  int charged_ = 0;
};

enum class SignIn { account, app };

/// The library, connected to a script. As an App, installation 5 issues "token-1", "token-2" and so on.
struct ScriptedGitHub {
  explicit ScriptedGitHub(SignIn sign_in = SignIn::account);

  [[nodiscard]] std::unique_ptr<forge::Project> project(forge::Urgency urgency = forge::Urgency::normal) const;
  void issue_tokens(int installation, const std::string& prefix);

  ManualClock clock;
  ScriptedClient client;
  forge::Repository repository{.id = 7, .name = "acme/widgets", .installation = 5};
  std::unique_ptr<forge::Forge> forge;
};

enum class KeyForm { pkcs1, pkcs8, encrypted_pkcs1, encrypted_pkcs8, public_only, elliptic };
/// Made when first asked for; the RSA forms are all of one key.
[[nodiscard]] std::string test_key(KeyForm form);
[[nodiscard]] bool signed_by_test_key(std::string_view message, std::string_view signature);

/// With an ETag of the body, or a bare 304 if the request names that ETag.
[[nodiscard]] http::Response with_etag(const http::Request& request, http::Response response);
[[nodiscard]] std::string query_value(const http::Request& request, const std::string& name);

/// The error that `action` throws. If there is none, this throws std::logic_error.
[[nodiscard]] TransientError transient_error_of(const std::function<void()>& action);
[[nodiscard]] forge::Refused refusal_of(const std::function<void()>& action);

/// JSON in which ' stands for ", and $A and $B for two commit ids.
[[nodiscard]] std::string js(std::string_view text);
inline const Sha sha_a(40, 'a');
inline const Sha sha_b(40, 'b');

// Of fields with one name the first counts, so `overrides` (ending in a comma) go in front.
[[nodiscard]] std::string pull_json(int number, std::string_view overrides = "");
[[nodiscard]] std::string issue_json(int number, std::string_view overrides = "");
[[nodiscard]] std::string comment_json(std::int64_t id, std::string_view overrides = "");
[[nodiscard]] std::string check_run_json(std::int64_t id, std::string_view overrides = "");
[[nodiscard]] std::string workflow_run_json(std::int64_t id, std::string_view overrides = "");

}  // namespace mergebot::testing
