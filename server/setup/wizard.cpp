#include "server/setup/wizard.hpp"

#include <fmt/core.h>

#include <atomic>
#include <optional>

#include "config/files.hpp"
#include "github/new_app.hpp"
#include "server/data_directory.hpp"
#include "server/secrets.hpp"
#include "server/setup/manifest.hpp"
#include "server/web/site.hpp"
#include "server/web/wording.hpp"

namespace mergebot::server::setup {
// Named, because g++ objects in a unity build to members whose types are anonymous.
inline namespace wizard_parts {

constexpr std::size_t longest_app_name = 34;
constexpr std::size_t longest_organization = 39;
constexpr std::size_t longest_public_url = 1000;

struct Choices {
  std::string organization;  // empty for a personal account
  std::string name;
  std::string public_url;
};

/// One visit to GitHub, by a browser that has shown the admin token.
struct Attempt {
  Choices choices;
  std::string browser;  // its cookie
  std::string state;
};

Strings faults_in(const Choices& choices) {
  Strings faults;
  if (choices.organization.size() > longest_organization || !is_made_of(choices.organization, "-_")) {
    faults.emplace_back("Write the organization as it appears in GitHub's URLs, such as acme.");
  }
  if (choices.name.empty() || choices.name.size() > longest_app_name || !is_made_of(choices.name, "-_. ")) {
    faults.push_back(fmt::format("The App's name needs 1 to {} letters, digits, spaces or hyphens.", longest_app_name));
  }
  try {
    if (choices.public_url.size() > longest_public_url) throw InputError("it is longer than 1,000 characters");
    (void)config::checked_base_url(choices.public_url);
  } catch (const InputError& error) {
    faults.push_back(fmt::format("The public URL will not do: {}.", error.what()));
  }
  return faults;
}

bool is_loopback(const std::string& address) {
  const std::string host = http::parse_url(address).value().host;
  return host == "localhost" || host == "::1" || host.starts_with("127.");
}

std::string origin_of(const std::string& url) { return url.substr(0, url.find('/', url.find("//") + 2)); }

void not_set_up(const Call& /*call*/, const http::Respond& respond) {
  respond(error_response(503, "the service is not set up yet; open /setup"));
}

}  // namespace wizard_parts

class Wizard::Steps {
 public:
  Steps(config::Service configuration, Clock& clock) : configuration_(std::move(configuration)), clock_(clock) {
    const config::Service& given = configuration_;
    const DataDirectory data{given.data_dir};
    // What would stop the service should show now, before there is an App.
    client_ = http::make_client({given.ca_file, given.https_proxy, given.no_proxy});
    (void)mirrors_for(given);
    data.create();
    lock_.emplace(data.root);
    store_.emplace(data.database());
    token_.emplace(given_or_generated(given.admin_token, data.admin_token(), "admin token"), clock);
    site_.emplace(*store_, clock, *token_, web::SiteOptions{given.public_url});
    const auto to_form = [this](const Call&, const http::Respond& respond) { respond(site_->redirect("/setup")); };
    router_.emplace(routes(), *token_, to_form);
    server_.emplace(
        http::ServerOptions{.host = given.host, .port = given.port},
        [this](http::Request request, const http::Respond& respond) { router_->handle(std::move(request), respond); });
  }

  ~Steps() {
    server_->stop(std::chrono::seconds(3));
    client_->shut_down();
    pool_.stop();
    pool_.join();
  }

  [[nodiscard]] int port() const { return server_->port(); }
  [[nodiscard]] bool done() const { return done_; }

 private:
  Routes routes() {
    Routes all;
    web::add_frame_routes(all, *site_, pool_);
    std::erase_if(all, [](const Route& route) { return !route.pattern.starts_with("/assets/"); });
    all.push_back({"GET", "/healthz", [](const Call&, const http::Respond& respond) { respond({}); }});
    all.push_back({"GET", "/readyz", not_set_up});
    all.push_back({"POST", "/webhook", not_set_up});
    all.push_back({"GET", "/setup", step(&Steps::welcome)});
    all.push_back({"POST", "/setup", step(&Steps::review)});
    all.push_back({"GET", "/setup/callback", step(&Steps::finish)});
    return all;
  }

  Action step(http::Response (Steps::*answer)(const web::Visit&)) {
    return site_->action(pool_, [this, answer](const web::Visit& visit) {
      if (done_) web::throw_missing_page();
      return (this->*answer)(visit);
    });
  }

  [[nodiscard]] http::Response form(const web::Visit& visit, const Choices& choices, int status,
                                    const Strings& faults) const {
    return site_->render_with_cookie(visit, {"setup",
                                             "Set up",
                                             {{"bare", true},
                                              {"organization", choices.organization},
                                              {"app_name", choices.name},
                                              {"public_url", choices.public_url},
                                              {"url_is_fixed", !configuration_.public_url.empty()},
                                              {"faults", web::list_of(faults)}},
                                             status});
  }

