#include "github/scripted_github.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "http/url.hpp"

namespace mergebot::testing {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

EVP_PKEY* rsa_key() {
  // Small, because every test process makes its own.
  static const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{1024}), EVP_PKEY_free);
  return key.get();
}

std::string route_of(const http::Request& request) {
  auto url = request.target.substr(0, request.target.find('?'));
  if (url.starts_with(api_root)) url.erase(0, api_root.size());
  return request.method + " " + url;
}

template <typename Error>
Error error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

}  // namespace

void ScriptedClient::on(const std::string& route, Handler handler) {
  const std::lock_guard lock(mutex_);
  handlers_[route] = std::move(handler);
}

void ScriptedClient::reply(const std::string& route, std::vector<http::Response> responses) {
  on(route, [script = std::move(responses), turn = std::make_shared<std::atomic<std::size_t>>()](auto&&...) {
    const auto& response = script[std::min((*turn)++, script.size() - 1)];
    if (response.status == 0) throw http::NetworkError("the connection was reset");
    return response;
  });
}

void ScriptedClient::reply(const std::string& route, const std::string& body) {
  on(route, [text = js(body)](const http::Request& request, auto&&) { return with_etag(request, {.body = text}); });
}

std::vector<http::Request> ScriptedClient::sent(const std::string& route) const {
  const std::lock_guard lock(mutex_);
  std::vector<http::Request> matching;
  std::ranges::copy_if(requests_, std::back_inserter(matching),
                       [&](const http::Request& request) { return route_of(request) == route; });
  return matching;
}

int ScriptedClient::charged() const {
  const std::lock_guard lock(mutex_);
  return charged_;
}

http::Response ScriptedClient::send(const http::Request& request, const http::SendOptions& options) {
  std::unique_lock lock(mutex_);
  requests_.push_back(request);
  const auto found = handlers_.find(route_of(request));
  if (found == handlers_.end()) throw std::logic_error("not in the script: " + route_of(request));
  const auto handler = found->second;
  lock.unlock();
  auto response = handler(request, options);
  if (options.sink && response.status == 200) options.sink(std::exchange(response.body, {}));
  lock.lock();
  if (response.status != 304) ++charged_;
  return response;
}

ScriptedGitHub::ScriptedGitHub(SignIn sign_in) {
  github::Options options{.web_url = "https://forge.test/", .api_url = api_root + "/"};
  if (sign_in == SignIn::app) {
    options.app_id = "42";
    options.private_key = test_key(KeyForm::pkcs1);
    issue_tokens(5, "token");
    client.reply("GET " + repo_root + "/installation", "{'id': 5}");
  } else {
    options.token = "account-secret\n";
  }
  forge = github::connect(options, client, clock);
}

std::unique_ptr<forge::Project> ScriptedGitHub::project(forge::Urgency urgency) const {
  return forge->project(repository, urgency);
}

void ScriptedGitHub::issue_tokens(int installation, const std::string& prefix) {
  client.on(fmt::format("POST /app/installations/{}/access_tokens", installation),
            [this, prefix, issued = std::make_shared<std::atomic<int>>()](auto&&...) {
              return http::Response{
                  .status = 201,
                  .body = js(fmt::format("{{'token': '{}-{}', 'expires_at': '{}'}}", prefix, ++*issued,
                                         format_time(clock.now() + std::chrono::hours(1))))};
            });
}

std::string test_key(KeyForm form) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> out(BIO_new(BIO_s_mem()), BIO_free);
  const bool encrypted = form == KeyForm::encrypted_pkcs1 || form == KeyForm::encrypted_pkcs8;
  const auto* cipher = encrypted ? EVP_aes_128_cbc() : nullptr;
  std::string passphrase = "open sesame";
  if (form == KeyForm::public_only) {
    PEM_write_bio_PUBKEY(out.get(), rsa_key());
  } else if (form == KeyForm::elliptic) {
    const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  } else if (form == KeyForm::pkcs1 || form == KeyForm::encrypted_pkcs1) {
    PEM_write_bio_PrivateKey_traditional(out.get(), rsa_key(), cipher, nullptr, 0, nullptr, passphrase.data());
  } else {
    PEM_write_bio_PrivateKey(out.get(), rsa_key(), cipher, nullptr, 0, nullptr, passphrase.data());
  }
  std::string pem(BIO_ctrl_pending(out.get()), '\0');
  BIO_read(out.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

bool signed_by_test_key(std::string_view message, std::string_view signature) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, rsa_key()) == 1 &&
         EVP_DigestVerify(context.get(), reinterpret_cast<const unsigned char*>(signature.data()), signature.size(),
                          reinterpret_cast<const unsigned char*>(message.data()), message.size()) == 1;
}