  [[nodiscard]] bool began_here(const web::Visit& visit) const {
    return attempt_ && same_secret(visit.secret, attempt_->browser);
  }

  http::Response welcome(const web::Visit& visit) {
    if (began_here(visit)) return form(visit, attempt_->choices, 200, {});
    return form(visit, {.public_url = configuration_.public_url}, 200, {});
  }

  /// Where this browser has its cookie. The public URL may not work yet.
  [[nodiscard]] std::string way_back(const http::Request& request) const {
    const std::string origin(http::header(request.headers, "Origin"));
    return origin.empty() || origin == origin_of(configuration_.public_url) ? site_->address(request) : origin;
  }

  http::Response review(const web::Visit& visit) {
    Choices choices{std::string(trim(visit.field("organization"))), std::string(trim(visit.field("name"))),
                    configuration_.public_url};
    if (choices.public_url.empty()) choices.public_url = trim(visit.field("public_url"));
    Strings faults = faults_in(choices);
    const auto verdict = token_->check(trim(visit.field("token")), visit.call.request.peer);
    if (verdict != AdminToken::Verdict::right) {
      const bool wrong = verdict == AdminToken::Verdict::wrong;
      faults.insert(faults.begin(), wrong ? "That is not the admin token."
                                          : "Too many wrong tokens. Wait a few seconds and try again.");
      return form(visit, choices, wrong ? 403 : 429, faults);
    }
    if (!faults.empty()) return form(visit, choices, 422, faults);

    choices.public_url = config::checked_base_url(choices.public_url);
    // A browser keeps its state, so that a page of GitHub's in another tab still leads back here.
    attempt_ = Attempt{choices, visit.secret, began_here(visit) ? attempt_->state : random_secret()};
    const auto describe = [](const auto& permission) {
      return web::Object{{"subject", web::in_words(permission.first)}, {"writes", permission.second == "write"}};
    };
    const std::string callback = way_back(visit.call.request) + "/setup/callback";
    return site_->render(
        visit,
        {.name = "setup_review",
         .title = "Set up",
         .values = {{"bare", true},
                    {"organization", choices.organization},
                    {"app_name", choices.name},
                    {"public_url", choices.public_url},
                    {"unreachable", is_loopback(choices.public_url) && !is_loopback(configuration_.github_url)},
                    {"permissions", web::list_of(needed_grants().permissions, describe)},
                    {"action", github::new_app_url(configuration_.github_url, choices.organization, attempt_->state)},
                    {"manifest", manifest_for(choices.name, choices.public_url, callback)}},
         .form_target = origin_of(configuration_.github_url)});
  }

  http::Response finish(const web::Visit& visit) {
    const std::string code = visit.query("code");
    if (!began_here(visit) || !same_secret(visit.query("state"), attempt_->state) || code.empty()) {
      return form(visit, {.public_url = configuration_.public_url}, 403,
                  {"That link is not from a set-up begun in this browser since the service started. Start again "
                   "here. If GitHub has made an App already, delete it there or choose another name."});
    }
    try {
      if (code != converted_code_) {
        app_ = github::app_for_code(configuration_.github_api_url, *client_, clock_, code);
        converted_code_ = code;
      }
    } catch (const std::runtime_error& error) {
      return form(visit, attempt_->choices, 502,
                  {fmt::format("GitHub did not hand over the App: {}. Reload this page to try again. After an hour, "
                               "delete the App on GitHub and start again here.",
                               error.what())});
    }
    try {
      store_app();
    } catch (const InputError& error) {
      return form(visit, attempt_->choices, 500,
                  {fmt::format("The App could not be stored: {}. Mend that and reload this page. Leave the service "
                               "running, since it has the only copy of the key.",
                               error.what())});
    }
    done_ = true;
    const std::string next = web::safe_url(app_.installation_url);
    return site_->redirect(next.empty() ? "/" : next);
  }

  void store_app() const {
    config::Service made = configuration_;
    made.public_url = attempt_->choices.public_url;
    made.app_id = app_.id;
    made.private_key = app_.private_key;
    made.webhook_secret = app_.webhook_secret;
    made.client_id = app_.client_id;
    made.client_secret = app_.client_secret;
    config::store_app(made);
  }

  config::Service configuration_;
  Clock& clock_;
  std::unique_ptr<http::Client> client_;
  std::optional<DirectoryLock> lock_;
  std::optional<store::Store> store_;
  std::optional<AdminToken> token_;
  std::optional<web::Site> site_;
  // Only the pool's one thread touches these three.
  std::optional<Attempt> attempt_;
  std::string converted_code_;
  github::NewApp app_;
  std::atomic<bool> done_ = false;
  WorkerPool pool_{1};
  std::optional<Router> router_;
  std::optional<http::Server> server_;
};

Wizard::Wizard(const config::Service& configuration, Clock& clock)
    : steps_(std::make_unique<Steps>(configuration, clock)) {}

Wizard::~Wizard() = default;

int Wizard::port() const { return steps_->port(); }
bool Wizard::done() const { return steps_->done(); }

}  // namespace mergebot::server::setup