http::Response with_etag(const http::Request& request, http::Response response) {
  const auto etag = fmt::format("W/\"{:x}\"", std::hash<std::string>()(response.body));
  if (http::header(request.headers, "If-None-Match") == etag) return {.status = 304};
  response.headers["ETag"] = etag;
  return response;
}

std::string query_value(const http::Request& request, const std::string& name) {
  return http::parse_target(http::parse_url(request.target).value().target).value().query[name];
}

TransientError transient_error_of(const std::function<void()>& action) { return error_of<TransientError>(action); }

forge::Refused refusal_of(const std::function<void()>& action) { return error_of<forge::Refused>(action); }

std::string js(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "'", "\""), "$A", sha_a), "$B", sha_b);
}

std::string pull_json(int number, std::string_view overrides) {
  return js(fmt::format(R"({{{} 'id': {}, 'number': {}, 'title': 'Oil the hinge', 'body': null, 'state': 'open',
      'user': {{'login': 'bo'}}, 'labels': [{{'name': 'topic: doors'}}], 'merged_at': null, 'merge_commit_sha': '$B',
      'head': {{'ref': 'hinge', 'sha': '$A', 'repo': {{'id': 7, 'full_name': 'acme/widgets'}}}},
      'base': {{'ref': 'main', 'sha': '$B', 'repo': {{'id': 7}}}},
      'created_at': '2027-01-01T10:00:00Z', 'updated_at': '2027-01-02T10:00:00Z'}})",
                        overrides, number + 9000, number));
}

std::string issue_json(int number, std::string_view overrides) {
  return js(fmt::format(R"({{{} 'id': {}, 'number': {}, 'title': 'Trunk is red', 'body': 'Hold on', 'state': 'open',
      'user': {{'login': 'ana'}}, 'labels': [{{'name': 'sev'}}], 'updated_at': '2027-01-02T10:00:00Z'}})",
                        overrides, number + 8000, number));
}

std::string comment_json(std::int64_t id, std::string_view overrides) {
  return js(fmt::format(R"({{{} 'id': {}, 'body': '@bot merge', 'user': {{'login': 'ana'}},
      'html_url': 'https://forge.test/c', 'issue_url': 'https://forge.test/api/v3/repos/acme/widgets/issues/12',
      'created_at': '2027-01-01T10:00:00Z', 'updated_at': '2027-01-02T10:00:00Z'}})",
                        overrides, id));
}

std::string check_run_json(std::int64_t id, std::string_view overrides) {
  return js(fmt::format(R"({{{} 'id': {}, 'name': 'build', 'head_sha': '$A', 'status': 'completed',
      'conclusion': 'success', 'check_suite': {{'id': 31}}, 'app': {{'slug': 'github-actions'}},
      'html_url': 'https://forge.test/j', 'started_at': '2027-01-01T10:00:00Z',
      'completed_at': '2027-01-01T10:05:00Z'}})",
                        overrides, id));
}

std::string workflow_run_json(std::int64_t id, std::string_view overrides) {
  return js(fmt::format(R"({{{} 'id': {}, 'name': 'pull', 'path': '.github/workflows/pull.yml', 'event': 'push',
      'head_branch': null, 'head_sha': '$A', 'run_attempt': 2, 'check_suite_id': 31, 'status': 'in_progress',
      'conclusion': null, 'created_at': '2027-01-01T10:00:00Z', 'updated_at': '2027-01-01T10:05:00Z'}})",
                        overrides, id));
}

}  // namespace mergebot::testing
